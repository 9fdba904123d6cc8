//! The files that `clguard run` gives its descendants: whoever they become, however long they
//! live, and whatever TMPDIR is like.

use crate::harness::*;
use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;

fn set_mode(path: &str, mode: u32) {
    fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

/// Runs `script` as root, in a mount namespace of its own.
fn as_root(setup: &Setup, script: &str) -> Outcome {
    // SAFETY: this only reads.
    let is_root = unsafe { libc::geteuid() } == 0;
    let isolated = ["unshare", "--mount", "sh", "-c", &format!("echo isolated >&2; {script}")];
    let outcome = match is_root {
        true => setup.run(isolated[0], &isolated[1..]),
        false => setup.run("sudo", &[&["--non-interactive", "--preserve-env"][..], &isolated].concat()),
    };
    assert!(outcome.stderr.contains("isolated"), "run as root, or with sudo: {}", outcome.stderr);
    outcome
}

fn remount(folder: &str, option: &str) -> String {
    format!("mount --bind {folder} {folder}; mount -o remount,bind,{option} {folder}")
}

/// No list of libraries can hold its path, so the command needs a copy, as of the one that it carries.
fn with_library_to_copy() -> Setup {
    let setup = on(&[Pocl]);
    let path = setup.path("lib clguard.so");
    fs::copy(library(), &path).unwrap();
    setup.env("CLGUARD_LIBRARY", &path)
}

/// With a store of its own, which goes with the namespace.
fn with_own_store(setup: Setup) -> (Setup, &'static str) {
    set_mode(&setup.path(""), 0o755);
    fs::create_dir(setup.path("cache")).unwrap();
    let cache = setup.path("cache");
    (setup.env("XDG_CACHE_HOME", &cache), "mount -t tmpfs tmpfs cache")
}

#[test]
fn a_daemon_that_outlives_run_keeps_opencl_and_its_view() {
    for mode in RUN_MODES {
        let (setup, client) = (on(&[Pocl]), program("descendant"));
        let arguments = ["run", "--mode", mode, "--profile", "minimum-3.0", "--", &client, "daemon"];
        let mut command = setup.command(COMMAND, &arguments);
        let mut run =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let daemon_waits_for_this = run.stdin.take();
        assert!(run.wait().unwrap().success());
        drop(daemon_waits_for_this);
        let (mut stdout, mut stderr) = (String::new(), String::new());
        run.stdout.unwrap().read_to_string(&mut stdout).unwrap();
        run.stderr.unwrap().read_to_string(&mut stderr).unwrap();
        assert_eq!(stdout, "OpenCL 3.0\n", "{mode}: {stderr}");
        assert_has(
            &stderr,
            &["error[app-buffer-too-small]", "errors do not count in its summary or exit code"],
        );
    }
}

#[test]
fn a_child_that_drops_root_is_checked_and_counted() {
    for mode in RUN_MODES {
        let (setup, mount_store) = with_own_store(on(&[Pocl]));
        fs::create_dir(setup.path("private")).unwrap();
        set_mode(&setup.path("private"), 0o700);
        fs::copy(library(), setup.path("private/libclguard.so")).unwrap();
        let flags =
            format!("--mode {mode} --profile minimum-3.0 --library private/libclguard.so --error-exitcode 7");
        let run = format!(
            "TMPDIR=$PWD/private XDG_CACHE_HOME=$PWD/cache/not/yet {COMMAND} run {flags} -- env POCL_CACHE_DIR=$PWD/cache/pocl {} nobody",
            program("descendant")
        );
        let outcome = as_root(&setup, &format!("{mount_store}; umask 077; {run}")).exited(7);
        assert_eq!(outcome.lines(), ["OpenCL 3.0"], "{mode}");
    }
}

#[test]
fn other_users_cannot_find_the_counters_and_they_are_removed() {
    let (setup, mount_store) = with_own_store(on(&[Pocl]));
    let stranger = "setpriv --reuid 65534 --regid 65534 --clear-groups find cache -type f";
    let inside = format!("echo \\$CLGUARD_RUN_FOLDER; {stranger}; true");
    let run = format!("TMPDIR=$PWD/cache {COMMAND} run --profile minimum-1.2 -- sh -c \"{inside}\"");
    let outcome = as_root(&setup, &format!("{mount_store}; {run}; {run}; ls cache")).succeeded();
    let [first, second, "clguard-0"] = outcome.lines()[..] else { panic!("{outcome:?}") };
    assert_ne!(Path::new(first).file_name(), Path::new(second).file_name());
}

#[test]
fn a_store_that_others_can_write_to_is_not_used() {
    let (setup, mount_store) = with_own_store(on(&[Pocl]));
    for plant in ["mkdir -m 777 cache/clguard-0", "install -d -o 65534 cache/clguard-0"] {
        let run = format!("TMPDIR=$PWD/vendors {COMMAND} run -- printenv OCL_ICD_VENDORS");
        let outcome =
            as_root(&setup, &format!("{mount_store}; mount -t tmpfs tmpfs vendors; {plant}; {run}"));
        assert!(outcome.stdout.starts_with(&setup.path("vendors/clguard-0/")), "{outcome:?}");
    }
}

#[test]
fn a_tmpdir_that_is_noexec_full_or_read_only_is_no_obstacle() {
    for options in ["noexec", "size=4k", "ro"] {
        for mode in RUN_MODES {
            let setup = with_library_to_copy();
            fs::create_dir(setup.path("bad")).unwrap();
            // The copy then goes to /var/tmp, and ends with the namespace.
            let steps = [remount("/tmp", "ro"), "cd $PWD; mount -t tmpfs tmpfs /var/tmp".into()].join("; ");
            let mount = format!("{steps}; mount -t tmpfs -o {options} tmpfs bad");
            let bad_places = "TMPDIR=$PWD/bad XDG_CACHE_HOME=$PWD/bad";
            let flags = format!("--mode {mode} --error-exitcode 7");
            let client = format!("env XDG_CACHE_HOME=/var/tmp TMPDIR=/var/tmp {}", program("descendant"));
            let outcome =
                as_root(&setup, &format!("{mount}; {bad_places} {COMMAND} run {flags} -- {client}"));
            assert_eq!(outcome.exited(7).lines(), ["OpenCL 1.2"], "{options} {mode}");
        }
    }
}

#[test]
fn with_no_usable_folder_the_cause_is_named() {
    for (option, cause) in
        [("noexec", "/var/tmp: it is mounted noexec"), ("ro", "/var/tmp: Read-only file system")]
    {
        let setup = with_library_to_copy();
        let restrict = remount("$folder", option);
        let run = format!("XDG_CACHE_HOME=/tmp {COMMAND} run -- echo ran");
        let script =
            format!("unset TMPDIR; for folder in /tmp /var/tmp /dev/shm; do {restrict}; done; {run}");
        let outcome = as_root(&setup, &script).exited(2);
        assert_eq!(outcome.stdout, "");
        assert_has(&outcome.stderr, &["no folder can take a copy of the library", cause]);
    }
}
