//! Writes values as text. A trace does this for every query.

use super::escape::unicode;
use crate::spec::names::{self, Names};
use crate::spec::types::Style;
use crate::spec::{NameVersion, Status, Type, Value, Version, type_table};
use std::fmt::Write;

/// The value as text. Invalid UTF-8 becomes `\xNN`; control characters stay, for the output
/// format to escape in its own way.
pub fn render(ty: &Type, value: &Value) -> String {
    let style = ty.style().unwrap_or(Style::Plain);
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    match value {
        Value::Int(value) => render_int(style, *value),
        Value::Ints(values) => list(values.iter().map(|&value| render_int(style, value)).collect()),
        Value::Text(bytes) => unicode(bytes),
        Value::Named(entries) => list(entries.iter().map(render_named).collect()),
        Value::Bytes(bytes) => hex(bytes),
    }
}

pub fn render_named(entry: &NameVersion) -> String {
    format!("{}:{}", entry.name, render_int(Style::Version, entry.version.into()))
}

pub fn render_int(style: Style, value: u64) -> String {
    let name = |names: Names| names.iter().find(|entry| entry.0 == value).map(|entry| entry.1.to_owned());
    match style {
        Style::Plain => itoa::Buffer::new().format(value).into(),
        Style::Signed => (value as i32).to_string(),
        Style::Address if value == 0 => "NULL".into(),
        Style::Address => format!("0x{value:x}"),
        Style::Version => format!("{}.{}", Version::unpack(value as u32), value & 0xFFF),
        Style::Enum(names) | Style::Closed(names) => name(names).unwrap_or_else(|| match value {
            0..10 => value.to_string(),
            _ => format!("0x{value:x}"),
        }),
        Style::ExecutionStatus => {
            name(names::EXECUTION_STATES).unwrap_or_else(|| Status(value as i32).to_string())
        }
        Style::Flags(_) if value == 0 => "0".into(),
        Style::Flags(names) => flag_names(names, value).join(" | "),
    }
}

/// The device type that a call asks for.
pub fn type_name(kind: u64) -> String {
    match kind {
        cl_sys::CL_DEVICE_TYPE_ALL => "CL_DEVICE_TYPE_ALL".into(),
        _ => render(&type_table::DEVICE_TYPE, &Value::Int(kind)),
    }
}

/// The names of the set bits; those without a name come last, in hex.
pub fn flag_names(names: Names, value: u64) -> Vec<String> {
    let mut set = Vec::new();
    let mut unnamed = value;
    for &(bit, name) in names {
        if value & bit != 0 {
            set.push(name.to_owned());
            unnamed &= !bit;
        }
    }
    if unnamed != 0 {
        set.push(format!("0x{unnamed:x}"));
    }
    set
}

pub fn hex(bytes: &[u8]) -> String {
    let mut out = String::new();
    for byte in bytes {
        let _ = write!(out, "{byte:02x}");
    }
    out
}
