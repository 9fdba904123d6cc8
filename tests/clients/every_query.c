/* Asks each query given as `FUNCTION:HEX`, with buffers of several sizes, and prints every result.
 * FUNCTION is as the table of queries spells it. */
#include "common.h"

enum { ROOM = 1 << 14, UNWRITTEN = 0xAA, SIDE = 4 };

static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static cl_mem image;
static cl_sampler sampler;
static cl_program program;
static cl_kernel kernel;
static cl_event event;

static void make_objects(void) {
    const char *source = "__kernel void k(__global int *out) { out[0] = 1; }";
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    const char zeros[SIDE] = {0};
    context = make_context();
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof zeros, NULL, NULL);
    image = clCreateImage(context, CL_MEM_READ_ONLY, &format, &desc, NULL, NULL);
    sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL));
    kernel = clCreateKernel(program, "k", NULL);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof zeros, zeros, 0, NULL, &event));
    OK(clFinish(queue));
}

static cl_int ask(const char *function, cl_uint name, size_t size, void *value, size_t *size_ret) {
    if (IS(function, "Platform")) {
        return clGetPlatformInfo(platform, name, size, value, size_ret);
    }
    if (IS(function, "Device")) {
        return clGetDeviceInfo(device, name, size, value, size_ret);
    }
    if (IS(function, "Context")) {
        return clGetContextInfo(context, name, size, value, size_ret);
    }
    if (IS(function, "CommandQueue")) {
        return clGetCommandQueueInfo(queue, name, size, value, size_ret);
    }
    if (IS(function, "MemObject")) {
        return clGetMemObjectInfo(buffer, name, size, value, size_ret);
    }
    if (IS(function, "Image")) {
        return clGetImageInfo(image, name, size, value, size_ret);
    }
    if (IS(function, "Sampler")) {
        return clGetSamplerInfo(sampler, name, size, value, size_ret);
    }
    if (IS(function, "Program")) {
        return clGetProgramInfo(program, name, size, value, size_ret);
    }
    if (IS(function, "ProgramBuild")) {
        return clGetProgramBuildInfo(program, device, name, size, value, size_ret);
    }
    if (IS(function, "Kernel")) {
        return clGetKernelInfo(kernel, name, size, value, size_ret);
    }
    if (IS(function, "KernelArg")) {
        return clGetKernelArgInfo(kernel, 0, name, size, value, size_ret);
    }
    if (IS(function, "KernelWorkGroup")) {
        return clGetKernelWorkGroupInfo(kernel, device, name, size, value, size_ret);
    }
    if (IS(function, "Event")) {
        return clGetEventInfo(event, name, size, value, size_ret);
    }
    REQUIRE(IS(function, "EventProfiling"));
    return clGetEventProfilingInfo(event, name, size, value, size_ret);
}

/* Addresses differ from run to run, as times do, so they are left out. */
static void print_answer(const cl_ulong *words, size_t size) {
    for (size_t index = 0; index * sizeof *words < size; index++) {
        bool is_address = size == sizeof *words && words[0] >> 32 && !(words[0] >> 56);
        if (is_address) {
            printf(" address");
        } else {
            printf(" %llx", (unsigned long long)words[index]);
        }
    }
}

static void ask_with(const char *function, cl_uint name, size_t size) {
    static cl_ulong answer[ROOM / sizeof(cl_ulong)];
    memset(answer, UNWRITTEN, sizeof answer);
    size_t needed = 0;
    cl_int status = ask(function, name, size, size ? answer : NULL, &needed);
    printf("%s %x %zu: %d %zu", function, name, size, status, needed);
    if (needed <= size && !IS(function, "EventProfiling")) {
        print_answer(answer, needed);
    }
    printf("\n");
}

int main(int argc, char **argv) {
    /* A size of 0 is a probe. The second round finds stored answers checked and probed. */
    const size_t sizes[] = {ROOM, 4, 8, 0, 4, 8, 16, ROOM};
    find_device();
    make_objects();
    for (int i = 1; i < argc; i++) {
        const char *function = strtok(argv[i], ":");
        cl_uint name = strtoul(strtok(NULL, ":"), NULL, 16);
        for (size_t index = 0; index < COUNT_OF(sizes); index++) {
            ask_with(function, name, sizes[index]);
        }
    }
}
