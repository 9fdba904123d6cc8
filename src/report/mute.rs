//! One entry of the `mute` setting: `rule` or `rule:QUERY`, with `*` allowed in both.

use wildmatch::WildMatch;

#[derive(Clone, Debug)]
pub struct Mute {
    rule: WildMatch,
    query: WildMatch,
}

impl Mute {
    pub fn new(rule: &str, query: &str) -> Self {
        Self { rule: WildMatch::new_case_insensitive(rule), query: WildMatch::new_case_insensitive(query) }
    }

    pub fn matches(&self, rule: &str, query: &str) -> bool {
        self.rule.matches(rule) && self.query.matches(query)
    }
}
