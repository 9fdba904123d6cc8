//! Causes that only the driver's refusal makes certain, or that are too dear to look for before it.

use super::arguments::with_kernel;
use super::images::NewImage;
use super::{Checker, launches};
use crate::api::types::Kernel;
use crate::api::{Arguments, Handle};
use crate::driver::{QueryInputs, quietly};
use crate::intercept::asking::Asker;
use crate::intercept::reading;
use crate::objects::{Facts, Registry};
use crate::rules::calls::{
    Check, availability, common, event, flags, image, launch, program, queue, sampler,
};
use crate::spec::image::Format;
use crate::spec::limits::Limits;
use crate::spec::table::*;
use crate::spec::{Function, Object, Status, text};
use cl_sys::{CL_BUILD_IN_PROGRESS, CL_MEM_OBJECT_IMAGE2D, CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE};

const IMAGE_FROM_BUFFER: &str = "image2d-from-buffer";
/// No driver has more.
const MAX_FORMATS: usize = 1024;

impl<'a> Checker<'a> {
    /// The error is why the driver has failed the call with `status`.
    pub unsafe fn cause_of(self, status: Status) -> Check {
        use Arguments::*;
        let is_about_values = [Status::INVALID_VALUE, Status::INVALID_PROPERTY].contains(&status);
        // SAFETY: the module's contract.
        unsafe {
            match self.call.arguments {
                _ if status == Status::INVALID_PROGRAM_EXECUTABLE => self.missing_executable(),
                _ if status == Status::EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST => self.failed_event(),
                clSetCommandQueueProperty(_)
                | clGetHostTimer(_)
                | clGetDeviceAndHostTimer(_)
                | clSetProgramReleaseCallback(_)
                    if status == Status::INVALID_OPERATION =>
                {
                    availability::declined(self.call.row.name, self.call.row.feature.unwrap_or_default())
                }
                clCreateSubDevices(it) if is_about_values => {
                    common::not_null("properties", it.properties.0.is_null())
                }
                clGetCommandQueueInfo(it) if it.name.0 == CL_QUEUE_SIZE => {
                    self.subject().map_or(Ok(()), |queue| queue::placed(queue, true))
                }
                clEnqueueNDRangeKernel(it)
                    if status == Status::INVALID_WORK_GROUP_SIZE && it.local.0.is_null() =>
                {
                    let (Some(queue), Some(kernel)) = (self.subject(), self.kernel(it.kernel)) else {
                        return Ok(());
                    };
                    launches::target(queue, &kernel).map_or(Ok(()), |target| target.requires_no_size())
                }
                clCreateKernel(it) if status == Status::INVALID_KERNEL_NAME => self.wrong_name(it.name.0),
                clCreateKernelsInProgram(it) if is_about_values => self.too_many_kernels(it.num_entries.0),
                clSetKernelArg(it) => self.parameter(it.index.0, |parameter| {
                    parameter.rejected(it.size.0, it.value.0.is_null(), status)
                }),
                clEnqueueNDRangeKernel(it) if status == Status::INVALID_KERNEL_ARGS => {
                    self.unset_arguments(it.kernel)
                }
                clEnqueueTask(it) if status == Status::INVALID_KERNEL_ARGS => self.unset_arguments(it.kernel),
                clGetKernelWorkGroupInfo(it) if status == Status::INVALID_DEVICE => {
                    self.needs_device(it.device.0)
                }
                clGetKernelSubGroupInfo(it) if status == Status::INVALID_DEVICE => {
                    self.needs_device(it.device.0)
                }

                clCreateBuffer(it) if is_about_values => flags::all_known(it.flags.0),
                clCreateSubBuffer(it) if is_about_values => flags::all_known(it.flags.0),
                clCreateBufferWithProperties(it) if is_about_values => {
                    queue::all_known(&reading::properties(it.properties.0)?, &[], status)?;
                    flags::all_known(it.flags.0)
                }
                clCreateImageWithProperties(it) if status == Status::INVALID_PROPERTY => {
                    queue::all_known(&reading::properties(it.properties.0)?, &[], status)
                }
                clCreateImage(_)
                | clCreateImageWithProperties(_)
                | clCreateImage2D(_)
                | clCreateImage3D(_) => self.refused_image(status),
                clCreateCommandQueue(it) if is_about_values => queue::all_bits_known(it.properties.0, status),
                clCreateCommandQueueWithProperties(it) if is_about_values => {
                    let properties = reading::properties(it.properties.0)?;
                    queue::all_known(&properties, &[CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE], status)?;
                    queue::all_bits_known(
                        queue::value_of(&properties, CL_QUEUE_PROPERTIES).unwrap_or(0),
                        status,
                    )
                }
                clCreateSamplerWithProperties(it) if is_about_values => {
                    queue::all_known(&reading::properties(it.properties.0)?, &sampler::PROPERTIES, status)
                }
                _ => Ok(()),
            }
        }
    }

