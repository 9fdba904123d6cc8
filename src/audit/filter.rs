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
        let matches = |pattern: &Mute| pattern.matches(&key.rule, &key.query);
        if self.mutes.iter().any(matches) {
            return false;
        }
        if !self.rules.is_empty() && !self.rules.iter().any(matches) {
            return false;
        }
        if self.queries.is_empty() || key.is_about_an_info_function() {
            return true;
        }
        self.queries.iter().any(|&query| key.queries().any(|name| name == Query::name_of(query)))
    }

    /// Whether the finding would show if it were there. One about a whole function may show only
    /// in queries that were left out.
    pub fn looks_for(&self, key: &FindingKey) -> bool {
        self.admits(key) && (self.queries.is_empty() || !key.query.is_empty())
    }

    /// Whether any of the queries needs such an object.
    pub fn needs(&self, kind: ObjectKind) -> bool {
        let needs_it = |row: &Query| match kind {
            ObjectKind::Platform => true,
            ObjectKind::Device => row.function != Function::Platform,
            _ => kind.functions().contains(&row.function),
        };
        self.queries.is_empty()
            || self.queries.iter().filter_map(|&query| Query::by_value(query)).any(needs_it)
    }
}
