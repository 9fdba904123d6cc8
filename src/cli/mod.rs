//! The `clguard` command, one file per subcommand.

mod audit;
mod check;
mod doctor;
mod explain;
mod generate;
mod info;
mod install;
mod isolation;
mod launch;
mod library;
mod list;
mod machine;
mod mode_trial;
mod output;
mod profile;
mod query;
mod run;
mod scratch;
mod settings;
mod store;
mod summary;
mod write;

use crate::audit::supervisor;
use crate::os::witness;
use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// A validation and profiles layer for OpenCL: checks, logs and clamps an application's calls
#[derive(Parser)]
#[command(name = "clguard", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run an application under the library, then print a summary
    Run(run::Args),
    /// Check every call of an application. Exits with 0 if clean, 1 on its errors, 2 if nothing could be checked
    Check(run::Args),
    /// Test drivers' queries against the specification. Exits with 0 if clean, 1 on errors, 2 if it could not run
    Audit(audit::Args),
    /// Show the platforms and devices that an application would see, and what is hidden and why
    List(list::Args),
    /// Show every answer of platforms and devices, decoded
    Info(info::Args),
    /// Make one raw call, and show its status, size and bytes
    Query(query::Args),
    /// Capture, import, compare and intersect device profiles
    #[command(subcommand)]
    Profile(profile::Command),
    /// Explain one rule, or all
    Explain(explain::Args),
    /// Diagnose the loader, the drivers and the settings, and try each mode
    Doctor(doctor::Args),
    /// Register the library with the loader, as a layer or an ICD
    Install(install::Args),
    /// Undo `install`
    Uninstall(install::Args),
    /// Print the man page, shell completions or a reference page
    #[command(subcommand)]
    Generate(generate::Page),
    #[command(name = supervisor::WORKER_COMMAND, hide = true)]
    Worker,
    #[command(name = mode_trial::CLIENT_COMMAND, hide = true)]
    Client,
    #[command(name = witness::COMMAND, hide = true)]
    Witness,
}

pub fn main() -> ExitCode {
    let arguments = settings::join_switch_values(std::env::args_os().collect(), &Cli::command());
    let result = match Cli::parse_from(arguments).command {
        Command::Run(args) => run::main(args),
        Command::Check(args) => check::main(args),
        Command::Audit(args) => audit::main(args),
        Command::List(args) => list::main(args),
        Command::Info(args) => info::main(args),
        Command::Query(args) => query::main(args),
        Command::Profile(command) => profile::main(command),
        Command::Explain(args) => explain::main(args),
        Command::Doctor(args) => doctor::main(args),
        Command::Install(args) => install::install(args),
        Command::Uninstall(args) => install::uninstall(args),
        Command::Generate(page) => generate::main(page, &Cli::command()),
        Command::Worker => supervisor::serve().map(|()| 0),
        Command::Client => mode_trial::act_as_client(),
        Command::Witness => witness::serve().map(|()| 0).map_err(Into::into),
    };
    ExitCode::from(result.unwrap_or_else(|error| {
        output::tell(crate::event::Severity::Error, &format!("{error:#}"));
        2
    }))
}
