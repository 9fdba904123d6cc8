//! The three ways in behave alike, on each real driver and under real clients.

use crate::harness::*;

const ANGLE_EXTENSIONS: &str = "byte_addressable_store global_int32_base_atomics global_int32_extended_atomics \
    local_int32_base_atomics local_int32_extended_atomics 3d_image_writes depth_images image2d_from_buffer \
    extended_versioning fp64 icd int64_base_atomics int64_extended_atomics";

fn each_driver_and_mode(test: impl Fn(Driver, Mode)) {
    for (driver, mode) in REAL_DRIVERS.into_iter().flat_map(|driver| MODES.map(|mode| (driver, mode))) {
        println!("{driver:?} in {mode:?} mode");
        test(driver, mode);
    }
}

#[test]
fn without_a_clamp_the_application_gets_the_same_bytes() {
    let source = kernel("out[get_local_id(0)] = 6 * (7 + get_local_id(0));");
    each_driver_and_mode(|driver, mode| {
        let guarded = on(&[driver]).attach(mode).set("clamp", "off").set("log", "info");
        let outcome = guarded.run("clinfo", &["--raw"]).succeeded();
        assert!(outcome.of_kind("call").len() > 50);
        assert_eq!(outcome.stdout, on(&[driver]).run("clinfo", &["--raw"]).stdout);
        let untraced = guarded.set("log", "warn");
        assert_eq!(untraced.run("clinfo", &["--raw"]).stdout, outcome.stdout);
        assert_eq!(untraced.run("kernel", &[&source]).stdout, "result 42 48\n");
    });
}

#[test]
fn by_default_it_shows_1_2_and_only_angles_extensions() {
    each_driver_and_mode(|driver, mode| {
        let (real, shown) = (on(&[driver]).clinfo(), on(&[driver]).attach(mode).clinfo());
        for version in ["CL_PLATFORM_VERSION", "CL_DEVICE_VERSION"] {
            assert_eq!(shown(version), format!("OpenCL 1.2{}", &real(version)[10..]));
        }
        for list in ["CL_PLATFORM_EXTENSIONS", "CL_DEVICE_EXTENSIONS"] {
            let is_allowed =
                |name: &&str| ANGLE_EXTENSIONS.split(' ').any(|allowed| *name == format!("cl_khr_{allowed}"));
            assert_eq!(
                shown(list).split_whitespace().collect::<Vec<_>>(),
                real(list).split_whitespace().filter(is_allowed).collect::<Vec<_>>()
            );
        }
    });
}

#[test]
fn frameworks_habits_are_no_errors() {
    each_driver_and_mode(|driver, mode| {
        let setup = on(&[driver]).attach(mode);
        let [everything, by_type, by_position] = ["ask-everything", "list-by-type", "by-position"]
            .map(|habit| setup.run("habits", &[habit]).succeeded());
        assert_eq!(everything.stdout, "0 present\n");
        assert_eq!(
            everything.rules().iter().filter(|rule| **rule == "app-query-hidden").count(),
            1,
            "they are grouped"
        );
        assert!(everything.records.iter().all(|record| record["severity"] != "error"), "{everything:?}");
        assert_has(&by_type.stdout, &["context of 1"]);
        assert_has(&by_position.stdout, &["1.2 cl_khr_"]);
        assert_eq!([by_type.rules(), by_position.rules()].concat(), [""; 0]);
    });
}

