/* Makes the call that each argument names, as NAME[:NUMBER], and prints its status.
 * `3d-formats` prints 1 if there are any. A function's name prints 1 if its address is found. */
#include "common.h"

static cl_int list_devices_into_nothing(void) {
    return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, NULL);
}

static cl_int count_devices(size_t type) {
    cl_uint count;
    return clGetDeviceIDs(platform, type, 0, NULL, &count);
}

static cl_int context_from_type(size_t type) {
    cl_int status = CL_SUCCESS;
    clCreateContextFromType(NULL, type, NULL, NULL, &status);
    return status;
}

static cl_int try_context(const cl_context_properties *properties, cl_uint count,
                          const cl_device_id *devices) {
    cl_int status = CL_SUCCESS;
    clCreateContext(properties, count, devices, NULL, NULL, &status);
    return status;
}

static cl_int context_without_devices(void) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    return try_context(properties, 0, &device);
}

static cl_int context_on_null_platform(void) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, 0, 0};
    return try_context(properties, 1, &device);
}

static cl_int context_with_repeated_property(void) {
    const cl_context_properties own = (cl_context_properties)platform;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, own, CL_CONTEXT_PLATFORM, own, 0};
    return try_context(properties, 1, &device);
}

static cl_int context_with_property(size_t name) {
    const cl_context_properties own = (cl_context_properties)platform;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, own, name, 0, 0};
    return try_context(properties, 1, &device);
}

static cl_int context_across_platforms(void) {
    cl_platform_id platforms[2];
    cl_device_id devices[2] = {device};
    OK(clGetPlatformIDs(2, platforms, NULL));
    OK(clGetDeviceIDs(platforms[1], CL_DEVICE_TYPE_ALL, 1, &devices[1], NULL));
    return try_context(NULL, 2, devices);
}

/* The loader stops at the first NULL, so the count does no harm without the library. */
static cl_int context_with_garbage_count(void) {
    enum { GARBAGE_COUNT = 1 << 30 };
    const cl_device_id devices[] = {NULL};
    return try_context(NULL, GARBAGE_COUNT, devices);
}

static cl_int context_with_only_user_data(void) {
    cl_int status = CL_SUCCESS;
    clCreateContext(NULL, 1, &device, NULL, "mine", &status);
    return status;
}

/* It makes a query, as a callback may. */
static void CL_CALLBACK notify(const char *message, const void *details, size_t size, void *user_data) {
    cl_uint units;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    printf("callback %s %s\n", message, (char *)user_data);
}

static cl_int context_with_callback(void) {
    cl_int status = CL_SUCCESS;
    clCreateContext(NULL, 1, &device, notify, "mine", &status);
    return status;
}

static cl_int query_after_context_is_released(void) {
    size_t size = 0;
    cl_context context = make_context();
    cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, NULL);
    clReleaseContext(context);
    return clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, 0, NULL, &size);
}

static cl_int queue_as_in_2_0(void) {
    cl_int status = CL_SUCCESS;
    clCreateCommandQueueWithProperties(make_context(), device, NULL, &status);
    return status;
}

static cl_int buffer_of_size(size_t size) {
    cl_int status = CL_SUCCESS;
    clCreateBuffer(make_context(), 0, size, NULL, &status);
    return status;
}

static cl_int image_of_width(size_t width) {
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_int status = CL_SUCCESS;
    clCreateImage2D(make_context(), 0, &format, width, 1, 0, NULL, &status);
    return status;
}

static cl_int has_writable_3d_formats(void) {
    cl_uint count;
    OK(clGetSupportedImageFormats(make_context(), CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE3D, 0, NULL, &count));
    return count > 0;
}

static cl_int program_from_empty_binary(void) {
    const size_t size = 0;
    const unsigned char *binary = NULL;
    cl_int status = CL_SUCCESS;
    clCreateProgramWithBinary(make_context(), 1, &device, &size, &binary, NULL, &status);
    return status;
}

static const struct {
    const char *name;
    cl_int (*plain)(void);
    cl_int (*with_number)(size_t);
} calls[] = {
    {"no-output", .plain = list_devices_into_nothing},
    {"type", .with_number = count_devices},
    {"from-type", .with_number = context_from_type},
    {"no-devices", .plain = context_without_devices},
    {"null-platform", .plain = context_on_null_platform},
    {"repeated", .plain = context_with_repeated_property},
    {"property", .with_number = context_with_property},
    {"mixed", .plain = context_across_platforms},
    {"garbage-count", .plain = context_with_garbage_count},
    {"user-data", .plain = context_with_only_user_data},
    {"callback", .plain = context_with_callback},
    {"outlived-context", .plain = query_after_context_is_released},
    {"new-queue", .plain = queue_as_in_2_0},
    {"buffer", .with_number = buffer_of_size},
    {"image", .with_number = image_of_width},
    {"3d-formats", .plain = has_writable_3d_formats},
    {"binary", .plain = program_from_empty_binary},
};

static cl_int call(const char *name, size_t number) {
    for (size_t row = 0; row < COUNT_OF(calls); row++) {
        if (IS(name, calls[row].name)) {
            return calls[row].plain ? calls[row].plain() : calls[row].with_number(number);
        }
    }
    REQUIRE(strncmp(name, "cl", strlen("cl")) == 0);
    return clGetExtensionFunctionAddressForPlatform(platform, name) != NULL;
}

int main(int argc, char **argv) {
    find_device();
    for (int i = 1; i < argc; i++) {
        const char *name = strtok(argv[i], ":");
        const char *number = strtok(NULL, ":");
        printf("%d\n", call(name, number ? strtoull(number, NULL, 0) : 0));
    }
}
