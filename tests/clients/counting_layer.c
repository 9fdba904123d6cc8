/* A layer that counts some of the calls that pass through it, and prints the counts at exit. */
#include "common.h"
#include <CL/cl_layer.h>

static const cl_icd_dispatch *next;
static cl_icd_dispatch hooks;
static int contexts, buffers, retains, releases, launches, mem_queries;

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *user_data,
                                 cl_int *error) {
    contexts++;
    return next->clCreateContext(properties, count, devices, notify, user_data, error);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error) {
    buffers++;
    return next->clCreateBuffer(context, flags, size, host, error);
}

static cl_int retain(cl_mem mem) {
    retains++;
    return next->clRetainMemObject(mem);
}

static cl_int release(cl_mem mem) {
    releases++;
    return next->clReleaseMemObject(mem);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint count, const cl_event *waits,
                     cl_event *event) {
    launches++;
    return next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits, event);
}

static cl_int mem_info(cl_mem mem, cl_mem_info name, size_t size, void *value, size_t *size_ret) {
    mem_queries++;
    return next->clGetMemObjectInfo(mem, name, size, value, size_ret);
}

__attribute__((destructor)) static void print_counts(void) {
    printf("contexts %d buffers %d retains %d releases %d launches %d queries %d\n", contexts, buffers, retains,
           releases, launches, mem_queries);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || size < sizeof version) {
        return CL_INVALID_VALUE;
    }
    memcpy(value, &version, sizeof version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table_ret) {
    next = target;
    hooks.clCreateContext = create_context;
    hooks.clCreateBuffer = create_buffer;
    hooks.clRetainMemObject = retain;
    hooks.clReleaseMemObject = release;
    hooks.clEnqueueNDRangeKernel = launch;
    hooks.clGetMemObjectInfo = mem_info;
    *count_ret = sizeof hooks / sizeof(void *);
    *table_ret = &hooks;
    return CL_SUCCESS;
}
