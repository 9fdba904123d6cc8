//! Which commands are ordered before which, what they touch, and what the host knows to be complete.
//! It is kept while `ordering` or `memory` is on.
//!
//! In doubt, commands count as ordered. That can hide a race, but never invents one. For the same
//! reason, what one thread has learnt counts as known to all. Only what writes host memory must be
//! surely complete, before that memory is hashed.
//!
//! # Locks
//! All of it is behind one lock. Under that, no other lock of ours is taken and the driver is not called.
#![forbid(unsafe_code)]

mod command;
mod contents;
mod flushes;
mod host_memory;
mod ledger;
mod mappings;
mod mistake;
mod races;
mod span;
mod timeline;
mod user_events;

pub use command::{Awaited, Blocking, Command, Effect, Issuer, MapStep, Store, Touch, Use};
pub use flushes::Poll;
pub use host_memory::Source;
pub use ledger::{Ledger, Outlook};
pub use mistake::{Mistake, Race};
pub use span::Span;

#[cfg(test)]
mod tests;