    unsafe fn failed_event(self) -> Check {
        let waits = &self.call.decoded;
        // SAFETY: the module's contract. A failed call has not changed its wait list.
        let events = unsafe { reading::list("the wait list", waits.list, waits.list_length) };
        for handle in events.map_while(Result::ok) {
            let Some(event) =
                Registry::of_process().held(handle.address()).filter(|it| it.kind() == Object::Event)
            else {
                continue;
            };
            // SAFETY: it is a live event.
            let status = unsafe { Asker::new(self.call, Function::Event, handle) }
                .number(CL_EVENT_COMMAND_EXECUTION_STATUS);
            event::has_not_failed(&event, status.unwrap_or(0) as i32)?;
        }
        Ok(())
    }

    /// The call's program, and a way to ask about it.
    fn program(self) -> Option<(&'a Facts, Asker<'a>)> {
        let program = self.subject().filter(|subject| subject.kind() == Object::Program)?;
        // SAFETY: it is a live program, and no call that gets here has run a callback.
        Some((program, unsafe { Asker::new(self.call, Function::Program, self.call.decoded.handle()) }))
    }

    fn missing_executable(self) -> Check {
        let Some((program, driver)) = self.program().filter(|_| !self.call.decoded.has_callback) else {
            return Ok(());
        };
        program::has_executable(program)?;
        let is_in_progress = |device: Handle| {
            // SAFETY: the program is alive, and the device is its own.
            let build = unsafe {
                Asker::new(self.call, Function::ProgramBuild, self.call.decoded.handle())
                    .with(QueryInputs::Device(device))
            };
            build.number(CL_PROGRAM_BUILD_STATUS).map(|status| status as i32) == Some(CL_BUILD_IN_PROGRESS)
        };
        let devices = driver.handles(CL_PROGRAM_DEVICES).unwrap_or_default();
        Err(program::not_built(program, devices.into_iter().any(is_in_progress)))
    }

    unsafe fn wrong_name(self, name: *const std::ffi::c_char) -> Check {
        let Some((program, driver)) = self.program() else { return Ok(()) };
        let Some(names) = driver.text(CL_PROGRAM_KERNEL_NAMES) else { return Ok(()) };
        // SAFETY: the module's contract.
        program::kernel_name(program, &text::unicode(&unsafe { reading::text("name", name) }?), &names)
    }

    fn too_many_kernels(self, capacity: u32) -> Check {
        let Some((program, driver)) = self.program() else { return Ok(()) };
        let Some(kernels) = driver.number(CL_PROGRAM_NUM_KERNELS) else { return Ok(()) };
        program::room_for_kernels(program, capacity, kernels)
    }

    fn unset_arguments(self, kernel: Kernel) -> Check {
        self.kernel(kernel).map_or(Ok(()), |kernel| launch::arguments_are_set(&kernel))
    }

    fn needs_device(self, device: Handle) -> Check {
        let Some(kernel) = self.subject().filter(|_| device.is_null()) else { return Ok(()) };
        let devices = with_kernel(self.call.decoded.handle(), |kernel| kernel.signature.on_devices.len());
        common::one_of_several_devices(kernel, devices.unwrap_or(0))
    }

    unsafe fn refused_image(self, status: Status) -> Check {
        // SAFETY: the module's contract.
        let Some(image) = unsafe { NewImage::read(self.call.arguments) }? else { return Ok(()) };
        if status == Status::INVALID_VALUE {
            return flags::all_known(image.flags);
        }
        let is_2d = image.descriptor.image_type == CL_MEM_OBJECT_IMAGE2D;
        let parent = Registry::of_process().held(image.parent.address());
        let lacks_feature = |device: &&Limits| device.absent_features.contains(&IMAGE_FROM_BUFFER);
        if is_2d
            && parent.is_some_and(|it| it.kind() == Object::Buffer)
            && self.devices().iter().any(lacks_feature)
        {
            return availability::declined("a 2D image from a buffer", IMAGE_FROM_BUFFER);
        }
        // PoCL gives the last.
        let is_about_format = [
            Status::IMAGE_FORMAT_NOT_SUPPORTED,
            Status::INVALID_IMAGE_FORMAT_DESCRIPTOR,
            Status::INVALID_OPERATION,
        ];
        if !is_about_format.contains(&status) || self.subject().is_none() {
            return Ok(());
        }
        let (mut formats, mut count) = (vec![[0; 2]; MAX_FORMATS], 0);
        // SAFETY: the context is alive, and the outputs are ours.
        let listed = quietly(|| unsafe {
            self.call.route.next.clGetSupportedImageFormats(
                self.call.decoded.handle(),
                image.flags & flags::KERNEL_ACCESS,
                image.descriptor.image_type,
                MAX_FORMATS as u32,
                formats.as_mut_ptr(),
                &mut count,
            )
        });
        if !listed.is_ok() {
            return Ok(());
        }
        let formats =
            formats.iter().take(count as usize).map(|&[order, data_type]| Format { order, data_type });
        image::format_is_listed(image.format, &formats.collect::<Vec<_>>(), status)
    }
}
