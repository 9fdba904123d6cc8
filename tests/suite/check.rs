//! `clguard check`: its findings about failed calls, its summary and its exit codes.

use crate::harness::*;

fn check(setup: &Setup, flags: &[&str], scenes: &[&str]) -> Outcome {
    setup.clguard(&[&["check"], flags, &["--", &program("scenes")], scenes].concat())
}

fn findings(driver: Driver, scenes: &[&str]) -> Outcome {
    let setup = on(&[driver]);
    check(&setup, &["--log-format", "jsonl", "--log-file", &setup.path("log")], scenes)
}

#[test]
fn a_failed_call_is_named_with_its_line_in_every_mode() {
    let source = include_str!("../clients/scenes.c");
    let line = source.lines().position(|line| line.contains("the mistake")).unwrap() + 1;
    for mode in RUN_MODES {
        let outcome = check(&on(&[Pocl]), &["--mode", mode], &["launch", "argument-size"]).exited(1);
        assert_has(
            &outcome.stderr,
            &[
                "clguard: error[app-kernel-arg-size] clSetKernelArg(kernel#1 \"add\", 1)\n  argument 1, `int n`,",
                "clguard: note[app-call-failed] clSetKernelArg(kernel#1 \"add\", 1)\n  returned CL_INVALID_ARG_SIZE",
                "index=1, size=8, value=0x3",
                &format!("\n  at wrong_argument_size (scenes.c:{line})\n     play (scenes.c:"),
                " calls, 2 launches, 1 error, 0 warnings, 2 notes\n  error app-kernel-arg-size: 1 time\n",
                "clamp: off\n",
                "checks: queries, calls, lifetimes, ordering, memory\n",
            ],
        );
    }
}

#[test]
fn mistakes_are_errors_on_every_driver() {
    for driver in REAL_DRIVERS {
        let outcome = findings(driver, &["argument-size", "null-buffer", "empty-buffer"]).exited(1);
        outcome.finding("app-kernel-arg-size", "error", &["`int n`", "CL_INVALID_ARG_SIZE"]);
        outcome.finding("app-null-handle", "error", &["CL_INVALID_MEM_OBJECT"]);
        outcome.finding("app-allocation-size", "error", &["CL_INVALID_BUFFER_SIZE"]);
    }
}

#[test]
fn trying_and_falling_back_is_no_error() {
    for driver in REAL_DRIVERS {
        let outcome = findings(driver, &["fall-back"]).succeeded();
        outcome.finding("app-allocation-size", "warning", &["1125899906842624"]);
        outcome.finding("app-work-group-limit", "warning", &["[1048576]"]);
        outcome.finding("app-call-declined", "note", &["CL_DEVICE_NOT_FOUND"]);
    }
}

#[test]
fn a_failed_build_is_a_warning_with_its_log() {
    for driver in REAL_DRIVERS {
        let outcome = findings(driver, &["build", "compile"]).succeeded();
        for function in ["clBuildProgram", "clCompileProgram"] {
            let finding = outcome.finding("app-build-failed", "warning", &[function]);
            assert_has(finding["build_log"].as_str().unwrap(), &["no_such_name"]);
        }
    }
    // Oclgrind ends the process instead.
    for driver in [Pocl, Rusticl] {
        let parts = ["CL_LINK_PROGRAM_FAILURE", "programs=[program#2, program#3]"];
        findings(driver, &["link"]).succeeded().finding("app-build-failed", "warning", &parts);
    }
    let text = check(&on(&[Pocl]), &[], &["build"]).succeeded().stderr;
    assert!(text.lines().any(|line| line.starts_with("  | ") && line.contains("no_such_name")), "{text}");
}

#[test]
fn pointers_that_the_driver_never_read_are_not_followed() {
    for mode in ["layer", "preload"] {
        let outcome = check(&on(&[Pocl]), &["--mode", mode, "--trace"], &["wild"]).exited(1);
        assert_has(&outcome.stderr, &["global=[0x8 (unreadable)]", "waits=[0x8 (unreadable)]"]);
    }
}

