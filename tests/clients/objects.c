/* A correct client that asks each core info function once. */
#include "common.h"

enum { ANSWER_SIZE = 256, BUFFER_SIZE = 64, IMAGE_SIDE = 4 };

int main(void) {
    const char *source = "__kernel void k(__global int *out) { out[0] = 1; }";
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_int zero = 0;
    find_device();
    cl_context context = make_context();
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BUFFER_SIZE, NULL, NULL);
    cl_mem image = clCreateImage2D(context, CL_MEM_READ_ONLY, &format, IMAGE_SIDE, IMAGE_SIDE, 0, NULL, NULL);
    cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_event event;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof zero, &zero, 0, NULL, &event));
    OK(clFinish(queue));

    char room[ANSWER_SIZE];
    OK(clGetPlatformInfo(platform, CL_PLATFORM_PROFILE, sizeof room, room, NULL));
    OK(clGetDeviceInfo(device, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof room, room, NULL));
    OK(clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof room, room, NULL));
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof room, room, NULL));
    OK(clGetMemObjectInfo(buffer, CL_MEM_TYPE, sizeof room, room, NULL));
    OK(clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof room, room, NULL));
    OK(clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, sizeof room, room, NULL));
    OK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof room, room, NULL));
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof room, room, NULL));
    OK(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof room, room, NULL));
    OK(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof room, room, NULL));
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof room, room, NULL));
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof room, room, NULL));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof room, room, NULL));
}
