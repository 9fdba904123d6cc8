/* A driver for tests: PoCL, with the faults that the variable FAULTS names planted in its dispatch table.
 *
 * FAULTS is a list of entries WHERE:WHAT[:ARGUMENT], separated by `|`. WHERE is a query in upper-case hex,
 * or a word for another part of the driver. Each fault is one call of `fault` or `query_fault` below. */
#include "common.h"
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_ANSWER = 16384, MAX_ARGUMENT = 4096, MAX_FAULT_NAME = 64, MAX_DEVICES = 16 };
enum { MORE_THAN_A_PIPE_HOLDS = 200000, HUGE_ANSWER = 1 << 30, OVERRUN_BYTE = 0x55 };

/* What a cl_khr_icd 2.0 driver puts in two slots of its table: "OPENCL31". */
#define ICD2_TAG ((void *)0x4F50454E434C3331)

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);

static cl_icd_dispatch real;
static void *(*real_lookup)(const char *);

/* Reading FAULTS */

static const char *next_entry(const char *entry) {
    const char *separator = strchr(entry, '|');
    return separator ? separator + 1 : NULL;
}

/* The argument of that fault, or NULL if it is not planted. It lasts until the thread's next call. */
static const char *fault(const char *where, const char *what) {
    static _Thread_local char argument[MAX_ARGUMENT];
    char name[MAX_FAULT_NAME];
    size_t length = snprintf(name, sizeof name, "%s:%s", where, what);
    for (const char *entry = getenv("FAULTS"); entry; entry = next_entry(entry)) {
        if (strncmp(entry, name, length) != 0) {
            continue;
        }
        const char *rest = entry + length;
        if (*rest == '\0' || *rest == '|') {
            return "";
        }
        if (*rest == ':') {
            snprintf(argument, sizeof argument, "%.*s", (int)strcspn(rest + 1, "|"), rest + 1);
            return argument;
        }
    }
    return NULL;
}

static void crash(void) {
    *(volatile int *)NULL = 0;
}

static void write_status(cl_int *errcode_ret, cl_int status) {
    if (errcode_ret) {
        *errcode_ret = status;
    }
}

/* Info queries */

/* The parameters that all info functions share. */
struct request {
    cl_uint name;
    size_t size;
    char *value;
    size_t *size_ret;
};

/* It starts as the real driver's. */
struct answer {
    cl_int status;
    size_t length;
    char bytes[MAX_ANSWER];
};

static const char *query_fault(const struct request *request, const char *what) {
    char where[sizeof "FFFFFFFF"];
    sprintf(where, "%X", request->name);
    return fault(where, what);
}

static void write_size(const struct request *request, size_t size) {
    if (request->size_ret) {
        *request->size_ret = size;
    }
}

static void crash_or_hang(const struct request *request) {
    if (query_fault(request, "crash")) {
        crash();
    }
    if (query_fault(request, "crash-without-size") && !request->size_ret) {
        crash();
    }
    if (query_fault(request, "abort")) {
        fprintf(stderr, "%*s\nout of cheese\n", MORE_THAN_A_PIPE_HOLDS, "");
        abort();
    }
    while (query_fault(request, "hang")) {
        pause();
    }
}

static void replace_answer(struct answer *answer, const void *bytes, size_t length) {
    answer->status = CL_SUCCESS;
    answer->length = length;
    memcpy(answer->bytes, bytes, length);
}

static void alter_answer(const struct request *request, struct answer *answer) {
    static cl_uint drift;
    const char *text = query_fault(request, "text");
    if (text) {
        replace_answer(answer, text, strlen(text) + 1);
    }
    const char *suffix = query_fault(request, "append");
    if (suffix) {
        strcpy(answer->bytes + answer->length - 1, suffix);
        answer->length += strlen(suffix);
    }
    const char *narrow = query_fault(request, "u32");
    if (narrow) {
        cl_uint number = strtoul(narrow, NULL, 0);
        replace_answer(answer, &number, sizeof number);
    }
    const char *wide = query_fault(request, "u64");
    if (wide) {
        cl_ulong number = strtoull(wide, NULL, 0);
        replace_answer(answer, &number, sizeof number);
    }
    const char *length = query_fault(request, "length");
    if (length) {
        answer->length = atoi(length);
    }
    if (query_fault(request, "unstable")) {
        drift++;
        *(cl_uint *)answer->bytes += drift;
    }
}

