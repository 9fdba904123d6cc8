/* Prints what each way of finding devices gives, as `way: names`, with the first word of each name.
 * The argument `gpu` or `gl` adds one more way. */
#include "common.h"

enum { MAX_LISTED = 16, NAME_SIZE = 256 };
/* A count starts as this, so that one left unwritten shows. */
enum { UNWRITTEN_COUNT = 99 };

static void print_error(const char *way, cl_int status, cl_uint count) {
    printf("%s: error %d, count %u\n", way, status, count);
}

static void print_devices(const char *way, cl_int status, cl_uint count, const cl_device_id *devices) {
    if (status != CL_SUCCESS) {
        print_error(way, status, count);
        return;
    }
    printf("%s:", way);
    for (cl_uint i = 0; i < count; i++) {
        printf(" %s", strtok(device_text(devices[i], CL_DEVICE_NAME), " -"));
    }
    printf("\n");
}

/* Sets `platform` to the first. Returns whether there is one. */
static bool list_platforms(void) {
    cl_platform_id platforms[MAX_LISTED];
    cl_uint count = UNWRITTEN_COUNT;
    cl_int status = clGetPlatformIDs(MAX_LISTED, platforms, &count);
    if (status != CL_SUCCESS) {
        print_error("platforms", status, count);
        return false;
    }
    printf("platforms:");
    for (cl_uint i = 0; i < count; i++) {
        char name[NAME_SIZE];
        OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        printf(" %s", strtok(name, " "));
    }
    printf("\n");
    platform = platforms[0];
    return true;
}

static void list(const char *way, cl_platform_id of, cl_device_type type) {
    cl_device_id devices[MAX_LISTED];
    cl_uint count = UNWRITTEN_COUNT;
    cl_int status = clGetDeviceIDs(of, type, MAX_LISTED, devices, &count);
    print_devices(way, status, count, devices);
}

static void from_type(const char *way, const cl_context_properties *properties, cl_device_type type) {
    cl_device_id devices[MAX_LISTED];
    size_t size = 0;
    cl_int status;
    cl_context context = clCreateContextFromType(properties, type, NULL, NULL, &status);
    if (status == CL_SUCCESS) {
        OK(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size));
    }
    print_devices(way, status, size / sizeof *devices, devices);
}

static void for_gl_context(const cl_context_properties *properties) {
    cl_device_id devices[MAX_LISTED];
    size_t size = 0;
    clGetGLContextInfoKHR_fn info =
        clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR");
    cl_int status = info(properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, sizeof devices, devices, &size);
    print_devices("gl", status, size / sizeof *devices, devices);
}

int main(int argc, char **argv) {
    const char *extra_way = argc > 1 ? argv[1] : "";
    if (!list_platforms()) {
        return 0;
    }
    list("all", platform, CL_DEVICE_TYPE_ALL);
    list("cpu", platform, CL_DEVICE_TYPE_CPU);
    list("gpu", platform, CL_DEVICE_TYPE_GPU);
    list("default", platform, CL_DEVICE_TYPE_DEFAULT);
    list("null platform", NULL, CL_DEVICE_TYPE_ALL);

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    from_type("context", properties, CL_DEVICE_TYPE_ALL);
    from_type("default context", properties, CL_DEVICE_TYPE_DEFAULT);
    from_type("null properties", NULL, CL_DEVICE_TYPE_ALL);
    if (IS(extra_way, "gpu")) {
        from_type("gpu context", properties, CL_DEVICE_TYPE_GPU);
    }
    if (IS(extra_way, "gl")) {
        for_gl_context(properties);
    }
}
