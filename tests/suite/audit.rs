//! `clguard audit` and `clguard query`.

use crate::harness::*;
use serde_json::Value;
use std::os::unix::process::ExitStatusExt;

#[test]
fn the_real_drivers_known_faults_are_found() {
    let outcome = on(&[Pocl, Rusticl, Oclgrind]).audit(&[]).exited(1);
    let wrong_size = outcome.finding(
        "driver-wrong-size",
        "error",
        &["CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", "libpocl", "OpenCL 3.0 PoCL"],
    );
    assert_eq!(wrong_size["bytes"], "00000000");
    outcome.finding(
        "driver-crash",
        "error",
        &["libpocl", "CL_CONTEXT_PROPERTIES, 0, buffer, NULL)", "SIGSEGV"],
    );
    outcome.finding("driver-crash", "warning", &["libpocl", "CL_PROGRAM_BINARIES, {NULL}"]);
    outcome.finding("driver-refused-query", "error", &["libpocl", "CL_PROGRAM_BUILD_LOG"]);
    outcome.finding("driver-feature-mismatch", "error", &["libpocl", "__opencl_c_atomic_scope_all_devices"]);
    outcome.finding("driver-crash", "warning", &["rusticl", "CL_PROGRAM_BINARIES, {NULL}"]);
    outcome.finding("driver-default-device", "error", &["rusticl"]);
    outcome.finding(
        "driver-bad-call-accepted",
        "error",
        &["Oclgrind", "CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM"],
    );
}

#[test]
fn the_live_librarys_rules_are_applied_too() {
    let faults = "1002:overrun:3|1001:unwritten|1006:no-size|102C:truncate|102E:exact-only|102D:length:2|1016:u32:2|1102:probe:4|100C:error:-30";
    let outcome = on(&[Faulty]).faults(faults).audit(&[]).exited(1);
    for (rule, query) in [
        ("driver-buffer-overrun", "CL_DEVICE_MAX_COMPUTE_UNITS"),
        ("driver-bytes-unwritten", "CL_DEVICE_VENDOR_ID"),
        ("driver-size-unwritten", "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR"),
        ("driver-short-buffer-accepted", "CL_DEVICE_VENDOR\""),
        ("driver-buffer-refused", "CL_DEVICE_PROFILE"),
        ("driver-missing-nul", "CL_DRIVER_VERSION"),
        ("driver-value-out-of-range", "CL_DEVICE_IMAGE_SUPPORT"),
        ("driver-wrong-size", "CL_MEM_SIZE"),
        ("driver-refused-query", "CL_DEVICE_MAX_CLOCK_FREQUENCY"),
    ] {
        outcome.finding(rule, "error", &[query]);
    }
}

#[test]
fn a_habit_of_a_whole_function_is_one_finding() {
    let outcome =
        on(&[Faulty]).faults("1001:sized-probe|1002:sized-probe").audit(&["--only", "driver-buffer-refused"]);
    assert_eq!(outcome.rules().len(), 1);
    outcome.finding("driver-buffer-refused", "error", &["param_value_size is not 0"]);
}

#[test]
fn it_goes_on_after_a_crash_and_a_hang_and_one_driver_hides_no_other() {
    let outcome =
        on(&[Faulty]).faults("1001:crash|1006:hang|1102:u64:5").audit(&["--timeout", "1"]).exited(1);
    outcome.finding("driver-crash", "error", &["CL_DEVICE_VENDOR_ID"]);
    outcome.finding("driver-hang", "error", &["CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR"]);
    outcome.finding("driver-wrong-value", "error", &["CL_MEM_SIZE"]);

    let setup = on(&[Faulty, Rusticl]).faults("load:crash");
    setup.write("vendors/missing.icd", "libnowhere.so");
    let outcome = setup.audit(&[]).exited(1);
    outcome.finding("driver-crash", "error", &["faulty_icd.so"]);
    let is_rusticls = |total: &&Value| total["device"].as_str().is_some_and(|name| name.contains("llvmpipe"));
    let rusticls = outcome.of_kind("totals").into_iter().find(is_rusticls).expect("rusticl is audited");
    assert!(rusticls["calls"].as_u64() > Some(1000), "{rusticls}");
    assert_has(&outcome.messages(), &["missing.icd: libnowhere.so"]);
}

#[test]
fn a_drivers_text_stays_text_in_every_format() {
    let setup = on(&[Faulty]).faults("102B:text:<b>*x*\n\x1b[31m]]>|102E:text:<i>&");
    let report = |format: &str| {
        setup.clguard(&["audit", "--only", "CL_DEVICE_PROFILE", "--format", format]).exited(1).stdout
    };
    assert_has(
        &report("text"),
        &[
            "device 0:0: <b>*x*\\n\\x1b[31m",
            "error[driver-malformed-profile]",
            "device 0:0: 1 error, 0 warnings",
        ],
    );
    assert_has(&report("markdown"), &["&lt;b&gt;\\*x\\*", "| error | driver-malformed-profile |"]);
    let check = "import sys, xml.etree.ElementTree as tree; print(tree.parse(sys.argv[1]).find('.//failure').get('message'))";
    assert_has(
        &setup.run("/usr/bin/python3", &["-c", check, &setup.write("junit.xml", report("junit"))]).stdout,
        &["answered \"<i>&\""],
    );
}

