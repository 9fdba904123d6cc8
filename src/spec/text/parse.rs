//! Reads values from text.

use crate::spec::names::Names;
use crate::spec::types::{Element, NAME_BYTES, POINTER, Style};
use crate::spec::{NameVersion, Type, Value, Version};

/// Reads a value of type `ty`. The error says what is valid.
pub fn parse(ty: &Type, text: &str) -> Result<Value, String> {
    let items = text.trim().trim_start_matches('[').trim_end_matches(']');
    let value = match ty.element {
        Element::Char if text.contains('\0') => return Err("a string cannot hold a NUL".into()),
        Element::Char => Value::text(text),
        Element::Int { width, style } if ty.count == Some(1) => Value::Int(parse_int(style, width, text)?),
        Element::Int { width, style } => Value::Ints(parse_ints(style, width, items)?),
        Element::NameVersion => Value::Named(parse_named(items)?),
        Element::Opaque(_) => Value::Bytes(parse_hex(text)?),
    };
    let given = value.encode(ty).len();
    if let Some(size) = ty.fixed_size()
        && size != given
    {
        return Err(format!("`{text}` gives {given} bytes; {} is {size}", ty.c_name));
    }
    Ok(value)
}

fn parse_ints(style: Style, width: usize, items: &str) -> Result<Vec<u64>, String> {
    let items = items.split([',', '|', ' ', '\t']).filter(|item| !item.is_empty());
    items.map(|item| parse_int(style, width, item)).collect()
}

/// Reads one element: a number in decimal or hex, or names where the style has them.
pub fn parse_int(style: Style, width: usize, text: &str) -> Result<u64, String> {
    let text = text.trim();
    let value = match style {
        Style::Flags(names) => parse_flags(names, text)?,
        Style::Enum(names) | Style::Closed(names) => parse_name(names, text)?,
        Style::Version if text.contains('.') => {
            let packed = parse_version(text)
                .ok_or_else(|| format!("`{text}` is not a version of the form X.Y or X.Y.Z"))?;
            packed.into()
        }
        Style::Signed | Style::ExecutionStatus => {
            let signed = text.parse::<i32>().map_err(|_| format!("`{text}` is not a 32-bit number"))?;
            (signed as u32).into()
        }
        _ => parse_name(&[], text)?,
    };
    // Only types that are 4 bytes on every host are refused: `size_t` saturates when encoded.
    if width == 4 && POINTER != 4 && value > u32::MAX.into() {
        return Err(format!("`{text}` does not fit in 32 bits"));
    }
    Ok(value)
}

fn parse_flags(names: Names, text: &str) -> Result<u64, String> {
    let mut bits = 0;
    for word in text.split(['|', ',', ' ']).filter(|word| !word.is_empty()) {
        bits |= parse_name(names, word)?;
    }
    Ok(bits)
}

fn parse_name(names: Names, word: &str) -> Result<u64, String> {
    let lower = word.to_ascii_lowercase();
    let number = match lower.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => lower.parse(),
    };
    if let Ok(number) = number {
        return Ok(number);
    }
    if names.is_empty() {
        return Err(format!("`{word}` is not a whole number from 0 to {}", u64::MAX));
    }
    if let Some(value) = find_name(names, &lower) {
        return Ok(value);
    }
    let valid: Vec<_> = names.iter().map(|(_, name)| *name).collect();
    Err(format!("`{word}` is neither a number nor one of {}", valid.join(", ")))
}

/// `word` is in lower case.
fn find_name(names: Names, word: &str) -> Option<u64> {
    if let Some(&(value, _)) = names.iter().find(|(_, name)| name.eq_ignore_ascii_case(word)) {
        return Some(value);
    }
    // `gpu` and `true` will do for CL_DEVICE_TYPE_GPU and CL_TRUE, if no other name ends so.
    let suffix = format!("_{word}");
    let by_suffix: Vec<_> =
        names.iter().filter(|(_, name)| name.to_ascii_lowercase().ends_with(&suffix)).collect();
    match by_suffix[..] {
        [&(value, _)] => Some(value),
        _ if word == "cl_none" => Some(0),
        _ => None,
    }
}

/// `X.Y` or `X.Y.Z`, as a packed `cl_version`.
fn parse_version(text: &str) -> Option<u32> {
    let (version, rest) = Version::split(text.as_bytes(), "")?;
    if rest.is_empty() {
        return Some(version.pack());
    }
    let patch: u32 = str::from_utf8(rest).ok()?.strip_prefix('.')?.parse().ok()?;
    (patch < 4096).then_some(version.pack() | patch)
}

/// Reads `name:version` entries. A name may hold spaces, as `OpenCL C` does.
fn parse_named(mut rest: &str) -> Result<Vec<NameVersion>, String> {
    let mut entries = Vec::new();
    loop {
        rest = rest.trim_start_matches([',', ' ']);
        if rest.is_empty() {
            return Ok(entries);
        }
        let (name, tail) = rest.split_once(':').ok_or_else(|| format!("`{rest}` is not NAME:VERSION"))?;
        if name.len() >= NAME_BYTES {
            return Err(format!("`{name}` is longer than {} bytes", NAME_BYTES - 1));
        }
        let (version, tail) = tail.split_at(tail.find([',', ' ']).unwrap_or(tail.len()));
        let version = parse_int(Style::Version, 4, version)? as u32;
        entries.push(NameVersion { name: name.into(), version });
        rest = tail;
    }
}

fn parse_hex(text: &str) -> Result<Vec<u8>, String> {
    let digits: Option<Vec<u32>> =
        text.chars().filter(|c| !"-: ".contains(*c)).map(|c| c.to_digit(16)).collect();
    match digits {
        Some(digits) if digits.len().is_multiple_of(2) => {
            Ok(digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect())
        }
        _ => Err(format!("`{text}` is not pairs of hex digits")),
    }
}
