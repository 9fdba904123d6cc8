//! The process that is measured. It calls the symbols that a linked application would.

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use std::ffi::{c_char, c_void};
use std::hint::black_box;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

type Handle = *mut c_void;
type Info = unsafe extern "system" fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32;

pub const COLUMNS: [&str; 5] = ["device scalar", "mem scalar", "extensions", "unhooked", "2 threads"];

/// Nanoseconds per call, in the fastest of many short batches.
fn time(call: impl Fn() -> i32) -> f64 {
    assert_eq!(call(), 0, "the call to measure fails");
    let batch = |count: u32| {
        let start = Instant::now();
        (0..count).for_each(|_| _ = black_box(call()));
        start.elapsed()
    };
    let count = (4..24)
        .map(|power| 1 << power)
        .find(|&count| batch(count) > Duration::from_millis(1))
        .unwrap_or(1 << 24);
    (0..12).map(|_| batch(count)).min().unwrap_or_default().as_nanos() as f64 / f64::from(count)
}

macro_rules! function {
    ($name:ident: $ty:ty) => {
        *Library::this().get::<$ty>(stringify!($name)).expect(stringify!($name))
    };
}

/// Prints the figures of [`COLUMNS`], or with `start_only` the resident kilobytes after a `clinfo -l`'s calls.
pub fn main(start_only: bool) {
    // SAFETY: the signatures are OpenCL's, the loader stays loaded, and all buffers are ours.
    unsafe {
        Library::open(Some("libOpenCL.so.1"), RTLD_NOW | RTLD_GLOBAL)
            .expect("a loader is installed")
            .into_raw();
        let (mut platform, mut device, status): (Handle, Handle, *mut i32) =
            (null_mut(), null_mut(), null_mut());
        function!(clGetPlatformIDs: unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> i32)(
            1,
            &mut platform,
            null_mut(),
        );
        function!(clGetDeviceIDs: unsafe extern "system" fn(Handle, u64, u32, *mut Handle, *mut u32) -> i32)(
            platform,
            cl_sys::CL_DEVICE_TYPE_ALL,
            1,
            &mut device,
            null_mut(),
        );
        assert!(!device.is_null(), "the first platform has no device");
        let (device_info, mem_info) = (function!(clGetDeviceInfo: Info), function!(clGetMemObjectInfo: Info));
        let mut text = vec![0_u8; 1 << 16];
        let text: *mut c_void = text.as_mut_ptr().cast();
        device_info(device, cl_sys::CL_DEVICE_NAME, 1024, text, null_mut());
        if start_only {
            let status = std::fs::read_to_string("/proc/self/status").expect("/proc is mounted");
            let line = status.lines().find(|line| line.starts_with("VmRSS")).expect("it has VmRSS");
            return println!("{}", line.trim_matches(|c: char| !c.is_ascii_digit()));
        }

        let context = function!(clCreateContext: unsafe extern "system" fn(Handle, u32, *const Handle, Handle, Handle, *mut i32) -> Handle)(
            null_mut(),
            1,
            &device,
            null_mut(),
            null_mut(),
            status,
        );
        let buffer = function!(clCreateBuffer: unsafe extern "system" fn(Handle, u64, usize, Handle, *mut i32) -> Handle)(
            context,
            cl_sys::CL_MEM_READ_WRITE,
            4096,
            null_mut(),
            status,
        );
        let program = function!(clCreateProgramWithSource: unsafe extern "system" fn(Handle, u32, *const *const c_char, *const usize, *mut i32) -> Handle)(
            context,
            1,
            &c"__kernel void k(int n) {}".as_ptr(),
            null(),
            status,
        );
        function!(clBuildProgram: unsafe extern "system" fn(Handle, u32, Handle, Handle, Handle, Handle) -> i32)(
            program,
            0,
            null_mut(),
            null_mut(),
            null_mut(),
            null_mut(),
        );
        let kernel = function!(clCreateKernel: unsafe extern "system" fn(Handle, *const c_char, *mut i32) -> Handle)(
            program,
            c"k".as_ptr(),
            status,
        );
        let set_argument =
            function!(clSetKernelArg: unsafe extern "system" fn(Handle, u32, usize, *const i32) -> i32);

        let address = device.expose_provenance();
        let device_scalar = move || {
            let device = std::ptr::with_exposed_provenance_mut(address);
            device_info(
                device,
                cl_sys::CL_DEVICE_MAX_COMPUTE_UNITS,
                4,
                std::ptr::from_mut(&mut 0_u32).cast(),
                null_mut(),
            )
        };
        let extensions = || {
            let mut size = 0;
            device_info(device, cl_sys::CL_DEVICE_EXTENSIONS, 0, null_mut(), &mut size);
            device_info(device, cl_sys::CL_DEVICE_EXTENSIONS, size, text, null_mut())
        };
        let figures = [
            time(device_scalar),
            time(|| mem_info(buffer, cl_sys::CL_MEM_SIZE, size_of::<usize>(), text, null_mut())),
            time(extensions),
            time(|| set_argument(kernel, 0, 4, &1)),
            in_two_threads(device_scalar),
        ];
        println!("{}", figures.map(|figure| figure.to_string()).join(" "));
    }
}

/// Times `call` while another thread makes it without pause.
fn in_two_threads(call: impl Fn() -> i32 + Copy + Send) -> f64 {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    let (started, done) = (&AtomicBool::new(false), &AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(move || {
            started.store(true, Relaxed);
            while !done.load(Relaxed) {
                black_box(call());
            }
        });
        while !started.load(Relaxed) {
            std::hint::spin_loop();
        }
        let figure = time(call);
        done.store(true, Relaxed);
        figure
    })
}
