//! Runs the application so that it gets the signals that it would get without us, once each.

use super::signals::{self, Received, Signals};
use super::witness::Witness;
use std::io;
use std::os::unix::process::{CommandExt, parent_id};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

static SIGPIPE_WAS_IGNORED: AtomicBool = AtomicBool::new(false);

/// Rust ignores SIGPIPE before `main`, and gives each child the default.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = remember_sigpipe;

extern "C" fn remember_sigpipe() {
    SIGPIPE_WAS_IGNORED.store(signals::is_ignored(libc::SIGPIPE), Relaxed);
}

/// Runs `command` to its end. If we are killed, so is it, and `folder` is removed.
///
/// Signals stay blocked afterwards: a late one is the application's, and must not change its status.
pub fn run(command: &mut Command, folder: &Path) -> io::Result<ExitStatus> {
    const LONG_WAIT: Duration = Duration::from_secs(3600);
    let mut child = spawn(command)?;
    let application = child.id() as libc::pid_t;
    // Without one, a signal to the group arrives twice, which beats none at all.
    let mut witness = Witness::start(application, folder).ok();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let Some(received) = Signals::relayed().take(LONG_WAIT) else { continue };
        if received.signal == libc::SIGCHLD {
            continue;
        }
        let reached_the_group = match witness.as_mut().map(|witness| was_for_the_group(witness, &received)) {
            Some(Ok(answer)) => answer,
            _ => {
                witness = None;
                false
            }
        };
        if !reached_the_group || !is_in_our_group(application) {
            signals::send(application, received.signal);
        }
    }
}

fn spawn(command: &mut Command) -> io::Result<Child> {
    let ignored = [
        (libc::SIGPIPE, SIGPIPE_WAS_IGNORED.load(Relaxed)),
        (libc::SIGCHLD, signals::is_ignored(libc::SIGCHLD)),
    ];
    // While it is ignored, a child's status is thrown away.
    signals::set_ignored(libc::SIGCHLD, false);
    let (mask, parent) = (Signals::relayed().block(), std::process::id());
    let restore = move || {
        // SAFETY: a plain system call on this process's own state.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
        // We may have been killed just before that. In another PID namespace, we show as 0.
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
    unsafe { command.pre_exec(restore) }.spawn()
}

fn was_for_the_group(witness: &mut Witness, received: &Received) -> io::Result<bool> {
    if !witness.also_got(received)? {
        return Ok(false);
    }
    // Repeats of a standard signal merge while it is pending, for the witness otherwise than for us.
    let is_queued = received.signal >= libc::SIGRTMIN();
    while !is_queued && let Some(repeat) = Signals::of([received.signal]).take(Duration::ZERO) {
        witness.also_got(&repeat)?;
    }
    Ok(true)
}

fn is_in_our_group(process: libc::pid_t) -> bool {
    // SAFETY: both only read.
    unsafe { libc::getpgid(process) == libc::getpgrp() }
}
