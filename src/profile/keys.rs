//! The rows that a profile may hold, and the spellings that all its sources share.

use super::excerpt;
use crate::spec::query::Combine;
use crate::spec::table::*;
use crate::spec::types::Element;
use crate::spec::version::{OPENCL, OPENCL_C};
use crate::spec::{Query, Status, Value, Version, text};

pub fn all() -> impl Iterator<Item = &'static Query> {
    ROWS.iter().filter(|row| is_kept(row))
}

pub fn is_kept(row: &Query) -> bool {
    row.combine != Combine::Never
}

/// The row that a person named.
pub fn by_name(name: &str) -> Result<&'static Query, String> {
    let shown = excerpt(name);
    match Query::by_name(name) {
        Some(row) if is_kept(row) => Ok(row),
        Some(row) => Err(format!("{} describes a live object, so a profile cannot hold it", row.name)),
        None => {
            let names = all().flat_map(|row| row.aliases.iter().chain([&row.name]));
            Err(format!("`{shown}` is not a platform or device query{}", text::did_you_mean(&shown, names)))
        }
    }
}

/// What separates the names in a string that is a list.
pub fn separator(key: u32) -> Option<&'static str> {
    match key {
        CL_PLATFORM_EXTENSIONS | CL_DEVICE_EXTENSIONS | CL_DEVICE_IL_VERSION => Some(" "),
        CL_DEVICE_BUILT_IN_KERNELS => Some(";"),
        _ => None,
    }
}

/// How the answer starts, if it is a version string.
pub fn version_prefix(key: u32) -> Option<&'static str> {
    match key {
        CL_PLATFORM_VERSION | CL_DEVICE_VERSION => Some(OPENCL),
        CL_DEVICE_OPENCL_C_VERSION => Some(OPENCL_C),
        _ => None,
    }
}

/// The shortest string that the grammar allows for `version`.
pub fn version_string(key: u32, version: Version) -> Value {
    Value::text(format!("{}{version} ", version_prefix(key).unwrap_or_default()))
}

/// A string whose source cannot keep a final space. A bare `OpenCL 3.0` needs that one back.
pub fn trimmed_string(key: u32, string: &str) -> Value {
    match version_prefix(key).and_then(|prefix| Version::split(string.as_bytes(), prefix)) {
        Some((_, b"")) => Value::text(format!("{string} ")),
        _ => Value::text(string),
    }
}

/// A value as a person types it, where `1.2` will do for a version string.
pub fn typed_value(row: &Query, typed: &str) -> Result<Value, String> {
    if version_prefix(row.value).is_some()
        && let Ok(version) = typed.parse()
    {
        return Ok(version_string(row.value, version));
    }
    let value = text::parse(row.ty, typed).map_err(|cause| excerpt(&cause))?;
    if let Value::Int(number) = value
        && row.ty.style().is_some_and(|style| !style.admits(number))
    {
        return Err(format!("{number} is not a value of {}", row.ty.c_name));
    }
    Ok(value)
}

pub fn typed_error(typed: &str) -> Result<Status, String> {
    Status::parse(typed.trim())
        .filter(|status| !status.is_ok())
        .ok_or_else(|| format!("`{}` is not an error such as CL_INVALID_VALUE or -30", excerpt(typed)))
}

/// The answer of a device that lacks whatever the row describes.
pub fn absent_value(row: &Query) -> Value {
    match row.ty.element {
        Element::Int { .. } if row.ty.count == Some(1) => Value::Int(0),
        Element::Int { .. } if row.value == CL_DEVICE_PARTITION_PROPERTIES => Value::Ints(vec![0]),
        Element::Int { .. } => Value::Ints(Vec::new()),
        Element::Char => Value::text(""),
        Element::NameVersion => Value::Named(Vec::new()),
        Element::Opaque(_) => Value::Bytes(Vec::new()),
    }
}
