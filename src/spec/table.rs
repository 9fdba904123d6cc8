//! Every info query, one row each. Names that share a value are one row, with aliases.

use super::Function::*;
use super::row::{Combine::*, *};
use super::type_table::*;
use super::version::*;

queries! {
    Platform {
        CL_PLATFORM_PROFILE = 0x0900: STRING, .since(V1_0).combine(Identity);
        CL_PLATFORM_VERSION = 0x0901: STRING, .since(V1_0).combine(Clamp);
        CL_PLATFORM_NAME = 0x0902: STRING, .since(V1_0).combine(Identity);
        CL_PLATFORM_VENDOR = 0x0903: STRING, .since(V1_0).combine(Identity);
        CL_PLATFORM_EXTENSIONS = 0x0904: STRING, .since(V1_0).combine(Clamp);
        CL_PLATFORM_HOST_TIMER_RESOLUTION = 0x0905: ULONG, .since(V2_1).combine(Maximum).unit("ns");
        CL_PLATFORM_NUMERIC_VERSION = 0x0906: VERSION, .since(V3_0).with(&["cl_khr_extended_versioning"]).aliases(&["CL_PLATFORM_NUMERIC_VERSION_KHR"]).combine(Clamp);
        CL_PLATFORM_EXTENSIONS_WITH_VERSION = 0x0907: NAME_VERSION_LIST, .since(V3_0).with(&["cl_khr_extended_versioning"]).aliases(&["CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR"]).combine(Clamp);
        CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR = 0x0908: PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR, .with(&["cl_khr_command_buffer_multi_device"]).marked(REVISED).combine(Mask);
        CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR = 0x0909: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
        CL_PLATFORM_ICD_SUFFIX_KHR = 0x0920: STRING, .with(&["cl_khr_icd"]).combine(Identity);
        CL_PLATFORM_UNLOADABLE_KHR = 0x0921: BOOL, .with(&["cl_khr_icd_unloadable"]);
        CL_PLATFORM_SEMAPHORE_TYPES_KHR = 0x2036: SEMAPHORE_TYPE_KHR_LIST, .with(&["cl_khr_semaphore"]).combine(Common);
        CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR = 0x2037: EXTERNAL_SEMAPHORE_HANDLE_TYPE_KHR_LIST, .with(&["cl_khr_external_semaphore"]).combine(Common);
        CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = 0x2038: EXTERNAL_SEMAPHORE_HANDLE_TYPE_KHR_LIST, .with(&["cl_khr_external_semaphore"]).combine(Common);
        CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR = 0x2044: EXTERNAL_MEMORY_HANDLE_TYPE_KHR_LIST, .with(&["cl_khr_external_memory"]).combine(Common);
        CL_PLATFORM_MAX_KEYS_AMD = 0x403C: SIZE_T, .with(&["cl_amd_object_metadata"]).marked(WEAK).combine(Identity);
    }
    Device {
        CL_DEVICE_TYPE = 0x1000: DEVICE_TYPE, .since(V1_0).combine(Identity);
        CL_DEVICE_VENDOR_ID = 0x1001: UINT, .since(V1_0).combine(Identity);
        CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002: UINT, .since(V1_0).marked(PER_SUB_DEVICE).combine(Minimum);
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS = 0x1003: UINT, .since(V1_0).combine(Minimum);
        CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004: SIZE_T, .since(V1_0).combine(Minimum);
        CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005: SIZE_T_LIST, .since(V1_0).aliases(&["CL_DEVICE_MAX_WORK_GROUP_SIZES"]).combine(Minimum);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR = 0x1006: UINT, .since(V1_0).combine(Identity);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT = 0x1007: UINT, .since(V1_0).combine(Identity);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT = 0x1008: UINT, .since(V1_0).combine(Identity);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG = 0x1009: UINT, .since(V1_0).combine(Identity);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT = 0x100A: UINT, .since(V1_0).combine(Identity);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE = 0x100B: UINT, .since(V1_0).combine(Identity);
        CL_DEVICE_MAX_CLOCK_FREQUENCY = 0x100C: UINT, .since(V1_0).marked(VOLATILE).combine(Identity).unit("MHz");
        CL_DEVICE_ADDRESS_BITS = 0x100D: UINT, .since(V1_0).combine(Physical).unit("bits");
        CL_DEVICE_MAX_READ_IMAGE_ARGS = 0x100E: UINT, .since(V1_0).combine(Minimum);
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS = 0x100F: UINT, .since(V1_0).combine(Minimum);
        CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010: ULONG, .since(V1_0).marked(PER_SUB_DEVICE).combine(Minimum).unit("bytes");
        CL_DEVICE_IMAGE2D_MAX_WIDTH = 0x1011: SIZE_T, .since(V1_0).combine(Minimum).unit("pixels");
        CL_DEVICE_IMAGE2D_MAX_HEIGHT = 0x1012: SIZE_T, .since(V1_0).combine(Minimum).unit("pixels");
        CL_DEVICE_IMAGE3D_MAX_WIDTH = 0x1013: SIZE_T, .since(V1_0).combine(Minimum).unit("pixels");
        CL_DEVICE_IMAGE3D_MAX_HEIGHT = 0x1014: SIZE_T, .since(V1_0).combine(Minimum).unit("pixels");
        CL_DEVICE_IMAGE3D_MAX_DEPTH = 0x1015: SIZE_T, .since(V1_0).combine(Minimum).unit("pixels");
        CL_DEVICE_IMAGE_SUPPORT = 0x1016: BOOL, .since(V1_0).combine(Mask);
        CL_DEVICE_MAX_PARAMETER_SIZE = 0x1017: SIZE_T, .since(V1_0).combine(Minimum).unit("bytes");
        CL_DEVICE_MAX_SAMPLERS = 0x1018: UINT, .since(V1_0).combine(Minimum);
        CL_DEVICE_MEM_BASE_ADDR_ALIGN = 0x1019: UINT, .since(V1_0).combine(Maximum).unit("bits");
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE = 0x101A: UINT, .since(V1_0).combine(Maximum).unit("bytes");
        CL_DEVICE_SINGLE_FP_CONFIG = 0x101B: DEVICE_FP_CONFIG, .since(V1_0).combine(Mask);
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE = 0x101C: DEVICE_MEM_CACHE_TYPE, .since(V1_0).combine(Identity);
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE = 0x101D: UINT, .since(V1_0).combine(Identity).unit("bytes");
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 0x101E: ULONG, .since(V1_0).marked(PER_SUB_DEVICE).combine(Identity).unit("bytes");
        CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F: ULONG, .since(V1_0).marked(PER_SUB_DEVICE).combine(Minimum).unit("bytes");
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE = 0x1020: ULONG, .since(V1_0).combine(Minimum).unit("bytes");
        CL_DEVICE_MAX_CONSTANT_ARGS = 0x1021: UINT, .since(V1_0).combine(Minimum);
        CL_DEVICE_LOCAL_MEM_TYPE = 0x1022: DEVICE_LOCAL_MEM_TYPE, .since(V1_0).combine(Identity);
        CL_DEVICE_LOCAL_MEM_SIZE = 0x1023: ULONG, .since(V1_0).combine(Minimum).unit("bytes");
        CL_DEVICE_ERROR_CORRECTION_SUPPORT = 0x1024: BOOL, .since(V1_0).combine(Identity);
        CL_DEVICE_PROFILING_TIMER_RESOLUTION = 0x1025: SIZE_T, .since(V1_0).combine(Maximum).unit("ns");
        CL_DEVICE_ENDIAN_LITTLE = 0x1026: BOOL, .since(V1_0).combine(Physical);
        CL_DEVICE_AVAILABLE = 0x1027: BOOL, .since(V1_0).marked(VOLATILE).combine(Physical);
        CL_DEVICE_COMPILER_AVAILABLE = 0x1028: BOOL, .since(V1_0).combine(Mask);
        CL_DEVICE_EXECUTION_CAPABILITIES = 0x1029: DEVICE_EXEC_CAPABILITIES, .since(V1_0).combine(Mask);
        CL_DEVICE_QUEUE_PROPERTIES = 0x102A: COMMAND_QUEUE_PROPERTIES, .since(V1_0).aliases(&["CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"]).combine(Mask);
        CL_DEVICE_NAME = 0x102B: STRING, .since(V1_0).combine(Identity);
        CL_DEVICE_VENDOR = 0x102C: STRING, .since(V1_0).combine(Identity);
        CL_DRIVER_VERSION = 0x102D: STRING, .since(V1_0).combine(Identity);
        CL_DEVICE_PROFILE = 0x102E: STRING, .since(V1_0).combine(Identity);
        CL_DEVICE_VERSION = 0x102F: STRING, .since(V1_0).combine(Clamp);
        CL_DEVICE_EXTENSIONS = 0x1030: STRING, .since(V1_0).combine(Clamp);
        CL_DEVICE_PLATFORM = 0x1031: PLATFORM_ID, .since(V1_0);
        CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032: DEVICE_FP_CONFIG, .since(V1_2).with(&["cl_khr_fp64"]).combine(Mask);
        CL_DEVICE_HALF_FP_CONFIG = 0x1033: DEVICE_FP_CONFIG, .with(&["cl_khr_fp16"]).combine(Mask);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF = 0x1034: UINT, .since(V1_1).combine(Identity);
        CL_DEVICE_HOST_UNIFIED_MEMORY = 0x1035: BOOL, .since(V1_1).combine(Identity);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR = 0x1036: UINT, .since(V1_1).combine(Identity);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT = 0x1037: UINT, .since(V1_1).combine(Identity);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_INT = 0x1038: UINT, .since(V1_1).combine(Identity);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG = 0x1039: UINT, .since(V1_1).combine(Identity);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT = 0x103A: UINT, .since(V1_1).combine(Identity);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE = 0x103B: UINT, .since(V1_1).combine(Identity);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF = 0x103C: UINT, .since(V1_1).combine(Identity);
        CL_DEVICE_OPENCL_C_VERSION = 0x103D: STRING, .since(V1_1).combine(Clamp);
        CL_DEVICE_LINKER_AVAILABLE = 0x103E: BOOL, .since(V1_2).combine(Mask);
        CL_DEVICE_BUILT_IN_KERNELS = 0x103F: STRING, .since(V1_2).combine(Common);
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE = 0x1040: SIZE_T, .since(V1_2).combine(Minimum).unit("pixels");
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE = 0x1041: SIZE_T, .since(V1_2).combine(Minimum);
        CL_DEVICE_PARENT_DEVICE = 0x1042: DEVICE_ID, .since(V1_2);
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES = 0x1043: UINT, .since(V1_2).marked(PER_SUB_DEVICE).combine(Minimum);
        CL_DEVICE_PARTITION_PROPERTIES = 0x1044: DEVICE_PARTITION_PROPERTY_LIST, .since(V1_2).marked(PER_SUB_DEVICE).combine(Common);
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN = 0x1045: DEVICE_AFFINITY_DOMAIN, .since(V1_2).marked(PER_SUB_DEVICE).combine(Mask);
        CL_DEVICE_PARTITION_TYPE = 0x1046: DEVICE_PARTITION_PROPERTY_LIST, .since(V1_2);
        CL_DEVICE_REFERENCE_COUNT = 0x1047: UINT, .since(V1_2).marked(VOLATILE);
        CL_DEVICE_PREFERRED_INTEROP_USER_SYNC = 0x1048: BOOL, .since(V1_2).combine(Identity);
        CL_DEVICE_PRINTF_BUFFER_SIZE = 0x1049: SIZE_T, .since(V1_2).combine(Minimum).unit("bytes");
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT = 0x104A: UINT, .since(V2_0).with(&["cl_khr_image2d_from_buffer"]).aliases(&["CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR"]).combine(Maximum).unit("pixels");
        CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT = 0x104B: UINT, .since(V2_0).with(&["cl_khr_image2d_from_buffer"]).aliases(&["CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR"]).combine(Maximum).unit("pixels");
        CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS = 0x104C: UINT, .since(V2_0).combine(Minimum);
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE = 0x104D: SIZE_T, .since(V2_0).combine(Minimum).unit("bytes");
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES = 0x104E: COMMAND_QUEUE_PROPERTIES, .since(V2_0).combine(Mask);
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE = 0x104F: UINT, .since(V2_0).combine(Minimum).unit("bytes");
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE = 0x1050: UINT, .since(V2_0).combine(Minimum).unit("bytes");
        CL_DEVICE_MAX_ON_DEVICE_QUEUES = 0x1051: UINT, .since(V2_0).combine(Minimum);
        CL_DEVICE_MAX_ON_DEVICE_EVENTS = 0x1052: UINT, .since(V2_0).combine(Minimum);
        CL_DEVICE_SVM_CAPABILITIES = 0x1053: DEVICE_SVM_CAPABILITIES, .since(V2_0).combine(Mask);
        CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE = 0x1054: SIZE_T, .since(V2_0).combine(Minimum).unit("bytes");
        CL_DEVICE_MAX_PIPE_ARGS = 0x1055: UINT, .since(V2_0).combine(Minimum);
        CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS = 0x1056: UINT, .since(V2_0).combine(Minimum);
        CL_DEVICE_PIPE_MAX_PACKET_SIZE = 0x1057: UINT, .since(V2_0).combine(Minimum).unit("bytes");
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT = 0x1058: UINT, .since(V2_0).combine(Maximum).unit("bytes");
        CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT = 0x1059: UINT, .since(V2_0).combine(Maximum).unit("bytes");
        CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT = 0x105A: UINT, .since(V2_0).combine(Maximum).unit("bytes");
        CL_DEVICE_IL_VERSION = 0x105B: STRING, .since(V2_1).with(&["cl_khr_il_program"]).aliases(&["CL_DEVICE_IL_VERSION_KHR"]).combine(Common);
        CL_DEVICE_MAX_NUM_SUB_GROUPS = 0x105C: UINT, .since(V2_1).combine(Minimum);
        CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS = 0x105D: BOOL, .since(V2_1).combine(Mask);
        CL_DEVICE_NUMERIC_VERSION = 0x105E: VERSION, .since(V3_0).with(&["cl_khr_extended_versioning"]).aliases(&["CL_DEVICE_NUMERIC_VERSION_KHR"]).combine(Clamp);
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR = 0x105F: VERSION, .with(&["cl_khr_extended_versioning"]).combine(Clamp);
        CL_DEVICE_EXTENSIONS_WITH_VERSION = 0x1060: NAME_VERSION_LIST, .since(V3_0).with(&["cl_khr_extended_versioning"]).aliases(&["CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR"]).combine(Clamp);
        CL_DEVICE_ILS_WITH_VERSION = 0x1061: NAME_VERSION_LIST, .since(V3_0).with(&["cl_khr_extended_versioning"]).aliases(&["CL_DEVICE_ILS_WITH_VERSION_KHR"]).combine(Common);
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION = 0x1062: NAME_VERSION_LIST, .since(V3_0).with(&["cl_khr_extended_versioning"]).aliases(&["CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR"]).combine(Common);
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES = 0x1063: DEVICE_ATOMIC_CAPABILITIES, .since(V3_0).combine(Mask);
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES = 0x1064: DEVICE_ATOMIC_CAPABILITIES, .since(V3_0).combine(Mask);
        CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065: BOOL, .since(V3_0).combine(Mask);
        CL_DEVICE_OPENCL_C_ALL_VERSIONS = 0x1066: NAME_VERSION_LIST, .since(V3_0).combine(Common);
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x1067: SIZE_T, .since(V3_0).combine(Identity);
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT = 0x1068: BOOL, .since(V3_0).combine(Mask);
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT = 0x1069: BOOL, .since(V3_0).combine(Mask);
        CL_DEVICE_UUID = 0x106A: UCHAR_16, .since(V3_1).with(&["cl_khr_device_uuid"]).aliases(&["CL_DEVICE_UUID_KHR"]).marked(PRIVATE).combine(Identity);
        CL_DRIVER_UUID = 0x106B: UCHAR_16, .since(V3_1).with(&["cl_khr_device_uuid"]).aliases(&["CL_DRIVER_UUID_KHR"]).marked(PRIVATE).combine(Identity);
        CL_DEVICE_LUID_VALID = 0x106C: BOOL, .since(V3_1).with(&["cl_khr_device_uuid"]).aliases(&["CL_DEVICE_LUID_VALID_KHR"]).marked(PRIVATE).combine(Identity);
        CL_DEVICE_LUID = 0x106D: UCHAR_8, .since(V3_1).with(&["cl_khr_device_uuid"]).aliases(&["CL_DEVICE_LUID_KHR"]).marked(PRIVATE | MAY_BE_UNDEFINED).combine(Identity);
        CL_DEVICE_NODE_MASK = 0x106E: UINT, .since(V3_1).with(&["cl_khr_device_uuid"]).aliases(&["CL_DEVICE_NODE_MASK_KHR"]).marked(PRIVATE | MAY_BE_UNDEFINED).combine(Identity);
        CL_DEVICE_OPENCL_C_FEATURES = 0x106F: NAME_VERSION_LIST, .since(V3_0).combine(Common);
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES = 0x1070: DEVICE_DEVICE_ENQUEUE_CAPABILITIES, .since(V3_0).combine(Mask);
        CL_DEVICE_PIPE_SUPPORT = 0x1071: BOOL, .since(V3_0).combine(Mask);
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED = 0x1072: STRING, .since(V3_0).combine(Identity);
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES = 0x1073: DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, .since(V3_1).with(&["cl_khr_integer_dot_product"]).aliases(&["CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR"]).combine(Mask);
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT = 0x1074: DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES, .since(V3_1).with(&["cl_khr_integer_dot_product"]).aliases(&["CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR"]).marked(REVISED).combine(Identity);
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED = 0x1075: DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES, .since(V3_1).with(&["cl_khr_integer_dot_product"]).aliases(&["CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR"]).marked(REVISED).combine(Identity);
        CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR = 0x1076: DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, .with(&["cl_khr_kernel_clock"]).combine(Mask);
        CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR = 0x1077: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
        CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR = 0x129A: COMMAND_QUEUE_PROPERTIES, .with(&["cl_khr_command_buffer"]).marked(REVISED).combine(Mask);
        CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR = 0x12A9: DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, .with(&["cl_khr_command_buffer"]).marked(REVISED).combine(Mask);
        CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR = 0x12AA: COMMAND_QUEUE_PROPERTIES, .with(&["cl_khr_command_buffer"]).marked(REVISED).combine(Physical);
        CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR = 0x12AB: UINT, .with(&["cl_khr_command_buffer_multi_device"]).marked(REVISED);
        CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR = 0x12AC: DEVICE_ID_LIST, .with(&["cl_khr_command_buffer_multi_device"]).marked(REVISED);
        CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR = 0x12B0: MUTABLE_DISPATCH_FIELDS_KHR, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED).combine(Mask);
        CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS = 0x12B9: CONST_CHAR_PTR_LIST, .since(V3_1).with(&["cl_khr_spirv_queries"]).aliases(&["CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR"]);
        CL_DEVICE_SPIRV_EXTENSIONS = 0x12BA: CONST_CHAR_PTR_LIST, .since(V3_1).with(&["cl_khr_spirv_queries"]).aliases(&["CL_DEVICE_SPIRV_EXTENSIONS_KHR"]);
        CL_DEVICE_SPIRV_CAPABILITIES = 0x12BB: UINT_LIST, .since(V3_1).with(&["cl_khr_spirv_queries"]).aliases(&["CL_DEVICE_SPIRV_CAPABILITIES_KHR"]).combine(Common);
        CL_DEVICE_TERMINATE_CAPABILITY_KHR = 0x2031: DEVICE_TERMINATE_CAPABILITY_KHR, .with(&["cl_khr_terminate_context"]).combine(Mask);
        CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR = 0x2035: UINT, .with(&["cl_khr_subgroup_named_barrier"]).combine(Minimum);
        CL_DEVICE_SEMAPHORE_TYPES_KHR = 0x204C: SEMAPHORE_TYPE_KHR_LIST, .with(&["cl_khr_semaphore"]).combine(Common);
        CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR = 0x204D: EXTERNAL_SEMAPHORE_HANDLE_TYPE_KHR_LIST, .with(&["cl_khr_external_semaphore"]).combine(Common);
        CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = 0x204E: EXTERNAL_SEMAPHORE_HANDLE_TYPE_KHR_LIST, .with(&["cl_khr_external_semaphore"]).combine(Common);
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR = 0x204F: EXTERNAL_MEMORY_HANDLE_TYPE_KHR_LIST, .with(&["cl_khr_external_memory"]).combine(Common);
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR = 0x2052: EXTERNAL_MEMORY_HANDLE_TYPE_KHR_LIST, .with(&["cl_khr_external_memory"]).marked(REVISED).combine(Common);
        CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000: UINT, .with(&["cl_nv_device_attribute_query"]).combine(Identity);
        CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV = 0x4001: UINT, .with(&["cl_nv_device_attribute_query"]).combine(Identity);
        CL_DEVICE_REGISTERS_PER_BLOCK_NV = 0x4002: UINT, .with(&["cl_nv_device_attribute_query"]).combine(Identity);
        CL_DEVICE_WARP_SIZE_NV = 0x4003: UINT, .with(&["cl_nv_device_attribute_query"]).combine(Identity);
        CL_DEVICE_GPU_OVERLAP_NV = 0x4004: BOOL, .with(&["cl_nv_device_attribute_query"]).combine(Identity);
        CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV = 0x4005: BOOL, .with(&["cl_nv_device_attribute_query"]).combine(Identity);
        CL_DEVICE_INTEGRATED_MEMORY_NV = 0x4006: BOOL, .with(&["cl_nv_device_attribute_query"]).combine(Identity);
        CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV = 0x4007: UINT, .with(&["cl_nv_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_PCI_BUS_ID_NV = 0x4008: UINT, .with(&["cl_nv_device_attribute_query"]).marked(PRIVATE | WEAK).combine(Identity);
        CL_DEVICE_PCI_SLOT_ID_NV = 0x4009: UINT, .with(&["cl_nv_device_attribute_query"]).marked(PRIVATE | WEAK).combine(Identity);
        CL_DEVICE_PCI_DOMAIN_ID_NV = 0x400A: UINT, .with(&["cl_nv_device_attribute_query"]).marked(PRIVATE | WEAK).combine(Identity);
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD = 0x4030: SIZE_T, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD = 0x4031: SIZE_T, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT = 0x4032: UINT, .with(&["cl_ext_atomic_counters_32", "cl_ext_atomic_counters_64"]).combine(Minimum);
        CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD = 0x4033: SIZE_T, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity).unit("bytes");
        CL_DEVICE_PCIE_ID_AMD = 0x4034: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_PROFILING_TIMER_OFFSET_AMD = 0x4036: ULONG, .with(&["cl_amd_device_attribute_query"]).marked(WEAK | VOLATILE);
        CL_DEVICE_TOPOLOGY_AMD = 0x4037: DEVICE_TOPOLOGY_AMD, .with(&["cl_amd_device_attribute_query"]).marked(PRIVATE | WEAK).combine(Identity);
        CL_DEVICE_BOARD_NAME_AMD = 0x4038: STRING, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_GLOBAL_FREE_MEMORY_AMD = 0x4039: SIZE_T_LIST, .with(&["cl_amd_device_attribute_query"]).marked(WEAK | VOLATILE | SIZED_BY_CALLER);
        CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD = 0x4040: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_SIMD_WIDTH_AMD = 0x4041: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD = 0x4042: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_WAVEFRONT_WIDTH_AMD = 0x4043: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD = 0x4044: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD = 0x4045: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD = 0x4046: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD = 0x4047: UNKNOWN, .with(&["cl_amd_device_attribute_query"]);
        CL_DEVICE_LOCAL_MEM_BANKS_AMD = 0x4048: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD = 0x4049: BOOL, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_GFXIP_MAJOR_AMD = 0x404A: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_GFXIP_MINOR_AMD = 0x404B: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD = 0x404C: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK | VOLATILE).combine(Identity);
        CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD = 0x404D: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD = 0x404E: UINT, .with(&["cl_amd_device_attribute_query"]).marked(WEAK).combine(Identity);
        CL_DEVICE_PARENT_DEVICE_EXT = 0x4054: DEVICE_ID, .with(&["cl_ext_device_fission"]);
        CL_DEVICE_PARTITION_TYPES_EXT = 0x4055: DEVICE_PARTITION_PROPERTY_EXT_LIST, .with(&["cl_ext_device_fission"]).combine(Common);
        CL_DEVICE_AFFINITY_DOMAINS_EXT = 0x4056: DEVICE_PARTITION_PROPERTY_EXT_LIST, .with(&["cl_ext_device_fission"]).combine(Common);
        CL_DEVICE_REFERENCE_COUNT_EXT = 0x4057: UINT, .with(&["cl_ext_device_fission"]).marked(VOLATILE);
        CL_DEVICE_PARTITION_STYLE_EXT = 0x4058: DEVICE_PARTITION_PROPERTY_EXT_LIST, .with(&["cl_ext_device_fission"]);
        CL_DEVICE_ME_VERSION_INTEL = 0x407E: UINT, .with(&["cl_intel_advanced_motion_estimation"]).combine(Identity);
        CL_DEVICE_NUM_P2P_DEVICES_AMD = 0x4088: UINT, .with(&["cl_amd_copy_buffer_p2p"]).marked(WEAK | CONDITIONAL);
        CL_DEVICE_P2P_DEVICES_AMD = 0x4089: DEVICE_ID_LIST, .with(&["cl_amd_copy_buffer_p2p"]).marked(WEAK | CONDITIONAL);
        CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM = 0x40A0: SIZE_T, .with(&["cl_qcom_ext_host_ptr"]).marked(WEAK).combine(Physical);
        CL_DEVICE_PAGE_SIZE_QCOM = 0x40A1: SIZE_T, .with(&["cl_qcom_ext_host_ptr"]).marked(WEAK).combine(Physical);
        CL_DEVICE_SVM_CAPABILITIES_ARM = 0x40B6: DEVICE_SVM_CAPABILITIES_ARM, .with(&["cl_arm_shared_virtual_memory"]).combine(Mask);
        CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM = 0x40BF: ULONG, .with(&["cl_arm_core_id"]).combine(Identity);
        CL_DEVICE_MEMORY_CAPABILITIES_IMG = 0x40D8: MEM_ALLOC_FLAGS_IMG, .with(&["cl_img_mem_properties"]).combine(Mask);
        CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG = 0x40DA: DEVICE_SVM_CAPABILITIES, .with(&["cl_img_safety_mechanisms"]).combine(Mask);
        CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG = 0x40DB: DEVICE_DEVICE_ENQUEUE_CAPABILITIES, .with(&["cl_img_safety_mechanisms"]).combine(Mask);
        CL_DEVICE_SAFETY_MEM_SIZE_IMG = 0x40DC: ULONG, .with(&["cl_img_safety_mechanisms"]).combine(Identity);
        CL_DEVICE_SPIR_VERSIONS = 0x40E0: STRING, .with(&["cl_khr_spir"]).combine(Common);
        CL_DEVICE_CORE_TEMPERATURE_ALTERA = 0x40F3: INT, .with(&["cl_altera_device_temperature"]).marked(VOLATILE);
        CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL = 0x4104: UINT_LIST, .with(&["cl_intel_simultaneous_sharing"]).combine(Identity);
        CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL = 0x4105: UINT, .with(&["cl_intel_simultaneous_sharing"]).combine(Identity);
        CL_DEVICE_SUB_GROUP_SIZES_INTEL = 0x4108: SIZE_T_LIST, .with(&["cl_intel_required_subgroup_size"]).combine(Common);
        CL_DEVICE_AVC_ME_VERSION_INTEL = 0x410B: UINT, .with(&["cl_intel_device_side_avc_motion_estimation"]).combine(Identity);
        CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL = 0x410C: BOOL, .with(&["cl_intel_device_side_avc_motion_estimation"]).combine(Mask);
        CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL = 0x410D: BOOL, .with(&["cl_intel_device_side_avc_motion_estimation"]).combine(Mask);
        CL_DEVICE_PCI_BUS_INFO_KHR = 0x410F: DEVICE_PCI_BUS_INFO_KHR, .with(&["cl_khr_pci_bus_info"]).marked(PRIVATE).combine(Identity);
        CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL = 0x417E: SIZE_T, .with(&["cl_intel_planar_yuv"]).combine(Minimum);
        CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL = 0x417F: SIZE_T, .with(&["cl_intel_planar_yuv"]).combine(Minimum);
        CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL = 0x418B: QUEUE_FAMILY_PROPERTIES_INTEL_LIST, .with(&["cl_intel_command_queue_families"]).combine(Physical);
        CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL = 0x4190: DEVICE_UNIFIED_SHARED_MEMORY_CAPABILITIES_INTEL, .with(&["cl_intel_unified_shared_memory"]).combine(Mask);
        CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL = 0x4191: DEVICE_UNIFIED_SHARED_MEMORY_CAPABILITIES_INTEL, .with(&["cl_intel_unified_shared_memory"]).combine(Mask);
        CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = 0x4192: DEVICE_UNIFIED_SHARED_MEMORY_CAPABILITIES_INTEL, .with(&["cl_intel_unified_shared_memory"]).combine(Mask);
        CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = 0x4193: DEVICE_UNIFIED_SHARED_MEMORY_CAPABILITIES_INTEL, .with(&["cl_intel_unified_shared_memory"]).combine(Mask);
        CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL = 0x4194: DEVICE_UNIFIED_SHARED_MEMORY_CAPABILITIES_INTEL, .with(&["cl_intel_unified_shared_memory"]).combine(Mask);
        CL_DEVICE_JOB_SLOTS_ARM = 0x41E0: UINT, .with(&["cl_arm_job_slot_selection"]).combine(Identity);
        CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM = 0x41E4: DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM, .with(&["cl_arm_scheduling_controls"]).combine(Mask);
        CL_DEVICE_MAX_WARP_COUNT_ARM = 0x41EA: UINT, .with(&["cl_arm_scheduling_controls"]).combine(Minimum);
        CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM = 0x41EB: INT_LIST, .with(&["cl_arm_scheduling_controls"]).combine(Common);
        CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM = 0x41EE: DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM, .with(&["cl_arm_controlled_kernel_termination"]).combine(Mask);
        CL_DEVICE_MAX_HOST_READ_PIPES_INTEL = 0x4211: UNKNOWN,;
        CL_DEVICE_MAX_HOST_WRITE_PIPES_INTEL = 0x4212: UNKNOWN,;
        CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG = 0x4222: UNKNOWN, .with(&["cl_img_scheduling_controls"]);
        CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT = 0x4230: VERSION, .with(&["cl_ext_cxx_for_opencl"]).combine(Identity);
        CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4231: DEVICE_FP_ATOMIC_CAPABILITIES_EXT, .with(&["cl_ext_float_atomics"]).combine(Mask);
        CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4232: DEVICE_FP_ATOMIC_CAPABILITIES_EXT, .with(&["cl_ext_float_atomics"]).combine(Mask);
        CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT = 0x4233: DEVICE_FP_ATOMIC_CAPABILITIES_EXT, .with(&["cl_ext_float_atomics"]).combine(Mask);
        CL_DEVICE_IP_VERSION_INTEL = 0x4250: VERSION, .with(&["cl_intel_device_attribute_query"]).combine(Identity);
        CL_DEVICE_ID_INTEL = 0x4251: UINT, .with(&["cl_intel_device_attribute_query"]).combine(Identity);
        CL_DEVICE_NUM_SLICES_INTEL = 0x4252: UINT, .with(&["cl_intel_device_attribute_query"]).combine(Identity);
        CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL = 0x4253: UINT, .with(&["cl_intel_device_attribute_query"]).combine(Identity);
        CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL = 0x4254: UINT, .with(&["cl_intel_device_attribute_query"]).combine(Identity);
        CL_DEVICE_NUM_THREADS_PER_EU_INTEL = 0x4255: UINT, .with(&["cl_intel_device_attribute_query"]).combine(Identity);
        CL_DEVICE_FEATURE_CAPABILITIES_INTEL = 0x4256: DEVICE_FEATURE_CAPABILITIES_INTEL, .with(&["cl_intel_device_attribute_query"]).combine(Mask);
    }
    Context {
        CL_CONTEXT_REFERENCE_COUNT = 0x1080: UINT, .since(V1_0).marked(VOLATILE);
        CL_CONTEXT_DEVICES = 0x1081: DEVICE_ID_LIST, .since(V1_0);
        CL_CONTEXT_PROPERTIES = 0x1082: CONTEXT_PROPERTIES_LIST, .since(V1_0).marked(GROWS);
        CL_CONTEXT_NUM_DEVICES = 0x1083: UINT, .since(V1_1);
        CL_CONTEXT_D3D10_PREFER_SHARED_RESOURCES_KHR = 0x402C: BOOL, .with(&["cl_khr_d3d10_sharing"]).marked(CONDITIONAL);
        CL_CONTEXT_D3D11_PREFER_SHARED_RESOURCES_KHR = 0x402D: BOOL, .with(&["cl_khr_d3d11_sharing"]).marked(CONDITIONAL);
    }
    CommandQueue {
        CL_QUEUE_CONTEXT = 0x1090: CONTEXT, .since(V1_0);
        CL_QUEUE_DEVICE = 0x1091: DEVICE_ID, .since(V1_0);
        CL_QUEUE_REFERENCE_COUNT = 0x1092: UINT, .since(V1_0).marked(VOLATILE);
        CL_QUEUE_PROPERTIES = 0x1093: COMMAND_QUEUE_PROPERTIES, .since(V1_0).marked(VOLATILE);
        CL_QUEUE_SIZE = 0x1094: UINT, .since(V2_0).marked(CONDITIONAL);
        CL_QUEUE_DEVICE_DEFAULT = 0x1095: COMMAND_QUEUE, .since(V2_1).marked(VOLATILE);
        CL_QUEUE_PROPERTIES_ARRAY = 0x1098: QUEUE_PROPERTIES_LIST, .since(V3_0);
        CL_QUEUE_FAMILY_INTEL = 0x418C: UINT, .with(&["cl_intel_command_queue_families"]).marked(CONDITIONAL);
        CL_QUEUE_INDEX_INTEL = 0x418D: UINT, .with(&["cl_intel_command_queue_families"]).marked(CONDITIONAL);
    }
    MemObject {
        CL_MEM_TYPE = 0x1100: MEM_OBJECT_TYPE, .since(V1_0);
        CL_MEM_FLAGS = 0x1101: MEM_FLAGS, .since(V1_0);
        CL_MEM_SIZE = 0x1102: SIZE_T, .since(V1_0);
        CL_MEM_HOST_PTR = 0x1103: VOID_PTR, .since(V1_0);
        CL_MEM_MAP_COUNT = 0x1104: UINT, .since(V1_0).marked(VOLATILE);
        CL_MEM_REFERENCE_COUNT = 0x1105: UINT, .since(V1_0).marked(VOLATILE);
        CL_MEM_CONTEXT = 0x1106: CONTEXT, .since(V1_0);
        CL_MEM_ASSOCIATED_MEMOBJECT = 0x1107: MEM, .since(V1_1);
        CL_MEM_OFFSET = 0x1108: SIZE_T, .since(V1_1);
        CL_MEM_USES_SVM_POINTER = 0x1109: BOOL, .since(V2_0);
        CL_MEM_PROPERTIES = 0x110A: MEM_PROPERTIES_LIST, .since(V3_0);
        CL_MEM_DX9_MEDIA_ADAPTER_TYPE_KHR = 0x2028: DX9_MEDIA_ADAPTER_TYPE_KHR, .with(&["cl_khr_dx9_media_sharing"]).marked(CONDITIONAL);
        CL_MEM_DX9_MEDIA_SURFACE_INFO_KHR = 0x2029: DX9_SURFACE_INFO_KHR, .with(&["cl_khr_dx9_media_sharing"]).marked(CONDITIONAL);
        CL_MEM_D3D10_RESOURCE_KHR = 0x4015: ID3D10RESOURCE_PTR, .with(&["cl_khr_d3d10_sharing", "cl_nv_d3d10_sharing"]).aliases(&["CL_MEM_D3D10_RESOURCE_NV"]).marked(CONDITIONAL);
        CL_MEM_D3D11_RESOURCE_KHR = 0x401E: ID3D11RESOURCE_PTR, .with(&["cl_khr_d3d11_sharing", "cl_nv_d3d11_sharing"]).aliases(&["CL_MEM_D3D11_RESOURCE_NV"]).marked(CONDITIONAL);
        CL_MEM_D3D9_RESOURCE_NV = 0x4027: IDIRECT3DRESOURCE9_PTR, .with(&["cl_nv_d3d9_sharing", "cl_intel_dx9_media_sharing"]).aliases(&["CL_MEM_DX9_RESOURCE_INTEL"]).marked(CONDITIONAL);
        CL_MEM_DX9_SHARED_HANDLE_INTEL = 0x4074: HANDLE, .with(&["cl_intel_dx9_media_sharing"]).marked(CONDITIONAL);
        CL_MEM_VA_API_MEDIA_SURFACE_INTEL = 0x4098: VASURFACEID_PTR, .with(&["cl_intel_va_api_media_sharing"]).marked(CONDITIONAL);
        CL_MEM_USES_SVM_POINTER_ARM = 0x40B7: BOOL, .with(&["cl_arm_shared_virtual_memory"]);
        CL_MEM_DEVICE_ADDRESS_EXT = 0x5001: MEM_DEVICE_ADDRESS_EXT_LIST, .with(&["cl_ext_buffer_device_address"]).marked(CONDITIONAL);
    }
    Image {
        CL_IMAGE_FORMAT = 0x1110: IMAGE_FORMAT, .since(V1_0);
        CL_IMAGE_ELEMENT_SIZE = 0x1111: SIZE_T, .since(V1_0);
        CL_IMAGE_ROW_PITCH = 0x1112: SIZE_T, .since(V1_0);
        CL_IMAGE_SLICE_PITCH = 0x1113: SIZE_T, .since(V1_0);
        CL_IMAGE_WIDTH = 0x1114: SIZE_T, .since(V1_0);
        CL_IMAGE_HEIGHT = 0x1115: SIZE_T, .since(V1_0);
        CL_IMAGE_DEPTH = 0x1116: SIZE_T, .since(V1_0);
        CL_IMAGE_ARRAY_SIZE = 0x1117: SIZE_T, .since(V1_2);
        CL_IMAGE_BUFFER = 0x1118: MEM, .since(V1_2);
        CL_IMAGE_NUM_MIP_LEVELS = 0x1119: UINT, .since(V1_2);
        CL_IMAGE_NUM_SAMPLES = 0x111A: UINT, .since(V1_2);
        CL_IMAGE_DX9_MEDIA_PLANE_KHR = 0x202A: UINT, .with(&["cl_khr_dx9_media_sharing"]).marked(CONDITIONAL);
        CL_IMAGE_D3D10_SUBRESOURCE_KHR = 0x4016: UINT, .with(&["cl_khr_d3d10_sharing", "cl_nv_d3d10_sharing"]).aliases(&["CL_IMAGE_D3D10_SUBRESOURCE_NV"]).marked(CONDITIONAL);
        CL_IMAGE_D3D11_SUBRESOURCE_KHR = 0x401F: UINT, .with(&["cl_khr_d3d11_sharing", "cl_nv_d3d11_sharing"]).aliases(&["CL_IMAGE_D3D11_SUBRESOURCE_NV"]).marked(CONDITIONAL);
        CL_IMAGE_D3D9_FACE_NV = 0x4028: D3DCUBEMAP_FACES, .with(&["cl_nv_d3d9_sharing"]).marked(CONDITIONAL);
        CL_IMAGE_D3D9_LEVEL_NV = 0x4029: WINDOWS_UINT, .with(&["cl_nv_d3d9_sharing"]).marked(CONDITIONAL);
        CL_IMAGE_DX9_PLANE_INTEL = 0x4075: WINDOWS_UINT, .with(&["cl_intel_dx9_media_sharing"]).marked(CONDITIONAL);
        CL_IMAGE_VA_API_PLANE_INTEL = 0x4099: UINT, .with(&["cl_intel_va_api_media_sharing"]).marked(CONDITIONAL);
    }
    Pipe {
        CL_PIPE_PACKET_SIZE = 0x1120: UINT, .since(V2_0);
        CL_PIPE_MAX_PACKETS = 0x1121: UINT, .since(V2_0);
        CL_PIPE_PROPERTIES = 0x1122: PIPE_PROPERTIES_LIST, .since(V3_0);
    }
    Sampler {
        CL_SAMPLER_REFERENCE_COUNT = 0x1150: UINT, .since(V1_0).marked(VOLATILE);
        CL_SAMPLER_CONTEXT = 0x1151: CONTEXT, .since(V1_0);
        CL_SAMPLER_NORMALIZED_COORDS = 0x1152: BOOL, .since(V1_0);
        CL_SAMPLER_ADDRESSING_MODE = 0x1153: ADDRESSING_MODE, .since(V1_0);
        CL_SAMPLER_FILTER_MODE = 0x1154: FILTER_MODE, .since(V1_0);
        CL_SAMPLER_PROPERTIES = 0x1158: SAMPLER_PROPERTIES_LIST, .since(V3_0);
    }
    Program {
        CL_PROGRAM_REFERENCE_COUNT = 0x1160: UINT, .since(V1_0).marked(VOLATILE);
        CL_PROGRAM_CONTEXT = 0x1161: CONTEXT, .since(V1_0);
        CL_PROGRAM_NUM_DEVICES = 0x1162: UINT, .since(V1_0);
        CL_PROGRAM_DEVICES = 0x1163: DEVICE_ID_LIST, .since(V1_0);
        CL_PROGRAM_SOURCE = 0x1164: STRING, .since(V1_0).marked(MAY_BE_EMPTY);
        CL_PROGRAM_BINARY_SIZES = 0x1165: SIZE_T_LIST, .since(V1_0).marked(GROWS);
        CL_PROGRAM_BINARIES = 0x1166: UNSIGNED_CHAR_PTR_LIST, .since(V1_0);
        CL_PROGRAM_NUM_KERNELS = 0x1167: SIZE_T, .since(V1_2);
        CL_PROGRAM_KERNEL_NAMES = 0x1168: STRING, .since(V1_2).marked(GROWS);
        CL_PROGRAM_IL = 0x1169: BINARY, .since(V2_1).with(&["cl_khr_il_program"]).aliases(&["CL_PROGRAM_IL_KHR"]);
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT = 0x116A: BOOL, .since(V2_2);
        CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT = 0x116B: BOOL, .since(V2_2);
        CL_PROGRAM_NUM_HOST_PIPES_INTEL = 0x4216: SIZE_T, .with(&["cl_intel_program_scope_host_pipe"]);
        CL_PROGRAM_HOST_PIPE_NAMES_INTEL = 0x4217: STRING, .with(&["cl_intel_program_scope_host_pipe"]);
    }
    ProgramBuild {
        CL_PROGRAM_BUILD_STATUS = 0x1181: BUILD_STATUS, .since(V1_0).marked(VOLATILE);
        CL_PROGRAM_BUILD_OPTIONS = 0x1182: STRING, .since(V1_0).marked(GROWS);
        CL_PROGRAM_BUILD_LOG = 0x1183: STRING, .since(V1_0).marked(GROWS);
        CL_PROGRAM_BINARY_TYPE = 0x1184: PROGRAM_BINARY_TYPE, .since(V1_2).marked(VOLATILE);
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE = 0x1185: SIZE_T, .since(V2_0);
    }
    Kernel {
        CL_KERNEL_FUNCTION_NAME = 0x1190: STRING, .since(V1_0);
        CL_KERNEL_NUM_ARGS = 0x1191: UINT, .since(V1_0);
        CL_KERNEL_REFERENCE_COUNT = 0x1192: UINT, .since(V1_0).marked(VOLATILE);
        CL_KERNEL_CONTEXT = 0x1193: CONTEXT, .since(V1_0);
        CL_KERNEL_PROGRAM = 0x1194: PROGRAM, .since(V1_0);
        CL_KERNEL_ATTRIBUTES = 0x1195: STRING, .since(V1_2);
        CL_KERNEL_MAX_WARP_COUNT_ARM = 0x41E9: UINT, .with(&["cl_arm_scheduling_controls"]);
    }
    KernelArg {
        CL_KERNEL_ARG_ADDRESS_QUALIFIER = 0x1196: KERNEL_ARG_ADDRESS_QUALIFIER, .since(V1_2);
        CL_KERNEL_ARG_ACCESS_QUALIFIER = 0x1197: KERNEL_ARG_ACCESS_QUALIFIER, .since(V1_2);
        CL_KERNEL_ARG_TYPE_NAME = 0x1198: STRING, .since(V1_2);
        CL_KERNEL_ARG_TYPE_QUALIFIER = 0x1199: KERNEL_ARG_TYPE_QUALIFIER, .since(V1_2);
        CL_KERNEL_ARG_NAME = 0x119A: STRING, .since(V1_2);
        CL_KERNEL_ARG_HOST_ACCESSIBLE_PIPE_INTEL = 0x4210: UNKNOWN,;
    }
    KernelWorkGroup {
        CL_KERNEL_WORK_GROUP_SIZE = 0x11B0: SIZE_T, .since(V1_0).combine(Minimum);
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE = 0x11B1: SIZE_T_3, .since(V1_0);
        CL_KERNEL_LOCAL_MEM_SIZE = 0x11B2: ULONG, .since(V1_0).marked(VOLATILE);
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x11B3: SIZE_T, .since(V1_0).combine(Identity);
        CL_KERNEL_PRIVATE_MEM_SIZE = 0x11B4: ULONG, .since(V1_0);
        CL_KERNEL_GLOBAL_WORK_SIZE = 0x11B5: SIZE_T_3, .since(V1_2).marked(CONDITIONAL);
        CL_KERNEL_SPILL_MEM_SIZE_INTEL = 0x4109: ULONG, .with(&["cl_intel_required_subgroup_size"]);
        CL_KERNEL_ALLOCATIONS_INFO_INTEL = 0x425A: KERNEL_ALLOCATION_INFO_INTEL_LIST, .with(&["cl_intel_kernel_allocations_info"]);
    }
    KernelSubGroup {
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT = 0x11B8: SIZE_T_LIST, .since(V2_1).marked(SIZED_BY_CALLER | TAKES_INPUT);
        CL_KERNEL_MAX_NUM_SUB_GROUPS = 0x11B9: SIZE_T, .since(V2_1);
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS = 0x11BA: SIZE_T, .since(V2_1);
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE = 0x2033: SIZE_T, .since(V2_1).with(&["cl_khr_subgroups", "cl_intel_subgroups"]).aliases(&["CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR"]).marked(TAKES_INPUT);
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE = 0x2034: SIZE_T, .since(V2_1).with(&["cl_khr_subgroups", "cl_intel_subgroups"]).aliases(&["CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR"]).marked(TAKES_INPUT);
        CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL = 0x410A: SIZE_T, .with(&["cl_intel_required_subgroup_size"]);
    }
    Event {
        CL_EVENT_COMMAND_QUEUE = 0x11D0: COMMAND_QUEUE, .since(V1_0);
        CL_EVENT_COMMAND_TYPE = 0x11D1: COMMAND_TYPE, .since(V1_0);
        CL_EVENT_REFERENCE_COUNT = 0x11D2: UINT, .since(V1_0).marked(VOLATILE);
        CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3: EXECUTION_STATUS, .since(V1_0).marked(VOLATILE);
        CL_EVENT_CONTEXT = 0x11D4: CONTEXT, .since(V1_1);
        CL_EVENT_COMMAND_TERMINATION_REASON_ARM = 0x41ED: COMMAND_TERMINATION_REASON_ARM, .with(&["cl_arm_controlled_kernel_termination"]).marked(CONDITIONAL);
    }
    EventProfiling {
        CL_PROFILING_COMMAND_QUEUED = 0x1280: ULONG, .since(V1_0);
        CL_PROFILING_COMMAND_SUBMIT = 0x1281: ULONG, .since(V1_0);
        CL_PROFILING_COMMAND_START = 0x1282: ULONG, .since(V1_0);
        CL_PROFILING_COMMAND_END = 0x1283: ULONG, .since(V1_0);
        CL_PROFILING_COMMAND_COMPLETE = 0x1284: ULONG, .since(V2_0);
    }
    GlTexture {
        CL_GL_TEXTURE_TARGET = 0x2004: GLENUM, .with(&["cl_khr_gl_sharing"]).marked(CONDITIONAL);
        CL_GL_MIPMAP_LEVEL = 0x2005: GLINT, .with(&["cl_khr_gl_sharing"]).marked(CONDITIONAL);
        CL_GL_NUM_SAMPLES = 0x2012: GLSIZEI, .with(&["cl_khr_gl_msaa_sharing"]).marked(CONDITIONAL);
    }
    GlContextKhr {
        CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR = 0x2006: DEVICE_ID, .with(&["cl_khr_gl_sharing"]).marked(MAY_BE_EMPTY | CONDITIONAL);
        CL_DEVICES_FOR_GL_CONTEXT_KHR = 0x2007: DEVICE_ID_LIST, .with(&["cl_khr_gl_sharing"]).marked(MAY_BE_EMPTY | CONDITIONAL);
    }
    MemAllocIntel {
        CL_MEM_ALLOC_FLAGS_INTEL = 0x4195: MEM_ALLOC_FLAGS_INTEL, .with(&["cl_intel_unified_shared_memory"]);
        CL_MEM_ALLOC_TYPE_INTEL = 0x419A: UNIFIED_SHARED_MEMORY_TYPE_INTEL, .with(&["cl_intel_unified_shared_memory"]);
        CL_MEM_ALLOC_BASE_PTR_INTEL = 0x419B: VOID_PTR, .with(&["cl_intel_unified_shared_memory"]);
        CL_MEM_ALLOC_SIZE_INTEL = 0x419C: SIZE_T, .with(&["cl_intel_unified_shared_memory"]);
        CL_MEM_ALLOC_DEVICE_INTEL = 0x419D: DEVICE_ID, .with(&["cl_intel_unified_shared_memory"]);
        CL_MEM_ALLOC_BUFFER_LOCATION_INTEL = 0x419E: UINT, .with(&["cl_intel_mem_alloc_buffer_location"]).marked(CONDITIONAL);
    }
    SemaphoreKhr {
        CL_SEMAPHORE_CONTEXT_KHR = 0x2039: CONTEXT, .with(&["cl_khr_semaphore"]);
        CL_SEMAPHORE_REFERENCE_COUNT_KHR = 0x203A: UINT, .with(&["cl_khr_semaphore"]).marked(VOLATILE);
        CL_SEMAPHORE_PROPERTIES_KHR = 0x203B: SEMAPHORE_PROPERTIES_KHR_LIST, .with(&["cl_khr_semaphore"]);
        CL_SEMAPHORE_PAYLOAD_KHR = 0x203C: SEMAPHORE_PAYLOAD_KHR, .with(&["cl_khr_semaphore"]).marked(VOLATILE);
        CL_SEMAPHORE_TYPE_KHR = 0x203D: SEMAPHORE_TYPE_KHR, .with(&["cl_khr_semaphore"]);
        CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = 0x203F: EXTERNAL_SEMAPHORE_HANDLE_TYPE_KHR_LIST, .with(&["cl_khr_external_semaphore"]);
        CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR = 0x2053: DEVICE_ID_LIST, .with(&["cl_khr_semaphore"]).marked(REVISED);
        CL_SEMAPHORE_EXPORTABLE_KHR = 0x2054: BOOL_LIST, .with(&["cl_khr_external_semaphore"]).marked(WEAK);
    }
    CommandBufferKhr {
        CL_COMMAND_BUFFER_QUEUES_KHR = 0x1294: COMMAND_QUEUE_LIST, .with(&["cl_khr_command_buffer"]).marked(REVISED);
        CL_COMMAND_BUFFER_NUM_QUEUES_KHR = 0x1295: UINT, .with(&["cl_khr_command_buffer"]).marked(REVISED);
        CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR = 0x1296: UINT, .with(&["cl_khr_command_buffer"]).marked(REVISED | VOLATILE);
        CL_COMMAND_BUFFER_STATE_KHR = 0x1297: COMMAND_BUFFER_STATE_KHR, .with(&["cl_khr_command_buffer"]).marked(REVISED | VOLATILE);
        CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR = 0x1298: COMMAND_BUFFER_PROPERTIES_KHR_LIST, .with(&["cl_khr_command_buffer"]).marked(REVISED);
        CL_COMMAND_BUFFER_CONTEXT_KHR = 0x1299: CONTEXT, .with(&["cl_khr_command_buffer"]).marked(REVISED);
    }
    MutableCommandKhr {
        CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR = 0x12A0: COMMAND_QUEUE, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED);
        CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR = 0x12A1: COMMAND_BUFFER_KHR, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED);
        CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR = 0x12A2: COMMAND_PROPERTIES_KHR_LIST, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED);
        CL_MUTABLE_DISPATCH_KERNEL_KHR = 0x12A3: KERNEL, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED | VOLATILE | MAY_BE_EMPTY);
        CL_MUTABLE_DISPATCH_DIMENSIONS_KHR = 0x12A4: UINT, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED | VOLATILE | MAY_BE_EMPTY);
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR = 0x12A5: SIZE_T_LIST, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED | VOLATILE | MAY_BE_EMPTY);
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR = 0x12A6: SIZE_T_LIST, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED | VOLATILE | MAY_BE_EMPTY);
        CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR = 0x12A7: SIZE_T_LIST, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED | VOLATILE | MAY_BE_EMPTY);
        CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR = 0x12AD: COMMAND_TYPE, .with(&["cl_khr_command_buffer_mutable_dispatch"]).marked(REVISED);
    }
    ImageRequirementsExt {
        CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT = 0x1290: SIZE_T, .with(&["cl_ext_image_requirements_info"]).marked(CONDITIONAL);
        CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT = 0x1291: SIZE_T, .with(&["cl_ext_image_from_buffer"]).marked(CONDITIONAL);
        CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT = 0x1292: SIZE_T, .with(&["cl_ext_image_requirements_info"]).marked(CONDITIONAL);
        CL_IMAGE_REQUIREMENTS_SIZE_EXT = 0x12B2: SIZE_T, .with(&["cl_ext_image_requirements_info"]).marked(CONDITIONAL);
        CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT = 0x12B3: UINT, .with(&["cl_ext_image_requirements_info"]).marked(CONDITIONAL);
        CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT = 0x12B4: UINT, .with(&["cl_ext_image_requirements_info"]).marked(CONDITIONAL);
        CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT = 0x12B5: UINT, .with(&["cl_ext_image_requirements_info"]).marked(CONDITIONAL);
        CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT = 0x12B6: UINT, .with(&["cl_ext_image_requirements_info"]).marked(CONDITIONAL);
    }
    SvmPointerKhr {
        CL_SVM_INFO_TYPE_INDEX_KHR = 0x2088: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
        CL_SVM_INFO_CAPABILITIES_KHR = 0x2089: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
        CL_SVM_INFO_PROPERTIES_KHR = 0x208A: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
        CL_SVM_INFO_ACCESS_FLAGS_KHR = 0x208B: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
        CL_SVM_INFO_BASE_PTR_KHR = 0x419B: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
        CL_SVM_INFO_SIZE_KHR = 0x419C: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
        CL_SVM_INFO_ASSOCIATED_DEVICE_HANDLE_KHR = 0x419D: UNKNOWN, .with(&["cl_khr_unified_svm"]).marked(REVISED);
    }
    Layer {
        CL_LAYER_API_VERSION = 0x4240: LAYER_API_VERSION, .with(&["cl_loader_layers"]);
        CL_LAYER_NAME = 0x4241: STRING, .with(&["cl_loader_layers"]);
    }
    IcdLoader {
        CL_ICDL_OCL_VERSION = 0x0001: STRING, .with(&["cl_loader_info"]);
        CL_ICDL_VERSION = 0x0002: STRING, .with(&["cl_loader_info"]);
        CL_ICDL_NAME = 0x0003: STRING, .with(&["cl_loader_info"]);
        CL_ICDL_VENDOR = 0x0004: STRING, .with(&["cl_loader_info"]);
    }
    AcceleratorIntel {
        CL_ACCELERATOR_DESCRIPTOR_INTEL = 0x4090: UNKNOWN, .with(&["cl_intel_accelerator"]);
        CL_ACCELERATOR_REFERENCE_COUNT_INTEL = 0x4091: UINT, .with(&["cl_intel_accelerator"]).marked(VOLATILE);
        CL_ACCELERATOR_CONTEXT_INTEL = 0x4092: CONTEXT, .with(&["cl_intel_accelerator"]);
        CL_ACCELERATOR_TYPE_INTEL = 0x4093: UINT, .with(&["cl_intel_accelerator"]);
    }
    DeviceImageQcom {
        CL_IMAGE_ROW_ALIGNMENT_QCOM = 0x40A2: UINT, .with(&["cl_qcom_ext_host_ptr"]).marked(CONDITIONAL);
        CL_IMAGE_SLICE_ALIGNMENT_QCOM = 0x40A3: UINT, .with(&["cl_qcom_ext_host_ptr"]).marked(CONDITIONAL);
    }
}
