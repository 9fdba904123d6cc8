//! A file's bytes, of which only those that are read take memory.

use std::fs::OpenOptions;
use std::ops::Deref;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::ptr::null_mut;

pub struct MappedFile {
    start: usize,
    length: usize,
}

impl MappedFile {
    /// Keeps no descriptor.
    ///
    /// # Safety
    /// The file is not written to while its bytes are read.
    pub(super) unsafe fn open(path: &Path) -> Option<Self> {
        // Opening a FIFO would wait.
        let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path).ok()?;
        let length = usize::try_from(file.metadata().ok()?.len()).ok()?;
        // SAFETY: the kernel chooses the address, so nothing is replaced.
        let start = unsafe {
            libc::mmap(null_mut(), length, libc::PROT_READ, libc::MAP_PRIVATE, file.as_raw_fd(), 0)
        };
        if start == libc::MAP_FAILED {
            return None;
        }
        Some(Self { start: start as usize, length })
    }
}

impl Deref for MappedFile {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the range stays mapped until `drop`, and `open`'s caller vouches for the file.
        unsafe { std::slice::from_raw_parts(self.start as *const u8, self.length) }
    }
}

impl Drop for MappedFile {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and nothing borrows it any more.
        unsafe { libc::munmap(self.start as *mut _, self.length) };
    }
}
