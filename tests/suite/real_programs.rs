//! Debian's OpenCL programs on PoCL: under `clguard check` they keep their results, and get no false alarm.
//!
//! Compiling kernels takes most of the time, and a checked build misses a bare one's cache. So the programs
//! check their own results where they can.

use crate::harness::*;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;

const PYTHON: &str = "/usr/bin/python3";

#[track_caller]
fn installed(package: &str, path: &str) -> String {
    assert!(Path::new(path).exists(), "{package} is missing: {HOW_TO_GET}");
    path.into()
}

/// The exit code is the program's own.
fn check(setup: &Setup, flags: &[&str], command: &[&str]) -> Outcome {
    let log = setup.path("log");
    let always = ["check", "--error-exitcode", "0", "--log-format", "jsonl", "--log-file", &log];
    let outcome = setup.clguard(&[&always, flags, &["--"], command].concat());
    assert!(!outcome.messages().contains("a bug in clguard"), "{command:?}: {}", outcome.messages());
    outcome
}

/// The summary's count of `calls` or `launches`.
#[track_caller]
fn count(outcome: &Outcome, what: &str) -> usize {
    let summary = outcome.stderr.lines().find_map(|line| line.split_once("clguard: summary: "));
    let (_, counts) = summary.unwrap_or_else(|| panic!("no summary in:\n{}", outcome.stderr));
    let mut counts = counts.split(", ").filter_map(|count| count.split_once(' '));
    counts.find(|(_, noun)| what.starts_with(noun)).unwrap().0.parse().unwrap()
}

fn field<'a>(record: &'a Value, name: &str) -> &'a str {
    record[name].as_str().unwrap_or_default()
}

/// The query of a call or a finding, or else its function.
fn subject(record: &Value) -> &str {
    record["query"].as_str().unwrap_or(field(record, "function"))
}

fn is_alarm(record: &Value) -> bool {
    record["kind"] == "finding" && record["blame"] == "application" && record["severity"] != "note"
}

/// The application's errors and warnings are just the `true_ones`, each a rule and its subject.
#[track_caller]
fn assert_alarms(outcome: &Outcome, true_ones: &[(&str, &str)]) {
    let alarms: Vec<&Value> = outcome.records.iter().filter(|record| is_alarm(record)).collect();
    let found: BTreeSet<_> = alarms.iter().map(|alarm| (field(alarm, "rule"), subject(alarm))).collect();
    assert_eq!(found, true_ones.iter().copied().collect(), "{alarms:#?}");
}

#[test]
fn pyopencl_maps_reduces_and_scans() {
    installed("python3-pyopencl", "/usr/lib/python3/dist-packages/pyopencl");
    let setup = on(&[Pocl]).env("PYOPENCL_NO_CACHE", "1");
    let script = format!("{ROOT}/tests/clients/array_algorithms.py");
    let outcome = check(&setup, &[], &[PYTHON, &script]).succeeded();
    assert!(count(&outcome, "launches") >= 3, "{}", outcome.stderr);
    assert_alarms(&outcome, &[]);
}

#[test]
fn opencv_agrees_with_its_cpu_code() {
    let setup = on(&[Pocl]).env("OPENCV_OPENCL_DEVICE", ":CPU:").env("OPENCV_OPENCL_CACHE_ENABLE", "0");
    let import = setup.run(PYTHON, &["-c", "import importlib.util as u; assert u.find_spec('cv2')"]);
    assert!(import.status.success(), "python3-opencv is missing: {HOW_TO_GET}");
    let outcome = check(&setup, &[], &[PYTHON, &format!("{ROOT}/tests/clients/umat.py")]).succeeded();
    // OpenCV falls back to the CPU in silence, so each operation must show as a launch.
    assert_eq!(count(&outcome, "launches"), 3);
    // It asks without looking for cl_khr_fp16, which PoCL lacks.
    assert_alarms(&outcome, &[("app-query-needs-extension", "CL_DEVICE_HALF_FP_CONFIG")]);
}

