//! `clguard audit --baseline` and `--write-baseline`.

use crate::harness::*;

#[test]
fn a_baseline_fails_only_on_new_errors_and_reports_those_that_are_gone() {
    let setup = on(&[Faulty]).faults("1001:unwritten");
    setup.audit(&["--write-baseline", "known"]).succeeded();
    setup.audit(&["--baseline", "known"]).succeeded();
    let whole = std::fs::read(setup.path("known")).unwrap();
    setup.audit(&["--only", "CL_DEVICE_NAME", "--write-baseline", "known"]).succeeded();
    assert_eq!(std::fs::read(setup.path("known")).unwrap(), whole, "what was not sought stays");
    let setup = setup.faults("1102:u64:5");
    let outcome = setup.clguard(&["audit", "--baseline", "known"]).exited(1);
    assert_has(
        &outcome.stdout,
        &[
            "no longer occurs: error[driver-bytes-unwritten] clGetDeviceInfo(CL_DEVICE_VENDOR_ID)",
            "CL_MEM_SIZE",
            "in all: 1 error,",
        ],
    );
    let resaved = format!("\u{feff}{}", setup.audit(&[]).stdout.replace('\n', "\r\n\r\n"));
    setup.audit(&["--baseline", &setup.write("report", resaved)]).succeeded();
    assert_has(&setup.audit(&["--baseline", &setup.write("junk", "{}\n")]).exited(2).stderr, &["line 1"]);
}

#[test]
fn a_baseline_of_format_1_is_read_for_good() {
    let baseline = format!("{ROOT}/tests/data/baseline-1.jsonl");
    // A narrow scalar, and atomics across devices with no OpenCL C feature for them.
    let outcome = on(&[Faulty]).faults("1070:u32:0|1063:u64:0x71|106F:length:0").audit(&[
        "--only",
        "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES",
        "--baseline",
        &baseline,
    ]);
    assert_eq!(outcome.succeeded().of_kind("summary")[0]["known"], 2);
}

/// Audits, and returns the baseline's path.
fn write(setup: &Setup, arguments: &[&str]) -> String {
    setup.audit(&[arguments, &["--write-baseline", "known"]].concat()).succeeded();
    setup.path("known")
}

