//! The audit fails a driver that a loader would refuse.

use crate::harness::*;
use crate::reproducers::{assert_is_there, build};

const RULE: &str = "driver-refused-by-loader";

#[test]
fn each_thing_that_loaders_need_of_a_library_is_checked() {
    for (faults, parts) in [
        ("lookup:hide:clGetPlatformInfo", ["(clGetPlatformInfo)", "ocl-icd"]),
        ("lookup:hide:clIcdGetPlatformIDsKHR", ["(clIcdGetPlatformIDsKHR)", "Khronos"]),
        ("platforms:need-count", ["count, list, NULL", "skip the driver"]),
        ("tag:first", ["not in clUnloadCompiler", "Khronos"]),
        ("tag:second", ["not in clGetPlatformIDs", "dispatch data"]),
        ("tag:first|tag:second|lookup:hide:clIcdSetPlatformDispatchDataKHR", ["2.0 tag", "is NULL"]),
        ("904:text:cl_x", ["cl_khr_icd is not listed", "ocl-icd"]),
        ("920:error:-30", ["CL_PLATFORM_ICD_SUFFIX_KHR", "CL_INVALID_VALUE"]),
        ("904:append: cl_khr_icd_unloadable", ["CL_PLATFORM_UNLOADABLE_KHR", "Khronos"]),
    ] {
        let setup = on(&[Faulty]).faults(faults);
        let outcome = setup.audit(&["--only", RULE, "--repro", "."]).exited(1);
        assert_eq!(outcome.rules(), [RULE], "{faults}");
        let program = build(&setup, outcome.finding(RULE, "error", &parts));
        assert_is_there(&setup, &program);
        setup.faults("").run(&program, &[]).succeeded();
    }
}

#[test]
fn a_vendor_file_holds_the_name_and_at_most_one_line_feed() {
    let (setup, library) = (on(&[]), Clover.library());
    for (before, after) in
        [("", "\r\n"), ("", " \n"), ("", "\n\n"), ("", "\n# ours\n"), ("\u{feff}", ""), ("\n", "")]
    {
        setup.write("vendors/ours.icd", format!("{before}{library}{after}"));
        let outcome = setup.audit(&["--only", RULE, "--repro", "."]).exited(1);
        let program = build(&setup, outcome.finding(RULE, "error", &["ours.icd holds"]));
        assert_is_there(&setup, &program);
        setup.write("vendors/ours.icd", format!("{library}\n"));
        setup.run(&program, &[]).succeeded();
        setup.audit(&["--only", RULE]).succeeded();
    }
}

#[test]
fn loadable_drivers_raise_no_alarm() {
    on(&[Pocl, Rusticl, Clover, Oclgrind]).audit(&["--only", RULE]).succeeded();
    on(&[Faulty]).faults("tag:first|tag:second").audit(&["--only", RULE]).succeeded();
    on(&[Pocl]).audit(&["--only", RULE, "--hide-extensions", "cl_khr_icd"]).succeeded();
}
