//! Tells the registry what a call makes, changes, retains and releases.

mod changes;
mod facts;
mod programs;

pub use programs::withdraw_added_option;

use super::call::{Call, Ended, Outgoing};
use super::handles::Known;
use super::trials::{self, Attempt};
use super::{leaks, ordering, unseen, zones};
use crate::api::{Detail, Handle, Id, Returns, Role};
use crate::driver::UNWRITTEN_COUNT;
use crate::event::Finding;
use crate::objects::{Afterlife, Allocation, Facts, Program, Registry, Released};
use crate::os;
use crate::spec::{Object, Status};
use crate::stack::{self, StackId};
use cl_sys::CL_QUEUE_ON_DEVICE_DEFAULT;

/// More than learning a kernel or a device takes.
const MEMORY_NEEDED: usize = 96 * 1024;

/// What the steps before the driver leave for those after it.
#[derive(Default)]
pub struct Recorded {
    pub known: Known,
    pub released: Released,
    /// What `ordering` and `memory` follow of the call.
    pub step: Option<Box<ordering::Step>>,
    pub callback: Option<ordering::Wrapped>,
    pub guarding: Option<Box<zones::Step>>,
    /// For a trace, if the call may change them.
    pub arguments: Option<String>,
    /// A warning about a limit that the program may be trying.
    pub trial: Option<Box<Finding>>,
    /// Of the kernel argument that the fast path has recorded.
    pub was_set: Option<bool>,
    /// These two are put back if the call fails.
    program: Option<Program>,
    freed: Vec<Allocation>,
}

impl Recorded {
    #[inline(always)]
    pub fn took_reference(&self) -> bool {
        self.released != Released::Nothing
    }
}

/// Before the checks. A release of an object that the application holds needs none.
#[inline(always)]
pub fn on_entry(call: &Call<'_>, recorded: &mut Recorded) {
    let (decoded, traces) = (&call.decoded, call.process.reporter.traces);
    if traces && decoded.may_change_its_inputs() {
        recorded.arguments = Some(call.show_doubtful(Detail::All));
    }
    // Once the driver has seen a release, another thread may get the address at once.
    if let (Role::Release, Some((kind, handle))) = (call.row.role, decoded.subject) {
        if traces {
            call.object();
        }
        recorded.released = Registry::of_process().release(handle.address(), kind, stack::remember());
    }
}

/// For a call that is about to reach the driver.
#[inline(always)]
pub unsafe fn before(call: &Call<'_>, outgoing: &mut Outgoing, recorded: &mut Recorded) {
    // SAFETY: the module's contract.
    unsafe {
        recorded.freed = changes::before(call);
        if matches!(call.row.id, Id::clBuildProgram | Id::clCompileProgram)
            && let Some(program) = recorded.known.get(call.decoded.handle())
        {
            recorded.program = programs::start_step(call, program, outgoing);
        }
    }
}

#[inline(always)]
pub unsafe fn after(call: &Call<'_>, ended: &Ended, recorded: &Recorded) {
    let known = &recorded.known;
    // SAFETY: the module's contract, and these are the driver's own results.
    unsafe {
        // A link that fails still gives a program.
        if let Returns::Object(kind) = call.row.returns {
            add(call, known, kind, ended.returned.handle(), stack::remember());
        }
        if !ended.succeeded() {
            return undo(call, ended, recorded);
        }
        match (call.row.role, call.decoded.subject) {
            (Role::Retain, Some((kind, handle))) => Registry::of_process().retain(handle.address(), kind),
            (Role::Release | Role::Query(_), _) => {}
            _ => note_results(call, ended, known),
        }
    }
}

#[inline(always)]
unsafe fn note_results(call: &Call<'_>, ended: &Ended, known: &Known) {
    // SAFETY: as in `after`.
    unsafe {
        changes::after_success(call, ended, known);
        let (event, is_launch) = (new_event(call, ended), call.row.role == Role::Launch);
        let has_new_objects = !call.decoded.new_objects.list.is_null();
        if event.is_none() && !is_launch && !has_new_objects {
            return;
        }
        let place = stack::remember();
        if is_launch {
            trials::succeeded(Attempt::Launch, place);
            if let Some(tally) = call.world.tally {
                tally.count_launch();
            }
        }
        if let Some(event) = event {
            add(call, known, Object::Event, event, place);
        }
        for handle in new_objects(call, ended) {
            add(call, known, call.decoded.new_objects.kind, handle, place);
        }
    }
}

