//! Under `clguard run`, the application has the signals that it would have alone.

use crate::harness::*;
use libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGUSR2, SIGWINCH};
use std::io::{BufRead, BufReader, Lines};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, Stdio};

/// `clguard run` as a shell would start it, leading a process group.
struct Job {
    run: Child,
    lines: Lines<BufReader<ChildStdout>>,
    setup: Setup,
}

impl Job {
    fn start(arguments: &[&str]) -> Self {
        let (setup, client) = (on(&[]), program("signals"));
        let mut command = setup.command(COMMAND, &[&["run", "--", &client], arguments].concat());
        let mut run = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(run.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "ready");
        let job = Self { run, lines, setup };
        // The witness has its name once `run` has asked it about a signal.
        job.send(SIGWINCH);
        job.expect(SIGWINCH)
    }

    fn send(&self, signal: i32) {
        // SAFETY: a plain system call, to our own child.
        unsafe { libc::kill(self.run.id() as i32, signal) };
    }

    fn send_to_group(&self, signal: i32) {
        // SAFETY: a plain system call, to our own child's group.
        unsafe { libc::killpg(self.run.id() as i32, signal) };
    }

    #[track_caller]
    fn expect(mut self, signal: i32) -> Self {
        assert_eq!(self.lines.next().unwrap().unwrap(), signal.to_string());
        self
    }

    /// Pending signals are taken lowest first, so a repeat of any other would come before the last.
    #[track_caller]
    fn expect_no_more(mut self) {
        self.send(libc::SIGRTMAX());
        self = self.expect(libc::SIGRTMAX());
        self.send(SIGUSR2);
        assert_eq!(self.lines.next().unwrap().unwrap(), "end");
        assert!(self.run.wait().unwrap().success());
    }
}

#[test]
fn each_signal_arrives_once_whether_it_is_sent_to_run_or_to_the_group() {
    for arguments in [&[][..], &["leave-the-group"]] {
        let mut job = Job::start(arguments);
        for signal in [SIGTERM, SIGINT, SIGHUP, libc::SIGPROF, libc::SIGRTMIN()] {
            job.send_to_group(signal);
            job = job.expect(signal);
            // `run` has dealt with that signal when it relays a higher one.
            job.send(libc::SIGRTMAX());
            job = job.expect(libc::SIGRTMAX());
            job.send(signal);
            job = job.expect(signal);
        }
        job.expect_no_more();
    }
}

#[test]
fn queued_signals_all_arrive() {
    let mut job = Job::start(&[]);
    for _ in 0..20 {
        job.send(libc::SIGRTMIN());
        job.send_to_group(libc::SIGRTMIN());
    }
    for _ in 0..40 {
        job = job.expect(libc::SIGRTMIN());
    }
    job.expect_no_more();
}

#[test]
fn run_can_be_ended_while_nobody_reads_its_stderr() {
    let script = "trap '' TERM; head -c 1000000 /dev/zero >> $CLGUARD_RUN_FOLDER/records";
    let setup = on(&[]);
    let mut run =
        setup.command(COMMAND, &["run", "--", "sh", "-c", script]).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(run.stderr.take().unwrap());
    stderr.fill_buf().unwrap();
    setup.run("sh", &["-c", &format!("kill {}", run.id())]).succeeded();
    std::io::copy(&mut stderr, &mut std::io::sink()).unwrap();
    assert_eq!(run.wait().unwrap().signal(), Some(SIGTERM));
}

#[test]
fn a_signal_to_every_process_named_clguard_reaches_the_application() {
    let job = Job::start(&[]);
    for by_name_or_arguments in [&["clguard"][..], &["-f", "clguard run"]] {
        let group = job.run.id().to_string();
        let matched = job.setup.run("pgrep", &[&["-g", &group], by_name_or_arguments].concat());
        assert_eq!(matched.lines(), [group]);
    }
    // `pidof` and `killall` also go by the executable file.
    let children = job.setup.run("pgrep", &["-P", &job.run.id().to_string()]);
    assert_eq!(children.lines().len(), 2);
    for child in children.lines() {
        assert_ne!(
            std::fs::read_link(format!("/proc/{child}/exe")).unwrap(),
            std::fs::canonicalize(COMMAND).unwrap()
        );
    }
    job.expect_no_more();
}

#[test]
fn killing_run_ends_the_application() {
    let mut job = Job::start(&[]);
    let application = job.setup.run("pgrep", &["-P", &job.run.id().to_string(), "-x", "signals"]).stdout;
    job.send(SIGKILL);
    assert_eq!(job.run.wait().unwrap().signal(), Some(SIGKILL));
    // A survivor would answer this.
    job.setup.run("sh", &["-c", &format!("kill -USR2 {application}")]);
    assert!(job.lines.next().is_none());
}

#[test]
fn ignored_and_blocked_signals_are_inherited_as_they_are() {
    let show = ["grep", "^Sig[IB]", "/proc/self/status"];
    for state in ["--default-signal", "--ignore-signal=PIPE,HUP,CHLD", "--block-signal=TERM,CHLD"] {
        let bare = on(&[]).run("env", &[&[state][..], &show].concat()).succeeded();
        for mode in RUN_MODES {
            let under_run =
                on(&[]).run("env", &[&[state, COMMAND, "run", "--mode", mode, "--"][..], &show].concat());
            assert_eq!(under_run.succeeded().stdout, bare.stdout, "{state}");
        }
    }
}

#[test]
fn run_ends_by_the_signal_that_ended_the_application() {
    for signal in [libc::SIGPIPE, SIGTERM, libc::SIGRTMIN()] {
        let outcome = on(&[]).clguard(&["run", "--", "sh", "-c", &format!("kill -{signal} $$")]);
        assert_eq!(outcome.status.signal(), Some(signal));
    }
}
