/* Uploads on one queue and downloads on another, with nothing to order them. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static char picture[4096];
static char result[4096];

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue upload = clCreateCommandQueue(context, device, 0, NULL);
    cl_command_queue download = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem frame = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof picture, NULL, NULL);

    cl_event uploaded;
    clEnqueueWriteBuffer(upload, frame, CL_FALSE, 0, sizeof picture, picture, 0, NULL, &uploaded);
    clFlush(upload);
    clEnqueueReadBuffer(download, frame, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL);
    clFinish(upload);
    return 0;
}
