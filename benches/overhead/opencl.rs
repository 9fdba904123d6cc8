//! OpenCL for the clients, through the symbols that a linked application would call.

use cl_sys::*;
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

/// An object's address, which threads may share.
pub type Handle = usize;
pub type Info = unsafe extern "system" fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32;

pub const NONE: Handle = 0;

/// The function of that name and signature, as the dynamic linker would bind it.
macro_rules! function {
    ($name:ident($($ty:ty),* $(,)?) -> $result:ty) => {
        function!($name: unsafe extern "system" fn($($ty),*) -> $result)
    };
    ($name:ident: $ty:ty) => {
        *libloading::os::unix::Library::this().get::<$ty>(stringify!($name)).expect(stringify!($name))
    };
}
pub(crate) use function;

/// Makes the calls of a `clinfo -l`.
pub fn first_device() -> Handle {
    let (mut platform, mut device) = (NONE, NONE);
    let mut name = [0_u8; 1024];
    // SAFETY: the signatures are OpenCL's, the loader stays loaded, and all outputs are ours.
    unsafe {
        Library::open(Some("libOpenCL.so.1"), RTLD_NOW | RTLD_GLOBAL)
            .expect("a loader is installed")
            .into_raw();
        let platform_ids = function!(clGetPlatformIDs(u32, *mut Handle, *mut u32) -> i32);
        let device_ids = function!(clGetDeviceIDs(Handle, u64, u32, *mut Handle, *mut u32) -> i32);
        platform_ids(1, &mut platform, null_mut());
        device_ids(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut());
        assert!(device != NONE, "the first platform has no device");
        function!(clGetDeviceInfo: Info)(
            device,
            CL_DEVICE_NAME,
            name.len(),
            name.as_mut_ptr().cast(),
            null_mut(),
        );
    }
    device
}

/// A context on the first device. Its objects last until the process ends.
pub struct Context {
    pub device: Handle,
    pub handle: Handle,
}

impl Context {
    pub fn new() -> Self {
        let device = first_device();
        // SAFETY: as in `first_device`.
        let handle = unsafe {
            let create =
                function!(clCreateContext(Handle, u32, *const Handle, Handle, Handle, *mut i32) -> Handle);
            create(NONE, 1, &device, NONE, NONE, null_mut())
        };
        Self { device, handle }
    }

    pub fn queue(&self) -> Handle {
        // SAFETY: as in `first_device`.
        unsafe {
            let create = function!(clCreateCommandQueue(Handle, Handle, u64, *mut i32) -> Handle);
            create(self.handle, self.device, 0, null_mut())
        }
    }

    /// A buffer that starts as a copy of `content`.
    pub fn buffer<T: Copy>(&self, flags: u64, content: &[T]) -> Handle {
        // SAFETY: as in `first_device`, and the driver reads `content` before it returns.
        let buffer = unsafe {
            let create = function!(clCreateBuffer(Handle, u64, usize, *const T, *mut i32) -> Handle);
            let flags = flags | CL_MEM_COPY_HOST_PTR;
            create(self.handle, flags, size_of_val(content), content.as_ptr(), null_mut())
        };
        assert!(buffer != NONE, "the driver makes no buffer");
        buffer
    }

    /// `N` kernel objects for the function `k` of `source`.
    pub fn kernels<const N: usize>(&self, source: &CStr) -> [Handle; N] {
        // SAFETY: as in `first_device`.
        unsafe {
            let create_program = function!(
                clCreateProgramWithSource(
                    Handle,
                    u32,
                    *const *const c_char,
                    *const usize,
                    *mut i32,
                ) -> Handle
            );
            let build = function!(clBuildProgram(Handle, u32, Handle, Handle, Handle, Handle) -> i32);
            let create_kernel = function!(clCreateKernel(Handle, *const c_char, *mut i32) -> Handle);
            let program = create_program(self.handle, 1, &source.as_ptr(), null(), null_mut());
            assert_eq!(build(program, 0, NONE, NONE, NONE, NONE), 0, "the kernel does not build");
            [(); N].map(|()| create_kernel(program, c"k".as_ptr(), null_mut()))
        }
    }
}

/// Launches a kernel with these buffers and then these numbers as arguments, and releases the event.
/// Like most applications, it sets every argument each time.
pub fn launcher<const B: usize, const N: usize>(
    queue: Handle,
    kernel: Handle,
    buffers: [Handle; B],
    numbers: [i32; N],
    (items, group): (usize, Option<usize>),
) -> impl Fn() -> i32 + Send {
    type Size = *const usize;
    // SAFETY: as in `first_device`, and the sizes and values outlive their calls.
    unsafe {
        let set_argument = function!(clSetKernelArg(Handle, u32, usize, *const c_void) -> i32);
        let launch = function!(
            clEnqueueNDRangeKernel(Handle, Handle, u32, Size, Size, Size, u32, Handle, *mut Handle) -> i32
        );
        let release = function!(clReleaseEvent(Handle) -> i32);
        move || {
            for (index, buffer) in (0..).zip(&buffers) {
                set_argument(kernel, index, size_of::<Handle>(), (&raw const *buffer).cast());
            }
            for (index, number) in (B as u32..).zip(&numbers) {
                set_argument(kernel, index, size_of::<i32>(), (&raw const *number).cast());
            }
            let (group, mut event) = (group.as_ref().map_or(null(), std::ptr::from_ref), NONE);
            launch(queue, kernel, 1, null(), &items, group, 0, NONE, &mut event) | release(event)
        }
    }
}
