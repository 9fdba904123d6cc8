//! The least that a device may report, by version and profile. The 1.x figures come from those
//! versions' own specifications: the unified one shows only the later, higher figures.

use super::Version;
use super::table::*;
use super::version::*;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// Relaxed order at work-group scope.
pub const ATOMIC_MEMORY: u64 = 1 | 1 << 4;
/// Fences also have acquire-release order.
pub const ATOMIC_FENCE: u64 = ATOMIC_MEMORY | 1 << 1;

pub struct Minimum {
    pub query: u32,
    /// Full profile: 1.0, 1.1 and 1.2, 2.0 on. Embedded: 1.x, 2.0 on.
    values: [u64; 5],
    /// The feature without which there is no minimum.
    pub feature: Option<&'static str>,
}

impl Minimum {
    pub fn at(&self, version: Version, embedded: bool) -> u64 {
        self.values[match (embedded, version) {
            (false, V1_0) => 0,
            (false, Version { major: 1, .. }) => 1,
            (false, _) => 2,
            (true, Version { major: 1, .. }) => 3,
            (true, _) => 4,
        }]
    }
}

const fn always(query: u32, values: [u64; 5]) -> Minimum {
    Minimum { query, values, feature: None }
}

const fn with(feature: &'static str, query: u32, values: [u64; 5]) -> Minimum {
    Minimum { query, values, feature: Some(feature) }
}

#[rustfmt::skip]
pub const MINIMUMS: &[Minimum] = &[
    always(CL_DEVICE_MAX_COMPUTE_UNITS, [1; 5]),
    always(CL_DEVICE_MAX_WORK_GROUP_SIZE, [1; 5]),
    always(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, [3; 5]),
    always(CL_DEVICE_MAX_PARAMETER_SIZE, [256, KIB, KIB, 256, 256]),
    always(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, [64 * KIB, 64 * KIB, 64 * KIB, KIB, KIB]),
    always(CL_DEVICE_MAX_CONSTANT_ARGS, [8, 8, 8, 4, 4]),
    always(CL_DEVICE_LOCAL_MEM_SIZE, [16 * KIB, 32 * KIB, 32 * KIB, KIB, KIB]),
    always(CL_DEVICE_PRINTF_BUFFER_SIZE, [MIB, MIB, MIB, KIB, KIB]),
    always(CL_DEVICE_COMPILER_AVAILABLE, [1, 1, 1, 0, 0]),
    always(CL_DEVICE_LINKER_AVAILABLE, [1, 1, 1, 0, 0]),
    always(CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, [8; 5]),
    with("images", CL_DEVICE_MAX_READ_IMAGE_ARGS, [128, 128, 128, 8, 8]),
    with("images", CL_DEVICE_MAX_WRITE_IMAGE_ARGS, [8, 8, 64, 1, 8]),
    with("images", CL_DEVICE_IMAGE2D_MAX_WIDTH, [8192, 8192, 16384, 2048, 2048]),
    with("images", CL_DEVICE_IMAGE2D_MAX_HEIGHT, [8192, 8192, 16384, 2048, 2048]),
    with("images", CL_DEVICE_IMAGE3D_MAX_WIDTH, [2048, 2048, 2048, 0, 2048]),
    with("images", CL_DEVICE_IMAGE3D_MAX_HEIGHT, [2048, 2048, 2048, 0, 2048]),
    with("images", CL_DEVICE_IMAGE3D_MAX_DEPTH, [2048, 2048, 2048, 0, 2048]),
    with("images", CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, [65536, 65536, 65536, 2048, 2048]),
    with("images", CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, [2048, 2048, 2048, 256, 256]),
    with("images", CL_DEVICE_MAX_SAMPLERS, [16, 16, 16, 8, 8]),
    with("read-write-images", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, [0, 0, 64, 0, 8]),
    with("pipes", CL_DEVICE_MAX_PIPE_ARGS, [16; 5]),
    with("pipes", CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, [1; 5]),
    with("pipes", CL_DEVICE_PIPE_MAX_PACKET_SIZE, [KIB; 5]),
    with("global-variables", CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, [64 * KIB; 5]),
    with("device-enqueue", CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, [16 * KIB; 5]),
    with("device-enqueue", CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, [0, 0, 256 * KIB, 0, 64 * KIB]),
    with("device-enqueue", CL_DEVICE_MAX_ON_DEVICE_QUEUES, [1; 5]),
    with("device-enqueue", CL_DEVICE_MAX_ON_DEVICE_EVENTS, [1024; 5]),
];

/// What the CTS asks of a limit, where that is less than the specification's minimum for some version.
pub fn asked_by_cts(query: u32, version: Version, embedded: bool) -> Option<u64> {
    match query {
        CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT if !embedded => {
            Some(if version == V1_0 { 4096 } else { 8192 })
        }
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS => Some(if embedded { 1 } else { 8 }),
        _ => None,
    }
}

/// The least `CL_DEVICE_MAX_MEM_ALLOC_SIZE` for a device with `global` bytes of memory.
pub fn allocation(version: Version, embedded: bool, global: u64) -> u64 {
    match (version.major, embedded) {
        (1, false) => (global / 4).max(128 * MIB),
        (1, true) => (global / 4).max(MIB),
        _ => (global / 4).clamp(32 * MIB, 1024 * MIB),
    }
}

/// The least `CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE`, in bytes: the size of the largest built-in type.
pub fn alignment(version: Version, has_int64: bool) -> u64 {
    match (version, has_int64) {
        (V1_0, _) => 0,
        (_, true) => 128,
        (_, false) => 64,
    }
}

/// The bits that `CL_DEVICE_DOUBLE_FP_CONFIG` needs, unless it is 0.
pub fn double_config(version: Version) -> u64 {
    use cl_sys::{
        CL_FP_DENORM, CL_FP_FMA, CL_FP_INF_NAN, CL_FP_ROUND_TO_INF, CL_FP_ROUND_TO_NEAREST,
        CL_FP_ROUND_TO_ZERO,
    };
    let rounding = if version.major == 1 { CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF } else { 0 };
    CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM | rounding
}
