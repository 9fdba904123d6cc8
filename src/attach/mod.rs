//! The exported C symbols. Each way in only finds the next table; the hooks are the same for all.
//!
//! Attached in several ways at once, one way owns the calls and the others forward. A depth flag
//! would not do: it would skip queries made from callbacks.

mod hooks;
#[cfg(unix)]
mod icd;
pub mod layer;
mod mode;
#[cfg(unix)]
mod preload;
