//! Gathers what the rules need to judge a call that has failed.

use super::asking::Asker;
use super::call::{Call, Ended, Explained};
use super::checks::Checker;
use super::handles::Known;
use super::trace::shortened;
use crate::api::{Arguments, Detail, Handle, Id, Role};
use crate::driver::{self, quietly};
use crate::event::Finding;
use crate::objects::{Afterlife, Entry, Registry};
use crate::os;
use crate::rules::failure::{Failure, Request, failed_call, has_build_log, without_message};
use crate::spec::table::{CL_PROGRAM_BUILD_LOG, CL_PROGRAM_DEVICES};
use crate::spec::{Function, Query, text, until_nul};

/// More than a finding without a stack takes.
const MEMORY_NEEDED: usize = 96 * 1024;

#[cold]
#[inline(never)]
pub unsafe fn report(call: &Call<'_>, ended: &Ended, known: &Known) {
    if call.explained() == Explained::Fully {
        return;
    }
    // A program may allocate until that fails. The summary then still counts the failure.
    if !os::can_allocate(MEMORY_NEEDED) {
        if let Some(tally) = call.world.tally {
            tally.count_finding(&without_message(ended.status, request(call)));
        }
        return;
    }
    // SAFETY: the module's contract.
    let build_log = unsafe { program_with_log(call, ended).and_then(|program| build_log(call, program)) };
    if let Some(status) = ended.status.filter(|_| call.explained() == Explained::No && !ended.was_refused)
        // SAFETY: as above.
        && let Err(cause) = unsafe { Checker { call, known }.cause_of(status) }
    {
        call.judge([Finding { build_log, ..*cause }]);
        return;
    }
    let failure = Failure {
        status: ended.status,
        request: request(call),
        arguments: call.show_doubtful(Detail::All),
        build_log,
        foreseen: call.foreseen_status(),
        was_refused: ended.was_refused,
    };
    call.judge([failed_call(failure)]);
}

fn request(call: &Call<'_>) -> Request {
    let is_back = |entry: &mut Entry| !entry.is_held() && entry.afterlife == Afterlife::MayComeBack;
    if Registry::of_process().with_entry(call.decoded.handle().address(), is_back) == Some(true) {
        return Request::HandleInCallback;
    }
    if let Role::Query(function) = call.row.role {
        let is_known = Query::find(function, call.decoded.query.name).is_some();
        return if is_known { Request::KnownQuery } else { Request::UnknownQuery };
    }
    if allocation_size(call.arguments) == Some(0) {
        return Request::EmptyAllocation;
    }
    if call.decoded.subject.is_some_and(|(_, handle)| handle.is_null()) {
        return Request::NullHandle;
    }
    if call.row.id == Id::clFinish {
        return Request::Finish;
    }
    let has_device_specific_values = matches!(
        call.row.id,
        Id::clCreateSubDevices
            | Id::clCreateSubDevicesEXT
            | Id::clCreateProgramWithBuiltInKernels
            | Id::clSetKernelExecInfo
    );
    if has_device_specific_values {
        return Request::DeviceSpecificValue;
    }
    if call.row.feature.is_some() || call.row.is_found_by_name() {
        return Request::OptionalFeature;
    }
    Request::Other
}

fn allocation_size(arguments: &Arguments) -> Option<usize> {
    match arguments {
        Arguments::clCreateBuffer(buffer) => Some(buffer.size),
        Arguments::clCreateBufferWithProperties(buffer) => Some(buffer.size),
        Arguments::clSVMAlloc(memory) => Some(memory.size),
        _ => None,
    }
}

/// The program whose log explains the failure, if it is safe to ask. An application's callback
/// may have released it.
fn program_with_log(call: &Call<'_>, ended: &Ended) -> Option<Handle> {
    if ended.was_refused || !has_build_log(ended.status?) {
        return None;
    }
    let has_callback = call.decoded.has_callback;
    let program = match call.row.id {
        Id::clBuildProgram | Id::clCompileProgram => call.decoded.handle(),
        // The registry hears of this program only after its callback.
        Id::clLinkProgram if !has_callback => ended.returned.handle(),
        // A build with a callback may return before it fails, which then shows here.
        Id::clCreateKernel | Id::clCreateKernelsInProgram => call.decoded.handle(),
        _ => return None,
    };
    let is_held = Registry::of_process().held(program.address()).is_some();
    (!program.is_null() && (!has_callback || is_held)).then_some(program)
}

/// The distinct logs of the program's devices.
unsafe fn build_log(call: &Call<'_>, program: Handle) -> Option<String> {
    let next = call.route.next;
    // SAFETY: the driver's status shows that it took this for a program.
    let devices = unsafe { Asker::new(call, Function::Program, program) }.handles(CL_PROGRAM_DEVICES)?;
    let mut logs: Vec<String> = Vec::new();
    for device in devices {
        let device = driver::QueryInputs::Device(device);
        // SAFETY: the device is the program's own.
        let question =
            unsafe { next.question(Function::ProgramBuild, program, device, CL_PROGRAM_BUILD_LOG) };
        let log = quietly(|| question.whole(|fetched| fetched.reply.bytes.map(log_text)));
        if let Some(Some(log)) = log
            && !log.is_empty()
            && !logs.contains(&log)
        {
            logs.push(log);
        }
    }
    (!logs.is_empty()).then(|| logs.join("\n"))
}

fn log_text(log: &[u8]) -> String {
    shortened(until_nul(log).trim_ascii(), text::unicode)
}
