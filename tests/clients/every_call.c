/* A correct program that calls every core entry point of OpenCL 1.0 to 3.0.
 *
 * usage: every_call [unsupported]
 *
 * Each call prints one line, `NAME STATUS RESULTS`, which is the same in every run. A function that is not
 * called prints `NAME skipped`. With no argument, every call should succeed. With `unsupported`, the entry
 * points of optional features that the device lacks are called too, and should fail. */
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include "common.h"
#include <CL/cl_icd.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { OPENCL_1_2 = 12, OPENCL_2_0 = 20, OPENCL_2_1 = 21, OPENCL_2_2 = 22, OPENCL_3_0 = 30 };

/* Every buffer and image holds a square of cells, and a cell is a cl_uint or an RGBA pixel. */
enum { SIDE = 4, CELLS = SIDE * SIDE, CELL = sizeof(cl_uint), ROW = SIDE * CELL, BYTES = CELLS * CELL };
enum { TEXT_SIZE = 4096 };

#define NO_EVENTS 0, NULL, NULL

static const size_t origin[] = {0, 0, 0};
static const size_t square[] = {SIDE, SIDE, 1};
static const size_t global_size = CELLS;
static const cl_uint pattern = 77;
static const cl_image_format rgba = {CL_RGBA, CL_UNSIGNED_INT8};
static const cl_image_desc square_image = {
    .image_type = CL_MEM_OBJECT_IMAGE2D,
    .image_width = SIDE,
    .image_height = SIDE,
};
static const char *source = "__kernel void scale(__global uint *cells, uint factor) {\n"
                            "    cells[get_global_id(0)] *= factor;\n"
                            "}\n";

static bool call_unsupported;
static int version;
static char platform_name[TEXT_SIZE];
static cl_context context;
static cl_command_queue queue;
/* The numbers from 1. Commands only read it. */
static cl_uint counting[CELLS];
/* Of the latest call. */
static cl_int status;

static struct {
    bool images;
    bool sub_devices;
    bool native_kernels;
    bool svm;
    bool pipes;
    bool device_queues;
    bool sub_groups;
    bool timers;
    bool il;
    char built_in_kernels[TEXT_SIZE];
} features;

/* Printing */

__attribute__((format(printf, 2, 3))) static void report(const char *name, const char *format, ...) {
    va_list results;
    va_start(results, format);
    printf("%s %d ", name, status);
    vprintf(format, results);
    printf("\n");
    va_end(results);
}

static void report_status(const char *name) {
    printf("%s %d\n", name, status);
}

static void report_cells(const char *name, const cl_uint *cells) {
    printf("%s %d", name, status);
    for (int cell = 0; cells && cell < CELLS; cell++) {
        printf(" %u", cells[cell]);
    }
    printf("\n");
}

static void *report_object(const char *name, void *object) {
    report(name, "%s", object ? "object" : "NULL");
    return object;
}

