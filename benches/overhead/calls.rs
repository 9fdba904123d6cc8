//! The client that times single calls.

use crate::launches::{LAUNCHES_PER_WAIT, Small};
use crate::opencl::*;
use cl_sys::*;
use std::ffi::c_void;
use std::hint::black_box;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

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

fn time_buffers(context: Handle) -> f64 {
    // SAFETY: the signatures are OpenCL's, and all outputs are ours.
    unsafe {
        let create = function!(clCreateBuffer(Handle, u64, usize, Handle, *mut i32) -> Handle);
        let release = function!(clReleaseMemObject(Handle) -> i32);
        time(|| release(create(context, CL_MEM_READ_WRITE, 4096, NONE, null_mut())))
    }
}

/// The figures of [`COLUMNS`].
pub fn measure() -> Vec<f64> {
    let context = Context::new();
    let device = context.device;
    let [objects, other_objects] = Small::pair(&context);
    let mut room = vec![0_u8; 1 << 16];
    let room: *mut c_void = room.as_mut_ptr().cast();
    // SAFETY: the signatures are OpenCL's, and all outputs are ours.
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
            time_buffers(context.handle),
            time(objects.launches()) / f64::from(LAUNCHES_PER_WAIT),
            in_two_threads(objects.launches(), other_objects.launches()) / f64::from(LAUNCHES_PER_WAIT),
            in_two_threads(device_scalar, device_scalar),
        ]
    };
    figures.into()
}
