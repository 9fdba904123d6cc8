//! OpenCL status codes. A newtype, so that a vendor's own codes stay legal.

use std::borrow::Cow;
use std::fmt;

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Status(pub cl_sys::cl_int);

impl Status {
    pub const SUCCESS: Self = Self(cl_sys::CL_SUCCESS);
    pub const DEVICE_NOT_FOUND: Self = Self(cl_sys::CL_DEVICE_NOT_FOUND);
    pub const OUT_OF_RESOURCES: Self = Self(cl_sys::CL_OUT_OF_RESOURCES);
    pub const OUT_OF_HOST_MEMORY: Self = Self(cl_sys::CL_OUT_OF_HOST_MEMORY);
    pub const BUILD_PROGRAM_FAILURE: Self = Self(cl_sys::CL_BUILD_PROGRAM_FAILURE);
    pub const COMPILE_PROGRAM_FAILURE: Self = Self(cl_sys::CL_COMPILE_PROGRAM_FAILURE);
    pub const INVALID_VALUE: Self = Self(cl_sys::CL_INVALID_VALUE);
    pub const INVALID_DEVICE_TYPE: Self = Self(cl_sys::CL_INVALID_DEVICE_TYPE);
    pub const INVALID_PLATFORM: Self = Self(cl_sys::CL_INVALID_PLATFORM);
    pub const INVALID_DEVICE: Self = Self(cl_sys::CL_INVALID_DEVICE);
    pub const INVALID_CONTEXT: Self = Self(cl_sys::CL_INVALID_CONTEXT);
    pub const INVALID_COMMAND_QUEUE: Self = Self(cl_sys::CL_INVALID_COMMAND_QUEUE);
    pub const INVALID_MEM_OBJECT: Self = Self(cl_sys::CL_INVALID_MEM_OBJECT);
    pub const INVALID_IMAGE_SIZE: Self = Self(cl_sys::CL_INVALID_IMAGE_SIZE);
    pub const INVALID_SAMPLER: Self = Self(cl_sys::CL_INVALID_SAMPLER);
    pub const INVALID_PROGRAM: Self = Self(cl_sys::CL_INVALID_PROGRAM);
    pub const INVALID_KERNEL: Self = Self(cl_sys::CL_INVALID_KERNEL);
    pub const INVALID_WORK_GROUP_SIZE: Self = Self(cl_sys::CL_INVALID_WORK_GROUP_SIZE);
    pub const INVALID_WORK_ITEM_SIZE: Self = Self(cl_sys::CL_INVALID_WORK_ITEM_SIZE);
    pub const INVALID_EVENT: Self = Self(cl_sys::CL_INVALID_EVENT);
    pub const INVALID_OPERATION: Self = Self(cl_sys::CL_INVALID_OPERATION);
    pub const INVALID_BUFFER_SIZE: Self = Self(cl_sys::CL_INVALID_BUFFER_SIZE);
    pub const INVALID_PROPERTY: Self = Self(cl_sys::CL_INVALID_PROPERTY);
    pub const PLATFORM_NOT_FOUND_KHR: Self = Self(cl_sys::CL_PLATFORM_NOT_FOUND_KHR);

    #[inline]
    pub fn is_ok(self) -> bool {
        self == Self::SUCCESS
    }

    /// Any call may fail this way without being at fault.
    pub fn is_exhaustion(self) -> bool {
        self == Self::OUT_OF_HOST_MEMORY || self == Self::OUT_OF_RESOURCES
    }

