//! The devices of all platforms in one list, each with its `P:D`.

use super::{DeviceView, PlatformInput, PlatformView, Selector};
use crate::spec::Answers;
use crate::spec::table::*;
use cl_sys::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use std::cmp::Reverse;

/// A device that may be shown. Its indices are those of the input.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub platform_index: usize,
    pub device_index: usize,
    pub label: String,
    pub platform: &'a dyn Answers,
    pub device: &'a dyn Answers,
}

impl Candidate<'_> {
    pub fn matches(&self, selector: &Selector) -> bool {
        selector.matches(&self.label, self.platform, self.device)
    }

    pub fn view_in<'a>(&self, platforms: &'a mut [PlatformView]) -> &'a mut DeviceView {
        &mut platforms[self.platform_index].devices[self.device_index]
    }
}

/// Every device, by `P:D`.
pub fn all<'a>(inputs: &[PlatformInput<'a>], numbers: &[usize]) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (platform_index, input) in inputs.iter().enumerate() {
        for (device_index, &device) in input.devices.iter().enumerate() {
            let label = format!("{}:{device_index}", numbers[platform_index]);
            candidates.push(Candidate {
                platform_index,
                device_index,
                label,
                platform: input.answers,
                device,
            });
        }
    }
    candidates.sort_by_cached_key(|candidate| numbers[candidate.platform_index]);
    candidates
}

/// The P of each platform. It depends on neither the loader nor the mode: ocl-icd's order, with ties by name.
pub fn platform_numbers(inputs: &[PlatformInput<'_>]) -> Vec<usize> {
    let mut sorted: Vec<usize> = (0..inputs.len()).collect();
    sorted.sort_by_cached_key(|&index| {
        let input = &inputs[index];
        let gpus = count_of_type(input, CL_DEVICE_TYPE_GPU);
        let cpus = count_of_type(input, CL_DEVICE_TYPE_CPU);
        let name = input.answers.label(CL_PLATFORM_NAME);
        (Reverse((gpus, cpus, input.devices.len())), name, input.answers.label(CL_PLATFORM_VERSION))
    });
    let mut numbers = vec![0; inputs.len()];
    for (number, index) in sorted.into_iter().enumerate() {
        numbers[index] = number;
    }
    numbers
}

fn count_of_type(input: &PlatformInput<'_>, kind: u64) -> usize {
    input.devices.iter().filter(|device| device.int(CL_DEVICE_TYPE).unwrap_or(0) & kind != 0).count()
}
