//! What may have happened without our seeing it. A check that this could fool then passes.

use crate::os;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub struct Unseen(AtomicBool);

/// Objects or shared allocations that were made or retained.
pub static OBJECTS: Unseen = Unseen(AtomicBool::new(false));
/// Objects that we do not know, or have forgotten, and that keep a context, queue or program alive.
pub static CHILDREN: Unseen = Unseen(AtomicBool::new(false));
/// Kernel arguments that were set.
pub static ARGUMENTS: Unseen = Unseen(AtomicBool::new(false));
/// Commands that were enqueued, or waited for.
pub static COMMANDS: Unseen = Unseen(AtomicBool::new(false));

impl Unseen {
    /// It holds for the rest of the process.
    pub fn allow_for(&self) {
        // The load spares other threads a write to a shared cache line.
        if !self.are_possible() {
            self.0.store(true, Relaxed);
        }
    }

    pub fn are_possible(&self) -> bool {
        self.0.load(Relaxed) || os::was_a_lock_skipped()
    }
}

/// The application has the address of a function that we know only by its name.
pub fn allow_for_function(name: &str) {
    let effect = if name.contains("Arg") { &ARGUMENTS } else { &OBJECTS };
    effect.allow_for();
    if name.contains("Enqueue") {
        COMMANDS.allow_for();
    }
}
