//! Format 1: flat TOML, keyed by query name. `docs/profile-format.md` describes it.

mod read;
mod syntax;
mod write;

pub use read::{declares_format, read, resembles_profile};
pub use write::write;
