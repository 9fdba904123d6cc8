//! The stricter of two answers to one query, by the row's [`Combine`] column.

use super::query::Combine;
use super::table::*;
use super::{NameVersion, Query, Value, Version};

type Spelling = fn(&NameVersion) -> String;

/// Besides extensions, the lists that come plain and versioned, and how the plain one spells an entry.
pub const LIST_PAIRS: [(u32, u32, Spelling); 2] = [
    (CL_DEVICE_BUILT_IN_KERNELS, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, |entry| entry.name.clone()),
    (CL_DEVICE_IL_VERSION, CL_DEVICE_ILS_WITH_VERSION, |entry| {
        format!("{}_{}", entry.name, Version::unpack(entry.version))
    }),
];

/// What both `own` and `other` can honour. `own` stands where the row only describes a device,
/// or where the values cannot be compared.
pub fn stricter(query: &Query, own: &Value, other: &Value) -> Value {
    match (query.combine, own, other) {
        (Combine::Minimum, Value::Int(a), Value::Int(b)) => Value::Int(*a.min(b)),
        (Combine::Minimum, Value::Ints(a), Value::Ints(b)) => {
            Value::Ints(a.iter().zip(b).map(|(a, b)| *a.min(b)).collect())
        }
        (Combine::Maximum, Value::Int(a), Value::Int(b)) => Value::Int(higher(query, *a, *b)),
        (Combine::Mask, Value::Int(a), Value::Int(b)) => Value::Int(a & b),
        (Combine::Common, Value::Ints(a), Value::Ints(b)) => Value::Ints(common_ints(query, a, b)),
        (Combine::Common, Value::Named(a), Value::Named(b)) => Value::Named(common_named(query, a, b)),
        (Combine::Common, Value::Text(a), Value::Text(b)) => Value::Text(common_words(query, a, b)),
        _ => own.clone(),
    }
}

fn higher(query: &Query, own: u64, other: u64) -> u64 {
    let zero_means_absent = matches!(
        query.value,
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT
            | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT
            | CL_PLATFORM_HOST_TIMER_RESOLUTION
    );
    if zero_means_absent && own.min(other) == 0 { 0 } else { own.max(other) }
}

fn common_ints(query: &Query, own: &[u64], other: &[u64]) -> Vec<u64> {
    let common: Vec<u64> = own.iter().copied().filter(|entry| other.contains(entry)).collect();
    // A device that cannot be partitioned answers a single 0.
    if common.is_empty() && query.value == CL_DEVICE_PARTITION_PROPERTIES {
        return vec![0];
    }
    common
}

fn common_named(query: &Query, own: &[NameVersion], other: &[NameVersion]) -> Vec<NameVersion> {
    // These lists repeat one name with several versions.
    let by_version = matches!(query.value, CL_DEVICE_OPENCL_C_ALL_VERSIONS | CL_DEVICE_ILS_WITH_VERSION);
    let same = |a: &NameVersion, b: &NameVersion| {
        a.name == b.name && (!by_version || Version::unpack(a.version) == Version::unpack(b.version))
    };
    own.iter().filter(|a| other.iter().any(|b| same(a, b))).cloned().collect()
}

/// If nothing is lost, `own` keeps its exact spelling.
fn common_words(query: &Query, own: &[u8], other: &[u8]) -> Vec<u8> {
    let separator = if query.value == CL_DEVICE_BUILT_IN_KERNELS { b';' } else { b' ' };
    let theirs = words(other, separator);
    let mut common = words(own, separator);
    if common.iter().all(|word| theirs.contains(word)) {
        return own.to_vec();
    }
    common.retain(|word| theirs.contains(word));
    common.join(&separator)
}

fn words(text: &[u8], separator: u8) -> Vec<&[u8]> {
    let words = text.split(|&byte| byte == separator).map(<[u8]>::trim_ascii);
    words.filter(|word| !word.is_empty()).collect()
}
