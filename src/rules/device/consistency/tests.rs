use crate::rules::device::bounds::tests::*;
use crate::rules::device::{check_device, check_platform};

const COMPILER: &str = "CL_DEVICE_COMPILER_AVAILABLE=1";
const OPENCL_C_1_2: &str = "CL_DEVICE_OPENCL_C_VERSION=OpenCL C 1.2 x";

fn inconsistent(message: &str) -> [String; 1] {
    [format!("error[driver-inconsistent-answers] {message}")]
}

#[test]
fn the_numeric_version_is_that_of_the_string() {
    assert_eq!(
        found("3.0", &["CL_DEVICE_NUMERIC_VERSION=1.2.0"]),
        inconsistent(
            r#"CL_DEVICE_NUMERIC_VERSION is 1.2.0, but CL_DEVICE_VERSION is "OpenCL 3.0 x": they must name one version"#
        )
    );
    assert_eq!(found("3.0", &["CL_DEVICE_NUMERIC_VERSION=3.0.7"]), CLEAN);
    // OpenCL 1.2 has no such query, so its answer does not count.
    assert_eq!(found("1.2", &["CL_DEVICE_NUMERIC_VERSION=3.0.0"]), CLEAN);
}

#[test]
fn a_platform_lists_what_all_of_its_devices_do() {
    let first = answers(&["CL_DEVICE_EXTENSIONS=cl_khr_fp64 cl_khr_fp16"]);
    let second = answers(&["CL_DEVICE_EXTENSIONS=cl_khr_fp64"]);
    let listing = |names: &str| {
        let platform = answers(&[&format!("CL_PLATFORM_EXTENSIONS={names}")]);
        breach_lines(check_platform(&platform, &[&first, &second]))
    };
    assert_eq!(
        listing("cl_khr_icd"),
        ["warning[driver-inconsistent-answers] CL_PLATFORM_EXTENSIONS leaves out 1 names \
          that every CL_DEVICE_EXTENSIONS has"]
    );
    assert_eq!(
        listing("cl_khr_fp64 cl_khr_fp16"),
        ["warning[driver-inconsistent-answers] CL_PLATFORM_EXTENSIONS has cl_khr_fp16, \
          which a CL_DEVICE_EXTENSIONS lacks"]
    );
    assert_eq!(listing("cl_khr_icd cl_khr_fp64 cl_amd_event_callback"), CLEAN);
}

