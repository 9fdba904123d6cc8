//! Every rule fires under its id, and what follows a finding is as set.

use crate::harness::*;
use crate::{calls, lifetimes, memory, ordering};
use std::os::unix::process::ExitStatusExt;

type Case = (&'static str, &'static str, &'static [&'static str], fn() -> Outcome);

fn pocl() -> Setup {
    on(&[Pocl]).attach(Layer)
}

fn unclamped() -> Setup {
    pocl().set("clamp", "off")
}

fn enforcing(set: &str) -> Setup {
    pocl().set("enforce", "on").set("set", set)
}

/// Above the loader, which would answer these calls before a layer saw them.
fn preloaded() -> Setup {
    on(&[Pocl]).attach(Preload)
}

fn audit(faults: &str, only: &str) -> Outcome {
    on(&[Faulty]).faults(faults).audit(&["--timeout", "1", "--only", only])
}

#[rustfmt::skip]
const LIVE: &[Case] = &[
    ("app-buffer-too-small", "error", &["holds 10 bytes", "needs 13"], || pocl().ask("device:102E:10")),
    ("app-scalar-too-narrow", "error", &["holds 4 bytes", "cl_ulong needs 8"], || pocl().ask("device:101F:4")),
    ("app-scalar-too-wide", "warning", &["cl_uint is 4"], || pocl().ask("device:1002:8")),
    ("app-buffer-fits-only-clamped", "note", &["holds 270 bytes"], || pocl().ask("device:1030:270")),
    ("app-query-too-new", "error", &["needs OpenCL 3.0", "shown OpenCL 2.0"], || faulty("102F:text:OpenCL 2.0 x").ask("device:1071:4")),
    ("app-query-needs-extension", "warning", &["cl_nv_device_attribute_query"], || pocl().ask("device:4003:4")),
    ("app-query-hidden", "warning", &["CL_DEVICE_SVM_CAPABILITIES"], || pocl().ask("device:1053:8")),
    ("app-query-wrong-function", "error", &["belongs to clGetPlatformInfo"], || pocl().ask("device:0902:99")),
    ("app-null-handle", "error", &["the device is NULL"], || preloaded().ask("null-device:102B:99")),
    ("app-no-output", "error", &[], || pocl().run("call", &["no-output"])),
    ("app-invalid-device-type", "error", &["0x0"], || pocl().run("call", &["type:0"])),
    ("app-context-no-devices", "error", &[], || preloaded().run("call", &["no-devices"])),
    ("app-context-user-data", "error", &[], || pocl().run("call", &["user-data"])),
    ("app-context-invalid-platform", "error", &[], || preloaded().run("call", &["null-platform"])),
    ("app-context-property", "error", &["given twice"], || pocl().run("call", &["repeated"])),
    ("app-context-property", "error", &["0x7777"], || pocl().run("call", &["property:0x7777"])),
    ("app-context-mixed-platforms", "error", &["platform#"], || on(&[Pocl, Rusticl]).attach(Layer).set("on-error", "reject").run("call", &["mixed"])),
    ("app-context-property-hidden", "warning", &["INTEROP_USER_SYNC"], || pocl().set("max-version", "1.1").run("call", &["property:0x1085"])),
    ("app-entry-point-unavailable", "error", &["OpenCL 2.0"], || pocl().set("enforce", "on").run("call", &["new-queue"])),
    ("app-cl-std-unsupported", "error", &["-cl-std=CL2.0"], || pocl().set("enforce", "on").run("kernel", &[&kernel(""), "-cl-std=CL2.0"])),
    ("app-limit-exceeded", "error", &["2000", "1000"], || enforcing("CL_DEVICE_MAX_MEM_ALLOC_SIZE=1000").run("call", &["buffer:2000"])),
    ("app-program-escapes-view", "note", &["binary"], || pocl().set("enforce", "on").run("call", &["binary"])),
    ("app-call-failed", "error", &["CL_INVALID_VALUE"], || unclamped().set("checks", "calls").run("scenes", &["unmap"])),
    ("app-call-declined", "warning", &["no_such_kernel"], || unclamped().set("checks", "calls").run("scenes", &["probe"])),
    ("app-build-failed", "warning", &["no_such_name"], || unclamped().set("checks", "calls").run("scenes", &["build"])),
    ("driver-out-of-resources", "warning", &["CL_OUT_OF_RESOURCES"], || faulty("sampler:refuse").set("checks", "calls").run("scenes", &["sampler"])),
    ("driver-below-profile", "note", &["not reproducible here"], || enforcing("CL_DEVICE_IMAGE2D_MAX_WIDTH=9000000").run("call", &["image:8000000"])),
    ("driver-buffer-overrun", "error", &["past a buffer of 4"], || faulty("1002:overrun:8").ask("device:1002:4")),
    ("driver-bytes-unwritten", "error", &["left 4 unwritten"], || faulty("1002:unwritten").ask("device:1002:4")),
    ("driver-size-unwritten", "error", &[], || faulty("1002:no-size").ask("device:1002:4")),
    ("driver-wrong-size", "error", &["size probe says 0"], || faulty("11B0:probe:0").ask("work-group:11B0:probe")),
    ("driver-size-mismatch", "error", &["answered 13", "says 5"], || faulty("102E:probe:5").ask("device:102E:13")),
    ("driver-short-buffer-accepted", "error", &["buffer of 5"], || faulty("102B:truncate").ask("device:102B:5")),
    ("driver-buffer-refused", "error", &["buffer of 99"], || faulty("102E:exact-only").ask("device:102E:99")),
    ("driver-missing-nul", "error", &["3 bytes"], || faulty("1183:text:warning|1183:length:3").ask("build:1183")),
    ("driver-extra-nul", "note", &[], || faulty("1183:text:ok|1183:length:6").ask("build:1183")),
    ("driver-malformed-version", "error", &["sdk-1.5.0-RC1"], || faulty("102F:text:sdk-1.5.0-RC1").ask("device:102F")),
    ("driver-malformed-version", "error", &["CL_PLATFORM_VERSION"], || faulty("901:text:").ask("platform:901")),
    ("driver-malformed-version", "error", &["OpenCL C X.Y"], || faulty("103D:text:OpenCL 1.2 x").ask("device:103D")),
    ("driver-version-missing-space", "warning", &[], || faulty("102F:text:OpenCL 1.0").ask("device:102F")),
    ("driver-malformed-profile", "error", &[], || faulty("102E:text:FULL").ask("device:102E")),
    ("driver-value-out-of-range", "error", &["cl_bool"], || faulty("1016:u32:2").ask("device:1016:4")),
    ("driver-value-out-of-range", "error", &["cl_mem_object_type"], || faulty("1100:u32:7").ask("mem:1100:4")),
    ("driver-invalid-work-item-sizes", "error", &[], || faulty("1005:length:16").ask("device:1005")),
    ("driver-refused-query", "error", &["OpenCL 1.0"], || faulty("1002:error:-30").ask("device:1002:4")),
    ("driver-refused-query", "error", &["cl_khr_pci_bus_info"], || faulty("1030:append: cl_khr_pci_bus_info").ask("device:410F:16")),
    ("driver-empty-device-list", "error", &[], || faulty("devices:empty").run("call", &["type:4"])),
    ("driver-default-device", "error", &[], || faulty("devices:no-default").run("call", &["type:1"])),
    ("driver-context-result", "error", &["CL_DEVICE_NOT_FOUND"], || faulty("context-from-type:status:-1").run("call", &["from-type:2"])),
    ("driver-answer-too-large", "note", &[], || faulty("102C:huge").ask("device:102C:probe")),
];

