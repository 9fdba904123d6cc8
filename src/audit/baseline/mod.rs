//! Known findings and what was tested to find them, so that CI fails only on a new error or on
//! something that can no longer be tested.

mod compare;
mod file;
mod known;
mod platform;
mod record;
mod tested;

pub use compare::{Comparison, Untested};
pub use known::Baseline;
pub use tested::Tested;
