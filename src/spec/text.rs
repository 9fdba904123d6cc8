//! Values as people read and type them. [`parse`] reads whatever [`render`] writes, and the
//! spellings of `clinfo --raw`.

use super::names::{self, Names};
use super::types::{Element, NAME_BYTES, Style};
use super::{NameVersion, Status, Type, Value, Version};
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
        _ => render(&super::type_table::DEVICE_TYPE, &Value::Int(kind)),
    }
}

/// The names of the set bits; those without a name come last, in hex.
pub fn flag_names(names: Names, value: u64) -> Vec<String> {
    let set = names.iter().filter(|(bit, _)| value & bit != 0);
    let unnamed = names.iter().fold(value, |rest, (bit, _)| rest & !bit);
    set.map(|&(_, name)| name.to_owned()).chain((unnamed != 0).then(|| format!("0x{unnamed:x}"))).collect()
}

/// `1 error`, `2 errors`, `3 queries`.
pub fn counted(count: u64, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut out, byte| {
        let _ = write!(out, "{byte:02x}");
        out
    })
}

/// Bytes as text, with invalid UTF-8 spelt `\xNN`.
pub fn unicode(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// Appends `text` so that it cannot start a line, move the cursor or reorder what follows.
pub fn push_escaped(out: &mut String, text: &str) {
    if is_printable_ascii(text) {
        return out.push_str(text);
    }
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            '\0'..'\x20' | '\x7F' => out.extend((c as u8).escape_ascii().map(char::from)),
            _ if is_unsafe_to_print(c) => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
}

/// Eight bytes at a time, since a trace passes every value through here.
fn is_printable_ascii(text: &str) -> bool {
    const ONES: u64 = u64::MAX / 0xFF;
    let (words, rest) = text.as_bytes().as_chunks();
    // The top bit of a byte is set here if it, or one beside it, is outside 0x20 to 0x7E.
    let outside = |word: u64| word | word.wrapping_sub(ONES * 0x20) | word.wrapping_add(ONES);
    words.iter().fold(0, |all, word| all | outside(u64::from_ne_bytes(*word))) & (ONES << 7) == 0
        && rest.iter().all(|byte| (b' '..=b'~').contains(byte))
}

pub fn is_unsafe_to_print(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_escaped(&mut out, text);
    out
}

/// Reads a value of type `ty`. The error says what is valid.
pub fn parse(ty: &Type, text: &str) -> Result<Value, String> {
    let items = text.trim().trim_start_matches('[').trim_end_matches(']');
    let value = match ty.element {
        Element::Char if text.contains('\0') => return Err("a string cannot hold a NUL".into()),
        Element::Char => Value::text(text),
        Element::Int { width, style } if ty.count == Some(1) => Value::Int(parse_int(style, width, text)?),
        Element::Int { width, style } => Value::Ints(
            items
                .split([',', '|', ' ', '\t'])
                .filter(|item| !item.is_empty())
                .map(|item| parse_int(style, width, item))
                .collect::<Result<_, _>>()?,
        ),
        Element::NameVersion => Value::Named(parse_named(items)?),
        Element::Opaque(_) => Value::Bytes(parse_hex(text)?),
    };
    match (ty.fixed_size(), value.encode(ty).len()) {
        (Some(size), given) if size != given => {
            Err(format!("`{text}` gives {given} bytes; {} is {size}", ty.c_name))
        }
        _ => Ok(value),
    }
}

/// Reads one element: a number in decimal or hex, or names where the style has them.
pub fn parse_int(style: Style, width: usize, text: &str) -> Result<u64, String> {
    let text = text.trim();
    let value = match style {
        Style::Flags(names) => text
            .split(['|', ',', ' '])
            .filter(|word| !word.is_empty())
            .try_fold(0, |bits, word| Ok::<_, String>(bits | parse_name(names, word)?))?,
        Style::Enum(names) | Style::Closed(names) => parse_name(names, text)?,
        Style::Version if text.contains('.') => parse_version(text)?.into(),
        Style::Signed | Style::ExecutionStatus => {
            let signed = text.parse::<i32>().map_err(|_| format!("`{text}` is not a 32-bit number"))?;
            (signed as u32).into()
        }
        _ => parse_name(&[], text)?,
    };
    // Only types that are 4 bytes on every host are refused: `size_t` saturates when encoded.
    if width == 4 && super::types::POINTER != 4 && value > u32::MAX.into() {
        return Err(format!("`{text}` does not fit in 32 bits"));
    }
    Ok(value)
}

fn parse_name(names: Names, word: &str) -> Result<u64, String> {
    let lower = word.to_ascii_lowercase();
    let number = match lower.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => lower.parse().ok(),
    };
    let none = (lower == "cl_none" && !names.is_empty()).then_some(0);
    // `gpu` and `true` will do for CL_DEVICE_TYPE_GPU and CL_TRUE, if no other name ends so.
    let suffix = format!("_{lower}");
    let mut by_suffix = names.iter().filter(|(_, name)| name.to_ascii_lowercase().ends_with(&suffix));
    let short = by_suffix.next().filter(|_| by_suffix.next().is_none());
    let named = names.iter().find(|(_, name)| name.eq_ignore_ascii_case(word)).or(short);
    number.or(named.map(|entry| entry.0)).or(none).ok_or_else(|| match names {
        [] => format!("`{word}` is not a whole number from 0 to {}", u64::MAX),
        _ => {
            let valid: Vec<_> = names.iter().map(|entry| entry.1).collect();
            format!("`{word}` is neither a number nor one of {}", valid.join(", "))
        }
    })
}

fn parse_version(text: &str) -> Result<u32, String> {
    let patch = |rest: &[u8]| match rest {
        b"" => Some(0),
        _ => str::from_utf8(rest.strip_prefix(b".")?).ok()?.parse::<u32>().ok().filter(|&patch| patch < 4096),
    };
    Version::split(text.as_bytes(), "")
        .and_then(|(version, rest)| Some(version.pack() | patch(rest)?))
        .ok_or_else(|| format!("`{text}` is not a version of the form X.Y or X.Y.Z"))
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
    digits
        .filter(|digits| digits.len().is_multiple_of(2))
        .map(|digits| digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect())
        .ok_or_else(|| format!("`{text}` is not pairs of hex digits"))
}

/// `; did you mean X?`, for the candidate nearest to `word`; empty if none is near.
pub fn did_you_mean<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let word = word.to_ascii_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (strsim::damerau_levenshtein(&word, &candidate.as_ref().to_ascii_lowercase()), candidate)
        })
        .filter(|(distance, _)| *distance <= (word.len() / 4).max(if word.len() > 4 { 2 } else { 1 }))
        .min_by_key(|(distance, _)| *distance)
        .map_or_else(String::new, |(_, nearest)| format!("; did you mean {}?", nearest.as_ref()))
}
