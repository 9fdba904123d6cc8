//! Reads format 1. Unlike a dump, a profile is read whole or refused.

use super::syntax::{BYTES, ERROR, FORMAT, TEXT_HEX, UNCHECKED};
use crate::profile::paste::{self, Line};
use crate::profile::{excerpt, keys};
use crate::spec::types::{Element, NAME_BYTES, Style};
use crate::spec::{Answer, NameVersion, Query, Snapshot, Value, names, text, type_table};
use toml::Spanned;
use toml::de::{DeInteger, DeTable, DeValue};

const SECTIONS: [&str; 3] = ["platform", "device", "kernel"];

/// The key and the value of a line that assigns one.
fn assignment<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (key, value) = line.text.split('#').next()?.split_once('=')?;
    Some((key.trim().trim_matches(['"', '\'']), value.trim()))
}

pub fn declares_format(lines: &[Line]) -> bool {
    lines.iter().filter_map(assignment).any(|(key, value)| key == "format" && value.parse::<u64>().is_ok())
}

/// Whether the lines were meant as a profile, so that its errors are the helpful ones.
pub fn resembles_profile(lines: &[Line]) -> bool {
    let is_query = |key: &str| key.to_ascii_uppercase().starts_with("CL_") && !key.contains(' ');
    lines.iter().filter_map(assignment).any(|(key, _)| key == "format" || is_query(key))
}

pub fn read(lines: &[Line]) -> Result<Snapshot, String> {
    let at = |offset: usize, cause: &str| format!("line {}: {cause}", paste::line_at(lines, offset));
    let text = paste::joined(lines);
    let document = DeTable::parse(&text).map_err(|error| paste::toml_error(lines, &error))?;
    let format = document.get_ref().get("format");
    let format =
        format.ok_or_else(|| format!("a profile starts with `format = {FORMAT}`, which is missing"))?;
    check_format(format.get_ref()).map_err(|cause| at(format.span().start, &cause))?;

    let mut entries = Vec::new();
    for (key, value) in document.get_ref() {
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("format", _) => {}
            (name, DeValue::Table(section)) if SECTIONS.contains(&name) => entries.extend(section),
            _ => entries.push((key, value)),
        }
    }
    entries.sort_by_cached_key(|(key, _)| key.span().start);

    let mut answers = Snapshot::new();
    for (key, value) in entries {
        let at_key = |cause: String| at(key.span().start, &cause);
        let row = keys::by_name(key.get_ref()).map_err(at_key)?;
        let answer =
            answer(row, value.get_ref()).map_err(|cause| at_key(format!("{}: {cause}", row.name)))?;
        if answers.insert(row.value, answer).is_some() {
            return Err(at_key(format!("{} is given twice", row.name)));
        }
    }
    Ok(answers)
}

fn check_format(format: &DeValue) -> Result<(), String> {
    match format.as_integer().and_then(|number| decimal(number).parse().ok()) {
        Some(FORMAT) => Ok(()),
        Some(newer) if newer > FORMAT => {
            Err(format!("format {newer} is newer than this clguard, which reads format {FORMAT}"))
        }
        _ => Err(format!("`format` must be the number {FORMAT}")),
    }
}

pub(super) fn answer(row: &Query, value: &DeValue) -> Result<Answer, String> {
    let typed = |typed: &str| keys::typed_value(row, typed);
    let is_version = keys::version_prefix(row.value).is_some() || row.ty.style() == Some(Style::Version);
    let value = match value {
        DeValue::Table(table) => return tagged(table),
        DeValue::String(string) => typed(string),
        DeValue::Array(items) => array(row, items),
        DeValue::Integer(number) if row.ty.scalar_width().is_some() => typed(&decimal(number)),
        DeValue::Boolean(flag) if row.ty.style() == Some(Style::Closed(names::BOOLS)) => {
            typed(&flag.to_string())
        }
        DeValue::Float(number) if is_version => typed(number.as_str()),
        other => Err(wrong_type(row, other.type_str())),
    };
    value.map(Ok)
}

