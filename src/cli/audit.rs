//! `clguard audit`.

use super::isolation::IsolationFlags;
use super::machine::{Devices, no_platform};
use super::settings::Flags;
use super::{output, query, write};
use crate::audit::baseline::{Baseline, Comparison};
use crate::audit::filter::Filter;
use crate::audit::report::{self, ReportFormat};
use crate::audit::results::AuditResults;
use crate::audit::section::Number;
use crate::audit::selection::{Audited, UserSelection};
use crate::audit::supervisor::Isolation;
use crate::audit::sweep::{Sweep, SweepResults};
use crate::audit::{dump, repro};
use crate::event::{Blame, Severity};
use crate::report::Mute;
use crate::rules::catalog;
use crate::settings::Resolved;
use crate::spec::text::did_you_mean;
use crate::view::Clamp;
use anyhow::{Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A clinfo dump or a profile, to judge by the value rules with no driver
    #[arg(conflicts_with_all = ["repro", "in_process"])]
    dump: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: ReportFormat,
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Report only these rules (`*` is allowed), and try only these queries
    #[arg(long, value_name = "RULE|QUERY", value_delimiter = ',')]
    only: Vec<String>,
    /// Write a standalone C program for each finding into this folder
    #[arg(long, value_name = "DIR")]
    repro: Option<PathBuf>,
    /// Known findings: fail only on new errors and on what can no longer be tested
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// List what the baseline has and this audit cannot test, but do not fail on it: for a baseline that different machines share
    #[arg(long, requires = "baseline")]
    allow_untested: bool,
    /// Store this audit's findings as a baseline, and count them as known. Comments stay, and so do entries that it did not test. With `-` it goes to stdout, and the report to stderr
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    flags: Flags,
}

fn parse_filter(only: &[String], mutes: Vec<Mute>) -> Result<Filter> {
    let mut filter = Filter { rules: Vec::new(), queries: Vec::new(), mutes };
    let ids = || catalog::ALL.iter().filter(|rule| rule.blame == Blame::Driver).map(|rule| rule.id);
    for item in only.iter().map(|item| item.trim()) {
        let rule = Mute::new(item, "*");
        match query::parse_name(item) {
            Ok(query) => filter.queries.push(query),
            Err(_) if ids().any(|id| rule.matches(id, "")) => filter.rules.push(rule),
            Err(error) if item.to_uppercase().starts_with("CL_") => {
                return Err(error.context("bad value for --only"));
            }
            Err(_) => {
                return Err(anyhow!(
                    "bad value for --only: `{item}` is no driver rule's id, and no query's name{}",
                    did_you_mean(item, ids())
                ));
            }
        }
    }
    Ok(filter)
}

pub fn main(args: Args) -> Result<u8> {
    let mut resolved = args.flags.resolve()?;
    resolved.settings.view.clamp.get_or_insert(Clamp::Off);
    let filter = parse_filter(&args.only, resolved.settings.log.mute.clone())?;
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
    let mut results = match &args.dump {
        Some(dump) => audit_dump(dump, &resolved)?,
        None => audit_drivers(&resolved, args.isolation.into(), filter.queries.clone())?,
    };
    for section in &mut results.sections {
        section.entries.retain(|entry| filter.admits(&entry.key));
        for entry in &mut section.entries {
            entry.known = args.write_baseline.is_some() || baseline.knows(&entry.key);
        }
    }
    let mut comparison = Comparison::new(&baseline, &results, &filter);
    if args.allow_untested {
        comparison.allow_untested();
    }
    if let Some(path) = &args.write_baseline {
        write_baseline(path, &results, &filter)?;
    }
    if let Some(folder) = &args.repro {
        write_reproducers(folder, &mut results)?;
    }
    let text = report::render(&results, &comparison, args.format)?;
    write_report(args.output.as_deref(), args.write_baseline.as_deref(), &text)?;
    if let Some(first) = comparison.first_failure() {
        let hint = Comparison::ALLOW_UNTESTED_HINT;
        output::tell(
            Severity::Error,
            &format!("the audit fails on what was not tested, such as {first}. {hint}"),
        );
    }
    Ok(exit_code(&results, &comparison, &resolved))
}

fn exit_code(results: &AuditResults, comparison: &Comparison, resolved: &Resolved) -> u8 {
    if results.entries().any(|(_, entry)| entry.is_new_error()) {
        return 1;
    }
    // A system has vendor files for hardware that it lacks; a driver that was named must load.
    if !results.failures.is_empty() && !resolved.settings.vendors.is_empty() {
        return 2;
    }
    if comparison.first_failure().is_some() { 1 } else { 0 }
}

