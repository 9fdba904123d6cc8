use crate::rules::device::bounds::tests::*;

const DOUBLES: &str = "CL_DEVICE_DOUBLE_FP_CONFIG=0x3F";
const HAS_FP64: &str = "CL_DEVICE_DOUBLE_FP_CONFIG is CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | \
    CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA, so it has fp64";
const COMPILER: &str = "CL_DEVICE_COMPILER_AVAILABLE=1";
const NO_MACROS: &str = "CL_DEVICE_OPENCL_C_FEATURES=";
const IMAGES_MACRO: &str = "CL_DEVICE_OPENCL_C_FEATURES=__opencl_c_images:3.0.0";

#[test]
fn doubles_come_with_their_extension() {
    assert_eq!(
        found_with("1.2", "", &[DOUBLES]),
        [format!("error[driver-feature-mismatch] {HAS_FP64}; CL_DEVICE_EXTENSIONS lacks cl_khr_fp64")]
    );
    assert_eq!(
        found_with("1.2", "cl_khr_fp64", &["CL_DEVICE_DOUBLE_FP_CONFIG=0"]),
        ["error[driver-feature-mismatch] CL_DEVICE_DOUBLE_FP_CONFIG is 0, so it lacks fp64; \
          CL_DEVICE_EXTENSIONS lists cl_khr_fp64"]
    );
    assert_eq!(found_with("1.2", "cl_khr_fp64", &[DOUBLES]), CLEAN);
    assert_eq!(found_with("1.2", "", &["CL_DEVICE_DOUBLE_FP_CONFIG=0"]), CLEAN);
}

#[test]
fn doubles_have_a_vector_width() {
    assert_eq!(
        found_with("1.2", "cl_khr_fp64", &[DOUBLES, "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE=0"]),
        [format!("warning[driver-feature-mismatch] {HAS_FP64}; CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE is 0")]
    );
    assert_eq!(found_with("1.2", "cl_khr_fp64", &[DOUBLES, "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE=1"]), CLEAN);
}

#[test]
fn a_feature_comes_with_its_macro() {
    assert_eq!(
        found("3.0", &[COMPILER, "CL_DEVICE_IMAGE_SUPPORT=1", NO_MACROS]),
        ["error[driver-feature-mismatch] CL_DEVICE_IMAGE_SUPPORT is CL_TRUE, so it has images; \
          CL_DEVICE_OPENCL_C_FEATURES lacks __opencl_c_images"]
    );
    assert_eq!(
        found("3.0", &[COMPILER, "CL_DEVICE_IMAGE_SUPPORT=0", IMAGES_MACRO]),
        ["warning[driver-feature-mismatch] CL_DEVICE_IMAGE_SUPPORT is CL_FALSE, so it lacks images; \
          CL_DEVICE_OPENCL_C_FEATURES has __opencl_c_images"]
    );
    assert_eq!(found("3.0", &[COMPILER, "CL_DEVICE_IMAGE_SUPPORT=1", IMAGES_MACRO]), CLEAN);
    // Without a compiler there are no macros.
    assert_eq!(found("3.0", &["CL_DEVICE_IMAGE_SUPPORT=1", NO_MACROS]), CLEAN);
}

#[test]
fn a_feature_comes_with_those_that_it_needs() {
    assert_eq!(
        found("3.0", &["CL_DEVICE_PIPE_SUPPORT=1", "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT=0"]),
        ["error[driver-feature-mismatch] CL_DEVICE_PIPE_SUPPORT is CL_TRUE, so it has pipes; \
          that needs generic-address-space, but CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT is CL_FALSE"]
    );
    assert_eq!(
        found("3.0", &["CL_DEVICE_PIPE_SUPPORT=1", "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT=1"]),
        CLEAN
    );
}

#[test]
fn the_limits_of_an_absent_feature_are_0() {
    assert_eq!(
        found("3.0", &["CL_DEVICE_PIPE_SUPPORT=0", "CL_DEVICE_MAX_PIPE_ARGS=16"]),
        ["error[driver-feature-mismatch] CL_DEVICE_MAX_PIPE_ARGS is 16; it must be 0 or empty, \
          as CL_DEVICE_PIPE_SUPPORT says that there is no pipes"]
    );
    assert_eq!(found("3.0", &["CL_DEVICE_PIPE_SUPPORT=0", "CL_DEVICE_MAX_PIPE_ARGS=0"]), CLEAN);
    assert_eq!(
        found_with("1.2", "", &["CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF=8"]),
        ["error[driver-feature-mismatch] CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF is 8; it must be 0 or empty, \
          as CL_DEVICE_EXTENSIONS says that there is no fp16"]
    );
    assert_eq!(found_with("1.2", "cl_khr_fp16", &["CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF=8"]), CLEAN);
}

#[test]
fn image_limits_without_images_are_a_warning_from_3_0_on() {
    let answers = ["CL_DEVICE_IMAGE_SUPPORT=0", "CL_DEVICE_MAX_SAMPLERS=16"];
    assert_eq!(
        found("3.0", &answers),
        ["warning[driver-feature-mismatch] CL_DEVICE_MAX_SAMPLERS is 16; it must be 0 or empty, \
          as CL_DEVICE_IMAGE_SUPPORT says that there is no images"]
    );
    assert_eq!(found("1.2", &answers), CLEAN);
}

#[test]
fn other_answers_imply_macros() {
    assert_eq!(
        found("3.0", &[COMPILER, NO_MACROS, "CL_DEVICE_ADDRESS_BITS=64"]),
        ["error[driver-feature-mismatch] CL_DEVICE_OPENCL_C_FEATURES lacks __opencl_c_int64, \
          which CL_DEVICE_ADDRESS_BITS implies"]
    );
    assert_eq!(found("3.0", &[COMPILER, NO_MACROS, "CL_DEVICE_ADDRESS_BITS=32"]), CLEAN);
    assert_eq!(
        found_with("3.0", "cl_khr_3d_image_writes", &[COMPILER, NO_MACROS]),
        ["error[driver-feature-mismatch] CL_DEVICE_OPENCL_C_FEATURES lacks __opencl_c_3d_image_writes, \
          which CL_DEVICE_EXTENSIONS implies"]
    );
    assert_eq!(found_with("3.0", "", &[COMPILER, NO_MACROS]), CLEAN);
}
