//! What the commands in flight touch, and which of them nothing orders.

use super::timeline::Timeline;
use super::user_events::UserEvents;
use super::{Blocking, Command, Mistake, Race, Store, Touch, Use};
use crate::objects::{Gate, Identity, Point, Stamp};
use std::collections::HashMap;

/// A store remembers this many uses, and forgets the oldest.
pub const USES_PER_STORE: usize = 128;
const MAX_SUSPECTS: usize = 256;
/// Stores with nothing in flight are dropped when there are this many more.
const SWEEP_INTERVAL: usize = 64;

struct InFlight {
    by: Use,
    point: Point,
    gate: Gate,
    is_blocking_write: bool,
}

/// A race unless the host orders it, by setting a user event once one of the two is complete.
struct Suspect {
    race: Race,
    points: [Point; 2],
    gate: Gate,
}

#[derive(Default)]
pub struct Races {
    /// Oldest first.
    stores: HashMap<Store, Vec<InFlight>>,
    suspects: Vec<Suspect>,
    next_sweep: usize,
}

/// A command that has just been given its place.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub command: &'a Command,
    pub stamp: &'a Stamp,
    pub event: Option<Identity>,
}

impl Races {
    /// Gives the gravest of its races.
    pub fn add(
        &mut self,
        new: Placed<'_>,
        touches: &[Touch],
        timeline: &Timeline,
        gates: &UserEvents,
    ) -> Option<Mistake> {
        self.sweep(timeline);
        let mut found = None;
        for touch in touches {
            if self.stores.try_reserve(1).is_err() {
                break;
            }
            let uses = self.stores.entry(touch.store).or_default();
            uses.retain(|old| !timeline.is_over(old.point));
            for old in uses.iter().filter(|old| !new.stamp.is_or_follows(old.point)) {
                let Some(bytes) = old.by.touch.conflict(touch) else { continue };
                let race =
                    Race { earlier: old.by.clone(), later: new.command.using(touch, new.event), bytes };
                let gate = old.gate.and(new.stamp.gate);
                if old.is_blocking_write {
                    found = graver(found, blocking_write_note(race));
                } else if !gates.hold_back(gate) {
                    found = graver(found, Some(Mistake::Race(race)));
                } else if new.command.blocking == Blocking::No && self.suspects.len() < MAX_SUSPECTS {
                    self.suspects.push(Suspect { race, points: [old.point, new.stamp.point], gate });
                }
            }
            remember(uses, new, touch);
        }
        found
    }

    /// When a user event is set: the suspects that no longer wait for one, and are still unordered.
    pub fn settle(&mut self, timeline: &Timeline, gates: &UserEvents) -> Vec<Mistake> {
        self.suspects.retain(|suspect| !suspect.points.iter().any(|&point| timeline.is_over(point)));
        let mut free: Vec<Suspect> = self.suspects.extract_if(.., |it| !gates.hold_back(it.gate)).collect();
        free.sort_by_key(|suspect| (suspect.points[1].number, !suspect.race.is_certain()));
        free.dedup_by_key(|suspect| suspect.points[1]);
        free.into_iter().map(|suspect| Mistake::Race(suspect.race)).collect()
    }

    /// Whether a command that `stamp` does not follow may be writing to `store`.
    pub fn has_unordered_write(
        &self,
        store: Store,
        stamp: &Stamp,
        announced_after: u64,
        timeline: &Timeline,
    ) -> bool {
        let mut writes = self.stores.get(&store).into_iter().flatten().filter(|old| old.by.touch.writes());
        let is_unordered = |point: Point| !timeline.is_complete(point) && !stamp.is_or_follows(point);
        // Another thread's may have come between our first digest and the launch.
        let is_between = |point: Point| point.number > announced_after && point != stamp.point;
        writes.any(|old| is_unordered(old.point) || is_between(old.point))
    }

    fn sweep(&mut self, timeline: &Timeline) {
        if self.stores.len() < self.next_sweep {
            return;
        }
        self.stores.retain(|_, uses| uses.iter().any(|old| !timeline.is_over(old.point)));
        self.next_sweep = 2 * self.stores.len() + SWEEP_INTERVAL;
    }

    /// For an object that no later command can use.
    pub fn forget(&mut self, store: Store) {
        self.stores.remove(&store);
    }
}

fn remember(uses: &mut Vec<InFlight>, new: Placed<'_>, touch: &Touch) {
    let is_blocking_write = new.command.blocking == Blocking::UntilSourceIsFree;
    let is_over =
        new.command.blocking == Blocking::UntilComplete || (is_blocking_write && touch.store == Store::Host);
    if is_over {
        return;
    }
    // Whatever races with such a use races with the new one too, and as gravely.
    uses.retain(|old| {
        let earlier = &old.by.touch;
        let is_as_grave = (touch.writes() || !earlier.writes()) && (touch.is_certain || !earlier.is_certain);
        !(is_as_grave && new.stamp.is_or_follows(old.point) && touch.span.covers(&earlier.span))
    });
    if uses.len() == USES_PER_STORE {
        uses.remove(0);
    }
    if uses.try_reserve(1).is_ok() {
        let by = new.command.using(touch, new.event);
        uses.push(InFlight { by, point: new.stamp.point, gate: new.stamp.gate, is_blocking_write });
    }
}

fn blocking_write_note(race: Race) -> Option<Mistake> {
    let is_on_another_queue = race.earlier.issuer.queue != race.later.issuer.queue;
    is_on_another_queue.then_some(Mistake::OrderedByBlockingWrite(race))
}

/// Of two that are as grave, the second, since it is about the later command.
fn graver(first: Option<Mistake>, second: Option<Mistake>) -> Option<Mistake> {
    let gravity = |mistake: &Option<Mistake>| match mistake {
        Some(Mistake::Race(race)) if race.is_certain() => 3,
        Some(Mistake::Race(_)) => 2,
        Some(_) => 1,
        None => 0,
    };
    if gravity(&first) > gravity(&second) { first } else { second }
}
