//! A standalone C program for each finding. It asserts what the specification requires of the call
//! at fault, so that another wrong answer fails it too.

mod calls;
mod create;
mod folder;
mod program;
mod query;

pub use folder::{prepare_folder, write_all};
