//! A decoded answer, and its bytes as a driver would write them.

use super::Type;
use super::types::{Element, NAME_BYTES};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NameVersion {
    pub name: String,
    /// A packed `cl_version`.
    pub version: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    /// Any scalar. A negative `cl_int` keeps its 32-bit pattern.
    Int(u64),
    Ints(Vec<u64>),
    /// Up to the first NUL. OpenCL specifies no encoding.
    Text(Vec<u8>),
    Named(Vec<NameVersion>),
    Bytes(Vec<u8>),
}

/// Reads a native integer of up to eight bytes.
pub fn read_int(bytes: &[u8]) -> u64 {
    let push = |sum: u64, &byte: &u8| sum << 8 | u64::from(byte);
    if cfg!(target_endian = "little") { bytes.iter().rev().fold(0, push) } else { bytes.iter().fold(0, push) }
}

fn read_name_version(entry: &[u8]) -> NameVersion {
    let (version, name) = entry.split_at(4);
    NameVersion {
        version: read_int(version) as u32,
        name: String::from_utf8_lossy(until_nul(name)).into_owned(),
    }
}

/// Appends a native integer. A 64-bit profile's limit saturates on a 32-bit host.
fn write_int(out: &mut Vec<u8>, value: u64, width: usize) {
    match width {
        4 => out.extend(u32::try_from(value).unwrap_or(u32::MAX).to_ne_bytes()),
        _ => out.extend(value.to_ne_bytes()),
    }
}

pub fn until_nul(bytes: &[u8]) -> &[u8] {
    std::ffi::CStr::from_bytes_until_nul(bytes).map_or(bytes, |text| text.to_bytes())
}

impl Value {
    pub fn text(text: impl AsRef<[u8]>) -> Self {
        Self::Text(text.as_ref().to_vec())
    }

    /// Bytes that do not fit the type stay [`Value::Bytes`], but a narrow scalar is understood.
    pub fn decode(ty: &Type, bytes: &[u8]) -> Self {
        let whole = bytes.len().is_multiple_of(ty.element_size());
        match ty.element {
            Element::Char => Self::text(until_nul(bytes)),
            Element::Int { .. } if ty.count == Some(1) => match bytes.len() {
                1..=8 => Self::Int(read_int(bytes)),
                _ => Self::Bytes(bytes.to_vec()),
            },
            Element::Int { width, .. } if whole => Self::Ints(bytes.chunks(width).map(read_int).collect()),
            Element::NameVersion if whole => {
                Self::Named(bytes.chunks(ty.element_size()).map(read_name_version).collect())
            }
            _ => Self::Bytes(bytes.to_vec()),
        }
    }

    pub fn encode(&self, ty: &Type) -> Vec<u8> {
        let mut out = Vec::new();
        match self {
            Self::Int(value) => write_int(&mut out, *value, ty.element_size()),
            Self::Ints(values) => {
                for &value in values {
                    write_int(&mut out, value, ty.element_size());
                }
            }
            Self::Text(text) => out.extend(text.iter().chain(&[0])),
            Self::Named(entries) => {
                for entry in entries {
                    out.extend(entry.version.to_ne_bytes());
                    let end = out.len() + NAME_BYTES;
                    out.extend(entry.name.bytes().take(NAME_BYTES - 1));
                    out.resize(end, 0);
                }
            }
            Self::Bytes(bytes) => out.extend(bytes),
        }
        out
    }
}
