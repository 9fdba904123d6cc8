/* Runs a kernel without checking any status. The kernel takes a float, and is given a double. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static const char *source = "__kernel void scale(__global float *x, float by) { x[get_global_id(0)] *= by; }";

static void scale(cl_command_queue queue, cl_kernel kernel, cl_mem numbers, size_t count, double factor) {
    clSetKernelArg(kernel, 0, sizeof numbers, &numbers);
    clSetKernelArg(kernel, 1, sizeof factor, &factor);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    clFinish(queue);
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-mad-enable", NULL, NULL);
    cl_mem numbers = clCreateBuffer(context, CL_MEM_READ_WRITE, 64 * sizeof(cl_float), NULL, NULL);
    scale(queue, clCreateKernel(program, "scale", NULL), numbers, 64, 2.0);
    return 0;
}
