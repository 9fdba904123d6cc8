//! The least device that each version of the specification allows.

use super::{Profile, keys};
use crate::spec::features::{FEATURES, Feature};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Level, NameVersion, Query, Value, extensions, minimums};

pub const BUILT_IN_NAMES: &[&str] =
    &["minimum-1.2", "minimum-3.0", "minimum-1.2-embedded", "minimum-3.0-embedded"];

/// Optional, but not in the table of features.
const ALSO_ABSENT: [u32; 6] = [
    CL_PLATFORM_HOST_TIMER_RESOLUTION,
    CL_DEVICE_BUILT_IN_KERNELS,
    CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION,
    CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
    CL_DEVICE_PARTITION_PROPERTIES,
    CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
];

pub(super) fn by_name(name: &str) -> Option<Profile> {
    let name = canonical(name)?;
    let version = name.split('-').nth(1)?.parse().ok()?;
    Some(minimum(version, name.ends_with("-embedded")))
}

fn canonical(name: &str) -> Option<&'static str> {
    BUILT_IN_NAMES.iter().copied().find(|known| known.eq_ignore_ascii_case(name.trim()))
}

fn minimum(version: Version, embedded: bool) -> Profile {
    let level = Level {
        version: Some(version),
        extensions: extensions::required(version).map(String::from).collect(),
    };
    // Later entries replace earlier ones: some atomic capabilities are mandatory.
    let mut values = absent_features();
    values.extend(numbers(version, embedded));
    values.extend(descriptions(version, embedded));
    let mut profile = Profile::default();
    for (key, value) in values {
        if Query::by_value(key).is_some_and(|row| level.requires(row)) {
            profile.answers.insert(key, Ok(value));
        }
    }
    profile
}

/// The answers of a device that has nothing optional.
fn absent_features() -> Vec<(u32, Value)> {
    let optional = FEATURES.iter().flat_map(Feature::queries).chain(ALSO_ABSENT);
    optional.filter_map(Query::by_value).map(|row| (row.value, keys::absent_value(row))).collect()
}

fn numbers(version: Version, embedded: bool) -> impl Iterator<Item = (u32, Value)> {
    let allocation = minimums::allocation(version, embedded, 0);
    let alignment = minimums::alignment(version, !embedded);
    let infinities = if embedded { 0 } else { cl_sys::CL_FP_INF_NAN };
    let tabled = minimums::MINIMUMS.iter().filter(|minimum| minimum.feature.is_none());
    let derived = [
        (CL_PLATFORM_NUMERIC_VERSION, version.pack().into()),
        (CL_DEVICE_NUMERIC_VERSION, version.pack().into()),
        (CL_DEVICE_MAX_MEM_ALLOC_SIZE, allocation),
        // Global memory has no minimum of its own, but it holds that allocation.
        (CL_DEVICE_GLOBAL_MEM_SIZE, allocation),
        (CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, alignment),
        (CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment * 8),
        (CL_DEVICE_SINGLE_FP_CONFIG, cl_sys::CL_FP_ROUND_TO_NEAREST | infinities),
        (CL_DEVICE_EXECUTION_CAPABILITIES, cl_sys::CL_EXEC_KERNEL),
        (CL_DEVICE_QUEUE_PROPERTIES, cl_sys::CL_QUEUE_PROFILING_ENABLE),
        (CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, minimums::ATOMIC_MEMORY),
        (CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, minimums::ATOMIC_FENCE),
        (CL_KERNEL_WORK_GROUP_SIZE, 1),
    ];
    let numbers = tabled.map(move |minimum| (minimum.query, minimum.at(version, embedded))).chain(derived);
    numbers.map(|(key, number)| (key, Value::Int(number)))
}

fn descriptions(version: Version, embedded: bool) -> Vec<(u32, Value)> {
    let named = |name: &str, version: Version| NameVersion { name: name.into(), version: version.pack() };
    let (profile, kind) = if embedded { ("EMBEDDED_PROFILE", "embedded ") } else { ("FULL_PROFILE", "") };
    let required: Vec<_> = extensions::required(version).collect();
    let languages = [V1_0, V1_1, V1_2, V3_0].map(|version| named("OpenCL C", version));
    let int64 = (!embedded).then(|| named("__opencl_c_int64", V3_0));
    vec![
        (CL_PLATFORM_PROFILE, Value::text(profile)),
        (CL_PLATFORM_VERSION, keys::version_string(CL_PLATFORM_VERSION, version)),
        (CL_DEVICE_NAME, Value::text(format!("Minimum OpenCL {version} {kind}device"))),
        (CL_DEVICE_PROFILE, Value::text(profile)),
        (CL_DEVICE_VERSION, keys::version_string(CL_DEVICE_VERSION, version)),
        (CL_DEVICE_OPENCL_C_VERSION, keys::version_string(CL_DEVICE_OPENCL_C_VERSION, V1_2)),
        (CL_DEVICE_OPENCL_C_ALL_VERSIONS, Value::Named(languages.into())),
        (CL_DEVICE_OPENCL_C_FEATURES, Value::Named(int64.into_iter().collect())),
        (CL_DEVICE_EXTENSIONS, Value::text(required.join(" "))),
        (
            CL_DEVICE_EXTENSIONS_WITH_VERSION,
            Value::Named(required.iter().map(|name| named(name, V1_0)).collect()),
        ),
        (CL_DEVICE_MAX_WORK_ITEM_SIZES, Value::Ints(vec![1; 3])),
    ]
}
