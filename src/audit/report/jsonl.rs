//! One object a line. A finding has the fields of the live log's, and its device's.

use super::totals::Totals;
use crate::audit::baseline::{Comparison, Tested};
use crate::audit::key::FindingKey;
use crate::audit::object_kind::ObjectKind;
use crate::audit::results::AuditResults;
use crate::audit::section::{Number, ReportEntry, Section};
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
        subject: String,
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
    ReportLine::Finding {
        pid: std::process::id(),
        key: &entry.key,
        blame: entry.rule.blame,
        object: object_name(results, section, entry.fault.step.call.subject()),
        message: &entry.fault.message,
        call: &entry.call,
        bytes: entry.bytes(),
        help: entry.rule.fix,
        known: entry.known,
        repro: entry.repro.as_ref().map(|path| path.display().to_string()),
        origin: origin(section),
    }
}

/// As the live log names it, where devices are numbered across all platforms.
fn object_name(results: &AuditResults, section: &Section, kind: ObjectKind) -> String {
    match (kind, section.number) {
        (ObjectKind::Platform, Number::Listed { platform, .. }) => format!("platform#{platform}"),
        (ObjectKind::Platform, Number::Unlisted) => "platform#".into(),
        (ObjectKind::Device, _) => {
            let is_earlier = |other: &&Section| other.is_device() && other.number < section.number;
            format!("device#{}", results.sections.iter().filter(is_earlier).count())
        }
        _ => kind.name().into(),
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
    for cause in &results.failures {
        lines.push(ReportLine::Message {
            severity: Severity::Warning,
            message: format!("not audited: {cause}"),
        });
    }
    let totals = Totals::of_report(results, comparison);
    lines.push(ReportLine::Summary {
        subject: results.audited.to_string(),
        untested: totals.untested,
        totals,
    });
    lines.iter().map(json_line).collect()
}
