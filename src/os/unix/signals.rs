//! Sets of signals, for processes that block them and take them one by one.

use libc::c_int;
use std::mem::zeroed;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Signals(libc::sigset_t);

#[derive(Clone, Copy)]
pub struct Received {
    pub signal: c_int,
    /// 0 for the kernel.
    pub sender: libc::pid_t,
}

impl Signals {
    pub fn of(signals: impl IntoIterator<Item = c_int>) -> Self {
        // SAFETY: `sigset_t` is plain data, and a bad number is refused.
        unsafe {
            let mut set = zeroed();
            libc::sigemptyset(&mut set);
            for signal in signals {
                libc::sigaddset(&mut set, signal);
            }
            Self(set)
        }
    }

    /// All that can be blocked, except those that stop and continue a job.
    pub fn relayed() -> Self {
        const JOB_CONTROL: [c_int; 4] = [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU, libc::SIGCONT];
        Self::of((1..=libc::SIGRTMAX()).filter(|signal| !JOB_CONTROL.contains(signal)))
    }

    /// Those that are blocked and waiting.
    pub fn pending() -> Self {
        let mut pending = Self::of([]);
        // SAFETY: the set is initialised.
        unsafe { libc::sigpending(&mut pending.0) };
        pending
    }

    pub fn contains(&self, signal: c_int) -> bool {
        // SAFETY: the set is initialised.
        unsafe { libc::sigismember(&self.0, signal) == 1 }
    }

    /// Returns the mask that the thread had.
    pub fn block(&self) -> Self {
        self.change_mask(libc::SIG_BLOCK)
    }

    pub fn unblock(&self) {
        self.change_mask(libc::SIG_UNBLOCK);
    }

    /// Makes these the thread's whole mask.
    pub fn make_mask(&self) {
        self.change_mask(libc::SIG_SETMASK);
    }

    fn change_mask(&self, how: c_int) -> Self {
        let mut before = Self::of([]);
        // SAFETY: both sets are initialised.
        unsafe { libc::pthread_sigmask(how, &self.0, &mut before.0) };
        before
    }

    /// Takes one of these blocked signals. `None` if none comes in time, or the wait is interrupted.
    pub fn take(&self, patience: Duration) -> Option<Received> {
        // SAFETY: both structures are plain data, and the call fills in the first.
        unsafe {
            let mut info: libc::siginfo_t = zeroed();
            let mut timeout: libc::timespec = zeroed();
            timeout.tv_sec = patience.as_secs() as _;
            timeout.tv_nsec = patience.subsec_nanos() as _;
            let signal = libc::sigtimedwait(&self.0, &mut info, &timeout);
            (signal > 0).then(|| Received { signal, sender: info.si_pid() })
        }
    }
}

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: this only reads the disposition, into plain data.
    unsafe {
        let mut current: libc::sigaction = zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

pub fn set_ignored(signal: c_int, ignored: bool) {
    // SAFETY: neither disposition runs any code.
    unsafe { libc::signal(signal, if ignored { libc::SIG_IGN } else { libc::SIG_DFL }) };
}

pub fn send(process: libc::pid_t, signal: c_int) {
    // SAFETY: a plain system call.
    unsafe { libc::kill(process, signal) };
}
