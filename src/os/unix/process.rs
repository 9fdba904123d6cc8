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
#[inline(always)]
pub fn fork_count() -> u32 {
    FORKS.load(Ordering::Relaxed)
}

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the library is never unloaded, so the handler stays mapped.
    unsafe { libc::atexit(handler) };
}

/// A host's thread must not be cancelled under us: that unwinding would abort the process.
pub fn uncancellable<R>(work: impl FnOnce() -> R) -> R {
    unsafe extern "C" {
        fn pthread_setcancelstate(state: libc::c_int, old: *mut libc::c_int) -> libc::c_int;
    }
    struct Restore(libc::c_int);
    impl Drop for Restore {
        fn drop(&mut self) {
            // SAFETY: this gives the calling thread the state that it had.
            unsafe { pthread_setcancelstate(self.0, &mut 0) };
        }
    }
    const DISABLE: libc::c_int = 1;
    let mut before = Restore(0);
    // SAFETY: this changes only the calling thread's state.
    unsafe { pthread_setcancelstate(DISABLE, &mut before.0) };
    work()
}

/// Stops in a debugger; without one, ends the process.
pub fn trap() {
    // LLVM, inside many drivers, has a handler that would swallow the signal.
    // SAFETY: `sigaction` is plain data, all zeros is the default action, and the old one is restored.
    unsafe {
        let mut before: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGTRAP, &std::mem::zeroed(), &mut before);
        libc::raise(libc::SIGTRAP);
        libc::sigaction(libc::SIGTRAP, &before, std::ptr::null_mut());
    }
}
