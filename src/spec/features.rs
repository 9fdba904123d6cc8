//! Optional features: the query that tells whether a device has each, and what goes with it.
//! The clamp makes a view follow this table; the audit checks that a driver does.

use super::extensions::*;
use super::table::*;
use super::version::*;
use super::{Answers, Level, Query, Value};

pub struct Feature {
    /// As `require` and `clguard list` spell it.
    pub name: &'static str,
    /// The feature is present when this query has any of `bits`, or is a string that is not empty.
    pub query: u32,
    pub bits: u64,
    /// Its entry in `CL_DEVICE_OPENCL_C_FEATURES`.
    pub c_macro: Option<&'static str>,
    /// Queries that are 0 or empty without it.
    pub zeroed: &'static [u32],
    /// Extensions that cannot be listed without it; one that ends in `_` is a prefix.
    pub extensions: &'static [&'static str],
    /// The feature is present exactly when the first of those is listed.
    pub tied: bool,
    /// Features that it cannot exist without.
    pub needs: &'static [&'static str],
    /// The versions that cannot be without it.
    pub mandatory: &'static [Version],
}

const ALL_2_X: &[Version] = &[V2_0, V2_1, V2_2];
const FROM_2_1: &[Version] = &[V2_1, V2_2, V3_1];

const fn feature(name: &'static str, query: u32, c_macro: Option<&'static str>) -> Feature {
    Feature {
        name,
        query,
        bits: u64::MAX,
        c_macro,
        zeroed: &[],
        extensions: &[],
        tied: false,
        needs: &[],
        mandatory: &[],
    }
}

const fn atomic(
    name: &'static str,
    bits: u64,
    c_macro: &'static str,
    needs: &'static [&'static str],
) -> Feature {
    Feature {
        bits,
        needs,
        mandatory: ALL_2_X,
        ..feature(name, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, Some(c_macro))
    }
}

