//! Every setting, one row each. The rows drive parsing, `--help` and the reference page.

use super::values::*;
use super::{Checks, OnError, Settings};
use crate::report::Format;
use crate::view::{Clamp, ProfileMode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    One,
    Switch,
    /// Comma-separated.
    List,
    /// A relative one in a config file starts from that file's folder.
    Path,
    /// Colon-separated.
    Paths,
}

#[derive(Debug)]
pub struct Setting {
    pub key: &'static str,
    pub kind: Kind,
    pub values: &'static str,
    pub help: &'static str,
    /// The error says what is valid.
    pub(super) apply: fn(&mut Settings, &str) -> Result<(), String>,
}

impl Setting {
    pub fn variable(&self) -> String {
        format!("CLGUARD_{}", self.key.to_uppercase().replace('-', "_"))
    }

    pub fn by_key(key: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.key == key)
    }
}

impl Kind {
    pub fn separator(self) -> &'static str {
        if self == Self::Paths { ":" } else { "," }
    }
}

macro_rules! settings {
    ($($key:literal $kind:ident $values:literal $help:literal $($field:ident).+ = $parse:expr;)*) => {
        pub const SETTINGS: &[Setting] = &[$(Setting {
            key: $key,
            kind: Kind::$kind,
            values: $values,
            help: $help,
            apply: |settings, value| ($parse)(value).map(|parsed| settings.$($field).+ = parsed.into()),
        },)*];
    };
}

settings! {
    "checks" List "GROUPS"
        "What to check: queries, calls, lifetimes, ordering, memory or all. `queries` is always on, and is the default except in `clguard check`. Any other group hooks every call, and a trace then logs every call."
        checks = Checks::parse;
    "log" One "FILTER"
        "What to log, as an env_logger filter. `warn` (default): findings. `info`: every checked call too. `debug`: each call also before it is made. The targets are clguard::call, clguard::finding and clguard::message."
        log.filter = filter;
    "log-file" Path "PATH"
        "Append the log to this file, not to stderr. `%p` stands for the process id."
        log.file = absolute_path;
    "log-format" One "text|jsonl"
        "The log's format. The default is text."
        log.format = |value| keyword(value, &[("text", Format::Text), ("jsonl", Format::Jsonl)]);
    "log-buffered" Switch "on|off"
        "Write call records in batches. Faster, but a crash may lose the last ones."
        log.buffered = switch;
    "vendors" Paths "PATHS"
        "The real drivers: libraries, .icd files or folders of them. The default is those that the loader would find. A library that is attached by hand uses it in icd mode only."
        vendors = vendors;
    "guard" Switch "on|off"
        "Ask the driver through a guarded buffer (default on). Off forwards the application's own pointers, so a driver's crash reproduces exactly."
        guard = switch;
    "clamp" One "angle|off"
        "`angle` shows OpenCL 1.2 and ANGLE's extensions. It is the default unless a version, extension or profile setting is given."
        view.clamp = |value| keyword(value, &[("angle", Clamp::Angle), ("off", Clamp::Off)]);
    "max-version" One "X.Y"
        "The highest OpenCL version to show. It never raises one."
        view.max_version = version;
    "hide-extensions" List "NAMES"
        "Extensions to hide, with everything that depends on them. `*` is allowed."
        view.hide_extensions = extensions;
    "allow-extensions" List "NAMES"
        "Hide every extension but these. `*` is allowed."
        view.allow_extensions = extensions;
    "profile" Path "FILE|NAME"
        "Appear as another device: a profile, a clinfo dump, or one of minimum-1.2, minimum-3.0, minimum-1.2-embedded and minimum-3.0-embedded."
        profile_source = |value: &str| Ok::<_, String>(std::path::PathBuf::from(value));
    "profile-device" One "DEVICE"
        "Which device of a dump to take: its index, P:D, type or part of its name. The default is the first."
        profile_device = |value: &str| Ok::<_, String>(value.to_owned());
    "profile-mode" One "restrict|exact"
        "`restrict` (default) shows what both the profile and the hardware have. `exact` answers as the profile does, errors included."
        view.profile_mode = |value| keyword(value, &[("restrict", ProfileMode::Restrict), ("exact", ProfileMode::Exact)]);
    "set" List "CL_NAME=VALUE"
        "One answer, as a one-line profile on top of any other. Like any profile, it is carried by one device, and raises a limit only in exact mode."
        view.set = assignments;
    "enforce" Switch "on|off"
        "Make what the clamp hides stop working: entry points, kernel macros and types, and a profile's limits."
        view.enforce = switch;
    "devices" List "SELECTORS"
        "Show only these devices, in this order. A selector is a type (gpu, cpu, accelerator, custom), P:D or P as in `clguard list`, part of a device's or platform's name, or an ICD suffix such as pocl."
        view.devices = selectors;
    "hide-devices" List "SELECTORS"
        "Hide these devices."
        view.hide_devices = selectors;
    "min-version" One "X.Y"
        "Hide devices whose real version is lower."
        view.min_version = version;
    "require" List "NAMES"
        "Hide devices that really lack one of these extensions or aspects (fp64, fp16, images, svm and the others in `clguard list`)."
        view.require = requirements;
    "order" One "driver|best"
        "`best` puts the most capable device and its platform first. The default is the driver's order."
        view.best_first = |value| keyword(value, &[("driver", false), ("best", true)]);
    "hide-empty-platforms" Switch "on|off"
        "Hide platforms that have no device."
        view.hide_empty_platforms = switch;
    "on-error" One "log|reject|trap|abort"
        "What follows a finding of severity error: nothing more (default), failing the call with the specification's error, SIGTRAP, or SIGABRT."
        on_error = |value| keyword(value, &[("log", OnError::Log), ("reject", OnError::Reject), ("trap", OnError::Trap), ("abort", OnError::Abort)]);
    "repair" Switch "on|off"
        "Give the application a conforming answer where the right one is certain."
        repair = switch;
    "mute" List "RULE[:QUERY]"
        "Findings to ignore. `*` is allowed."
        log.mute = mutes;
    "repeat-limit" One "N"
        "How often one rule is logged for one query and place in the program (default 10; 0 for no limit). Further repeats are still counted."
        log.repeat_limit = |value: &str| value.parse::<u64>().map_err(|_| "it takes a whole number".to_owned());
}