#[test]
fn a_correct_client_is_blamed_for_nothing_and_its_answers_are_decoded() {
    each_driver_and_mode(|driver, mode| {
        let outcome = on(&[driver]).attach(mode).set("log", "info").run("objects", &[]).succeeded();
        assert_eq!(outcome.rules(), [""; 0]);
        for (query, value) in [
            ("CL_PLATFORM_PROFILE", "_PROFILE"),
            ("CL_DEVICE_EXECUTION_CAPABILITIES", "CL_EXEC_KERNEL"),
            ("CL_CONTEXT_NUM_DEVICES", "1"),
            ("CL_QUEUE_PROPERTIES", "CL_QUEUE_PROFILING_ENABLE"),
            ("CL_MEM_TYPE", "CL_MEM_OBJECT_BUFFER"),
            ("CL_IMAGE_FORMAT", "[CL_RGBA, CL_UNORM_INT8]"),
            ("CL_SAMPLER_FILTER_MODE", "CL_FILTER_LINEAR"),
            ("CL_PROGRAM_KERNEL_NAMES", "k"),
            ("CL_PROGRAM_BUILD_STATUS", "CL_BUILD_SUCCESS"),
            ("CL_KERNEL_FUNCTION_NAME", "k"),
            ("CL_KERNEL_ARG_ADDRESS_QUALIFIER", "CL_KERNEL_ARG_ADDRESS_GLOBAL"),
            ("CL_KERNEL_COMPILE_WORK_GROUP_SIZE", "[0, 0, 0]"),
            ("CL_EVENT_COMMAND_TYPE", "CL_COMMAND_WRITE_BUFFER"),
            ("CL_PROFILING_COMMAND_END", ""),
        ] {
            assert_has(outcome.calls(query).last().expect(query)["value"].as_str().unwrap(), &[value]);
        }
    });
}

#[test]
fn pyopencl_works() {
    each_driver_and_mode(|driver, mode| {
        let setup = on(&[driver]).attach(mode);
        let outcome = setup.run(
            "/usr/bin/python3",
            &[&format!("{ROOT}/tests/clients/cached_kernel.py"), &setup.path("cache")],
        );
        assert_has(&outcome.succeeded().stdout, &["OpenCL 1.2 "]);
    });
}

#[test]
fn hashcat_which_opens_the_loader_itself_is_reached() {
    let setup = on(&[Pocl]);
    let home = setup.path("");
    let outcome = setup.env("HOME", &home).clguard(&["run", "--", "hashcat", "-I"]).succeeded();
    assert_has(&outcome.stdout, &["OpenCL 1.2 PoCL"]);
    assert!(!outcome.stderr.contains("summary: 0 queries"));
}

#[test]
fn a_narrow_scalar_is_the_drivers_fault() {
    for mode in MODES {
        let outcome =
            on(&[Faulty]).faults("1070:u32:0").attach(mode).set("clamp", "off").ask("device:1070:8");
        assert_eq!(outcome.lines(), ["0 4 00000000aaaaaaaa"]);
        assert_eq!(outcome.rules(), ["driver-wrong-size"]);
        let finding = outcome.finding(
            "driver-wrong-size",
            "error",
            &["answered 4 bytes", "is 8", "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"],
        );
        assert_eq!(
            [&finding["blame"], &finding["object"], &finding["bytes"]],
            ["driver", "device#0", "00000000"]
        );
    }
}

#[test]
fn attached_in_several_ways_each_call_is_handled_once() {
    let combinations: [&[Mode]; 4] = [&[Layer, Preload], &[Layer, Icd], &[Preload, Icd], &MODES];
    for modes in combinations {
        let setup = modes.iter().fold(on(&[Pocl]), |setup, &mode| setup.attach(mode)).set("log", "info");
        let calls = |setup: &Setup| {
            let outcome = setup.ask("device:102F:999");
            let listings =
                outcome.of_kind("call").iter().filter(|call| call["function"] == "clGetPlatformIDs").count();
            (outcome.calls("CL_DEVICE_VERSION").len(), listings <= 1)
        };
        assert_eq!(calls(&setup), (1, true), "{modes:?}");
        let copy = setup.write("libcopy.so", std::fs::read(library()).unwrap());
        let with_copy =
            setup.env(if modes.contains(&Preload) { "LD_PRELOAD" } else { "OPENCL_LAYERS" }, &copy);
        assert_eq!(calls(&with_copy), (1, true), "{modes:?} with two copies");
    }
}

