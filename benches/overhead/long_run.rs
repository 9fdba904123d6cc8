//! The client that enqueues very many commands, to show whether their time or the process's memory grows.

use crate::memory::resident_kilobytes;
use crate::opencl::*;
use cl_sys::{CL_FALSE, CL_MEM_READ_WRITE};
use std::ffi::CStr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

const SOURCE: &CStr =
    c"__kernel void k(__global uint *count, __global const uint *step) { *count += *step; }";

/// A round is a write, a copy, these launches and a read of their count. None of them blocks.
const LAUNCHES: u32 = 17;
const COMMANDS: u32 = LAUNCHES + 3;
const ROUNDS_PER_PAUSE: u32 = 5;

static STEP: u32 = 1;
/// The launches that have run, as of the latest read.
static COUNT: AtomicU32 = AtomicU32::new(0);

type Transfer =
    unsafe extern "system" fn(Handle, Handle, u32, usize, usize, *const u32, u32, Handle, Handle) -> i32;

fn round(context: &Context, queue: Handle) -> impl Fn() -> i32 {
    let [staged, step, count] = [(); 3].map(|()| context.buffer(CL_MEM_READ_WRITE, &[0_u32]));
    let [kernel] = context.kernels(SOURCE);
    let launch = launcher(queue, kernel, [count, step], [], (1, None));
    let size = size_of::<u32>();
    // SAFETY: the signatures are OpenCL's, and the transfers' host memory is static.
    unsafe {
        let write = function!(clEnqueueWriteBuffer: Transfer);
        let read = function!(clEnqueueReadBuffer: Transfer);
        let copy = function!(
            clEnqueueCopyBuffer(Handle, Handle, Handle, usize, usize, usize, u32, Handle, Handle) -> i32
        );
        move || {
            write(queue, staged, CL_FALSE, 0, size, &STEP, 0, NONE, NONE)
                | copy(queue, staged, step, 0, 0, size, 0, NONE, NONE)
                | (0..LAUNCHES).fold(0, |status, _| status | launch())
                | read(queue, count, CL_FALSE, 0, size, COUNT.as_ptr(), 0, NONE, NONE)
        }
    }
}

/// Keeps the driver's queue short without a call from which a layer could learn what is complete.
fn watch_until(launches: u32) {
    let start = Instant::now();
    while COUNT.load(Relaxed) < launches {
        assert!(start.elapsed() < Duration::from_secs(20), "the driver completes no read without a wait");
        // A sleep may last longer than the commands do.
        std::thread::yield_now();
    }
}

/// Microseconds per command in the first and the last tenth, and the growth in kilobytes in the first tenth
/// and after it. Unless it `waits`, the client neither waits nor polls until all is measured.
pub fn measure(commands: u32, waits: bool) -> Vec<f64> {
    let context = Context::new();
    let queue = context.queue();
    let round = round(&context, queue);
    // SAFETY: the signatures are OpenCL's, and the queue is never released.
    let (flush, finish) = unsafe {
        let (flush, finish) = (function!(clFlush(Handle) -> i32), function!(clFinish(Handle) -> i32));
        (move || flush(queue), move || finish(queue))
    };
    let mut launches = 0;
    let mut run = |pauses: u32| {
        let start = Instant::now();
        for _ in 0..pauses {
            (0..ROUNDS_PER_PAUSE).for_each(|_| assert_eq!(round(), 0, "a command fails"));
            assert_eq!(if waits { finish() } else { flush() }, 0, "the queue fails");
            watch_until(launches);
            launches += ROUNDS_PER_PAUSE * LAUNCHES;
        }
        let each = start.elapsed().as_secs_f64() * 1e6 / f64::from(pauses * ROUNDS_PER_PAUSE * COMMANDS);
        (each, resident_kilobytes())
    };
    let tenth = commands.div_ceil(10 * ROUNDS_PER_PAUSE * COMMANDS);
    // The driver may compile at the first launch.
    let (_, at_start) = run(10);
    let (first, after_first) = run(tenth);
    run(8 * tenth);
    let (last, at_end) = run(tenth);
    assert_eq!((finish(), COUNT.load(Relaxed)), (0, launches), "the kernels miscounted");
    vec![first, last, after_first - at_start, at_end - after_first]
}
