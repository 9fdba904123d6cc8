//! What `--only` and `mute` leave.

use super::key::FindingKey;
use super::object_kind::ObjectKind;
use crate::report::Mute;
use crate::spec::{Function, Query};

pub struct Filter {
    pub rules: Vec<Mute>,
    pub queries: Vec<u32>,
    pub mutes: Vec<Mute>,
}

impl Filter {
    /// Whether the finding is reported.
    pub fn admits(&self, key: &FindingKey) -> bool {
        let matches =
            |patterns: &[Mute]| patterns.iter().any(|pattern| pattern.matches(&key.rule, &key.query));
        let names = |query: &u32| key.queries().any(|name| name == Query::name_of(*query));
        (self.rules.is_empty() || matches(&self.rules))
            && (self.queries.is_empty()
                || self.queries.iter().any(names)
                || (key.query.is_empty() && key.function.contains("Info")))
            && !matches(&self.mutes)
    }

    /// Whether the finding would show if it were there. A habit of a whole function may lie in other queries.
    pub fn looks_for(&self, key: &FindingKey) -> bool {
        self.admits(key) && (self.queries.is_empty() || !key.query.is_empty())
    }

    /// Whether any of the queries needs such an object.
    pub fn needs(&self, subject: ObjectKind) -> bool {
        let needs_it = |row: &Query| match subject {
            ObjectKind::Platform => true,
            ObjectKind::Device => row.function != Function::Platform,
            _ => subject.functions().contains(&row.function),
        };
        self.queries.is_empty()
            || self.queries.iter().filter_map(|&query| Query::by_value(query)).any(needs_it)
    }
}
