//! Runs a job in child processes: a crash or a hang becomes a finding, and a new child resumes the job.

use super::call::{DriverCall, Fault, Step};
use super::protocol::{Job, Task, WorkerEvent};
use super::worker;
use crate::driver::vendors::Entry;
use crate::os::children;
use crate::rules::audit as rules;
use crate::rules::catalog::{CRASH, HANG};
use crate::spec::text;
use anyhow::{Context, Result, bail};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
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
    /// Maps `items` in parallel, unless their drivers would share our process.
    pub fn map<T: Send, R: Send>(self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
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
        let events = events_of(&mut child);
        let stderr = StderrTail::of(&mut child);
        let mut current: Option<Step> = None;
        let has_hung = loop {
            let event = match events.recv_timeout(self.time_limit(current.as_ref())) {
                Ok(event) => event,
                // A process that the driver forked may hold the pipe of a dead worker open.
                Err(RecvTimeoutError::Timeout) => break child.try_wait()?.is_none(),
                Err(RecvTimeoutError::Disconnected) => break false,
            };
            match &event {
                WorkerEvent::Finished => {
                    child.wait()?;
                    return Ok(true);
                }
                WorkerEvent::Begin(step) => current = Some(step.clone()),
                WorkerEvent::UnitDone => job.resume_at += 1,
                _ => {}
            }
            receive(event);
        };
        let time_limit = self.time_limit(current.as_ref());
        // A worker that has closed its pipe is exiting, and must keep its own status.
        let status = stop(child, if has_hung { Duration::ZERO } else { time_limit })?;
        let end = children::describe_end(status);
        let last_line = match stderr.last_line() {
            Some(line) => format!("; its last words were \"{line}\""),
            None => String::new(),
        };
        let Some(step) = current else {
            bail!("a worker process {end} before it loaded the driver{last_line}")
        };
        let finding = if has_hung {
            job.hung.push(step.clone());
            rules::hang(time_limit)
        } else {
            job.crashed.push(step.clone());
            rules::crash(&format!("{end}{last_line}"))
        };
        // Only the texts of 1.1 to 2.1 say that a NULL entry skips its device.
        let weak = matches!(step.call, DriverCall::Binaries { null_entries: true, .. });
        receive(WorkerEvent::Fault(Fault::new(step, finding.weakened_if(weak), Vec::new())));
        Ok(false)
    }

    /// `None` is the worker's own start.
    fn time_limit(self, step: Option<&Step>) -> Duration {
        let is_slow = step.is_none_or(|step| step.call.is_slow());
        if is_slow { self.timeout * SLOW_CALL_FACTOR } else { self.timeout }
    }
}

/// Kills the worker, unless it ends within `grace`.
fn stop(mut child: Child, grace: Duration) -> Result<ExitStatus> {
    let deadline = Instant::now() + grace;
    while Instant::now() < deadline && child.try_wait()?.is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill()?;
    Ok(child.wait()?)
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
    if let Some(pipe) = child.stdout.take() {
        std::thread::spawn(move || {
            for line in BufReader::new(pipe).lines().map_while(Result::ok) {
                let Ok(event) = serde_json::from_str(&line) else { break };
                if sender.send(event).is_err() {
                    break;
                }
            }
        });
    }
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

    fn of(child: &mut Child) -> Self {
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

    /// Usually a failed assertion.
    fn last_line(self) -> Option<String> {
        // A process that the driver forked may hold the pipe open.
        let _ = self.closed.recv_timeout(Duration::from_secs(1));
        text::unicode(&self.tail.lock().ok()?).trim().lines().last().map(String::from)
    }
}
