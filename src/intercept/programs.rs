//! Under `enforce`: sources get the view's prelude, and builds only the OpenCL C versions shown.

use super::buffer::read_devices;
use super::call::enforce;
use crate::driver::{Arguments, Dispatch, Handle, Pointer};
use crate::rules::catalog::{CL_STD, NOT_REPRODUCIBLE, PROGRAM_ESCAPES};
use crate::spec::table::{CL_CONTEXT_DEVICES, CL_PROGRAM_DEVICES, CL_PROGRAM_SOURCE};
use crate::spec::{Function, Object, Status, Value, Version, text};
use crate::state::{Device, World};
use crate::view::kernels::{self, REFUSE_STD};
use std::ffi::{CStr, CString, c_char};

/// The root devices of a context or program.
unsafe fn devices_of(
    world: &'static World,
    next: &Dispatch,
    function: Function,
    object: Handle,
    name: u32,
) -> Vec<&'static Device> {
    // SAFETY: the module's contract; the devices are the driver's own answer.
    unsafe {
        match (!object.is_null())
            .then(|| next.question(function, object, Arguments::None, name).answer())
            .flatten()
        {
            Some(Ok(Value::Ints(devices))) => devices
                .iter()
                .filter_map(|&device| {
                    world.device_of(next, Object::Device, Handle::from_address(device as usize))
                })
                .collect(),
            _ => Vec::new(),
        }
    }
}

pub unsafe fn create_program_with_source(
    next: &'static Dispatch,
    context: Handle,
    count: u32,
    strings: *const *const c_char,
    lengths: *const usize,
    error: *mut Status,
) -> Handle {
    // SAFETY: the module's contract: each string ends in NUL or has its length given.
    unsafe {
        let part = |index: usize| {
            let (string, length) = (
                strings.add(index).read_unaligned(),
                if lengths.is_null() { 0 } else { lengths.add(index).read_unaligned() },
            );
            (!string.is_null()).then(|| {
                if length == 0 {
                    CStr::from_ptr(string).to_bytes()
                } else {
                    std::slice::from_raw_parts(string.cast(), length)
                }
            })
        };
        // Bad arguments go to the driver as they are.
        let parts: Option<Vec<&[u8]>> =
            (count > 0 && !strings.is_null()).then(|| (0..count as usize).map(part).collect()).flatten();
        let Some((world, parts)) = World::through(next).zip(parts) else {
            return next.clCreateProgramWithSource(context, count, strings, lengths, error);
        };
        let devices: Vec<_> = devices_of(world, next, Function::Context, context, CL_CONTEXT_DEVICES)
            .into_iter()
            .map(|device| &device.kernels)
            .collect();
        let mut source = kernels::with_prelude(&devices, &parts.concat());
        let length = source.len();
        source.push(0);
        next.clCreateProgramWithSource(context, 1, &source.as_ptr().cast(), &length, error)
    }
}

fn note_escape(next: &'static Dispatch, function: &'static str, context: Handle, origin: &str) {
    let finding =
        PROGRAM_ESCAPES.found(format!("a program made from {origin} was not compiled against the view"));
    World::through(next).map(|world| enforce(world, function, Object::Context, context, finding));
}

pub unsafe fn create_program_with_binary(
    next: &'static Dispatch,
    context: Handle,
    count: u32,
    devices: Pointer,
    lengths: Pointer,
    binaries: Pointer,
    statuses: Pointer,
    error: *mut Status,
) -> Handle {
    note_escape(next, "clCreateProgramWithBinary", context, "a binary");
    // SAFETY: the module's contract.
    unsafe { next.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, error) }
}

pub unsafe fn create_program_with_il(
    next: &'static Dispatch,
    context: Handle,
    il: Pointer,
    length: usize,
    error: *mut Status,
) -> Handle {
    note_escape(next, "clCreateProgramWithIL", context, "IL");
    // SAFETY: the module's contract.
    unsafe { next.clCreateProgramWithIL(context, il, length, error) }
}

struct Build {
    function: &'static str,
    program: Handle,
    count: u32,
    devices: *const Handle,
    failure: Status,
}

