//! What became of a baseline's findings, and of what its audit tested.

use super::known::Baseline;
use super::platform::{Missing, PlatformComparison};
use crate::audit::filter::Filter;
use crate::audit::key::FindingKey;
use crate::audit::results::AuditResults;
use std::collections::BTreeSet;

/// Something that the baseline's audit tested and this one did not.
pub struct Untested {
    pub platform: String,
    /// `None` for platforms, devices or objects.
    pub finding: Option<FindingKey>,
    pub what: String,
    pub reason: String,
    /// False where the user's settings explain or allow it.
    pub fails: bool,
}

impl std::fmt::Display for Untested {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} on {}: {}", self.what, self.platform, self.reason)
    }
}

#[derive(Default)]
pub struct Comparison {
    /// Looked for, and not found.
    pub gone: Vec<FindingKey>,
    pub untested: Vec<Untested>,
    /// The findings that were not tested, or that the user left out.
    pub not_looked_for: Vec<FindingKey>,
}

enum Absence {
    Gone,
    /// By the user's choice, so it is not listed.
    LeftOut,
    /// Not tested, for this reason.
    Listed(String),
    /// Likewise, and that fails the audit.
    Fails(String),
}

/// Why a known finding does not occur. The steps are the rows of the table in `docs/ci.md`, in order.
fn decide(key: &FindingKey, platform: &PlatformComparison<'_>, filter: &Filter) -> Absence {
    if !filter.looks_for(key) || platform.is_omitted_from_vendors() {
        return Absence::LeftOut;
    }
    if let Some(missing) = &platform.missing {
        return Absence::Fails(missing.reason.clone());
    }
    if let Some(reason) = platform.obstacle(key) {
        return Absence::Fails(reason);
    }
    if let Some(reason) = platform.why_not_observable(key) {
        return Absence::Listed(reason.into());
    }
    if platform.is_narrowed() {
        return Absence::LeftOut;
    }
    if !platform.was_tried(key) {
        return Absence::Fails("no device or object here has that call".into());
    }
    Absence::Gone
}

impl Comparison {
    pub const ALLOW_UNTESTED_HINT: &str =
        "To share a baseline between machines with other drivers or devices, add --allow-untested";

    pub fn new(baseline: &Baseline, results: &AuditResults, filter: &Filter) -> Self {
        let mut comparison = Self::default();
        let with_findings = baseline.findings.iter().map(|key| &*key.platform);
        let names: BTreeSet<&str> =
            baseline.tested.iter().map(|tested| &*tested.platform).chain(with_findings).collect();
        for name in names {
            let platform = PlatformComparison::new(name, baseline, results, filter);
            if let Some(Missing { what, reason }) = platform.loss() {
                let fails = !platform.is_omitted_from_vendors();
                comparison.untested.push(Untested {
                    platform: name.into(),
                    finding: None,
                    what,
                    reason,
                    fails,
                });
            }
            let occurs = |key: &FindingKey| results.entries().any(|(_, entry)| entry.key.is_like(key));
            for key in baseline.findings.iter().filter(|key| key.platform == name && !occurs(key)) {
                comparison.add(key, decide(key, &platform, filter));
            }
        }
        comparison
    }

    pub fn first_failure(&self) -> Option<&Untested> {
        self.untested.iter().find(|untested| untested.fails)
    }

    /// What was not tested is still listed.
    pub fn allow_untested(&mut self) {
        for untested in &mut self.untested {
            untested.fails = false;
        }
    }

    fn add(&mut self, key: &FindingKey, absence: Absence) {
        match absence {
            Absence::Gone => self.gone.push(key.clone()),
            Absence::LeftOut => self.not_looked_for.push(key.clone()),
            Absence::Listed(reason) => self.add_untested(key, reason, false),
            Absence::Fails(reason) => self.add_untested(key, reason, true),
        }
    }

    fn add_untested(&mut self, key: &FindingKey, reason: String, fails: bool) {
        self.not_looked_for.push(key.clone());
        self.untested.push(Untested {
            platform: key.platform.clone(),
            finding: Some(key.clone()),
            what: key.to_string(),
            reason,
            fails,
        });
    }
}
