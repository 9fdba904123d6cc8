//! Who can use a file, and for what.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub fn user_id() -> u32 {
    // SAFETY: this only reads.
    unsafe { libc::geteuid() }
}

/// Whether a descendant can become another user and keep our variables.
pub fn can_change_user() -> bool {
    user_id() == 0
}

/// Whether any user can read the file or enter the folder. What does not exist yet does not count.
pub fn is_open_to_all(path: &Path) -> bool {
    let resolved = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut parts = path.ancestors().chain(resolved.ancestors()).filter_map(|part| part.metadata().ok());
    parts.all(|part| {
        let needed = if part.is_dir() { libc::S_IXOTH } else { libc::S_IROTH };
        part.mode() & needed != 0
    })
}

/// Whether no library can be loaded from the file system that holds `path`.
pub fn is_mounted_noexec(path: &Path) -> bool {
    let Ok(path) = CString::new(path.as_os_str().as_bytes()) else { return false };
    // SAFETY: the path ends in NUL, and `statvfs64` is plain data, which the call fills in.
    unsafe {
        let mut status: libc::statvfs64 = std::mem::zeroed();
        libc::statvfs64(path.as_ptr(), &mut status) == 0 && status.f_flag & libc::ST_NOEXEC != 0
    }
}
