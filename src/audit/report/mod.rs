//! The four renderings of an audit's results and of their comparison with a baseline.

mod jsonl;
mod junit;
mod markdown;
mod text;
mod totals;

use super::baseline::Comparison;
use super::results::AuditResults;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Jsonl,
    Junit,
    Markdown,
}

pub fn render(
    results: &AuditResults,
    comparison: &Comparison,
    format: ReportFormat,
) -> anyhow::Result<String> {
    Ok(match format {
        ReportFormat::Text => text::render(results, comparison),
        ReportFormat::Jsonl => jsonl::render(results, comparison),
        ReportFormat::Junit => junit::render(results, comparison)?,
        ReportFormat::Markdown => markdown::render(results, comparison),
    })
}
