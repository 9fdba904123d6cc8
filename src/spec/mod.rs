//! What OpenCL says, as data. Nothing here knows about a driver or a process.
#![forbid(unsafe_code)]

mod answers;
pub mod combine;
pub mod context_properties;
pub mod declaration;
pub mod extension_functions;
pub mod extensions;
pub mod features;
mod function;
pub mod image;
mod level;
pub mod limits;
pub mod minimums;
pub mod names;
pub mod query;
mod row;
mod status;
pub mod table;
pub mod text;
pub mod type_table;
pub mod types;
mod value;
pub mod version;

pub use answers::{Answer, Answers, Snapshot};
pub use function::{Function, Object};
pub use level::Level;
pub use query::Query;
pub use status::Status;
pub use types::Type;
pub use value::{NameVersion, Value, read_int, until_nul};
pub use version::Version;

#[cfg(test)]
mod tests;
