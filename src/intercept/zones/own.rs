//! The objects that we make in an application's context.

use crate::api::{Dispatch, Handle};
use crate::driver::{QueryInputs, quietly};
use crate::intercept::ordering;
use crate::os;
use crate::spec::table::{CL_EVENT_COMMAND_EXECUTION_STATUS, CL_EVENT_COMMAND_QUEUE, CL_MEM_REFERENCE_COUNT};
use crate::spec::{Function, Object, Status};
use cl_sys::{CL_COMPLETE, CL_QUEUED};
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Enough for a driver to compile a kernel on a busy machine.
const PATIENCE: Duration = Duration::from_secs(10);
/// A running callback may hold up the driver while it waits for the thread that we are on.
const PATIENCE_WITH_CALLBACK: Duration = Duration::from_millis(100);
const PATIENCE_UNSUBMITTED: Duration = Duration::from_millis(250);
const SPINNING: Duration = Duration::from_micros(200);

/// One reference of ours, which goes when this is dropped.
pub struct Own {
    pub handle: Handle,
    pub driver: &'static Dispatch,
    kind: Object,
    /// Counts it among the references, to its context or to itself, that a query must not show.
    counted_in: Option<Arc<AtomicU32>>,
}

/// How long to wait for a command of ours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Patience {
    None,
    /// For a queue that must not be flushed. A command that it has not submitted is soon given up.
    WithoutFlush,
    /// The command may be held up by something that only the application can end.
    Limited,
    Unlimited,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Complete,
    Failed,
    Pending,
    /// It is still pending after the longest wait.
    Stalled,
}

impl Own {
    /// `None` for NULL.
    ///
    /// # Safety
    /// Any other `handle` is an object of that kind and driver, and brings a reference.
    pub unsafe fn new(driver: &'static Dispatch, kind: Object, handle: Handle) -> Option<Self> {
        (!handle.is_null()).then(|| Self { handle, driver, kind, counted_in: None })
    }

    /// # Safety
    /// `handle` is a live context or memory object of `driver`'s, as `kind` says.
    pub unsafe fn retained(driver: &'static Dispatch, kind: Object, handle: Handle) -> Option<Self> {
        // SAFETY: the caller's contract.
        unsafe {
            let status = match kind {
                Object::Context => driver.clRetainContext(handle),
                _ => driver.clRetainMemObject(handle),
            };
            if status.is_ok() { Self::new(driver, kind, handle) } else { None }
        }
    }

    /// For a call that enqueues a command, and is given the place for its event.
    ///
    /// # Safety
    /// The call is one of `driver`'s.
    pub unsafe fn event(
        driver: &'static Dispatch,
        enqueue: impl FnOnce(*mut Handle) -> Status,
    ) -> Option<Self> {
        let mut event = Handle::NULL;
        let status = enqueue(&raw mut event);
        // SAFETY: the caller's contract.
        if status.is_ok() { unsafe { Self::new(driver, Object::Event, event) } } else { None }
    }

    /// The reference becomes the application's.
    pub fn hand_over(self) -> Handle {
        std::mem::ManuallyDrop::new(self).handle
    }

    pub fn count_in(&mut self, references: &Arc<AtomicU32>) {
        references.fetch_add(1, Relaxed);
        self.counted_in = Some(references.clone());
    }

    /// Of a memory object, by the driver's count.
    pub fn references(&self) -> Option<u64> {
        let (function, name) = (Function::MemObject, CL_MEM_REFERENCE_COUNT);
        // SAFETY: the object is ours.
        unsafe { self.driver.question(function, self.handle, QueryInputs::None, name) }.first_word()
    }

    /// Of an event.
    pub fn wait(&self, patience: Patience) -> State {
        let status = self.status();
        if status <= CL_COMPLETE || patience == Patience::None {
            return State::of(status);
        }
        os::uncancellable(|| {
            if patience == Patience::Unlimited {
                // SAFETY: it is an event of ours.
                let status = unsafe { self.driver.clWaitForEvents(1, &raw const self.handle) };
                return if status.is_ok() { State::Complete } else { State::Failed };
            }
            if patience == Patience::Limited && status == CL_QUEUED {
                self.flush_its_queue();
            }
            self.poll(patience)
        })
    }

    fn flush_its_queue(&self) {
        // SAFETY: it is an event of ours, and a queue lives until its commands are complete.
        unsafe {
            if let Some(queue) = self.driver.related(Function::Event, self.handle, CL_EVENT_COMMAND_QUEUE) {
                self.driver.clFlush(queue);
            }
        }
    }

    fn poll(&self, patience: Patience) -> State {
        let start = Instant::now();
        loop {
            let (status, waited) = (self.status(), start.elapsed());
            let is_unsubmitted = patience == Patience::WithoutFlush && status == CL_QUEUED;
            if status <= CL_COMPLETE
                || (is_unsubmitted && waited > PATIENCE_UNSUBMITTED)
                || (waited > PATIENCE_WITH_CALLBACK && ordering::is_any_callback_running())
            {
                return State::of(status);
            }
            if waited > PATIENCE {
                return State::Stalled;
            }
            if waited < SPINNING { std::thread::yield_now() } else { std::thread::sleep(waited / 8) }
        }
    }

    /// Negative too if the driver does not tell it.
    fn status(&self) -> i32 {
        let mut status = CL_COMPLETE - 1;
        let (name, value) = (CL_EVENT_COMMAND_EXECUTION_STATUS, (&raw mut status).cast());
        // SAFETY: it is an event of ours, and the answer fits.
        unsafe { self.driver.clGetEventInfo(self.handle, name, size_of_val(&status), value, null_mut()) };
        status
    }
}

impl State {
    fn of(status: i32) -> Self {
        match status {
            CL_COMPLETE => Self::Complete,
            ..CL_COMPLETE => Self::Failed,
            _ => Self::Pending,
        }
    }
}

impl Drop for Own {
    fn drop(&mut self) {
        if let Some(references) = &self.counted_in {
            references.fetch_sub(1, Relaxed);
        }
        let Self { handle, driver, .. } = *self;
        // SAFETY: the contract of `new`.
        quietly(|| unsafe {
            match self.kind {
                Object::Context => driver.clReleaseContext(handle),
                Object::Event => driver.clReleaseEvent(handle),
                Object::Kernel => driver.clReleaseKernel(handle),
                Object::Program => driver.clReleaseProgram(handle),
                Object::Queue => driver.clReleaseCommandQueue(handle),
                _ => driver.clReleaseMemObject(handle),
            }
        });
    }
}
