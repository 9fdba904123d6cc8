/* A driver with faults that real ones lack: PoCL, with those of FAULTS planted in its table.
 * FAULTS is `|`-separated entries WHERE:WHAT[:ARGUMENT], where WHERE is a query in hex or a word. */
#include "common.h"
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static cl_icd_dispatch real;
static void *(*real_lookup)(const char *);

/* The argument of that fault, or NULL if it is not planted. It lasts until the thread's next call. */
static const char *fault(const char *where, const char *what) {
    static _Thread_local char argument[4096];
    char start[64];
    size_t length = snprintf(start, sizeof start, "%s:%s", where, what);
    for (const char *entry = getenv("FAULTS"); entry; entry = strchr(entry, '|') ? strchr(entry, '|') + 1 : NULL) {
        if (strncmp(entry, start, length) || !strchr(":|", entry[length])) continue;
        entry += length + (entry[length] == ':');
        return snprintf(argument, sizeof argument, "%.*s", (int)strcspn(entry, "|"), entry), argument;
    }
    return NULL;
}

/* The real text, followed by one-letter words up to `length` bytes. */
static cl_int serve_long(const char *text, size_t length, size_t size, char *value, size_t *size_ret) {
    if (size_ret) *size_ret = length;
    if (!value) return CL_SUCCESS;
    if (size < length) return CL_INVALID_VALUE;
    size_t end = sprintf(value, "%s ", text);
    while (end < length - 1) {
        value[end] = end % 2 ? 'x' : ' ';
        end++;
    }
    value[end] = '\0';
    return CL_SUCCESS;
}

/* `answer` and `length` are the real driver's, where `status` is success. */
static cl_int serve(cl_uint name, cl_int status, char *answer, size_t length, size_t size, char *value, size_t *size_ret) {
    static cl_uint counter;
    char query[16];
    const char *argument;
    sprintf(query, "%X", name);
#define PLANTED(what) (argument = fault(query, what))
    if (PLANTED("crash") || (PLANTED("crash-without-size") && !size_ret)) *(volatile int *)NULL = 0;
    if (PLANTED("abort")) {
        /* More than a pipe holds. */
        fprintf(stderr, "%200000s\nout of cheese\n", "");
        abort();
    }
    while (PLANTED("hang")) pause();
    if (PLANTED("error")) return atoi(argument);
    if (PLANTED("text")) status = 0, length = sprintf(answer, "%s", argument) + 1;
    if (PLANTED("append")) length += sprintf(answer + length - 1, "%s", argument);
    if (PLANTED("u32")) status = 0, length = 4, *(cl_uint *)answer = strtoul(argument, NULL, 0);
    if (PLANTED("u64")) status = 0, length = 8, *(cl_ulong *)answer = strtoull(argument, NULL, 0);
    if (PLANTED("length")) length = atoi(argument);
    if (PLANTED("unstable")) *(cl_uint *)answer += ++counter;
    if (status != CL_SUCCESS) return status;
    if (PLANTED("huge")) return size_ret ? *size_ret = (size_t)1 << 30 : 0, value && size < 1 << 30 ? CL_INVALID_VALUE : CL_SUCCESS;
    if (PLANTED("long")) return serve_long(answer, atol(argument), size, value, size_ret);
    if (PLANTED("probe") && !value && size_ret) return *size_ret = atoi(argument), CL_SUCCESS;
    if (PLANTED("sized-probe") && !value && size) return CL_INVALID_VALUE;
    if (PLANTED("exact-only") && value && size != length) return CL_INVALID_VALUE;
    if (PLANTED("truncate") && value && size < length) length = size;
    if (value && size < length) return PLANTED("short-error") ? atoi(argument) : CL_INVALID_VALUE;
    if (value && !PLANTED("unwritten")) memcpy(value, answer, length);
    if (value && PLANTED("overrun")) memset(value + size, 0x55, atoi(argument));
    if (size_ret && !PLANTED("no-size")) *size_ret = length;
    return CL_SUCCESS;
}

#define INFO(function, parameters, ...) \
    static cl_int faulty_##function(parameters, cl_uint name, size_t size, void *value, size_t *size_ret) { \
        cl_ulong answer[2048] = {0}; \
        size_t length = 0; \
        if (name == CL_PROGRAM_BINARIES && value) return real.function(__VA_ARGS__, name, size, value, size_ret); \
        cl_int status = real.function(__VA_ARGS__, name, sizeof answer, name == CL_PROGRAM_BINARIES ? NULL : answer, &length); \
        return serve(name, status, (char *)answer, length, size, value, size_ret); \
    }
#define AND ,
INFO(clGetPlatformInfo, cl_platform_id object, object)
INFO(clGetDeviceInfo, cl_device_id object, object)
INFO(clGetMemObjectInfo, cl_mem object, object)
INFO(clGetProgramInfo, cl_program object, object)
INFO(clGetProgramBuildInfo, cl_program object AND cl_device_id of, object, of)
INFO(clGetKernelWorkGroupInfo, cl_kernel object AND cl_device_id of, object, of)

