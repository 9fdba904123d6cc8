//! Runs a job in child processes: a crash or a hang becomes a finding, and a new child goes on.

use super::call::{DriverCall, Fault, Step};
use super::protocol::{Job, Task, WorkerEvent};
use super::worker;
use crate::driver::vendors::Entry;
use crate::os::children;
use crate::rules::catalog::{CRASH, HANG};
use crate::spec::text;
use anyhow::{Context, Result, bail};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The hidden command that runs [`serve`].
pub const WORKER_COMMAND: &str = "__worker";
/// Loading a driver and building a kernel get this many timeouts.
const SLOW_CALL_FACTOR: u32 = 10;
const MAX_RESTARTS: usize = 5000;

#[derive(Clone, Copy, Debug)]
pub struct Isolation {
    pub timeout: Duration,
    pub in_process: bool,
}

impl Default for Isolation {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(10), in_process: false }
    }
}

/// A worker's whole life: the job comes on stdin, and events go to stdout.
pub fn serve() -> Result<()> {
    let channel = children::become_worker()?;
    let job: Job = serde_json::from_reader(std::io::stdin().lock())?;
    worker::work(&job, &|event| {
        let line = serde_json::to_string(&event).unwrap_or_default() + "\n";
        if (&channel).write_all(line.as_bytes()).is_err() {
            children::exit_at_once(2);
        }
    });
    children::exit_at_once(0)
}

impl Isolation {
    /// Works on all drivers at once, unless they share our process.
    pub fn each<T: Send, R: Send>(self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        if self.in_process {
            return items.into_iter().map(work).collect();
        }
        std::thread::scope(|scope| {
            let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(|| work(item))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }

    /// `known` are earlier crashes and hangs of this driver, which are not repeated.
    pub fn run(
        self,
        entry: &Entry,
        task: Task,
        known: &[Fault],
        receive: &mut dyn FnMut(WorkerEvent),
    ) -> Result<()> {
        let steps = |rule: &str| {
            known.iter().filter(|fault| fault.rule == rule).map(|fault| fault.step.clone()).collect()
        };
        let mut job =
            Job { entry: entry.clone(), task, resume_at: 0, crashed: steps(CRASH.id), hung: steps(HANG.id) };
        if self.in_process {
            let receive = RefCell::new(receive);
            worker::work(&job, &|event| receive.borrow_mut()(event));
            return Ok(());
        }
        for _ in 0..MAX_RESTARTS {
            if self.run_worker(&mut job, receive)? {
                return Ok(());
            }
        }
        bail!("gave up after {MAX_RESTARTS} crashes")
    }

    /// Whether the worker finished the job.
    fn run_worker(self, job: &mut Job, receive: &mut dyn FnMut(WorkerEvent)) -> Result<bool> {
        let mut child = start_worker(job)?;
        let (events, printed) = (events_of(&mut child), StderrTail::by(&mut child));
        let mut current: Option<Step> = None;
        let (timed_out, time_limit) = loop {
            let is_slow = current.as_ref().is_none_or(|step| step.call.is_slow());
            let time_limit = self.timeout * if is_slow { SLOW_CALL_FACTOR } else { 1 };
            match events.recv_timeout(time_limit) {
                Ok(WorkerEvent::Finished) => return Ok(child.wait().map(|_| true)?),
                Ok(event) => {
                    match &event {
                        WorkerEvent::Begin(step) => current = Some(step.clone()),
                        WorkerEvent::UnitDone => job.resume_at += 1,
                        _ => {}
                    }
                    receive(event);
                }
                // A process that the driver forked may hold the pipe of a dead worker open.
                Err(error) => {
                    break (error == RecvTimeoutError::Timeout && child.try_wait()?.is_none(), time_limit);
                }
            }
        };
        // A worker that has closed its pipe is on its way out, and must keep its own status.
        let closed = Instant::now();
        while !timed_out && child.try_wait()?.is_none() && closed.elapsed() < time_limit {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill()?;
        let end = children::describe_end(child.wait()?);
        let said =
            printed.last_line().map_or_else(String::new, |line| format!("; its last words were \"{line}\""));
        let Some(step) = current else { bail!("a worker process {end} before it loaded the driver{said}") };
        let (finding, skipped) = match timed_out {
            true => {
                (HANG.found(format!("did not return within {} s", time_limit.as_secs_f32())), &mut job.hung)
            }
            false => (CRASH.found(format!("the process {end}{said}")), &mut job.crashed),
        };
        // Only the texts of 1.1 to 2.1 say that a NULL entry skips its device.
        let weak = matches!(step.call, DriverCall::Binaries { null_entries: true, .. });
        skipped.push(step.clone());
        receive(WorkerEvent::Fault(Fault::new(step, finding.weakened_if(weak), Vec::new())));
        Ok(false)
    }
}

/// Only pipes connect us to it, so that no temporary folder is needed.
fn start_worker(job: &Job) -> Result<Child> {
    let job = serde_json::to_vec(job)?;
    let mut child = Command::new(std::env::current_exe()?)
        .arg(WORKER_COMMAND)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start a worker process")?;
    if let Some(mut input) = child.stdin.take() {
        // A worker that dies before it has read its job is reported by its status.
        std::thread::spawn(move || input.write_all(&job));
    }
    Ok(child)
}

fn events_of(child: &mut Child) -> mpsc::Receiver<WorkerEvent> {
    let (sender, receiver) = mpsc::channel();
    let lines = child.stdout.take().map(|pipe| BufReader::new(pipe).lines());
    std::thread::spawn(move || {
        let mut events = lines.into_iter().flatten().map_while(|line| serde_json::from_str(&line.ok()?).ok());
        events.try_for_each(|event| sender.send(event).map_err(drop))
    });
    receiver
}

/// The end of what a worker has printed.
struct StderrTail {
    tail: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when the pipe closes.
    closed: mpsc::Receiver<()>,
}

impl StderrTail {
    const BYTES_KEPT: usize = 400;

    fn by(child: &mut Child) -> Self {
        let (open, closed) = mpsc::channel();
        let tail = Arc::new(Mutex::new(Vec::new()));
        if let Some(mut pipe) = child.stderr.take() {
            let tail = Arc::clone(&tail);
            std::thread::spawn(move || {
                let mut chunk = [0; 4096];
                while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                    let Ok(mut tail) = tail.lock() else { break };
                    tail.extend(&chunk[..length]);
                    let excess = tail.len().saturating_sub(Self::BYTES_KEPT);
                    tail.drain(..excess);
                }
                drop(open);
            });
        }
        Self { tail, closed }
    }

    /// A failed assertion, as a rule.
    fn last_line(self) -> Option<String> {
        // A process that the driver forked may hold the pipe open.
        let _ = self.closed.recv_timeout(Duration::from_secs(1));
        text::unicode(&self.tail.lock().ok()?).trim().lines().last().map(String::from)
    }
}
