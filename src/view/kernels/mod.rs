//! Under `enforce`: what kernels may see and use. A prelude of preprocessor lines goes before the
//! application's source.

mod limits;
mod source;

pub use limits::{Limits, c_versions};
pub use source::{REFUSE_STD, renumber_log, with_prelude, without_prelude};
