//! A signal's handler may call `exit`, whose handlers then call OpenCL on top of whatever this
//! thread was doing. They must not wait for a lock that it holds.

use std::cell::Cell;
use std::thread::LocalKey;

/// Runs `work` with the flag set. `None` if it is set already.
#[inline]
pub fn unless_inside<R>(is_inside: &'static LocalKey<Cell<bool>>, work: impl FnOnce() -> R) -> Option<R> {
    /// Clears the flag after a panic too.
    struct Leave<'a>(&'a Cell<bool>);
    impl Drop for Leave<'_> {
        fn drop(&mut self) {
            self.0.set(false);
        }
    }
    is_inside.with(|is_inside| {
        if is_inside.replace(true) {
            return None;
        }
        let _leave = Leave(is_inside);
        Some(work())
    })
}
