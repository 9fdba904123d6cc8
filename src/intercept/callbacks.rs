//! Logs what drivers tell a context's error callback.
//!
//! The application's `user_data` goes to the driver unchanged, and each distinct callback function
//! gets a stand-in of its own. So nothing is kept per context, and nothing has to be freed.

use super::{SLOT_COUNT, slots};
use crate::driver::{Notify, Pointer, is_probing};
use crate::spec::text;
use crate::state::{PROCESS, shield};
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};

static CALLBACKS: [AtomicPtr<c_void>; SLOT_COUNT] =
    [const { AtomicPtr::new(std::ptr::null_mut()) }; SLOT_COUNT];

/// The callback to give the driver. Past [`SLOT_COUNT`] distinct functions, the application's own.
pub fn stand_in(notify: Option<Notify>, user_data: Pointer) -> Option<Notify> {
    match notify {
        // With user data and no callback, the driver must still see the mistake.
        None => (user_data.is_null() && PROCESS.reporter.logs_callbacks()).then_some(log as Notify),
        Some(own) => {
            let claims = |slot: &AtomicPtr<c_void>| {
                let held = slot.compare_exchange(
                    std::ptr::null_mut(),
                    own as Pointer,
                    Ordering::AcqRel,
                    Ordering::Acquire,
                );
                held.is_ok() || held == Err(own as Pointer)
            };
            Some(CALLBACKS.iter().position(claims).map_or(own, |slot| slots!(relay as Notify)[slot]))
        }
    }
}

unsafe extern "system" fn log(message: *const c_char, _: *const c_void, _: usize, _: Pointer) {
    if !message.is_null() && !is_probing() {
        // SAFETY: the driver passes a string that ends in NUL.
        let message = unsafe { CStr::from_ptr(message) }.to_bytes();
        shield(|| {
            PROCESS
                .reporter
                .logs_callbacks()
                .then(|| PROCESS.reporter.callback(&text::unicode(message.trim_ascii())))
        });
    }
}

unsafe extern "system" fn relay<const SLOT: usize>(
    message: *const c_char,
    details: *const c_void,
    size: usize,
    user_data: Pointer,
) {
    // SAFETY: the slot was given a `Notify` before this function was handed out, and keeps it. The
    // arguments are the driver's, for that function.
    unsafe {
        log(message, details, size, user_data);
        if !is_probing() {
            std::mem::transmute::<Pointer, Notify>(CALLBACKS[SLOT].load(Ordering::Acquire))(
                message, details, size, user_data,
            );
        }
    }
}
