//! All that the rules require of one query, broken or not. A rule states its requirement only when it
//! is broken, so each is found by giving the rules wrong answers in place of the real one.

use super::{Breach, check_device, check_platform, requirement as c};
use crate::event::Severity;
use crate::spec::types::Element;
use crate::spec::{Function, NameVersion, Query, Snapshot, Value};
use std::collections::BTreeSet;

/// As C conditions: the errors that an audit of this device would report for `row`, whatever its answer.
pub fn requirements_of(row: &Query, platform: &Snapshot, device: &Snapshot) -> BTreeSet<String> {
    let is_platforms = row.function == Function::Platform;
    let judge = |answers: &Snapshot| match is_platforms {
        true => check_platform(answers, &[]),
        false => check_device(platform, answers),
    };
    let mut answers = if is_platforms { platform } else { device }.clone();
    let broken = judge(&answers);
    // A disagreement that is already there is another finding, and may be fixed in the other query.
    let is_apart = |breach: &Breach| {
        broken.iter().any(|known| {
            known.requirement == breach.requirement
                && (known.finding.queries.len() > 1 || known.finding.severity != Severity::Error)
        })
    };
    let mut requirements = BTreeSet::new();
    for value in wrong_answers(row) {
        answers.insert(row.value, Ok(value));
        let errors = judge(&answers).into_iter().filter(|breach| {
            breach.finding.severity == Severity::Error && breach.finding.queries.first() == Some(&row.value)
        });
        requirements.extend(errors.filter(|breach| !is_apart(breach)).map(while_offered));
    }
    requirements
}

/// The other query may go with its extension.
fn while_offered(breach: Breach) -> String {
    let others = breach.finding.queries.iter().skip(1).filter_map(|&query| Query::by_value(query));
    let optional = others.filter(|row| !row.extensions.is_empty());
    optional.fold(breach.requirement, |requirement, row| c::implies(&c::is_offered(row), &requirement))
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
