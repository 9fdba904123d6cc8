//! A second child of `clguard run`, in its process group. A signal does not tell whether it was
//! sent to one process or to the group; if the witness got it too, so did the application.
//!
//! It shares no name, argument or executable file with `run`, so that `pkill` and `pidof` find
//! `run` alone. It also outlives a `run` that is killed, and ends what that leaves behind.

use super::signals::{self, Received, Signals};
use libc::pid_t;
use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub const COMMAND: &str = "__witness";
const NAME: &CStr = c"signal-witness";
const FOLDER_VARIABLE: &str = "CLGUARD_RUN_LEFTOVER";
const COPY_VARIABLE: &str = "CLGUARD_RUN_FROM_COPY";

/// A witness that is silent for this long has been stopped.
const PATIENCE: Duration = Duration::from_secs(5);
const NO_SENDER: pid_t = -1;

/// The channel carries the application's id, and then signal numbers. The witness answers each number
/// with the sender of that signal, or [`NO_SENDER`].
pub struct Witness {
    process: Child,
    channel: UnixStream,
}

impl Witness {
    pub fn start(folder: &Path) -> io::Result<Self> {
        let (channel, its_end) = UnixStream::pair()?;
        channel.set_read_timeout(Some(PATIENCE))?;
        let mut command = Command::new(std::env::current_exe()?);
        command
            .arg0(NAME.to_string_lossy().as_ref())
            .arg(COMMAND)
            .env(FOLDER_VARIABLE, folder)
            .stdin(OwnedFd::from(its_end.try_clone()?))
            .stdout(OwnedFd::from(its_end))
            .stderr(Stdio::null());
        let block_signals = || {
            Signals::relayed().block();
            Ok(())
        };
        // SAFETY: changing the mask is async-signal-safe.
        let process = unsafe { command.pre_exec(block_signals) }.spawn()?;
        Ok(Self { process, channel })
    }

    pub fn introduce(&mut self, application: pid_t) -> io::Result<()> {
        self.channel.write_all(&application.to_ne_bytes())
    }

    /// Whether it has had the same signal from the same sender. It then forgets that signal.
    pub fn also_got(&mut self, received: Received) -> io::Result<bool> {
        self.channel.write_all(&received.signal.to_ne_bytes())?;
        Ok(read_number(&mut self.channel)? == received.sender)
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Starts this process again from a copy in memory. Returns only if the system forbids that.
fn restart_from_a_copy() -> io::Result<()> {
    // SAFETY: the name ends in NUL, and nothing else owns the new descriptor.
    let mut copy = unsafe {
        match libc::memfd_create(NAME.as_ptr(), libc::MFD_CLOEXEC) {
            -1 => return Err(io::Error::last_os_error()),
            fd => File::from_raw_fd(fd),
        }
    };
    io::copy(&mut File::open(std::env::current_exe()?)?, &mut copy)?;
    let mut command = Command::new(format!("/proc/self/fd/{}", copy.as_raw_fd()));
    Err(command.arg0(NAME.to_string_lossy().as_ref()).arg(COMMAND).env(COPY_VARIABLE, "1").exec())
}

fn read_number(channel: &mut impl Read) -> io::Result<i32> {
    let mut bytes = [0; size_of::<i32>()];
    channel.read_exact(&mut bytes)?;
    Ok(i32::from_ne_bytes(bytes))
}

/// The witness's own side.
pub fn serve() -> io::Result<()> {
    let folder =
        std::env::var_os(FOLDER_VARIABLE).ok_or(io::Error::other("only `clguard run` starts this"))?;
    if std::env::var_os(COPY_VARIABLE).is_none() {
        let _ = restart_from_a_copy();
    }
    // SAFETY: the name ends in NUL.
    unsafe { libc::prctl(libc::PR_SET_NAME, NAME.as_ptr()) };
    if let Ok(application) = read_number(&mut io::stdin()) {
        while answer_one_question().is_ok() {}
        // The kernel has done this already, unless the application has changed its user.
        signals::send(application, libc::SIGKILL);
    }
    std::fs::remove_dir_all(folder)
}

fn answer_one_question() -> io::Result<()> {
    let received = Signals::of([read_number(&mut io::stdin())?]).take(Duration::ZERO);
    io::stdout().write_all(&received.map_or(NO_SENDER, |received| received.sender).to_ne_bytes())?;
    io::stdout().flush()
}
