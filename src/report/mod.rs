//! Turns events into log records: filtering, muting and the repeat limit.
#![forbid(unsafe_code)]

mod finding;
mod line;
mod mute;
mod output;
pub mod render;
mod repeats;
mod stranded;
pub mod tally;

pub use mute::Mute;
pub use render::Format;

use crate::event::{Outcome, Severity, Site};
use crate::os::PerProcess;
use log::{Level, Log, Metadata};
use output::Output;
use render::Record;
use repeats::Repeats;
use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use tally::Tally;

/// The targets that the `log` filter can name.
pub const TARGETS: [&str; 3] = ["clguard::call", "clguard::finding", "clguard::message"];

/// Driver findings carry this many of the answer's bytes at most.
pub const RAW_BYTES: usize = 256;

#[derive(Clone, Debug)]
pub struct Options {
    pub filter: String,
    pub file: Option<PathBuf>,
    pub format: Format,
    pub buffered: bool,
    pub mute: Vec<Mute>,
    pub repeat_limit: u64,
}

pub struct Reporter {
    options: Options,
    filter: env_logger::Logger,
    pub traces: bool,
    /// Whether each call is also logged before it is made.
    pub announces: bool,
    pub tally: Option<Tally>,
    output: Output,
    repeats: PerProcess<Repeats>,
}

impl Reporter {
    pub fn new(options: Options, tally: Option<Tally>) -> Self {
        let filter = env_logger::Builder::new().parse_filters(&options.filter).build();
        let (output, failure) =
            Output::open(options.file.clone(), tally.as_ref().map(Tally::records_file), options.buffered);
        let (traces, announces) =
            (enabled(&filter, TARGETS[0], Level::Info), enabled(&filter, TARGETS[0], Level::Debug));
        let reporter = Self { options, filter, traces, announces, tally, output, repeats: PerProcess::new() };
        if let Some(failure) = failure {
            reporter.message(Severity::Error, &failure);
        }
        reporter
    }

    pub fn announce(&self, site: &Site<'_>) {
        self.write(&Record::Enter { pid: self.output.pid(), thread: thread_number(), site }, true);
    }

    pub fn call(&self, site: &Site<'_>, outcome: &Outcome<'_>) {
        self.write(&Record::Call { pid: self.output.pid(), thread: thread_number(), site, outcome }, false);
    }

    /// Something about clguard or its settings, which is nobody's fault in OpenCL's terms.
    pub fn message(&self, severity: Severity, message: &str) {
        if enabled(&self.filter, TARGETS[2], level(severity)) {
            self.write(&Record::Message { pid: self.output.pid(), severity, message }, true);
        }
    }

    /// Warns that some calls will pass unchecked, so that `clguard check` does not pass.
    pub fn blind_spot(&self, message: &str) {
        if let Some(tally) = &self.tally {
            tally.count_blind_spot();
        }
        self.message(Severity::Warning, message);
    }

    pub fn count(&self, what: tally::Coverage) {
        if let Some(tally) = &self.tally {
            tally.count_coverage(what);
        }
    }

    pub fn logs_callbacks(&self) -> bool {
        enabled(&self.filter, TARGETS[2], Level::Warn)
    }

    /// What a driver told a context's error callback.
    pub fn callback(&self, message: &str) {
        self.write(&Record::Callback { pid: self.output.pid(), thread: thread_number(), message }, true);
    }

    /// Writes what is buffered, before the process is stopped on purpose.
    pub fn flush(&self) {
        self.output.write(b"", true);
    }

    /// At exit. Later calls, from other exit handlers, are written at once.
    pub fn finish(&self) {
        self.log_repeats();
        self.output.stop_buffering();
    }

    fn write(&self, record: &Record<'_>, urgent: bool) {
        self.output.write(&record.render(self.options.format), urgent);
    }
}

fn enabled(filter: &env_logger::Logger, target: &str, level: Level) -> bool {
    filter.enabled(&Metadata::builder().target(target).level(level).build())
}

fn level(severity: Severity) -> Level {
    if severity == Severity::Error { Level::Error } else { Level::Warn }
}

/// Numbers threads from 1, in the order in which they first log.
fn thread_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    // Without a destructor, this is still usable from the host's thread destructors.
    thread_local!(static NUMBER: Cell<u32> = const { Cell::new(0) });
    NUMBER.with(|number| {
        if number.get() == 0 {
            number.set(NEXT.fetch_add(1, Ordering::Relaxed));
        }
        number.get()
    })
}
