//! Lists of names: their form, and that the plain and the versioned list say the same.

use super::{Judged, requirement as c};
use crate::rules::catalog::{INCONSISTENT, MALFORMED_LIST};
use crate::spec::combine::LIST_PAIRS;
use crate::spec::table::*;
use crate::spec::{Answers, NameVersion, Query, Version};
use std::collections::BTreeSet;

pub fn check_platform(platform: &mut Judged<'_>) {
    check_extensions(platform, CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
}

pub fn check_device(device: &mut Judged<'_>) {
    check_extensions(device, CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    for (plain, versioned, spell) in LIST_PAIRS {
        check_pair(device, plain, versioned, spell);
    }
    let is_version = |text: &str| text.parse::<Version>().is_ok();
    let is_il = |word: &str| {
        word.rsplit_once('_').is_some_and(|(name, version)| !name.is_empty() && is_version(version))
    };
    check_words(device, CL_DEVICE_IL_VERSION, "NAME_X.Y", is_il, "lists_only_languages");
    check_words(device, CL_DEVICE_SPIR_VERSIONS, "X.Y", is_version, "lists_only_versions");
    if device.words(CL_DEVICE_SPIR_VERSIONS).is_some_and(|versions| versions.is_empty()) {
        let message = "CL_DEVICE_SPIR_VERSIONS is empty, but CL_DEVICE_EXTENSIONS lists cl_khr_spir".into();
        let requirement = format!("!{}", c::of("is_empty", CL_DEVICE_SPIR_VERSIONS));
        device.report(
            &INCONSISTENT,
            &[CL_DEVICE_SPIR_VERSIONS, CL_DEVICE_EXTENSIONS],
            true,
            message,
            requirement,
        );
    }
    let passed = CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
    if device.text(passed).is_some_and(|text| !is_conformance_version(&text)) {
        device.report(
            &MALFORMED_LIST,
            &[passed],
            true,
            format!("{}; the CTS wants vYYYY-MM-DD-NN", device.says(passed)),
            c::of("is_conformance_version", passed),
        );
    }
}

fn is_conformance_version(text: &str) -> bool {
    let number = |part: &str, digits: usize| part.parse::<u32>().ok().filter(|_| part.len() == digits);
    let parts = text.strip_prefix('v').unwrap_or_default().split('-');
    let numbers: Option<Vec<u32>> =
        parts.zip([4, 2, 2, 2, 0]).map(|(part, digits)| number(part, digits)).collect();
    matches!(numbers.as_deref(), Some([_, 1..=12, 1..=31, _]))
}

fn check_extensions(judged: &mut Judged<'_>, plain: u32, versioned: u32) {
    let is_stray = |c: char| c != ' ' && (c.is_whitespace() || c == ',' || c == ';');
    if let Some(stray) = judged.text(plain).and_then(|text| text.chars().find(|&c| is_stray(c))) {
        let message = format!("{} holds {stray:?}; only spaces separate names", Query::name_of(plain));
        judged.error(&MALFORMED_LIST, &[plain], message, c::of("is_separated_by_spaces", plain));
    }
    check_pair(judged, plain, versioned, |entry| entry.name.clone());
}

/// `in_c` is the C function that applies `is_valid` to each word.
fn check_words(judged: &mut Judged<'_>, query: u32, form: &str, is_valid: impl Fn(&str) -> bool, in_c: &str) {
    if let Some(word) = judged.words(query).into_iter().flatten().find(|word| !is_valid(word)) {
        let message = format!("{} holds \"{word}\"; the form is {form}", Query::name_of(query));
        judged.error(&MALFORMED_LIST, &[query], message, c::of(in_c, query));
    }
}

fn check_pair(judged: &mut Judged<'_>, plain: u32, versioned: u32, spell: fn(&NameVersion) -> String) {
    let words = judged.words(plain);
    let entries: Option<Vec<String>> =
        judged.named(versioned).map(|entries| entries.iter().map(spell).collect());
    let words_in_c = c::of("words", plain);
    let entries_in_c =
        c::of(if plain == CL_DEVICE_IL_VERSION { "names_with_versions" } else { "names" }, versioned);
    for (query, names, in_c) in [(plain, &words, &words_in_c), (versioned, &entries, &entries_in_c)] {
        let mut seen = BTreeSet::new();
        if let Some(twice) = names.iter().flatten().find(|name| !seen.insert(*name)) {
            // Only the CTS forbids it in a string.
            let message = format!("{} holds {twice} twice", Query::name_of(query));
            judged.report(
                &MALFORMED_LIST,
                &[query],
                query == plain,
                message,
                format!("are_distinct({in_c})"),
            );
        }
    }
    let Some((words, entries)) = words.zip(entries) else { return };
    // A versioned entry has room for only so much of a name.
    let fitted = |name: &String| name.chars().take(crate::spec::types::NAME_BYTES - 1).collect::<String>();
    let (words, entries): (BTreeSet<String>, BTreeSet<String>) =
        (words.iter().map(fitted).collect(), entries.into_iter().collect());
    let odd: Vec<&str> = words.symmetric_difference(&entries).map(String::as_str).collect();
    if !odd.is_empty() {
        let (a, b) = (Query::name_of(versioned), Query::name_of(plain));
        judged.error(
            &INCONSISTENT,
            &[versioned, plain],
            format!("only one of {a} and {b} has {}", odd.join(", ")),
            format!("are_the_same({words_in_c}, {entries_in_c})"),
        );
    }
}

#[cfg(test)]
mod tests;
