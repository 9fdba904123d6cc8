//! The objects that the audit makes and asks about. `objects.rs` makes each as its C here does.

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

macro_rules! subjects {
    ($($variant:ident $name:literal [$($needs:ident),*] [$($function:ident),*] $creator:literal $c:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum ObjectKind { $($variant,)* }

        impl ObjectKind {
            /// Each comes after those that it needs.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Also its variable in a reproducer.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn needs(self) -> &'static [Self] {
                match self { $(Self::$variant => &[$(Self::$needs),*],)* }
            }

            pub fn functions(self) -> &'static [Function] {
                match self { $(Self::$variant => &[$(Function::$function),*],)* }
            }

            pub fn creator(self) -> &'static str {
                match self { $(Self::$variant => $creator,)* }
            }

            pub fn c_statements(self) -> &'static str {
                match self { $(Self::$variant => $c,)* }
            }
        }
    };
}

subjects! {
    Platform "platform" [] [Platform] "clGetPlatformIDs" "";
    Device "device" [] [Device] "clGetDeviceIDs" "";
    SubDevice "sub_device" [Device] [Device] "clCreateSubDevices"
        "cl_device_id parts[4096] = {0};
         status = clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0}, 4096, parts, NULL);
         cl_device_id sub_device = parts[0];";
    Context "context" [Device] [Context] "clCreateContext"
        "cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);";
    ContextWithProperties "context_with_properties" [Device] [Context] "clCreateContext"
        "cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
         cl_context context_with_properties = clCreateContext(given, 1, &device, NULL, NULL, &status);";
    SharedContext "shared_context" [Device] [Context] "clCreateContext"
        "cl_context shared_context = clCreateContext(NULL, device_count, devices, NULL, NULL, &status);";
    Queue "queue" [Context] [CommandQueue] "clCreateCommandQueue"
        "cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);";
    QueueWithProperties "queue_with_properties" [Context] [CommandQueue] "clCreateCommandQueueWithProperties"
        "cl_queue_properties given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
         cl_command_queue queue_with_properties = clCreateCommandQueueWithProperties(context, device, given, &status);";
    DeviceQueue "device_queue" [Context] [CommandQueue] "clCreateCommandQueueWithProperties"
        "cl_queue_properties given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE, 0};
         cl_command_queue device_queue = clCreateCommandQueueWithProperties(context, device, given, &status);";
    Buffer "buffer_object" [Context] [MemObject] "clCreateBuffer"
        "cl_mem buffer_object = clCreateBuffer(context, CL_MEM_READ_WRITE, 65536, NULL, &status);";
    SubBuffer "sub_buffer" [Buffer] [MemObject] "clCreateSubBuffer"
        "cl_mem sub_buffer = clCreateSubBuffer(buffer_object, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){32768, 1024}, &status);";
    HostMemory "host_memory" [] [] "malloc" "void *host_memory = calloc(1, 4096);";
    HostBuffer "host_buffer" [Context, HostMemory] [MemObject] "clCreateBuffer"
        "cl_mem host_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 4096, host_memory, &status);";
    Image1d "image_1d" [Context] [MemObject, Image] "clCreateImage"
        "cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 16};
         cl_mem image_1d = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, NULL, &status);";
    Image2d "image_2d" [Context] [MemObject, Image] "clCreateImage2D"
        "cl_mem image_2d = clCreateImage2D(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 16, 8, 0, NULL, &status);";
    Image3d "image_3d" [Context] [MemObject, Image] "clCreateImage3D"
        "cl_mem image_3d = clCreateImage3D(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 16, 8, 4, 0, 0, NULL, &status);";
    ImageArray "image_array" [Context] [MemObject, Image] "clCreateImage"
        "cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY, .image_width = 16, .image_height = 8, .image_array_size = 2};
         cl_mem image_array = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, NULL, &status);";
    Pipe "pipe_object" [Context] [MemObject, Pipe] "clCreatePipe"
        "cl_mem pipe_object = clCreatePipe(context, 0, 4, 16, NULL, &status);";
    Sampler "sampler" [Context] [Sampler] "clCreateSampler"
        "cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, &status);";
    SamplerWithProperties "sampler_with_properties" [Context] [Sampler] "clCreateSamplerWithProperties"
        "cl_sampler_properties given[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0};
         cl_sampler sampler_with_properties = clCreateSamplerWithProperties(context, given, &status);";
    UnbuiltProgram "unbuilt_program" [Context] [Program, ProgramBuild] "clCreateProgramWithSource"
        "cl_program unbuilt_program = clCreateProgramWithSource(context, 1, &source, NULL, &status);";
    BuiltProgram "program" [Context] [Program, ProgramBuild] "clBuildProgram"
        "cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
         status = clBuildProgram(program, 0, NULL, options, NULL, NULL);";
    SharedProgram "shared_program" [SharedContext] [Program] "clBuildProgram"
        "cl_program shared_program = clCreateProgramWithSource(shared_context, 1, &source, NULL, &status);
         status = clBuildProgram(shared_program, 0, NULL, options, NULL, NULL);";
    Kernel "kernel" [BuiltProgram] [Kernel, KernelArg, KernelWorkGroup, KernelSubGroup] "clCreateKernel"
        "cl_kernel kernel = clCreateKernel(program, \"probe\", &status);";
    Event "event" [Queue, Buffer] [Event, EventProfiling] "clEnqueueWriteBuffer"
        "cl_event event = NULL;
         status = clEnqueueWriteBuffer(queue, buffer_object, CL_TRUE, 0, 4, &(cl_int){0}, 0, NULL, &event);
         clFinish(queue);";
    UserEvent "user_event" [Context] [Event, EventProfiling] "clCreateUserEvent"
        "cl_event user_event = clCreateUserEvent(context, &status);";
    CommandBuffer "command_buffer" [Queue] [CommandBufferKhr] "clCreateCommandBufferKHR"
        "void *(CL_API_CALL *create)(cl_uint, void *, void *, cl_int *);
         *(void **)&create = clGetExtensionFunctionAddressForPlatform(platform, \"clCreateCommandBufferKHR\");
         void *command_buffer = create(1, &queue, NULL, &status);";
    Semaphore "semaphore" [Context] [SemaphoreKhr] "clCreateSemaphoreWithPropertiesKHR"
        "void *(CL_API_CALL *create)(cl_context, cl_ulong *, cl_int *);
         *(void **)&create = clGetExtensionFunctionAddressForPlatform(platform, \"clCreateSemaphoreWithPropertiesKHR\");
         void *semaphore = create(context, (cl_ulong[]){0x203D /* type */, 1 /* binary */, 0}, &status);";
    Allocation "allocation" [Context] [MemAllocIntel] "clHostMemAllocINTEL"
        "void *(CL_API_CALL *create)(cl_context, void *, size_t, cl_uint, cl_int *);
         *(void **)&create = clGetExtensionFunctionAddressForPlatform(platform, \"clHostMemAllocINTEL\");
         void *allocation = create(context, NULL, 64, 0, &status);";
}

impl ObjectKind {
    /// Whether a device with these answers can make one, on a platform with `context_devices` in all.
    pub fn exists_on(self, device: &dyn Answers, level: &Level, context_devices: usize) -> bool {
        const EQUALLY: u64 = cl_sys::CL_DEVICE_PARTITION_EQUALLY as u64;
        let has = |name: &str| Feature::by_name(name).is_some_and(|feature| feature.present(device, level));
        let own = match self {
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
        own && self
            .needs()
            .iter()
            .all(|&need| need == Self::HostMemory || need.exists_on(device, level, context_devices))
    }

    /// The plainest object that `function` can be asked about.
    pub fn for_function(function: Function) -> Option<Self> {
        match function {
            Function::Program | Function::ProgramBuild => Some(Self::BuiltProgram),
            Function::Image => Some(Self::Image2d),
            _ => Self::ALL.iter().copied().find(|subject| subject.functions().contains(&function)),
        }
    }

    /// This and all that it is made from, in the order in which to make them.
    pub fn with_needs(self) -> std::collections::BTreeSet<Self> {
        self.needs().iter().flat_map(|need| need.with_needs()).chain([self]).collect()
    }
}
