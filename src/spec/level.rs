//! A version and a set of extensions: together they decide which queries exist.

use super::{Answers, Query, Version, table};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Level {
    /// `None` if the version string does not parse. We never guess one.
    pub version: Option<Version>,
    pub extensions: BTreeSet<String>,
}

impl Level {
    pub fn of_platform(answers: &dyn Answers) -> Self {
        Self::read(answers, table::CL_PLATFORM_VERSION, table::CL_PLATFORM_EXTENSIONS)
    }

    pub fn of_device(answers: &dyn Answers) -> Self {
        Self::read(answers, table::CL_DEVICE_VERSION, table::CL_DEVICE_EXTENSIONS)
    }

    fn read(answers: &dyn Answers, version: u32, extensions: u32) -> Self {
        Self {
            version: answers.version(version),
            extensions: answers.words(extensions).into_iter().flatten().collect(),
        }
    }

    /// This level with the extensions of `others` too.
    pub fn joined<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut joined = self.clone();
        for other in others {
            joined.extensions.extend(other.extensions.iter().cloned());
        }
        joined
    }

    pub fn lists(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }

    pub fn at_least(&self, version: Version) -> bool {
        self.version.is_some_and(|own| own >= version)
    }

    pub fn below(&self, version: Version) -> bool {
        self.version.is_some_and(|own| own < version)
    }

    pub fn has_in_core(&self, query: &Query) -> bool {
        query.since.is_some_and(|since| self.at_least(since))
    }

    /// Whether a driver at this level must answer. In doubt, no.
    pub fn requires(&self, query: &Query) -> bool {
        self.has_in_core(query)
            || query.since == Some(super::version::V1_0)
            || query.extensions.iter().any(|extension| self.lists(extension))
    }

    /// Whether an application may ask. In doubt, yes.
    pub fn permits(&self, query: &Query) -> bool {
        let in_doubt = match query.since {
            Some(_) => self.version.is_none(),
            None => query.extensions.is_empty(),
        };
        in_doubt || self.requires(query)
    }
}
