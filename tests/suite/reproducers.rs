//! `clguard audit --repro`: the programs, and their folder.

use crate::harness::*;
use serde_json::Value;
use std::path::Path;

/// Builds a finding's program, and returns its path.
pub fn build(setup: &Setup, finding: &Value) -> String {
    let source = finding["repro"].as_str().unwrap();
    let program = setup.path(source.trim_end_matches(".c"));
    setup.run("cc", &["-std=c99", "-Wall", "-Werror", source, "-o", &program, "-lOpenCL"]).succeeded();
    program
}

#[track_caller]
pub fn assert_is_there(setup: &Setup, program: &str) {
    let outcome = setup.run(program, &[]);
    let is_there = outcome.status.code() == Some(1) && outcome.stdout.ends_with("The fault is there.\n");
    assert!(is_there || outcome.status.code().is_none(), "{program}: {outcome:?}");
}

/// (the rule, the query, the fault, other wrong answers, the fix)
type Case = (&'static str, &'static str, &'static str, &'static [&'static str], &'static str);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("buffer-overrun", "CL_DEVICE_MAX_COMPUTE_UNITS", "1002:overrun:3", &["1002:error:-30"], ""),
    ("bytes-unwritten", "CL_DEVICE_VENDOR_ID", "1001:unwritten", &["1001:error:-30"], "1001:u32:0xF9F9F9F9"),
    ("size-unwritten", "CL_DEVICE_VENDOR_ID", "1001:no-size", &["1001:length:2"], ""),
    ("unstable-answer", "CL_DEVICE_VENDOR_ID", "1001:unstable", &["1001:unwritten"], ""),
    ("wrong-size", "CL_DEVICE_GLOBAL_MEM_SIZE", "101F:length:4", &["101F:length:2", "101F:length:16"], ""),
    ("wrong-size", "CL_DEVICE_ADDRESS_BITS", "100D:u64:64", &["100D:u32:7"], ""),
    ("wrong-size", "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", "1070:u32:0", &["1070:u64:2", "1070:u64:0xFFFFFFFFFFFFFFFF"], "1070:u64:0"),
    ("crash", "CL_DEVICE_MAX_COMPUTE_UNITS", "1002:crash", &["1002:u32:0"], ""),
    ("crash", "CL_DEVICE_MAX_ON_DEVICE_QUEUES", "1051:crash", &["1051:u32:1"], ""),
    ("size-unwritten", "CL_DEVICE_EXTENSIONS", "1030:no-size", &["1030:append:,cl_x", "1030:text:cl_khr_fp64"], ""),
    ("size-unwritten", "CL_PLATFORM_NUMERIC_VERSION", "906:no-size", &["906:u32:1"], ""),
    ("below-minimum", "CL_DEVICE_MAX_WRITE_IMAGE_ARGS", "100F:u32:32", &["100F:u64:128", "100F:overrun:8", "100F:unwritten"], ""),
    ("size-mismatch", "CL_DEVICE_PROFILE", "102E:probe:20", &["102E:probe:30"], ""),
    ("short-buffer-accepted", "CL_DEVICE_VENDOR", "102C:truncate", &["102C:short-error:-33", "102C:text:a|102C:truncate"], "102C:text:a"),
    ("wrong-error", "CL_DEVICE_VENDOR_ID", "1001:short-error:-33", &["1001:short-error:-34", "1001:truncate"], ""),
    ("buffer-refused", "CL_DEVICE_PROFILE", "102E:exact-only", &["102E:error:-33"], ""),
    ("refused-query", "CL_MEM_SIZE", "1102:error:-30", &["1102:error:-38", "1102:u64:5"], ""),
    ("refused-query", "CL_DEVICE_PCI_BUS_INFO_KHR", "1030:append: cl_khr_pci_bus_info", &["1030:append: cl_khr_pci_bus_info|410F:u32:1"], ""),
    ("crash", "CL_KERNEL_WORK_GROUP_SIZE", "11B0:crash-without-size", &["11B0:error:-30", "11B0:u64:9999999"], ""),
    ("missing-nul", "CL_DRIVER_VERSION", "102D:length:2", &["102D:length:1"], ""),
    ("malformed-profile", "CL_DEVICE_PROFILE", "102E:text:*/\"??/\n%s", &["102E:text:FULL"], "102E:text:EMBEDDED_PROFILE"),
    ("malformed-version", "CL_DEVICE_OPENCL_C_VERSION", "103D:text:1.2", &["103D:text:OpenCL 1.2 x", "103D:text:|105B:text:"], ""),
    ("value-out-of-range", "CL_DEVICE_IMAGE_SUPPORT", "1016:u32:2", &["1016:u32:3", "1016:error:-30", "1016:u32:0"], ""),
    ("value-out-of-range", "CL_DEVICE_ADDRESS_BITS", "100D:u32:48", &["100D:u32:40"], "100D:u32:32"),
    ("invalid-work-item-sizes", "CL_DEVICE_MAX_WORK_ITEM_SIZES", "1005:length:16", &["1005:length:32"], ""),
    ("wrong-value", "CL_MEM_CONTEXT", "1106:u64:8", &["1106:u64:16", "1106:error:-30"], ""),
    ("bad-call-accepted", "CL_KERNEL_GLOBAL_WORK_SIZE", "11B5:u64:1", &["11B5:error:-33"], ""),
    ("answers-unlisted-query", "0x4003", "4003:u32:32", &["4003:u64:32"], "4003:u32:32|1030:append: cl_nv_device_attribute_query"),
    ("below-minimum", "CL_DEVICE_LOCAL_MEM_SIZE", "1023:u64:16", &["1023:u64:32767", "1023:error:-30"], "1023:u64:32768"),
    ("below-minimum", "CL_DEVICE_MAX_SAMPLERS", "1018:u32:1", &["1018:u32:2"], "1018:u32:0|1016:u32:0"),
    ("below-minimum", "CL_DEVICE_MAX_MEM_ALLOC_SIZE", "1010:u64:1", &["1010:u64:40000000"], "1010:u64:40000000|101F:u64:80000000"),
    ("below-minimum", "CL_DEVICE_SINGLE_FP_CONFIG", "101B:u64:2", &["101B:u64:4"], ""),
    ("missing-extension", "CL_DEVICE_EXTENSIONS", "1030:text:cl_khr_fp64", &["1030:text:cl_khr_byte_addressable_store"], ""),
    ("malformed-list", "CL_DEVICE_EXTENSIONS", "1030:append:,cl_x", &["1030:append:;cl_x"], ""),
    ("malformed-list", "CL_DEVICE_EXTENSIONS", "1030:append: cl_x cl_x", &["1030:append: cl_y cl_y"], ""),
    ("malformed-list", "CL_DEVICE_IL_VERSION", "105B:text:SPIR-V", &["105B:text:SPIR-V_1"], "105B:text:SPIR-V_1.0"),
    ("inconsistent-answers", "CL_DEVICE_NUMERIC_VERSION", "105E:u32:0x402000", &["105E:u32:0x800000"], "105E:u32:0x402001|102F:text:OpenCL 1.2 x"),
    ("inconsistent-answers", "CL_DEVICE_EXTENSIONS_WITH_VERSION", "1030:append: cl_x", &["1030:append: cl_y"], ""),
    ("inconsistent-answers", "CL_DEVICE_OPENCL_C_ALL_VERSIONS", "1066:length:68", &["1066:length:136"], ""),
    ("feature-mismatch", "CL_DEVICE_MAX_PIPE_ARGS", "1055:u32:16", &["1055:u32:17"], "1055:u32:16|1071:u32:1"),
];

