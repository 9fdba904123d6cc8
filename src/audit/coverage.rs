//! What an audit got to test on one platform or device. A finding that does not occur is gone only
//! if it was looked for.

use super::call::DriverCall;
use super::key::FindingKey;
use super::object_kind::ObjectKind;
use super::plan::Test;
use crate::rules::catalog::{CRASH, HANG, REFUSED_QUERY, UNLISTED_ANSWER};
use crate::spec::Query;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Coverage {
    /// What was planned.
    pub tests: Vec<Test>,
    /// The objects that the device says it can make.
    pub possible: BTreeSet<ObjectKind>,
    pub attempted: BTreeSet<ObjectKind>,
    /// The objects that could not be made, each with its finding, whether or not that is reported.
    pub failed: Vec<(ObjectKind, FindingKey)>,
    /// Likewise the other calls that crashed, hung or were refused.
    pub obstacles: Vec<FindingKey>,
    /// The calls that the driver had no resources for.
    pub out_of_resources: Vec<DriverCall>,
    /// The sweep did not reach its end.
    pub cut_short: bool,
}

impl Coverage {
    pub fn note_finding(&mut self, call: &DriverCall, key: &FindingKey) {
        match call {
            DriverCall::Make(kind) => self.failed.push((*kind, key.clone())),
            DriverCall::Load | DriverCall::List => self.cut_short = true,
            _ if [CRASH.id, HANG.id, REFUSED_QUERY.id].contains(&&*key.rule) => {
                self.obstacles.push(key.clone())
            }
            _ => {}
        }
    }

    pub fn made(&self, kind: ObjectKind) -> bool {
        matches!(kind, ObjectKind::Platform | ObjectKind::Device)
            || (self.attempted.contains(&kind) && self.failed.iter().all(|(failed, _)| *failed != kind))
    }

    /// Whether a test needed it, and did not get it.
    pub fn missed(&self, kind: ObjectKind) -> bool {
        let needs_it = |test: &Test| matches!(test, Test::Query(ask, ..) if ask.subject == kind);
        !self.made(kind) && self.tests.iter().any(needs_it)
    }

    /// Whether the query was tried in a way that can break `rule`.
    pub fn asked(&self, query: &str, rule: &str) -> bool {
        // These show in the one probe of a query that the driver does not claim to have.
        let needs_only_a_probe = [UNLISTED_ANSWER.id, REFUSED_QUERY.id, CRASH.id, HANG.id].contains(&rule);
        let tries_it = |test: &Test| match test {
            Test::Query(ask, ..) => self.made(ask.subject) && Query::name_of(ask.name) == query,
            Test::Unlisted(ask) => needs_only_a_probe && Query::name_of(ask.name) == query,
            _ => false,
        };
        self.tests.iter().any(tries_it)
    }

    /// For a finding that names no query: whether its call was made.
    pub fn called(&self, key: &FindingKey) -> bool {
        let was_attempted = |&kind: &ObjectKind| key.names_call(&DriverCall::Make(kind));
        let makes_the_call = |test: &Test| match test {
            Test::Query(ask, ..) => self.made(ask.subject) && ask.function.name() == key.function,
            Test::Devices(test) => key.names_call(&DriverCall::Devices(test.call)),
            Test::Context(case, _) => key.names_call(&DriverCall::Context(case.clone())),
            _ => false,
        };
        self.attempted.iter().any(was_attempted) || self.tests.iter().any(makes_the_call)
    }
}
