//! Finds `libclguard.so` for the command.

use super::store;
use crate::driver::loader::{self, Loader};
use crate::driver::vendors::{self, Entry};
use crate::os::access;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "libclguard.so";

#[cfg(feature = "embed")]
const EMBEDDED: Option<&[u8]> = Some(include_bytes!(env!("CLGUARD_EMBEDDED_LIBRARY")));
#[cfg(not(feature = "embed"))]
const EMBEDDED: Option<&[u8]> = None;

/// Beside the command, as a build leaves it, or where a package puts it.
pub fn installed() -> Option<PathBuf> {
    let folder = std::env::current_exe().ok()?.parent()?.to_owned();
    [folder.clone(), folder.with_file_name("lib").join("clguard")]
        .into_iter()
        .map(|folder| folder.join(FILE_NAME))
        .find(|path| path.is_file())
}

/// The copies that the loader or the dynamic linker would attach now, each with what names it.
pub fn registered() -> Vec<(String, PathBuf)> {
    let loader = Loader::system();
    let mut entries = listed_in("OPENCL_LAYERS");
    if loader.reads_lay_files {
        let folder = loader::variable("OPENCL_LAYER_PATH").unwrap_or("/etc/OpenCL/layers".into());
        entries.extend(Entry::read(&Path::new(&folder).join("clguard.lay")).ok());
    }
    entries.extend(vendors::expand(&loader.registered()).into_iter().flatten());
    entries.extend(listed_in("LD_PRELOAD"));
    entries.retain(Entry::names_clguard);
    entries.into_iter().map(|entry| (entry.file.display().to_string(), entry.library)).collect()
}

fn listed_in(variable: &str) -> Vec<Entry> {
    let list = loader::variable(variable).unwrap_or_default();
    std::env::split_paths(&list).map(|library| Entry { file: variable.into(), library }).collect()
}

pub enum LibrarySource {
    File(PathBuf),
    Embedded(&'static [u8]),
}

/// The `chosen` library, else the installed one, else our own copy.
pub fn find(chosen: Option<&Path>) -> Result<LibrarySource> {
    if let Some(bytes) = chosen.and_then(|path| std::fs::read(path).ok()) {
        let is_ours = bytes.split(|&byte| byte == 0).any(|name| name == crate::os::MARKER.to_bytes());
        ensure!(is_ours, "--library takes a {FILE_NAME}; a driver goes in --vendors");
    }
    if let Some(path) = chosen.map(Path::to_owned).or_else(installed) {
        let found =
            path.canonicalize().with_context(|| format!("cannot find the library `{}`", path.display()));
        return found.map(LibrarySource::File);
    }
    let missing = || format!("cannot find {FILE_NAME} beside the command; name it with --library");
    EMBEDDED.map(LibrarySource::Embedded).with_context(missing)
}

impl LibrarySource {
    pub fn read(&self) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => {
                std::fs::read(path).with_context(|| format!("cannot read `{}`", path.display()))
            }
            Self::Embedded(bytes) => Ok(bytes.to_vec()),
        }
    }
}

/// A path from which every descendant can load the library: its own, or else that of a copy.
pub fn for_descendants(chosen: Option<&Path>) -> Result<PathBuf> {
    match find(chosen)? {
        LibrarySource::File(path) if suits_descendants(&path) => Ok(path),
        source => store::keep_library(FILE_NAME, &source.read()?),
    }
}

fn suits_descendants(library: &Path) -> bool {
    let is_reachable = !access::can_change_user() || access::is_open_to_all(library);
    is_reachable && store::fits_in_a_list(library) && !access::is_mounted_noexec(library)
}
