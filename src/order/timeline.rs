//! The order of commands, as vector clocks over lanes.

use super::{Awaited, Blocking, Command};
use crate::objects::{Gate, Identity, Point, Stamp};
use std::collections::BTreeMap;

/// Past this many unordered chains in one queue, a command counts as following one of them.
pub const LANES_PER_QUEUE: usize = 64;
/// Past this many, the commands of released queues count as complete.
const MAX_LANES: usize = 1024;

#[derive(Default)]
struct Lane {
    /// Its queue's serial number.
    queue: u64,
    is_released: bool,
    last: Option<Stamp>,
    ends_with_blocking_write: bool,
    /// The host has seen the commands up to this number complete.
    complete_through: u64,
}

#[derive(Default)]
struct Queue {
    lanes: Vec<usize>,
    barrier: Option<Stamp>,
    /// The last command, since it was finished, that had to join a lane whose commands it does not follow.
    last_misplaced: u64,
}

#[derive(Default)]
pub struct Timeline {
    lanes: Vec<Lane>,
    /// By serial number.
    queues: BTreeMap<u64, Queue>,
    last_number: u64,
    /// The host may have learnt, unseen by us, that the commands up to this number are complete.
    assumed_through: u64,
    /// Room to work out a stamp in: by lane, the last command that the new one follows.
    follows: Vec<u64>,
}

impl Timeline {
    pub fn last_number(&self) -> u64 {
        self.last_number
    }

    /// Whether the host has seen it complete.
    pub fn is_complete(&self, point: Point) -> bool {
        point.number <= self.lanes[point.lane].complete_through
    }

    /// A misplaced command makes those before it seem complete with it.
    pub fn is_surely_complete(&self, point: Point) -> bool {
        self.is_complete(point) && self.queues.values().all(|queue| point.number > queue.last_misplaced)
    }

    /// `clFinish` has waited for the queue's commands up to `number`.
    pub fn note_finish(&mut self, queue: Identity, number: u64) {
        if let Some(queue) = self.queues.get_mut(&queue.serial).filter(|queue| queue.last_misplaced <= number)
        {
            queue.last_misplaced = 0;
        }
    }

    /// Whether the host may know that it is complete.
    pub fn is_over(&self, point: Point) -> bool {
        point.number <= self.assumed_through || self.is_complete(point)
    }

    pub fn is_idle(&self) -> bool {
        (0..self.lanes.len()).all(|lane| self.is_spent(lane))
    }

    pub fn complete_by_lane(&self) -> Vec<u64> {
        self.lanes.iter().map(|lane| lane.complete_through).collect()
    }

    pub fn complete(&mut self, stamp: &Stamp) {
        self.complete_up_to(stamp, u64::MAX);
    }

    /// Leaves out the commands after `number`.
    pub fn complete_up_to(&mut self, stamp: &Stamp, number: u64) {
        for point in stamp.points() {
            let through = &mut self.lanes[point.lane].complete_through;
            *through = point.number.min(number).max(*through);
        }
    }

    pub fn assume_all_complete(&mut self) {
        self.assumed_through = self.last_number;
    }

    /// The commands that `clFinish` waits for.
    pub fn last_of(&self, queue: Identity) -> Vec<Stamp> {
        let lanes = self.queues.get(&queue.serial).map_or(&[][..], |queue| &queue.lanes);
        lanes.iter().filter_map(|&lane| self.lanes[lane].last.clone()).collect()
    }

    /// The commands that `command` waits for directly.
    pub fn awaited_by<'a>(&'a self, command: &'a Command) -> impl Iterator<Item = &'a Stamp> {
        let queue = self.queues.get(&command.issuer.queue.serial);
        let lanes = queue.filter(|_| command.waits_for_whole_queue).map_or(&[][..], |queue| &queue.lanes);
        let in_queue = lanes.iter().filter_map(|&lane| self.lanes[lane].last.as_ref());
        let listed = command.waits.iter().filter_map(|awaited| match awaited {
            Awaited::Command { stamp, .. } => Some(stamp),
            _ => None,
        });
        in_queue.chain(queue.and_then(|queue| queue.barrier.as_ref())).chain(listed)
    }

    pub fn gate_of(&self, command: &Command) -> Gate {
        let pending = self.awaited_by(command).filter(|stamp| !self.is_complete(stamp.point));
        let own = command.waits.iter().filter_map(|awaited| match awaited {
            Awaited::User(event) => Some(Gate { oldest: event.serial, newest: event.serial }),
            _ => None,
        });
        pending.map(|stamp| stamp.gate).chain(own).fold(Gate::NONE, Gate::and)
    }

