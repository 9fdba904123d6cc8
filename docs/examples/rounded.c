/* Rounds the global size up to a multiple of the work-group size. The kernel has no bounds check. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static const char *source = "__kernel void clear(__global float *x) { x[get_global_id(0)] = 0; }";

int main(void) {
    const size_t count = 1000;
    const size_t local = 64;
    const size_t global = (count + local - 1) / local * local;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "clear", NULL);

    cl_mem values = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(cl_float), NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof values, &values);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    clFinish(queue);
    return 0;
}
