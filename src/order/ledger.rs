//! Tells each part of the books what a call means to it.

use super::contents::Contents;
use super::flushes::{Flushes, Named, Poll};
use super::host_memory::HostMemory;
use super::mappings::Mappings;
use super::races::{Placed, Races};
use super::timeline::{LastPerLane, Timeline};
use super::user_events::UserEvents;
use super::{Awaited, Blocking, Command, MapStep, Mistake, Source, Span, Store, Touch};
use crate::objects::{Gate, Identity, Point, Stamp};
use crate::os::{BriefLock, PerProcess};

#[derive(Default)]
pub struct Ledger {
    timeline: Timeline,
    user_events: UserEvents,
    races: Races,
    mappings: Mappings,
    contents: Contents,
    flushes: Flushes,
    host_memory: HostMemory,
    opaque: LastPerLane<()>,
    /// The commands that have been announced, and are still in the driver's hands.
    in_driver: usize,
}

/// What came of a command that the driver has accepted.
pub struct Enqueued {
    pub stamp: Stamp,
    pub mistakes: Vec<Mistake>,
    /// Host memory to take a digest of, for [`Ledger::set_digest`].
    pub source: Option<Span>,
    /// Its races cannot be told, since an opaque command is in flight.
    pub is_unchecked: bool,
}

/// Of the commands that the host does not know to be complete.
#[derive(PartialEq)]
pub enum Outlook {
    Idle,
    Busy,
    /// One may wait for a user event, or for what we cannot see.
    MayNeedHost,
}

