//! Describes a call that enqueues something as a [`Command`].

use super::kernel_threads::this_thread;
use super::touches::{Area, Toucher};
use super::{Step, launch, waits};
use crate::api::{Arguments, Id};
use crate::intercept::call::Call;
use crate::intercept::handles::Known;
use crate::intercept::{reading, unseen};
use crate::objects::{Facts, Identity};
use crate::order::Effect::{Reads, Writes};
use crate::order::{Awaited, Blocking, Command, Effect, Issuer, Span};
use crate::spec::Object;
use crate::stack;
use cl_sys::{CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};

#[inline(always)]
pub fn is_command(call: &Call<'_>) -> bool {
    call.decoded.can_give_event || matches!(call.row.id, Id::clEnqueueBarrier | Id::clEnqueueWaitForEvents)
}

pub unsafe fn describe(call: &Call<'_>, known: &Known) -> Option<Step> {
    let Some((queue, is_in_order)) = queue_of(call, known) else {
        if !call.decoded.handle().is_null() {
            super::lose_track();
        }
        return None;
    };
    let (function, place, thread) = (call.row.name, stack::remember(), this_thread());
    // SAFETY: the module's contract.
    unsafe {
        let launch = launch::read(call, known);
        let kernel = launch.as_ref().map(|launch| (launch.kernel, launch.signature.clone()));
        let mut command = Command::new(Issuer { function, queue, kernel, place, thread });
        command.waits = waits::listed_events(call);
        if !is_in_order {
            place_out_of_order(call, &mut command);
        }
        let has_unknown_wait = command.waits.iter().any(|awaited| matches!(awaited, Awaited::Unknown));
        command.is_opaque = has_unknown_wait || unseen::COMMANDS.are_possible();
        let mut toucher = Toucher { command: &mut command, known };
        match &launch {
            Some(launch) => launch.touch(&mut toucher),
            None => add_effects(call, &mut toucher),
        }
        Some(Step::Command(command, launch))
    }
}

/// With whether it runs its commands in order.
fn queue_of(call: &Call<'_>, known: &Known) -> Option<(Identity, bool)> {
    if call.row.id == Id::clEnqueueCommandBufferKHR {
        let first = known.first()?;
        return Some((if first.kind() == Object::Queue { first.identity } else { first.parent? }, true));
    }
    let queue: &Facts = known.get(call.decoded.handle())?;
    Some((queue.identity, queue.queue()?.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0))
}

fn place_out_of_order(call: &Call<'_>, command: &mut Command) {
    let has_no_list = command.waits.is_empty();
    (command.waits_for_whole_queue, command.is_barrier) = match call.row.id {
        Id::clEnqueueBarrier => (true, true),
        Id::clEnqueueBarrierWithWaitList => (has_no_list, true),
        Id::clEnqueueWaitForEvents => (false, true),
        Id::clEnqueueMarker | Id::clEnqueueMarkerWithWaitList => (has_no_list, false),
        _ => (false, false),
    };
}

fn map_effect(flags: u64) -> Effect {
    if flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) == 0 { Reads } else { Writes }
}

/// Of any command but a launch of a known kernel.
unsafe fn add_effects(call: &Call<'_>, on: &mut Toucher<'_>) {
    use Arguments::*;
    on.command.blocking = blocking(call.arguments);
    // SAFETY: the module's contract.
    let area = |origin, region| unsafe { Area::read(origin, region) };
    match *call.arguments {
        clEnqueueReadBuffer(it) => {
            on.range(it.buffer, Reads, it.offset, it.size);
            on.host(it.ptr, Writes, |base| Span::linear(base, it.size));
        }
        clEnqueueWriteBuffer(it) => {
            on.range(it.buffer, Writes, it.offset, it.size);
            on.host(it.ptr, Reads, |base| Span::linear(base, it.size));
        }
        clEnqueueReadBufferRect(it) => {
            let pitches = [it.buffer_row_pitch, it.buffer_slice_pitch];
            on.rectangle(it.buffer, Reads, area(it.buffer_origin, it.region), pitches);
            let (host, pitches) = (area(it.host_origin, it.region), [it.host_row_pitch, it.host_slice_pitch]);
            on.host(it.ptr, Writes, |base| host?.span(base, pitches));
        }
        clEnqueueWriteBufferRect(it) => {
            let pitches = [it.buffer_row_pitch, it.buffer_slice_pitch];
            on.rectangle(it.buffer, Writes, area(it.buffer_origin, it.region), pitches);
            let (host, pitches) = (area(it.host_origin, it.region), [it.host_row_pitch, it.host_slice_pitch]);
            on.host(it.ptr, Reads, |base| host?.span(base, pitches));
        }
        clEnqueueCopyBuffer(it) => {
            on.range(it.src, Reads, it.src_offset, it.size);
            on.range(it.dst, Writes, it.dst_offset, it.size);
        }
        clEnqueueCopyBufferRect(it) => {
            on.rectangle(
                it.src,
                Reads,
                area(it.src_origin, it.region),
                [it.src_row_pitch, it.src_slice_pitch],
            );
            on.rectangle(
                it.dst,
                Writes,
                area(it.dst_origin, it.region),
                [it.dst_row_pitch, it.dst_slice_pitch],
            );
        }
        clEnqueueFillBuffer(it) => on.range(it.buffer, Writes, it.offset, it.size),
        clEnqueueMapBuffer(it) => {
            on.range(it.buffer, map_effect(it.flags.0), it.offset, it.size);
            on.as_map_of(it.buffer);
        }

        clEnqueueReadImage(it) => {
            let pixels = area(it.origin, it.region);
            on.pixels(it.image, Reads, pixels);
            on.host_pixels(it.ptr, Writes, it.image, pixels, [it.row_pitch, it.slice_pitch]);
        }
        clEnqueueWriteImage(it) => {
            let pixels = area(it.origin, it.region);
            on.pixels(it.image, Writes, pixels);
            on.host_pixels(it.ptr, Reads, it.image, pixels, [it.row_pitch, it.slice_pitch]);
        }
        clEnqueueCopyImage(it) => {
            on.pixels(it.src, Reads, area(it.src_origin, it.region));
            on.pixels(it.dst, Writes, area(it.dst_origin, it.region));
        }
        clEnqueueCopyImageToBuffer(it) => {
            let pixels = area(it.src_origin, it.region);
            on.pixels(it.src, Reads, pixels);
            on.range(it.dst, Writes, it.dst_offset, on.bytes_in(it.src, pixels));
        }
        clEnqueueCopyBufferToImage(it) => {
            let pixels = area(it.dst_origin, it.region);
            on.range(it.src, Reads, it.src_offset, on.bytes_in(it.dst, pixels));
            on.pixels(it.dst, Writes, pixels);
        }
        clEnqueueFillImage(it) => on.pixels(it.image, Writes, area(it.origin, it.region)),
        clEnqueueMapImage(it) => {
            on.pixels(it.image, map_effect(it.flags.0), area(it.origin, it.region));
            on.as_map_of(it.image);
        }
        clEnqueueUnmapMemObject(it) => on.unmap(it.mem, it.ptr),
        _ => add_shared_effects(call, on),
    }
}

