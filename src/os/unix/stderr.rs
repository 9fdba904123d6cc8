//! Whether descriptor 2 is still stderr. Once a host has closed it, the next file that the host
//! opens gets its number, and a record of ours would corrupt that file.

use super::descriptor::{self, Identity};
use libc::STDERR_FILENO;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The keys of the last file that was taken for stderr, and of the last that was not.
static ACCEPTED: AtomicU64 = AtomicU64::new(0);
static REFUSED: AtomicU64 = AtomicU64::new(0);

#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = remember;

extern "C" fn remember() {
    // What a process inherits never has that flag, so the host has opened such a file itself.
    if let Some(identity) = Identity::of(STDERR_FILENO).filter(|_| !descriptor::closes_on_exec(STDERR_FILENO))
    {
        ACCEPTED.store(identity.key, Relaxed);
    }
}

/// What descriptor 2 stands for, if that is the host's stderr.
pub(super) fn current() -> Option<Identity> {
    let identity = Identity::of(STDERR_FILENO)?;
    if identity.key == ACCEPTED.load(Relaxed) {
        return Some(identity);
    }
    if identity.key == REFUSED.load(Relaxed) {
        return None;
    }
    let is_redirection = !descriptor::closes_on_exec(STDERR_FILENO)
        && (was_reopened() || descriptor::has_duplicate(STDERR_FILENO));
    let verdict = if is_redirection { &ACCEPTED } else { &REFUSED };
    verdict.store(identity.key, Relaxed);
    is_redirection.then_some(identity)
}

/// Whether the host has called `freopen` on stderr.
fn was_reopened() -> bool {
    /// glibc gives this flag to every stream that it opens, and not to the initial three.
    const TIED_PUT_GET: libc::c_int = 0x400;
    unsafe extern "C" {
        static mut stderr: *mut libc::FILE;
        static mut _IO_2_1_stderr_: libc::c_int;
    }
    // SAFETY: the initial stream is static, so it outlives `fclose`, and it starts with its flags.
    unsafe {
        let initial = &raw mut _IO_2_1_stderr_;
        stderr == initial.cast() && libc::fileno(stderr) == STDERR_FILENO && *initial & TIED_PUT_GET != 0
    }
}

/// A layer is loaded at the first OpenCL call, when the host may have replaced stderr already.
/// So `clguard run` tells the program that it starts which file it gave it.
pub const VARIABLE: &str = "CLGUARD_RUN_STDERR";

/// The value of [`VARIABLE`] for a child that inherits our stderr.
#[cfg(feature = "cli")]
pub fn describe_for(program: &std::ffi::OsStr) -> String {
    let key = Identity::of(STDERR_FILENO).map_or(0, |identity| identity.key);
    format!("{key} {} {}", std::process::id(), program.display())
}

/// Takes a value of [`VARIABLE`]. Any other program was given its stderr by whoever started it.
pub fn expect(described: &str) {
    let Some((key, addressee)) = described.split_once(' ') else { return };
    let program = std::env::args_os().next().unwrap_or_default();
    let this_process = format!("{} {}", std::os::unix::process::parent_id(), program.display());
    if let Ok(key) = key.parse()
        && addressee == this_process
    {
        ACCEPTED.store(key, Relaxed);
    }
}
