//! Images that the driver cannot make from a guarded buffer. Such an image gets a plain buffer of
//! ours, the mirror, which is copied from and to the application's around each command that uses it.

use super::guard::{Guard, Whole, Zones};
use super::own::Own;
use super::tools;
use crate::api::{Arguments, Handle};
use crate::driver::quietly;
use crate::intercept::call::{Call, Outgoing};
use crate::intercept::ordering::{Bound, Step};
use crate::intercept::reading;
use crate::intercept::record::Recorded;
use crate::objects::{Identity, Registry};
use crate::order::{Command, Effect, MapStep};
use crate::rules::calls::flags::PLACEMENT;
use crate::spec::Object;
use std::ptr::{null, null_mut, with_exposed_provenance_mut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HAS_ANY: AtomicBool = AtomicBool::new(false);

pub struct Mirror {
    /// The application's, which the image keeps alive.
    pub buffer: Own,
    /// The flags of that buffer which the image inherits, and the mirror lacks.
    pub placement: u64,
    own: Own,
    size: usize,
}

/// For a call that makes an image from `buffer`. `None` if that needs no mirror.
pub unsafe fn substitute(outgoing: &mut Outgoing, buffer: Handle, zones: &Zones) -> Option<Mirror> {
    let facts = Registry::of_process().held(buffer.address())?;
    let is_refused = facts.devices.iter().any(|device| device.platform.refuses_images_on_host_memory);
    if !is_refused || !matches!(zones.whole, Whole::Hosted(_)) {
        return None;
    }
    let (tools, memory) = (tools::existing(facts.context?)?, facts.memory()?);
    let place = match outgoing.arguments {
        Arguments::clCreateImage(it) => it.desc.0,
        Arguments::clCreateImageWithProperties(it) => it.desc.0,
        _ => return None,
    };
    // SAFETY: the module's contract, and the application holds the buffer.
    let (mut descriptor, own, buffer) = unsafe {
        let own = quietly(|| tools.hidden_buffer(memory.flags & !PLACEMENT, memory.size, null_mut()))?;
        (reading::entry("desc", place, 0).ok()?, own, Own::retained(tools.driver, Object::Mem, buffer)?)
    };
    descriptor.buffer = with_exposed_provenance_mut(own.handle.address());
    let edited = outgoing.keep(vec![descriptor]);
    match &mut outgoing.arguments {
        Arguments::clCreateImage(it) => it.desc.0 = edited,
        Arguments::clCreateImageWithProperties(it) => it.desc.0 = edited,
        _ => {}
    }
    HAS_ANY.store(true, Relaxed);
    Some(Mirror { buffer, placement: memory.flags & PLACEMENT, own, size: memory.size })
}

/// Shows `visit` each mirrored image of the call's command.
#[inline(always)]
fn each_mirror(recorded: &Recorded, mut visit: impl FnMut(&Command, Identity, &Mirror)) {
    let (true, Some(Step::Command(command, launch))) = (HAS_ANY.load(Relaxed), recorded.step.as_deref())
    else {
        return;
    };
    let arguments = launch.iter().flat_map(|launch| &launch.arguments).filter_map(|(_, bound)| match bound {
        Bound::Object(handle, _) => Some(*handle),
        _ => None,
    });
    for handle in recorded.known.handles().chain(arguments) {
        let (guard, image) = (Guard::at(handle.address()), Registry::of_process().held(handle.address()));
        if let (Some(Guard::MirroredImage(mirror)), Some(image)) = (guard.as_deref(), image) {
            visit(command, image.identity, mirror);
        }
    }
}

fn is_unmap(command: &Command) -> bool {
    matches!(command.map_step, Some(MapStep::Unmap { .. }))
}

/// Before a command, and after all that it waits for.
pub unsafe fn refresh(call: &Call<'_>, recorded: &Recorded) {
    each_mirror(recorded, |command, _, mirror| {
        if !is_unmap(command) {
            // SAFETY: the module's contract.
            unsafe {
                mirror.copy(call, [&mirror.buffer, &mirror.own], call.decoded.list_length, call.decoded.list)
            };
        }
    });
}

/// After a command that was enqueued. The driver's queues are all in order.
pub unsafe fn write_back(call: &Call<'_>, recorded: &Recorded) {
    each_mirror(recorded, |command, image, mirror| {
        let mut touches = command.touches.iter().filter(|touch| touch.object == Some(image));
        let writes = command.map_step.is_none() && touches.any(|touch| touch.effect != Effect::Reads);
        if writes || is_unmap(command) {
            // SAFETY: the module's contract.
            unsafe { mirror.copy(call, [&mirror.own, &mirror.buffer], 0, null()) };
        }
    });
}

impl Mirror {
    unsafe fn copy(&self, call: &Call<'_>, [from, to]: [&Own; 2], count: u32, waits: *const Handle) {
        let (driver, queue) = (self.own.driver, call.decoded.handle());
        // SAFETY: the module's contract, and we hold both buffers.
        quietly(|| unsafe {
            driver.clEnqueueCopyBuffer(
                queue,
                from.handle,
                to.handle,
                0,
                0,
                self.size,
                count,
                waits,
                null_mut(),
            )
        });
    }
}
