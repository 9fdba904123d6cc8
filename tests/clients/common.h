/* What the test clients share. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (printf("failed: %s\n", #condition), exit(3)))
#define OK(call) REQUIRE((call) == CL_SUCCESS)
#define IS(a, b) (strcmp(a, b) == 0)

static cl_platform_id platform;
static cl_device_id device;

static inline void find_device(void) {
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
}

static inline cl_context make_context(void) {
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    REQUIRE(context);
    return context;
}

static inline cl_device_id make_sub_device(void) {
    cl_device_id part;
    cl_device_partition_property one[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    OK(clCreateSubDevices(device, one, 1, &part, NULL));
    return part;
}

/* Never freed. */
static inline char *device_text(cl_device_id of, cl_device_info name) {
    size_t size;
    OK(clGetDeviceInfo(of, name, 0, NULL, &size));
    char *text = malloc(size);
    OK(clGetDeviceInfo(of, name, size, text, NULL));
    return text;
}
