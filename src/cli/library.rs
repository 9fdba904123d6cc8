//! Finds `libclguard.so` for the command.

use crate::driver::loader::{self, Loader};
use crate::driver::vendors::{self, Entry};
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
    let listed = |name: &str| {
        let paths = std::env::split_paths(&loader::variable(name).unwrap_or_default()).collect::<Vec<_>>();
        paths.into_iter().map(|library| Entry { file: name.into(), library }).collect::<Vec<_>>()
    };
    let layers = loader::variable("OPENCL_LAYER_PATH").unwrap_or("/etc/OpenCL/layers".into());
    let lay_file =
        loader.reads_lay_files.then(|| Entry::read(&Path::new(&layers).join("clguard.lay")).ok()).flatten();
    let icds = vendors::expand(&loader.registered()).into_iter().flatten();
    let all = listed("OPENCL_LAYERS").into_iter().chain(lay_file).chain(icds).chain(listed("LD_PRELOAD"));
    all.filter(Entry::names_clguard).map(|entry| (entry.file.display().to_string(), entry.library)).collect()
}

/// The `chosen` library, else the installed one, else our own copy, written into `folder`.
pub fn locate(chosen: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    if let Some(bytes) = chosen.and_then(|path| std::fs::read(path).ok()) {
        let is_ours = bytes.split(|&byte| byte == 0).any(|name| name == crate::os::MARKER.to_bytes());
        ensure!(is_ours, "--library takes a {FILE_NAME}; a driver goes in --vendors");
    }
    if let Some(path) = chosen.map(Path::to_owned).or_else(installed) {
        return path.canonicalize().with_context(|| format!("cannot find the library `{}`", path.display()));
    }
    let bytes = EMBEDDED
        .with_context(|| format!("cannot find {FILE_NAME} beside the command; name it with --library"))?;
    super::settings::write_private(&folder.join(FILE_NAME), bytes).map(Path::to_owned)
}