#[test]
fn a_mistake_that_a_rule_names_is_one_error_and_its_status_is_shown() {
    let setup = on(&[Pocl]).attach(Layer).set("checks", "calls").set("clamp", "off");
    assert_eq!(setup.ask("device:102E:10").rules(), ["app-buffer-too-small"]);
    let outcome = setup.ask("device:0902:99");
    assert_eq!(outcome.rules(), ["app-query-wrong-function", "app-call-failed"]);
    outcome.finding("app-call-failed", "note", &["CL_INVALID_VALUE"]);
    assert_eq!(setup.set("mute", "app-query-wrong-function").ask("device:0902:99").rules(), [""; 0]);
}

#[test]
fn the_exit_code_tells_clean_from_wrong_from_unchecked() {
    let setup = on(&[Pocl]);
    check(&setup, &[], &["launch"]).exited(0);
    check(&setup, &["--error-exitcode", "9"], &["launch"]).exited(0);
    check(&setup, &["--error-exitcode", "9"], &["null-buffer"]).exited(9);
    check(&setup, &["--mute", "app-null-*"], &["null-buffer"]).exited(0);
    check(&setup, &["--log", "off"], &["null-buffer"]).exited(1);
    check(&setup, &[], &["null-buffer", "fail"]).exited(7);
    assert_has(&setup.clguard(&["check", "true"]).exited(2).stderr, &["nothing was checked"]);
    assert_has(&setup.clguard(&["check", "no-such-program"]).exited(2).stderr, &["cannot run"]);
    assert_has(&check(&setup, &["--checks", "leaks"], &[]).exited(2).stderr, &["`leaks`", "lifetimes"]);
    let broken = setup.env("CLGUARD_PANIC_ON", "clSetKernelArg");
    assert_has(&check(&broken, &[], &[]).exited(2).stderr, &["some calls went unchecked"]);
}

#[test]
fn a_drivers_faults_are_shown_and_do_not_fail() {
    let setup = on(&[Faulty]).faults("1002:overrun:8|sampler:refuse");
    let outcome = setup.clguard(&["check", &program("ask"), "device:1002:4"]).succeeded();
    assert_has(&outcome.stderr, &["error[driver-buffer-overrun]", "1 error"]);
    let outcome = check(&setup, &[], &["sampler"]).succeeded();
    assert_has(
        &outcome.stderr,
        &["warning[driver-out-of-resources]", "CL_OUT_OF_RESOURCES", "at make_sampler"],
    );
}

#[test]
fn without_a_driver_it_says_so_and_does_not_pass() {
    for mode in RUN_MODES {
        let outcome = on(&[]).clguard(&["check", "--mode", mode, "clinfo", "-l"]).exited(2);
        assert_has(&outcome.stderr, &["no driver is installed"]);
    }
}

#[test]
fn it_clamps_only_when_told_to_and_any_source_overrides_its_defaults() {
    let version = |setup: &Setup, flags: &[&str]| {
        let outcome =
            setup.clguard(&[&["check"], flags, &[&program("ask"), "device:102F"]].concat()).succeeded();
        text_of(outcome.lines()[0])[..10].to_owned()
    };
    let setup = on(&[Pocl]);
    assert_eq!(version(&setup, &[]), "OpenCL 3.0");
    assert_eq!(version(&setup, &["--devices", "cpu", "--guard", "off"]), "OpenCL 3.0");
    assert_eq!(version(&setup, &["--clamp", "angle"]), "OpenCL 1.2");
    assert_eq!(version(&setup, &["--max-version", "1.1"]), "OpenCL 1.1");
    assert_eq!(version(&setup, &["--enforce"]), "OpenCL 1.2");
    let config = setup.write("settings.toml", "checks = [\"queries\"]\n");
    check(&setup, &["--config", &config], &["null-buffer"]).exited(0);
    setup
        .clguard(&["run", "--checks", "calls", "--error-exitcode", "5", &program("scenes"), "null-buffer"])
        .exited(5);
}

