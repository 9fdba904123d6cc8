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
                *match entry.key.severity {
                    _ if entry.known => &mut totals.known,
                    Severity::Error => &mut totals.errors,
                    Severity::Warning => &mut totals.warnings,
                    Severity::Note => &mut totals.notes,
                } += 1;
            }
        }
        totals
    }
}

impl std::fmt::Display for Totals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counts = [(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")];
        let mut parts: Vec<String> = counts.map(|(count, noun)| counted(count as u64, noun)).into();
        parts.extend((self.known > 0).then(|| format!("{} known", self.known)));
        let calls = if self.calls > 0 {
            format!(" in {}", counted(self.calls as u64, "call"))
        } else {
            String::new()
        };
        write!(f, "{}{calls}", parts.join(", "))?;
        if self.untested > 0 {
            write!(f, "; {} not tested", self.untested)?;
        }
        Ok(())
    }
}
