//! The application's arrays: those that it gives, and those that an enumeration fills.

use crate::api::Handle;
use crate::event::Finding;
use crate::rules::arguments;

/// The outputs of an enumeration.
#[derive(Clone, Copy)]
pub struct OutputList<T> {
    pub capacity: u32,
    pub entries: *mut T,
    pub count: *mut u32,
}

impl<T: Copy> OutputList<T> {
    pub fn check(self) -> Option<Finding> {
        arguments::outputs(self.capacity, !self.entries.is_null(), !self.count.is_null())
    }

    /// Writes as many entries as fit, and the full count.
    ///
    /// # Safety
    /// `entries` is NULL or has room for `capacity`, and `count` is NULL or writable.
    pub unsafe fn serve(self, all: &[T]) {
        let room = if self.entries.is_null() { 0 } else { self.capacity as usize };
        // SAFETY: the caller's contract.
        unsafe {
            for (index, &entry) in all.iter().take(room).enumerate() {
                self.entries.add(index).write_unaligned(entry);
            }
            if !self.count.is_null() {
                self.count.write_unaligned(all.len() as u32);
            }
        }
    }
}

/// The name and value pairs of a property list.
///
/// # Safety
/// `list` is NULL or ends in a 0 name.
pub unsafe fn read_properties(list: *const usize) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    if list.is_null() {
        return pairs;
    }
    // SAFETY: the caller's contract; nothing past the 0 name is read.
    let word = |index: usize| unsafe { list.add(index).read_unaligned() };
    while word(2 * pairs.len()) != 0 {
        pairs.push((word(2 * pairs.len()), word(2 * pairs.len() + 1)));
    }
    pairs
}

/// The value of the first property called `wanted`.
pub fn property(pairs: &[(usize, usize)], wanted: usize) -> Option<usize> {
    pairs.iter().find(|(name, _)| *name == wanted).map(|&(_, value)| value)
}

/// A device list, up to and with its first NULL. A loader reads no further, so after a failed
/// enumeration the count may be garbage.
///
/// # Safety
/// `list` is NULL, or has `count` entries, or a NULL one before that.
pub unsafe fn read_devices(list: *const Handle, count: u32) -> Vec<Handle> {
    let mut devices: Vec<Handle> = Vec::new();
    while !list.is_null() && devices.len() < count as usize && devices.last() != Some(&Handle::NULL) {
        // SAFETY: the caller's contract.
        devices.push(unsafe { list.add(devices.len()).read_unaligned() });
    }
    devices
}
