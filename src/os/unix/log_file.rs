//! Writes whole records, and keeps the write's signals and `errno` from the host.

use std::fs::OpenOptions;
use std::io;
use std::mem::zeroed;
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// Hosts close descriptors that they do not know and reuse the low numbers. Up here, a closed
/// log does not turn into one of their files.
const HIGH_DESCRIPTOR: RawFd = 768;

/// Never closed: records are written until the process ends.
#[derive(Clone, Copy)]
pub struct LogFile {
    fd: RawFd,
    /// A regular file of ours with no size limit: an append is atomic and raises no signal.
    plain: bool,
}

impl LogFile {
    pub const STDERR: Self = Self { fd: libc::STDERR_FILENO, plain: false };

    pub fn append(path: &Path) -> io::Result<Self> {
        // Without O_NONBLOCK, a FIFO with no reader would hang the host.
        let file = OpenOptions::new().append(true).create(true).custom_flags(libc::O_NONBLOCK).open(path)?;
        let regular = file.metadata()?.is_file();
        // SAFETY: plain system calls on a descriptor that we own, and a zeroed out-parameter.
        let (high, unlimited) = unsafe {
            let mut limit: libc::rlimit = zeroed();
            libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit);
            libc::fcntl(file.as_raw_fd(), libc::F_SETFL, libc::O_APPEND);
            (
                libc::fcntl(file.as_raw_fd(), libc::F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR),
                limit.rlim_cur == libc::RLIM_INFINITY,
            )
        };
        Ok(Self { fd: if high < 0 { file.into_raw_fd() } else { high }, plain: regular && unlimited })
    }

    /// One record, in a file that is closed again. Moving a descriptor up would cost a threaded
    /// host some 15 ms.
    pub fn append_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
        super::uncancellable(|| {
            let file = OpenOptions::new().append(true).open(path)?;
            Self { fd: file.as_raw_fd(), plain: false }.write(bytes)
        })
    }

    /// Whether threads may write at once without their records mixing.
    pub fn is_atomic(self) -> bool {
        self.plain
    }

    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        // SAFETY: the address of this thread's `errno` is valid while the thread lives.
        let (errno, saved) = unsafe { (libc::__errno_location(), *libc::__errno_location()) };
        let result = super::uncancellable(|| {
            if self.plain { self.write_all(bytes) } else { without_signals(|| self.write_locked(bytes)) }
        });
        // SAFETY: as above.
        unsafe { *errno = saved };
        result
    }

    /// A pipe splits long writes, so other processes are held off with a record lock.
    fn write_locked(self, bytes: &[u8]) -> io::Result<()> {
        // SAFETY: `stat` is plain data, which `fstat` fills in.
        let is_stream = unsafe {
            let mut status: libc::stat = zeroed();
            libc::fstat(self.fd, &mut status) == 0
                && matches!(status.st_mode & libc::S_IFMT, libc::S_IFIFO | libc::S_IFSOCK)
        };
        let lock = |kind: libc::c_int| {
            // SAFETY: a zeroed `flock` covers the whole file, and outlives the call.
            let set = || unsafe {
                libc::fcntl(self.fd, libc::F_SETLKW, &libc::flock { l_type: kind as _, ..zeroed() })
            };
            while is_stream && set() != 0 && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted {
            }
        };
        lock(libc::F_WRLCK);
        let result = self.write_all(bytes);
        lock(libc::F_UNLCK);
        result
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
        const PATIENCE_MS: libc::c_int = 1000;
        // SAFETY: one valid `pollfd`, which outlives the call.
        unsafe {
            libc::poll(&mut libc::pollfd { fd: self.fd, events: libc::POLLOUT, revents: 0 }, 1, PATIENCE_MS)
                > 0
        }
    }
}

/// A closed pipe and a file size limit both signal the writer, which would end a C host.
fn without_signals(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let set_of = |signals: &[libc::c_int]| {
        // SAFETY: `sigset_t` is plain data, and the signal numbers are valid.
        unsafe {
            let mut set = zeroed();
            libc::sigemptyset(&mut set);
            signals.iter().for_each(|&signal| _ = libc::sigaddset(&mut set, signal));
            set
        }
    };
    let (mut before, mut pending) = (set_of(&[]), set_of(&[]));
    // SAFETY: the sets are initialised. Only this thread's mask changes, and it is restored below.
    unsafe {
        libc::pthread_sigmask(libc::SIG_BLOCK, &set_of(&[libc::SIGPIPE, libc::SIGXFSZ]), &mut before);
        libc::sigpending(&mut pending);
    }
    let result = write();
    let raised = match result.as_ref().map_err(io::Error::raw_os_error) {
        Err(Some(libc::EPIPE)) => Some(libc::SIGPIPE),
        Err(Some(libc::EFBIG)) => Some(libc::SIGXFSZ),
        _ => None,
    };
    // SAFETY: as above. A signal that was pending before our write is the host's, and stays.
    unsafe {
        if let Some(signal) = raised.filter(|&signal| libc::sigismember(&pending, signal) == 0) {
            libc::sigtimedwait(&set_of(&[signal]), std::ptr::null_mut(), &zeroed());
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
    }
    result
}
