//! For a terminal: by device, then by severity and rule.

use super::totals::Totals;
use crate::audit::baseline::Comparison;
use crate::audit::results::AuditResults;
use crate::audit::section::ReportEntry;
use crate::event::Severity;
use crate::rules::catalog::UNLISTED_ANSWER;
use crate::spec::text::escaped;
use anstyle::{AnsiColor, Style};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const HEX_DIGITS_SHOWN: usize = 64;

pub fn render(results: &AuditResults, comparison: &Comparison) -> String {
    let mut out = format!("clguard audit of {}\n", escaped(&results.audited.to_string()));
    for section in &results.sections {
        out += &format!("\n{BOLD}{}: {}{BOLD:#}\n", section.heading(), escaped(&section.identity()));
        let new: Vec<&ReportEntry> = section.entries.iter().filter(|entry| !entry.known).collect();
        for entries in new.chunk_by(|a, b| a.rule == b.rule && a.key.severity == b.key.severity) {
            out += &group(entries);
        }
        out += &format!("  {}: {}\n", section.heading(), Totals::of([section]));
    }
    out.push('\n');
    for key in &comparison.gone {
        out += &(escaped(&format!("no longer occurs: {key} on {}", key.platform)) + "\n");
    }
    for untested in &comparison.untested {
        let style = if untested.fails { AnsiColor::Red.on_default().bold() } else { Style::new() };
        out += &format!("{style}not tested:{style:#} {}\n", escaped(&untested.to_string()));
    }
    out.extend(results.failures.iter().map(|failure| format!("not audited: {}\n", escaped(failure))));
    out + &format!("{BOLD}in all: {}{BOLD:#}\n", Totals::of_report(results, comparison))
}

fn group(entries: &[&ReportEntry]) -> String {
    let ReportEntry { key, rule, .. } = entries[0];
    let colour = match key.severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    };
    let style = colour.on_default().bold();
    let mut out =
        format!("  {style}{}[{}]{style:#} {DIM}help: {}{DIM:#}\n", key.severity.name(), rule.id, rule.fix);
    // Its message is the same each time, and a driver may have dozens.
    if *rule == &UNLISTED_ANSWER {
        let queries: Vec<&str> = entries.iter().map(|entry| entry.key.query.as_str()).collect();
        return out + &format!("    {}\n", queries.join(", "));
    }
    for entry in entries {
        out += &format!("    {}\n      {}\n", entry.call, escaped(&entry.fault.message));
        if let Some(hex) = entry.bytes() {
            let ellipsis = if hex.len() > HEX_DIGITS_SHOWN { "..." } else { "" };
            out += &format!("      {DIM}bytes: {hex:.HEX_DIGITS_SHOWN$}{ellipsis}{DIM:#}\n");
        }
        if let Some(path) = &entry.repro {
            out += &format!("      reproducer: {}\n", escaped(&path.display().to_string()));
        }
    }
    out
}
