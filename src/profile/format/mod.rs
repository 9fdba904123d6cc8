//! Format 1: flat TOML, keyed by query name. `docs/profile-format.md` describes it.

mod read;
mod write;

pub use read::{declares_format, read, resembles_profile};
pub use write::write;

const FORMAT: u64 = 1;

/// The keys of the inline tables that hold what a query's own type cannot.
const ERROR: &str = "error";
const BYTES: &str = "bytes";
const TEXT_HEX: &str = "text-hex";
const UNCHECKED: &str = "unchecked";
