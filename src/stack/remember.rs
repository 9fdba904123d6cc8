//! Takes a stack now, to be shown later.

use super::checks::{Anchor, LiveStack};
use super::shortcuts::{self, Branch};
use super::stored::{Return, StackId};
use super::{DEPTH, python};
use crate::os;
use std::cell::Cell;

/// Bindings and the standard library take up to ten frames, as when an unoptimised vector destroys
/// its `cl::Buffer`s, and the loader and other layers two.
const FOREIGN_FRAMES: usize = DEPTH + 12;
/// With our own.
const MAX_FRAMES: usize = 64;
/// More than a new stack allocates.
const MEMORY_NEEDED: usize = 64 << 10;

/// This thread's stack. `None` if memory is short, if no more stacks can be stored, or in a signal's
/// handler that has interrupted the storing of one.
///
/// Call it on the application's own stack. A known one takes no lock and allocates nothing. A new one
/// must not take the lock of `dlopen` and `dladdr`, whose holder may be waiting for this thread.
#[inline(never)]
pub fn remember() -> Option<StackId> {
    let frame_pointer = os::frame_pointer();
    let anchor = Anchor((&raw const frame_pointer).expose_provenance());
    // SAFETY: the anchor is always this variable, as the function is never inlined.
    let native = match unsafe { shortcuts::find(anchor) } {
        Ok(id) => id,
        Err(branch) => carefully(|| unwind(anchor, branch))?,
    };
    // The variable must be in memory until here.
    std::hint::black_box(&frame_pointer);
    match python::fingerprint() {
        Some(fingerprint) => native.under_script(fingerprint, || carefully(|| Some(python::stored_frames()))),
        None => Some(native),
    }
}

/// For the work that allocates and takes locks.
#[cold]
#[inline(never)]
fn carefully<R>(work: impl FnOnce() -> Option<R>) -> Option<R> {
    thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });
    os::unless_inside(&IS_INSIDE, || os::can_allocate(MEMORY_NEEDED).then(work))??
}

/// Stores the frames beyond the anchor's, and a shortcut to them at `branch`.
fn unwind(anchor: Anchor, branch: Branch) -> Option<StackId> {
    #[cfg(all(test, unix))]
    tests::UNWINDS.set(tests::UNWINDS.get() + 1);
    let (mut callers, mut returns) = (Vec::new(), Vec::new());
    let (mut foreign, mut is_whole) = (0, true);
    os::unwind(&mut |caller| {
        if callers.is_empty() && caller.stack_pointer <= anchor.0 {
            return true;
        }
        // SAFETY: this thread will return to the address, so its module stays loaded.
        let Some(entry) = (unsafe { Return::to(caller.return_address) }) else {
            is_whole = false;
            return false;
        };
        foreign += usize::from(!entry.module.is_some_and(|module| module.is_ours));
        callers.push(caller);
        returns.push(entry);
        foreign < FOREIGN_FRAMES && callers.len() < MAX_FRAMES
    });
    if !is_whole || callers.is_empty() {
        return None;
    }
    // SAFETY: these are the frames that called us.
    let checks = unsafe { LiveStack { anchor, callers: &callers, returns: &returns }.checks() };
    returns.shrink_to_fit();
    let id = StackId::of_native(returns)?;
    if let Some(checks) = checks {
        branch.add(checks, id);
    }
    Some(id)
}

#[cfg(all(test, unix))]
mod tests;
