//! Lists of names: their form, and that the plain and the versioned list say the same.

use super::{Judged, requirement as c};
use crate::rules::catalog::{INCONSISTENT, MALFORMED_LIST};
use crate::spec::combine::LIST_PAIRS;
use crate::spec::table::*;
use crate::spec::types::NAME_BYTES;
use crate::spec::{Answers, NameVersion, Query, Version};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

pub fn check_platform(platform: &mut Judged<'_>) {
    check_extensions(platform, CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
}

pub fn check_device(device: &mut Judged<'_>) {
    check_extensions(device, CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    for (plain, versioned, spell) in LIST_PAIRS {
        check_pair(device, plain, versioned, spell);
    }
    // 4.2: each IL is PREFIX_MAJOR.MINOR, and cl_khr_spir lists bare versions.
    check_words(device, CL_DEVICE_IL_VERSION, "NAME_X.Y", is_il, "lists_only_languages");
    check_words(device, CL_DEVICE_SPIR_VERSIONS, "X.Y", is_version, "lists_only_versions");
    check_spir_has_a_version(device);
    check_conformance_version(device);
}

fn is_version(word: &str) -> bool {
    word.parse::<Version>().is_ok()
}

fn is_il(word: &str) -> bool {
    word.rsplit_once('_').is_some_and(|(name, version)| !name.is_empty() && is_version(version))
}

/// `in_c` is the C function that applies `is_valid` to each word.
fn check_words(judged: &mut Judged<'_>, query: u32, form: &str, is_valid: fn(&str) -> bool, in_c: &str) {
    let Some(words) = judged.words(query) else { return };
    let Some(word) = words.iter().find(|word| !is_valid(word)) else { return };
    let message = format!("{} holds \"{word}\"; the form is {form}", Query::name_of(query));
    judged.error(&MALFORMED_LIST, &[query], message, c::of(in_c, query));
}

fn check_spir_has_a_version(device: &mut Judged<'_>) {
    let Some(versions) = device.words(CL_DEVICE_SPIR_VERSIONS) else { return };
    // cl_khr_spir: the query lists the versions that the device takes.
    if !versions.is_empty() {
        return;
    }
    let queries = [CL_DEVICE_SPIR_VERSIONS, CL_DEVICE_EXTENSIONS];
    let message = "CL_DEVICE_SPIR_VERSIONS is empty, but CL_DEVICE_EXTENSIONS lists cl_khr_spir".into();
    let requirement = format!("!{}", c::of("is_empty", CL_DEVICE_SPIR_VERSIONS));
    device.report(&INCONSISTENT, &queries, true, message, requirement);
}

fn check_conformance_version(device: &mut Judged<'_>) {
    let query = CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
    let Some(text) = device.text(query) else { return };
    // Only the CTS gives the form.
    if is_conformance_version(&text) {
        return;
    }
    let message = format!("{}; the CTS wants vYYYY-MM-DD-NN", device.says(query));
    device.report(&MALFORMED_LIST, &[query], true, message, c::of("is_conformance_version", query));
}

fn is_conformance_version(text: &str) -> bool {
    let Some(text) = text.strip_prefix('v') else { return false };
    let parts: Vec<&str> = text.split('-').collect();
    let [year, month, day, serial] = parts[..] else { return false };
    let is_number = |part: &str, digits: usize, range: RangeInclusive<u32>| {
        part.len() == digits && part.parse().is_ok_and(|number| range.contains(&number))
    };
    is_number(year, 4, 0..=9999)
        && is_number(month, 2, 1..=12)
        && is_number(day, 2, 1..=31)
        && is_number(serial, 2, 0..=99)
}

fn check_extensions(judged: &mut Judged<'_>, plain: u32, versioned: u32) {
    check_separators(judged, plain);
    check_pair(judged, plain, versioned, |entry| entry.name.clone());
}

fn check_separators(judged: &mut Judged<'_>, query: u32) {
    let Some(text) = judged.text(query) else { return };
    // 4.1, 4.2: extension names are separated by spaces.
    let is_stray = |c: char| c != ' ' && (c.is_whitespace() || c == ',' || c == ';');
    let Some(stray) = text.chars().find(|&c| is_stray(c)) else { return };
    let message = format!("{} holds {stray:?}; only spaces separate names", Query::name_of(query));
    judged.error(&MALFORMED_LIST, &[query], message, c::of("is_separated_by_spaces", query));
}

/// One query's names.
struct List {
    query: u32,
    names: Vec<String>,
    /// The C expression that gives the same names.
    in_c: String,
}

/// `spell` writes a versioned entry as the plain list has it.
fn check_pair(judged: &mut Judged<'_>, plain: u32, versioned: u32, spell: fn(&NameVersion) -> String) {
    let words = judged.words(plain).map(|names| List { query: plain, names, in_c: c::of("words", plain) });
    let entries = judged.named(versioned).map(|entries| {
        let function = if plain == CL_DEVICE_IL_VERSION { "names_with_versions" } else { "names" };
        List {
            query: versioned,
            names: entries.iter().map(spell).collect(),
            in_c: c::of(function, versioned),
        }
    });
    if let Some(words) = &words {
        // Only the CTS forbids a duplicate in a string.
        check_distinct(judged, words, true);
    }
    if let Some(entries) = &entries {
        check_distinct(judged, entries, false);
    }
    if let (Some(words), Some(entries)) = (words, entries) {
        check_same_names(judged, words, entries);
    }
}

fn check_distinct(judged: &mut Judged<'_>, list: &List, weak: bool) {
    // 4.1, 4.2: a versioned list has no name twice.
    let mut seen = BTreeSet::new();
    let Some(twice) = list.names.iter().find(|name| !seen.insert(*name)) else { return };
    let message = format!("{} holds {twice} twice", Query::name_of(list.query));
    judged.report(&MALFORMED_LIST, &[list.query], weak, message, format!("are_distinct({})", list.in_c));
}

fn check_same_names(judged: &mut Judged<'_>, plain: List, versioned: List) {
    // A versioned entry has room for only so much of a name.
    let shortened = |name: &String| name.chars().take(NAME_BYTES - 1).collect();
    let words: BTreeSet<String> = plain.names.iter().map(shortened).collect();
    let entries = BTreeSet::from_iter(versioned.names);
    // 4.1, 4.2: both queries report the same names.
    let unmatched: Vec<&str> = words.symmetric_difference(&entries).map(String::as_str).collect();
    if unmatched.is_empty() {
        return;
    }
    let message = format!(
        "only one of {} and {} has {}",
        Query::name_of(versioned.query),
        Query::name_of(plain.query),
        unmatched.join(", ")
    );
    let requirement = format!("are_the_same({}, {})", plain.in_c, versioned.in_c);
    judged.error(&INCONSISTENT, &[versioned.query, plain.query], message, requirement);
}

#[cfg(test)]
mod tests;
