//! Known findings and what was tested to find them, so that CI fails only on a new error or on
//! something that can no longer be tested.

mod compare;
mod file;
mod platform;
mod scope;

pub use compare::{Comparison, Untested};
pub use scope::{AuditScope, UserSelection};

use super::object_kind::ObjectKind;
use super::report::Report;
use crate::event::Severity;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What makes two findings the same. Device names, driver versions and values are left out, as
/// they differ between the machines and the builds that share a baseline.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FindingKey {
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

impl FindingKey {
    /// Whether they differ in severity at most.
    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { severity: self.severity, ..other.clone() }
    }

    /// The query at fault, and those that it is compared with.
    pub fn queries(&self) -> impl Iterator<Item = &str> {
        let names = self.case.split(", ").filter(|name| name.starts_with("CL_")).chain([&*self.query]);
        names.filter(|_| !self.query.is_empty())
    }

    /// A driver that dies while it starts has no platform, so the finding has its library's name.
    fn is_about_starting(&self) -> bool {
        use super::call::DriverCall;
        [DriverCall::Load, DriverCall::List]
            .iter()
            .any(|call| call.function() == self.function && call.arguments() == self.case)
    }
}

impl std::fmt::Display for FindingKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let arguments: Vec<&str> =
            [&*self.query, &*self.case].into_iter().filter(|part| !part.is_empty()).collect();
        write!(f, "{}[{}] {}({})", self.severity.name(), self.rule, self.function, arguments.join(", "))
    }
}

/// What an audit tested on the platforms of one name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tested {
    pub platform: String,
    #[serde(flatten)]
    pub scope: AuditScope,
    /// How many platforms and devices, and on how many devices each other kind of object.
    pub objects: BTreeMap<String, usize>,
    /// How many more devices were found, which the settings left out.
    #[serde(default, skip_serializing_if = "is_default")]
    devices_left_out: usize,
    /// From a baseline that had no such record. It names only the platform and devices, and its scope is a guess.
    #[serde(default, skip_serializing_if = "is_default")]
    deduced: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Tested {
    /// One for each platform name.
    pub fn by(report: &Report) -> Vec<Self> {
        let mut all: BTreeMap<&str, Self> = BTreeMap::new();
        for section in report.sections.iter().filter(|section| !section.is_broken_driver()) {
            let tested = all.entry(&section.platform).or_insert_with(|| Self {
                platform: section.platform.clone(),
                scope: report.selection.scope.clone(),
                devices_left_out: report.selection.count_hidden(&section.platform, ObjectKind::Device),
                ..Self::default()
            });
            let made =
                section.coverage.attempted.iter().copied().filter(|&subject| section.coverage.made(subject));
            for subject in
                made.filter(|&subject| subject != ObjectKind::HostMemory).chain([section.subject()])
            {
                *tested.objects.entry(subject.name().into()).or_default() += 1;
            }
        }
        all.into_values().collect()
    }

    fn count(&self, subject: ObjectKind) -> usize {
        self.objects.get(subject.name()).copied().unwrap_or(0)
    }

    fn is_like(&self, other: &Self) -> bool {
        self.platform == other.platform && self.scope == other.scope
    }
}

#[derive(Default)]
pub struct Baseline {
    findings: BTreeSet<FindingKey>,
    tested: Vec<Tested>,
    comments: Vec<file::Comment>,
}

impl Baseline {
    /// Whether it has this finding, at this severity or a higher one: a release may lower it.
    pub fn knows(&self, found: &FindingKey) -> bool {
        self.findings.iter().any(|known| found.severity >= known.severity && known.is_like(found))
    }

    /// A baseline that does not name its settings is taken to have those of the audit that rewrites it.
    /// Otherwise no fixed finding could leave it, and the fault's return would pass.
    pub fn adopt_scope(&mut self, report: &Report) {
        let audited = Tested::by(report);
        for mut earlier in std::mem::take(&mut self.tested) {
            let has_its_devices = |now: &Tested| {
                now.platform == earlier.platform
                    && now.count(ObjectKind::Device) >= earlier.count(ObjectKind::Device)
            };
            if earlier.deduced && audited.iter().any(has_its_devices) {
                earlier.scope = report.selection.scope.clone();
            }
            self.add(earlier);
        }
    }

    /// Takes the report's findings in place of its own, except those in `not_looked_for`.
    pub fn update(&mut self, report: &Report, not_looked_for: Vec<FindingKey>) {
        let found = report.entries().map(|(_, entry)| entry.key.clone());
        self.findings = not_looked_for.into_iter().chain(found).collect();
        Tested::by(report).into_iter().for_each(|tested| self.add(tested));
    }

    /// What was once tested stays required, so that a bad run cannot weaken the gate.
    fn add(&mut self, tested: Tested) {
        let Some(earlier) = self.tested.iter_mut().find(|earlier| earlier.is_like(&tested)) else {
            return self.tested.push(tested);
        };
        earlier.deduced &= tested.deduced;
        earlier.devices_left_out = tested.devices_left_out;
        for (name, count) in tested.objects {
            let most = earlier.objects.entry(name).or_default();
            *most = count.max(*most);
        }
    }
}