/* Calls a function whose only result is its status. */
#define CALL(function, ...) \
    do { \
        status = function(__VA_ARGS__); \
        report_status(#function); \
    } while (0)

/* Calls a function that returns an object, and whose last parameter is errcode_ret. */
#define CREATE(function, ...) report_object(#function, function(__VA_ARGS__, &status))

/* Asks for a number. The last argument is the query. */
#define ASK_NUMBER(variable, function, ...) \
    do { \
        variable = 0; \
        status = function(__VA_ARGS__, sizeof variable, &variable, NULL); \
        report(#function, "%s=%llu", #variable, (unsigned long long)variable); \
    } while (0)

/* Asks for text. The last argument is the query. */
#define ASK_TEXT(array, function, ...) \
    do { \
        array[0] = '\0'; \
        status = function(__VA_ARGS__, sizeof array, array, NULL); \
        report(#function, "%s=\"%s\"", #array, array); \
    } while (0)

/* Retains an object, shows the count that results, and releases it again. */
#define RETAIN_AND_RELEASE(Kind, object, get_info, query) \
    do { \
        cl_uint references; \
        CALL(clRetain##Kind, object); \
        ASK_NUMBER(references, get_info, object, query); \
        CALL(clRelease##Kind, object); \
    } while (0)

/* Choosing what to call */

/* PoCL has this entry in its table, but it only prints "unimplemented" and exits. */
static bool ends_the_process(const char *function) {
    return IS(platform_name, "Portable Computing Language") && IS(function, "clEnqueueWaitForEvents");
}

static bool should_call(const char *function, bool has_entry, bool has_feature) {
    if (has_entry && (has_feature || call_unsupported) && !ends_the_process(function)) {
        return true;
    }
    printf("%s skipped\n", function);
    return false;
}

/* Whether to call a function, which is printed as skipped if not. The version is tested first, since an
 * older driver's table may end before the slot. */
#define SHOULD_CALL(function, since, has_feature) \
    should_call(#function, version >= (since) && (*(cl_icd_dispatch **)platform)->function, has_feature)

/* Callbacks */

/* A driver may call back from a thread of its own, a little later. Returns the number of calls. */
static int await_callback(atomic_int *calls) {
    enum { PATIENCE_MS = 10000, MICROSECONDS_PER_MS = 1000 };
    for (int waited = 0; waited < PATIENCE_MS && *calls == 0; waited++) {
        usleep(MICROSECONDS_PER_MS);
    }
    return *calls;
}

static void count_call(void *calls) {
    atomic_fetch_add((atomic_int *)calls, 1);
}

static void CL_CALLBACK on_context(cl_context destroyed, void *calls) {
    count_call(calls);
}

static void CL_CALLBACK on_memory(cl_mem destroyed, void *calls) {
    count_call(calls);
}

static void CL_CALLBACK on_program(cl_program program, void *calls) {
    count_call(calls);
}

static void CL_CALLBACK on_event(cl_event event, cl_int execution_status, void *calls) {
    if (execution_status == CL_COMPLETE) {
        count_call(calls);
    }
}

/* Platforms and devices */

static void find_platform(void) {
    cl_uint count = 0;
    status = clGetPlatformIDs(1, &platform, &count);
    report("clGetPlatformIDs", "count=%u", count);
    OK(status);

    char platform_version[TEXT_SIZE];
    int major;
    int minor;
    ASK_TEXT(platform_name, clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    ASK_TEXT(platform_version, clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
    REQUIRE(sscanf(platform_version, "OpenCL %d.%d", &major, &minor) == 2);
    version = 10 * major + minor;
    REQUIRE(version >= OPENCL_1_2);

    status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, &count);
    report("clGetDeviceIDs", "count=%u", count);
    OK(status);
}

static void learn_features(void) {
    cl_bool image_support;
    cl_uint max_sub_devices;
    cl_device_exec_capabilities execution;
    ASK_NUMBER(image_support, clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT);
    ASK_NUMBER(max_sub_devices, clGetDeviceInfo, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    ASK_NUMBER(execution, clGetDeviceInfo, device, CL_DEVICE_EXECUTION_CAPABILITIES);
    ASK_TEXT(features.built_in_kernels, clGetDeviceInfo, device, CL_DEVICE_BUILT_IN_KERNELS);
    features.images = image_support;
    features.sub_devices = max_sub_devices > 1;
    features.native_kernels = execution & CL_EXEC_NATIVE_KERNEL;
    if (version < OPENCL_2_0) {
        return;
    }

    cl_device_svm_capabilities svm;
    cl_uint max_pipe_arguments;
    cl_uint max_device_queues;
    ASK_NUMBER(svm, clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES);
    ASK_NUMBER(max_pipe_arguments, clGetDeviceInfo, device, CL_DEVICE_MAX_PIPE_ARGS);
    ASK_NUMBER(max_device_queues, clGetDeviceInfo, device, CL_DEVICE_MAX_ON_DEVICE_QUEUES);
    features.svm = svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
    features.pipes = max_pipe_arguments > 0;
    features.device_queues = max_device_queues > 0;
    if (version < OPENCL_2_1) {
        return;
    }

    cl_uint max_sub_groups;
    cl_ulong timer_resolution;
    char il_versions[TEXT_SIZE];
    ASK_NUMBER(max_sub_groups, clGetDeviceInfo, device, CL_DEVICE_MAX_NUM_SUB_GROUPS);
    ASK_NUMBER(timer_resolution, clGetPlatformInfo, platform, CL_PLATFORM_HOST_TIMER_RESOLUTION);
    ASK_TEXT(il_versions, clGetDeviceInfo, device, CL_DEVICE_IL_VERSION);
    features.sub_groups = max_sub_groups > 0;
    features.timers = timer_resolution > 0;
    features.il = strstr(il_versions, "SPIR-V_1.1");
}

static void look_up_functions(void) {
    /* These two have no status, so they print 0. */
    status = CL_SUCCESS;
    void *address = clGetExtensionFunctionAddress("clNoSuchFunctionEXT");
    report("clGetExtensionFunctionAddress", "found=%d", address != NULL);
    address = clGetExtensionFunctionAddressForPlatform(platform, "clIcdGetPlatformIDsKHR");
    report("clGetExtensionFunctionAddressForPlatform", "found=%d", address != NULL);
}

static void use_sub_devices(void) {
    /* Retaining a root device is legal, and does nothing. */
    RETAIN_AND_RELEASE(Device, device, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT);
    if (!SHOULD_CALL(clCreateSubDevices, OPENCL_1_2, features.sub_devices)) {
        return;
    }
    const cl_device_partition_property one_unit[] = {
        CL_DEVICE_PARTITION_BY_COUNTS, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0,
    };
    cl_device_id part;
    cl_uint count = 0;
    status = clCreateSubDevices(device, one_unit, 1, &part, &count);
    report("clCreateSubDevices", "count=%u", count);
    if (status == CL_SUCCESS) {
        RETAIN_AND_RELEASE(Device, part, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT);
        CALL(clReleaseDevice, part);
    }
}

static void read_timers(void) {
    cl_ulong device_time = 0;
    cl_ulong host_time = 0;
    if (SHOULD_CALL(clGetDeviceAndHostTimer, OPENCL_2_1, features.timers)) {
        status = clGetDeviceAndHostTimer(device, &device_time, &host_time);
        report("clGetDeviceAndHostTimer", "written=%d", device_time > 0 && host_time > 0);
    }
    if (SHOULD_CALL(clGetHostTimer, OPENCL_2_1, features.timers)) {
        host_time = 0;
        status = clGetHostTimer(device, &host_time);
        report("clGetHostTimer", "written=%d", host_time > 0);
    }
}

/* Contexts and queues */

static void use_context_from_type(void) {
    static atomic_int destructions;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context other = CREATE(clCreateContextFromType, properties, CL_DEVICE_TYPE_ALL, NULL, NULL);
    RETAIN_AND_RELEASE(Context, other, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT);
    if (!SHOULD_CALL(clSetContextDestructorCallback, OPENCL_3_0, true)) {
        CALL(clReleaseContext, other);
        return;
    }
    CALL(clSetContextDestructorCallback, other, on_context, &destructions);
    bool registered = status == CL_SUCCESS;
    status = clReleaseContext(other);
    report("clReleaseContext", "callbacks=%d", registered ? await_callback(&destructions) : 0);
}

static void use_queues(void) {
    cl_command_queue_properties properties;
    RETAIN_AND_RELEASE(CommandQueue, queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT);
    /* OpenCL 1.1 removed it, so no device here has the feature. */
    if (SHOULD_CALL(clSetCommandQueueProperty, OPENCL_1_2, false)) {
        CALL(clSetCommandQueueProperty, queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, NULL);
    }
    if (SHOULD_CALL(clCreateCommandQueueWithProperties, OPENCL_2_0, true)) {
        const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
        cl_command_queue other = CREATE(clCreateCommandQueueWithProperties, context, device, profiling);
        ASK_NUMBER(properties, clGetCommandQueueInfo, other, CL_QUEUE_PROPERTIES);
        CALL(clReleaseCommandQueue, other);
    }
}

static void use_device_queue(void) {
    if (!SHOULD_CALL(clSetDefaultDeviceCommandQueue, OPENCL_2_1, features.device_queues)) {
        return;
    }
    if (!features.device_queues) {
        CALL(clSetDefaultDeviceCommandQueue, context, device, queue);
        return;
    }
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        0,
    };
    cl_command_queue on_device = CREATE(clCreateCommandQueueWithProperties, context, device, properties);
    CALL(clSetDefaultDeviceCommandQueue, context, device, on_device);
    CALL(clReleaseCommandQueue, on_device);
}

/* Buffers */

static cl_mem make_counting_buffer(void) {
    return CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, BYTES, counting);
}

static void show_buffer(cl_mem buffer) {
    cl_uint cells[CELLS] = {0};
    status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, cells, NO_EVENTS);
    report_cells("clEnqueueReadBuffer", cells);
}

static void use_buffer_lifetime(void) {
    static atomic_int destructions;
    cl_mem buffer = make_counting_buffer();
    RETAIN_AND_RELEASE(MemObject, buffer, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
    CALL(clSetMemObjectDestructorCallback, buffer, on_memory, &destructions);
    status = clReleaseMemObject(buffer);
    report("clReleaseMemObject", "callbacks=%d", await_callback(&destructions));

    if (SHOULD_CALL(clCreateBufferWithProperties, OPENCL_3_0, true)) {
        const cl_mem_properties none[] = {0};
        buffer = CREATE(clCreateBufferWithProperties, context, none, CL_MEM_COPY_HOST_PTR, BYTES, counting);
        show_buffer(buffer);
        CALL(clReleaseMemObject, buffer);
    }
}

static void use_sub_buffer(void) {
    const cl_buffer_region first_row = {.origin = 0, .size = ROW};
    size_t size;
    cl_mem parent = make_counting_buffer();
    cl_mem part = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &first_row);
    ASK_NUMBER(size, clGetMemObjectInfo, part, CL_MEM_SIZE);
    CALL(clReleaseMemObject, part);
    CALL(clReleaseMemObject, parent);
}

/* Offsets and sizes all differ, so that arguments passed on in the wrong order change the data. */
static void transfer_ranges(void) {
    cl_mem from = make_counting_buffer();
    cl_mem to = CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE, BYTES, NULL);
    CALL(clEnqueueFillBuffer, queue, to, &pattern, sizeof pattern, 0, BYTES, NO_EVENTS);
    CALL(clEnqueueWriteBuffer, queue, to, CL_TRUE, CELL, 2 * CELL, counting, NO_EVENTS);
    CALL(clEnqueueCopyBuffer, queue, from, to, 3 * ROW, 2 * ROW, ROW, NO_EVENTS);
    CALL(clEnqueueMigrateMemObjects, queue, 1, &to, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS);
    show_buffer(to);
    CALL(clReleaseMemObject, to);
    CALL(clReleaseMemObject, from);
}

static void transfer_rectangles(void) {
    const size_t block[] = {2 * CELL, 2, 1};
    const size_t centre[] = {CELL, 1, 0};
    const size_t lower_right[] = {2 * CELL, 2, 0};
    cl_uint cells[CELLS] = {0};
    cl_mem from = make_counting_buffer();
    cl_mem to = make_counting_buffer();
    CALL(clEnqueueWriteBufferRect, queue, to, CL_TRUE, origin, lower_right, block, ROW, BYTES, ROW, BYTES,
         counting, NO_EVENTS);
    CALL(clEnqueueCopyBufferRect, queue, from, to, origin, lower_right, block, ROW, BYTES, ROW, BYTES,
         NO_EVENTS);
    status = clEnqueueReadBufferRect(queue, to, CL_TRUE, centre, origin, block, ROW, BYTES, ROW, BYTES, cells,
                                     NO_EVENTS);
    report_cells("clEnqueueReadBufferRect", cells);
    CALL(clReleaseMemObject, to);
    CALL(clReleaseMemObject, from);
}

static void map_buffer(void) {
    const cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE;
    cl_mem buffer = make_counting_buffer();
    cl_uint *cells = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, BYTES, NO_EVENTS, &status);
    report_cells("clEnqueueMapBuffer", cells);
    REQUIRE(cells);
    cells[0] = pattern;
    CALL(clEnqueueUnmapMemObject, queue, buffer, cells, NO_EVENTS);
    show_buffer(buffer);
    CALL(clReleaseMemObject, buffer);
}

static void use_pipe(void) {
    cl_mem pipe = NULL;
    if (SHOULD_CALL(clCreatePipe, OPENCL_2_0, features.pipes)) {
        pipe = CREATE(clCreatePipe, context, CL_MEM_READ_WRITE, CELL, CELLS, NULL);
    }
    if (SHOULD_CALL(clGetPipeInfo, OPENCL_2_0, features.pipes)) {
        /* The loader needs some object to find the driver by. */
        if (!pipe) {
            pipe = make_counting_buffer();
        }
        cl_uint packet_size;
        ASK_NUMBER(packet_size, clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE);
    }
    if (pipe) {
        CALL(clReleaseMemObject, pipe);
    }
}

/* Images and samplers */

static cl_mem make_counting_image(void) {
    return CREATE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &rgba, &square_image, counting);
}

static void show_image(cl_mem image) {
    cl_uint cells[CELLS] = {0};
    status = clEnqueueReadImage(queue, image, CL_TRUE, origin, square, ROW, 0, cells, NO_EVENTS);
    report_cells("clEnqueueReadImage", cells);
}

static void describe_and_release_image(cl_mem image) {
    size_t height;
    size_t depth;
    if (image) {
        ASK_NUMBER(height, clGetImageInfo, image, CL_IMAGE_HEIGHT);
        ASK_NUMBER(depth, clGetImageInfo, image, CL_IMAGE_DEPTH);
        CALL(clReleaseMemObject, image);
    }
}

static void create_images(void) {
    enum { WIDTH = 4, HEIGHT = 3, DEPTH = 2 };
    const cl_mem_flags flags = CL_MEM_READ_ONLY;
    cl_uint count = 0;
    status = clGetSupportedImageFormats(context, flags, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count);
    report("clGetSupportedImageFormats", "count=%u", count);
    describe_and_release_image(CREATE(clCreateImage2D, context, flags, &rgba, WIDTH, HEIGHT, 0, NULL));
    cl_mem volume = CREATE(clCreateImage3D, context, flags, &rgba, WIDTH, HEIGHT, DEPTH, 0, 0, NULL);
    describe_and_release_image(volume);
    if (SHOULD_CALL(clCreateImageWithProperties, OPENCL_3_0, true)) {
        const cl_mem_properties none[] = {0};
        cl_mem image = CREATE(clCreateImageWithProperties, context, none, flags, &rgba, &square_image, NULL);
        describe_and_release_image(image);
    }
}

static void transfer_images(void) {
    const cl_uint4 red = {{pattern, 0, 0, 0}};
    const size_t one_row[] = {SIDE, 1, 1};
    const size_t second_row[] = {0, 1, 0};
    const size_t third_row[] = {0, 2, 0};
    const size_t last_row[] = {0, 3, 0};
    cl_mem from = make_counting_image();
    cl_mem to = make_counting_image();
    cl_mem buffer = make_counting_buffer();
    CALL(clEnqueueFillImage, queue, to, &red, origin, one_row, NO_EVENTS);
    CALL(clEnqueueWriteImage, queue, to, CL_TRUE, second_row, one_row, ROW, 0, counting, NO_EVENTS);
    CALL(clEnqueueCopyImage, queue, from, to, last_row, third_row, one_row, NO_EVENTS);
    CALL(clEnqueueCopyBufferToImage, queue, buffer, to, ROW, last_row, one_row, NO_EVENTS);
    show_image(to);
    CALL(clEnqueueCopyImageToBuffer, queue, from, buffer, last_row, one_row, ROW, NO_EVENTS);
    show_buffer(buffer);
    CALL(clReleaseMemObject, buffer);
    CALL(clReleaseMemObject, to);
    CALL(clReleaseMemObject, from);
}

static void map_image(void) {
    size_t row_pitch = 0;
    cl_mem image = make_counting_image();
    char *pixels = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, origin, square, &row_pitch, NULL,
                                     NO_EVENTS, &status);
    cl_uint cells[CELLS] = {0};
    for (int row = 0; pixels && row < SIDE; row++) {
        memcpy(&cells[row * SIDE], pixels + row * row_pitch, ROW);
    }
    report_cells("clEnqueueMapImage", cells);
    CALL(clEnqueueUnmapMemObject, queue, image, pixels, NO_EVENTS);
    CALL(clFinish, queue);
    CALL(clReleaseMemObject, image);
}

static void use_samplers(void) {
    cl_sampler sampler = CREATE(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    RETAIN_AND_RELEASE(Sampler, sampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT);
    CALL(clReleaseSampler, sampler);
    if (SHOULD_CALL(clCreateSamplerWithProperties, OPENCL_2_0, true)) {
        const cl_sampler_properties linear[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
        cl_filter_mode filter;
        sampler = CREATE(clCreateSamplerWithProperties, context, linear);
        ASK_NUMBER(filter, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE);
        CALL(clReleaseSampler, sampler);
    }
}

/* Programs */

static cl_program build_from_source(void) {
    static atomic_int notifications;
    cl_build_status build_status;
    cl_program program = CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
    RETAIN_AND_RELEASE(Program, program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT);
    status = clBuildProgram(program, 1, &device, "-cl-kernel-arg-info", on_program, &notifications);
    report("clBuildProgram", "callbacks=%d", await_callback(&notifications));
    ASK_NUMBER(build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
    return program;
}

static void show_kernel_names(cl_program program) {
    char kernel_names[TEXT_SIZE];
    ASK_TEXT(kernel_names, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
}

static void build_from_binary(cl_program original) {
    /* The size is not printed: it depends on what the driver has cached. */
    size_t size = 0;
    CALL(clGetProgramInfo, original, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = malloc(size);
    CALL(clGetProgramInfo, original, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    const unsigned char *binaries[] = {binary};
    cl_program program = CREATE(clCreateProgramWithBinary, context, 1, &device, &size, binaries, NULL);
    CALL(clBuildProgram, program, 1, &device, "", NULL, NULL);
    show_kernel_names(program);
    CALL(clReleaseProgram, program);
    free(binary);
}

static void compile_and_link(void) {
    cl_program compiled = CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
    CALL(clCompileProgram, compiled, 1, &device, "", 0, NULL, NULL, NULL, NULL);
    cl_program linked = CREATE(clLinkProgram, context, 1, &device, "", 1, &compiled, NULL, NULL);
    show_kernel_names(linked);
    CALL(clReleaseProgram, linked);
    CALL(clReleaseProgram, compiled);
}

static void create_with_built_in_kernel(void) {
    char *first = strtok(features.built_in_kernels, ";");
    if (!SHOULD_CALL(clCreateProgramWithBuiltInKernels, OPENCL_1_2, first != NULL)) {
        return;
    }
    const char *name = first ? first : "absent";
    cl_program program = CREATE(clCreateProgramWithBuiltInKernels, context, 1, &device, name);
    if (program) {
        CALL(clReleaseProgram, program);
    }
}

static void create_with_il(cl_program from_source) {
    enum { SPEC_ID = 1 };
    /* A SPIR-V 1.1 module that holds one specialization constant. */
    static const cl_uint module[] = {
        0x07230203, 0x00010100, 0, 3, 0, /* magic number, version, generator, bound of ids, schema */
        0x00020011, 4,                   /* OpCapability Addresses */
        0x00020011, 5,                   /* OpCapability Linkage */
        0x00020011, 6,                   /* OpCapability Kernel */
        0x0003000E, 2, 2,                /* OpMemoryModel Physical64 OpenCL */
        0x00040047, 2, 1, SPEC_ID,       /* OpDecorate %2 SpecId */
        0x00040015, 1, 32, 0,            /* %1 = OpTypeInt 32 0 */
        0x00040032, 1, 2, 0,             /* %2 = OpSpecConstant %1 0 */
    };
    cl_program program = NULL;
    if (SHOULD_CALL(clCreateProgramWithIL, OPENCL_2_1, features.il)) {
        program = CREATE(clCreateProgramWithIL, context, module, sizeof module);
    }
    if (SHOULD_CALL(clSetProgramSpecializationConstant, OPENCL_2_2, features.il)) {
        /* The loader needs some object to find the driver by. */
        cl_program target = program ? program : from_source;
        CALL(clSetProgramSpecializationConstant, target, SPEC_ID, sizeof pattern, &pattern);
    }
    if (program) {
        CALL(clReleaseProgram, program);
    }
}

static void use_program_release_callback(void) {
    static atomic_int releases;
    /* Only OpenCL 2.2 requires it, and 3.0 has no query for it. */
    if (!SHOULD_CALL(clSetProgramReleaseCallback, OPENCL_2_2, version == OPENCL_2_2)) {
        return;
    }
    cl_program program = CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
    CALL(clSetProgramReleaseCallback, program, on_program, &releases);
    bool registered = status == CL_SUCCESS;
    status = clReleaseProgram(program);
    report("clReleaseProgram", "callbacks=%d", registered ? await_callback(&releases) : 0);
}

static void unload_compiler(void) {
    CALL(clUnloadPlatformCompiler, platform);
    if (SHOULD_CALL(clUnloadCompiler, OPENCL_1_2, true)) {
        CALL(clUnloadCompiler);
    }
}

/* Kernels */

static void describe_kernel(cl_program program) {
    cl_kernel kernel;
    cl_uint count = 0;
    status = clCreateKernelsInProgram(program, 1, &kernel, &count);
    report("clCreateKernelsInProgram", "count=%u", count);
    OK(status);

    char argument_name[TEXT_SIZE];
    size_t work_group_size;
    size_t groups;
    RETAIN_AND_RELEASE(Kernel, kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT);
    ASK_TEXT(argument_name, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME);
    ASK_NUMBER(work_group_size, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    if (SHOULD_CALL(clGetKernelSubGroupInfo, OPENCL_2_1, features.sub_groups)) {
        ASK_NUMBER(groups, clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL);
    }
    CALL(clReleaseKernel, kernel);
}

/* A kernel that doubles cells, once its first argument is set. */
static cl_kernel make_doubling_kernel(cl_program program) {
    const cl_uint factor = 2;
    cl_kernel kernel = CREATE(clCreateKernel, program, "scale");
    CALL(clSetKernelArg, kernel, 1, sizeof factor, &factor);
    return kernel;
}

static void launch_kernels(cl_program program) {
    const size_t offset = SIDE;
    const size_t rest = CELLS - SIDE;
    const size_t local_size = 2;
    cl_mem buffer = make_counting_buffer();
    cl_kernel kernel = make_doubling_kernel(program);
    CALL(clSetKernelArg, kernel, 0, sizeof buffer, &buffer);
    CALL(clEnqueueNDRangeKernel, queue, kernel, 1, &offset, &rest, &local_size, NO_EVENTS);
    CALL(clEnqueueTask, queue, kernel, NO_EVENTS);
    show_buffer(buffer);
    if (SHOULD_CALL(clCloneKernel, OPENCL_2_1, true)) {
        /* A clone inherits the arguments. */
        cl_kernel clone = CREATE(clCloneKernel, kernel);
        CALL(clEnqueueNDRangeKernel, queue, clone, 1, NULL, &global_size, NULL, NO_EVENTS);
        show_buffer(buffer);
        CALL(clReleaseKernel, clone);
    }
    CALL(clReleaseKernel, kernel);
    CALL(clReleaseMemObject, buffer);
}

struct native_arguments {
    /* A cl_mem when enqueued, which the driver replaces with the buffer's address. */
    void *cells;
    cl_uint value;
};

static void CL_CALLBACK set_first_cell(void *block) {
    const struct native_arguments *arguments = block;
    *(cl_uint *)arguments->cells = arguments->value;
}

static void launch_native_kernel(void) {
    if (!SHOULD_CALL(clEnqueueNativeKernel, OPENCL_1_2, features.native_kernels)) {
        return;
    }
    cl_mem buffer = make_counting_buffer();
    struct native_arguments arguments = {.cells = buffer, .value = pattern};
    const void *location = &arguments.cells;
    CALL(clEnqueueNativeKernel, queue, set_first_cell, &arguments, sizeof arguments, 1, &buffer, &location,
         NO_EVENTS);
    show_buffer(buffer);
    CALL(clReleaseMemObject, buffer);
}

/* Shared virtual memory */

#define SHOULD_CALL_SVM(function) SHOULD_CALL(function, OPENCL_2_0, features.svm)

/* Returns NULL if there is no SVM. clSVMAlloc has no status, so it prints 0. */
static void *allocate_svm(void) {
    if (!SHOULD_CALL_SVM(clSVMAlloc)) {
        return NULL;
    }
    status = CL_SUCCESS;
    return report_object("clSVMAlloc", clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
}

static void launch_on_svm(cl_program program, void *cells) {
    cl_kernel kernel = make_doubling_kernel(program);
    if (SHOULD_CALL_SVM(clSetKernelArgSVMPointer)) {
        CALL(clSetKernelArgSVMPointer, kernel, 0, cells);
    }
    if (SHOULD_CALL_SVM(clSetKernelExecInfo)) {
        CALL(clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof cells, &cells);
    }
    if (features.svm) {
        CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &global_size, NULL, NO_EVENTS);
    }
    CALL(clReleaseKernel, kernel);
}

static void transfer_svm(cl_program program, void *cells) {
    if (SHOULD_CALL_SVM(clEnqueueSVMMemFill)) {
        CALL(clEnqueueSVMMemFill, queue, cells, &pattern, sizeof pattern, BYTES, NO_EVENTS);
    }
    if (SHOULD_CALL_SVM(clEnqueueSVMMemcpy)) {
        CALL(clEnqueueSVMMemcpy, queue, CL_TRUE, cells, counting, ROW, NO_EVENTS);
    }
    if (SHOULD_CALL(clEnqueueSVMMigrateMem, OPENCL_2_1, features.svm)) {
        const void *ranges[] = {cells};
        const size_t sizes[] = {BYTES};
        CALL(clEnqueueSVMMigrateMem, queue, 1, ranges, sizes, 0, NO_EVENTS);
    }
    launch_on_svm(program, cells);
    if (SHOULD_CALL_SVM(clEnqueueSVMMap)) {
        status = clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, cells, BYTES, NO_EVENTS);
        report_cells("clEnqueueSVMMap", status == CL_SUCCESS ? cells : NULL);
    }
    if (SHOULD_CALL_SVM(clEnqueueSVMUnmap)) {
        CALL(clEnqueueSVMUnmap, queue, cells, NO_EVENTS);
    }
    CALL(clFinish, queue);
}

static void use_svm(cl_program program) {
    /* A device without SVM is given host memory, which it must refuse. */
    static cl_uint host_cells[CELLS];
    void *cells = allocate_svm();
    transfer_svm(program, cells ? cells : host_cells);
    if (SHOULD_CALL_SVM(clSVMFree)) {
        clSVMFree(context, cells);
        status = CL_SUCCESS;
        report_status("clSVMFree");
    }
    if (SHOULD_CALL_SVM(clEnqueueSVMFree)) {
        cells = allocate_svm();
        CALL(clEnqueueSVMFree, queue, 1, &cells, NULL, NULL, NO_EVENTS);
        CALL(clFinish, queue);
    }
}

/* Events */

static void use_user_event(void) {
    static atomic_int completions;
    cl_int execution_status;
    cl_event marker = NULL;
    cl_event gate = CREATE(clCreateUserEvent, context);
    RETAIN_AND_RELEASE(Event, gate, clGetEventInfo, CL_EVENT_REFERENCE_COUNT);
    CALL(clEnqueueMarkerWithWaitList, queue, 1, &gate, &marker);
    CALL(clSetEventCallback, marker, CL_COMPLETE, on_event, &completions);
    CALL(clSetUserEventStatus, gate, CL_COMPLETE);
    CALL(clFlush, queue);
    status = clWaitForEvents(1, &marker);
    report("clWaitForEvents", "callbacks=%d", await_callback(&completions));
    ASK_NUMBER(execution_status, clGetEventInfo, marker, CL_EVENT_COMMAND_EXECUTION_STATUS);
    CALL(clReleaseEvent, marker);
    CALL(clReleaseEvent, gate);
}

static void profile_command(void) {
    cl_event written = NULL;
    cl_ulong start = 0;
    cl_ulong end = 0;
    cl_mem buffer = make_counting_buffer();
    CALL(clEnqueueWriteBuffer, queue, buffer, CL_FALSE, 0, BYTES, counting, 0, NULL, &written);
    CALL(clEnqueueBarrierWithWaitList, queue, 1, &written, NULL);
    CALL(clFinish, queue);
    CALL(clGetEventProfilingInfo, written, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    status = clGetEventProfilingInfo(written, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    report("clGetEventProfilingInfo", "ordered=%d", start <= end);
    CALL(clReleaseEvent, written);
    CALL(clReleaseMemObject, buffer);
}

static void synchronize_as_in_1_1(void) {
    cl_event marker = NULL;
    CALL(clEnqueueMarker, queue, &marker);
    if (SHOULD_CALL(clEnqueueWaitForEvents, OPENCL_1_2, true)) {
        CALL(clEnqueueWaitForEvents, queue, 1, &marker);
    }
    CALL(clEnqueueBarrier, queue);
    CALL(clFinish, queue);
    CALL(clReleaseEvent, marker);
}

static void use_memory(void) {
    use_buffer_lifetime();
    use_sub_buffer();
    transfer_ranges();
    transfer_rectangles();
    map_buffer();
    use_pipe();
    if (features.images) {
        create_images();
        transfer_images();
        map_image();
        use_samplers();
    }
}

static void use_programs(void) {
    cl_program program = build_from_source();
    build_from_binary(program);
    describe_kernel(program);
    launch_kernels(program);
    use_svm(program);
    create_with_il(program);
    CALL(clReleaseProgram, program);
    compile_and_link();
    create_with_built_in_kernel();
    use_program_release_callback();
}

int main(int argc, char **argv) {
    call_unsupported = argc > 1;
    REQUIRE(argc == 1 || (argc == 2 && IS(argv[1], "unsupported")));
    /* So that the last line before a crash is not lost. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int cell = 0; cell < CELLS; cell++) {
        counting[cell] = cell + 1;
    }

    find_platform();
    learn_features();
    look_up_functions();
    use_sub_devices();
    read_timers();
    use_context_from_type();

    context = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
    queue = CREATE(clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
    use_queues();
    use_device_queue();
    use_memory();
    use_programs();
    launch_native_kernel();
    use_user_event();
    profile_command();
    synchronize_as_in_1_1();
    CALL(clReleaseCommandQueue, queue);
    CALL(clReleaseContext, context);
    unload_compiler();
    return 0;
}
