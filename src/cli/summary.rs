//! What `clguard run` and `clguard check` say when the application has ended.

use super::launch::Mode;
use crate::driver::loader::Loader;
use crate::driver::vendors::{self, Entry};
use crate::event::{Blame, Severity};
use crate::os::children;
use crate::report::render::json_line;
use crate::report::tally::{Coverage, Tally};
use crate::report::{Format, Options};
use crate::settings::Settings;
use crate::spec::text::{counted, escaped};
use crate::view::Policy;
use serde::Serialize;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// A longer list of names is cut.
const NAMES_SHOWN: usize = 4;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "summary")]
pub struct Summary {
    /// These two are known only if every call is hooked.
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    launches: Option<u64>,
    queries: u64,
    other_calls: u64,
    pub errors: u64,
    warnings: u64,
    notes: u64,
    findings: Vec<Count>,
    checks: Vec<&'static str>,
    clamp: String,
    /// The drivers, the clamp and advice, a line each.
    remarks: Vec<String>,
    #[serde(skip)]
    pub application_errors: u64,
    /// Whether having no finding means anything.
    #[serde(skip)]
    pub is_conclusive: bool,
}

#[derive(Serialize)]
struct Count {
    rule: &'static str,
    severity: Severity,
    blame: Blame,
    count: u64,
}

impl Summary {
    pub fn new(tally: &Tally, settings: &Settings, mode: Mode, status: ExitStatus) -> Self {
        let findings: Vec<Count> = tally
            .findings()
            .into_iter()
            .map(|(severity, rule, count)| Count { rule: rule.id, severity, blame: rule.blame, count })
            .collect();
        let of_severity = |severity| findings.iter().filter(move |found| found.severity == severity);
        let total = |severity| of_severity(severity).map(|found| found.count).sum();
        let application_errors =
            of_severity(Severity::Error).filter(|found| found.blame == Blame::Application);

        let calls = tally.queries() + tally.other_calls();
        let mut remarks = tally.facts().unwrap_or_default();
        let gaps = gaps(tally, settings, mode, tally.saw_a_platform() || !remarks.is_empty());
        remarks.extend(scope(tally, settings, calls));
        remarks.extend(gaps.iter().map(|gap| format!("warning: {gap}")));
        if !status.success() {
            remarks.push(format!("the application {}", children::describe_end(status)));
        }
        if settings.checks.hooks_every_call() && has_crashed(status) {
            remarks.push("if it crashed in a call, the last `enter` line of `--log debug` names that".into());
        }

        let saw_every_call = settings.checks.hooks_every_call();
        Self {
            calls: saw_every_call.then_some(calls),
            launches: saw_every_call.then(|| tally.launches()),
            queries: tally.queries(),
            other_calls: tally.other_calls(),
            errors: total(Severity::Error),
            warnings: total(Severity::Warning),
            notes: total(Severity::Note),
            application_errors: application_errors.map(|found| found.count).sum(),
            findings,
            checks: settings.checks.names(),
            clamp: settings.view.describe(),
            remarks,
            is_conclusive: gaps.is_empty(),
        }
    }

    pub fn render(&self, log: &Options) -> String {
        // It shares stderr with the log, where every line is then an object.
        if log.format == Format::Jsonl && log.file.is_none() {
            return json_line(self);
        }
        let mut counts = match (self.calls, self.launches) {
            (Some(calls), Some(1)) => vec![counted(calls, "call"), "1 launch".into()],
            (Some(calls), Some(launches)) => vec![counted(calls, "call"), format!("{launches} launches")],
            _ => vec![counted(self.queries, "query")],
        };
        counts.extend([counted(self.errors, "error"), counted(self.warnings, "warning")]);
        if self.notes > 0 {
            counts.push(counted(self.notes, "note"));
        }
        let mut text = format!("clguard: summary: {}\n", counts.join(", "));
        for found in &self.findings {
            text +=
                &format!("  {} {}: {}\n", found.severity.name(), found.rule, counted(found.count, "time"));
        }
        for remark in &self.remarks {
            text += &format!("  {remark}\n");
        }
        text
    }
}

fn has_crashed(status: ExitStatus) -> bool {
    matches!(
        status.signal(),
        Some(libc::SIGSEGV | libc::SIGBUS | libc::SIGABRT | libc::SIGILL | libc::SIGFPE)
    )
}

