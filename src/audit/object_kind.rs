//! The objects that the audit makes and asks about. `worker/create.rs` makes them, and
//! `repro/create.rs` does the same in C.

use crate::rules::device::compiles_source;
use crate::spec::features::Feature;
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Function, Level, Snapshot};
use serde::{Deserialize, Serialize};

pub const SOURCE: &str = "__kernel void probe(__global int *out, int n) { out[0] = n; }";
pub const ARG_INFO_OPTION: &str = "-cl-kernel-arg-info";

/// Programs keep their argument info wherever the device has the option for it.
pub fn build_options(device: Option<&Snapshot>) -> &'static str {
    if device.is_some_and(|device| Level::of_device(device).at_least(V1_2)) { ARG_INFO_OPTION } else { "" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ObjectKind {
    Platform,
    Device,
    SubDevice,
    Context,
    ContextWithProperties,
    SharedContext,
    Queue,
    QueueWithProperties,
    DeviceQueue,
    Buffer,
    SubBuffer,
    HostMemory,
    HostBuffer,
    Image1d,
    Image2d,
    Image3d,
    ImageArray,
    Pipe,
    Sampler,
    SamplerWithProperties,
    UnbuiltProgram,
    BuiltProgram,
    SharedProgram,
    Kernel,
    Event,
    UserEvent,
    CommandBuffer,
    Semaphore,
    Allocation,
}

struct Description {
    name: &'static str,
    creator: &'static str,
    needs: &'static [ObjectKind],
    functions: &'static [Function],
}

impl ObjectKind {
    /// In the enum's order, where each comes after those that it needs.
    pub const ALL: &[Self] = &[
        Self::Platform,
        Self::Device,
        Self::SubDevice,
        Self::Context,
        Self::ContextWithProperties,
        Self::SharedContext,
        Self::Queue,
        Self::QueueWithProperties,
        Self::DeviceQueue,
        Self::Buffer,
        Self::SubBuffer,
        Self::HostMemory,
        Self::HostBuffer,
        Self::Image1d,
        Self::Image2d,
        Self::Image3d,
        Self::ImageArray,
        Self::Pipe,
        Self::Sampler,
        Self::SamplerWithProperties,
        Self::UnbuiltProgram,
        Self::BuiltProgram,
        Self::SharedProgram,
        Self::Kernel,
        Self::Event,
        Self::UserEvent,
        Self::CommandBuffer,
        Self::Semaphore,
        Self::Allocation,
    ];

    #[rustfmt::skip]
    fn description(self) -> Description {
        use {Function as F, ObjectKind::*};
        let row = |name, creator, needs, functions| Description { name, creator, needs, functions };
        match self {
            Platform => row("platform", "clGetPlatformIDs", &[], &[F::Platform]),
            Device => row("device", "clGetDeviceIDs", &[], &[F::Device]),
            SubDevice => row("sub_device", "clCreateSubDevices", &[Device], &[F::Device]),
            Context => row("context", "clCreateContext", &[Device], &[F::Context]),
            ContextWithProperties => row("context_with_properties", "clCreateContext", &[Device], &[F::Context]),
            SharedContext => row("shared_context", "clCreateContext", &[Device], &[F::Context]),
            Queue => row("queue", "clCreateCommandQueue", &[Context], &[F::CommandQueue]),
            QueueWithProperties => row("queue_with_properties", "clCreateCommandQueueWithProperties", &[Context], &[F::CommandQueue]),
            DeviceQueue => row("device_queue", "clCreateCommandQueueWithProperties", &[Context], &[F::CommandQueue]),
            Buffer => row("buffer_object", "clCreateBuffer", &[Context], &[F::MemObject]),
            SubBuffer => row("sub_buffer", "clCreateSubBuffer", &[Buffer], &[F::MemObject]),
            HostMemory => row("host_memory", "malloc", &[], &[]),
            HostBuffer => row("host_buffer", "clCreateBuffer", &[Context, HostMemory], &[F::MemObject]),
            Image1d => row("image_1d", "clCreateImage", &[Context], &[F::MemObject, F::Image]),
            Image2d => row("image_2d", "clCreateImage2D", &[Context], &[F::MemObject, F::Image]),
            Image3d => row("image_3d", "clCreateImage3D", &[Context], &[F::MemObject, F::Image]),
            ImageArray => row("image_array", "clCreateImage", &[Context], &[F::MemObject, F::Image]),
            Pipe => row("pipe_object", "clCreatePipe", &[Context], &[F::MemObject, F::Pipe]),
            Sampler => row("sampler", "clCreateSampler", &[Context], &[F::Sampler]),
            SamplerWithProperties => row("sampler_with_properties", "clCreateSamplerWithProperties", &[Context], &[F::Sampler]),
            UnbuiltProgram => row("unbuilt_program", "clCreateProgramWithSource", &[Context], &[F::Program, F::ProgramBuild]),
            BuiltProgram => row("program", "clBuildProgram", &[Context], &[F::Program, F::ProgramBuild]),
            SharedProgram => row("shared_program", "clBuildProgram", &[SharedContext], &[F::Program]),
            Kernel => row("kernel", "clCreateKernel", &[BuiltProgram], &[F::Kernel, F::KernelArg, F::KernelWorkGroup, F::KernelSubGroup]),
            Event => row("event", "clEnqueueWriteBuffer", &[Queue, Buffer], &[F::Event, F::EventProfiling]),
            UserEvent => row("user_event", "clCreateUserEvent", &[Context], &[F::Event, F::EventProfiling]),
            CommandBuffer => row("command_buffer", "clCreateCommandBufferKHR", &[Queue], &[F::CommandBufferKhr]),
            Semaphore => row("semaphore", "clCreateSemaphoreWithPropertiesKHR", &[Context], &[F::SemaphoreKhr]),
            Allocation => row("allocation", "clHostMemAllocINTEL", &[Context], &[F::MemAllocIntel]),
        }
    }

    /// Also its variable in a reproducer.
    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// The OpenCL function that makes it.
    pub fn creator(self) -> &'static str {
        self.description().creator
    }

    /// What it is made from.
    pub fn needs(self) -> &'static [Self] {
        self.description().needs
    }

    /// The info functions that the audit calls on it.
    pub fn functions(self) -> &'static [Function] {
        self.description().functions
    }

    /// Whether a device with these answers can make one. `context_devices` counts the devices of the
    /// shared context.
    pub fn exists_on(self, device: &dyn Answers, level: &Level, context_devices: usize) -> bool {
        const EQUALLY: u64 = cl_sys::CL_DEVICE_PARTITION_EQUALLY as u64;
        let has = |name: &str| Feature::by_name(name).is_some_and(|feature| feature.present(device, level));
        let is_supported = match self {
            Self::Platform | Self::HostMemory => false,
            Self::SubDevice => {
                device.ints(CL_DEVICE_PARTITION_PROPERTIES).is_some_and(|kinds| kinds.contains(&EQUALLY))
                    && device.int(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > Some(1)
            }
            Self::SharedContext => context_devices > 1,
            Self::QueueWithProperties => level.at_least(V2_0),
            Self::DeviceQueue => has("device-enqueue"),
            Self::SubBuffer | Self::UserEvent => level.at_least(V1_1),
            Self::Image1d | Self::ImageArray => has("images") && level.at_least(V1_2),
            Self::Image2d | Self::Sampler => has("images"),
            Self::Image3d => has("images") && device.has(CL_DEVICE_IMAGE3D_MAX_DEPTH),
            Self::SamplerWithProperties => has("images") && level.at_least(V2_0),
            Self::Pipe => has("pipes"),
            Self::UnbuiltProgram | Self::BuiltProgram | Self::SharedProgram => compiles_source(device),
            Self::CommandBuffer => level.lists("cl_khr_command_buffer"),
            Self::Semaphore => level.lists("cl_khr_semaphore"),
            Self::Allocation => level.lists("cl_intel_unified_shared_memory"),
            _ => true,
        };
        let exists =
            |&need: &Self| need == Self::HostMemory || need.exists_on(device, level, context_devices);
        is_supported && self.needs().iter().all(exists)
    }

    /// The plainest object that `function` can be asked about.
    pub fn for_function(function: Function) -> Option<Self> {
        match function {
            Function::Program | Function::ProgramBuild => Some(Self::BuiltProgram),
            Function::Image => Some(Self::Image2d),
            _ => Self::ALL.iter().copied().find(|kind| kind.functions().contains(&function)),
        }
    }

    /// This and all that it is made from, in the order in which to make them.
    pub fn with_needs(self) -> std::collections::BTreeSet<Self> {
        self.needs().iter().flat_map(|need| need.with_needs()).chain([self]).collect()
    }
}