fn write_baseline(path: &Path, results: &AuditResults, filter: &Filter) -> Result<()> {
    let is_rewritten = !output::is_stdout(path) && write::replaces_content(path);
    let mut baseline = if is_rewritten { Baseline::read(path)? } else { Baseline::default() };
    baseline.adopt_scope(results);
    let comparison = Comparison::new(&baseline, results, filter);
    if let Some(first) = comparison.first_failure().or(comparison.untested.first()) {
        let message = format!(
            "`{}` keeps what was not tested, such as {first}. To accept that, delete the platform's lines and write it again",
            path.display()
        );
        output::tell(Severity::Warning, &message);
    }
    baseline.update(results, comparison.not_looked_for);
    if output::is_stdout(path) {
        return output::print(&baseline.render());
    }
    write::write_whole(path, baseline.render().as_bytes())
}

fn write_reproducers(folder: &Path, results: &mut AuditResults) -> Result<()> {
    write::remove_abandoned(folder);
    if let Some(subfolder) = repro::prepare_folder(folder)? {
        let message = format!(
            "an earlier audit's programs may have your edits, so they are moved to `{}`",
            subfolder.display()
        );
        output::tell(Severity::Note, &message);
    }
    repro::write_all(results, folder, write::create_new)
}

fn write_report(path: Option<&Path>, baseline: Option<&Path>, text: &str) -> Result<()> {
    // Stdout must hold just the baseline, or that could not be read again.
    if path.is_none() && baseline.is_some_and(output::is_stdout) {
        output::to_stderr(&anstream::adapter::strip_str(text).to_string());
        return Ok(());
    }
    output::print_or_write(path, text)
}

fn audit_dump(path: &Path, resolved: &Resolved) -> Result<AuditResults> {
    ensure!(!resolved.settings.view.clamps(), "a dump is judged as it is; leave out the clamp settings");
    let is_driver = path.extension().is_some_and(|extension| extension == "icd")
        || path.to_string_lossy().contains(".so");
    let mut source = crate::profile::read(path).map_err(|error| {
        anyhow!("{error}{}", if is_driver { ". To audit a driver, use --vendors" } else { "" })
    })?;
    for notice in &source.notices {
        output::tell(Severity::Note, notice);
    }
    let mut sections = dump::audit_dump(&source.devices, &source.positions);
    let audited = Audited::Dump(path.into());
    let mut selection = UserSelection::of_dump(&audited, resolved);
    if let Some(wanted) = &resolved.settings.profile_device {
        let chosen = source.chosen_index(Some(wanted), "--profile-device")?;
        let (platform, device) = source.positions[chosen];
        let kept = [None, Some(device)].map(|device| Number::Listed { platform, device });
        let others = sections.extract_if(.., |section| !kept.contains(&section.number));
        selection.hidden = others.map(|section| (section.platform.clone(), section.kind())).collect();
    }
    Ok(AuditResults { audited, sections, failures: Vec::new(), selection })
}

fn audit_drivers(resolved: &Resolved, isolation: Isolation, only: Vec<u32>) -> Result<AuditResults> {
    let policy = &resolved.settings.view;
    let devices = Devices::survey(&resolved.settings, isolation);
    devices.tell_messages();
    let views = &devices.arrangement.platforms;
    let style = ProgressStyle::with_template("auditing {wide_bar} {pos}/{len}")?;
    let progress = ProgressBar::new(0).with_style(style);
    let sweep = Sweep { isolation, policy, clamp_variables: clamp_variables(resolved), only, progress };
    let SweepResults { sections, failures: stopped } = sweep.run(&devices.machine, views);
    let failures = [devices.machine.failures(), stopped].concat();
    if sections.is_empty() {
        for failure in &failures {
            output::tell(Severity::Warning, &format!("not audited: {failure}"));
        }
        ensure!(views.is_empty(), "the settings hide every platform; `clguard list` tells why");
        return Err(no_platform(&resolved.settings));
    }
    let had_no_tests = sweep.progress.length() == Some(0) && failures.is_empty();
    ensure!(!had_no_tests, "nothing was tested: no object here has the queries in --only");
    let audited = if policy.clamps() { Audited::View(policy.describe()) } else { Audited::RawDrivers };
    let selection = UserSelection::of_machine(&audited, resolved, &devices.machine, views);
    Ok(AuditResults { audited, sections, failures, selection })
}

/// They give the library in a worker the same clamp, and no log.
fn clamp_variables(resolved: &Resolved) -> Vec<(String, String)> {
    const CLAMP_KEYS: [&str; 7] =
        ["clamp", "max-version", "hide-extensions", "allow-extensions", "profile-mode", "set", "repair"];
    let mut variables = Vec::new();
    for given in &resolved.given {
        if CLAMP_KEYS.contains(&given.setting.key) {
            variables.push((given.setting.variable(), given.value.clone()));
        }
    }
    variables.push(("CLGUARD_LOG".into(), "off".into()));
    variables
}
