//! A baseline in memory, and how an audit updates it.

use super::record::Comment;
use super::tested::Tested;
use crate::audit::key::FindingKey;
use crate::audit::object_kind::ObjectKind;
use crate::audit::results::AuditResults;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Baseline {
    pub(super) findings: BTreeSet<FindingKey>,
    pub(super) tested: Vec<Tested>,
    pub(super) comments: Vec<Comment>,
}

impl Baseline {
    /// Whether it has this finding, at this severity or a higher one: a release may lower it.
    pub fn knows(&self, found: &FindingKey) -> bool {
        self.findings.iter().any(|known| found.severity >= known.severity && known.is_like(found))
    }

    /// A baseline that does not name its settings is taken to have those of the audit that rewrites it.
    /// Otherwise no fixed finding could leave it, and the fault's return would pass.
    pub fn adopt_scope(&mut self, results: &AuditResults) {
        let audited = Tested::by(results);
        for mut earlier in std::mem::take(&mut self.tested) {
            let has_its_devices = |now: &Tested| {
                now.platform == earlier.platform
                    && now.count(ObjectKind::Device) >= earlier.count(ObjectKind::Device)
            };
            if earlier.deduced && audited.iter().any(has_its_devices) {
                earlier.scope = results.selection.scope.clone();
            }
            self.add(earlier);
        }
    }

    /// Takes the report's findings in place of its own, except those in `not_looked_for`.
    pub fn update(&mut self, results: &AuditResults, not_looked_for: Vec<FindingKey>) {
        let found = results.entries().map(|(_, entry)| entry.key.clone());
        self.findings = not_looked_for.into_iter().chain(found).collect();
        for tested in Tested::by(results) {
            self.add(tested);
        }
    }

    /// What was once tested stays required, so that a bad run cannot weaken the baseline.
    pub(super) fn add(&mut self, tested: Tested) {
        let Some(earlier) = self.tested.iter_mut().find(|earlier| earlier.is_like(&tested)) else {
            self.tested.push(tested);
            return;
        };
        earlier.deduced &= tested.deduced;
        earlier.devices_left_out = tested.devices_left_out;
        for (name, count) in tested.objects {
            let most = earlier.objects.entry(name).or_default();
            *most = count.max(*most);
        }
    }
}
