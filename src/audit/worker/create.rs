//! Makes each kind of object. `expected.rs` relies on these arguments, and `repro/create.rs` repeats
//! them in C.

use super::platform::OpenPlatform;
use crate::audit::object_kind::{ObjectKind, SOURCE};
use crate::driver::{Handle, Pointer};
use crate::spec::Status;
use crate::spec::context_properties::PLATFORM;
use crate::spec::table::CL_SEMAPHORE_TYPE_KHR;
use cl_sys::*;
use std::ffi::CString;
use std::mem::transmute;
use std::ptr::{null, null_mut};

const IMAGE_FORMAT: &[u32; 2] = &[CL_RGBA, CL_UNORM_INT8];
const HOST_MEMORY_BYTES: usize = 4096;
const MAX_SUB_DEVICES: usize = 4096;
const SEMAPHORE_TYPE_BINARY: u64 = 1;

type CreateCommandBuffer = unsafe extern "system" fn(u32, *const Handle, Pointer, *mut Status) -> Handle;
type CreateSemaphore = unsafe extern "system" fn(Handle, *const u64, *mut Status) -> Handle;
type AllocateHostMemory = unsafe extern "system" fn(Handle, Pointer, usize, u32, *mut Status) -> Handle;

/// What one object is made from. Every handle is a live object of the platform.
pub struct Inputs<'a> {
    pub platform: &'a OpenPlatform<'a>,
    pub device: Handle,
    /// The handles of [`ObjectKind::needs`], in their order.
    pub needs: &'a [Handle],
    pub build_options: &'a str,
}

