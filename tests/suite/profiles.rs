//! Profiles on live drivers. `src/profile/tests` covers the format and the dump readers.

use crate::harness::*;

const GPU: &str = r#"format = 1
CL_PLATFORM_NAME = "Acme OpenCL"
CL_DEVICE_NAME = "Anvil 9000"
CL_DEVICE_TYPE = "gpu"
CL_DEVICE_VENDOR_ID = 0x10DE
CL_DEVICE_VERSION = "OpenCL 1.2 Acme"
CL_DEVICE_MAX_WORK_GROUP_SIZE = 256
CL_KERNEL_WORK_GROUP_SIZE = 128
CL_DEVICE_MAX_COMPUTE_UNITS = 100000
CL_DEVICE_MAX_SAMPLERS = { error = "CL_OUT_OF_RESOURCES" }
"#;

fn as_gpu(drivers: &[Driver], mode: Mode) -> Setup {
    let setup = on(drivers).attach(mode).set("profile", "gpu.toml");
    setup.write("gpu.toml", GPU);
    setup
}

#[test]
fn a_gpu_profile_is_found_as_a_gpu_on_one_device() {
    for (mode, profile_mode) in MODES.into_iter().flat_map(|mode| [(mode, "restrict"), (mode, "exact")]) {
        let setup = as_gpu(&[Pocl, Rusticl], mode).two_devices().set("profile-mode", profile_mode);
        let expected = [
            "platforms: Acme\nall: Anvil\ncpu: error -1, count 0\ngpu: Anvil\n",
            "null properties: Anvil\ngpu context: Anvil\n",
        ];
        assert_has(&setup.run("discover", &["gpu"]).stdout, &expected);
        assert_eq!(
            setup.ask("device:1001:4 work-group:11B0:8").lines(),
            ["0 4 de100000", "0 8 8000000000000000"]
        );
    }
}

#[test]
fn restrict_takes_the_stricter_limit_and_exact_the_profiles_own() {
    let queries = "device:1004:8 device:1002:4 device:1018:4";
    let (real, restricted) = (on(&[Pocl]).ask(queries), as_gpu(&[Pocl], Layer).ask(queries));
    assert_eq!(restricted.lines(), ["0 8 0001000000000000", real.lines()[1], real.lines()[2]]);
    assert_eq!(restricted.messages().matches("exceeds the hardware").count(), 1);
    assert_has(&restricted.messages(), &["CL_DEVICE_MAX_COMPUTE_UNITS 100000"]);
    let exact = as_gpu(&[Pocl], Layer).set("profile-mode", "exact").ask(queries);
    assert_eq!(
        (exact.lines(), exact.rules()),
        (vec!["0 8 0001000000000000", "0 4 a0860100", "-5 0 aaaaaaaa"], vec![])
    );
    let overridden = as_gpu(&[Pocl], Layer).set("set", "cl_device_max_work_group_size=64");
    assert_eq!(overridden.ask("device:1004:8 work-group:11B0:8").lines(), ["0 8 4000000000000000"; 2]);
}

#[test]
fn what_an_exact_profile_does_not_state_is_not_reproducible() {
    let setup = on(&[Pocl])
        .attach(Layer)
        .set("profile-mode", "exact")
        .set("set", "CL_DEVICE_EXTENSIONS=cl_nv_device_attribute_query");
    let outcome = setup.ask("device:4003:4");
    assert_eq!(outcome.rules(), ["driver-below-profile"]);
    outcome.finding("driver-below-profile", "note", &["does not state"]);
}

#[test]
fn a_bare_version_number_keeps_the_drivers_text() {
    assert!(
        on(&[Pocl]).attach(Layer).set("profile", "minimum-1.2").clinfo()("CL_PLATFORM_VERSION")
            .starts_with("OpenCL 1.2 PoCL")
    );
}

#[test]
fn the_summary_names_the_device_that_carries_it() {
    let setup = on(&[Pocl, Rusticl]);
    let outcome = setup.clguard(&[
        "run",
        "--profile",
        &setup.write("gpu.toml", GPU),
        "--devices",
        "rusticl",
        "--",
        "clinfo",
        "-l",
    ]);
    assert_has(&outcome.stdout, &["Anvil 9000"]);
    assert_has(&outcome.stderr, &["carried by device 1:0 (llvmpipe"]);
}

