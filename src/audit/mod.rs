//! `clguard audit`: every query of every object, tried in every way, in a child process.
//!
//! A survey first fetches each platform's and device's answers. The rules about values read
//! those, and the plan of the sweep follows from them.

pub mod baseline;
pub mod call;
mod coverage;
pub mod dump;
mod expected;
pub mod filter;
mod key;
pub mod object_kind;
mod plan;
pub mod protocol;
mod registration;
pub mod report;
pub mod repro;
pub mod results;
pub mod section;
pub mod selection;
pub mod supervisor;
pub mod survey;
pub mod sweep;
mod values;
mod worker;
