//! Reading an address that may be wild.

use super::copy_if_readable;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const SMALLEST_PAGE: usize = 4096;

/// `None` if it cannot be read now. It takes a system call.
pub fn word_at(address: usize) -> Option<usize> {
    let mut bytes = [0; size_of::<usize>()];
    copy_if_readable(address, &mut bytes).then(|| usize::from_ne_bytes(bytes))
}

/// Whether `size` bytes, at most a page, seem readable. A page that once was is not tested again,
/// so this is for memory that the driver is about to read anyway.
#[inline(always)]
pub fn seems_readable(address: usize, size: usize) -> bool {
    let first = address / SMALLEST_PAGE;
    let last = address.wrapping_add(size.max(1) - 1) / SMALLEST_PAGE;
    is_readable_page(first) && (last == first || is_readable_page(last))
}

#[inline(always)]
fn is_readable_page(page: usize) -> bool {
    static READABLE: [AtomicUsize; 1024] = [const { AtomicUsize::new(0) }; 1024];
    let slot = &READABLE[page % READABLE.len()];
    page != 0 && (slot.load(Relaxed) == page || test_page(page, slot))
}

#[cold]
#[inline(never)]
fn test_page(page: usize, slot: &AtomicUsize) -> bool {
    let is_readable = may_read_page(page);
    if is_readable {
        slot.store(page, Relaxed);
    }
    is_readable
}

/// A sandbox may forbid the test itself. We then trust the application, as the driver does.
pub(super) fn may_read_page(page: usize) -> bool {
    let can_test = || word_at(std::ptr::from_ref(&page).expose_provenance()).is_some();
    page != 0 && (word_at(page * SMALLEST_PAGE).is_some() || !can_test())
}

#[test]
fn only_mapped_memory_is_readable() {
    let word = 7_usize;
    let address = std::ptr::from_ref(&word).expose_provenance();
    assert_eq!(word_at(address), Some(7));
    assert!(seems_readable(address, 8));
    for wild in [0, 8, SMALLEST_PAGE, usize::MAX - 3] {
        assert!(word_at(wild).is_none() && !seems_readable(wild, 8), "{wild:#x}");
    }
}
