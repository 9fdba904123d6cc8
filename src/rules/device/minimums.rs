//! The least that a device of its version and profile must offer.

use super::{Judged, requirement as c};
use crate::rules::catalog::{BELOW_MINIMUM, MISSING_EXTENSION};
use crate::spec::extensions::{self, EMBEDDED_INT64, FP64, IL_PROGRAM};
use crate::spec::features::{FEATURES, Feature};
use crate::spec::minimums::{self, MINIMUMS};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Query, Value, Version, text};
use cl_sys::{CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST, CL_FP_ROUND_TO_ZERO};

pub fn check(device: &mut Judged<'_>, version: Version) {
    let embedded = device.is_embedded_device();
    let kind = format!("{} OpenCL {version} device", if embedded { "an embedded" } else { "a full-profile" });
    check_numbers(device, version, &kind);
    check_allocation(device, version, &kind);
    check_bits(device, version, &kind);
    check_mandatory(device, version);
}

fn has_feature(device: &Judged<'_>, name: &str) -> bool {
    Feature::by_name(name).is_some_and(|feature| feature.present(device, &device.level))
}

/// A driver may also meet a feature's minimum by no longer reporting the feature.
fn if_reported(device: &Judged<'_>, feature: Option<&str>, requirement: String) -> String {
    match feature.and_then(Feature::by_name) {
        Some(feature) if feature.reported(device).is_some() => c::implies(&c::reports(feature), &requirement),
        _ => requirement,
    }
}

fn check_numbers(device: &mut Judged<'_>, version: Version, kind: &str) {
    let embedded = device.is_embedded_device();
    let alignment = minimums::alignment(version, !embedded || device.level.lists(EMBEDDED_INT64));
    let applicable =
        MINIMUMS.iter().filter(|least| least.feature.is_none_or(|name| has_feature(device, name)));
    let mut least: Vec<(u32, u64, Option<&str>)> =
        applicable.map(|least| (least.query, least.at(version, embedded), least.feature)).collect();
    least.extend([
        (CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, alignment, None),
        (CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment * 8, None),
    ]);
    for (query, least, feature) in least {
        if device.int(query).is_some_and(|value| value < least) {
            // The CTS asked less of 1.0's images than its specification.
            let weak = version == V1_0
                && matches!(query, CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT);
            let mut message = format!("{}; the minimum for {kind} is {least}", device.says(query));
            if let Some(lower) = minimums::asked_by_cts(query, version, embedded).filter(|&cts| cts < least) {
                message += &format!(" by the specification, though the CTS asks for only {lower}");
            }
            let requirement = if_reported(device, feature, format!("{} >= {least}", c::number(query)));
            device.report(&BELOW_MINIMUM, &[query], weak, message, requirement);
        }
    }
}

fn check_allocation(device: &mut Judged<'_>, version: Version, kind: &str) {
    let (allocation, global) = (CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_GLOBAL_MEM_SIZE);
    let (embedded, memory) = (device.is_embedded_device(), device.int(global).unwrap_or(0));
    let least = minimums::allocation(version, embedded, memory);
    let Some(value) = device.int(allocation).filter(|&value| value < least) else { return };
    let mut message = format!(
        "{} and {}; the minimum for {kind} is then {least}",
        device.says(allocation),
        device.says(global)
    );
    // The unified text covers 1.x too, and asks for less than those versions' own.
    let unified = minimums::allocation(V3_0, embedded, memory);
    if unified < least {
        message += &format!(" by that version's own text, and {unified} by the unified one");
    }
    let [floor, cap] = [0, u64::MAX].map(|memory| minimums::allocation(version, embedded, memory));
    let (limit, memory) = (c::number(allocation), c::number(global));
    let requirement = format!("{limit} >= {floor} && ({limit} >= {memory} / 4 || {limit} >= {cap})");
    device.report(&BELOW_MINIMUM, &[allocation, global], value >= unified, message, requirement);
}

