//! Finds each setting's text. Flag beats variable beats config file beats system file.

use super::table::{Kind, SETTINGS, Setting};
use crate::event::Severity;
use crate::profile::{paste, read_text};
use crate::spec::text::did_you_mean;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

const PREFIX: &str = "CLGUARD_";
const CONFIG_VARIABLE: &str = "CLGUARD_CONFIG";
/// Ours, but not settings: the command's, and those that it sets for the library.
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
    let prefix =
        library.parent().filter(|folder| folder.ends_with("lib/clguard")).and(library.ancestors().nth(3));
    let own = prefix.filter(|prefix| !["/usr", "/usr/local"].map(Path::new).contains(prefix));
    own.unwrap_or(Path::new("/")).join("etc")
}

pub fn system_file(library: &Path) -> PathBuf {
    etc_folder(library).join("clguard/config.toml")
}

type Messages = Vec<(Severity, String)>;

impl Sources {
    /// The winning text of each setting that has one, in the table's order.
    pub(super) fn gather(self) -> (Vec<Given>, Messages) {
        let mut messages = Vec::new();
        let mut all = self.flags;
        all.extend(
            self.variables
                .iter()
                .filter_map(|(name, value)| from_variable(name.to_str()?, value, &mut messages)),
        );
        let named = self.variables.iter().find(|(name, value)| name == CONFIG_VARIABLE && !value.is_empty());
        let config = self.config.or(named.map(|(_, path)| path.into()));
        for file in config.into_iter().chain(self.system_file.filter(|path| path.exists())) {
            match read_table(&file) {
                Ok(table) => all.extend(
                    table.iter().filter_map(|(key, value)| from_key(&file, key, value, &mut messages)),
                ),
                Err(cause) => {
                    messages.push((Severity::Error, format!("bad config file `{}`: {cause}", file.display())))
                }
            }
        }
        let winner = |setting: &Setting| all.iter().find(|given| given.setting.key == setting.key).cloned();
        // An empty value asks for the default, over whatever a weaker source says.
        (
            SETTINGS.iter().filter_map(winner).filter(|given| !given.value.trim().is_empty()).collect(),
            messages,
        )
    }
}

fn from_variable(name: &str, value: &OsString, messages: &mut Messages) -> Option<Given> {
    let key =
        name.strip_prefix(PREFIX).filter(|_| !OTHER_VARIABLES.iter().any(|other| name.starts_with(other)))?;
    let Some(setting) = SETTINGS.iter().find(|setting| setting.variable() == name) else {
        let known: Vec<String> =
            SETTINGS.iter().map(Setting::variable).chain([CONFIG_VARIABLE.into()]).collect();
        // The shared prefix would make every name look near.
        let is_near = !did_you_mean(key, known.iter().map(|known| &known[PREFIX.len()..])).is_empty();
        messages.push(match is_near {
            true => (Severity::Error, format!("unknown variable {name}{}", did_you_mean(name, &known))),
            false => (
                Severity::Warning,
                format!("unknown variable {name} is ignored; `clguard run --help` lists the settings"),
            ),
        });
        return None;
    };
    let Some(value) = value.to_str() else {
        messages
            .push((Severity::Error, format!("bad value for {} (from {name}): it is not UTF-8", setting.key)));
        return None;
    };
    (!value.is_empty()).then(|| Given { setting, value: value.into(), origin: Origin::Variable(name.into()) })
}

fn read_table(file: &Path) -> Result<toml::Table, String> {
    let text = read_text(file).map_err(|error| error.to_string())?;
    let lines = paste::blocks(&text).concat();
    paste::joined(&lines).parse().map_err(|error| paste::toml_error(&lines, &error))
}

fn from_key(file: &Path, key: &str, value: &toml::Value, messages: &mut Messages) -> Option<Given> {
    let mut complain = |complaint: String| {
        messages.push((Severity::Error, complaint));
        None
    };
    let Some(setting) = Setting::by_key(key) else {
        let hint = did_you_mean(key, SETTINGS.iter().map(|setting| setting.key));
        return complain(format!("unknown key `{key}` in {}{hint}", file.display()));
    };
    let Some(text) = flatten(value, setting.kind.separator()).filter(|_| !value.is_table() || key == "set")
    else {
        return complain(format!(
            "bad value `{value}` for {key} (from {}): it takes {}",
            file.display(),
            setting.values
        ));
    };
    let beside_file = |entry: &str| {
        let (entry, beside) = (entry.trim(), file.with_file_name(entry.trim()));
        // Built-in profiles and libraries on the search path are names, not paths.
        let is_name = entry.is_empty() || (key != "log-file" && !entry.contains('/') && !beside.exists());
        if is_name { entry.to_owned() } else { beside.display().to_string() }
    };
    let value = match setting.kind {
        Kind::Path => beside_file(&text),
        Kind::Paths => text.split(':').map(beside_file).collect::<Vec<_>>().join(":"),
        _ => text,
    };
    Some(Given { setting, value, origin: Origin::File(file.into()) })
}

/// A TOML value as a flag would spell it.
fn flatten(value: &toml::Value, separator: &str) -> Option<String> {
    let joined = |parts: Option<Vec<String>>| parts.map(|parts| parts.join(separator));
    match value {
        toml::Value::String(text) => Some(text.clone()),
        toml::Value::Array(items) => joined(items.iter().map(|item| flatten(item, separator)).collect()),
        toml::Value::Table(entries) => joined(
            entries.iter().map(|(name, value)| Some(format!("{name}={}", flatten(value, " ")?))).collect(),
        ),
        toml::Value::Datetime(_) => None,
        number_or_bool => Some(number_or_bool.to_string()),
    }
}

#[cfg(test)]
mod tests;
