//! Known findings, so that CI fails only on new ones. A baseline is JSON Lines, and the audit's
//! own JSONL output is one too.

use super::report::Report;
use crate::event::Severity;
use crate::profile::{paste, read_text};
use crate::report::render::json_line;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

const FORMAT: u32 = 1;

/// What makes two findings the same. Device names, driver versions and values are left out, as
/// they differ between the machines and the builds that share a baseline.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub platform: String,
    pub rule: String,
    pub severity: Severity,
    pub function: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub query: String,
    /// The other queries of a comparison, or the arguments of a call that is no query.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub case: String,
}

impl Key {
    /// Whether `found` is this finding, and no more severe. A new release may lower a severity.
    fn covers(&self, found: &Self) -> bool {
        found.severity >= self.severity && *self == Self { severity: self.severity, ..found.clone() }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Line {
    Baseline {
        format: u32,
    },
    Finding(Key),
    #[serde(other)]
    Other,
}

pub fn read(path: &Path) -> Result<BTreeSet<Key>> {
    let context = || format!("bad baseline `{}`", path.display());
    let mut keys = BTreeSet::new();
    let text = read_text(path).with_context(context)?;
    for line in paste::blocks(&text).concat().into_iter().filter(|line| !line.text.starts_with('#')) {
        let parsed = serde_json::from_str(line.text).with_context(|| {
            format!("{}: line {} is not a record of `--write-baseline`", context(), line.number)
        });
        match parsed? {
            Line::Baseline { format } if format > FORMAT => {
                bail!("{}: format {format} is from a newer clguard", context())
            }
            Line::Finding(key) => _ = keys.insert(key),
            _ => {}
        }
    }
    Ok(keys)
}

/// Whether this audit would have found `key`: it had that platform, and `admits` the finding.
fn was_sought(report: &Report, key: &Key, admits: impl Fn(&Key) -> bool) -> bool {
    admits(key) && report.sections.iter().any(|section| section.platform == key.platform)
}

/// The report's findings, and those of the `earlier` baseline that were not sought.
pub fn render(report: &Report, mut earlier: BTreeSet<Key>, admits: impl Fn(&Key) -> bool) -> String {
    earlier.retain(|key| !was_sought(report, key, &admits));
    earlier.extend(report.entries().map(|(_, entry)| entry.key.clone()));
    [Line::Baseline { format: FORMAT }]
        .into_iter()
        .chain(earlier.into_iter().map(Line::Finding))
        .map(|line| json_line(&line))
        .collect()
}

/// Marks the known findings, and lists those that are gone.
pub fn compare(report: &mut Report, known: BTreeSet<Key>, admits: impl Fn(&Key) -> bool) {
    let entries = report.sections.iter_mut().flat_map(|section| &mut section.entries);
    entries.for_each(|entry| entry.known = known.iter().any(|key| key.covers(&entry.key)));
    let occurs = |key: &Key| report.entries().any(|(_, entry)| key.covers(&entry.key));
    report.gone = known.into_iter().filter(|key| was_sought(report, key, &admits) && !occurs(key)).collect();
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let arguments: Vec<&str> =
            [&*self.query, &*self.case].into_iter().filter(|part| !part.is_empty()).collect();
        write!(f, "{}[{}] {}({})", self.severity.name(), self.rule, self.function, arguments.join(", "))
    }
}
