//! Keeps apart the records that several processes write to one pipe, which splits long writes.

use std::io;
use std::os::fd::RawFd;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A holder that keeps the lock this long while the pipe has room is stopped, or in a debugger.
const PATIENCE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Set until we next get the lock, so that a stopped holder costs one wait in all.
static HOLDER_IS_STOPPED: AtomicBool = AtomicBool::new(false);

/// Runs `write` under a record lock on `fd`, or without one if its holder is stopped.
pub fn while_locked<R>(fd: RawFd, write: impl FnOnce() -> R) -> R {
    if !lock(fd) {
        return write();
    }
    let result = write();
    let _ = set_lock(fd, libc::F_UNLCK);
    result
}

fn lock(fd: RawFd) -> bool {
    let mut idle_since = None;
    let mut pause = Duration::from_micros(20);
    while let Err(error) = set_lock(fd, libc::F_WRLCK) {
        let is_held = matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES));
        if !is_held || HOLDER_IS_STOPPED.load(Relaxed) {
            return false;
        }
        if !is_writable(fd, Duration::ZERO) {
            // The holder is waiting for the reader, as we would.
            idle_since = None;
        } else if idle_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            HOLDER_IS_STOPPED.store(true, Relaxed);
            return false;
        }
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 2);
    }
    HOLDER_IS_STOPPED.store(false, Relaxed);
    true
}

fn set_lock(fd: RawFd, kind: libc::c_int) -> io::Result<()> {
    // SAFETY: a zeroed `flock` covers the whole file, and outlives the call.
    let result = unsafe {
        let request = libc::flock { l_type: kind as _, ..std::mem::zeroed() };
        libc::fcntl(fd, libc::F_SETLK, &request)
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Whether a write would return at once. Waits up to `patience` for that.
pub fn is_writable(fd: RawFd, patience: Duration) -> bool {
    let mut entry = libc::pollfd { fd, events: libc::POLLOUT, revents: 0 };
    // SAFETY: one valid `pollfd`, which outlives the call.
    unsafe { libc::poll(&mut entry, 1, patience.as_millis() as libc::c_int) > 0 }
}

/// The whole lines at the start of `bytes` that a pipe takes in one piece, or else one long line.
pub fn first_piece(bytes: &[u8]) -> &[u8] {
    let is_line_end = |&byte: &u8| byte == b'\n';
    let Some(fitting) = bytes.get(..libc::PIPE_BUF) else { return bytes };
    match fitting.iter().rposition(is_line_end).or_else(|| bytes.iter().position(is_line_end)) {
        Some(end) => &bytes[..=end],
        None => bytes,
    }
}
