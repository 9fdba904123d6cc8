//! Answers that must agree with each other, and values that have a fixed range.

use super::{Judged, compiles_source, requirement as c};
use crate::rules::catalog::{INCONSISTENT, OUT_OF_RANGE};
use crate::spec::extensions::{EMBEDDED_INT64, FP64, ICD};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Level, Query, Version};
use std::collections::BTreeSet;

impl Judged<'_> {
    /// Two answers that cannot both be right.
    fn clash(&mut self, first: u32, second: u32, weak: bool, why: &str, requirement: String) {
        let message = format!("{}, but {}: {why}", self.says(first), self.says(second));
        self.report(&INCONSISTENT, &[first, second], weak, message, requirement);
    }

    fn check_numeric(&mut self, numeric: u32, string: u32) {
        let packed = self.int(numeric).map(|packed| Version::unpack(packed as u32));
        if packed.zip(self.version(string)).is_some_and(|(packed, spelt)| packed != spelt) {
            let requirement = format!("without_patch({}) == {}", c::number(numeric), c::version(string));
            self.clash(numeric, string, false, "they must name one version", requirement);
        }
    }
}

pub fn check_platform(platform: &mut Judged<'_>, devices: &[&dyn Answers]) {
    platform.check_numeric(CL_PLATFORM_NUMERIC_VERSION, CL_PLATFORM_VERSION);
    let is_known = |device: &&dyn Answers| device.value(CL_DEVICE_EXTENSIONS).is_some();
    if platform.value(CL_PLATFORM_EXTENSIONS).is_none() || !devices.iter().all(is_known) {
        return;
    }
    let levels: Vec<Level> = devices.iter().map(|device| Level::of_device(*device)).collect();
    let Some(first) = levels.first() else { return };
    let on_all = |name: &str| levels.iter().all(|level| level.lists(name));
    let unlisted = first.extensions.iter().filter(|name| on_all(name) && !platform.level.lists(name)).count();
    // The specification has asked for each direction at different times, and few drivers keep both.
    if unlisted > 0 {
        let message =
            format!("CL_PLATFORM_EXTENSIONS leaves out {unlisted} names that every CL_DEVICE_EXTENSIONS has");
        let requirement = "platform_lists_what_all_devices_do()".into();
        platform.report(
            &INCONSISTENT,
            &[CL_PLATFORM_EXTENSIONS, CL_DEVICE_EXTENSIONS],
            true,
            message,
            requirement,
        );
    }
    let is_for_devices = |name: &&str| name.starts_with("cl_khr_") && !name.starts_with(ICD);
    let listed = platform.level.extensions.iter().map(String::as_str);
    let lacking: Vec<&str> = listed.filter(is_for_devices).filter(|name| !on_all(name)).collect();
    if !lacking.is_empty() {
        let message =
            format!("CL_PLATFORM_EXTENSIONS has {}, which a CL_DEVICE_EXTENSIONS lacks", lacking.join(", "));
        let requirement = "all_devices_list_what_platform_does()".into();
        platform.report(
            &INCONSISTENT,
            &[CL_DEVICE_EXTENSIONS, CL_PLATFORM_EXTENSIONS],
            true,
            message,
            requirement,
        );
    }
}

pub fn check_device(device: &mut Judged<'_>, version: Version, platform: &dyn Answers) {
    check_against_platform(device, platform);
    device.check_numeric(CL_DEVICE_NUMERIC_VERSION, CL_DEVICE_VERSION);
    device.check_numeric(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, CL_DEVICE_OPENCL_C_VERSION);
    if compiles_source(device) && !device.is_custom_device() {
        check_languages(device, version);
    }
    check_ranges(device, version);
    check_dimensions(device);
    check_pairs(device);
}

