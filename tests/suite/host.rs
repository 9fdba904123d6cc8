//! The library is never why its host dies.

use crate::harness::*;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;

fn each_mode(test: impl Fn(Setup)) {
    for mode in MODES {
        println!("{mode:?} mode");
        test(on(&[Pocl]).attach(mode).set("log", "info"));
    }
}

#[track_caller]
fn survives(setup: &Setup, scenario: &str) -> Outcome {
    let outcome = setup.run("host", &[scenario]).succeeded();
    assert_eq!(outcome.lines().last(), Some(&"survived"));
    outcome
}

#[test]
fn it_survives_a_log_that_cannot_be_written() {
    each_mode(|setup| {
        let setup = setup.set("log-file", "");
        survives(&setup, "closed-pipe");
        let setup = setup.set("log-file", "/dev/full");
        assert_eq!(survives(&setup, "").stderr.matches("cannot write the log").count(), 1);
        let setup = setup.set("log-file", "/no/such/folder/log");
        assert_has(&survives(&setup, "").stderr, &["cannot open `/no/such/folder/log`", "CL_DEVICE_PROFILE"]);
    });
}

#[test]
fn a_bad_setting_is_logged_once_and_the_others_hold() {
    each_mode(|setup| {
        let outcome = setup
            .set("max-version", "twelve")
            .set("profile", "/no/such")
            .set("clamp", "off")
            .run("habits", &["by-position"]);
        assert!(outcome.stdout.starts_with("3.0 "));
        assert_eq!(
            outcome.of_kind("message").iter().filter(|message| message["severity"] == "error").count(),
            2
        );
        assert_has(&outcome.messages(), &["`twelve`", "/no/such"]);
    });
}

#[test]
fn absurd_sizes_are_harmless() {
    for mode in MODES {
        let setup = on(&[Faulty]).faults("102C:huge").attach(mode).set("clamp", "off");
        let absurd = 1_u64 << 62;
        let outcome = setup.ask(&format!(
            "device:102E:{absurd} device:1016:{absurd} device:102C:probe device:102C:16 device:102C:{absurd}"
        ));
        assert_eq!(text_of(outcome.lines()[0]), "FULL_PROFILE");
        assert_eq!(
            outcome.lines()[1..],
            ["0 4 01000000", "0 1073741824", &format!("-30 0 {}", "aa".repeat(16)), "0 1073741824"]
        );
        outcome.finding("driver-answer-too-large", "note", &["passed through unchecked"]);
    }
}

#[test]
fn a_huge_extension_list_fits_wherever_the_host_does() {
    let under_limit =
        |limit: &str| format!("ulimit -v {limit}; exec {} device:102F device:1030:probe", program("ask"));
    // The first limit leaves no room for the list, and the second none for a copy of it.
    for limit in ["400000", "700000"] {
        for mode in MODES {
            let setup = on(&[Faulty]).faults("1030:long:268000000").env("POCL_DEVICES", "basic").attach(mode);
            let outcome = setup.run("sh", &["-c", &under_limit(limit)]).succeeded();
            assert!(text_of(outcome.lines()[0]).starts_with("OpenCL 1.2"));
            assert_eq!(outcome.lines()[1], "0 268000000");
            assert_has(&outcome.messages(), &["device#0: CL_DEVICE_EXTENSIONS is too large to learn whole"]);
        }
    }
    // The loader reads a platform's list itself, and so needs the larger limit.
    let setup = on(&[Faulty]).faults("904:long:268000000").env("POCL_DEVICES", "basic").attach(Layer);
    let outcome = setup.run("sh", &["-c", &under_limit("700000")]).succeeded();
    assert_has(&outcome.messages(), &["platform#0: CL_PLATFORM_EXTENSIONS is too large to learn whole"]);
}

#[test]
fn a_fork_while_threads_log_loses_and_repeats_nothing() {
    for buffered in ["off", "on"] {
        each_mode(|setup| {
            let outcome = survives(&setup.set("log-buffered", buffered), "fork");
            let counts = ["CL_DEVICE_NAME", "CL_DEVICE_VENDOR", "CL_DEVICE_EXTENSIONS"]
                .map(|query| outcome.calls(query).len());
            assert_eq!(counts, [20, 20, 6000]);
            assert_ne!(
                outcome.calls("CL_DEVICE_NAME")[0]["pid"],
                outcome.calls("CL_DEVICE_VENDOR")[0]["pid"]
            );
        });
    }
}