/// What was checked, and on what view.
fn scope(tally: &Tally, settings: &Settings, calls: u64) -> Vec<String> {
    let mut lines = vec![escaped(&format!("clamp: {}", settings.view.describe()))];
    if calls > 0 && settings.view.clamps() {
        lines.push(unexercised_queries(&settings.view));
    }
    if settings.checks.hooks_every_call() {
        lines.push(format!("checks: {}", settings.checks.names().join(", ")));
    }
    lines.extend(coverage(tally));
    let functions = tally.unchecked_functions().unwrap_or_default();
    if !functions.is_empty() {
        let mut names = functions[..functions.len().min(NAMES_SHOWN)].join(", ");
        if functions.len() > NAMES_SHOWN {
            names += &format!(" and {} more", functions.len() - NAMES_SHOWN);
        }
        lines.push(format!("looked up, but unknown to clguard, so not checked: {names}"));
    }
    lines
}

/// What `ordering` and `memory` have looked at, and what they had to leave.
fn coverage(tally: &Tally) -> Vec<String> {
    let mut lines = Vec::new();
    let reasons = [
        (Coverage::UsesHostPointer, "with CL_MEM_USE_HOST_PTR"),
        (Coverage::Imported, "imported or made through an extension"),
        (Coverage::AtLimit, "at the allocation limit"),
        (Coverage::TooMany, "past the limit of guarded allocations"),
        (Coverage::InCallback, "made in a callback"),
        (Coverage::Unsupported, "for which the device or the driver allows no zones"),
    ];
    let unguarded = reasons.into_iter().map(|(reason, text)| (tally.covered(reason), text));
    let unguarded: Vec<String> =
        unguarded.filter(|&(count, _)| count > 0).map(|(count, text)| format!("{count} {text}")).collect();
    let guarded = tally.covered(Coverage::Guarded);
    if guarded > 0 || !unguarded.is_empty() {
        lines.push(format!("guard zones: {} guarded", counted(guarded, "allocation")));
    }
    if !unguarded.is_empty() {
        lines.push(format!("not guarded: {}", unguarded.join(", ")));
    }
    let unread =
        tally.covered(Coverage::InspectionDue).saturating_sub(tally.covered(Coverage::InspectionRead));
    if unread > 0 {
        lines.push(format!("launches whose guard zones were not checked: {unread}"));
    }
    let unordered = tally.covered(Coverage::UnknownOrder);
    if unordered > 0 {
        lines.push(format!("commands not checked for races, as their order may depend on what clguard cannot see: {unordered}"));
    }
    lines
}

fn unexercised_queries(view: &Policy) -> String {
    let and_what = if view.is_tailored() { " and no version, extension or profile setting" } else { "" };
    format!(
        "newer queries were not exercised under the clamp; to check them, run with `--clamp off`{and_what}"
    )
}

/// Why the run proves less than it seems to.
fn gaps(tally: &Tally, settings: &Settings, mode: Mode, saw_a_driver: bool) -> Vec<String> {
    let mut gaps = Vec::new();
    if !saw_a_driver && !has_a_registered_driver(settings) {
        gaps.push(
            "no driver is installed, so nothing was checked. `clguard doctor` tells how to get one".into(),
        );
    } else if tally.queries() + tally.other_calls() == 0 {
        gaps.push(format!(
            "the library saw no OpenCL call, so nothing was checked. {}",
            advice(mode, saw_a_driver)
        ));
    } else if !saw_a_driver {
        gaps.push("the loader found no driver; `clguard doctor` tells why".into());
    }
    if tally.has_blind_spots() {
        gaps.push("some calls went unchecked; the log says why".into());
    }
    gaps
}

fn has_a_registered_driver(settings: &Settings) -> bool {
    // A source that is no folder counts as a library, and only a relative name may yet be found.
    let is_missing_folder =
        |entry: &Entry| entry.icd_file().is_none() && entry.file.is_absolute() && !entry.file.exists();
    let is_driver = |entry: Entry| !entry.names_clguard() && !is_missing_folder(&entry);
    let registered = || vendors::expand(&Loader::system().real_vendors());
    !settings.vendors.is_empty() || registered().into_iter().flatten().any(is_driver)
}

fn advice(mode: Mode, saw_a_driver: bool) -> &'static str {
    match mode {
        _ if saw_a_driver => {
            "The loader started, but the application asked no driver anything; `clguard list` shows what it was offered."
        }
        Mode::Layer => {
            "The application's loader may have no layers, or no driver: try `--mode icd`, and `clguard doctor`."
        }
        Mode::Preload => {
            "An application that opens the loader with dlopen bypasses a preloaded library: try `--mode auto`."
        }
        Mode::Auto | Mode::Icd => {
            "Either the application does not use OpenCL, clears its environment, or has no driver (try `clguard doctor`), \
             or it links a driver with no loader (try `--mode preload`). If it found no platform, it may be unable to \
             load the library, as in a chroot or a 32-bit program (`--mode layer` lets it run unchecked)."
        }
    }
}
