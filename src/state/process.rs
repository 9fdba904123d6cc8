//! The settings and the log of the process that we live in.

use super::{World, shield};
use crate::event::{Finding, Severity, Site};
use crate::os::{self, Forever};
use crate::report::Reporter;
use crate::report::tally::{self, Tally};
use crate::settings::{self, OnError, Settings, Sources};
use crate::spec::Status;
use std::sync::atomic::{AtomicBool, Ordering};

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
static ENFORCED: AtomicBool = AtomicBool::new(false);

pub(super) fn if_ready() -> Option<&'static Process> {
    READY.get()
}

#[inline(always)]
pub fn is_enforced() -> bool {
    ENFORCED.load(Ordering::Relaxed)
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
        ENFORCED.store(settings.view.enforce, Ordering::Relaxed);
        let process = os::keep(Box::new(Self { settings, reporter, uncounted: Forever::empty() }));
        READY.set(Some(process));
        os::at_exit(finish);
        process
    }

    /// Reports `findings`, then does what `on-error` says. Returns the status to reject the call with.
    pub fn judge(
        &self,
        site: &Site<'_>,
        findings: impl IntoIterator<Item = Finding>,
        answer: Option<&[u8]>,
    ) -> Option<Status> {
        let mut rejection = None;
        for finding in findings.into_iter().filter(|finding| !self.reporter.is_muted(site, finding)) {
            self.reporter.finding(site, &finding, answer);
            rejection = rejection.or((finding.severity == Severity::Error).then_some(finding.rejection));
        }
        let rejection = rejection?;
        if let Some(warning) = self.uncounted.get() {
            self.uncounted.set(None);
            self.reporter.message(Severity::Warning, warning);
        }
        match self.settings.on_error {
            OnError::Log => {}
            OnError::Reject => return Some(rejection),
            OnError::Trap => {
                self.reporter.flush();
                os::trap();
            }
            OnError::Abort => {
                self.reporter.flush();
                std::process::abort();
            }
        }
        None
    }
}

extern "C" fn finish() {
    shield(|| {
        let process = if_ready()?;
        World::current()
            .into_iter()
            .flat_map(World::scopes)
            .for_each(|scope| scope.report_hidden_queries(&process.reporter));
        process.reporter.finish();
        Some(())
    });
}
