//! An optional feature is present by all of its queries, extensions and macros, or by none.

use super::{Judged, compiles_source, requirement as c};
use crate::rules::catalog::FEATURE_MISMATCH;
use crate::spec::extensions::{FP16, FP64, IMAGE_WRITES_3D};
use crate::spec::features::{FEATURES, Feature};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Value, Version};

const MACROS: u32 = CL_DEVICE_OPENCL_C_FEATURES;

pub fn check(device: &mut Judged<'_>, version: Version) {
    for feature in FEATURES {
        // Without cl_khr_fp16, or cl_khr_fp64 before 1.2, the query itself does not exist.
        let unlisted = feature.tied
            && device.value(CL_DEVICE_EXTENSIONS).is_some()
            && !device.level.lists(feature.extensions[0]);
        match feature.reported(device) {
            Some(true) => check_present(device, feature, unlisted),
            Some(false) => check_absent(device, feature, version),
            None if unlisted => check_zeroed(device, feature, false, CL_DEVICE_EXTENSIONS),
            None => {}
        }
    }
    check_other_macros(device);
}

fn has_macro(device: &Judged<'_>, name: &str) -> Option<bool> {
    let entries = device.named(MACROS).filter(|_| compiles_source(device))?;
    Some(entries.iter().any(|entry| entry.name == name))
}

fn check_present(device: &mut Judged<'_>, feature: &Feature, unlisted: bool) {
    let has = format!("{}, so it has {}", device.says(feature.query), feature.name);
    let given = |consequence: String| c::implies(&c::reports(feature), &consequence);
    if unlisted {
        let extension = feature.extensions[0];
        let message = format!("{has}; CL_DEVICE_EXTENSIONS lacks {extension}");
        let (queries, requirement) =
            ([feature.query, CL_DEVICE_EXTENSIONS], given(c::lists(CL_DEVICE_EXTENSIONS, extension)));
        device.report(&FEATURE_MISMATCH, &queries, extension != FP64, message, requirement);
    }
    if let Some(name) = feature.c_macro.filter(|name| has_macro(device, name) == Some(false)) {
        device.error(
            &FEATURE_MISMATCH,
            &[feature.query, MACROS],
            format!("{has}; CL_DEVICE_OPENCL_C_FEATURES lacks {name}"),
            given(c::has_macro(name)),
        );
    }
    // Needs within one query are a rule of consistency.
    for needed in feature.needs.iter().filter_map(|name| Feature::by_name(name)) {
        if needed.query != feature.query && needed.reported(device) == Some(false) {
            let message = format!("{has}; that needs {}, but {}", needed.name, device.says(needed.query));
            device.error(
                &FEATURE_MISMATCH,
                &[feature.query, needed.query],
                message,
                given(c::reports(needed)),
            );
        }
    }
    // Both vector widths, or the other alignment. Only the CTS asks for the widths.
    for &query in feature.zeroed.iter().take(2).filter(|_| feature.tied) {
        if device.int(query) == Some(0) {
            let weak = [FP16, FP64].contains(&feature.extensions[0]);
            device.report(
                &FEATURE_MISMATCH,
                &[query, feature.query],
                weak,
                format!("{has}; {}", device.says(query)),
                given(format!("{} != 0", c::number(query))),
            );
        }
    }
}

fn check_absent(device: &mut Judged<'_>, feature: &Feature, version: Version) {
    let lacks = format!("{}, so it lacks {}", device.says(feature.query), feature.name);
    // The 1.x texts say nothing of image limits without images; 2.x has no optional features to zero.
    let must_be_zero =
        if feature.tied { !device.level.lists(feature.extensions[0]) } else { version >= V3_0 };
    if must_be_zero {
        check_zeroed(device, feature, feature.name == "images", feature.query);
    }
    let listed: Vec<String> =
        device.level.extensions.iter().filter(|name| feature.owns(name)).cloned().collect();
    if !listed.is_empty() {
        let certain =
            listed.iter().any(|name| name == feature.extensions[0]) && (feature.tied || version >= V3_0);
        let message = format!("{lacks}; CL_DEVICE_EXTENSIONS lists {}", listed.join(", "));
        let lists_one = c::any(listed.iter().map(|name| c::lists(CL_DEVICE_EXTENSIONS, name)));
        let requirement = c::implies(&lists_one, &c::reports(feature));
        device.report(
            &FEATURE_MISMATCH,
            &[feature.query, CL_DEVICE_EXTENSIONS],
            !certain,
            message,
            requirement,
        );
    }
    if let Some(name) = feature.c_macro.filter(|name| has_macro(device, name) == Some(true)) {
        let message = format!("{lacks}; CL_DEVICE_OPENCL_C_FEATURES has {name}");
        let requirement = c::implies(&c::has_macro(name), &c::reports(feature));
        device.report(&FEATURE_MISMATCH, &[MACROS, feature.query], true, message, requirement);
    }
}

/// `witness` is the query that shows the feature to be absent.
fn check_zeroed(device: &mut Judged<'_>, feature: &Feature, weak: bool, witness: u32) {
    for &query in feature.zeroed {
        let is_set = match device.value(query) {
            Some(Value::Int(value)) => value != 0,
            Some(Value::Named(entries)) => !entries.is_empty(),
            _ => false,
        };
        if is_set {
            let (says, witness_name) = (device.says(query), crate::spec::Query::name_of(witness));
            let message = format!(
                "{says}; it must be 0 or empty, as {witness_name} says that there is no {}",
                feature.name
            );
            let is_present = match witness {
                CL_DEVICE_EXTENSIONS => c::lists(witness, feature.extensions[0]),
                _ => c::reports(feature),
            };
            let requirement = c::any([is_present, c::of("is_empty", query)]);
            device.report(&FEATURE_MISMATCH, &[query, witness], weak, message, requirement);
        }
    }
}

fn check_other_macros(device: &mut Judged<'_>) {
    // (the query, whether it implies the macro, the same in C)
    let bit = |query: u32, bit: u64| {
        (query, device.int(query).is_some_and(|bits| bits & bit != 0), c::has_bits(query, bit))
    };
    let word = |query: u32, word: &str| {
        let is_listed = device.words(query).is_some_and(|words| words.iter().any(|own| own == word));
        (query, is_listed, c::lists(query, word))
    };
    let (dot_product, clock) =
        (CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR);
    let implied = [
        ("__opencl_c_3d_image_writes", word(CL_DEVICE_EXTENSIONS, IMAGE_WRITES_3D)),
        ("__opencl_c_int64", word(CL_DEVICE_PROFILE, "FULL_PROFILE")),
        ("__opencl_c_int64", bit(CL_DEVICE_ADDRESS_BITS, 64)),
        ("__opencl_c_integer_dot_product_input_4x8bit_packed", bit(dot_product, 1)),
        ("__opencl_c_integer_dot_product_input_4x8bit", bit(dot_product, 2)),
        ("__opencl_c_kernel_clock_scope_device", bit(clock, 1)),
        ("__opencl_c_kernel_clock_scope_work_group", bit(clock, 2)),
        ("__opencl_c_kernel_clock_scope_sub_group", bit(clock, 4)),
    ];
    for (name, (query, applies, premise)) in implied {
        if applies && has_macro(device, name) == Some(false) {
            let message = format!(
                "CL_DEVICE_OPENCL_C_FEATURES lacks {name}, which {} implies",
                crate::spec::Query::name_of(query)
            );
            device.error(
                &FEATURE_MISMATCH,
                &[MACROS, query],
                message,
                c::implies(&premise, &c::has_macro(name)),
            );
        }
    }
}

#[cfg(test)]
mod tests;
