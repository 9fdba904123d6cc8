//! Tells the registry what a call makes, retains and releases.

use super::call::{Call, Ended};
use crate::api::{Detail, Handle, Returns, Role};
use crate::driver::{self, UNWRITTEN_COUNT, quietly};
use crate::objects::Registry;
use crate::spec::table::CL_KERNEL_FUNCTION_NAME;
use crate::spec::{Function, Object, Value, text};

/// What must be noted before the driver sees a call.
#[derive(Default)]
pub struct Recorded {
    took_reference: bool,
    /// For a trace, if the call may change them.
    pub arguments: Option<String>,
}

pub fn before(call: &Call<'_>) -> Recorded {
    let mut recorded = Recorded::default();
    if !call.process.settings.checks.hooks_every_call() {
        return recorded;
    }
    let decoded = &call.decoded;
    if call.process.reporter.traces && decoded.may_change_its_inputs() {
        recorded.arguments = Some(call.show_doubtful(Detail::All));
    }
    // Once the driver has seen a release, another thread may get the address at once.
    if let (Role::Release, Some((kind, handle))) = (call.row.role, decoded.subject) {
        if call.process.reporter.traces {
            call.object();
        }
        recorded.took_reference = Registry::of_process().release(handle.address(), kind);
    }
    recorded
}

pub unsafe fn after(call: &Call<'_>, ended: &Ended, recorded: &Recorded) {
    if !call.process.settings.checks.hooks_every_call() {
        return;
    }
    let has_retained = ended.succeeded() && call.row.role == Role::Retain;
    let failed_to_release = !ended.succeeded() && recorded.took_reference;
    if (has_retained || failed_to_release)
        && let Some((kind, handle)) = call.decoded.subject
    {
        Registry::of_process().retain(handle.address(), kind);
    }
    if call.row.role == Role::Launch
        && ended.succeeded()
        && let Some(tally) = call.world.tally
    {
        tally.count_launch();
    }
    // SAFETY: the module's contract, and these are the driver's own results.
    unsafe {
        // A link that fails still gives a program.
        if let Returns::Object(kind) = call.row.returns {
            add(call, ended, kind, ended.returned.handle());
        }
        if let Some(event) = new_event(call, ended) {
            add(call, ended, Object::Event, event);
        }
        for handle in new_objects(call, ended) {
            add(call, ended, call.decoded.new_objects.kind, handle);
        }
    }
}

unsafe fn add(call: &Call<'_>, ended: &Ended, kind: Object, handle: Handle) {
    if handle.is_null() {
        return;
    }
    let mut name = None;
    if kind == Object::Kernel && ended.succeeded() {
        // SAFETY: the driver has just made this kernel.
        name = unsafe { kernel_name(call, handle) };
    }
    Registry::of_process().add(handle.address(), kind, name);
}

unsafe fn kernel_name(call: &Call<'_>, kernel: Handle) -> Option<Box<str>> {
    // SAFETY: the caller's kernel is valid.
    let question = unsafe {
        call.route.next.question(Function::Kernel, kernel, driver::QueryInputs::None, CL_KERNEL_FUNCTION_NAME)
    };
    let Ok(Value::Text(name)) = quietly(|| question.answer())? else { return None };
    Some(text::escaped(&text::unicode(&name)).into())
}

/// The event that a command has made.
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
