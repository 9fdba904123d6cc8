//! Builds the C clients, and runs a program on chosen drivers with the library attached.

use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const COMMAND: &str = env!("CARGO_BIN_EXE_clguard");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
pub const HOW_TO_GET: &str = "run scripts/install-deps test, which installs what the tests need";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    Pocl,
    Rusticl,
    /// A platform with no device.
    Clover,
    Oclgrind,
    /// PoCL, with the faults that [`Setup::faults`] plants.
    Faulty,
}
pub use Driver::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Layer,
    Preload,
    Icd,
}
pub use Mode::*;

pub const MODES: [Mode; 3] = [Layer, Preload, Icd];
/// The values of `clguard run --mode`.
pub const RUN_MODES: [&str; 4] = ["auto", "layer", "preload", "icd"];
pub const REAL_DRIVERS: [Driver; 3] = [Pocl, Rusticl, Oclgrind];

impl Driver {
    pub fn library(self) -> String {
        let registered = |name: &str| {
            let file = format!("/etc/OpenCL/vendors/{name}.icd");
            std::fs::read_to_string(file)
                .unwrap_or_else(|_| panic!("{name} is missing: {HOW_TO_GET}"))
                .trim()
                .to_owned()
        };
        match self {
            Pocl => registered("pocl"),
            Rusticl => registered("rusticl"),
            Clover => registered("mesa"),
            Oclgrind => {
                let path = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
                assert!(Path::new(path).exists(), "Oclgrind is missing: {HOW_TO_GET}");
                path.into()
            }
            Faulty => compile(
                "faulty_icd",
                "faulty_icd.so",
                &["-shared", "-fPIC", &format!("-DPOCL=\"{}\"", Pocl.library())],
            ),
        }
    }
}

pub fn library() -> String {
    Path::new(COMMAND).with_file_name("deps/libclguard.so").display().to_string()
}

/// Builds `tests/clients/SOURCE.c`, unless that is done. Tests may race, so the result is renamed into place.
pub fn compile(source: &str, output: &str, flags: &[&str]) -> String {
    let (source, output) = (format!("{ROOT}/tests/clients/{source}.c"), format!("{SCRATCH}/{output}"));
    let modified = |path: &str| std::fs::metadata(path).and_then(|file| file.modified()).ok();
    let headers = ["common.h", "mistakes/scene.h", "mistakes/commands.h"]
        .map(|name| modified(&format!("{ROOT}/tests/clients/{name}")));
    if modified(&output) < modified(&source).max(headers.into_iter().flatten().max()) {
        let folder = TempDir::new_in(SCRATCH).unwrap();
        let fresh = folder.path().join("fresh");
        let status = Command::new("cc")
            .args(["-g", &source, "-o"])
            .arg(&fresh)
            .args(flags)
            .status()
            .expect(HOW_TO_GET);
        assert!(status.success(), "cannot build {source}: {HOW_TO_GET}");
        std::fs::rename(fresh, &output).unwrap();
    }
    output
}

/// A client of ours by its name, or else any program.
pub fn program(name: &str) -> String {
    match Path::new(&format!("{ROOT}/tests/clients/{name}.c")).exists() {
        true => compile(name, name, if name == "reload" { &["-ldl"] } else { &["-lOpenCL", "-pthread"] }),
        false => name.into(),
    }
}

pub struct Setup {
    pub folder: TempDir,
    variables: Vec<(String, String)>,
}

/// A machine with just these drivers. The library is not attached yet.
pub fn on(drivers: &[Driver]) -> Setup {
    let setup = Setup { folder: TempDir::new().unwrap(), variables: Vec::new() };
    std::fs::create_dir(setup.path("vendors")).unwrap();
    for driver in drivers {
        setup.write(&format!("vendors/{driver:?}.icd"), driver.library());
    }
    let vendors = setup.path("vendors/");
    setup
        .env("OCL_ICD_VENDORS", &vendors)
        .env("CLGUARD_LIBRARY", &library())
        .env("RUSTICL_ENABLE", "llvmpipe")
        .env("POCL_MEMORY_LIMIT", "4")
        .env("XDG_CACHE_HOME", &format!("{SCRATCH}/cache"))
}

/// The faulty driver under the layer, with no clamp.
pub fn faulty(faults: &str) -> Setup {
    on(&[Faulty]).faults(faults).attach(Layer).set("clamp", "off")
}

impl Setup {
    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn set(self, key: &str, value: &str) -> Self {
        self.env(&format!("CLGUARD_{}", key.to_uppercase().replace('-', "_")), value)
    }

    pub fn faults(self, faults: &str) -> Self {
        self.env("FAULTS", faults)
    }

    pub fn two_devices(self) -> Self {
        self.env("POCL_DEVICES", "pthread basic")
    }

