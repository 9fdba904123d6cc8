//! Room for a driver to write in. It is not on the stack, of which a host's thread may have
//! little, and for common answers not on the heap, so that a clean query allocates nothing.

use crate::os::sanitizer;
use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, Ordering};

/// An overrun is contained up to this length.
pub const SPARE: usize = 4096;
/// Buffers up to this size come from the pool.
pub const POOLED: usize = 8192;
/// More calls at once than this use the heap. A slot takes memory only once it has been used.
const SLOT_COUNT: usize = 64;

/// Aligned so that threads in neighbouring slots share no cache line.
#[repr(C, align(128))]
struct Slot {
    is_taken: AtomicBool,
    words: UnsafeCell<MaybeUninit<[u128; (POOLED + SPARE) / size_of::<u128>()]>>,
}

// SAFETY: only the thread that has set `is_taken` touches the words.
unsafe impl Sync for Slot {}

static POOL: [Slot; SLOT_COUNT] =
    [const { Slot { is_taken: AtomicBool::new(false), words: UnsafeCell::new(MaybeUninit::uninit()) } };
        SLOT_COUNT];

#[derive(Default)]
pub struct Area {
    slot: Option<&'static Slot>,
    heap: Vec<u128>,
}

impl Area {
    /// Room for `bytes` and [`SPARE`] more, until the next call. `None` if there is no memory for it.
    #[inline]
    pub fn room_for(&mut self, bytes: usize) -> Option<*mut u8> {
        if bytes <= POOLED {
            self.slot = self.slot.or_else(take_slot);
            if let Some(slot) = self.slot {
                return Some(slot.words.get().cast());
            }
        }
        self.heap = Vec::new();
        self.heap.try_reserve_exact(bytes.checked_add(SPARE)?.div_ceil(size_of::<u128>())).ok()?;
        Some(self.heap.as_mut_ptr().cast())
    }
}

impl Drop for Area {
    #[inline]
    fn drop(&mut self) {
        if let Some(slot) = self.slot {
            sanitizer::releasing(slot);
            slot.is_taken.store(false, Ordering::Release);
        }
    }
}

/// Each thread starts where it last found a slot, so threads soon keep to their own.
#[inline]
fn take_slot() -> Option<&'static Slot> {
    thread_local!(static LAST: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    LAST.with(|last| {
        for step in 0..SLOT_COUNT {
            let index = (last.get() + step) % SLOT_COUNT;
            let slot = &POOL[index];
            if !slot.is_taken.swap(true, Ordering::Acquire) {
                last.set(index);
                sanitizer::acquired(slot);
                return Some(slot);
            }
        }
        None
    })
}
