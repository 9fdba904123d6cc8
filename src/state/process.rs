//! The settings and the log of the process that we live in.

use super::{World, shield};
use crate::event::{Finding, Severity, Site};
use crate::os::{self, Forever};
use crate::report::Reporter;
use crate::report::tally::{self, Tally};
use crate::settings::{self, OnError, Settings, Sources};
use crate::spec::Status;

pub struct Process {
    pub settings: Settings,
    pub reporter: Reporter,
    /// A warning to give with the first error, if `clguard run` will not learn of it.
    uncounted: Forever<String>,
}

lazy_static::lazy_static! {
    pub static ref PROCESS: &'static Process = if_ready().unwrap_or_else(Process::start);
}

static READY: Forever<Process> = Forever::empty();

pub(super) fn if_ready() -> Option<&'static Process> {
    READY.get()
}

/// Takes the place of the environment, for an audit of the view. Only a first call counts, and
/// only before any hook is attached.
#[cfg(feature = "cli")]
pub fn configure(settings: Settings) {
    if if_ready().is_none() {
        Process::publish(settings, None);
    }
}

impl Process {
    fn start() -> &'static Self {
        // Our variables load code and write files.
        let variables: Vec<_> = if os::is_privileged() { Vec::new() } else { std::env::vars_os().collect() };
        let value_of =
            |wanted: &str| variables.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.clone());
        let run_folder = value_of(tally::VARIABLE);
        #[cfg(unix)]
        if let Some(described) = value_of(os::stderr::VARIABLE) {
            os::stderr::expect(&described.to_string_lossy());
        }
        // Under `clguard run`, the command has read the files and passes on what is in force.
        let system_file =
            os::own_path().filter(|_| run_folder.is_none()).map(|library| settings::system_file(&library));
        let resolved = settings::resolve(Sources { variables, system_file, ..Sources::default() });
        let (tally, failure) = match run_folder.as_ref().map(|folder| Tally::open(folder.as_ref())) {
            Some(Ok(tally)) => (Some(tally), None),
            Some(Err(error)) => (None, Some(error)),
            None => (None, None),
        };
        let process = Self::publish(resolved.settings, tally);
        if let Some(error) = failure {
            let warning = format!(
                "`clguard run` has ended or is out of reach ({error}), so this process's errors do not count in its summary or exit code"
            );
            process.uncounted.set(Some(os::keep(Box::new(warning))));
        }
        for (severity, message) in resolved.messages {
            if run_folder.is_none() || severity == Severity::Error {
                process.reporter.message(severity, &message);
            }
        }
        process
    }

    fn publish(settings: Settings, tally: Option<Tally>) -> &'static Self {
        os::watch_forks();
        let reporter = Reporter::new(settings.log.clone(), tally);
        let process = os::keep(Box::new(Self { settings, reporter, uncounted: Forever::empty() }));
        READY.set(Some(process));
        os::at_exit(finish);
        process
    }

    /// Whether a trace has each call's start and duration.
    pub fn times_calls(&self) -> bool {
        self.reporter.traces && self.settings.checks.hooks_every_call()
    }

    /// Reports `findings`, then does what `on-error` says. Returns the status to refuse the call with.
    pub fn judge(
        &self,
        site: &Site<'_>,
        findings: impl IntoIterator<Item = Finding>,
        answer: Option<&[u8]>,
    ) -> Option<Status> {
        let mut first_error = None;
        let mut refusal = None;
        for finding in findings {
            if finding.refuses {
                refusal = refusal.or(Some(finding.rejection));
            }
            if self.reporter.is_muted(site, &finding) {
                continue;
            }
            self.reporter.finding(site, &finding, answer);
            if finding.severity == Severity::Error {
                first_error = first_error.or(Some(finding.rejection));
            }
        }
        if first_error.is_some() {
            self.react_to_error();
        }
        match self.settings.on_error {
            OnError::Reject => first_error.or(refusal),
            _ => refusal,
        }
    }

    fn react_to_error(&self) {
        if let Some(warning) = self.uncounted.get() {
            self.uncounted.set(None);
            self.reporter.message(Severity::Warning, warning);
        }
        match self.settings.on_error {
            OnError::Log | OnError::Reject => {}
            OnError::Trap => {
                self.reporter.flush();
                os::trap();
            }
            OnError::Abort => {
                self.reporter.flush();
                std::process::abort();
            }
        }
    }
}

extern "C" fn finish() {
    let Some(process) = if_ready() else { return };
    shield(|| {
        for scope in World::current().into_iter().flat_map(World::scopes) {
            scope.report_hidden_queries(&process.reporter);
        }
        process.reporter.finish();
    });
}
