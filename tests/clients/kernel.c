/* Builds `k(__global int *out, __local int *scratch)`, runs it as one work-group of X by Y items, and prints
 * the first two results, or else the step that failed and its status.
 *
 * usage: kernel SOURCE [OPTIONS [X Y LOCAL_BYTES]] */
#include "common.h"

enum { SOURCE = 1, OPTIONS, GROUP_X, GROUP_Y, LOCAL_BYTES };
enum { DIMENSIONS = 2, TEXT_SIZE = 1 << 16 };

static char text[TEXT_SIZE];

/* Returns NULL, having printed the log, if the build fails. */
static cl_program build(cl_context context, const char *source, const char *options) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    /* What the library adds to a source must not show. */
    OK(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    REQUIRE(IS(text, source));

    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
        printf("build %d\n%s\n", status, text);
        return NULL;
    }
    return program;
}

static void launch(cl_context context, cl_program program, const size_t *group, size_t local_bytes) {
    cl_int out[2] = {0};
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, NULL);
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(clSetKernelArg(kernel, 1, local_bytes, NULL));

    cl_int status = clEnqueueNDRangeKernel(queue, kernel, DIMENSIONS, NULL, group, group, 0, NULL, NULL);
    if (status != CL_SUCCESS) {
        printf("launch %d\n", status);
        return;
    }
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL));
    printf("result %d %d\n", out[0], out[1]);
}

int main(int argc, char **argv) {
    const char *options = argc > OPTIONS ? argv[OPTIONS] : "";
    const size_t group[DIMENSIONS] = {
        argc > GROUP_X ? atoi(argv[GROUP_X]) : 2,
        argc > GROUP_Y ? atoi(argv[GROUP_Y]) : 1,
    };
    const size_t local_bytes = argc > LOCAL_BYTES ? atoi(argv[LOCAL_BYTES]) : sizeof(cl_int);

    find_device();
    cl_context context = make_context();
    cl_program program = build(context, argv[SOURCE], options);
    if (program) {
        launch(context, program, group, local_bytes);
    }
}