#[rustfmt::skip]
const AUDITED: &[Case] = &[
    ("driver-crash", "error", &["SIGSEGV", "CL_MEM_SIZE, 8, buffer, NULL"], || audit("1102:crash-without-size", "CL_MEM_SIZE")),
    ("driver-hang", "error", &["within 1 s"], || audit("1102:hang", "CL_MEM_SIZE")),
    ("driver-unstable-answer", "error", &[], || audit("1001:unstable", "CL_DEVICE_VENDOR_ID")),
    ("driver-wrong-error", "error", &["CL_INVALID_DEVICE"], || audit("1001:short-error:-33", "CL_DEVICE_VENDOR_ID")),
    ("driver-bad-call-accepted", "error", &["CL_INVALID_VALUE"], || audit("11B5:u64:1", "CL_KERNEL_GLOBAL_WORK_SIZE")),
    ("driver-good-call-refused", "error", &["{device, device}"], || audit("context:refuse-repeats", "driver-good-call-refused")),
    ("driver-answers-unlisted-query", "note", &[], || audit("4003:u32:32", "0x4003")),
    ("driver-below-minimum", "error", &["is 16384", "is 32768"], || audit("1023:u64:16384", "CL_DEVICE_LOCAL_MEM_SIZE")),
    ("driver-missing-extension", "error", &["cl_khr_byte_addressable_store"], || audit("1030:text:cl_khr_fp64", "CL_DEVICE_EXTENSIONS")),
    ("driver-missing-entry-point", "error", &["clEnqueueTask"], || audit("task:missing", "driver-missing-entry-point")),
    ("driver-inconsistent-answers", "error", &["CL_DEVICE_NUMERIC_VERSION", "CL_DEVICE_VERSION"], || audit("105E:u32:0x402000", "CL_DEVICE_VERSION")),
    ("driver-feature-mismatch", "error", &["CL_DEVICE_MAX_PIPE_ARGS", "CL_DEVICE_PIPE_SUPPORT"], || audit("1055:u32:16", "CL_DEVICE_MAX_PIPE_ARGS")),
    ("driver-malformed-list", "error", &["only spaces"], || audit("1030:append:,cl_x", "CL_DEVICE_EXTENSIONS")),
    ("driver-wrong-value", "error", &["must be 65536"], || audit("1102:u64:5", "CL_MEM_SIZE")),
    ("driver-wrong-value", "error", &["2 elements"], || on(&[Faulty]).two_devices().faults("1166:length:8").audit(&["--only", "CL_PROGRAM_BINARIES"])),
    ("driver-refused-by-loader", "error", &["ocl-icd"], || audit("lookup:hide:clGetPlatformInfo", "driver-refused-by-loader")),
    ("driver-object-unavailable", "note", &["sampler"], || audit("sampler:refuse", "driver-object-unavailable")),
];

