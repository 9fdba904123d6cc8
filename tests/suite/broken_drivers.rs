//! The commands that read live devices, when a driver crashes or hangs in one query.

use crate::harness::*;
use serde_json::Value;

/// Each is a planted fault, and what a message about it must name.
const DEVICE_CRASH: (&str, [&str; 3]) =
    ("102C:crash", ["faulty_icd.so", "crashed in clGetDeviceInfo(CL_DEVICE_VENDOR)", "SIGSEGV"]);
const PLATFORM_CRASH: (&str, [&str; 3]) =
    ("903:crash", ["faulty_icd.so", "crashed in clGetPlatformInfo(CL_PLATFORM_VENDOR)", "SIGSEGV"]);

fn broken(faults: &str) -> Setup {
    on(&[Faulty]).faults(faults)
}

#[test]
fn a_capture_that_lacks_an_answer_keeps_the_old_profile() {
    for (faults, named) in [DEVICE_CRASH, PLATFORM_CRASH] {
        let setup = broken(faults);
        let old = setup.write("old.toml", "format = 1\n");
        assert_has(&setup.clguard(&["profile", "capture", "-o", &old]).exited(2).stderr, &named);
        assert_eq!(std::fs::read_to_string(old).unwrap(), "format = 1\n");
    }
}

#[test]
fn a_platform_that_is_lost_does_not_hand_the_capture_to_another_device() {
    let setup = on(&[Faulty, Oclgrind]).faults("901:crash");
    for (command, status) in [(&["profile", "capture"][..], 2), (&["list"], 1), (&["info"], 1)] {
        assert_has(&setup.clguard(command).exited(status).stderr, &["faulty_icd.so", "CL_PLATFORM_VERSION"]);
    }
    assert_has(&setup.clguard(&["profile", "capture", "oclgrind"]).succeeded().stdout, &["Oclgrind"]);
}

#[test]
fn a_partial_capture_is_written_on_request() {
    let (faults, named) = DEVICE_CRASH;
    let outcome = broken(faults).clguard(&["profile", "capture", "--partial"]).succeeded();
    assert_has(&outcome.stderr, &named);
    assert!(outcome.stdout.contains("CL_DEVICE_NAME =") && !outcome.stdout.contains("CL_DEVICE_VENDOR ="));
}

#[test]
fn a_hang_on_one_device_also_stops_the_capture_of_the_next() {
    let setup = broken("102C:hang").two_devices();
    let outcome = setup.clguard(&["profile", "capture", "0:1", "--timeout", "3"]).exited(2);
    assert_has(&outcome.stderr, &["device 0:1 is incomplete", "hung in clGetDeviceInfo(CL_DEVICE_VENDOR)"]);
    assert_eq!(outcome.stdout, "");
}

#[test]
fn list_and_info_show_the_rest_and_fail() {
    for (command, (faults, named)) in [("list", DEVICE_CRASH), ("info", PLATFORM_CRASH)] {
        let outcome = broken(faults).clguard(&[command]).exited(1);
        assert_has(&outcome.stderr, &named);
        assert_has(&outcome.stdout, &["Portable Computing Language", "0:0"]);
    }
    for command in ["list", "info"] {
        let (faults, named) = DEVICE_CRASH;
        let json: Value = broken(faults).clguard(&[command, "--json"]).exited(1).stdout.parse().unwrap();
        assert_eq!(json["platforms"][0]["faults"], serde_json::json!([]));
        assert_has(json["platforms"][0]["devices"][0]["faults"][0].as_str().unwrap(), &named);
    }
}

#[test]
fn work_that_the_fault_does_not_touch_succeeds_with_a_warning() {
    let (faults, named) = DEVICE_CRASH;
    let setup = on(&[Faulty, Oclgrind]).faults(faults);
    // Oclgrind is listed first, but which device is first can depend on the missing answer.
    assert_has(&setup.clguard(&["profile", "capture"]).exited(2).stderr, &["name the one to capture"]);
    for command in [
        &["profile", "capture", "oclgrind"][..],
        &["info", "oclgrind"],
        &["query", "portable", "CL_DEVICE_MAX_COMPUTE_UNITS"],
    ] {
        let outcome = setup.clguard(command).succeeded();
        assert_has(&outcome.stderr, &named);
        assert_has(&outcome.stdout, &["CL_DEVICE_MAX_COMPUTE_UNITS"]);
    }
}

#[test]
fn a_driver_that_crashes_as_it_loads_is_not_taken_for_a_missing_one() {
    let stderr = broken("load:crash").clguard(&["list"]).exited(2).stderr;
    assert_has(&stderr, &["SIGSEGV", "a driver crashed or hung"]);
    assert!(!stderr.contains("Install a driver"), "{stderr}");
}

#[test]
fn doctor_ends_and_names_the_query_that_hangs() {
    let outcome = broken("902:hang").clguard(&["doctor", "--timeout", "3"]).exited(1);
    for mode in ["layer", "preload", "icd"] {
        let line = outcome.lines().into_iter().find(|line| line.starts_with(&format!("  {mode}: "))).unwrap();
        assert_has(line, &["did not finish within 3 s", "hung in clGetPlatformInfo(CL_PLATFORM_NAME)"]);
    }
}
