//! Builds the kernels of `kernels.cl` for a context, and enqueues them.

use super::guard::{Whole, Zones};
use super::own::{Own, Patience, State};
use super::pages::{REGIONS, Slot};
use super::tools::Tools;
use crate::api::rows::clSetKernelArgSVMPointer;
use crate::api::types::{Index, Kernel};
use crate::api::{Dispatch, Handle, Parameters};
use crate::driver::QueryInputs;
use crate::event::Severity;
use crate::os::BriefLock;
use crate::spec::table::{CL_CONTEXT_DEVICES, CL_KERNEL_WORK_GROUP_SIZE};
use crate::spec::{Function, Object, Status};
use crate::state::PROCESS;
use std::ffi::CStr;
use std::ptr::{null, null_mut};
use std::sync::Arc;

const SOURCE: &str = include_str!("kernels.cl");
/// A zone has this many blocks.
const LARGEST_GROUP: u64 = 256;
/// A digest takes a work-group for each this many bytes, up to a limit.
const BYTES_PER_GROUP: usize = 64 << 10;
const MAX_GROUPS: usize = 512;

#[derive(Clone, Copy)]
enum Job {
    Arm,
    Inspect,
    Digest,
}

const NAMES: [&CStr; 3] = [c"arm", c"inspect", c"digest"];

pub struct Kit {
    /// By [`Job`]: the kernel objects that no thread is using.
    idle: BriefLock<[Vec<Own>; NAMES.len()]>,
    program: Own,
    /// For commands that must not wait for the application's.
    pub queue: Own,
    group: usize,
}

/// Where a command of ours goes, and what it waits for there.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub queue: Handle,
    pub waits: &'a [Handle],
}

/// Sets a kernel's arguments in order.
struct Setter {
    driver: &'static Dispatch,
    kernel: Handle,
    next: u32,
    are_all_set: bool,
}

impl Setter {
    fn value<T: Copy>(&mut self, mut value: T) {
        // SAFETY: the kernel is ours, and a handle among the values is alive.
        let status = unsafe {
            self.driver.clSetKernelArg(self.kernel, self.next, size_of::<T>(), (&raw mut value).cast())
        };
        self.advance(status);
    }

    fn whole(&mut self, zones: &Zones) {
        match &zones.whole {
            Whole::Hosted(buffer) | Whole::Carved(buffer) => self.value(buffer.handle),
            Whole::Shared(shared) => {
                let (kernel, index) = (Kernel(self.kernel), Index(self.next));
                let set = clSetKernelArgSVMPointer { kernel, index, ptr: shared.base() };
                // SAFETY: the function has this signature, and the allocation is alive.
                self.advance(unsafe { set.pass_to(shared.set_argument()) }.status());
            }
        }
    }

    fn advance(&mut self, status: Status) {
        self.are_all_set &= status.is_ok();
        self.next += 1;
    }
}

impl Kit {
    pub fn build(tools: &Tools) -> Option<Self> {
        let kit = Self::compile(tools).filter(|kit| kit.warm_up(tools));
        if kit.is_none() {
            let message = "the driver cannot build or run the kernels that check guard zones";
            PROCESS.reporter.message(Severity::Warning, message);
        }
        kit
    }

    fn compile(tools: &Tools) -> Option<Self> {
        let &Tools { driver, context, .. } = tools;
        let (text, length) = (SOURCE.as_ptr().cast(), SOURCE.len());
        // SAFETY: the context is alive, and all else is ours.
        let (device, queue, program) = unsafe {
            let device = driver.related(Function::Context, context, CL_CONTEXT_DEVICES)?;
            let queue = tools
                .hidden(Object::Queue, |status| driver.clCreateCommandQueue(context, device, 0, status))?;
            let program = tools.hidden(Object::Program, |status| {
                driver.clCreateProgramWithSource(context, 1, &raw const text, &raw const length, status)
            })?;
            let status =
                driver.clBuildProgram(program.handle, 0, null(), c"-w".as_ptr(), null_mut(), null_mut());
            status.is_ok().then_some((device, queue, program))?
        };
        let mut kit = Self { idle: BriefLock::default(), program, queue, group: 1 };
        if !tools.is_on_cpu() {
            kit.group = kit.largest_group(device)?;
        }
        Some(kit)
    }

