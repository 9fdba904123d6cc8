//! The settings that shape the view.

use super::{Selector, angle};
use crate::profile::Profile;
use crate::spec::version::V1_2;
use crate::spec::{Snapshot, Version};

pub type Pattern = wildmatch::WildMatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clamp {
    Angle,
    Off,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProfileMode {
    #[default]
    Restrict,
    Exact,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub clamp: Option<Clamp>,
    pub max_version: Option<Version>,
    pub hide_extensions: Vec<Pattern>,
    pub allow_extensions: Option<Vec<Pattern>>,
    pub profile: Option<Profile>,
    pub profile_mode: ProfileMode,
    pub set: Snapshot,
    pub enforce: bool,
    pub devices: Vec<Selector>,
    pub hide_devices: Vec<Selector>,
    pub min_version: Option<Version>,
    pub require: Vec<String>,
    pub best_first: bool,
    pub hide_empty_platforms: bool,
}

impl Policy {
    pub fn has_profile(&self) -> bool {
        self.profile.is_some() || !self.set.is_empty()
    }

    /// The profile's answers with those of `set` on top.
    pub fn profile_answers(&self) -> Option<Snapshot> {
        if !self.has_profile() {
            return None;
        }
        let mut answers = self.profile.clone().unwrap_or_default().answers;
        answers.extend(self.set.clone());
        Some(answers)
    }

    fn filters(&self) -> bool {
        self.max_version.is_some() || !self.hide_extensions.is_empty() || self.allow_extensions.is_some()
    }

    /// Whether a version, extension or profile setting is given.
    pub fn is_tailored(&self) -> bool {
        self.filters() || self.has_profile()
    }

    pub fn is_angle(&self) -> bool {
        self.clamp.map_or(!self.is_tailored(), |clamp| clamp == Clamp::Angle)
    }

    pub fn clamps(&self) -> bool {
        self.is_angle() || self.is_tailored()
    }

    /// Whether an exact profile is the only clamp, so that nothing may touch its answers.
    pub(super) fn is_verbatim(&self) -> bool {
        self.profile_mode == ProfileMode::Exact && !self.is_angle() && !self.filters()
    }

    /// The highest version shown, whatever the device or profile.
    pub fn cap(&self) -> Option<Version> {
        if !self.is_angle() {
            return self.max_version;
        }
        Some(self.max_version.map_or(V1_2, |max| max.min(V1_2)))
    }

    /// `version`, or the cap if that is lower.
    pub(super) fn capped(&self, version: Version) -> Version {
        self.cap().map_or(version, |cap| cap.min(version))
    }

    pub fn allows(&self, extension: &str) -> bool {
        let matched = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(extension));
        (!self.is_angle() || angle::EXTENSIONS.contains(&extension))
            && !matched(&self.hide_extensions)
            && self.allow_extensions.as_deref().is_none_or(matched)
    }

    /// Whether a setting picks among the devices, and so among their platforms.
    pub fn chooses_devices(&self) -> bool {
        self.orders()
            || self.has_profile()
            || !self.hide_devices.is_empty()
            || self.min_version.is_some()
            || !self.require.is_empty()
            || self.hide_empty_platforms
    }

    pub fn orders(&self) -> bool {
        self.best_first || !self.devices.is_empty()
    }

    /// The clamp in force, for the summary.
    #[cfg(feature = "cli")]
    pub fn describe(&self) -> String {
        let joined =
            |patterns: &[Pattern]| patterns.iter().map(Pattern::to_string).collect::<Vec<_>>().join(",");
        let mut parts: Vec<String> = Vec::new();
        if self.is_angle() {
            parts.push(if self.clamp.is_none() { "angle (the default)" } else { "angle" }.into());
        }
        if let Some(version) = self.max_version {
            parts.push(format!("max-version {version}"));
        }
        if !self.hide_extensions.is_empty() {
            parts.push(format!("hide-extensions {}", joined(&self.hide_extensions)));
        }
        if let Some(patterns) = &self.allow_extensions {
            parts.push(format!("allow-extensions {}", joined(patterns)));
        }
        if let Some(profile) = &self.profile {
            let mode = if self.profile_mode == ProfileMode::Exact { "exact" } else { "restrict" };
            parts.push(format!("profile {} in {mode} mode", profile.label()));
        }
        if !self.set.is_empty() {
            let names: Vec<String> =
                self.set.keys().map(|&query| crate::spec::Query::name_of(query)).collect();
            parts.push(format!("set {}", names.join(",")));
        }
        if !self.clamps() {
            parts.push("off".into());
        }
        if self.enforce {
            parts.push("enforce".into());
        }
        parts.join(", ")
    }
}
