/* A correct client that asks each core info function once. */
#include "common.h"

int main(void) {
    const char *source = "__kernel void k(__global int *out) { out[0] = 1; }";
    char room[256];
    cl_event event;
    find_device();
    cl_context context = make_context();
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    cl_mem image = clCreateImage2D(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 4, 4, 0, NULL, NULL);
    cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &(int){0}, 0, NULL, &event));
    OK(clFinish(queue));
#define INTO sizeof room, room, NULL
    OK(clGetPlatformInfo(platform, CL_PLATFORM_PROFILE, INTO));
    OK(clGetDeviceInfo(device, CL_DEVICE_EXECUTION_CAPABILITIES, INTO));
    OK(clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, INTO));
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, INTO));
    OK(clGetMemObjectInfo(buffer, CL_MEM_TYPE, INTO));
    OK(clGetImageInfo(image, CL_IMAGE_FORMAT, INTO));
    OK(clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, INTO));
    OK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, INTO));
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, INTO));
    OK(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, INTO));
    OK(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER, INTO));
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, INTO));
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, INTO));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, INTO));
}
