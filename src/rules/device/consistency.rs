//! Answers that must agree with each other, and values that have a fixed range.

use super::{Judged, compiles_source, requirement as c};
use crate::rules::catalog::{INCONSISTENT, OUT_OF_RANGE};
use crate::spec::extensions::{EMBEDDED_INT64, FP64, ICD};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Level, Query, Value, Version, text};
use std::collections::BTreeSet;

impl Judged<'_> {
    /// Two answers that cannot both be right.
    fn conflict(&mut self, first: u32, second: u32, weak: bool, why: &str, requirement: String) {
        let message = format!("{}, but {}: {why}", self.says(first), self.says(second));
        self.report(&INCONSISTENT, &[first, second], weak, message, requirement);
    }

    /// `in_c` is the condition on `VALUE`, the query's answer.
    fn out_of_range(&mut self, query: u32, weak: bool, wanted: &str, in_c: &str) {
        let message = format!("{}; it must {wanted}", self.says(query));
        self.report(&OUT_OF_RANGE, &[query], weak, message, in_c.replace("VALUE", &c::number(query)));
    }
}

pub fn check_platform(platform: &mut Judged<'_>, devices: &[&dyn Answers]) {
    check_numeric_version(platform, CL_PLATFORM_NUMERIC_VERSION, CL_PLATFORM_VERSION);
    let is_known = |device: &&dyn Answers| device.value(CL_DEVICE_EXTENSIONS).is_some();
    if platform.value(CL_PLATFORM_EXTENSIONS).is_none() || devices.is_empty() || !devices.iter().all(is_known)
    {
        return;
    }
    let mut common = Level::of_device(devices[0]).extensions;
    for device in &devices[1..] {
        let level = Level::of_device(*device);
        common.retain(|name| level.lists(name));
    }
    // The specification has asked for each direction at different times, and few drivers keep both.
    check_platform_lists_common(platform, &common);
    check_platform_lists_only_common(platform, &common);
}

/// `common` has the extensions that every device lists.
fn check_platform_lists_common(platform: &mut Judged<'_>, common: &BTreeSet<String>) {
    // 4.1: an extension that all devices have is listed by the platform.
    let unlisted = common.difference(&platform.level.extensions).count();
    if unlisted == 0 {
        return;
    }
    let queries = [CL_PLATFORM_EXTENSIONS, CL_DEVICE_EXTENSIONS];
    let message =
        format!("CL_PLATFORM_EXTENSIONS leaves out {unlisted} names that every CL_DEVICE_EXTENSIONS has");
    platform.report(&INCONSISTENT, &queries, true, message, "platform_lists_what_all_devices_do()".into());
}

fn check_platform_lists_only_common(platform: &mut Judged<'_>, common: &BTreeSet<String>) {
    // 4.1 of the 1.2 text: an extension that the platform lists is on all of its devices.
    let is_for_devices = |name: &&str| name.starts_with("cl_khr_") && !name.starts_with(ICD);
    let not_common = platform.level.extensions.difference(common).map(String::as_str);
    let lacking: Vec<&str> = not_common.filter(is_for_devices).collect();
    if lacking.is_empty() {
        return;
    }
    let queries = [CL_DEVICE_EXTENSIONS, CL_PLATFORM_EXTENSIONS];
    let message =
        format!("CL_PLATFORM_EXTENSIONS has {}, which a CL_DEVICE_EXTENSIONS lacks", lacking.join(", "));
    platform.report(&INCONSISTENT, &queries, true, message, "all_devices_list_what_platform_does()".into());
}

pub fn check_device(device: &mut Judged<'_>, version: Version, platform: &dyn Answers) {
    check_version_within_platform(device, CL_DEVICE_VERSION, platform);
    check_version_within_platform(device, CL_DEVICE_OPENCL_C_VERSION, platform);
    check_profile_within_platform(device, platform);
    check_numeric_version(device, CL_DEVICE_NUMERIC_VERSION, CL_DEVICE_VERSION);
    check_numeric_version(device, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, CL_DEVICE_OPENCL_C_VERSION);
    if compiles_source(device) && !device.is_custom_device() {
        check_opencl_c_version(device, version);
        check_opencl_c_list(device, version);
    }
    check_type(device);
    check_ranges(device, version);
    check_prerequisite_bits(device, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, ATOMIC_PREREQUISITES);
    check_prerequisite_bits(device, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, ATOMIC_PREREQUISITES);
    check_prerequisite_bits(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, QUEUE_PREREQUISITES);
    check_dimensions(device);
    check_linker(device);
    check_sub_devices(device);
    check_node_mask(device);
    check_embedded_doubles(device);
    check_semaphore_handles(device);
}