#[test]
fn a_program_fails_on_other_wrong_answers_to_its_query_and_passes_on_a_right_one() {
    for (rule, query, fault, also_wrong, fix) in CASES {
        let setup = on(&[Faulty]).faults(fault);
        let outcome = setup.audit(&["--only", &format!("driver-{rule},{query}"), "--repro", "."]);
        let findings = outcome.of_kind("finding");
        let program = build(&setup, findings.first().unwrap_or_else(|| panic!("{fault} is not found")));
        for faults in [fault].into_iter().chain(*also_wrong) {
            assert_is_there(&on(&[Faulty]).faults(faults), &program);
        }
        assert_has(&on(&[Faulty]).faults(fix).run(&program, &[]).succeeded().stdout, &["The fault is gone."]);
    }
}

#[test]
fn programs_for_enumeration_and_contexts_want_the_specified_status() {
    let setup = on(&[Faulty]).faults("devices:empty|context:error:-33");
    let outcome = setup.audit(&["--repro", "."]);
    for (finding, also_wrong) in [
        (outcome.finding("driver-empty-device-list", "error", &[]), "devices:error:-30"),
        (
            outcome.finding("driver-good-call-refused", "error", &["clCreateContext(NULL"]),
            "context:error:-30",
        ),
        (outcome.finding("driver-object-unavailable", "note", &["the context)"]), "context:error:-30"),
    ] {
        let program = build(&setup, finding);
        assert_is_there(&setup, &program);
        assert_is_there(&on(&[Faulty]).faults(also_wrong), &program);
        on(&[Faulty]).run(&program, &[]).succeeded();
    }
}

#[test]
fn every_finding_of_a_real_driver_reproduces() {
    let setup = on(&[Rusticl]);
    let outcome = setup.audit(&["--repro", "repro"]).exited(1);
    assert!(outcome.rules().len() >= 15, "{:?}", outcome.rules());
    for finding in outcome.of_kind("finding") {
        assert_is_there(&setup, &build(&setup, finding));
    }
}

