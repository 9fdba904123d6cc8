//! Page protection and shared pages.

use std::fs::{self, OpenOptions};
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::sync::atomic::AtomicU64;

/// Runs `write` while `range` is writable, then restores each page's protection.
///
/// # Safety
/// `range` is mapped, and no other thread changes its protection meanwhile.
pub unsafe fn with_write_access(range: Range<usize>, write: impl FnOnce()) -> io::Result<()> {
    // SAFETY: `sysconf` has no preconditions.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let maps = fs::read("/proc/self/maps")?;
    let read_only: Vec<(usize, libc::c_int)> = (range.start / page * page..range.end)
        .step_by(page)
        .filter_map(|start| Some((start, protection(&maps, start)?)))
        .filter(|(_, protection)| protection & libc::PROT_WRITE == 0)
        .collect();
    let protect = |extra: libc::c_int| {
        read_only.iter().try_for_each(|&(start, protection)| {
            // SAFETY: the page is mapped, and keeps at least the access that it had.
            match unsafe { libc::mprotect(start as *mut _, page, protection | extra) } {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        })
    };
    let opened = protect(libc::PROT_WRITE).map(|()| write());
    opened.and(protect(0))
}

fn protection(maps: &[u8], address: usize) -> Option<libc::c_int> {
    String::from_utf8_lossy(maps).lines().find_map(|line| {
        let mut fields = line.split([' ', '-']);
        let mut bound = || usize::from_str_radix(fields.next()?, 16).ok();
        (bound()?..bound()?).contains(&address).then_some(())?;
        let letters = line.split(' ').nth(1)?;
        let flags = [('r', libc::PROT_READ), ('w', libc::PROT_WRITE), ('x', libc::PROT_EXEC)];
        Some(flags.iter().filter(|(letter, _)| letters.contains(*letter)).map(|flag| flag.1).sum())
    })
}

/// Maps a file of exactly `count` counters, shared with other processes, for good.
pub fn map_counters(path: &Path, count: usize) -> io::Result<&'static [AtomicU64]> {
    let file = OpenOptions::new().read(true).write(true).open(path)?;
    let length = count * size_of::<AtomicU64>();
    if file.metadata()?.len() != length as u64 {
        return Err(io::Error::other("it is from another version of clguard"));
    }
    // SAFETY: the mapping is page-aligned, covers a file of that length and is never unmapped.
    // Every process reaches it through atomics only.
    unsafe {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        match libc::mmap(std::ptr::null_mut(), length, access, libc::MAP_SHARED, file.as_raw_fd(), 0) {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            start => Ok(std::slice::from_raw_parts(start.cast(), count)),
        }
    }
}

/// Whether reading `*place` would not fault. It is no larger than a page.
pub fn is_readable<T>(place: *const T) -> bool {
    let Some(last) = place.addr().checked_add(size_of::<T>().saturating_sub(1)) else { return false };
    is_word_readable(place.addr()) && is_word_readable(last)
}

/// The kernel copies a signal set in before it finds the operation invalid. No sandbox forbids
/// this call, as some do `process_vm_readv`.
fn is_word_readable(address: usize) -> bool {
    const NO_OPERATION: libc::c_int = -1;
    const SET_BYTES: usize = 8;
    let word = address - address % SET_BYTES;
    // SAFETY: the invalid operation changes nothing, and `errno` is this thread's.
    word != 0
        && unsafe {
            let errno = libc::__errno_location();
            let saved = *errno;
            libc::syscall(libc::SYS_rt_sigprocmask, NO_OPERATION, word, 0_usize, SET_BYTES);
            std::ptr::replace(errno, saved) != libc::EFAULT
        }
}
