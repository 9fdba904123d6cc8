//! The findings of `ordering`: races, maps, host memory, waits, and kernels that threads share.

use super::catalog::*;
use super::memory;
use crate::event::{Finding, Severity};
use crate::objects::{Clash, Identity, Overwrite, Signature};
use crate::order::{Issuer, Mistake, Race, Source, Store, Use};
use crate::spec::{Object, Status};
use crate::stack::StackId;
use std::ops::Range;

pub fn finding(mistake: &Mistake) -> Finding {
    match mistake {
        Mistake::Race(race) => unordered(race),
        Mistake::OrderedByBlockingWrite(race) => after_blocking_write(race),
        Mistake::UseWhileMapped(race) => use_while_mapped(race),
        Mistake::MapOverlap(race) => map_overlap(race),
        Mistake::NotMapped { object, pointer, nearest } => not_mapped(*object, *pointer, nearest.as_ref()),
        Mistake::ReleasedWhileMapped { map, count } => released_while_mapped(map, *count),
        Mistake::ReadNotAwaited(read) => READ_NOT_AWAITED.found(format!(
            "the program never waited for this non-blocking read, or for a later command of {}",
            read.queue
        )),
        Mistake::UnflushedDependency { waiter, event, queue, created } => {
            let message = format!(
                "{} waits for {event} of {queue}, which was never flushed. It needs clFlush({queue}) before this wait",
                command(waiter)
            );
            let finding = MISSING_FLUSH.found(message);
            finding.related_to("waiting command", waiter.place).related_to("unflushed command", *created)
        }
        Mistake::UnflushedPoll { event, queue, created, polled, is_loop } => {
            Finding { place: *polled, ..unflushed_poll(*event, *queue, *is_loop) }
                .related_to("unflushed command", *created)
        }
        Mistake::AbandonedUserEvent { event, waiter } => {
            let message =
                format!("{event} is a user event that was never set, and {} waits for it", command(waiter));
            USER_EVENT_ABANDONED.found(message).related_to("waiting command", waiter.place)
        }
        Mistake::UnwrittenRead(read) => memory::unwritten_read(read),
    }
}

/// A single poll may be followed by a wait whenever it finds the command incomplete.
fn unflushed_poll(event: Identity, queue: Identity, is_loop: bool) -> Finding {
    let fault = format!("{event} is polled, and {queue} was never flushed");
    if is_loop {
        return MISSING_FLUSH.found(format!("{fault}. It needs clFlush({queue}) first"));
    }
    let message =
        format!("{fault}. It was complete at once; if this is a loop, it needs clFlush({queue}) first");
    Finding { severity: Severity::Note, ..MISSING_FLUSH.found(message) }
}

/// `clEnqueueReadBuffer on queue#1`, or `clEnqueueTask of kernel#2 "blur" on queue#1`.
fn command(issuer: &Issuer) -> String {
    match &issuer.kernel {
        Some((kernel, signature)) => {
            format!("{} of {} on {}", issuer.function, kernel_name(*kernel, signature), issuer.queue)
        }
        None => format!("{} on {}", issuer.function, issuer.queue),
    }
}

pub fn kernel_name(kernel: Identity, signature: &Signature) -> String {
    if signature.name.is_empty() { kernel.to_string() } else { format!("{kernel} \"{}\"", signature.name) }
}

/// `clEnqueueWriteBuffer on queue#1 writes buffer#3`, with a kernel's argument.
pub(super) fn doing(by: &Use) -> String {
    let object = by.touch.object.map_or("host memory".into(), |object| object.to_string());
    let (Some(index), Some((_, signature))) = (by.touch.argument, &by.issuer.kernel) else {
        let verb = if by.touch.writes() { "writes" } else { "reads" };
        return format!("{} {verb} {object}", command(&by.issuer));
    };
    let verb = if by.touch.writes() { "may write" } else { "reads" };
    let argument = signature.argument(index);
    format!("{} {verb} {object} ({})", command(&by.issuer), argument.trim_end_matches(','))
}

/// Where two uses meet. Which bytes a kernel touches is not known.
fn shared_bytes(race: &Race) -> String {
    let is_image = matches!(race.later.touch.store, Store::Owner(owner) if owner.kind == Object::Image);
    let is_known = !is_image && race.earlier.touch.argument.is_none() && race.later.touch.argument.is_none();
    let is_same_object = race.earlier.touch.object == race.later.touch.object;
    let Range { start, end } = race.bytes;
    let has_gaps = race.earlier.touch.span.row_count() > 1 || race.later.touch.span.row_count() > 1;
    match race.later.touch.store {
        Store::Host if has_gaps => format!(" The first byte that they share is at {start:#x}."),
        Store::Host => format!(" They share {} bytes at {start:#x}.", end - start),
        Store::Owner(owner) if is_known && has_gaps => {
            format!(" The first byte that they share is byte {start} of {owner}.")
        }
        Store::Owner(owner) if is_known => {
            format!(" They share bytes {start} to {} of {owner}.", end - 1)
        }
        Store::Owner(_) if is_same_object => String::new(),
        Store::Owner(owner) => format!(" They share bytes of {owner}."),
    }
}

