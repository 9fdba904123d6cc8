//! One command, as far as it matters to the others.

use super::Span;
use super::span::hull_of;
use crate::objects::{Identity, Signature, Stamp};
use crate::stack::StackId;
use std::ops::Range;
use std::sync::Arc;

/// The call that enqueued a command.
#[derive(Debug)]
pub struct Issuer {
    pub function: &'static str,
    pub queue: Identity,
    pub kernel: Option<(Identity, Arc<Signature>)>,
    pub place: Option<StackId>,
    pub thread: u32,
}

/// Whose bytes a span counts. Sub-buffers, and images made from buffers, are in their owner's store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Owner(Identity),
    /// The span has addresses.
    Host,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Writes,
    /// A kernel's argument that is not `const`, but is read-only by its flags or has no known
    /// declaration. It conflicts as a read does, and gives the memory contents as a write does.
    MayWrite,
}

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub store: Store,
    pub span: Span,
    pub effect: Effect,
    /// What the application named, which may be a part of the store.
    pub object: Option<Identity>,
    /// All of that object, where a read may find it unwritten.
    pub whole_object: Option<Span>,
    /// A kernel's argument.
    pub argument: Option<u32>,
    /// Whether a conflict with it certainly breaks the specification.
    pub is_certain: bool,
}

impl Touch {
    pub fn writes(&self) -> bool {
        self.effect == Effect::Writes
    }

    /// The bytes that both have in one store, if one of them writes.
    pub fn conflict(&self, other: &Self) -> Option<Range<usize>> {
        if !self.writes() && !other.writes() {
            return None;
        }
        self.span.overlap(&other.span)
    }
}

/// One command's touch of one store.
#[derive(Clone, Debug)]
pub struct Use {
    pub issuer: Arc<Issuer>,
    pub touch: Touch,
    pub event: Option<Identity>,
}

/// An entry of a wait list.
#[derive(Clone, Debug)]
pub enum Awaited {
    Command { stamp: Stamp, event: Identity, created: Option<StackId> },
    User(Identity),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocking {
    No,
    /// A blocking write. Some drivers return once they have copied its source.
    UntilSourceIsFree,
    UntilComplete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapStep {
    /// Of the command's only touch.
    Map,
    Unmap {
        store: Store,
        object: Identity,
        pointer: usize,
    },
}

#[derive(Debug)]
pub struct Command {
    pub issuer: Arc<Issuer>,
    pub waits: Vec<Awaited>,
    pub touches: Vec<Touch>,
    /// On an in-order queue, both hold of every command.
    pub waits_for_whole_queue: bool,
    pub is_barrier: bool,
    pub blocking: Blocking,
    pub map_step: Option<MapStep>,
    /// The number of the last command that was known when this one went to the driver.
    pub announced_after: u64,
    /// It may order commands, or tell the host of their completion, in a way that we do not see.
    pub is_opaque: bool,
    /// It may write memory objects that are not among its touches.
    pub has_unknown_writes: bool,
    /// Addresses that it may write or free, besides those among its touches.
    pub other_host_writes: Option<Range<usize>>,
}

impl Command {
    /// A marker on an in-order queue.
    pub fn new(issuer: Issuer) -> Self {
        Self {
            issuer: Arc::new(issuer),
            waits: Vec::new(),
            touches: Vec::new(),
            waits_for_whole_queue: true,
            is_barrier: true,
            blocking: Blocking::No,
            map_step: None,
            announced_after: u64::MAX,
            is_opaque: false,
            has_unknown_writes: false,
            other_host_writes: None,
        }
    }

    pub fn may_write_host(&mut self, addresses: Range<usize>) {
        self.other_host_writes = Some(hull_of(self.other_host_writes.as_ref(), addresses));
    }

    pub fn may_write_any_host_memory(&mut self) {
        self.may_write_host(0..usize::MAX);
    }

    pub fn using(&self, touch: &Touch, event: Option<Identity>) -> Use {
        Use { issuer: self.issuer.clone(), touch: *touch, event }
    }
}
