//! The OpenCL API as we see it at its C boundary: one row per function, and the types of their
//! parameters. Nothing here decides anything about a call.

mod decoded;
mod dispatch;
mod generate;
mod handle;
mod parameter;
pub mod results;
mod row;
pub mod rows;
mod show;
pub mod types;
mod visitor;

pub use decoded::{Decoded, QueryArguments, Redirects};
pub use dispatch::{Dispatch, ENTRY_POINTS, EntryPoint, SLOTS};
pub(crate) use generate::per_route;
pub use generate::{Handler, Parameters};
pub use handle::{Handle, Notify, Pointer};
pub use results::{Returned, Returns};
pub use row::{Group, Role, Row};
pub use rows::{Arguments, Id, ROWS};
pub use show::{Detail, Memory, Namer, Show, push_hex};
pub use visitor::Visitor;

#[cfg(test)]
mod tests;
