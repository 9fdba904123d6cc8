//! Making buffers, sub-buffers and pipes, and the ranges of bytes that commands touch.

use super::{Check, as_trial, broken, common, flags, require};
use crate::objects::{Devices, Facts};
use crate::rules::catalog::{
    ALLOCATION_SIZE, COPY_OVERLAP, FILL_PATTERN, INVALID_ARGUMENT, MEM_FLAGS, MISALIGNED, OUT_OF_BOUNDS,
    REGION,
};
use crate::spec::limits::most_generous;
use crate::spec::{Object, Status};
use cl_sys::{CL_BUFFER_CREATE_TYPE_REGION, CL_MEM_HOST_NO_ACCESS, CL_MEM_READ_WRITE};

#[inline(always)]
pub fn create(flags: u64, size: usize, has_host_pointer: bool, devices: Devices) -> Check {
    flags::compatible(flags)?;
    flags::host_pointer(flags, !has_host_pointer)?;
    allocation_size(size, devices, Status::INVALID_BUFFER_SIZE)
}

#[inline(always)]
pub fn allocation_size(size: usize, devices: Devices, status: Status) -> Check {
    require!(size > 0, ALLOCATION_SIZE, status, "the size is 0");
    let Some((limit, device)) = most_generous(devices, |device| device.max_allocation) else { return Ok(()) };
    if size as u64 <= limit {
        return Ok(());
    }
    let name = &device.name;
    let message =
        format_args!("the size is {size} bytes, and {name}'s CL_DEVICE_MAX_MEM_ALLOC_SIZE is {limit}");
    as_trial(Err(broken(&ALLOCATION_SIZE, status, message)))
}

pub fn sub_buffer_type(create_type: u32) -> Check {
    require!(
        create_type == CL_BUFFER_CREATE_TYPE_REGION,
        INVALID_ARGUMENT,
        Status::INVALID_VALUE,
        "the type is {create_type:#x}, not CL_BUFFER_CREATE_TYPE_REGION"
    );
    Ok(())
}

pub fn create_sub_buffer(parent: &Facts, flags: u64, origin: usize, size: usize) -> Check {
    common::memory_kind(parent, Object::Buffer)?;
    require!(
        parent.parent.is_none(),
        INVALID_ARGUMENT,
        Status::INVALID_MEM_OBJECT,
        "{parent} is a sub-buffer itself"
    );
    flags::compatible(flags)?;
    flags::within_parent(flags, parent)?;
    require!(size > 0, ALLOCATION_SIZE, Status::INVALID_BUFFER_SIZE, "the size is 0");
    within(parent, origin, size)?;
    aligned_for_any(origin, "the origin", parent.devices)
}

/// 5.2.1: one device that can use the sub-buffer is enough.
fn aligned_for_any(origin: usize, what: &str, devices: Devices) -> Check {
    let mut least = None;
    for device in devices {
        match device.base_alignment {
            Some(alignment) if !(origin as u64).is_multiple_of(alignment) => {
                least = Some((alignment, device))
            }
            _ => return Ok(()),
        }
    }
    let Some((alignment, device)) = least else { return Ok(()) };
    let message = format_args!(
        "{what} is {origin}, which is no multiple of {}'s base alignment of {alignment} bytes",
        device.name
    );
    Err(broken(&MISALIGNED, Status::MISALIGNED_SUB_BUFFER_OFFSET, message))
}

/// Whether a command on `queue` may use it as a buffer.
pub fn usable(buffer: &Facts, queue: Option<&Facts>) -> Check {
    common::memory_kind(buffer, Object::Buffer)?;
    match (buffer.memory(), queue) {
        (Some(memory), Some(queue)) if memory.origin != 0 => {
            aligned_for_any(memory.origin, "the sub-buffer's origin", queue.devices)
        }
        _ => Ok(()),
    }
}