/// The file as releases without `tested` records wrote it.
fn without_tested(setup: &Setup, text: &str) -> String {
    let lines = text.split_inclusive('\n').filter(|line| !line.contains("\"kind\":\"tested\""));
    setup.write("released", lines.collect::<String>())
}

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn gate(setup: &Setup, baseline: &str, arguments: &[&str]) -> Outcome {
    setup.clguard(&[&["audit", "--baseline", baseline], arguments].concat())
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` is in:\n{text}");
}

/// A baseline without `tested` records knows of a device only through its findings.
fn with_a_finding(drivers: &[Driver]) -> Setup {
    on(drivers).faults("devices:no-default")
}

fn without_the_faulty_device(drivers: &[Driver]) -> Setup {
    on(drivers).faults("devices:none")
}

#[test]
fn a_vanished_device_fails_the_gate_in_every_format() {
    let (setup, vanished) = (with_a_finding(&[Faulty]), without_the_faulty_device(&[Faulty]));
    let known = write(&setup, &[]);
    for baseline in [&known, &without_tested(&setup, &read(&known))] {
        assert_lacks(&gate(&setup, baseline, &[]).succeeded().stdout, "not tested");
        for (format, part) in [
            ("text", "not tested: error[driver-default-device]"),
            ("markdown", "Not tested: 1 device on Portable Computing Language"),
            (
                "jsonl",
                r#""untested","platform":"Portable Computing Language","rule":"driver-default-device""#,
            ),
            ("junit", "<failure message=\"the baseline has 1 device, and this audit has 0\""),
        ] {
            let report = gate(&vanished, baseline, &["--format", format]).exited(1).stdout;
            assert_has(&report, &[part]);
            assert_lacks(&report, "longer occurs");
            assert_lacks(&report, "\"gone\"");
        }
    }
    let whole = read(&known);
    assert_has(&vanished.audit(&["--write-baseline", &known]).stderr, &["keeps what was not tested"]);
    assert!(whole.lines().all(|line| read(&known).contains(line)), "a bad run must not weaken the gate");
}

#[test]
fn a_platform_or_device_without_findings_is_missed_too() {
    let only = ["--only", "CL_DEVICE_NAME"];
    let setup = on(&[Pocl, Clover]).two_devices();
    let known = write(&setup, &only);
    assert_lacks(&read(&known), "finding");
    let report = setup.audit(&only).stdout;
    for baseline in [known, without_tested(&setup, &report), setup.write("report", &report)] {
        gate(&setup, &baseline, &only).succeeded();
        let fewer_platforms = gate(&on(&[Pocl]).two_devices(), &baseline, &only).exited(1);
        assert_has(&fewer_platforms.stdout, &["not tested: 1 platform on Clover"]);
        let fewer_devices = gate(&on(&[Pocl, Clover]), &baseline, &only).exited(1);
        assert_has(&fewer_devices.stdout, &["not tested: 1 device on Portable Computing Language"]);
    }
}

#[test]
fn an_object_that_can_no_longer_be_made_fails_the_gate() {
    let setup = on(&[Faulty]).faults("11B0:no-size");
    let known = write(&setup, &[]);
    let unbuildable = on(&[Faulty]).faults("build:fail");
    for baseline in [&known, &without_tested(&setup, &read(&known))] {
        let report = gate(&unbuildable, baseline, &[]).exited(1).stdout;
        assert_has(&report, &["not tested: the program, kernel on", "clBuildProgram failed"]);
        assert_has(
            &report,
            &["not tested: error[driver-size-unwritten] clGetKernelWorkGroupInfo", "in all: 0 errors"],
        );
        assert_lacks(&report, "no longer occurs");
        gate(&unbuildable, baseline, &["--only", "CL_DEVICE_NAME"]).succeeded();
    }
    gate(&unbuildable, &known, &["--only", "CL_KERNEL_NUM_ARGS"]).exited(1);
    gate(&on(&[Faulty]).faults("build:crash"), &known, &["--mute", "driver-*"]).exited(1);
    let imageless = gate(&on(&[Faulty]).faults("1016:u32:0"), &known, &["--only", "CL_IMAGE_WIDTH"]);
    assert_has(&imageless.exited(1).stdout, &["not tested: the image_1d, image_2d"]);

    let known = write(&unbuildable, &[]);
    gate(&unbuildable, &known, &[]).succeeded();
}

#[test]
fn a_finding_behind_a_new_obstacle_is_not_tested() {
    let only = ["--only", "CL_MEM_SIZE,CL_DEVICE_PCI_BUS_INFO_KHR,driver-wrong-*", "--timeout", "1"];
    let extension = "1030:append: cl_khr_pci_bus_info|410F:u32:1";
    let setup = on(&[Faulty]).faults(&format!("1102:u64:5|{extension}"));
    let known = write(&setup, &only);
    for obstacle in ["1102:crash", "1102:hang", "1102:error:-30", "1102:error:-5"] {
        let report = gate(&on(&[Faulty]).faults(&format!("{obstacle}|{extension}")), &known, &only).exited(1);
        assert_has(&report.stdout, &["not tested: error[driver-wrong-value]"]);
    }
    let withdrawn = gate(&on(&[Faulty]), &known, &only).exited(1).stdout;
    assert_has(
        &withdrawn,
        &["not tested: error[driver-wrong-size]", "no longer occurs: error[driver-wrong-value]"],
    );
}

#[test]
fn a_fix_beside_a_known_crash_is_a_fix() {
    let only = ["--only", "CL_MEM_SIZE"];
    let setup = on(&[Faulty]).faults("1102:crash-without-size|1102:u64:5");
    let known = write(&setup, &only);
    let report = gate(&setup.faults("1102:crash-without-size"), &known, &only);
    assert_has(&report.succeeded().stdout, &["no longer occurs: error[driver-wrong-value]"]);

    let setup = on(&[Faulty, Clover]).faults("load:crash");
    let only = ["--only", "driver-crash", "--mute", "*:CL_*"];
    let known = write(&setup, &only);
    assert_has(
        &gate(&setup.faults(""), &known, &only).succeeded().stdout,
        &["no longer occurs: error[driver-crash]"],
    );
}

#[test]
fn what_the_user_leaves_out_does_not_fail_the_gate() {
    let setup = on(&[Oclgrind, Rusticl]);
    let known = write(&setup, &[]);
    for baseline in [&known, &without_tested(&setup, &read(&known))] {
        for filter in [
            ["--only", "CL_DEVICE_NAME"],
            ["--only", "driver-below-minimum"],
            ["--mute", "driver-missing-*"],
            ["--devices", "oclgrind"],
            ["--hide-devices", "rusticl"],
        ] {
            let report = gate(&setup, baseline, &filter).succeeded().stdout;
            assert_lacks(&report, "not tested");
            assert_lacks(&report, "no longer occurs");
        }
    }
}

#[test]
fn no_setting_excuses_a_device_that_is_not_found() {
    let (setup, vanished) =
        (with_a_finding(&[Oclgrind, Faulty]), without_the_faulty_device(&[Oclgrind, Faulty]));
    let only = ["--only", "CL_PLATFORM_NAME"];
    let known = write(&setup, &[]);
    for baseline in [&known, &without_tested(&setup, &read(&known))] {
        for setting in [
            ["--devices", "cpu"],
            ["--devices", "oclgrind"],
            ["--hide-devices", "accelerator"],
            ["--hide-devices", "portable"],
            ["--min-version", "1.0"],
            ["--mute", "driver-*"],
        ] {
            let report = gate(&vanished, baseline, &[only, setting].concat()).exited(1).stdout;
            assert_has(&report, &["not tested: 1 device on Portable Computing Language"]);
        }
    }
}

#[test]
fn a_device_that_was_always_left_out_does_not_stand_in_for_a_vanished_one() {
    let (setup, only) = (on(&[Pocl, Oclgrind]).two_devices(), ["--only", "CL_DEVICE_NAME"]);
    let known = write(&setup, &[only, ["--hide-devices", "basic"]].concat());
    let other_settings = [only, ["--hide-devices", "basic"], ["--min-version", "1.0"]].concat();
    gate(&setup, &known, &other_settings).succeeded();
    let report =
        gate(&on(&[Pocl, Oclgrind]).env("POCL_DEVICES", "basic"), &known, &other_settings).exited(1).stdout;
    assert_has(&report, &["not tested: 1 device on"]);
}

#[test]
fn a_driver_that_a_vendors_folder_lacks_fails_the_gate_unless_that_is_allowed() {
    let (setup, fewer) = (with_a_finding(&[Oclgrind, Faulty]), on(&[Oclgrind]));
    let known = write(&setup, &["--vendors", "vendors"]);
    for baseline in [&known, &without_tested(&setup, &read(&known))] {
        let arguments = ["--only", "CL_DEVICE_NAME", "--vendors", "vendors"];
        let outcome = gate(&fewer, baseline, &arguments).exited(1);
        assert_has(&outcome.stdout, &["not tested: 1 platform on Portable Computing Language"]);
        assert_has(&outcome.stderr, &["--allow-untested"]);
        let allowed = gate(&fewer, baseline, &[&arguments[..], &["--allow-untested"]].concat());
        assert_has(&allowed.succeeded().stdout, &["not tested: 1 platform on Portable Computing Language"]);
    }
    let arguments = ["--only", "CL_MEM_SIZE", "--allow-untested"];
    gate(&on(&[Faulty]).faults("1102:u64:5"), &known, &arguments).exited(1);
}

#[test]
fn one_of_a_baselines_drivers_may_be_named_alone() {
    let setup = with_a_finding(&[Faulty, Oclgrind]);
    let known = write(&setup, &[]);
    for baseline in [&known, &without_tested(&setup, &read(&known))] {
        let named = |driver: Driver| {
            gate(&setup, baseline, &["--only", "CL_DEVICE_NAME", "--vendors", &driver.library()])
        };
        assert_has(
            &named(Oclgrind).succeeded().stdout,
            &["not tested: 1 platform on Portable Computing Language"],
        );
        named(Rusticl).exited(1);
    }
}

/// Writes a baseline without `tested` records of a faulty driver or dump, rewrites it after a fix,
/// and brings the fault back.
#[track_caller]
fn assert_a_fix_is_dropped(faulty: &Setup, fixed: &Setup, arguments: &[&str]) {
    let released = without_tested(faulty, &read(&write(faulty, arguments)));
    gate(faulty, &released, arguments).succeeded();
    fixed.audit(&[arguments, &["--write-baseline", &released]].concat()).succeeded();
    assert_lacks(&gate(fixed, &released, arguments).succeeded().stdout, "not tested");
    gate(faulty, &released, arguments).exited(1);
}

#[test]
fn rewriting_a_released_baseline_drops_a_fixed_finding_under_any_settings() {
    for setting in [["--clamp", "angle"], ["--devices", "0:0"]] {
        let (faulty, fixed) = (on(&[Faulty]).two_devices().faults("1102:u64:5"), on(&[Faulty]).two_devices());
        assert_a_fix_is_dropped(&faulty, &fixed, &[["--only", "CL_MEM_SIZE"], setting].concat());
    }
    let (faulty, fixed) = (on(&[]), on(&[]));
    for (setup, bits) in [(&faulty, 48), (&fixed, 64)] {
        let dump = "Platform Name  A\nDevice Name  X\nDevice Version  OpenCL 1.2 x\nAddress bits  BITS, Little-Endian\n";
        setup.write("dump", dump.replace("BITS", &bits.to_string()));
    }
    assert_a_fix_is_dropped(&faulty, &fixed, &["dump"]);
}

#[test]
fn a_guess_at_a_released_baselines_clamp_is_not_written_as_a_fact() {
    let arguments = ["--only", "CL_MEM_SIZE", "--clamp", "angle"];
    let faulty = on(&[Faulty]).faults("1102:u64:5");
    let released = without_tested(&faulty, &read(&write(&faulty, &arguments)));
    let rewrite = [&arguments[..], &["--write-baseline", &released]].concat();
    on(&[Oclgrind]).audit(&rewrite).succeeded();
    assert_has(&read(&released), &["CL_MEM_SIZE"]);
    on(&[Faulty]).audit(&rewrite).succeeded();
    assert_lacks(&read(&released), "CL_MEM_SIZE");
}

#[test]
fn a_call_that_could_not_succeed_has_not_shown_a_fix() {
    let setup = on(&[Faulty]).faults("devices:empty|context:refuse-repeats");
    let known = write(&setup, &[]);
    for baseline in [&known, &without_tested(&setup, &read(&known))] {
        for faults in ["context:error:-6|devices:error:-6", "context:error:-33|devices:error:-5"] {
            let report = gate(&on(&[Faulty]).faults(faults), baseline, &[]).exited(1).stdout;
            assert_has(&report, &["not tested: error[driver-empty-device-list]"]);
            let is_untested =
                |line: &str| line.starts_with("not tested") && line.contains("] clCreateContext(");
            assert!(report.lines().any(is_untested), "{report}");
            assert_lacks(&report, "no longer occurs");
        }
    }
}

#[test]
fn a_finding_that_a_clamp_hides_is_listed_and_kept() {
    let setup = on(&[Faulty]).faults("1070:u32:0");
    let only = ["--only", "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,CL_DEVICE_NAME"];
    let known = write(&setup, &only);
    let clamped = [&only[..], &["--clamp", "angle"]].concat();
    for baseline in [&known, &without_tested(&setup, &read(&known))] {
        let report = gate(&setup, baseline, &clamped).succeeded().stdout;
        assert_has(&report, &["not tested: error[driver-wrong-size]", "the clamp may hide it"]);
    }
    assert_has(&read(&write(&setup, &clamped)), &["driver-wrong-size"]);
}

#[test]
fn a_finding_is_known_at_a_lower_severity_but_not_at_a_higher() {
    let only = ["--only", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"];
    let with_limit = |limit: u64| {
        on(&[Faulty]).faults(&format!("102F:text:OpenCL 1.2 x|101F:u64:{}|1010:u64:{limit}", 16_u64 << 30))
    };
    let (error, warning) = (with_limit(1 << 29), with_limit(1 << 30));
    let report = gate(&warning, &write(&error, &only), &only).succeeded().stdout;
    assert_has(&report, &["in all: 0 errors, 0 warnings, 0 notes, 1 known"]);
    assert_lacks(&report, "no longer occurs");
    gate(&error, &write(&warning, &only), &only).exited(1);
}

#[test]
fn rewriting_keeps_each_comment_above_its_record() {
    let only = ["--only", "CL_DEVICE_VENDOR,CL_MEM_SIZE"];
    let setup = on(&[Faulty]).faults("102C:truncate|1102:u64:5");
    let text = read(&write(&setup, &only));
    let [header, tested, fixed, stays] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    setup.write(
        "known",
        ["# top", header, tested, "# bug 2", "#  again", stays, "# bug 1", fixed, "# end"].join("\r\n"),
    );
    let setup = setup.faults("1102:u64:5");
    let wanted = ["# top", header, tested, "# bug 2", "#  again", stays, "# bug 1", "# end", ""].join("\n");
    for _ in 0..2 {
        assert_eq!(read(&write(&setup, &only)), wanted);
    }
}

#[test]
fn a_baseline_can_go_to_stdout_or_to_the_end_of_a_log() {
    let (setup, only) = (on(&[Faulty]).faults("1102:u64:5"), ["--only", "CL_MEM_SIZE"]);
    let baseline = read(&write(&setup, &only));
    let printed = setup.clguard(&[&["audit", "--write-baseline", "-"], &only[..]].concat()).succeeded();
    assert_eq!(printed.stdout, baseline);
    assert_has(&printed.stderr, &["1 known"]);
    assert!(!std::fs::exists(setup.path("-")).unwrap());

    let log = setup.write("job.log", "earlier\n");
    let script = format!("'{COMMAND}' audit --only CL_MEM_SIZE --write-baseline /dev/stdout >> job.log");
    setup.run("sh", &["-c", &script]).succeeded();
    assert!(read(&log).starts_with(&format!("earlier\n{baseline}")), "{}", read(&log));
}
