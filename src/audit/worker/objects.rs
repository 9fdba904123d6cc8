//! The objects that are made on a platform when first needed. They are never released: the worker
//! ends instead.

use super::platform::OpenPlatform;
use crate::audit::call::{DriverCall, InfoCall, Observed, Place, Step};
use crate::audit::object_kind::{ObjectKind, SOURCE};
use crate::audit::protocol::WorkerEvent;
use crate::driver::{Arguments, Handle, Pointer, Question};
use crate::event::Reply;
use crate::rules::catalog::OBJECT_UNAVAILABLE;
use crate::spec::context_properties::PLATFORM;
use crate::spec::{Function, Status};
use cl_sys::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::CString;
use std::mem::transmute;
use std::ptr::{null, null_mut};

/// The objects of one device, or of a platform alone.
pub struct Objects<'a> {
    pub platform: &'a OpenPlatform<'a>,
    pub place: Place,
    build_options: &'a str,
    made: RefCell<BTreeMap<ObjectKind, Option<Handle>>>,
}

impl<'a> Objects<'a> {
    pub fn new(platform: &'a OpenPlatform<'a>, device: Option<usize>, build_options: &'a str) -> Self {
        let handle = device.and_then(|device| platform.devices.get(device).copied());
        let made = RefCell::new(
            [(ObjectKind::Platform, Some(platform.handle)), (ObjectKind::Device, handle)].into(),
        );
        Self { platform, place: Place { platform: platform.index, device }, build_options, made }
    }

    pub fn get(&self, subject: ObjectKind) -> Option<Handle> {
        if let Some(&known) = self.made.borrow().get(&subject) {
            return known;
        }
        let needs: Option<Vec<Handle>> = subject.needs().iter().map(|&need| self.get(need)).collect();
        let result =
            needs.and_then(|needs| self.attempt(DriverCall::Make(subject), || self.make(subject, &needs)));
        if let Some(Err(status)) = result {
            let finding = OBJECT_UNAVAILABLE
                .found(format!("returned {status}, so the {} is not audited", subject.name()));
            self.platform.announcer.report(
                self.place,
                finding,
                vec![Observed::new(DriverCall::Make(subject), status, None)],
            );
        }
        let handle = result.and_then(Result::ok);
        self.made.borrow_mut().insert(subject, handle);
        handle
    }

    pub fn attempt<R>(&self, call: DriverCall, work: impl FnOnce() -> R) -> Option<R> {
        self.platform.announcer.attempt(self.place, call, work)
    }

    /// Running out of resources is legal, but then the call has shown nothing.
    pub fn note_if_out_of_resources(&self, call: DriverCall, status: Status) {
        if status.is_exhaustion() {
            (self.platform.announcer.send)(WorkerEvent::Starved(Step { place: self.place, call }));
        }
    }

    /// `None` if the object or the function is not to be had.
    pub fn question(&self, ask: InfoCall) -> Option<Question> {
        static ONE: usize = 1;
        let (mut object, dispatch) = (self.get(ask.subject)?, &self.platform.dispatch);
        let arguments = match ask.function {
            Function::ProgramBuild | Function::KernelWorkGroup => {
                Arguments::Device(self.get(ObjectKind::Device)?)
            }
            Function::KernelArg => Arguments::Index(ask.index),
            Function::KernelSubGroup | Function::KernelSubGroupKhr => Arguments::SubGroup {
                device: self.get(ObjectKind::Device)?,
                input_size: size_of::<usize>(),
                input: (&raw const ONE).cast_mut().cast(),
            },
            Function::MemAllocIntel => {
                let allocation = std::mem::replace(&mut object, self.get(ObjectKind::Context)?);
                Arguments::Pointer(std::ptr::with_exposed_provenance_mut(allocation.address()))
            }
            _ => Arguments::None,
        };
        let entry = if ask.function.is_extension() {
            self.platform.address(ask.function.name())
        } else {
            dispatch.info_entry(ask.function)
        };
        // SAFETY: the entry is that of the function, and the objects live until the worker ends.
        (!entry.is_null()).then(|| unsafe { Question::new(entry, ask.function, object, arguments, ask.name) })
    }