#[test]
fn icd_mode_skips_broken_vendors_itself_and_repeats() {
    let setup = on(&[Pocl, Rusticl, Oclgrind]).attach(Icd);
    setup.write("vendors/again.icd", format!("\u{feff}{}\r\n", Pocl.library()));
    setup.write("vendors/missing.icd", "libnowhere.so");
    setup.write("vendors/empty.icd", "");
    setup.write("vendors/no-driver.icd", "libm.so.6");
    setup.write("vendors/itself.icd", setup.write("librenamed.so", std::fs::read(library()).unwrap()));
    let outcome = setup.run("discover", &[]).succeeded();
    let mut platforms: Vec<&str> = outcome.lines()[0].split(' ').skip(1).collect();
    platforms.sort();
    assert_eq!(platforms, ["Oclgrind", "Portable", "rusticl"]);
    let causes = [
        "missing.icd: libnowhere.so: cannot open",
        "empty.icd: it names no library",
        "no-driver.icd: it does not export",
    ];
    assert_has(&outcome.messages(), &causes);
}

#[test]
fn icd_mode_keeps_the_loaders_order_of_platforms() {
    let setup = on(&[Pocl, Rusticl, Clover, Oclgrind]).env("OCL_ICD_PLATFORM_SORT", "none");
    let bare = setup.run("clinfo", &["-l"]).stdout;
    assert_eq!(setup.attach(Icd).run("clinfo", &["-l"]).stdout, bare);
}

#[test]
fn beside_the_vendors_own_file_a_platform_is_listed_once_and_clamped() {
    let setup = on(&[Pocl]);
    setup.write("vendors/clguard.icd", library());
    assert_eq!(setup.run("discover", &[]).lines()[0], "platforms: Portable");
    assert_has(&setup.run("habits", &["by-position"]).stdout, &["1.2 "]);
}

#[test]
fn a_contexts_errors_are_logged_and_its_callback_keeps_its_data() {
    for mode in MODES {
        let outcome = on(&[Faulty])
            .faults("context:notify")
            .attach(mode)
            .set("log", "info")
            .run("call", &["callback"])
            .succeeded();
        assert_eq!(outcome.stdout, "callback out of\ncheese mine\n0\n");
        assert_eq!(outcome.of_kind("callback")[0]["message"], "out of\ncheese");
        assert_eq!(
            outcome.calls("CL_DEVICE_MAX_COMPUTE_UNITS").len(),
            1,
            "a query from the callback is handled"
        );
    }
}

#[test]
fn info_functions_found_by_address_are_checked_and_logged() {
    for mode in MODES {
        let setup = on(&[Faulty, Rusticl])
            .faults("1295:truncate")
            .attach(mode)
            .set("clamp", "off")
            .set("log", "info")
            .set("devices", "portable,rusticl");
        let outcome = setup.ask("command-buffer:1295:4 command-buffer:1295:2");
        let call = outcome.calls("CL_COMMAND_BUFFER_NUM_QUEUES_KHR")[0];
        assert_eq!([&call["function"], &call["value"]], ["clGetCommandBufferInfoKHR", "1"]);
        outcome.finding("driver-short-buffer-accepted", "error", &["clGetCommandBufferInfoKHR"]);
    }
}

#[test]
fn the_exports_are_exactly_the_intended_ones_and_no_loader_is_linked() {
    let setup = on(&[]);
    let listed = setup.run("nm", &["-D", "--defined-only", "--format=just-symbols", &library()]).succeeded();
    let mut exports = listed.lines();
    exports.sort();
    assert_eq!(exports, include_str!("../data/exports.txt").lines().collect::<Vec<_>>());
    assert!(!setup.run("readelf", &["-d", &library()]).succeeded().stdout.contains("OpenCL"));
}
