//! The types of the rows' parameters. Each knows its C form, its part in [`Decoded`], and how a
//! trace shows it, so that a wait list or a new event is handled once for all functions.

mod handles;
mod numbers;
mod outputs;
mod structures;

pub use handles::*;
pub use numbers::*;
pub use outputs::*;
pub use structures::*;

pub use super::parameter::{Parameter, Raw};
