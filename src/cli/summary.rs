//! What `clguard run` says when the application has ended.

use super::launch::Mode;
use crate::event::Severity;
use crate::os::children;
use crate::report::render::json_line;
use crate::report::tally::Tally;
use crate::report::{Format, Options};
use crate::settings::Settings;
use crate::spec::text::{counted, escaped};
use serde::Serialize;
use std::process::ExitStatus;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "summary")]
pub struct Summary {
    queries: u64,
    other_calls: u64,
    pub errors: u64,
    warnings: u64,
    notes: u64,
    findings: Vec<Count>,
    clamp: String,
    /// The drivers, the clamp and advice, a line each.
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct Count {
    rule: &'static str,
    severity: Severity,
    count: u64,
}

impl Summary {
    pub fn new(tally: &Tally, settings: &Settings, mode: Mode, status: ExitStatus) -> Self {
        let findings: Vec<Count> = tally
            .findings()
            .into_iter()
            .map(|(severity, rule, count)| Count { rule: rule.id, severity, count })
            .collect();
        let total = |severity| {
            findings.iter().filter(|found| found.severity == severity).map(|found| found.count).sum()
        };
        let (queries, other_calls, view) = (tally.queries(), tally.other_calls(), &settings.view);
        let mut remarks = tally.facts().unwrap_or_default();
        let (clamp, saw_a_driver) = (view.describe(), tally.saw_a_platform() || !remarks.is_empty());
        remarks.push(escaped(&format!("clamp: {clamp}")));
        if queries + other_calls == 0 {
            remarks.push(format!(
                "warning: the library saw no OpenCL call, so nothing was checked. {}",
                advice(mode, saw_a_driver)
            ));
        } else if view.clamps() {
            let how = if view.is_tailored() {
                "`--clamp off` and no version, extension or profile setting"
            } else {
                "`--clamp off`"
            };
            remarks.push(format!(
                "newer queries were not exercised under the clamp; to check them, run with {how}"
            ));
        }
        if queries + other_calls > 0 && !saw_a_driver {
            remarks.push("warning: the loader found no driver; `clguard doctor` tells why".into());
        }
        remarks.extend(
            (!status.success()).then(|| format!("the application {}", children::describe_end(status))),
        );
        let (errors, warnings, notes) =
            (total(Severity::Error), total(Severity::Warning), total(Severity::Note));
        Self { queries, other_calls, errors, warnings, notes, findings, clamp, remarks }
    }

    pub fn render(&self, log: &Options) -> String {
        // It shares stderr with the log, where every line is then an object.
        if log.format == Format::Jsonl && log.file.is_none() {
            return json_line(self);
        }
        let notes = (self.notes > 0).then(|| counted(self.notes, "note"));
        let counts = [
            counted(self.queries, "query"),
            counted(self.errors, "error"),
            counted(self.warnings, "warning"),
        ];
        let head = counts.into_iter().chain(notes).collect::<Vec<_>>().join(", ");
        let findings = self.findings.iter().map(|found| {
            format!("{} {}: {}", found.severity.name(), found.rule, counted(found.count, "time"))
        });
        let lines: String =
            findings.chain(self.remarks.iter().cloned()).map(|line| format!("  {line}\n")).collect();
        format!("clguard: summary: {head}\n{lines}")
    }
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
            "An application that opens the loader with dlopen goes round a preloaded library: try `--mode auto`."
        }
        Mode::Auto | Mode::Icd => {
            "Either the application does not use OpenCL, clears its environment, or has no driver (try `clguard doctor`), \
             or it links a driver with no loader (try `--mode preload`). If it found no platform, it may be unable to \
             load the library, as in a chroot or a 32-bit program (`--mode layer` lets it run unchecked)."
        }
    }
}