/// Each feature comes after those that it needs.
pub const FEATURES: &[Feature] = &[
    Feature {
        zeroed: &[
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
            CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT,
        ],
        extensions: &[FP64, "cl_amd_fp64"],
        tied: true,
        ..feature("fp64", CL_DEVICE_DOUBLE_FP_CONFIG, Some("__opencl_c_fp64"))
    },
    Feature {
        zeroed: &[
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,
            CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT,
        ],
        extensions: &[FP16],
        tied: true,
        ..feature("fp16", CL_DEVICE_HALF_FP_CONFIG, None)
    },
    Feature {
        zeroed: &[
            CL_DEVICE_MAX_READ_IMAGE_ARGS,
            CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
            CL_DEVICE_IMAGE2D_MAX_WIDTH,
            CL_DEVICE_IMAGE2D_MAX_HEIGHT,
            CL_DEVICE_IMAGE3D_MAX_WIDTH,
            CL_DEVICE_IMAGE3D_MAX_HEIGHT,
            CL_DEVICE_IMAGE3D_MAX_DEPTH,
            CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
            CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
            CL_DEVICE_MAX_SAMPLERS,
        ],
        extensions: &[IMAGE_WRITES_3D, DEPTH_IMAGES, "cl_khr_mipmap_image", "cl_khr_srgb_image_writes"],
        ..feature("images", CL_DEVICE_IMAGE_SUPPORT, Some("__opencl_c_images"))
    },
    Feature {
        needs: &["images"],
        mandatory: ALL_2_X,
        ..feature(
            "read-write-images",
            CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
            Some("__opencl_c_read_write_images"),
        )
    },
    Feature {
        zeroed: &[CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT],
        extensions: &[IMAGE2D_FROM_BUFFER],
        tied: true,
        needs: &["images"],
        mandatory: ALL_2_X,
        ..feature("image2d-from-buffer", CL_DEVICE_IMAGE_PITCH_ALIGNMENT, None)
    },
    Feature { mandatory: ALL_2_X, ..feature("svm", CL_DEVICE_SVM_CAPABILITIES, None) },
    Feature {
        mandatory: ALL_2_X,
        ..feature(
            "generic-address-space",
            CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
            Some("__opencl_c_generic_address_space"),
        )
    },
    Feature {
        zeroed: &[CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE],
        mandatory: ALL_2_X,
        ..feature(
            "global-variables",
            CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,
            Some("__opencl_c_program_scope_global_variables"),
        )
    },
    Feature {
        zeroed: &[
            CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
            CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
            CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
            CL_DEVICE_MAX_ON_DEVICE_QUEUES,
            CL_DEVICE_MAX_ON_DEVICE_EVENTS,
        ],
        needs: &["generic-address-space", "global-variables"],
        mandatory: ALL_2_X,
        ..feature("device-enqueue", CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, Some("__opencl_c_device_enqueue"))
    },
    Feature {
        zeroed: &[
            CL_DEVICE_MAX_PIPE_ARGS,
            CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
            CL_DEVICE_PIPE_MAX_PACKET_SIZE,
        ],
        needs: &["generic-address-space"],
        mandatory: ALL_2_X,
        ..feature("pipes", CL_DEVICE_PIPE_SUPPORT, Some("__opencl_c_pipes"))
    },
    Feature {
        mandatory: ALL_2_X,
        ..feature("non-uniform-groups", CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, None)
    },
    Feature {
        mandatory: ALL_2_X,
        ..feature(
            "work-group-collectives",
            CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
            Some("__opencl_c_work_group_collective_functions"),
        )
    },
    Feature {
        zeroed: &[CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS],
        extensions: &[SUBGROUPS, "cl_khr_subgroup_"],
        mandatory: FROM_2_1,
        ..feature("subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS, Some("__opencl_c_subgroups"))
    },
    Feature {
        zeroed: &[CL_DEVICE_ILS_WITH_VERSION],
        extensions: &[IL_PROGRAM, "cl_khr_spirv_"],
        mandatory: FROM_2_1,
        ..feature("il", CL_DEVICE_IL_VERSION, None)
    },
    atomic("atomic-acq-rel", 1 << 1, "__opencl_c_atomic_order_acq_rel", &[]),
    atomic("atomic-seq-cst", 1 << 2, "__opencl_c_atomic_order_seq_cst", &["atomic-acq-rel"]),
    atomic("atomic-scope-device", 1 << 5, "__opencl_c_atomic_scope_device", &[]),
    atomic(
        "atomic-scope-all-devices",
        1 << 6,
        "__opencl_c_atomic_scope_all_devices",
        &["atomic-scope-device"],
    ),
];

/// Feature macros that belong to an extension: (prefix of the macros, the extension).
pub const EXTENSION_MACROS: &[(&str, &str)] = &[
    ("__opencl_c_3d_image_writes", IMAGE_WRITES_3D),
    ("__opencl_c_fp64", FP64),
    ("__opencl_c_fp16", FP16),
    ("__opencl_c_integer_dot_product_", DOT_PRODUCT),
    ("__opencl_c_kernel_clock_", "cl_khr_kernel_clock"),
    ("__opencl_c_ext_fp", "cl_ext_float_atomics"),
    ("__opencl_c_ext_fp16_", FP16),
    ("__opencl_c_ext_fp64_", FP64),
    ("__opencl_c_ext_image_unorm_int_2_101010", "cl_ext_image_unorm_int_2_101010"),
    ("__opencl_c_ext_image_raw10_raw12", "cl_ext_image_raw10_raw12"),
];

impl Feature {
    pub fn by_name(name: &str) -> Option<&'static Self> {
        FEATURES.iter().find(|feature| feature.name == name)
    }

    /// Its own query, then those that are zeroed without it.
    pub fn queries(&self) -> impl Iterator<Item = u32> {
        std::iter::once(self.query).chain(self.zeroed.iter().copied())
    }

    /// Whether `extension` cannot be listed without this feature.
    pub fn owns(&self, extension: &str) -> bool {
        self.extensions
            .iter()
            .any(|&own| extension == own || (own.ends_with('_') && extension.starts_with(own)))
    }

    /// What the feature's own query says, if it is answered.
    pub fn reported(&self, device: &dyn Answers) -> Option<bool> {
        Some(match device.value(self.query)? {
            Value::Int(value) => value & self.bits != 0,
            Value::Text(text) => !text.trim_ascii().is_empty(),
            _ => return None,
        })
    }

    /// Whether a device at `level` has the feature, also where its version has no query for it.
    pub fn present(&self, device: &dyn Answers, level: &Level) -> bool {
        let listed = self.extensions.first().is_some_and(|extension| level.lists(extension));
        if self.tied {
            return listed;
        }
        let has_query = Query::by_value(self.query).is_some_and(|query| level.permits(query));
        if has_query && let Some(reported) = self.reported(device) {
            return reported;
        }
        listed || level.version.is_some_and(|version| self.mandatory.contains(&version))
    }
}
