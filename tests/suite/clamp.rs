//! The view is coherent through the real library. `src/view/tests.rs` has the property tests.

use crate::harness::*;

#[test]
fn sizes_errors_and_sub_devices_follow_the_rewritten_answer() {
    for mode in MODES {
        let setup = on(&[Pocl]).attach(mode).set("log", "info");
        let whole = setup.ask("device:1030 sub-device:1030 sub-device:102F");
        let list = text_of(whole.lines()[0]);
        assert_eq!(whole.lines()[1], whole.lines()[0]);
        assert!(text_of(whole.lines()[2]).starts_with("OpenCL 1.2 PoCL"));
        let call = whole.calls("CL_DEVICE_EXTENSIONS")[1];
        assert_eq!((&call["value"], &call["size_ret"]), (&list.as_str().into(), &(list.len() + 1).into()));
        assert_has(call["driver_value"].as_str().unwrap(), &["cl_khr_command_buffer"]);
        let short = setup.ask(&format!("device:1030:{}", list.len()));
        assert_eq!(short.lines(), ["-30 0"]);
        short.finding("app-buffer-too-small", "error", &[&format!("needs {}", list.len() + 1)]);
    }
}

#[test]
fn newer_queries_are_refused_on_every_kind_of_object() {
    let queries = "platform:906:4 device:105E:4 sub-device:105E:4 queue:1098:probe mem:1109:4 build:1185:8";
    for mode in MODES {
        let statuses = |setup: Setup| {
            setup
                .ask(queries)
                .lines()
                .iter()
                .map(|line| line.split(' ').next().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        assert_eq!(statuses(on(&[Pocl]).attach(mode).set("clamp", "off")), ["0"; 6]);
        assert_eq!(statuses(on(&[Pocl]).attach(mode)), ["-30"; 6]);
    }
}

#[test]
fn hiding_doubles_leaves_no_seam() {
    for mode in MODES {
        let shown = on(&[Pocl]).attach(mode).set("hide-extensions", "CL_KHR_FP64, cl_pocl_*").clinfo();
        assert!(
            shown("CL_DEVICE_VERSION").starts_with("OpenCL 3.0"),
            "the setting replaces the default clamp"
        );
        for list in [
            "DEVICE_EXTENSIONS",
            "DEVICE_EXTENSIONS_WITH_VERSION",
            "DEVICE_OPENCL_C_FEATURES",
            "PLATFORM_EXTENSIONS",
            "PLATFORM_EXTENSIONS_WITH_VERSION",
        ] {
            let names = shown(&format!("CL_{list}"));
            assert!(
                names.contains("cl_") && !names.contains("fp64") && !names.contains("pocl"),
                "{list}: {names}"
            );
        }
        assert_eq!(
            [shown("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE"), shown("CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE")],
            ["0", "0"]
        );
    }
    assert_eq!(
        on(&[Pocl]).attach(Layer).set("hide-extensions", "cl_khr_fp64").ask("device:1032:8").lines(),
        ["0 8 0000000000000000"]
    );
}

#[test]
fn hiding_halves_takes_their_widths_and_configuration() {
    let setup =
        on(&[Faulty]).faults("1030:append: cl_khr_fp16|1033:u64:6|1034:u32:8|103C:u32:8").attach(Layer);
    let outcome =
        setup.set("hide-extensions", "cl_khr_fp16").ask("device:1034:4 device:103C:4 device:1033:8");
    assert_eq!(outcome.lines(), ["0 4 00000000", "0 4 00000000", "-30 0 aaaaaaaaaaaaaaaa"]);
}

#[test]
fn hidden_extensions_lose_their_functions_and_formats() {
    for mode in MODES {
        let calls = ["clCreateCommandBufferKHR", "clSetContentSizeBufferPoCL", "3d-formats"];
        assert_eq!(on(&[Pocl]).attach(mode).set("clamp", "off").run("call", &calls).lines(), ["1"; 3]);
        assert_eq!(
            on(&[Pocl]).attach(mode).set("allow-extensions", "cl_khr_icd").run("call", &calls).lines(),
            ["0"; 3]
        );
    }
}

#[test]
fn a_dishonest_version_falls_and_a_required_extension_stays() {
    let outcome = on(&[Pocl])
        .attach(Layer)
        .set("max-version", "2.0")
        .set("hide-extensions", "*atomics")
        .run("habits", &["by-position"]);
    assert_has(&outcome.stdout, &["1.2 ", "cl_khr_global_int32_base_atomics"]);
    assert!(!outcome.stdout.contains("int64_base_atomics"));
    assert_has(
        &outcome.messages(),
        &["cannot honestly be OpenCL 2.0", "pipes", "requires cl_khr_global_int32_base_atomics"],
    );
    let combined = on(&[Pocl]).attach(Layer).set("clamp", "angle").set("max-version", "1.1").clinfo();
    assert!(combined("CL_DEVICE_OPENCL_C_VERSION").starts_with("OpenCL C 1.1 "));
    assert!(!combined("CL_DEVICE_EXTENSIONS").contains("spir"));
    assert!(
        on(&[Oclgrind]).attach(Layer).set("max-version", "3.0").clinfo()("CL_DEVICE_VERSION")
            .starts_with("OpenCL 1.2 ")
    );
}

#[test]
fn a_misspelt_extension_is_warned_of() {
    let outcome = on(&[Pocl]).attach(Layer).set("hide-extensions", "cl_khr_fp46").ask("device:102F");
    assert_has(&outcome.messages(), &["`cl_khr_fp46` matches no extension", "did you mean cl_khr_fp64?"]);
}

#[test]
fn global_memory_is_lowered_to_what_1_2_allows() {
    let setup = on(&[Faulty]).faults("101F:u64:0x400000000|1010:u64:0x80000000").attach(Layer);
    assert_eq!(setup.clinfo()("CL_DEVICE_GLOBAL_MEM_SIZE"), (8_u64 << 30).to_string());
}

#[test]
fn angle_adds_two_extensions_for_cuda_and_says_so() {
    let outcome = on(&[Faulty])
        .faults("102F:text:OpenCL 3.0 CUDA")
        .attach(Layer)
        .ask("device:1030 device:102F device:104A:4");
    assert_has(&text_of(outcome.lines()[0]), &["cl_khr_depth_images", "cl_khr_image2d_from_buffer"]);
    assert_eq!(text_of(outcome.lines()[1]), "OpenCL 1.2 CUDA", "no text is added to a version");
    assert_eq!(outcome.lines()[2], "0 4 80000000", "applications divide by the pitch alignment");
    assert_has(&outcome.messages(), &["adds cl_khr_depth_images and cl_khr_image2d_from_buffer"]);
}

#[test]
fn angle_drops_what_angle_drops_and_says_why() {
    for (faults, reason) in [
        ("1005:length:16", "CL_DEVICE_MAX_WORK_ITEM_SIZES"),
        ("102F:text:sdk-1.5.0-RC1", "does not parse"),
        ("1046:u32:0", "no multiple of its element"),
        ("1010:error:-30", "CL_DEVICE_MAX_MEM_ALLOC_SIZE fails"),
        ("1000:u64:16", "custom device"),
        ("903:text:", "CL_PLATFORM_VENDOR is empty"),
        ("902:text:ANGLE Platform", "ANGLE itself"),
    ] {
        let outcome = on(&[Faulty, Rusticl]).faults(faults).attach(Layer).run("discover", &[]);
        assert_eq!(outcome.lines()[0], "platforms: rusticl", "{faults}");
        assert_has(&outcome.messages(), &["dropped by clamp=angle", reason]);
    }
}

#[test]
fn no_version_is_guessed_and_a_bare_one_is_understood() {
    let version = |text: &str| {
        text_of(faulty(&format!("102F:text:{text}")).set("max-version", "1.1").ask("device:102F").lines()[0])
    };
    assert_eq!(version("sdk-1.5.0-RC1"), "sdk-1.5.0-RC1");
    assert_eq!(version("OpenCL 1.2"), "OpenCL 1.1");
}

#[test]
fn an_audit_of_the_view_finds_nothing_new() {
    for driver in REAL_DRIVERS {
        let setup = on(&[driver]);
        setup.audit(&["--write-baseline", "known"]).succeeded();
        let least =
            if driver == Oclgrind { "--profile=minimum-1.2-embedded" } else { "--profile=minimum-3.0" };
        for clamp in [
            "--clamp=angle",
            "--max-version=1.1",
            "--max-version=1.0",
            "--allow-extensions=cl_khr_icd",
            "--profile=minimum-1.2",
            least,
        ] {
            // Oclgrind answers one query from uninitialised memory.
            let outcome = setup.audit(&[clamp, "--baseline", "known", "--mute", "*:CL_PROGRAM_BINARY_TYPE"]);
            let new: Vec<_> =
                outcome.of_kind("finding").into_iter().filter(|finding| finding["known"] == false).collect();
            assert!(new.is_empty(), "{driver:?} {clamp}: {new:#?}");
            assert!(outcome.of_kind("summary")[0]["calls"].as_u64() > Some(1000));
        }
    }
}
