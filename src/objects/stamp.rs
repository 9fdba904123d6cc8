//! A command's place among the others. `order` works it out, and the command's event keeps it.

use std::sync::Arc;

/// One command, and with it all earlier ones of its lane. A lane is a chain of commands that run in
/// order: an in-order queue has one, and an out-of-order queue several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub lane: usize,
    /// Counts from 1 over all of the process's commands.
    pub number: u64,
}

#[derive(Clone, Debug)]
pub struct Stamp {
    pub point: Point,
    /// The last command of each other lane that it follows, unless that was known to be complete.
    pub after: Option<Arc<[Point]>>,
    pub gate: Gate,
}

/// The oldest and the newest user event that a command waits for, directly or not, by serial number.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub oldest: u64,
    pub newest: u64,
}

impl Gate {
    pub const NONE: Self = Self { oldest: u64::MAX, newest: 0 };
    pub const ANY: Self = Self { oldest: 0, newest: u64::MAX };

    pub fn and(self, other: Self) -> Self {
        Self { oldest: self.oldest.min(other.oldest), newest: self.newest.max(other.newest) }
    }
}

impl Stamp {
    /// Its own, and those that it follows.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let others = self.after.as_deref().unwrap_or_default();
        std::iter::once(self.point).chain(others.iter().copied())
    }

    pub fn is_or_follows(&self, other: Point) -> bool {
        self.points().any(|point| point.lane == other.lane && point.number >= other.number)
    }

    /// What is complete once the command has started.
    pub fn predecessors(&self) -> Self {
        Self { point: Point { number: self.point.number - 1, ..self.point }, ..self.clone() }
    }
}
