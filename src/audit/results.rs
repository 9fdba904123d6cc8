//! All that one audit found.

use super::section::{ReportEntry, Section};
use super::selection::{Audited, UserSelection};

pub struct AuditResults {
    pub audited: Audited,
    pub sections: Vec<Section>,
    /// Vendors that could not be audited.
    pub failures: Vec<String>,
    pub selection: UserSelection,
}

impl AuditResults {
    pub fn entries(&self) -> impl Iterator<Item = (&Section, &ReportEntry)> {
        self.sections.iter().flat_map(|section| section.entries.iter().map(move |entry| (section, entry)))
    }
}