static cl_int faulty_clGetDeviceIDs(cl_platform_id of, cl_device_type type, cl_uint capacity, cl_device_id *list, cl_uint *count) {
    if (fault("devices", "empty") && type == CL_DEVICE_TYPE_GPU && count) return *count = 0, CL_SUCCESS;
    if (fault("devices", "error") && type == CL_DEVICE_TYPE_GPU) return atoi(fault("devices", "error"));
    if (fault("devices", "custom") && type == CL_DEVICE_TYPE_CPU) return CL_DEVICE_NOT_FOUND;
    return real.clGetDeviceIDs(of, type, capacity, list, count);
}

static cl_context faulty_clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                         void (*notify)(const char *, const void *, size_t, void *), void *user_data, cl_int *status) {
    if (fault("context", "crash")) *(volatile int *)NULL = 0;
    if (fault("context", "error")) {
        if (status) *status = atoi(fault("context", "error"));
        return NULL;
    }
    if (fault("context", "notify") && notify) notify("out of\ncheese", NULL, 0, user_data);
    return real.clCreateContext(properties, count, devices, notify, user_data, status);
}

static cl_sampler refusing_clCreateSampler(cl_context context, cl_bool normalized, cl_uint addressing, cl_uint filter, cl_int *status) {
    return *status = CL_OUT_OF_RESOURCES, NULL;
}

static cl_int failing_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                                     void (*notify)(cl_program, void *), void *user_data) {
    if (fault("build", "crash")) raise(SIGSEGV);
    return CL_BUILD_PROGRAM_FAILURE;
}

/* No CPU driver shares with OpenGL. This one names all its devices. */
static cl_int gl_context_info(const cl_context_properties *properties, cl_uint name, size_t size, void *value, size_t *size_ret) {
    cl_device_id devices[16];
    cl_uint count;
    cl_int status = real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 16, devices, &count);
    return serve(name, status, (char *)devices, count * sizeof *devices, size, value, size_ret);
}

/* The functions of cl_khr_icd 2.0. */
static void *function_for_platform(cl_platform_id of, const char *name) {
    if (IS(name, "clGetPlatformInfo")) return faulty_clGetPlatformInfo;
    return NULL;
}

static cl_int set_dispatch_data(cl_platform_id of, void *data) {
    return CL_SUCCESS;
}

static void plant(void) {
    if (platform) return;
    if (fault("load", "crash")) raise(SIGSEGV);
    real_lookup = dlsym(dlopen(POCL, RTLD_NOW), "clGetExtensionFunctionAddress");
    ((clIcdGetPlatformIDsKHR_fn)real_lookup("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    size_t offset = (size_t)table % sysconf(_SC_PAGESIZE);
    mprotect((char *)table - offset, offset + sizeof *table, PROT_READ | PROT_WRITE);
    real = *table;
#define HOOK(function) table->function = faulty_##function
    HOOK(clGetPlatformInfo), HOOK(clGetDeviceInfo), HOOK(clGetMemObjectInfo), HOOK(clGetProgramInfo);
    HOOK(clGetProgramBuildInfo), HOOK(clGetKernelWorkGroupInfo), HOOK(clGetDeviceIDs), HOOK(clCreateContext);
    if (fault("sampler", "refuse")) table->clCreateSampler = refusing_clCreateSampler;
    if (fault("build", "fail") || fault("build", "crash")) table->clBuildProgram = failing_clBuildProgram;
    if (fault("gl", "share")) table->clGetGLContextInfoKHR = gl_context_info;
    void *icd2_tag = (void *)0x4F50454E434C3331;
    if (fault("tag", "first")) table->clGetPlatformIDs = icd2_tag;
    if (fault("tag", "second")) table->clUnloadCompiler = icd2_tag;
}

static cl_int list_platform(cl_uint capacity, cl_platform_id *list, cl_uint *count) {
    if (fault("platforms", "need-count") && !count) return CL_INVALID_VALUE;
    if (list) *list = platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *list, cl_uint *count) {
    plant();
    return list_platform(capacity, list, count);
}

void *clGetExtensionFunctionAddress(const char *name) {
    plant();
    const char *hidden = fault("lookup", "hide");
    if (hidden && IS(name, hidden)) return NULL;
    if (fault("tag", "first") && IS(name, "clIcdGetFunctionAddressForPlatformKHR")) return function_for_platform;
    if (fault("tag", "first") && IS(name, "clIcdSetPlatformDispatchDataKHR")) return set_dispatch_data;
    if (IS(name, "clIcdGetPlatformIDsKHR")) return list_platform;
    return IS(name, "clGetPlatformInfo") ? (void *)faulty_clGetPlatformInfo : real_lookup(name);
}
