//! What extensions need, and which ones each version must list.

use super::Version;
use super::version::*;

pub const FP64: &str = "cl_khr_fp64";
pub const FP16: &str = "cl_khr_fp16";
pub const ICD: &str = "cl_khr_icd";
pub const IMAGE_WRITES_3D: &str = "cl_khr_3d_image_writes";
pub const DEPTH_IMAGES: &str = "cl_khr_depth_images";
pub const IMAGE2D_FROM_BUFFER: &str = "cl_khr_image2d_from_buffer";
pub const IL_PROGRAM: &str = "cl_khr_il_program";
pub const SUBGROUPS: &str = "cl_khr_subgroups";
pub const DOT_PRODUCT: &str = "cl_khr_integer_dot_product";
pub const EXTENDED_VERSIONING: &str = "cl_khr_extended_versioning";
pub const EMBEDDED_INT64: &str = "cles_khr_int64";

/// The extensions that a device of this version must list.
pub fn required(version: Version) -> impl Iterator<Item = &'static str> {
    const FROM_1_1: &[&str] = &[
        "cl_khr_byte_addressable_store",
        "cl_khr_global_int32_base_atomics",
        "cl_khr_global_int32_extended_atomics",
        "cl_khr_local_int32_base_atomics",
        "cl_khr_local_int32_extended_atomics",
    ];
    const ONLY_2_X: &[&str] = &[IMAGE_WRITES_3D, DEPTH_IMAGES, IMAGE2D_FROM_BUFFER];
    const FROM_3_1: &[&str] = &[
        "cl_khr_device_uuid",
        "cl_khr_extended_bit_ops",
        DOT_PRODUCT,
        "cl_khr_spirv_queries",
        "cl_khr_subgroup_extended_types",
        "cl_khr_subgroup_rotate",
        "cl_khr_subgroup_shuffle",
        "cl_khr_subgroup_shuffle_relative",
        "cl_khr_suggested_local_work_size",
    ];
    let mut names = Vec::new();
    if version >= V1_1 {
        names.extend_from_slice(FROM_1_1);
    }
    if version.major == 2 {
        names.extend_from_slice(ONLY_2_X);
    }
    if version >= V3_1 {
        names.extend_from_slice(FROM_3_1);
    }
    names.into_iter()
}

/// The lowest core version that `extension` works with. Each entry is a prefix.
pub fn lowest_version(extension: &str) -> Version {
    const LOWEST: &[(&str, Version)] = &[
        ("cl_khr_external_memory", V3_0),
        ("cl_ext_buffer_device_address", V3_0),
        ("cl_ext_image_requirements_info", V3_0),
        ("cl_ext_image_from_buffer", V3_0),
        ("cl_ext_float_atomics", V2_0),
        ("cl_ext_cxx_for_opencl", V2_0),
        (SUBGROUPS, V2_0),
        ("cl_khr_semaphore", V1_2),
        ("cl_khr_external_semaphore", V1_2),
        ("cl_khr_command_buffer", V1_2),
        ("cl_ext_image_raw10_raw12", V1_2),
        ("cl_ext_image_unorm_int_2_101010", V1_2),
        ("cl_ext_image_unsigned_10x6_12x4_14x2", V1_2),
        ("cl_ext_immutable_memory_objects", V1_2),
    ];
    LOWEST.iter().find(|(prefix, _)| extension.starts_with(prefix)).map_or(V1_0, |entry| entry.1)
}

/// The extensions that `extension` builds on, at `version`.
pub fn prerequisites(extension: &str, version: Option<Version>) -> impl Iterator<Item = &'static str> {
    // (prefix of the dependent names, what they need)
    const NEEDS: &[(&str, &str)] = &[
        ("cl_khr_gl_event", "cl_khr_gl_sharing"),
        ("cl_khr_gl_depth_images", "cl_khr_gl_sharing"),
        ("cl_khr_gl_depth_images", DEPTH_IMAGES),
        ("cl_khr_gl_msaa_sharing", "cl_khr_gl_sharing"),
        ("cl_khr_gl_msaa_sharing", "cl_khr_gl_depth_images"),
        ("cl_khr_mipmap_image_writes", "cl_khr_mipmap_image"),
        ("cl_khr_external_semaphore", "cl_khr_semaphore"),
        ("cl_khr_external_semaphore_", "cl_khr_external_semaphore"),
        ("cl_khr_external_memory_", "cl_khr_external_memory"),
        ("cl_khr_command_buffer_", "cl_khr_command_buffer"),
        ("cl_ext_image_from_buffer", "cl_ext_image_requirements_info"),
        ("cl_arm_import_memory_", "cl_arm_import_memory"),
        ("cl_arm_import_memory_protected", "cl_arm_import_memory_dma_buf"),
        ("cl_img_unified_svm_", "cl_khr_unified_svm"),
        ("cl_khr_icd_unloadable", ICD),
        // Another name for doubles: hiding one hides both.
        ("cl_amd_fp64", FP64),
        (FP64, EMBEDDED_INT64),
        ("cl_khr_int64_", EMBEDDED_INT64),
    ];
    let mut needed = Vec::new();
    for &(prefix, name) in NEEDS {
        if extension.starts_with(prefix) {
            needed.push(name);
        }
    }
    if extension == "cl_ext_cxx_for_opencl" && version.is_some_and(|version| version < V3_0) {
        needed.push(EXTENDED_VERSIONING);
    }
    needed.into_iter()
}