/// The steps of a command.
impl Ledger {
    /// Runs `work` on the process's own. `None` if this thread is in here already.
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        static LEDGER: PerProcess<BriefLock<Ledger>> = PerProcess::new();
        Some(work(&mut *LEDGER.get_or_make(BriefLock::default).lock()?))
    }

    /// Before the driver, which may fail the command or never return from it.
    pub fn announce(&mut self, command: &mut Command) -> (Vec<Mistake>, Vec<Source>) {
        command.announced_after = self.timeline.last_number();
        self.in_driver += 1;
        self.contents.announce(command);
        self.user_events.note_waits(command);
        self.flushes.note_dependencies(command);
        let mut mistakes = Vec::from_iter(self.flushes.check_moving_on(command.issuer.queue));
        match command.map_step {
            Some(MapStep::Map) => mistakes.extend(self.check_mappings(command)),
            Some(MapStep::Unmap { store, object, pointer }) => {
                mistakes.extend(self.mappings.check_unmap(store, object, pointer));
            }
            None => {}
        }
        if command.blocking != Blocking::No {
            self.flushes.flush(command.issuer.queue);
            let awaited: Vec<Stamp> = self.timeline.awaited_by(command).cloned().collect();
            mistakes.extend(self.check_flushes(&awaited, command.issuer.thread));
        }
        (mistakes, self.host_memory.overwritten_by(command))
    }

    /// Whether an entry of its wait list may be waiting for a user event.
    pub fn is_held_back_by_wait_list(&self, command: &Command) -> bool {
        command.waits.iter().any(|awaited| match awaited {
            Awaited::Command { stamp, .. } => self.user_events.hold_back(stamp.gate),
            Awaited::User(_) | Awaited::Unknown => true,
        })
    }

    /// The driver has refused it.
    pub fn withdraw(&mut self, command: &Command) {
        self.leave_driver(command);
        self.user_events.withdraw_waits(command);
    }

    /// `pointer` is what a map has returned.
    pub fn enqueue(&mut self, command: &Command, event: Option<Identity>, pointer: usize) -> Enqueued {
        self.leave_driver(command);
        let mut mistakes = Vec::new();
        if command.map_step.is_none() {
            mistakes.extend(self.check_mappings(command));
        }
        // Another thread may have used the queue while this one was blocked.
        let was_overtaken =
            self.timeline.awaited_by(command).any(|it| it.point.number > command.announced_after);
        let last_awaited = if was_overtaken { command.announced_after } else { u64::MAX };
        let stamp = self.timeline.add(command);
        let new = Placed { command, stamp: &stamp, event };
        let is_unchecked = self.allow_for_opaque(new);
        let unmapped = self.change_mappings(new, pointer);
        let touches = if unmapped.is_some() { unmapped.as_slice() } else { &command.touches };
        let race = self.races.add(new, touches, &self.timeline, &self.user_events);
        // One mistake is one finding.
        mistakes.extend(race.filter(|_| mistakes.is_empty()));
        mistakes.extend(self.follow_contents(new, touches));
        self.host_memory.note_writes(new, pointer, &self.timeline);
        let source = if is_unchecked { None } else { self.watch_source(new) };
        match command.blocking {
            Blocking::No => self.flushes.add(&command.issuer, stamp.point),
            Blocking::UntilSourceIsFree => self.timeline.complete_up_to(&stamp.predecessors(), last_awaited),
            Blocking::UntilComplete => self.timeline.complete_up_to(&stamp, last_awaited),
        }
        Enqueued { stamp, mistakes, source, is_unchecked }
    }

    fn leave_driver(&mut self, command: &Command) {
        if command.announced_after != u64::MAX {
            self.in_driver -= 1;
            self.contents.leave_driver(command);
        }
    }

    /// A command that waits for a user event may run after any unmap.
    fn check_mappings(&self, command: &Command) -> Option<Mistake> {
        let mistake = self.mappings.check_use(command, &self.user_events)?;
        let may_run_later = self.user_events.hold_back(self.timeline.gate_of(command));
        (!may_run_later && !command.is_opaque).then_some(mistake)
    }

    /// While an opaque command is in flight, any command may be ordered with any other.
    fn allow_for_opaque(&mut self, new: Placed<'_>) -> bool {
        if new.command.is_opaque {
            self.opaque.set(new.stamp.point, ());
        }
        let is_unchecked = self.has_opaque_in_flight();
        if is_unchecked {
            self.timeline.assume_all_complete();
        }
        if is_unchecked || new.command.has_unknown_writes {
            self.contents.assume_all_written();
        }
        is_unchecked
    }

    fn has_opaque_in_flight(&mut self) -> bool {
        !self.opaque.pending(|point| self.timeline.is_complete(point)).is_empty()
    }

    /// Gives what an unmap touches.
    fn change_mappings(&mut self, new: Placed<'_>, pointer: usize) -> Option<Touch> {
        match new.command.map_step? {
            MapStep::Map => {
                let map = new.command.using(new.command.touches.first()?, new.event);
                self.mappings.add(map, pointer, new.stamp.gate);
                None
            }
            MapStep::Unmap { store, object, pointer } => {
                let mapped = self.mappings.remove(store, object, pointer)?;
                // No driver moves bytes when a mapping for reading ends.
                Some(Touch { is_certain: mapped.writes(), ..mapped })
            }
        }
    }

    fn follow_contents(&mut self, new: Placed<'_>, touches: &[Touch]) -> Vec<Mistake> {
        for touch in touches.iter().filter(|touch| touch.writes() || new.command.map_step.is_some()) {
            self.contents.note_disturbance(new, touch);
        }
        // First, since a kernel may have one buffer as its input and its output.
        self.contents.note_writes(new);
        if self.user_events.hold_back(new.stamp.gate) {
            return Vec::new();
        }
        self.contents.check_reads(new.command)
    }

    fn watch_source(&mut self, new: Placed<'_>) -> Option<Span> {
        let is_source = |touch: &&Touch| touch.store == Store::Host && !touch.writes();
        let source = new.command.touches.iter().find(is_source)?;
        if new.command.blocking != Blocking::No {
            return None;
        }
        let was_held_back = self.user_events.hold_back(new.stamp.gate);
        self.host_memory.watch(new, source.span, was_held_back, &self.timeline).then_some(source.span)
    }

    pub fn set_digest(&mut self, write: Point, digest: u64) {
        self.host_memory.set_digest(write, digest);
    }
}

/// What the host waits for and learns.
impl Ledger {
    pub fn flush(&mut self, queue: Identity) {
        self.flushes.flush(queue);
    }

    /// Before `clFinish`. Gives the commands that it waits for.
    pub fn start_finish(&mut self, queue: Identity, thread: u32) -> (Vec<Stamp>, Option<Mistake>) {
        self.flushes.flush(queue);
        let awaited = self.timeline.last_of(queue);
        let mistake = self.check_flushes(&awaited, thread);
        (awaited, mistake)
    }

    /// `awaited` is what [`Self::start_finish`] gave.
    pub fn end_finish(&mut self, queue: Identity, awaited: &[Stamp]) {
        self.timeline.note_finish(queue, awaited.iter().map(|stamp| stamp.point.number).max().unwrap_or(0));
    }

