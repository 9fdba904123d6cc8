//! The C type of each answer.

use super::names;
use super::types::{Element, POINTER, Style::*, Type, int};

pub const ADDRESSING_MODE: Type = Type::one("cl_addressing_mode", int(4, Closed(names::ADDRESSING_MODES)));
pub const BINARY: Type = Type::list("char[]", Element::Opaque(1));
pub const BOOL: Type = Type::one("cl_bool", int(4, Closed(names::BOOLS)));
pub const BOOL_LIST: Type = Type::list("cl_bool[]", int(4, Closed(names::BOOLS)));
pub const BUILD_STATUS: Type = Type::one("cl_build_status", int(4, Closed(names::BUILD_STATES)));
pub const COMMAND_BUFFER_KHR: Type = Type::one("cl_command_buffer_khr", int(POINTER, Address));
pub const COMMAND_BUFFER_PROPERTIES_KHR_LIST: Type =
    Type::list("cl_command_buffer_properties_khr[]", int(8, Enum(names::PROPERTY_NAMES)));
pub const COMMAND_BUFFER_STATE_KHR: Type = Type::one("cl_command_buffer_state_khr", int(4, Plain));
pub const COMMAND_PROPERTIES_KHR_LIST: Type =
    Type::list("cl_command_properties_khr[]", int(8, Enum(names::PROPERTY_NAMES)));
pub const COMMAND_QUEUE: Type = Type::one("cl_command_queue", int(POINTER, Address));
pub const COMMAND_QUEUE_LIST: Type = Type::list("cl_command_queue[]", int(POINTER, Address));
pub const COMMAND_QUEUE_PROPERTIES: Type =
    Type::one("cl_command_queue_properties", int(8, Flags(names::QUEUE_FLAGS)));
pub const COMMAND_TERMINATION_REASON_ARM: Type =
    Type::one("cl_command_termination_reason_arm", int(4, Plain));
pub const COMMAND_TYPE: Type = Type::one("cl_command_type", int(4, Enum(names::COMMAND_TYPES)));
pub const CONST_CHAR_PTR_LIST: Type = Type::list("const char*[]", int(POINTER, Address));
pub const CONTEXT: Type = Type::one("cl_context", int(POINTER, Address));
pub const CONTEXT_PROPERTIES_LIST: Type =
    Type::list("cl_context_properties[]", int(POINTER, Enum(names::PROPERTY_NAMES)));
pub const D3DCUBEMAP_FACES: Type = Type::one("D3DCUBEMAP_FACES", int(4, Plain));
pub const DEVICE_AFFINITY_DOMAIN: Type =
    Type::one("cl_device_affinity_domain", int(8, Flags(names::AFFINITY_DOMAINS)));
pub const DEVICE_ATOMIC_CAPABILITIES: Type =
    Type::one("cl_device_atomic_capabilities", int(8, Flags(names::ATOMICS)));
pub const DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR: Type =
    Type::one("cl_device_command_buffer_capabilities_khr", int(8, Flags(names::COMMAND_BUFFER)));
pub const DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM: Type =
    Type::one("cl_device_controlled_termination_capabilities_arm", int(8, Flags(&[])));
pub const DEVICE_DEVICE_ENQUEUE_CAPABILITIES: Type =
    Type::one("cl_device_device_enqueue_capabilities", int(8, Flags(names::DEVICE_ENQUEUE)));
pub const DEVICE_EXEC_CAPABILITIES: Type =
    Type::one("cl_device_exec_capabilities", int(8, Flags(names::EXECUTION)));
pub const DEVICE_FEATURE_CAPABILITIES_INTEL: Type =
    Type::one("cl_device_feature_capabilities_intel", int(8, Flags(names::INTEL_FEATURES)));
pub const DEVICE_FP_ATOMIC_CAPABILITIES_EXT: Type =
    Type::one("cl_device_fp_atomic_capabilities_ext", int(8, Flags(names::FP_ATOMICS)));
pub const DEVICE_FP_CONFIG: Type = Type::one("cl_device_fp_config", int(8, Flags(names::FP_CONFIG)));
pub const DEVICE_ID: Type = Type::one("cl_device_id", int(POINTER, Address));
pub const DEVICE_ID_LIST: Type = Type::list("cl_device_id[]", int(POINTER, Address));
pub const DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES: Type =
    Type::fixed("cl_device_integer_dot_product_acceleration_properties", int(4, Closed(names::BOOLS)), 6);
pub const DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES: Type =
    Type::one("cl_device_integer_dot_product_capabilities", int(8, Flags(names::DOT_PRODUCT)));
pub const DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR: Type =
    Type::one("cl_device_kernel_clock_capabilities_khr", int(8, Flags(names::KERNEL_CLOCK)));
