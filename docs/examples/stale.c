/* Releases a buffer that is still a kernel's argument. A kernel holds no reference to it. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static const char *source = "__kernel void clear(__global int *x) { x[get_global_id(0)] = 0; }";

static void bind_scratch(cl_context context, cl_kernel kernel, size_t count) {
    cl_mem scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(cl_int), NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof scratch, &scratch);
    clReleaseMemObject(scratch);
}

int main(void) {
    const size_t count = 64;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "clear", NULL);

    /* The scratch buffer is gone when this returns. */
    bind_scratch(context, kernel, count);
    cl_mem results = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(cl_int), NULL, NULL);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    clFinish(queue);
    clReleaseMemObject(results);
    return 0;
}
