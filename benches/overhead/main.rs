//! The cost of a call through the real loader, in each mode, beside the bare driver and other
//! layers. Timings swing between processes, so the set-ups take turns and each keeps its best.

mod client;

use clap::Parser;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(Parser)]
struct Args {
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
    /// Only the set-ups whose name holds one of these
    filters: Vec<String>,
    #[arg(long, hide = true)]
    client: Option<String>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone)]
struct Setup {
    name: String,
    variables: Vec<(&'static str, OsString)>,
    /// `clguard`, to run the client under.
    runner: Option<PathBuf>,
}

impl Setup {
    fn with(&self, name: &str, variables: &[(&'static str, &dyn AsRef<std::ffi::OsStr>)]) -> Self {
        let added = variables.iter().map(|(name, value)| (*name, value.into()));
        Self {
            name: name.into(),
            variables: self.variables.iter().cloned().chain(added).collect(),
            runner: None,
        }
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(self.runner.as_deref().unwrap_or(program));
        if self.runner.is_some() {
            command.args(["run", "--"]).arg(program);
        }
        command.env_remove("OCL_ICD_FILENAMES").envs(self.variables.clone()).stderr(Stdio::null());
        command
    }

    fn client(&self, task: &str) -> Vec<f64> {
        let own = std::env::current_exe().expect("the benchmark has a path");
        let output = self.command(&own).args(["--client", task]).output().expect("the client starts");
        assert!(output.status.success(), "the client failed under `{}`; is the driver installed?", self.name);
        String::from_utf8_lossy(&output.stdout)
            .split_whitespace()
            .map(|figure| figure.parse().expect("a number"))
            .collect()
    }
}

fn vendors_folder(scratch: &Path, name: &str, content: &[u8]) -> PathBuf {
    let folder = scratch.join(format!("{name}/"));
    std::fs::create_dir(&folder)
        .and_then(|()| std::fs::write(folder.join("only.icd"), content))
        .expect("scratch is writable");
    folder
}

fn setups(args: &Args, scratch: &Path, logs: &Path) -> Vec<Setup> {
    let command = PathBuf::from(env!("CARGO_BIN_EXE_clguard"));
    let (library, command) = match &args.build {
        Some(folder) => (folder.join("libclguard.so"), folder.join("clguard")),
        None => (command.with_file_name("deps").join("libclguard.so"), command),
    };
    let driver =
        vendors_folder(scratch, "driver", &std::fs::read(&args.vendor).expect("--vendor names an .icd file"));
    let ours = vendors_folder(scratch, "ours", library.as_os_str().as_encoded_bytes());
    let bare =
        Setup { name: "bare".into(), variables: vec![("OCL_ICD_VENDORS", driver.into())], runner: None };
    let icd = bare.with("icd", &[("OCL_ICD_VENDORS", &ours), ("CLGUARD_VENDORS", &args.vendor)]);
    let preload = bare.with("preload", &[("LD_PRELOAD", &library)]);
    let trace = preload.with("trace", &[("CLGUARD_LOG", &"info"), ("CLGUARD_LOG_FILE", &logs.join("log"))]);
    let full_trace = trace.with("full trace", &[("CLGUARD_CHECKS", &"all")]);
    let checks = preload.with("checks=calls,lifetimes", &[("CLGUARD_CHECKS", &"calls,lifetimes")]);
    let mut all = vec![
        bare.clone(),
        bare.with("layer", &[("OPENCL_LAYERS", &library)]),
        preload,
        icd,
        Setup { runner: Some(command), ..bare.with("clguard run", &[("CLGUARD_LIBRARY", &library)]) },
        checks,
        trace.clone(),
        trace.with("trace, buffered", &[("CLGUARD_LOG_BUFFERED", &"1")]),
        full_trace.clone(),
        full_trace.with("full trace, buffered", &[("CLGUARD_LOG_BUFFERED", &"1")]),
    ];
    let others = args
        .layer
        .iter()
        .map(|path| ("OPENCL_LAYERS", path))
        .chain(args.preload.iter().map(|path| ("LD_PRELOAD", path)));
    all.extend(others.map(|(variable, path)| bare.with(&path.display().to_string(), &[(variable, path)])));
    if let Some(intel) = &args.intel {
        let idle = bare.with(
            "Intel, idle",
            &[("LD_PRELOAD", intel), ("CLI_OpenCLFileName", &args.loader), ("CLI_DumpDir", &logs)],
        );
        let buffered =
            idle.with("Intel, log, buffered", &[("CLI_CallLogging", &"1"), ("CLI_LogToFile", &"1")]);
        all.extend([idle, buffered.with("Intel, log, flushed", &[("CLI_FlushFiles", &"1")]), buffered]);
    }
    if !args.filters.is_empty() {
        all.retain(|setup| {
            setup.name == "bare" || args.filters.iter().any(|filter| setup.name.contains(filter))
        });
    }
    all
}

/// Milliseconds for `clinfo -l`, or NaN without it.
fn time_clinfo(setup: &Setup) -> f64 {
    let start = Instant::now();
    let status = setup.command(Path::new("clinfo")).arg("-l").stdout(Stdio::null()).status();
    if status.is_ok_and(|status| status.success()) { start.elapsed().as_secs_f64() * 1e3 } else { f64::NAN }
}

fn main() {
    let args = Args::parse();
    if let Some(task) = &args.client {
        return client::main(task == "start");
    }
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let logs = scratch.path().join("logs");
    let setups = setups(&args, scratch.path(), &logs);
    let mut best = vec![[f64::NAN; client::COLUMNS.len() + 2]; setups.len()];
    for _ in 0..args.rounds {
        for (setup, best) in setups.iter().zip(&mut best) {
            std::fs::create_dir(&logs).expect("scratch is writable");
            best.iter_mut().zip(setup.client("calls")).for_each(|(best, figure)| *best = best.min(figure));
            std::fs::remove_dir_all(&logs).expect("scratch is writable");
        }
    }
    std::fs::create_dir(&logs).expect("scratch is writable");
    // A start-up has lucky runs as well as slow ones, so these two columns take the median
    // difference from the bare run beside it.
    let start = |setup: &Setup| [time_clinfo(setup), setup.client("start")[0]];
    let starts: Vec<Vec<[f64; 2]>> =
        (0..args.rounds * 10).map(|_| setups.iter().map(start).collect()).collect();
    for (index, best) in best.iter_mut().enumerate() {
        for column in 0..2 {
            let mut figures: Vec<f64> = starts
                .iter()
                .map(|round| round[index][column] - if index == 0 { 0.0 } else { round[0][column] })
                .collect();
            figures.sort_by(f64::total_cmp);
            best[client::COLUMNS.len() + column] = figures[figures.len() / 2];
        }
    }
    println!("Nanoseconds per call, and the ratio to the bare driver. Best of {} rounds.\n", args.rounds);
    println!(
        "| | {} | `clinfo -l`, ms | resident, kB |\n{}|",
        client::COLUMNS.join(" | "),
        "|---".repeat(best[0].len() + 1)
    );
    for (setup, figures) in setups.iter().zip(&best) {
        let cell = |(column, (figure, bare)): (usize, (&f64, &f64))| match column
            .checked_sub(client::COLUMNS.len())
        {
            None => format!("{figure:.1} ({:.2})", figure / bare),
            Some(unit) if setup.name == "bare" => format!("{figure:.0$}", 1 - unit),
            Some(unit) => format!("{figure:+.0$}", 1 - unit),
        };
        println!(
            "| {} | {} |",
            setup.name,
            figures.iter().zip(&best[0]).enumerate().map(cell).collect::<Vec<_>>().join(" | ")
        );
    }
}