    /// Makes the call as `ask` describes it. `None` if it cannot or must not be made.
    pub fn ask<R>(&self, ask: InfoCall, then: impl FnOnce(&Reply<'_>, Observed) -> R) -> Option<R> {
        let question = self.question(ask)?;
        let finish = |reply: &Reply<'_>| {
            self.note_if_out_of_resources(DriverCall::Query(ask), reply.status);
            let seen = Observed::new(DriverCall::Query(ask), reply.status, reply.size);
            then(reply, Observed { bytes: reply.bytes.map(Vec::from), overrun: reply.overrun, ..seen })
        };
        self.attempt(DriverCall::Query(ask), || match (ask.offer.buffer, ask.offer.size_ret) {
            (true, size_ret) => question.attempt(ask.offer.size, size_ret, |fetched| finish(&fetched.reply)),
            (false, true) => Some(finish(&question.probe(ask.offer.size))),
            (false, false) => {
                // SAFETY: there is nothing to write to.
                let status = unsafe { question.ask(ask.offer.size, null_mut(), null_mut()) };
                Some(finish(&Reply { size_asked: false, ..Reply::new(status, None, None) }))
            }
        })?
    }

    /// `needs` are the handles of the subject's needs, in their order.
    fn make(&self, subject: ObjectKind, needs: &[Handle]) -> Result<Handle, Status> {
        const FORMAT: &[u32; 2] = &[CL_RGBA, CL_UNORM_INT8];
        let OpenPlatform { dispatch: cl, devices, .. } = self.platform;
        let (from, device) = (
            needs.first().copied().unwrap_or(Handle::NULL),
            self.get(ObjectKind::Device).unwrap_or(Handle::NULL),
        );
        let mut status = Status::SUCCESS;
        let error = &raw mut status;
        // SAFETY: each call has the arguments that the specification asks for, and what they point
        // to outlives it. The host memory is leaked, as the buffer keeps it.
        let made = unsafe {
            let queue = |flags: u64| {
                cl.clCreateCommandQueueWithProperties(
                    from,
                    device,
                    [CL_QUEUE_PROPERTIES.into(), flags, 0].as_ptr(),
                    error,
                )
            };
            let image = |image_type, image_height, image_array_size| {
                let shape = cl_image_desc {
                    image_type,
                    image_width: 16,
                    image_height,
                    image_array_size,
                    ..std::mem::zeroed()
                };
                cl.clCreateImage(from, CL_MEM_READ_ONLY, FORMAT, &shape, null_mut(), error)
            };
            let program =
                || cl.clCreateProgramWithSource(from, 1, &SOURCE.as_ptr().cast(), &SOURCE.len(), error);
            macro_rules! by_address {
                ($($argument:expr => $ty:ty),*) => {{
                    type Create = unsafe extern "system" fn($($ty,)* *mut Status) -> Handle;
                    let create = transmute::<Pointer, Option<Create>>(self.platform.address(subject.creator()));
                    create.ok_or(Status::INVALID_OPERATION)?($($argument,)* error)
                }};
            }
            match subject {
                ObjectKind::Platform | ObjectKind::Device => Handle::NULL,
                ObjectKind::SubDevice => {
                    let (equally, mut parts) =
                        ([CL_DEVICE_PARTITION_EQUALLY as usize, 1, 0], vec![Handle::NULL; 4096]);
                    *error =
                        cl.clCreateSubDevices(device, equally.as_ptr(), 4096, parts.as_mut_ptr(), null_mut());
                    parts[0]
                }
                ObjectKind::Context => cl.clCreateContext(null(), 1, &device, None, null_mut(), error),
                ObjectKind::ContextWithProperties => cl.clCreateContext(
                    [PLATFORM, self.platform.handle.address(), 0].as_ptr(),
                    1,
                    &device,
                    None,
                    null_mut(),
                    error,
                ),
                ObjectKind::SharedContext => cl.clCreateContext(
                    null(),
                    devices.len() as u32,
                    devices.as_ptr(),
                    None,
                    null_mut(),
                    error,
                ),
                ObjectKind::Queue => cl.clCreateCommandQueue(from, device, CL_QUEUE_PROFILING_ENABLE, error),
                ObjectKind::QueueWithProperties => queue(CL_QUEUE_PROFILING_ENABLE),
                ObjectKind::DeviceQueue => queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE),
                ObjectKind::Buffer => cl.clCreateBuffer(from, CL_MEM_READ_WRITE, 65536, null_mut(), error),
                ObjectKind::SubBuffer => cl.clCreateSubBuffer(
                    from,
                    0,
                    CL_BUFFER_CREATE_TYPE_REGION,
                    [32768_usize, 1024].as_mut_ptr().cast(),
                    error,
                ),
                ObjectKind::HostMemory => {
                    Handle::from_address(vec![0_u128; 256].leak().as_mut_ptr().expose_provenance())
                }
                ObjectKind::HostBuffer => {
                    let host = std::ptr::with_exposed_provenance_mut(needs[1].address());
                    cl.clCreateBuffer(from, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 4096, host, error)
                }
                ObjectKind::Image1d => image(CL_MEM_OBJECT_IMAGE1D, 0, 0),
                ObjectKind::Image2d => {
                    cl.clCreateImage2D(from, CL_MEM_READ_ONLY, FORMAT, 16, 8, 0, null_mut(), error)
                }
                ObjectKind::Image3d => {
                    cl.clCreateImage3D(from, CL_MEM_READ_ONLY, FORMAT, 16, 8, 4, 0, 0, null_mut(), error)
                }
                ObjectKind::ImageArray => image(CL_MEM_OBJECT_IMAGE2D_ARRAY, 8, 2),
                ObjectKind::Pipe => cl.clCreatePipe(from, 0, 4, 16, null_mut(), error),
                ObjectKind::Sampler => {
                    cl.clCreateSampler(from, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, error)
                }
                ObjectKind::SamplerWithProperties => cl.clCreateSamplerWithProperties(
                    from,
                    [CL_SAMPLER_NORMALIZED_COORDS.into(), 0, 0].as_ptr(),
                    error,
                ),
                ObjectKind::UnbuiltProgram => program(),
                ObjectKind::BuiltProgram | ObjectKind::SharedProgram => {
                    let options = CString::new(self.build_options).unwrap_or_default();
                    let program = program();
                    if !program.is_null() {
                        *error =
                            cl.clBuildProgram(program, 0, null(), options.as_ptr(), null_mut(), null_mut());
                    }
                    program
                }
                ObjectKind::Kernel => cl.clCreateKernel(from, c"probe".as_ptr(), error),
                ObjectKind::Event => {
                    let (mut event, mut data) = (Handle::NULL, 0_i32);
                    *error = cl.clEnqueueWriteBuffer(
                        from,
                        needs[1],
                        CL_TRUE,
                        0,
                        4,
                        (&raw mut data).cast(),
                        0,
                        null_mut(),
                        &mut event,
                    );
                    cl.clFinish(from);
                    event
                }
                ObjectKind::UserEvent => cl.clCreateUserEvent(from, error),
                ObjectKind::CommandBuffer => {
                    by_address!(1 => u32, &from => *const Handle, null_mut() => Pointer)
                }
                ObjectKind::Semaphore => {
                    let binary = [crate::spec::table::CL_SEMAPHORE_TYPE_KHR.into(), 1, 0];
                    by_address!(from => Handle, binary.as_ptr() => *const u64)
                }
                ObjectKind::Allocation => {
                    by_address!(from => Handle, null_mut() => Pointer, 64 => usize, 0 => u32)
                }
            }
        };
        if status.is_ok() && !made.is_null() { Ok(made) } else { Err(status) }
    }
}
