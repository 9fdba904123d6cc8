//! The process that is measured. It calls the symbols that a linked application would.

use cl_sys::*;
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use std::ffi::{c_char, c_void};
use std::hint::black_box;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// An object's address, which threads may share.
type Handle = usize;
type Info = unsafe extern "system" fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32;

pub const COLUMNS: [&str; 8] = [
    "device scalar",
    "mem scalar",
    "extensions",
    "set argument",
    "buffer",
    "launch",
    "2 queues",
    "2 threads",
];

const NONE: Handle = 0;
const SOURCE: &std::ffi::CStr = c"__kernel void k(__global int *out, int a, int b) {}";
/// The launch loop waits this often, so that the driver's queue stays short.
const LAUNCHES_PER_WAIT: u32 = 64;

/// The function of that name and signature, as the dynamic linker would bind it.
macro_rules! function {
    ($name:ident($($ty:ty),* $(,)?) -> $result:ty) => {
        function!($name: unsafe extern "system" fn($($ty),*) -> $result)
    };
    ($name:ident: $ty:ty) => {
        *Library::this().get::<$ty>(stringify!($name)).expect(stringify!($name))
    };
}

/// Nanoseconds per call, in the fastest of many short batches.
fn time(call: impl Fn() -> i32) -> f64 {
    assert_eq!(call(), 0, "the call to measure fails");
    let batch = |count: u32| {
        let start = Instant::now();
        for _ in 0..count {
            black_box(call());
        }
        start.elapsed()
    };
    let mut count = 16;
    while batch(count) < Duration::from_millis(1) {
        count *= 2;
    }
    let fastest = (0..12).map(|_| batch(count)).min().unwrap_or_default();
    fastest.as_nanos() as f64 / f64::from(count)
}

/// Times `call` while another thread makes `other` without pause.
fn in_two_threads(call: impl Fn() -> i32, other: impl Fn() -> i32 + Send) -> f64 {
    let (started, done) = (&AtomicBool::new(false), &AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(move || {
            started.store(true, Relaxed);
            while !done.load(Relaxed) {
                black_box(other());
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

/// Makes the calls of a `clinfo -l`.
fn first_device() -> Handle {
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

struct Objects {
    context: Handle,
    queue: Handle,
    buffer: Handle,
    kernel: Handle,
}

/// Two sets, in one context.
fn make_objects(device: Handle) -> [Objects; 2] {
    // SAFETY: as in `first_device`.
    unsafe {
        let create_context =
            function!(clCreateContext(Handle, u32, *const Handle, Handle, Handle, *mut i32) -> Handle);
        let create_queue = function!(clCreateCommandQueue(Handle, Handle, u64, *mut i32) -> Handle);
        let create_buffer = function!(clCreateBuffer(Handle, u64, usize, Handle, *mut i32) -> Handle);
        let create_program = function!(
            clCreateProgramWithSource(Handle, u32, *const *const c_char, *const usize, *mut i32) -> Handle
        );
        let build = function!(clBuildProgram(Handle, u32, Handle, Handle, Handle, Handle) -> i32);
        let create_kernel = function!(clCreateKernel(Handle, *const c_char, *mut i32) -> Handle);

        let context = create_context(NONE, 1, &device, NONE, NONE, null_mut());
        let program = create_program(context, 1, &SOURCE.as_ptr(), null(), null_mut());
        build(program, 0, NONE, NONE, NONE, NONE);
        [(); 2].map(|()| Objects {
            context,
            queue: create_queue(context, device, 0, null_mut()),
            buffer: create_buffer(context, CL_MEM_READ_WRITE, 4096, NONE, null_mut()),
            kernel: create_kernel(program, c"k".as_ptr(), null_mut()),
        })
    }
}

fn time_buffers(context: Handle) -> f64 {
    // SAFETY: as in `first_device`.
    unsafe {
        let create = function!(clCreateBuffer(Handle, u64, usize, Handle, *mut i32) -> Handle);
        let release = function!(clReleaseMemObject(Handle) -> i32);
        time(|| release(create(context, CL_MEM_READ_WRITE, 4096, NONE, null_mut())))
    }
}

/// Makes [`LAUNCHES_PER_WAIT`] rounds. One sets three arguments, launches, and releases the event.
fn launches(&Objects { queue, buffer, kernel, .. }: &Objects) -> impl Fn() -> i32 + Send + use<> {
    // SAFETY: as in `first_device`.
    unsafe {
        let set_argument = function!(clSetKernelArg(Handle, u32, usize, *const c_void) -> i32);
        let launch = function!(
            clEnqueueNDRangeKernel(
                Handle,
                Handle,
                u32,
                Handle,
                *const usize,
                Handle,
                u32,
                Handle,
                *mut Handle,
            ) -> i32
        );
        let release = function!(clReleaseEvent(Handle) -> i32);
        let finish = function!(clFinish(Handle) -> i32);
        let number = 1_i32;
        move || {
            let mut status = 0;
            for _ in 0..LAUNCHES_PER_WAIT {
                let mut event = NONE;
                set_argument(kernel, 0, size_of::<Handle>(), (&raw const buffer).cast());
                set_argument(kernel, 1, size_of::<i32>(), (&raw const number).cast());
                set_argument(kernel, 2, size_of::<i32>(), (&raw const number).cast());
                status |= launch(queue, kernel, 1, NONE, &1, NONE, 0, NONE, &mut event);
                release(event);
            }
            status | finish(queue)
        }
    }
}

fn resident_kilobytes() -> String {
    let status = std::fs::read_to_string("/proc/self/status").expect("/proc is mounted");
    let line = status.lines().find(|line| line.starts_with("VmRSS")).expect("it has VmRSS");
    line.trim_matches(|c: char| !c.is_ascii_digit()).into()
}

/// Prints the figures of [`COLUMNS`], or with `start_only` the resident kilobytes after a `clinfo -l`'s calls.
pub fn main(start_only: bool) {
    let device = first_device();
    if start_only {
        return println!("{}", resident_kilobytes());
    }
    let [objects, other_objects] = make_objects(device);
    let mut room = vec![0_u8; 1 << 16];
    let room: *mut c_void = room.as_mut_ptr().cast();
    // SAFETY: as in `first_device`.
    let figures = unsafe {
        let device_info = function!(clGetDeviceInfo: Info);
        let mem_info = function!(clGetMemObjectInfo: Info);
        let set_argument = function!(clSetKernelArg(Handle, u32, usize, *const i32) -> i32);
        let device_scalar = move || {
            let mut units = 0_u32;
            device_info(
                device,
                CL_DEVICE_MAX_COMPUTE_UNITS,
                size_of::<u32>(),
                (&raw mut units).cast(),
                null_mut(),
            )
        };
        let extensions = || {
            let mut size = 0;
            device_info(device, CL_DEVICE_EXTENSIONS, 0, null_mut(), &mut size);
            device_info(device, CL_DEVICE_EXTENSIONS, size, room, null_mut())
        };
        [
            time(device_scalar),
            time(|| mem_info(objects.buffer, CL_MEM_SIZE, size_of::<usize>(), room, null_mut())),
            time(extensions),
            time(|| set_argument(objects.kernel, 1, size_of::<i32>(), &1)),
            time_buffers(objects.context),
            time(launches(&objects)) / f64::from(LAUNCHES_PER_WAIT),
            in_two_threads(launches(&objects), launches(&other_objects)) / f64::from(LAUNCHES_PER_WAIT),
            in_two_threads(device_scalar, device_scalar),
        ]
    };
    println!("{}", figures.map(|figure| figure.to_string()).join(" "));
}
