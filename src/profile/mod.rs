//! A profile: the answers of one device and its platform, from a file of ours or a `clinfo` dump.
//! An answer that the source does not state is left out, never guessed.
#![forbid(unsafe_code)]

mod assignment;
mod built_in;
mod diff;
mod dump;
mod excerpt;
mod facts;
mod file;
mod format;
mod intersect;
mod keys;
mod load;
mod model;
pub mod paste;
mod source;

pub use assignment::parse_assignment;
pub use diff::diff;
pub use file::read_text;
pub use intersect::intersect;
pub use load::read;
pub use model::Profile;
pub use source::{Error, Source};

use excerpt::excerpt;

#[cfg(test)]
mod tests;
