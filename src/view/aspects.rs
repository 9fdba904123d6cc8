//! What `require` can ask of a device, besides extensions.

use crate::spec::features::FEATURES;
use crate::spec::table::CL_DEVICE_COMPILER_AVAILABLE;
use crate::spec::{Answers, Level};

pub fn aspect_names() -> impl Iterator<Item = &'static str> {
    FEATURES.iter().map(|feature| feature.name).chain(["compiler"])
}

/// The aspects that a device has, by its own answers.
pub fn aspects(device: &dyn Answers) -> Vec<&'static str> {
    let level = Level::of_device(device);
    let mut aspects = Vec::new();
    for feature in FEATURES {
        if feature.present(device, &level) {
            aspects.push(feature.name);
        }
    }
    if device.has(CL_DEVICE_COMPILER_AVAILABLE) {
        aspects.push("compiler");
    }
    aspects
}
