//! The info functions, and the kind of object that each asks about.

use super::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Object {
    Platform,
    Device,
    Context,
    Queue,
    Mem,
    Sampler,
    Program,
    Kernel,
    Event,
    Semaphore,
    CommandBuffer,
    Command,
    Accelerator,
    // The next four are told apart only where an object is made.
    SubDevice,
    Buffer,
    Image,
    Pipe,
    /// Shared virtual or unified memory, which has a pointer and no handle.
    Allocation,
    /// The function takes no handle.
    None,
}

impl Object {
    pub const COUNT: usize = Self::None as usize;

    pub const fn name(self) -> &'static str {
        match self {
            Self::Platform => "platform",
            Self::Device => "device",
            Self::Context => "context",
            Self::Queue => "queue",
            Self::Mem => "mem",
            Self::Sampler => "sampler",
            Self::Program => "program",
            Self::Kernel => "kernel",
            Self::Event => "event",
            Self::Semaphore => "semaphore",
            Self::CommandBuffer => "command-buffer",
            Self::Command => "command",
            Self::Accelerator => "accelerator",
            Self::SubDevice => "sub-device",
            Self::Buffer => "buffer",
            Self::Image => "image",
            Self::Pipe => "pipe",
            Self::Allocation => "allocation",
            Self::None => "",
        }
    }

    /// The kind that a parameter of the same C type has.
    #[inline(always)]
    pub const fn handle_type(self) -> Self {
        match self {
            Self::SubDevice => Self::Device,
            Self::Buffer | Self::Image | Self::Pipe => Self::Mem,
            other => other,
        }
    }

    /// Whether loaders dispatch on it. Extensions' objects need not start with a table.
    pub const fn is_dispatchable(self) -> bool {
        (self.handle_type() as u8) <= Self::Event as u8
    }

    /// The error for a NULL handle, where NULL is an error.
    pub const fn null_error(self) -> Option<Status> {
        Some(match self {
            Self::Platform | Self::Allocation | Self::None => return None,
            Self::Device | Self::SubDevice => Status::INVALID_DEVICE,
            Self::Context => Status::INVALID_CONTEXT,
            Self::Queue => Status::INVALID_COMMAND_QUEUE,
            Self::Mem | Self::Buffer | Self::Image | Self::Pipe => Status::INVALID_MEM_OBJECT,
            Self::Sampler => Status::INVALID_SAMPLER,
            Self::Program => Status::INVALID_PROGRAM,
            Self::Kernel => Status::INVALID_KERNEL,
            Self::Event => Status::INVALID_EVENT,
            Self::Semaphore => Status::INVALID_SEMAPHORE_KHR,
            Self::CommandBuffer => Status::INVALID_COMMAND_BUFFER_KHR,
            Self::Command => Status::INVALID_MUTABLE_COMMAND_KHR,
            Self::Accelerator => Status::INVALID_ACCELERATOR_INTEL,
        })
    }
}

macro_rules! functions {
    ($($variant:ident $name:literal $object:ident,)*) => {
        #[repr(u8)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum Function { $($variant,)* }

        impl Function {
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub const fn object(self) -> Object {
                match self { $(Self::$variant => Object::$object,)* }
            }
        }
    };
}

functions! {
    Platform "clGetPlatformInfo" Platform,
    Device "clGetDeviceInfo" Device,
    Context "clGetContextInfo" Context,
    CommandQueue "clGetCommandQueueInfo" Queue,
    MemObject "clGetMemObjectInfo" Mem,
    Image "clGetImageInfo" Mem,
    Pipe "clGetPipeInfo" Mem,
    Sampler "clGetSamplerInfo" Sampler,
    Program "clGetProgramInfo" Program,
    ProgramBuild "clGetProgramBuildInfo" Program,
    Kernel "clGetKernelInfo" Kernel,
    KernelArg "clGetKernelArgInfo" Kernel,
    KernelWorkGroup "clGetKernelWorkGroupInfo" Kernel,
    KernelSubGroup "clGetKernelSubGroupInfo" Kernel,
    KernelSubGroupKhr "clGetKernelSubGroupInfoKHR" Kernel,
    Event "clGetEventInfo" Event,
    EventProfiling "clGetEventProfilingInfo" Event,
    GlTexture "clGetGLTextureInfo" Mem,
    GlContextKhr "clGetGLContextInfoKHR" None,
    MemAllocIntel "clGetMemAllocInfoINTEL" Context,
    SemaphoreKhr "clGetSemaphoreInfoKHR" Semaphore,
    CommandBufferKhr "clGetCommandBufferInfoKHR" CommandBuffer,
    MutableCommandKhr "clGetMutableCommandInfoKHR" Command,
    ImageRequirementsExt "clGetImageRequirementsInfoEXT" Context,
    SvmPointerKhr "clGetSVMPointerInfoKHR" Context,
    Layer "clGetLayerInfo" None,
    IcdLoader "clGetICDLoaderInfoOCLICD" None,
    AcceleratorIntel "clGetAcceleratorInfoINTEL" Accelerator,
    DeviceImageQcom "clGetDeviceImageInfoQCOM" Device,
}

impl Function {
    /// Whether applications get it by address. Such a name ends in its vendor's capitals.
    pub fn is_extension(self) -> bool {
        self.name().ends_with(|c: char| c.is_ascii_uppercase())
    }

    /// The function that this one's rows are filed under.
    #[inline]
    pub const fn filed_under(self) -> Self {
        match self {
            Self::KernelSubGroupKhr => Self::KernelSubGroup,
            other => other,
        }
    }
}