#[test]
fn a_dump_of_another_driver_can_be_piped_in_and_is_answered_exactly() {
    let setup = on(&[Pocl]);
    let dump = on(&[Oclgrind]).run("clinfo", &["--raw"]).stdout;
    setup.write("dump", &dump);
    let script =
        format!("cat dump | {COMMAND} run --profile /dev/stdin --profile-mode exact -- clinfo --raw");
    let shown = setup.run("sh", &["-c", &script]).succeeded().stdout;
    let device_lines = |text: &str| -> Vec<String> {
        let lines = text.lines().filter(|line| line.contains("  CL_DEVICE_"));
        lines.map(|line| line.split_whitespace().skip(1).collect::<Vec<_>>().join(" ")).collect()
    };
    assert!(device_lines(&dump).len() > 60);
    assert_eq!(device_lines(&shown), device_lines(&dump));
}

/// Columns of text cannot show the spaces at a string's ends.
fn unpadded(value: &toml::Value) -> toml::Value {
    match value {
        toml::Value::String(text) => text.trim().into(),
        toml::Value::Array(items) => {
            items.iter().filter(|item| item.as_str() != Some("")).cloned().collect::<Vec<_>>().into()
        }
        other => other.clone(),
    }
}

#[test]
fn imports_of_clinfos_three_formats_agree_with_a_capture() {
    for driver in REAL_DRIVERS {
        let setup = on(&[driver]);
        let table =
            |arguments: &[&str]| setup.clguard(arguments).succeeded().stdout.parse::<toml::Table>().unwrap();
        let captured = table(&["profile", "capture"]);
        for layout in ["--human", "--raw", "--json"] {
            setup.write("dump", setup.run("clinfo", &[layout]).stdout);
            let imported = table(&["profile", "import", "dump"]);
            let shared: Vec<&String> = imported.keys().filter(|key| captured.contains_key(*key)).collect();
            assert!(shared.len() > 70, "{driver:?} {layout}: {}", shared.len());
            for key in shared {
                assert_eq!(unpadded(&imported[key]), unpadded(&captured[key]), "{driver:?} {layout} {key}");
            }
        }
    }
}

#[test]
fn a_capture_has_no_uuid_unless_asked() {
    let setup = on(&[Faulty]).faults("1030:append: cl_khr_device_uuid|106A:text:0123456789abcde");
    assert!(!setup.clguard(&["profile", "capture"]).succeeded().stdout.contains("UUID ="));
    assert_has(&setup.clguard(&["profile", "capture", "--uuids"]).stdout, &["CL_DEVICE_UUID = \"3031"]);
}

#[test]
fn import_diff_intersect_and_audit_need_no_driver() {
    let (setup, dump) = (on(&[]), format!("{ROOT}/tests/data/profiles/pocl-rusticl.txt"));
    assert_has(
        &setup.clguard(&["profile", "import", &dump, "-o", "a.toml"]).succeeded().stderr,
        &["`--device` chooses another"],
    );
    setup.clguard(&["profile", "import", &dump, "--device", "llvmpipe", "-o", "b.toml"]).succeeded();
    assert_has(
        &setup.clguard(&["profile", "diff", "a.toml", "b.toml"]).succeeded().stdout,
        &["CL_DEVICE_MAX_WORK_GROUP_SIZE", "cl_khr_fp64"],
    );
    assert!(
        !setup
            .clguard(&["profile", "intersect", "a.toml", "b.toml"])
            .succeeded()
            .stdout
            .contains("cl_khr_fp64")
    );
    setup.audit(&[&format!("{ROOT}/tests/data/profiles/oclgrind.txt")]).exited(1).finding(
        "driver-below-minimum",
        "error",
        &["PRINTF"],
    );
    for built_in in ["minimum-1.2", "minimum-3.0", "minimum-1.2-embedded", "minimum-3.0-embedded"] {
        assert_eq!(setup.audit(&[built_in]).succeeded().rules(), [""; 0]);
    }

    let before = std::fs::read(setup.path("a.toml")).unwrap();
    assert_has(
        &setup
            .clguard(&["profile", "import", &setup.write("junk", "hello\n"), "-o", "a.toml"])
            .exited(2)
            .stderr,
        &["no device"],
    );
    assert_eq!(std::fs::read(setup.path("a.toml")).unwrap(), before);
    let noisy = std::fs::read_to_string(&dump).unwrap().replacen(
        "  Device Vendor ID",
        "  Mystery line                                    7\n  Device Vendor ID",
        1,
    );
    assert_has(
        &setup.clguard(&["profile", "import", "-v", &setup.write("noisy", noisy)]).stderr,
        &["1 line was not understood", "Mystery line"],
    );
}
