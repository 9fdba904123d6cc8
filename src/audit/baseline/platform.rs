//! The platforms of one name: what this audit had of them, against what the baseline's had.

use super::known::Baseline;
use super::tested::Tested;
use crate::audit::call::{DriverCall, LoaderStep};
use crate::audit::coverage::Coverage;
use crate::audit::filter::Filter;
use crate::audit::key::FindingKey;
use crate::audit::object_kind::ObjectKind;
use crate::audit::results::AuditResults;
use crate::audit::section::Section;
use crate::audit::selection::AuditScope;
use crate::rules::catalog::{MISSING_ENTRY_POINT, REFUSED_BY_LOADER};
use crate::spec::Query;
use crate::spec::text::counted;
use std::collections::BTreeSet;

const CUT_SHORT: &str = "the driver's audit was cut short";

/// Platforms, devices or objects that the baseline's audit had and this one lacks.
#[derive(Clone)]
pub struct Missing {
    pub what: String,
    pub reason: String,
}

pub struct PlatformComparison<'a> {
    name: &'a str,
    baseline: &'a Baseline,
    results: &'a AuditResults,
    /// Empty for a driver that died before it named a platform. `name` is then its library's.
    earlier: Vec<&'a Tested>,
    sections: Vec<&'a Section>,
    pub missing: Option<Missing>,
    /// The kinds of object that fewer devices could make.
    lost: BTreeSet<ObjectKind>,
}

impl<'a> PlatformComparison<'a> {
    pub fn new(name: &'a str, baseline: &'a Baseline, results: &'a AuditResults, filter: &Filter) -> Self {
        let earlier = baseline.tested.iter().filter(|tested| tested.platform == name).collect();
        let sections = results.sections.iter().filter(|section| section.platform == name).collect();
        let mut platform =
            Self { name, baseline, results, earlier, sections, missing: None, lost: BTreeSet::new() };
        platform.missing = platform.find_missing();
        platform.lost = platform.find_lost(filter);
        platform
    }

    /// Whether the user has named some of the baseline's drivers, and not this one.
    pub fn is_omitted_from_vendors(&self) -> bool {
        let is_audited = |name: &str| self.results.sections.iter().any(|section| section.platform == name);
        let selection = &self.results.selection;
        let is_here = is_audited(self.name) || selection.count_hidden(self.name, ObjectKind::Platform) > 0;
        selection.names_each_driver
            && !is_here
            && self.baseline.tested.iter().any(|tested| is_audited(&tested.platform))
    }

    /// What is missing. If a device is, its objects are not listed as well.
    pub fn loss(&self) -> Option<Missing> {
        if self.missing.is_some() || self.lost.is_empty() {
            return self.missing.clone();
        }
        let names: Vec<&str> = self.lost.iter().map(|kind| kind.name()).collect();
        Some(Missing { what: format!("the {}", names.join(", ")), reason: self.why_lost() })
    }

    fn coverages(&self) -> impl Iterator<Item = &Coverage> {
        self.sections.iter().map(|section| &section.coverage)
    }

    fn find_missing(&self) -> Option<Missing> {
        // A driver that still dies, in any way, is there.
        if self.earlier.is_empty() && self.sections.is_empty() && !self.results.selection.started(self.name) {
            let reason = "that driver has no platform here".into();
            return Some(Missing { what: "1 driver".into(), reason });
        }
        let shortfall = |kind| self.earlier.iter().find_map(|earlier| self.shortfall(kind, earlier));
        shortfall(ObjectKind::Platform).or_else(|| shortfall(ObjectKind::Device))
    }

    fn shortfall(&self, kind: ObjectKind, earlier: &Tested) -> Option<Missing> {
        let audited = self.sections.iter().filter(|section| section.kind() == kind).count();
        let wanted = earlier.count(kind);
        let present = audited + self.newly_left_out(kind, earlier);
        if present >= wanted {
            return None;
        }
        let count = |number: usize| counted(number as u64, kind.name());
        let reason = format!("the baseline has {}, and this audit has {present}", count(wanted));
        Some(Missing { what: count(wanted - present), reason })
    }

    /// How many this audit found and then left out, by other settings than the baseline's.
    fn newly_left_out(&self, kind: ObjectKind, earlier: &Tested) -> usize {
        // A device that the same settings no longer choose has changed.
        if earlier.scope == self.results.selection.scope {
            return 0;
        }
        // One that was left out then too must not stand in for one that has vanished.
        let left_out_before = if kind == ObjectKind::Device { earlier.devices_left_out } else { 0 };
        self.results.selection.count_hidden(self.name, kind).saturating_sub(left_out_before)
    }

    /// Whether other settings than the baseline's leave out some of its devices.
    pub fn is_narrowed(&self) -> bool {
        let selection = &self.results.selection;
        let hides = |kind| selection.count_hidden(self.name, kind) > 0;
        (hides(ObjectKind::Platform) || hides(ObjectKind::Device))
            && self.earlier.iter().any(|earlier| earlier.scope != selection.scope)
    }