fn check(cases: &[Case]) {
    for (rule, severity, parts, run) in cases {
        let blame = if rule.starts_with("app-") { "application" } else { "driver" };
        assert_eq!(run().finding(rule, severity, parts)["blame"], blame);
    }
}

#[test]
fn live_rules_fire() {
    check(LIVE);
}

#[test]
fn audit_rules_fire() {
    check(AUDITED);
}

#[test]
fn every_rule_has_a_case_above() {
    let explained = on(&[]).clguard(&["explain"]).succeeded();
    let ids: Vec<&str> = explained
        .stdout
        .lines()
        .filter(|line| !line.starts_with(' '))
        .filter_map(|line| line.split(':').next())
        .filter(|id| !id.is_empty())
        .collect();
    assert!(ids.len() > 50);
    let scenes = [calls::SUBJECTS, lifetimes::SUBJECTS, ordering::SUBJECTS, memory::SUBJECTS]
        .into_iter()
        .flatten()
        .flat_map(|subject| subject.scenes);
    let covered: Vec<&str> =
        LIVE.iter().chain(AUDITED).map(|case| case.0).chain(scenes.map(|scene| scene.rule)).collect();
    for id in ids {
        assert!(covered.contains(&id), "{id} has no case");
    }
}

#[test]
fn legal_oddities_are_no_findings() {
    let queries = "device:1002:4096 device:102B:4611686018427387904 device:1046:64 context:1082:64 device:7777:8 device:1002:4:nosize";
    assert_eq!(unclamped().ask(queries).rules(), [""; 0]);
    assert_eq!(
        faulty("1002:u32:0xF9F9F9F9").ask("device:1002:4").lines(),
        ["0 4 f9f9f9f9"],
        "an answer may equal the poison"
    );
    assert_eq!(faulty("1002:u32:0xF9F9F9F9").ask("device:1002:4").rules(), [""; 0]);
}

#[test]
fn probing_for_a_vendors_query_does_not_fail_the_gate() {
    let arguments = ["run", "--error-exitcode", "9", "--", &program("ask"), "device:4000:4"];
    assert_has(&on(&[Pocl]).clguard(&arguments).succeeded().stderr, &["warning[app-query-needs-extension]"]);
}

