//! One value as a dump prints it. Anything short of an exact value gives `None`.

use super::label_table::Label;
use super::vocabulary;
use crate::profile::keys;
use crate::spec::table::*;
use crate::spec::types::{Element, Style};
use crate::spec::{Query, Status, Value, text};

/// How the default layout prints an empty answer.
pub const EMPTY: &str = "(n/a)";

/// Whether a line's own end shows that nothing was cut from it.
pub fn is_visibly_whole(line: &str) -> bool {
    let last_word = line.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_version = last_word.starts_with('(') && last_word.ends_with(')') && line.contains(" 0x");
    is_version || line.ends_with("iB)") || matches!(last_word, "Yes" | "CL_TRUE" | "CL_FALSE" | EMPTY)
}

/// What `clinfo` prints in place of a value.
pub enum Failure {
    /// The driver refused this query, which is an answer.
    Refused(u32, Status),
    /// No answer, as when the kernel that `clinfo` builds fails.
    Other,
}

/// Reads `<place: get CL_NAME : error -30>`.
pub fn failure(value: &str) -> Option<Failure> {
    let report = value.strip_prefix('<')?.strip_suffix('>')?;
    let Some((action, code)) = report.rsplit_once(": error ") else {
        return report.contains("size mismatch").then_some(Failure::Other);
    };
    let status = Status(code.parse().ok()?);
    if status.is_ok() {
        return None;
    }
    let name = action.split(' ').find(|word| word.starts_with("CL_"));
    match name.and_then(Query::by_name) {
        Some(row) if keys::is_kept(row) => Some(Failure::Refused(row.value, status)),
        _ => Some(Failure::Other),
    }
}

/// The answers on one line.
pub fn of_label(label: Label, value: &str) -> Option<Vec<(u32, Value)>> {
    match label {
        Label::NvidiaTopology => nvidia_topology(value),
        Label::One(key) if is_lossy(key) => Some(Vec::new()),
        Label::One(key) => Some(vec![(key, parse(Query::by_value(key)?, value)?)]),
        Label::Several(keys, separator) => several(keys, separator, value),
        Label::BitRanges(key) => Some(vec![(key, Value::Int(bit_ranges(value)?))]),
        _ => None,
    }
}

fn several(keys: &[u32], separator: char, value: &str) -> Option<Vec<(u32, Value)>> {
    let parts: Vec<&str> = without_unit(value).split(separator).collect();
    if parts.len() != keys.len() {
        return None;
    }
    let mut answers = Vec::new();
    for (&key, part) in keys.iter().zip(parts) {
        answers.push((key, parse(Query::by_value(key)?, part.trim())?));
    }
    Some(answers)
}

/// Whether dumps show too little of this answer to rebuild it.
pub fn is_lossy(key: u32) -> bool {
    matches!(key, CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL | CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL)
}

pub fn parse(row: &Query, value: &str) -> Option<Value> {
    let value = if value == EMPTY { "" } else { value };
    match row.ty.element {
        Element::Char if value.contains('\0') => None,
        Element::Char => Some(keys::trimmed_string(row.value, value)),
        _ if row.value == CL_DEVICE_TOPOLOGY_AMD => amd_topology(value),
        _ if row.value == CL_DEVICE_PCI_BUS_INFO_KHR => {
            bus_address(value).filter(|fields| fields.len() == 4).map(Value::Ints)
        }
        Element::NameVersion | Element::Opaque(_) => text::parse(row.ty, value).ok(),
        Element::Int { width, style } => integers(row, width, style, value),
    }
}

