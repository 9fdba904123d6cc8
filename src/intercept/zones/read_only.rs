//! Chooses the read-only buffers that are hashed before and after a launch.

use super::pages::DIGESTS_PER_SLOT;
use crate::api::Handle;
use crate::intercept::call::Call;
use crate::intercept::ordering::{Bound, Launch, is_in_callback, store_of, whole_span};
use crate::objects::{Facts, Memory, Registry};
use crate::order::{Command, Ledger, Outlook, Store};
use crate::rules::memory::Operand;
use crate::spec::Object;
use cl_sys::{CL_MEM_READ_ONLY, CL_MEM_USE_HOST_PTR};
use std::ops::Range;

/// A kernel's read-only buffers are compared in this many launches, and then ever more rarely.
const FIRST_LAUNCHES: u64 = 8;
/// Hashing a larger buffer may take longer than the kernel, so after its first turn it waits this long.
const LARGE_BUFFER: usize = 16 << 20;
const LARGE_BUFFERS_PAUSE: u64 = 1024;

/// A read-only buffer that the kernel could write.
pub struct Compared {
    pub operand: Operand,
    pub buffer: Handle,
    pub store: Store,
    pub uses_host_memory: bool,
}

/// Those that are to be compared this time.
pub fn to_compare(call: &Call<'_>, command: &Command, launch: &Launch) -> Vec<Compared> {
    let has_read_only_buffer =
        |(_, bound): &(u32, Bound)| matches!(bound, Bound::Object(_, it) if is_comparable(it, true));
    if !launch.writable_arguments().any(has_read_only_buffer) {
        return Vec::new();
    }
    // The first digest stays in the queue if the launch fails, so it must not wait for the host.
    if command.is_opaque || Ledger::with(|ledger| ledger.is_held_back_by_wait_list(command)) != Some(false) {
        return Vec::new();
    }
    // With an event, the application may learn that it can free its host memory before our digest has run.
    // And a failed launch must wait for the digest, which a user event could hold up.
    let may_read_host_memory = command.waits_for_whole_queue
        && call.decoded.event.is_null()
        && !is_in_callback()
        && Ledger::with(Ledger::outlook).is_some_and(|outlook| outlook != Outlook::MayNeedHost);
    let mut kernels_launches = None;
    let mut compared = Vec::new();
    for &(index, ref bound) in launch.writable_arguments() {
        let Bound::Object(buffer, facts) = bound else { continue };
        if !is_comparable(facts, may_read_host_memory) || is_aliased(launch, index, facts) {
            continue;
        }
        let size = facts.memory().map_or(0, |memory| memory.size);
        let of_kernel = *kernels_launches.get_or_insert_with(|| count_launch(launch.handle));
        if is_turn(of_kernel, count_launch(*buffer), size) && compared.len() < DIGESTS_PER_SLOT {
            let operand = Operand { index, object: facts.identity, size, created: facts.created, offset: 0 };
            compared.push(Compared {
                operand,
                buffer: *buffer,
                store: store_of(facts),
                uses_host_memory: facts.memory().and_then(Memory::host_memory).is_some(),
            });
        }
    }
    compared
}

fn is_comparable(buffer: &Facts, may_read_host_memory: bool) -> bool {
    let Some(memory) = buffer.memory().filter(|_| buffer.kind() == Object::Buffer) else { return false };
    let uses_host_memory = memory.flags & CL_MEM_USE_HOST_PTR != 0;
    memory.size > 0 && memory.flags & CL_MEM_READ_ONLY != 0 && (may_read_host_memory || !uses_host_memory)
}

/// Whether an earlier argument is the same buffer, or another may be written and shares bytes with it.
fn is_aliased(launch: &Launch, index: u32, buffer: &Facts) -> bool {
    let own = buffer.memory().and_then(Memory::host_memory);
    let uses_host_memory_in =
        |other: Range<usize>| own.as_ref().is_some_and(|own| own.start < other.end && other.start < own.end);
    launch.writable_arguments().any(|&(other_index, ref other)| match other {
        Bound::Object(_, other) if other.identity == buffer.identity => other_index < index,
        Bound::Object(_, other) => {
            let is_writable = other.memory().is_none_or(|memory| memory.flags & CL_MEM_READ_ONLY == 0);
            let shares_owner = store_of(other) == store_of(buffer) && !are_disjoint(other, buffer);
            let shares_host = other.memory().and_then(Memory::host_memory).is_some_and(uses_host_memory_in);
            is_writable && (shares_owner || shares_host)
        }
        Bound::Pointer { allocation, .. } => {
            uses_host_memory_in(allocation.address..allocation.address + allocation.size)
        }
        Bound::UnknownObject | Bound::UnknownPointer => uses_host_memory_in(0..usize::MAX),
    })
}

fn are_disjoint(one: &Facts, other: &Facts) -> bool {
    let span = |object: &Facts| object.memory().and_then(whole_span);
    span(one).zip(span(other)).is_some_and(|(one, other)| !one.meets(&other.hull()))
}

/// Of a kernel, or with a buffer. Gives their number.
fn count_launch(object: Handle) -> u64 {
    let count = Registry::of_process().with_entry(object.address(), |entry| {
        entry.risky_launches += 1;
        entry.risky_launches
    });
    count.unwrap_or(0)
}

/// Whether to compare a buffer of that size, given how many launches the kernel and the buffer have had.
fn is_turn(of_kernel: u64, of_buffer: u64, size: usize) -> bool {
    let is_large = size > LARGE_BUFFER;
    let is_sampled =
        |count: u64| count.is_power_of_two() && (!is_large || count == 1 || count >= LARGE_BUFFERS_PAUSE);
    is_sampled(of_kernel) || is_sampled(of_buffer) || (!is_large && of_kernel <= FIRST_LAUNCHES)
}

#[test]
fn a_large_buffer_is_compared_at_first_and_then_seldom() {
    let turns = |size| (1..=2000).filter(|&count| is_turn(count, count, size)).collect::<Vec<_>>();
    assert_eq!(turns(4096), [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64, 128, 256, 512, 1024]);
    assert_eq!(turns(1 << 30), [1, 1024]);
}
