use super::*;
use crate::rules::answer::tests::{CLEAN, lines, row};
use crate::spec::table::*;
use crate::spec::version::*;

fn level(version: Version, extensions: &[&str]) -> Level {
    Level { version: Some(version), extensions: extensions.iter().map(|&name| name.into()).collect() }
}

fn unclamped(real: Level) -> Levels {
    Levels { platform: real.version, shown: real.clone(), wanted: real.clone(), real, cap: None }
}

fn asking(levels: &Levels, name: u32) -> Vec<String> {
    lines(levels.finding(row(name), levels.legality(row(name))))
}

#[test]
fn a_query_needs_its_version() {
    assert_eq!(
        asking(&unclamped(level(V1_2, &[])), CL_DEVICE_IL_VERSION),
        [
            "error[app-query-too-new] needs OpenCL 2.1 or cl_khr_il_program; the application was shown OpenCL 1.2"
        ]
    );
    assert_eq!(asking(&unclamped(level(V2_1, &[])), CL_DEVICE_IL_VERSION), CLEAN);
    assert_eq!(asking(&unclamped(level(V1_2, &["cl_khr_il_program"])), CL_DEVICE_IL_VERSION), CLEAN);
    // A version that does not parse forbids nothing.
    assert_eq!(asking(&unclamped(Level::default()), CL_DEVICE_IL_VERSION), CLEAN);
}

#[test]
fn a_query_needs_its_extension() {
    assert_eq!(
        asking(&unclamped(level(V3_0, &[])), CL_DEVICE_HALF_FP_CONFIG),
        ["warning[app-query-needs-extension] needs cl_khr_fp16, which is not listed"]
    );
    assert_eq!(asking(&unclamped(level(V3_0, &["cl_khr_fp16"])), CL_DEVICE_HALF_FP_CONFIG), CLEAN);
}

#[test]
fn what_only_the_clamp_refuses_is_hidden() {
    let clamped = Levels { real: level(V3_0, &[]), ..unclamped(level(V1_2, &[])) };
    assert_eq!(
        asking(&clamped, CL_DEVICE_SVM_CAPABILITIES),
        ["warning[app-query-hidden] needs OpenCL 2.0, which the clamp does not show; \
          other such queries here are listed at exit"]
    );
    assert_eq!(asking(&clamped, CL_DEVICE_NAME), CLEAN);
}

#[test]
fn a_cap_excuses_a_newer_query_unless_the_platform_has_it() {
    let legality = |platform| {
        let levels = Levels { cap: Some(V1_2), platform: Some(platform), ..unclamped(level(V1_2, &[])) };
        levels.legality(row(CL_DEVICE_SVM_CAPABILITIES))
    };
    assert_eq!(legality(V1_2), Legality::Hidden);
    assert_eq!(legality(V2_0), Legality::Illegal);
}

#[test]
fn what_only_the_profile_has_is_not_the_applications_fault() {
    let levels = Levels { wanted: level(V2_0, &[]), ..unclamped(level(V1_2, &[])) };
    assert_eq!(
        asking(&levels, CL_DEVICE_SVM_CAPABILITIES),
        ["note[driver-below-profile] needs OpenCL 2.0, which the profile has and this device lacks: \
          not reproducible here"]
    );
}

#[test]
fn a_null_handle_is_rejected_with_its_own_error() {
    let finding = null_handle("kernel", Status::INVALID_KERNEL);
    assert_eq!(finding.rejection, Status::INVALID_KERNEL);
    assert_eq!(lines([finding]), ["error[app-null-handle] the kernel is NULL"]);
}

#[test]
fn a_name_belongs_to_its_function() {
    assert_eq!(
        lines(wrong_function(Function::Platform, CL_DEVICE_NAME, false)),
        ["error[app-query-wrong-function] CL_DEVICE_NAME belongs to clGetDeviceInfo, not clGetPlatformInfo"]
    );
    assert_eq!(
        lines(wrong_function(Function::Kernel, CL_DEVICE_WARP_SIZE_NV, true)),
        [
            "error[app-query-wrong-function] CL_DEVICE_WARP_SIZE_NV belongs to clGetDeviceInfo, not clGetKernelInfo"
        ]
    );
    assert_eq!(wrong_function(Function::Kernel, CL_DEVICE_WARP_SIZE_NV, false), None);
    assert_eq!(wrong_function(Function::Kernel, CL_ICDL_NAME, true), None);
    assert_eq!(wrong_function(Function::Kernel, 0x7777, true), None);
}

#[test]
fn a_buffer_holds_the_answer() {
    let name = Some(row(CL_DEVICE_NAME));
    assert_eq!(
        lines(buffer(name, 8, 9, Status::INVALID_VALUE)),
        [
            "error[app-buffer-too-small] the buffer holds 8 bytes; the answer needs 9. Returned CL_INVALID_VALUE."
        ]
    );
    assert_eq!(
        lines(buffer(None, 8, 9, Status::INVALID_VALUE)),
        [
            "warning[app-buffer-too-small] the buffer holds 8 bytes; the answer needs 9. Returned CL_INVALID_VALUE."
        ]
    );
    assert_eq!(buffer(name, 9, 9, Status::SUCCESS), None);
    assert_eq!(buffer(Some(row(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT)), 8, 24, Status::SUCCESS), None);
}

#[test]
fn a_scalar_is_not_read_into_a_narrower_variable() {
    let memory = Some(row(CL_DEVICE_GLOBAL_MEM_SIZE));
    assert_eq!(
        lines(buffer(memory, 4, 8, Status::INVALID_VALUE)),
        [
            "error[app-scalar-too-narrow] the buffer holds 4 bytes; cl_ulong needs 8. Returned CL_INVALID_VALUE."
        ]
    );
    assert_eq!(buffer(memory, 0, 8, Status::INVALID_VALUE).unwrap().rule.id, "app-buffer-too-small");
    assert_eq!(buffer(memory, 8, 8, Status::SUCCESS), None);
    // Where the driver has the wrong size, the application may follow either it or the type.
    assert_eq!(buffer(memory, 4, 4, Status::SUCCESS), None);
    assert_eq!(buffer(memory, 8, 16, Status::INVALID_VALUE), None);
}

#[test]
fn a_scalar_is_not_read_into_a_wider_variable() {
    let units = Some(row(CL_DEVICE_MAX_COMPUTE_UNITS));
    assert_eq!(
        lines(buffer(units, 8, 4, Status::SUCCESS)),
        [
            "warning[app-scalar-too-wide] the buffer holds 8 bytes; cl_uint is 4, so the other 4 keep whatever they held"
        ]
    );
    assert_eq!(buffer(units, 4, 4, Status::SUCCESS), None);
    assert_eq!(buffer(units, 1024, 4, Status::SUCCESS), None);
    assert_eq!(buffer(units, 8, 4, Status::INVALID_VALUE), None);
    assert_eq!(buffer(Some(row(CL_DEVICE_NAME)), 8, 4, Status::SUCCESS), None);
}

#[test]
fn a_fixed_buffer_holds_the_unclamped_answer_too() {
    assert_eq!(
        lines(fits_only_clamped(512, 200, 900)),
        ["note[app-buffer-fits-only-clamped] the buffer holds 512 bytes; the clamped answer needs 200, \
          but the driver's own needs 900"]
    );
    assert_eq!(fits_only_clamped(900, 200, 900), None);
    assert_eq!(fits_only_clamped(200, 200, 900), None);
}
