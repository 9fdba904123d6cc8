#[cfg(feature = "cli")]
pub mod children;
mod log_file;
mod memory;
mod modules;
mod process;

pub use log_file::LogFile;
pub use memory::{map_counters, with_write_access};
pub use modules::{MARKER, Module, caller, other_copies, own_path};
pub use process::*;
