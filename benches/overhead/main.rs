//! The cost of calls and commands through the real loader, beside the bare driver. Timings swing between
//! processes, so the set-ups take turns. Each figure comes from a client, which is
//! this program started again.

mod call_table;
mod calls;
mod command_table;
mod launches;
mod long_run;
mod memory;
mod opencl;
mod setups;

use clap::{Parser, ValueEnum};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Table {
    /// Single calls and start-up, in each mode
    Calls,
    /// Launch loops and long runs, under `checks=all`
    Commands,
}

#[derive(Parser)]
struct Args {
    /// Print only this table
    #[arg(long, value_name = "TABLE")]
    only: Option<Table>,
    /// Another loader layer, to measure beside ours
    #[arg(long, value_name = "PATH")]
    layer: Vec<PathBuf>,
    /// Another layer that is preloaded
    #[arg(long, value_name = "PATH")]
    preload: Vec<PathBuf>,
    /// Intel's Intercept Layer: measured idle and logging
    #[arg(long, value_name = "PATH")]
    intel: Option<PathBuf>,
    /// The loader that Intel's layer forwards to
    #[arg(long, value_name = "PATH", default_value = "/usr/lib/x86_64-linux-gnu/libOpenCL.so.1")]
    loader: PathBuf,
    /// The .icd file of the driver
    #[arg(long, value_name = "FILE", default_value = "/etc/OpenCL/vendors/pocl.icd")]
    vendor: PathBuf,
    /// A folder with libclguard.so and clguard. The default is this build's
    #[arg(long, value_name = "DIR")]
    build: Option<PathBuf>,
    #[arg(long, default_value_t = 7)]
    rounds: u32,
    /// The number of commands in each long run. 0 leaves them out
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    commands: u32,
    /// Of the calls' table, only the set-ups whose name holds one of these
    filters: Vec<String>,
    #[arg(long, hide = true, num_args = 1..)]
    client: Vec<String>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn client(task: &str, numbers: &[u32]) -> Vec<f64> {
    match (task, numbers) {
        ("start", []) => {
            opencl::first_device();
            vec![memory::resident_kilobytes()]
        }
        ("calls", []) => calls::measure(),
        ("calibrate", []) => launches::calibrate(),
        ("launches", &[items, steps]) => launches::measure(items, steps),
        ("waiting", &[commands]) => long_run::measure(commands, true),
        ("never waiting", &[commands]) => long_run::measure(commands, false),
        _ => panic!("no such client: {task}"),
    }
}

fn main() {
    let args = Args::parse();
    if let [task, numbers @ ..] = &args.client[..] {
        let numbers: Vec<u32> = numbers.iter().map(|number| number.parse().expect("a number")).collect();
        return client(task, &numbers).iter().for_each(|figure| println!("{figure}"));
    }
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let bare = setups::bare(&args, scratch.path());
    if args.only != Some(Table::Commands) {
        let logs = scratch.path().join("logs");
        call_table::print(&setups::for_calls(&args, &bare, scratch.path(), &logs), &logs, args.rounds);
    }
    if args.only.is_none() {
        println!();
    }
    if args.only != Some(Table::Calls) {
        command_table::print(&setups::for_commands(&args, &bare), args.rounds, args.commands);
    }
}