#[test]
fn the_summary_says_what_was_and_was_not_checked() {
    let outcome = check(&on(&[Pocl]), &["--log-format", "jsonl", "--trace"], &["launch", "unknown-function"])
        .succeeded();
    let records = json_lines(&outcome.stderr);
    let summary = records.last().unwrap();
    assert_eq!(summary["calls"], records.iter().filter(|record| record["kind"] == "call").count());
    assert_eq!(summary["launches"], 2);
    assert_eq!(summary["checks"], serde_json::json!(["queries", "calls", "lifetimes", "ordering", "memory"]));
    assert_has(&summary["remarks"].to_string(), &["not checked: clIcdGetPlatformIDsKHR"]);
}

#[test]
fn the_loaders_own_failed_calls_are_not_the_applications() {
    // To sort several platforms, ocl-icd asks each for GPUs and CPUs.
    let setup = on(&[Pocl, Clover]).attach(Icd).set("checks", "calls").set("clamp", "off");
    assert_eq!(setup.run("scenes", &[]).succeeded().rules(), [""; 0]);
    let gpus = setup.run("call", &["type:4"]).succeeded();
    assert_eq!(gpus.rules(), ["app-call-declined"]);
}

#[test]
fn a_crash_in_the_driver_can_be_traced_to_its_call() {
    let setup = on(&[Faulty]).faults("1102:crash-without-size");
    let stderr = setup
        .clguard(&["check", "--log", "debug", "--guard=off", &program("ask"), "mem:1102:8:nosize"])
        .stderr;
    let last_entered = stderr.lines().rfind(|line| line.starts_with("clguard: enter")).unwrap();
    assert_has(last_entered, &["clGetMemObjectInfo(buffer#1, CL_MEM_SIZE)"]);
    assert_has(&stderr, &["the last `enter` line of `--log debug`"]);
}

#[test]
fn a_refusal_is_told_from_the_drivers_status() {
    let setup = on(&[Pocl]).attach(Layer).set("checks", "calls").set("on-error", "reject");
    let outcome = setup.run("call", &["user-data"]);
    outcome.finding("app-call-failed", "note", &["clguard refused the call with CL_INVALID_VALUE"]);
}

#[test]
fn probing_for_what_only_some_devices_have_is_no_error() {
    for driver in [Pocl, Oclgrind] {
        let outcome = findings(driver, &["probe"]).succeeded();
        assert_eq!(outcome.rules(), ["app-call-declined", "app-call-declined", "app-leak"]);
    }
}

#[test]
fn a_program_may_allocate_until_that_fails() {
    let outcome = check(&on(&[Pocl]), &[], &["exhaust"]).succeeded();
    assert_has(&outcome.stderr, &["warning driver-out-of-resources: 1 time"]);
}

#[test]
fn what_was_asked_for_and_could_not_be_checked_does_not_pass() {
    let setup = on(&[Pocl]);
    let copy = format!("cp $(ldd '{}' | grep -o '/.*libOpenCL.so.1') libOpenCL-copy.so", program("scenes"));
    setup.run("sh", &["-ec", &copy]).succeeded();
    let outcome = check(&setup, &["--mode", "layer"], &["second-loader"]).exited(2);
    assert_has(&outcome.stderr, &["second OpenCL loader", "some calls went unchecked"]);
}

#[test]
fn with_the_guard_off_a_failure_still_has_its_status() {
    let outcome = check(&on(&[Pocl]), &["--guard=off"], &["empty-buffer"]).exited(1);
    assert_has(&outcome.stderr, &["returned CL_INVALID_BUFFER_SIZE"]);
}
