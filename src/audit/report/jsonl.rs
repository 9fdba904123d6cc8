//! One object a line. A finding has the fields of the live log's, and its device's.

use super::totals::Totals;
use crate::audit::baseline::{Comparison, Tested};
use crate::audit::key::FindingKey;
use crate::audit::object_kind::ObjectKind;
use crate::audit::results::AuditResults;
use crate::audit::section::{ReportEntry, Section};
use crate::event::{Blame, Severity};
use crate::report::render::json_line;
use serde::Serialize;

#[derive(Serialize)]
struct Origin<'a> {
    /// `P` or `P:D`.
    label: String,
    device: &'a str,
    version: &'a str,
    driver_version: &'a str,
    library: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum ReportLine<'a> {
    Finding {
        pid: u32,
        #[serde(flatten)]
        key: &'a FindingKey,
        blame: Blame,
        object: String,
        message: &'a str,
        call: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        bytes: Option<String>,
        help: &'a str,
        known: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        repro: Option<String>,
        #[serde(flatten)]
        origin: Origin<'a>,
    },
    Totals {
        platform: &'a str,
        #[serde(flatten)]
        origin: Origin<'a>,
        #[serde(flatten)]
        totals: Totals,
    },
    Tested(Tested),
    Gone(&'a FindingKey),
    Untested {
        /// Left out where the finding has it.
        #[serde(skip_serializing_if = "Option::is_none")]
        platform: Option<&'a str>,
        #[serde(flatten)]
        finding: Option<&'a FindingKey>,
        message: String,
        fails: bool,
    },
    Message {
        severity: Severity,
        message: String,
    },
    Summary {
        subject: &'a str,
        untested: usize,
        #[serde(flatten)]
        totals: Totals,
    },
}

fn origin(section: &Section) -> Origin<'_> {
    let Section { device, version, driver_version, .. } = section;
    let library = section.library.as_ref().map(|path| path.display().to_string());
    Origin { label: section.label(), device, version, driver_version, library }
}

fn finding<'a>(results: &AuditResults, section: &'a Section, entry: &'a ReportEntry) -> ReportLine<'a> {
    let earlier =
        results.sections.iter().filter(|other| other.order.1.is_some() && other.order < section.order);
    ReportLine::Finding {
        pid: std::process::id(),
        key: &entry.key,
        blame: entry.rule.blame,
        object: match entry.fault.step.call.subject() {
            ObjectKind::Platform => {
                format!("platform#{}", section.label().split(':').next().unwrap_or_default())
            }
            ObjectKind::Device => format!("device#{}", earlier.count()),
            other => other.name().into(),
        },
        message: &entry.fault.message,
        call: &entry.call,
        bytes: entry.bytes(),
        help: entry.rule.fix,
        known: entry.known,
        repro: entry.repro.as_ref().map(|path| path.display().to_string()),
        origin: origin(section),
    }
}

pub fn render(results: &AuditResults, comparison: &Comparison) -> String {
    let mut lines = Vec::new();
    for section in &results.sections {
        lines.extend(section.entries.iter().map(|entry| finding(results, section, entry)));
        lines.push(ReportLine::Totals {
            platform: &section.platform,
            origin: origin(section),
            totals: Totals::of([section]),
        });
    }
    lines.extend(Tested::by(results).into_iter().map(ReportLine::Tested));
    lines.extend(comparison.gone.iter().map(ReportLine::Gone));
    lines.extend(comparison.untested.iter().map(|untested| ReportLine::Untested {
        platform: untested.finding.is_none().then_some(&untested.platform),
        finding: untested.finding.as_ref(),
        message: format!("not tested: {untested}"),
        fails: untested.fails,
    }));
    let failure = |cause: &String| ReportLine::Message {
        severity: Severity::Warning,
        message: format!("not audited: {cause}"),
    };
    lines.extend(results.failures.iter().map(failure));
    let totals = Totals::of_report(results, comparison);
    lines.push(ReportLine::Summary { subject: &results.subject, untested: totals.untested, totals });
    lines.iter().map(json_line).collect()
}