#[test]
fn only_narrows_and_in_process_lets_the_crash_through() {
    let setup = on(&[Faulty]).faults("1070:u32:0|1102:crash-without-size");
    assert_eq!(setup.audit(&["--only", "cl_device_name"]).succeeded().rules(), [""; 0]);
    let crashes = setup.audit(&["--only", "driver-crash"]);
    crashes.finding("driver-crash", "error", &["CL_MEM_SIZE"]);
    assert!(crashes.rules().iter().all(|&rule| rule == "driver-crash"), "{:?}", crashes.rules());
    assert_has(&setup.audit(&["--only", "CL_GL_TEXTURE_TARGET"]).exited(2).stderr, &["nothing was tested"]);
    assert_has(&setup.audit(&["--only", "driver-crsh"]).exited(2).stderr, &["did you mean driver-crash?"]);
    assert_eq!(setup.audit(&["--in-process", "--only", "0x1070"]).exited(1).rules(), ["driver-wrong-size"]);
    assert_eq!(setup.audit(&["--in-process", "--only", "CL_MEM_SIZE"]).status.signal(), Some(libc::SIGSEGV));
}

#[test]
fn query_makes_one_raw_call() {
    let setup = on(&[Faulty]).faults("1070:u32:0|1102:crash-without-size");
    let query = |arguments: &[&str]| setup.clguard(&[&["query", "0:0"], arguments].concat());
    assert_has(
        &query(&["0x1070", "--size", "8"]).succeeded().stdout,
        &["CL_SUCCESS", "size:   4", "bytes:  00000000"],
    );
    assert_has(&query(&["CL_DEVICE_VERSION"]).stdout, &["value:  OpenCL 3.0 PoCL"]);
    assert_has(&query(&["CL_PLATFORM_NAME", "--size", "3"]).stdout, &["CL_INVALID_VALUE"]);
    assert_has(&query(&["CL_MEM_SIZE", "--null-size-ret"]).exited(1).stdout, &["SIGSEGV"]);
    assert_has(&query(&["CL_DEVICE_NAEM"]).exited(2).stderr, &["did you mean CL_DEVICE_NAME?"]);
}

#[test]
fn identical_devices_of_a_dump_are_told_apart() {
    let setup = on(&[]);
    let text = std::fs::read_to_string(format!("{ROOT}/tests/data/profiles/oclgrind.json")).unwrap();
    let mut dump: Value = serde_json::from_str(&text).unwrap();
    let devices = dump["devices"][0]["online"].as_array_mut().unwrap();
    devices.push(devices[0].clone());
    setup.write("twins.json", dump.to_string());
    for (choice, label) in [("0", "0:0"), ("1", "0:1")] {
        let outcome = setup.audit(&["twins.json", "--profile-device", choice]).exited(1);
        let totals = outcome.of_kind("totals");
        let devices = totals.iter().filter(|total| total["device"] == "Oclgrind Simulator");
        assert_eq!(devices.map(|total| &total["label"]).collect::<Vec<_>>(), [label]);
    }
}

#[test]
fn it_needs_no_temporary_folder() {
    let setup = on(&[Faulty]).faults("1001:abort");
    let profile = format!("{ROOT}/tests/data/profiles/oclgrind.txt");
    let missing = setup.path("missing");
    let setup = setup.env("TMPDIR", &missing);
    let outcome = setup.audit(&["--only", "CL_DEVICE_VENDOR_ID"]).exited(1);
    outcome.finding("driver-crash", "error", &["SIGABRT", "its last words were", "out of cheese"]);
    let viewed = setup.faults("").audit(&["--only", "CL_DEVICE_PRINTF_BUFFER_SIZE", "--profile", &profile]);
    viewed.finding("driver-below-minimum", "error", &["is 1024"]);
    assert_has(&viewed.stdout, &["the view under profile"]);
}

#[test]
fn the_audit_of_a_dump_shows_no_calls_and_no_bytes() {
    let (setup, dump) = (on(&[]), format!("{ROOT}/tests/data/profiles/oclgrind.txt"));
    for format in ["text", "jsonl", "junit", "markdown"] {
        let report = setup.clguard(&["audit", &dump, "--format", format]).exited(1).stdout;
        assert_has(&report, &["CL_DEVICE_PRINTF_BUFFER_SIZE is 1024"]);
        for invented in ["(device, ", "(platform, ", "bytes:", "Bytes:", "\"bytes\""] {
            assert!(!report.contains(invented), "`{invented}` is in:\n{report}");
        }
    }
    let outcome = setup.audit(&[&dump]);
    let finding = outcome.finding("driver-below-minimum", "error", &["PRINTF"]);
    assert_eq!(finding["function"], "clGetDeviceInfo");
    assert_eq!(finding["call"], "CL_DEVICE_PRINTF_BUFFER_SIZE");
}