    /// Attaches the library, which then logs JSONL for [`Outcome::records`].
    pub fn attach(self, mode: Mode) -> Self {
        let (log, vendors, ours) = (self.path("log"), self.path("vendors"), self.path("ours/"));
        let setup = self.set("log-format", "jsonl").set("log-file", &log);
        match mode {
            Layer => setup.env("OPENCL_LAYERS", &library()),
            Preload => setup.env("LD_PRELOAD", &library()),
            Icd => {
                std::fs::create_dir(&ours).unwrap();
                setup.write("ours/clguard.icd", library());
                setup.env("OCL_ICD_VENDORS", &ours).set("vendors", &vendors)
            }
        }
    }

    pub fn command(&self, name: &str, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(program(name));
        let is_foreign = |name: &str| {
            ["CLGUARD_", "OCL_", "OPENCL_", "POCL_", "LD_PRELOAD"]
                .iter()
                .any(|prefix| name.starts_with(prefix))
        };
        for (name, _) in std::env::vars().filter(|(name, _)| is_foreign(name)) {
            command.env_remove(name);
        }
        command.args(arguments).envs(self.variables.clone()).current_dir(self.folder.path());
        command
    }

    pub fn run(&self, name: &str, arguments: &[&str]) -> Outcome {
        let output = self
            .command(name, arguments)
            .output()
            .unwrap_or_else(|error| panic!("{name}: {error}: {HOW_TO_GET}"));
        let log = std::fs::read_to_string(self.path("log")).unwrap_or_default();
        let _ = std::fs::remove_file(self.path("log"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: output.status,
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            records: json_lines(&log),
        }
    }

    pub fn ask(&self, queries: &str) -> Outcome {
        self.run("ask", &queries.split(' ').collect::<Vec<_>>()).succeeded()
    }

    pub fn clguard(&self, arguments: &[&str]) -> Outcome {
        self.run(COMMAND, arguments)
    }

    /// Its records are the report's.
    pub fn audit(&self, arguments: &[&str]) -> Outcome {
        let outcome = self.clguard(&[&["audit", "--format", "jsonl"], arguments].concat());
        Outcome { records: json_lines(&outcome.stdout), ..outcome }
    }

    /// The value that `clinfo --raw` prints first for each name.
    pub fn clinfo(&self) -> impl Fn(&str) -> String + use<> {
        let raw = self.run("clinfo", &["--raw"]).succeeded().stdout;
        move |name| {
            let value = raw.lines().find_map(|line| line.split_once(&format!(" {name} ")));
            value.map_or("(absent)", |(_, value)| value.trim()).into()
        }
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}")))
        .collect()
}

#[derive(Debug)]
pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    pub records: Vec<Value>,
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        self.exited(0)
    }

    #[track_caller]
    pub fn exited(self, code: i32) -> Self {
        assert_eq!(self.status.code(), Some(code), "{}\n{}\n{}", self.status, self.stdout, self.stderr);
        self
    }

    pub fn lines(&self) -> Vec<&str> {
        self.stdout.lines().map(str::trim_end).collect()
    }

    pub fn of_kind(&self, kind: &str) -> Vec<&Value> {
        self.records.iter().filter(|record| record["kind"] == kind).collect()
    }

    pub fn calls(&self, query: &str) -> Vec<&Value> {
        self.of_kind("call").into_iter().filter(|call| call["query"] == query).collect()
    }

    pub fn rules(&self) -> Vec<&str> {
        self.of_kind("finding").iter().map(|finding| finding["rule"].as_str().unwrap()).collect()
    }

    pub fn messages(&self) -> String {
        self.of_kind("message")
            .iter()
            .map(|record| record["message"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The finding of `rule` whose record holds each of `parts`.
    #[track_caller]
    pub fn finding(&self, rule: &str, severity: &str, parts: &[&str]) -> &Value {
        let findings = self.of_kind("finding");
        let is_it = |finding: &&&Value| {
            finding["rule"] == rule
                && finding["severity"] == severity
                && parts.iter().all(|part| finding.to_string().contains(part))
        };
        let listed = || findings.iter().map(|finding| format!("{finding}\n")).collect::<String>();
        findings
            .iter()
            .find(is_it)
            .unwrap_or_else(|| panic!("no {severity} {rule} with {parts:?} in:\n{}{}", listed(), self.stderr))
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in:\n{text}"));
}

/// A text answer of `ask`.
pub fn text_of(line: &str) -> String {
    let hex = line.split(' ').nth(2).unwrap_or_default();
    let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
    String::from_utf8(bytes.take_while(|&byte| byte != 0).collect()).unwrap()
}

pub fn kernel(body: &str) -> String {
    format!("__kernel void k(__global int *out, __local int *scratch) {{\n{body}\n}}")
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<PathBuf> = entries
        .flat_map(|path| {
            if path.is_dir() { files_under(&path) } else { Vec::new() }.into_iter().chain([path])
        })
        .collect();
    all.sort();
    all
}
