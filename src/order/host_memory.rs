//! Host memory that non-blocking transfers have borrowed.

use super::races::Placed;
use super::span::hull_of;
use super::timeline::{LastPerLane, Timeline};
use super::{Blocking, Command, Issuer, Mistake, Span, Store};
use crate::objects::Point;
use std::ops::Range;
use std::sync::Arc;

/// With this many writes in flight, the sources of further ones are not watched.
const MAX_SOURCES: usize = 256;

/// The source of a non-blocking write, which must not change.
#[derive(Clone)]
pub struct Source {
    pub issuer: Arc<Issuer>,
    pub span: Span,
    /// `None` until it has been taken.
    pub digest: Option<u64>,
    /// It waited for a user event, so the host may know that it has not started.
    pub was_held_back: bool,
    pub write: Point,
}

#[derive(Default)]
pub struct HostMemory {
    sources: Vec<Source>,
    reads: LastPerLane<Arc<Issuer>>,
    /// What commands in flight may write, besides their touches.
    other_writes: LastPerLane<Range<usize>>,
}

impl HostMemory {
    pub fn note_writes(&mut self, new: Placed<'_>, timeline: &Timeline) {
        let Placed { command, stamp, .. } = new;
        if let Some(addresses) = command.other_host_writes.clone() {
            let pending = self.other_writes.pending(|point| timeline.is_complete(point));
            let earlier = pending.iter().find(|(point, _)| point.lane == stamp.point.lane);
            let hull = hull_of(earlier.map(|(_, addresses)| addresses), addresses);
            self.other_writes.set(stamp.point, hull);
        }
        if command.blocking == Blocking::No && written_by(command).next().is_some() {
            self.reads.set(stamp.point, command.issuer.clone());
        }
    }

    /// Returns whether it is watched. It is not if a command in flight may write it.
    pub fn watch(&mut self, new: Placed<'_>, span: Span, was_held_back: bool, timeline: &Timeline) -> bool {
        let pending = self.other_writes.pending(|point| timeline.is_complete(point));
        let may_be_written = pending.iter().any(|(_, addresses)| span.meets(addresses));
        if may_be_written || self.sources.len() == MAX_SOURCES || self.sources.try_reserve(1).is_err() {
            return false;
        }
        let (issuer, write) = (new.command.issuer.clone(), new.stamp.point);
        self.sources.push(Source { issuer, span, digest: None, was_held_back, write });
        true
    }

    pub fn set_digest(&mut self, write: Point, digest: u64) {
        if let Some(source) = self.sources.iter_mut().rfind(|source| source.write == write) {
            source.digest = Some(digest);
        }
    }

    /// Those that the application may now change.
    pub fn returned(&self, timeline: &Timeline) -> Vec<Source> {
        self.sources.iter().filter(|source| timeline.is_over(source.write)).cloned().collect()
    }

    /// Those that `command` may write.
    pub fn overwritten_by(&self, command: &Command) -> Vec<Source> {
        let is_written = |Source { span, .. }: &&Source| {
            command.is_opaque
                || command.other_host_writes.as_ref().is_some_and(|addresses| span.meets(addresses))
                || written_by(command).any(|written| written.overlap(span).is_some())
        };
        self.sources.iter().filter(is_written).cloned().collect()
    }

    /// Returns whether it was still watched.
    pub fn unwatch(&mut self, write: Point) -> bool {
        let index = self.sources.iter().position(|source| source.write == write);
        index.map(|index| self.sources.remove(index)).is_some()
    }

    /// The last of each lane stands for the others.
    pub fn reads_not_awaited(&mut self, timeline: &Timeline) -> Vec<Mistake> {
        let pending = self.reads.pending(|point| timeline.is_over(point));
        pending.iter().map(|(_, issuer)| Mistake::ReadNotAwaited(issuer.clone())).collect()
    }
}

fn written_by(command: &Command) -> impl Iterator<Item = Span> {
    command
        .touches
        .iter()
        .filter(|touch| touch.store == Store::Host && touch.writes())
        .map(|touch| touch.span)
}
