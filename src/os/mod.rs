//! Everything that differs by operating system.

mod cell;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use cell::{Forever, PerProcess};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
