//! Host memory that non-blocking transfers have borrowed.

use super::races::Placed;
use super::span::hull_of;
use super::timeline::{LastPerLane, Timeline};
use super::{Blocking, Command, Issuer, MapStep, Mistake, Span, Store};
use crate::objects::Point;
use crate::spec::Object;
use std::ops::Range;
use std::sync::Arc;

/// With this many writes in flight, the sources of further ones are not watched.
const MAX_SOURCES: usize = 256;
const MAX_WRITES: usize = 64;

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
    /// The addresses that commands in flight may write.
    writes: Vec<(Point, Range<usize>)>,
}

impl HostMemory {
    /// `pointer` is what a map has returned.
    pub fn note_writes(&mut self, new: Placed<'_>, pointer: usize, timeline: &Timeline) {
        let Placed { command, stamp, .. } = new;
        if command.blocking == Blocking::UntilComplete {
            return;
        }
        let transferred = written_by(command).map(|span| span.hull());
        for addresses in
            transferred.chain(command.other_host_writes.clone()).chain(mapped_by(command, pointer))
        {
            self.writes.retain(|&(point, _)| !timeline.is_surely_complete(point));
            self.add_write(stamp.point, addresses);
        }
        if written_by(command).next().is_some() {
            self.reads.set(stamp.point, command.issuer.clone());
        }
    }

    /// None is forgotten. When there are many, one stands for several of its lane.
    fn add_write(&mut self, point: Point, addresses: Range<usize>) {
        let is_full = self.writes.len() >= MAX_WRITES;
        let mut in_lane = self.writes.iter_mut().rev().filter(|(earlier, _)| earlier.lane == point.lane);
        match in_lane.find(|(_, earlier)| is_full || *earlier == addresses) {
            Some(merged) => *merged = (point, hull_of(Some(&merged.1), addresses)),
            None => self.writes.push((point, addresses)),
        }
    }

    /// Returns whether it is watched. It is not if a command in flight may write it.
    pub fn watch(&mut self, new: Placed<'_>, span: Span, was_held_back: bool, timeline: &Timeline) -> bool {
        let may_be_written = self
            .writes
            .iter()
            .any(|(point, addresses)| span.meets(addresses) && !timeline.is_surely_complete(*point));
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

/// The driver chooses the pitches of a mapped image, so its end is not known.
fn mapped_by(command: &Command, pointer: usize) -> Option<Range<usize>> {
    let mapped = command.touches.first().filter(|_| command.map_step == Some(MapStep::Map))?;
    let is_image = mapped.object.is_some_and(|object| object.kind == Object::Image);
    Some(pointer..if is_image { usize::MAX } else { pointer.saturating_add(mapped.span.hull().len()) })
}

fn written_by(command: &Command) -> impl Iterator<Item = Span> {
    command
        .touches
        .iter()
        .filter(|touch| touch.store == Store::Host && touch.writes())
        .map(|touch| touch.span)
}
