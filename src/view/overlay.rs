//! Lays a profile over the hardware's answers.

use super::draft::Draft;
use super::{Policy, ProfileMode};
use crate::spec::combine::stricter;
use crate::spec::query::Combine;
use crate::spec::table::{CL_DEVICE_OPENCL_C_VERSION, CL_PLATFORM_NAME};
use crate::spec::{Answers, Function, Level, Query, Snapshot, Value, text};

/// A profile's answers for one function.
pub struct Overlay<'a> {
    policy: &'a Policy,
    pub answers: Snapshot,
    version: Option<crate::spec::Version>,
    extensions: Option<Vec<String>>,
}

impl<'a> Overlay<'a> {
    /// `profile` is `None` for a platform or device that does not carry it.
    pub fn new(
        policy: &'a Policy,
        profile: Option<&Snapshot>,
        function: Function,
        version: u32,
        extensions: u32,
    ) -> Self {
        let mut answers = profile.cloned().unwrap_or_default();
        answers.retain(|&query, _| Query::by_value(query).is_some_and(|row| row.function == function));
        Self { policy, version: answers.version(version), extensions: answers.words(extensions), answers }
    }

    pub fn is_exact(&self) -> bool {
        self.policy.profile_mode == ProfileMode::Exact
    }

    /// The profile's level; the hardware's where the profile is silent.
    pub fn level(&self, real: &Level) -> Level {
        Level {
            version: self.version.or(real.version),
            extensions: self
                .extensions
                .as_ref()
                .map_or_else(|| real.extensions.clone(), |names| names.iter().cloned().collect()),
        }
    }

    /// The level that the clamp starts from.
    pub fn start(&self, real: &Level) -> Level {
        let mut level = self.level(real);
        if !self.is_exact() {
            level.version = level.version.min(real.version);
            level.extensions.retain(|name| real.lists(name));
        }
        level
    }

    /// The answers that nothing may change afterwards.
    pub fn verbatim(&self) -> Snapshot {
        let mut answers = self.answers.clone();
        // In restrict mode an error from a dump is that driver's fault, but one from `set` is meant.
        answers.retain(|query, answer| {
            self.policy.is_verbatim() || (answer.is_err() && self.policy.set.contains_key(query))
        });
        answers
    }

    /// Returns how the profile exceeds the hardware.
    pub fn apply(&self, draft: &mut Draft<'_>) -> Vec<String> {
        if self.is_exact() {
            draft.changes.extend(self.answers.clone());
            return Vec::new();
        }
        // Applications that know a platform by its name go on to parse its version's text.
        let names_platform =
            self.policy.profile_answers().is_some_and(|all| all.contains_key(&CL_PLATFORM_NAME));
        let has_text = |row: &Query| {
            let is_c = row.value == CL_DEVICE_OPENCL_C_VERSION;
            is_c || self.answers.words(row.value).is_some_and(|words| words.len() > 2)
        };
        let mut excess = Vec::new();
        for (row, wanted) in self
            .answers
            .iter()
            .filter_map(|(&query, answer)| Some((Query::by_value(query)?, answer.as_ref().ok()?)))
        {
            match (row.combine, draft.value(row.value)) {
                (Combine::Identity, _) => draft.put(row.value, wanted.clone()),
                // The clamp then sets the number, and keeps the profile's text.
                (Combine::Clamp, Some(_))
                    if self.answers.version(row.value).is_some() && (names_platform || has_text(row)) =>
                {
                    draft.put(row.value, wanted.clone())
                }
                (Combine::Clamp | Combine::Never, _) | (_, None) => {}
                (_, Some(hardware)) => {
                    let both = stricter(row, &hardware, wanted);
                    let covered = if row.combine == Combine::Physical {
                        hardware == *wanted
                    } else {
                        stricter(row, wanted, &hardware) == *wanted
                    };
                    if !covered {
                        excess.push(describe_excess(row, wanted, &hardware));
                    }
                    draft.put(row.value, both);
                }
            }
        }
        excess
    }
}

fn describe_excess(row: &Query, wanted: &Value, hardware: &Value) -> String {
    let (wanted, hardware) = (text::render(row.ty, wanted), text::render(row.ty, hardware));
    // Lists and flag names would bury the limits.
    match wanted.len() + hardware.len() {
        0..60 => format!("{} {wanted} (here {hardware})", row.name),
        _ => row.name.into(),
    }
}
