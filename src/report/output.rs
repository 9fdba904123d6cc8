//! Where records go. A forked child gets its own buffer and lock, and its own file for `%p`.

use super::stranded;
use crate::os::{Forever, Lock, LogFile, PerProcess, unless_inside};
use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

const BUFFER_BYTES: usize = 64 * 1024;

pub struct Output {
    /// Absolute, since the host may change directory.
    path: Option<PathBuf>,
    /// The file of `clguard run` that stands in for a stderr that the host has closed.
    spare: Option<PathBuf>,
    first: Option<&'static OpenLog>,
    buffered: AtomicBool,
    current: PerProcess<Current>,
}

struct OpenLog {
    path: PathBuf,
    file: LogFile,
}

struct Current {
    pid: u32,
    /// Empty for stderr.
    log: Forever<OpenLog>,
    /// Also keeps threads apart where writes are not atomic.
    buffer: Lock<Vec<u8>>,
    failed: AtomicBool,
}

fn for_process(path: &Path, pid: u32) -> PathBuf {
    path.to_str().map_or_else(|| path.into(), |text| text.replace("%p", &pid.to_string()).into())
}

impl OpenLog {
    fn new(path: &Path, file: LogFile) -> &'static Self {
        crate::os::keep(Box::new(Self { path: path.into(), file }))
    }
}

impl Output {
    /// Falls back to stderr, with a message to log there.
    pub fn open(path: Option<PathBuf>, spare: Option<PathBuf>, buffered: bool) -> (Self, Option<String>) {
        let mut output =
            Self { path, spare, first: None, buffered: buffered.into(), current: PerProcess::new() };
        let Some(own) = output.own_path() else { return (output, None) };
        match LogFile::append(&own) {
            Ok(file) => {
                output.first = Some(OpenLog::new(&own, file));
                (output, None)
            }
            Err(error) => (
                output,
                Some(format!("log-file: cannot open `{}`: {error}; logging to stderr", own.display())),
            ),
        }
    }

    fn own_path(&self) -> Option<PathBuf> {
        Some(for_process(self.path.as_deref()?, std::process::id()))
    }

    fn current(&self) -> &'static Current {
        self.current.get_or_make(|| {
            let log = Forever::empty();
            log.set(self.log_of_forked_child().or(self.first));
            Current { pid: std::process::id(), log, buffer: Lock::default(), failed: AtomicBool::new(false) }
        })
    }

    fn log_of_forked_child(&self) -> Option<&'static OpenLog> {
        let own = self.own_path()?;
        let has_pid = Some(&own) != self.path.as_ref();
        if !has_pid || self.first.is_some_and(|first| first.path == own) {
            return None;
        }
        Some(OpenLog::new(&own, LogFile::append(&own).ok()?))
    }

    pub fn pid(&self) -> u32 {
        self.current().pid
    }

    /// An `urgent` record is written at once, after those buffered before it.
    pub fn write(&self, record: &[u8], urgent: bool) {
        thread_local!(static WRITING: Cell<bool> = const { Cell::new(false) });
        let current = self.current();
        let needs_no_lock = !self.buffered.load(Ordering::Relaxed)
            && current.log.get().is_some_and(|log| log.file.is_atomic());
        if needs_no_lock || unless_inside(&WRITING, || self.write_in_turn(current, record, urgent)).is_none()
        {
            self.deliver(current, record);
        }
    }

    fn write_in_turn(&self, current: &Current, record: &[u8], urgent: bool) {
        let mut buffer = current.buffer.lock();
        buffer.extend_from_slice(record);
        if urgent || buffer.len() >= BUFFER_BYTES || !self.buffered.load(Ordering::Relaxed) {
            self.deliver(current, &buffer);
            buffer.clear();
        }
    }

    pub fn stop_buffering(&self) {
        if self.current.get().is_some() {
            self.write(b"", true);
        }
        self.buffered.store(false, Ordering::Relaxed);
    }

    fn deliver(&self, current: &Current, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        let written = match self.log_file(current) {
            Some(file) => file.write(bytes),
            None => self.write_to_stderr(bytes),
        };
        if let Err(error) = written
            && !current.failed.swap(true, Ordering::Relaxed)
        {
            self.complain(&format!("cannot write the log: {error}; records are being lost"));
        }
    }

    /// Opens it again if the host has closed it. `None` for stderr.
    fn log_file(&self, current: &Current) -> Option<LogFile> {
        let log = current.log.get()?;
        if log.file.is_open() {
            return Some(log.file);
        }
        match log.file.reopen(&log.path) {
            Ok(file) => {
                current.log.set(Some(OpenLog::new(&log.path, file)));
                Some(file)
            }
            Err(error) => {
                current.log.set(None);
                self.complain(&format!(
                    "the application closed the log, which cannot be opened again: {error}; logging to stderr"
                ));
                None
            }
        }
    }

    fn write_to_stderr(&self, bytes: &[u8]) -> io::Result<()> {
        if let Some(stderr) = LogFile::stderr() {
            return stderr.write(bytes);
        }
        if self.spare.as_ref().is_some_and(|spare| LogFile::append_once(spare, bytes).is_ok()) {
            return Ok(());
        }
        stranded::write(bytes)
    }

    fn complain(&self, message: &str) {
        let _ = self.write_to_stderr(format!("clguard: error: {message}\n").as_bytes());
    }
}
