//! The weakest common device: what runs on it runs on every member of a fleet.

use super::facts::{self, DEVICE_LISTS, ExtensionLists, PLATFORM_LISTS};
use super::{Profile, keys};
use crate::spec::features::{FEATURES, Feature};
use crate::spec::query::Combine;
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{
    Answer, Answers, Function, Level, NameVersion, Query, Snapshot, Value, combine, extensions,
};
use std::collections::{BTreeMap, BTreeSet};

/// Each version string, and the query that repeats its number.
const VERSIONS: [(u32, u32); 3] = [
    (CL_PLATFORM_VERSION, CL_PLATFORM_NUMERIC_VERSION),
    (CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION),
    (CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR),
];

/// The result does not depend on the order of `profiles`.
pub fn intersect(profiles: &[Profile]) -> (Profile, Vec<String>) {
    let members: Vec<&Snapshot> = profiles.iter().map(|profile| &profile.answers).collect();
    let mut common = Common { members: &members, answers: Snapshot::new(), notices: Vec::new() };
    for row in keys::all() {
        common.add(row);
    }
    common.intersect_extensions(PLATFORM_LISTS);
    common.intersect_extensions(DEVICE_LISTS);
    common.reconcile_versions();
    common.remove_features();
    common.remove_unavailable_queries();
    (Profile { answers: common.answers }, common.notices)
}

struct Common<'a> {
    members: &'a [&'a Snapshot],
    answers: Snapshot,
    notices: Vec<String>,
}

impl Common<'_> {
    fn add(&mut self, row: &Query) {
        let stated: Vec<&Answer> = self.members.iter().filter_map(|member| member.get(&row.value)).collect();
        let Some(&first) = stated.first() else { return };
        let agreed = stated.iter().all(|&answer| answer == first);
        let answer = match row.combine {
            _ if agreed && stated.len() == self.members.len() => Some(first.clone()),
            Combine::Identity => self.replacement_identity(row).map(Ok),
            Combine::Physical if agreed => Some(first.clone()),
            Combine::Physical => {
                self.notices.push(format!("the devices differ in {}, so the result leaves it out", row.name));
                None
            }
            _ => strictest(row, &stated),
        };
        if let Some(answer) = answer {
            self.answers.insert(row.value, answer);
        }
    }

    /// What stands for an identity that the members do not share.
    fn replacement_identity(&self, row: &Query) -> Option<Value> {
        let embedded = || self.members.iter().any(|member| member.label(row.value) == "EMBEDDED_PROFILE");
        match row.value {
            CL_DEVICE_NAME => Some(Value::text(format!("Intersection of {} devices", self.members.len()))),
            CL_DEVICE_PROFILE | CL_PLATFORM_PROFILE if embedded() => Some(Value::text("EMBEDDED_PROFILE")),
            _ => None,
        }
    }

    fn intersect_extensions(&mut self, lists: ExtensionLists) {
        let stated: Vec<_> = self.members.iter().filter_map(|member| lists.names(member)).collect();
        if lists.string == CL_DEVICE_EXTENSIONS && (1..self.members.len()).contains(&stated.len()) {
            self.notices.push(
                "not every profile lists its extensions; the result has those common to the rest".into(),
            );
        }
        self.retain_extensions(lists, |name| stated.iter().all(|names| names.contains(name)));
    }

    fn retain_extensions(&mut self, lists: ExtensionLists, keep: impl Fn(&str) -> bool) {
        let names = self.answers.words(lists.string).unwrap_or_default();
        if !names.iter().all(|name| keep(name)) {
            let kept: Vec<String> = names.into_iter().filter(|name| keep(name)).collect();
            self.answers.insert(lists.string, Ok(Value::text(kept.join(" "))));
        }
        self.retain_named(lists.versioned, keep);
    }

    fn retain_named(&mut self, key: u32, keep: impl Fn(&str) -> bool) {
        if let Some(Ok(Value::Named(entries))) = self.answers.get_mut(&key) {
            entries.retain(|entry| keep(&entry.name));
        }
    }

    fn reconcile_versions(&mut self) {
        if let Some(lowest) = self.answers.version(CL_DEVICE_VERSION) {
            let version = self.shared_version(lowest);
            if version < lowest {
                self.notices.push(format!(
                    "the lowest version is {lowest}, but a 3.x device lacks what that version makes mandatory, \
                     so the result is OpenCL {version}"
                ));
                self.lower(CL_DEVICE_VERSION, version);
                self.lower(CL_DEVICE_OPENCL_C_VERSION, version);
                self.retain_extensions(DEVICE_LISTS, |name| extensions::lowest_version(name) <= version);
            }
        }
        for (string, numeric) in VERSIONS {
            if let (Some(version), Some(number)) = (self.answers.version(string), self.answers.int(numeric))
                && Version::unpack(number as u32) > version
            {
                self.answers.insert(numeric, Ok(Value::Int(version.pack().into())));
            }
        }
    }

    /// 3.0 made most of 2.x optional, so a 3.x device is not always a 2.x one, and never a 2.2 one.
    fn shared_version(&self, lowest: Version) -> Version {
        let newer: Vec<_> =
            self.members.iter().filter(|m| m.version(CL_DEVICE_VERSION) >= Some(V3_0)).collect();
        if lowest.major != 2 || newer.is_empty() {
            return lowest;
        }
        let all_have = |feature| newer.iter().all(|member| facts::has_feature(member, feature) == Some(true));
        let is_met =
            |version: &Version| FEATURES.iter().filter(|f| f.mandatory.contains(version)).all(all_have);
        [V2_1, V2_0].into_iter().filter(|version| *version <= lowest).find(is_met).unwrap_or(V1_2)
    }

    fn lower(&mut self, key: u32, version: Version) {
        if self.answers.version(key) > Some(version) {
            self.answers.insert(key, Ok(keys::version_string(key, version)));
        }
    }

    /// A member without a feature may not state its limits, and the others' must not stand in.
    fn remove_features(&mut self) {
        for feature in FEATURES {
            let has = |member: &&Snapshot| facts::has_feature(member, feature);
            let presence: BTreeSet<_> = self.members.iter().map(has).collect();
            if presence.contains(&Some(false)) && presence.len() > 1 {
                self.remove(feature);
            }
        }
    }

    fn remove(&mut self, feature: &Feature) {
        for row in feature.queries().filter_map(Query::by_value) {
            match self.answers.get_mut(&row.value) {
                Some(Ok(Value::Int(bits))) if row.value == feature.query => *bits &= !feature.bits,
                Some(Ok(value)) => *value = keys::absent_value(row),
                _ => {}
            }
        }
        self.retain_named(CL_DEVICE_OPENCL_C_FEATURES, |name| Some(name) != feature.c_macro);
        // A 1.2 device may list these without the query that reports the feature.
        let listed_by_all = |name: &str| {
            self.members.iter().all(|m| DEVICE_LISTS.names(m).is_some_and(|names| names.contains(name)))
        };
        let lost: Vec<&str> =
            feature.extensions.iter().copied().filter(|name| !listed_by_all(name)).collect();
        self.retain_extensions(DEVICE_LISTS, |name| !lost.contains(&name));
    }

    /// Drops the answers to queries that the common version and extensions do not have.
    fn remove_unavailable_queries(&mut self) {
        let device = Level::of_device(&self.answers);
        let platform = Level::of_platform(&self.answers).joined([&device]);
        let knows_extensions = self.answers.bytes(CL_DEVICE_EXTENSIONS).is_some();
        for row in keys::all() {
            let level = if row.function == Function::Platform { &platform } else { &device };
            let in_doubt = !knows_extensions && !row.extensions.is_empty();
            let stated_by_all = self.members.iter().all(|member| member.contains_key(&row.value));
            if !(level.permits(row) || in_doubt || stated_by_all) {
                self.answers.remove(&row.value);
            }
        }
    }
}

