//! The answers to the queries that would show a guard zone.

use super::guard::{Guard, RESTRICTIONS, Whole, Zones};
use super::tools;
use crate::api::{Arguments, Handle};
use crate::intercept::asking::Asker;
use crate::intercept::call::Call;
use crate::objects::{Allocations, Registry};
use crate::rules::calls::flags::{KERNEL_ACCESS, PLACEMENT};
use crate::rules::memory::ZONE;
use crate::spec::Function;
use crate::spec::table::*;
use cl_sys::CL_MEM_USE_HOST_PTR;
use std::sync::atomic::Ordering::Relaxed;

/// The object to ask in place of the application's.
pub fn answering_object(call: &Call<'_>) -> Option<Handle> {
    let Arguments::clGetMemObjectInfo(info) = call.arguments else { return None };
    if info.name.0 != CL_MEM_PROPERTIES || !call.process.settings.checks.memory {
        return None;
    }
    match &*Guard::at(info.mem.0.address())? {
        Guard::Owner(zones) => zones.carved_from(),
        _ => None,
    }
}

/// `None` if the driver's answer is right.
#[inline(never)]
pub fn own_answer(call: &Call<'_>) -> Option<u64> {
    if !call.process.settings.checks.memory {
        return None;
    }
    match call.arguments {
        Arguments::clGetMemObjectInfo(info) => about_object(call, info.mem.0, info.name.0),
        Arguments::clGetImageInfo(info) if info.name.0 == CL_IMAGE_BUFFER => {
            match &*Guard::at(info.image.0.address())? {
                Guard::MirroredImage(mirror) => Some(mirror.buffer.handle.address() as u64),
                _ => None,
            }
        }
        Arguments::clGetMemAllocInfoINTEL(info) => about_allocation(info.ptr.addr(), info.name.0),
        Arguments::clGetContextInfo(info) if info.name.0 == CL_CONTEXT_REFERENCE_COUNT => {
            let context = Registry::of_process().held(info.context.0.address())?.identity;
            let ours = tools::existing(context)?.own_references();
            // SAFETY: the application holds the context.
            let all = unsafe { Asker::new(call, Function::Context, info.context.0) }.number(info.name.0)?;
            Some(all.saturating_sub(ours.into()).max(1))
        }
        _ => None,
    }
}

fn about_allocation(pointer: usize, name: u32) -> Option<u64> {
    let allocation =
        Allocations::at(pointer).filter(|allocation| Guard::shared_at(allocation.address).is_some())?;
    match name {
        CL_MEM_ALLOC_BASE_PTR_INTEL => Some(allocation.address as u64),
        CL_MEM_ALLOC_SIZE_INTEL => Some(allocation.size as u64),
        _ => None,
    }
}

fn about_object(call: &Call<'_>, object: Handle, name: u32) -> Option<u64> {
    let guard = Guard::at(object.address())?;
    // SAFETY: the application has named the object, and its guard keeps the whole.
    let ask = |object: Handle| unsafe { Asker::new(call, Function::MemObject, object) }.number(name);
    let Some(zones) = guard.zones() else {
        return match (name, &*guard) {
            (CL_MEM_OFFSET, Guard::OverShared) => Some(0),
            (CL_MEM_USES_SVM_POINTER, Guard::OverShared) => Some(1),
            (CL_MEM_OFFSET, Guard::PartOverShared { .. }) => ask(object)?.checked_sub(ZONE as u64),
            (CL_MEM_ASSOCIATED_MEMOBJECT, Guard::PartOverShared { parent, .. }) => {
                Some(parent.handle.address() as u64)
            }
            (CL_MEM_ASSOCIATED_MEMOBJECT, Guard::MirroredImage(mirror)) => {
                Some(mirror.buffer.handle.address() as u64)
            }
            (CL_MEM_FLAGS, Guard::MirroredImage(mirror)) => Some(ask(object)? | mirror.placement),
            _ => None,
        };
    };
    let whole = match &zones.whole {
        Whole::Carved(whole) => whole.handle,
        _ => return about_hosted(zones, name, || ask(object)),
    };
    match (name, &*guard) {
        (CL_MEM_FLAGS, Guard::Owner(_)) => Some(with_own_access(ask(whole)?, zones)),
        (CL_MEM_ASSOCIATED_MEMOBJECT, Guard::Owner(_)) => Some(0),
        (CL_MEM_ASSOCIATED_MEMOBJECT, Guard::Part { parent: Some(parent), .. }) => {
            Some(parent.handle.address() as u64)
        }
        (CL_MEM_REFERENCE_COUNT, Guard::Owner(_)) => {
            Some(ask(object)?.saturating_sub(zones.own_references.as_ref()?.load(Relaxed).into()).max(1))
        }
        (CL_MEM_OFFSET, _) => ask(object)?.checked_sub(ZONE as u64),
        // Oclgrind adds a sub-buffer's offset even to NULL.
        (CL_MEM_HOST_PTR, _) if ask(whole)? == 0 => ask(object)?.checked_sub(ZONE as u64),
        _ => None,
    }
}

/// Sub-buffers and images inherit both answers.
fn about_hosted(zones: &Zones, name: u32, drivers_answer: impl FnOnce() -> Option<u64>) -> Option<u64> {
    match name {
        CL_MEM_FLAGS => {
            let flags = drivers_answer().filter(|flags| flags & CL_MEM_USE_HOST_PTR != 0)?;
            Some(flags & !PLACEMENT | zones.flags & PLACEMENT)
        }
        CL_MEM_HOST_PTR => Some(0),
        _ => None,
    }
}

fn with_own_access(wholes_flags: u64, zones: &Zones) -> u64 {
    match zones.flags & RESTRICTIONS {
        0 => wholes_flags,
        restriction => wholes_flags & !KERNEL_ACCESS | restriction,
    }
}
