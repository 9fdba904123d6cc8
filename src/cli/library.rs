//! Finds `libclguard.so` for the command.

use anyhow::{Context, Result};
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

/// The `chosen` library, else the installed one, else our own copy, written into `folder`.
pub fn locate(chosen: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    if let Some(path) = chosen.map(Path::to_owned).or_else(installed) {
        return path.canonicalize().with_context(|| format!("cannot find the library `{}`", path.display()));
    }
    let bytes = EMBEDDED
        .with_context(|| format!("cannot find {FILE_NAME} beside the command; name it with --library"))?;
    super::settings::write_private(&folder.join(FILE_NAME), bytes).map(Path::to_owned)
}
