//! What one device allows, in the form that the checks of calls need.

use super::features::FEATURES;
use super::table::*;
use super::version::{V2_0, V2_1};
use super::{Answers, Level, Version};
use cl_sys::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_EXEC_NATIVE_KERNEL};

/// A limit that the device does not tell is `None`, and is not checked.
#[derive(Debug, Default)]
pub struct Limits {
    /// As records name the device.
    pub name: String,
    /// As shown.
    pub level: Level,
    pub real_version: Option<Version>,
    pub platform: PlatformSupport,
    /// The values that `-cl-std` may have.
    pub c_versions: Vec<Version>,
    /// By the names in the rows' `needs` column.
    pub absent_features: Vec<&'static str>,
    /// Really, whatever it is shown as.
    pub is_cpu: bool,
    pub max_allocation: Option<u64>,
    /// In bytes.
    pub base_alignment: Option<u64>,
    pub address_bits: Option<u64>,
    pub max_dimensions: Option<u64>,
    pub max_work_items: Vec<u64>,
    pub max_work_group: Option<u64>,
    pub needs_uniform_groups: bool,
    pub local_memory: Option<u64>,
    pub constant_buffer: Option<u64>,
    pub constant_arguments: Option<u64>,
    pub image_2d: [Option<u64>; 2],
    pub image_3d: [Option<u64>; 3],
    pub image_buffer: Option<u64>,
    pub image_layers: Option<u64>,
    /// In pixels.
    pub pitch_alignment: Option<u64>,
    pub pipe_packet: Option<u64>,
    pub svm: Option<u64>,
    pub queue_properties: Option<u64>,
    pub device_queue_size: Option<u64>,
}

/// What the device's platform has and does.
#[derive(Debug, Default)]
pub struct PlatformSupport {
    pub shown: Option<Version>,
    pub real: Option<Version>,
    /// By slot: whether its version has it, and it is NULL in its dispatch table.
    pub is_slot_empty: Vec<bool>,
    /// PoCL does, so there a program cannot try a size and fall back.
    pub aborts_past_local_memory: bool,
    /// With `-cl-kernel-arg-info`, NVIDIA's compiler fails on a kernel that has no parameters.
    pub may_fail_with_argument_info: bool,
    /// On a CPU device, as those of PoCL, rusticl and Intel do with `CL_MEM_USE_HOST_PTR` and shared memory.
    pub uses_host_memory_in_place: bool,
    /// PoCL and rusticl fail some calls on sub-buffers, or give wrong results, such as images made from one.
    pub mishandles_sub_buffers: bool,
    /// rusticl makes no image from a buffer that uses host memory, if the device has no alignment for it.
    pub refuses_images_on_host_memory: bool,
    /// PoCL and Intel say that a buffer made with no flags has `CL_MEM_READ_WRITE`, and not one made with others.
    pub completes_empty_flags: bool,
}

impl Limits {
    /// Each root device has one value of this type. An empty list is an unknown one.
    pub fn may_be_among(&self, devices: &[&Self]) -> bool {
        devices.is_empty() || devices.iter().any(|&other| std::ptr::eq(other, self))
    }

    /// Oclgrind's device, which has every type, is none. Nor is another machine's, as PoCL can offer.
    pub fn is_cpu(device: &dyn Answers) -> bool {
        let types = device.int(CL_DEVICE_TYPE).unwrap_or(0);
        types & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU) == CL_DEVICE_TYPE_CPU
            && device.int(CL_DEVICE_HOST_UNIFIED_MEMORY) != Some(0)
    }

    /// Leaves the name, the platform, the real type and version, and the C versions to the caller.
    pub fn read(device: &dyn Answers, level: &Level) -> Self {
        let limit = |query: u32| device.int(query).filter(|&value| value != 0);
        let absent_features = absent_features(device, level);
        let has_own_extension = level.lists("cl_arm_non_uniform_work_group_size");
        Self {
            level: level.clone(),
            max_allocation: limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            base_alignment: limit(CL_DEVICE_MEM_BASE_ADDR_ALIGN).map(|bits| bits.div_ceil(8)),
            address_bits: limit(CL_DEVICE_ADDRESS_BITS),
            max_dimensions: limit(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS),
            max_work_items: device.ints(CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap_or_default(),
            max_work_group: limit(CL_DEVICE_MAX_WORK_GROUP_SIZE),
            needs_uniform_groups: absent_features.contains(&"non-uniform-groups") && !has_own_extension,
            local_memory: limit(CL_DEVICE_LOCAL_MEM_SIZE),
            constant_buffer: limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
            constant_arguments: limit(CL_DEVICE_MAX_CONSTANT_ARGS),
            image_2d: [CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT].map(limit),
            image_3d: [
                CL_DEVICE_IMAGE3D_MAX_WIDTH,
                CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                CL_DEVICE_IMAGE3D_MAX_DEPTH,
            ]
            .map(limit),
            image_buffer: limit(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
            image_layers: limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
            pitch_alignment: limit(CL_DEVICE_IMAGE_PITCH_ALIGNMENT),
            pipe_packet: limit(CL_DEVICE_PIPE_MAX_PACKET_SIZE),
            svm: device.int(CL_DEVICE_SVM_CAPABILITIES),
            queue_properties: device.int(CL_DEVICE_QUEUE_PROPERTIES),
            device_queue_size: limit(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE),
            absent_features,
            ..Self::default()
        }
    }
}

fn absent_features(device: &dyn Answers, level: &Level) -> Vec<&'static str> {
    const CHECKED: [&str; 8] = [
        "images",
        "image2d-from-buffer",
        "svm",
        "pipes",
        "il",
        "device-enqueue",
        "subgroups",
        "non-uniform-groups",
    ];
    if level.version.is_none() {
        return Vec::new();
    }
    let checked = FEATURES.iter().filter(|feature| CHECKED.contains(&feature.name));
    let mut absent: Vec<&str> =
        checked.filter(|feature| !feature.present(device, level)).map(|feature| feature.name).collect();
    // 2.0 has sub-groups only as an extension, with no query.
    if level.at_least(V2_0) && level.below(V2_1) {
        absent.retain(|&name| name != "subgroups");
    }
    if device.int(CL_DEVICE_EXECUTION_CAPABILITIES).is_some_and(|bits| bits & CL_EXEC_NATIVE_KERNEL == 0) {
        absent.push("native-kernels");
    }
    if !level.lists("cl_khr_gl_sharing") {
        absent.push("gl-sharing");
    }
    absent
}

/// The largest of one limit, with its device. `None` unless every device tells it.
pub fn most_generous<'a>(
    devices: &[&'a Limits],
    limit_of: impl Fn(&Limits) -> Option<u64>,
) -> Option<(u64, &'a Limits)> {
    let mut best: Option<(u64, &Limits)> = None;
    for &device in devices {
        let limit = limit_of(device)?;
        if best.is_none_or(|(largest, _)| limit > largest) {
            best = Some((limit, device));
        }
    }
    best
}
