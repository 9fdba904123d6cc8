//! The client that times loops of launches: of a kernel that does real work, and of an empty one.

use crate::opencl::*;
use cl_sys::{CL_MEM_READ_ONLY, CL_MEM_READ_WRITE};
use std::ffi::CStr;
use std::time::Instant;

pub const COLUMNS: [&str; 3] = ["0.4 ms, wait for each", "0.4 ms, wait every 64", "small launches"];

/// A loop waits at least this often, so that the driver's queue stays short.
pub const LAUNCHES_PER_WAIT: u32 = 64;

const EMPTY: &CStr = c"__kernel void k(__global int *out, int a, int b) {}";
const POLYNOMIAL: &CStr = c"
    __kernel void k(__global const float *x, __global const float *c, __global float *out, int steps) {
        size_t i = get_global_id(0);
        float at = x[i], coefficient = c[i], sum = 0;
        for (int step = 0; step < steps; step++)
            sum = sum * at + coefficient;
        out[i] = sum;
    }";
const TARGET_MICROSECONDS: f64 = 400.0;
/// Fixed, since PoCL compiles a kernel again for each group size.
const GROUP: u32 = 128;
/// 16 MiB a buffer. A device that is too fast for that gets more steps.
const MOST_ITEMS: u32 = 4 << 20;
const FEWEST_STEPS: u32 = 16;

/// Makes `count` launches, and waits for them.
fn then_wait(queue: Handle, launch: impl Fn() -> i32 + Send, count: u32) -> impl Fn() -> i32 + Send {
    // SAFETY: the signature is OpenCL's, and the queue is never released.
    unsafe {
        let finish = function!(clFinish(Handle) -> i32);
        move || (0..count).fold(0, |status, _| status | launch()) | finish(queue)
    }
}

/// Microseconds per launch in the fastest of a few batches, each of `launches` with a wait after `per_wait`.
fn time(round: impl Fn() -> i32, per_wait: u32, launches: u32) -> f64 {
    let batch = |_| {
        let start = Instant::now();
        (0..launches / per_wait).for_each(|_| assert_eq!(round(), 0, "a launch fails"));
        start.elapsed().as_secs_f64() * 1e6 / f64::from(launches)
    };
    (0..4).map(batch).fold(f64::NAN, f64::min)
}

/// The empty kernel, with its own queue and buffer.
pub struct Small {
    queue: Handle,
    pub buffer: Handle,
    pub kernel: Handle,
}

impl Small {
    pub fn pair(context: &Context) -> [Self; 2] {
        context.kernels(EMPTY).map(|kernel| Self {
            queue: context.queue(),
            buffer: context.buffer(CL_MEM_READ_WRITE, &[0_u8; 4096]),
            kernel,
        })
    }

    /// Makes [`LAUNCHES_PER_WAIT`] launches, and waits for them.
    pub fn launches(&self) -> impl Fn() -> i32 + Send + use<> {
        let launch = launcher(self.queue, self.kernel, [self.buffer], [1, 1], (1, None));
        then_wait(self.queue, launch, LAUNCHES_PER_WAIT)
    }
}

/// The working kernel, with two read-only inputs and an output.
struct Work {
    queue: Handle,
    kernel: Handle,
    buffers: [Handle; 3],
}

impl Work {
    fn new(context: &Context, items: u32) -> Self {
        let content = vec![0.5_f32; items as usize];
        let flags = [CL_MEM_READ_ONLY, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE];
        let [kernel] = context.kernels(POLYNOMIAL);
        Self { queue: context.queue(), kernel, buffers: flags.map(|flags| context.buffer(flags, &content)) }
    }

    fn time(&self, items: u32, steps: u32, per_wait: u32, launches: u32) -> f64 {
        let sizes = (items as usize, Some(GROUP as usize));
        let launch = launcher(self.queue, self.kernel, self.buffers, [steps as i32], sizes);
        time(then_wait(self.queue, launch, per_wait), per_wait, launches)
    }
}

/// The items and steps with which the working kernel takes the target time.
pub fn calibrate() -> Vec<f64> {
    let work = Work::new(&Context::new(), MOST_ITEMS);
    let (mut items, mut steps) = (16 * GROUP, FEWEST_STEPS);
    // A launch's fixed cost and other processes only add time, so the highest rate of all tries is the truest.
    let mut steps_per_microsecond = 0.0_f64;
    for _ in 0..20 {
        let time = work.time(items, steps, LAUNCHES_PER_WAIT, LAUNCHES_PER_WAIT);
        steps_per_microsecond = steps_per_microsecond.max(f64::from(items) * f64::from(steps) / time);
        let wanted = steps_per_microsecond * TARGET_MICROSECONDS;
        items = ((wanted / f64::from(FEWEST_STEPS)) as u32).clamp(GROUP, MOST_ITEMS).next_multiple_of(GROUP);
        steps = FEWEST_STEPS.max((wanted / f64::from(items)) as u32);
    }
    vec![items.into(), steps.into()]
}

/// The figures of [`COLUMNS`]. The batches are long, to include checks that are made only now and then.
pub fn measure(items: u32, steps: u32) -> Vec<f64> {
    let context = Context::new();
    let (work, [small, _]) = (Work::new(&context, items), Small::pair(&context));
    vec![
        work.time(items, steps, 1, 256),
        work.time(items, steps, LAUNCHES_PER_WAIT, 256),
        time(small.launches(), LAUNCHES_PER_WAIT, 4096),
    ]
}
