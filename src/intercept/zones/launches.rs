//! Puts our kernels around an application's launch: digests before and after it, and an inspection.

use super::guard::{Guard, Whole, Zones};
use super::kit::Destination;
use super::own::{Own, Patience};
use super::pages::{self, REGIONS, Slot};
use super::read_only::{self, Compared};
use super::tools::{self, Tools};
use super::verdicts::{self, Inspection};
use crate::api::types::EventOut;
use crate::api::{Arguments, Handle};
use crate::intercept::call::{Call, Ended, Explained, Outgoing};
use crate::intercept::handles::Known;
use crate::intercept::ordering::{Bound, Launch};
use crate::intercept::{reading, record};
use crate::objects::{Identity, Stamp};
use crate::order::{Awaited, Command, Issuer, Ledger};
use crate::report::tally::Coverage;
use crate::rules::memory::Operand;
use crate::spec::Object;
use std::cell::Cell;
use std::sync::Arc;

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
    let compared =
        if own_waits.is_some() { read_only::to_compare(call, command, launch) } else { Vec::new() };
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

/// Each allocation once, under the first argument that has it.
fn guarded_arguments(launch: &Launch) -> (Vec<Operand>, Vec<Arc<Zones>>) {
    let (mut operands, mut all_zones): (Vec<Operand>, Vec<Arc<Zones>>) = (Vec::new(), Vec::new());
    for &(index, ref bound) in launch.writable_arguments() {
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
