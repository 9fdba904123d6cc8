//! Commands that a driver may hold back, since their queue has not been flushed.

use super::{Awaited, Command, Issuer, Mistake};
use crate::objects::{Identity, Point, Stamp};
use crate::stack::StackId;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A loop that polls more events than this in turn is still found, by one of the first.
const POLLS_REMEMBERED: usize = 64;

/// An event of a command, as a wait list or a poll names it.
#[derive(Clone, Copy)]
pub struct Named {
    pub event: Identity,
    pub point: Point,
    pub created: Option<StackId>,
}

#[derive(Clone, Copy)]
pub struct Poll {
    pub is_complete: bool,
    pub thread: u32,
    pub place: Option<StackId>,
}

/// The commands of one queue since its last flush.
struct Unflushed {
    queue: Identity,
    first: u64,
    last: u64,
    lanes: Vec<usize>,
    /// Of the last. Another thread than this may flush the queue while one waits.
    thread: u32,
    /// The first of them that a command of another queue waits for.
    dependency: Option<(Named, Arc<Issuer>)>,
    /// Those that were polled since the last was enqueued.
    polled: Vec<u64>,
    /// The last, if its first poll found it complete, with the place of that poll.
    lucky_poll: Option<(Named, Option<StackId>)>,
}

/// By the queue's serial number.
#[derive(Default)]
pub struct Flushes(BTreeMap<u64, Unflushed>);

impl Flushes {
    pub fn add(&mut self, issuer: &Issuer, point: Point) {
        let unflushed = self.0.entry(issuer.queue.serial).or_insert_with(|| Unflushed {
            queue: issuer.queue,
            first: point.number,
            last: 0,
            lanes: Vec::new(),
            thread: 0,
            dependency: None,
            polled: Vec::new(),
            lucky_poll: None,
        });
        (unflushed.last, unflushed.thread) = (point.number, issuer.thread);
        unflushed.polled.clear();
        if !unflushed.lanes.contains(&point.lane) {
            unflushed.lanes.push(point.lane);
        }
    }

    pub fn flush(&mut self, queue: Identity) {
        self.0.remove(&queue.serial);
    }

    /// `clWaitForEvents` flushes the queues of its events.
    pub fn flush_queue_of(&mut self, point: Point) {
        self.0.retain(|_, unflushed| !unflushed.lanes.contains(&point.lane));
    }

    fn holding(&mut self, point: Point) -> Option<&mut Unflushed> {
        self.0.values_mut().find(|it| point.number >= it.first && it.lanes.contains(&point.lane))
    }

    pub fn note_dependencies(&mut self, command: &Command) {
        for awaited in &command.waits {
            let &Awaited::Command { ref stamp, event, created } = awaited else { continue };
            let Some(unflushed) = self.holding(stamp.point) else { continue };
            let is_first =
                unflushed.dependency.as_ref().is_none_or(|(it, _)| stamp.point.number < it.point.number);
            if unflushed.queue != command.issuer.queue && is_first {
                unflushed.dependency =
                    Some((Named { event, point: stamp.point, created }, command.issuer.clone()));
            }
        }
    }

    /// A queue may be flushed at any time until `thread` waits for the command of `stamp`.
    pub fn check_wait(
        &mut self,
        stamp: &Stamp,
        thread: u32,
        is_over: impl Fn(Point) -> bool,
    ) -> Option<Mistake> {
        for unflushed in self.0.values_mut().filter(|it| it.thread == thread) {
            let is_needed = |(named, _): &mut (Named, _)| stamp.is_or_follows(named.point);
            let Some((named, waiter)) = unflushed.dependency.take_if(is_needed) else { continue };
            if !is_over(named.point) {
                let (Named { event, created, .. }, queue) = (named, unflushed.queue);
                return Some(Mistake::UnflushedDependency { waiter, event, queue, created });
            }
        }
        None
    }

    /// One look at a status is no wait. A second one, with nothing enqueued between them, is.
    /// `is_news` is whether the host did not know the command to be complete.
    pub fn check_poll(&mut self, named: Named, poll: Poll, is_news: bool) -> Option<Mistake> {
        let unflushed = self.holding(named.point).filter(|it| it.thread == poll.thread)?;
        if unflushed.polled.contains(&named.point.number) {
            let queue = unflushed.queue;
            self.flush(queue);
            return Some(unflushed_poll(named, queue, poll.place, true));
        }
        if is_news && unflushed.polled.len() < POLLS_REMEMBERED {
            unflushed.polled.push(named.point.number);
        }
        if is_news && poll.is_complete && named.point.number == unflushed.last {
            unflushed.lucky_poll = Some((named, poll.place));
        }
        None
    }

    /// A loop may end at its first poll. It may have been one if, with no flush or wait, the application
    /// releases the event or its queue, or enqueues there again. `object` is either.
    pub fn check_moving_on(&mut self, object: Identity) -> Option<Mistake> {
        self.0.values_mut().find_map(|unflushed| {
            let queue = unflushed.queue;
            let (named, place) =
                unflushed.lucky_poll.take_if(|(it, _)| [it.event, queue].contains(&object))?;
            Some(unflushed_poll(named, queue, place, false))
        })
    }
}

fn unflushed_poll(named: Named, queue: Identity, polled: Option<StackId>, is_loop: bool) -> Mistake {
    Mistake::UnflushedPoll { event: named.event, queue, created: named.created, polled, is_loop }
}
