//! Making, building and linking programs.

use super::Checker;
use crate::api::rows::*;
use crate::api::types::{Callback, Count, DeviceId, List, Text};
use crate::api::{Handle, Pointer};
use crate::intercept::reading;
use crate::objects::{Facts, Registry, Step};
use crate::rules::calls::options::Options;
use crate::rules::calls::{Check, common, program};
use crate::spec::{Object, Status, text};

pub unsafe fn sources(create: &clCreateProgramWithSource) -> Check {
    common::filled_list("strings", create.count as usize, create.strings.is_null())?;
    // SAFETY: the module's contract.
    for (index, string) in unsafe { reading::list("strings", create.strings, create.count) }.enumerate() {
        common::entry_not_null("strings", index, string?.is_null())?;
    }
    Ok(())
}

pub fn intermediate_language(il: Pointer, length: usize) -> Check {
    common::not_null("il", il.is_null())?;
    common::not_zero("length", length)
}

/// Empty for NULL.
unsafe fn read_options(options: Text) -> Check<String> {
    if options.0.is_null() {
        return Ok(String::new());
    }
    // SAFETY: the module's contract.
    Ok(text::unicode(&unsafe { reading::text("options", options.0) }?))
}

fn held_kernel_of(program: &Facts) -> Option<Facts> {
    if program.program()?.last_step == Step::Created {
        return None;
    }
    Registry::of_process().search(|_, entry| {
        let is_kernel = entry.is_held() && entry.facts.kind() == Object::Kernel;
        (is_kernel && entry.facts.parent == Some(program.identity)).then_some(entry.facts)
    })
}

impl Checker<'_> {
    unsafe fn has_devices(self, count: Count, devices: List<DeviceId>) -> Check {
        common::list("devices", count.0 as usize, devices.0.is_null())?;
        // SAFETY: the module's contract.
        unsafe { reading::list("devices", devices.0, count.0) }
            .try_for_each(|device| self.has_device(device?))
    }

    pub(super) unsafe fn binaries(self, create: &clCreateProgramWithBinary) -> Check {
        common::filled_list("devices", create.num_devices.0 as usize, create.devices.0.is_null())?;
        // SAFETY: the module's contract.
        unsafe {
            self.has_devices(create.num_devices, create.devices)?;
            for index in 0..create.num_devices.0 as usize {
                let length = reading::entry("lengths", create.lengths.0, index)?;
                common::not_zero(&format!("entry {index} of lengths"), length)?;
                let binary = reading::entry("binaries", create.binaries.0, index)?;
                common::entry_not_null("binaries", index, binary == 0)?;
            }
        }
        Ok(())
    }

    pub(super) unsafe fn built_in_kernels(self, create: &clCreateProgramWithBuiltInKernels) -> Check {
        common::filled_list("devices", create.num_devices.0 as usize, create.devices.0.is_null())?;
        // SAFETY: the module's contract.
        unsafe { self.has_devices(create.num_devices, create.devices) }?;
        common::not_null("names", create.names.0.is_null())
    }

    /// What building, compiling and linking share.
    unsafe fn any_step(
        self,
        count: Count,
        devices: List<DeviceId>,
        notify: Callback,
        user_data: Pointer,
    ) -> Check {
        // SAFETY: the module's contract.
        unsafe { self.has_devices(count, devices) }?;
        common::callback(!notify.0.is_null(), !user_data.is_null())
    }

    unsafe fn compiling_step(self, step: Step, options: Text, status: Status) -> Check {
        // SAFETY: the module's contract.
        let options = unsafe { read_options(options) }?;
        let options = Options::new(&options);
        if let Some(program) = self.subject() {
            program::can_take(program, step, &options, held_kernel_of(program).as_ref())?;
        }
        options.check_for_compiling(self.devices(), status)
    }

    pub(super) unsafe fn build(self, build: &clBuildProgram) -> Check {
        // SAFETY: the module's contract.
        unsafe {
            self.any_step(build.num_devices, build.devices, build.notify, build.user_data)?;
            self.compiling_step(Step::Built, build.options, Status::INVALID_BUILD_OPTIONS)
        }
    }

    pub(super) unsafe fn compile(self, compile: &clCompileProgram) -> Check {
        let headers = compile.num_headers.0 as usize;
        common::list("headers", headers, compile.headers.0.is_null())?;
        common::list("header_names", headers, compile.header_names.is_null())?;
        // SAFETY: the module's contract.
        unsafe {
            self.any_step(compile.num_devices, compile.devices, compile.notify, compile.user_data)?;
            self.compiling_step(Step::Compiled, compile.options, Status::INVALID_COMPILER_OPTIONS)
        }
    }

    pub(super) unsafe fn link(self, link: &clLinkProgram) -> Check {
        common::filled_list("programs", link.num_programs.0 as usize, link.programs.0.is_null())?;
        // SAFETY: the module's contract.
        unsafe {
            self.any_step(link.num_devices, link.devices, link.notify, link.user_data)?;
            for handle in reading::list::<Handle>("programs", link.programs.0, link.num_programs.0) {
                if let Some(input) = Registry::of_process().held(handle?.address()) {
                    program::can_be_linked(&input)?;
                }
            }
            Options::new(&read_options(link.options)?).check_for_linking()
        }
    }

    pub(super) fn set_constant(self, set: &clSetProgramSpecializationConstant) -> Check {
        self.subject().map_or(Ok(()), program::takes_constants)?;
        common::not_null("value", set.value.0.is_null())
    }

    pub(super) fn create_kernel(self, create: &clCreateKernel) -> Check {
        common::not_null("name", create.name.0.is_null())?;
        self.subject().map_or(Ok(()), program::has_executable)
    }
}