pub const DEVICE_LOCAL_MEM_TYPE: Type =
    Type::one("cl_device_local_mem_type", int(4, Closed(names::LOCAL_MEM_TYPES)));
pub const DEVICE_MEM_CACHE_TYPE: Type =
    Type::one("cl_device_mem_cache_type", int(4, Closed(names::CACHE_TYPES)));
pub const DEVICE_PARTITION_PROPERTY_EXT_LIST: Type =
    Type::list("cl_device_partition_property_ext[]", int(8, Enum(names::PARTITIONS)));
pub const DEVICE_PARTITION_PROPERTY_LIST: Type =
    Type::list("cl_device_partition_property[]", int(POINTER, Enum(names::PARTITIONS)));
pub const DEVICE_PCI_BUS_INFO_KHR: Type = Type::fixed("cl_device_pci_bus_info_khr", int(4, Plain), 4);
pub const DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM: Type =
    Type::one("cl_device_scheduling_controls_capabilities_arm", int(8, Flags(names::ARM_SCHEDULING)));
pub const DEVICE_SVM_CAPABILITIES: Type = Type::one("cl_device_svm_capabilities", int(8, Flags(names::SVM)));
pub const DEVICE_SVM_CAPABILITIES_ARM: Type =
    Type::one("cl_device_svm_capabilities_arm", int(8, Flags(names::SVM)));
pub const DEVICE_TERMINATE_CAPABILITY_KHR: Type =
    Type::one("cl_device_terminate_capability_khr", int(8, Flags(&[])));
pub const DEVICE_TOPOLOGY_AMD: Type = Type::one("cl_device_topology_amd", Element::Opaque(24));
pub const DEVICE_TYPE: Type = Type::one("cl_device_type", int(8, Flags(names::DEVICE_TYPES)));
pub const DEVICE_UNIFIED_SHARED_MEMORY_CAPABILITIES_INTEL: Type =
    Type::one("cl_device_unified_shared_memory_capabilities_intel", int(8, Flags(names::SHARED_MEMORY)));
pub const DX9_MEDIA_ADAPTER_TYPE_KHR: Type = Type::one("cl_dx9_media_adapter_type_khr", int(4, Plain));
pub const DX9_SURFACE_INFO_KHR: Type = Type::one("cl_dx9_surface_info_khr", Element::Opaque(2 * POINTER));
pub const EXECUTION_STATUS: Type = Type::one("cl_int", int(4, ExecutionStatus));
pub const EXTERNAL_MEMORY_HANDLE_TYPE_KHR_LIST: Type =
    Type::list("cl_external_memory_handle_type_khr[]", int(4, Enum(names::MEMORY_HANDLES)));
pub const EXTERNAL_SEMAPHORE_HANDLE_TYPE_KHR_LIST: Type =
    Type::list("cl_external_semaphore_handle_type_khr[]", int(4, Enum(names::SEMAPHORE_HANDLES)));
pub const FILTER_MODE: Type = Type::one("cl_filter_mode", int(4, Closed(names::FILTER_MODES)));
pub const GLENUM: Type = Type::one("GLenum", int(4, Plain));
pub const GLINT: Type = Type::one("GLint", int(4, Signed));
pub const GLSIZEI: Type = Type::one("GLsizei", int(4, Signed));
pub const HANDLE: Type = Type::one("HANDLE", int(POINTER, Address));
pub const ID3D10RESOURCE_PTR: Type = Type::one("ID3D10Resource*", int(POINTER, Address));
pub const ID3D11RESOURCE_PTR: Type = Type::one("ID3D11Resource*", int(POINTER, Address));
pub const IDIRECT3DRESOURCE9_PTR: Type = Type::one("IDirect3DResource9*", int(POINTER, Address));
pub const IMAGE_FORMAT: Type = Type::fixed("cl_image_format", int(4, Enum(names::IMAGE_FORMATS)), 2);
pub const INT: Type = Type::one("cl_int", int(4, Signed));
pub const INT_LIST: Type = Type::list("cl_int[]", int(4, Signed));
pub const KERNEL: Type = Type::one("cl_kernel", int(POINTER, Address));
pub const KERNEL_ALLOCATION_INFO_INTEL_LIST: Type =
    Type::list("cl_kernel_allocation_info_intel[]", Element::Opaque(2 * POINTER + 8));
pub const KERNEL_ARG_ACCESS_QUALIFIER: Type =
    Type::one("cl_kernel_arg_access_qualifier", int(4, Closed(names::ACCESS_QUALIFIERS)));
pub const KERNEL_ARG_ADDRESS_QUALIFIER: Type =
    Type::one("cl_kernel_arg_address_qualifier", int(4, Closed(names::ADDRESS_QUALIFIERS)));
pub const KERNEL_ARG_TYPE_QUALIFIER: Type =
    Type::one("cl_kernel_arg_type_qualifier", int(8, Flags(names::TYPE_QUALIFIERS)));
