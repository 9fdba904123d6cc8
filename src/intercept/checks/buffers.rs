//! Buffers and pipes.

use super::Checker;
use crate::api::Pointer;
use crate::api::rows::*;
use crate::api::types::{Mem, Triple};
use crate::intercept::reading;
use crate::objects::{Allocations, Facts};
use crate::rules::calls::flags::Access;
use crate::rules::calls::rectangle::{self, Rectangle};
use crate::rules::calls::{Check, buffer, common, flags, queue, svm};
use crate::spec::Status;

/// What reading and writing a rectangle share.
pub struct Rectangles {
    pub buffer: Mem,
    pub buffer_origin: Triple,
    pub host_origin: Triple,
    pub region: Triple,
    pub buffer_pitches: [usize; 2],
    pub host_pitches: [usize; 2],
    pub ptr: Pointer,
}

/// From the arguments of either function.
macro_rules! rectangles {
    ($arguments:ident) => {
        buffers::Rectangles {
            buffer: $arguments.buffer,
            buffer_origin: $arguments.buffer_origin,
            host_origin: $arguments.host_origin,
            region: $arguments.region,
            buffer_pitches: [$arguments.buffer_row_pitch, $arguments.buffer_slice_pitch],
            host_pitches: [$arguments.host_row_pitch, $arguments.host_slice_pitch],
            ptr: $arguments.ptr,
        }
    };
}
pub(super) use rectangles;

impl<'a> Checker<'a> {
    #[inline(always)]
    pub(super) fn create_buffer(self, flags: u64, size: usize, host_ptr: Pointer) -> Check {
        buffer::create(flags, size, !host_ptr.is_null(), self.devices())?;
        if host_ptr.is_null() {
            return Ok(());
        }
        match Allocations::at(host_ptr.addr()) {
            Some(shared) => svm::within(&shared, host_ptr.addr(), size, Status::INVALID_BUFFER_SIZE),
            None => Ok(()),
        }
    }

    pub(super) unsafe fn create_buffer_with(self, create: &clCreateBufferWithProperties) -> Check {
        // SAFETY: the module's contract.
        let properties = unsafe { reading::properties(create.properties.0) }?;
        match properties.get(..2) {
            // Each property is an extension's, which may change the other rules and the list's form.
            _ if properties.is_empty() => self.create_buffer(create.flags.0, create.size, create.host_ptr),
            Some(first_two) => queue::no_repeats(first_two, Status::INVALID_PROPERTY),
            None => Ok(()),
        }
    }

    pub(super) unsafe fn create_sub_buffer(self, create: &clCreateSubBuffer) -> Check {
        buffer::sub_buffer_type(create.create_type.0)?;
        // SAFETY: the module's contract.
        let [origin, size] = unsafe { reading::entry("region", create.region.0.cast::<[usize; 2]>(), 0) }?;
        let Some(parent) = self.subject() else { return Ok(()) };
        buffer::create_sub_buffer(parent, create.flags.0, origin, size)
    }

    /// The facts of a buffer that the call's queue can use.
    pub(super) fn buffer(self, handle: Mem) -> Check<Option<&'a Facts>> {
        let Some(buffer) = self.known.get(handle.0) else { return Ok(None) };
        buffer::usable(buffer, self.subject())?;
        Ok(Some(buffer))
    }

    fn range(self, handle: Mem, offset: usize, size: usize) -> Check<Option<&'a Facts>> {
        let Some(buffer) = self.buffer(handle)? else { return Ok(None) };
        buffer::within(buffer, offset, size)?;
        Ok(Some(buffer))
    }

    pub(super) fn transfer(
        self,
        handle: Mem,
        access: Access,
        offset: usize,
        size: usize,
        ptr: Pointer,
    ) -> Check {
        let buffer = self.range(handle, offset, size)?;
        common::not_null("ptr", ptr.is_null())?;
        buffer.map_or(Ok(()), |buffer| flags::host_access(buffer, access))
    }

    pub(super) unsafe fn transfer_rectangle(self, transfer: &Rectangles, access: Access) -> Check {
        let buffer = self.buffer(transfer.buffer)?;
        // SAFETY: the module's contract.
        let (buffer_origin, host_origin, region) = unsafe {
            (
                reading::triple("buffer_origin", transfer.buffer_origin.0)?,
                reading::triple("host_origin", transfer.host_origin.0)?,
                reading::triple("region", transfer.region.0)?,
            )
        };
        let in_buffer = Rectangle::new("buffer's", buffer_origin, region, transfer.buffer_pitches)?;
        Rectangle::new("host's", host_origin, region, transfer.host_pitches)?;
        common::not_null("ptr", transfer.ptr.is_null())?;
        let Some(buffer) = buffer else { return Ok(()) };
        in_buffer.within(buffer)?;
        flags::host_access(buffer, access)
    }

    pub(super) fn copy_buffer(self, copy: &clEnqueueCopyBuffer) -> Check {
        let source = self.range(copy.src, copy.src_offset, copy.size)?;
        let destination = self.range(copy.dst, copy.dst_offset, copy.size)?;
        let (Some(source), Some(destination)) = (source, destination) else { return Ok(()) };
        buffer::no_overlap((source, copy.src_offset), (destination, copy.dst_offset), copy.size)
    }

    pub(super) unsafe fn copy_rectangle(self, copy: &clEnqueueCopyBufferRect) -> Check {
        let (source, destination) = (self.buffer(copy.src)?, self.buffer(copy.dst)?);
        // SAFETY: the module's contract.
        let (source_origin, destination_origin, region) = unsafe {
            (
                reading::triple("src_origin", copy.src_origin.0)?,
                reading::triple("dst_origin", copy.dst_origin.0)?,
                reading::triple("region", copy.region.0)?,
            )
        };
        let from =
            Rectangle::new("source's", source_origin, region, [copy.src_row_pitch, copy.src_slice_pitch])?;
        let to = Rectangle::new(
            "destination's",
            destination_origin,
            region,
            [copy.dst_row_pitch, copy.dst_slice_pitch],
        )?;
        let (Some(source), Some(destination)) = (source, destination) else { return Ok(()) };
        from.within(source)?;
        to.within(destination)?;
        rectangle::no_overlap((source, &from), (destination, &to))
    }

    pub(super) fn fill_buffer(self, fill: &clEnqueueFillBuffer) -> Check {
        self.range(fill.buffer, fill.offset, fill.size)?;
        common::not_null("pattern", fill.pattern.is_null())?;
        buffer::pattern(fill.pattern_size, buffer::Start::Offset(fill.offset), fill.size)
    }

    pub(super) fn map_buffer(self, map: &clEnqueueMapBuffer) -> Check {
        let buffer = self.range(map.buffer, map.offset, map.size)?;
        buffer::mapped_size(map.size)?;
        flags::map(map.flags.0, buffer)
    }

    pub(super) unsafe fn create_pipe(self, create: &clCreatePipe) -> Check {
        if !create.properties.is_null() {
            // SAFETY: the module's contract.
            buffer::pipe_properties(unsafe { reading::entry("properties", create.properties, 0) }?)?;
        }
        buffer::create_pipe(create.flags.0, create.packet_size, create.max_packets, self.devices())
    }
}
