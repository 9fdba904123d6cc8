//! Guard zones around buffers and shared allocations, and the digests of read-only buffers.
//!
//! A zone holds a pattern. After each launch a kernel of ours, on the same queue, compares the zones
//! of the launch's arguments with it and writes a verdict. We read that when the application has
//! learnt that the launch is complete.
//!
//! # Locks
//! A thread holds one lock of this module at a time. What releases an object of the driver's when it
//! is dropped is taken out under the lock, and dropped after it.

mod answers;
mod buffers;
mod guard;
mod host_block;
mod kit;
mod launches;
mod mirrors;
mod over_shared;
mod own;
mod pages;
mod parts;
mod read_only;
mod shared;
mod tools;
mod verdicts;

pub use answers::{answering_object, own_answer};
pub use verdicts::report_at_exit;

use super::call::{Call, Ended, Outgoing, Verdict};
use super::ordering::{self, Learnt, Progress};
use super::record::Recorded;
use crate::api::{Arguments, Id, Returned, Returns, Role};
use crate::driver::quietly;
use crate::objects::{Identity, Registry, Released};
use crate::report::tally::Coverage;
use crate::spec::{Object, Status};
use guard::Guard;

/// More than guarding an object, or inspecting a launch, takes besides the zones.
const MEMORY_NEEDED: usize = 32 * 1024;

/// What the half before the driver leaves for the half after it.
pub enum Step {
    Launch(launches::Plan),
    /// For the object that the driver is about to make.
    Register(Guard),
    Unguarded(Coverage),
    /// The last release of an object, and its context.
    Released(Identity, Identity),
    /// An edited argument names it.
    Keep(#[allow(dead_code, reason = "it is only kept")] own::Own),
}

/// What becomes of a call that allocates.
type Guarded = Result<Returned, Coverage>;

#[inline(never)]
pub unsafe fn before(call: &Call<'_>, outgoing: &mut Outgoing, recorded: &mut Recorded) -> Verdict {
    use Arguments::*;
    let known = &recorded.known;
    // SAFETY: the module's contract.
    unsafe { mirrors::refresh(call, recorded) };
    // SAFETY: the module's contract.
    let (step, verdict) = unsafe {
        match (call.arguments, recorded.step.as_deref()) {
            (_, Some(ordering::Step::Command(command, Some(launch)))) => {
                let plan = quietly(|| launches::prepare(call, outgoing, known, command, launch));
                (plan.map(Step::Launch), Verdict::Forward)
            }
            (clCreateBuffer(_) | clCreateBufferWithProperties(_), _)
                if buffers::overhangs_allocation(outgoing) =>
            {
                (None, Verdict::Refuse(Status::INVALID_BUFFER_SIZE))
            }
            (clCreateBuffer(_) | clCreateBufferWithProperties(_), _) => {
                allocated(quietly(|| buffers::create(call, outgoing, known)))
            }
            (
                clSVMAlloc(_) | clHostMemAllocINTEL(_) | clDeviceMemAllocINTEL(_) | clSharedMemAllocINTEL(_),
                _,
            ) => allocated(quietly(|| shared::allocate(call, outgoing, known))),
            (clSVMFree(_) | clMemFreeINTEL(_) | clMemBlockingFreeINTEL(_) | clEnqueueSVMFree(_), _) => {
                (None, shared::free(call, outgoing))
            }
            _ => (parts::redirect(call, outgoing), Verdict::Forward),
        }
    };
    recorded.guarding = step.map(Box::new);
    // Afterwards its address may be another's.
    if let (Released::TheLast, Some((kind, handle))) = (recorded.released, call.decoded.subject)
        && tools::may_retire_after(kind)
    {
        let facts = Registry::of_process().with_entry(handle.address(), |entry| entry.facts);
        recorded.guarding =
            facts.and_then(|facts| Some(Box::new(Step::Released(facts.identity, facts.context?))));
    }
    verdict
}

fn allocated(outcome: Guarded) -> (Option<Step>, Verdict) {
    match outcome {
        Ok(returned) => (None, Verdict::Done(returned)),
        Err(why) => (Some(Step::Unguarded(why)), Verdict::Forward),
    }
}

#[inline(never)]
pub unsafe fn after(call: &Call<'_>, ended: &Ended, recorded: &mut Recorded, progress: Progress) {
    let step = recorded.guarding.take().map(|step| *step);
    forget_earlier_guard(call, ended, step.as_ref());
    // SAFETY: the module's contract.
    unsafe {
        if ended.succeeded() {
            mirrors::write_back(call, recorded);
        }
        match step {
            Some(Step::Launch(plan)) => {
                quietly(|| launches::follow(call, ended, plan, progress.stamp.as_ref()))
            }
            _ if !ended.succeeded() => {}
            Some(Step::Released(object, context)) => after_last_release(object, context),
            Some(Step::Register(guard)) => parts::register(call, ended.returned.handle(), guard),
            Some(Step::Unguarded(why)) => note_unguarded(call, ended, why),
            _ if is_opaque_launch(call, recorded) => call.process.reporter.count(Coverage::InspectionDue),
            _ if is_imported(call) => call.process.reporter.count(Coverage::Imported),
            _ => {}
        }
    }
    if progress.learnt != Learnt::Nothing {
        verdicts::collect_due(progress.learnt);
    }
}

/// A new memory object may have the address of a guarded one whose callback has not yet come.
fn forget_earlier_guard(call: &Call<'_>, ended: &Ended, step: Option<&Step>) {
    let Returns::Object(kind) = call.row.returns else { return };
    let has_own_guard =
        step.is_none() && matches!(call.row.id, Id::clCreateBuffer | Id::clCreateBufferWithProperties);
    if kind.handle_type() == Object::Mem && !has_own_guard {
        Guard::take_if(ended.returned.handle().address(), |_| true);
    }
}

unsafe fn note_unguarded(call: &Call<'_>, ended: &Ended, why: Coverage) {
    if ended.returned.address().is_null() {
        return;
    }
    call.process.reporter.count(why);
    if why == Coverage::UsesHostPointer {
        // SAFETY: the module's contract.
        unsafe { over_shared::note(call, ended.returned.handle()) };
    }
}

/// Of a command buffer, a native kernel, or a kernel whose arguments we do not know.
fn is_opaque_launch(call: &Call<'_>, recorded: &Recorded) -> bool {
    call.row.role == Role::Launch
        && !matches!(recorded.step.as_deref(), Some(ordering::Step::Command(_, Some(_))))
}

fn is_imported(call: &Call<'_>) -> bool {
    let is_tried =
        matches!(call.row.id, Id::clCreateBuffer | Id::clCreateBufferWithProperties | Id::clCreateSubBuffer);
    call.row.returns == Returns::Object(Object::Buffer) && !is_tried
}

/// Our objects must not keep a context alive for longer than the application's do.
fn after_last_release(object: Identity, context: Identity) {
    let Some(tools) = tools::existing(context) else { return };
    if object.kind == Object::Event && !tools.awaits_events() {
        return;
    }
    verdicts::collect_due(Learnt::ByAsking);
    verdicts::collect_complete();
    tools.close_desk(object);
    if tools::retire_if_unused(&tools, context) {
        verdicts::abandon(&tools);
    }
}
