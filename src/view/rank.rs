//! The order of `order=best`: by type, then platform, then version, then memory.

use crate::spec::table::*;
use crate::spec::{Answers, Version};
use cl_sys::{CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use std::cmp::Reverse;

/// Lower is better.
pub fn key(
    platform: &dyn Answers,
    device: &dyn Answers,
) -> (usize, usize, Reverse<Option<Version>>, Reverse<Option<u64>>) {
    const TYPES: [u64; 3] = [CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU];
    const FOR_GPUS: &[&str] = &["amd", "nvidia", "apple", "intel(r)", "intel gen"];
    const FOR_OTHERS: &[&str] = &["intel", "amd", "portable computing language", "apple"];
    let bits = device.int(CL_DEVICE_TYPE).unwrap_or(0);
    let by_type = TYPES.iter().position(|kind| bits & kind != 0).unwrap_or(TYPES.len());
    let name = platform.label(CL_PLATFORM_NAME).to_lowercase();
    let makers = if by_type == 0 { FOR_GPUS } else { FOR_OTHERS };
    let by_platform = makers.iter().position(|maker| name.contains(maker)).unwrap_or(makers.len());
    (
        by_type,
        by_platform,
        Reverse(device.version(CL_DEVICE_VERSION)),
        Reverse(device.int(CL_DEVICE_GLOBAL_MEM_SIZE)),
    )
}
