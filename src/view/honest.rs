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
) -> (Version, Vec<&'static str>) {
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

fn missing_for(
    version: Version,
    device: &Draft<'_>,
    start: &Level,
    has_host_timer: bool,
) -> Vec<&'static str> {
    if version.major != 2 && version != V3_1 {
        return Vec::new();
    }
    // Features are judged where the most queries exist.
    let level =
        Level { version: device.real.version.max(start.version), extensions: start.extensions.clone() };
    let has_images = device.has(CL_DEVICE_IMAGE_SUPPORT);
    let mut missing = Vec::new();
    for feature in FEATURES {
        let is_required =
            feature.mandatory.contains(&version) && (has_images || !feature.needs.contains(&"images"));
        if is_required && !feature.tied && !feature.present(device, &level) {
            missing.push(feature.name);
        }
    }
    if version.major == 2 {
        missing.extend(
            extensions::required(version).filter(|name| !device.real.lists(name) && !start.lists(name)),
        );
        missing.extend(missing_besides_features(version, device, level.at_least(V3_0), has_host_timer));
    }
    missing
}

/// What a 2.x version requires that is neither a feature nor an extension.
fn missing_besides_features(
    version: Version,
    device: &Draft<'_>,
    is_3_x: bool,
    has_host_timer: bool,
) -> Vec<&'static str> {
    const REPLACEABLE_DEFAULT_QUEUE: u64 = 1 << 1;
    let mut missing = Vec::new();
    if let Some(c_versions) = device.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS)
        && !c_versions.iter().any(|entry| Version::unpack(entry.version) == V2_0)
    {
        missing.push("OpenCL C 2.0");
    }
    if version >= V2_1 && is_3_x && !has_host_timer {
        missing.push("a host timer");
    }
    if let Some(capabilities) = device.int(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)
        && version >= V2_1
        && capabilities & REPLACEABLE_DEFAULT_QUEUE == 0
    {
        missing.push("a replaceable default queue");
    }
    if version == V2_2 && is_3_x {
        missing.push("program constructors, which 3.x dropped");
    }
    missing
}
