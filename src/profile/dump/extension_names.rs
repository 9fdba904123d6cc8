//! Common extensions, by which a name that was cut is told from a whole one.

/// Each prefix, and what may follow it. A name that is the start of one here must be here too.
#[rustfmt::skip]
const COMMON: &[(&str, &str)] = &[
    ("cl_khr_", "\
        3d_image_writes async_work_group_copy_fence byte_addressable_store command_buffer \
        command_buffer_multi_device command_buffer_mutable_dispatch create_command_queue d3d10_sharing \
        d3d11_sharing depth_images device_enqueue_local_arg_types device_uuid dx9_media_sharing egl_event \
        egl_image expect_assume extended_async_copies extended_bit_ops extended_versioning external_memory \
        external_memory_dma_buf external_memory_dx external_memory_opaque_fd external_memory_win32 \
        external_semaphore external_semaphore_dx_fence external_semaphore_opaque_fd \
        external_semaphore_sync_fd external_semaphore_win32 fp16 fp64 gl_depth_images gl_event \
        gl_msaa_sharing gl_sharing global_int32_base_atomics global_int32_extended_atomics icd \
        icd_unloadable il_program image2d_from_buffer initialize_memory int64 int64_base_atomics \
        int64_extended_atomics integer_dot_product kernel_clock local_int32_base_atomics \
        local_int32_extended_atomics mipmap_image mipmap_image_writes pci_bus_info priority_hints \
        select_fprounding_mode semaphore spir spirv_extended_debug_info spirv_linkonce_odr \
        spirv_no_integer_wrap_decoration spirv_queries srgb_image_writes subgroup_ballot \
        subgroup_clustered_reduce subgroup_extended_types subgroup_named_barrier \
        subgroup_non_uniform_arithmetic subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle \
        subgroup_shuffle_relative subgroups suggested_local_work_size terminate_context throttle_hints \
        work_group_uniform_arithmetic"),
    ("cles_khr_", "int64"),
    ("cl_ext_", "\
        atomic_counters_32 atomic_counters_64 cxx_for_opencl device_fission float_atomics \
        image_from_buffer image_requirements_info migrate_memobject"),
    ("cl_amd_", "\
        assembly_program copy_buffer_p2p device_attribute_query event_callback fp64 liquid_flash media_ops \
        media_ops2 object_metadata offline_devices planar_yuv popcnt printf vec3"),
    ("cl_nv_", "\
        compiler_options copy_opts create_buffer d3d10_sharing d3d11_sharing d3d9_sharing \
        device_attribute_query kernel_attribute pragma_unroll"),
    ("cl_intel_", "\
        accelerator advanced_motion_estimation command_queue_families device_attribute_query \
        device_partition_by_names driver_diagnostics dx9_media_sharing exec_by_local_thread fpga_host_pipe \
        mem_force_host_memory motion_estimation packed_yuv planar_yuv required_subgroup_size \
        simultaneous_sharing spirv_subgroups subgroups subgroups_char subgroups_long subgroups_short \
        unified_shared_memory va_api_media_sharing vec_len_hint"),
    ("cl_arm_", "\
        controlled_kernel_termination core_id import_memory import_memory_dma_buf import_memory_host \
        job_slot_selection non_uniform_work_group_size printf scheduling_controls shared_virtual_memory"),
    ("cl_APPLE_", "\
        ContextLoggingFunctions SetMemObjectDestructor clut gl_sharing query_kernel_names"),
];

fn names() -> impl Iterator<Item = String> {
    COMMON.iter().flat_map(|(prefix, names)| names.split(' ').map(move |name| format!("{prefix}{name}")))
}

pub fn is_common(word: &str) -> bool {
    names().any(|name| name == word)
}

/// Whether `word` is the start of a common extension's name, and not such a name itself.
pub fn is_only_a_start(word: &str) -> bool {
    !is_common(word) && names().any(|name| name.starts_with(word))
}
