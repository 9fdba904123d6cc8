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
    for line in String::from_utf8_lossy(maps).lines() {
        let mut fields = line.split([' ', '-']);
        let start = usize::from_str_radix(fields.next()?, 16).ok()?;
        let end = usize::from_str_radix(fields.next()?, 16).ok()?;
        if !(start..end).contains(&address) {
            continue;
        }
        let letters = line.split(' ').nth(1)?;
        let flags = [('r', libc::PROT_READ), ('w', libc::PROT_WRITE), ('x', libc::PROT_EXEC)];
        return Some(flags.iter().filter(|(letter, _)| letters.contains(*letter)).map(|flag| flag.1).sum());
    }
    None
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

/// Has the kernel copy our own memory, so that a stale address gives `false` and no crash.
pub fn copy_if_readable(address: usize, copy: &mut [u8]) -> bool {
    let to = libc::iovec { iov_base: copy.as_mut_ptr().cast(), iov_len: copy.len() };
    let from = libc::iovec { iov_base: address as *mut libc::c_void, iov_len: copy.len() };
    // SAFETY: only `copy` is written. The process's own id would not do once its main thread has ended.
    let copied = unsafe {
        let thread = libc::syscall(libc::SYS_gettid) as libc::pid_t;
        libc::process_vm_readv(thread, &to, 1, &from, 1, 0)
    };
    usize::try_from(copied) == Ok(copy.len())
}
