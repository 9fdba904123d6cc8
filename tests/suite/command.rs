//! `clguard run`, and settings from every source.

use crate::harness::*;
use std::os::unix::process::ExitStatusExt;

fn shell(setup: &Setup, flags: &[&str], script: &str) -> Outcome {
    setup.clguard(&[&["run"], flags, &["--", "sh", "-c", script]].concat())
}

#[test]
fn the_main_job() {
    let outcome = on(&[Pocl]).clguard(&["run", "--trace", "--", "clinfo"]).succeeded();
    assert_has(&outcome.stdout, &["OpenCL 1.2 PoCL"]);
    assert!(!outcome.stdout.contains("clguard") && !outcome.stderr.contains("error[app-"));
    let queries =
        outcome.stderr.lines().filter(|line| line.contains("call[") && line.contains(" size=")).count();
    let summary = format!("clguard: summary: {queries} queries, ");
    let both_answers = "\" (driver: \"OpenCL 3.0 PoCL";
    assert_has(
        &outcome.stderr,
        &[both_answers, &summary, "driver: Portable Computing Language", "clamp: angle", "`--clamp off`"],
    );
}

#[test]
fn vendors_chooses_the_driver_in_every_mode() {
    for mode in RUN_MODES {
        let outcome = on(&[Pocl]).clguard(&[
            "run",
            "--mode",
            mode,
            "--vendors",
            &Oclgrind.library(),
            "--",
            &program("discover"),
        ]);
        assert_eq!(outcome.lines()[0], "platforms: Oclgrind", "{mode}");
        assert!(!outcome.stderr.contains("summary: 0 queries"));
    }
    assert_has(
        &shell(&on(&[]), &["--vendors", "/no/such.so"], "").exited(2).stderr,
        &["vendors", "/no/such.so"],
    );
}

#[test]
fn auto_mode_works_where_the_layer_does_not_attach() {
    let outcome = shell(&on(&[Pocl]), &[], &format!("unset OPENCL_LAYERS; {}", program("reload")));
    assert_eq!(outcome.succeeded().lines(), ["OpenCL 1.2"; 3]);
}

#[test]
fn silence_is_no_pass() {
    assert_has(&shell(&on(&[Pocl]), &[], "true").stderr, &["saw no OpenCL call"]);
    let unreached = shell(&on(&[Pocl]), &["--mode", "preload"], &program("reload"));
    assert_has(&unreached.stderr, &["saw no OpenCL call", "dlopen"]);
}

#[test]
fn the_status_is_the_childs_or_else_the_error_exitcode() {
    let (setup, flags) = (on(&[Pocl]), ["--error-exitcode", "7"]);
    let faulty = format!("cd / && sh -c '{} device:101F:4'", program("ask"));
    shell(&setup, &[], &faulty).succeeded();
    shell(&setup, &flags, &faulty).exited(7);
    shell(&setup, &flags, &format!("{COMMAND} run -- {} device:101F:4", program("ask"))).exited(7);
    shell(&setup, &flags, &format!("{faulty}; exit 3")).exited(3);
    shell(&setup, &flags, &format!("{} device:1002:8", program("ask"))).succeeded();
    shell(&setup, &["--error-exitcode", "7", "--mute", "app-*"], &faulty).succeeded();
    assert_eq!(shell(&setup, &flags, "kill -SEGV $$").status.signal(), Some(libc::SIGSEGV));
    assert_has(&setup.clguard(&["run", "--", "./absent"]).exited(127).stderr, &["cannot run `./absent`"]);
}

#[test]
fn existing_layers_and_preloads_are_kept() {
    let setup = on(&[]).env("LD_PRELOAD", "libm.so.6").env("OPENCL_LAYERS", "/other.so");
    let preloads = shell(&setup, &["--mode", "preload"], "echo $LD_PRELOAD").stdout;
    let library = preloads.trim().strip_prefix("libm.so.6:").unwrap();
    assert!(library.ends_with("/libclguard.so"));
    assert_eq!(
        shell(&setup, &[], "echo $OPENCL_LAYERS $LD_PRELOAD").lines(),
        [format!("{library}:/other.so libm.so.6")]
    );
}

