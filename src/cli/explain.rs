//! `clguard explain`.

use super::output;
use crate::event::Rule;
use crate::rules::catalog;
use crate::spec::text::did_you_mean;
use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id, as a finding gives it. The default is all
    rule: Option<String>,
}

pub fn main(args: Args) -> Result<u8> {
    let rules = match args.rule {
        None => catalog::ALL.to_vec(),
        Some(id) => vec![find_rule(&id)?],
    };
    let descriptions: Vec<String> = rules.into_iter().map(describe).collect();
    output::print(&descriptions.join("\n"))?;
    Ok(0)
}

fn find_rule(id: &str) -> Result<&'static Rule> {
    catalog::by_id(id.trim()).with_context(|| {
        let suggestion = did_you_mean(id, catalog::ALL.iter().map(|rule| rule.id));
        format!("`{id}` is no rule id; `clguard explain` lists them{suggestion}")
    })
}

fn describe(rule: &Rule) -> String {
    let Rule { id, blame, severity, section, explanation, fix } = rule;
    format!(
        "{id}: {}, the {}'s\n  {explanation}\n  fix: {fix}\n  specification: OpenCL API, section {section}\n",
        severity.name(),
        blame.name()
    )
}
