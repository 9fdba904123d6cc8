//! Puts our kernels around an application's launch: digests before and after it, and an inspection.

use super::guard::{Guard, Whole, Zones};
use super::kit::Destination;
use super::own::{Own, Patience};
use super::pages::{self, DIGESTS_PER_SLOT, REGIONS, Slot};
use super::tools::{self, Tools};
use super::verdicts::{self, Inspection};
use crate::api::types::EventOut;
use crate::api::{Arguments, Handle};
use crate::intercept::call::{Call, Ended, Explained, Outgoing};
use crate::intercept::handles::Known;
use crate::intercept::ordering::{Bound, Launch, is_in_callback, store_of, whole_span};
use crate::intercept::{reading, record};
use crate::objects::{Facts, Identity, Memory, Registry, Stamp};
use crate::order::{Awaited, Command, Issuer, Ledger, Outlook, Store};
use crate::report::tally::Coverage;
use crate::rules::memory::Operand;
use crate::spec::Object;
use cl_sys::{CL_MEM_READ_ONLY, CL_MEM_USE_HOST_PTR};
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

/// A kernel's read-only buffers are compared in this many launches, and then ever more rarely.
const FIRST_LAUNCHES: u64 = 8;
/// Hashing a larger buffer may take longer than the kernel, so after its first turn it waits this long.
const LARGE_BUFFER: usize = 16 << 20;
const LARGE_BUFFERS_PAUSE: u64 = 1024;

/// A read-only buffer that the kernel could write.
struct Compared {
    operand: Operand,
    buffer: Handle,
    store: Store,
    uses_host_memory: bool,
}

pub struct Plan {
    issuer: Arc<Issuer>,
    global: [usize; 3],
    is_in_order: bool,
    announced_after: u64,
    operands: Vec<Operand>,
    /// One for each operand.
    zones: Vec<Arc<Zones>>,
    compared: Vec<Compared>,
    /// These two are `None` if nothing can be enqueued.
    tools: Option<Arc<Tools>>,
    slot: Option<Slot>,
    /// The launch's event, if we need one and the application does not.
    own_event: Box<Cell<Handle>>,
    first_digests: Vec<Own>,
    /// The inspections that the launch waits for.
    awaited: Vec<Arc<Own>>,
}

/// `None` if the launch has nothing to check.
pub unsafe fn prepare(
    call: &Call<'_>,
    outgoing: &mut Outgoing,
    known: &Known,
    command: &Command,
    launch: &Launch,
) -> Option<Plan> {
    let (operands, zones) = guarded_arguments(launch);
    // SAFETY: the module's contract.
    let own_waits = unsafe { sound_wait_list(call, command) };
    let compared = if own_waits.is_some() { read_only_arguments(call, command, launch) } else { Vec::new() };
    if operands.is_empty() && compared.is_empty() {
        return None;
    }
    let mut plan = Plan {
        issuer: command.issuer.clone(),
        global: launch.global,
        announced_after: command.announced_after,
        is_in_order: command.waits_for_whole_queue,
        operands,
        zones,
        compared,
        tools: tools::existing(known.first()?.context?).filter(|tools| tools.kit().is_some()),
        slot: None,
        own_event: Box::new(Cell::new(Handle::NULL)),
        first_digests: Vec::new(),
        awaited: Vec::new(),
    };
    plan.slot = plan.take_slot();
    if let Some(own_waits) = own_waits {
        plan.start_digests(Destination { queue: call.decoded.handle(), waits: &own_waits });
        // Or their inspections might blame them for what this launch writes.
        plan.awaited.extend(verdicts::inspections_of(&command.waits));
        plan.extend_wait_list(outgoing, own_waits);
    }
    if !plan.is_in_order && call.decoded.event.is_null() {
        edit(outgoing, |_, _, event| *event = EventOut(plan.own_event.as_ptr()));
    }
    Some(plan)
}

