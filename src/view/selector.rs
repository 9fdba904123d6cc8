//! The entries of `devices` and `hide-devices`.

use crate::spec::Answers;
use crate::spec::table::*;
use cl_sys::{CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_CUSTOM, CL_DEVICE_TYPE_GPU};

const TYPE_NAMES: [(&str, u64); 4] = [
    ("gpu", CL_DEVICE_TYPE_GPU),
    ("cpu", CL_DEVICE_TYPE_CPU),
    ("accelerator", CL_DEVICE_TYPE_ACCELERATOR),
    ("custom", CL_DEVICE_TYPE_CUSTOM),
];

/// A type, a `P:D`, or part of a device's or platform's name.
#[derive(Clone, Debug)]
pub struct Selector(pub(super) String);

impl Selector {
    pub fn new(text: &str) -> Self {
        Self(text.to_lowercase())
    }

    pub fn matches(&self, label: &str, platform: &dyn Answers, device: &dyn Answers) -> bool {
        let text = self.0.as_str();
        if let Some((_, bit)) = TYPE_NAMES.iter().find(|(name, _)| *name == text) {
            return device.int(CL_DEVICE_TYPE).is_some_and(|bits| bits & bit != 0);
        }
        if let Some((p, d)) = text.split_once(':')
            && p.parse::<u32>().is_ok()
            && d.parse::<u32>().is_ok()
        {
            return text == label;
        }
        // A platform's number. A larger one, such as 1080, is part of a name.
        if text.parse::<u8>().is_ok_and(|number| number < 16) {
            return label.split(':').next() == Some(text);
        }
        // The short name that people use: pocl, nv, mesa.
        if platform.label(CL_PLATFORM_ICD_SUFFIX_KHR).eq_ignore_ascii_case(text) {
            return true;
        }
        let names = [device.label(CL_DEVICE_NAME), platform.label(CL_PLATFORM_NAME)];
        names.iter().any(|name| name.to_lowercase().contains(text))
    }
}

/// A device's types, as selectors spell them.
pub fn type_names(device: &dyn Answers) -> String {
    let bits = device.int(CL_DEVICE_TYPE).unwrap_or(0);
    TYPE_NAMES.iter().filter(|(_, bit)| bits & bit != 0).map(|entry| entry.0).collect::<Vec<_>>().join("+")
}