pub fn within(buffer: &Facts, offset: usize, size: usize) -> Check {
    let Some(length) = buffer.memory().map(|memory| memory.size).filter(|&length| length > 0) else {
        return Ok(());
    };
    let end = offset as u128 + size as u128;
    if end <= length as u128 {
        return Ok(());
    }
    let message =
        format_args!("{size} bytes at offset {offset} end at {end}, and {buffer} has {length} bytes");
    let finding = broken(&OUT_OF_BOUNDS, Status::INVALID_VALUE, message);
    Err(Box::new(finding.related_to("created", buffer.created)))
}

pub fn mapped_size(size: usize) -> Check {
    require!(size > 0, REGION, Status::INVALID_VALUE, "the size to map is 0");
    Ok(())
}

/// Where each starts in the bytes that they share. `None` if they share none.
pub fn shared_origins(source: &Facts, destination: &Facts) -> Option<(usize, usize)> {
    let (from, to) = (source.memory()?, destination.memory()?);
    let is_shared = from.owner.unwrap_or(source.identity) == to.owner.unwrap_or(destination.identity);
    is_shared.then_some((from.origin, to.origin))
}

pub fn no_overlap(source: (&Facts, usize), destination: (&Facts, usize), size: usize) -> Check {
    let ((source, source_offset), (destination, destination_offset)) = (source, destination);
    let Some((from, to)) = shared_origins(source, destination) else { return Ok(()) };
    let (from, to) = (from.saturating_add(source_offset), to.saturating_add(destination_offset));
    let owner = source.memory().and_then(|memory| memory.owner).unwrap_or(source.identity);
    require!(
        from.abs_diff(to) >= size,
        COPY_OVERLAP,
        Status::MEM_COPY_OVERLAP,
        "the {size} bytes at offset {from} of {owner} overlap those at offset {to}"
    );
    Ok(())
}

/// Where a fill starts.
#[derive(Clone, Copy)]
pub enum Start {
    Offset(usize),
    Address(usize),
}

pub fn pattern(pattern_size: usize, start: Start, size: usize) -> Check {
    const STATUS: Status = Status::INVALID_VALUE;
    require!(
        pattern_size.is_power_of_two() && pattern_size <= 128,
        FILL_PATTERN,
        STATUS,
        "the pattern has {pattern_size} bytes, which is no power of two up to 128"
    );
    let misfit = match start {
        Start::Offset(offset) if !offset.is_multiple_of(pattern_size) => format!("offset {offset}"),
        Start::Address(address) if !address.is_multiple_of(pattern_size) => format!("address {address:#x}"),
        _ if !size.is_multiple_of(pattern_size) => format!("size {size}"),
        _ => return Ok(()),
    };
    let message = format_args!("the {misfit} is no multiple of the pattern's {pattern_size} bytes");
    Err(broken(&FILL_PATTERN, STATUS, message))
}

pub fn create_pipe(flags: u64, packet_size: u32, packets: u32, devices: Devices) -> Check {
    const STATUS: Status = Status::INVALID_PIPE_SIZE;
    let forbidden = flags & !(CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS);
    // Intel's pipes to and from the host have other flags.
    let has_host_pipes = devices.iter().any(|device| device.level.lists("cl_intel_fpga_host_pipe"));
    require!(
        forbidden == 0 || has_host_pipes,
        MEM_FLAGS,
        Status::INVALID_VALUE,
        "a pipe may not have {}",
        flags::spelt(forbidden)
    );
    require!(packet_size > 0, ALLOCATION_SIZE, STATUS, "the packet size is 0");
    require!(packets > 0, ALLOCATION_SIZE, STATUS, "the number of packets is 0");
    match most_generous(devices, |device| device.pipe_packet) {
        Some((limit, device)) if u64::from(packet_size) > limit => {
            let message = format_args!(
                "a packet has {packet_size} bytes, and {}'s CL_DEVICE_PIPE_MAX_PACKET_SIZE is {limit}",
                device.name
            );
            as_trial(Err(broken(&ALLOCATION_SIZE, STATUS, message)))
        }
        _ => Ok(()),
    }
}

pub fn pipe_properties(first_name: usize) -> Check {
    require!(
        first_name == 0,
        INVALID_ARGUMENT,
        Status::INVALID_VALUE,
        "a pipe has no property {first_name:#x}"
    );
    Ok(())
}
