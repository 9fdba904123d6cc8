//! Lends a larger stack to a host's thread that has a small one. We ask drivers what the host
//! would not have asked on that thread: PoCL takes 71 KiB to list its devices, and Intel's CPU
//! runtime 28 KiB to describe one.

use std::cell::Cell;
use std::mem::{MaybeUninit, zeroed};
use std::panic::{self, AssertUnwindSafe};

const AMPLE: usize = 256 * 1024;
const LENT: usize = 2 * 1024 * 1024;

thread_local!(static WORK: Cell<Option<*mut dyn FnMut()>> = const { Cell::new(None) });

/// Runs `work` on this thread. It switches stacks only if its own is small and another can be had.
pub fn with_ample_stack(work: impl FnOnce()) {
    let mut stack: Vec<u128> = Vec::new();
    // AddressSanitizer warns of a switch.
    let is_ample = crate::os::sanitizer::watches_memory() || bytes_left().is_none_or(|left| left >= AMPLE);
    if is_ample || stack.try_reserve_exact(LENT / size_of::<u128>()).is_err() {
        return work();
    }
    let mut work = Some(work);
    let mut outcome = Ok(());
    // A panic cannot unwind past the start of a stack.
    let mut run_once = || {
        if let Some(work) = work.take() {
            outcome = panic::catch_unwind(AssertUnwindSafe(work));
        }
    };
    switch_to(stack.spare_capacity_mut(), &mut run_once);
    // In case the switch failed.
    run_once();
    if let Err(payload) = outcome {
        panic::resume_unwind(payload);
    }
}

fn switch_to(stack: &mut [MaybeUninit<u128>], work: &mut dyn FnMut()) {
    extern "C" fn start() {
        if let Some(work) = WORK.take() {
            // SAFETY: `switch_to` borrows the closure until we have returned to it.
            unsafe { (*work)() };
        }
    }
    let mut contexts = Box::<[libc::ucontext_t; 2]>::new_zeroed();
    // SAFETY: a zeroed context is plain data, and neither moves once it is filled in. The new one
    // starts on `stack` and comes back here at its end. The closure's address is gone by then.
    unsafe {
        let [here, there] = contexts.assume_init_mut();
        if libc::getcontext(there) != 0 {
            return;
        }
        there.uc_stack =
            libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: size_of_val(stack) };
        there.uc_link = &raw mut *here;
        libc::makecontext(there, start, 0);
        WORK.set(Some(std::mem::transmute::<&mut dyn FnMut(), *mut (dyn FnMut() + 'static)>(work)));
        libc::swapcontext(there.uc_link, there);
        WORK.set(None);
    }
}

/// `None` on the main thread, whose stack grows, and on a stack that the host has switched to.
fn bytes_left() -> Option<usize> {
    let mut lowest = std::ptr::null_mut();
    let mut size = 0;
    // SAFETY: the attributes are filled in before they are read, and then destroyed.
    unsafe {
        let mut attributes = zeroed();
        let is_main = libc::syscall(libc::SYS_gettid) == libc::c_long::from(libc::getpid());
        if is_main || libc::pthread_getattr_np(libc::pthread_self(), &mut attributes) != 0 {
            return None;
        }
        libc::pthread_attr_getstack(&attributes, &mut lowest, &mut size);
        libc::pthread_attr_destroy(&mut attributes);
    }
    let left = (&raw const size).addr().checked_sub(lowest.addr())?;
    (left <= size).then_some(left)
}
