//! In C: how each object is made. `worker/create.rs` makes the same calls.

use crate::audit::object_kind::ObjectKind;

pub fn uses_source(kind: ObjectKind) -> bool {
    kind == ObjectKind::UnbuiltProgram || uses_options(kind)
}

pub fn uses_options(kind: ObjectKind) -> bool {
    matches!(kind, ObjectKind::BuiltProgram | ObjectKind::SharedProgram)
}

/// They declare a variable with the kind's name, and set `status`.
#[rustfmt::skip]
pub fn statements(kind: ObjectKind) -> &'static str {
    use ObjectKind::*;
    match kind {
        Platform | Device => "",
        SubDevice =>
            "cl_device_id parts[4096] = {0};
             status = clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0}, 4096, parts, NULL);
             cl_device_id sub_device = parts[0];",
        Context =>
            "cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);",
        ContextWithProperties =>
            "cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
             cl_context context_with_properties = clCreateContext(given, 1, &device, NULL, NULL, &status);",
        SharedContext =>
            "cl_context shared_context = clCreateContext(NULL, device_count, devices, NULL, NULL, &status);",
        Queue =>
            "cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);",
        QueueWithProperties =>
            "cl_queue_properties given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
             cl_command_queue queue_with_properties = clCreateCommandQueueWithProperties(context, device, given, &status);",
        DeviceQueue =>
            "cl_queue_properties given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE, 0};
             cl_command_queue device_queue = clCreateCommandQueueWithProperties(context, device, given, &status);",
        Buffer =>
            "cl_mem buffer_object = clCreateBuffer(context, CL_MEM_READ_WRITE, 65536, NULL, &status);",
        SubBuffer =>
            "cl_mem sub_buffer = clCreateSubBuffer(buffer_object, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){32768, 1024}, &status);",
        HostMemory =>
            "void *host_memory = calloc(1, 4096);",
        HostBuffer =>
            "cl_mem host_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 4096, host_memory, &status);",
        Image1d =>
            "cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 16};
             cl_mem image_1d = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, NULL, &status);",
        Image2d =>
            "cl_mem image_2d = clCreateImage2D(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 16, 8, 0, NULL, &status);",
        Image3d =>
            "cl_mem image_3d = clCreateImage3D(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 16, 8, 4, 0, 0, NULL, &status);",
        ImageArray =>
            "cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY, .image_width = 16, .image_height = 8, .image_array_size = 2};
             cl_mem image_array = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, NULL, &status);",
        Pipe =>
            "cl_mem pipe_object = clCreatePipe(context, 0, 4, 16, NULL, &status);",
        Sampler =>
            "cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, &status);",
        SamplerWithProperties =>
            "cl_sampler_properties given[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0};
             cl_sampler sampler_with_properties = clCreateSamplerWithProperties(context, given, &status);",
        UnbuiltProgram =>
            "cl_program unbuilt_program = clCreateProgramWithSource(context, 1, &source, NULL, &status);",
        BuiltProgram =>
            "cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
             status = clBuildProgram(program, 0, NULL, options, NULL, NULL);",
        SharedProgram =>
            "cl_program shared_program = clCreateProgramWithSource(shared_context, 1, &source, NULL, &status);
             status = clBuildProgram(shared_program, 0, NULL, options, NULL, NULL);",
        Kernel =>
            "cl_kernel kernel = clCreateKernel(program, \"probe\", &status);",
        Event =>
            "cl_event event = NULL;
             status = clEnqueueWriteBuffer(queue, buffer_object, CL_TRUE, 0, 4, &(cl_int){0}, 0, NULL, &event);
             clFinish(queue);",
        UserEvent =>
            "cl_event user_event = clCreateUserEvent(context, &status);",
        CommandBuffer =>
            "void *(CL_API_CALL *create)(cl_uint, void *, void *, cl_int *);
             *(void **)&create = clGetExtensionFunctionAddressForPlatform(platform, \"clCreateCommandBufferKHR\");
             void *command_buffer = create(1, &queue, NULL, &status);",
        Semaphore =>
            "void *(CL_API_CALL *create)(cl_context, cl_ulong *, cl_int *);
             *(void **)&create = clGetExtensionFunctionAddressForPlatform(platform, \"clCreateSemaphoreWithPropertiesKHR\");
             void *semaphore = create(context, (cl_ulong[]){0x203D /* type */, 1 /* binary */, 0}, &status);",
        Allocation =>
            "void *(CL_API_CALL *create)(cl_context, void *, size_t, cl_uint, cl_int *);
             *(void **)&create = clGetExtensionFunctionAddressForPlatform(platform, \"clHostMemAllocINTEL\");
             void *allocation = create(context, NULL, 64, 0, &status);",
    }
}
