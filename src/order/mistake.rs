//! What the ledger finds. `rules::ordering` and `rules::memory` put it into words.

use super::{Issuer, Use};
use crate::objects::Identity;
use crate::stack::StackId;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Race {
    pub earlier: Use,
    pub later: Use,
    pub bytes: Range<usize>,
}

impl Race {
    pub fn is_certain(&self) -> bool {
        self.earlier.touch.is_certain && self.later.touch.is_certain
    }
}

#[derive(Clone, Debug)]
pub enum Mistake {
    Race(Race),
    /// Only the return of the earlier one, a blocking write, orders them.
    OrderedByBlockingWrite(Race),
    /// The earlier one is a map that has not been unmapped.
    UseWhileMapped(Race),
    MapOverlap(Race),
    /// `nearest` is another pointer that is mapped from the object.
    NotMapped {
        object: Identity,
        pointer: usize,
        nearest: Option<(usize, Use)>,
    },
    ReleasedWhileMapped {
        map: Use,
        count: usize,
    },
    ReadNotAwaited(Arc<Issuer>),
    UnflushedDependency {
        waiter: Arc<Issuer>,
        event: Identity,
        queue: Identity,
        created: Option<StackId>,
    },
    UnflushedPoll {
        event: Identity,
        queue: Identity,
        created: Option<StackId>,
        polled: Option<StackId>,
        is_loop: bool,
    },
    AbandonedUserEvent {
        event: Identity,
        waiter: Arc<Issuer>,
    },
    UnwrittenRead(Use),
}
