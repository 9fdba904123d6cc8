//! A value that may go on over the next lines. It counts only once it is known to be whole.

use super::label_table::{FlagRows, Label};
use super::labels::{self, Layout};
use super::values;
use crate::spec::table::*;
use crate::spec::types::{Element, NAME_BYTES, Style};
use crate::spec::{Answers, NameVersion, Query, Snapshot, Value, text};

pub enum OpenValue {
    /// A Yes or No line for each flag.
    Flags { key: u32, rows: &'static FlagRows, set: u64, seen: u64 },
    /// A line for each name and its version.
    Versioned { key: u32, entries: Vec<NameVersion>, torn: bool },
    /// The AMD SDK's line for each dimension.
    WorkItemSizes(Vec<u64>),
    /// One line, unless a mailer wrapped it.
    Extensions { key: u32, list: String, torn: bool },
    /// Shown too loosely to rebuild.
    QueueFamilies,
}

impl OpenValue {
    /// `None` if the value is all on this line.
    pub fn start(layout: Layout, label: Label, value: &str) -> Option<Self> {
        match label {
            Label::Flags(key, rows) if value.is_empty() || value.starts_with('(') => {
                Some(Self::Flags { key, rows, set: 0, seen: 0 })
            }
            Label::FirstWorkItemSize => Some(Self::WorkItemSizes(vec![value.parse().ok()?])),
            Label::One(CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL) => Some(Self::QueueFamilies),
            Label::One(key @ (CL_DEVICE_EXTENSIONS | CL_PLATFORM_EXTENSIONS)) if value != values::EMPTY => {
                Some(Self::Extensions { key, list: value.into(), torn: false })
            }
            Label::One(key)
                if layout == Layout::Default && Query::by_value(key)?.ty.element == Element::NameVersion =>
            {
                Some(Self::Versioned { key, entries: vec![versioned_entry(value)?], torn: false })
            }
            _ => None,
        }
    }

    /// Whether the line belongs to this value.
    pub fn extend(&mut self, line: &str) -> bool {
        match self {
            Self::Flags { rows, set, seen, .. } => flag_row(rows, line).is_some_and(|(bit, is_set)| {
                *seen |= bit;
                *set |= if is_set { bit } else { 0 };
                true
            }),
            Self::Versioned { entries, torn, .. } => {
                // `Device Numeric Version  0xc00000 (3.0.0)` has the shape of an entry.
                if labels::split(line).is_some() {
                    return false;
                }
                let entry = versioned_entry(line);
                // A damaged entry would leave the list short. A warning between entries does not.
                *torn |= entry.is_none() && line.contains("  0x");
                entry.map(|entry| entries.push(entry)).is_some()
            }
            Self::WorkItemSizes(sizes) => {
                let size = line.strip_prefix(&format!("Max work items[{}]:", sizes.len()));
                size.and_then(|size| size.trim().parse().ok()).map(|size| sizes.push(size)).is_some()
            }
            Self::Extensions { list, torn, .. } => {
                let is_name_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == ' ';
                let is_rest = line.chars().all(is_name_part)
                    && !line.starts_with(char::is_uppercase)
                    && (line.contains("cl_") || !line.contains(' '));
                if is_rest {
                    *torn |= !line
                        .split_whitespace()
                        .all(|word| word.starts_with("cl_") || word.starts_with("cles_"));
                    list.extend([if list.is_empty() { "" } else { " " }, line]);
                }
                is_rest
            }
            Self::QueueFamilies => {
                let (label, value) = labels::at_gap(line);
                let is_count =
                    value.trim_matches(['(', ')']).parse::<u32>().is_ok() && value.starts_with('(');
                is_count || (matches!(label, "Queue properties" | "Capabilities") && !value.is_empty())
            }
        }
    }

    pub fn finish(self, answers: &Snapshot, dump_goes_on: bool) -> Option<(u32, Value)> {
        match self {
            Self::Flags { key, rows, set, seen } => {
                let is_whole = dump_goes_on && seen & rows.always_printed == rows.always_printed;
                is_whole.then_some((key, Value::Int(set)))
            }
            Self::Versioned { key, entries, torn } => {
                // This one ends a device, so a paste may well stop after it.
                let has_every_extension = || {
                    key == CL_DEVICE_EXTENSIONS_WITH_VERSION
                        && answers
                            .words(CL_DEVICE_EXTENSIONS)
                            .is_some_and(|names| names.len() == entries.len())
                };
                (!torn && (dump_goes_on || has_every_extension())).then_some((key, Value::Named(entries)))
            }
            Self::WorkItemSizes(sizes) => {
                let is_whole = answers.int(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) == Some(sizes.len() as u64);
                is_whole.then_some((CL_DEVICE_MAX_WORK_ITEM_SIZES, Value::Ints(sizes)))
            }
            Self::Extensions { key, list, torn } => {
                // Shortened by hand, run into a driver's warning, or holding markup.
                let is_spoilt = torn
                    || list.contains("...")
                    || list.contains(['…', ':', '<', '[', '\\', '*', '`', '&', '\0', '\x1b']);
                (!is_spoilt).then(|| (key, Value::text(list)))
            }
            Self::QueueFamilies => None,
        }
    }
}

fn flag_row(rows: &FlagRows, line: &str) -> Option<(u64, bool)> {
    let (label, value) = line.rsplit_once(char::is_whitespace)?;
    let label = label.trim_end_matches([':', ' ', '\t']);
    let (_, bit) = rows.bits.iter().find(|(known, _)| known.eq_ignore_ascii_case(label))?;
    match value {
        "Yes" => Some((*bit, true)),
        "No" => Some((*bit, false)),
        _ => None,
    }
}

/// `cl_khr_icd    0x400000 (1.0.0)`
fn versioned_entry(line: &str) -> Option<NameVersion> {
    let (rest, dotted) = line.strip_suffix(')')?.rsplit_once('(')?;
    let (name, packed) = rest.trim_end().rsplit_once(char::is_whitespace)?;
    let version = text::parse_int(Style::Plain, 4, packed).ok()?;
    let name = name.trim_end();
    let is_name = name == "OpenCL C" || (name.len() <= NAME_BYTES && !name.contains(char::is_whitespace));
    let agrees = text::render_int(Style::Version, version) == dotted;
    (is_name && agrees).then(|| NameVersion { name: name.into(), version: version as u32 })
}
