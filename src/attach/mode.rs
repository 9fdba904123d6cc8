//! Which way in owns the calls.

use crate::{os, state};
use std::sync::atomic::{AtomicU32, Ordering};

/// A later one takes over from an earlier one. Other copies of clguard read these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Preload = 1,
    Icd = 2,
    Layer = 3,
}

static OWNER: AtomicU32 = AtomicU32::new(0);

impl Mode {
    #[inline(always)]
    pub fn owns(self) -> bool {
        OWNER.load(Ordering::Relaxed) == self as u32
    }

    /// Takes the calls, unless a stronger mode has them or another copy came first.
    pub fn claim(self) -> bool {
        if OWNER.load(Ordering::Relaxed) == 0 && os::other_copies().iter().any(|&mode| mode != 0) {
            return false;
        }
        state::quieten_panics();
        lazy_static::initialize(&state::PROCESS);
        OWNER.fetch_max(self as u32, Ordering::Relaxed) <= self as u32
    }
}

/// The marker by which copies of clguard know each other: how this one is attached, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn clguard_attached() -> u32 {
    OWNER.load(Ordering::Relaxed)
}