#[test]
fn clblast_agrees_with_the_reference_blas() {
    let test = installed("clblast-tests", "/usr/bin/clblast_test_xaxpy");
    let outcome = check(&on(&[Pocl]), &[], &[&test, "-q"]).succeeded();
    // Single and double precision, real and complex.
    assert!(outcome.stdout.matches(" 36 test(s) passed").count() >= 4, "{}", outcome.stdout);
    assert!(count(&outcome, "launches") >= 4 * 36, "{}", outcome.stderr);
    assert_alarms(&outcome, &[]);
}

#[test]
fn clpeak_measures_the_launch_latency() {
    let clpeak = installed("clpeak", "/usr/bin/clpeak");
    let outcome = check(&on(&[Pocl]), &[], &[&clpeak, "--kernel-latency"]).succeeded();
    // It exits with 0 after a failed call too, but then prints no figure.
    let figure = outcome.stdout.split_once("Kernel launch latency : ").map(|(_, rest)| rest.trim_end());
    assert!(figure.is_some_and(|figure| figure.ends_with(" us")), "{}", outcome.stdout);
    assert!(count(&outcome, "launches") > 1000, "{}", outcome.stderr);
    assert_alarms(&outcome, &[]);
}

/// Runs five frames through `FILTER_opencl`, which must give the same bytes as `FILTER`.
fn ffmpeg(filter: &str) -> Outcome {
    let (setup, ffmpeg) = (on(&[Pocl]), installed("ffmpeg", "/usr/bin/ffmpeg"));
    let arguments = |filters: &str| {
        let input = "-f lavfi -i testsrc=size=128x96:rate=5:duration=1";
        format!(
            "-nostdin -v warning {input} -filter_complex format=yuv420p,{filters},format=yuv420p -f md5 -"
        )
    };
    let on_cpu = setup.run(&ffmpeg, &arguments(filter).split(' ').collect::<Vec<_>>()).succeeded();
    assert_has(&on_cpu.stdout, &["MD5="]);
    let command = format!(
        "{ffmpeg} -init_hw_device opencl=cl:0.0 -filter_hw_device cl {}",
        arguments(&format!("hwupload,{filter}_opencl,hwdownload"))
    );
    let outcome = check(&setup, &[], &command.split(' ').collect::<Vec<_>>()).succeeded();
    assert_eq!(outcome.stdout, on_cpu.stdout);
    assert!(count(&outcome, "launches") >= 5, "{}", outcome.stderr);
    outcome
}

#[test]
fn ffmpeg_transposes_as_on_the_cpu() {
    assert_alarms(&ffmpeg("transpose"), &[]);
}

#[test]
fn ffmpeg_erodes_as_on_the_cpu() {
    // ffmpeg parses a complex graph twice, and the unused filter releases a buffer that it never made.
    assert_alarms(&ffmpeg("erosion"), &[("app-null-handle", "clReleaseMemObject")]);
}

/// The failed calls of piglit's that no specific rule explains: the case, and the call's subject.
const UNEXPLAINED: [(&str, &str); 2] = [
    // Asked of a kernel that is not built in.
    ("cl-api-get-kernel-work-group-info", "CL_KERNEL_GLOBAL_WORK_SIZE"),
    // One of the inputs is an executable.
    ("cl-api-link-program", "clLinkProgram"),
];

const READING_NEW_BUFFERS: [&str; 3] =
    ["cl-api-enqueue-read_write-buffer", "cl-api-get-event-info", "cl-api-retain_release-event"];
const GENERIC_RULES: [&str; 2] = ["app-call-failed", "app-call-declined"];
const LIFETIME_RULES: [&str; 4] =
    ["app-use-after-release", "app-double-release", "app-wrong-handle-kind", "app-invalid-handle"];

/// The exit code and the result word. There is no word if the driver ends the process.
fn verdict(outcome: &Outcome) -> (Option<i32>, Option<&str>) {
    let result = outcome.stdout.lines().rev().find_map(|line| line.strip_prefix("PIGLIT: {\"result\": \""));
    (outcome.status.code(), result.and_then(|rest| rest.split('"').next()))
}

