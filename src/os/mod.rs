//! Everything that differs by operating system.

mod brief_lock;
mod cell;
mod heap;
mod lock;
mod probe;
mod reentry;
pub mod sanitizer;
mod table;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use brief_lock::{BriefLock, was_a_lock_skipped};
pub use cell::{Forever, PerProcess};
pub use heap::can_allocate;
pub use lock::Lock;
pub use probe::{SMALLEST_PAGE, seems_readable, word_at};
pub use reentry::unless_inside;
pub use sanitizer::keep;
pub use table::{Table, mix};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
