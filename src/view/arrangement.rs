//! What [`arrange`](super::arrange) takes and returns.

use super::{View, kernels};
use crate::event::Severity;
use crate::spec::Answers;

pub type Messages = Vec<(Severity, String)>;

pub struct PlatformInput<'a> {
    pub answers: &'a dyn Answers,
    pub devices: Vec<&'a dyn Answers>,
    /// The device that the driver calls its default.
    pub default: Option<usize>,
}

#[derive(Debug, Default)]
pub struct DeviceView {
    /// Its `P:D`.
    pub label: String,
    pub view: View,
    /// The setting that hides it, and why.
    pub hidden: Option<String>,
    /// Whether the angle clamp is what hides it, alone or with its platform.
    pub dropped_by_angle: bool,
    /// Its place under `order=best`, from 1.
    pub rank: usize,
    pub carries_profile: bool,
    /// What its kernels start with under `enforce`.
    pub kernels: kernels::Limits,
}

#[derive(Debug, Default)]
pub struct PlatformView {
    /// The P of `P:D`.
    pub number: usize,
    pub view: View,
    pub hidden: Option<String>,
    /// In the driver's order.
    pub devices: Vec<DeviceView>,
    /// The devices that are shown, in the order in which they are.
    pub shown: Vec<usize>,
    /// Whether we answer enumerations in the driver's place.
    pub overrides_device_list: bool,
    /// The one default device, if so.
    pub default: Option<usize>,
}

/// Its platforms are in the order of the input.
pub struct Arrangement {
    pub platforms: Vec<PlatformView>,
    pub shown: Vec<usize>,
    pub messages: Messages,
}

impl Arrangement {
    /// A platform that the application has been shown stays, even if all its devices are hidden.
    pub fn keep_showing(&mut self, shown: &[usize]) {
        for &platform in shown {
            self.platforms[platform].hidden = None;
        }
        self.shown = shown.to_vec();
    }
}
