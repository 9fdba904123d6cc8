//! What became of a baseline's findings, and of what its audit tested.

use super::platform::{Loss, Platform};
use super::{Baseline, Key};
use crate::audit::filter::Filter;
use crate::audit::report::Report;
use std::collections::BTreeSet;

/// Something that the baseline's audit tested and this one did not.
pub struct Untested {
    pub platform: String,
    /// `None` for platforms, devices or objects.
    pub finding: Option<Key>,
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
    pub gone: Vec<Key>,
    pub untested: Vec<Untested>,
    /// The findings that were not tested, or that the user left out.
    pub unsought: Vec<Key>,
}

enum Verdict {
    Gone,
    /// By the user's choice, so it is not listed.
    LeftOut,
    /// Not tested, for this reason.
    Listed(String),
    /// Likewise, and that fails the audit.
    Fails(String),
}

/// Why a known finding does not occur. The steps are the rows of the table in `docs/ci.md`, in order.
fn decide(key: &Key, platform: &Platform<'_>, filter: &Filter) -> Verdict {
    if !filter.seeks(key) || platform.is_unnamed() {
        return Verdict::LeftOut;
    }
    if let Some(missing) = &platform.missing {
        return Verdict::Fails(missing.reason.clone());
    }
    if let Some(reason) = platform.obstacle(key) {
        return Verdict::Fails(reason);
    }
    if let Some(reason) = platform.blind_spot(key) {
        return Verdict::Listed(reason.into());
    }
    if platform.is_narrowed() {
        return Verdict::LeftOut;
    }
    if !platform.was_tried(key) {
        return Verdict::Fails("no device or object here has that call".into());
    }
    Verdict::Gone
}

impl Comparison {
    pub const WAY_OUT: &str =
        "To share a baseline between machines with other drivers or devices, add --allow-untested";

    pub fn new(baseline: &Baseline, report: &Report, filter: &Filter) -> Self {
        let mut comparison = Self::default();
        let with_findings = baseline.findings.iter().map(|key| &*key.platform);
        let names: BTreeSet<&str> =
            baseline.tested.iter().map(|tested| &*tested.platform).chain(with_findings).collect();
        for name in names {
            let platform = Platform::new(name, baseline, report, filter);
            if let Some(Loss { what, reason }) = platform.loss() {
                let (platform, fails) = (name.into(), !platform.is_unnamed());
                comparison.untested.push(Untested { platform, finding: None, what, reason, fails });
            }
            let occurs = |key: &Key| report.entries().any(|(_, entry)| entry.key.is_like(key));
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
        self.untested.iter_mut().for_each(|untested| untested.fails = false);
    }

    fn add(&mut self, key: &Key, verdict: Verdict) {
        let (reason, fails) = match verdict {
            Verdict::Gone => return self.gone.push(key.clone()),
            Verdict::LeftOut => return self.unsought.push(key.clone()),
            Verdict::Listed(reason) => (reason, false),
            Verdict::Fails(reason) => (reason, true),
        };
        self.unsought.push(key.clone());
        let (platform, what) = (key.platform.clone(), key.to_string());
        self.untested.push(Untested { platform, finding: Some(key.clone()), what, reason, fails });
    }
}
