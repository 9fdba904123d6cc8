//! Makes a buffer that has guard zones, in one of two ways.
//!
//! Where the device works in the host's memory, the buffer uses the middle of some memory of ours,
//! and needs no command to be armed. Elsewhere it is a sub-buffer of a larger buffer.

use super::Guarded;
use super::guard::{Guard, RESTRICTIONS, Whole, Zones};
use super::host_block::HostBlock;
use super::own::{Own, State};
use super::tools::{self, Tools};
use crate::api::{Arguments, Handle, Pointer, Returned};
use crate::intercept::call::{Call, Outgoing};
use crate::intercept::handles::Known;
use crate::intercept::reading;
use crate::report::tally::Coverage;
use crate::rules::calls::flags::{self, HOST_ACCESS_FLAGS, KERNEL_ACCESS, PLACEMENT};
use crate::rules::memory::ZONE;
use crate::spec::{Object, Status};
use cl_sys::*;
use std::ptr::{null, null_mut};
use std::sync::Arc;

/// The application's call, which we make with other values.
struct Request<'a> {
    outgoing: &'a Outgoing,
    flags: u64,
    size: usize,
    host: Pointer,
}

impl<'a> Request<'a> {
    unsafe fn read(outgoing: &'a Outgoing) -> Result<Self, Coverage> {
        let (flags, size, host, properties) = match outgoing.arguments {
            Arguments::clCreateBuffer(it) => (it.flags.0, it.size, it.host_ptr, null()),
            Arguments::clCreateBufferWithProperties(it) => {
                (it.flags.0, it.size, it.host_ptr, it.properties.0)
            }
            _ => return Err(Coverage::Imported),
        };
        // SAFETY: the module's contract.
        let has_properties = unsafe { reading::properties(properties) } != Ok(Vec::new());
        if has_properties || flags & !(KERNEL_ACCESS | HOST_ACCESS_FLAGS | PLACEMENT) != 0 {
            return Err(Coverage::Imported);
        }
        // The driver must see a bad call as it is.
        if size == 0
            || flags::compatible(flags).is_err()
            || flags::host_pointer(flags, host.is_null()).is_err()
        {
            return Err(Coverage::Unsupported);
        }
        Ok(Self { outgoing, flags, size, host })
    }

    /// # Safety
    /// `host` is valid for the flags and the size.
    unsafe fn make(&self, flags: u64, size: usize, host: Pointer) -> Handle {
        let mut arguments = self.outgoing.arguments;
        match &mut arguments {
            Arguments::clCreateBuffer(it) => (it.flags.0, it.size, it.host_ptr) = (flags, size, host),
            Arguments::clCreateBufferWithProperties(it) => {
                (it.flags.0, it.size, it.host_ptr) = (flags, size, host)
            }
            _ => return Handle::NULL,
        }
        // SAFETY: the caller's contract, and the module's.
        unsafe { arguments.call(self.outgoing.function) }.handle()
    }

    /// Room for the whole, with the application's contents if it has given any.
    unsafe fn host_block(&self, whole_size: usize) -> Option<HostBlock> {
        let block = HostBlock::new(whole_size)?;
        if !self.host.is_null() {
            // SAFETY: the driver would read as much, and the block is new and large enough.
            unsafe { block.start().add(ZONE).copy_from_nonoverlapping(self.host.cast(), self.size) };
        }
        Some(block)
    }
}

/// Whether the call makes a buffer that ends past the guarded allocation which it uses. The driver would
/// refuse that, but for the zones.
pub unsafe fn overhangs_allocation(outgoing: &Outgoing) -> bool {
    // SAFETY: the module's contract.
    let Ok(Request { flags, size, host, .. }) = (unsafe { Request::read(outgoing) }) else { return false };
    flags & CL_MEM_USE_HOST_PTR != 0 && Guard::shared_at(host.addr()).is_some_and(|zones| size > zones.size)
}

