//! The highest version that a device can claim. A 3.x device need not have what 2.x requires.

use super::draft::Draft;
use crate::spec::features::FEATURES;
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Level, Version, extensions};

/// The highest version up to `target`, and what kept the device from `target` itself.
pub fn highest(
    draft: &Draft<'_>,
    start: &Level,
    target: Version,
    has_host_timer: bool,
) -> (Version, Vec<String>) {
    let lacks = |version: Version| {
        let mut missing = missing_for(version, draft, start, has_host_timer);
        // Where the driver falls short of its own version, that is its fault and not the view's.
        if Some(version) == draft.real.version {
            let own = missing_for(version, &draft.untouched(), draft.real, has_host_timer);
            missing.retain(|what| !own.contains(what));
        }
        missing
    };
    let missing = lacks(target);
    if missing.is_empty() {
        return (target, missing);
    }
    let lower = RELEASED.into_iter().rev().find(|&version| version < target && lacks(version).is_empty());
    (lower.unwrap_or(V1_0), missing)
}

fn missing_for(version: Version, device: &Draft<'_>, start: &Level, has_host_timer: bool) -> Vec<String> {
    if version.major != 2 && version != V3_1 {
        return Vec::new();
    }
    // Features are judged where the most queries exist.
    let level =
        Level { version: device.real.version.max(start.version), extensions: start.extensions.clone() };
    let has_images = device.has(CL_DEVICE_IMAGE_SUPPORT);
    let mut missing: Vec<String> = FEATURES
        .iter()
        .filter(|feature| {
            feature.mandatory.contains(&version) && (has_images || !feature.needs.contains(&"images"))
        })
        .filter(|feature| !feature.tied && !feature.present(device, &level))
        .map(|feature| feature.name.into())
        .collect();
    if version.major != 2 {
        return missing;
    }
    missing.extend(
        extensions::required(version)
            .filter(|name| !device.real.lists(name) && !start.lists(name))
            .map(String::from),
    );
    let from_3_x = level.at_least(V3_0);
    let has_c_2_0 = device
        .named(CL_DEVICE_OPENCL_C_ALL_VERSIONS)
        .is_none_or(|all| all.iter().any(|c| Version::unpack(c.version) == V2_0));
    const REPLACEABLE_DEFAULT_QUEUE: u64 = 1 << 1;
    let replaceable = device
        .int(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)
        .is_none_or(|bits| bits & REPLACEABLE_DEFAULT_QUEUE != 0);
    let others = [
        (!has_c_2_0, "OpenCL C 2.0"),
        (version >= V2_1 && from_3_x && !has_host_timer, "a host timer"),
        (version >= V2_1 && !replaceable, "a replaceable default queue"),
        (version == V2_2 && from_3_x, "program constructors, which 3.x dropped"),
    ];
    missing.extend(others.into_iter().filter(|(lacking, _)| *lacking).map(|(_, what)| what.into()));
    missing
}
