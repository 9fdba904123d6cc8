//! The environment that attaches the library to a child and to its descendants.

use super::settings::{self, Flags, write_private};
use super::{library, output};
use crate::driver::loader::{FILENAMES_VARIABLE, SAVED_PREFIX, VENDORS_VARIABLE};
use crate::driver::vendors;
use crate::event::Severity;
use crate::report::tally::{self, Tally};
use crate::settings::Resolved;
use crate::settings::table::SETTINGS;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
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
    pub tally: Tally,
    pub library: PathBuf,
    folder: tempfile::TempDir,
}

impl Launch {
    pub fn prepare(command: &mut Command, mode: Mode, flags: &Flags, resolved: &Resolved) -> Result<Self> {
        let folder = settings::private_folder()?;
        let library = library::locate(flags.library.as_deref(), folder.path())?;
        let launch = Self {
            tally: Tally::create(folder.path()).context("cannot make the summary's counters")?,
            library,
            folder,
        };
        for name in SETTINGS.iter().map(|setting| setting.variable()).chain(["CLGUARD_CONFIG".into()]) {
            command.env_remove(name);
        }
        command
            .envs(settings::variables(resolved, launch.folder.path())?)
            .env(tally::VARIABLE, launch.folder.path());
        if resolved.settings.view.orders() {
            command.env("OCL_ICD_PLATFORM_SORT", "none");
        }
        let library = launch.listable_library()?;
        if matches!(mode, Mode::Auto | Mode::Layer) {
            // ocl-icd cuts the variable at its first colon, so only a first entry reaches grandchildren.
            command.env("OPENCL_LAYERS", with_entry("OPENCL_LAYERS", b":", &library, |_| true)?);
        }
        if mode == Mode::Preload {
            // A sanitizer's runtime must stay first; another OpenCL library would hide us.
            let is_opencl = |entry: &Path| {
                entry.file_name().is_some_and(|name| name.as_bytes().starts_with(b"libOpenCL"))
            };
            command.env("LD_PRELOAD", with_entry("LD_PRELOAD", b": ", &library, is_opencl)?);
        }
        let chosen = &resolved.settings.vendors;
        let is_icd = matches!(mode, Mode::Auto | Mode::Icd);
        let drivers = if chosen.is_empty() { Vec::new() } else { existing_drivers(chosen, !is_icd)? };
        if is_icd || !drivers.is_empty() {
            launch.redirect_loader(command, if is_icd { vec![library] } else { drivers })?;
        }
        Ok(launch)
    }

    /// The library by a path that a list of paths can hold.
    fn listable_library(&self) -> Result<PathBuf> {
        if !self.library.as_os_str().as_bytes().iter().any(|byte| b": ".contains(byte))
            || self.library.starts_with(self.folder.path())
        {
            return Ok(self.library.clone());
        }
        let link = self.folder.path().join(library::FILE_NAME);
        std::os::unix::fs::symlink(&self.library, &link)?;
        Ok(link)
    }

    /// Gives the loader a vendors folder that names only `libraries`.
    fn redirect_loader(&self, command: &mut Command, libraries: Vec<PathBuf>) -> Result<()> {
        // CUDA's loader needs the final slash.
        let folder = self.folder.path().join("vendors/");
        std::fs::DirBuilder::new().mode(0o700).create(&folder)?;
        for (index, library) in libraries.iter().enumerate() {
            write_private(
                &folder.join(format!("{index:03}.icd")),
                &[library.as_os_str().as_bytes(), b"\n"].concat(),
            )?;
        }
        for name in [VENDORS_VARIABLE, FILENAMES_VARIABLE] {
            let saved = format!("{SAVED_PREFIX}{name}");
            // Inside another `clguard run`, the originals are saved already.
            command
                .env(&saved, std::env::var_os(&saved).or_else(|| std::env::var_os(name)).unwrap_or_default());
        }
        command.env(VENDORS_VARIABLE, folder).env_remove(FILENAMES_VARIABLE);
        Ok(())
    }
}

/// The list in `variable`, with `library` before the first entry that it `precedes`.
fn with_entry(
    variable: &str,
    separators: &[u8],
    library: &Path,
    precedes: impl Fn(&Path) -> bool,
) -> Result<OsString> {
    ensure!(
        !library.as_os_str().as_bytes().iter().any(|byte| separators.contains(byte)),
        "{variable} cannot hold the path `{}`; set TMPDIR to a folder with no space or colon in its path",
        library.display()
    );
    let list = std::env::var_os(variable).unwrap_or_default();
    let entries = list
        .as_bytes()
        .split(|byte| separators.contains(byte))
        .map(|entry| Path::new(std::ffi::OsStr::from_bytes(entry)));
    let mut entries: Vec<&Path> =
        entries.filter(|entry| !entry.as_os_str().is_empty() && *entry != library).collect();
    entries.insert(entries.iter().take_while(|entry| !precedes(entry)).count(), library);
    Ok(std::env::join_paths(entries)?)
}

/// The libraries that `chosen` names. A loader would skip a missing one without a word.
fn existing_drivers(chosen: &[PathBuf], warn: bool) -> Result<Vec<PathBuf>> {
    let (mut libraries, mut failures) = (Vec::new(), Vec::new());
    for entry in vendors::expand(chosen) {
        match entry {
            Ok(entry) if entry.library.is_absolute() && !entry.library.exists() => {
                failures.push(format!(
                    "{}: the library `{}` does not exist",
                    entry.file.display(),
                    entry.library.display()
                ));
            }
            Ok(entry) => libraries.extend((!entry.names_clguard()).then_some(entry.library)),
            Err(failure) => failures.push(failure),
        }
    }
    let cause = if failures.is_empty() { "it names no driver".into() } else { failures.join("; ") };
    ensure!(
        !libraries.is_empty(),
        "bad value for vendors: {cause}. It takes libraries, .icd files or folders of them"
    );
    for failure in failures.iter().filter(|_| warn) {
        output::tell(Severity::Warning, &format!("skipping the vendor {failure}"));
    }
    Ok(libraries)
}
