//! The words that dumps print for enum values and flags, where they are not the specification's names.

use crate::spec::Query;
use crate::spec::table::*;

type Words = &'static [(&'static str, u64)];

pub fn meaning(row: &Query, word: &str) -> Option<u64> {
    if matches!(row.value, CL_DEVICE_PARTITION_PROPERTIES | CL_DEVICE_PARTITION_TYPES_EXT)
        && let Some(hex) = word.strip_prefix("by <unknown> (0x").and_then(|rest| rest.strip_suffix(')'))
    {
        return u64::from_str_radix(hex, 16).ok();
    }
    words(row).iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|entry| entry.1)
}

#[rustfmt::skip]
fn words(row: &Query) -> Words {
    match row.value {
        CL_DEVICE_ENDIAN_LITTLE => &[("Little-Endian", 1), ("Little", 1), ("Big-Endian", 0), ("Big", 0)],
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => &[("Read-Only", 1), ("Read only", 1), ("Read/Write", 2)],
        CL_DEVICE_LOCAL_MEM_TYPE => &[("Scratchpad", 1)],
        CL_DEVICE_TYPE => &[("All", 0xFFFF_FFFF), ("CL_DEVICE_TYPE_ALL", 0xFFFF_FFFF)],
        CL_DEVICE_PARTITION_PROPERTIES => &[
            ("None", 0), ("equally", 0x1086), ("by counts", 0x1087), ("by affinity domain", 0x1088),
            ("by names (Intel)", 0x4052),
        ],
        CL_DEVICE_PARTITION_TYPES_EXT => &[
            ("None", 0), ("equally", 0x4050), ("by counts", 0x4051), ("by names (Intel)", 0x4052),
            ("CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT", 0x4052), ("by affinity domain", 0x4053),
        ],
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN => &[
            ("L4 cache", 2), ("L3 cache", 4), ("L2 cache", 8), ("L1 cache", 16),
            ("next partitionable", 32), ("next partitionalbe", 32),
        ],
        CL_DEVICE_AFFINITY_DOMAINS_EXT => &[
            ("L1 cache", 1), ("L2 cache", 2), ("L3 cache", 3), ("L4 cache", 4), ("NUMA", 0x10),
            ("next fissionable", 0x100),
            ("CL_AFFINITY_DOMAIN_L1_CACHE_EXT", 1), ("CL_AFFINITY_DOMAIN_L2_CACHE_EXT", 2),
            ("CL_AFFINITY_DOMAIN_L3_CACHE_EXT", 3), ("CL_AFFINITY_DOMAIN_L4_CACHE_EXT", 4),
            ("CL_AFFINITY_DOMAIN_NUMA_EXT", 0x10), ("CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT", 0x100),
        ],
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES | CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => &[
            ("relaxed", 1), ("acquire/release", 2), ("sequentially-consistent", 4), ("work-item scope", 8),
            ("work-group scope", 16), ("device scope", 32), ("all-devices scope", 64),
        ],
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES => &[("supported", 1), ("replaceable default queue", 2)],
        CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR => &[
            ("kernel printf", 1), ("device side enqueue", 2), ("simultaneous use", 4), ("out of order", 8),
        ],
        CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR => &[
            ("Global Offset", 1), ("Local Offset", 2), ("Global Size", 2), ("Local Size", 4),
            ("Arguments", 8), ("Exec Info", 16),
        ],
        CL_DEVICE_TERMINATE_CAPABILITY_KHR => &[("Context", 1), ("CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR", 1)],
        CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM => &[
            ("Controlled Success", 1), ("Controlled Failure", 2), ("Controlled Failurure", 2), ("Query", 4),
            ("CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM", 1),
            ("CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM", 2),
            ("CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM", 4),
        ],
        CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM => &[
            ("Kernel batching", 1), ("Work-group batch size", 2), ("Work-group batch size modifier", 4),
            ("Deferred flush", 8), ("Register allocation", 16), ("Warp throttling", 32),
            ("Compute unit batch queue size", 64), ("Compute unit limit", 128),
        ],
        CL_DEVICE_FEATURE_CAPABILITIES_INTEL => &[("DP4A", 1), ("DPAS", 2)],
        _ => match row.ty.c_name {
            "cl_bool" => &[("No", 0), ("Yes", 1)],
            "cl_semaphore_type_khr[]" => &[("Binary", 1)],
            "cl_device_unified_shared_memory_capabilities_intel" => &[
                ("USM access", 1), ("USM atomic access", 2), ("USM concurrent access", 4),
                ("USM concurrent atomic access", 8),
            ],
            "cl_external_semaphore_handle_type_khr[]" => &[
                ("Opaque FD", 0x2055), ("Opaque Win32", 0x2056), ("Opaque Win32 KMT", 0x2057),
                ("Sync FD", 0x2058), ("D3D12 Fence", 0x2059),
            ],
            "cl_external_memory_handle_type_khr[]" => &[
                ("Opaque FD", 0x2060), ("Opaque Win32", 0x2061), ("Opaqe Win32", 0x2061),
                ("Opaque Win32 KMT", 0x2062), ("D3D11 Texture", 0x2063), ("D3D11 Texture KMT", 0x2064),
                ("D3D12 Heap", 0x2065), ("D3D12 Resource", 0x2066), ("DMA buffer", 0x2067),
                ("CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR", 0x2063),
                ("CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR", 0x2064),
                ("CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR", 0x2065),
                ("CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR", 0x2066),
            ],
            _ => &[],
        },
    }
}
