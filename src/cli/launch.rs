//! The environment that attaches the library to a child and to its descendants.

use super::scratch::RunFolder;
use super::settings::{self, Flags};
use super::{library, output, store};
use crate::driver::loader::{FILENAMES_VARIABLE, SAVED_PREFIX, SORT_VARIABLE, VENDORS_VARIABLE};
use crate::driver::vendors;
use crate::event::Severity;
use crate::os::sanitizer;
use crate::report::tally;
use crate::settings::Resolved;
use crate::settings::table::SETTINGS;
use anyhow::{Result, ensure};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Mode {
    /// A layer where the application's loader has layers, and an ICD where it has none
    Auto,
    /// Any client, on a loader with layers
    Layer,
    /// Linked clients, on any loader
    Preload,
    /// Any client, on any loader
    Icd,
}

impl Mode {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub struct Launch {
    pub library: PathBuf,
    pub folder: RunFolder,
}

impl Launch {
    pub fn prepare(command: &mut Command, mode: Mode, flags: &Flags, resolved: &Resolved) -> Result<Self> {
        let library = library::for_descendants(flags.library.as_deref())?;
        let folder = RunFolder::create()?;
        for name in SETTINGS.iter().map(|setting| setting.variable()).chain(["CLGUARD_CONFIG".into()]) {
            command.env_remove(name);
        }
        command.envs(settings::variables(resolved)?).env(tally::VARIABLE, &folder.path);
        if resolved.settings.view.orders() {
            command.env(SORT_VARIABLE, "none");
        }
        if matches!(mode, Mode::Auto | Mode::Layer) {
            // ocl-icd cuts the variable at its first colon, so only a first entry reaches grandchildren.
            command.env("OPENCL_LAYERS", with_entry("OPENCL_LAYERS", b":", &library, |_| true)?);
        }
        if mode == Mode::Preload {
            preload(command, &library)?;
        }
        let chosen = &resolved.settings.vendors;
        if matches!(mode, Mode::Auto | Mode::Icd) {
            // The library loads the drivers itself, and warns of each missing one.
            existing_drivers(chosen, false)?;
            redirect_loader(command, std::slice::from_ref(&library))?;
        } else if !chosen.is_empty() {
            redirect_loader(command, &existing_drivers(chosen, true)?)?;
        }
        Ok(Self { library, folder })
    }
}

fn preload(command: &mut Command, library: &Path) -> Result<()> {
    // A sanitizer's runtime must stay first; another OpenCL library would hide us.
    let is_opencl =
        |entry: &Path| entry.file_name().is_some_and(|name| name.as_bytes().starts_with(b"libOpenCL"));
    command.env("LD_PRELOAD", with_entry("LD_PRELOAD", b": ", library, is_opencl)?);
    command.env(ASAN_VARIABLE, asan_options());
    Ok(())
}

const ASAN_VARIABLE: &str = "ASAN_OPTIONS";

/// For a program whose own defaults replace those of the library. The user's options come last, and so win.
fn asan_options() -> OsString {
    let mut options = OsStr::from_bytes(sanitizer::ASAN_OPTIONS.to_bytes()).to_owned();
    if let Some(own) = std::env::var_os(ASAN_VARIABLE) {
        options.extend([":".into(), own]);
    }
    options
}

/// Gives the loader a vendors folder that names only `libraries`.
fn redirect_loader(command: &mut Command, libraries: &[PathBuf]) -> Result<()> {
    let mut files = Vec::new();
    for (index, library) in libraries.iter().enumerate() {
        files.push((format!("{index:03}.icd"), [library.as_os_str().as_bytes(), b"\n"].concat()));
    }
    let files: Vec<(&str, &[u8])> =
        files.iter().map(|(name, line)| (name.as_str(), line.as_slice())).collect();
    // CUDA's loader needs the final slash.
    let folder = store::keep_folder("the vendors folder", &files)?.join("");
    for name in [VENDORS_VARIABLE, FILENAMES_VARIABLE] {
        let saved = format!("{SAVED_PREFIX}{name}");
        // Inside another `clguard run`, the originals are saved already.
        command.env(&saved, std::env::var_os(&saved).or_else(|| std::env::var_os(name)).unwrap_or_default());
    }
    command.env(VENDORS_VARIABLE, folder).env_remove(FILENAMES_VARIABLE);
    Ok(())
}

/// The list in `variable`, with `library` before the first entry that it `precedes`.
fn with_entry(
    variable: &str,
    separators: &[u8],
    library: &Path,
    precedes: impl Fn(&Path) -> bool,
) -> Result<OsString> {
    let list = std::env::var_os(variable).unwrap_or_default();
    let entries = list
        .as_bytes()
        .split(|byte| separators.contains(byte))
        .map(|entry| Path::new(OsStr::from_bytes(entry)));
    let mut entries: Vec<&Path> =
        entries.filter(|entry| !entry.as_os_str().is_empty() && *entry != library).collect();
    entries.insert(entries.iter().take_while(|entry| !precedes(entry)).count(), library);
    Ok(std::env::join_paths(entries)?)
}

/// The libraries that `chosen` names. A loader would skip a missing one silently.
fn existing_drivers(chosen: &[PathBuf], warn: bool) -> Result<Vec<PathBuf>> {
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let mut libraries = Vec::new();
    let mut failures = Vec::new();
    for entry in vendors::expand(chosen) {
        match entry {
            Ok(entry) if entry.library.is_absolute() && !entry.library.exists() => {
                failures.push(format!(
                    "{}: the library `{}` does not exist",
                    entry.file.display(),
                    entry.library.display()
                ));
            }
            Ok(entry) if entry.names_clguard() => {}
            Ok(entry) => libraries.push(entry.library),
            Err(failure) => failures.push(failure),
        }
    }
    let cause = if failures.is_empty() { "it names no driver".into() } else { failures.join("; ") };
    ensure!(
        !libraries.is_empty(),
        "bad value for vendors: {cause}. It takes libraries, .icd files or folders of them"
    );
    if warn {
        for failure in &failures {
            output::tell(Severity::Warning, &format!("skipping the vendor {failure}"));
        }
    }
    Ok(libraries)
}
