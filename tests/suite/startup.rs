//! The first calls: platforms and devices are learnt once, and no earlier than they are needed.

use crate::harness::*;

#[test]
fn threads_may_make_their_first_call_at_once() {
    for mode in MODES {
        // The second setting has the devices learnt outside the host's own lock.
        for (key, value) in [("clamp", "angle"), ("devices", "cpu")] {
            let setup = on(&[Pocl]).attach(mode).set(key, value);
            for _ in 0..8 {
                let outcome = setup.run("startup", &["race"]).succeeded();
                assert_eq!(
                    outcome.lines(),
                    ["OpenCL 1.2", "OpenCL 1.2", "OpenCL 1.2", "survived"],
                    "{mode:?}"
                );
            }
        }
    }
}

#[test]
fn a_program_may_list_platforms_and_then_fork() {
    for mode in MODES {
        for (clamp, version) in [("angle", "OpenCL 1.2"), ("off", "OpenCL 3.0")] {
            let setup = on(&[Pocl]).attach(mode).set("clamp", clamp).set("log", "info");
            let outcome = setup.run("startup", &["list-then-fork"]).succeeded();
            assert_eq!(outcome.lines(), [version, "survived"], "{mode:?}");
            assert_eq!(outcome.calls("CL_PLATFORM_NAME")[0]["object"], "platform#0");
        }
    }
}

#[test]
fn pyopencl_may_list_platforms_and_then_start_workers() {
    let script = format!("{ROOT}/tests/clients/workers.py");
    for mode in RUN_MODES {
        let outcome = on(&[Pocl]).clguard(&["run", "--mode", mode, "--", "/usr/bin/python3", &script]);
        assert_eq!(outcome.succeeded().lines(), ["OpenCL 1.2"; 3], "{mode}");
    }
}

#[test]
fn under_a_version_cap_a_platform_gives_its_version_before_a_fork() {
    let script = format!("{ROOT}/tests/clients/workers.py");
    let outcome = on(&[Pocl]).clguard(&["run", "--max-version", "1.1", "--", "/usr/bin/python3", &script]);
    assert_eq!(outcome.succeeded().lines(), ["OpenCL 1.1"; 3]);
}

#[test]
fn several_unsorted_platforms_go_by_address_until_their_devices_are_known() {
    for mode in MODES {
        let setup = on(&[Clover, Pocl]).attach(mode).env("OCL_ICD_PLATFORM_SORT", "none").set("log", "info");
        let outcome = setup.run("startup", &["list-then-fork"]).succeeded();
        let names = outcome.calls("CL_PLATFORM_NAME");
        let pocl = names.iter().find(|call| call["value"] == "Portable Computing Language").unwrap();
        let early_name = pocl["object"].as_str().unwrap();
        assert!(early_name.starts_with("platform#0x"), "{early_name}");
        assert_has(&outcome.messages(), &[&format!("{early_name} is platform#0 from here on")]);
    }
}

#[test]
fn a_listed_platform_stays_when_the_clamp_drops_its_devices() {
    for mode in MODES {
        let setup = on(&[Faulty]).faults("1010:error:-30").attach(mode);
        let listing = setup.run("clinfo", &["--list"]).succeeded();
        assert_eq!(listing.lines(), ["Platform #0: Portable Computing Language"], "{mode:?}");
        assert_has(&listing.messages(), &["dropped by clamp=angle: CL_DEVICE_MAX_MEM_ALLOC_SIZE fails"]);
        assert_eq!(setup.set("hide-empty-platforms", "on").run("clinfo", &["--list"]).stdout, "");
    }
}

#[test]
fn reloading_the_loader_leaks_nothing_of_ours() {
    let growth = |setup: Setup| -> i64 {
        setup.env("USE_GLOBAL_SCOPE", "1").run("reload", &["heap"]).succeeded().lines()[0].parse().unwrap()
    };
    let bare = growth(on(&[Pocl]));
    for mode in MODES {
        // ocl-icd itself leaks each layer's dispatch table, of 1.4 kB.
        let attached = growth(on(&[Pocl]).attach(mode));
        assert!(attached < bare + 2000, "{mode:?}: {attached} bytes, and {bare} without us");
    }
}
