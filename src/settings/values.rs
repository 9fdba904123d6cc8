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
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        format!("it takes one of {}", names.join(", "))
    })
}

pub fn switch(value: &str) -> Result<bool, String> {
    keyword(
        value,
        &[("on", true), ("off", false), ("1", true), ("0", false), ("true", true), ("false", false)],
    )
}

pub fn version(value: &str) -> Result<Version, String> {
    value.parse().ok().filter(|version| RELEASED.contains(version)).ok_or_else(|| {
        format!("it takes a version X.Y, one of {}", RELEASED.map(|version| version.to_string()).join(", "))
    })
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
    valid.then_some(filter).ok_or_else(|| {
        format!(
            "it takes off, error, warn, info, debug or trace, or TARGET=LEVEL with a target among {}",
            TARGETS.join(", ")
        )
    })
}

pub fn absolute_path(value: &str) -> Result<PathBuf, String> {
    std::path::absolute(value).map_err(|error| format!("it takes a path: {error}"))
}

/// A bare library name is left for the dynamic linker to find.
pub fn vendors(value: &str) -> Result<Vec<PathBuf>, String> {
    let entries = value.split(':').map(str::trim).filter(|entry| !entry.is_empty());
    entries
        .map(|entry| {
            if entry.contains('/') || Path::new(entry).exists() {
                absolute_path(entry)
            } else {
                Ok(entry.into())
            }
        })
        .collect()
}

fn is_extension(name: &str) -> bool {
    (name.starts_with("cl") || name.starts_with('*'))
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_*".contains(&byte))
}

/// Names may also be separated by spaces, as drivers print them.
pub fn extensions(value: &str) -> Result<Vec<Pattern>, String> {
    let parse = |name: &str| match is_extension(&name.to_lowercase()) {
        true => Ok(Pattern::new_case_insensitive(name)),
        false => Err(format!(
            "`{name}` is no extension name; it takes full names such as cl_khr_fp64, with `*` allowed"
        )),
    };
    items(value).flat_map(str::split_whitespace).map(parse).collect()
}

pub fn requirements(value: &str) -> Result<Vec<String>, String> {
    let parse = |name: &str| {
        let name = name.to_lowercase();
        let aspect = name.replace('_', "-");
        if aspect_names().any(|known| known == aspect) {
            return Ok(aspect);
        }
        let aspects = || aspect_names().collect::<Vec<_>>().join(", ");
        let hint = did_you_mean(&name, aspect_names());
        is_extension(&name)
            .then(|| name.clone())
            .ok_or_else(|| format!("it takes extension names and the aspects {}{hint}", aspects()))
    };
    items(value).map(parse).collect()
}

pub fn selectors(value: &str) -> Result<Vec<Selector>, String> {
    Ok(items(value).map(Selector::new).collect())
}

/// A value may hold commas itself, so only one before `CL_NAME=` separates.
pub fn assignments(value: &str) -> Result<Snapshot, String> {
    let starts_one = |part: &str| {
        part.split_once('=').is_some_and(|(name, _)| name.trim().to_uppercase().starts_with("CL_"))
    };
    let mut whole: Vec<String> = Vec::new();
    for part in value.split(',') {
        match whole.last_mut() {
            Some(last) if !starts_one(part) => *last = format!("{last},{part}"),
            _ => whole.push(part.into()),
        }
    }
    whole.iter().map(|assignment| crate::profile::parse_assignment(assignment)).collect()
}

pub fn mutes(value: &str) -> Result<Vec<Mute>, String> {
    let ids = || catalog::ALL.iter().map(|rule| rule.id);
    let parse = |item: &str| {
        let (rule, query) =
            item.split_once(':').map_or((item, "*"), |(rule, query)| (rule.trim(), query.trim()));
        if !ids().any(|id| Mute::new(rule, "*").matches(id, "")) {
            return Err(format!(
                "`{rule}` matches no rule id; `clguard explain` lists them{}",
                did_you_mean(rule, ids())
            ));
        }
        // Findings carry a row's own name, not its aliases.
        let known = Query::by_name(query).map(|row| row.name);
        let free_form = query.contains('*') || query.to_lowercase().starts_with("0x");
        let hint = || did_you_mean(query, ROWS.iter().map(|row| row.name));
        let query = known
            .or(free_form.then_some(query))
            .ok_or_else(|| format!("`{query}` is no query's name{}", hint()))?;
        Ok(Mute::new(rule, query))
    };
    items(value).map(parse).collect()
}

#[cfg(test)]
mod tests;