/// Runs the cases whose names start with `prefix`, traced, and checks what must hold for each.
fn piglit(prefix: &str) -> Vec<(String, Outcome)> {
    let folder = format!("/usr/lib/{}-linux-gnu/piglit/bin", std::env::consts::ARCH);
    let setup = on(&[Pocl]);
    let mut cases = Vec::new();
    for path in files_under(Path::new(&installed("piglit", &folder))) {
        let (name, path) = (path.file_name().unwrap().to_str().unwrap(), path.to_str().unwrap());
        if !name.starts_with(prefix) {
            continue;
        }
        println!("{name}");
        let outcome = check(&setup, &["--log", "debug", "--repeat-limit", "0"], &[path]);
        assert!(count(&outcome, "calls") > 0, "{}", outcome.stderr);
        // A case that compiles takes seconds, so its own pass has to do.
        let compiles = outcome
            .records
            .iter()
            .any(|record| ["clBuildProgram", "clCompileProgram"].contains(&field(record, "function")));
        if !compiles || verdict(&outcome) != (Some(0), Some("pass")) {
            let bare = setup.run(path, &[]);
            assert_eq!(verdict(&outcome), verdict(&bare), "{}\n{}", outcome.stdout, outcome.stderr);
        }
        assert!(!outcome.rules().iter().any(|rule| LIFETIME_RULES.contains(rule)), "{}", outcome.stderr);
        cases.push((name.to_owned(), outcome));
    }
    cases
}

/// Each call of a trace from one thread, with the findings from its `enter` record to the next.
fn traced_calls(outcome: &Outcome) -> Vec<(&Value, Vec<&Value>)> {
    let calls = outcome.records.chunk_by(|_, next| next["kind"] != "enter").filter_map(|records| {
        let call = records.iter().find(|record| record["kind"] == "call")?;
        let is_its = |record: &&Value| record["kind"] == "finding" && record["function"] == call["function"];
        Some((call, records.iter().filter(is_its).collect()))
    });
    calls.collect()
}

#[test]
fn piglits_api_tests_keep_their_results_and_their_mistakes_are_explained() {
    let cases = piglit("cl-api-");
    assert!(cases.len() >= 40, "only {} cases", cases.len());
    let (mut explained, mut unexplained) = (0, BTreeSet::new());
    for (name, outcome) in &cases {
        for (call, findings) in traced_calls(outcome) {
            let alarms = findings.iter().filter(|finding| is_alarm(finding));
            let rules: Vec<&str> = alarms.map(|alarm| field(alarm, "rule")).collect();
            if ["CL_SUCCESS", ""].contains(&field(call, "status")) {
                let is_true = |&rule: &&str| match rule {
                    // It reads two 4-byte qualifiers into 8 bytes.
                    "app-scalar-too-wide" => name == "cl-api-get-kernel-arg-info",
                    // These read a new buffer only to have a command.
                    "app-uninitialized-read" => READING_NEW_BUFFERS.contains(&name.as_str()),
                    _ => false,
                };
                assert!(rules.iter().all(is_true), "{name}: {rules:?} for {call}");
            } else if findings.is_empty() {
                panic!("{name}: no finding for {call}");
            } else if rules.iter().any(|rule| GENERIC_RULES.contains(rule)) {
                unexplained.insert((name.as_str(), subject(call)));
            } else if !rules.is_empty() {
                explained += 1;
            }
        }
    }
    assert_eq!(unexplained, BTreeSet::from(UNEXPLAINED));
    assert!(explained > 900, "only {explained} failed calls are explained");
}

#[test]
fn piglits_custom_tests_keep_their_results() {
    let cases = piglit("cl-custom-");
    assert!(cases.len() >= 5, "only {} cases", cases.len());
    for (name, outcome) in &cases {
        println!("{name}");
        if name == "cl-custom-use-sub-buffer-in-kernel" {
            // Its origin is 100, and it fails bare too.
            assert_alarms(outcome, &[("app-misaligned-sub-buffer", "clCreateSubBuffer")]);
        } else if name == "cl-custom-buffer-flags" {
            // It never unmaps.
            assert_alarms(outcome, &[("app-release-while-mapped", "clReleaseMemObject")]);
        } else {
            assert_alarms(outcome, &[]);
        }
    }
}
