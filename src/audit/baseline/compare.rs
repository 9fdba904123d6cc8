//! What became of a baseline's findings, and of what its audit tested.

use super::{Baseline, Key, Tested};
use crate::audit::call::Call;
use crate::audit::coverage::Coverage;
use crate::audit::filter::Filter;
use crate::audit::loading::Need;
use crate::audit::report::{Report, Section};
use crate::audit::subject::Subject;
use crate::rules::catalog::{MISSING_ENTRY_POINT, REFUSED_BY_LOADER};
use crate::spec::Query;
use crate::spec::text::counted;
use std::collections::BTreeSet;

const CUT_SHORT: &str = "the driver's audit was cut short";

/// Something that the baseline's audit tested and this one did not.
pub struct Untested {
    pub platform: String,
    /// `None` for platforms, devices or objects.
    pub finding: Option<Key>,
    pub what: String,
    pub reason: String,
    /// False where the user's settings explain it.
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

#[derive(Clone)]
enum Verdict {
    Tested,
    LeftOut,
    Untested { reason: String, fails: bool },
}

fn failure(reason: impl Into<String>) -> Verdict {
    Verdict::Untested { reason: reason.into(), fails: true }
}

impl Comparison {
    pub fn new(baseline: &Baseline, report: &Report, filter: &Filter) -> Self {
        let mut comparison = Self::default();
        let with_findings = baseline.findings.iter().map(|key| &*key.platform);
        let names: BTreeSet<&str> =
            baseline.tested.iter().map(|tested| &*tested.platform).chain(with_findings).collect();
        for name in names {
            comparison.add_platform(&Platform {
                name,
                baseline,
                report,
                filter,
                earlier: baseline.tested.iter().filter(|tested| tested.platform == name).collect(),
                sections: report.sections.iter().filter(|section| section.platform == name).collect(),
            });
        }
        comparison
    }

    pub fn fails(&self) -> bool {
        self.untested.iter().any(|untested| untested.fails)
    }

    fn add_platform(&mut self, platform: &Platform<'_>) {
        let absence = platform.absence();
        let lost = if absence.is_none() { platform.lost_objects() } else { BTreeSet::new() };
        if let Some((what, verdict)) = absence.clone() {
            self.add_untested(platform, None, what, verdict);
        }
        if !lost.is_empty() {
            let names: Vec<&str> = lost.iter().map(|subject| subject.name()).collect();
            self.add_untested(
                platform,
                None,
                format!("the {}", names.join(", ")),
                failure(platform.why_lost(&lost)),
            );
        }
        for key in platform.baseline.findings.iter().filter(|key| key.platform == platform.name) {
            if platform.report.entries().any(|(_, entry)| entry.key.is_like(key)) {
                continue;
            }
            let verdict = match &absence {
                _ if !platform.filter.seeks(key) => Verdict::LeftOut,
                Some((_, verdict)) => verdict.clone(),
                None => platform.verdict(key, &lost),
            };
            if let Verdict::Tested = verdict {
                self.gone.push(key.clone());
                continue;
            }
            self.unsought.push(key.clone());
            self.add_untested(platform, Some(key.clone()), key.to_string(), verdict);
        }
    }

    fn add_untested(
        &mut self,
        platform: &Platform<'_>,
        finding: Option<Key>,
        what: String,
        verdict: Verdict,
    ) {
        if let Verdict::Untested { reason, fails } = verdict {
            self.untested.push(Untested { platform: platform.name.into(), finding, what, reason, fails });
        }
    }
}

/// The platforms of one name, then and now.
struct Platform<'a> {
    name: &'a str,
    baseline: &'a Baseline,
    report: &'a Report,
    filter: &'a Filter,
    earlier: Vec<&'a Tested>,
    sections: Vec<&'a Section>,
}

