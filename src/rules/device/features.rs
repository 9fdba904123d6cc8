//! An optional feature is present by all of its queries, extensions and macros, or by none.

use super::{Judged, compiles_source, requirement as c};
use crate::rules::catalog::FEATURE_MISMATCH;
use crate::spec::extensions::{FP16, FP64, IMAGE_WRITES_3D};
use crate::spec::features::{FEATURES, Feature};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Query, Value, Version};

const MACROS: u32 = CL_DEVICE_OPENCL_C_FEATURES;

pub fn check(device: &mut Judged<'_>, version: Version) {
    for feature in FEATURES {
        match feature.reported(device) {
            Some(true) => check_present(device, feature),
            Some(false) => check_absent(device, feature, version),
            // Without cl_khr_fp16, or cl_khr_fp64 before 1.2, the query itself does not exist.
            None if lacks_tied_extension(device, feature) => {
                check_zeroed(device, feature, false, CL_DEVICE_EXTENSIONS)
            }
            None => {}
        }
    }
    check_other_macros(device);
}

fn lacks_tied_extension(device: &Judged<'_>, feature: &Feature) -> bool {
    feature.tied && device.value(CL_DEVICE_EXTENSIONS).is_some() && !device.level.lists(feature.extensions[0])
}

/// `None` if the macros are not known, or the device compiles no source.
fn has_macro(device: &Judged<'_>, name: &str) -> Option<bool> {
    let entries = device.named(MACROS)?;
    compiles_source(device).then(|| entries.iter().any(|entry| entry.name == name))
}

impl Judged<'_> {
    /// Something that the device should have, since it has `feature`.
    fn report_lack(&mut self, feature: &Feature, queries: &[u32], weak: bool, lack: &str, in_c: &str) {
        let message = format!("{}, so it has {}; {lack}", self.says(feature.query), feature.name);
        self.report(&FEATURE_MISMATCH, queries, weak, message, c::implies(&c::reports(feature), in_c));
    }

    /// Something that the device should not have, since it lacks `feature`.
    fn report_excess(&mut self, feature: &Feature, queries: &[u32], weak: bool, excess: &str, in_c: &str) {
        let message = format!("{}, so it lacks {}; {excess}", self.says(feature.query), feature.name);
        self.report(&FEATURE_MISMATCH, queries, weak, message, c::implies(in_c, &c::reports(feature)));
    }
}

fn check_present(device: &mut Judged<'_>, feature: &Feature) {
    check_has_extension(device, feature);
    check_has_macro(device, feature);
    check_has_prerequisites(device, feature);
    check_has_limits(device, feature);
}

fn check_has_extension(device: &mut Judged<'_>, feature: &Feature) {
    // 4.2: a feature that began as an extension still lists that extension.
    if !lacks_tied_extension(device, feature) {
        return;
    }
    let extension = feature.extensions[0];
    let lack = format!("CL_DEVICE_EXTENSIONS lacks {extension}");
    let in_c = c::lists(CL_DEVICE_EXTENSIONS, extension);
    device.report_lack(feature, &[feature.query, CL_DEVICE_EXTENSIONS], extension != FP64, &lack, &in_c);
}

fn check_has_macro(device: &mut Judged<'_>, feature: &Feature) {
    let Some(name) = feature.c_macro else { return };
    // Appendix H: the compiler defines the macro of each feature that the device has.
    if has_macro(device, name) != Some(false) {
        return;
    }
    let lack = format!("CL_DEVICE_OPENCL_C_FEATURES lacks {name}");
    device.report_lack(feature, &[feature.query, MACROS], false, &lack, &c::has_macro(name));
}

fn check_has_prerequisites(device: &mut Judged<'_>, feature: &Feature) {
    // Appendix H: some features need others. Needs within one query are a rule of consistency.
    for needed in feature.needs.iter().filter_map(|name| Feature::by_name(name)) {
        if needed.query != feature.query && needed.reported(device) == Some(false) {
            let lack = format!("that needs {}, but {}", needed.name, device.says(needed.query));
            device.report_lack(feature, &[feature.query, needed.query], false, &lack, &c::reports(needed));
        }
    }
}

fn check_has_limits(device: &mut Judged<'_>, feature: &Feature) {
    if !feature.tied {
        return;
    }
    // Both vector widths, or the other alignment, are not 0. Only the CTS asks for the widths.
    let weak = [FP16, FP64].contains(&feature.extensions[0]);
    for &query in feature.zeroed.iter().take(2) {
        if device.int(query) == Some(0) {
            let in_c = format!("{} != 0", c::number(query));
            device.report_lack(feature, &[query, feature.query], weak, &device.says(query), &in_c);
        }
    }
}

