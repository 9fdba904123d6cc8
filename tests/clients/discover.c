/* Prints what each way of finding devices gives, as `way: names`. */
#include "common.h"

static void print_devices(const char *way, cl_int status, cl_uint count, const cl_device_id *devices) {
    printf("%s:", way);
    if (status != CL_SUCCESS) printf(" error %d, count %u", status, count);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) printf(" %s", strtok(device_text(devices[i], CL_DEVICE_NAME), " -"));
    printf("\n");
}

static void list(const char *way, cl_platform_id of, cl_device_type type) {
    cl_device_id devices[16];
    cl_uint count = 99;
    cl_int status = clGetDeviceIDs(of, type, 16, devices, &count);
    print_devices(way, status, count, devices);
}

static void from_type(const char *way, const cl_context_properties *properties, cl_device_type type) {
    cl_device_id devices[16];
    size_t size = 0;
    cl_int status;
    cl_context context = clCreateContextFromType(properties, type, NULL, NULL, &status);
    if (status == CL_SUCCESS) OK(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size));
    print_devices(way, status, size / sizeof *devices, devices);
}

int main(int argc, char **argv) {
    cl_platform_id platforms[16];
    cl_uint count = 99;
    cl_int status = clGetPlatformIDs(16, platforms, &count);
    printf("platforms:");
    if (status != CL_SUCCESS) return printf(" error %d, count %u\n", status, count), 0;
    for (cl_uint i = 0; i < count; i++) {
        char name[256];
        OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        printf(" %s", strtok(name, " "));
    }
    printf("\n");
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platforms[0], 0};
    list("all", platforms[0], CL_DEVICE_TYPE_ALL);
    list("cpu", platforms[0], CL_DEVICE_TYPE_CPU);
    list("gpu", platforms[0], CL_DEVICE_TYPE_GPU);
    list("default", platforms[0], CL_DEVICE_TYPE_DEFAULT);
    list("null platform", NULL, CL_DEVICE_TYPE_ALL);
    from_type("context", properties, CL_DEVICE_TYPE_ALL);
    from_type("default context", properties, CL_DEVICE_TYPE_DEFAULT);
    from_type("null properties", NULL, CL_DEVICE_TYPE_ALL);
    if (argc > 1 && IS(argv[1], "gpu")) from_type("gpu context", properties, CL_DEVICE_TYPE_GPU);
    if (argc > 1 && IS(argv[1], "gl")) {
        cl_device_id devices[16];
        size_t size = 0;
        clGetGLContextInfoKHR_fn info = clGetExtensionFunctionAddressForPlatform(platforms[0], "clGetGLContextInfoKHR");
        status = info(properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, sizeof devices, devices, &size);
        print_devices("gl", status, size / sizeof *devices, devices);
    }
}
