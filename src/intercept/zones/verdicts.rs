//! The inspections in flight, and the reading of their verdicts.

use super::guard::Zones;
use super::own::{Own, Patience, State};
use super::pages::{Reading, Slot};
use super::tools::Tools;
use crate::driver::quietly;
use crate::intercept::ordering::{self, Learnt, report_of_earlier_call};
use crate::objects::Point;
use crate::order::{Awaited, Issuer, Ledger, Outlook, Store};
use crate::os::{self, BriefLock, PerProcess};
use crate::report::tally::Coverage;
use crate::rules::memory::{Launch, Operand};
use crate::state::PROCESS;
use std::collections::VecDeque;
use std::sync::Arc;

/// How many of a lane's inspections are taken out at a time.
const BATCH: usize = 256;

pub struct Inspection {
    pub issuer: Arc<Issuer>,
    pub global: [usize; 3],
    pub launch: Point,
    /// A launch with many arguments has several.
    pub is_last: bool,
    pub operands: Vec<Operand>,
    pub compared: Vec<(Operand, Store)>,
    /// The driver keeps a buffer for its commands, and no shared allocation.
    pub kept: Vec<Arc<Zones>>,
    pub event: Arc<Own>,
    pub slot: Slot,
    pub tools: Arc<Tools>,
}

/// By their launch's lane, and in the order of its number.
type Lanes = Vec<VecDeque<Inspection>>;

static PENDING: PerProcess<BriefLock<Lanes>> = PerProcess::new();

/// `None` too if there has never been an inspection.
fn with_pending<R>(work: impl FnOnce(&mut Lanes) -> R) -> Option<R> {
    Some(work(&mut *PENDING.get()?.lock()?))
}

pub fn expect(inspection: Inspection) {
    PENDING.get_or_make(BriefLock::default);
    let mut homeless = Some(inspection);
    with_pending(|lanes| {
        let Some(Point { lane, number }) = homeless.as_ref().map(|it| it.launch) else { return };
        if lanes.len() <= lane {
            lanes.resize_with(lane + 1, VecDeque::new);
        }
        let pending = &mut lanes[lane];
        if pending.try_reserve(1).is_ok()
            && let Some(inspection) = homeless.take()
        {
            pending.insert(pending.partition_point(|it| it.launch.number <= number), inspection);
        }
    });
    if let Some(inspection) = homeless {
        inspection.leave_running();
    }
}

/// The events of the inspections that follow the launches in a wait list.
pub fn inspections_of(waits: &[Awaited]) -> Vec<Arc<Own>> {
    let mut events = Vec::new();
    for awaited in waits {
        let Awaited::Command { stamp, .. } = awaited else { continue };
        with_pending(|lanes| {
            let Some(pending) = lanes.get(stamp.point.lane) else { return };
            let first = pending.partition_point(|it| it.launch.number < stamp.point.number);
            let own = pending.range(first..).take_while(|it| it.launch == stamp.point);
            events.extend(own.map(|it| it.event.clone()));
        });
    }
    events
}

/// Those of the launches that the application knows to be complete.
pub fn collect_due(learnt: Learnt) {
    let has_any = with_pending(|lanes| lanes.iter().any(|pending| !pending.is_empty()));
    if has_any != Some(true) || ordering::is_in_callback() {
        return;
    }
    let state = Ledger::with(|ledger| (ledger.complete_by_lane(), ledger.outlook()));
    let Some((complete, outlook)) = state else { return };
    let patience = match outlook {
        _ if learnt != Learnt::ByWaiting || ordering::may_callback_hold_up_driver() => Patience::WithoutFlush,
        Outlook::MayNeedHost => Patience::WithoutFlush,
        // Another kernel may take all of the device until the host signals it.
        Outlook::Busy => Patience::Limited,
        Outlook::Idle => Patience::Unlimited,
    };
    for (lane, number) in complete.into_iter().enumerate() {
        collect(Point { lane, number }, patience);
    }
}

/// Those that happen to be complete.
pub fn collect_complete() {
    if ordering::is_in_callback() {
        return;
    }
    for lane in 0..with_pending(|lanes| lanes.len()).unwrap_or(0) {
        collect(Point { lane, number: u64::MAX }, Patience::None);
    }
}

