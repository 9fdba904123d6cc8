//! The `calls` group: each mistake is named with its values, and its correct twin raises nothing.

use crate::harness::*;
use crate::mistakes::*;
use cl_sys::{CL_INVALID_EVENT_WAIT_LIST, CL_INVALID_KERNEL, CL_INVALID_MEM_OBJECT, CL_INVALID_OPERATION};

pub const SUBJECTS: &[Subject] =
    &[ARGUMENTS, LAUNCHES, BUFFERS, TRANSFERS, IMAGES, FEATURES, SVM, EVENTS, PROGRAMS];

fn two_devices() -> Setup {
    pocl().two_devices()
}

fn without_argument_info() -> Setup {
    on(&[Faulty]).faults("arguments:no-info")
}

fn without_tasks() -> Setup {
    on(&[Faulty]).faults("task:missing")
}

/// `CL_DEVICE_IMAGE_SUPPORT` is false.
fn without_images() -> Setup {
    on(&[Faulty]).faults("1016:u32:0")
}

/// `CL_DEVICE_EXECUTION_CAPABILITIES` has only `CL_EXEC_KERNEL`.
fn without_native_kernels() -> Setup {
    on(&[Faulty]).faults("1029:u64:1")
}

/// `CL_DEVICE_PIPE_SUPPORT` is true, and `CL_DEVICE_PIPE_MAX_PACKET_SIZE` is 1024.
fn with_pipes() -> Setup {
    on(&[Faulty]).faults("pipes:pretend|1071:u32:1|1057:u32:1024")
}

/// `CL_KERNEL_WORK_GROUP_SIZE` is 8, and the driver takes more.
fn claiming_small_groups() -> Setup {
    on(&[Faulty]).faults("11B0:u64:8")
}

/// `CL_DEVICE_MAX_MEM_ALLOC_SIZE` is 4096, and the driver takes more.
fn claiming_small_buffers() -> Setup {
    on(&[Faulty]).faults("1010:u64:4096")
}

#[rustfmt::skip]
const ARGUMENTS: Subject = Subject { client: "arguments", checks: "calls,lifetimes", scenes: &[
    error("index_past_the_last", "app-kernel-arg-index", &["2", "CL_INVALID_ARG_INDEX"]),
    error("scalar_too_wide", "app-kernel-arg-size", &["int radius", "4", "8", "CL_INVALID_ARG_SIZE"]),
    error("scalar_too_wide_after_linking", "app-kernel-arg-size", &["int radius", "4", "8"]),
    error("scalar_too_wide_in_kernel_list", "app-kernel-arg-size", &["int radius", "4", "8"]),
    error("scalar_too_wide_after_rebuilding", "app-kernel-arg-size", &["int radius", "4", "8"]),
    error("scalar_too_narrow", "app-kernel-arg-size", &["ulong seed", "8", "4", "CL_INVALID_ARG_SIZE"]),
    error("three_floats_for_float3", "app-kernel-arg-size", &["float3 position", "16", "12", "CL_INVALID_ARG_SIZE"]),
    error("buffer_for_scalar", "app-kernel-arg-size", &["int radius", "4", "CL_INVALID_ARG_SIZE"]),
    error("size_of_element_for_buffer", "app-kernel-arg-size", &["global float* out", "4", "8", "CL_INVALID_ARG_SIZE"]),
    error("size_of_int_for_sampler", "app-kernel-arg-size", &["sampler_t how", "4", "8", "CL_INVALID_ARG_SIZE"]),
    error("empty_local", "app-kernel-arg-size", &["local float* scratch", "0", "CL_INVALID_ARG_SIZE"]),
    error("value_for_local", "app-kernel-arg-value", &["local float* scratch", "CL_INVALID_ARG_VALUE"]),
    error("null_for_scalar", "app-kernel-arg-value", &["int radius", "NULL", "CL_INVALID_ARG_VALUE"]),
    error("buffer_for_image", "app-kernel-arg-value", &["image2d_t from", "buffer#1"]),
    error("image_for_buffer", "app-kernel-arg-value", &["global float* out", "image#1"]),
    error("image_of_other_type", "app-kernel-arg-value", &["image2d_t from", "image#1"]),
    error("null_for_image", "app-kernel-arg-value", &["image2d_t from", "NULL"]),
    error("null_for_sampler", "app-kernel-arg-value", &["sampler_t how", "NULL"]),
    error("host_pointer_for_buffer", "app-kernel-arg-value", &["global float* out", "CL_INVALID_MEM_OBJECT"]).refused(CL_INVALID_MEM_OBJECT),
    error("host_array_for_buffer", "app-kernel-arg-value", &["global float* out"]).refused(CL_INVALID_MEM_OBJECT),
    error("shared_pointer_for_buffer", "app-kernel-arg-value", &["global float* out"]).refused(CL_INVALID_MEM_OBJECT),
    error("buffer_by_value", "app-kernel-arg-value", &["global float* out", "buffer#1"]).refused(CL_INVALID_MEM_OBJECT),
    error("write_only_image_is_read", "app-kernel-arg-access", &["read_only image2d_t from", "image#1", "CL_MEM_WRITE_ONLY", "CL_INVALID_ARG_VALUE"]),
    error("read_only_image_is_written", "app-kernel-arg-access", &["write_only image2d_t to", "image#1", "CL_MEM_READ_ONLY", "CL_INVALID_ARG_VALUE"]),
    error("argument_of_other_context", "app-context-mismatch", &["global float* out", "buffer#1", "context#1", "context#2"]),
    error("sampler_of_other_context", "app-context-mismatch", &["sampler_t how", "sampler#1", "context#1", "context#2"]),
    error("shared_pointer_past_the_last", "app-kernel-arg-index", &["2", "CL_INVALID_ARG_INDEX"]),
    error("shared_pointer_for_scalar", "app-kernel-arg-value", &["int radius"]),
    error("argument_never_set", "app-kernel-arg-unset", &["int radius", "CL_INVALID_KERNEL_ARGS"]),
    error("argument_of_task_never_set", "app-kernel-arg-unset", &["int radius", "CL_INVALID_KERNEL_ARGS"]),
    error("argument_set_on_original_after_cloning", "app-kernel-arg-unset", &["int radius", "CL_INVALID_KERNEL_ARGS"]),
    error("index_past_the_last", "app-kernel-arg-index", &["2", "CL_INVALID_ARG_INDEX"]).on(without_argument_info),
    error("argument_never_set", "app-kernel-arg-unset", &["1", "CL_INVALID_KERNEL_ARGS"]).on(without_argument_info),
]};

