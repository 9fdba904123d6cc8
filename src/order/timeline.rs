//! The order of commands, as vector clocks over lanes.

use super::{Awaited, Command};
use crate::objects::{Identity, Point, Stamp};
use std::collections::BTreeMap;

/// Past this many unordered chains in one queue, a command counts as following one of them.
pub const LANES_PER_QUEUE: usize = 64;
/// Past this many, the commands of released queues count as complete.
const MAX_LANES: usize = 1024;

#[derive(Default)]
struct Lane {
    is_owned: bool,
    last: Option<Stamp>,
    /// The host has seen the commands up to this number complete.
    complete_through: u64,
}

#[derive(Default)]
struct Queue {
    lanes: Vec<usize>,
    barrier: Option<Stamp>,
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
    /// Whether the host has seen it complete.
    pub fn is_complete(&self, point: Point) -> bool {
        point.number <= self.lanes[point.lane].complete_through
    }

    /// Whether the host may know that it is complete.
    pub fn is_over(&self, point: Point) -> bool {
        point.number <= self.assumed_through || self.is_complete(point)
    }

    pub fn complete_by_lane(&self) -> Vec<u64> {
        self.lanes.iter().map(|lane| lane.complete_through).collect()
    }

    pub fn complete(&mut self, stamp: &Stamp) {
        for point in stamp.points() {
            let through = &mut self.lanes[point.lane].complete_through;
            *through = point.number.max(*through);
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

    /// The newest user event that `command` waits for, directly or not.
    pub fn gate_of(&self, command: &Command) -> u64 {
        let pending = self.awaited_by(command).filter(|stamp| !self.is_complete(stamp.point));
        let own = command.waits.iter().filter_map(|awaited| match awaited {
            Awaited::User(event) => Some(event.serial),
            _ => None,
        });
        pending.map(|stamp| stamp.gate).chain(own).max().unwrap_or(0)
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
            gate = gate.max(last.gate);
        }
        follows[lane] = 0;
        let points = (0..self.lanes.len()).map(|lane| Point { lane, number: follows[lane] });
        let mut pending = points.filter(|&point| !self.is_complete(point)).peekable();
        let after = pending.peek().is_some().then(|| pending.collect());
        self.follows = follows;

        self.last_number += 1;
        let stamp = Stamp { point: Point { lane, number: self.last_number }, after, gate };
        self.lanes[lane].last = Some(stamp.clone());
        if command.is_barrier {
            self.queues.entry(command.issuer.queue.serial).or_default().barrier = Some(stamp.clone());
        }
        stamp
    }

    /// If it can be, one whose commands the new one follows anyway.
    fn lane_for(&mut self, queue: Identity, follows: &[u64]) -> usize {
        let own = self.queues.get(&queue.serial).map_or(&[][..], |queue| &queue.lanes);
        let is_followed = |lane: usize| follows[lane] >= self.last_in(lane).number;
        let fitting =
            own.iter().copied().find(|&lane| is_followed(lane) || self.is_complete(self.last_in(lane)));
        let oldest = || own.iter().copied().min_by_key(|&lane| self.last_in(lane).number);
        if let Some(lane) = fitting.or_else(|| oldest().filter(|_| own.len() >= LANES_PER_QUEUE)) {
            return lane;
        }
        let lane = self.unowned_lane();
        self.lanes[lane].is_owned = true;
        self.queues.entry(queue.serial).or_default().lanes.push(lane);
        lane
    }

    fn last_in(&self, lane: usize) -> Point {
        self.lanes[lane].last.as_ref().map_or(Point { lane, number: 0 }, |last| last.point)
    }

    fn unowned_lane(&mut self) -> usize {
        let is_full = self.lanes.len() >= MAX_LANES;
        let is_free =
            |lane: usize| !self.lanes[lane].is_owned && (is_full || self.is_complete(self.last_in(lane)));
        let Some(lane) = (0..self.lanes.len()).find(|&lane| is_free(lane)) else {
            self.lanes.push(Lane::default());
            return self.lanes.len() - 1;
        };
        if is_full {
            self.assumed_through = self.assumed_through.max(self.last_in(lane).number);
        }
        lane
    }

    /// Its lanes go to other queues once their commands are complete.
    pub fn forget_queue(&mut self, queue: Identity) {
        for lane in self.queues.remove(&queue.serial).unwrap_or_default().lanes {
            self.lanes[lane].is_owned = false;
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