impl Platform<'_> {
    fn coverages(&self) -> impl Iterator<Item = &Coverage> {
        self.sections.iter().map(|section| &section.coverage)
    }

    fn has_other_view(&self, earlier: &Tested) -> bool {
        earlier.scope.view != self.report.choice.scope.view
    }

    /// Whether other settings than the baseline's leave out some of its devices.
    fn is_narrowed(&self, earlier: &Tested) -> bool {
        let choice = &self.report.choice;
        let hides = |subject| choice.count_hidden(self.name, subject) > 0;
        earlier.scope != choice.scope && (hides(Subject::Platform) || hides(Subject::Device))
    }

    /// The platforms or devices that are missing, and what that means. A failure comes first.
    fn absence(&self) -> Option<(String, Verdict)> {
        let absences = self.earlier.iter().filter_map(|earlier| {
            self.absence_of(Subject::Platform, earlier).or_else(|| self.absence_of(Subject::Device, earlier))
        });
        absences.max_by_key(|(_, verdict)| matches!(verdict, Verdict::Untested { fails: true, .. }))
    }

    fn absence_of(&self, subject: Subject, earlier: &Tested) -> Option<(String, Verdict)> {
        let (choice, kind) = (&self.report.choice, subject.name());
        let is_same_scope = earlier.scope == choice.scope;
        let audited = self.sections.iter().filter(|section| section.subject() == subject).count();
        let present = audited + if is_same_scope { 0 } else { choice.count_hidden(self.name, subject) };
        let wanted = earlier.count(subject);
        if present >= wanted || !self.filter.needs(subject) {
            return None;
        }
        let reason =
            format!("the baseline has {}, and this audit has {present}", counted(wanted as u64, kind));
        let is_other_driver = subject == Subject::Platform && choice.names_its_drivers;
        let verdict = if is_same_scope {
            failure(reason)
        } else if is_other_driver || choice.excludes(self.name) {
            Verdict::LeftOut
        } else {
            Verdict::Untested { reason, fails: !choice.might_exclude(self.name) }
        };
        Some((counted((wanted - present) as u64, kind), verdict))
    }

    /// The kinds of object that fewer devices could make.
    fn lost_objects(&self) -> BTreeSet<Subject> {
        let is_lost = |subject: &Subject| {
            !matches!(subject, Subject::Platform | Subject::Device | Subject::HostMemory)
                && self.filter.needs(*subject)
                && self.earlier.iter().any(|earlier| self.has_lost(*subject, earlier))
        };
        Subject::ALL.iter().copied().filter(is_lost).collect()
    }

    fn has_lost(&self, subject: Subject, earlier: &Tested) -> bool {
        if earlier.is_deduced {
            // Had that audit failed to make it too, its baseline would have the finding.
            let is_new = |key: &Key| self.filter.admits(key) && !self.baseline.knows(key);
            return self.coverages().filter(|coverage| coverage.missed(subject)).any(|coverage| {
                coverage
                    .failed
                    .iter()
                    .any(|(failed, key)| subject.with_needs().contains(failed) && is_new(key))
            });
        }
        let missed = self.coverages().filter(|coverage| coverage.missed(subject)).count();
        let possible = self.coverages().filter(|coverage| coverage.possible.contains(&subject)).count();
        let is_fewer = possible.saturating_sub(missed) < earlier.count(subject);
        // Other settings may take objects away, but they do not make a creation fail.
        is_fewer && (missed > 0 || !(self.has_other_view(earlier) || self.is_narrowed(earlier)))
    }

    fn why_lost(&self, lost: &BTreeSet<Subject>) -> String {
        let mut failures = self.coverages().flat_map(|coverage| &coverage.failed);
        match failures.find(|(failed, _)| lost.iter().any(|subject| subject.with_needs().contains(failed))) {
            Some((failed, _)) => format!("{} failed to make the {}", failed.creator(), failed.name()),
            None if self.coverages().any(|coverage| coverage.cut_short) => CUT_SHORT.into(),
            None => "a device no longer offers them".into(),
        }
    }

    /// For a finding that does not occur, where no platform or device is missing.
    fn verdict(&self, key: &Key, lost: &BTreeSet<Subject>) -> Verdict {
        if self.earlier.is_empty() {
            return self.verdict_on_broken_driver();
        }
        if let Some(reason) = self.obstacle(key, lost) {
            return failure(reason);
        }
        if self.earlier.iter().any(|earlier| self.has_other_view(earlier)) {
            let reason = match &*self.report.choice.scope.view {
                "" => "the baseline is of a view or a dump",
                "dump" => "a dump may not show it",
                _ => "the clamp may hide it",
            };
            return Verdict::Untested { reason: reason.into(), fails: false };
        }
        let has_no_icd_file = self.sections.iter().all(|section| section.icd_file.is_none());
        let is_about_icd_file = key.function == Need::ExactName.call().0;
        if self.earlier.iter().any(|earlier| self.is_narrowed(earlier))
            || (is_about_icd_file && has_no_icd_file)
        {
            return Verdict::LeftOut;
        }
        if self.was_tried(key) { Verdict::Tested } else { failure("no device or object here has that call") }
    }

    /// The name is a library's.
    fn verdict_on_broken_driver(&self) -> Verdict {
        let starts_now = self.report.sections.iter().any(|section| {
            let library = section.library.as_ref().and_then(|path| path.file_name());
            !section.is_broken_driver() && library.is_some_and(|library| library == self.name)
        });
        if starts_now {
            return Verdict::Tested;
        }
        let choice = &self.report.choice;
        if choice.names_its_drivers || choice.excludes(self.name) || choice.might_exclude(self.name) {
            return Verdict::LeftOut;
        }
        failure("that driver has no platform here")
    }

    /// What stood in this audit's way, and not in that of the baseline's.
    fn obstacle(&self, key: &Key, lost: &BTreeSet<Subject>) -> Option<String> {
        if self.coverages().any(|coverage| coverage.cut_short) {
            return Some(CUT_SHORT.into());
        }
        let has_function =
            |subject: &&Subject| subject.functions().iter().any(|function| function.name() == key.function);
        if let Some(subject) = lost.iter().find(has_function) {
            return Some(format!("it needs the {}", subject.name()));
        }
        let names = |query: &str| key.queries().any(|own| own == query);
        if self.coverages().flat_map(|coverage| &coverage.starved).any(|&query| names(&Query::name_of(query)))
        {
            return Some("the driver ran out of resources".into());
        }
        let blocks = |obstacle: &&Key| {
            let is_same_call =
                key.query.is_empty() && obstacle.function == key.function && obstacle.case == key.case;
            (is_same_call || names(&obstacle.query)) && !self.baseline.knows(obstacle)
        };
        let obstacle = self.coverages().flat_map(|coverage| &coverage.obstacles).find(blocks)?;
        Some(format!("{obstacle} is in the way"))
    }

    fn was_tried(&self, key: &Key) -> bool {
        if !key.query.is_empty() {
            return key
                .queries()
                .all(|query| self.coverages().any(|coverage| coverage.asked(query, &key.rule)));
        }
        // Every whole sweep looks for these.
        if key.is_about_starting()
            || key.case.is_empty()
            || [MISSING_ENTRY_POINT.id, REFUSED_BY_LOADER.id].contains(&&*key.rule)
        {
            return true;
        }
        // No longer claiming an object is a fix for failing to make it.
        let is_withdrawn = |&subject: &Subject| {
            Call::Make(subject).arguments() == key.case
                && self.coverages().all(|coverage| !coverage.possible.contains(&subject))
        };
        self.coverages().any(|coverage| coverage.called(key)) || Subject::ALL.iter().any(is_withdrawn)
    }
}
