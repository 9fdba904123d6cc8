//! The settings as flags, and as the variables that pass them on to a library.

use super::{library, output, store};
use crate::event::Severity;
use crate::settings::table::{Kind, SETTINGS, Setting};
use crate::settings::{self, Given, Origin, Resolved, Sources};
use anyhow::{Result, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::ffi::OsString;
use std::path::PathBuf;

const HEADING: &str = "Settings (also CLGUARD_* variables, and keys of the config file)";

pub struct Flags {
    given: Vec<Given>,
    config: Option<PathBuf>,
    pub library: Option<PathBuf>,
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str, help: &'static str| {
            Arg::new(name).long(name).help(help).help_heading(HEADING)
        };
        let path = |name, help| flag(name, help).value_name("FILE").value_parser(value_parser!(PathBuf));
        let setting = |setting: &Setting| {
            let arg = flag(setting.key, setting.help).value_name(setting.values).action(ArgAction::Append);
            if setting.kind == Kind::Switch {
                arg.num_args(0..=1).require_equals(true).default_missing_value("on")
            } else {
                arg
            }
        };
        command
            .arg(path("config", "A TOML file of settings. The variable is CLGUARD_CONFIG."))
            .arg(path("library", "The libclguard.so to use. The variable is CLGUARD_LIBRARY."))
            .arg(flag("trace", "Short for `--log info`: log every checked call.").action(ArgAction::SetTrue))
            .args(SETTINGS.iter().map(setting))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &'static Setting| {
            let mut values: Vec<&str> =
                matches.get_many::<String>(setting.key).into_iter().flatten().map(String::as_str).collect();
            if values.is_empty() && setting.key == "log" && matches.get_flag("trace") {
                values.push("info");
            }
            // A repeated list grows; of anything else, the last one counts.
            let last = values.last()?.to_string();
            let value = if matches!(setting.kind, Kind::List | Kind::Paths) {
                values.join(setting.kind.separator())
            } else {
                last
            };
            Some(Given { setting, value, origin: Origin::Flag })
        };
        let from_variable =
            || std::env::var_os("CLGUARD_LIBRARY").filter(|path| !path.is_empty()).map(PathBuf::from);
        Ok(Self {
            given: SETTINGS.iter().filter_map(given).collect(),
            config: matches.get_one("config").cloned(),
            library: matches.get_one("library").cloned().or_else(from_variable),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Turns `--guard off` into `--guard=off`. A switch must not take any next argument, which may be
/// the application: only one of its own words, or the last before `--`.
pub fn join_switch_values(mut arguments: Vec<OsString>, command: &Command) -> Vec<OsString> {
    let takes_value = |flag: &str| {
        let mut known = command.get_subcommands().flat_map(Command::get_arguments);
        known.any(|arg| arg.get_long() == Some(flag) && arg.get_action().takes_values())
    };
    let mut at = 2;
    while let Some(argument) = arguments.get(at).filter(|argument| *argument != "--") {
        let flag = argument.to_str().and_then(|argument| argument.strip_prefix("--"));
        if flag.is_none() && (arguments[1] == "run" || arguments[1] == "check") {
            break;
        }
        let is_switch = flag.and_then(Setting::by_key).is_some_and(|setting| setting.kind == Kind::Switch);
        let is_last = arguments.get(at + 2).is_some_and(|after| after == "--");
        let next = arguments.get(at + 1).and_then(|next| next.to_str());
        let has_value = next
            .is_some_and(|next| settings::switch(next.trim()).is_ok() || (is_last && !next.starts_with('-')));
        let step = if !is_switch && flag.is_some_and(takes_value) { 2 } else { 1 };
        if is_switch && has_value {
            let value = arguments.remove(at + 1);
            arguments[at].extend(["=".into(), value]);
        }
        at += step;
    }
    arguments
}

impl Flags {
    /// That of the copy which an application would get without us.
    pub fn system_file(&self) -> PathBuf {
        let registered = library::registered().into_iter().next().map(|(_, library)| library);
        settings::system_file(
            &registered.or(self.library.clone()).or_else(library::installed).unwrap_or_default(),
        )
    }

    /// Leaves bad settings out, and says so in its messages.
    pub fn resolve_leniently(&self) -> Resolved {
        settings::resolve(Sources {
            flags: self.given.clone(),
            variables: std::env::vars_os().collect(),
            config: self.config.clone(),
            system_file: Some(self.system_file()),
        })
    }

    pub fn resolve(&self) -> Result<Resolved> {
        let mut resolved = self.resolve_leniently();
        let last_error = resolved.messages.iter().rposition(|(severity, _)| *severity == Severity::Error);
        let error = last_error.map(|index| resolved.messages.remove(index).1);
        resolved.messages.drain(..).for_each(|(severity, message)| output::tell(severity, &message));
        if let Some(error) = error {
            bail!(error);
        }
        Ok(resolved)
    }
}

/// The settings in force, valid from any working directory. The profile is copied to the store:
/// it may have come from a pipe, and should not be parsed again by every process.
pub fn variables(resolved: &Resolved) -> Result<Vec<(String, OsString)>> {
    let settings = &resolved.settings;
    let mut variables = Vec::new();
    for Given { setting, value, .. } in &resolved.given {
        let value = match (setting.key, &settings.log.file, &settings.view.profile) {
            ("profile-device", ..) | ("profile", _, None) => continue,
            ("profile", _, Some(profile)) => store::keep_profile(&profile.to_toml())?.into(),
            ("log-file", Some(file), _) => file.into(),
            ("vendors", ..) => std::env::join_paths(&settings.vendors)?,
            _ => value.into(),
        };
        variables.push((setting.variable(), value));
    }
    Ok(variables)
}
