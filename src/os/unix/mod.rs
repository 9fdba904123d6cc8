#[cfg(feature = "cli")]
pub mod access;
#[cfg(feature = "cli")]
pub mod children;
mod clock;
mod cpython;
mod descriptor;
#[cfg(target_arch = "x86_64")]
mod frames;
mod image;
mod last_exit;
mod linker;
mod log_file;
mod mapped_file;
mod memory;
mod modules;
mod process;
#[cfg(feature = "cli")]
pub mod relay;
mod residency;
mod seen_module;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the library only blocks and takes signals"))]
mod signals;
mod stack;
pub mod stderr;
mod stream_lock;
mod unwind;
#[cfg(feature = "cli")]
pub mod witness;

pub use clock::nanoseconds;
pub use cpython::CPython;
pub use image::{Image, ImageId};
pub use last_exit::at_last_exit;
pub use log_file::LogFile;
pub use memory::{copy_if_readable, map_counters, with_write_access};
pub use modules::{MARKER, Module, other_copies, own_path};
pub use process::*;
pub use residency::drop_start_up_pages;
pub use seen_module::{BuildMark, SeenModule};
pub use stack::with_ample_stack;
pub use unwind::{Caller, can_inspect_frames, frame_pointer, return_addresses, unwind};