fn integers(row: &Query, width: usize, style: Style, value: &str) -> Option<Value> {
    let number =
        |word: &str| vocabulary::meaning(row, word).or_else(|| text::parse_int(style, width, word).ok());
    let list = |separators: &[char]| -> Option<Vec<u64>> {
        value.split(separators).map(str::trim).filter(|word| !word.is_empty()).map(number).collect()
    };
    if row.value == CL_DEVICE_VENDOR_ID
        && let Some(hex) = value.strip_suffix('h')
    {
        return number(&format!("0x{hex}")).map(Value::Int);
    }
    if row.value == CL_DEVICE_MAX_WORK_ITEM_SIZES {
        return list(&['x', ' ', '|']).filter(|sizes| !sizes.is_empty()).map(Value::Ints);
    }
    match (style, row.ty.count) {
        (Style::Flags(_), _) => Some(Value::Int(list(&[',', '|'])?.iter().fold(0, |bits, bit| bits | bit))),
        (_, Some(1)) => number(without_unit(value)).map(Value::Int),
        (Style::Plain | Style::Signed, None) => list(&[',', ' ', '|']).map(Value::Ints),
        (_, None) => list(&[',', '|']).map(Value::Ints),
        (_, Some(count)) => list(&[',', '|']).filter(|list| list.len() == count).map(Value::Ints),
    }
}

/// `2048 bits (256 bytes)` is 2048. A scaled unit such as `GiB` stays, and fails: it is rounded.
fn without_unit(value: &str) -> &str {
    const UNITS: [&str; 7] = ["bytes", "bits", "pixels", "images", "MHz", "Mhz", "ns"];
    let remark = value.strip_suffix(')').and_then(|value| value.split_once('('));
    let figure = remark.map_or(value, |(figure, _)| figure.trim_end());
    UNITS.iter().find_map(|unit| figure.strip_suffix(unit)).map_or(figure, str::trim_end)
}

/// `PCI-E, 0000:03:00.0`. Older versions leave the domain out.
fn bus_address(value: &str) -> Option<Vec<u64>> {
    let fields = value.strip_prefix("PCI-E, ")?.split([':', '.']);
    let fields: Option<Vec<u64>> =
        fields.map(|hex| u32::from_str_radix(hex, 16).ok().map(u64::from)).collect();
    fields.filter(|fields| matches!(fields.len(), 3 | 4))
}

fn nvidia_topology(value: &str) -> Option<Vec<(u32, Value)>> {
    let address = bus_address(value)?;
    let (domain, &[bus, device, function]) = address.split_last_chunk()?;
    let mut ids = vec![
        (CL_DEVICE_PCI_BUS_ID_NV, Value::Int(bus)),
        (CL_DEVICE_PCI_SLOT_ID_NV, Value::Int(device << 3 | function)),
    ];
    if let &[domain] = domain {
        ids.push((CL_DEVICE_PCI_DOMAIN_ID_NV, Value::Int(domain)));
    }
    Some(ids)
}

/// A `cl_device_topology_amd`. Kinds of topology other than a bus address give `None`.
fn amd_topology(value: &str) -> Option<Value> {
    const PCIE: u32 = 1;
    const UNUSED: [u8; 17] = [0; 17];
    let address = bus_address(value).or_else(|| sdk_bus_address(value))?;
    let mut bytes = PCIE.to_ne_bytes().to_vec();
    bytes.extend(UNUSED);
    for &field in address.last_chunk::<3>()? {
        bytes.push(u8::try_from(field).ok()?);
    }
    Some(Value::Bytes(bytes))
}

/// `PCI[ B#4, D#0, F#0 ]`
fn sdk_bus_address(value: &str) -> Option<Vec<u64>> {
    let mut fields = Vec::new();
    for field in value.strip_prefix("PCI[")?.split(',') {
        let (_, number) = field.split_once('#')?;
        fields.push(number.trim_end_matches([' ', ']']).parse().ok()?);
    }
    Some(fields)
}

/// `0-3, 8`
fn bit_ranges(value: &str) -> Option<u64> {
    let mut bits = 0;
    for range in value.split(',').map(str::trim) {
        if range.is_empty() || range == EMPTY {
            continue;
        }
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        for bit in first.parse().ok()?..=last.parse().ok()? {
            bits |= 1u64.checked_shl(bit)?;
        }
    }
    Some(bits)
}
