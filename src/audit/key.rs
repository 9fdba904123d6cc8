//! The identity of a finding, across audits.

use super::call::DriverCall;
use crate::event::Severity;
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
    /// Whether they differ in severity at most.
    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { severity: self.severity, ..other.clone() }
    }

    /// The query at fault, and those that it is compared with.
    pub fn queries(&self) -> impl Iterator<Item = &str> {
        let names = self.case.split(", ").filter(|name| name.starts_with("CL_")).chain([&*self.query]);
        names.filter(|_| !self.query.is_empty())
    }

    /// A driver that dies while it starts has no platform, so the finding has its library's name.
    pub fn is_about_starting(&self) -> bool {
        [DriverCall::Load, DriverCall::List]
            .iter()
            .any(|call| call.function() == self.function && call.arguments() == self.case)
    }
}

impl std::fmt::Display for FindingKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let arguments: Vec<&str> =
            [&*self.query, &*self.case].into_iter().filter(|part| !part.is_empty()).collect();
        write!(f, "{}[{}] {}({})", self.severity.name(), self.rule, self.function, arguments.join(", "))
    }
}