/* Claims an answer of 1 GiB, and writes none of it. */
static cl_int deliver_huge(const struct request *request) {
    write_size(request, HUGE_ANSWER);
    return request->value && request->size < HUGE_ANSWER ? CL_INVALID_VALUE : CL_SUCCESS;
}

/* The real text, followed by one-letter words up to `length` bytes. */
static cl_int deliver_long(const struct request *request, const char *text, size_t length) {
    write_size(request, length);
    if (!request->value) {
        return CL_SUCCESS;
    }
    if (request->size < length) {
        return CL_INVALID_VALUE;
    }
    for (size_t at = sprintf(request->value, "%s ", text); at < length - 1; at++) {
        request->value[at] = at % 2 ? 'x' : ' ';
    }
    request->value[length - 1] = '\0';
    return CL_SUCCESS;
}

static cl_int deliver_size(const struct request *request, size_t length) {
    const char *false_length = query_fault(request, "probe");
    if (false_length && request->size_ret) {
        write_size(request, atoi(false_length));
        return CL_SUCCESS;
    }
    if (query_fault(request, "sized-probe") && request->size != 0) {
        return CL_INVALID_VALUE;
    }
    if (!query_fault(request, "no-size")) {
        write_size(request, length);
    }
    return CL_SUCCESS;
}

static cl_int deliver_value(const struct request *request, const char *bytes, size_t length) {
    if (query_fault(request, "exact-only") && request->size != length) {
        return CL_INVALID_VALUE;
    }
    if (query_fault(request, "truncate") && request->size < length) {
        length = request->size;
    }
    if (request->size < length) {
        const char *wrong_error = query_fault(request, "short-error");
        return wrong_error ? atoi(wrong_error) : CL_INVALID_VALUE;
    }
    if (!query_fault(request, "unwritten")) {
        memcpy(request->value, bytes, length);
    }
    const char *overrun = query_fault(request, "overrun");
    if (overrun) {
        memset(request->value + request->size, OVERRUN_BYTE, atoi(overrun));
    }
    if (!query_fault(request, "no-size")) {
        write_size(request, length);
    }
    return CL_SUCCESS;
}

static cl_int serve(struct answer *answer, cl_uint name, size_t size, void *value, size_t *size_ret) {
    const struct request request = {name, size, value, size_ret};
    crash_or_hang(&request);
    const char *error = query_fault(&request, "error");
    if (error) {
        return atoi(error);
    }
    alter_answer(&request, answer);
    if (answer->status != CL_SUCCESS) {
        return answer->status;
    }
    if (query_fault(&request, "huge")) {
        return deliver_huge(&request);
    }
    const char *long_length = query_fault(&request, "long");
    if (long_length) {
        return deliver_long(&request, answer->bytes, atol(long_length));
    }
    if (!value) {
        return deliver_size(&request, answer->length);
    }
    return deliver_value(&request, answer->bytes, answer->length);
}

static cl_int platform_info(cl_platform_id of, cl_uint name, size_t size, void *value, size_t *size_ret) {
    struct answer answer = {0};
    answer.status = real.clGetPlatformInfo(of, name, MAX_ANSWER, answer.bytes, &answer.length);
    return serve(&answer, name, size, value, size_ret);
}

static cl_int device_info(cl_device_id of, cl_uint name, size_t size, void *value, size_t *size_ret) {
    struct answer answer = {0};
    answer.status = real.clGetDeviceInfo(of, name, MAX_ANSWER, answer.bytes, &answer.length);
    return serve(&answer, name, size, value, size_ret);
}

static cl_int memory_info(cl_mem of, cl_uint name, size_t size, void *value, size_t *size_ret) {
    struct answer answer = {0};
    answer.status = real.clGetMemObjectInfo(of, name, MAX_ANSWER, answer.bytes, &answer.length);
    return serve(&answer, name, size, value, size_ret);
}