#[rustfmt::skip]
const LAUNCHES: Subject = Subject { client: "launches", checks: "calls,lifetimes", scenes: &[
    error("no_dimensions", "app-global-size", &["0", "CL_INVALID_WORK_DIMENSION"]),
    error("four_dimensions", "app-global-size", &["4", "3", "CL_INVALID_WORK_DIMENSION"]),
    error("null_global_size", "app-global-size", &["NULL", "CL_INVALID_GLOBAL_WORK_SIZE"]).on(oclgrind),
    error("zero_global_size", "app-global-size", &["0", "CL_INVALID_GLOBAL_WORK_SIZE"]).on(oclgrind),
    error("negative_offset", "app-global-size", &["18446744073709551615", "64", "CL_INVALID_GLOBAL_OFFSET"]),
    error("unreadable_global_size", "app-invalid-argument", &[]),
    error("local_size_by_value", "app-invalid-argument", &["0x40"]),
    error("zero_local_size", "app-work-group-size", &["0", "CL_INVALID_WORK_GROUP_SIZE"]),
    error("global_is_no_multiple", "app-work-group-size", &["1024", "12", "CL_INVALID_WORK_GROUP_SIZE"]),
    error("second_axis_is_no_multiple", "app-work-group-size", &["12", "8", "CL_INVALID_WORK_GROUP_SIZE"]),
    error("local_larger_than_global", "app-work-group-size", &["16", "64", "CL_INVALID_WORK_GROUP_SIZE"]),
    error("not_the_required_group", "app-work-group-size", &["reqd_work_group_size", "8", "16", "CL_INVALID_WORK_GROUP_SIZE"]),
    error("task_with_required_group", "app-work-group-size", &["reqd_work_group_size", "8", "CL_INVALID_WORK_GROUP_SIZE"]),
    warning_then_error("group_too_large", "app-work-group-limit", &[]),
    warning_then_error("group_too_large_in_total", "app-work-group-limit", &["CL_INVALID_WORK_GROUP_SIZE"]),
    warning("group_too_large_then_smaller", "app-work-group-limit", &[]),
    warning("group_too_large_then_other_kernel", "app-work-group-limit", &[]),
    warning_then_error("group_too_large_but_accepted", "app-work-group-limit", &["64", "8"]).on(claiming_small_groups),
    error("too_much_local_memory", "app-local-memory", &["CL_OUT_OF_RESOURCES"]),
    warning_then_error("too_much_local_memory_in_total", "app-local-memory", &["CL_OUT_OF_RESOURCES"]).on(oclgrind),
    warning_then_error("constant_buffer_too_large", "app-constant-memory", &["constant float* table"]),
    error("kernel_of_other_context", "app-context-mismatch", &["context#1", "context#2", "CL_INVALID_CONTEXT"]),
    error("kernel_not_built_for_device", "app-program-state", &["device#1", "CL_INVALID_PROGRAM_EXECUTABLE"]).on(two_devices),
    error("required_size_does_not_divide", "app-work-group-size", &["no multiple", "CL_INVALID_WORK_GROUP_SIZE"]),
    error("null_kernel", "app-null-handle", &["NULL", "CL_INVALID_KERNEL"]).refused(CL_INVALID_KERNEL),
    error("native_kernel_without_function", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("native_kernel_without_arguments", "app-invalid-argument", &["NULL", "8", "CL_INVALID_VALUE"]),
    error("native_kernel_without_memory_list", "app-invalid-argument", &["NULL", "1", "CL_INVALID_VALUE"]),
]};

#[rustfmt::skip]
const BUFFERS: Subject = Subject { client: "buffers", checks: "calls,lifetimes", scenes: &[
    error("two_kernel_accesses", "app-mem-flags", &["CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY", "CL_INVALID_VALUE"]),
    error("two_host_accesses", "app-mem-flags", &["CL_MEM_HOST_READ_ONLY", "CL_MEM_HOST_NO_ACCESS", "CL_INVALID_VALUE"]),
    error("use_and_copy_host_pointer", "app-mem-flags", &["CL_MEM_USE_HOST_PTR", "CL_MEM_COPY_HOST_PTR", "CL_INVALID_VALUE"]),
    error("use_and_allocate_host_pointer", "app-mem-flags", &["CL_MEM_USE_HOST_PTR", "CL_MEM_ALLOC_HOST_PTR", "CL_INVALID_VALUE"]),
    error("host_pointer_missing", "app-host-pointer", &["CL_MEM_COPY_HOST_PTR", "NULL", "CL_INVALID_HOST_PTR"]),
    error("host_pointer_without_flag", "app-host-pointer", &["CL_MEM_USE_HOST_PTR", "CL_INVALID_HOST_PTR"]),
    error("host_pointer_missing_with_properties", "app-host-pointer", &["CL_MEM_USE_HOST_PTR", "NULL", "CL_INVALID_HOST_PTR"]),
    error("empty_buffer", "app-allocation-size", &["0", "CL_INVALID_BUFFER_SIZE"]),
    warning_then_error("buffer_too_large", "app-allocation-size", &["CL_INVALID_BUFFER_SIZE"]),
    warning("buffer_too_large_then_smaller", "app-allocation-size", &["CL_INVALID_BUFFER_SIZE"]),
    warning_then_error("buffer_too_large_but_accepted", "app-allocation-size", &["8192", "4096"]).on(claiming_small_buffers),
    error("buffer_larger_than_its_shared_memory", "app-out-of-bounds", &["8192", "4096", "CL_INVALID_BUFFER_SIZE"]),
    error("sub_buffer_past_the_end", "app-out-of-bounds", &["buffer#1", "1024", "4096", "CL_INVALID_VALUE"]),
    error("empty_sub_buffer", "app-allocation-size", &["0", "CL_INVALID_BUFFER_SIZE"]),
    error("misaligned_sub_buffer", "app-misaligned-sub-buffer", &["20", "CL_MISALIGNED_SUB_BUFFER_OFFSET"]),
    error("sub_buffer_of_sub_buffer", "app-invalid-argument", &["sub-buffer", "CL_INVALID_MEM_OBJECT"]),
    error("sub_buffer_with_more_access", "app-mem-flags", &["buffer#1", "CL_MEM_READ_ONLY", "CL_MEM_READ_WRITE", "CL_INVALID_VALUE"]),
    error("sub_buffer_with_more_host_access", "app-mem-flags", &["CL_MEM_HOST_NO_ACCESS", "CL_MEM_HOST_READ_ONLY", "CL_INVALID_VALUE"]),
    error("sub_buffer_with_host_pointer_flag", "app-mem-flags", &["CL_MEM_ALLOC_HOST_PTR", "CL_INVALID_VALUE"]),
    error("sub_buffer_without_region", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("sub_buffer_of_unknown_type", "app-invalid-argument", &["CL_BUFFER_CREATE_TYPE_REGION", "CL_INVALID_VALUE"]),
    error("destructor_without_function", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("null_context", "app-null-handle", &["NULL", "CL_INVALID_CONTEXT"]),
]};

#[rustfmt::skip]
const TRANSFERS: Subject = Subject { client: "transfers", checks: "calls,lifetimes", scenes: &[
    error("read_past_the_end", "app-out-of-bounds", &["buffer#1", "100", "4096", "CL_INVALID_VALUE"]),
    error("write_past_the_end", "app-out-of-bounds", &["buffer#1", "4097", "4096", "CL_INVALID_VALUE"]),
    error("range_wraps_around", "app-out-of-bounds", &["18446744073709551615", "100", "4096", "CL_INVALID_VALUE"]),
    error("read_past_sub_buffer", "app-out-of-bounds", &["2048", "1024", "CL_INVALID_VALUE"]),
    error("read_into_null", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("read_of_null_buffer", "app-null-handle", &["NULL", "CL_INVALID_MEM_OBJECT"]).refused(CL_INVALID_MEM_OBJECT),
    error("read_from_other_context", "app-context-mismatch", &["buffer#1", "context#1", "context#2", "CL_INVALID_CONTEXT"]),
    error("read_without_host_access", "app-host-access", &["buffer#1", "CL_MEM_HOST_WRITE_ONLY", "CL_INVALID_OPERATION"]),
    error("write_without_host_access", "app-host-access", &["buffer#1", "CL_MEM_HOST_READ_ONLY", "CL_INVALID_OPERATION"]),
    error("read_without_inherited_host_access", "app-host-access", &["CL_MEM_HOST_NO_ACCESS", "CL_INVALID_OPERATION"]),
    error("rectangle_past_the_end", "app-out-of-bounds", &["buffer#1", "4097", "4096", "CL_INVALID_VALUE"]),
    error("rectangle_of_depth_zero", "app-region", &["0", "CL_INVALID_VALUE"]),
    error("rectangle_without_region", "app-invalid-argument", &["region", "NULL", "CL_INVALID_VALUE"]),
    error("row_pitch_too_small", "app-region", &["48", "64", "CL_INVALID_VALUE"]),
    error("slice_pitch_too_small", "app-region", &["576", "CL_INVALID_VALUE"]),
    error("slice_pitch_is_no_multiple", "app-region", &["641", "64", "CL_INVALID_VALUE"]),
    error("host_row_pitch_too_small", "app-region", &["48", "64", "CL_INVALID_VALUE"]),
    error("rectangle_without_host_access", "app-host-access", &["CL_MEM_HOST_NO_ACCESS", "CL_INVALID_OPERATION"]),
    error("copy_past_the_source", "app-out-of-bounds", &["buffer#1", "4096", "1024", "CL_INVALID_VALUE"]),
    error("copy_past_the_destination", "app-out-of-bounds", &["buffer#2", "100", "4096", "CL_INVALID_VALUE"]),
    error("copy_to_other_context", "app-context-mismatch", &["buffer#2", "context#1", "context#2", "CL_INVALID_CONTEXT"]),
    error("copy_overlaps", "app-copy-overlap", &["buffer#1", "1023", "CL_MEM_COPY_OVERLAP"]),
    error("copy_between_sub_buffers_overlaps", "app-copy-overlap", &["buffer#1", "1024", "CL_MEM_COPY_OVERLAP"]),
    error("rectangle_copy_overlaps", "app-copy-overlap", &["63", "CL_MEM_COPY_OVERLAP"]),
    error("rectangle_copy_past_the_end", "app-out-of-bounds", &["buffer#2", "4096", "CL_INVALID_VALUE"]),
    error("rectangle_copy_within_buffer_changes_pitch", "app-region", &["64", "128", "CL_INVALID_VALUE"]),
    error("fill_past_the_end", "app-out-of-bounds", &["buffer#1", "100", "4096", "CL_INVALID_VALUE"]),
    error("pattern_of_three_floats", "app-fill-pattern", &["12", "CL_INVALID_VALUE"]),
    error("pattern_too_large", "app-fill-pattern", &["256", "128", "CL_INVALID_VALUE"]),
    error("empty_pattern", "app-fill-pattern", &["0", "CL_INVALID_VALUE"]),
    error("fill_offset_is_no_multiple", "app-fill-pattern", &["100", "8", "CL_INVALID_VALUE"]),
    error("fill_size_is_no_multiple", "app-fill-pattern", &["100", "8", "CL_INVALID_VALUE"]),
    error("fill_without_pattern", "app-invalid-argument", &["pattern", "NULL", "CL_INVALID_VALUE"]),
    error("map_past_the_end", "app-out-of-bounds", &["buffer#1", "100", "4096", "CL_INVALID_VALUE"]),
    error("empty_map", "app-region", &["0", "CL_INVALID_VALUE"]),
    error("map_reads_and_invalidates", "app-mem-flags", &["CL_MAP_READ", "CL_MAP_WRITE_INVALIDATE_REGION", "CL_INVALID_VALUE"]),
    error("map_without_host_access", "app-host-access", &["CL_MEM_HOST_READ_ONLY", "CL_INVALID_OPERATION"]),
    error("migration_of_nothing", "app-invalid-argument", &["0", "CL_INVALID_VALUE"]),
    error("migration_with_unknown_flag", "app-mem-flags", &["0x40000000", "CL_INVALID_VALUE"]),
    error("migration_from_other_context", "app-context-mismatch", &["buffer#1", "context#1", "context#2", "CL_INVALID_CONTEXT"]),
]};

#[rustfmt::skip]
const IMAGES: Subject = Subject { client: "images", checks: "calls,lifetimes", scenes: &[
    error("image_with_two_accesses", "app-mem-flags", &["CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY", "CL_INVALID_VALUE"]),
    error("image_without_host_pointer", "app-host-pointer", &["CL_MEM_COPY_HOST_PTR", "NULL", "CL_INVALID_HOST_PTR"]),
    error("order_and_type_disagree", "app-image-format", &["CL_RGBA", "CL_UNORM_SHORT_565", "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR"]),
    error("order_and_type_swapped", "app-image-format", &["CL_INVALID_IMAGE_FORMAT_DESCRIPTOR"]),
    warning("unsupported_format", "app-image-format", &["CL_RGx", "CL_FLOAT", "CL_IMAGE_FORMAT_NOT_SUPPORTED"]),
    error("null_format", "app-image-format", &["NULL", "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR"]),
    error("null_descriptor", "app-image-descriptor", &["NULL", "CL_INVALID_IMAGE_DESCRIPTOR"]),
    error("descriptor_of_no_image_type", "app-image-descriptor", &["CL_MEM_OBJECT_BUFFER", "CL_INVALID_IMAGE_DESCRIPTOR"]),
    error("image_of_height_zero", "app-allocation-size", &["height", "0", "CL_INVALID_IMAGE_SIZE"]),
    error("array_of_no_images", "app-allocation-size", &["array size", "0", "CL_INVALID_IMAGE_SIZE"]),
    error("image_with_samples", "app-image-descriptor", &["3", "CL_INVALID_IMAGE_DESCRIPTOR"]),
    error("pitch_without_host_pointer", "app-image-descriptor", &["64", "CL_INVALID_IMAGE_DESCRIPTOR"]),
    error("pitch_in_pixels", "app-image-descriptor", &["16", "64", "CL_INVALID_IMAGE_DESCRIPTOR"]),
    error("pitch_splits_a_pixel", "app-image-descriptor", &["65", "4", "CL_INVALID_IMAGE_DESCRIPTOR"]),
    error("image_slice_pitch_too_small", "app-image-descriptor", &["704", "768", "CL_INVALID_IMAGE_DESCRIPTOR"]),
    warning_then_error("image_too_wide", "app-allocation-size", &["CL_INVALID_IMAGE_SIZE"]),
    warning_then_error("array_too_long", "app-allocation-size", &["CL_INVALID_IMAGE_SIZE"]),
    error("view_without_buffer", "app-image-descriptor", &["no buffer", "CL_INVALID_IMAGE_DESCRIPTOR"]),
    error("view_larger_than_buffer", "app-out-of-bounds", &["buffer#1", "16384", "4096"]),
    error("view_with_more_access", "app-mem-flags", &["buffer#1", "CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY", "CL_INVALID_VALUE"]),
    error("old_image_pitch_in_pixels", "app-image-descriptor", &["16", "64", "CL_INVALID_IMAGE_SIZE"]),
    error("old_volume_of_depth_one", "app-allocation-size", &["1", "CL_INVALID_IMAGE_SIZE"]),
    error("format_list_without_room", "app-invalid-argument", &["0", "CL_INVALID_VALUE"]),
    error("region_in_bytes", "app-out-of-bounds", &["image#1", "64", "16", "CL_INVALID_VALUE"]),
    error("region_of_depth_zero", "app-region", &["0", "CL_INVALID_VALUE"]),
    error("read_past_the_last_layer", "app-out-of-bounds", &["image#1", "3", "CL_INVALID_VALUE"]),
    error("read_without_origin", "app-invalid-argument", &["origin", "NULL", "CL_INVALID_VALUE"]),
    error("image_read_without_host_access", "app-host-access", &["image#1", "CL_MEM_HOST_NO_ACCESS", "CL_INVALID_OPERATION"]),
    error("write_pitch_in_pixels", "app-region", &["16", "64", "CL_INVALID_VALUE"]),
    error("slice_pitch_for_flat_image", "app-region", &["768", "CL_INVALID_VALUE"]),
    error("copy_between_formats", "app-image-format", &["CL_UNORM_INT8", "CL_UNSIGNED_INT8", "CL_IMAGE_FORMAT_MISMATCH"]),
    error("image_copy_overlaps", "app-copy-overlap", &["7", "CL_MEM_COPY_OVERLAP"]),
    error("image_copy_past_the_edge", "app-out-of-bounds", &["image#2", "12", "CL_INVALID_VALUE"]),
    error("image_fill_past_the_edge", "app-out-of-bounds", &["image#1", "16", "CL_INVALID_VALUE"]),
    error("fill_without_color", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("image_copied_to_small_buffer", "app-out-of-bounds", &["buffer#1", "768", "192", "CL_INVALID_VALUE"]),
    error("image_copied_from_small_buffer", "app-out-of-bounds", &["buffer#1", "768", "192", "CL_INVALID_VALUE"]),
    error("image_map_past_the_edge", "app-out-of-bounds", &["image#1", "16", "12", "CL_INVALID_VALUE"]),
    error("map_without_row_pitch", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("volume_map_without_slice_pitch", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
]};

#[rustfmt::skip]
const FEATURES: Subject = Subject { client: "features", checks: "calls,lifetimes", scenes: &[
    error("unknown_addressing_mode", "app-property", &["addressing mode", "CL_INVALID_VALUE"]),
    error("unknown_filter_mode", "app-property", &["filter mode", "CL_INVALID_VALUE"]),
    error("sampler_property_twice", "app-property", &["CL_SAMPLER_FILTER_MODE", "CL_INVALID_VALUE"]),
    error("sampler_property_with_wrong_value", "app-property", &["CL_INVALID_VALUE"]),
    error("pipe_of_empty_packets", "app-allocation-size", &["0", "CL_INVALID_PIPE_SIZE"]).on(with_pipes),
    error("pipe_of_no_packets", "app-allocation-size", &["0", "CL_INVALID_PIPE_SIZE"]).on(with_pipes),
    warning_then_error("packet_too_large", "app-allocation-size", &["CL_INVALID_PIPE_SIZE"]).on(with_pipes),
    error("read_only_pipe", "app-mem-flags", &["CL_MEM_READ_ONLY", "CL_INVALID_VALUE"]).on(with_pipes),
    warning("pipes_unsupported", "app-feature-unsupported", &["pipes", "CL_INVALID_OPERATION"]),
    warning("images_unsupported", "app-feature-unsupported", &["images", "CL_INVALID_OPERATION"]).on(without_images),
    warning("samplers_unsupported", "app-feature-unsupported", &["images", "CL_INVALID_OPERATION"]).on(without_images),
    warning("shared_memory_unsupported", "app-feature-unsupported", &[]).on(rusticl),
    warning("intermediate_language_unsupported", "app-feature-unsupported", &["CL_INVALID_OPERATION"]),
    warning("native_kernels_unsupported", "app-feature-unsupported", &["CL_INVALID_OPERATION"]).on(without_native_kernels),
    warning("device_queues_unsupported", "app-feature-unsupported", &["CL_QUEUE_ON_DEVICE", "CL_INVALID_QUEUE_PROPERTIES"]),
    error("queue_function_too_new", "app-entry-point-unavailable", &["2.0", "1.2"]).on(oclgrind).refused(CL_INVALID_OPERATION),
    error("buffer_function_too_new", "app-entry-point-unavailable", &["3.0", "1.2"]).on(oclgrind).refused(CL_INVALID_OPERATION),
    error("buffer_function_too_new", "app-entry-point-unavailable", &["3.0", "1.2"]).on(oclgrind).in_mode(Preload).refused(CL_INVALID_OPERATION),
    error("empty_slot", "driver-missing-entry-point", &["NULL"]).on(without_tasks).refused(CL_INVALID_OPERATION),
]};

#[rustfmt::skip]
const SVM: Subject = Subject { client: "svm", checks: "calls,lifetimes", scenes: &[
    error("empty_allocation", "app-allocation-size", &["0"]),
    warning_then_error("allocation_too_large", "app-allocation-size", &[]),
    error("allocation_with_two_accesses", "app-mem-flags", &["CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY"]),
    error("atomics_without_fine_grain", "app-mem-flags", &["CL_MEM_SVM_ATOMICS", "CL_MEM_SVM_FINE_GRAIN_BUFFER"]),
    error("allocation_with_buffer_flag", "app-mem-flags", &["CL_MEM_ALLOC_HOST_PTR"]),
    error("alignment_is_no_power_of_two", "app-invalid-argument", &["24"]),
    error("free_of_the_middle", "app-svm-pointer", &["1024"]),
    error("enqueued_free_of_the_middle", "app-svm-pointer", &["1024"]),
    error("enqueued_free_without_list", "app-invalid-argument", &["NULL", "1", "CL_INVALID_VALUE"]),
    error("free_in_other_context", "app-svm-pointer", &["context#1", "context#2"]),
    error("shared_copy_overlaps", "app-copy-overlap", &["1024", "CL_MEM_COPY_OVERLAP"]),
    error("shared_copy_past_the_end", "app-out-of-bounds", &["1024", "4096"]),
    error("shared_copy_from_null", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("shared_fill_past_the_end", "app-out-of-bounds", &["4097", "4096"]),
    error("shared_fill_misaligned", "app-fill-pattern", &["8", "CL_INVALID_VALUE"]),
    error("shared_fill_size_is_no_multiple", "app-fill-pattern", &["100", "8", "CL_INVALID_VALUE"]),
    error("shared_map_past_the_end", "app-out-of-bounds", &["8192", "4096"]),
    error("empty_shared_map", "app-region", &["0", "CL_INVALID_VALUE"]),
    error("shared_map_of_null", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("shared_map_writes_and_invalidates", "app-mem-flags", &["CL_MAP_WRITE", "CL_MAP_WRITE_INVALIDATE_REGION", "CL_INVALID_VALUE"]),
    error("shared_migration_of_nothing", "app-invalid-argument", &["0", "CL_INVALID_VALUE"]),
    error("shared_migration_past_the_end", "app-out-of-bounds", &["8192", "4096", "CL_INVALID_VALUE"]),
    error("shared_migration_with_unknown_flag", "app-mem-flags", &["0x40000000", "CL_INVALID_VALUE"]),
    error("pointer_list_missing", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
]};

#[rustfmt::skip]
const EVENTS: Subject = Subject { client: "events", checks: "calls,lifetimes", scenes: &[
    error("queue_on_foreign_device", "app-device-mismatch", &["device#1", "context#1", "CL_INVALID_DEVICE"]).on(two_devices),
    error("queue_with_unknown_flag", "app-property", &["CL_INVALID_VALUE"]),
    error("queue_flag_as_property_name", "app-property", &["CL_INVALID_VALUE"]),
    error("queue_property_twice", "app-property", &["CL_QUEUE_PROPERTIES", "CL_INVALID_VALUE"]),
    error("device_queue_in_order", "app-property", &["CL_QUEUE_ON_DEVICE", "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_INVALID_VALUE"]),
    error("default_queue_on_host", "app-property", &["CL_QUEUE_ON_DEVICE_DEFAULT", "CL_INVALID_VALUE"]),
    error("size_for_host_queue", "app-property", &["CL_QUEUE_SIZE", "CL_INVALID_VALUE"]),
    warning("out_of_order_unsupported", "app-property", &["CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_INVALID_QUEUE_PROPERTIES"]).on(rusticl),
    error("null_queue", "app-null-handle", &["NULL", "CL_INVALID_COMMAND_QUEUE"]),
    error("list_with_count_zero", "app-wait-list", &["0", "CL_INVALID_EVENT_WAIT_LIST"]),
    error("count_without_list", "app-wait-list", &["1", "NULL", "CL_INVALID_EVENT_WAIT_LIST"]),
    error("null_in_wait_list", "app-null-handle", &["NULL", "CL_INVALID_EVENT_WAIT_LIST"]).refused(CL_INVALID_EVENT_WAIT_LIST),
    error("unreadable_wait_list", "app-invalid-argument", &["CL_INVALID_EVENT_WAIT_LIST"]),
    error("output_inside_wait_list", "app-wait-list", &["overwrite"]),
    error("wait_list_of_other_context", "app-context-mismatch", &["event#1", "context#1", "context#2", "CL_INVALID_CONTEXT"]),
    error("wait_for_nothing", "app-invalid-argument", &["0", "CL_INVALID_VALUE"]),
    error("wait_across_contexts", "app-context-mismatch", &["event#2", "context#1", "context#2", "CL_INVALID_CONTEXT"]),
    error("marker_without_event", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("user_event_set_twice", "app-event-status", &["event#1", "CL_INVALID_OPERATION"]),
    error("user_event_set_to_running", "app-event-status", &["CL_RUNNING", "CL_COMPLETE", "CL_INVALID_VALUE"]),
    error("status_set_on_command", "app-event-status", &["event#1", "CL_INVALID_EVENT"]),
    error("callback_without_function", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("callback_for_queued", "app-event-status", &["CL_QUEUED", "CL_INVALID_VALUE"]),
    error("profiling_not_enabled", "app-profiling-unavailable", &["queue#2", "CL_QUEUE_PROFILING_ENABLE", "CL_PROFILING_INFO_NOT_AVAILABLE"]),
    error("profiling_before_completion", "app-profiling-unavailable", &["event#2", "CL_PROFILING_INFO_NOT_AVAILABLE"]),
    error("profiling_of_user_event", "app-profiling-unavailable", &["user event", "CL_PROFILING_INFO_NOT_AVAILABLE"]),
]};

#[rustfmt::skip]
const PROGRAMS: Subject = Subject { client: "programs", checks: "calls,lifetimes", scenes: &[
    error("no_source_strings", "app-invalid-argument", &["0", "CL_INVALID_VALUE"]),
    error("null_source_string", "app-invalid-argument", &["1", "NULL", "CL_INVALID_VALUE"]),
    error("empty_binary", "app-invalid-argument", &["0", "CL_INVALID_VALUE"]),
    error("binary_for_foreign_device", "app-device-mismatch", &["device#1", "CL_INVALID_DEVICE"]).on(two_devices),
    error("device_count_without_list", "app-invalid-argument", &["1", "NULL", "CL_INVALID_VALUE"]),
    error("device_list_without_count", "app-invalid-argument", &["0", "CL_INVALID_VALUE"]),
    error("user_data_without_callback", "app-invalid-argument", &["user_data", "CL_INVALID_VALUE"]),
    error("build_for_foreign_device", "app-device-mismatch", &["device#1", "CL_INVALID_DEVICE"]).on(two_devices),
    error("log_of_foreign_device", "app-device-mismatch", &["device#1", "CL_INVALID_DEVICE"]).on(two_devices),
    warning("misspelled_option", "app-build-options", &["-cl-fast-relaxed-maths", "CL_INVALID_BUILD_OPTIONS"]),
    warning("linker_option_in_build", "app-build-options", &["-create-library", "CL_INVALID_BUILD_OPTIONS"]),
    warning("link_options_without_library", "app-build-options", &["-enable-link-options", "CL_INVALID_LINKER_OPTIONS"]),
    warning("language_version_unsupported", "app-cl-std-unsupported", &["-cl-std=CL2.0", "1.2", "3.0"]),
    error("build_with_kernel_attached", "app-program-state", &["program#1", "CL_INVALID_OPERATION"]),
    error("compile_of_binary", "app-program-state", &["program#2", "binary", "CL_INVALID_OPERATION"]),
    error("headers_without_names", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
    error("link_of_nothing", "app-invalid-argument", &["0", "CL_INVALID_VALUE"]),
    error("link_before_compiling", "app-program-state", &["program#1", "CL_INVALID_OPERATION"]),
    error("kernel_before_building", "app-program-state", &["program#1", "CL_INVALID_PROGRAM_EXECUTABLE"]),
    error("kernel_before_linking", "app-program-state", &["program#1", "CL_INVALID_PROGRAM_EXECUTABLE"]),
    error("kernel_list_before_building", "app-program-state", &["program#1", "CL_INVALID_PROGRAM_EXECUTABLE"]),
    error("kernel_names_before_building", "app-program-state", &["program#1", "CL_INVALID_PROGRAM_EXECUTABLE"]),
    error("kernel_list_too_short", "app-invalid-argument", &["2", "6", "CL_INVALID_VALUE"]),
    error("misspelled_kernel", "app-kernel-name", &["blurr", "blur", "reduce", "tiled", "CL_INVALID_KERNEL_NAME"]),
    error("null_kernel_name", "app-invalid-argument", &["NULL", "CL_INVALID_VALUE"]),
]};

#[test]
fn mistakes_with_kernel_arguments() {
    ARGUMENTS.play();
}

#[test]
fn mistakes_with_launches() {
    LAUNCHES.play();
}

#[test]
fn mistakes_with_buffers() {
    BUFFERS.play();
}

#[test]
fn mistakes_with_transfers() {
    TRANSFERS.play();
}

#[test]
fn mistakes_with_images() {
    IMAGES.play();
}

#[test]
fn mistakes_with_samplers_pipes_and_missing_features() {
    FEATURES.play();
}

#[test]
fn mistakes_with_shared_virtual_memory() {
    SVM.play();
}

#[test]
fn mistakes_with_queues_and_events() {
    EVENTS.play();
}

#[test]
fn mistakes_with_programs() {
    PROGRAMS.play();
}

#[test]
fn mistakes_are_named_on_every_driver_and_in_every_mode() {
    play_elsewhere(&[
        (&ARGUMENTS, "scalar_too_wide"),
        (&ARGUMENTS, "buffer_by_value"),
        (&LAUNCHES, "global_is_no_multiple"),
        (&BUFFERS, "buffer_too_large"),
        (&BUFFERS, "misaligned_sub_buffer"),
        (&IMAGES, "region_in_bytes"),
        (&EVENTS, "list_with_count_zero"),
        (&PROGRAMS, "misspelled_kernel"),
    ]);
}

#[test]
fn the_drivers_status_follows_as_a_note_only_if_it_fails_the_call() {
    let failed = ARGUMENTS.run(&ARGUMENTS.scene("scalar_too_wide"), "bad");
    assert_eq!(failed.rules(), ["app-kernel-arg-size", "app-call-failed"]);
    failed.finding("app-call-failed", "note", &["CL_INVALID_ARG_SIZE"]);
    assert_eq!(EVENTS.run(&EVENTS.scene("list_with_count_zero"), "bad").rules(), ["app-wait-list"]);
}

#[test]
fn a_call_over_a_limit_fails_the_check_unless_the_program_falls_back() {
    let check = |scene| pocl().clguard(&["check", "--", &client("buffers"), scene, "bad"]);
    assert_has(&check("buffer_too_large").exited(1).stderr, &["error[app-allocation-size]"]);
    assert_has(&check("buffer_too_large_then_smaller").succeeded().stderr, &["warning[app-allocation-size]"]);
}

#[test]
fn asking_for_declarations_is_invisible_to_the_program() {
    let runs: [&[&str]; 4] =
        [&["all"], &["all", "-w  -DUNUSED=1"], &["build", ""], &["build", "-cl-kernel-arg-info -w"]];
    let mut faults = Vec::new();
    for driver in REAL_DRIVERS {
        for arguments in runs {
            let bare = on(&[driver]).run("build_view", arguments).succeeded().stdout;
            let checked = checking(on(&[driver]), Layer).run("build_view", arguments).stdout;
            if checked != bare {
                faults.push(format!(
                    "{driver:?} with {arguments:?} gives:\n{checked}and without clguard:\n{bare}"
                ));
            }
        }
    }
    assert_no_faults(faults);
}

#[test]
fn a_build_that_our_option_breaks_is_repeated_without_it() {
    let driver = || on(&[Faulty]).faults("902:text:NVIDIA CUDA|build:no-argument-info");
    for arguments in [&["all"][..], &["all", "-w"]] {
        let bare = driver().run("build_view", arguments).succeeded();
        let checked = checking(driver(), Layer).run("build_view", arguments).succeeded();
        assert_eq!(checked.stdout, bare.stdout);
        assert!(!checked.rules().contains(&"app-build-failed"));
    }
}
