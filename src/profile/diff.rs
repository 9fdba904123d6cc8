//! What differs between two profiles, for people. The padding of a string and the order of a set
//! of names are not differences: a paste does not keep the first, and the second means nothing.

use super::facts::{self, DEVICE_LISTS, ExtensionLists, PLATFORM_LISTS};
use super::{Profile, keys};
use crate::spec::features::FEATURES;
use crate::spec::query::Combine;
use crate::spec::types::Style;
use crate::spec::{Answer, Answers, Query, Snapshot, Value, text};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Limits,
    Extensions,
    Features,
    Other,
    OnlyInA,
    OnlyInB,
}

impl Section {
    fn of(row: &Query) -> Self {
        match row.combine {
            Combine::Clamp if is_extension_list(row) => Self::Extensions,
            Combine::Clamp | Combine::Minimum | Combine::Maximum => Self::Limits,
            Combine::Mask | Combine::Common => Self::Features,
            _ => Self::Other,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Limits => "Limits and versions (A -> B)",
            Self::Extensions => "Extensions",
            Self::Features => "Features (A -> B)",
            Self::Other => "Other answers (A -> B)",
            Self::OnlyInA => "Stated only in A",
            Self::OnlyInB => "Stated only in B",
        }
    }
}

/// A subject, and what to say about it.
type Entry = (String, String);

/// Empty if nothing differs.
pub fn diff(a: &Profile, b: &Profile) -> String {
    let sections = differences(&a.answers, &b.answers);
    if sections.is_empty() {
        return String::new();
    }
    let mut out = format!("A: {}\nB: {}\n", a.label(), b.label());
    for (section, entries) in sections {
        out += &format!("\n{}\n", section.title());
        let width = entries.iter().map(|(subject, _)| subject.len()).max().unwrap_or(0).min(48);
        for (subject, detail) in entries {
            out += &text::escaped(&format!("  {subject:width$}  {detail}"));
            out.push('\n');
        }
    }
    out
}

/// No section is empty.
fn differences(a: &Snapshot, b: &Snapshot) -> BTreeMap<Section, Vec<Entry>> {
    let mut sections = BTreeMap::<Section, Vec<Entry>>::new();
    let mut add = |section, entries: Vec<Entry>| sections.entry(section).or_default().extend(entries);
    add(Section::Extensions, extensions(DEVICE_LISTS, "", a, b));
    add(Section::Extensions, extensions(PLATFORM_LISTS, " (platform)", a, b));
    add(Section::Features, features(a, b));
    for row in keys::all() {
        match (a.get(&row.value), b.get(&row.value)) {
            (Some(Ok(Value::Text(_))), Some(Ok(Value::Text(_))))
            | (Some(Ok(Value::Named(_))), Some(Ok(Value::Named(_))))
                if is_extension_list(row) => {}
            (Some(a), Some(b)) => add(Section::of(row), changes(row, a, b)),
            (Some(a), None) => add(Section::OnlyInA, vec![(row.name.into(), summary(row, a))]),
            (None, Some(b)) => add(Section::OnlyInB, vec![(row.name.into(), summary(row, b))]),
            (None, None) => {}
        }
    }
    sections.retain(|_, entries| !entries.is_empty());
    sections
}

fn is_extension_list(row: &Query) -> bool {
    [DEVICE_LISTS, PLATFORM_LISTS].iter().any(|lists| [lists.string, lists.versioned].contains(&row.value))
}

fn extensions(lists: ExtensionLists, owner: &str, a: &Snapshot, b: &Snapshot) -> Vec<Entry> {
    let (Some(in_a), Some(in_b)) = (lists.names(a), lists.names(b)) else { return Vec::new() };
    let versions = |answers: &Snapshot| -> BTreeMap<String, String> {
        let entries = answers.named(lists.versioned).into_iter().flatten();
        entries.map(|entry| (entry.name, text::render_int(Style::Version, entry.version.into()))).collect()
    };
    let mut entries = Vec::new();
    for (side, name) in one_sided(&in_a, &in_b) {
        entries.push((format!("{side}{owner}"), name.clone()));
    }
    let versions_in_b = versions(b);
    for (name, old) in versions(a) {
        if let Some(new) = versions_in_b.get(&name)
            && *new != old
        {
            entries.push((format!("version{owner}"), format!("{name} {old} -> {new}")));
        }
    }
    entries
}

fn features(a: &Snapshot, b: &Snapshot) -> Vec<Entry> {
    let mut entries = Vec::new();
    for feature in FEATURES {
        let change = match (facts::has_feature(a, feature), facts::has_feature(b, feature)) {
            (Some(true), Some(false)) => "yes -> no",
            (Some(false), Some(true)) => "no -> yes",
            _ => continue,
        };
        entries.push((feature.name.into(), change.into()));
    }
    entries
}

fn changes(row: &Query, a: &Answer, b: &Answer) -> Vec<Entry> {
    if Section::of(row) == Section::Features
        && let Some(in_a) = members(row, a)
        && let Some(in_b) = members(row, b)
    {
        return one_sided(&in_a, &in_b)
            .map(|(side, name)| (row.name.into(), format!("{side}: {name}")))
            .collect();
    }
    let old = shown(row, a);
    let new = shown(row, b);
    if old == new { Vec::new() } else { vec![(row.name.into(), format!("{old} -> {new}"))] }
}

fn one_sided<'a>(
    a: &'a BTreeSet<String>,
    b: &'a BTreeSet<String>,
) -> impl Iterator<Item = (&'static str, &'a String)> {
    a.difference(b).map(|name| ("only in A", name)).chain(b.difference(a).map(|name| ("only in B", name)))
}

/// The names in an answer that is a set of them.
fn members(row: &Query, answer: &Answer) -> Option<BTreeSet<String>> {
    Some(match (answer.as_ref().ok()?, row.ty.style()) {
        (Value::Int(bits), Some(Style::Flags(names))) => text::flag_names(names, *bits).into_iter().collect(),
        (Value::Named(entries), _) => entries.iter().map(text::render_named).collect(),
        (Value::Text(list), _) => {
            let list = text::unicode(list);
            let names = list.split(keys::separator(row.value)?).map(str::trim);
            names.filter(|name| !name.is_empty()).map(String::from).collect()
        }
        _ => return None,
    })
}

fn shown(row: &Query, answer: &Answer) -> String {
    match answer {
        Err(status) => format!("error {}", status.name()),
        Ok(Value::Text(string)) => format!("\"{}\"", text::unicode(string).trim()),
        Ok(value) => format!("{} {}", text::render(row.ty, value), row.unit).trim_end().into(),
    }
}

fn summary(row: &Query, answer: &Answer) -> String {
    match members(row, answer) {
        Some(names) if names.len() > 3 => format!("{} entries", names.len()),
        _ => shown(row, answer),
    }
}
