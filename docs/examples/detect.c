/* Device discovery with two common mistakes. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

void detect_devices(void) {
    cl_platform_id platform;
    cl_device_id device;
    char extensions[128] = "";
    cl_uint memory = 0;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    printf("%u bytes, extensions: %s\n", memory, extensions);
}

int main(void) {
    detect_devices();
}
