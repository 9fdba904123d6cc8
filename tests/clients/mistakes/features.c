/* Mistakes with samplers and pipes, and calls of what a device lacks. */
#include "scene.h"

enum { PACKETS = 16 };

static void attempt_sampler(cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
    ATTEMPT_TO_MAKE(clCreateSampler(context, normalized, addressing, filter, &status));
}

static void attempt_sampler_with(const cl_sampler_properties *properties) {
    ATTEMPT_TO_MAKE(clCreateSamplerWithProperties(context, properties, &status));
}

static void attempt_pipe(cl_mem_flags flags, cl_uint packet_size, cl_uint packets) {
    ATTEMPT_TO_MAKE(clCreatePipe(context, flags, packet_size, packets, NULL, &status));
}

static void unknown_addressing_mode(bool bad) {
    attempt_sampler(CL_TRUE, bad ? CL_FILTER_LINEAR : CL_ADDRESS_REPEAT, CL_FILTER_LINEAR);
}

static void unknown_filter_mode(bool bad) {
    attempt_sampler(CL_FALSE, CL_ADDRESS_CLAMP, bad ? 0 : CL_FILTER_NEAREST);
}

static void sampler_property_twice(bool bad) {
    const cl_sampler_properties second = bad ? CL_SAMPLER_FILTER_MODE : 0;
    const cl_sampler_properties mode = CL_FILTER_LINEAR;
    attempt_sampler_with((cl_sampler_properties[]){CL_SAMPLER_FILTER_MODE, mode, second, mode, 0});
}

static void sampler_property_with_wrong_value(bool bad) {
    const cl_sampler_properties mode = bad ? CL_ADDRESS_CLAMP : CL_FILTER_LINEAR;
    attempt_sampler_with((cl_sampler_properties[]){CL_SAMPLER_FILTER_MODE, mode, 0});
}

static void pipe_of_empty_packets(bool bad) {
    attempt_pipe(0, bad ? 0 : sizeof(cl_int), PACKETS);
}

static void pipe_of_no_packets(bool bad) {
    attempt_pipe(0, sizeof(cl_int), bad ? 0 : PACKETS);
}

static void packet_too_large(bool bad) {
    const cl_uint limit = device_number(CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    mention(limit);
    attempt_pipe(0, bad ? limit + 1 : limit, PACKETS);
}

static void read_only_pipe(bool bad) {
    attempt_pipe(bad ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE, sizeof(cl_int), PACKETS);
}

/* In the scenes below, the good twin asks first. */

static void pipes_unsupported(bool bad) {
    if (bad || device_number(CL_DEVICE_PIPE_SUPPORT)) {
        attempt_pipe(0, sizeof(cl_int), PACKETS);
    }
}

static void images_unsupported(bool bad) {
    const cl_image_desc shape = flat();
    if (bad || device_number(CL_DEVICE_IMAGE_SUPPORT)) {
        ATTEMPT_TO_MAKE(clCreateImage(context, 0, &RGBA, &shape, NULL, &status));
    }
}

static void samplers_unsupported(bool bad) {
    if (bad || device_number(CL_DEVICE_IMAGE_SUPPORT)) {
        attempt_sampler(CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    }
}

static void shared_memory_unsupported(bool bad) {
    if (bad || device_number(CL_DEVICE_SVM_CAPABILITIES)) {
        own(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0), free_shared);
    }
}

static void intermediate_language_unsupported(bool bad) {
    const cl_uint spirv_header[] = {0x07230203, 0x00010000, 0, 1, 0};
    if (bad || *device_text(device, CL_DEVICE_IL_VERSION)) {
        ATTEMPT_TO_MAKE(clCreateProgramWithIL(context, spirv_header, sizeof spirv_header, &status));
    }
}

static void CL_CALLBACK do_nothing(void *arguments) {}

static void native_kernels_unsupported(bool bad) {
    if (bad || device_number(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) {
        attempt(clEnqueueNativeKernel(queue, do_nothing, NULL, 0, 0, NULL, NULL, NO_EVENTS));
    }
}

static void device_queues_unsupported(bool bad) {
    const cl_queue_properties flags = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    if (bad || device_number(CL_DEVICE_MAX_ON_DEVICE_QUEUES)) {
        ATTEMPT_TO_MAKE(clCreateCommandQueueWithProperties(context, device, properties, &status));
    }
}

/* For a platform of OpenCL 1.2. */
static void queue_function_too_new(bool bad) {
    if (bad) {
        ATTEMPT_TO_MAKE(clCreateCommandQueueWithProperties(context, device, NULL, &status));
        return;
    }
    ATTEMPT_TO_MAKE(clCreateCommandQueue(context, device, 0, &status));
}

static void buffer_function_too_new(bool bad) {
    if (bad) {
        ATTEMPT_TO_MAKE(clCreateBufferWithProperties(context, NULL, 0, BYTES, NULL, &status));
        return;
    }
    ATTEMPT_TO_MAKE(clCreateBuffer(context, 0, BYTES, NULL, &status));
}

/* For a driver that has no clEnqueueTask. */
static void empty_slot(bool bad) {
    cl_kernel kernel = blur_into(NULL);
    attempt(bad ? clEnqueueTask(queue, kernel, NO_EVENTS) : launch(kernel));
}

static const struct scene SCENES[] = {
    SCENE(unknown_addressing_mode),
    SCENE(unknown_filter_mode),
    SCENE(sampler_property_twice),
    SCENE(sampler_property_with_wrong_value),
    SCENE(pipe_of_empty_packets),
    SCENE(pipe_of_no_packets),
    SCENE(packet_too_large),
    SCENE(read_only_pipe),
    SCENE(pipes_unsupported),
    SCENE(images_unsupported),
    SCENE(samplers_unsupported),
    SCENE(shared_memory_unsupported),
    SCENE(intermediate_language_unsupported),
    SCENE(native_kernels_unsupported),
    SCENE(device_queues_unsupported),
    SCENE(queue_function_too_new),
    SCENE(buffer_function_too_new),
    SCENE(empty_slot),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
