//! The host process: its privileges, its forks and its end.

use std::sync::atomic::{AtomicU32, Ordering};

static FORKS: AtomicU32 = AtomicU32::new(0);

/// Whether the environment comes from someone less privileged, as in a setuid program.
pub fn is_privileged() -> bool {
    // SAFETY: `getauxval` only reads the auxiliary vector.
    unsafe { libc::getauxval(libc::AT_SECURE) != 0 }
}

/// Starts [`fork_count`]. Call once.
pub fn watch_forks() {
    extern "C" fn in_child() {
        FORKS.fetch_add(1, Ordering::Relaxed);
    }
    // SAFETY: the handler is async-signal-safe, and the library is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
}

/// How many forks lie between the process that loaded us and this one.
#[inline]
pub fn fork_count() -> u32 {
    FORKS.load(Ordering::Relaxed)
}

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the library is never unloaded, so the handler stays mapped.
    unsafe { libc::atexit(handler) };
}

/// Our file operations must not be where a host's thread is cancelled: unwinding through us aborts.
pub fn uncancellable<R>(work: impl FnOnce() -> R) -> R {
    unsafe extern "C" {
        fn pthread_setcancelstate(state: libc::c_int, old: *mut libc::c_int) -> libc::c_int;
    }
    const DISABLE: libc::c_int = 1;
    let mut before = 0;
    // SAFETY: this changes only the calling thread's state, which is restored below.
    unsafe { pthread_setcancelstate(DISABLE, &mut before) };
    let result = work();
    // SAFETY: as above.
    unsafe { pthread_setcancelstate(before, &mut before) };
    result
}

/// Stops in a debugger; without one, ends the process.
pub fn trap() {
    // SAFETY: raising a signal has no memory effects of its own.
    unsafe { libc::raise(libc::SIGTRAP) };
}