fn unordered(race: &Race) -> Finding {
    let Race { earlier, later, .. } = race;
    let remedy = match earlier.event {
        Some(event) => format!("put the earlier command's event, {event}, in this one's wait list"),
        None => "ask for the earlier command's event, and put it in this one's wait list".into(),
    };
    let missing = if earlier.issuer.queue == later.issuer.queue {
        format!("The queue is out of order: enqueue a barrier between them, or {remedy}")
    } else {
        format!("Nothing orders the two queues: {remedy}")
    };
    let rule = if later.touch.store == Store::Host { &HOST_RACE } else { &RACE };
    let message =
        format!("{}, while the earlier {}.{} {missing}", doing(later), doing(earlier), shared_bytes(race));
    rule.found(message).weakened_if(!race.is_certain()).related_to("earlier command", earlier.issuer.place)
}

fn after_blocking_write(race: &Race) -> Finding {
    let (write, later) = (&race.earlier.issuer, doing(&race.later));
    let message = format!("{later}, and only the return of the blocking {} orders them", command(write));
    BLOCKING_WRITE.found(message).related_to("written", write.place)
}

/// `buffer#3 is mapped for writing`.
fn mapped(map: &Use) -> String {
    let object = map.touch.object.map_or(String::new(), |object| object.to_string());
    format!("{object} is mapped for {}", if map.touch.writes() { "writing" } else { "reading" })
}

fn use_while_mapped(race: &Race) -> Finding {
    let message = format!("{}, while {}.{}", doing(&race.later), mapped(&race.earlier), shared_bytes(race));
    let finding = USE_WHILE_MAPPED.found(message.trim_end_matches('.')).weakened_if(!race.is_certain());
    finding.related_to("mapped", race.earlier.issuer.place)
}

fn map_overlap(race: &Race) -> Finding {
    let message =
        format!("{}, while {} already.{}", mapped(&race.later), mapped(&race.earlier), shared_bytes(race));
    let both_write = race.earlier.touch.writes() && race.later.touch.writes();
    let finding = MAP_OVERLAP.found(message.trim_end_matches('.')).weakened_if(!both_write);
    finding.rejected_with(Status::INVALID_OPERATION).related_to("mapped", race.earlier.issuer.place)
}

fn not_mapped(object: Identity, pointer: usize, nearest: Option<&(usize, Use)>) -> Finding {
    let Some((mapped, map)) = nearest else {
        return NOT_MAPPED.found(format!("{pointer:#x} is not mapped from {object}, and nothing else is"));
    };
    let side = if pointer > *mapped { "after" } else { "before" };
    let distance = pointer.abs_diff(*mapped);
    let message =
        format!("{pointer:#x} is not mapped from {object}; it is {distance} bytes {side} a pointer that is");
    NOT_MAPPED.found(message).related_to("mapped", map.issuer.place)
}

fn released_while_mapped(map: &Use, count: usize) -> Finding {
    let times = if count > 1 { format!(", {count} times") } else { String::new() };
    let message = format!("this is its last release, and {}{times}", mapped(map));
    RELEASED_WHILE_MAPPED.found(message).related_to("mapped", map.issuer.place)
}

/// `is_readable` is whether the memory is still there.
pub fn source_changed(source: &Source, is_readable: bool) -> Finding {
    let bytes = source.span.hull();
    let fate = if is_readable { "changed, or were freed," } else { "were freed" };
    let message = format!(
        "the {} bytes of host memory at {:#x} {fate} before the program could know that this non-blocking write was complete",
        bytes.len(),
        bytes.start
    );
    SOURCE_CHANGED.found(message).weakened_if(source.was_held_back)
}

pub fn blocking_in_callback(function: &str, registered: Option<StackId>) -> Finding {
    let finding = BLOCKING_IN_CALLBACK.found(format!("{function} blocks, and is called from a callback"));
    finding.rejected_with(Status::INVALID_OPERATION).related_to("callback set", registered)
}

pub fn kernel_shared(kernel: Identity, signature: &Signature, clash: Clash) -> Finding {
    let doing = if clash == Clash::Setting { "setting an argument of" } else { "launching" };
    KERNEL_SHARED
        .found(format!("another thread is {doing} {} at this moment", kernel_name(kernel, signature)))
}

pub fn argument_overwritten(signature: &Signature, overwrite: Overwrite) -> Finding {
    let argument = signature.argument(overwrite.index);
    let message =
        format!("{argument} was set by this thread, and then by another thread, whose value the launch uses");
    ARGUMENT_OVERWRITTEN.found(message).related_to("overwritten", overwrite.place)
}
