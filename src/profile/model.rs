//! The profile itself, whatever it was read from.

use super::{format, keys};
use crate::spec::table::{
    CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_NAME, CL_PLATFORM_NAME,
};
use crate::spec::{Answers, Query, Snapshot, Value, query, text};

/// Platform, device and kernel work-group answers in one map: their query values never collide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub answers: Snapshot,
}

impl Profile {
    /// From a device's answers, less those that describe a live object.
    pub fn of(mut answers: Snapshot) -> Self {
        answers.retain(|&key, _| Query::by_value(key).is_some_and(keys::is_kept));
        // This flag is defined for floats only, so clinfo's text shows it for no other type. Without
        // it, a device has one profile whatever the source.
        for key in [CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_HALF_FP_CONFIG] {
            if let Some(Ok(Value::Int(bits))) = answers.get_mut(&key) {
                *bits &= !cl_sys::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
            }
        }
        Self { answers }
    }

    pub fn to_toml(&self) -> String {
        format::write(&self.answers)
    }

    /// Without the answers that identify one machine.
    pub fn without_private(mut self) -> Self {
        self.answers.retain(|&key, _| !Query::by_value(key).is_some_and(|row| row.is(query::PRIVATE)));
        self
    }

    /// `device name (platform name)`, safe to print.
    pub fn label(&self) -> String {
        let device = self.answers.label(CL_DEVICE_NAME);
        let platform = self.answers.label(CL_PLATFORM_NAME);
        let device = if device.is_empty() { "unnamed device" } else { &device };
        text::escaped(&if platform.is_empty() { device.into() } else { format!("{device} ({platform})") })
    }
}
