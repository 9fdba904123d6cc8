//! Which file a descriptor stands for. A host may close any of them, and reuse the number.

use std::os::fd::RawFd;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Regular,
    /// A pipe or a socket, which splits long writes.
    Stream,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Identity {
    /// Its device and inode, folded into what an atomic can hold.
    pub key: u64,
    pub kind: Kind,
}

impl Identity {
    /// `None` if `fd` is closed.
    #[allow(clippy::unnecessary_cast, reason = "both are 64 bits wide only on some targets")]
    pub fn of(fd: RawFd) -> Option<Self> {
        // SAFETY: `stat64` is plain data, which `fstat64` fills in.
        let status = unsafe {
            let mut status: libc::stat64 = std::mem::zeroed();
            (libc::fstat64(fd, &mut status) == 0).then_some(status)?
        };
        let kind = match status.st_mode & libc::S_IFMT {
            libc::S_IFREG => Kind::Regular,
            libc::S_IFIFO | libc::S_IFSOCK => Kind::Stream,
            _ => Kind::Other,
        };
        Some(Self { key: (status.st_dev as u64).rotate_right(16) ^ status.st_ino as u64, kind })
    }
}

pub fn closes_on_exec(fd: RawFd) -> bool {
    // SAFETY: this only reads the descriptor's flags.
    unsafe { libc::fcntl(fd, libc::F_GETFD) & libc::FD_CLOEXEC != 0 }
}

/// Whether another descriptor has the same file open in the same way, as after `dup2`.
pub fn has_duplicate(fd: RawFd) -> bool {
    const SEARCHED: RawFd = 1024;
    // SAFETY: these only read the descriptor's flags and position.
    let state = |fd: RawFd| unsafe { (libc::fcntl(fd, libc::F_GETFL), libc::lseek64(fd, 0, libc::SEEK_CUR)) };
    let identity = Identity::of(fd);
    (0..SEARCHED).any(|other| other != fd && Identity::of(other) == identity && state(other) == state(fd))
}
