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
    let features =
        FEATURES.iter().filter(|feature| feature.present(device, &level)).map(|feature| feature.name);
    features.chain(device.has(CL_DEVICE_COMPILER_AVAILABLE).then_some("compiler")).collect()
}
