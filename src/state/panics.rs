//! A panic of ours must cost the application nothing.

use super::process;
use crate::event::Severity;
use crate::os::{Forever, LogFile};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

static FIRST: Forever<String> = Forever::empty();

/// Replaces the default message. The library has its own copy of `std`, so a Rust host keeps its hook.
pub fn quieten_panics() {
    panic::set_hook(Box::new(|info| {
        if FIRST.get().is_none() {
            FIRST.set(Some(crate::os::keep(Box::new(info.to_string()))));
        }
    }));
}

/// `None` after a panic. Shared state is immutable or atomic, so none is left half changed.
#[inline(always)]
pub fn shield<R>(work: impl FnOnce() -> R) -> Option<R> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| report()).ok()
}

#[cold]
fn report() {
    static REPORTED: AtomicBool = AtomicBool::new(false);
    if REPORTED.swap(true, Ordering::Relaxed) {
        return;
    }
    let cause = FIRST.get().map_or("panicked", String::as_str);
    let message = format!("a bug in clguard: {cause}. Calls that meet it go to the driver unchecked.");
    let logged = panic::catch_unwind(|| {
        process::if_ready().map(|process| process.reporter.message(Severity::Error, &message))
    });
    if !matches!(logged, Ok(Some(())))
        && let Some(stderr) = LogFile::stderr()
    {
        let _ = stderr.write(format!("clguard: error: {message}\n").as_bytes());
    }
}
