//! The very end of the process, after the host's own exit handlers and its libraries' destructors.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

static HANDLER: OnceLock<fn()> = OnceLock::new();

/// Only the first handler counts.
pub fn at_last_exit(handler: fn()) {
    let _ = HANDLER.set(handler);
}

#[used]
#[unsafe(link_section = ".fini_array")]
static AT_UNLOAD: extern "C" fn() = queue_handler;

/// Destructors run inside one exit handler, so one that is added now runs after them all.
extern "C" fn queue_handler() {
    unsafe extern "C" {
        fn __cxa_atexit(handler: extern "C" fn(*mut c_void), data: *mut c_void, owner: *mut c_void) -> c_int;
    }
    extern "C" fn run(_: *mut c_void) {
        if let Some(handler) = HANDLER.get() {
            handler();
        }
    }
    if HANDLER.get().is_some() {
        // SAFETY: the library is never unloaded. With us as its owner, it would run at once.
        unsafe { __cxa_atexit(run, null_mut(), null_mut()) };
    }
}