/// A lane's inspections up to `last`, or to the first that does not complete.
fn collect(last: Point, patience: Patience) {
    loop {
        let mut batch = with_pending(|lanes| take_batch(lanes, last)).flatten().unwrap_or_default();
        let is_all = batch.len() < BATCH;
        let mut complete = Vec::new();
        while let Some(inspection) = batch.pop_front() {
            match quietly(|| inspection.tools.wait(&inspection.event, patience)) {
                State::Complete => complete.push(inspection),
                State::Failed => inspection.give_up(),
                State::Pending | State::Stalled => {
                    batch.push_front(inspection);
                    break;
                }
            }
        }
        let is_held_up = !batch.is_empty();
        batch.into_iter().rev().for_each(expect);
        for same_page in complete.chunk_by(|one, other| Arc::ptr_eq(&one.slot.page, &other.slot.page)) {
            read(same_page, patience.max(Patience::Limited));
        }
        if is_all || is_held_up {
            return;
        }
    }
}

fn take_batch(lanes: &mut Lanes, last: Point) -> Option<VecDeque<Inspection>> {
    let pending = lanes.get_mut(last.lane)?;
    let count = pending.partition_point(|it| it.launch.number <= last.number).min(BATCH);
    let mut batch = VecDeque::new();
    batch.try_reserve_exact(count).ok()?;
    batch.extend(pending.drain(..count));
    Some(batch)
}

/// They are complete, and their slots are in one page.
fn read(inspections: &[Inspection], patience: Patience) {
    let indices = || inspections.iter().map(|inspection| inspection.slot.index);
    let (Some(first), Some(last)) = (indices().min(), indices().max()) else { return };
    let mut fetched = None;
    for inspection in inspections {
        let Inspection { slot, tools, .. } = inspection;
        let fetch = || quietly(|| slot.page.fetch(tools, first..last + 1, patience));
        let from_copy = || Some(fetched.get_or_insert_with(fetch).as_ref()?[slot.index - first]);
        match slot.read_in_place().or_else(from_copy) {
            Some(reading) => inspection.conclude(&reading),
            None => inspection.give_up(),
        }
    }
}

impl Inspection {
    fn conclude(&self, reading: &Reading) {
        if self.is_last {
            PROCESS.reporter.count(Coverage::InspectionRead);
        }
        let is_undisturbed = self.end_watches();
        if reading.is_clean() {
            return;
        }
        self.slot.spoil();
        let Some((kernel, signature)) = &self.issuer.kernel else { return };
        let launch = Launch { kernel: *kernel, signature, global: self.global };
        for (index, operand) in self.operands.iter().enumerate() {
            if let Some(damage) = reading.damage(index, operand.size) {
                report_of_earlier_call(&self.issuer, launch.out_of_bounds(operand, &damage));
            }
        }
        for (index, (operand, _)) in self.compared.iter().enumerate() {
            if is_undisturbed[index] && reading.has_digest_changed(index) {
                report_of_earlier_call(&self.issuer, launch.read_only_written(operand));
            }
        }
    }

    fn end_watches(&self) -> Vec<bool> {
        let end =
            |&(_, store): &(Operand, Store)| Ledger::with(|ledger| ledger.end_watch(store, self.launch));
        self.compared.iter().map(|compared| end(compared) == Some(true)).collect()
    }

    fn give_up(&self) {
        self.slot.spoil();
        self.end_watches();
    }

    /// We will not learn when it has ended, so the shared memory that it uses is never freed.
    fn leave_running(mut self) {
        self.give_up();
        if !self.kept.is_empty() {
            os::keep(Box::new(std::mem::take(&mut self.kept)));
        }
    }
}

/// Those of a context that the application is done with.
pub fn abandon(tools: &Arc<Tools>) {
    let mut abandoned = Vec::new();
    with_pending(|lanes| {
        for pending in lanes.iter_mut() {
            let is_its = |inspection: &Inspection| Arc::ptr_eq(&inspection.tools, tools);
            if pending.iter().any(is_its) {
                let (its, others): (VecDeque<_>, _) = std::mem::take(pending).into_iter().partition(is_its);
                *pending = others;
                abandoned.push(its);
            }
        }
    });
    for inspection in abandoned.into_iter().flatten() {
        let has_ended = quietly(|| inspection.event.wait(Patience::None)) != State::Pending;
        match inspection.slot.read_in_place().filter(|_| has_ended) {
            Some(reading) => inspection.conclude(&reading),
            None if has_ended => inspection.give_up(),
            None => inspection.leave_running(),
        }
    }
}

/// The driver may be gone, so only the verdicts in host memory are read, and nothing is released.
pub fn report_at_exit() {
    let lanes = os::keep(Box::new(with_pending(std::mem::take).unwrap_or_default()));
    for inspection in lanes.iter().flatten() {
        if let Some(reading) = inspection.slot.read_in_place() {
            inspection.conclude(&reading);
        }
    }
}
