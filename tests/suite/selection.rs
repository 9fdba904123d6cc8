//! Which devices an application sees, through every way of finding one.

use crate::harness::*;

fn discover(setup: Setup) -> Outcome {
    setup.run("discover", &[]).succeeded()
}

#[test]
fn a_choice_and_an_order_hold_through_every_way() {
    for mode in MODES {
        for (setting, value, all) in [
            ("devices", "Pthread,basic", "pthread basic"),
            ("devices", "basic, pthread", "basic pthread"),
            ("hide-devices", "basic,rusticl", "pthread"),
        ] {
            let first = all.split(' ').next().unwrap();
            let expected = format!(
                "platforms: Portable\nall: {all}\ncpu: {all}\ngpu: error -1, count 0\ndefault: {first}\nnull platform: {all}\n\
                 context: {all}\ndefault context: {first}\nnull properties: {all}\n"
            );
            assert_eq!(
                discover(on(&[Pocl, Rusticl]).two_devices().attach(mode).set(setting, value)).stdout,
                expected,
                "{mode:?} {value}"
            );
        }
    }
}

#[test]
fn null_stands_for_the_first_visible_platform() {
    for mode in MODES {
        for (setting, value) in [
            ("hide-devices", "portable computing"),
            ("hide-devices", "PoCL"),
            ("devices", "1:0"),
            ("devices", "1"),
        ] {
            let outcome = discover(on(&[Pocl, Rusticl]).attach(mode).set(setting, value));
            assert_has(
                &outcome.stdout,
                &[
                    "platforms: rusticl\n",
                    "default: llvmpipe",
                    "null platform: llvmpipe",
                    "null properties: llvmpipe",
                ],
            );
        }
    }
}

#[test]
fn run_orders_platforms_in_every_mode() {
    for mode in ["auto", "layer", "preload", "icd"] {
        let platforms = |setting: &str| {
            let outcome = on(&[Pocl, Rusticl, Oclgrind]).clguard(&[
                "run",
                "--mode",
                mode,
                setting,
                "--",
                &program("discover"),
            ]);
            outcome.lines()[0].to_owned()
        };
        assert_eq!(
            platforms("--devices=rusticl,portable,oclgrind"),
            "platforms: rusticl Portable Oclgrind",
            "{mode}"
        );
        assert_eq!(platforms("--order=best"), "platforms: Oclgrind Portable rusticl", "{mode}");
    }
}

#[test]
fn requirements_are_judged_on_the_drivers_own_answers() {
    let platforms = |setting: &str, value: &str| {
        let outcome = discover(on(&[Pocl, Oclgrind, Clover]).attach(Layer).set(setting, value));
        outcome.lines()[0].to_owned()
    };
    assert_eq!(platforms("min-version", "3.0"), "platforms: Portable Clover");
    assert_eq!(platforms("require", "svm, fp64"), "platforms: Portable Clover");
    assert_eq!(platforms("require", "cl_khr_command_buffer"), "platforms: Portable Clover");
    assert_eq!(platforms("hide-empty-platforms", "on"), "platforms: Oclgrind Portable");
}

#[test]
fn an_empty_result_is_not_found_and_the_log_says_why() {
    for mode in MODES {
        let outcome = discover(on(&[Pocl]).attach(mode).set("devices", "geforce"));
        assert_eq!(outcome.stdout, "platforms: error -1001, count 0\n");
        assert_has(
            &outcome.messages(),
            &["`geforce` matches no device", "0:0 pthread", "no platform is left", "hidden by devices"],
        );
    }
}

#[test]
fn gl_sharing_names_only_shown_devices() {
    for mode in MODES {
        let setup = on(&[Faulty])
            .two_devices()
            .faults("gl:share|1030:append: cl_khr_gl_sharing|904:append: cl_khr_gl_sharing");
        let outcome =
            setup.attach(mode).set("clamp", "off").set("hide-devices", "basic").run("discover", &["gl"]);
        assert_eq!(outcome.lines().last(), Some(&"gl: pthread"), "{mode:?}");
    }
}

#[test]
fn list_and_info_show_what_is_real_shown_and_hidden() {
    let setup = on(&[Pocl, Rusticl, Clover]).set("require", "fp64");
    let tree = setup.clguard(&["list"]).succeeded().stdout;
    assert_has(
        &tree,
        &[
            "0:0  pthread",
            "cpu, OpenCL 3.0 (shown as 1.2), rank 1",
            "aspects: fp64 images",
            "[hidden: require: it lacks fp64]",
            "sees: 0:0\n",
        ],
    );
    let json = |arguments: &[&str]| {
        serde_json::from_str::<serde_json::Value>(&setup.clguard(arguments).succeeded().stdout).unwrap()
    };
    let list = json(&["list", "--json"]);
    let [shown, hidden] = [0, 1].map(|platform| &list["platforms"][platform]["devices"][0]);
    assert_eq!(
        [&shown["id"], &shown["version"], &shown["shown_version"], &hidden["reason"]],
        ["0:0", "3.0", "1.2", "require: it lacks fp64"]
    );
    assert_has(
        &setup.clguard(&["info", "0:0"]).stdout,
        &["4294967296 bytes (4.00 GiB)", "3.0.0  ->  shown: <CL_INVALID_VALUE>"],
    );
    let info = json(&["info", "--json", "portable"]);
    let answers = &info["platforms"][0]["devices"][0]["answers"];
    assert_eq!(
        answers["CL_DEVICE_GLOBAL_MEM_SIZE"],
        serde_json::json!({ "value": 4_u64 << 30, "unit": "bytes" })
    );
    assert!(answers["CL_DEVICE_VERSION"]["shown"].as_str().unwrap().starts_with("OpenCL 1.2"));
    for command in ["list", "info", "audit"] {
        assert_has(&on(&[]).clguard(&[command]).exited(2).stderr, &["apt install pocl-opencl-icd"]);
    }
}
