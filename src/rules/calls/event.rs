//! User events, callbacks and profiling.

use super::{Check, broken, require};
use crate::objects::{Event, Facts};
use crate::rules::catalog::{EVENT_STATUS, PROFILING};
use crate::spec::Status;
use crate::spec::text::render_int;
use crate::spec::types::Style;
use cl_sys::{CL_COMPLETE, CL_RUNNING, CL_SUBMITTED};

fn spelt(status: i32) -> String {
    render_int(Style::ExecutionStatus, status as u64)
}

pub fn set_status(event: Option<&Facts>, status: i32) -> Check {
    require!(
        status <= CL_COMPLETE,
        EVENT_STATUS,
        Status::INVALID_VALUE,
        "the status is {}; it must be CL_COMPLETE or negative",
        spelt(status)
    );
    let Some((event, Some(state))) = event.map(|event| (event, event.event())) else { return Ok(()) };
    require!(
        matches!(state, Event::User { .. }),
        EVENT_STATUS,
        Status::INVALID_EVENT,
        "{event} is no user event"
    );
    require!(
        state != Event::User { is_set: true },
        EVENT_STATUS,
        Status::INVALID_OPERATION,
        "the status of {event} has been set before"
    );
    Ok(())
}

pub fn callback_status(status: i32) -> Check {
    require!(
        [CL_COMPLETE, CL_RUNNING, CL_SUBMITTED].contains(&status),
        EVENT_STATUS,
        Status::INVALID_VALUE,
        "a callback is for CL_SUBMITTED, CL_RUNNING or CL_COMPLETE, not for {}",
        spelt(status)
    );
    Ok(())
}

/// `status` asks the driver for the command's.
pub fn has_times(event: &Facts, status: impl FnOnce() -> Option<i32>) -> Check {
    const STATUS: Status = Status::PROFILING_INFO_NOT_AVAILABLE;
    let Some(state) = event.event() else { return Ok(()) };
    require!(!matches!(state, Event::User { .. }), PROFILING, STATUS, "{event} is a user event");
    if let (Event::Command { has_profiling: false }, Some(queue)) = (state, event.parent) {
        let message = format_args!("{event} is from {queue}, which lacks CL_QUEUE_PROFILING_ENABLE");
        return Err(broken(&PROFILING, STATUS, message));
    }
    let Some(status) = status().filter(|&status| status > CL_COMPLETE) else { return Ok(()) };
    let finding = broken(&PROFILING, STATUS, format_args!("{event} is {}, not yet complete", spelt(status)));
    // A driver may end a blocking call, or run a callback, just before it changes the status.
    Err(Box::new(finding.weakened_if(status == CL_RUNNING)))
}

/// For a call that the driver has failed because of an event that it waits for.
pub fn has_not_failed(event: &Facts, status: i32) -> Check {
    if status >= CL_COMPLETE {
        return Ok(());
    }
    let message = format_args!("{event} ended with the status {status}");
    let finding = broken(&EVENT_STATUS, Status::EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, message);
    // Failing a user event is how a program cancels commands.
    Err(Box::new(finding.weakened_if(true).related_to("created", event.created)))
}
