//! Writes a call's arguments as text.

use super::handle::Handle;
use super::parameter::Parameter;
use crate::append::append;
use crate::os::{self, SMALLEST_PAGE};
use crate::spec::Object;
use crate::spec::text::render_int;
use crate::spec::types::Style;

/// A longer list is cut.
const LIST_ENTRIES: usize = 64;

/// How far the application's pointers can be trusted.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    /// The driver has accepted the call, and so has read them too.
    Readable,
    /// A driver may refuse a call without following its pointers, so each read is tested first.
    Doubtful,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// `name=value` for every input.
    All,
    /// Only the values that tell the call from its neighbours.
    Heading,
}

/// Names objects for a [`Show`].
pub trait Namer {
    fn push_name(&self, out: &mut String, kind: Object, handle: Handle);

    /// For bytes that may be a handle: does nothing, and returns false, unless it is a live object's.
    fn push_name_if_known(&self, out: &mut String, handle: Handle) -> bool;
}

pub struct Show<'a> {
    out: String,
    namer: &'a dyn Namer,
    memory: Memory,
    detail: Detail,
    /// The length that the last count gave.
    expected: usize,
    /// The first handle is left out, since the record names it already.
    has_passed_subject: bool,
    /// The last page of doubtful memory that was found readable.
    readable_page: Option<usize>,
}

impl<'a> Show<'a> {
    pub fn new(namer: &'a dyn Namer, memory: Memory, detail: Detail) -> Self {
        let out = String::with_capacity(256);
        Self { out, namer, memory, detail, expected: 0, has_passed_subject: false, readable_page: None }
    }

    pub fn into_text(self) -> String {
        self.out
    }

    /// # Safety
    /// With [`Memory::Readable`], what `value` points to is as its type says.
    #[inline(never)]
    pub unsafe fn parameter<P: Parameter>(&mut self, name: &str, value: P) {
        if self.detail == Detail::Heading && !P::IDENTIFIES {
            return;
        }
        let before_label = self.out.len();
        self.label(name);
        let before_value = self.out.len();
        // SAFETY: the same contract.
        unsafe { value.show(self) };
        if self.out.len() == before_value {
            self.out.truncate(before_label);
        }
    }

    #[inline(never)]
    fn label(&mut self, name: &str) {
        if !self.out.is_empty() {
            self.put(", ");
        }
        if self.detail == Detail::All {
            self.put(name);
            self.put("=");
        }
    }

    pub fn expect(&mut self, length: usize) {
        self.expected = length;
    }

    pub fn expected(&self) -> usize {
        self.expected
    }

    /// Entry `index` of an array; `None` if it is NULL or cannot be read.
    ///
    /// # Safety
    /// Any bytes make a `T`. With [`Memory::Readable`], `array` is NULL or has that entry.
    #[inline]
    pub unsafe fn read<T>(&mut self, array: *const T, index: usize) -> Option<T> {
        let entry = array.wrapping_add(index);
        if array.is_null()
            || (self.memory == Memory::Doubtful && !self.is_readable(entry.addr(), size_of::<T>()))
        {
            return None;
        }
        // SAFETY: the caller's contract, or the test above.
        Some(unsafe { entry.read_unaligned() })
    }

    /// `size` is no more than a page.
    #[cold]
    fn is_readable(&mut self, first: usize, size: usize) -> bool {
        let Some(last) = first.checked_add(size.saturating_sub(1)) else { return false };
        for address in [first, last] {
            let page = Some(address / SMALLEST_PAGE);
            if page != self.readable_page && !os::copy_if_readable(address, &mut [0]) {
                return false;
            }
            self.readable_page = page;
        }
        true
    }

    #[inline(always)]
    pub fn put(&mut self, text: &str) {
        append(&mut self.out, text);
    }

    pub fn number(&mut self, number: impl itoa::Integer) {
        self.put(itoa::Buffer::new().format(number));
    }

    pub fn hex(&mut self, number: u64) {
        push_hex(&mut self.out, number);
    }

    pub fn styled(&mut self, style: Style, value: u64) {
        self.put(&render_int(style, value));
    }

    pub fn address(&mut self, address: usize) {
        if address == 0 {
            return self.put("NULL");
        }
        self.hex(address as u64);
    }

    /// For a pointer that [`Show::read`] could not follow.
    pub fn unreadable(&mut self, address: usize) {
        self.address(address);
        if address != 0 {
            self.put(" (unreadable)");
        }
    }

    pub fn object(&mut self, kind: Object, handle: Handle) {
        self.namer.push_name(&mut self.out, kind, handle);
    }

    pub fn known_object(&mut self, handle: Handle) -> bool {
        self.namer.push_name_if_known(&mut self.out, handle)
    }

    /// A parameter that is a handle.
    pub fn handle(&mut self, kind: Object, handle: Handle) {
        if std::mem::replace(&mut self.has_passed_subject, true) {
            self.object(kind, handle);
        }
    }

    /// # Safety
    /// As for [`Show::list`].
    pub unsafe fn handles(&mut self, kind: Object, list: *const Handle) {
        // SAFETY: the same contract.
        unsafe { self.list(list, |show, handle| show.object(kind, handle)) };
    }

    /// The expected number of entries. A NULL list of none is left out.
    ///
    /// # Safety
    /// As for [`Show::read`], for that many entries.
    pub unsafe fn list<T>(&mut self, list: *const T, mut show_entry: impl FnMut(&mut Self, T)) {
        if list.is_null() {
            if self.expected > 0 {
                self.put(&format!("NULL (with a count of {})", self.expected));
            }
            return;
        }
        self.put("[");
        for index in 0..self.expected {
            if index > 0 {
                self.put(", ");
            }
            if index == LIST_ENTRIES {
                self.put(&format!("… ({} in all)", self.expected));
                break;
            }
            // SAFETY: the same contract.
            let Some(entry) = (unsafe { self.read(list, index) }) else {
                self.unreadable(list.wrapping_add(index).addr());
                break;
            };
            show_entry(self, entry);
        }
        self.put("]");
    }
}

/// `0x…`. The formatting machinery would double a traced call's cost.
pub fn push_hex(out: &mut String, number: u64) {
    append(out, "0x");
    let digits = (u64::BITS - number.leading_zeros()).div_ceil(4).max(1);
    for position in (0..digits).rev() {
        let digit = (number >> (4 * position)) & 0xF;
        append(out, &"0123456789abcdef"[digit as usize..][..1]);
    }
}
