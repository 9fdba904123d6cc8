//! Whether descriptor 2 is still stderr. Once a host has closed it, the next file that the host
//! opens gets its number, and a record of ours would corrupt that file. That cannot be told for
//! certain from a redirection, so in doubt the descriptor does not count as stderr.

use super::descriptor::{self, Identity, Kind};
use libc::STDERR_FILENO;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The keys of what the process had when we were loaded, and of what `clguard run` has.
static AT_LOAD: AtomicU64 = AtomicU64::new(0);
static OF_RUN: AtomicU64 = AtomicU64::new(0);
/// The keys of the last other file that was taken for stderr, and of the last that was not.
static ACCEPTED: AtomicU64 = AtomicU64::new(0);
static REFUSED: AtomicU64 = AtomicU64::new(0);

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = remember;

extern "C" fn remember() {
    // An inherited descriptor never closes on exec, so the host has opened such a file itself.
    if let Some(identity) = Identity::of(STDERR_FILENO)
        && !descriptor::closes_on_exec(STDERR_FILENO)
    {
        AT_LOAD.store(identity.key, Relaxed);
    }
}

/// What descriptor 2 stands for, if that is the host's stderr.
pub(super) fn current() -> Option<Identity> {
    let identity = Identity::of(STDERR_FILENO)?;
    // Even with a known key: a new file may get the inode of one that was deleted.
    if identity.kind == Kind::Regular && descriptor::closes_on_exec(STDERR_FILENO) {
        return None;
    }
    if [&AT_LOAD, &OF_RUN, &ACCEPTED].iter().any(|known| known.load(Relaxed) == identity.key) {
        return Some(identity);
    }
    if identity.key == REFUSED.load(Relaxed) {
        return None;
    }
    let is_stderr = is_harmless(identity) || is_redirection();
    let verdict = if is_stderr { &ACCEPTED } else { &REFUSED };
    verdict.store(identity.key, Relaxed);
    is_stderr.then_some(identity)
}

/// The process's own terminal, or `/dev/null`.
fn is_harmless(identity: Identity) -> bool {
    // SAFETY: this only reads.
    let is_own_terminal = unsafe { libc::tcgetsid(STDERR_FILENO) == libc::getsid(0) };
    let is_null = || {
        std::fs::File::open("/dev/null").is_ok_and(|null| Identity::of(null.as_raw_fd()) == Some(identity))
    };
    identity.kind == Kind::Other && (is_own_terminal || is_null())
}

fn is_redirection() -> bool {
    !descriptor::closes_on_exec(STDERR_FILENO) && (was_reopened() || descriptor::has_duplicate(STDERR_FILENO))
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

/// A layer is loaded at the first OpenCL call, when the host may have replaced stderr already. So
/// `clguard run` says which file it gave the application: a key, then fingerprints of command lines.
pub const VARIABLE: &str = "CLGUARD_RUN_STDERR";

/// The value of [`VARIABLE`] for an application that inherits our stderr. Any tail of its command
/// line may be the real program, after wrappers such as `env` and `timeout`.
#[cfg(feature = "cli")]
pub fn describe_for(application: &[OsString]) -> String {
    const WRAPPER_WORDS: usize = 32;
    let mut numbers = vec![Identity::of(STDERR_FILENO).map_or(0, |identity| identity.key)];
    for start in 0..application.len().min(WRAPPER_WORDS) {
        numbers.push(fingerprint(&application[start..]));
    }
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
}

/// Takes a value of [`VARIABLE`]. Any other program was given its stderr by whoever started it.
pub fn expect(described: &str) {
    let numbers: Vec<u64> = described.split(' ').flat_map(str::parse).collect();
    let Some((&key, command_lines)) = numbers.split_first() else { return };
    OF_RUN.store(key, Relaxed);
    if command_lines.contains(&fingerprint(&std::env::args_os().collect::<Vec<_>>())) {
        AT_LOAD.store(key, Relaxed);
    }
}

fn fingerprint(command_line: &[OsString]) -> u64 {
    let mut hasher = DefaultHasher::new();
    command_line.hash(&mut hasher);
    hasher.finish()
}
