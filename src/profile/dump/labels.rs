//! Splits a line of a dump into its label and its value.

use super::label_table::{AMD_SDK, DEFAULT, Label};
use crate::profile::keys;
use crate::spec::Query;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Default,
    Raw,
    AmdSdk,
}

/// `None` if no layout has the line's label.
pub fn split(line: &str) -> Option<(Layout, Label, &str)> {
    raw(line).or_else(|| default(line)).or_else(|| amd_sdk(line))
}

/// The text before and after the first gap between columns.
pub fn at_gap(line: &str) -> (&str, &str) {
    // One label of older versions has a tab before its `(Intel)`.
    let tab = if line.contains("\t(Intel)") { None } else { line.find('\t') };
    let gap = line.find("  ").into_iter().chain(tab).min();
    let (label, value) = gap.and_then(|gap| line.split_at_checked(gap)).unwrap_or((line, ""));
    (label.trim_end(), value.trim_start())
}

fn raw(line: &str) -> Option<(Layout, Label, &str)> {
    let tagged = line.strip_prefix('[').and_then(|line| line.split_once(']'));
    let line = tagged.map_or(line, |(_, rest)| rest.trim_start());
    let (name, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let value = value.trim_start();
    let label = match name {
        "#PLATFORMS" => Label::PlatformCount,
        "#DEVICES" => Label::DeviceCount,
        "#OFFDEVICES" => Label::OfflineDevices,
        _ if name.starts_with("CL_ICDL_") => Label::Trailer,
        // With `=` or `:`, it is a line of a profile, a program or another tool's listing.
        _ if name.starts_with("CL_") && !value.starts_with(['=', ':']) => {
            let row = Query::by_name(name)?;
            if keys::is_kept(row) { Label::One(row.value) } else { Label::Ignored }
        }
        _ => return None,
    };
    Some((Layout::Raw, label, value))
}

fn default(line: &str) -> Option<(Layout, Label, &str)> {
    let (label, value) = at_gap(line);
    Some((Layout::Default, find(DEFAULT, &label.replace('\t', " "))?, value))
}

fn amd_sdk(line: &str) -> Option<(Layout, Label, &str)> {
    let (label, value) = line.split_once(':').unwrap_or((line, ""));
    let label = find(AMD_SDK, label.trim_end())?;
    // Only the heading of a set of flags may lack its colon.
    if !line.contains(':') && !matches!(label, Label::Flags(..)) {
        return None;
    }
    Some((Layout::AmdSdk, label, value.trim_start()))
}

fn find(table: &[(&str, Label)], label: &str) -> Option<Label> {
    table.iter().find(|(known, _)| *known == label).map(|entry| entry.1)
}
