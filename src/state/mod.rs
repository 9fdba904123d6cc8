//! What the process knows: its settings and log, and its platforms and devices.
//!
//! All of it is built once and never changed, so a query reads it without a lock. Other objects
//! are in [`crate::objects`].

mod announce;
mod learn;
mod limits;
mod panics;
mod plan;
mod process;
mod scopes;
mod turn;
mod world;

#[cfg(unix)]
pub use learn::{Depth, Listing};
pub use limits::device_set;
pub use panics::{Moment, panic_if_planted, quieten_panics, shield};
pub use plan::{DriverAnswer, Plan, Rewrite, ScalarCheck, Scope, Stored, Treatment};
#[cfg(feature = "cli")]
pub use process::configure;
pub use process::{PROCESS, Process};
#[cfg(unix)]
pub use turn::Turn;
pub use world::{Device, Platform, World};
