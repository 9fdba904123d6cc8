//! The ways to start a client: bare, under clguard in each mode, or under another layer.

use crate::Args;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Clone)]
pub struct Setup {
    pub name: String,
    variables: Vec<(&'static str, OsString)>,
    /// `clguard`, to run the client under.
    runner: Option<PathBuf>,
    shows_stderr: bool,
}

impl Setup {
    fn with(&self, name: &str, variables: &[(&'static str, &dyn AsRef<std::ffi::OsStr>)]) -> Self {
        let added = variables.iter().map(|(name, value)| (*name, value.into()));
        Self {
            name: name.into(),
            variables: self.variables.iter().cloned().chain(added).collect(),
            runner: None,
            shows_stderr: self.shows_stderr,
        }
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(self.runner.as_deref().unwrap_or(program));
        if self.runner.is_some() {
            command.args(["run", "--"]).arg(program);
        }
        command.env_remove("OCL_ICD_FILENAMES").envs(self.variables.clone());
        command.stderr(if self.shows_stderr { Stdio::inherit() } else { Stdio::null() });
        command
    }

    /// The figures of a client. `task` is its name, and then its numbers.
    pub fn client(&self, task: &[&str]) -> Vec<f64> {
        let own = std::env::current_exe().expect("the benchmark has a path");
        let output = self.command(&own).arg("--client").args(task).output().expect("the client starts");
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

/// The library and the command.
fn build(args: &Args) -> (PathBuf, PathBuf) {
    let command = PathBuf::from(env!("CARGO_BIN_EXE_clguard"));
    let (library, command) = match &args.build {
        Some(folder) => (folder.join("libclguard.so"), folder.join("clguard")),
        None => (command.with_file_name("deps").join("libclguard.so"), command),
    };
    // A missing preload is ignored, and would measure as free.
    let missing = |_| panic!("there is no {}; see --build", library.display());
    (library.canonicalize().unwrap_or_else(missing), command)
}

pub fn bare(args: &Args, scratch: &Path) -> Setup {
    let driver =
        vendors_folder(scratch, "driver", &std::fs::read(&args.vendor).expect("--vendor names an .icd file"));
    let variables = vec![("OCL_ICD_VENDORS", driver.into())];
    Setup { name: "bare".into(), variables, runner: None, shows_stderr: false }
}

/// The bare driver, and the settings of `clguard check`.
pub fn for_commands(args: &Args, bare: &Setup) -> [Setup; 2] {
    // The clients are correct but for their leaks. Any other finding distorts the times, and must be seen.
    let bare = Setup { shows_stderr: true, ..bare.clone() };
    let checked = bare.with(
        "checks=all",
        &[
            ("LD_PRELOAD", &build(args).0),
            ("CLGUARD_CHECKS", &"all"),
            ("CLGUARD_CLAMP", &"off"),
            ("CLGUARD_MUTE", &"app-leak"),
        ],
    );
    [bare, checked]
}

pub fn for_calls(args: &Args, bare: &Setup, scratch: &Path, logs: &Path) -> Vec<Setup> {
    let (library, command) = build(args);
    let ours = vendors_folder(scratch, "ours", library.as_os_str().as_encoded_bytes());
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
