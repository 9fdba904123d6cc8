//! Reads what a call's pointers lead to before the driver has seen them. A wild one is a finding.

use crate::os;
use crate::rules::calls::{Check, common};

/// No function has more properties, so a longer list lacks its end.
const PROPERTY_PAIRS: usize = 64;

/// Entry `index` of the array that the parameter `name` points to.
///
/// # Safety
/// The module's contract, and any bytes make a `T`.
#[inline(always)]
pub unsafe fn entry<T>(name: &str, array: *const T, index: usize) -> Check<T> {
    let entry = array.wrapping_add(index);
    if array.is_null() || !os::seems_readable(entry.addr(), size_of::<T>()) {
        return Err(common::unreadable(name, if array.is_null() { 0 } else { entry.addr() }));
    }
    // SAFETY: the caller's contract, and the test above.
    Ok(unsafe { entry.read_unaligned() })
}

/// An origin or a region.
pub unsafe fn triple(name: &str, array: *const usize) -> Check<[usize; 3]> {
    // SAFETY: the module's contract.
    unsafe { entry(name, array.cast(), 0) }
}

/// Stops at the first entry that cannot be read.
pub unsafe fn list<T>(name: &str, array: *const T, count: u32) -> impl Iterator<Item = Check<T>> {
    // SAFETY: the caller's contract, which is that of `entry`.
    (0..count as usize).map(move |index| unsafe { entry(name, array, index) })
}

/// A C string, without its NUL.
pub unsafe fn text(name: &str, start: *const std::ffi::c_char) -> Check<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        // SAFETY: the module's contract.
        match unsafe { entry(name, start.cast::<u8>(), bytes.len()) }? {
            0 => return Ok(bytes),
            byte => bytes.push(byte),
        }
    }
}

/// Names and values, up to a name of 0. Empty for NULL.
pub unsafe fn properties(list: *const u64) -> Check<Vec<(u64, u64)>> {
    let mut pairs = Vec::new();
    while !list.is_null() && pairs.len() < PROPERTY_PAIRS {
        // SAFETY: the module's contract.
        let word = |offset: usize| unsafe { entry("properties", list, 2 * pairs.len() + offset) };
        let name = word(0)?;
        if name == 0 {
            break;
        }
        pairs.push((name, word(1)?));
    }
    Ok(pairs)
}
