//! Where records go. A forked child gets its own buffer and lock, and its own file for `%p`.

use crate::os::{LogFile, PerProcess};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

const BUFFER_BYTES: usize = 64 * 1024;

pub struct Output {
    /// Absolute, since the host may change directory.
    path: Option<PathBuf>,
    first: LogFile,
    first_pid: u32,
    buffered: AtomicBool,
    current: PerProcess<Current>,
}

struct Current {
    pid: u32,
    file: LogFile,
    /// Also keeps threads apart where writes are not atomic.
    buffer: Mutex<Vec<u8>>,
    failed: AtomicBool,
}

fn for_process(path: &Path, pid: u32) -> PathBuf {
    path.to_str().map_or_else(|| path.into(), |text| text.replace("%p", &pid.to_string()).into())
}

impl Output {
    /// Falls back to stderr, with a message to log there.
    pub fn open(path: Option<PathBuf>, buffered: bool) -> (Self, Option<String>) {
        let first_pid = std::process::id();
        let opened = path.as_deref().map(|path| {
            let own = for_process(path, first_pid);
            LogFile::append(&own).map_err(|error| {
                format!("log-file: cannot open `{}`: {error}; logging to stderr", own.display())
            })
        });
        let (first, failure) = match opened.transpose() {
            Ok(file) => (file.unwrap_or(LogFile::STDERR), None),
            Err(failure) => (LogFile::STDERR, Some(failure)),
        };
        (Self { path, first, first_pid, buffered: buffered.into(), current: PerProcess::new() }, failure)
    }

    fn current(&self) -> &'static Current {
        self.current.get_or_make(|| {
            let pid = std::process::id();
            let own = self
                .path
                .as_deref()
                .filter(|path| for_process(path, pid) != for_process(path, self.first_pid));
            let file =
                own.and_then(|path| LogFile::append(&for_process(path, pid)).ok()).unwrap_or(self.first);
            Current { pid, file, buffer: Mutex::default(), failed: AtomicBool::new(false) }
        })
    }

    pub fn pid(&self) -> u32 {
        self.current().pid
    }

    /// An `urgent` record is written at once, after those buffered before it.
    pub fn write(&self, record: &[u8], urgent: bool) {
        // A signal handler that calls `exit` runs our exit handler on top of this function.
        thread_local!(static WRITING: Cell<bool> = const { Cell::new(false) });
        let current = self.current();
        let buffered = self.buffered.load(Ordering::Relaxed);
        if (!buffered && current.file.is_atomic()) || WRITING.replace(true) {
            return current.write(record);
        }
        let mut buffer = current.buffer.lock().unwrap_or_else(PoisonError::into_inner);
        buffer.extend_from_slice(record);
        if urgent || buffer.len() >= BUFFER_BYTES || !self.buffered.load(Ordering::Relaxed) {
            current.write(&buffer);
            buffer.clear();
        }
        drop(buffer);
        WRITING.set(false);
    }

    pub fn stop_buffering(&self) {
        if self.current.get().is_some() {
            self.write(b"", true);
        }
        self.buffered.store(false, Ordering::Relaxed);
    }
}

impl Current {
    fn write(&self, bytes: &[u8]) {
        if !bytes.is_empty()
            && let Err(error) = self.file.write(bytes)
            && !self.failed.swap(true, Ordering::Relaxed)
        {
            let _ = LogFile::STDERR.write(
                format!("clguard: error: cannot write the log: {error}; records are being lost\n").as_bytes(),
            );
        }
    }
}
