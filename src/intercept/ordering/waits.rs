//! The calls by which the host flushes commands, waits for them, or asks about them.

use super::Learnt;
use super::kernel_threads::this_thread;
use super::reporting::report;
use crate::api::{Handle, Id};
use crate::intercept::asking::Asker;
use crate::intercept::call::{Call, Ended};
use crate::intercept::handles::Known;
use crate::intercept::reading;
use crate::objects::{Event, Identity, Registry, Stamp};
use crate::order::{Awaited, Ledger, Poll};
use crate::spec::Function;
use crate::spec::table::CL_EVENT_COMMAND_EXECUTION_STATUS;
use crate::stack;
use cl_sys::{CL_COMPLETE, CL_RUNNING};

#[derive(Default)]
pub struct Wait {
    /// That of `clFinish`.
    queue: Option<Identity>,
    commands: Vec<Stamp>,
    has_unknown_event: bool,
}

/// A released event counts too, since a callback may still be given it.
pub fn awaited(event: Handle) -> Awaited {
    let known = Registry::of_process().with_entry(event.address(), |entry| {
        let (event, created) = (entry.facts.identity, entry.facts.created);
        if matches!(entry.facts.event(), Some(Event::User { .. })) {
            return Some(Awaited::User(event));
        }
        Some(Awaited::Command { stamp: entry.stamp.clone()?, event, created })
    });
    known.flatten().unwrap_or(Awaited::Unknown)
}

/// The call's wait list, as far as it can be read and there is memory for it.
pub unsafe fn listed_events(call: &Call<'_>) -> Vec<Awaited> {
    let mut events = Vec::new();
    // SAFETY: the module's contract.
    for handle in unsafe { reading::list("events", call.decoded.list, call.decoded.list_length) } {
        let Ok(handle) = handle else { break };
        if events.try_reserve(1).is_err() {
            return vec![Awaited::Unknown];
        }
        events.push(awaited(handle));
    }
    events
}

pub fn flush(known: &Known) {
    if let Some(queue) = known.first() {
        Ledger::with(|ledger| ledger.flush(queue.identity));
    }
}

/// Of `clFinish` or `clWaitForEvents`. What other threads enqueue meanwhile is not waited for.
pub unsafe fn start(call: &Call<'_>, known: &Known) -> Option<Wait> {
    let (mut wait, thread) = (Wait::default(), this_thread());
    let mistake;
    if call.row.id == Id::clFinish {
        let queue = known.first()?.identity;
        wait.queue = Some(queue);
        (wait.commands, mistake) = Ledger::with(|ledger| ledger.start_finish(queue, thread))?;
    } else {
        // SAFETY: the module's contract.
        for awaited in unsafe { listed_events(call) } {
            match awaited {
                Awaited::Command { stamp, .. } => wait.commands.push(stamp),
                Awaited::User(_) => {}
                Awaited::Unknown => wait.has_unknown_event = true,
            }
        }
        mistake = Ledger::with(|ledger| ledger.start_wait(&wait.commands, thread))?;
    }
    report(call, mistake);
    Some(wait)
}

pub fn end(wait: &Wait, ended: &Ended) -> Learnt {
    Ledger::with(|ledger| {
        wait.commands.iter().for_each(|stamp| ledger.complete(stamp));
        if let Some(queue) = wait.queue {
            ledger.end_finish(queue, &wait.commands);
        }
        // A failed command takes others with it, which ones being the driver's choice.
        if wait.has_unknown_event || !ended.succeeded() {
            ledger.assume_all_complete();
        }
    });
    if ended.succeeded() { Learnt::ByWaiting } else { Learnt::ByAsking }
}

/// The host has been told that `event` has that execution status. Returns whether that is news of any use.
pub fn learn_status(event: &Awaited, status: i32) -> bool {
    if status > CL_RUNNING {
        return false;
    }
    Ledger::with(|ledger| match event {
        Awaited::Command { stamp, .. } if status == CL_COMPLETE => ledger.complete(stamp),
        Awaited::Command { stamp, .. } if status == CL_RUNNING => ledger.complete(&stamp.predecessors()),
        Awaited::User(_) if status >= CL_COMPLETE => {}
        _ => ledger.assume_all_complete(),
    });
    true
}

/// For a query about an event that has succeeded.
pub unsafe fn after_query(call: &Call<'_>) -> Learnt {
    let query = call.decoded.query;
    let is_status = call.row.id == Id::clGetEventInfo;
    if is_status
        && (query.name != CL_EVENT_COMMAND_EXECUTION_STATUS
            || query.value.is_null()
            || query.size < size_of::<i32>())
    {
        return Learnt::Nothing;
    }
    let event = awaited(call.decoded.handle());
    let status = if is_status {
        // SAFETY: the status has just been written there.
        let status = unsafe { query.value.cast::<i32>().read_unaligned() };
        let poll =
            Poll { is_complete: status == CL_COMPLETE, thread: this_thread(), place: stack::remember() };
        report(call, Ledger::with(|ledger| ledger.poll(&event, poll)).flatten());
        status
    } else {
        // Times should be available only once the command is complete, but some drivers give them early.
        // SAFETY: the driver has just answered a query about it.
        let driver = unsafe { Asker::new(call, Function::Event, call.decoded.handle()) };
        driver.number(CL_EVENT_COMMAND_EXECUTION_STATUS).map_or(CL_COMPLETE, |status| status as i32)
    };
    if learn_status(&event, status) { Learnt::ByAsking } else { Learnt::Nothing }
}