    pub fn add(&mut self, command: &Command) -> Stamp {
        let mut follows = std::mem::take(&mut self.follows);
        follows.clear();
        // With room for a new lane.
        follows.resize(self.lanes.len() + 1, 0);
        for stamp in self.awaited_by(command) {
            merge(&mut follows, stamp);
        }
        let mut gate = self.gate_of(command);
        let lane = self.lane_for(command.issuer.queue, &follows);
        if let Some(last) = self.lanes[lane].last.as_ref().filter(|last| !self.is_complete(last.point)) {
            merge(&mut follows, last);
            gate = gate.and(last.gate);
        }
        follows[lane] = 0;
        let points = (0..self.lanes.len()).map(|lane| Point { lane, number: follows[lane] });
        let mut pending = points.filter(|&point| !self.is_complete(point)).peekable();
        let after = pending.peek().is_some().then(|| pending.collect());
        self.follows = follows;

        self.last_number += 1;
        let stamp = Stamp { point: Point { lane, number: self.last_number }, after, gate };
        self.lanes[lane].last = Some(stamp.clone());
        self.lanes[lane].ends_with_blocking_write = command.blocking == Blocking::UntilSourceIsFree;
        if command.is_barrier {
            self.queues.entry(command.issuer.queue.serial).or_default().barrier = Some(stamp.clone());
        }
        stamp
    }

    /// If it can be, one whose commands the new one follows anyway.
    fn lane_for(&mut self, queue: Identity, follows: &[u64]) -> usize {
        let own = self.queues.get(&queue.serial).map_or(&[][..], |queue| &queue.lanes);
        let is_followed = |lane: usize| follows[lane] >= self.last_in(lane).number;
        if let Some(lane) = own.iter().copied().find(|&lane| is_followed(lane) || self.is_spent(lane)) {
            return lane;
        }
        let oldest = own.iter().copied().min_by_key(|&lane| self.last_in(lane).number);
        if let Some(lane) = oldest.filter(|_| own.len() >= LANES_PER_QUEUE) {
            self.queues.entry(queue.serial).or_default().last_misplaced = self.last_number + 1;
            return lane;
        }
        let lane = self.reclaim_lane().unwrap_or(self.lanes.len());
        if lane == self.lanes.len() {
            self.lanes.push(Lane::default());
        }
        (self.lanes[lane].queue, self.lanes[lane].is_released) = (queue.serial, false);
        self.queues.entry(queue.serial).or_default().lanes.push(lane);
        lane
    }

    fn last_in(&self, lane: usize) -> Point {
        self.lanes[lane].last.as_ref().map_or(Point { lane, number: 0 }, |last| last.point)
    }

    /// Whether none of its commands can race with a later one.
    fn is_spent(&self, lane: usize) -> bool {
        let last = self.last_in(lane);
        let unconfirmed = u64::from(self.lanes[lane].ends_with_blocking_write);
        self.is_complete(Point { number: last.number - unconfirmed, ..last })
    }

    /// Takes one from a released queue.
    fn reclaim_lane(&mut self) -> Option<usize> {
        let mut released = (0..self.lanes.len()).filter(|&lane| self.lanes[lane].is_released);
        let spent = released.clone().find(|&lane| self.is_spent(lane));
        let lane = spent.or_else(|| released.next().filter(|_| self.lanes.len() >= MAX_LANES))?;
        if spent.is_none() {
            self.assume_all_complete();
        }
        let owner = self.lanes[lane].queue;
        let lanes = &mut self.queues.get_mut(&owner)?.lanes;
        lanes.retain(|&other| other != lane);
        if lanes.is_empty() {
            self.queues.remove(&owner);
        }
        Some(lane)
    }

    /// Its lanes go to other queues once their commands are complete. Until then, an event may bring it back.
    pub fn release_queue(&mut self, queue: Identity) {
        for &lane in self.queues.get(&queue.serial).map_or(&[][..], |queue| &queue.lanes) {
            self.lanes[lane].is_released = true;
        }
    }
}

fn merge(follows: &mut [u64], stamp: &Stamp) {
    for point in stamp.points() {
        follows[point.lane] = follows[point.lane].max(point.number);
    }
}

/// Remembers the last command of some kind in each lane.
pub struct LastPerLane<T>(Vec<(Point, T)>);

impl<T> Default for LastPerLane<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> LastPerLane<T> {
    pub fn set(&mut self, point: Point, value: T) {
        self.0.retain(|(other, _)| other.lane != point.lane);
        self.0.push((point, value));
    }

    /// Forgets those for which `has_ended` holds, and gives the rest.
    pub fn pending(&mut self, has_ended: impl Fn(Point) -> bool) -> &[(Point, T)] {
        self.0.retain(|&(point, _)| !has_ended(point));
        &self.0
    }
}
