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
    Versioned { key: u32, entries: Vec<NameVersion>, damaged: bool },
    /// The AMD SDK's line for each dimension.
    WorkItemSizes(Vec<u64>),
    /// One line, unless a mailer wrapped it.
    Extensions { key: u32, list: String, damaged: bool },
    /// Printed with too little detail to rebuild, so its lines are skipped.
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
                Some(Self::Extensions { key, list: value.into(), damaged: false })
            }
            Label::One(key)
                if layout == Layout::Default && Query::by_value(key)?.ty.element == Element::NameVersion =>
            {
                Some(Self::Versioned { key, entries: vec![versioned_entry(value)?], damaged: false })
            }
            _ => None,
        }
    }

    /// Whether the line belongs to this value.
    pub fn extend(&mut self, line: &str) -> bool {
        match self {
            Self::Flags { rows, set, seen, .. } => {
                let Some((bit, is_set)) = flag_row(rows, line) else { return false };
                *seen |= bit;
                if is_set {
                    *set |= bit;
                }
            }
            Self::Versioned { entries, damaged, .. } => {
                // `Device Numeric Version  0xc00000 (3.0.0)` has the shape of an entry.
                if labels::split(line).is_some() {
                    return false;
                }
                let Some(entry) = versioned_entry(line) else {
                    // A damaged entry would leave the list short. A warning between entries does not.
                    *damaged |= line.contains("  0x");
                    return false;
                };
                entries.push(entry);
            }
            Self::WorkItemSizes(sizes) => {
                let Some(size) = work_item_size(sizes.len(), line) else { return false };
                sizes.push(size);
            }
            Self::Extensions { list, damaged, .. } => {
                if !continues_extensions(line) {
                    return false;
                }
                *damaged |=
                    !line.split_whitespace().all(|word| word.starts_with("cl_") || word.starts_with("cles_"));
                if !list.is_empty() {
                    list.push(' ');
                }
                list.push_str(line);
            }
            Self::QueueFamilies => return continues_queue_families(line),
        }
        true
    }

    pub fn finish(self, answers: &Snapshot, dump_goes_on: bool) -> Option<(u32, Value)> {
        match self {
            Self::Flags { key, rows, set, seen } => {
                let is_whole = dump_goes_on && seen & rows.always_printed == rows.always_printed;
                is_whole.then_some((key, Value::Int(set)))
            }
            Self::Versioned { key, entries, damaged } => {
                // This one ends a device, so a paste may well stop after it.
                let has_every_extension = || {
                    key == CL_DEVICE_EXTENSIONS_WITH_VERSION
                        && answers
                            .words(CL_DEVICE_EXTENSIONS)
                            .is_some_and(|names| names.len() == entries.len())
                };
                (!damaged && (dump_goes_on || has_every_extension())).then_some((key, Value::Named(entries)))
            }
            Self::WorkItemSizes(sizes) => {
                let is_whole = answers.int(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) == Some(sizes.len() as u64);
                is_whole.then_some((CL_DEVICE_MAX_WORK_ITEM_SIZES, Value::Ints(sizes)))
            }
            Self::Extensions { key, list, damaged } => {
                // Shortened by hand, run into a driver's warning, or holding markup.
                let is_unreliable = damaged
                    || list.contains("...")
                    || list.contains(['…', ':', '<', '[', '\\', '*', '`', '&', '\0', '\x1b']);
                (!is_unreliable).then(|| (key, Value::text(list)))
            }
            Self::QueueFamilies => None,
        }
    }
}

fn work_item_size(dimension: usize, line: &str) -> Option<u64> {
    line.strip_prefix(&format!("Max work items[{dimension}]:"))?.trim().parse().ok()
}

fn continues_extensions(line: &str) -> bool {
    line.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == ' ')
        && !line.starts_with(char::is_uppercase)
        && (line.contains("cl_") || !line.contains(' '))
}

fn continues_queue_families(line: &str) -> bool {
    let (label, value) = labels::at_gap(line);
    let is_count = value.starts_with('(') && value.trim_matches(['(', ')']).parse::<u32>().is_ok();
    is_count || (matches!(label, "Queue properties" | "Capabilities") && !value.is_empty())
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