fn add_shared_effects(call: &Call<'_>, on: &mut Toucher<'_>) {
    use Arguments::*;
    match *call.arguments {
        clEnqueueSVMMemcpy(it) => on.copy_shared(it.dst, it.src, it.size),
        clEnqueueMemcpyINTEL(it) => on.copy_shared(it.dst, it.src, it.size),
        clEnqueueSVMMemFill(it) => on.shared(it.ptr, Writes, it.size),
        clEnqueueMemFillINTEL(it) => on.shared(it.ptr, Writes, it.size),
        clEnqueueMemsetINTEL(it) => on.shared(it.ptr, Writes, it.size),
        clEnqueueSVMMap(it) => on.map_shared(it.ptr, map_effect(it.flags.0), it.size),
        clEnqueueSVMUnmap(it) => on.unmap_shared(it.ptr),
        clEnqueueSVMFree(it) => {
            on.command.is_opaque |= call.decoded.has_callback;
            // SAFETY: each entry is tested before it is read, and any bytes make an address.
            let pointers = unsafe { reading::list("ptrs", it.ptrs.0, it.num_ptrs.0) };
            pointers.map_while(Result::ok).for_each(super::lives::forget_allocation);
        }
        // These change no contents that the application may rely on.
        clEnqueueMarker(_)
        | clEnqueueMarkerWithWaitList(_)
        | clEnqueueBarrier(_)
        | clEnqueueBarrierWithWaitList(_)
        | clEnqueueWaitForEvents(_)
        | clEnqueueMigrateMemObjects(_)
        | clEnqueueMigrateMemObjectEXT(_)
        | clEnqueueSVMMigrateMem(_)
        | clEnqueueMigrateMemINTEL(_)
        | clEnqueueMemAdviseINTEL(_) => {}
        // Native and unknown kernels, command buffers, semaphores, and sharing with other APIs.
        _ => on.command.is_opaque = true,
    }
}

fn blocking(arguments: &Arguments) -> Blocking {
    use Arguments::*;
    let (flag, how) = match arguments {
        clEnqueueWriteBuffer(it) => (it.blocking, Blocking::UntilSourceIsFree),
        clEnqueueWriteBufferRect(it) => (it.blocking, Blocking::UntilSourceIsFree),
        clEnqueueWriteImage(it) => (it.blocking, Blocking::UntilSourceIsFree),
        clEnqueueReadBuffer(it) => (it.blocking, Blocking::UntilComplete),
        clEnqueueReadBufferRect(it) => (it.blocking, Blocking::UntilComplete),
        clEnqueueReadImage(it) => (it.blocking, Blocking::UntilComplete),
        clEnqueueMapBuffer(it) => (it.blocking, Blocking::UntilComplete),
        clEnqueueMapImage(it) => (it.blocking, Blocking::UntilComplete),
        clEnqueueSVMMap(it) => (it.blocking, Blocking::UntilComplete),
        clEnqueueSVMMemcpy(it) => (it.blocking, Blocking::UntilComplete),
        clEnqueueMemcpyINTEL(it) => (it.blocking, Blocking::UntilComplete),
        _ => return Blocking::No,
    };
    if flag.0 == 0 { Blocking::No } else { how }
}
