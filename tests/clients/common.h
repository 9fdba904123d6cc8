/* What the test clients share. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_REQUIREMENT_FAILED = 3 };

/* It prints to stdout, since some clients close or replace stderr. */
static inline void require(bool holds, const char *condition) {
    if (!holds) {
        printf("failed: %s\n", condition);
        exit(EXIT_REQUIREMENT_FAILED);
    }
}

#define REQUIRE(condition) require(condition, #condition)
#define OK(call) REQUIRE((call) == CL_SUCCESS)
#define IS(a, b) (strcmp(a, b) == 0)
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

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
    const cl_device_partition_property one_unit[] = {
        CL_DEVICE_PARTITION_BY_COUNTS,
        1,
        CL_DEVICE_PARTITION_BY_COUNTS_LIST_END,
        0,
    };
    cl_device_id part;
    OK(clCreateSubDevices(device, one_unit, 1, &part, NULL));
    return part;
}

/* The caller may free the text. */
static inline char *device_text(cl_device_id of, cl_device_info name) {
    size_t size;
    OK(clGetDeviceInfo(of, name, 0, NULL, &size));
    char *text = malloc(size);
    OK(clGetDeviceInfo(of, name, size, text, NULL));
    return text;
}

/* Prints `OpenCL X.Y`, without the vendor's text that follows. */
static inline void print_version_number(const char *version) {
    printf("%.*s\n", (int)strlen("OpenCL X.Y"), version);
}
