//! A call that has failed, judged by its status.

use super::catalog::{BUILD_FAILED, CALL_DECLINED, CALL_FAILED, OUT_OF_RESOURCES};
use crate::event::{Finding, Rule, Severity};
use crate::spec::Status;

/// What the call asked for, where that changes what a status means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    /// A name that the specification gives this info function.
    KnownQuery,
    UnknownQuery,
    /// The function serves a feature that a device may lack.
    OptionalFeature,
    /// A value that only some devices have, such as a way to partition or a built-in kernel.
    DeviceSpecificValue,
    /// The call's first handle is NULL.
    NullHandle,
    /// The first handle is released, and has come back to a callback. Intel's driver refuses it.
    HandleInCallback,
    /// `clFinish`, from which NVIDIA's driver returns the status that a user event was failed with.
    Finish,
    /// Memory of size 0.
    EmptyAllocation,
    Other,
}

pub struct Failure {
    /// `None` if the call returned NULL and gave no status.
    pub status: Option<Status>,
    pub request: Request,
    /// As a trace shows them.
    pub arguments: String,
    pub build_log: Option<String>,
    /// A finding from before the call has given a cause, for which the specification has this status.
    pub foreseen: Option<Status>,
    /// The status is ours: the driver has not seen the call.
    pub was_refused: bool,
}

/// The statuses after which the program's build log tells more.
pub fn has_build_log(status: Status) -> bool {
    is_build_failure(status) || status == Status::INVALID_PROGRAM_EXECUTABLE
}

fn is_build_failure(status: Status) -> bool {
    matches!(
        status,
        Status::BUILD_PROGRAM_FAILURE
            | Status::COMPILE_PROGRAM_FAILURE
            | Status::LINK_PROGRAM_FAILURE
            | Status::INVALID_BUILD_OPTIONS
            | Status::INVALID_COMPILER_OPTIONS
            | Status::INVALID_LINKER_OPTIONS
    )
}

pub fn failed_call(failure: Failure) -> Finding {
    let (mut rule, mut severity) = classify(failure.status, failure.request);
    let mut message = match failure.status {
        Some(status) if failure.was_refused => format!("clguard refused the call with {status}"),
        Some(status) => format!("returned {status}"),
        None => "returned NULL, and gave no cause".to_owned(),
    };
    // Another failed build, or another lack of resources, may have a cause of its own.
    let is_generic = [&CALL_FAILED, &CALL_DECLINED].contains(&rule);
    if failure.foreseen.is_some() && (is_generic || failure.foreseen == failure.status) {
        severity = Severity::Note;
        if rule != &BUILD_FAILED {
            rule = &CALL_FAILED;
        }
        message += ", for the cause reported before the call";
    }
    if !failure.arguments.is_empty() {
        message += &format!(". It was given {}", failure.arguments);
    }
    Finding { severity, build_log: failure.build_log, shows_stack: true, ..rule.found(message) }
}

/// For counting only, when there is no memory to describe the failure.
pub fn without_message(status: Option<Status>, request: Request) -> Finding {
    let (rule, severity) = classify(status, request);
    Finding { severity, ..rule.found("") }
}