fn check_against_platform(device: &mut Judged<'_>, platform: &dyn Answers) {
    for query in [CL_DEVICE_VERSION, CL_DEVICE_OPENCL_C_VERSION] {
        let versions = device.version(query).zip(platform.version(CL_PLATFORM_VERSION));
        if let Some((_, highest)) = versions.filter(|(own, highest)| own > highest) {
            let message = format!("{}, but CL_PLATFORM_VERSION is only {highest}", device.says(query));
            let requirement = format!("{} <= {}", c::version(query), c::version(CL_PLATFORM_VERSION));
            device.error(&INCONSISTENT, &[query, CL_PLATFORM_VERSION], message, requirement);
        }
    }
    if platform.label(CL_PLATFORM_PROFILE) == "EMBEDDED_PROFILE"
        && device.label(CL_DEVICE_PROFILE) == "FULL_PROFILE"
    {
        let message = "CL_DEVICE_PROFILE is FULL_PROFILE, but CL_PLATFORM_PROFILE is EMBEDDED_PROFILE".into();
        let requirement = c::any([
            c::lists(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
            c::lists(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE"),
        ]);
        device.error(&INCONSISTENT, &[CL_DEVICE_PROFILE, CL_PLATFORM_PROFILE], message, requirement);
    }
}

fn check_languages(device: &mut Judged<'_>, version: Version) {
    let (single, all) = (CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    let least = if version.major == 2 { V2_0 } else { version.min(V1_2) };
    let spelt = device.version(single);
    if spelt.is_some_and(|spelt| spelt < least) || device.bytes(single).is_some_and(|text| text.is_empty()) {
        let requirement = format!("{} >= {}", c::version(single), c::packed(least));
        device.clash(single, CL_DEVICE_VERSION, false, &format!("that needs OpenCL C {least}"), requirement);
    }
    let Some(entries) = device.named(all) else { return };
    let needed = [V1_0, V1_1, V1_2, V3_0, V3_1].into_iter().filter(|&c| c <= version);
    let is_listed = |c: &Version| {
        entries.iter().any(|entry| entry.name == "OpenCL C" && Version::unpack(entry.version) == *c)
    };
    let wanted: BTreeSet<Version> = needed.clone().chain(spelt).collect();
    let missing: Vec<String> = wanted.iter().filter(|c| !is_listed(c)).map(Version::to_string).collect();
    if !missing.is_empty() {
        let versions = needed.map(c::packed).chain([c::version(single)]);
        let requirement = c::all(versions.map(|version| format!("has_opencl_c({version})")));
        let why = format!("the list needs OpenCL C {}", missing.join(", "));
        device.clash(all, single, false, &why, requirement);
    }
}

fn check_ranges(device: &mut Judged<'_>, version: Version) {
    let custom = device.is_custom_device();
    type Test<'a> = &'a dyn Fn(u64) -> bool;
    let power_of_two: Test<'_> = &|value| value == 0 || value.is_power_of_two();
    let power_of_two_in_c = "count_bits(VALUE) <= 1";
    // (the query, whether a breach is only a warning, the test, what it asks for, the test in C)
    #[rustfmt::skip]
    let ranges: [(u32, bool, Test<'_>, &str, &str); 8] = [
        (CL_DEVICE_TYPE, false, &|bits| bits & !cl_sys::CL_DEVICE_TYPE_DEFAULT != 0, "name a type", "VALUE > CL_DEVICE_TYPE_DEFAULT"),
        (CL_DEVICE_TYPE, true, &|bits| bits.count_ones() <= 1, "be a single type, and not DEFAULT", "VALUE > CL_DEVICE_TYPE_DEFAULT && count_bits(VALUE) == 1"),
        (CL_DEVICE_VENDOR_ID, true, &|id| id != 0 || version == V1_0, "be a PCI or Khronos vendor id", "VALUE != 0"),
        (CL_DEVICE_ADDRESS_BITS, false, &|bits| custom || bits == 32 || bits == 64, "be 32 or 64", "VALUE == 32 || VALUE == 64"),
        (CL_DEVICE_LOCAL_MEM_TYPE, false, &|kind| custom || kind != 0, "be CL_LOCAL or CL_GLOBAL", "VALUE == CL_LOCAL || VALUE == CL_GLOBAL"),
        (CL_DEVICE_PROFILING_TIMER_RESOLUTION, true, &|ns| ns != 0, "be a resolution in nanoseconds", "VALUE != 0"),
        (CL_DEVICE_IMAGE_PITCH_ALIGNMENT, false, power_of_two, "be a power of 2", power_of_two_in_c),
        (CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, false, power_of_two, "be a power of 2", power_of_two_in_c),
    ];
    for (query, weak, test, wanted, in_c) in ranges {
        if device.int(query).is_some_and(|value| !test(value)) {
            let message = format!("{}; it must {wanted}", device.says(query));
            device.report(&OUT_OF_RANGE, &[query], weak, message, in_c.replace("VALUE", &c::number(query)));
        }
    }
    // (a bit, the bit that it needs)
    const ATOMICS: &[(u64, u64)] = &[(1 << 2, 1 << 1), (1 << 1, 1), (1 << 6, 1 << 5), (1 << 5, 1 << 4)];
    for (query, steps) in [
        (CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, ATOMICS),
        (CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, ATOMICS),
        (CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, &[(1 << 1, 1)]),
    ] {
        let bits = device.int(query).unwrap_or(0);
        let broken = steps.iter().find(|(bit, needed)| bits & bit != 0 && bits & needed == 0);
        if let Some((row, (bit, needed))) = Query::by_value(query).zip(broken) {
            let name = |bit: u64| crate::spec::text::render(row.ty, &crate::spec::Value::Int(bit));
            let step = |&(bit, needed): &(u64, u64)| {
                format!("({})", c::implies(&c::has_bits(query, bit), &c::has_bits(query, needed)))
            };
            device.error(
                &INCONSISTENT,
                &[query],
                format!("{} has {} without {}", row.name, name(*bit), name(*needed)),
                c::all(steps.iter().map(step)),
            );
        }
    }
}

fn check_dimensions(device: &mut Judged<'_>) {
    let (sizes, dimensions) = (CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    let listed = device.ints(sizes).map(|sizes| sizes.len() as u64);
    if listed.zip(device.int(dimensions)).is_some_and(|(listed, stated)| listed != stated) {
        let requirement =
            format!("{}.size == sizeof(size_t) * {}", c::of("fetch", sizes), c::number(dimensions));
        device.clash(sizes, dimensions, false, "each dimension has one size", requirement);
    }
}

fn check_pairs(device: &mut Judged<'_>) {
    type Test = fn(u64, u64) -> bool;
    // (the two queries, the test, why it must hold, the test in C)
    let pairs: [(u32, u32, Test, &str, &str); 3] = [
        (
            CL_DEVICE_LINKER_AVAILABLE,
            CL_DEVICE_COMPILER_AVAILABLE,
            |linker, compiler| linker != 0 || compiler == 0,
            "a compiler needs a linker",
            "FIRST || !SECOND",
        ),
        (
            CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
            CL_DEVICE_MAX_COMPUTE_UNITS,
            |parts, units| parts <= units,
            "each sub-device needs a unit",
            "FIRST <= SECOND",
        ),
        (
            CL_DEVICE_NODE_MASK,
            CL_DEVICE_LUID_VALID,
            |mask, valid| valid == 0 || mask.count_ones() == 1,
            "the mask has exactly one bit",
            "!SECOND || count_bits(FIRST) == 1",
        ),
    ];
    for (first, second, test, why, in_c) in pairs {
        if device.int(first).zip(device.int(second)).is_some_and(|(a, b)| !test(a, b)) {
            let requirement = in_c.replace("FIRST", &c::number(first)).replace("SECOND", &c::number(second));
            device.clash(first, second, false, why, requirement);
        }
    }
    if device.is_embedded_device() && device.level.lists(FP64) && !device.level.lists(EMBEDDED_INT64) {
        let message = format!(
            "CL_DEVICE_EXTENSIONS has {FP64} without {EMBEDDED_INT64}, and CL_DEVICE_PROFILE is embedded"
        );
        let has_int64 = c::any([
            c::lists(CL_DEVICE_PROFILE, "FULL_PROFILE"),
            c::lists(CL_DEVICE_EXTENSIONS, EMBEDDED_INT64),
        ]);
        let requirement = c::implies(&c::lists(CL_DEVICE_EXTENSIONS, FP64), &has_int64);
        device.error(&INCONSISTENT, &[CL_DEVICE_EXTENSIONS, CL_DEVICE_PROFILE], message, requirement);
    }
    let (import, export) =
        (CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR);
    if [import, export].iter().all(|&query| device.ints(query).is_some_and(|types| types.is_empty())) {
        let requirement = c::any([import, export].map(|query| format!("!{}", c::of("is_empty", query))));
        device.clash(import, export, true, "cl_khr_external_semaphore needs a handle type", requirement);
    }
}

#[cfg(test)]
mod tests;