#[test]
fn the_guard_contains_an_overrun_and_leaks_no_poison() {
    for mode in MODES {
        let setup = on(&[Faulty])
            .faults("1002:overrun:4000|102E:overrun:9|1001:unwritten")
            .attach(mode)
            .set("clamp", "off");
        let outcome = setup.ask("device:1002:4 device:102E:13 device:1001:4");
        assert!(!outcome.stdout.contains("overrun"));
        assert_eq!(outcome.lines()[2], "0 4 aaaaaaaa");
        assert_has(&setup.set("guard", "off").ask("device:1002:4").stdout, &["overrun"]);
    }
}

#[test]
fn without_the_guard_a_crash_on_a_null_size_ret_reproduces() {
    for mode in MODES {
        let setup = on(&[Faulty]).faults("1102:crash-without-size").attach(mode);
        assert_eq!(setup.ask("mem:1102:8:nosize").lines(), ["0 0 4000000000000000"]);
        assert_eq!(
            setup.set("guard", "off").run("ask", &["mem:1102:8:nosize"]).status.signal(),
            Some(libc::SIGSEGV)
        );
    }
}

#[test]
fn repair_gives_the_conforming_answer() {
    for (faults, query, bare, repaired) in [
        ("1046:u32:0", "device:1046:8", "0 4 00000000aaaaaaaa", "0 8 0000000000000000"),
        ("101F:u32:7", "device:101F:8", "0 4 07000000aaaaaaaa", "0 8 0700000000000000"),
        ("11B0:probe:0", "work-group:11B0:probe", "0 0", "0 8"),
        ("102C:text:abcdef|102C:truncate", "device:102C:2", "0 2 6162", "-30 0 aaaa"),
        ("1183:text:abcdef|1183:length:3", "build:1183", "0 3 616263", "0 4 61626300"),
        ("1002:u32:9", "device:1002:8", "0 4 09000000aaaaaaaa", "0 4 0900000000000000"),
    ] {
        let setup = faulty(faults);
        assert_eq!(setup.ask(query).lines(), [bare], "{faults}");
        let outcome = setup.set("repair", "on").ask(query);
        assert_eq!(outcome.lines(), [repaired], "{faults}");
        assert!(!outcome.rules().is_empty(), "{faults} is still reported");
    }
    assert_eq!(faulty("devices:empty").set("repair", "on").run("call", &["type:4"]).lines(), ["-1"]);
}

#[test]
fn a_finding_names_its_caller() {
    for mode in MODES {
        let outcome = on(&[Pocl]).attach(mode).ask("device:102E:10");
        let caller = outcome.finding("app-buffer-too-small", "error", &[])["caller"].as_str().unwrap();
        assert!(caller.starts_with("ask_driver+0x") && caller.ends_with(" (ask)"), "{caller}");
    }
}

#[test]
fn on_error_rejects_traps_or_aborts() {
    let too_new = |action: &str| {
        faulty("102F:text:OpenCL 2.0 x").set("on-error", action).run("ask", &["device:1071:4"])
    };
    assert_eq!(too_new("log").lines(), ["0 4 00000000"]);
    assert_eq!(too_new("reject").lines(), ["-30 0 aaaaaaaa"]);
    for (action, signal) in [("trap", libc::SIGTRAP), ("abort", libc::SIGABRT)] {
        let outcome = too_new(action);
        assert_eq!((outcome.status.signal(), outcome.rules()), (Some(signal), vec!["app-query-too-new"]));
    }
    for mode in MODES {
        let crashing = on(&[Faulty, Rusticl]).faults("context:crash").attach(mode).set("on-error", "reject");
        assert_eq!(crashing.run("call", &["mixed"]).succeeded().lines(), ["-33"]);
    }
}

#[test]
fn findings_can_be_muted_and_repeats_are_limited_but_counted() {
    let both = "device:101F:4 device:1023:4";
    assert_eq!(pocl().set("mute", "app-scalar-*").ask(both).rules(), [""; 0]);
    let one = pocl().set("mute", "app-scalar-too-narrow:cl_device_global_mem_size").ask(both);
    assert_eq!(
        one.of_kind("finding").iter().map(|finding| &finding["query"]).collect::<Vec<_>>(),
        ["CL_DEVICE_LOCAL_MEM_SIZE"]
    );
    let outcome = pocl().set("repeat-limit", "2").ask(&[both; 5].join(" "));
    assert_eq!(outcome.rules().len(), 4);
    assert_eq!(outcome.of_kind("finding")[3]["last_shown"], true);
    assert_eq!(outcome.of_kind("repeats")[0]["count"], 5);
}
