/* Makes the calls that the arguments name, none of them a query, and prints each status. */
#include "common.h"

static void CL_CALLBACK notify(const char *message, const void *details, size_t size, void *user_data) {
    cl_uint units;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    printf("callback %s %s\n", message, (char *)user_data);
}

static cl_int call(const char *what, size_t number) {
    cl_int status = CL_SUCCESS;
    cl_uint count;
    cl_context_properties own = (cl_context_properties)platform;
#define CREATE(...) clCreateContext((cl_context_properties[]){__VA_ARGS__, 0}, 1, &device, NULL, NULL, &status)
    if (IS(what, "no-output")) return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, NULL);
    if (IS(what, "type")) return clGetDeviceIDs(platform, number, 0, NULL, &count);
    if (IS(what, "from-type")) clCreateContextFromType(NULL, number, NULL, NULL, &status);
    if (IS(what, "no-devices")) clCreateContext((cl_context_properties[]){CL_CONTEXT_PLATFORM, own, 0}, 0, &device, NULL, NULL, &status);
    if (IS(what, "user-data")) clCreateContext(NULL, 1, &device, NULL, &count, &status);
    if (IS(what, "callback")) clCreateContext(NULL, 1, &device, notify, "mine", &status);
    if (IS(what, "null-platform")) CREATE(CL_CONTEXT_PLATFORM, 0);
    if (IS(what, "repeated")) CREATE(CL_CONTEXT_PLATFORM, own, CL_CONTEXT_PLATFORM, own);
    if (IS(what, "property")) CREATE(CL_CONTEXT_PLATFORM, own, number, 0);
    if (IS(what, "mixed")) {
        cl_platform_id platforms[2];
        cl_device_id devices[2] = {device};
        OK(clGetPlatformIDs(2, platforms, NULL));
        OK(clGetDeviceIDs(platforms[1], CL_DEVICE_TYPE_ALL, 1, devices + 1, NULL));
        clCreateContext(NULL, 2, devices, NULL, NULL, &status);
    }
    if (IS(what, "garbage-count")) clCreateContext(NULL, 1u << 30, (cl_device_id[]){NULL}, NULL, NULL, &status);
    if (IS(what, "outlived-context")) {
        cl_context context = make_context();
        cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, NULL);
        clReleaseContext(context);
        return clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, 0, NULL, &(size_t){0});
    }
    if (IS(what, "new-queue")) clCreateCommandQueueWithProperties(make_context(), device, NULL, &status);
    if (IS(what, "buffer")) clCreateBuffer(make_context(), 0, number, NULL, &status);
    if (IS(what, "image")) clCreateImage2D(make_context(), 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, number, 1, 0, NULL, &status);
    if (IS(what, "3d-formats")) {
        OK(clGetSupportedImageFormats(make_context(), CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE3D, 0, NULL, &count));
        return count > 0;
    }
    if (IS(what, "binary")) clCreateProgramWithBinary(make_context(), 1, &device, &(size_t){0}, &(const unsigned char *){NULL}, NULL, &status);
    if (strncmp(what, "cl", 2) == 0) return clGetExtensionFunctionAddressForPlatform(platform, what) != NULL;
    return status;
}

int main(int argc, char **argv) {
    find_device();
    for (int i = 1; i < argc; i++) {
        const char *what = strtok(argv[i], ":"), *number = strtok(NULL, ":");
        printf("%d\n", call(what, number ? strtoull(number, NULL, 0) : 0));
    }
}
