//! What the user chose to audit, and what this audit found and left out because of that.

use super::object_kind::ObjectKind;
use super::survey::Machine;
use crate::settings::Resolved;
use crate::spec::Answers;
use crate::spec::table::CL_PLATFORM_NAME;
use crate::view::PlatformView;
use serde::{Deserialize, Serialize};

/// The settings that decide what an audit can see. Under the same ones, it must see as much again.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AuditScope {
    /// The clamp, or `dump`; empty for the raw drivers.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub view: String,
    /// The settings that choose devices.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub selection: String,
}

impl AuditScope {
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
        parts.sort();
        Self { view: Self::view_of(subject), selection: parts.join("; ") }
    }
}

#[derive(Default)]
pub struct UserSelection {
    pub scope: AuditScope,
    /// The platforms and devices that are there but left out, by their platform's name.
    pub hidden: Vec<(String, ObjectKind)>,
    /// The file names of the libraries that have a platform, shown or not.
    started: Vec<String>,
    /// Whether `vendors` names each driver. Only from a folder can one vanish with no error.
    pub(super) names_each_driver: bool,
}

impl UserSelection {
    pub fn of_dump(subject: &str, resolved: &Resolved) -> Self {
        Self { scope: AuditScope::new(subject, resolved), ..Self::default() }
    }

    pub fn of_machine(subject: &str, resolved: &Resolved, machine: &Machine, views: &[PlatformView]) -> Self {
        let (mut hidden, mut started) = (Vec::new(), Vec::new());
        for ((driver, platform), view) in machine.platforms().zip(views) {
            let name = platform.answers.label(CL_PLATFORM_NAME);
            if view.hidden.is_some() {
                hidden.push((name.clone(), ObjectKind::Platform));
            }
            let devices = view.devices.iter().filter(|device| device.hidden.is_some());
            hidden.extend(devices.map(|_| (name.clone(), ObjectKind::Device)));
            let library = driver.library.as_ref().and_then(|path| path.file_name());
            started.extend(library.map(|name| name.display().to_string()));
        }
        let vendors = &resolved.settings.vendors;
        let names_each_driver = !vendors.is_empty() && !vendors.iter().any(|path| path.is_dir());
        Self { scope: AuditScope::new(subject, resolved), hidden, started, names_each_driver }
    }

    pub(super) fn count_hidden(&self, platform: &str, subject: ObjectKind) -> usize {
        self.hidden.iter().filter(|(name, own)| name == platform && *own == subject).count()
    }

    pub(super) fn started(&self, library: &str) -> bool {
        self.started.iter().any(|name| name == library)
    }
}
