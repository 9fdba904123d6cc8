//! What a broken rule asks for, as a C condition on the driver's live answers. A reproducer tests
//! it, so it must hold after any legal fix and after nothing else. The C functions are those of
//! `audit/repro/*.h`.

use crate::spec::features::Feature;
use crate::spec::table::*;
use crate::spec::types::Element;
use crate::spec::{Function, Query, Version};

/// A C function that takes just a query.
pub fn of(function: &str, query: u32) -> String {
    format!("{function}({})", Query::name_of(query))
}

pub fn number(query: u32) -> String {
    of("number", query)
}

pub fn version(query: u32) -> String {
    of("version", query)
}

pub fn packed(version: Version) -> String {
    format!("CL_MAKE_VERSION({}, {}, 0)", version.major, version.minor)
}

pub fn has_bits(query: u32, bits: u64) -> String {
    format!("has_bits({}, 0x{bits:X})", Query::name_of(query))
}

/// `name` may be a driver's text.
pub fn lists(query: u32, name: &str) -> String {
    format!("lists({}, {})", Query::name_of(query), literal(name))
}

pub fn has_macro(name: &str) -> String {
    format!("has_entry({}, {})", Query::name_of(CL_DEVICE_OPENCL_C_FEATURES), literal(name))
}

/// That the feature's own query reports it.
pub fn reports(feature: &Feature) -> String {
    let is_text = Query::by_value(feature.query).is_some_and(|row| row.ty.element == Element::Char);
    match feature.bits {
        _ if is_text => format!("!{}", of("is_empty", feature.query)),
        u64::MAX => format!("{} != 0", number(feature.query)),
        bits => format!("({} & 0x{bits:X}) != 0", number(feature.query)),
    }
}

/// That the version or an extension has the query.
pub fn is_offered(row: &Query) -> String {
    let (spelt, extensions) = match row.function {
        Function::Platform => (CL_PLATFORM_VERSION, CL_PLATFORM_EXTENSIONS),
        _ => (CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS),
    };
    let in_core = row.since.map(|since| format!("{} >= {}", version(spelt), packed(since)));
    any(row.extensions.iter().map(|name| lists(extensions, name)).chain(in_core))
}

pub fn implies(premise: &str, consequence: &str) -> String {
    format!("!({premise}) || ({consequence})")
}

pub fn all(conditions: impl IntoIterator<Item = String>) -> String {
    conditions.into_iter().collect::<Vec<_>>().join(" && ")
}

pub fn any(conditions: impl IntoIterator<Item = String>) -> String {
    conditions.into_iter().collect::<Vec<_>>().join(" || ")
}

/// A C string that no text can end early, by a quote or by a trigraph.
pub fn literal(bytes: impl AsRef<[u8]>) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.as_ref().iter().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drivers_text_cannot_end_its_literal() {
        assert_eq!(literal("cl_khr_fp64 1.2"), r#""cl_khr_fp64 1.2""#);
        assert_eq!(literal(b"\"\\??/\n\xFF1"), r#""\042\134\077\077/\012\3771""#);
    }

    #[test]
    fn a_feature_is_reported_by_a_text_a_number_or_a_bit() {
        let condition = |name| reports(Feature::by_name(name).unwrap());
        assert_eq!(condition("il"), "!is_empty(CL_DEVICE_IL_VERSION)");
        assert_eq!(condition("images"), "number(CL_DEVICE_IMAGE_SUPPORT) != 0");
        assert_eq!(condition("atomic-seq-cst"), "(number(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES) & 0x4) != 0");
    }
}
