//! `clguard run`.

use super::launch::{Launch, Mode};
use super::output;
use super::settings::Flags;
use super::summary::Summary;
use crate::event::Severity;
use crate::os::{children, relay, stderr};
use crate::report::tally::{self, Tally};
use anyhow::Result;
use std::ffi::OsString;
use std::process::Command;

#[derive(clap::Args)]
pub struct Args {
    /// How to attach the library
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    mode: Mode,
    /// Exit with N if the application succeeds and it or a descendant had a finding of severity error
    #[arg(long, value_name = "N")]
    error_exitcode: Option<u8>,
    /// The application and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "APP")]
    application: Vec<OsString>,
    #[command(flatten)]
    flags: Flags,
}

pub fn main(args: Args) -> Result<u8> {
    let resolved = args.flags.resolve()?;
    let mut command = Command::new(&args.application[0]);
    let launch = Launch::prepare(command.args(&args.application[1..]), args.mode, &args.flags, &resolved)?;
    command.env(stderr::VARIABLE, stderr::describe_for(&args.application));
    let ended = match relay::run(&mut command, launch.folder.outer.path()) {
        Ok(ended) => ended,
        Err(error) => {
            output::tell(
                Severity::Error,
                &format!("cannot run `{}`: {error}", args.application[0].display()),
            );
            // As a shell would.
            return Ok(if error.kind() == std::io::ErrorKind::NotFound { 127 } else { 126 });
        }
    };
    let (status, tally) = (ended.status, &launch.folder.tally);
    let summary = Summary::new(tally, &resolved.settings, args.mode, status);
    if let Some(outer) =
        std::env::var_os(tally::VARIABLE).and_then(|folder| Tally::open(folder.as_ref()).ok())
    {
        outer.absorb(tally);
    }
    // Those of processes that had closed their stderr.
    let stranded_records = std::fs::File::open(tally.records_file());
    // Printing may block, and a signal must then end us with nothing left behind.
    drop((launch, ended));
    if let Ok(mut records) = stranded_records {
        let _ = std::io::copy(&mut records, &mut std::io::stderr());
    }
    output::to_stderr(&summary.render(&resolved.settings.log));
    if !status.success() {
        children::exit_like(status);
    }
    Ok(args.error_exitcode.filter(|_| summary.errors > 0).unwrap_or(0))
}
