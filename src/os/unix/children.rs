//! The command's child processes: the application, and the workers that hold a driver.

use super::signals::{self, Signals};
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// Ends this process as the child ended, so that a shell or a harness sees the same status.
pub fn exit_like(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        forbid_core_files();
        signals::set_ignored(signal, false);
        Signals::of([signal]).unblock();
        signals::send(std::process::id() as libc::pid_t, signal);
        // If the signal did not end us, this is how a shell reports it.
        std::process::exit(128 + signal);
    }
    std::process::exit(status.code().unwrap_or(1))
}

/// As in "the process was killed by SIGSEGV".
pub fn describe_end(status: ExitStatus) -> String {
    if let Some(name) = status.signal().and_then(signal_hook::low_level::signal_name) {
        return format!("was killed by {name}");
    }
    match status.code() {
        Some(code) => format!("exited with status {code}"),
        None => format!("ended with {status}"),
    }
}

fn forbid_core_files() {
    // SAFETY: a plain system call with a valid limit.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }) };
}

/// Prepares a worker to crash, and returns its stdout. What the driver prints goes to stderr.
pub fn become_worker() -> io::Result<File> {
    forbid_core_files();
    let channel = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: plain system calls on this process's own descriptors and state.
    unsafe {
        libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO);
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        // Rust's own handlers would swallow a signal that a driver raises.
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        libc::signal(libc::SIGBUS, libc::SIG_DFL);
    }
    Ok(channel.into())
}

/// Skips the exit handlers of a driver whose objects we never released.
pub fn exit_at_once(code: u8) -> ! {
    signal_hook::low_level::exit(code.into())
}
