//! Files that a descendant of `clguard run` needs in order to start OpenCL: the vendors folder,
//! the profile, and a copy of the library. A daemon needs them after `run` has ended, so they are
//! never removed. Each set lies in a folder named after its content, which later runs use again.

use super::scratch;
use crate::os::access;
use anyhow::{Result, ensure};
use std::fs::{self, DirBuilder, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// Returns a folder that holds just these files, each given by its name and content.
pub fn keep_folder(what: &str, files: &[(&str, &[u8])]) -> Result<PathBuf> {
    scratch::in_first_usable(what, places(), |place| write_files(&own_folder(place)?, files))
}

pub fn keep_profile(text: &str) -> Result<PathBuf> {
    const NAME: &str = "profile.toml";
    Ok(keep_folder("the profile", &[(NAME, text.as_bytes())])?.join(NAME))
}

pub fn keep_library(name: &str, bytes: &[u8]) -> Result<PathBuf> {
    scratch::in_first_usable("a copy of the library", places(), |place| {
        ensure!(fits_in_a_list(place), "its path has a space or a colon");
        let folder = own_folder(place)?;
        ensure!(!access::is_mounted_noexec(&folder), "it is mounted noexec");
        Ok(write_files(&folder, &[(name, bytes)])?.join(name))
    })
}

/// Whether `LD_PRELOAD` and `OPENCL_LAYERS` can hold the path.
pub fn fits_in_a_list(path: &Path) -> bool {
    !path.as_os_str().as_bytes().iter().any(|byte| b": ".contains(byte))
}

fn places() -> Vec<PathBuf> {
    scratch::cache_home().into_iter().chain(scratch::temporary_places()).collect()
}

/// Code is loaded from it, and in a shared place another user may have taken its name first.
fn own_folder(place: &Path) -> Result<PathBuf> {
    let folder = place.join(format!("clguard-{}", access::user_id()));
    create_folders(&folder)?;
    let found = fs::symlink_metadata(&folder)?;
    let is_ours = found.is_dir() && found.uid() == access::user_id() && found.mode() & 0o022 == 0;
    ensure!(is_ours, "others can write to {}", folder.display());
    Ok(folder)
}

/// Makes `folder` and its missing parents. Other users may pass through root's, but not list them.
fn create_folders(folder: &Path) -> std::io::Result<()> {
    let mode = if access::can_change_user() { 0o711 } else { 0o700 };
    let missing: Vec<&Path> =
        folder.ancestors().take_while(|part| part.symlink_metadata().is_err()).collect();
    for part in missing.into_iter().rev() {
        // Another run may be making it too.
        DirBuilder::new().recursive(true).mode(mode).create(part)?;
        if part.symlink_metadata()?.is_dir() {
            set_mode(part, mode)?;
        }
    }
    Ok(())
}

fn write_files(store: &Path, files: &[(&str, &[u8])]) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let folder = store.join(format!("{:016x}", hasher.finish()));
    DirBuilder::new().recursive(true).mode(0o755).create(&folder)?;
    set_mode(&folder, 0o755)?;
    for &(name, bytes) in files {
        let path = folder.join(name);
        if fs::read(&path).is_ok_and(|kept| kept == bytes) {
            continue;
        }
        // Another run may be reading it.
        let mut fresh = tempfile::NamedTempFile::new_in(store)?;
        fresh.write_all(bytes)?;
        set_mode(fresh.path(), 0o644)?;
        fresh.persist(&path)?;
    }
    Ok(folder)
}

/// Whatever the umask. A store that has become read-only still serves what it holds.
fn set_mode(path: &Path, mode: u32) -> std::io::Result<()> {
    if path.metadata()?.mode() & 0o777 == mode {
        return Ok(());
    }
    fs::set_permissions(path, Permissions::from_mode(mode))
}
