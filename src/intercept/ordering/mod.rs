//! Tells the ledger in `order` of every command and wait, while `ordering` or `memory` is on.

mod callbacks;
mod commands;
pub mod kernel_threads;
mod launch;
mod lives;
mod reporting;
mod sources;
mod touches;
mod waits;

pub use callbacks::{Wrapped, is_any_callback_running, is_in_callback, may_callback_hold_up_driver};
pub use launch::{Bound, Launch};
pub use reporting::report_of_earlier_call;
pub use touches::{store_of, whole_span};

use super::call::{Call, Ended, Outgoing};
use super::record::{self, Recorded};
use super::unseen;
use crate::api::{Arguments, Id, Returns};
use crate::objects::{Registry, Stamp};
use crate::order::{Blocking, Command, Ledger};
use crate::os;
use crate::report::tally::Coverage;
use crate::spec::Status;
use crate::state::PROCESS;

/// More than following one command takes.
const MEMORY_NEEDED: usize = 32 * 1024;

/// What the half before the driver leaves for the half after it.
pub enum Step {
    Command(Command, Option<Launch>),
    Wait(waits::Wait),
}

/// What a call has told the host about its commands.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Learnt {
    #[default]
    Nothing,
    /// The application was ready to block.
    ByWaiting,
    ByAsking,
}

#[derive(Default)]
pub struct Progress {
    /// Of the command that the call has enqueued.
    pub stamp: Option<Stamp>,
    pub learnt: Learnt,
}

/// Returns the status to refuse the call with.
#[inline(never)]
pub unsafe fn before(call: &Call<'_>, outgoing: &mut Outgoing, recorded: &mut Recorded) -> Option<Status> {
    if recorded.took_reference() {
        lives::release(call, recorded.released);
        return None;
    }
    if call.decoded.has_callback {
        recorded.callback = follow(|| callbacks::wrap(outgoing));
    }
    // SAFETY: the module's contract.
    unsafe {
        match call.arguments {
            _ if commands::is_command(call) => return before_command(call, recorded),
            Arguments::clFinish(_) | Arguments::clWaitForEvents(_) => {
                recorded.step = follow(|| waits::start(call, &recorded.known).map(Step::Wait).map(Box::new));
                return callbacks::check_blocking(call);
            }
            Arguments::clFlush(_) => waits::flush(&recorded.known),
            Arguments::clSetUserEventStatus(set) => lives::set_user_event(&recorded.known, set.status.0),
            Arguments::clBuildProgram(_) | Arguments::clCompileProgram(_) | Arguments::clLinkProgram(_)
                if !call.decoded.has_callback =>
            {
                return callbacks::check_blocking(call);
            }
            _ => {
                lives::free_allocation(call);
                return kernel_threads::enter_setting(call);
            }
        }
    }
    None
}

/// Without memory, the order of commands is unknown from now on.
fn follow<T>(step: impl FnOnce() -> Option<T>) -> Option<T> {
    if os::can_allocate(MEMORY_NEEDED) {
        return step();
    }
    lose_track();
    None
}

#[cold]
fn lose_track() {
    unseen::COMMANDS.allow_for();
    PROCESS.reporter.count(Coverage::UnknownOrder);
    Ledger::with(Ledger::assume_all_complete);
}

unsafe fn before_command(call: &Call<'_>, recorded: &mut Recorded) -> Option<Status> {
    // SAFETY: the module's contract.
    recorded.step = follow(|| unsafe { commands::describe(call, &recorded.known) }.map(Box::new));
    let Step::Command(command, _) = recorded.step.as_deref_mut()? else { return None };
    let (mistakes, overwritten) = Ledger::with(|ledger| ledger.announce(command))?;
    sources::verify(overwritten);
    let refusal = reporting::report_before_driver(call, mistakes);
    if command.blocking == Blocking::No { refusal } else { refusal.or(callbacks::check_blocking(call)) }
}

#[inline(never)]
pub unsafe fn after(call: &Call<'_>, ended: &Ended, recorded: &mut Recorded) -> Progress {
    let mut progress = Progress::default();
    // SAFETY: the module's contract.
    unsafe {
        if let Some(wrapped) = recorded.callback.take().filter(|_| !ended.succeeded()) {
            wrapped.discard();
        }
        match recorded.step.as_deref() {
            Some(Step::Command(command, launch)) => {
                if let Some(launch) = launch {
                    kernel_threads::leave_launch(launch.handle);
                }
                progress = after_command(call, ended, command);
            }
            Some(Step::Wait(wait)) if !ended.was_refused => progress.learnt = waits::end(wait, ended),
            Some(_) => {}
            None => progress.learnt = after_other(call, ended),
        }
    }
    if progress.learnt != Learnt::Nothing {
        sources::verify_returned();
    } else if callbacks::take_news() {
        progress.learnt = Learnt::ByAsking;
    }
    progress
}

unsafe fn after_command(call: &Call<'_>, ended: &Ended, command: &Command) -> Progress {
    if !ended.succeeded() {
        Ledger::with(|ledger| ledger.withdraw(command));
        // A blocking command fails so once it has waited.
        if ended.status == Some(Status::EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
            Ledger::with(Ledger::assume_all_complete);
            return Progress { stamp: None, learnt: Learnt::ByAsking };
        }
        return Progress::default();
    }
    let registry = Registry::of_process();
    // SAFETY: the module's contract.
    let handle = unsafe { record::new_event(call, ended) };
    let event = handle.and_then(|handle| registry.with_entry(handle.address(), |entry| entry.facts.identity));
    let pointer = match call.arguments {
        Arguments::clEnqueueSVMMap(map) => map.ptr.addr(),
        _ if call.row.returns == Returns::Address => ended.returned.address().addr(),
        _ => 0,
    };
    let Some(enqueued) = Ledger::with(|ledger| ledger.enqueue(command, event, pointer)) else {
        return Progress::default();
    };
    if let Some(handle) = handle {
        registry.with_entry(handle.address(), |entry| entry.stamp = Some(enqueued.stamp.clone()));
    }
    if call.process.settings.checks.ordering {
        if enqueued.is_unchecked {
            call.process.reporter.count(Coverage::UnknownOrder);
        }
        if let Some(span) = enqueued.source {
            sources::watch(enqueued.stamp.point, &span);
        }
    }
    reporting::report(call, enqueued.mistakes);
    let learnt = if command.blocking == Blocking::No { Learnt::Nothing } else { Learnt::ByWaiting };
    Progress { stamp: Some(enqueued.stamp), learnt }
}

unsafe fn after_other(call: &Call<'_>, ended: &Ended) -> Learnt {
    if kernel_threads::changes_kernel(call) {
        kernel_threads::leave_setting(call.decoded.handle());
    }
    if !ended.succeeded() {
        return Learnt::Nothing;
    }
    // SAFETY: the module's contract.
    unsafe {
        match call.row.id {
            Id::clGetEventInfo | Id::clGetEventProfilingInfo => return waits::after_query(call),
            Id::clMemBlockingFreeINTEL => {
                Ledger::with(Ledger::assume_all_complete);
                return Learnt::ByAsking;
            }
            _ if matches!(call.row.returns, Returns::Object(_)) => {
                lives::create(call, ended.returned.handle())
            }
            _ => {}
        }
    }
    Learnt::Nothing
}

pub fn report_at_exit() {
    if PROCESS.settings.checks.ordering && !unseen::COMMANDS.are_possible() {
        reporting::report_deferred(Ledger::with(Ledger::reads_not_awaited).unwrap_or_default());
    }
}
