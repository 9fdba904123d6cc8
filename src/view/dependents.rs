//! When a view takes something away, what depends on it must go too: extensions, features and
//! versions of OpenCL C.

use super::draft::Draft;
use crate::spec::features::{EXTENSION_MACROS, FEATURES, Feature};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Level, Query, Value, Version, extensions};

/// Hides each extension whose version or prerequisite was there `before` and has been taken away.
pub fn drop_orphans(shown: &mut Level, before: &Level) {
    loop {
        let now = shown.clone();
        shown.extensions.retain(|name| !is_orphan(name, &now, before));
        if *shown == now {
            return;
        }
    }
}

fn is_orphan(extension: &str, now: &Level, before: &Level) -> bool {
    if now.version < before.version && now.below(extensions::lowest_version(extension)) {
        return true;
    }
    extensions::prerequisites(extension, now.version).any(|needed| before.lists(needed) && !now.lists(needed))
}

/// Switches off all that goes with each feature that the view takes away, and returns those.
pub fn follow_features(draft: &mut Draft<'_>, shown: &mut Level, keep_level: bool) -> Vec<&'static Feature> {
    let before = shown.clone();
    let changes_anything = *shown != *draft.real || !draft.changes.is_empty();
    let mut absent = Vec::new();
    for feature in FEATURES {
        if changes_anything && is_taken_away(feature, draft, shown, &absent) {
            zero_queries(feature, draft);
            if !keep_level {
                shown.extensions.retain(|name| !feature.owns(name));
            }
            absent.push(feature);
        }
    }
    drop_orphans(shown, &before);
    if shown.at_least(V3_0) {
        drop_feature_macros(draft, shown, &absent);
    }
    absent
}

/// Below its version a feature has no query left to rewrite, unless an extension keeps one.
fn is_visible(feature: &Feature, shown: &Level) -> bool {
    !feature.extensions.is_empty()
        || feature.queries().filter_map(Query::by_value).any(|row| shown.permits(row))
}

/// `absent` holds the features that are already taken away.
fn is_taken_away(feature: &Feature, draft: &Draft<'_>, shown: &Level, absent: &[&Feature]) -> bool {
    let hardware = draft.untouched();
    let changed = feature.queries().any(|query| draft.changes.contains_key(&query));
    let zeroed_by_profile =
        changed && feature.reported(draft) == Some(false) && feature.reported(&hardware) == Some(true);
    let lost_prerequisite = absent.iter().any(|gone| feature.needs.contains(&gone.name));
    if !is_visible(feature, shown) {
        return false;
    }
    if feature.present(draft, shown) && !lost_prerequisite && !zeroed_by_profile {
        return false;
    }
    changed || feature.present(&hardware, draft.real)
}

fn zero_queries(feature: &Feature, draft: &mut Draft<'_>) {
    for query in feature.queries() {
        let bits = if query == feature.query { feature.bits } else { u64::MAX };
        draft.edit(query, |value| match value {
            Value::Int(value) => Value::Int(value & !bits),
            Value::Named(_) => Value::Named(Vec::new()),
            Value::Text(_) => Value::text(""),
            other => other,
        });
    }
}

fn drop_feature_macros(draft: &mut Draft<'_>, shown: &Level, absent: &[&Feature]) {
    let mut hidden_prefixes = Vec::new();
    for &(prefix, extension) in EXTENSION_MACROS {
        if draft.real.lists(extension) && !shown.lists(extension) {
            hidden_prefixes.push(prefix);
        }
    }
    draft.retain_named(CL_DEVICE_OPENCL_C_FEATURES, |entry| {
        let lost_its_feature = absent.iter().any(|gone| gone.c_macro == Some(&entry.name));
        let lost_its_extension = hidden_prefixes.iter().any(|prefix| entry.name.starts_with(prefix));
        !lost_its_feature && !lost_its_extension
    });
}

/// Leaves only the versions of OpenCL C that the shown version and features allow.
pub fn follow_c_versions(draft: &mut Draft<'_>, shown: &Level, absent: &[&Feature]) {
    let Some(version) = shown.version else { return };
    let real_c = draft.untouched().version(CL_DEVICE_OPENCL_C_VERSION);
    let asked_c = draft.version(CL_DEVICE_OPENCL_C_VERSION);
    let lost_2_0 =
        version >= V3_0 && absent.iter().any(|gone| gone.mandatory.contains(&V2_0) && gone.c_macro.is_some());
    if shown.version == draft.real.version
        && asked_c == real_c
        && !lost_2_0
        && !draft.changes.contains_key(&CL_DEVICE_OPENCL_C_ALL_VERSIONS)
    {
        return;
    }
    let possible = |c: Version| c <= version && !(c == V2_0 && lost_2_0);
    draft.retain_named(CL_DEVICE_OPENCL_C_ALL_VERSIONS, |entry| possible(Version::unpack(entry.version)));
    let Some(asked_c) = asked_c else { return };
    let highest = match draft.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS) {
        // A 3.x driver says 1.2 where 2.0 is optional; a 2.x device must say 2.0.
        _ if version.major == 2 => Some(V2_0),
        Some(all) => all.iter().map(|entry| Version::unpack(entry.version)).filter(|&c| c <= asked_c).max(),
        None => None,
    };
    let c_version = highest.unwrap_or(asked_c.min(version));
    draft.write_version(CL_DEVICE_OPENCL_C_VERSION, OPENCL_C, c_version);
    draft.write_numeric(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, c_version, shown);
}
