//! Tells calls of our own from the application's, whose errors alone reach its context callback.

use std::cell::Cell;

thread_local!(static PROBING: Cell<bool> = const { Cell::new(false) });

pub fn quietly<R>(probe: impl FnOnce() -> R) -> R {
    /// Restores the flag after a panic too.
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            PROBING.set(self.0);
        }
    }
    let _restore = Restore(PROBING.replace(true));
    probe()
}

pub fn is_probing() -> bool {
    PROBING.get()
}

#[test]
fn a_panic_ends_the_probe() {
    let outcome = std::panic::catch_unwind(|| quietly(|| assert!(!is_probing())));
    assert!(outcome.is_err());
    assert!(!is_probing());
}