/// Gives `change` the length and the start of a launch's wait list, and the place for its event.
fn edit(outgoing: &mut Outgoing, change: impl FnOnce(&mut u32, &mut *const Handle, &mut EventOut)) {
    match &mut outgoing.arguments {
        Arguments::clEnqueueNDRangeKernel(it) => change(&mut it.num_events.0, &mut it.waits.0, &mut it.event),
        Arguments::clEnqueueTask(it) => change(&mut it.num_events.0, &mut it.waits.0, &mut it.event),
        _ => {}
    }
}

/// `None` for a call that may be wrong, which the driver must see as it is.
unsafe fn sound_wait_list(call: &Call<'_>, command: &Command) -> Option<Vec<Handle>> {
    let (list, length) = (call.decoded.list, call.decoded.list_length);
    let has_unknown_event = command.waits.iter().any(|awaited| matches!(awaited, Awaited::Unknown));
    if call.explained() != Explained::No || list.is_null() != (length == 0) || has_unknown_event {
        return None;
    }
    // SAFETY: the module's contract.
    unsafe { reading::list("waits", list, length) }.collect::<Result<_, _>>().ok()
}

fn writable_arguments(launch: &Launch) -> impl Iterator<Item = &(u32, Bound)> {
    launch.arguments.iter().filter(|(index, _)| !launch.is_declared_read_only(*index))
}

/// Each allocation once, under the first argument that has it.
fn guarded_arguments(launch: &Launch) -> (Vec<Operand>, Vec<Arc<Zones>>) {
    let (mut operands, mut all_zones): (Vec<Operand>, Vec<Arc<Zones>>) = (Vec::new(), Vec::new());
    for &(index, ref bound) in writable_arguments(launch) {
        let Some((address, object, offset)) = owner_of(bound) else { continue };
        let Some(zones) = Guard::at(address).and_then(|guard| guard.zones().cloned()) else { continue };
        if operands.iter().all(|operand| operand.object != object) {
            operands.push(Operand { index, object, size: zones.size, created: zones.created, offset });
            all_zones.push(zones);
        }
    }
    (operands, all_zones)
}

/// The address that an argument's guard has, whose bytes it names, and where in them it starts.
fn owner_of(bound: &Bound) -> Option<(usize, Identity, usize)> {
    match bound {
        Bound::Object(handle, buffer) if buffer.kind() == Object::Buffer => {
            let memory = buffer.memory()?;
            Some((handle.address(), memory.owner.unwrap_or(buffer.identity), memory.origin))
        }
        Bound::Pointer { allocation, offset } => Some((allocation.address, allocation.identity, *offset)),
        _ => None,
    }
}