impl Inputs<'_> {
    pub fn create(&self, kind: ObjectKind) -> Result<Handle, Status> {
        let mut status = Status::SUCCESS;
        let object = self.call_creator(kind, &mut status);
        if status.is_ok() && !object.is_null() { Ok(object) } else { Err(status) }
    }

    /// The first need: for most kinds, the context.
    fn parent(&self) -> Handle {
        self.needs.first().copied().unwrap_or(Handle::NULL)
    }

    fn call_creator(&self, kind: ObjectKind, status: &mut Status) -> Handle {
        use ObjectKind::*;
        let cl = &self.platform.dispatch;
        let parent = self.parent();
        // SAFETY: each call has the arguments that the specification asks for, and what they point
        // to outlives it. The host memory is never freed.
        unsafe {
            match kind {
                Platform | Device => Handle::NULL,
                SubDevice => self.sub_device(status),
                Context => self.context(&[], &[self.device], status),
                ContextWithProperties => {
                    let properties = [PLATFORM, self.platform.handle.address(), 0];
                    self.context(&properties, &[self.device], status)
                }
                SharedContext => self.context(&[], &self.platform.devices, status),
                Queue => cl.clCreateCommandQueue(parent, self.device, CL_QUEUE_PROFILING_ENABLE, status),
                QueueWithProperties => self.queue(CL_QUEUE_PROFILING_ENABLE, status),
                DeviceQueue => {
                    self.queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE, status)
                }
                Buffer => cl.clCreateBuffer(parent, CL_MEM_READ_WRITE, 65536, null_mut(), status),
                SubBuffer => {
                    let mut region = cl_buffer_region { origin: 32768, size: 1024 };
                    let region = (&raw mut region).cast();
                    cl.clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, region, status)
                }
                HostMemory => leak_host_memory(),
                HostBuffer => {
                    let host = std::ptr::with_exposed_provenance_mut(self.needs[1].address());
                    let flags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
                    cl.clCreateBuffer(parent, flags, HOST_MEMORY_BYTES, host, status)
                }
                Image1d => self.image(CL_MEM_OBJECT_IMAGE1D, 0, 0, status),
                Image2d => {
                    cl.clCreateImage2D(parent, CL_MEM_READ_ONLY, IMAGE_FORMAT, 16, 8, 0, null_mut(), status)
                }
                Image3d => {
                    let flags = CL_MEM_READ_ONLY;
                    cl.clCreateImage3D(parent, flags, IMAGE_FORMAT, 16, 8, 4, 0, 0, null_mut(), status)
                }
                ImageArray => self.image(CL_MEM_OBJECT_IMAGE2D_ARRAY, 8, 2, status),
                Pipe => cl.clCreatePipe(parent, 0, 4, 16, null_mut(), status),
                Sampler => cl.clCreateSampler(parent, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, status),
                SamplerWithProperties => {
                    let properties = [CL_SAMPLER_NORMALIZED_COORDS.into(), 0, 0];
                    cl.clCreateSamplerWithProperties(parent, properties.as_ptr(), status)
                }
                UnbuiltProgram => self.program(status),
                BuiltProgram | SharedProgram => self.built_program(status),
                Kernel => cl.clCreateKernel(parent, c"probe".as_ptr(), status),
                Event => self.finished_write(status),
                UserEvent => cl.clCreateUserEvent(parent, status),
                CommandBuffer | Semaphore | Allocation => self.extension_object(kind, status),
            }
        }
    }

    fn sub_device(&self, status: &mut Status) -> Handle {
        let cl = &self.platform.dispatch;
        let equally = [CL_DEVICE_PARTITION_EQUALLY as usize, 1, 0];
        let mut parts = vec![Handle::NULL; MAX_SUB_DEVICES];
        let capacity = MAX_SUB_DEVICES as u32;
        // SAFETY: the properties end in 0, and the list has the stated room.
        *status = unsafe {
            cl.clCreateSubDevices(self.device, equally.as_ptr(), capacity, parts.as_mut_ptr(), null_mut())
        };
        parts[0]
    }

    /// `properties` ends in 0, or is empty for a NULL list.
    fn context(&self, properties: &[usize], devices: &[Handle], status: &mut Status) -> Handle {
        let cl = &self.platform.dispatch;
        let properties = if properties.is_empty() { null() } else { properties.as_ptr() };
        let count = devices.len() as u32;
        // SAFETY: the properties are NULL or end in 0, and the count is that of the list.
        unsafe { cl.clCreateContext(properties, count, devices.as_ptr(), None, null_mut(), status) }
    }

    fn queue(&self, flags: u64, status: &mut Status) -> Handle {
        let cl = &self.platform.dispatch;
        let properties = [CL_QUEUE_PROPERTIES.into(), flags, 0];
        // SAFETY: the parent is a context of the device, and the properties end in 0.
        unsafe {
            cl.clCreateCommandQueueWithProperties(self.parent(), self.device, properties.as_ptr(), status)
        }
    }

    fn image(
        &self,
        image_type: u32,
        image_height: usize,
        image_array_size: usize,
        status: &mut Status,
    ) -> Handle {
        let cl = &self.platform.dispatch;
        // SAFETY: the descriptor has only integers and a pointer, for which zero is valid.
        let zeroed: cl_image_desc = unsafe { std::mem::zeroed() };
        let shape = cl_image_desc { image_type, image_width: 16, image_height, image_array_size, ..zeroed };
        // SAFETY: the parent is a context, and the format and the shape outlive the call.
        unsafe { cl.clCreateImage(self.parent(), CL_MEM_READ_ONLY, IMAGE_FORMAT, &shape, null_mut(), status) }
    }

    fn program(&self, status: &mut Status) -> Handle {
        let cl = &self.platform.dispatch;
        // SAFETY: the parent is a context, and there is one string, with its length.
        unsafe {
            cl.clCreateProgramWithSource(self.parent(), 1, &SOURCE.as_ptr().cast(), &SOURCE.len(), status)
        }
    }

    fn built_program(&self, status: &mut Status) -> Handle {
        let cl = &self.platform.dispatch;
        let options = CString::new(self.build_options).unwrap_or_default();
        let program = self.program(status);
        if !program.is_null() {
            // SAFETY: the driver has just made the program, and the options end in NUL.
            *status =
                unsafe { cl.clBuildProgram(program, 0, null(), options.as_ptr(), null_mut(), null_mut()) };
        }
        program
    }

    /// The event of a write to the buffer.
    fn finished_write(&self, status: &mut Status) -> Handle {
        let cl = &self.platform.dispatch;
        let queue = self.needs[0];
        let buffer = self.needs[1];
        let mut event = Handle::NULL;
        let mut value = 0_i32;
        let data = (&raw mut value).cast();
        // SAFETY: the write blocks, so its 4 bytes outlive it.
        unsafe {
            *status = cl.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, data, 0, null_mut(), &mut event);
            cl.clFinish(queue);
        }
        event
    }

    /// An object whose creator has no slot in the dispatch table.
    fn extension_object(&self, kind: ObjectKind, status: &mut Status) -> Handle {
        let address = self.platform.address(kind.creator());
        if address.is_null() {
            *status = Status::INVALID_OPERATION;
            return Handle::NULL;
        }
        let parent = self.parent();
        // SAFETY: the address is not NULL, and each type is the signature of that kind's creator.
        unsafe {
            match kind {
                ObjectKind::CommandBuffer => {
                    let create = transmute::<Pointer, CreateCommandBuffer>(address);
                    create(1, &parent, null_mut(), status)
                }
                ObjectKind::Semaphore => {
                    let create = transmute::<Pointer, CreateSemaphore>(address);
                    let properties = [CL_SEMAPHORE_TYPE_KHR.into(), SEMAPHORE_TYPE_BINARY, 0];
                    create(parent, properties.as_ptr(), status)
                }
                ObjectKind::Allocation => {
                    let allocate = transmute::<Pointer, AllocateHostMemory>(address);
                    allocate(parent, null_mut(), 64, 0, status)
                }
                _ => Handle::NULL,
            }
        }
    }
}

/// Aligned to 16 bytes. It is leaked, as the buffer keeps it.
fn leak_host_memory() -> Handle {
    let memory = vec![0_u128; HOST_MEMORY_BYTES / size_of::<u128>()].leak();
    Handle::from_address(memory.as_mut_ptr().expose_provenance())
}
