//! Temporary folders. TMPDIR may be full, read-only or missing, so the other usual places are tried.

use crate::os::access;
use crate::report::tally::Tally;
use anyhow::{Result, bail};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub fn temporary_places() -> Vec<PathBuf> {
    vec![std::env::temp_dir(), "/tmp".into(), "/var/tmp".into(), "/dev/shm".into()]
}

pub fn cache_home() -> Option<PathBuf> {
    let folder_in = |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    // Under sudo, HOME may be another user's.
    let usual = match access::can_change_user() {
        true => Some("/var/cache".into()),
        false => folder_in("HOME").map(|home| home.join(".cache")),
    };
    folder_in("XDG_CACHE_HOME").or(usual)
}

/// What `make` gives in the first of `places` where it works. For root, those that every user can
/// reach come first, as a descendant may become one of them.
pub fn in_first_usable<T>(what: &str, places: Vec<PathBuf>, make: impl Fn(&Path) -> Result<T>) -> Result<T> {
    let mut places: Vec<PathBuf> = places.iter().flat_map(std::path::absolute).collect();
    places.dedup();
    if access::can_change_user() {
        places.sort_by_cached_key(|place| !access::is_open_to_all(place));
    }
    let mut failures = Vec::new();
    for place in places {
        match make(&place) {
            Ok(made) => return Ok(made),
            Err(error) => failures.push(format!("{}: {}", place.display(), error.root_cause())),
        }
    }
    bail!("no folder can take {what}; set TMPDIR to one that can. {}", failures.join("; "))
}

/// A new folder with a name that nobody can predict.
fn new_folder(parent: &Path, mode: u32) -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    let folder = builder
        .prefix("clguard-")
        .rand_bytes(16)
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(parent)?;
    fs::set_permissions(folder.path(), Permissions::from_mode(mode))?;
    Ok(folder)
}

/// Where one `clguard run` counts. It is removed when this is dropped.
pub struct RunFolder {
    pub tally: Tally,
    /// Inside `outer`, which nobody else can list. Under root, its name is all that guards the
    /// files, so that a descendant can count whichever user it has become.
    pub path: PathBuf,
    pub outer: TempDir,
}

impl RunFolder {
    pub fn create() -> Result<Self> {
        let (folder_mode, file_mode) =
            if access::can_change_user() { (0o711, 0o666) } else { (0o700, 0o600) };
        let places = temporary_places().into_iter().chain(cache_home()).collect();
        in_first_usable("the summary's counters", places, |place| {
            let outer = new_folder(place, folder_mode)?;
            let path = new_folder(outer.path(), folder_mode)?.keep();
            Ok(Self { tally: Tally::create(&path, file_mode)?, path, outer })
        })
    }
}