    /// Before `clWaitForEvents`.
    pub fn start_wait(&mut self, awaited: &[Stamp], thread: u32) -> Option<Mistake> {
        for stamp in awaited {
            self.flushes.flush_queue_of(stamp.point);
        }
        self.check_flushes(awaited, thread)
    }

    /// The application has asked for a command's status.
    pub fn poll(&mut self, polled: &Awaited, poll: Poll) -> Option<Mistake> {
        let &Awaited::Command { ref stamp, event, created } = polled else { return None };
        if self.user_events.hold_back(stamp.gate) {
            return None;
        }
        let named = Named { event, point: stamp.point, created };
        let is_news = !self.timeline.is_over(stamp.point);
        let own = self.flushes.check_poll(named, poll, is_news);
        own.or_else(|| self.check_flushes(std::slice::from_ref(stamp), poll.thread))
    }

    /// Whoever sets a user event may also flush.
    fn check_flushes(&mut self, awaited: &[Stamp], thread: u32) -> Option<Mistake> {
        let mut free = awaited.iter().filter(|stamp| !self.user_events.hold_back(stamp.gate));
        free.find_map(|stamp| self.flushes.check_wait(stamp, thread, |point| self.timeline.is_over(point)))
    }

    pub fn complete(&mut self, stamp: &Stamp) {
        self.timeline.complete(stamp);
    }

    /// For what the host has learnt in a way that we cannot follow.
    pub fn assume_all_complete(&mut self) {
        self.timeline.assume_all_complete();
    }

    /// The sources of the writes that the host may know to be complete.
    pub fn returned_sources(&mut self) -> Vec<Source> {
        self.host_memory.returned(&self.timeline)
    }

    /// Returns whether it was still watched.
    pub fn unwatch_source(&mut self, write: Point) -> bool {
        self.host_memory.unwatch(write)
    }

    pub fn reads_not_awaited(&mut self) -> Vec<Mistake> {
        self.host_memory.reads_not_awaited(&self.timeline)
    }

    /// By lane, the number of the last command that the host has seen complete.
    pub fn complete_by_lane(&self) -> Vec<u64> {
        self.timeline.complete_by_lane()
    }

    pub fn outlook(&mut self) -> Outlook {
        if self.user_events.hold_back(Gate::ANY) || self.has_opaque_in_flight() {
            return Outlook::MayNeedHost;
        }
        if self.timeline.is_idle() && self.in_driver == 0 { Outlook::Idle } else { Outlook::Busy }
    }
}

/// The objects' lives.
impl Ledger {
    pub fn add_user_event(&mut self, event: Identity) {
        self.user_events.add(event);
    }

    pub fn set_user_event(&mut self, event: Identity, has_failed: bool) -> Vec<Mistake> {
        if has_failed {
            self.timeline.assume_all_complete();
            self.user_events.allow_for_cancelled_commands();
        }
        self.user_events.set(event);
        self.races.settle(&self.timeline, &self.user_events)
    }

    pub fn release_event(&mut self, event: Identity) -> Option<Mistake> {
        self.user_events.release(event).or_else(|| self.flushes.check_moving_on(event))
    }

    pub fn release_queue(&mut self, queue: Identity) -> Option<Mistake> {
        let mistake = self.flushes.check_moving_on(queue);
        self.flushes.flush(queue);
        self.timeline.release_queue(queue);
        mistake
    }

    pub fn add_unwritten(&mut self, owner: Identity, size: usize) {
        self.contents.add_unwritten(owner, size);
    }

    /// Parts of a released owner may live on. Their earlier uses are then forgotten.
    pub fn release_memory(&mut self, store: Store, object: Identity) -> Option<Mistake> {
        if store == Store::Owner(object) {
            self.contents.forget(store);
            self.races.forget(store);
        }
        self.mappings.release(store, object)
    }

    /// Starts to note the other commands that may change `store` while `launch` is compared.
    pub fn watch(&mut self, store: Store, launch: &Stamp, announced_after: u64, thread: u32) {
        let is_disturbed = self.mappings.has_any(store)
            || self.races.has_unordered_write(store, launch, announced_after, &self.timeline)
            || self.has_opaque_in_flight();
        if !is_disturbed {
            self.contents.watch(store, launch.point, thread);
        }
    }

    /// Returns whether only the launch can have changed the store.
    pub fn end_watch(&mut self, store: Store, launch: Point) -> bool {
        self.contents.end_watch(store, launch)
    }
}
