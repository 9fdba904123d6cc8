//! Buffers that use a guarded allocation's memory. The driver sees them start in the middle of it.

use super::guard::Guard;
use super::own::Own;
use super::parts::{self, in_whole};
use super::tools;
use crate::api::rows::clCreateSubBuffer;
use crate::api::{Arguments, Handle};
use crate::driver::quietly;
use crate::intercept::asking::Asker;
use crate::intercept::call::{Call, Outgoing};
use crate::intercept::reading;
use crate::objects::Registry;
use crate::rules::memory::ZONE;
use crate::spec::table::CL_MEM_OFFSET;
use crate::spec::{Function, Object};
use std::ptr::with_exposed_provenance_mut;

/// `buffer` is one that the call has made with `CL_MEM_USE_HOST_PTR`.
pub unsafe fn note(call: &Call<'_>, buffer: Handle) {
    let host = Registry::of_process().held(buffer.address()).and_then(|facts| Some(facts.memory()?.host));
    if host.and_then(Guard::shared_at).is_some() {
        // SAFETY: the caller's contract.
        unsafe { parts::register(call, buffer, Guard::OverShared) };
    }
}

/// Intel's driver takes such a buffer for a sub-buffer of the allocation, and forgets that offset in its
/// sub-buffers. So there they are made from a buffer of ours that starts with the zone.
pub unsafe fn sub_buffer(
    call: &Call<'_>,
    outgoing: &mut Outgoing,
    create: clCreateSubBuffer,
) -> Option<Guard> {
    let facts = Registry::of_process().held(create.buffer.0.address())?;
    let (tools, memory) = (tools::existing(facts.context?)?, facts.memory()?);
    // SAFETY: the module's contract. The application holds the buffer, and so the allocation.
    let (region, whole, parent) = unsafe {
        if Asker::new(call, Function::MemObject, create.buffer.0).number(CL_MEM_OFFSET)? != ZONE as u64 {
            return None;
        }
        let region = reading::entry("region", create.region.0.cast::<[usize; 2]>(), 0).ok()?;
        let start = with_exposed_provenance_mut(memory.host - ZONE);
        let whole = quietly(|| tools.hidden_buffer(memory.flags, ZONE + memory.size, start))?;
        (region, whole, Own::retained(tools.driver, Object::Mem, create.buffer.0)?)
    };
    let region = outgoing.keep(in_whole(region, memory.size).into()).cast_mut().cast();
    if let Arguments::clCreateSubBuffer(edited) = &mut outgoing.arguments {
        (edited.buffer.0, edited.region.0) = (whole.handle, region);
    }
    Some(Guard::PartOverShared { parent, _whole: whole })
}
