//! Runs the application so that it gets the signals that it would get without us, once each.

use super::signals::{self, Received, Signals};
use super::witness::Witness;
use std::collections::VecDeque;
use std::io;
use std::os::unix::process::{CommandExt, parent_id};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A signal waits this long for the group to get it too: `timeout` signals its child and then the
/// group, and a service manager each process in turn.
const GRACE: Duration = Duration::from_millis(50);

static SIGPIPE_WAS_IGNORED: AtomicBool = AtomicBool::new(false);

/// Rust ignores SIGPIPE before `main`, and gives each child the default.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = remember_sigpipe;

extern "C" fn remember_sigpipe() {
    SIGPIPE_WAS_IGNORED.store(signals::is_ignored(libc::SIGPIPE), Relaxed);
}

/// Signals stay blocked until this is dropped, so that a late one cannot cut the cleaning up short.
pub struct Ended {
    pub status: ExitStatus,
    mask: Signals,
}

impl Drop for Ended {
    fn drop(&mut self) {
        // What is pending was meant for the application.
        while Signals::relayed().take(Duration::ZERO).is_some() {}
        self.mask.make_mask();
    }
}

/// Runs `command` to its end. If we are killed, so is it, and `folder` is removed.
pub fn run(command: &mut Command, folder: &Path) -> io::Result<Ended> {
    // Without a witness, a signal to the group arrives twice, which is better than not running.
    let mut witness = Witness::start(folder).ok();
    let (mut child, mask) = spawn(command)?;
    let application = child.id() as libc::pid_t;
    if let Some(started) = &mut witness
        && started.introduce(application).is_err()
    {
        witness = None;
    }
    let mut relay = Relay { application, witness, waiting: VecDeque::new() };
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ended { status, mask });
        }
        relay.wait_for_a_signal();
        relay.pass_on_what_is_due();
    }
}

struct Relay {
    application: libc::pid_t,
    witness: Option<Witness>,
    /// Each with the end of its grace, oldest first.
    waiting: VecDeque<(Instant, Received)>,
}

impl Relay {
    fn wait_for_a_signal(&mut self) {
        const LONG_WAIT: Duration = Duration::from_secs(3600);
        let until_due = self.waiting.front().map(|(due, _)| due.saturating_duration_since(Instant::now()));
        let Some(received) = Signals::relayed().take(until_due.unwrap_or(LONG_WAIT)) else { return };
        if received.signal != libc::SIGCHLD {
            self.waiting.push_back((Instant::now() + GRACE, received));
        }
    }

    fn pass_on_what_is_due(&mut self) {
        while let Some((_, received)) = self.waiting.pop_front_if(|(due, _)| *due <= Instant::now()) {
            let reached_the_group = match self.was_for_the_group(received) {
                Ok(reached) => reached,
                Err(_) => {
                    self.witness = None;
                    false
                }
            };
            if !reached_the_group || !is_in_our_group(self.application) {
                signals::send(self.application, received.signal);
            }
        }
    }

    fn was_for_the_group(&mut self, received: Received) -> io::Result<bool> {
        let Some(witness) = &mut self.witness else { return Ok(false) };
        if !witness.also_got(received)? {
            return Ok(false);
        }
        // A real-time signal is queued each time. The repeats of any other have merged in the witness.
        if received.signal < libc::SIGRTMIN() {
            self.waiting.retain(|(_, other)| other.signal != received.signal);
            while let Some(repeat) = Signals::of([received.signal]).take(Duration::ZERO) {
                witness.also_got(repeat)?;
            }
        }
        Ok(true)
    }
}

/// Also returns the mask that we had.
fn spawn(command: &mut Command) -> io::Result<(Child, Signals)> {
    let ignored = [
        (libc::SIGPIPE, SIGPIPE_WAS_IGNORED.load(Relaxed)),
        (libc::SIGCHLD, signals::is_ignored(libc::SIGCHLD)),
    ];
    // While SIGCHLD is ignored, a child's status is thrown away.
    signals::set_ignored(libc::SIGCHLD, false);
    let mask = Signals::relayed().block();
    let parent = std::process::id();
    let restore = move || {
        // SAFETY: a plain system call on this process's own state.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
        // We may have been killed just before that. From another PID namespace, our id reads as 0.
        if ![parent, 0].contains(&parent_id()) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        for (signal, was_ignored) in ignored {
            signals::set_ignored(signal, was_ignored);
        }
        mask.make_mask();
        Ok(())
    };
    // SAFETY: `restore` makes only async-signal-safe calls.
    let child = unsafe { command.pre_exec(restore) }.spawn()?;
    Ok((child, mask))
}

fn is_in_our_group(process: libc::pid_t) -> bool {
    // SAFETY: both only read.
    unsafe { libc::getpgid(process) == libc::getpgrp() }
}
