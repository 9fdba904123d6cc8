//! For a bug report.

use super::totals::Totals;
use crate::audit::baseline::Comparison;
use crate::audit::results::AuditResults;
use crate::audit::section::ReportEntry;
use crate::spec::text::escaped;

/// Text from a driver must not become a link, a tag, a mention or another cell.
fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '#' | '!' | '$' => format!("\\{c}"),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '@' => "@&#8203;".into(),
        _ => c.into(),
    };
    // An underscore inside a word is plain text.
    let word = |word: &str| {
        let is_inner = !word
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|part| part.starts_with('_') || part.ends_with('_'));
        let word: String = word.chars().map(escape).collect();
        if is_inner { word } else { word.replace('_', "\\_") }
    };
    escaped(text).split(' ').map(word).collect::<Vec<_>>().join(" ")
}

pub fn render(results: &AuditResults, comparison: &Comparison) -> String {
    let mut out = format!(
        "## OpenCL query audit\n\nclguard {} audited {}: {}.\n",
        env!("CARGO_PKG_VERSION"),
        literal(&results.subject),
        Totals::of_report(results, comparison)
    );
    for section in &results.sections {
        out += &format!(
            "\n### {}: {}\n\n{}.\n",
            section.heading(),
            literal(&section.identity()),
            Totals::of([section])
        );
        let rows: String = section.entries.iter().filter(|entry| !entry.known).map(row).collect();
        if !rows.is_empty() {
            out +=
                &format!("\n| Severity | Rule | Section | Call | Finding |\n|---|---|---|---|---|\n{rows}");
        }
    }
    out.extend(
        comparison.gone.iter().map(|key| format!("\nNo longer occurs: {}\n", literal(&key.to_string()))),
    );
    for untested in &comparison.untested {
        out += &format!("\nNot tested: {}\n", literal(&untested.to_string()));
    }
    out.extend(results.failures.iter().map(|failure| format!("\nNot audited: {}\n", literal(failure))));
    out
}

fn row(entry: &ReportEntry) -> String {
    let ReportEntry { key, rule, fault, .. } = entry;
    let bytes = entry.bytes().map_or_else(String::new, |hex| format!(". Bytes: `{hex:.64}`"));
    let (severity, message) = (key.severity.name(), literal(&fault.message));
    format!("| {severity} | {} | {} | `{}` | {message}{bytes} |\n", rule.id, rule.section, entry.call)
}
