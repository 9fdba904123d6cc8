//! What the user chose to audit. What that leaves out of a baseline does not fail the gate.

use crate::audit::subject::Subject;
use crate::audit::survey::Machine;
use crate::settings::Resolved;
use crate::spec::table::CL_PLATFORM_NAME;
use crate::spec::{Answers, Snapshot, Value};
use crate::view::{PlatformView, Selector};
use serde::{Deserialize, Serialize};

/// The settings that decide what an audit can see. Under the same ones, it must see as much again.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Scope {
    /// The clamp, or `dump`; empty for the raw drivers.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub view: String,
    /// The settings that choose drivers and devices.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub selection: String,
}

impl Scope {
    /// From a report's `subject`.
    pub fn view_of(subject: &str) -> String {
        match subject.strip_prefix("the view under ") {
            Some(clamp) => clamp.into(),
            None if subject.starts_with("the dump ") => "dump".into(),
            None => String::new(),
        }
    }

    fn new(subject: &str, resolved: &Resolved) -> Self {
        const CHOOSING: [&str; 6] =
            ["devices", "hide-devices", "min-version", "require", "hide-empty-platforms", "profile-device"];
        let given = resolved.given.iter().filter(|given| CHOOSING.contains(&given.setting.key));
        let mut parts: Vec<String> =
            given.map(|given| format!("{} {}", given.setting.key, given.value.trim())).collect();
        // Without their folders, which differ between machines.
        let vendors = resolved.settings.vendors.iter().map(|path| path.file_name().unwrap_or_default());
        parts.extend(vendors.map(|name| format!("vendors {}", name.display())));
        parts.sort();
        Self { view: Self::view_of(subject), selection: parts.join("; ") }
    }
}

#[derive(Default)]
pub struct Choice {
    pub scope: Scope,
    /// The platforms and devices that are there but left out, by their platform's name.
    pub hidden: Vec<(String, Subject)>,
    /// The user named what to audit, and all of it has a platform.
    pub(super) names_its_drivers: bool,
    /// The settings might have left out a device that is not there to be judged.
    might_exclude_any: bool,
    chosen: Vec<Selector>,
    excluded: Vec<Selector>,
}

impl Choice {
    pub fn of_dump(subject: &str, resolved: &Resolved) -> Self {
        Self { scope: Scope::new(subject, resolved), names_its_drivers: true, ..Self::default() }
    }

    pub fn of_machine(subject: &str, resolved: &Resolved, machine: &Machine, views: &[PlatformView]) -> Self {
        let (policy, mut hidden, mut devices) = (&resolved.settings.view, Vec::new(), Vec::new());
        for ((_, platform), view) in machine.platforms().zip(views) {
            let name = platform.answers.label(CL_PLATFORM_NAME);
            if view.hidden.is_some() {
                hidden.push((name.clone(), Subject::Platform));
            }
            for (answers, device) in platform.devices.iter().zip(&view.devices) {
                devices.push((&device.label, &platform.answers, answers));
                if device.hidden.is_some() {
                    hidden.push((name.clone(), Subject::Device));
                }
            }
        }
        let matches_none = |selector: &Selector| {
            !devices.iter().any(|&(label, platform, device)| selector.matches(label, platform, device))
        };
        let narrows = !policy.devices.is_empty()
            || policy.hide_devices.iter().any(matches_none)
            || policy.min_version.is_some()
            || !policy.require.is_empty()
            || policy.has_profile();
        Self {
            scope: Scope::new(subject, resolved),
            hidden,
            names_its_drivers: !resolved.settings.vendors.is_empty()
                && machine.drivers.iter().all(|driver| !driver.platforms.is_empty()),
            // A device that was asked for and is not there is never excused.
            might_exclude_any: narrows && !policy.devices.iter().any(matches_none),
            chosen: policy.devices.clone(),
            excluded: policy.hide_devices.clone(),
        }
    }

    pub(super) fn count_hidden(&self, platform: &str, subject: Subject) -> usize {
        self.hidden.iter().filter(|(name, own)| name == platform && *own == subject).count()
    }

    pub(super) fn excludes(&self, platform: &str) -> bool {
        names(&self.excluded, platform)
    }

    /// Whether a missing device of this platform might have been left out anyway.
    pub(super) fn might_exclude(&self, platform: &str) -> bool {
        self.might_exclude_any && !names(&self.chosen, platform)
    }
}

fn names(selectors: &[Selector], platform: &str) -> bool {
    let answers = Snapshot::from([(CL_PLATFORM_NAME, Ok(Value::text(platform)))]);
    selectors.iter().any(|selector| selector.matches("", &answers, &Snapshot::new()))
}
