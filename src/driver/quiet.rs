//! Tells calls of our own from the application's, whose errors alone reach its context callback.

use std::cell::Cell;

thread_local!(static PROBING: Cell<bool> = const { Cell::new(false) });

pub fn quietly<R>(probe: impl FnOnce() -> R) -> R {
    let before = PROBING.replace(true);
    let result = probe();
    PROBING.set(before);
    result
}

pub fn is_probing() -> bool {
    PROBING.get()
}
