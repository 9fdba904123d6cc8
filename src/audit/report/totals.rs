//! The counts that end a section or a report.

use crate::audit::baseline::Comparison;
use crate::audit::results::AuditResults;
use crate::audit::section::Section;
use crate::event::Severity;
use crate::spec::text::counted;

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Totals {
    calls: usize,
    errors: usize,
    warnings: usize,
    notes: usize,
    /// In the baseline, and not counted above.
    known: usize,
    /// Of the whole report only.
    #[serde(skip)]
    pub untested: usize,
}

impl Totals {
    pub fn of_report(results: &AuditResults, comparison: &Comparison) -> Self {
        Self { untested: comparison.untested.len(), ..Self::of(&results.sections) }
    }

    pub fn of<'a>(sections: impl IntoIterator<Item = &'a Section>) -> Self {
        let mut totals = Self::default();
        for section in sections {
            totals.calls += section.calls;
            for entry in &section.entries {
                match entry.key.severity {
                    _ if entry.known => totals.known += 1,
                    Severity::Error => totals.errors += 1,
                    Severity::Warning => totals.warnings += 1,
                    Severity::Note => totals.notes += 1,
                }
            }
        }
        totals
    }
}

impl std::fmt::Display for Totals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let count = |number: usize, noun| counted(number as u64, noun);
        write!(
            f,
            "{}, {}, {}",
            count(self.errors, "error"),
            count(self.warnings, "warning"),
            count(self.notes, "note")
        )?;
        if self.known > 0 {
            write!(f, ", {} known", self.known)?;
        }
        if self.calls > 0 {
            write!(f, " in {}", count(self.calls, "call"))?;
        }
        if self.untested > 0 {
            write!(f, "; {} not tested", self.untested)?;
        }
        Ok(())
    }
}