    pub fn name(self) -> Cow<'static, str> {
        match NAMES.iter().find(|&&(code, _)| code == self.0) {
            Some(&(_, name)) => name.into(),
            None => self.0.to_string().into(),
        }
    }

    /// The inverse of [`Status::name`].
    pub fn parse(text: &str) -> Option<Self> {
        let named = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        named.map(|&(code, _)| code).or(text.parse().ok()).map(Self)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

const NAMES: &[(i32, &str)] = &[
    (0, "CL_SUCCESS"),
    (-1, "CL_DEVICE_NOT_FOUND"),
    (-2, "CL_DEVICE_NOT_AVAILABLE"),
    (-3, "CL_COMPILER_NOT_AVAILABLE"),
    (-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
    (-5, "CL_OUT_OF_RESOURCES"),
    (-6, "CL_OUT_OF_HOST_MEMORY"),
    (-7, "CL_PROFILING_INFO_NOT_AVAILABLE"),
    (-8, "CL_MEM_COPY_OVERLAP"),
    (-9, "CL_IMAGE_FORMAT_MISMATCH"),
    (-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED"),
    (-11, "CL_BUILD_PROGRAM_FAILURE"),
    (-12, "CL_MAP_FAILURE"),
    (-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET"),
    (-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"),
    (-15, "CL_COMPILE_PROGRAM_FAILURE"),
    (-16, "CL_LINKER_NOT_AVAILABLE"),
    (-17, "CL_LINK_PROGRAM_FAILURE"),
    (-18, "CL_DEVICE_PARTITION_FAILED"),
    (-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE"),
    (-30, "CL_INVALID_VALUE"),
    (-31, "CL_INVALID_DEVICE_TYPE"),
    (-32, "CL_INVALID_PLATFORM"),
    (-33, "CL_INVALID_DEVICE"),
    (-34, "CL_INVALID_CONTEXT"),
    (-35, "CL_INVALID_QUEUE_PROPERTIES"),
    (-36, "CL_INVALID_COMMAND_QUEUE"),
    (-37, "CL_INVALID_HOST_PTR"),
    (-38, "CL_INVALID_MEM_OBJECT"),
    (-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR"),
    (-40, "CL_INVALID_IMAGE_SIZE"),
    (-41, "CL_INVALID_SAMPLER"),
    (-42, "CL_INVALID_BINARY"),
    (-43, "CL_INVALID_BUILD_OPTIONS"),
    (-44, "CL_INVALID_PROGRAM"),
    (-45, "CL_INVALID_PROGRAM_EXECUTABLE"),
    (-46, "CL_INVALID_KERNEL_NAME"),
    (-47, "CL_INVALID_KERNEL_DEFINITION"),
    (-48, "CL_INVALID_KERNEL"),
    (-49, "CL_INVALID_ARG_INDEX"),
    (-50, "CL_INVALID_ARG_VALUE"),
    (-51, "CL_INVALID_ARG_SIZE"),
    (-52, "CL_INVALID_KERNEL_ARGS"),
    (-53, "CL_INVALID_WORK_DIMENSION"),
    (-54, "CL_INVALID_WORK_GROUP_SIZE"),
    (-55, "CL_INVALID_WORK_ITEM_SIZE"),
    (-56, "CL_INVALID_GLOBAL_OFFSET"),
    (-57, "CL_INVALID_EVENT_WAIT_LIST"),
    (-58, "CL_INVALID_EVENT"),
    (-59, "CL_INVALID_OPERATION"),
    (-60, "CL_INVALID_GL_OBJECT"),
    (-61, "CL_INVALID_BUFFER_SIZE"),
    (-62, "CL_INVALID_MIP_LEVEL"),
    (-63, "CL_INVALID_GLOBAL_WORK_SIZE"),
    (-64, "CL_INVALID_PROPERTY"),
    (-65, "CL_INVALID_IMAGE_DESCRIPTOR"),
    (-66, "CL_INVALID_COMPILER_OPTIONS"),
    (-67, "CL_INVALID_LINKER_OPTIONS"),
    (-68, "CL_INVALID_DEVICE_PARTITION_COUNT"),
    (-69, "CL_INVALID_PIPE_SIZE"),
    (-70, "CL_INVALID_DEVICE_QUEUE"),
    (-71, "CL_INVALID_SPEC_ID"),
    (-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED"),
    (-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR"),
    (-1001, "CL_PLATFORM_NOT_FOUND_KHR"),
    (-1002, "CL_INVALID_D3D10_DEVICE_KHR"),
    (-1003, "CL_INVALID_D3D10_RESOURCE_KHR"),
    (-1004, "CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR"),
    (-1005, "CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR"),
    (-1006, "CL_INVALID_D3D11_DEVICE_KHR"),
    (-1007, "CL_INVALID_D3D11_RESOURCE_KHR"),
    (-1008, "CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR"),
    (-1009, "CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR"),
    (-1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR"),
    (-1011, "CL_INVALID_DX9_MEDIA_SURFACE_KHR"),
    (-1012, "CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR"),
    (-1013, "CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR"),
    (-1057, "CL_DEVICE_PARTITION_FAILED_EXT"),
    (-1058, "CL_INVALID_PARTITION_COUNT_EXT"),
    (-1059, "CL_INVALID_PARTITION_NAME_EXT"),
    (-1092, "CL_EGL_RESOURCE_NOT_ACQUIRED_KHR"),
    (-1093, "CL_INVALID_EGL_OBJECT_KHR"),
    (-1094, "CL_INVALID_ACCELERATOR_INTEL"),
    (-1095, "CL_INVALID_ACCELERATOR_TYPE_INTEL"),
    (-1096, "CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL"),
    (-1097, "CL_ACCELERATOR_TYPE_NOT_SUPPORTED_INTEL"),
    (-1098, "CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL"),
    (-1099, "CL_INVALID_VA_API_MEDIA_SURFACE_INTEL"),
    (-1100, "CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL"),
    (-1101, "CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL"),
    (-1108, "CL_COMMAND_TERMINATED_ITSELF_WITH_FAILURE_ARM"),
    (-1121, "CL_CONTEXT_TERMINATED_KHR"),
    (-1126, "CL_CANCELLED_IMG"),
    (-1127, "CL_PAGE_FAULT_IMG"),
    (-1128, "CL_SAFETY_FAULT_IMG"),
    (-1129, "CL_GENERAL_FAULT_IMG"),
    (-1130, "CL_ECC_UNRECOVERED_IMG"),
    (-1138, "CL_INVALID_COMMAND_BUFFER_KHR"),
    (-1139, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR"),
    (-1140, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR"),
    (-1141, "CL_INVALID_MUTABLE_COMMAND_KHR"),
    (-1142, "CL_INVALID_SEMAPHORE_KHR"),
];