fn check_bits(device: &mut Judged<'_>, version: Version, kind: &str) {
    const PACKED_4X8: u64 = 1;
    let (nearest, zero) = (CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN, CL_FP_ROUND_TO_ZERO);
    let single = if device.is_embedded_device() { vec![zero, CL_FP_ROUND_TO_NEAREST] } else { vec![nearest] };
    let device_queue = cl_sys::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | cl_sys::CL_QUEUE_PROFILING_ENABLE;
    // (the query, whether the rule applies, sets of bits of which it needs one)
    let needs = [
        (CL_DEVICE_SINGLE_FP_CONFIG, true, single),
        (
            CL_DEVICE_DOUBLE_FP_CONFIG,
            device.has(CL_DEVICE_DOUBLE_FP_CONFIG),
            vec![minimums::double_config(version)],
        ),
        (CL_DEVICE_HALF_FP_CONFIG, device.has(CL_DEVICE_HALF_FP_CONFIG), vec![zero, nearest]),
        (CL_DEVICE_EXECUTION_CAPABILITIES, true, vec![cl_sys::CL_EXEC_KERNEL]),
        (CL_DEVICE_QUEUE_PROPERTIES, true, vec![cl_sys::CL_QUEUE_PROFILING_ENABLE]),
        (CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, has_feature(device, "device-enqueue"), vec![device_queue]),
        (CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, true, vec![minimums::ATOMIC_MEMORY]),
        (CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, true, vec![minimums::ATOMIC_FENCE]),
        (CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, true, vec![PACKED_4X8]),
    ];
    for (query, applies, choices) in needs {
        let Some((row, bits)) = Query::by_value(query).zip(device.int(query)).filter(|_| applies) else {
            continue;
        };
        if choices.iter().all(|needed| bits & needed != *needed) {
            let names: Vec<String> =
                choices.iter().map(|&bits| text::render(row.ty, &Value::Int(bits))).collect();
            let message = format!("{}; {kind} needs {}", device.says(query), names.join(", or "));
            let has_one = c::any(choices.iter().map(|&bits| c::has_bits(query, bits)));
            let requirement = match query {
                CL_DEVICE_DOUBLE_FP_CONFIG => {
                    let has_doubles = c::any([c::lists(CL_DEVICE_EXTENSIONS, FP64), c::number(query)]);
                    c::implies(&has_doubles, &has_one)
                }
                CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES => if_reported(device, Some("device-enqueue"), has_one),
                _ => has_one,
            };
            device.error(&BELOW_MINIMUM, &[query], message, requirement);
        }
    }
}

fn check_mandatory(device: &mut Judged<'_>, version: Version) {
    let has_images = device.has(CL_DEVICE_IMAGE_SUPPORT);
    for feature in FEATURES.iter().filter(|feature| feature.mandatory.contains(&version) && !feature.tied) {
        if feature.reported(device) == Some(false) && (has_images || !feature.needs.contains(&"images")) {
            let message = format!(
                "{}; OpenCL {version} requires the feature {}",
                device.says(feature.query),
                feature.name
            );
            device.error(&BELOW_MINIMUM, &[feature.query], message, c::reports(feature));
        }
    }
    let missing: Vec<&str> = extensions::required(version).filter(|name| !device.level.lists(name)).collect();
    if !missing.is_empty() && device.value(CL_DEVICE_EXTENSIONS).is_some() {
        // 2.0's own text dropped the atomics, and its image extensions presume images.
        let is_doubtful = |name: &&str| {
            version.major == 2 && (name.ends_with("_atomics") || (name.contains("image") && !has_images))
        };
        let message =
            format!("CL_DEVICE_EXTENSIONS lacks {}, which OpenCL {version} requires", missing.join(", "));
        let requirement =
            c::all(extensions::required(version).map(|name| c::lists(CL_DEVICE_EXTENSIONS, name)));
        let weak = missing.iter().all(is_doubtful);
        device.report(&MISSING_EXTENSION, &[CL_DEVICE_EXTENSIONS], weak, message, requirement);
    }
    let highest_spirv = match version {
        V2_2 => Some(2),
        V3_1 => Some(4),
        _ => (version == V2_1 || device.level.lists(IL_PROGRAM)).then_some(0),
    };
    let listed = device.words(CL_DEVICE_IL_VERSION).filter(|listed| !listed.is_empty());
    if let Some((highest, listed)) = highest_spirv.zip(listed) {
        let needed = (0..=highest).map(|minor| format!("SPIR-V_1.{minor}"));
        let missing: Vec<String> = needed.clone().filter(|name| !listed.contains(name)).collect();
        if !missing.is_empty() {
            // Older drivers list only their highest version, as the texts of their time allowed.
            let message =
                format!("{}; it must list {}", device.says(CL_DEVICE_IL_VERSION), missing.join(" "));
            let requirement = c::all(needed.map(|name| c::lists(CL_DEVICE_IL_VERSION, &name)));
            device.report(&BELOW_MINIMUM, &[CL_DEVICE_IL_VERSION], version < V3_1, message, requirement);
        }
    }
}

#[cfg(test)]
mod tests;
