//! Settings from flags, variables and files. One table, [`table::SETTINGS`], describes them all.
#![forbid(unsafe_code)]

mod checks;
mod sources;
pub mod table;
mod values;

pub use checks::Checks;
pub use sources::{Given, Origin, Sources, etc_folder, system_file};
#[cfg(feature = "cli")]
pub use values::switch;

use crate::event::Severity;
use crate::profile::{self, Profile};
use crate::report::{Format, Options};
use crate::view::Policy;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    Log,
    Reject,
    Trap,
    Abort,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub checks: Checks,
    pub log: Options,
    pub vendors: Vec<PathBuf>,
    pub guard: bool,
    pub on_error: OnError,
    pub repair: bool,
    pub view: Policy,
    profile_source: Option<PathBuf>,
    pub profile_device: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            checks: Checks::default(),
            log: Options {
                filter: "warn".into(),
                file: None,
                format: Format::Text,
                buffered: false,
                mute: Vec::new(),
                repeat_limit: 10,
            },
            vendors: Vec::new(),
            guard: true,
            on_error: OnError::Log,
            repair: false,
            view: Policy::default(),
            profile_source: None,
            profile_device: None,
        }
    }
}

pub struct Resolved {
    pub settings: Settings,
    /// The values in force.
    pub given: Vec<Given>,
    /// Errors name settings that were left out.
    pub messages: Vec<(Severity, String)>,
}

impl Resolved {
    /// A command's own default, which any source overrides.
    #[cfg(feature = "cli")]
    pub fn set_default(&mut self, key: &str, value: &str) {
        let is_given = self.given.iter().any(|given| given.setting.key == key);
        if let Some(setting) = table::Setting::by_key(key).filter(|_| !is_given)
            && (setting.apply)(&mut self.settings, value).is_ok()
        {
            self.given.push(Given { setting, value: value.into(), origin: Origin::Flag });
        }
    }
}

pub fn resolve(sources: Sources) -> Resolved {
    let (mut given, mut messages) = sources.gather();
    let mut settings = Settings::default();
    given.retain(|given| {
        let applied = (given.setting.apply)(&mut settings, given.value.trim());
        let complaint = |valid| {
            format!("bad value `{}` for {} ({}): {valid}", given.value, given.setting.key, given.origin)
        };
        applied.map_err(|valid| messages.push((Severity::Error, complaint(valid)))).is_ok()
    });
    match load_profile(&settings) {
        Ok(Some((profile, notices))) => {
            settings.view.profile = Some(profile);
            messages.extend(notices.into_iter().map(|notice| (Severity::Note, format!("profile: {notice}"))));
        }
        Ok(None) => {}
        Err(error) => messages.push((Severity::Error, format!("bad value for profile: {error}"))),
    }
    Resolved { settings, given, messages }
}

fn load_profile(settings: &Settings) -> Result<Option<(Profile, Vec<String>)>, profile::Error> {
    let source = settings.profile_source.as_deref();
    source
        .map(|source| profile::read(source)?.choose(settings.profile_device.as_deref(), "profile-device"))
        .transpose()
}