#[cold]
fn undo(call: &Call<'_>, ended: &Ended, recorded: &Recorded) {
    let subject = call.decoded.handle();
    if let (true, Some((kind, _))) = (recorded.took_reference(), call.decoded.subject) {
        Registry::of_process().retain(subject.address(), kind);
    }
    // After any other status, the driver has started the step.
    let left_alone = [Status::INVALID_OPERATION, Status::INVALID_VALUE, Status::INVALID_DEVICE];
    if let (Some(earlier), Some(program)) = (recorded.program, recorded.known.get(subject))
        && ended.status.is_some_and(|status| left_alone.contains(&status))
    {
        programs::set_state(subject, program, earlier);
    }
    changes::after_failure(call, &recorded.freed, recorded.was_set);
}

#[inline(never)]
unsafe fn add(call: &Call<'_>, known: &Known, kind: Object, handle: Handle, created: Option<StackId>) {
    let (registry, address) = (Registry::of_process(), handle.address());
    if handle.is_null() {
        return;
    }
    // A link's callback may have retained or released the program by now.
    let is_uncounted = call.row.id == Id::clLinkProgram && call.decoded.has_callback;
    let takes_memory = matches!(kind, Object::Kernel | Object::Context | Object::Queue | Object::SubDevice);
    if is_uncounted || (takes_memory && !os::can_allocate(MEMORY_NEEDED)) {
        unseen::OBJECTS.allow_for();
        return registry.forget(address);
    }
    // SAFETY: the driver has just made it.
    let facts = Facts { created, ..unsafe { facts::of_new(call, known, kind, handle) } };
    // 5.1: asking for a device's default queue again gives the same one.
    let is_default_queue =
        facts.queue().is_some_and(|queue| queue.properties & CL_QUEUE_ON_DEVICE_DEFAULT != 0);
    if is_default_queue && registry.held(address).is_some() {
        return registry.retain(address, kind);
    }
    let mut kernel = None;
    if kind == Object::Kernel {
        // SAFETY: as above.
        kernel = Some(Box::new(unsafe { programs::new_kernel(call, known.first(), handle) }));
    }
    let serial = registry.add(address, facts, kernel);
    // Its context or its queues keep it, and their queries return it.
    if is_default_queue || kind == Object::SubDevice {
        changes::set_afterlife(handle, Afterlife::MayComeBack);
    }
    if kind.handle_type() == Object::Mem {
        trials::succeeded(Attempt::Allocation, created);
    }
    leaks::note_creation(call, serial);
}

/// The event that a command has made.
#[inline(always)]
pub unsafe fn new_event(call: &Call<'_>, ended: &Ended) -> Option<Handle> {
    let event = call.decoded.event;
    if event.is_null() || !ended.succeeded() {
        return None;
    }
    // SAFETY: the driver has written it.
    Some(unsafe { event.read_unaligned() })
}

/// How many objects the call has made, or would make.
pub unsafe fn new_count(call: &Call<'_>, ended: &Ended) -> Option<u32> {
    let count = call.decoded.new_objects.count;
    if count.is_null() || !ended.succeeded() {
        return None;
    }
    // SAFETY: the driver has accepted it as an output.
    Some(unsafe { count.read_unaligned() }).filter(|&count| count != UNWRITTEN_COUNT)
}

/// The objects that the call has put in the application's list.
pub unsafe fn new_objects(call: &Call<'_>, ended: &Ended) -> Vec<Handle> {
    let made = call.decoded.new_objects;
    if made.list.is_null() {
        return Vec::new();
    }
    // SAFETY: the module's contract; the driver has written that many entries.
    unsafe {
        let count = new_count(call, ended).unwrap_or(0).min(made.capacity);
        (0..count as usize).map(|index| made.list.add(index).read_unaligned()).collect()
    }
}
