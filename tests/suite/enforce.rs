//! Under `enforce`, what is hidden stops working.

use crate::harness::*;

fn without_doubles(driver: Driver, mode: Mode) -> Setup {
    on(&[driver]).attach(mode).set("max-version", "1.1").set("hide-extensions", "cl_khr_fp64")
}

#[test]
fn kernels_see_the_shown_version_and_no_hidden_macro() {
    let source = kernel(
        "out[0] = __OPENCL_VERSION__;\n#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)\nout[1] = 1;\n#endif",
    );
    for mode in MODES {
        assert_eq!(
            without_doubles(Pocl, mode).run("kernel", &[&source]).stdout,
            "result 300 1\n",
            "untouched without enforce"
        );
        for driver in REAL_DRIVERS {
            let outcome =
                without_doubles(driver, mode).set("enforce", "on").run("kernel", &[&source, "-Werror"]);
            assert_eq!(outcome.stdout, "result 110 0\n", "{driver:?} {mode:?}");
        }
    }
}

#[test]
fn a_hidden_type_fails_the_build_at_the_applications_own_line() {
    for driver in [Pocl, Oclgrind] {
        let setup = without_doubles(driver, Layer).set("enforce", "on");
        for ty in ["double", "double4", "half", "half2"] {
            let source = format!(
                "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{}",
                kernel(&format!("{ty} x = 1; x += x;"))
            );
            assert_has(&setup.run("kernel", &[&source]).stdout, &["build -11", ".cl:3:"]);
        }
        assert_has(
            &setup.run("kernel", &["\n\t__kernel void k(double x) {}"]).stdout,
            &["build -11", ".cl:2:"],
        );
        assert_eq!(
            setup.run("kernel", &[&kernel("float x = 2.5f; out[0] = x * 2; out[1] = __LINE__;")]).stdout,
            "result 5 2\n"
        );
    }
}

#[test]
fn newer_entry_points_and_languages_fail() {
    for mode in MODES {
        let setup = on(&[Pocl]).attach(mode);
        assert_eq!(setup.run("call", &["new-queue"]).lines(), ["0"]);
        assert_eq!(setup.run("kernel", &[&kernel(""), "-cl-std=CL3.0"]).lines(), ["result 0 0"]);
        let setup = setup.set("enforce", "on");
        assert_eq!(setup.run("call", &["new-queue"]).lines(), ["-59"]);
        assert_has(&setup.run("kernel", &[&kernel(""), "-cl-std=CL3.0"]).stdout, &["build -11", "-cl-std"]);
        assert_eq!(setup.run("kernel", &[&kernel(""), "-cl-std=CL1.2"]).lines(), ["result 0 0"]);
    }
}

#[test]
fn neither_run_inherits_the_others_cached_kernel() {
    for order in [["off", "on", "off"], ["on", "off", "on"]] {
        let mut setup = on(&[Oclgrind]).attach(Layer).set("hide-extensions", "cl_khr_fp64");
        for enforce in order {
            setup = setup.set("enforce", enforce);
            let outcome = setup.run(
                "/usr/bin/python3",
                &[&format!("{ROOT}/tests/clients/cached_kernel.py"), &setup.path("cache")],
            );
            assert_eq!(
                outcome.stdout,
                format!("OpenCL 1.2 {}\n", u8::from(enforce == "off")),
                "{order:?}: {}",
                outcome.stderr
            );
            assert_eq!(setup.clinfo()("CL_DRIVER_VERSION").contains(" clguard-"), enforce == "on");
        }
        let binaries = files_under(&setup.folder.path().join("cache"))
            .into_iter()
            .filter(|path| path.ends_with("binary"));
        assert_eq!(binaries.count(), 2, "the cache was in use");
    }
}

#[test]
fn a_profiles_limits_fail_with_the_specifications_error_and_both_numbers() {
    let limits = "format = 1\nCL_DEVICE_MAX_WORK_GROUP_SIZE = 256\nCL_DEVICE_MAX_WORK_ITEM_SIZES = [256, 16, 1]\n\
                  CL_DEVICE_LOCAL_MEM_SIZE = 32768\nCL_DEVICE_IMAGE2D_MAX_WIDTH = 2048\nCL_DEVICE_MAX_MEM_ALLOC_SIZE = 1000000\n";
    let source = kernel("scratch[0] = 1; out[0] = scratch[0];");
    for mode in MODES {
        let setup = on(&[Pocl]).attach(mode).set("profile", "limits.toml");
        setup.write("limits.toml", limits);
        assert_eq!(
            setup.run("kernel", &[&source, "", "1024"]).lines(),
            ["result 1 0"],
            "only shown without enforce"
        );
        let setup = setup.set("enforce", "on");
        assert_eq!(setup.run("kernel", &[&source, "", "16", "16", "32768"]).lines(), ["result 1 0"]);
        for (client, arguments, result, numbers) in [
            ("kernel", &[&source, "", "128", "4"][..], "launch -54", ["512", "256"]),
            ("kernel", &[&source, "", "1", "32"], "launch -55", ["32", "16"]),
            ("kernel", &[&source, "", "1", "1", "40000"], "launch -5", ["40000", "32768"]),
            ("call", &["image:4096"], "-40", ["4096", "2048"]),
            ("call", &["buffer:1000001"], "-61", ["1000001", "1000000"]),
        ] {
            let outcome = setup.run(client, arguments);
            assert_eq!(outcome.lines(), [result]);
            outcome.finding("app-limit-exceeded", "error", &numbers);
        }
    }
}
