//! For a bug report.

use super::totals::Totals;
use crate::audit::baseline::Comparison;
use crate::audit::results::AuditResults;
use crate::audit::section::ReportEntry;
use crate::spec::text::escaped;

/// Text from a driver must not become a link, a tag, a mention or another cell.
fn literal(text: &str) -> String {
    let words: Vec<String> = escaped(text).split(' ').map(literal_word).collect();
    words.join(" ")
}

fn literal_word(word: &str) -> String {
    // An underscore inside a name is plain text.
    let mut names = word.split(|c: char| !c.is_alphanumeric() && c != '_');
    let may_emphasise = names.any(|name| name.starts_with('_') || name.ends_with('_'));
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '#' | '!' | '$' => format!("\\{c}"),
        '_' if may_emphasise => "\\_".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '@' => "@&#8203;".into(),
        _ => c.into(),
    };
    word.chars().map(escape).collect()
}

pub fn render(results: &AuditResults, comparison: &Comparison) -> String {
    let mut out = format!(
        "## OpenCL query audit\n\nclguard {} audited {}: {}.\n",
        env!("CARGO_PKG_VERSION"),
        literal(&results.audited.to_string()),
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
    for key in &comparison.gone {
        out += &format!("\nNo longer occurs: {}\n", literal(&key.to_string()));
    }
    for untested in &comparison.untested {
        out += &format!("\nNot tested: {}\n", literal(&untested.to_string()));
    }
    out.extend(results.failures.iter().map(|failure| format!("\nNot audited: {}\n", literal(failure))));
    out
}

fn row(entry: &ReportEntry) -> String {
    let ReportEntry { key, rule, fault, .. } = entry;
    let bytes = entry.bytes().map_or_else(String::new, |hex| format!(". Bytes: `{hex:.64}`"));
    let severity = key.severity.name();
    let message = literal(&fault.message);
    format!("| {severity} | {} | {} | `{}` | {message}{bytes} |\n", rule.id, rule.section, entry.call)
}
