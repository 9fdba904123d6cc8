//! Gathers what `rules::calls` needs from a call's arguments and the registry, one file per subject.
//!
//! The handles have been looked up by now. One that is not in [`Known`] is never asked about.

pub mod arguments;
mod buffers;
pub mod causes;
pub mod images;
mod launches;
mod programs;
mod queues;
mod shared_memory;

use super::call::Call;
use super::handles::{Known, root_limits};
use crate::api::{Arguments, Group, Handle};
use crate::objects::{Devices, Facts};
use crate::rules::calls::availability::{self, EntryPoint};
use crate::rules::calls::flags::Access;
use crate::rules::calls::{Check, common, event, flags, image, queue, sampler};
use crate::spec::Object;

/// One call, with its objects.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub call: &'a Call<'a>,
    pub known: &'a Known,
}

impl<'a> Checker<'a> {
    /// The call's first handle.
    #[inline(always)]
    fn subject(self) -> Option<&'a Facts> {
        self.known.get(self.call.decoded.handle())
    }

    #[inline(always)]
    fn devices(self) -> Devices {
        self.subject().map_or(&[], |subject| subject.devices)
    }

    /// Whether the platform and the devices have the function at all.
    #[inline(always)]
    pub fn availability(self) -> Check {
        let row = self.call.row;
        let (Group::Core, Some(slot)) = (row.group, row.slot) else { return Ok(()) };
        let function = EntryPoint { name: row.name, slot, since: row.since, feature: row.feature };
        match self.call.decoded.subject {
            Some((Object::Device, device)) if !row.is_query() => {
                availability::check(&function, root_limits(self.call, device).as_slice())
            }
            _ => availability::check(&function, self.known.first().map_or(&[], |first| first.devices)),
        }
    }

    /// The conditions under which `lifetimes` refuses a call, besides its own handles.
    pub unsafe fn lifetimes(self) -> Check {
        // SAFETY: the module's contract.
        unsafe {
            match self.call.arguments {
                Arguments::clSetKernelArg(set) => self.set_argument(set),
                Arguments::clSetKernelArgSVMPointer(set) => self.set_pointer(set.index.0, set.ptr),
                Arguments::clEnqueueNDRangeKernel(launch) => self.bound_objects_live(launch.kernel),
                Arguments::clEnqueueTask(task) => self.bound_objects_live(task.kernel),
                _ => self.pointers_live(),
            }
        }
    }

    /// All of them, and those of `calls`.
    pub unsafe fn calls(self) -> Check {
        use Arguments::*;
        // SAFETY: the module's contract.
        unsafe {
            match self.call.arguments {
                clCreateCommandQueue(it) => self.create_queue(it.device, it.properties.0),
                clCreateCommandQueueWithProperties(it) => self.create_queue_with(it.device, it.properties),
                clCreateCommandQueueWithPropertiesKHR(it) => self.create_queue_with(it.device, it.properties),
                clSetCommandQueueProperty(it) => {
                    queue::host_bits(it.properties.0, self.devices().first().copied())
                }
                clSetDefaultDeviceCommandQueue(it) => self.set_default_queue(it),

                clCreateBuffer(it) => self.create_buffer(it.flags.0, it.size, it.host_ptr),
                clCreateBufferWithProperties(it) => self.create_buffer_with(it),
                clCreateSubBuffer(it) => self.create_sub_buffer(it),
                clEnqueueReadBuffer(it) => self.transfer(it.buffer, Access::Read, it.offset, it.size, it.ptr),
                clEnqueueWriteBuffer(it) => {
                    self.transfer(it.buffer, Access::Write, it.offset, it.size, it.ptr)
                }
                clEnqueueReadBufferRect(it) => {
                    self.transfer_rectangle(&buffers::rectangles!(it), Access::Read)
                }
                clEnqueueWriteBufferRect(it) => {
                    self.transfer_rectangle(&buffers::rectangles!(it), Access::Write)
                }
                clEnqueueCopyBuffer(it) => self.copy_buffer(it),
                clEnqueueCopyBufferRect(it) => self.copy_rectangle(it),
                clEnqueueFillBuffer(it) => self.fill_buffer(it),
                clEnqueueMapBuffer(it) => self.map_buffer(it),
                clCreatePipe(it) => self.create_pipe(it),
                clEnqueueUnmapMemObject(it) => common::not_null("ptr", it.ptr.is_null()),
                clEnqueueMigrateMemObjects(it) => {
                    common::filled_list("objects", it.num_objects.0 as usize, it.objects.0.is_null())?;
                    flags::migration(it.flags.0)
                }
                clGetImageInfo(_) => self.subject_is(Object::Image),
                clGetPipeInfo(_) => self.subject_is(Object::Pipe),

                clCreateImage(_)
                | clCreateImageWithProperties(_)
                | clCreateImage2D(_)
                | clCreateImage3D(_) => self.create_image(),
                clGetSupportedImageFormats(it) => {
                    image::list_formats(it.flags.0, it.image_type.0, it.num_entries, !it.formats.is_null())
                }
                clEnqueueReadImage(it) => self.transfer_image(&images::transfer!(it), Access::Read),
                clEnqueueWriteImage(it) => self.transfer_image(&images::transfer!(it), Access::Write),
                clEnqueueCopyImage(it) => self.copy_image(it),
                clEnqueueCopyImageToBuffer(it) => {
                    self.copy_with_buffer(it.src, it.src_origin, it.region, it.dst, it.dst_offset)
                }
                clEnqueueCopyBufferToImage(it) => {
                    self.copy_with_buffer(it.dst, it.dst_origin, it.region, it.src, it.src_offset)
                }
                clEnqueueFillImage(it) => self.fill_image(it),
                clEnqueueMapImage(it) => self.map_image(it),

                clSVMAlloc(_)
                | clSVMFree(_)
                | clEnqueueSVMFree(_)
                | clEnqueueSVMMemcpy(_)
                | clEnqueueSVMMemFill(_)
                | clEnqueueSVMMap(_)
                | clEnqueueSVMUnmap(_)
                | clEnqueueSVMMigrateMem(_)
                | clMemFreeINTEL(_)
                | clMemBlockingFreeINTEL(_) => self.shared_memory(),

                clCreateSampler(it) => {
                    sampler::modes(it.normalized_coords.0.into(), it.addressing.0.into(), it.filter.0.into())
                }
                clCreateSamplerWithProperties(it) => {
                    sampler::properties(&super::reading::properties(it.properties.0)?)
                }

                clCreateProgramWithSource(it) => programs::sources(it),
                clCreateProgramWithBinary(it) => self.binaries(it),
                clCreateProgramWithBuiltInKernels(it) => self.built_in_kernels(it),
                clCreateProgramWithIL(it) => programs::intermediate_language(it.il, it.length),
                clCreateProgramWithILKHR(it) => programs::intermediate_language(it.il, it.length),
                clBuildProgram(it) => self.build(it),
                clCompileProgram(it) => self.compile(it),
                clLinkProgram(it) => self.link(it),
                clSetProgramSpecializationConstant(it) => self.set_constant(it),
                clGetProgramBuildInfo(it) => self.has_device(it.device.0),
                clGetKernelWorkGroupInfo(it) => self.has_device(it.device.0),
                clGetKernelSubGroupInfo(it) => self.has_device(it.device.0),
                clCreateKernel(it) => self.create_kernel(it),

                clSetKernelArg(it) => self.set_argument(it),
                clSetKernelArgSVMPointer(it) => self.set_pointer(it.index.0, it.ptr),
                clSetKernelArgMemPointerINTEL(it) => self.set_pointer(it.index.0, it.ptr),
                clSetKernelExecInfo(it) => self.set_exec_info(it),
                clGetKernelArgInfo(it) => self.has_parameter(it.index.0),
                clEnqueueNDRangeKernel(it) => self.launch(it),
                clEnqueueTask(it) => self.launch_task(it),
                clEnqueueNativeKernel(it) => self.launch_native(it),
                clGetKernelSuggestedLocalWorkSize(it) => self.suggest_local_size(it),

                clWaitForEvents(it) => {
                    common::filled_list("events", it.num_events.0 as usize, it.events.0.is_null())
                }
                clEnqueueWaitForEvents(it) => {
                    common::filled_list("events", it.num_events.0 as usize, it.events.0.is_null())
                }
                clEnqueueMarker(it) => common::not_null("event", it.event.0.is_null()),
                clSetUserEventStatus(it) => event::set_status(self.subject(), it.status.0),
                clSetEventCallback(it) => {
                    common::not_null("the callback", it.notify.0.is_null())?;
                    event::callback_status(it.status.0)
                }
                clGetEventProfilingInfo(it) => self.event_has_times(it.event.0),

                clSetContextDestructorCallback(_)
                | clSetMemObjectDestructorCallback(_)
                | clSetProgramReleaseCallback(_) => {
                    common::not_null("the callback", !self.call.decoded.has_callback)
                }
                clGetHostTimer(it) => common::not_null("host_time", it.host_time.is_null()),
                clGetDeviceAndHostTimer(it) => {
                    common::not_null("device_time", it.device_time.is_null())?;
                    common::not_null("host_time", it.host_time.is_null())
                }
                _ => Ok(()),
            }
        }
    }

    fn subject_is(self, kind: Object) -> Check {
        self.subject().map_or(Ok(()), |subject| common::memory_kind(subject, kind))
    }

    /// Whether the call's context, or its object's, has `device`. A sub-device counts as its root.
    fn has_device(self, device: Handle) -> Check {
        match (self.subject(), root_limits(self.call, device)) {
            (Some(owner), Some(device)) => common::has_device(owner, device),
            _ => Ok(()),
        }
    }
}
