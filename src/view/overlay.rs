//! Lays a profile over the hardware's answers.

use super::draft::Draft;
use super::{Policy, ProfileMode};
use crate::spec::combine::stricter;
use crate::spec::query::Combine;
use crate::spec::table::{CL_DEVICE_OPENCL_C_VERSION, CL_PLATFORM_NAME};
use crate::spec::{Answers, Function, Level, Query, Snapshot, Value, Version, text};

/// A profile's answers for one function.
pub struct Overlay<'a> {
    policy: &'a Policy,
    pub answers: Snapshot,
    version: Option<Version>,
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
        let extensions = match &self.extensions {
            Some(names) => names.iter().cloned().collect(),
            None => real.extensions.clone(),
        };
        Level { version: self.version.or(real.version), extensions }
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
        let mut excess = Vec::new();
        for (&query, answer) in &self.answers {
            let (Some(row), Ok(wanted)) = (Query::by_value(query), answer) else { continue };
            match (row.combine, draft.value(query)) {
                (Combine::Identity, _) => draft.put(query, wanted.clone()),
                // The clamp then sets the number.
                (Combine::Clamp, Some(_)) if self.supplies_version_text(query) => {
                    draft.put(query, wanted.clone())
                }
                (Combine::Clamp | Combine::Never, _) | (_, None) => {}
                (_, Some(hardware)) => {
                    if !covers(row, &hardware, wanted) {
                        excess.push(describe_excess(row, wanted, &hardware));
                    }
                    draft.put(query, stricter(row, &hardware, wanted));
                }
            }
        }
        excess
    }

    /// Whether `query` is a version string whose text after the number comes from the profile.
    fn supplies_version_text(&self, query: u32) -> bool {
        if self.answers.version(query).is_none() {
            return false;
        }
        let has_vendor_text = self.answers.words(query).is_some_and(|words| words.len() > 2);
        if has_vendor_text || query == CL_DEVICE_OPENCL_C_VERSION {
            return true;
        }
        // Applications that know a platform by its name go on to parse its version's text.
        self.policy.profile_answers().is_some_and(|all| all.contains_key(&CL_PLATFORM_NAME))
    }
}

/// Whether the hardware has all that the profile's answer asks for.
fn covers(row: &Query, hardware: &Value, wanted: &Value) -> bool {
    match row.combine {
        Combine::Physical => hardware == wanted,
        _ => stricter(row, wanted, hardware) == *wanted,
    }
}

fn describe_excess(row: &Query, wanted: &Value, hardware: &Value) -> String {
    let wanted = text::render(row.ty, wanted);
    let hardware = text::render(row.ty, hardware);
    // Lists and flag names would bury the limits.
    match wanted.len() + hardware.len() {
        0..60 => format!("{} {wanted} (here {hardware})", row.name),
        _ => row.name.into(),
    }
}
