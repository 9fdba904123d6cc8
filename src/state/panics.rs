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

/// `None` after a panic. Shared state is immutable, atomic or changed in one step, so none is left
/// half changed.
#[inline(always)]
pub fn shield<R>(work: impl FnOnce() -> R) -> Option<R> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => Some(result),
        Err(_) => {
            report();
            None
        }
    }
}

#[cold]
fn report() {
    static REPORTED: AtomicBool = AtomicBool::new(false);
    if REPORTED.swap(true, Ordering::Relaxed) {
        return;
    }
    let cause = FIRST.get().map_or("panicked", String::as_str);
    let message = format!("a bug in clguard: {cause}. Calls that meet it go to the driver unchecked.");
    if let Some(process) = process::if_ready() {
        if let Some(tally) = &process.reporter.tally {
            tally.count_blind_spot();
        }
        if panic::catch_unwind(AssertUnwindSafe(|| process.reporter.message(Severity::Error, &message)))
            .is_ok()
        {
            return;
        }
    }
    if let Some(stderr) = LogFile::stderr() {
        let _ = stderr.write(format!("clguard: error: {message}\n").as_bytes());
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    BeforeDriver,
    AfterDriver,
}

/// Lets tests plant a panic in a debug build: `CLGUARD_PANIC_ON=[after:]PATTERN`, where the
/// pattern matches a query's name, or for any other call the function's.
#[inline]
pub fn panic_if_planted(moment: Moment, name: impl FnOnce() -> String) {
    if !cfg!(debug_assertions) {
        return;
    }
    let Ok(planted) = std::env::var("CLGUARD_PANIC_ON") else { return };
    let (planted_moment, pattern) = match planted.strip_prefix("after:") {
        Some(pattern) => (Moment::AfterDriver, pattern),
        None => (Moment::BeforeDriver, planted.as_str()),
    };
    if moment == planted_moment && wildmatch::WildMatch::new(pattern).matches(&name()) {
        panic!("asked for by CLGUARD_PANIC_ON");
    }
}
