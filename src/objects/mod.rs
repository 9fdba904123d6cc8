//! The objects that the application has made, by address. Kept only while a group other than
//! `queries` is on.
//!
//! A handle that is not here is unknown, never wrong: it may come from a function that we have no
//! row for, or from before a `fork`.
//!
//! # Locks
//! A thread holds one lock at a time: a shard's, or that of the allocations. Under it, it takes no
//! other lock of ours and does not call the driver.
#![forbid(unsafe_code)]

mod allocations;
mod facts;
mod kernel;
mod registry;
mod shard;
mod stamp;
mod users;

pub use allocations::{Allocation, Allocations, Freed, Sharing};
pub use facts::*;
pub use kernel::{Binding, Kernel, OnDevice, Signature};
pub use registry::{Registry, Released};
pub use shard::{Afterlife, Entry};
pub use stamp::{Gate, Point, Stamp};
pub use users::{Clash, Overwrite, Users};

#[cfg(test)]
mod tests;
