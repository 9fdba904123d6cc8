//! Watches which threads are inside the calls that use a kernel.

use super::reporting::report_finding;
use crate::api::{Arguments, Handle, Id};
use crate::intercept::call::Call;
use crate::intercept::checks::arguments::with_kernel;
use crate::intercept::unseen;
use crate::objects::{Identity, Kernel, Registry};
use crate::rules::ordering::{argument_overwritten, kernel_shared};
use crate::spec::Status;
use crate::stack;
use crate::state::PROCESS;
use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Unlike an address or the system's id, it is not soon another thread's.
#[inline(always)]
pub fn this_thread() -> u32 {
    static LAST: AtomicU32 = AtomicU32::new(0);
    thread_local!(static NUMBER: Cell<u32> = const { Cell::new(0) });
    NUMBER.with(|number| {
        if number.get() == 0 {
            number.set(LAST.fetch_add(1, Relaxed).wrapping_add(1));
        }
        number.get()
    })
}

/// A call that a panic has cut short may never have left.
fn is_watching() -> bool {
    PROCESS.settings.checks.ordering && !unseen::ARGUMENTS.are_possible()
}

pub fn changes_kernel(call: &Call<'_>) -> bool {
    matches!(
        call.row.id,
        Id::clSetKernelArg
            | Id::clSetKernelArgSVMPointer
            | Id::clSetKernelArgMemPointerINTEL
            | Id::clSetKernelArgDevicePointerEXT
            | Id::clSetKernelExecInfo
    )
}

fn existing(kernel: &Kernel, index: u32) -> Option<u32> {
    ((index as usize) < kernel.bindings.len()).then_some(index)
}

/// For the fast path. Returns whether it has entered.
#[inline(always)]
pub fn enter_unless_contested(handle: Handle, index: u32) -> bool {
    let thread = this_thread();
    let entered = with_kernel(handle, |kernel| {
        let is_free = !kernel.users.is_contested(thread, index);
        if is_free {
            kernel.users.enter_setting(thread, existing(kernel, index), None);
        }
        is_free
    });
    entered == Some(true)
}

/// Returns the status to refuse the call with.
pub fn enter_setting(call: &Call<'_>) -> Option<Status> {
    if !changes_kernel(call) || !is_watching() {
        return None;
    }
    let index = match call.arguments {
        Arguments::clSetKernelArg(set) => Some(set.index.0),
        Arguments::clSetKernelArgSVMPointer(set) => Some(set.index.0),
        Arguments::clSetKernelArgMemPointerINTEL(set) => Some(set.index.0),
        Arguments::clSetKernelArgDevicePointerEXT(set) => Some(set.index.0),
        _ => None,
    };
    let (thread, place) = (this_thread(), stack::remember());
    let (identity, signature, clash) =
        Registry::of_process().with_entry(call.decoded.handle().address(), |entry| {
            let kernel = entry.kernel.as_deref_mut()?;
            let index = index.and_then(|index| existing(kernel, index));
            let clash = kernel.users.enter_setting(thread, index, place)?;
            Some((entry.facts.identity, kernel.signature.clone(), clash))
        })??;
    call.judge([kernel_shared(identity, &signature, clash)])
}

#[inline(always)]
pub fn leave_setting(handle: Handle) {
    let thread = this_thread();
    with_kernel(handle, |kernel| kernel.users.leave_setting(thread));
}

pub fn enter_launch(call: &Call<'_>, handle: Handle, identity: Identity) {
    if !is_watching() {
        return;
    }
    let thread = this_thread();
    let found = with_kernel(handle, |kernel| match kernel.users.enter_launch(thread) {
        (None, None) => None,
        (clash, overwrite) => Some((kernel.signature.clone(), clash, overwrite)),
    });
    match found.flatten() {
        Some((signature, Some(clash), _)) => report_finding(call, kernel_shared(identity, &signature, clash)),
        Some((signature, _, Some(overwrite))) => {
            report_finding(call, argument_overwritten(&signature, overwrite))
        }
        _ => {}
    }
}

pub fn leave_launch(handle: Handle) {
    let thread = this_thread();
    with_kernel(handle, |kernel| kernel.users.leave_launch(thread));
}
