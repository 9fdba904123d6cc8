//! What the specification allows, or has changed its mind about, is no error of the audit's.

use crate::harness::*;

const NONE: [&str; 0] = [];

fn audit(faults: &str, only: &str) -> Outcome {
    on(&[Faulty]).faults(faults).audit(&["--only", only])
}

#[test]
fn a_custom_device_may_be_the_default_only_if_it_is_alone() {
    let setup = on(&[Faulty]).faults("1000:u64:16|devices:custom");
    let only = ["--only", "driver-bad-call-accepted"];
    let alone = setup.audit(&only);
    assert_has(&alone.stdout, &["\"label\":\"0:0\""]);
    assert!(!alone.stdout.contains("CL_DEVICE_TYPE_DEFAULT"), "{}", alone.stdout);
    setup.two_devices().audit(&only).finding("driver-bad-call-accepted", "error", &["TYPE_DEFAULT"]);
}

#[test]
fn an_allocation_limit_that_the_unified_text_allows_is_a_warning() {
    let with_limit = |limit: u64| {
        let faults = format!("102F:text:OpenCL 1.2 x|101F:u64:{}|1010:u64:{limit}", 16_u64 << 30);
        audit(&faults, "CL_DEVICE_MAX_MEM_ALLOC_SIZE")
    };
    with_limit(1 << 30).succeeded().finding(
        "driver-below-minimum",
        "warning",
        &["1073741824 by the unified"],
    );
    with_limit(1 << 29).exited(1).finding("driver-below-minimum", "error", &[]);
    assert_eq!(with_limit(4 << 30).succeeded().rules(), NONE);
}

#[test]
fn a_compiler_for_il_only_needs_no_opencl_c() {
    let no_opencl_c = "103D:text:|1066:length:0|106F:length:0";
    let only = "CL_DEVICE_OPENCL_C_VERSION,CL_DEVICE_OPENCL_C_ALL_VERSIONS,CL_DEVICE_OPENCL_C_FEATURES";
    assert_eq!(audit(&format!("{no_opencl_c}|105B:text:SPIR-V_1.0"), only).succeeded().rules(), NONE);
    audit(&format!("{no_opencl_c}|105B:text:"), only).finding("driver-inconsistent-answers", "error", &[]);
}

#[test]
fn constructors_may_be_absent_before_a_build_except_on_2_2() {
    let only = "CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT,CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT";
    let absent = "116A:u32:0|116B:u32:0";
    assert_eq!(audit(absent, only).succeeded().rules(), NONE);
    for faults in [&format!("{absent}|102F:text:OpenCL 2.2 x"), "116B:u32:1"] {
        audit(faults, only).finding("driver-bad-call-accepted", "warning", &["unbuilt_program", "DTORS"]);
    }
}

#[test]
fn a_minimum_above_that_of_the_cts_says_so() {
    let only = "CL_DEVICE_IMAGE2D_MAX_WIDTH,CL_DEVICE_MAX_WRITE_IMAGE_ARGS,CL_DEVICE_MAX_READ_IMAGE_ARGS";
    let outcome = audit("1011:u64:8192|100F:u32:32|100E:u32:64", only);
    outcome.finding("driver-below-minimum", "error", &["is 16384", "the CTS asks for only 8192"]);
    outcome.finding("driver-below-minimum", "error", &["WRITE_IMAGE_ARGS", "the CTS asks for only 8\""]);
    outcome.finding("driver-below-minimum", "error", &["READ_IMAGE_ARGS", "device is 128\""]);
}