fn classify(status: Option<Status>, request: Request) -> (&'static Rule, Severity) {
    let mistake = (&CALL_FAILED, Severity::Error);
    let declined = (&CALL_DECLINED, Severity::Warning);
    let routine = (&CALL_DECLINED, Severity::Note);
    // 5.6.1: clSVMAlloc gives no cause, so only a NULL context is certain.
    let Some(status) = status else { return if request == Request::NullHandle { mistake } else { declined } };
    if is_build_failure(status) {
        return (&BUILD_FAILED, Severity::Warning);
    }
    match status {
        Status::OUT_OF_RESOURCES
        | Status::OUT_OF_HOST_MEMORY
        | Status::MEM_OBJECT_ALLOCATION_FAILURE
        | Status::MAP_FAILURE => (&OUT_OF_RESOURCES, Severity::Warning),

        // The only way to learn that there is none.
        Status::DEVICE_NOT_FOUND | Status::PLATFORM_NOT_FOUND_KHR | Status::KERNEL_ARG_INFO_NOT_AVAILABLE => {
            routine
        }
        Status::INVALID_VALUE if request == Request::UnknownQuery => routine,

        // These two also stand for "valid, but not for this object or device".
        Status::INVALID_VALUE if matches!(request, Request::KnownQuery | Request::DeviceSpecificValue) => {
            declined
        }
        Status::INVALID_OPERATION if request != Request::Other => declined,

        _ if request == Request::HandleInCallback => declined,
        _ if request == Request::Finish && status != Status::INVALID_COMMAND_QUEUE => declined,

        // 5.2.1: no device has a buffer of size 0.
        Status::INVALID_BUFFER_SIZE if request == Request::EmptyAllocation => mistake,

        // Another device may accept the same call, so programs try it and fall back.
        Status::INVALID_BUFFER_SIZE
        | Status::INVALID_IMAGE_SIZE
        | Status::INVALID_PIPE_SIZE
        | Status::INVALID_WORK_GROUP_SIZE
        | Status::INVALID_WORK_ITEM_SIZE
        | Status::INVALID_QUEUE_PROPERTIES
        | Status::INVALID_DEVICE_PARTITION_COUNT
        | Status::INVALID_BINARY
        | Status::MAX_SIZE_RESTRICTION_EXCEEDED => declined,

        Status::MEM_COPY_OVERLAP
        | Status::IMAGE_FORMAT_MISMATCH
        | Status::MISALIGNED_SUB_BUFFER_OFFSET
        | Status::INVALID_COMMAND_BUFFER_KHR
        | Status::INVALID_SYNC_POINT_WAIT_LIST_KHR
        | Status::INVALID_MUTABLE_COMMAND_KHR
        | Status::INVALID_SEMAPHORE_KHR => mistake,
        _ if (Status::INVALID_SPEC_ID.0..=Status::INVALID_VALUE.0).contains(&status.0) => mistake,

        // Something is not available or supported, or the status is a vendor's own.
        _ => declined,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Severity::*;

    fn failure(status: Status, request: Request) -> Failure {
        Failure {
            status: Some(status),
            request,
            arguments: String::new(),
            build_log: None,
            foreseen: None,
            was_refused: false,
        }
    }

    #[test]
    fn only_a_certain_mistake_is_an_error() {
        let cases = [
            (Status::INVALID_ARG_SIZE, Request::Other, "app-call-failed", Error),
            (Status::INVALID_VALUE, Request::Other, "app-call-failed", Error),
            (Status::INVALID_OPERATION, Request::Other, "app-call-failed", Error),
            (Status::MEM_COPY_OVERLAP, Request::Other, "app-call-failed", Error),
            (Status::INVALID_BUFFER_SIZE, Request::EmptyAllocation, "app-call-failed", Error),
            (Status::INVALID_DEVICE, Request::KnownQuery, "app-call-failed", Error),
            (Status::INVALID_BUFFER_SIZE, Request::Other, "app-call-declined", Warning),
            (Status::INVALID_WORK_GROUP_SIZE, Request::Other, "app-call-declined", Warning),
            (Status::INVALID_OPERATION, Request::OptionalFeature, "app-call-declined", Warning),
            (Status::IMAGE_FORMAT_NOT_SUPPORTED, Request::Other, "app-call-declined", Warning),
            (Status::INVALID_VALUE, Request::KnownQuery, "app-call-declined", Warning),
            (Status::INVALID_VALUE, Request::DeviceSpecificValue, "app-call-declined", Warning),
            (Status::INVALID_EVENT, Request::HandleInCallback, "app-call-declined", Warning),
            (Status::INVALID_VALUE, Request::Finish, "app-call-declined", Warning),
            (Status::INVALID_COMMAND_QUEUE, Request::Finish, "app-call-failed", Error),
            (Status(-9999), Request::Other, "app-call-declined", Warning),
            (Status::INVALID_VALUE, Request::UnknownQuery, "app-call-declined", Note),
            (Status::DEVICE_NOT_FOUND, Request::Other, "app-call-declined", Note),
            (Status::INVALID_BUILD_OPTIONS, Request::Other, "app-build-failed", Warning),
            (Status::LINK_PROGRAM_FAILURE, Request::Other, "app-build-failed", Warning),
            (Status::OUT_OF_RESOURCES, Request::Other, "driver-out-of-resources", Warning),
            (Status::MEM_OBJECT_ALLOCATION_FAILURE, Request::Other, "driver-out-of-resources", Warning),
        ];
        for (status, request, rule, severity) in cases {
            let finding = failed_call(failure(status, request));
            assert_eq!((finding.rule.id, finding.severity), (rule, severity), "{status} for {request:?}");
            assert_eq!(finding.message, format!("returned {status}"));
            assert!(finding.shows_stack);
        }
    }

    #[test]
    fn a_null_without_a_status_is_an_error_only_for_a_null_handle() {
        let rule =
            |request| failed_call(Failure { status: None, ..failure(Status::SUCCESS, request) }).rule.id;
        assert_eq!(rule(Request::Other), "app-call-declined");
        assert_eq!(rule(Request::NullHandle), "app-call-failed");
    }

    #[test]
    fn one_mistake_is_not_two_errors() {
        let foreseen = Failure {
            foreseen: Some(Status::INVALID_VALUE),
            ..failure(Status::INVALID_VALUE, Request::Other)
        };
        assert_eq!(failed_call(foreseen).severity, Note);
        let unrelated = Failure {
            foreseen: Some(Status::INVALID_VALUE),
            ..failure(Status::OUT_OF_HOST_MEMORY, Request::Other)
        };
        assert_eq!(failed_call(unrelated).severity, Warning);
    }

    #[test]
    fn the_finding_carries_the_arguments_and_the_log() {
        let finding = failed_call(Failure {
            arguments: "options=\"-O9\"".into(),
            build_log: Some("no such level".into()),
            ..failure(Status::BUILD_PROGRAM_FAILURE, Request::Other)
        });
        assert_eq!(finding.message, "returned CL_BUILD_PROGRAM_FAILURE. It was given options=\"-O9\"");
        assert_eq!(finding.build_log.as_deref(), Some("no such level"));
    }
}