fn check_numeric_version(judged: &mut Judged<'_>, numeric: u32, string: u32) {
    let Some(packed) = judged.int(numeric) else { return };
    let Some(spelt) = judged.version(string) else { return };
    // 4.1, 4.2: the major and minor numbers match those of the string.
    if Version::unpack(packed as u32) == spelt {
        return;
    }
    let requirement = format!("without_patch({}) == {}", c::number(numeric), c::version(string));
    judged.conflict(numeric, string, false, "they must name one version", requirement);
}

fn check_version_within_platform(device: &mut Judged<'_>, query: u32, platform: &dyn Answers) {
    let Some(own) = device.version(query) else { return };
    let Some(highest) = platform.version(CL_PLATFORM_VERSION) else { return };
    // 3.4.1, 3.4.2: a device's versions are no higher than its platform's.
    if own <= highest {
        return;
    }
    let message = format!("{}, but CL_PLATFORM_VERSION is only {highest}", device.says(query));
    let requirement = format!("{} <= {}", c::version(query), c::version(CL_PLATFORM_VERSION));
    device.error(&INCONSISTENT, &[query, CL_PLATFORM_VERSION], message, requirement);
}

fn check_profile_within_platform(device: &mut Judged<'_>, platform: &dyn Answers) {
    // 4.1: an embedded platform has only embedded devices.
    if platform.label(CL_PLATFORM_PROFILE) != "EMBEDDED_PROFILE"
        || device.label(CL_DEVICE_PROFILE) != "FULL_PROFILE"
    {
        return;
    }
    let message = "CL_DEVICE_PROFILE is FULL_PROFILE, but CL_PLATFORM_PROFILE is EMBEDDED_PROFILE".into();
    let requirement = c::any([
        c::lists(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
        c::lists(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE"),
    ]);
    device.error(&INCONSISTENT, &[CL_DEVICE_PROFILE, CL_PLATFORM_PROFILE], message, requirement);
}

fn check_opencl_c_version(device: &mut Judged<'_>, version: Version) {
    let query = CL_DEVICE_OPENCL_C_VERSION;
    // 4.2: a 1.x device has the OpenCL C of its version, a 2.x device 2.0, and a 3.x device 1.2.
    let least = if version.major == 2 { V2_0 } else { version.min(V1_2) };
    let is_too_low = device.version(query).is_some_and(|spelt| spelt < least);
    let is_empty = device.bytes(query).is_some_and(|text| text.is_empty());
    if !is_too_low && !is_empty {
        return;
    }
    let requirement = format!("{} >= {}", c::version(query), c::packed(least));
    device.conflict(query, CL_DEVICE_VERSION, false, &format!("that needs OpenCL C {least}"), requirement);
}

fn check_opencl_c_list(device: &mut Judged<'_>, version: Version) {
    let Some(entries) = device.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS) else { return };
    // 4.2: the list has each version up to the device's except 2.0, and the one in the string.
    let mandatory = [V1_0, V1_1, V1_2, V3_0, V3_1].into_iter().filter(|&language| language <= version);
    let mut missing: BTreeSet<Version> = mandatory.clone().collect();
    missing.extend(device.version(CL_DEVICE_OPENCL_C_VERSION));
    for entry in entries.iter().filter(|entry| entry.name == "OpenCL C") {
        missing.remove(&Version::unpack(entry.version));
    }
    if missing.is_empty() {
        return;
    }
    let missing: Vec<String> = missing.iter().map(Version::to_string).collect();
    let why = format!("the list needs OpenCL C {}", missing.join(", "));
    let versions = mandatory.map(c::packed).chain([c::version(CL_DEVICE_OPENCL_C_VERSION)]);
    let requirement = c::all(versions.map(|version| format!("has_opencl_c({version})")));
    device.conflict(CL_DEVICE_OPENCL_C_ALL_VERSIONS, CL_DEVICE_OPENCL_C_VERSION, false, &why, requirement);
}

fn check_type(device: &mut Judged<'_>) {
    let Some(bits) = device.int(CL_DEVICE_TYPE) else { return };
    // 4.2: DEFAULT selects a device, and is not the type of one.
    if bits & !cl_sys::CL_DEVICE_TYPE_DEFAULT == 0 {
        device.out_of_range(CL_DEVICE_TYPE, false, "name a type", "VALUE > CL_DEVICE_TYPE_DEFAULT");
    }
    // 4.2: a device reports one type. Earlier texts allowed a combination.
    if bits.count_ones() > 1 {
        let in_c = "VALUE > CL_DEVICE_TYPE_DEFAULT && count_bits(VALUE) == 1";
        device.out_of_range(CL_DEVICE_TYPE, true, "be a single type, and not DEFAULT", in_c);
    }
}

/// 4.2: values that the table of device queries rules out.
fn check_ranges(device: &mut Judged<'_>, version: Version) {
    let custom = device.is_custom_device();
    if device.int(CL_DEVICE_VENDOR_ID) == Some(0) && version != V1_0 {
        device.out_of_range(CL_DEVICE_VENDOR_ID, true, "be a PCI or Khronos vendor id", "VALUE != 0");
    }
    if device.int(CL_DEVICE_ADDRESS_BITS).is_some_and(|bits| bits != 32 && bits != 64) && !custom {
        device.out_of_range(CL_DEVICE_ADDRESS_BITS, false, "be 32 or 64", "VALUE == 32 || VALUE == 64");
    }
    if device.int(CL_DEVICE_LOCAL_MEM_TYPE) == Some(0) && !custom {
        let in_c = "VALUE == CL_LOCAL || VALUE == CL_GLOBAL";
        device.out_of_range(CL_DEVICE_LOCAL_MEM_TYPE, false, "be CL_LOCAL or CL_GLOBAL", in_c);
    }
    if device.int(CL_DEVICE_PROFILING_TIMER_RESOLUTION) == Some(0) {
        let wanted = "be a resolution in nanoseconds";
        device.out_of_range(CL_DEVICE_PROFILING_TIMER_RESOLUTION, true, wanted, "VALUE != 0");
    }
    for query in [CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT] {
        if device.int(query).is_some_and(|alignment| alignment.count_ones() > 1) {
            device.out_of_range(query, false, "be a power of 2", "count_bits(VALUE) <= 1");
        }
    }
}

/// Each is a bit, and the bit that it needs.
const ATOMIC_PREREQUISITES: &[(u64, u64)] = &[
    (1 << 2, 1 << 1), // ORDER_SEQ_CST, ORDER_ACQ_REL
    (1 << 1, 1 << 0), // ORDER_ACQ_REL, ORDER_RELAXED
    (1 << 6, 1 << 5), // SCOPE_ALL_DEVICES, SCOPE_DEVICE
    (1 << 5, 1 << 4), // SCOPE_DEVICE, SCOPE_WORK_GROUP
];
const QUEUE_PREREQUISITES: &[(u64, u64)] = &[
    (1 << 1, 1 << 0), // QUEUE_REPLACEABLE_DEFAULT, QUEUE_SUPPORTED
];

fn check_prerequisite_bits(device: &mut Judged<'_>, query: u32, prerequisites: &[(u64, u64)]) {
    let Some(row) = Query::by_value(query) else { return };
    let Some(bits) = device.int(query) else { return };
    // 4.2: a device with a stronger capability reports the weaker ones too.
    let broken = prerequisites.iter().find(|(bit, needed)| bits & bit != 0 && bits & needed == 0);
    let Some(&(bit, needed)) = broken else { return };
    let name = |bit: u64| text::render(row.ty, &Value::Int(bit));
    let message = format!("{} has {} without {}", row.name, name(bit), name(needed));
    let in_c = |&(bit, needed): &(u64, u64)| {
        format!("({})", c::implies(&c::has_bits(query, bit), &c::has_bits(query, needed)))
    };
    device.error(&INCONSISTENT, &[query], message, c::all(prerequisites.iter().map(in_c)));
}

fn check_dimensions(device: &mut Judged<'_>) {
    const SIZES: u32 = CL_DEVICE_MAX_WORK_ITEM_SIZES;
    const DIMENSIONS: u32 = CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS;
    let Some(sizes) = device.ints(SIZES) else { return };
    let Some(dimensions) = device.int(DIMENSIONS) else { return };
    // 4.2: there is one size for each dimension.
    if sizes.len() as u64 == dimensions {
        return;
    }
    let requirement = format!("{}.size == sizeof(size_t) * {}", c::of("fetch", SIZES), c::number(DIMENSIONS));
    device.conflict(SIZES, DIMENSIONS, false, "each dimension has one size", requirement);
}

fn check_linker(device: &mut Judged<'_>) {
    const LINKER: u32 = CL_DEVICE_LINKER_AVAILABLE;
    const COMPILER: u32 = CL_DEVICE_COMPILER_AVAILABLE;
    // 4.2: the linker is available if the compiler is.
    if device.int(LINKER) != Some(0) || !device.has(COMPILER) {
        return;
    }
    let requirement = format!("{} || !{}", c::number(LINKER), c::number(COMPILER));
    device.conflict(LINKER, COMPILER, false, "a compiler needs a linker", requirement);
}

fn check_sub_devices(device: &mut Judged<'_>) {
    const SUB_DEVICES: u32 = CL_DEVICE_PARTITION_MAX_SUB_DEVICES;
    const UNITS: u32 = CL_DEVICE_MAX_COMPUTE_UNITS;
    let Some(sub_devices) = device.int(SUB_DEVICES) else { return };
    let Some(units) = device.int(UNITS) else { return };
    // 4.2: the number of sub-devices cannot exceed that of compute units.
    if sub_devices <= units {
        return;
    }
    let requirement = format!("{} <= {}", c::number(SUB_DEVICES), c::number(UNITS));
    device.conflict(SUB_DEVICES, UNITS, false, "each sub-device needs a unit", requirement);
}

fn check_node_mask(device: &mut Judged<'_>) {
    const MASK: u32 = CL_DEVICE_NODE_MASK;
    const VALID: u32 = CL_DEVICE_LUID_VALID;
    let Some(mask) = device.int(MASK) else { return };
    // cl_khr_device_uuid: with a valid LUID, the mask has exactly one bit.
    if !device.has(VALID) || mask.count_ones() == 1 {
        return;
    }
    let requirement = format!("!{} || count_bits({}) == 1", c::number(VALID), c::number(MASK));
    device.conflict(MASK, VALID, false, "the mask has exactly one bit", requirement);
}

fn check_embedded_doubles(device: &mut Judged<'_>) {
    // 7: an embedded device with doubles has 64-bit integers too.
    if !device.is_embedded_device() || !device.level.lists(FP64) || device.level.lists(EMBEDDED_INT64) {
        return;
    }
    let message = format!(
        "CL_DEVICE_EXTENSIONS has {FP64} without {EMBEDDED_INT64}, and CL_DEVICE_PROFILE is embedded"
    );
    let has_int64 =
        c::any([c::lists(CL_DEVICE_PROFILE, "FULL_PROFILE"), c::lists(CL_DEVICE_EXTENSIONS, EMBEDDED_INT64)]);
    let requirement = c::implies(&c::lists(CL_DEVICE_EXTENSIONS, FP64), &has_int64);
    device.error(&INCONSISTENT, &[CL_DEVICE_EXTENSIONS, CL_DEVICE_PROFILE], message, requirement);
}

fn check_semaphore_handles(device: &mut Judged<'_>) {
    const IMPORT: u32 = CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR;
    const EXPORT: u32 = CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR;
    let is_empty = |query: u32| device.ints(query).is_some_and(|types| types.is_empty());
    // cl_khr_external_semaphore: at least one of the two lists has a handle type.
    if !is_empty(IMPORT) || !is_empty(EXPORT) {
        return;
    }
    let requirement = format!("!{} || !{}", c::of("is_empty", IMPORT), c::of("is_empty", EXPORT));
    device.conflict(IMPORT, EXPORT, true, "cl_khr_external_semaphore needs a handle type", requirement);
}

#[cfg(test)]
mod tests;
