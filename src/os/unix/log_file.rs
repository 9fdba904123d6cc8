//! Writes whole records, and keeps the write's signals and `errno` from the host.

use super::descriptor::{self, Identity, Kind};
use super::signals::Signals;
use super::{stderr, stream_lock};
use std::fs::{File, OpenOptions};
use std::io;
use std::mem::zeroed;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

/// Hosts count on getting the lowest numbers. The second is for a low limit on open files.
const LOWEST_DESCRIPTORS: [RawFd; 2] = [768, 10];

/// Never closed: records are written until the process ends, and by then the number may be the host's.
#[derive(Clone, Copy)]
pub struct LogFile {
    fd: RawFd,
    identity: Identity,
    /// A regular file of ours with no size limit: an append is atomic and raises no signal.
    plain: bool,
}

fn identity_of(file: &File) -> io::Result<Identity> {
    Identity::of(file.as_raw_fd()).ok_or_else(io::Error::last_os_error)
}

fn for_appending() -> OpenOptions {
    let mut options = OpenOptions::new();
    // Without O_NONBLOCK, a FIFO with no reader would hang the host.
    options.append(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY);
    options
}

impl LogFile {
    /// `None` once the host has closed it.
    pub fn stderr() -> Option<Self> {
        let identity = as_guest(stderr::current)?;
        Some(Self { fd: libc::STDERR_FILENO, identity, plain: false })
    }

    pub fn append(path: &Path) -> io::Result<Self> {
        as_guest(|| Self::keep(for_appending().create(true).open(path)?))
    }

    /// A file that did not exist, and that only the user can read.
    pub fn create(path: &Path) -> io::Result<Self> {
        as_guest(|| Self::keep(for_appending().create_new(true).mode(0o600).open(path)?))
    }

    /// Whether the host has left the descriptor alone.
    pub fn is_open(self) -> bool {
        as_guest(|| descriptor::is_marked(self.fd) || Identity::of(self.fd) == Some(self.identity))
    }

    /// The same file again, or a new one if it is gone. A path such as `/dev/fd/5` may lead to one
    /// of the host's files by now.
    pub fn reopen(self, path: &Path) -> io::Result<Self> {
        as_guest(|| match for_appending().open(path) {
            Ok(file) if identity_of(&file)? == self.identity => Self::keep(file),
            Ok(_) => Err(io::Error::other("it is another file now")),
            Err(_) => Self::keep(for_appending().create(true).open(path)?),
        })
    }

    fn keep(file: File) -> io::Result<Self> {
        let identity = identity_of(&file)?;
        descriptor::mark(file.as_raw_fd());
        // SAFETY: plain system calls on a descriptor that we own, and a zeroed out-parameter.
        unsafe {
            let mut limit: libc::rlimit = zeroed();
            libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit);
            libc::fcntl(file.as_raw_fd(), libc::F_SETFL, libc::O_APPEND);
            let plain = identity.kind == Kind::Regular && limit.rlim_cur == libc::RLIM_INFINITY;
            for lowest in LOWEST_DESCRIPTORS {
                let fd = libc::fcntl(file.as_raw_fd(), libc::F_DUPFD_CLOEXEC, lowest);
                if fd >= 0 {
                    return Ok(Self { fd, identity, plain });
                }
            }
        }
        Err(io::Error::last_os_error())
    }

    /// One record, in a file that is closed again. Moving a descriptor up would cost a threaded
    /// host some 15 ms.
    pub fn append_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
        as_guest(|| {
            let file = for_appending().open(path)?;
            Self { fd: file.as_raw_fd(), identity: identity_of(&file)?, plain: false }.write(bytes)
        })
    }

    /// Whether threads may write at once without their records mixing.
    pub fn is_atomic(self) -> bool {
        self.plain
    }

    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        as_guest(|| match self.identity.kind {
            _ if self.plain => self.write_all(bytes),
            Kind::Stream => {
                without_signals(|| stream_lock::while_locked(self.fd, || self.write_pieces(bytes)))
            }
            _ => without_signals(|| self.write_all(bytes)),
        })
    }

    /// So that a process that is stopped meanwhile leaves no half line.
    fn write_pieces(self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let piece = stream_lock::first_piece(bytes);
            self.write_all(piece)?;
            bytes = &bytes[piece.len()..];
        }
        Ok(())
    }

    fn write_all(self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            // SAFETY: the pointer and length are those of a live slice.
            let written = unsafe { libc::write(self.fd, bytes.as_ptr().cast(), bytes.len()) };
            match usize::try_from(written).map_err(|_| io::Error::last_os_error()) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => bytes = &bytes[written..],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock && self.becomes_writable() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The host may have made stderr non-blocking.
    fn becomes_writable(self) -> bool {
        stream_lock::is_writable(self.fd, Duration::from_secs(1))
    }
}

/// Makes system calls on the host's thread, which keeps its `errno` and is not cancelled in them.
fn as_guest<R>(work: impl FnOnce() -> R) -> R {
    // SAFETY: the address of this thread's `errno` is valid while the thread lives.
    let (errno, saved) = unsafe { (libc::__errno_location(), *libc::__errno_location()) };
    let result = super::uncancellable(work);
    // SAFETY: as above.
    unsafe { *errno = saved };
    result
}

/// A closed pipe and a file size limit both signal the writer, which would end a C host.
fn without_signals(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let mask = Signals::of([libc::SIGPIPE, libc::SIGXFSZ]).block();
    let pending = Signals::pending();
    let result = write();
    let raised = match result.as_ref().map_err(io::Error::raw_os_error) {
        Err(Some(libc::EPIPE)) => Some(libc::SIGPIPE),
        Err(Some(libc::EFBIG)) => Some(libc::SIGXFSZ),
        _ => None,
    };
    // A signal that was pending before our write is the host's, and stays.
    if let Some(signal) = raised.filter(|&signal| !pending.contains(signal)) {
        Signals::of([signal]).take(Duration::ZERO);
    }
    mask.make_mask();
    result
}