#[test]
fn queries_from_exit_handlers_and_thread_destructors_are_logged() {
    each_mode(|setup| {
        let outcome = survives(&setup.set("log-buffered", "on"), "exit-handlers");
        assert_eq!(["CL_DEVICE_NAME", "CL_DEVICE_VENDOR"].map(|query| outcome.calls(query).len()), [1, 1]);
    });
}

#[test]
fn a_thread_may_be_cancelled_while_it_logs() {
    each_mode(|setup| _ = survives(&setup, "cancel"));
}

#[test]
fn the_loader_may_be_unloaded_and_loaded_again() {
    each_mode(|setup| {
        assert_eq!(
            setup.env("USE_GLOBAL_SCOPE", "1").run("reload", &[]).succeeded().lines(),
            ["OpenCL 1.2"; 3]
        )
    });
}

#[test]
fn what_the_bare_stack_never_follows_we_do_not_either() {
    for mode in MODES {
        let setup = on(&[Oclgrind, Clover]).attach(mode).env("MALLOC_PERTURB_", "165");
        assert_eq!(
            setup.run("call", &["garbage-count", "outlived-context"]).succeeded().lines(),
            ["-33", "-30"]
        );
    }
}

#[test]
fn a_driver_that_names_its_functions_publicly_does_not_loop_through_our_exports() {
    on(&[Oclgrind]).attach(Preload).env("USE_GLOBAL_SCOPE", "1").run("reload", &["2.0"]).succeeded();
}

/// Only a debug build can be made to panic.
#[cfg(debug_assertions)]
#[test]
fn a_panic_is_reported_once_and_the_driver_answers() {
    each_mode(|setup| {
        let outcome =
            setup.env("CLGUARD_PANIC_ON", "CL_DEVICE_VERSION").ask("device:102F device:102F platform:901");
        let versions: Vec<String> =
            outcome.lines().iter().map(|line| text_of(line)[..10].to_owned()).collect();
        assert_eq!(versions, ["OpenCL 3.0", "OpenCL 3.0", "OpenCL 1.2"]);
        assert_eq!(
            (outcome.messages().matches("a bug in clguard").count(), outcome.stderr.as_str()),
            (1, "")
        );
    });
}

#[test]
fn a_killed_host_has_logged_every_finished_call() {
    for signal in [libc::SIGSEGV, libc::SIGKILL] {
        each_mode(|setup| {
            let outcome = setup.run("host", &["signal", &signal.to_string()]);
            assert_eq!(outcome.status.signal(), Some(signal));
            assert_eq!(outcome.records.last().unwrap()["query"], "CL_DEVICE_PROFILE");
        });
    }
    for mode in MODES {
        let setup = on(&[Faulty]).faults("1102:crash-without-size").attach(mode);
        let outcome = setup.set("log", "debug").set("guard", "off").run("ask", &["mem:1102:8:nosize"]);
        let last = outcome.records.last().unwrap();
        assert_eq!([&last["kind"], &last["query"]], ["enter", "CL_MEM_SIZE"]);
    }
}

#[test]
fn lines_of_many_threads_and_processes_never_mix() {
    let script = format!("for i in 1 2 3; do {} threads >/dev/null & done; wait", program("host"));
    each_mode(|setup| {
        assert_eq!(setup.run("sh", &["-c", &script]).calls("CL_DEVICE_EXTENSIONS").len(), 3 * 16 * 100);
        let piped = setup.set("log-file", "").set("log-buffered", "on").run("sh", &["-c", &script]);
        assert_eq!(
            json_lines(&piped.stderr).iter().filter(|call| call["query"] == "CL_DEVICE_EXTENSIONS").count(),
            3 * 16 * 100
        );
    });
}

