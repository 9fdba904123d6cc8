//! The least that a device of its version and profile must offer.

use super::{Judged, requirement as c};
use crate::rules::catalog::{BELOW_MINIMUM, MISSING_EXTENSION};
use crate::spec::extensions::{self, EMBEDDED_INT64, FP64, IL_PROGRAM};
use crate::spec::features::{FEATURES, Feature};
use crate::spec::minimums::{self, MINIMUMS};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Query, Value, Version, text};
use cl_sys::{
    CL_EXEC_KERNEL, CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST, CL_FP_ROUND_TO_ZERO,
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE,
};

pub fn check(device: &mut Judged<'_>, version: Version) {
    check_numbers(device, version);
    check_allocation(device, version);
    check_bit_fields(device, version);
    check_mandatory_features(device, version);
    check_mandatory_extensions(device, version);
    check_spirv_versions(device, version);
}

/// As in "a full-profile OpenCL 1.2 device".
fn describe(device: &Judged<'_>, version: Version) -> String {
    let profile = if device.is_embedded_device() { "an embedded" } else { "a full-profile" };
    format!("{profile} OpenCL {version} device")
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

fn check_numbers(device: &mut Judged<'_>, version: Version) {
    let embedded = device.is_embedded_device();
    for minimum in MINIMUMS {
        if minimum.feature.is_none_or(|name| has_feature(device, name)) {
            check_number(device, version, minimum.query, minimum.at(version, embedded), minimum.feature);
        }
    }
    let has_int64 = !embedded || device.level.lists(EMBEDDED_INT64);
    let alignment_bytes = minimums::alignment(version, has_int64);
    check_number(device, version, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, alignment_bytes, None);
    check_number(device, version, CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bytes * 8, None);
}

fn check_number(device: &mut Judged<'_>, version: Version, query: u32, least: u64, feature: Option<&str>) {
    // 4.2, 7: the tables of device queries give each limit's minimum.
    if device.int(query).is_none_or(|value| value >= least) {
        return;
    }
    let kind = describe(device, version);
    let mut message = format!("{}; the minimum for {kind} is {least}", device.says(query));
    if let Some(lower) = minimums::asked_by_cts(query, version, device.is_embedded_device())
        && lower < least
    {
        message += &format!(" by the specification, though the CTS asks for only {lower}");
    }
    // The CTS asked less of 1.0's images than its specification.
    let weak = version == V1_0 && matches!(query, CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    let requirement = if_reported(device, feature, format!("{} >= {least}", c::number(query)));
    device.report(&BELOW_MINIMUM, &[query], weak, message, requirement);
}

fn check_allocation(device: &mut Judged<'_>, version: Version) {
    const ALLOCATION: u32 = CL_DEVICE_MAX_MEM_ALLOC_SIZE;
    const MEMORY: u32 = CL_DEVICE_GLOBAL_MEM_SIZE;
    let Some(allocation) = device.int(ALLOCATION) else { return };
    let embedded = device.is_embedded_device();
    let memory = device.int(MEMORY).unwrap_or(0);
    // 4.2: one allocation can take a quarter of global memory, within a floor and a cap.
    let least = minimums::allocation(version, embedded, memory);
    if allocation >= least {
        return;
    }
    let mut message = format!(
        "{} and {}; the minimum for {} is then {least}",
        device.says(ALLOCATION),
        device.says(MEMORY),
        describe(device, version)
    );
    // The unified text covers 1.x too, and asks for less than those versions' own.
    let unified = minimums::allocation(V3_0, embedded, memory);
    if unified < least {
        message += &format!(" by that version's own text, and {unified} by the unified one");
    }
    let requirement = format!(
        "{limit} >= {floor} && ({limit} >= {memory} / 4 || {limit} >= {cap})",
        limit = c::number(ALLOCATION),
        memory = c::number(MEMORY),
        floor = minimums::allocation(version, embedded, 0),
        cap = minimums::allocation(version, embedded, u64::MAX),
    );
    device.report(&BELOW_MINIMUM, &[ALLOCATION, MEMORY], allocation >= unified, message, requirement);
}

fn check_bit_fields(device: &mut Judged<'_>, version: Version) {
    const IEEE_ROUNDING: u64 = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    const DEVICE_QUEUE: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    const PACKED_4X8: u64 = 1;
    if device.is_embedded_device() {
        check_bits(
            device,
            version,
            CL_DEVICE_SINGLE_FP_CONFIG,
            &[CL_FP_ROUND_TO_ZERO, CL_FP_ROUND_TO_NEAREST],
        );
    } else {
        check_bits(device, version, CL_DEVICE_SINGLE_FP_CONFIG, &[IEEE_ROUNDING]);
    }
    if device.has(CL_DEVICE_DOUBLE_FP_CONFIG) {
        check_bits(device, version, CL_DEVICE_DOUBLE_FP_CONFIG, &[minimums::double_config(version)]);
    }
    if device.has(CL_DEVICE_HALF_FP_CONFIG) {
        check_bits(device, version, CL_DEVICE_HALF_FP_CONFIG, &[CL_FP_ROUND_TO_ZERO, IEEE_ROUNDING]);
    }
    check_bits(device, version, CL_DEVICE_EXECUTION_CAPABILITIES, &[CL_EXEC_KERNEL]);
    check_bits(device, version, CL_DEVICE_QUEUE_PROPERTIES, &[CL_QUEUE_PROFILING_ENABLE]);
    if has_feature(device, "device-enqueue") {
        check_bits(device, version, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, &[DEVICE_QUEUE]);
    }
    check_bits(device, version, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, &[minimums::ATOMIC_MEMORY]);
    check_bits(device, version, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, &[minimums::ATOMIC_FENCE]);
    check_bits(device, version, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, &[PACKED_4X8]);
}

/// Each of `choices` is a set of bits that is enough by itself.
fn check_bits(device: &mut Judged<'_>, version: Version, query: u32, choices: &[u64]) {
    let Some(row) = Query::by_value(query) else { return };
    let Some(bits) = device.int(query) else { return };
    // 4.2, 7: the tables of device queries give each bit field's mandated minimum.
    if choices.iter().any(|&needed| needed & !bits == 0) {
        return;
    }
    let names: Vec<String> = choices.iter().map(|&bits| text::render(row.ty, &Value::Int(bits))).collect();
    let message =
        format!("{}; {} needs {}", device.says(query), describe(device, version), names.join(", or "));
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

fn check_mandatory_features(device: &mut Judged<'_>, version: Version) {
    let has_images = device.has(CL_DEVICE_IMAGE_SUPPORT);
    for feature in FEATURES {
        // A tied feature is checked as an extension, and images themselves are always optional.
        if feature.tied || (feature.needs.contains(&"images") && !has_images) {
            continue;
        }
        // 4.2: most of what is optional in 3.0 is mandatory in 2.x.
        if feature.mandatory.contains(&version) && feature.reported(device) == Some(false) {
            let says = device.says(feature.query);
            let message = format!("{says}; OpenCL {version} requires the feature {}", feature.name);
            device.error(&BELOW_MINIMUM, &[feature.query], message, c::reports(feature));
        }
    }
}

fn check_mandatory_extensions(device: &mut Judged<'_>, version: Version) {
    // 4.2.1: each version names extensions that all of its devices list.
    let missing: Vec<&str> = extensions::required(version).filter(|name| !device.level.lists(name)).collect();
    if missing.is_empty() || device.value(CL_DEVICE_EXTENSIONS).is_none() {
        return;
    }
    // 2.0's own text dropped the atomics, and its image extensions presume images.
    let has_images = device.has(CL_DEVICE_IMAGE_SUPPORT);
    let is_doubtful = |name: &&str| name.ends_with("_atomics") || (name.contains("image") && !has_images);
    let weak = version.major == 2 && missing.iter().all(is_doubtful);
    let message =
        format!("CL_DEVICE_EXTENSIONS lacks {}, which OpenCL {version} requires", missing.join(", "));
    let requirement = c::all(extensions::required(version).map(|name| c::lists(CL_DEVICE_EXTENSIONS, name)));
    device.report(&MISSING_EXTENSION, &[CL_DEVICE_EXTENSIONS], weak, message, requirement);
}

fn check_spirv_versions(device: &mut Judged<'_>, version: Version) {
    let listed = device.words(CL_DEVICE_IL_VERSION).unwrap_or_default();
    // No IL at all is a missing feature.
    if listed.is_empty() {
        return;
    }
    // A version takes every SPIR-V 1.x up to its own.
    let highest_minor = match version {
        V2_1 => 0,
        V2_2 => 2,
        V3_1 => 4,
        _ if device.level.lists(IL_PROGRAM) => 0,
        _ => return,
    };
    let needed: Vec<String> = (0..=highest_minor).map(|minor| format!("SPIR-V_1.{minor}")).collect();
    let missing: Vec<&str> =
        needed.iter().filter(|name| !listed.contains(name)).map(String::as_str).collect();
    if missing.is_empty() {
        return;
    }
    // Older drivers list only their highest version, as the texts of their time allowed.
    let weak = version < V3_1;
    let message = format!("{}; it must list {}", device.says(CL_DEVICE_IL_VERSION), missing.join(" "));
    let requirement = c::all(needed.iter().map(|name| c::lists(CL_DEVICE_IL_VERSION, name)));
    device.report(&BELOW_MINIMUM, &[CL_DEVICE_IL_VERSION], weak, message, requirement);
}

#[cfg(test)]
mod tests;
