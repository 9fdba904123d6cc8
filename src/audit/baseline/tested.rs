//! What an audit tested, which later audits must be able to test too.

use crate::audit::object_kind::ObjectKind;
use crate::audit::results::AuditResults;
use crate::audit::selection::AuditScope;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What an audit tested on the platforms of one name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tested {
    pub platform: String,
    #[serde(flatten)]
    pub scope: AuditScope,
    /// How many platforms and devices, and on how many devices each other kind of object.
    pub objects: BTreeMap<String, usize>,
    /// How many more devices were found, which the settings left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) devices_left_out: usize,
    /// From a baseline that had no such record. It names only the platform and devices, and its scope is a guess.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) deduced: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Tested {
    /// One for each platform name.
    pub fn by(results: &AuditResults) -> Vec<Self> {
        let mut all: BTreeMap<&str, Self> = BTreeMap::new();
        for section in results.sections.iter().filter(|section| !section.is_broken_driver()) {
            let tested = all.entry(&section.platform).or_insert_with(|| Self {
                platform: section.platform.clone(),
                scope: results.selection.scope.clone(),
                devices_left_out: results.selection.count_hidden(&section.platform, ObjectKind::Device),
                ..Self::default()
            });
            let mut kinds = section.coverage.attempted.clone();
            kinds.retain(|&kind| section.coverage.made(kind) && kind != ObjectKind::HostMemory);
            kinds.insert(section.kind());
            for kind in kinds {
                *tested.objects.entry(kind.name().into()).or_default() += 1;
            }
        }
        all.into_values().collect()
    }

    pub(super) fn count(&self, kind: ObjectKind) -> usize {
        self.objects.get(kind.name()).copied().unwrap_or(0)
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.platform == other.platform && self.scope == other.scope
    }
}