impl Build {
    /// A refused build still goes to the driver, with options that trip the prelude's `#error`:
    /// the status, the log and the callback are then those of a real failure.
    unsafe fn run(
        self,
        next: &'static Dispatch,
        options: *const c_char,
        build: impl FnOnce(*const c_char) -> Status,
    ) -> Status {
        // SAFETY: the module's contract.
        unsafe {
            if options.is_null() || !self.is_refused(next, &text::unicode(CStr::from_ptr(options).to_bytes()))
            {
                return build(options);
            }
            let source =
                next.question(Function::Program, self.program, Arguments::None, CL_PROGRAM_SOURCE).answer();
            let has_prelude = matches!(source, Some(Ok(Value::Text(source))) if kernels::without_prelude(&source).is_some());
            match CString::new(format!("-D {REFUSE_STD}")) {
                Ok(refusing) if has_prelude => build(refusing.as_ptr()),
                _ => self.failure,
            }
        }
    }

    unsafe fn is_refused(&self, next: &'static Dispatch, options: &str) -> bool {
        let Some((world, std)) = World::through(next)
            .zip(options.split_whitespace().rev().find_map(|option| option.strip_prefix("-cl-std=")))
        else {
            return false;
        };
        // SAFETY: the module's contract.
        let mut devices =
            unsafe { devices_of(world, next, Function::Program, self.program, CL_PROGRAM_DEVICES) };
        // SAFETY: as above.
        let named = unsafe { read_devices(self.devices, self.count) };
        if !named.is_empty() && named.iter().all(|&handle| world.root_device(handle).is_some()) {
            devices.retain(|device| named.contains(&device.handle));
        }
        let upper = std.to_uppercase();
        let version: Option<Version> = upper.strip_prefix("CL").and_then(|number| number.parse().ok());
        let finding = devices.iter().find_map(|device| {
            let (levels, limits) = (&device.scope.levels, &device.kernels);
            let (shown, wanted) = match version {
                Some(version) => {
                    (limits.c_versions.contains(&version), limits.wanted_c_versions.contains(&version))
                }
                None if upper.starts_with("CLC++") => (
                    levels.shown.lists("cl_ext_cxx_for_opencl"),
                    levels.wanted.lists("cl_ext_cxx_for_opencl"),
                ),
                None => return None,
            };
            let versions = limits.c_versions.iter().map(Version::to_string).collect::<Vec<_>>().join(", ");
            (!shown).then(|| match wanted {
                true => NOT_REPRODUCIBLE.found(format!(
                    "the profile has -cl-std={std} and this device lacks it: not reproducible here"
                )),
                false => CL_STD.found(format!(
                    "-cl-std={std}, but {} has only OpenCL C {versions}. Returned {}.",
                    device.scope.name, self.failure
                )),
            })
        });
        finding
            .and_then(|finding| enforce(world, self.function, Object::Program, self.program, finding))
            .is_some()
    }
}

pub unsafe fn build_program(
    next: &'static Dispatch,
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    notify: Pointer,
    user_data: Pointer,
) -> Status {
    let build =
        Build { function: "clBuildProgram", program, count, devices, failure: Status::BUILD_PROGRAM_FAILURE };
    // SAFETY: the module's contract.
    unsafe {
        build.run(next, options, |options| {
            next.clBuildProgram(program, count, devices, options, notify, user_data)
        })
    }
}

pub unsafe fn compile_program(
    next: &'static Dispatch,
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    header_count: u32,
    headers: Pointer,
    names: Pointer,
    notify: Pointer,
    user_data: Pointer,
) -> Status {
    let build = Build {
        function: "clCompileProgram",
        program,
        count,
        devices,
        failure: Status::COMPILE_PROGRAM_FAILURE,
    };
    // SAFETY: the module's contract.
    unsafe {
        build.run(next, options, |options| {
            next.clCompileProgram(
                program,
                count,
                devices,
                options,
                header_count,
                headers,
                names,
                notify,
                user_data,
            )
        })
    }
}
