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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rule_and_the_query_must_both_match_in_full() {
        let mute = Mute::new("driver-wrong-size", "CL_DEVICE_VENDOR");
        assert!(mute.matches("driver-wrong-size", "CL_DEVICE_VENDOR"));
        assert!(!mute.matches("driver-wrong-size", "CL_DEVICE_VENDOR_ID"));
        assert!(!mute.matches("driver-wrong-value", "CL_DEVICE_VENDOR"));
    }

    #[test]
    fn stars_match_anything_in_any_letter_case() {
        let mute = Mute::new("APP-*", "*_nv");
        assert!(mute.matches("app-query-hidden", "CL_DEVICE_WARP_SIZE_NV"));
        assert!(!mute.matches("driver-wrong-size", "CL_DEVICE_WARP_SIZE_NV"));
    }

    #[test]
    fn only_a_lone_star_matches_a_call_without_a_query() {
        assert!(Mute::new("app-no-output", "*").matches("app-no-output", ""));
        assert!(!Mute::new("app-no-output", "CL_*").matches("app-no-output", ""));
    }
}
