/* kernel SOURCE [OPTIONS [X Y LOCAL_BYTES]]: builds and runs `k(__global int *out, __local int *scratch)`
 * as one work-group, and prints the first two results. */
#include "common.h"

int main(int argc, char **argv) {
    static char text[1 << 16];
    const char *source = argv[1];
    size_t group[2] = {argc > 3 ? atoi(argv[3]) : 2, argc > 4 ? atoi(argv[4]) : 1};
    cl_int out[2] = {0};
    find_device();
    cl_context context = make_context();
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    REQUIRE(IS(text, source));
    cl_int status = clBuildProgram(program, 0, NULL, argc > 2 ? argv[2] : "", NULL, NULL);
    if (status != CL_SUCCESS) {
        OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
        return printf("build %d\n%s\n", status, text), 0;
    }
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, NULL);
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(clSetKernelArg(kernel, 1, argc > 5 ? atoi(argv[5]) : 4, NULL));
    status = clEnqueueNDRangeKernel(queue, kernel, 2, NULL, group, group, 0, NULL, NULL);
    if (status != CL_SUCCESS) return printf("launch %d\n", status), 0;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL));
    printf("result %d %d\n", out[0], out[1]);
}
