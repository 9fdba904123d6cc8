//! Which extension provides each extension function.

#[rustfmt::skip]
const FUNCTIONS: &[(&str, &str)] = &[
    ("cl_khr_d3d10_sharing", "clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR clCreateFromD3D10Texture2DKHR clCreateFromD3D10Texture3DKHR clEnqueueAcquireD3D10ObjectsKHR clEnqueueReleaseD3D10ObjectsKHR"),
    ("cl_khr_d3d11_sharing", "clGetDeviceIDsFromD3D11KHR clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR clCreateFromD3D11Texture3DKHR clEnqueueAcquireD3D11ObjectsKHR clEnqueueReleaseD3D11ObjectsKHR"),
    ("cl_khr_dx9_media_sharing", "clGetDeviceIDsFromDX9MediaAdapterKHR clCreateFromDX9MediaSurfaceKHR clEnqueueAcquireDX9MediaSurfacesKHR clEnqueueReleaseDX9MediaSurfacesKHR"),
    ("cl_khr_egl_image", "clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR"),
    ("cl_khr_egl_event", "clCreateEventFromEGLSyncKHR"),
    ("cl_APPLE_SetMemObjectDestructor", "clSetMemObjectDestructorAPPLE"),
    ("cl_APPLE_ContextLoggingFunctions", "clLogMessagesToSystemLogAPPLE clLogMessagesToStdoutAPPLE clLogMessagesToStderrAPPLE"),
    ("cl_khr_il_program", "clCreateProgramWithILKHR"),
    ("cl_khr_terminate_context", "clTerminateContextKHR"),
    ("cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"),
    ("cl_ext_device_fission", "clReleaseDeviceEXT clRetainDeviceEXT clCreateSubDevicesEXT"),
    ("cl_ext_migrate_memobject", "clEnqueueMigrateMemObjectEXT"),
    ("cl_qcom_ext_host_ptr", "clGetDeviceImageInfoQCOM"),
    ("cl_img_use_gralloc_ptr", "clEnqueueAcquireGrallocObjectsIMG clEnqueueReleaseGrallocObjectsIMG"),
    ("cl_khr_subgroups", "clGetKernelSubGroupInfoKHR"),
    ("cl_arm_import_memory", "clImportMemoryARM"),
    ("cl_arm_shared_virtual_memory", "clSVMAllocARM clSVMFreeARM clEnqueueSVMFreeARM clEnqueueSVMMemcpyARM clEnqueueSVMMemFillARM clEnqueueSVMMapARM clEnqueueSVMUnmapARM clSetKernelArgSVMPointerARM clSetKernelExecInfoARM"),
    ("cl_intel_accelerator", "clCreateAcceleratorINTEL clGetAcceleratorInfoINTEL clRetainAcceleratorINTEL clReleaseAcceleratorINTEL"),
    ("cl_khr_gl_event", "clCreateEventFromGLsyncKHR"),
    ("cl_intel_va_api_media_sharing", "clGetDeviceIDsFromVA_APIMediaAdapterINTEL clCreateFromVA_APIMediaSurfaceINTEL clEnqueueAcquireVA_APIMediaSurfacesINTEL clEnqueueReleaseVA_APIMediaSurfacesINTEL"),
    ("cl_intel_dx9_media_sharing", "clGetDeviceIDsFromDX9INTEL clCreateFromDX9MediaSurfaceINTEL clEnqueueAcquireDX9ObjectsINTEL clEnqueueReleaseDX9ObjectsINTEL"),
    ("cl_khr_gl_sharing", "clGetGLContextInfoKHR clCreateFromGLBuffer clCreateFromGLTexture clCreateFromGLRenderbuffer clGetGLObjectInfo clGetGLTextureInfo clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clCreateFromGLTexture2D clCreateFromGLTexture3D"),
    ("cl_intel_unified_shared_memory", "clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL clMemFreeINTEL clMemBlockingFreeINTEL clGetMemAllocInfoINTEL clSetKernelArgMemPointerINTEL clEnqueueMemFillINTEL clEnqueueMemcpyINTEL clEnqueueMemAdviseINTEL clEnqueueMigrateMemINTEL clEnqueueMemsetINTEL"),
    ("cl_intel_create_buffer_with_properties", "clCreateBufferWithPropertiesINTEL"),
    ("cl_img_generate_mipmap", "clEnqueueGenerateMipmapIMG"),
    ("cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"),
    ("cl_khr_semaphore", "clCreateSemaphoreWithPropertiesKHR clEnqueueWaitSemaphoresKHR clEnqueueSignalSemaphoresKHR clGetSemaphoreInfoKHR clReleaseSemaphoreKHR clRetainSemaphoreKHR"),
    ("cl_khr_external_semaphore", "clGetSemaphoreHandleForTypeKHR"),
    ("cl_khr_external_semaphore_sync_fd", "clReImportSemaphoreSyncFdKHR"),
    ("cl_khr_external_memory", "clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR"),
    ("cl_intel_sharing_format_query_gl", "clGetSupportedGLTextureFormatsINTEL"),
    ("cl_intel_sharing_format_query_dx9", "clGetSupportedDX9MediaSurfaceFormatsINTEL"),
    ("cl_intel_sharing_format_query_d3d10", "clGetSupportedD3D10TextureFormatsINTEL"),
    ("cl_intel_sharing_format_query_d3d11", "clGetSupportedD3D11TextureFormatsINTEL"),
    ("cl_intel_sharing_format_query_va_api", "clGetSupportedVA_APIMediaSurfaceFormatsINTEL"),
    ("cl_pocl_content_size", "clSetContentSizeBufferPoCL"),
    ("cl_ext_buffer_device_address", "clSetKernelArgDevicePointerEXT"),
    ("cl_khr_command_buffer", "clCreateCommandBufferKHR clFinalizeCommandBufferKHR clRetainCommandBufferKHR clReleaseCommandBufferKHR clEnqueueCommandBufferKHR clCommandBarrierWithWaitListKHR clCommandCopyBufferKHR clCommandCopyBufferRectKHR clCommandCopyBufferToImageKHR clCommandCopyImageKHR clCommandCopyImageToBufferKHR clCommandFillBufferKHR clCommandFillImageKHR clCommandNDRangeKernelKHR clGetCommandBufferInfoKHR clCommandSVMMemcpyKHR clCommandSVMMemFillKHR"),
    ("cl_intel_program_scope_host_pipe", "clEnqueueReadHostPipeINTEL clEnqueueWriteHostPipeINTEL"),
    ("cl_ext_image_requirements_info", "clGetImageRequirementsInfoEXT"),
    ("cl_khr_command_buffer_mutable_dispatch", "clUpdateMutableCommandsKHR clGetMutableCommandInfoKHR"),
    ("cl_khr_command_buffer_multi_device", "clRemapCommandBufferKHR"),
    ("cl_img_cancel_command", "clCancelCommandsIMG"),
    ("cl_qcom_perf_hint", "clSetPerfHintQCOM"),
    ("cl_khr_unified_svm", "clSVMAllocWithPropertiesKHR clSVMFreeWithPropertiesKHR clGetSVMPointerInfoKHR clGetSVMSuggestedTypeIndexKHR"),
];

/// A function that every revision of `extension` has.
pub fn first_function(extension: &str) -> Option<&'static str> {
    FUNCTIONS.iter().find(|(name, _)| *name == extension)?.1.split(' ').next()
}

/// The extensions that provide `function`; none if it is not a registered one.
pub fn providers(function: &str) -> impl Iterator<Item = &'static str> {
    FUNCTIONS
        .iter()
        .filter(move |(_, functions)| functions.split(' ').any(|name| name == function))
        .map(|&(extension, _)| extension)
}
