use crate::rules::device::bounds::tests::*;

const EMBEDDED: &str = "CL_DEVICE_PROFILE=EMBEDDED_PROFILE";

#[test]
fn a_minimum_depends_on_the_version_and_profile() {
    let small = "CL_DEVICE_LOCAL_MEM_SIZE=32767";
    assert_eq!(
        found("1.2", &[small]),
        ["error[driver-below-minimum] CL_DEVICE_LOCAL_MEM_SIZE is 32767; \
          the minimum for a full-profile OpenCL 1.2 device is 32768"]
    );
    assert_eq!(found("1.2", &["CL_DEVICE_LOCAL_MEM_SIZE=32768"]), CLEAN);
    assert_eq!(found("1.0", &[small]), CLEAN);
    assert_eq!(found("1.2", &[small, EMBEDDED]), CLEAN);
    assert_eq!(found("1.2", &[small, "CL_DEVICE_TYPE=CL_DEVICE_TYPE_CUSTOM"]), CLEAN);
}

#[test]
fn a_features_minimum_applies_only_with_the_feature() {
    let narrow = "CL_DEVICE_IMAGE2D_MAX_WIDTH=4096";
    assert_eq!(
        found("1.0", &["CL_DEVICE_IMAGE_SUPPORT=1", narrow]),
        [
            "warning[driver-below-minimum] CL_DEVICE_IMAGE2D_MAX_WIDTH is 4096; the minimum for a full-profile \
          OpenCL 1.0 device is 8192 by the specification, though the CTS asks for only 4096"
        ]
    );
    assert_eq!(found("1.0", &["CL_DEVICE_IMAGE_SUPPORT=0", narrow]), CLEAN);
}

#[test]
fn the_alignment_is_that_of_the_largest_type() {
    let answers = [EMBEDDED, "CL_DEVICE_MEM_BASE_ADDR_ALIGN=512"];
    assert_eq!(
        found_with("1.2", "cles_khr_int64", &answers),
        ["error[driver-below-minimum] CL_DEVICE_MEM_BASE_ADDR_ALIGN is 512; \
          the minimum for an embedded OpenCL 1.2 device is 1024"]
    );
    assert_eq!(found_with("1.2", "", &answers), CLEAN);
}

#[test]
fn an_allocation_can_take_a_quarter_of_the_memory() {
    let judge = |version, allocation_mib: u64, memory_mib: u64| {
        let allocation = format!("CL_DEVICE_MAX_MEM_ALLOC_SIZE={}", allocation_mib << 20);
        found(version, &[&allocation, &format!("CL_DEVICE_GLOBAL_MEM_SIZE={}", memory_mib << 20)])
    };
    assert_eq!(
        judge("3.0", 128, 1024),
        [
            "error[driver-below-minimum] CL_DEVICE_MAX_MEM_ALLOC_SIZE is 134217728 and CL_DEVICE_GLOBAL_MEM_SIZE \
          is 1073741824; the minimum for a full-profile OpenCL 3.0 device is then 268435456"
        ]
    );
    assert_eq!(judge("3.0", 256, 1024), CLEAN);
    assert_eq!(
        judge("1.2", 1024, 8192),
        [
            "warning[driver-below-minimum] CL_DEVICE_MAX_MEM_ALLOC_SIZE is 1073741824 and CL_DEVICE_GLOBAL_MEM_SIZE \
          is 8589934592; the minimum for a full-profile OpenCL 1.2 device is then 2147483648 \
          by that version's own text, and 1073741824 by the unified one"
        ]
    );
    assert_eq!(judge("3.0", 1024, 8192), CLEAN);
}

#[test]
fn a_bit_field_has_one_of_its_mandatory_sets() {
    let to_zero = "CL_DEVICE_SINGLE_FP_CONFIG=CL_FP_ROUND_TO_ZERO";
    assert_eq!(
        found("1.2", &[to_zero]),
        ["error[driver-below-minimum] CL_DEVICE_SINGLE_FP_CONFIG is CL_FP_ROUND_TO_ZERO; \
          a full-profile OpenCL 1.2 device needs CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST"]
    );
    assert_eq!(found("1.2", &[to_zero, EMBEDDED]), CLEAN);
    assert_eq!(
        found("1.2", &["CL_DEVICE_SINGLE_FP_CONFIG=0", EMBEDDED]),
        ["error[driver-below-minimum] CL_DEVICE_SINGLE_FP_CONFIG is 0; \
          an embedded OpenCL 1.2 device needs CL_FP_ROUND_TO_ZERO, or CL_FP_ROUND_TO_NEAREST"]
    );
}

#[test]
fn a_version_has_its_mandatory_features() {
    assert_eq!(
        found("2.0", &["CL_DEVICE_SVM_CAPABILITIES=0"]),
        ["error[driver-below-minimum] CL_DEVICE_SVM_CAPABILITIES is 0; OpenCL 2.0 requires the feature svm"]
    );
    assert_eq!(found("3.0", &["CL_DEVICE_SVM_CAPABILITIES=0"]), CLEAN);
    assert_eq!(found("2.0", &["CL_DEVICE_IMAGE_SUPPORT=0", "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS=0"]), CLEAN);
}

#[test]
fn a_version_lists_its_mandatory_extensions() {
    let atomics = "CL_DEVICE_EXTENSIONS=cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics \
        cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics";
    let all_of_1_1 = format!("{atomics} cl_khr_byte_addressable_store");
    assert_eq!(
        found("1.1", &[atomics]),
        ["error[driver-missing-extension] CL_DEVICE_EXTENSIONS lacks cl_khr_byte_addressable_store, \
          which OpenCL 1.1 requires"]
    );
    assert_eq!(found("1.1", &[&all_of_1_1]), CLEAN);
    for (images, severity) in
        [("CL_DEVICE_IMAGE_SUPPORT=1", "error"), ("CL_DEVICE_IMAGE_SUPPORT=0", "warning")]
    {
        let expected = format!(
            "{severity}[driver-missing-extension] CL_DEVICE_EXTENSIONS lacks cl_khr_3d_image_writes, \
             cl_khr_depth_images, cl_khr_image2d_from_buffer, which OpenCL 2.0 requires"
        );
        assert_eq!(found("2.0", &[&all_of_1_1, images]), [expected]);
    }
}

#[test]
fn a_version_lists_each_of_its_spirv_versions() {
    assert_eq!(
        found("2.2", &["CL_DEVICE_IL_VERSION=SPIR-V_1.2"]),
        [
            r#"warning[driver-below-minimum] CL_DEVICE_IL_VERSION is "SPIR-V_1.2"; it must list SPIR-V_1.0 SPIR-V_1.1"#
        ]
    );
    let up_to_1_2 = "CL_DEVICE_IL_VERSION=SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2";
    assert_eq!(found("2.2", &[up_to_1_2]), CLEAN);
    assert_eq!(
        found("3.1", &[up_to_1_2]),
        ["error[driver-below-minimum] CL_DEVICE_IL_VERSION is \"SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2\"; \
          it must list SPIR-V_1.3 SPIR-V_1.4"]
    );
}
