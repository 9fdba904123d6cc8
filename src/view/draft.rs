//! A view under construction: the driver's answers, with changes on top.

use super::View;
use crate::spec::combine::LIST_PAIRS;
use crate::spec::table::*;
use crate::spec::version::{OPENCL, V1_0};
use crate::spec::{Answer, Answers, Level, NameVersion, Query, Snapshot, Value, Version};
use std::collections::BTreeSet;

pub struct Draft<'a> {
    driver: &'a dyn Answers,
    pub real: &'a Level,
    pub changes: Snapshot,
}

/// The four queries that spell out a level.
pub struct LevelQueries {
    version: u32,
    numeric_version: u32,
    extensions: u32,
    versioned_extensions: u32,
}

pub const PLATFORM_LEVEL: LevelQueries = LevelQueries {
    version: CL_PLATFORM_VERSION,
    numeric_version: CL_PLATFORM_NUMERIC_VERSION,
    extensions: CL_PLATFORM_EXTENSIONS,
    versioned_extensions: CL_PLATFORM_EXTENSIONS_WITH_VERSION,
};

pub const DEVICE_LEVEL: LevelQueries = LevelQueries {
    version: CL_DEVICE_VERSION,
    numeric_version: CL_DEVICE_NUMERIC_VERSION,
    extensions: CL_DEVICE_EXTENSIONS,
    versioned_extensions: CL_DEVICE_EXTENSIONS_WITH_VERSION,
};

impl Answers for Draft<'_> {
    fn answer(&self, query: u32) -> Option<Answer> {
        self.changes.get(&query).cloned().or_else(|| self.hardware(query))
    }
}

impl<'a> Draft<'a> {
    pub fn new(driver: &'a dyn Answers, real: &'a Level) -> Self {
        Self { driver, real, changes: Snapshot::new() }
    }

    /// The driver's own answer. It is never asked what its level lacks.
    pub fn hardware(&self, query: u32) -> Option<Answer> {
        let row = Query::by_value(query)?;
        if self.real.permits(row) { self.driver.answer(query) } else { None }
    }

    /// The hardware alone.
    pub fn untouched(&self) -> Self {
        Self::new(self.driver, self.real)
    }

    pub fn put(&mut self, query: u32, value: Value) {
        self.changes.insert(query, Ok(value));
    }

    /// Rewrites an answer that exists. An error or an unknown answer stays so.
    pub fn edit(&mut self, query: u32, edit: impl FnOnce(Value) -> Value) {
        if let Some(value) = self.value(query) {
            self.put(query, edit(value));
        }
    }

    pub fn retain_named(&mut self, query: u32, keep: impl Fn(&NameVersion) -> bool) {
        if let Some(entries) = self.named(query) {
            self.put(query, Value::Named(entries.into_iter().filter(keep).collect()));
        }
    }

    /// A profile may narrow one list of a pair. The other then loses the same names.
    pub fn align_lists(&mut self) {
        for (plain, versioned, spell) in LIST_PAIRS {
            let (Some(mut words), Some(entries)) = (self.words(plain), self.named(versioned)) else {
                continue;
            };
            if !self.changes.contains_key(&plain) && !self.changes.contains_key(&versioned) {
                continue;
            }
            let count = words.len();
            words.retain(|word| entries.iter().any(|entry| spell(entry) == *word));
            self.retain_named(versioned, |entry| words.contains(&spell(entry)));
            if words.len() < count {
                let separator = if plain == CL_DEVICE_IL_VERSION { " " } else { ";" };
                self.put(plain, Value::text(words.join(separator)));
            }
        }
    }

    /// Replaces the number in a version string. The text after it stays.
    pub fn write_version(&mut self, query: u32, prefix: &str, version: Version) {
        let Some(text) = self.bytes(query) else { return };
        let Some((_, rest)) = Version::split(&text, prefix) else { return };
        self.put(query, Value::text([format!("{prefix}{version}").as_bytes(), rest].concat()));
    }

    /// Makes a numeric version agree with its string, where the application may ask for it.
    pub fn write_numeric(&mut self, query: u32, version: Version, shown: &Level) {
        if self.is_derivable(query, shown)
            && self.int(query).is_none_or(|packed| Version::unpack(packed as u32) != version)
        {
            self.put(query, Value::Int(version.pack().into()));
        }
    }

    /// A driver's refusal of a legal query is its own fault, and stays visible.
    fn is_derivable(&self, query: u32, shown: &Level) -> bool {
        Query::by_value(query).is_some_and(|row| shown.permits(row))
            && !matches!(self.answer(query), Some(Err(_)))
    }

    /// Spells `shown` in every query that tells it. Both extension lists come from the one set.
    pub fn write_level(&mut self, queries: &LevelQueries, shown: &Level) {
        if let Some(version) = shown.version
            && (shown.version != self.real.version || self.changes.contains_key(&queries.version))
        {
            self.write_version(queries.version, OPENCL, version);
            self.write_numeric(queries.numeric_version, version, shown);
        }
        let listed = self.words(queries.extensions).unwrap_or_default();
        let names = in_listed_order(&shown.extensions, &listed);
        if BTreeSet::from_iter(&listed) != BTreeSet::from_iter(&shown.extensions) {
            self.put(queries.extensions, Value::text(names.join(" ")));
        }
        if self.is_derivable(queries.versioned_extensions, shown) {
            self.write_versioned_extensions(queries.versioned_extensions, &names, shown);
        }
    }

    /// A name keeps the version that it has, and a new one gets 1.0.
    fn write_versioned_extensions(&mut self, query: u32, names: &[&str], shown: &Level) {
        let known = self.named(query);
        if known.is_some() && shown.extensions == self.real.extensions && !self.changes.contains_key(&query) {
            return;
        }
        let known = known.unwrap_or_default();
        let mut entries = Vec::new();
        for &name in names {
            let version =
                known.iter().find(|entry| entry.name == name).map_or(V1_0.pack(), |entry| entry.version);
            entries.push(NameVersion { name: name.into(), version });
        }
        self.put(query, Value::Named(entries));
    }

    /// Keeps only the changes that the application can see. `verbatim` answers always can be.
    pub fn finish(mut self, shown: Level, wanted: Level, verbatim: Snapshot) -> View {
        let mut changes = std::mem::take(&mut self.changes);
        changes.retain(|&query, answer| {
            Query::by_value(query).is_some_and(|row| shown.permits(row))
                && self.hardware(query).as_ref() != Some(answer)
        });
        changes.extend(verbatim);
        View { real: self.real.clone(), shown, wanted, changes, refuses: true }
    }
}

/// Each of `names` once: those in `listed` in its order, then the others.
fn in_listed_order<'a>(names: &'a BTreeSet<String>, listed: &[String]) -> Vec<&'a str> {
    let mut remaining: BTreeSet<&str> = names.iter().map(String::as_str).collect();
    let mut ordered = Vec::new();
    for name in listed {
        if let Some(name) = remaining.take(name.as_str()) {
            ordered.push(name);
        }
    }
    ordered.extend(remaining);
    ordered
}