static cl_int program_info(cl_program of, cl_uint name, size_t size, void *value, size_t *size_ret) {
    /* The buffer of CL_PROGRAM_BINARIES is an input, so only its size probe can be given faults. */
    if (name == CL_PROGRAM_BINARIES && value) {
        return real.clGetProgramInfo(of, name, size, value, size_ret);
    }
    struct answer answer = {0};
    char *bytes = name == CL_PROGRAM_BINARIES ? NULL : answer.bytes;
    answer.status = real.clGetProgramInfo(of, name, MAX_ANSWER, bytes, &answer.length);
    return serve(&answer, name, size, value, size_ret);
}

static cl_int build_info(cl_program of, cl_device_id on, cl_uint name, size_t size, void *value,
                         size_t *size_ret) {
    struct answer answer = {0};
    answer.status = real.clGetProgramBuildInfo(of, on, name, MAX_ANSWER, answer.bytes, &answer.length);
    return serve(&answer, name, size, value, size_ret);
}

static cl_int work_group_info(cl_kernel of, cl_device_id on, cl_uint name, size_t size, void *value,
                              size_t *size_ret) {
    struct answer answer = {0};
    answer.status = real.clGetKernelWorkGroupInfo(of, on, name, MAX_ANSWER, answer.bytes, &answer.length);
    return serve(&answer, name, size, value, size_ret);
}

static cl_int command_buffer_info(void *of, cl_uint name, size_t size, void *value, size_t *size_ret) {
    cl_int (*real_info)(void *, cl_uint, size_t, void *, size_t *) =
        real.clGetExtensionFunctionAddressForPlatform(platform, "clGetCommandBufferInfoKHR");
    struct answer answer = {0};
    answer.status = real_info(of, name, MAX_ANSWER, answer.bytes, &answer.length);
    return serve(&answer, name, size, value, size_ret);
}

/* Extension functions that no layer knows, and an allocator that reuses addresses */

/* The buffer that was released last. It is kept, to be handed out as the next, whatever its size. */
static cl_mem recycled;

static cl_int release_to_recycle(cl_mem memory) {
    cl_uint references;
    real.clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL);
    if (references > 1 || recycled) {
        return real.clReleaseMemObject(memory);
    }
    recycled = memory;
    return CL_SUCCESS;
}

static cl_mem create_recycled(cl_context context, cl_mem_flags flags, size_t size, void *pointer,
                              cl_int *errcode_ret) {
    if (!recycled) {
        return real.clCreateBuffer(context, flags, size, pointer, errcode_ret);
    }
    cl_mem memory = recycled;
    recycled = NULL;
    write_status(errcode_ret, CL_SUCCESS);
    return memory;
}

static cl_mem create_vendor_buffer(cl_context context, size_t size) {
    return create_recycled(context, CL_MEM_READ_WRITE, size, NULL, NULL);
}

static cl_int enqueue_vendor_marker(cl_command_queue queue, cl_event *event) {
    return real.clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

/* What a client runs inside the calls on a kernel, to hold a thread there. */
static void (*stall)(void);

static void set_stall(void (*function)(void)) {
    stall = function;
}

static cl_int stall_and_set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (stall) {
        stall();
    }
    return real.clSetKernelArg(kernel, index, size, value);
}

static cl_int stall_and_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                               const size_t *offset, const size_t *global, const size_t *local, cl_uint count,
                               const cl_event *events, cl_event *event) {
    if (stall) {
        stall();
    }
    return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, events,
                                       event);
}

static void *extension_function(cl_platform_id of, const char *name) {
    if (IS(name, "clCreateBufferTEST")) {
        return create_vendor_buffer;
    }
    if (IS(name, "clEnqueueMarkerTEST")) {
        return enqueue_vendor_marker;
    }
    if (IS(name, "clSetStallTEST")) {
        return set_stall;
    }
    void *function = real.clGetExtensionFunctionAddressForPlatform(of, name);
    return function && IS(name, "clGetCommandBufferInfoKHR") ? command_buffer_info : function;
}

