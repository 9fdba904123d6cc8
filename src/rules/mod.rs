//! Facts in, findings out. The live library and the audit share every rule here.
#![forbid(unsafe_code)]

pub mod answer;
pub mod arguments;
#[cfg(feature = "cli")]
pub mod audit;
pub mod call;
pub mod calls;
pub mod catalog;
#[cfg(feature = "cli")]
pub mod device;
pub mod enforce;
pub mod failure;
pub mod lifetimes;
pub mod memory;
pub mod ordering;
pub mod repair;
pub mod unexamined;
