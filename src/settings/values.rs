//! Parsers for settings' values. Each error says what is valid.

use crate::report::{Mute, TARGETS};
use crate::rules::catalog;
use crate::spec::table::ROWS;
use crate::spec::text::did_you_mean;
use crate::spec::version::RELEASED;
use crate::spec::{Query, Snapshot, Version};
use crate::view::{Pattern, Selector, aspect_names};
use std::path::{Path, PathBuf};

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub fn keyword<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    if let Some(&(_, chosen)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value)) {
        return Ok(chosen);
    }
    let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
    Err(format!("it takes one of {}", names.join(", ")))
}

pub fn switch(value: &str) -> Result<bool, String> {
    keyword(
        value,
        &[("on", true), ("off", false), ("1", true), ("0", false), ("true", true), ("false", false)],
    )
}

pub fn version(value: &str) -> Result<Version, String> {
    if let Ok(version) = value.parse()
        && RELEASED.contains(&version)
    {
        return Ok(version);
    }
    let released = RELEASED.map(|version| version.to_string());
    Err(format!("it takes a version X.Y, one of {}", released.join(", ")))
}

/// env_logger would take a misspelt level for a module's name, and so log nothing.
pub fn filter(value: &str) -> Result<String, String> {
    let filter = value.to_lowercase().replace(' ', "");
    let is_level = |word: &str| word.parse::<log::LevelFilter>().is_ok();
    let is_target = |word: &str| word == "clguard" || TARGETS.contains(&word);
    let valid = items(&filter).all(|directive| match directive.split_once('=') {
        Some((target, level)) => is_target(target) && is_level(level),
        None => is_level(directive) || is_target(directive),
    });
    if valid {
        return Ok(filter);
    }
    Err(format!(
        "it takes off, error, warn, info, debug or trace, or TARGET=LEVEL with a target among {}",
        TARGETS.join(", ")
    ))
}

pub fn absolute_path(value: &str) -> Result<PathBuf, String> {
    std::path::absolute(value).map_err(|error| format!("it takes a path: {error}"))
}

pub fn vendors(value: &str) -> Result<Vec<PathBuf>, String> {
    value.split(':').map(str::trim).filter(|entry| !entry.is_empty()).map(vendor).collect()
}

/// A bare library name is left for the dynamic linker to find.
fn vendor(entry: &str) -> Result<PathBuf, String> {
    let is_path = entry.contains('/') || Path::new(entry).exists();
    if is_path { absolute_path(entry) } else { Ok(entry.into()) }
}

fn is_extension(name: &str) -> bool {
    (name.starts_with("cl") || name.starts_with('*'))
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_*".contains(&byte))
}

/// Names may also be separated by spaces, as drivers print them.
pub fn extensions(value: &str) -> Result<Vec<Pattern>, String> {
    items(value).flat_map(str::split_whitespace).map(extension).collect()
}

fn extension(name: &str) -> Result<Pattern, String> {
    if is_extension(&name.to_lowercase()) {
        return Ok(Pattern::new_case_insensitive(name));
    }
    Err(format!("`{name}` is no extension name; it takes full names such as cl_khr_fp64, with `*` allowed"))
}

pub fn requirements(value: &str) -> Result<Vec<String>, String> {
    items(value).map(requirement).collect()
}

fn requirement(name: &str) -> Result<String, String> {
    let name = name.to_lowercase();
    let aspect = name.replace('_', "-");
    if aspect_names().any(|known| known == aspect) {
        return Ok(aspect);
    }
    if is_extension(&name) {
        return Ok(name);
    }
    let aspects: Vec<_> = aspect_names().collect();
    let hint = did_you_mean(&name, &aspects);
    Err(format!("it takes extension names and the aspects {}{hint}", aspects.join(", ")))
}

pub fn selectors(value: &str) -> Result<Vec<Selector>, String> {
    Ok(items(value).map(Selector::new).collect())
}

/// A value may hold commas itself, so only one before `CL_NAME=` separates.
pub fn assignments(value: &str) -> Result<Snapshot, String> {
    let starts_assignment = |part: &str| {
        part.split_once('=').is_some_and(|(name, _)| name.trim().to_uppercase().starts_with("CL_"))
    };
    let mut whole: Vec<String> = Vec::new();
    for part in value.split(',') {
        match whole.last_mut() {
            Some(last) if !starts_assignment(part) => *last = format!("{last},{part}"),
            _ => whole.push(part.into()),
        }
    }
    whole.iter().map(|assignment| crate::profile::parse_assignment(assignment)).collect()
}

pub fn mutes(value: &str) -> Result<Vec<Mute>, String> {
    items(value).map(mute).collect()
}

fn mute(item: &str) -> Result<Mute, String> {
    let (rule, query) = item.split_once(':').unwrap_or((item, "*"));
    Ok(Mute::new(rule_pattern(rule.trim())?, query_pattern(query.trim())?))
}

fn rule_pattern(rule: &str) -> Result<&str, String> {
    let ids = || catalog::ALL.iter().map(|rule| rule.id);
    let any_query = Mute::new(rule, "*");
    if ids().any(|id| any_query.matches(id, "")) {
        return Ok(rule);
    }
    Err(format!("`{rule}` matches no rule id; `clguard explain` lists them{}", did_you_mean(rule, ids())))
}

fn query_pattern(query: &str) -> Result<&str, String> {
    // Findings carry a row's own name, not its aliases.
    if let Some(row) = Query::by_name(query) {
        return Ok(row.name);
    }
    if query.contains('*') || query.to_lowercase().starts_with("0x") {
        return Ok(query);
    }
    Err(format!("`{query}` is no query's name{}", did_you_mean(query, ROWS.iter().map(|row| row.name))))
}

#[cfg(test)]
mod tests;
