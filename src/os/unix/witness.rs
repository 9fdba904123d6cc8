//! A second child of `clguard run`, in its process group. A signal does not tell whether it was
//! sent to one process or to the group; if the witness got it too, so did the application.
//!
//! It also outlives a `run` that is killed, and ends what that leaves behind.

use super::signals::{self, Received, Signals};
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub const COMMAND: &str = "__witness";
/// Its name and arguments do not hold ours, so that `pkill clguard` is no signal to the group.
const NAME: &std::ffi::CStr = c"signal-witness";
const FOLDER_VARIABLE: &str = "CLGUARD_RUN_LEFTOVER";

/// `timeout` signals its child and then the group, and a service manager each process in turn.
const GRACE: Duration = Duration::from_millis(50);
/// A witness that is silent for this long has been stopped.
const PATIENCE: Duration = Duration::from_secs(5);
const NO_SENDER: libc::pid_t = -1;

pub struct Witness {
    process: Child,
    channel: UnixStream,
}

impl Witness {
    /// It inherits the blocked signals, and so misses none while it starts.
    pub fn start(application: libc::pid_t, folder: &Path) -> io::Result<Self> {
        let (channel, its_end) = UnixStream::pair()?;
        channel.set_read_timeout(Some(PATIENCE))?;
        let process = Command::new(std::env::current_exe()?)
            .arg0(NAME.to_string_lossy().as_ref())
            .args([COMMAND, &application.to_string()])
            .env(FOLDER_VARIABLE, folder)
            .stdin(OwnedFd::from(its_end.try_clone()?))
            .stdout(OwnedFd::from(its_end))
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { process, channel })
    }

    /// Whether it has had the same signal from the same sender. It then forgets that signal.
    pub fn also_got(&mut self, received: &Received) -> io::Result<bool> {
        let mut sender = [0; size_of::<libc::pid_t>()];
        self.channel.write_all(&[received.signal as u8])?;
        self.channel.read_exact(&mut sender)?;
        Ok(libc::pid_t::from_ne_bytes(sender) == received.sender)
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The witness's own side.
pub fn serve(application: libc::pid_t) -> io::Result<()> {
    let folder =
        std::env::var_os(FOLDER_VARIABLE).ok_or(io::Error::other("only `clguard run` starts this"))?;
    // SAFETY: the name ends in NUL.
    unsafe { libc::prctl(libc::PR_SET_NAME, NAME.as_ptr()) };
    while answer_one_question().is_ok() {}
    // The kernel has done this already, unless the application has changed its user.
    signals::send(application, libc::SIGKILL);
    std::fs::remove_dir_all(folder)
}

fn answer_one_question() -> io::Result<()> {
    let mut signal = [0];
    io::stdin().read_exact(&mut signal)?;
    let received = Signals::of([signal[0].into()]).take(GRACE);
    io::stdout().write_all(&received.map_or(NO_SENDER, |received| received.sender).to_ne_bytes())?;
    io::stdout().flush()
}
