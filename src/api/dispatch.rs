//! A table of OpenCL functions, laid out as the ICD dispatch table is.

use super::handle::Pointer;
use super::rows::{Id, ROWS};
use crate::spec::Version;
use crate::spec::version::V1_0;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

pub const SLOTS: usize = 150;

/// Atomic, so that a reloaded loader can replace the entries in place. The rows give it a method
/// for each slot.
#[repr(C)]
pub struct Dispatch([AtomicPtr<std::ffi::c_void>; SLOTS]);

impl Dispatch {
    pub const fn empty() -> Self {
        Self([const { AtomicPtr::new(std::ptr::null_mut()) }; SLOTS])
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Pointer {
        self.0[index].load(Relaxed)
    }

    /// NULL for a function that has no slot.
    #[inline(always)]
    pub fn function(&self, id: Id) -> Pointer {
        match id.row().slot {
            Some(index) => self.get(index),
            None => std::ptr::null_mut(),
        }
    }

    /// # Safety
    /// `function` is NULL, or has that slot's signature and stays loaded while it is in use.
    pub unsafe fn set(&self, index: usize, function: Pointer) {
        self.0[index].store(function, Relaxed);
    }
}

/// One slot of the table.
#[derive(Clone, Copy, Debug)]
pub struct EntryPoint {
    pub index: usize,
    /// Tables of earlier versions end before this slot.
    pub since: Version,
    pub name: &'static str,
}

impl EntryPoint {
    pub fn by_name(name: &str) -> Option<&'static Self> {
        ENTRY_POINTS.iter().find(|entry| entry.name == name)
    }
}

/// In the table's order.
pub static ENTRY_POINTS: [EntryPoint; SLOTS] = {
    let mut entries = [EntryPoint { index: 0, since: V1_0, name: "" }; SLOTS];
    let mut position = 0;
    while position < ROWS.len() {
        let row = &ROWS[position];
        if let Some(index) = row.slot {
            assert!(entries[index].name.is_empty(), "two rows have the same slot");
            entries[index] = EntryPoint { index, since: row.since, name: row.name };
        }
        position += 1;
    }
    entries
};
