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

/// For `<place: get CL_NAME : error -30>`, the refused query. It is `Some(None)` for a failure
/// that is no answer, such as that of the kernel which `clinfo` builds.
pub fn failure(value: &str) -> Option<Option<(u32, Status)>> {
    let report = value.strip_prefix('<')?.strip_suffix('>')?;
    let Some((action, code)) = report.rsplit_once(": error ") else {
        return report.contains("size mismatch").then_some(None);
    };
    let status = Some(Status(code.parse().ok()?)).filter(|status| !status.is_ok())?;
    let row = action.split(' ').find(|word| word.starts_with("CL_")).and_then(Query::by_name);
    Some(row.filter(|row| keys::is_kept(row)).map(|row| (row.value, status)))
}

/// The answers on one line.
pub fn of_label(label: Label, value: &str) -> Option<Vec<(u32, Value)>> {
    match label {
        Label::NvidiaTopology => {
            let address = bus_address(value)?;
            let (domain, &[bus, device, function]) = address.split_last_chunk()?;
            let ids = [(CL_DEVICE_PCI_BUS_ID_NV, bus), (CL_DEVICE_PCI_SLOT_ID_NV, device << 3 | function)];
            let domain = domain.first().map(|&domain| (CL_DEVICE_PCI_DOMAIN_ID_NV, domain));
            Some(ids.into_iter().chain(domain).map(|(key, id)| (key, Value::Int(id))).collect())
        }
        Label::One(key) if is_lossy(key) => Some(Vec::new()),
        Label::One(key) => Some(vec![(key, parse(Query::by_value(key)?, value)?)]),
        Label::Several(keys, separator) => {
            let parts: Vec<&str> = without_unit(value).split(separator).collect();
            (parts.len() == keys.len()).then_some(())?;
            let answer = |(&key, part): (&u32, &str)| Some((key, parse(Query::by_value(key)?, part.trim())?));
            keys.iter().zip(parts).map(answer).collect()
        }
        Label::BitRanges(key) => Some(vec![(key, Value::Int(bit_ranges(value)?))]),
        _ => None,
    }
}

/// Whether dumps show too little of this answer to rebuild it.
pub fn is_lossy(key: u32) -> bool {
    matches!(key, CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL | CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL)
}

pub fn parse(row: &Query, value: &str) -> Option<Value> {
    let value = if value == EMPTY { "" } else { value };
    let (width, style) = match row.ty.element {
        Element::Char => return (!value.contains('\0')).then(|| keys::trimmed_string(row.value, value)),
        _ if row.value == CL_DEVICE_TOPOLOGY_AMD => return amd_topology(value),
        Element::NameVersion | Element::Opaque(_) => return text::parse(row.ty, value).ok(),
        Element::Int { width, style } => (width, style),
    };
    let number =
        |word: &str| vocabulary::meaning(row, word).or_else(|| text::parse_int(style, width, word).ok());
    let list = |separators: &[char]| -> Option<Vec<u64>> {
        value.split(separators).map(str::trim).filter(|word| !word.is_empty()).map(number).collect()
    };
    match (style, row.ty.count) {
        _ if row.value == CL_DEVICE_PCI_BUS_INFO_KHR => {
            bus_address(value).filter(|fields| fields.len() == 4).map(Value::Ints)
        }
        (Style::Flags(_), _) => Some(Value::Int(list(&[',', '|'])?.iter().fold(0, |bits, bit| bits | bit))),
        (_, Some(1)) => match value.strip_suffix('h').filter(|_| row.value == CL_DEVICE_VENDOR_ID) {
            Some(hex) => number(&format!("0x{hex}")).map(Value::Int),
            None => number(without_unit(value)).map(Value::Int),
        },
        (Style::Plain | Style::Signed, None) if row.value == CL_DEVICE_MAX_WORK_ITEM_SIZES => {
            list(&['x', ' ', '|']).filter(|sizes| !sizes.is_empty()).map(Value::Ints)
        }
        (Style::Plain | Style::Signed, None) => list(&[',', ' ', '|']).map(Value::Ints),
        (_, count) => list(&[',', '|']).filter(|list| count.is_none_or(|n| n == list.len())).map(Value::Ints),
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

/// From a bus address, or the SDK's `PCI[ B#4, D#0, F#0 ]`. Other kinds of topology give `None`.
fn amd_topology(value: &str) -> Option<Value> {
    const PCIE: u32 = 1;
    let from_sdk = || {
        value
            .strip_prefix("PCI[")?
            .split(',')
            .map(|field| field.split_once('#')?.1.trim_end_matches([' ', ']']).parse().ok())
            .collect()
    };
    let address: Vec<u64> = bus_address(value).or_else(from_sdk)?;
    let address = address
        .last_chunk::<3>()?
        .iter()
        .map(|&field| u8::try_from(field).ok())
        .collect::<Option<Vec<u8>>>()?;
    Some(Value::Bytes([&PCIE.to_ne_bytes()[..], &[0; 17], &address].concat()))
}

/// `0-3, 8`
fn bit_ranges(value: &str) -> Option<u64> {
    let mut ranges = value.split(',').map(str::trim).filter(|range| !range.is_empty() && *range != EMPTY);
    ranges.try_fold(0, |bits, range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        (first.parse().ok()?..=last.parse().ok()?)
            .try_fold(bits, |bits, bit| Some(bits | 1u64.checked_shl(bit)?))
    })
}
