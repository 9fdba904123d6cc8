//! `clguard run`.

use super::launch::{Launch, Mode};
use super::output;
use super::settings::Flags;
use super::summary::Summary;
use crate::event::Severity;
use crate::os::{children, relay, stderr};
use crate::report::tally::{self, Tally};
use crate::settings::Resolved;
use anyhow::Result;
use std::ffi::OsString;
use std::io;
use std::process::Command;

#[derive(clap::Args)]
pub struct Args {
    /// How to attach the library
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    mode: Mode,
    /// Exit with N if the application succeeds and it or a descendant had a finding of severity error.
    /// For `check`, only the application's own errors count, and the default is 1
    #[arg(long, value_name = "N")]
    pub error_exitcode: Option<u8>,
    /// The application and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "APP")]
    application: Vec<OsString>,
    #[command(flatten)]
    pub flags: Flags,
}

pub fn main(args: Args) -> Result<u8> {
    match supervise(&args, &args.flags.resolve()?)? {
        Ok(summary) if summary.errors > 0 => Ok(args.error_exitcode.unwrap_or(0)),
        Ok(_) => Ok(0),
        // As a shell would.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(127),
        Err(_) => Ok(126),
    }
}

/// Runs the application and prints the summary. If it fails, we end as it did, and do not return.
/// The inner error, which has been printed, is why it could not start.
pub fn supervise(args: &Args, resolved: &Resolved) -> Result<io::Result<Summary>> {
    let mut command = Command::new(&args.application[0]);
    let launch = Launch::prepare(command.args(&args.application[1..]), args.mode, &args.flags, resolved)?;
    command.env(stderr::VARIABLE, stderr::describe_for(&args.application));
    let ended = match relay::run(&mut command, launch.folder.outer.path()) {
        Ok(ended) => ended,
        Err(error) => {
            output::tell(
                Severity::Error,
                &format!("cannot run `{}`: {error}", args.application[0].display()),
            );
            return Ok(Err(error));
        }
    };
    let status = ended.status;
    let tally = &launch.folder.tally;
    let summary = Summary::new(tally, &resolved.settings, args.mode, status);
    pass_to_outer_run(tally);
    // Those of processes that had closed their stderr.
    let stranded_records = std::fs::File::open(tally.records_file());
    // Printing may block, and a signal must then end us with nothing left behind.
    drop((launch, ended));
    if let Ok(mut records) = stranded_records {
        let _ = io::copy(&mut records, &mut io::stderr());
    }
    output::to_stderr(&summary.render(&resolved.settings.log));
    if !status.success() {
        children::exit_like(status);
    }
    Ok(Ok(summary))
}

fn pass_to_outer_run(tally: &Tally) {
    if let Some(folder) = std::env::var_os(tally::VARIABLE)
        && let Ok(outer) = Tally::open(folder.as_ref())
    {
        outer.absorb(tally);
    }
}
