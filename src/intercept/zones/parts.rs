//! The calls in which a guarded buffer must not be taken for what it really is.

use super::Step;
use super::guard::{Guard, RESTRICTIONS, Zones};
use super::own::Own;
use super::{mirrors, over_shared, tools};
use crate::api::rows::clCreateSubBuffer;
use crate::api::{Arguments, Handle};
use crate::intercept::call::{Call, Outgoing};
use crate::intercept::checks::images::NewImage;
use crate::intercept::reading;
use crate::objects::Registry;
use crate::rules::memory::ZONE;
use crate::spec::Object;
use cl_sys::CL_MEM_READ_WRITE;
use std::ptr::null_mut;

pub unsafe fn redirect(call: &Call<'_>, outgoing: &mut Outgoing) -> Option<Step> {
    // SAFETY: the module's contract.
    unsafe {
        match *call.arguments {
            Arguments::clCreateSubBuffer(create) => sub_buffer(call, outgoing, create).map(Step::Register),
            Arguments::clCreateImage(_) | Arguments::clCreateImageWithProperties(_) => {
                let parent = NewImage::read(call.arguments).ok()??.parent;
                let zones = Guard::at(parent.address())?.zones()?.clone();
                let mirror = mirrors::substitute(outgoing, parent, &zones);
                Some(Step::Register(mirror.map_or(Guard::Image(zones), Guard::MirroredImage)))
            }
            Arguments::clEnqueueMigrateMemObjects(it) => migration(outgoing, it.objects.0, it.num_objects.0),
            Arguments::clEnqueueMigrateMemObjectEXT(it) => {
                migration(outgoing, it.objects.0, it.num_objects.0)
            }
            _ => None,
        }
    }
}

/// A sub-buffer can have none of its own, so the application's are made from the whole.
unsafe fn sub_buffer(call: &Call<'_>, outgoing: &mut Outgoing, create: clCreateSubBuffer) -> Option<Guard> {
    let guard = Guard::at(create.buffer.0.address())?;
    let zones = match &*guard {
        Guard::Owner(zones) => zones,
        // SAFETY: the module's contract.
        Guard::OverShared => return unsafe { over_shared::sub_buffer(call, outgoing, create) },
        _ => return None,
    };
    let Some(whole) = zones.carved_from() else {
        return Some(Guard::Part { zones: zones.clone(), parent: None });
    };
    // SAFETY: the module's contract.
    let region = unsafe { reading::entry("region", create.region.0.cast::<[usize; 2]>(), 0) };
    let region = match region {
        Ok(region) => outgoing.keep(in_whole(region, zones.size).into()).cast_mut().cast(),
        Err(_) => create.region.0,
    };
    if let Arguments::clCreateSubBuffer(edited) = &mut outgoing.arguments {
        (edited.buffer.0, edited.flags.0, edited.region.0) =
            (whole, with_inherited(create.flags.0, zones), region);
    }
    // SAFETY: the guard shows that the buffer is alive.
    let mut parent = unsafe { Own::retained(call.route.next, Object::Mem, create.buffer.0) };
    if let (Some(parent), Some(references)) = (&mut parent, &zones.own_references) {
        parent.count_in(references);
    }
    Some(Guard::Part { zones: zones.clone(), parent })
}

/// A region that ends past the buffer is made to end past the whole, so that the driver refuses it.
pub fn in_whole([origin, size]: [usize; 2], buffer_size: usize) -> [usize; 2] {
    let fits = origin.checked_add(size).is_some_and(|end| end <= buffer_size);
    if fits { [origin + ZONE, size] } else { [0, buffer_size + 3 * ZONE] }
}

/// The whole allows kernels everything. Flags that the buffer forbids become ones that the driver refuses.
fn with_inherited(flags: u64, zones: &Zones) -> u64 {
    flags | (zones.flags & RESTRICTIONS)
}

/// NVIDIA's driver may crash when it migrates a sub-buffer. A migration changes no result, and the
/// context has one memory, so a small buffer of ours takes the place of the guarded ones.
unsafe fn migration(outgoing: &mut Outgoing, list: *const Handle, count: u32) -> Option<Step> {
    let is_carved = |object: &Handle| {
        Guard::at(object.address()).is_some_and(|it| it.zones().is_some_and(|it| it.carved_from().is_some()))
    };
    // SAFETY: the module's contract.
    let objects = unsafe { reading::list("objects", list, count) }.collect::<Result<Vec<_>, _>>().ok()?;
    let (carved, mut others): (Vec<Handle>, Vec<Handle>) = objects.into_iter().partition(is_carved);
    let context = Registry::of_process().held(carved.first()?.address())?.context?;
    // SAFETY: it has no host memory.
    let stand_in = unsafe { tools::existing(context)?.hidden_buffer(CL_MEM_READ_WRITE, 1, null_mut()) }?;
    others.push(stand_in.handle);
    let (count, list) = (others.len() as u32, outgoing.keep(others));
    match &mut outgoing.arguments {
        Arguments::clEnqueueMigrateMemObjects(it) => (it.num_objects.0, it.objects.0) = (count, list),
        Arguments::clEnqueueMigrateMemObjectEXT(it) => (it.num_objects.0, it.objects.0) = (count, list),
        _ => {}
    }
    Some(Step::Keep(stand_in))
}

/// `object` is the memory object that the call has made.
pub unsafe fn register(call: &Call<'_>, object: Handle, guard: Guard) {
    // SAFETY: the caller's contract. Without a callback, the guard could outlive the object's address.
    drop(unsafe { guard.keep_for(call.route.next, object) });
}
