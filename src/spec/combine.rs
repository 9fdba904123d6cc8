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
        (Combine::Maximum, Value::Int(a), Value::Int(b)) => {
            let zero_means_absent = matches!(
                query.value,
                CL_DEVICE_IMAGE_PITCH_ALIGNMENT
                    | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT
                    | CL_PLATFORM_HOST_TIMER_RESOLUTION
            );
            Value::Int(if zero_means_absent && *a.min(b) == 0 { 0 } else { *a.max(b) })
        }
        (Combine::Mask, Value::Int(a), Value::Int(b)) => Value::Int(a & b),
        (Combine::Common, Value::Ints(a), Value::Ints(b)) => {
            let common: Vec<u64> = a.iter().copied().filter(|entry| b.contains(entry)).collect();
            let needs_zero = common.is_empty() && query.value == CL_DEVICE_PARTITION_PROPERTIES;
            Value::Ints(if needs_zero { vec![0] } else { common })
        }
        (Combine::Common, Value::Named(a), Value::Named(b)) => {
            // These lists repeat one name with several versions.
            let by_version =
                matches!(query.value, CL_DEVICE_OPENCL_C_ALL_VERSIONS | CL_DEVICE_ILS_WITH_VERSION);
            let same = |a: &NameVersion, b: &NameVersion| {
                a.name == b.name && (!by_version || a.version >> 12 == b.version >> 12)
            };
            Value::Named(a.iter().filter(|a| b.iter().any(|b| same(a, b))).cloned().collect())
        }
        (Combine::Common, Value::Text(a), Value::Text(b)) => {
            let separator = if query.value == CL_DEVICE_BUILT_IN_KERNELS { b';' } else { b' ' };
            let words = |text: &[u8]| -> Vec<Vec<u8>> {
                let words = text.split(|&byte| byte == separator).map(<[u8]>::trim_ascii);
                words.filter(|word| !word.is_empty()).map(Vec::from).collect()
            };
            let (mut common, theirs) = (words(a), words(b));
            if common.iter().all(|word| theirs.contains(word)) {
                return own.clone();
            }
            common.retain(|word| theirs.contains(word));
            Value::Text(common.join(&separator))
        }
        _ => own.clone(),
    }
}
