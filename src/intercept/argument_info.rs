//! Has the compiler keep kernels' declarations, and hides from the application that we did.

use super::asking::Asker;
use super::call::{Call, Outgoing};
use crate::api::types::Text;
use crate::api::{Arguments, Dispatch, Handle};
use crate::driver::quietly;
use crate::objects::{AddedOption, Facts, Registry};
use crate::os::{self, Lock, PerProcess};
use crate::rules::calls::options::{ARGUMENT_INFO, Options};
use crate::spec::table::*;
use crate::spec::version::V1_2;
use crate::spec::{Function, Status};
use std::ptr::{null, null_mut};

const QUERIES: [u32; 5] = [
    CL_KERNEL_ARG_ADDRESS_QUALIFIER,
    CL_KERNEL_ARG_ACCESS_QUALIFIER,
    CL_KERNEL_ARG_TYPE_NAME,
    CL_KERNEL_ARG_TYPE_QUALIFIER,
    CL_KERNEL_ARG_NAME,
];

/// Both the option and the query came with 1.2.
pub fn is_offered(object: &Facts) -> bool {
    !object.devices.is_empty()
        && object
            .devices
            .iter()
            .all(|device| device.real_version >= Some(V1_2) && device.platform.real >= Some(V1_2))
}

/// `options` are those of a build or a compilation of `program`, and `None` for NULL.
pub fn add_option(program: &Facts, options: Option<&[u8]>, outgoing: &mut Outgoing) -> Option<AddedOption> {
    let own = options.unwrap_or_default();
    if !is_offered(program) || Options::new(&String::from_utf8_lossy(own)).has(ARGUMENT_INFO) {
        return None;
    }
    // In front, it cannot become the value of an unfinished option.
    let separator: &[u8] = if own.is_empty() { b"" } else { b" " };
    let edited = Text(outgoing.keep([ARGUMENT_INFO.as_bytes(), separator, own, b"\0"].concat()).cast());
    match &mut outgoing.arguments {
        Arguments::clBuildProgram(build) => build.options = edited,
        Arguments::clCompileProgram(compile) => compile.options = edited,
        _ => return None,
    }
    Some(AddedOption { had_options: options.is_some() })
}

/// Whether the answer to this query may show the option.
pub fn shows_in_answer(call: &Call<'_>) -> bool {
    let Arguments::clGetProgramBuildInfo(info) = call.arguments else { return false };
    if !call.process.settings.checks.tracks_objects()
        || ![CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_LOG].contains(&info.name.0)
    {
        return false;
    }
    let added = Registry::of_process()
        .with_entry(info.program.0.address(), |entry| entry.facts.program()?.added_option);
    added.flatten().is_some()
}

/// `None` if it does not have the option.
pub fn without_option(answer: &[u8]) -> Option<Vec<u8>> {
    let option = ARGUMENT_INFO.as_bytes();
    let start = answer.windows(option.len()).position(|window| window == option)?;
    let rest = &answer[start + option.len()..];
    let rest = rest.strip_prefix(b" ").unwrap_or(rest);
    Some([&answer[..start], &without_option(rest).unwrap_or_else(|| rest.into())].concat())
}

/// The error that the driver would give this query, had we not added the option.
pub unsafe fn refusal(call: &Call<'_>) -> Option<Status> {
    let Arguments::clGetKernelArgInfo(info) = call.arguments else { return None };
    if !call.process.settings.checks.tracks_objects() {
        return None;
    }
    let query = QUERIES.iter().position(|&name| name == info.name.0)?;
    let (added, devices) = Registry::of_process().with_entry(info.kernel.0.address(), |entry| {
        let signature = &entry.kernel.as_ref().filter(|_| entry.is_held())?.signature;
        signature.parameter(info.index.0)?;
        Some((signature.added_option?, entry.facts.devices))
    })??;
    // SAFETY: the application holds the kernel.
    let is_withheld = unsafe { withheld_answers(call, info.kernel.0, devices.as_ptr().addr(), added) }?;
    is_withheld[query].then_some(Status::KERNEL_ARG_INFO_NOT_AVAILABLE)
}

/// For each of [`QUERIES`], whether the driver withholds it.
type Withheld = [bool; QUERIES.len()];

/// Some drivers answer without the option. Only a build of our own tells, once per set of devices.
unsafe fn withheld_answers(
    call: &Call<'_>,
    kernel: Handle,
    devices: usize,
    added: AddedOption,
) -> Option<Withheld> {
    type Learnt = Vec<((usize, AddedOption), Option<Withheld>)>;
    static LEARNT: PerProcess<Lock<Learnt>> = PerProcess::new();
    let learnt = LEARNT.get_or_make(Lock::default);
    if let Some(&(_, withheld)) = learnt.lock().iter().find(|(key, _)| *key == (devices, added)) {
        return withheld;
    }
    // SAFETY: the caller's kernel is alive, and so is its context.
    let context = unsafe { Asker::new(call, Function::Kernel, kernel) }.number(CL_KERNEL_CONTEXT)?;
    let mut withheld = None;
    os::with_ample_stack(|| {
        // SAFETY: as above.
        withheld = quietly(|| unsafe {
            try_without_option(call.route.next, Handle::from_address(context as usize), added)
        });
    });
    learnt.lock().push(((devices, added), withheld));
    withheld
}

unsafe fn try_without_option(driver: &Dispatch, context: Handle, added: AddedOption) -> Option<Withheld> {
    let source = c"__kernel void k(__global int *a) { *a = 0; }".as_ptr();
    let options = if added.had_options { c"-w".as_ptr() } else { null() };
    let mut status = Status::SUCCESS;
    // SAFETY: the context is alive, and all else is ours.
    unsafe {
        let program = driver.clCreateProgramWithSource(context, 1, &source, null(), &mut status);
        if program.is_null() {
            return None;
        }
        let is_built = driver.clBuildProgram(program, 0, null(), options, null_mut(), null_mut()).is_ok();
        let kernel =
            if is_built { driver.clCreateKernel(program, c"k".as_ptr(), &mut status) } else { Handle::NULL };
        let mut withheld = None;
        if !kernel.is_null() {
            let status_of = |name| driver.clGetKernelArgInfo(kernel, 0, name, 0, null_mut(), &mut 0);
            withheld = Some(QUERIES.map(|name| status_of(name) == Status::KERNEL_ARG_INFO_NOT_AVAILABLE));
            driver.clReleaseKernel(kernel);
        }
        driver.clReleaseProgram(program);
        withheld
    }
}

#[test]
fn the_option_goes_with_one_space() {
    assert_eq!(without_option(b"-cl-kernel-arg-info\0").unwrap(), b"\0");
    assert_eq!(without_option(b"-cl-kernel-arg-info  -w\0").unwrap(), b" -w\0");
    assert_eq!(
        without_option(b"a: -cl-kernel-arg-info -w\nb: -cl-kernel-arg-info -w").unwrap(),
        b"a: -w\nb: -w"
    );
    assert_eq!(without_option(b"-w\0"), None);
}
