//! The log and the host's own files.

use crate::harness::*;

const FINDING: &str = "app-buffer-too-small";

fn on_stderr(mode: Mode) -> Setup {
    let setup = on(&[Pocl]).attach(mode).set("log-file", "");
    let folder = setup.path("");
    setup.env("TMPDIR", &folder)
}

fn stranded_records(setup: &Setup) -> String {
    let files = files_under(setup.folder.path()).into_iter();
    let logs = files.filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with("clguard-"));
    logs.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[track_caller]
fn leaves_the_data_alone(setup: &Setup, scenario: &str) -> Outcome {
    let outcome = setup.run("descriptors", &[scenario]).succeeded();
    assert_eq!(outcome.lines(), ["0"], "{scenario}");
    outcome
}

#[test]
fn a_log_file_that_the_host_closes_is_opened_again() {
    for mode in MODES {
        for buffered in ["off", "on"] {
            let setup = on(&[Pocl]).attach(mode).set("log", "info").set("log-buffered", buffered);
            let outcome = leaves_the_data_alone(&setup, "closefrom");
            assert_eq!(outcome.rules(), [FINDING]);
            assert_eq!(outcome.records.iter().filter(|call| call["function"] == "clGetDeviceIDs").count(), 1);
        }
    }
}

#[test]
fn a_log_file_is_not_opened_again_by_a_number_that_is_the_hosts_now() {
    for mode in MODES {
        let setup = on(&[Pocl]).attach(mode).set("log-file", "/dev/fd/5");
        let outcome = setup.run("sh", &["-c", &format!("{} closefrom 5>log", program("descriptors"))]);
        assert_eq!(outcome.lines(), ["0"]);
        assert_has(&outcome.stderr, &["the application closed the log", FINDING]);
    }
}

#[test]
fn a_file_that_gets_the_number_of_stderr_is_not_written_to_and_no_record_is_lost() {
    let cases = MODES.into_iter().flat_map(|mode| [(mode, "stderr"), (mode, "stderr-first-cloexec")]);
    for (mode, scenario) in cases.chain([(Preload, "stderr-first")]) {
        let setup = on_stderr(mode);
        leaves_the_data_alone(&setup, scenario);
        assert_has(&stranded_records(&setup), &[FINDING]);
    }
}

#[test]
fn a_host_may_discard_its_stderr() {
    for mode in MODES {
        let setup = on_stderr(mode);
        assert_eq!(leaves_the_data_alone(&setup, "null").stderr, "");
        assert_eq!(stranded_records(&setup), "");
    }
}

#[test]
fn run_prints_the_records_of_a_host_that_has_closed_stderr() {
    let client = program("descriptors");
    let applications = [
        &[&client, "stderr"][..],
        &[&client, "stderr-first"],
        &["env", "A=1", "timeout", "60", &client, "fork-first"],
    ];
    for mode in RUN_MODES {
        for application in applications {
            let outcome = on(&[Pocl]).clguard(&[&["run", "--mode", mode, "--"], application].concat());
            assert_eq!(outcome.lines(), ["0"], "{mode} {application:?}");
            assert_has(&outcome.stderr, &[&format!("error[{FINDING}]")]);
        }
    }
}

#[test]
fn the_log_follows_a_stderr_that_is_redirected() {
    for mode in MODES {
        for scenario in ["dup2", "freopen"] {
            let setup = on_stderr(mode);
            setup.run("descriptors", &[scenario]).succeeded();
            assert_has(&std::fs::read_to_string(setup.path("data")).unwrap(), &[FINDING]);
        }
    }
    let setup = on(&[Pocl]);
    setup
        .clguard(&["run", "--", "sh", "-c", &format!("exec {} device:102B:1 2>own", program("ask"))])
        .succeeded();
    assert_has(&std::fs::read_to_string(setup.path("own")).unwrap(), &[FINDING]);
}

#[test]
fn a_stopped_process_does_not_block_the_others_on_its_pipe() {
    for mode in MODES {
        let outcome = on_stderr(mode).set("log", "info").run("shared_pipe", &[]);
        assert_eq!(outcome.succeeded().lines(), ["survived"]);
    }
}