pub const LAYER_API_VERSION: Type = Type::one("cl_layer_api_version", int(4, Plain));
pub const MEM: Type = Type::one("cl_mem", int(POINTER, Address));
pub const MEM_ALLOC_FLAGS_IMG: Type = Type::one("cl_mem_alloc_flags_img", int(8, Flags(&[])));
pub const MEM_ALLOC_FLAGS_INTEL: Type = Type::one("cl_mem_alloc_flags_intel", int(8, Flags(&[])));
pub const MEM_DEVICE_ADDRESS_EXT_LIST: Type = Type::list("cl_mem_device_address_ext[]", int(8, Address));
pub const MEM_FLAGS: Type = Type::one("cl_mem_flags", int(8, Flags(names::MEM_FLAGS)));
pub const MEM_OBJECT_TYPE: Type = Type::one("cl_mem_object_type", int(4, Closed(names::MEM_TYPES)));
pub const MEM_PROPERTIES_LIST: Type = Type::list("cl_mem_properties[]", int(8, Enum(names::PROPERTY_NAMES)));
pub const MUTABLE_DISPATCH_FIELDS_KHR: Type =
    Type::one("cl_mutable_dispatch_fields_khr", int(8, Flags(names::MUTABLE_FIELDS)));
pub const NAME_VERSION_LIST: Type = Type::list("cl_name_version[]", Element::NameVersion);
pub const PIPE_PROPERTIES_LIST: Type =
    Type::list("cl_pipe_properties[]", int(POINTER, Enum(names::PROPERTY_NAMES)));
pub const PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR: Type =
    Type::one("cl_platform_command_buffer_capabilities_khr", int(8, Flags(&[])));
pub const PLATFORM_ID: Type = Type::one("cl_platform_id", int(POINTER, Address));
pub const PROGRAM: Type = Type::one("cl_program", int(POINTER, Address));
pub const PROGRAM_BINARY_TYPE: Type =
    Type::one("cl_program_binary_type", int(4, Closed(names::BINARY_TYPES)));
pub const QUEUE_FAMILY_PROPERTIES_INTEL_LIST: Type =
    Type::list("cl_queue_family_properties_intel[]", Element::Opaque(88));
pub const QUEUE_PROPERTIES_LIST: Type =
    Type::list("cl_queue_properties[]", int(8, Enum(names::PROPERTY_NAMES)));
pub const SAMPLER_PROPERTIES_LIST: Type =
    Type::list("cl_sampler_properties[]", int(8, Enum(names::PROPERTY_NAMES)));
pub const SEMAPHORE_PAYLOAD_KHR: Type = Type::one("cl_semaphore_payload_khr", int(8, Plain));
pub const SEMAPHORE_PROPERTIES_KHR_LIST: Type =
    Type::list("cl_semaphore_properties_khr[]", int(8, Enum(names::PROPERTY_NAMES)));
pub const SEMAPHORE_TYPE_KHR: Type = Type::one("cl_semaphore_type_khr", int(4, Enum(names::SEMAPHORE_TYPES)));
pub const SEMAPHORE_TYPE_KHR_LIST: Type =
    Type::list("cl_semaphore_type_khr[]", int(4, Enum(names::SEMAPHORE_TYPES)));
pub const SIZE_T: Type = Type::one("size_t", int(POINTER, Plain));
pub const SIZE_T_3: Type = Type::fixed("size_t[3]", int(POINTER, Plain), 3);
pub const SIZE_T_LIST: Type = Type::list("size_t[]", int(POINTER, Plain));
pub const STRING: Type = Type::list("char[]", Element::Char);
pub const UCHAR_16: Type = Type::fixed("cl_uchar[16]", Element::Opaque(1), 16);
pub const UCHAR_8: Type = Type::fixed("cl_uchar[8]", Element::Opaque(1), 8);
pub const UINT: Type = Type::one("cl_uint", int(4, Plain));
pub const WINDOWS_UINT: Type = Type::one("UINT", int(4, Plain));
pub const UINT_LIST: Type = Type::list("cl_uint[]", int(4, Plain));
pub const ULONG: Type = Type::one("cl_ulong", int(8, Plain));
pub const UNIFIED_SHARED_MEMORY_TYPE_INTEL: Type =
    Type::one("cl_unified_shared_memory_type_intel", int(4, Enum(names::USM_TYPES)));
pub const UNKNOWN: Type = Type::list("unknown", Element::Opaque(1));
pub const UNSIGNED_CHAR_PTR_LIST: Type = Type::list("unsigned char*[]", int(POINTER, Address));
pub const VASURFACEID_PTR: Type = Type::one("VASurfaceID*", int(POINTER, Address));
pub const VERSION: Type = Type::one("cl_version", int(4, Version));
pub const VOID_PTR: Type = Type::one("void*", int(POINTER, Address));