fn strictest(row: &Query, stated: &[&Answer]) -> Option<Answer> {
    let mut values: Vec<&Value> = stated.iter().filter_map(|answer| answer.as_ref().ok()).collect();
    // A list keeps the order of the first value, so that must not be the caller's choice.
    values.sort_by_cached_key(|value| (matches!(value, Value::Bytes(_)), value.encode(row.ty)));
    let Some((&first, rest)) = values.split_first() else {
        let errors = stated.iter().filter_map(|answer| answer.as_ref().err());
        return Some(Err(*errors.max_by_key(|status| status.0)?));
    };
    if values.len() < stated.len() && matches!(row.combine, Combine::Mask | Combine::Common) {
        return Some(Ok(keys::absent_value(row)));
    }
    Some(Ok(rest.iter().fold(first.clone(), |own, other| stricter(row, own, other))))
}

/// [`combine::stricter`], and the cases that it leaves to the clamp.
fn stricter(row: &Query, own: Value, other: &Value) -> Value {
    match (&own, other, keys::version_prefix(row.value)) {
        _ if own == *other => own,
        (Value::Text(a), Value::Text(b), Some(prefix)) => {
            let versions = [a, b].into_iter().filter_map(|string| Some(Version::split(string, prefix)?.0));
            versions.min().map_or(own, |lowest| keys::version_string(row.value, lowest))
        }
        (Value::Int(a), Value::Int(b), _) if row.combine == Combine::Clamp => Value::Int(*a.min(b)),
        (Value::Named(a), Value::Named(b), _) => Value::Named(common_entries(row, a, b)),
        _ => combine::stricter(row, &own, other),
    }
}

/// The entries of both lists, each at the lower of its two versions.
fn common_entries(row: &Query, own: &[NameVersion], other: &[NameVersion]) -> Vec<NameVersion> {
    let repeats_names = matches!(row.value, CL_DEVICE_OPENCL_C_ALL_VERSIONS | CL_DEVICE_ILS_WITH_VERSION);
    let key =
        |entry: &NameVersion| (entry.name.clone(), repeats_names.then(|| Version::unpack(entry.version)));
    let theirs: BTreeMap<_, _> = other.iter().map(|entry| (key(entry), entry.version)).collect();
    let mut common = Vec::new();
    for entry in own {
        if let Some(&version) = theirs.get(&key(entry)) {
            common.push(NameVersion { name: entry.name.clone(), version: entry.version.min(version) });
        }
    }
    common
}
