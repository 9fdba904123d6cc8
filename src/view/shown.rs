//! A finished view, and the answers that the application gets through it.

use crate::spec::{Answer, Answers, Level, Query, Snapshot, Status};

/// How one platform's or device's answers differ from the driver's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub real: Level,
    pub shown: Level,
    /// What would be shown if the hardware covered the profile.
    pub wanted: Level,
    /// The answers that replace the driver's.
    pub changes: Snapshot,
    /// Whether queries that `shown` lacks are refused.
    pub refuses: bool,
}

impl View {
    pub(super) fn unchanged(real: Level) -> Self {
        Self { shown: real.clone(), wanted: real.clone(), real, changes: Snapshot::new(), refuses: false }
    }

    pub fn over<'a>(&'a self, driver: &'a dyn Answers) -> Shown<'a> {
        Shown { view: self, driver }
    }

    /// Stored answers as the application gets them, less the queries that it is refused.
    pub fn apply(&self, driver: &Snapshot) -> Snapshot {
        let mut answers = driver.clone();
        answers.retain(|&query, _| !self.refuses_query(query));
        answers.extend(self.changes.clone());
        answers
    }

    fn refuses_query(&self, query: u32) -> bool {
        self.refuses && Query::by_value(query).is_some_and(|row| !self.shown.permits(row))
    }
}

/// A driver's answers as the application gets them.
pub struct Shown<'a> {
    view: &'a View,
    driver: &'a dyn Answers,
}

impl Answers for Shown<'_> {
    fn answer(&self, query: u32) -> Option<Answer> {
        match self.view.changes.get(&query) {
            Some(changed) => Some(changed.clone()),
            None if self.view.refuses_query(query) => Some(Err(Status::INVALID_VALUE)),
            None => self.driver.answer(query),
        }
    }
}
