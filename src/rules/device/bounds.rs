//! All that the rules require of one query, broken or not. A rule states its requirement only when it
//! is broken, so each is found by giving the rules wrong answers in place of the real one.

use super::{Breach, check_device, check_platform, requirement as c};
use crate::event::Severity;
use crate::spec::types::Element;
use crate::spec::{Function, NameVersion, Query, Snapshot, Value};
use std::collections::BTreeSet;

/// As C conditions: the errors that an audit of this device would report for `row`, whatever its answer.
pub fn requirements_of(row: &Query, platform: &Snapshot, device: &Snapshot) -> BTreeSet<String> {
    let is_platform_query = row.function == Function::Platform;
    let judge = |answers: &Snapshot| {
        if is_platform_query { check_platform(answers, &[]) } else { check_device(platform, answers) }
    };
    let mut answers = if is_platform_query { platform.clone() } else { device.clone() };
    // A disagreement that is already there is another finding, and may be fixed in the other query.
    let mut separate = judge(&answers);
    separate.retain(|breach| breach.finding.queries.len() > 1 || breach.finding.severity != Severity::Error);
    let mut requirements = BTreeSet::new();
    for value in wrong_answers(row) {
        answers.insert(row.value, Ok(value));
        for breach in judge(&answers) {
            let is_error = breach.finding.severity == Severity::Error;
            let blames_row = breach.finding.queries.first() == Some(&row.value);
            let is_separate = separate.iter().any(|known| known.requirement == breach.requirement);
            if is_error && blames_row && !is_separate {
                requirements.insert(while_offered(breach));
            }
        }
    }
    requirements
}

/// A fix may also drop the extension that provides the rule's other query.
fn while_offered(breach: Breach) -> String {
    let mut requirement = breach.requirement;
    for &query in breach.finding.queries.iter().skip(1) {
        if let Some(row) = Query::by_value(query)
            && !row.extensions.is_empty()
        {
            requirement = c::implies(&c::is_offered(row), &requirement);
        }
    }
    requirement
}

/// Between them, these break every rule that a value of the type can break.
fn wrong_answers(row: &Query) -> Vec<Value> {
    match (row.ty.element, row.ty.scalar_width()) {
        (Element::Int { .. }, Some(width)) => {
            let all_bits = u64::MAX >> (64 - 8 * width);
            (0..8 * width).map(|bit| 1 << bit).chain([0, all_bits]).map(Value::Int).collect()
        }
        (Element::Int { .. }, None) => vec![Value::Ints(Vec::new())],
        (Element::Char, _) => {
            ["", "x,x", "FULL_PROFILE", "OpenCL 9.9 x", "OpenCL C 9.9 x"].map(Value::text).into()
        }
        (Element::NameVersion, _) => {
            let entry = NameVersion { name: "x".into(), version: 0 };
            vec![Value::Named(vec![entry.clone(), entry])]
        }
        (Element::Opaque(_), _) => Vec::new(),
    }
}

#[cfg(test)]
pub(super) mod tests;