pub unsafe fn create(call: &Call<'_>, outgoing: &Outgoing, known: &Known) -> Guarded {
    // SAFETY: the module's contract.
    let request = unsafe { Request::read(outgoing) }?;
    // A read-only buffer's digest needs the tools too.
    let tools = tools::for_allocation(call, known);
    if request.flags & CL_MEM_USE_HOST_PTR != 0 {
        return Err(Coverage::UsesHostPointer);
    }
    let tools = tools?;
    let whole_size = Zones::room_for(request.size, &tools)?;
    let can_carve = tools.devices.iter().all(|device| {
        let is_aligned =
            device.base_alignment.is_some_and(|alignment| (ZONE as u64).is_multiple_of(alignment));
        is_aligned && !device.platform.mishandles_sub_buffers
    });
    // SAFETY: as above.
    let (buffer, zones) = unsafe {
        match (tools.works_in_host_memory(), can_carve) {
            (true, _) => hosted(&request, &tools, whole_size).ok_or(Coverage::AtLimit)?,
            (_, true) => carved(&request, &tools, whole_size)?,
            _ => return Err(Coverage::Unsupported),
        }
    };
    // SAFETY: the driver has just made it.
    if let Err(guard) = unsafe { Guard::Owner(Arc::new(zones)).keep_for(tools.driver, buffer.handle) } {
        drop(buffer);
        drop(guard);
        return Err(Coverage::Unsupported);
    }
    call.process.reporter.count(Coverage::Guarded);
    Ok(Returned::of_address(std::ptr::with_exposed_provenance_mut(buffer.hand_over().address())))
}

unsafe fn hosted(request: &Request<'_>, tools: &Tools, whole_size: usize) -> Option<(Own, Zones)> {
    // SAFETY: the module's contract.
    let block = unsafe { request.host_block(whole_size) }?;
    let start = block.start();
    let zones = Zones::new(Whole::Hosted(Arc::new(block).into_buffer(tools)?), request.size, request.flags);
    let mut flags = request.flags & !PLACEMENT | CL_MEM_USE_HOST_PTR;
    if request.flags == 0 && tools.devices.iter().all(|device| device.platform.completes_empty_flags) {
        flags |= CL_MEM_READ_WRITE;
    }
    // SAFETY: the block has `whole_size` bytes, no command uses it yet, and it lives while `zones` does.
    unsafe {
        zones.paint(start);
        let buffer = request.make(flags, request.size, start.add(ZONE).cast());
        Some((Own::new(tools.driver, Object::Mem, buffer)?, zones))
    }
}

unsafe fn carved(request: &Request<'_>, tools: &Tools, whole_size: usize) -> Result<(Own, Zones), Coverage> {
    let kit = tools.kit_for_arming()?;
    // SAFETY: the module's contract.
    let mut whole = unsafe { whole_buffer(request, tools, whole_size) }.ok_or(Coverage::AtLimit)?;
    let (mut region, mut status) = ([ZONE, request.size], Status::SUCCESS);
    // SAFETY: the region lies in our buffer.
    let (buffer, holds_context) = tools.watching_references(|| unsafe {
        let (flags, region) = (request.flags & !PLACEMENT, (&raw mut region).cast());
        let handle = tools.driver.clCreateSubBuffer(
            whole.handle,
            flags,
            CL_BUFFER_CREATE_TYPE_REGION,
            region,
            &raw mut status,
        );
        Own::new(tools.driver, Object::Mem, handle)
    });
    let buffer = buffer.ok_or(Coverage::Unsupported)?;
    if holds_context {
        tools.count_as_ours(&mut whole);
    }
    let counts_sub_buffers = whole.references() > Some(1);
    let mut zones = Zones::new(Whole::Carved(whole), request.size, request.flags);
    zones.own_references = (!counts_sub_buffers).then(Arc::default);
    // This also has NVIDIA's driver place the whole, without which its sub-buffers go wrong.
    match kit.arm(tools, &zones) {
        State::Complete => Ok((buffer, zones)),
        State::Failed => Err(Coverage::AtLimit),
        State::Pending | State::Stalled => Err(Coverage::Unsupported),
    }
}

/// Our kernels read and write it, whatever the application's may.
unsafe fn whole_buffer(request: &Request<'_>, tools: &Tools, size: usize) -> Option<Own> {
    let is_restricted = request.flags & RESTRICTIONS != 0;
    let flags =
        if is_restricted { request.flags & !KERNEL_ACCESS | CL_MEM_READ_WRITE } else { request.flags };
    // SAFETY: the module's contract. The driver copies the block before it returns.
    unsafe {
        let contents = if request.host.is_null() { None } else { Some(request.host_block(size)?) };
        let host = contents.as_ref().map_or(null_mut(), HostBlock::start);
        Own::new(tools.driver, Object::Mem, request.make(flags, size, host.cast()))
    }
}