#[test]
fn a_drivers_control_characters_and_bad_bytes_are_escaped() {
    let setup = faulty("102C:text:a\nb\x1b[2J|102D:u32:0xFF41").set("log", "info");
    let outcome = setup.ask("device:102C:99 device:102D:99");
    assert_eq!(
        [&outcome.calls("CL_DEVICE_VENDOR")[0]["value"], &outcome.calls("CL_DRIVER_VERSION")[0]["value"]],
        ["a\nb\x1b[2J", "A\\xff"]
    );
    assert_has(
        &setup.set("log-format", "text").set("log-file", "").ask("device:102C:99").stderr,
        &[r#""a\nb\x1b[2J""#],
    );
}

#[test]
fn a_setgid_host_ignores_our_variables() {
    // The dynamic linker ignores LD_PRELOAD there, so this client is linked to the library.
    let client = compile("habits", "habits-linked", &["-Wl,--no-as-needed", &library(), "-lOpenCL"]);
    let setup = on(&[Pocl]).set("clamp", "off").set("log", "info");
    let log = setup.path("log");
    let (setup, copy) = (setup.set("log-format", "jsonl").set("log-file", &log), format!("{client}-setgid"));
    setup.run("cp", &[&client, &copy]).succeeded();
    let plain = setup.run(&copy, &["by-position"]);
    assert!(plain.stdout.starts_with("3.0 ") && !plain.records.is_empty());
    let groups = setup.run("id", &["-G"]).stdout;
    let mut others = groups.split_whitespace().skip(1).map(|group| group.parse().unwrap()).chain([65534]);
    others
        .find(|&group| std::os::unix::fs::chown(&copy, None, Some(group)).is_ok())
        .expect("run as root, or as a user with a second group");
    std::fs::set_permissions(&copy, PermissionsExt::from_mode(0o2755)).unwrap();
    let privileged = setup.run(&copy, &["by-position"]);
    std::fs::remove_file(copy).unwrap();
    assert!(privileged.stdout.starts_with("1.2 ") && privileged.records.is_empty(), "{privileged:?}");
}

#[test]
fn a_clean_query_allocates_nothing() {
    each_mode(|setup| {
        assert_eq!(survives(&setup.set("log", "warn"), "allocations").lines()[0], "0 allocations")
    });
    assert_eq!(
        on(&[Pocl]).clguard(&["run", "--", &program("host"), "allocations"]).lines()[0],
        "0 allocations"
    );
}

#[test]
fn memory_stays_flat_while_objects_come_and_go() {
    let growth = |setup: Setup| {
        setup.run("host", &["churn", "20000"]).succeeded().lines()[0]
            .trim_end_matches(" kB")
            .parse::<i64>()
            .unwrap()
    };
    let bare = growth(on(&[Pocl]));
    // Four bytes kept for each object would be 300 kB.
    each_mode(|setup| assert!(growth(setup.set("log", "warn")) < bare + 200));
    assert!(growth(on(&[Pocl]).attach(Layer).set("checks", "all").set("clamp", "off")) < bare + 200);
}

#[test]
fn valgrind_finds_no_error_in_our_code() {
    for mode in MODES {
        let setup = on(&[Faulty]).faults("1002:unwritten|102C:overrun:9").attach(mode).set("log", "info");
        let queries = "device:102F device:1030:270 device:1002:4 device:102C:20000 device:101F:4 mem:1102:8 sub-device:1005";
        let client = program("ask");
        let outcome = setup
            .run(
                "valgrind",
                &[&["-q", "--num-callers=2", &client][..], &queries.split(' ').collect::<Vec<_>>()].concat(),
            )
            .succeeded();
        assert!(outcome.rules().len() >= 4, "{outcome:?}");
        assert!(
            !outcome.stderr.contains("clguard") && !outcome.stderr.contains(".rs:"),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_thread_with_24_kib_of_stack_survives_its_first_call_queries_and_a_finding() {
    for mode in MODES {
        for (key, value) in [("log", "warn"), ("log", "debug"), ("repair", "on"), ("enforce", "on")] {
            let setup = on(&[Oclgrind]).attach(mode).set(key, value);
            let outcome = setup.run("small_stack", &["24"]).succeeded();
            assert_eq!(outcome.lines().len(), 7);
            assert_eq!(outcome.rules(), ["app-buffer-too-small"]);
        }
    }
}

#[test]
fn a_small_thread_does_not_pay_for_devices_that_only_we_ask_about() {
    for mode in MODES {
        // PoCL takes 16 KiB to load, and 71 KiB to list its devices.
        let outcome = on(&[Pocl]).attach(mode).set("devices", "cpu").run("small_stack", &["40"]);
        assert_eq!(outcome.succeeded().lines().len(), 7);
    }
}
