//! Stands between the driver and the callbacks that tell an application of completed commands.

use super::{sources, waits};
use crate::api::{Arguments, Handle, Pointer};
use crate::intercept::call::{Call, Outgoing};
use crate::order::{Awaited, Ledger};
use crate::os::sanitizer;
use crate::rules::ordering::blocking_in_callback;
use crate::spec::Status;
use crate::stack::{self, StackId};
use crate::state::shield;
use std::cell::Cell;
use std::mem::transmute;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

type OnEvent = unsafe extern "system-unwind" fn(Handle, i32, Pointer);
type OnDestruction = unsafe extern "system-unwind" fn(Handle, Pointer);
type OnFree = unsafe extern "system-unwind" fn(Handle, u32, Pointer, Pointer);

thread_local! {
    /// Inside a callback, where that was set.
    static RUNNING: Cell<Option<Option<StackId>>> = const { Cell::new(None) };
}

/// A callback has learnt something that no call outside one has yet acted on.
static HAS_NEWS: AtomicBool = AtomicBool::new(false);

/// The callbacks of events that have not returned, and those of any kind that have been entered.
static OUTSTANDING: AtomicUsize = AtomicUsize::new(0);
static ENTERED: AtomicUsize = AtomicUsize::new(0);

struct Callback {
    function: Pointer,
    user_data: Pointer,
    place: Option<StackId>,
    /// With the status that it is for.
    event: Option<(Awaited, i32)>,
}

impl Drop for Callback {
    fn drop(&mut self) {
        OUTSTANDING.fetch_sub(usize::from(self.event.is_some()), Relaxed);
    }
}

/// Belongs to the driver once that has accepted it. A driver calls each callback once.
pub struct Wrapped(NonNull<Callback>);

impl Wrapped {
    /// # Safety
    /// The driver has refused it.
    pub unsafe fn discard(self) {
        // SAFETY: the caller's contract.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// For a call whose callback is not NULL.
pub fn wrap(outgoing: &mut Outgoing) -> Option<Wrapped> {
    use Arguments::*;
    let mut event = None;
    let (notify, user_data, relay) = match &mut outgoing.arguments {
        clSetEventCallback(it) => {
            event = Some((waits::awaited(it.event.0), it.status.0));
            (&mut it.notify.0, &mut it.user_data, on_event as Pointer)
        }
        clSetMemObjectDestructorCallback(it) => {
            (&mut it.notify.0, &mut it.user_data, on_destruction as Pointer)
        }
        clSetContextDestructorCallback(it) => {
            (&mut it.notify.0, &mut it.user_data, on_destruction as Pointer)
        }
        clEnqueueSVMFree(it) => (&mut it.notify.0, &mut it.user_data, on_free as Pointer),
        _ => return None,
    };
    let callback = Callback { function: *notify, user_data: *user_data, place: stack::remember(), event };
    OUTSTANDING.fetch_add(usize::from(callback.event.is_some()), Relaxed);
    let callback = NonNull::from(Box::leak(Box::new(callback)));
    sanitizer::releasing(&HAS_NEWS);
    (*notify, *user_data) = (relay, callback.as_ptr().cast());
    Some(Wrapped(callback))
}

/// Ends with the application's function, even one that unwinds.
struct Running {
    callback: Box<Callback>,
    outer: Option<Option<StackId>>,
}

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.set(self.outer);
        ENTERED.fetch_sub(1, Relaxed);
        HAS_NEWS.store(true, Relaxed);
    }
}

/// Learns what the application is about to. `status` is an event's.
///
/// # Safety
/// `wrapped` is a [`Wrapped`] that is not used again.
unsafe fn enter(wrapped: Pointer, status: i32) -> Running {
    sanitizer::acquired(&HAS_NEWS);
    // SAFETY: the caller's contract.
    let callback = unsafe { Box::from_raw(wrapped.cast::<Callback>()) };
    shield(|| {
        match &callback.event {
            // Drivers pass the status that was asked for, or a later one.
            Some((event, asked)) => drop(waits::learn_status(event, status.min(*asked))),
            // Every command that uses the object has ended, and we do not keep which those are.
            None => drop(Ledger::with(Ledger::assume_all_complete)),
        }
        sources::verify_returned();
    });
    ENTERED.fetch_add(1, Relaxed);
    Running { outer: RUNNING.replace(Some(callback.place)), callback }
}

unsafe extern "system-unwind" fn on_event(event: Handle, status: i32, wrapped: Pointer) {
    // SAFETY: the driver passes what `wrap` gave it, which has a function of this type.
    unsafe {
        let running = enter(wrapped, status);
        transmute::<Pointer, OnEvent>(running.callback.function)(event, status, running.callback.user_data);
    }
}

unsafe extern "system-unwind" fn on_destruction(object: Handle, wrapped: Pointer) {
    // SAFETY: as above.
    unsafe {
        let running = enter(wrapped, 0);
        transmute::<Pointer, OnDestruction>(running.callback.function)(object, running.callback.user_data);
    }
}

unsafe extern "system-unwind" fn on_free(queue: Handle, count: u32, pointers: Pointer, wrapped: Pointer) {
    // SAFETY: as above.
    unsafe {
        let running = enter(wrapped, 0);
        transmute::<Pointer, OnFree>(running.callback.function)(
            queue,
            count,
            pointers,
            running.callback.user_data,
        );
    }
}

pub fn is_in_callback() -> bool {
    RUNNING.get().is_some()
}

pub fn is_any_callback_running() -> bool {
    ENTERED.load(Relaxed) > 0
}

/// A driver may hold back a command until the callback of an earlier one has returned.
pub fn may_callback_hold_up_driver() -> bool {
    OUTSTANDING.load(Relaxed) > 0 || is_any_callback_running()
}

pub fn take_news() -> bool {
    HAS_NEWS.load(Relaxed) && !is_in_callback() && HAS_NEWS.swap(false, Relaxed)
}

/// For a call that blocks. Returns the status to refuse it with.
pub fn check_blocking(call: &Call<'_>) -> Option<Status> {
    let place = RUNNING.get().filter(|_| call.process.settings.checks.ordering)?;
    call.judge([blocking_in_callback(call.row.name, place)])
}
