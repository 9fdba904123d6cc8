//! Hosts that are built with a sanitizer.

use crate::harness::*;

#[test]
fn address_sanitizer_starts_in_every_mode_and_keeps_its_options() {
    let client = compile("descendant", "descendant-asan", &["-fsanitize=address", "-lOpenCL"]);
    for mode in RUN_MODES {
        // The client leaks, so this passes only if the user's option holds.
        let setup = on(&[Pocl]).env("ASAN_OPTIONS", "detect_leaks=0");
        let outcome = setup.clguard(&["run", "--mode", mode, "--", "setarch", "-R", &client]).succeeded();
        assert_eq!(outcome.lines(), ["OpenCL 1.2"], "{mode}");
        assert_has(&outcome.stderr, &["at main (descendant.c:"]);
    }
}

#[test]
fn address_sanitizer_starts_when_the_library_is_preloaded_by_hand() {
    let client = compile("descendant", "descendant-asan", &["-fsanitize=address", "-lOpenCL"]);
    let setup = on(&[Pocl]).attach(Preload).env("ASAN_OPTIONS", "detect_leaks=0");
    assert_eq!(setup.run("setarch", &["-R", &client]).succeeded().lines(), ["OpenCL 1.2"]);
}

#[test]
fn leak_sanitizer_finds_nothing_after_a_fork_or_a_reopened_log() {
    let client = compile("leak_free", "leak_free-asan", &["-fsanitize=address", "-lOpenCL"]);
    for mode in MODES {
        // Of the drivers, only Oclgrind leaks nothing itself.
        let outcome = on(&[Oclgrind]).attach(mode).set("log", "info").run("setarch", &["-R", &client]);
        assert_eq!(outcome.succeeded().rules().len(), 5);
    }
}

#[test]
fn thread_sanitizer_finds_no_race_of_ours() {
    let client = compile("startup", "startup-tsan", &["-fsanitize=thread", "-lOpenCL", "-pthread"]);
    let flag_sets =
        [&[][..], &["--trace"], &["--trace", "--log-buffered", "--log-file", "trace"], &["--devices", "cpu"]];
    for mode in RUN_MODES {
        for flags in flag_sets {
            // Old runtimes cannot start in a widely randomised address space.
            let application = ["--", "setarch", "-R", &client, "race"];
            let outcome = on(&[Pocl]).clguard(&[&["run", "--mode", mode], flags, &application].concat());
            assert!(!outcome.stderr.contains("ThreadSanitizer"), "{mode} {flags:?}: {}", outcome.stderr);
            assert_eq!(outcome.succeeded().lines().last(), Some(&"survived"));
        }
    }
}

#[test]
fn thread_sanitizer_sees_that_the_settings_precede_another_threads_first_call() {
    let client = compile("startup", "startup-tsan", &["-fsanitize=thread", "-lOpenCL", "-pthread"]);
    for mode in RUN_MODES {
        let application = ["--", "setarch", "-R", &client, "overtake"];
        let outcome = on(&[Pocl]).clguard(&[&["run", "--mode", mode, "--trace"][..], &application].concat());
        assert!(!outcome.stderr.contains("ThreadSanitizer"), "{mode}: {}", outcome.stderr);
        assert_eq!(outcome.succeeded().lines().last(), Some(&"survived"));
    }
}

#[test]
fn thread_sanitizer_finds_no_race_in_the_order_of_commands_or_the_zones() {
    let client = compile("mistakes/ordered", "ordered-tsan", &["-fsanitize=thread", "-lOpenCL", "-pthread"]);
    for scene in ["threads_share_a_queue", "kernel_handed_over_under_a_lock", "source_freed_in_callback"] {
        let outcome = on(&[Pocl]).clguard(&["check", "--", "setarch", "-R", &client, scene, "good"]);
        assert!(!outcome.stderr.contains("ThreadSanitizer"), "{scene}: {}", outcome.stderr);
        assert_eq!(outcome.succeeded().lines().last(), Some(&"done"));
    }
}

#[test]
fn leak_sanitizer_finds_nothing_of_the_zones() {
    let client =
        compile("mistakes/overruns", "overruns-asan", &["-fsanitize=address", "-lOpenCL", "-pthread"]);
    let application = ["check", "--", "setarch", "-R", &client, "out_of_the_last_sub_buffer", "good"];
    assert_has(&on(&[Oclgrind]).clguard(&application).succeeded().stderr, &["1 allocation guarded"]);
}