    fn largest_group(&self, device: Handle) -> Option<usize> {
        let mut group = LARGEST_GROUP;
        for job in [Job::Arm, Job::Inspect, Job::Digest] {
            let (kernel, inputs) = (self.take(job)?, QueryInputs::Device(device));
            // SAFETY: the kernel is ours, and the device its context's.
            let question = unsafe {
                kernel.driver.question(
                    Function::KernelWorkGroup,
                    kernel.handle,
                    inputs,
                    CL_KERNEL_WORK_GROUP_SIZE,
                )
            };
            group = group.min(question.first_word()?);
        }
        Some(group.max(1) as usize)
    }

    /// Some drivers compile a kernel at its first run, and crash if the process exits meanwhile.
    fn warm_up(&self, tools: &Tools) -> bool {
        let event = self.inspect(self.own_queue(), &[], None);
        event.is_some_and(|event| tools.wait(&event, Patience::Limited) != State::Failed)
    }

    fn own_queue(&self) -> Destination<'static> {
        Destination { queue: self.queue.handle, waits: &[] }
    }

    /// The zones have their pattern once that is complete.
    pub fn arm(&self, tools: &Tools, zones: &Zones) -> State {
        let event = self.run(Job::Arm, self.own_queue(), 1, |set| {
            set.whole(zones);
            set.value(zones.size as u64);
            set.value(zones.pattern);
        });
        event.map_or(State::Failed, |event| tools.wait(&event, Patience::Limited))
    }

    /// There are at most [`REGIONS`] allocations.
    pub fn inspect(
        &self,
        to: Destination<'_>,
        allocations: &[Arc<Zones>],
        slot: Option<&Slot>,
    ) -> Option<Own> {
        self.run(Job::Inspect, to, 1, |set| {
            let (mut sizes, mut patterns) = ([0_u64; REGIONS], [0_u32; REGIONS]);
            for (index, zones) in allocations.iter().enumerate() {
                set.whole(zones);
                (sizes[index], patterns[index]) = (zones.size as u64, zones.pattern);
            }
            for _ in allocations.len()..REGIONS {
                set.value(Handle::NULL);
            }
            set.value(sizes);
            let (first_word, ticket) = slot.map_or((0, 0), |slot| (slot.first_word(), slot.ticket));
            set.value([patterns, [allocations.len() as u32, first_word, ticket, 0]]);
            set.value(slot.map_or(Handle::NULL, Slot::buffer));
        })
    }

    /// `sign` is 1 or -1. `buffer` has `size` bytes, and is alive.
    pub fn digest(
        &self,
        to: Destination<'_>,
        (buffer, size): (Handle, usize),
        slot: &Slot,
        index: usize,
        sign: i32,
    ) -> Option<Own> {
        self.run(Job::Digest, to, size.div_ceil(BYTES_PER_GROUP).min(MAX_GROUPS), |set| {
            set.value(buffer);
            set.value(size as u64);
            set.value(slot.buffer());
            set.value(slot.first_word());
            set.value(index as u32);
            set.value(sign);
        })
    }

    /// Gives the command's event.
    fn run(
        &self,
        job: Job,
        to: Destination<'_>,
        groups: usize,
        set_arguments: impl FnOnce(&mut Setter),
    ) -> Option<Own> {
        let kernel = self.take(job)?;
        let mut set = Setter { driver: kernel.driver, kernel: kernel.handle, next: 0, are_all_set: true };
        set_arguments(&mut set);
        if !set.are_all_set {
            return None;
        }
        let (global, count) = (groups * self.group, to.waits.len() as u32);
        let waits = if count == 0 { null() } else { to.waits.as_ptr() };
        // SAFETY: the kernel is ours, and the queue and the events are alive.
        let event = unsafe {
            Own::event(set.driver, |event| {
                let (global, local) = (&raw const global, &raw const self.group);
                set.driver.clEnqueueNDRangeKernel(
                    to.queue,
                    set.kernel,
                    1,
                    null(),
                    global,
                    local,
                    count,
                    waits,
                    event,
                )
            })
        };
        // On some drivers a kernel keeps its arguments alive, and this one is the application's buffer.
        if matches!(job, Job::Digest) {
            set.next = 0;
            set.value(Handle::NULL);
        }
        if let Some(mut idle) = self.idle.lock() {
            idle[job as usize].push(kernel);
        }
        event
    }

    fn take(&self, job: Job) -> Option<Own> {
        let (idle, driver) = (self.idle.lock()?[job as usize].pop(), self.program.driver);
        let mut status = Status::SUCCESS;
        // SAFETY: the program is ours, and is built.
        idle.or_else(|| unsafe {
            let kernel =
                driver.clCreateKernel(self.program.handle, NAMES[job as usize].as_ptr(), &raw mut status);
            Own::new(driver, Object::Kernel, kernel)
        })
    }
}
