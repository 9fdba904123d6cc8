//! The memory objects that have bytes which nothing has written, and those that must not change.

use super::races::Placed;
use super::span::hull_of;
use super::{Command, Effect, MapStep, Mistake, Span, Store, Touch};
use crate::objects::{Identity, Point};
use std::collections::HashMap;
use std::ops::Range;

const MAX_WATCHES: usize = 256;

struct Partial {
    size: usize,
    /// From the first written byte to the last.
    written: Option<Range<usize>>,
}

/// A launch whose read-only buffer is compared before and after it.
struct Watch {
    store: Store,
    launch: Point,
    thread: u32,
}

#[derive(Default)]
pub struct Contents {
    partial: HashMap<Store, Partial>,
    /// Those that no other command may have disturbed.
    watches: Vec<Watch>,
    /// The stores that commands which are still in the driver's hands write, with their threads.
    announced: Vec<(Store, u32)>,
}

impl Contents {
    pub fn add_unwritten(&mut self, owner: Identity, size: usize) {
        if self.partial.try_reserve(1).is_ok() {
            self.partial.insert(Store::Owner(owner), Partial { size, written: None });
        }
    }

    pub fn forget(&mut self, store: Store) {
        self.partial.remove(&store);
    }

    pub fn assume_all_written(&mut self) {
        if !self.partial.is_empty() {
            self.partial = HashMap::new();
        }
        self.watches.clear();
    }

    /// Any map counts as a write: a pinned buffer is mapped once, with any flags, and filled later.
    pub fn note_writes(&mut self, new: Placed<'_>) {
        let is_map = new.command.map_step == Some(MapStep::Map);
        for touch in new.command.touches.iter().filter(|touch| is_map || touch.effect != Effect::Reads) {
            self.mark_written(touch.store, touch.span.hull());
        }
    }

    fn mark_written(&mut self, store: Store, bytes: Range<usize>) {
        let Some(partial) = self.partial.get_mut(&store) else { return };
        let written = hull_of(partial.written.as_ref(), bytes);
        if written.len() >= partial.size {
            return self.forget(store);
        }
        partial.written = Some(written);
    }

    /// The reads of objects that have no written byte. None is reported again.
    pub fn check_reads(&mut self, command: &Command) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for touch in &command.touches {
            if let Some(object) = touch.whole_object.filter(|object| self.is_unwritten(touch.store, object)) {
                self.mark_written(touch.store, object.hull());
                mistakes.push(Mistake::UnwrittenRead(command.using(touch, None)));
            }
        }
        mistakes
    }

    fn is_unwritten(&self, store: Store, object: &Span) -> bool {
        let Some(partial) = self.partial.get(&store) else { return false };
        partial.written.as_ref().is_none_or(|written| !object.meets(written))
    }

    /// A blocking write may have run, beside a comparison, before we are told that it was enqueued.
    pub fn announce(&mut self, command: &Command) {
        let thread = command.issuer.thread;
        for touch in command.touches.iter().filter(|touch| touch.writes()) {
            self.watches.retain(|watch| watch.store != touch.store || watch.thread == thread);
            self.announced.push((touch.store, thread));
        }
    }

    pub fn leave_driver(&mut self, command: &Command) {
        self.announced.retain(|&(_, thread)| thread != command.issuer.thread);
    }

    pub fn watch(&mut self, store: Store, launch: Point, thread: u32) {
        if self.watches.len() < MAX_WATCHES && self.announced.iter().all(|&(written, _)| written != store) {
            self.watches.push(Watch { store, launch, thread });
        }
    }

    /// Only a later command of the same thread and in-order queue is sure to follow the comparison.
    pub fn note_disturbance(&mut self, new: Placed<'_>, touch: &Touch) {
        let follows = |watch: &Watch| {
            new.command.waits_for_whole_queue
                && watch.launch.lane == new.stamp.point.lane
                && watch.thread == new.command.issuer.thread
        };
        self.watches.retain(|watch| watch.store != touch.store || follows(watch));
    }

    /// Returns whether only the launch can have changed the store.
    pub fn end_watch(&mut self, store: Store, launch: Point) -> bool {
        let index = self.watches.iter().position(|watch| watch.store == store && watch.launch == launch);
        index.map(|index| self.watches.swap_remove(index)).is_some()
    }
}
