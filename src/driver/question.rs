//! One info call without its buffer, so that it can be made again with another.

use super::{Dispatch, Handle, Pointer, ScalarAttempt};
use crate::api::Id;
use crate::spec::table::CL_PROGRAM_BINARIES;
use crate::spec::{Function, Query, Status};
use std::cell::Cell;
use std::mem::transmute;

/// What a function takes besides its object, the name and the buffer.
#[derive(Clone, Copy, Debug)]
pub enum QueryInputs {
    None,
    /// Not even an object.
    NameOnly,
    Device(Handle),
    Index(u32),
    Pointer(Pointer),
    SubGroup {
        device: Handle,
        input_size: usize,
        input: Pointer,
    },
    DeviceAndPointer(Handle, Pointer),
    ImageRequirements {
        properties: Pointer,
        flags: u64,
        format: Pointer,
        shape: Pointer,
    },
    ImageSize {
        width: usize,
        height: usize,
        format: Pointer,
    },
}

/// Its safe methods call the driver, so nothing that [`Question::new`] was promised can be changed.
pub struct Question {
    function: Function,
    object: Handle,
    arguments: QueryInputs,
    name: u32,
    query: Option<&'static Query>,
    entry: Pointer,
    /// What the fast path already got from the driver. It stands in for the first call.
    pub(super) replay: Cell<Option<ScalarAttempt>>,
}

impl Dispatch {
    /// The table's entry for an info function; NULL for those found by address.
    #[inline(always)]
    pub fn info_entry(&self, function: Function) -> Pointer {
        self.function(match function {
            Function::Platform => Id::clGetPlatformInfo,
            Function::Device => Id::clGetDeviceInfo,
            Function::Context => Id::clGetContextInfo,
            Function::CommandQueue => Id::clGetCommandQueueInfo,
            Function::MemObject => Id::clGetMemObjectInfo,
            Function::Image => Id::clGetImageInfo,
            Function::Pipe => Id::clGetPipeInfo,
            Function::Sampler => Id::clGetSamplerInfo,
            Function::Program => Id::clGetProgramInfo,
            Function::ProgramBuild => Id::clGetProgramBuildInfo,
            Function::Kernel => Id::clGetKernelInfo,
            Function::KernelArg => Id::clGetKernelArgInfo,
            Function::KernelWorkGroup => Id::clGetKernelWorkGroupInfo,
            Function::KernelSubGroup => Id::clGetKernelSubGroupInfo,
            Function::KernelSubGroupKhr => Id::clGetKernelSubGroupInfoKHR,
            Function::Event => Id::clGetEventInfo,
            Function::EventProfiling => Id::clGetEventProfilingInfo,
            Function::GlTexture => Id::clGetGLTextureInfo,
            Function::GlContextKhr => Id::clGetGLContextInfoKHR,
            _ => return std::ptr::null_mut(),
        })
    }
}

impl QueryInputs {
    /// # Safety
    /// `entry` is an info function that takes these arguments, and the rest are valid for it.
    #[inline(always)]
    pub(super) unsafe fn call(
        self,
        entry: Pointer,
        object: Handle,
        name: u32,
        size: usize,
        value: Pointer,
        size_ret: *mut usize,
    ) -> Status {
        macro_rules! call {
            ($($argument:ident: $ty:ty),*) => {
                // SAFETY: the caller's contract.
                match unsafe { transmute::<Pointer, Option<unsafe extern "system" fn($($ty,)* usize, Pointer, *mut usize) -> Status>>(entry) } {
                    // SAFETY: the caller's contract.
                    Some(function) => unsafe { function($($argument,)* size, value, size_ret) },
                    None => Status::INVALID_OPERATION,
                }
            };
        }
        match self {
            Self::None => call!(object: Handle, name: u32),
            Self::NameOnly => call!(name: u32),
            Self::Device(device) => call!(object: Handle, device: Handle, name: u32),
            Self::Index(index) => call!(object: Handle, index: u32, name: u32),
            Self::Pointer(pointer) => call!(object: Handle, pointer: Pointer, name: u32),
            Self::SubGroup { device, input_size, input } => {
                call!(object: Handle, device: Handle, name: u32, input_size: usize, input: Pointer)
            }
            Self::DeviceAndPointer(device, pointer) => {
                call!(object: Handle, device: Handle, pointer: Pointer, name: u32)
            }
            Self::ImageRequirements { properties, flags, format, shape } => {
                call!(object: Handle, properties: Pointer, flags: u64, format: Pointer, shape: Pointer, name: u32)
            }
            Self::ImageSize { width, height, format } => {
                call!(object: Handle, width: usize, height: usize, format: Pointer, name: u32)
            }
        }
    }
}

impl Question {
    /// # Safety
    /// `entry` is NULL or `function`, which takes `arguments`. They and `object` stay as valid as
    /// the driver needs them while the question lives.
    pub unsafe fn new(
        entry: Pointer,
        function: Function,
        object: Handle,
        arguments: QueryInputs,
        name: u32,
    ) -> Self {
        Self {
            function,
            object,
            arguments,
            name,
            query: Query::find(function, name),
            entry,
            replay: Cell::new(None),
        }
    }

    pub fn function(&self) -> Function {
        self.function
    }

    pub fn object(&self) -> Handle {
        self.object
    }

    pub fn name(&self) -> u32 {
        self.name
    }

    /// `None` for a name that the table does not have for this function.
    pub fn query(&self) -> Option<&'static Query> {
        self.query
    }

    pub fn replaying(self, attempt: Option<ScalarAttempt>) -> Self {
        Self { replay: Cell::new(attempt), ..self }
    }

    /// Whether the driver may read the buffer, so that only the application's own will do. Vendors
    /// model their program queries on `CL_PROGRAM_BINARIES`.
    pub fn reads_buffer(&self) -> bool {
        self.function == Function::Program && self.query.is_none_or(|row| row.value == CL_PROGRAM_BINARIES)
    }

    /// The call itself, unguarded.
    ///
    /// # Safety
    /// `value` and `size_ret` are NULL or writable as the specification requires.
    pub unsafe fn ask(&self, size: usize, value: Pointer, size_ret: *mut usize) -> Status {
        // SAFETY: `new`'s contract covers the entry and arguments, and the caller's the buffer.
        unsafe { self.arguments.call(self.entry, self.object, self.name, size, value, size_ret) }
    }
}