#[test]
fn with_jsonl_every_line_of_stderr_is_an_object() {
    let outcome = shell(
        &on(&[Pocl]),
        &["--trace", "--log-format", "jsonl"],
        &format!("{} device:102F:999", program("ask")),
    );
    let records = json_lines(&outcome.stderr);
    let call = records.iter().find(|record| record["query"] == "CL_DEVICE_VERSION").unwrap();
    for field in
        ["kind", "pid", "thread", "function", "object", "size", "size_ret", "status", "value", "driver_value"]
    {
        assert!(!call[field].is_null(), "{field}");
    }
    assert_eq!(records.last().unwrap()["queries"], 1);
}

#[test]
fn a_flag_beats_a_variable_which_beats_a_file() {
    let version = |setup: &Setup, flags: &[&str]| {
        shell(setup, flags, &format!("cd /; {} by-position", program("habits"))).stdout[..3].to_owned()
    };
    let setup = on(&[Pocl]).env("CLGUARD_CONFIG", "config.toml");
    setup.write("config.toml", "\u{feff}# As Notepad saves it.\r\nmax-version = 1.0\r\nlog-file = 'own-%p.log'\r\nlog = ' INFO '\r\n");
    assert_eq!(version(&setup, &[]), "1.0");
    assert!(
        files_under(setup.folder.path())
            .iter()
            .any(|path| path.extension().is_some_and(|extension| extension == "log")
                && !path.ends_with("own-%p.log"))
    );
    let setup = setup.set("max-version", " 1.1 ");
    assert_eq!(version(&setup, &[]), "1.1");
    assert_eq!(version(&setup, &["--max-version", "3.0"]), "3.0");
}

#[test]
fn a_config_file_reads_the_same_however_it_was_saved() {
    let text = "max-version = '1.1'\nhide-extensions = ['cl_khr_fp64', 'cl_khr_spir']\n";
    let utf_16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.into(), utf_16, text.replace('\n', "\r").into(), format!("```toml\n{text}```").into()]
    {
        let setup = on(&[]);
        let outcome = shell(&setup, &["--config", &setup.write("config.toml", saved)], "true");
        assert_has(&outcome.stderr, &["clamp: max-version 1.1, hide-extensions cl_khr_fp64,cl_khr_spir"]);
    }
}

#[test]
fn a_switch_takes_its_value_but_not_the_application() {
    let outcome = on(&[]).clguard(&[
        "run",
        "--clamp",
        "off",
        "--guard",
        "OFF",
        "--enforce",
        "printenv",
        "CLGUARD_GUARD",
        "CLGUARD_ENFORCE",
    ]);
    assert_eq!(outcome.lines(), ["OFF", "on"]);
    assert_eq!(on(&[]).clguard(&["run", "--trace", "echo", "--repair", "on"]).lines(), ["--repair on"]);
}

#[test]
fn a_bad_setting_stops_the_command_and_names_what_is_valid() {
    let refusal = |setup: Setup, flags: &[&str]| {
        let outcome = shell(&setup, flags, "echo ran").exited(2);
        assert_eq!(outcome.stdout, "");
        outcome.stderr
    };
    assert_has(&refusal(on(&[]), &["--clamp", "maybe"]), &["clamp", "`maybe`", "angle, off"]);
    assert_has(&refusal(on(&[]), &["--guard", "maybe"]), &["guard", "`maybe`", "on, off"]);
    assert_has(&refusal(on(&[]).set("max-version", "12"), &[]), &["CLGUARD_MAX_VERSION", "`12`", "X.Y"]);
    assert_has(&refusal(on(&[]).set("max-verison", "1.2"), &[]), &["did you mean CLGUARD_MAX_VERSION?"]);
    let setup = on(&[]);
    setup.write("config.toml", "enfroce = true\n");
    assert_has(&refusal(setup, &["--config", "config.toml"]), &["did you mean enforce?"]);
}
