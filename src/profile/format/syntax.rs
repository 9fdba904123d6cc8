//! What the reader and the writer must spell the same way.

pub const FORMAT: u64 = 1;

/// The keys of the inline tables that hold what a query's own type cannot.
pub const ERROR: &str = "error";
pub const BYTES: &str = "bytes";
pub const TEXT_HEX: &str = "text-hex";
pub const UNCHECKED: &str = "unchecked";