/* No CPU driver shares with OpenGL. This one names all its devices. */
static cl_int gl_context_info(const cl_context_properties *properties, cl_uint name, size_t size, void *value,
                              size_t *size_ret) {
    struct answer answer = {0};
    cl_device_id *devices = (cl_device_id *)answer.bytes;
    cl_uint count = 0;
    answer.status = real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count);
    answer.length = count * sizeof *devices;
    return serve(&answer, name, size, value, size_ret);
}

/* Enumeration and creation */

static cl_int list_platform(cl_uint capacity, cl_platform_id *list, cl_uint *count) {
    if (fault("platforms", "need-count") && !count) {
        return CL_INVALID_VALUE;
    }
    if (list) {
        *list = platform;
    }
    if (count) {
        *count = 1;
    }
    return CL_SUCCESS;
}

static cl_int list_devices(cl_platform_id of, cl_device_type type, cl_uint capacity, cl_device_id *list,
                           cl_uint *count) {
    if (fault("devices", "none")) {
        return CL_DEVICE_NOT_FOUND;
    }
    if (fault("devices", "no-default") && type == CL_DEVICE_TYPE_DEFAULT) {
        return CL_DEVICE_NOT_FOUND;
    }
    if (fault("devices", "empty") && type == CL_DEVICE_TYPE_GPU && count) {
        *count = 0;
        return CL_SUCCESS;
    }
    const char *error = fault("devices", "error");
    if (error && type == CL_DEVICE_TYPE_GPU) {
        return atoi(error);
    }
    if (fault("devices", "custom") && type == CL_DEVICE_TYPE_CPU) {
        return CL_DEVICE_NOT_FOUND;
    }
    return real.clGetDeviceIDs(of, type, capacity, list, count);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices, context_callback notify, void *user_data,
                                 cl_int *errcode_ret) {
    if (fault("context", "crash")) {
        crash();
    }
    const char *error = fault("context", "error");
    if (error) {
        write_status(errcode_ret, atoi(error));
        return NULL;
    }
    /* The specification says that a repeated device is ignored. */
    if (fault("context", "refuse-repeats") && devices && count > 1 && devices[0] == devices[1]) {
        write_status(errcode_ret, CL_INVALID_VALUE);
        return NULL;
    }
    if (fault("context", "notify") && notify) {
        notify("out of\ncheese", NULL, 0, user_data);
    }
    return real.clCreateContext(properties, count, devices, notify, user_data, errcode_ret);
}

/* Returns whatever context the real driver makes, with the planted status. */
static cl_context misreport_context(const cl_context_properties *properties, cl_device_type type,
                                    context_callback notify, void *user_data, cl_int *errcode_ret) {
    cl_context context = real.clCreateContextFromType(properties, type, notify, user_data, NULL);
    write_status(errcode_ret, atoi(fault("context-from-type", "status")));
    return context;
}

static cl_sampler refuse_sampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                 cl_filter_mode filter, cl_int *errcode_ret) {
    write_status(errcode_ret, CL_OUT_OF_RESOURCES);
    return NULL;
}

/* No driver here has pipes. A buffer stands in for one. */
static cl_mem pretend_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                           const cl_pipe_properties *properties, cl_int *errcode_ret) {
    cl_uint limit;
    cl_device_id first;
    real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, NULL);
    device_info(first, CL_DEVICE_PIPE_MAX_PACKET_SIZE, sizeof limit, &limit, NULL);
    if (packet_size == 0 || packet_size > limit || packets == 0) {
        write_status(errcode_ret, CL_INVALID_PIPE_SIZE);
        return NULL;
    }
    return real.clCreateBuffer(context, flags, packet_size * packets, NULL, errcode_ret);
}

