//! What the user chose to audit, and what this audit found and left out because of that.

use super::object_kind::ObjectKind;
use super::survey::Machine;
use crate::settings::Resolved;
use crate::spec::Answers;
use crate::spec::table::CL_PLATFORM_NAME;
use crate::view::PlatformView;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// What an audit judges.
pub enum Audited {
    RawDrivers,
    /// With the clamp's description.
    View(String),
    Dump(PathBuf),
}

impl Audited {
    const VIEW_PREFIX: &str = "the view under ";
    const DUMP_PREFIX: &str = "the dump ";

    /// The inverse of `Display`, for the `subject` of a stored report.
    pub fn parse(subject: &str) -> Self {
        if let Some(clamp) = subject.strip_prefix(Self::VIEW_PREFIX) {
            Self::View(clamp.into())
        } else if let Some(path) = subject.strip_prefix(Self::DUMP_PREFIX) {
            Self::Dump(path.into())
        } else {
            Self::RawDrivers
        }
    }

    /// As [`AuditScope::view`] stores it.
    pub fn view(&self) -> String {
        match self {
            Self::RawDrivers => AuditScope::RAW_VIEW.into(),
            Self::View(clamp) => clamp.clone(),
            Self::Dump(_) => AuditScope::DUMP_VIEW.into(),
        }
    }
}

impl std::fmt::Display for Audited {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::RawDrivers => f.write_str("the raw drivers"),
            Self::View(clamp) => write!(f, "{}{clamp}", Self::VIEW_PREFIX),
            Self::Dump(path) => write!(f, "{}{}", Self::DUMP_PREFIX, path.display()),
        }
    }
}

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
    pub const RAW_VIEW: &str = "";
    pub const DUMP_VIEW: &str = "dump";

    fn new(audited: &Audited, resolved: &Resolved) -> Self {
        const CHOOSING: [&str; 6] =
            ["devices", "hide-devices", "min-version", "require", "hide-empty-platforms", "profile-device"];
        let given = resolved.given.iter().filter(|given| CHOOSING.contains(&given.setting.key));
        let mut parts: Vec<String> =
            given.map(|given| format!("{} {}", given.setting.key, given.value.trim())).collect();
        parts.sort();
        Self { view: audited.view(), selection: parts.join("; ") }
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
    pub names_each_driver: bool,
}

impl UserSelection {
    pub fn of_dump(audited: &Audited, resolved: &Resolved) -> Self {
        Self { scope: AuditScope::new(audited, resolved), ..Self::default() }
    }

    pub fn of_machine(
        audited: &Audited,
        resolved: &Resolved,
        machine: &Machine,
        views: &[PlatformView],
    ) -> Self {
        let mut hidden = Vec::new();
        let mut started = Vec::new();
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
        Self { scope: AuditScope::new(audited, resolved), hidden, started, names_each_driver }
    }

    pub fn count_hidden(&self, platform: &str, kind: ObjectKind) -> usize {
        self.hidden.iter().filter(|(name, own)| name == platform && *own == kind).count()
    }

    pub fn started(&self, library: &str) -> bool {
        self.started.iter().any(|name| name == library)
    }
}
