//! Finds each setting's text. Flag beats variable beats config file beats system file.

use super::table::{Kind, SETTINGS, Setting};
use crate::event::Severity;
use crate::profile::{paste, read_text};
use crate::spec::text::did_you_mean;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};

const PREFIX: &str = "CLGUARD_";
const CONFIG_VARIABLE: &str = "CLGUARD_CONFIG";
/// Prefixes of our variables that are not settings: the command's, and those that it sets for the library.
const OTHER_VARIABLES: [&str; 4] = [CONFIG_VARIABLE, "CLGUARD_LIBRARY", "CLGUARD_RUN_", "CLGUARD_PANIC_ON"];

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Flag,
    Variable(String),
    File(PathBuf),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("from a flag"),
            Self::Variable(name) => write!(f, "from {name}"),
            Self::File(path) => write!(f, "from {}", path.display()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Given {
    pub setting: &'static Setting,
    pub value: String,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Sources {
    pub flags: Vec<Given>,
    pub variables: Vec<(OsString, OsString)>,
    /// From `--config`.
    pub config: Option<PathBuf>,
    pub system_file: Option<PathBuf>,
}

/// The `etc` folder that goes with `library`: its own prefix's, if it is installed as
/// `PREFIX/lib/clguard/libclguard.so`.
pub fn etc_folder(library: &Path) -> PathBuf {
    let is_installed = library.parent().is_some_and(|folder| folder.ends_with("lib/clguard"));
    let is_system = |prefix: &Path| prefix == Path::new("/usr") || prefix == Path::new("/usr/local");
    match library.ancestors().nth(3) {
        Some(prefix) if is_installed && !is_system(prefix) => prefix.join("etc"),
        _ => Path::new("/").join("etc"),
    }
}

pub fn system_file(library: &Path) -> PathBuf {
    etc_folder(library).join("clguard/config.toml")
}

type Message = (Severity, String);

impl Sources {
    /// The winning text of each setting that has one, in the table's order.
    pub(super) fn gather(self) -> (Vec<Given>, Vec<Message>) {
        let files = self.files();
        let mut messages = Vec::new();
        let mut strongest_first = self.flags;
        for (name, value) in &self.variables {
            match from_variable(name, value) {
                Ok(given) => strongest_first.extend(given),
                Err(message) => messages.push(message),
            }
        }
        for file in &files {
            strongest_first.extend(from_file(file, &mut messages));
        }
        let mut winners = Vec::new();
        for setting in SETTINGS {
            let winner = strongest_first.iter().find(|given| given.setting.key == setting.key);
            // An empty value asks for the default, over whatever a weaker source says.
            if let Some(given) = winner
                && !given.value.trim().is_empty()
            {
                winners.push(given.clone());
            }
        }
        (winners, messages)
    }

    /// Strongest first. Only the system file may be missing.
    fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let variable =
            self.variables.iter().find(|(name, value)| name == CONFIG_VARIABLE && !value.is_empty());
        if let Some(path) = &self.config {
            files.push(path.clone());
        } else if let Some((_, path)) = variable {
            files.push(path.into());
        }
        if let Some(path) = &self.system_file
            && path.exists()
        {
            files.push(path.clone());
        }
        files
    }
}

/// `None` for a variable that is empty, or no setting.
fn from_variable(name: &OsStr, value: &OsStr) -> Result<Option<Given>, Message> {
    let Some(name) = name.to_str() else { return Ok(None) };
    if !name.starts_with(PREFIX) || OTHER_VARIABLES.iter().any(|other| name.starts_with(other)) {
        return Ok(None);
    }
    let Some(setting) = SETTINGS.iter().find(|setting| setting.variable() == name) else {
        return Err(unknown_variable(name));
    };
    let Some(value) = value.to_str() else {
        return Err((
            Severity::Error,
            format!("bad value for {} (from {name}): it is not UTF-8", setting.key),
        ));
    };
    if value.is_empty() {
        return Ok(None);
    }
    Ok(Some(Given { setting, value: value.into(), origin: Origin::Variable(name.into()) }))
}

/// An error for what looks like a misspelt setting, and otherwise a warning.
fn unknown_variable(name: &str) -> Message {
    let known: Vec<String> = SETTINGS.iter().map(Setting::variable).chain([CONFIG_VARIABLE.into()]).collect();
    // The shared prefix would make every name look near.
    let suffixes = known.iter().map(|known| &known[PREFIX.len()..]);
    if did_you_mean(&name[PREFIX.len()..], suffixes).is_empty() {
        let message = format!("unknown variable {name} is ignored; `clguard run --help` lists the settings");
        return (Severity::Warning, message);
    }
    (Severity::Error, format!("unknown variable {name}{}", did_you_mean(name, &known)))
}

fn from_file(file: &Path, messages: &mut Vec<Message>) -> Vec<Given> {
    let table = match read_table(file) {
        Ok(table) => table,
        Err(cause) => {
            messages.push((Severity::Error, format!("bad config file `{}`: {cause}", file.display())));
            return Vec::new();
        }
    };
    let mut all = Vec::new();
    for (key, value) in &table {
        match from_key(file, key, value) {
            Ok(given) => all.push(given),
            Err(message) => messages.push((Severity::Error, message)),
        }
    }
    all
}

fn read_table(file: &Path) -> Result<toml::Table, String> {
    let text = read_text(file).map_err(|error| error.to_string())?;
    let lines = paste::blocks(&text).concat();
    paste::joined(&lines).parse().map_err(|error| paste::toml_error(&lines, &error))
}

fn from_key(file: &Path, key: &str, value: &toml::Value) -> Result<Given, String> {
    let Some(setting) = Setting::by_key(key) else {
        let hint = did_you_mean(key, SETTINGS.iter().map(|setting| setting.key));
        return Err(format!("unknown key `{key}` in {}{hint}", file.display()));
    };
    let bad_value =
        || format!("bad value `{value}` for {key} (from {}): it takes {}", file.display(), setting.values);
    if value.is_table() && key != "set" {
        return Err(bad_value());
    }
    let text = flatten(value, setting.kind.separator()).ok_or_else(bad_value)?;
    let value = match setting.kind {
        Kind::Path => relative_to(file, key, &text),
        Kind::Paths => {
            text.split(':').map(|entry| relative_to(file, key, entry)).collect::<Vec<_>>().join(":")
        }
        _ => text,
    };
    Ok(Given { setting, value, origin: Origin::File(file.into()) })
}

/// A relative path in a config file starts from that file's folder.
fn relative_to(file: &Path, key: &str, entry: &str) -> String {
    let entry = entry.trim();
    let beside = file.with_file_name(entry);
    // Built-in profiles and libraries on the search path are names, not paths.
    let is_name = entry.is_empty() || (key != "log-file" && !entry.contains('/') && !beside.exists());
    if is_name { entry.to_owned() } else { beside.display().to_string() }
}

/// A TOML value as a flag would spell it.
fn flatten(value: &toml::Value, separator: &str) -> Option<String> {
    let mut parts = Vec::new();
    match value {
        toml::Value::String(text) => parts.push(text.clone()),
        toml::Value::Array(items) => {
            for item in items {
                parts.push(flatten(item, separator)?);
            }
        }
        toml::Value::Table(entries) => {
            for (name, value) in entries {
                parts.push(format!("{name}={}", flatten(value, " ")?));
            }
        }
        toml::Value::Datetime(_) => return None,
        number_or_bool => parts.push(number_or_bool.to_string()),
    }
    Some(parts.join(separator))
}

#[cfg(test)]
mod tests;