#[test]
fn a_device_does_not_exceed_its_platform() {
    let platform = answers(&["CL_PLATFORM_VERSION=OpenCL 1.2 x", "CL_PLATFORM_PROFILE=EMBEDDED_PROFILE"]);
    let judge = |version, profile| breach_lines(check_device(&platform, &device(version, &[profile])));
    assert_eq!(
        judge("2.0", "CL_DEVICE_PROFILE=EMBEDDED_PROFILE"),
        inconsistent(r#"CL_DEVICE_VERSION is "OpenCL 2.0 x", but CL_PLATFORM_VERSION is only 1.2"#)
    );
    assert_eq!(
        judge("1.2", "CL_DEVICE_PROFILE=FULL_PROFILE"),
        inconsistent("CL_DEVICE_PROFILE is FULL_PROFILE, but CL_PLATFORM_PROFILE is EMBEDDED_PROFILE")
    );
    assert_eq!(judge("1.2", "CL_DEVICE_PROFILE=EMBEDDED_PROFILE"), CLEAN);
}

#[test]
fn a_compiler_has_the_opencl_c_of_its_version() {
    assert_eq!(
        found("2.0", &[COMPILER, OPENCL_C_1_2]),
        inconsistent(
            "CL_DEVICE_OPENCL_C_VERSION is \"OpenCL C 1.2 x\", but CL_DEVICE_VERSION is \"OpenCL 2.0 x\": \
             that needs OpenCL C 2.0"
        )
    );
    assert_eq!(found("3.0", &[COMPILER, OPENCL_C_1_2]), CLEAN);
    assert_eq!(
        found("3.0", &[COMPILER, "CL_DEVICE_OPENCL_C_VERSION="]),
        inconsistent(
            r#"CL_DEVICE_OPENCL_C_VERSION is "", but CL_DEVICE_VERSION is "OpenCL 3.0 x": that needs OpenCL C 1.2"#
        )
    );
    assert_eq!(
        found("3.0", &[COMPILER, "CL_DEVICE_OPENCL_C_VERSION=", "CL_DEVICE_IL_VERSION=SPIR-V_1.0"]),
        CLEAN
    );
}

#[test]
fn each_missing_opencl_c_version_is_named_once() {
    let listing = |versions: &str| {
        found("3.0", &[COMPILER, OPENCL_C_1_2, &format!("CL_DEVICE_OPENCL_C_ALL_VERSIONS={versions}")])
    };
    assert_eq!(listing("OpenCL C:1.0.0, OpenCL C:1.1.0, OpenCL C:1.2.0, OpenCL C:3.0.0"), CLEAN);
    assert_eq!(
        listing("OpenCL C:1.0.0, OpenCL C:1.1.0"),
        inconsistent(
            "CL_DEVICE_OPENCL_C_ALL_VERSIONS is \"[OpenCL C:1.0.0, OpenCL C:1.1.0]\", \
             but CL_DEVICE_OPENCL_C_VERSION is \"OpenCL C 1.2 x\": the list needs OpenCL C 1.2, 3.0"
        )
    );
}

#[test]
fn values_are_within_their_ranges() {
    #[rustfmt::skip]
    let cases = [
        ("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_GPU", "CL_DEVICE_TYPE_DEFAULT", "error", "name a type"),
        ("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU", "CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU", "warning", "be a single type, and not DEFAULT"),
        ("CL_DEVICE_VENDOR_ID", "4098", "0", "warning", "be a PCI or Khronos vendor id"),
        ("CL_DEVICE_ADDRESS_BITS", "32", "48", "error", "be 32 or 64"),
        ("CL_DEVICE_LOCAL_MEM_TYPE", "CL_GLOBAL", "CL_NONE", "error", "be CL_LOCAL or CL_GLOBAL"),
        ("CL_DEVICE_PROFILING_TIMER_RESOLUTION", "1", "0", "warning", "be a resolution in nanoseconds"),
        ("CL_DEVICE_IMAGE_PITCH_ALIGNMENT", "32", "24", "error", "be a power of 2"),
        ("CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", "0", "24", "error", "be a power of 2"),
    ];
    for (name, good, bad, severity, wanted) in cases {
        assert_eq!(found("3.0", &[&format!("{name}={good}")]), CLEAN, "{name}");
        assert_eq!(
            found("3.0", &[&format!("{name}={bad}")]),
            [format!("{severity}[driver-value-out-of-range] {name} is {bad}; it must {wanted}")]
        );
    }
    assert_eq!(found("3.0", &["CL_DEVICE_TYPE=CL_DEVICE_TYPE_CUSTOM", "CL_DEVICE_ADDRESS_BITS=48"]), CLEAN);
}

#[test]
fn a_capability_comes_with_the_one_below_it() {
    assert_eq!(
        found("3.0", &["CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES=0x15"]),
        inconsistent(
            "CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES has CL_DEVICE_ATOMIC_ORDER_SEQ_CST \
             without CL_DEVICE_ATOMIC_ORDER_ACQ_REL"
        )
    );
    assert_eq!(found("3.0", &["CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES=0x17"]), CLEAN);
}

#[test]
fn each_dimension_has_a_size() {
    let sizes = "CL_DEVICE_MAX_WORK_ITEM_SIZES=8 4 2";
    assert_eq!(
        found("1.2", &[sizes, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS=4"]),
        inconsistent(
            "CL_DEVICE_MAX_WORK_ITEM_SIZES is [8, 4, 2], but CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS is 4: \
             each dimension has one size"
        )
    );
    assert_eq!(found("1.2", &[sizes, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS=3"]), CLEAN);
}

#[test]
fn a_compiler_needs_a_linker() {
    let embedded = "CL_DEVICE_PROFILE=EMBEDDED_PROFILE";
    assert_eq!(
        found("1.2", &[embedded, "CL_DEVICE_LINKER_AVAILABLE=0", COMPILER]),
        inconsistent(
            "CL_DEVICE_LINKER_AVAILABLE is CL_FALSE, but CL_DEVICE_COMPILER_AVAILABLE is CL_TRUE: \
             a compiler needs a linker"
        )
    );
    assert_eq!(
        found("1.2", &[embedded, "CL_DEVICE_LINKER_AVAILABLE=0", "CL_DEVICE_COMPILER_AVAILABLE=0"]),
        CLEAN
    );
}

#[test]
fn each_sub_device_needs_a_compute_unit() {
    let units = "CL_DEVICE_MAX_COMPUTE_UNITS=4";
    assert_eq!(
        found("1.2", &[units, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES=5"]),
        inconsistent(
            "CL_DEVICE_PARTITION_MAX_SUB_DEVICES is 5, but CL_DEVICE_MAX_COMPUTE_UNITS is 4: \
             each sub-device needs a unit"
        )
    );
    assert_eq!(found("1.2", &[units, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES=4"]), CLEAN);
}

#[test]
fn a_valid_luid_has_one_node() {
    assert_eq!(
        found("3.1", &["CL_DEVICE_LUID_VALID=1", "CL_DEVICE_NODE_MASK=3"]),
        inconsistent(
            "CL_DEVICE_NODE_MASK is 3, but CL_DEVICE_LUID_VALID is CL_TRUE: the mask has exactly one bit"
        )
    );
    assert_eq!(found("3.1", &["CL_DEVICE_LUID_VALID=1", "CL_DEVICE_NODE_MASK=2"]), CLEAN);
    assert_eq!(found("3.1", &["CL_DEVICE_LUID_VALID=0", "CL_DEVICE_NODE_MASK=3"]), CLEAN);
}

#[test]
fn embedded_doubles_need_64_bit_integers() {
    let embedded = ["CL_DEVICE_PROFILE=EMBEDDED_PROFILE"];
    assert_eq!(
        found_with("1.2", "cl_khr_fp64", &embedded),
        inconsistent(
            "CL_DEVICE_EXTENSIONS has cl_khr_fp64 without cles_khr_int64, and CL_DEVICE_PROFILE is embedded"
        )
    );
    assert_eq!(found_with("1.2", "cl_khr_fp64 cles_khr_int64", &embedded), CLEAN);
}

#[test]
fn external_semaphores_have_a_handle_type() {
    let exporting = |types: &str| {
        let export = format!("CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR={types}");
        found_with(
            "3.0",
            "cl_khr_external_semaphore",
            &["CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR=", &export],
        )
    };
    assert_eq!(
        exporting(""),
        ["warning[driver-inconsistent-answers] CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR is [], but \
          CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR is []: cl_khr_external_semaphore needs a handle type"]
    );
    assert_eq!(exporting("0x2055"), CLEAN);
}
