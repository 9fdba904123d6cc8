//! What ANGLE's OpenCL back end passes on, adds and drops.

use super::draft::Draft;
use crate::spec::extensions::*;
use crate::spec::table::*;
use crate::spec::version::V1_2;
use crate::spec::{Answers, Level, Query, Value};

pub const EXTENSIONS: [&str; 13] = [
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    IMAGE_WRITES_3D,
    DEPTH_IMAGES,
    IMAGE2D_FROM_BUFFER,
    EXTENDED_VERSIONING,
    FP64,
    ICD,
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
];

/// The one place where a clamp adds anything: NVIDIA's driver has these, but does not list them.
pub fn additions(device: &dyn Answers) -> &'static [&'static str] {
    let is_cuda =
        device.bytes(CL_DEVICE_VERSION).is_some_and(|version| version.starts_with(b"OpenCL 3.0 CUDA"));
    if is_cuda && device.has(CL_DEVICE_IMAGE_SUPPORT) { &[DEPTH_IMAGES, IMAGE2D_FROM_BUFFER] } else { &[] }
}

/// With `cl_khr_image2d_from_buffer`, applications divide by these. NVIDIA's are 0, so they get the
/// alignment of its buffers: as a count of pixels, that is at least as strict.
pub fn give_image_alignments(device: &mut Draft<'_>) {
    let bytes = (device.int(CL_DEVICE_MEM_BASE_ADDR_ALIGN).unwrap_or(0) / 8).next_power_of_two();
    for query in [CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT] {
        if !device.has(query) {
            device.put(query, Value::Int(bytes));
        }
    }
}

pub fn drops_platform(platform: &dyn Answers) -> Option<String> {
    const NEEDED: [u32; 5] = [
        CL_PLATFORM_PROFILE,
        CL_PLATFORM_VERSION,
        CL_PLATFORM_NAME,
        CL_PLATFORM_VENDOR,
        CL_PLATFORM_EXTENSIONS,
    ];
    // An answer that was too large to learn is no reason.
    let is_known = |query: u32| platform.answer(query).is_some();
    let is_empty = |query: u32| is_known(query) && platform.bytes(query).is_none_or(|text| text.is_empty());
    if let Some(empty) = NEEDED.into_iter().find(|&query| is_empty(query)) {
        return Some(format!("its {} is empty", Query::name_of(empty)));
    }
    if is_known(CL_PLATFORM_EXTENSIONS) && !Level::of_platform(platform).lists(ICD) {
        return Some(format!("it lacks {ICD}"));
    }
    if platform.label(CL_PLATFORM_NAME).starts_with("ANGLE Platform") {
        return Some("it is ANGLE itself".into());
    }
    None
}

pub fn drops_device(device: &dyn Answers) -> Option<String> {
    const NEEDED: &[u32] = &[
        CL_DEVICE_MAX_WORK_ITEM_SIZES,
        CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        CL_DEVICE_IMAGE_SUPPORT,
        CL_DEVICE_IMAGE2D_MAX_WIDTH,
        CL_DEVICE_IMAGE2D_MAX_HEIGHT,
        CL_DEVICE_IMAGE3D_MAX_WIDTH,
        CL_DEVICE_IMAGE3D_MAX_HEIGHT,
        CL_DEVICE_IMAGE3D_MAX_DEPTH,
        CL_DEVICE_MEM_BASE_ADDR_ALIGN,
        CL_DEVICE_EXECUTION_CAPABILITIES,
        CL_DEVICE_VERSION,
        CL_DEVICE_EXTENSIONS,
    ];
    const NEEDED_FROM_1_2: &[u32] = &[
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
        CL_DEVICE_BUILT_IN_KERNELS,
        CL_DEVICE_PARTITION_PROPERTIES,
        CL_DEVICE_PARTITION_TYPE,
    ];
    if device.is_custom_device() {
        return Some("it is a custom device".into());
    }
    let version = device.version(CL_DEVICE_VERSION);
    let later = if version >= Some(V1_2) { NEEDED_FROM_1_2 } else { &[] };
    for row in NEEDED.iter().chain(later).filter_map(|&query| Query::by_value(query)) {
        match device.answer(row.value) {
            Some(Err(status)) => return Some(format!("{} fails with {status}", row.name)),
            Some(Ok(Value::Bytes(bytes))) if row.ty.count.is_none() => {
                return Some(format!("{} is {} bytes, no multiple of its element", row.name, bytes.len()));
            }
            _ => {}
        }
    }
    if version.is_none() && device.answer(CL_DEVICE_VERSION).is_some() {
        return Some(format!("its version \"{}\" does not parse", device.label(CL_DEVICE_VERSION)));
    }
    let sizes = device.ints(CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
    if sizes.len() < 3 || sizes[..3].contains(&0) {
        return Some(format!("its CL_DEVICE_MAX_WORK_ITEM_SIZES is {sizes:?}"));
    }
    None
}
