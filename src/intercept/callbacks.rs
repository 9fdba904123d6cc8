//! Logs what drivers tell a context's error callback.
//!
//! The application's `user_data` goes to the driver unchanged, and each distinct callback function
//! gets a stand-in of its own. So nothing is kept per context, and nothing has to be freed.

use crate::api::{Notify, Pointer, per_route};
use crate::driver::is_probing;
use crate::spec::text;
use crate::state::{PROCESS, shield};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

const RELAYS: [Notify; 32] = per_route!(relay;
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);

/// The application's function behind each relay.
static CALLBACKS: [AtomicPtr<c_void>; RELAYS.len()] = [const { AtomicPtr::new(null_mut()) }; RELAYS.len()];

/// The callback to give the driver. Once all relays are taken, the application's own.
pub fn stand_in(notify: Option<Notify>, user_data: Pointer) -> Option<Notify> {
    let Some(own) = notify else {
        // With user data and no callback, the driver must still see the mistake.
        return (user_data.is_null() && PROCESS.reporter.logs_callbacks()).then_some(log as Notify);
    };
    for (callback, relay) in CALLBACKS.iter().zip(RELAYS) {
        let held = callback.compare_exchange(null_mut(), own as Pointer, Ordering::AcqRel, Ordering::Acquire);
        if held.is_ok() || held == Err(own as Pointer) {
            return Some(relay);
        }
    }
    Some(own)
}

unsafe extern "system-unwind" fn log(message: *const c_char, _: *const c_void, _: usize, _: Pointer) {
    if message.is_null() || is_probing() {
        return;
    }
    // SAFETY: the driver passes a string that ends in NUL.
    let message = unsafe { CStr::from_ptr(message) }.to_bytes();
    shield(|| {
        if PROCESS.reporter.logs_callbacks() {
            PROCESS.reporter.callback(&text::unicode(message.trim_ascii()));
        }
    });
}

unsafe extern "system-unwind" fn relay<const INDEX: usize>(
    message: *const c_char,
    details: *const c_void,
    size: usize,
    user_data: Pointer,
) {
    if is_probing() {
        return;
    }
    // SAFETY: the entry was given a `Notify` before this function was handed out, and keeps it. The
    // arguments are the driver's, for that function.
    unsafe {
        log(message, details, size, user_data);
        let own = std::mem::transmute::<Pointer, Notify>(CALLBACKS[INDEX].load(Ordering::Acquire));
        own(message, details, size, user_data);
    }
}