/// Those that are to be compared this time.
fn read_only_arguments(call: &Call<'_>, command: &Command, launch: &Launch) -> Vec<Compared> {
    let has_read_only_buffer =
        |(_, bound): &(u32, Bound)| matches!(bound, Bound::Object(_, it) if is_comparable(it, true));
    if !writable_arguments(launch).any(has_read_only_buffer) {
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
    for &(index, ref bound) in writable_arguments(launch) {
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
    writable_arguments(launch).any(|&(other_index, ref other)| match other {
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

impl Plan {
    fn take_slot(&self) -> Option<Slot> {
        let (tools, queue) = (self.tools.as_ref()?, self.issuer.queue);
        pages::free_slot(tools, queue).or_else(|| {
            // A program that never waits gets its verdicts here, and its pages back.
            verdicts::collect_complete();
            pages::slot_of_new_page(tools, queue)
        })
    }

    /// Gives their events. `None` unless all have been enqueued.
    fn digests(&self, to: Destination<'_>, sign: i32) -> Option<Vec<Own>> {
        let (kit, slot) = (self.tools.as_ref()?.kit()?, self.slot.as_ref()?);
        let digest =
            |(index, it): (usize, &Compared)| kit.digest(to, (it.buffer, it.operand.size), slot, index, sign);
        self.compared.iter().enumerate().map(digest).collect()
    }

    fn give_up_digests(&mut self) {
        if let Some(slot) = self.slot.as_ref().filter(|_| !self.compared.is_empty()) {
            slot.spoil();
        }
        self.compared.clear();
    }

    /// After a failed launch, the application may free the host memory that a digest reads.
    fn withdraw(mut self) {
        if let Some(tools) =
            self.tools.as_ref().filter(|_| self.compared.iter().any(|it| it.uses_host_memory))
        {
            self.first_digests.iter().for_each(|digest| _ = tools.wait(digest, Patience::Limited));
        }
        self.give_up_digests();
    }

    fn start_digests(&mut self, to: Destination<'_>) {
        match self.digests(to, 1) {
            Some(events) => self.first_digests = events,
            None => self.give_up_digests(),
        }
    }

    fn extend_wait_list(&self, outgoing: &mut Outgoing, mut waits: Vec<Handle>) {
        let digests = if self.is_in_order { &[] } else { self.first_digests.as_slice() };
        if self.awaited.is_empty() && digests.is_empty() {
            return;
        }
        waits.extend(digests.iter().map(|event| event.handle));
        waits.extend(self.awaited.iter().map(|event| event.handle));
        let (new_length, new_list) = (waits.len() as u32, outgoing.keep(waits));
        edit(outgoing, |length, list, _| (*length, *list) = (new_length, new_list));
    }

    /// `waits` has the launch's event, if its queue is out of order.
    fn inspect(&mut self, queue: Handle, mut waits: Vec<Handle>, stamp: &Stamp) -> Option<()> {
        let digests = self.digests(Destination { queue, waits: &waits }, -1);
        if digests.is_none() {
            self.give_up_digests();
        }
        if !self.is_in_order {
            waits.extend(digests.iter().flatten().map(|event| event.handle));
        }
        let tools = self.tools.clone()?;
        let rounds = self.operands.len().div_ceil(REGIONS).max(1);
        for round in 0..rounds {
            let share = round * REGIONS..self.operands.len().min((round + 1) * REGIONS);
            let slot = self.slot.take().or_else(|| self.take_slot())?;
            let zones = &self.zones[share.clone()];
            let Some(event) = tools.kit()?.inspect(Destination { queue, waits: &waits }, zones, Some(&slot))
            else {
                slot.spoil();
                return None;
            };
            let compared: Vec<_> = self.compared.drain(..).map(|it| (it.operand, it.store)).collect();
            for &(_, store) in &compared {
                Ledger::with(|ledger| ledger.watch(store, stamp, self.announced_after, self.issuer.thread));
            }
            verdicts::expect(Inspection {
                issuer: self.issuer.clone(),
                global: self.global,
                launch: stamp.point,
                is_last: round + 1 == rounds,
                operands: self.operands[share].to_vec(),
                compared,
                kept: zones.iter().filter(|it| matches!(it.whole, Whole::Shared(_))).cloned().collect(),
                event: Arc::new(event),
                slot,
                tools: tools.clone(),
            });
        }
        Some(())
    }
}

/// After the driver has seen the launch. `stamp` is its place, if it was enqueued.
pub unsafe fn follow(call: &Call<'_>, ended: &Ended, mut plan: Plan, stamp: Option<&Stamp>) {
    if !ended.succeeded() {
        return plan.withdraw();
    }
    call.process.reporter.count(Coverage::InspectionDue);
    // SAFETY: the module's contract, and the driver has written its event there or nothing.
    let (own_event, applications) = unsafe {
        (Own::new(call.route.next, Object::Event, plan.own_event.get()), record::new_event(call, ended))
    };
    let event = own_event.as_ref().map(|event| event.handle).or(applications);
    let waits = Vec::from_iter(event.filter(|_| !plan.is_in_order));
    if stamp.and_then(|stamp| plan.inspect(call.decoded.handle(), waits, stamp)).is_none() {
        plan.give_up_digests();
    }
}

#[test]
fn a_large_buffer_is_compared_at_first_and_then_seldom() {
    let turns = |size| (1..=2000).filter(|&count| is_turn(count, count, size)).collect::<Vec<_>>();
    assert_eq!(turns(4096), [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64, 128, 256, 512, 1024]);
    assert_eq!(turns(1 << 30), [1, 1024]);
}
