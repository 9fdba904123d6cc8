//! The identity of a finding, across audits.

use super::call::{DriverCall, Fault, Offer, or_null};
use crate::event::Severity;
use crate::rules::catalog::BUFFER_REFUSED;
use crate::spec::Query;
use serde::{Deserialize, Serialize};

/// What makes two findings the same. Device names, driver versions and values are left out, as
/// they differ between the machines and the builds that share a baseline.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FindingKey {
    pub platform: String,
    pub rule: String,
    pub severity: Severity,
    pub function: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub query: String,
    /// The other queries of a comparison, or the arguments of a call that is no query.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub case: String,
}

impl FindingKey {
    pub fn of(platform: &str, fault: &Fault) -> Self {
        let call = &fault.step.call;
        let mut query = call.query().map(Query::name_of).unwrap_or_default();
        let case = match call {
            // A function that refuses an unusual size probe does so for any query, so none is named.
            DriverCall::Query(ask)
                if fault.rule == BUFFER_REFUSED.id && !ask.offer.buffer && ask.offer != Offer::PROBE =>
            {
                query.clear();
                format!("{}, NULL, {}", ask.offer.size, or_null(ask.offer.size_ret, "&size"))
            }
            DriverCall::Query(_) => {
                let related: Vec<String> = fault.related.iter().map(|&query| Query::name_of(query)).collect();
                related.join(", ")
            }
            DriverCall::Binaries { null_entries: true, .. } => "NULL entries".into(),
            DriverCall::Binaries { null_entries: false, .. } => String::new(),
            _ => call.arguments(),
        };
        Self {
            platform: platform.into(),
            rule: fault.rule.clone(),
            severity: fault.severity,
            function: call.function().into(),
            query,
            case,
        }
    }

    /// Whether they differ in severity at most.
    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { severity: self.severity, ..other.clone() }
    }

    /// The query at fault, and those that it is compared with.
    pub fn queries(&self) -> impl Iterator<Item = &str> {
        let names = self.case.split(", ").filter(|name| name.starts_with("CL_")).chain([&*self.query]);
        names.filter(|_| !self.query.is_empty())
    }

    /// Whether it has the function and the arguments of `call`.
    pub fn names_call(&self, call: &DriverCall) -> bool {
        call.function() == self.function && call.arguments() == self.case
    }

    /// A driver that dies while it starts has no platform, so the finding has its library's name.
    pub fn is_about_starting(&self) -> bool {
        self.names_call(&DriverCall::Load) || self.names_call(&DriverCall::List)
    }

    /// Whether it is about an info function as a whole. A key may come from a file, so only the name tells.
    pub fn is_about_an_info_function(&self) -> bool {
        self.query.is_empty() && self.function.contains("Info")
    }
}

impl std::fmt::Display for FindingKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let arguments: Vec<&str> =
            [&*self.query, &*self.case].into_iter().filter(|part| !part.is_empty()).collect();
        write!(f, "{}[{}] {}({})", self.severity.name(), self.rule, self.function, arguments.join(", "))
    }
}
