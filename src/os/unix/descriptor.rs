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
    pub fn of(fd: RawFd) -> Option<Self> {
        // Asking for a file's times, as `fstat` does, makes Linux double the cost of the next write.
        let wanted = libc::STATX_TYPE | libc::STATX_INO;
        // SAFETY: `statx` is plain data, which the call fills in.
        unsafe {
            let mut status: libc::statx = std::mem::zeroed();
            if libc::statx(fd, c"".as_ptr(), libc::AT_EMPTY_PATH, wanted, &mut status) == 0 {
                let device = libc::makedev(status.stx_dev_major, status.stx_dev_minor);
                return Some(Self::new(device, status.stx_ino, status.stx_mode.into()));
            }
        }
        // Older containers forbid that call.
        // SAFETY: as above.
        unsafe {
            let mut status: libc::stat64 = std::mem::zeroed();
            (libc::fstat64(fd, &mut status) == 0)
                .then(|| Self::new(status.st_dev, status.st_ino, status.st_mode))
        }
    }

    fn new(device: u64, inode: u64, mode: u32) -> Self {
        let kind = match mode & libc::S_IFMT {
            libc::S_IFREG => Kind::Regular,
            libc::S_IFIFO | libc::S_IFSOCK => Kind::Stream,
            _ => Kind::Other,
        };
        Self { key: device.rotate_right(16) ^ inode, kind }
    }
}

const F_SETSIG: libc::c_int = 10;
const F_GETSIG: libc::c_int = 11;
/// The signal for a file's asynchronous events, of which ours have none. No host would choose this one.
const MARK: libc::c_int = libc::SIGSTOP;

/// Marks an open file as ours. The mark is cheaper to read than the file's identity.
pub fn mark(fd: RawFd) {
    // SAFETY: without O_ASYNC, the signal is never sent.
    unsafe { libc::fcntl(fd, F_SETSIG, MARK) };
}

pub fn is_marked(fd: RawFd) -> bool {
    // SAFETY: this only reads.
    unsafe { libc::fcntl(fd, F_GETSIG) == MARK }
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
