//! The application's outputs. This one writer owns the size, NULL and too-small protocol.

use crate::driver::{Fetched, Handle, Pointer, Question};
use crate::event::Reply;
use crate::spec::Status;

#[derive(Clone, Copy)]
pub struct Buffer {
    size: usize,
    value: Pointer,
    size_ret: *mut usize,
}

impl Buffer {
    /// # Safety
    /// While this lives, `size_ret` is NULL or writable, and `value` is NULL or writable for as
    /// much of `size` as an answer takes. Neither need be aligned.
    #[inline(always)]
    pub unsafe fn new(size: usize, value: Pointer, size_ret: *mut usize) -> Self {
        Self { size, value, size_ret }
    }

    /// `None` for a size probe.
    #[inline(always)]
    pub fn capacity(self) -> Option<usize> {
        (!self.value.is_null()).then_some(self.size)
    }

    pub fn stated_size(self) -> usize {
        self.size
    }

    pub fn wants_nothing(self) -> bool {
        self.value.is_null() && self.size_ret.is_null()
    }

    #[inline(always)]
    pub fn write_size(self, size: usize) {
        if !self.size_ret.is_null() {
            // SAFETY: `new`'s contract.
            unsafe { self.size_ret.write_unaligned(size) };
        }
    }

    /// Does nothing unless all of `bytes` fit.
    #[inline(always)]
    pub fn write_at(self, offset: usize, bytes: &[u8]) {
        if self.capacity().is_some_and(|capacity| offset + bytes.len() <= capacity) {
            // SAFETY: `new`'s contract and the check above. Our bytes are never the application's.
            unsafe {
                self.value.cast::<u8>().add(offset).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
            };
        }
    }

    /// Answers as a conforming driver would.
    #[inline(always)]
    pub fn serve(self, answer: &[u8]) -> Status {
        if self.capacity().is_some_and(|capacity| capacity < answer.len()) {
            return Status::INVALID_VALUE;
        }
        self.write_at(0, answer);
        self.write_size(answer.len());
        Status::SUCCESS
    }

    /// Gives the application just what the driver wrote.
    pub fn relay(self, fetched: &Fetched<'_>) {
        fetched.for_each_written(|offset, bytes| self.write_at(offset, bytes));
        fetched.reply.size.inspect(|&size| self.write_size(size));
    }

    /// Passes the application's own buffer to the driver. `own_size_ret` keeps a NULL `size_ret` from it.
    pub fn forward<R>(self, question: &Question, own_size_ret: bool, then: impl FnOnce(Reply<'_>) -> R) -> R {
        let mut spare = usize::MAX;
        let size_ret = if self.size_ret.is_null() && own_size_ret { &raw mut spare } else { self.size_ret };
        // SAFETY: `new`'s contract. After a success the driver has written `size` bytes of the
        // buffer, which we read only within the stated capacity.
        unsafe {
            let status = question.ask(self.size, self.value, size_ret);
            let size = (status.is_ok() && !size_ret.is_null())
                .then(|| size_ret.read_unaligned())
                .filter(|&size| size != usize::MAX);
            let readable = size.filter(|&size| {
                size <= self.capacity().unwrap_or(0).min(crate::driver::ANSWER_LIMIT) && !self.value.is_null()
            });
            let bytes = readable.map(|size| std::slice::from_raw_parts(self.value.cast::<u8>(), size));
            let ambiguous =
                status == Status::INVALID_VALUE && !self.value.is_null() && question.query().is_some();
            let probe = ambiguous.then(|| question.probed_size()).flatten();
            // The application's variable held something before, so an unwritten size cannot be told.
            then(Reply {
                size_asked: size.is_some(),
                bytes,
                probe,
                ..Reply::new(status, self.capacity(), size)
            })
        }
    }
}

/// The outputs of an enumeration.
#[derive(Clone, Copy)]
pub struct List<T> {
    pub capacity: u32,
    pub entries: *mut T,
    pub count: *mut u32,
}

impl<T: Copy> List<T> {
    pub fn check(self) -> Option<crate::event::Finding> {
        crate::rules::arguments::outputs(self.capacity, !self.entries.is_null(), !self.count.is_null())
    }

    /// Writes as many entries as fit, and the full count.
    ///
    /// # Safety
    /// `entries` is NULL or has room for `capacity`, and `count` is NULL or writable.
    pub unsafe fn serve(self, all: &[T]) {
        // SAFETY: the caller's contract.
        unsafe {
            if !self.entries.is_null() {
                all.iter()
                    .take(self.capacity as usize)
                    .enumerate()
                    .for_each(|(index, &entry)| self.entries.add(index).write_unaligned(entry));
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
    // SAFETY: the caller's contract; nothing past the 0 name is read.
    let word = |index: usize| unsafe { list.add(index).read_unaligned() };
    (0..)
        .step_by(2)
        .take_while(|&index| !list.is_null() && word(index) != 0)
        .map(|index| (word(index), word(index + 1)))
        .collect()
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
