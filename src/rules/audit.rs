//! What only the audit's own calls can show about a driver.

use super::catalog::*;
use crate::event::Finding;
use crate::spec::{Status, Type, Value, Version, text};
use std::time::Duration;

pub fn hang(time_limit: Duration) -> Finding {
    HANG.found(format!("did not return within {} s", time_limit.as_secs_f32()))
}

/// `end` says how the process ended, and what it last wrote.
pub fn crash(end: &str) -> Finding {
    CRASH.found(format!("the process {end}"))
}

pub fn refused_by_loader(cause: String) -> Finding {
    REFUSED_BY_LOADER.found(cause)
}

pub fn object_unavailable(kind: &str, status: Status) -> Finding {
    OBJECT_UNAVAILABLE.found(format!("returned {status}, so the {kind} is not audited"))
}

/// A call's status, against the one that the specification names.
pub fn status(wanted: Status, status: Status) -> Option<Finding> {
    if status == wanted || status.is_exhaustion() {
        return None;
    }
    if status.is_ok() {
        return Some(BAD_CALL_ACCEPTED.found(format!("reported success; it must fail with {wanted}")));
    }
    if wanted.is_ok() {
        return Some(GOOD_CALL_REFUSED.found(format!("returned {status} for a valid call")));
    }
    Some(WRONG_ERROR.found(format!("returned {status}; the specification says {wanted}")))
}

pub fn needs_errcode() -> Finding {
    GOOD_CALL_REFUSED.found("returned NULL for a valid call with a NULL errcode_ret")
}

pub fn empty_slot(since: Version) -> Finding {
    MISSING_ENTRY_POINT.found(format!("its slot in the dispatch table is NULL; OpenCL {since} has it"))
}

/// Only Khronos's extensions bind a driver.
pub fn missing_function(extension: &str) -> Finding {
    let finding = MISSING_ENTRY_POINT.found(format!("its address is NULL, but {extension} is listed"));
    finding.weakened_if(!extension.starts_with("cl_khr_"))
}

pub fn unlisted_answer() -> Finding {
    UNLISTED_ANSWER.found("answers, though neither its version nor its extensions have the query")
}

pub fn oversized_probe(size: usize) -> Finding {
    TOO_LARGE.found(format!("the size probe says {size} bytes"))
}

/// `what` describes the legal call.
pub fn legal_buffer_refused(status: Status, what: &str) -> Finding {
    BUFFER_REFUSED.found(format!("returned {status} for {what}"))
}

pub fn short_buffer_accepted(offered: usize, needed: usize) -> Finding {
    SHORT_BUFFER_ACCEPTED
        .found(format!("reported success for a buffer of {offered} bytes; the answer needs {needed}"))
}

/// Two answers to a query that cannot change.
pub fn unstable(ty: &Type, first: &[u8], again: &[u8]) -> Option<Finding> {
    let (before, after) = (Value::decode(ty, first), Value::decode(ty, again));
    if before == after {
        return None;
    }
    Some(UNSTABLE.found(format!(
        "answered {} and then {}",
        text::render(ty, &before),
        text::render(ty, &after)
    )))
}

pub fn wrong_value(answered: &str, wanted: &str) -> Finding {
    WRONG_VALUE.found(format!("answered {answered}; it must be {wanted}"))
}

pub fn wrong_device_count(count: u32, wanted: u32) -> Finding {
    WRONG_VALUE.found(format!("counted {count} devices; by CL_DEVICE_TYPE there are {wanted}"))
}

pub fn list_overrun(entries: usize) -> Finding {
    OVERRUN.found(format!("wrote {entries} entries past num_entries"))
}

/// What a successful `CL_PROGRAM_BINARIES` did to any of the buffers.
pub fn binaries(has_overrun: bool, has_unwritten: bool) -> Option<Finding> {
    if has_overrun {
        return Some(OVERRUN.found("wrote more of a binary than CL_PROGRAM_BINARY_SIZES says"));
    }
    has_unwritten.then(|| BYTES_UNWRITTEN.found("reported success and left a binary unwritten"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::event::Severity;
    use crate::spec::type_table::UINT;

    #[test]
    fn a_status_is_right_accepted_refused_or_wrong() {
        let rule = |wanted, got| status(wanted, got).map(|finding| finding.rule.id);
        assert_eq!(rule(Status::INVALID_VALUE, Status::INVALID_VALUE), None);
        assert_eq!(rule(Status::SUCCESS, Status::OUT_OF_HOST_MEMORY), None);
        assert_eq!(rule(Status::INVALID_VALUE, Status::SUCCESS), Some("driver-bad-call-accepted"));
        assert_eq!(rule(Status::SUCCESS, Status::INVALID_VALUE), Some("driver-good-call-refused"));
        assert_eq!(rule(Status::INVALID_VALUE, Status::INVALID_DEVICE), Some("driver-wrong-error"));
    }

    #[test]
    fn an_answer_that_changes_is_shown_both_ways() {
        let [one, two] = [1_u32, 2].map(u32::to_ne_bytes);
        assert_eq!(unstable(&UINT, &one, &one), None);
        assert_eq!(unstable(&UINT, &one, &two).unwrap().message, "answered 1 and then 2");
    }

    #[test]
    fn a_vendors_missing_function_is_only_a_warning() {
        assert_eq!(missing_function("cl_khr_semaphore").severity, Severity::Error);
        assert_eq!(missing_function("cl_intel_accelerator").severity, Severity::Warning);
    }
}