static cl_int withhold_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size,
                                     void *value, size_t *size_ret) {
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

static cl_int fail_build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                         void(CL_CALLBACK *notify)(cl_program, void *), void *user_data) {
    if (fault("build", "crash")) {
        raise(SIGSEGV);
    }
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int fail_with_argument_info(cl_program program, cl_uint count, const cl_device_id *devices,
                                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                                      void *user_data) {
    if (options && strstr(options, "-cl-kernel-arg-info")) {
        return CL_BUILD_PROGRAM_FAILURE;
    }
    return real.clBuildProgram(program, count, devices, options, notify, user_data);
}

/* The functions of cl_khr_icd 2.0 */

static void *function_for_platform(cl_platform_id of, const char *name) {
    return IS(name, "clGetPlatformInfo") ? platform_info : NULL;
}

static cl_int set_dispatch_data(cl_platform_id of, void *data) {
    return CL_SUCCESS;
}

/* Starting */

static cl_icd_dispatch *writable_table(void) {
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    size_t offset_in_page = (size_t)table % sysconf(_SC_PAGESIZE);
    mprotect((char *)table - offset_in_page, offset_in_page + sizeof *table, PROT_READ | PROT_WRITE);
    return table;
}

static void plant_faults(cl_icd_dispatch *table) {
    table->clGetPlatformInfo = platform_info;
    table->clGetDeviceInfo = device_info;
    table->clGetMemObjectInfo = memory_info;
    table->clGetProgramInfo = program_info;
    table->clGetProgramBuildInfo = build_info;
    table->clGetKernelWorkGroupInfo = work_group_info;
    table->clGetDeviceIDs = list_devices;
    table->clCreateContext = create_context;
    table->clGetExtensionFunctionAddressForPlatform = extension_function;
    if (fault("context-from-type", "status")) {
        table->clCreateContextFromType = misreport_context;
    }
    if (fault("task", "missing")) {
        table->clEnqueueTask = NULL;
    }
    if (fault("sampler", "refuse")) {
        table->clCreateSampler = refuse_sampler;
    }
    if (fault("build", "fail") || fault("build", "crash")) {
        table->clBuildProgram = fail_build;
    }
    if (fault("build", "no-argument-info")) {
        table->clBuildProgram = fail_with_argument_info;
    }
    if (fault("buffers", "recycle")) {
        table->clCreateBuffer = create_recycled;
        table->clReleaseMemObject = release_to_recycle;
    }
    if (fault("kernels", "stall")) {
        table->clSetKernelArg = stall_and_set_argument;
        table->clEnqueueNDRangeKernel = stall_and_launch;
    }
    if (fault("pipes", "pretend")) {
        table->clCreatePipe = pretend_pipe;
    }
    if (fault("arguments", "no-info")) {
        table->clGetKernelArgInfo = withhold_argument_info;
    }
    if (fault("gl", "share")) {
        table->clGetGLContextInfoKHR = gl_context_info;
    }
    if (fault("tag", "first")) {
        table->clGetPlatformIDs = ICD2_TAG;
    }
    if (fault("tag", "second")) {
        table->clUnloadCompiler = ICD2_TAG;
    }
}

static void start_once(void) {
    if (platform) {
        return;
    }
    if (fault("load", "crash")) {
        raise(SIGSEGV);
    }
    real_lookup = dlsym(dlopen(POCL, RTLD_NOW), "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn list_real_platforms = real_lookup("clIcdGetPlatformIDsKHR");
    list_real_platforms(1, &platform, NULL);
    cl_icd_dispatch *table = writable_table();
    real = *table;
    plant_faults(table);
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *list, cl_uint *count) {
    start_once();
    return list_platform(capacity, list, count);
}

void *clGetExtensionFunctionAddress(const char *name) {
    start_once();
    const char *hidden = fault("lookup", "hide");
    if (hidden && IS(name, hidden)) {
        return NULL;
    }
    if (fault("tag", "first") && IS(name, "clIcdGetFunctionAddressForPlatformKHR")) {
        return function_for_platform;
    }
    if (fault("tag", "first") && IS(name, "clIcdSetPlatformDispatchDataKHR")) {
        return set_dispatch_data;
    }
    if (IS(name, "clIcdGetPlatformIDsKHR")) {
        return list_platform;
    }
    if (IS(name, "clGetPlatformInfo")) {
        return platform_info;
    }
    return real_lookup(name);
}