fn check_absent(device: &mut Judged<'_>, feature: &Feature, version: Version) {
    // The 1.x texts say nothing of image limits without images; 2.x has no optional features to zero.
    let must_be_zero =
        if feature.tied { !device.level.lists(feature.extensions[0]) } else { version >= V3_0 };
    if must_be_zero {
        check_zeroed(device, feature, feature.name == "images", feature.query);
    }
    check_has_no_extension(device, feature, version);
    check_has_no_macro(device, feature);
}

fn check_has_no_extension(device: &mut Judged<'_>, feature: &Feature, version: Version) {
    // Appendix H: the extensions of an absent feature are not listed.
    let extensions = device.level.extensions.iter().map(String::as_str);
    let listed: Vec<&str> = extensions.filter(|name| feature.owns(name)).collect();
    if listed.is_empty() {
        return;
    }
    let is_certain = listed.contains(&feature.extensions[0]) && (feature.tied || version >= V3_0);
    let excess = format!("CL_DEVICE_EXTENSIONS lists {}", listed.join(", "));
    let in_c = c::any(listed.iter().map(|name| c::lists(CL_DEVICE_EXTENSIONS, name)));
    device.report_excess(feature, &[feature.query, CL_DEVICE_EXTENSIONS], !is_certain, &excess, &in_c);
}

fn check_has_no_macro(device: &mut Judged<'_>, feature: &Feature) {
    let Some(name) = feature.c_macro else { return };
    // Appendix H: the macro stands for the feature.
    if has_macro(device, name) != Some(true) {
        return;
    }
    let excess = format!("CL_DEVICE_OPENCL_C_FEATURES has {name}");
    device.report_excess(feature, &[MACROS, feature.query], true, &excess, &c::has_macro(name));
}

/// `evidence` is the query that shows the feature to be absent.
fn check_zeroed(device: &mut Judged<'_>, feature: &Feature, weak: bool, evidence: u32) {
    for &query in feature.zeroed {
        let is_set = match device.value(query) {
            Some(Value::Int(value)) => value != 0,
            Some(Value::Named(entries)) => !entries.is_empty(),
            _ => false,
        };
        // Appendix H: the limits of an absent feature are 0, and its lists are empty.
        if !is_set {
            continue;
        }
        let message = format!(
            "{}; it must be 0 or empty, as {} says that there is no {}",
            device.says(query),
            Query::name_of(evidence),
            feature.name
        );
        let is_present = match evidence {
            CL_DEVICE_EXTENSIONS => c::lists(evidence, feature.extensions[0]),
            _ => c::reports(feature),
        };
        let requirement = c::any([is_present, c::of("is_empty", query)]);
        device.report(&FEATURE_MISMATCH, &[query, evidence], weak, message, requirement);
    }
}

/// What an answer holds.
#[derive(Clone, Copy)]
enum Holds {
    Word(&'static str),
    Bit(u64),
}

/// Macros outside the table of features, each with the query and the answer that imply it.
#[rustfmt::skip]
const IMPLIED_MACROS: [(&str, u32, Holds); 8] = [
    ("__opencl_c_3d_image_writes", CL_DEVICE_EXTENSIONS, Holds::Word(IMAGE_WRITES_3D)),
    ("__opencl_c_int64", CL_DEVICE_PROFILE, Holds::Word("FULL_PROFILE")),
    ("__opencl_c_int64", CL_DEVICE_ADDRESS_BITS, Holds::Bit(64)),
    ("__opencl_c_integer_dot_product_input_4x8bit_packed", CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, Holds::Bit(1)),
    ("__opencl_c_integer_dot_product_input_4x8bit", CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, Holds::Bit(2)),
    ("__opencl_c_kernel_clock_scope_device", CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, Holds::Bit(1)),
    ("__opencl_c_kernel_clock_scope_work_group", CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, Holds::Bit(2)),
    ("__opencl_c_kernel_clock_scope_sub_group", CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, Holds::Bit(4)),
];

fn check_other_macros(device: &mut Judged<'_>) {
    for (name, query, holds) in IMPLIED_MACROS {
        let is_implied = match holds {
            Holds::Word(word) => device.words(query).unwrap_or_default().iter().any(|own| own == word),
            Holds::Bit(bit) => device.int(query).unwrap_or(0) & bit != 0,
        };
        if !is_implied || has_macro(device, name) != Some(false) {
            continue;
        }
        let premise = match holds {
            Holds::Word(word) => c::lists(query, word),
            Holds::Bit(bit) => c::has_bits(query, bit),
        };
        let message =
            format!("CL_DEVICE_OPENCL_C_FEATURES lacks {name}, which {} implies", Query::name_of(query));
        device.error(&FEATURE_MISMATCH, &[MACROS, query], message, c::implies(&premise, &c::has_macro(name)));
    }
}

#[cfg(test)]
mod tests;
