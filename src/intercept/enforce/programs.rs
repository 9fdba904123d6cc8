//! Sources get the view's prelude, and builds only the OpenCL C versions shown.

use crate::api::rows::clCreateProgramWithSource;
use crate::api::types::{Count, DeviceId, List, Text};
use crate::api::{Arguments, Handle};
use crate::driver;
use crate::event::Finding;
use crate::intercept::call::{Call, Outgoing};
use crate::intercept::lists::read_devices;
use crate::rules::enforce::{Languages, language, program_escapes};
use crate::spec::table::{CL_CONTEXT_DEVICES, CL_PROGRAM_DEVICES, CL_PROGRAM_SOURCE};
use crate::spec::{Function, Object, Status, Value, text};
use crate::state::Device;
use crate::view::kernels::{self, REFUSE_STD};
use std::ffi::{CStr, c_char};

/// What building and compiling share.
struct Build {
    program: Handle,
    num_devices: Count,
    devices: List<DeviceId>,
    options: Text,
    failure: Status,
}

/// Returns the status to refuse the call with.
pub unsafe fn check(call: &Call<'_>, outgoing: &mut Outgoing) -> Option<Status> {
    let program = call.decoded.handle();
    // SAFETY: the module's contract.
    unsafe {
        match call.arguments {
            Arguments::clCreateProgramWithSource(create) => {
                add_prelude(call, create, outgoing);
                None
            }
            Arguments::clCreateProgramWithBinary(_) => call.judge([program_escapes("a binary")]),
            Arguments::clCreateProgramWithIL(_) => call.judge([program_escapes("IL")]),
            Arguments::clBuildProgram(build) => {
                let (num_devices, devices, options) = (build.num_devices, build.devices, build.options);
                let failure = Status::BUILD_PROGRAM_FAILURE;
                Build { program, num_devices, devices, options, failure }.check(call, outgoing)
            }
            Arguments::clCompileProgram(compile) => {
                let (num_devices, devices, options) = (compile.num_devices, compile.devices, compile.options);
                let failure = Status::COMPILE_PROGRAM_FAILURE;
                Build { program, num_devices, devices, options, failure }.check(call, outgoing)
            }
            _ => None,
        }
    }
}

/// The root devices of a context or program.
unsafe fn devices_of(call: &Call<'_>, function: Function, object: Handle, name: u32) -> Vec<&'static Device> {
    if object.is_null() {
        return Vec::new();
    }
    let next = call.route.next;
    // SAFETY: the module's contract; the devices are the driver's own answer.
    unsafe {
        let answer = next.question(function, object, driver::QueryInputs::None, name).answer();
        let Some(Ok(Value::Ints(devices))) = answer else { return Vec::new() };
        let root_of =
            |device: u64| call.world.device_of(next, Object::Device, Handle::from_address(device as usize));
        devices.into_iter().filter_map(root_of).collect()
    }
}

unsafe fn add_prelude(call: &Call<'_>, create: &clCreateProgramWithSource, outgoing: &mut Outgoing) {
    // SAFETY: the module's contract.
    let Some(source) = (unsafe { read_source(create) }) else { return };
    // SAFETY: as above.
    let devices = unsafe { devices_of(call, Function::Context, create.context.0, CL_CONTEXT_DEVICES) };
    let limits: Vec<_> = devices.iter().map(|device| &device.kernels).collect();
    let mut source = kernels::with_prelude(&limits, &source);
    let lengths = outgoing.keep(vec![source.len()]);
    source.push(0);
    let string = outgoing.keep(source).cast::<c_char>();
    let strings = outgoing.keep(vec![string]);
    if let Arguments::clCreateProgramWithSource(create) = &mut outgoing.arguments {
        *create = clCreateProgramWithSource { count: 1, strings, lengths, ..*create };
    }
}

/// `None` for bad arguments, which go to the driver as they are.
unsafe fn read_source(create: &clCreateProgramWithSource) -> Option<Vec<u8>> {
    if create.count == 0 || create.strings.is_null() {
        return None;
    }
    let mut source = Vec::new();
    for index in 0..create.count as usize {
        // SAFETY: the module's contract: each string ends in NUL or has its length given.
        unsafe {
            let string = create.strings.add(index).read_unaligned();
            let length =
                if create.lengths.is_null() { 0 } else { create.lengths.add(index).read_unaligned() };
            source.extend_from_slice(match length {
                _ if string.is_null() => return None,
                0 => CStr::from_ptr(string).to_bytes(),
                _ => std::slice::from_raw_parts(string.cast(), length),
            });
        }
    }
    Some(source)
}

impl Build {
    /// A refused build still goes to the driver, with options that trip the prelude's `#error`:
    /// the status, the log and the callback are then those of a real failure.
    unsafe fn check(&self, call: &Call<'_>, outgoing: &mut Outgoing) -> Option<Status> {
        // SAFETY: the module's contract.
        unsafe {
            let refusal = call.judge(self.unsupported_language(call))?;
            if !self.has_prelude(call) {
                return Some(refusal);
            }
        }
        let options = Text(outgoing.keep(format!("-D {REFUSE_STD}\0").into_bytes()).cast());
        outgoing.set_options(options);
        None
    }

    unsafe fn unsupported_language(&self, call: &Call<'_>) -> Option<Finding> {
        if self.options.0.is_null() {
            return None;
        }
        // SAFETY: the module's contract.
        let options = text::unicode(unsafe { CStr::from_ptr(self.options.0) }.to_bytes());
        // Only then is the program worth asking about.
        if !options.contains("-cl-std=") {
            return None;
        }
        // SAFETY: as above.
        unsafe { self.target_devices(call) }.into_iter().find_map(|device| {
            let languages = Languages {
                device: &device.scope.name,
                levels: &device.scope.levels,
                shown: &device.kernels.c_versions,
                wanted: &device.kernels.wanted_c_versions,
            };
            language(&options, &languages, self.failure)
        })
    }

    unsafe fn target_devices(&self, call: &Call<'_>) -> Vec<&'static Device> {
        // SAFETY: the module's contract.
        unsafe {
            let mut devices = devices_of(call, Function::Program, self.program, CL_PROGRAM_DEVICES);
            let named = read_devices(self.devices.0, self.num_devices.0);
            if !named.is_empty() && named.iter().all(|&handle| call.world.root_device(handle).is_some()) {
                devices.retain(|device| named.contains(&device.handle));
            }
            devices
        }
    }

    unsafe fn has_prelude(&self, call: &Call<'_>) -> bool {
        // SAFETY: the driver has just listed this program's devices.
        let question = unsafe {
            call.route.next.question(
                Function::Program,
                self.program,
                driver::QueryInputs::None,
                CL_PROGRAM_SOURCE,
            )
        };
        let Some(Ok(Value::Text(source))) = question.answer() else { return false };
        kernels::without_prelude(&source).is_some()
    }
}