    fn find_lost(&self, filter: &Filter) -> BTreeSet<ObjectKind> {
        let is_lost = |&kind: &ObjectKind| {
            !matches!(kind, ObjectKind::Platform | ObjectKind::Device | ObjectKind::HostMemory)
                && filter.needs(kind)
                && self.earlier.iter().any(|earlier| self.has_lost(kind, earlier, filter))
        };
        ObjectKind::ALL.iter().copied().filter(is_lost).collect()
    }

    fn has_lost(&self, kind: ObjectKind, earlier: &Tested, filter: &Filter) -> bool {
        let missed: Vec<&Coverage> = self.coverages().filter(|coverage| coverage.missed(kind)).collect();
        if earlier.deduced {
            // Had that audit failed to make it too, its baseline would have the finding.
            return missed.iter().flat_map(|coverage| &coverage.failed).any(|(failed, key)| {
                kind.with_needs().contains(failed) && filter.admits(key) && !self.baseline.knows(key)
            });
        }
        let possible = self.coverages().filter(|coverage| coverage.possible.contains(&kind)).count();
        let is_fewer = possible.saturating_sub(missed.len()) < earlier.count(kind);
        // Other settings may take objects away, but they do not make a creation fail.
        let now = &self.results.selection.scope;
        let may_be_hidden = earlier.scope.view != now.view || (earlier.scope != *now && self.is_narrowed());
        is_fewer && !(missed.is_empty() && may_be_hidden)
    }

    fn why_lost(&self) -> String {
        let is_needed = |failed| self.lost.iter().any(|kind| kind.with_needs().contains(failed));
        match self.coverages().flat_map(|coverage| &coverage.failed).find(|(failed, _)| is_needed(failed)) {
            Some((failed, _)) => format!("{} failed to make the {}", failed.creator(), failed.name()),
            None if self.coverages().any(|coverage| coverage.cut_short) => CUT_SHORT.into(),
            None => "a device no longer offers them".into(),
        }
    }

    /// What kept this audit from testing the finding, unless the baseline's audit had that failure too.
    pub fn obstacle(&self, key: &FindingKey) -> Option<String> {
        if self.coverages().any(|coverage| coverage.cut_short) {
            return Some(CUT_SHORT.into());
        }
        let is_needed = |kind: &&ObjectKind| {
            kind.creator() == key.function
                || kind.functions().iter().any(|function| function.name() == key.function)
        };
        if let Some(kind) = self.lost.iter().find(is_needed) {
            return Some(format!("it needs the {}", kind.name()));
        }
        let names = |query: &str| key.queries().any(|own| own == query);
        let is_same_call =
            |function: &str, case: &str| key.query.is_empty() && key.function == function && key.case == case;
        let is_its_call = |call: &DriverCall| match call.query() {
            Some(query) => names(&Query::name_of(query)),
            None => is_same_call(call.function(), &call.arguments()),
        };
        if self.coverages().flat_map(|coverage| &coverage.out_of_resources).any(is_its_call) {
            return Some("the driver ran out of resources".into());
        }
        let blocks = |other: &&FindingKey| {
            (is_same_call(&other.function, &other.case) || names(&other.query)) && !self.baseline.knows(other)
        };
        let obstacle = self.coverages().flat_map(|coverage| &coverage.obstacles).find(blocks)?;
        Some(format!("{obstacle} is in the way"))
    }

    /// Why this kind of audit may not show what the baseline's did.
    pub fn why_not_observable(&self, key: &FindingKey) -> Option<&'static str> {
        let view = &self.results.selection.scope.view;
        if self.earlier.iter().any(|earlier| earlier.scope.view != *view) {
            return Some(match view.as_str() {
                AuditScope::RAW_VIEW => "the baseline is of a view or a dump",
                AuditScope::DUMP_VIEW => "a dump may not show it",
                _ => "the clamp may hide it",
            });
        }
        let has_no_icd_file =
            !self.sections.is_empty() && self.sections.iter().all(|section| section.icd_file.is_none());
        if has_no_icd_file && key.function == LoaderStep::ExactName.function() {
            return Some("the library was named without its .icd file");
        }
        None
    }

    pub fn was_tried(&self, key: &FindingKey) -> bool {
        if !key.query.is_empty() {
            return key
                .queries()
                .all(|query| self.sections.iter().any(|section| section.has_tried(query, &key.rule)));
        }
        // Every whole sweep looks for these.
        if key.is_about_starting()
            || key.case.is_empty()
            || [MISSING_ENTRY_POINT.id, REFUSED_BY_LOADER.id].contains(&&*key.rule)
        {
            return true;
        }
        // No longer claiming an object is a fix for failing to make it.
        let is_withdrawn = |&kind: &ObjectKind| {
            DriverCall::Make(kind).arguments() == key.case
                && self.coverages().all(|coverage| !coverage.possible.contains(&kind))
        };
        self.coverages().any(|coverage| coverage.called(key)) || ObjectKind::ALL.iter().any(is_withdrawn)
    }
}
