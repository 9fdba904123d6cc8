//! Host memory that non-blocking transfers have borrowed.

use super::races::Placed;
use super::timeline::{LastPerLane, Timeline};
use super::{Blocking, Command, Issuer, Mistake, Span, Store};
use crate::objects::Point;
use std::sync::Arc;

/// With this many writes in flight, the sources of further ones are not watched.
const MAX_SOURCES: usize = 256;

/// The source of a non-blocking write, which must not change.
pub struct Source {
    pub issuer: Arc<Issuer>,
    pub span: Span,
    /// `None` until it has been taken.
    pub digest: Option<u64>,
    /// It waited for a user event, so the host may know that it has not started.
    pub was_held_back: bool,
    point: Point,
}

#[derive(Default)]
pub struct HostMemory {
    sources: Vec<Source>,
    reads: LastPerLane<Arc<Issuer>>,
    unknown_writes: LastPerLane<()>,
}

impl HostMemory {
    pub fn note_writes(&mut self, new: Placed<'_>) {
        let Placed { command, stamp, .. } = new;
        if command.has_unknown_host_writes {
            self.unknown_writes.set(stamp.point, ());
        }
        if command.blocking == Blocking::No && written_by(command).next().is_some() {
            self.reads.set(stamp.point, command.issuer.clone());
        }
    }

    /// Returns whether it is watched. It is not while some command may write any host memory.
    pub fn watch(&mut self, new: Placed<'_>, span: Span, was_held_back: bool, timeline: &Timeline) -> bool {
        let may_be_written = !self.unknown_writes.pending(|point| timeline.is_complete(point)).is_empty();
        if may_be_written || self.sources.len() == MAX_SOURCES || self.sources.try_reserve(1).is_err() {
            return false;
        }
        let (issuer, point) = (new.command.issuer.clone(), new.stamp.point);
        self.sources.push(Source { issuer, span, digest: None, was_held_back, point });
        true
    }

    pub fn set_digest(&mut self, point: Point, digest: u64) {
        if let Some(source) = self.sources.iter_mut().rfind(|source| source.point == point) {
            source.digest = Some(digest);
        }
    }

    /// Stops watching the sources that the application may now change.
    pub fn take_returned(&mut self, timeline: &Timeline) -> Vec<Source> {
        self.sources.extract_if(.., |source| timeline.is_over(source.point)).collect()
    }

    /// Stops watching those that `command` may write.
    pub fn take_overwritten(&mut self, command: &Command) -> Vec<Source> {
        let writes_any = command.has_unknown_host_writes || command.is_opaque;
        let is_written =
            |source: &Source| written_by(command).any(|span| span.overlap(&source.span).is_some());
        self.sources.extract_if(.., |source| writes_any || is_written(source)).collect()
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
