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

#[cfg(test)]
mod tests {
    use super::*;

    /// One test, since the first half would starve the second of slots.
    #[test]
    fn areas_never_overlap_and_slots_come_back() {
        let mut areas: Vec<Area> = (0..2 * SLOT_COUNT).map(|_| Area::default()).collect();
        let mut starts: Vec<usize> =
            areas.iter_mut().map(|area| area.room_for(POOLED).unwrap().addr()).collect();
        starts.sort_unstable();
        assert!(starts.windows(2).all(|pair| pair[1] - pair[0] >= POOLED + SPARE));
        assert!(starts.iter().all(|start| start.is_multiple_of(align_of::<u128>())));
        drop(areas);
        for _ in 0..2 * SLOT_COUNT {
            let mut area = Area::default();
            area.room_for(POOLED).unwrap();
            assert_eq!(area.heap.capacity(), 0);
        }
    }

    #[test]
    fn a_large_area_has_its_spare_room_and_an_absurd_one_is_refused() {
        let mut area = Area::default();
        area.room_for(POOLED + 1).unwrap();
        assert!(area.heap.capacity() * size_of::<u128>() > POOLED + SPARE);
        assert_eq!(area.room_for(usize::MAX), None);
        assert_eq!(area.room_for(usize::MAX - SPARE), None);
    }
}