fn array(row: &Query, items: &[Spanned<DeValue>]) -> Result<Value, String> {
    let strings = || {
        let strings = items.iter().map(|item| item.get_ref().as_str());
        strings.collect::<Option<Vec<_>>>().ok_or("each entry must be a string")
    };
    match (row.ty.element, keys::separator(row.value)) {
        (Element::Char, Some(separator)) => keys::typed_value(row, &strings()?.join(separator)),
        (Element::NameVersion, _) => {
            strings()?.into_iter().map(named).collect::<Result<_, _>>().map(Value::Named)
        }
        (Element::Int { width, style }, _) => {
            let numbers = items.iter().map(|item| number(style, width, item.get_ref()));
            let numbers = numbers.collect::<Result<Vec<_>, _>>();
            match (style, row.ty.count) {
                (Style::Flags(_), _) => Ok(Value::Int(numbers?.iter().fold(0, |bits, bit| bits | bit))),
                (_, Some(1)) => Err(wrong_type(row, "array")),
                (_, Some(count)) if count != items.len() => Err(format!("it takes {count} entries")),
                _ => numbers.map(Value::Ints),
            }
        }
        _ => Err(wrong_type(row, "array")),
    }
}

fn named(entry: &str) -> Result<NameVersion, String> {
    let (name, version) =
        entry.rsplit_once(':').ok_or_else(|| format!("`{}` is not NAME:VERSION", excerpt(entry)))?;
    if name.chars().count() > NAME_BYTES {
        return Err(format!("`{}` is longer than {NAME_BYTES} bytes", excerpt(name)));
    }
    let version = text::parse_int(Style::Version, 4, version).map_err(|cause| excerpt(&cause))?;
    Ok(NameVersion { name: name.into(), version: version as u32 })
}

fn number(style: Style, width: usize, value: &DeValue) -> Result<u64, String> {
    let typed = match value {
        DeValue::Integer(number) => decimal(number),
        DeValue::String(name) => name.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        other => return Err(format!("expected a whole number or a name, found a TOML {}", other.type_str())),
    };
    text::parse_int(style, width, &typed).map_err(|cause| excerpt(&cause))
}

/// TOML also has hex, octal and binary integers.
fn decimal(number: &DeInteger) -> String {
    i128::from_str_radix(number.as_str(), number.radix())
        .map_or_else(|_| number.to_string(), |n| n.to_string())
}

fn tagged(table: &DeTable) -> Result<Answer, String> {
    let any_number = |value: &DeValue| number(Style::Plain, 8, value);
    let bytes = |hex: &str| text::parse(&type_table::BINARY, hex).map_err(|cause| excerpt(&cause));
    let only_entry = if table.len() == 1 { table.iter().next() } else { None };
    match only_entry.map(|(tag, value)| (tag.get_ref().as_ref(), value.get_ref())) {
        Some((ERROR, DeValue::String(name))) => keys::typed_error(name).map(Err),
        Some((ERROR, DeValue::Integer(code))) => keys::typed_error(&decimal(code)).map(Err),
        Some((BYTES, DeValue::String(hex))) => bytes(hex).map(Ok),
        Some((TEXT_HEX, DeValue::String(hex))) => {
            Ok(Ok(Value::Text(bytes(hex)?.encode(&type_table::BINARY))))
        }
        Some((UNCHECKED, DeValue::Array(items))) => {
            let numbers = items.iter().map(|item| any_number(item.get_ref()));
            Ok(Ok(Value::Ints(numbers.collect::<Result<_, _>>()?)))
        }
        Some((UNCHECKED, value)) => Ok(Ok(Value::Int(any_number(value)?))),
        _ => Err(format!(
            "a table takes one of `{ERROR}`, `{BYTES}`, `{TEXT_HEX}` and `{UNCHECKED}`, \
             as in {{ {ERROR} = \"CL_INVALID_VALUE\" }}"
        )),
    }
}

fn wrong_type(row: &Query, found: &str) -> String {
    let expected = match (row.ty.element, row.ty.count) {
        (Element::Char, _) if keys::separator(row.value).is_some() => "an array of names",
        (Element::Char, _) => "a string",
        (Element::Opaque(_), _) => "a string of hex digits",
        (Element::NameVersion, _) => "an array of \"NAME:VERSION\" strings",
        (Element::Int { style: Style::Flags(_), .. }, _) => "an array of flag names",
        (Element::Int { style, .. }, Some(1)) => match style {
            Style::Closed(names::BOOLS) => "true or false",
            Style::Closed(_) | Style::Enum(_) => "a name",
            Style::Version => "a version such as \"3.0.0\"",
            _ => "a whole number",
        },
        (Element::Int { .. }, _) => "an array",
    };
    format!("expected {expected}, found a TOML {found}")
}
