//! `clguard install`, `uninstall` and `doctor`.

use crate::harness::*;
use std::os::unix::process::ExitStatusExt;

fn tree(setup: &Setup) -> Vec<(std::path::PathBuf, Option<u64>)> {
    let size = |path: &std::path::Path| path.is_file().then(|| path.metadata().unwrap().len());
    files_under(setup.folder.path()).into_iter().map(|path| (path.clone(), size(&path))).collect()
}

fn register(setup: &Setup, command: &str, more: &[&str]) -> Outcome {
    setup.clguard(&[&[command, "--prefix", "my prefix", "--library", &library()], more].concat())
}

#[test]
fn the_printed_variables_activate_it_and_the_system_file_is_read() {
    for mode in ["layer", "icd"] {
        let setup = on(&[Pocl]);
        let printed = register(&setup, "install", &["--mode", mode]).succeeded().stdout;
        setup.write("my prefix/etc/clguard/config.toml", "max-version = '1.1'");
        let exports: Vec<&str> = printed.lines().filter(|line| line.starts_with("  ")).collect();
        let script = format!("{}\n{} by-position", exports.join("\n"), program("habits"));
        assert!(setup.run("sh", &["-c", &script]).stdout.starts_with("1.1 "), "{script}");
        let doctor = setup.run("sh", &["-c", &format!("{script}; {COMMAND} doctor")]).stdout;
        assert_has(&doctor, &["my prefix/lib/clguard/libclguard.so, by ", "clamp in force: max-version 1.1"]);
    }
}

#[test]
fn both_can_be_run_twice_and_leave_the_tree_as_it_was() {
    let setup = on(&[Pocl]);
    std::fs::create_dir_all(setup.path("my prefix/etc/OpenCL/vendors")).unwrap();
    setup.write("my prefix/etc/OpenCL/vendors/vendor.icd", "libvendor.so");
    let before = tree(&setup);
    assert_has(
        &register(&setup, "install", &["--dry-run"]).succeeded().stdout,
        &["would write", "clguard.lay"],
    );
    assert_eq!(tree(&setup), before);
    for mode in ["layer", "icd", "layer", "icd"] {
        register(&setup, "install", &["--mode", mode]).succeeded();
    }
    let installed = tree(&setup);
    register(&setup, "uninstall", &["--dry-run"]).succeeded();
    assert_eq!(tree(&setup), installed);
    register(&setup, "uninstall", &["--mode", "layer"]).succeeded();
    assert!(tree(&setup).iter().any(|(path, _)| path.ends_with("libclguard.so")), "the ICD still needs it");
    for _ in 0..2 {
        register(&setup, "uninstall", &[]).succeeded();
        assert_eq!(tree(&setup), before);
    }
}

/// The limit on a file's size kills `install` in the middle of writing the library.
fn interrupt_install(setup: &Setup) {
    let script = format!("ulimit -c 0; ulimit -f 64; exec {COMMAND} install --prefix 'my prefix'");
    assert_eq!(setup.run("sh", &["-c", &script]).status.signal(), Some(libc::SIGXFSZ));
}

#[test]
fn what_an_interrupted_install_leaves_is_removed_by_either_command() {
    let setup = on(&[]);
    let before = tree(&setup);
    register(&setup, "install", &[]).succeeded();
    let installed = tree(&setup);
    register(&setup, "uninstall", &[]).succeeded();

    interrupt_install(&setup);
    register(&setup, "uninstall", &[]).succeeded();
    assert_eq!(tree(&setup), before);

    interrupt_install(&setup);
    register(&setup, "install", &[]).succeeded();
    assert_eq!(tree(&setup), installed);
}

#[test]
fn an_older_releases_partial_file_goes_only_from_a_folder_that_install_made() {
    let setup = on(&[]);
    std::fs::create_dir_all(setup.path("my prefix/etc/OpenCL/layers")).unwrap();
    setup.write("my prefix/etc/OpenCL/layers/.tmpAbC123", "another program's");
    let before = tree(&setup);
    register(&setup, "install", &[]).succeeded();
    setup.write("my prefix/lib/clguard/.tmpXyZ789", "half a library");
    register(&setup, "uninstall", &[]).succeeded();
    assert_eq!(tree(&setup), before);
}

#[test]
fn an_upgrade_never_changes_the_file_that_programs_have_mapped() {
    let setup = on(&[]);
    register(&setup, "install", &[]).succeeded();
    let installed = setup.write("my prefix/lib/clguard/libclguard.so", "an older release");
    std::fs::hard_link(&installed, setup.path("in use")).unwrap();
    register(&setup, "install", &[]).succeeded();
    assert_eq!(std::fs::read(setup.path("in use")).unwrap(), b"an older release");
    assert!(std::fs::read(installed).unwrap() == std::fs::read(library()).unwrap());
}

#[test]
fn a_file_that_is_not_ours_is_left_alone() {
    let setup = on(&[]);
    std::fs::create_dir_all(setup.path("my prefix/etc/OpenCL/layers")).unwrap();
    setup.write("my prefix/etc/OpenCL/layers/clguard.lay", "/theirs.so");
    let before = tree(&setup);
    assert_has(&register(&setup, "install", &[]).exited(2).stderr, &["clguard.lay", "left alone"]);
    register(&setup, "uninstall", &[]).succeeded();
    assert_eq!(tree(&setup), before);
}

#[test]
fn install_warns_exactly_when_the_loader_would_ignore_it() {
    let setup = on(&[Pocl]);
    let warned = register(&setup, "install", &[]).stderr.contains("ignores .lay files");
    let layers = setup.path("my prefix/etc/OpenCL/layers");
    assert_eq!(
        warned,
        setup.env("OPENCL_LAYER_PATH", &layers).run("habits", &["by-position"]).stdout.starts_with("3.0")
    );
}

#[test]
fn doctor_reports_on_everything_despite_a_driver_that_crashes() {
    let setup = on(&[Faulty, Rusticl]).faults("load:crash").set("order", "best");
    setup.write("vendors/missing.icd", "libnowhere.so");
    setup.write("vendors/windows.icd", Clover.library() + "\r\n");
    assert_has(
        &setup.clguard(&["doctor", "--clamp", "off"]).exited(1).stdout,
        &[
            "libOpenCL.so.1: ocl-icd",
            "layers: yes",
            "faulty_icd.so: does not load: in clIcdGetPlatformIDsKHR, the process was killed by SIGSEGV",
            "libnowhere.so: cannot open",
            "so loaders skip it",
            "0:0  llvmpipe",
            "RUSTICL_ENABLE=llvmpipe",
            "order = best (from CLGUARD_ORDER)",
            "clamp = off (from a flag)",
            "layer: does not work: a client was killed by SIGSEGV",
        ],
    );
    assert_has(
        &on(&[Pocl]).clguard(&["doctor"]).succeeded().stdout,
        &["layer: works", "preload: works", "icd: works"],
    );
}
