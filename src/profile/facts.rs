//! What follows from a profile's answers. A profile may be partial, so each result may be unknown.

use crate::spec::features::Feature;
use crate::spec::table::*;
use crate::spec::{Answers, Level, Query, Snapshot};
use std::collections::BTreeSet;

/// The two queries that list one object's extensions.
#[derive(Clone, Copy)]
pub struct ExtensionLists {
    pub string: u32,
    pub versioned: u32,
}

pub const DEVICE_LISTS: ExtensionLists =
    ExtensionLists { string: CL_DEVICE_EXTENSIONS, versioned: CL_DEVICE_EXTENSIONS_WITH_VERSION };
pub const PLATFORM_LISTS: ExtensionLists =
    ExtensionLists { string: CL_PLATFORM_EXTENSIONS, versioned: CL_PLATFORM_EXTENSIONS_WITH_VERSION };

impl ExtensionLists {
    pub fn names(self, answers: &Snapshot) -> Option<BTreeSet<String>> {
        if let Some(names) = answers.words(self.string) {
            return Some(names.into_iter().collect());
        }
        let entries = answers.named(self.versioned)?;
        Some(entries.into_iter().map(|entry| entry.name).collect())
    }
}

pub fn has_feature(answers: &Snapshot, feature: &Feature) -> Option<bool> {
    let extensions = DEVICE_LISTS.names(answers);
    let knows_extensions = extensions.is_some();
    let level =
        Level { version: answers.version(CL_DEVICE_VERSION), extensions: extensions.unwrap_or_default() };
    if feature.tied && !knows_extensions {
        return feature.reported(answers);
    }
    let has_query = Query::by_value(feature.query).is_some_and(|row| level.permits(row));
    let present = feature.present(answers, &level);
    let is_known = present || feature.tied || !has_query || feature.reported(answers).is_some();
    is_known.then_some(present)
}