#[test]
fn the_audited_library_is_loaded_only_if_no_other_is_named() {
    let setup = on(&[Faulty]).faults("1001:unwritten");
    let outcome = setup.audit(&["--only", "CL_DEVICE_VENDOR_ID", "--repro", "."]);
    let source = outcome.finding("driver-bytes-unwritten", "error", &[])["repro"].as_str().unwrap();
    setup.run("cc", &[source, &format!("{ROOT}/tests/clients/loader_variables.c"), "-lOpenCL"]).succeeded();
    let icd_file = setup.write("other.icd", "libnamed.so\n");
    for (vendors, loaded) in [
        ("", Faulty.library().as_str()),
        ("/other/libother.so", "/other/libother.so"),
        (&icd_file, "libnamed.so"),
        (&setup.path("vendors"), "no library"),
    ] {
        let printed = on(&[]).env("OCL_ICD_VENDORS", vendors).run(&setup.path("a.out"), &[]).stdout;
        assert_has(&printed, &[&format!("loading {loaded}\n")]);
    }
}

fn names_in(folder: &str) -> Vec<String> {
    let files = files_under(Path::new(folder));
    files.iter().map(|path| path.file_name().unwrap().display().to_string()).collect()
}

#[test]
fn an_earlier_audits_programs_make_way_and_no_edit_is_lost() {
    let arguments = ["--only", "CL_DEVICE_VENDOR_ID,CL_DEVICE_MAX_COMPUTE_UNITS", "--repro", "repro"];
    let setup = on(&[Faulty]).faults("1001:unstable|1002:unstable");
    setup.audit(&arguments).exited(1);
    let edited = "001-driver-unstable-answer-CL_DEVICE_VENDOR_ID.c";
    let copy = "002-driver-unstable-answer-mine.c";
    let read = |name: &str| std::fs::read_to_string(setup.path(&format!("repro/{name}"))).unwrap();
    let code = read(edited).replace("alarm(60)", "alarm(600)");
    setup.write(&format!("repro/{copy}"), read("002-driver-unstable-answer-CL_DEVICE_MAX_COMPUTE_UNITS.c"));
    setup.write(&format!("repro/{edited}"), &code);
    setup.write("repro/003-driver-crash-notes.c", "mine");
    let released = "001-driver-wrong-size-CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES.c";
    let released_code = std::fs::read_to_string(format!("{ROOT}/tests/data/{released}")).unwrap();
    let released_code = released_code.replace("#define POISON", "/* my note */\n#define POISON");
    setup.write(&format!("repro/{released}"), &released_code);

    let setup = setup.faults("1001:unstable");
    assert_has(&setup.audit(&arguments).exited(1).stderr, &["moved to `repro/earlier-1`"]);
    let moved = [edited, released, copy];
    let names = [&[edited, "003-driver-crash-notes.c", "earlier-1"], &moved[..]].concat();
    assert_eq!(names_in(&setup.path("repro")), names);

    setup.write(&format!("repro/{released}"), format!("{released_code}/* another note */"));
    assert_has(&setup.audit(&arguments).stderr, &["moved to `repro/earlier-2`"]);
    for (name, code) in [(edited, code), (released, released_code)] {
        assert_eq!(std::fs::read_to_string(setup.path(&format!("repro/earlier-1/{name}"))).unwrap(), code);
    }
    assert_eq!(setup.audit(&arguments).stderr, "");
}

#[test]
fn the_next_audit_removes_a_program_that_was_interrupted() {
    let setup = on(&[Faulty]).faults("1049:u64:1024");
    let audit = "audit --only CL_DEVICE_PRINTF_BUFFER_SIZE --repro repro";
    setup.run("sh", &["-c", &format!("ulimit -c 0; ulimit -f 1; exec '{COMMAND}' {audit}")]);
    assert_eq!(names_in(&setup.path("repro")).len(), 1);
    setup.audit(&["--only", "CL_DEVICE_NAME", "--repro", "repro"]).succeeded();
    assert_eq!(names_in(&setup.path("repro")), [""; 0]);
}

#[test]
fn a_full_disk_leaves_no_part_of_a_program() {
    let setup = on(&[Faulty]).faults("1049:u64:1024");
    let audit = "audit --only CL_DEVICE_PRINTF_BUFFER_SIZE --repro repro";
    let outcome = setup.run("sh", &["-c", &format!("trap '' XFSZ; ulimit -f 1; exec '{COMMAND}' {audit}")]);
    assert_has(&outcome.exited(2).stderr, &["cannot write `repro/001-driver-below-minimum"]);
    assert_eq!(names_in(&setup.path("repro")), [""; 0]);
}
