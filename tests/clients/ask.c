/* Makes one query for each argument, OBJECT:HEX[:SIZE[:nosize]], and prints `status size hex`.
 * Without a size it probes first; the size `probe` only probes. The buffer starts as 0xAA and is
 * unaligned. Up to 16 bytes of it are printed whole, and otherwise the answer. */
#include "common.h"

static cl_program program(void) {
    static cl_program built;
    const char *source = "__kernel void k(__global int *out) { out[0] = 1; }";
    if (!built) {
        built = clCreateProgramWithSource(make_context(), 1, &source, NULL, NULL);
        OK(clBuildProgram(built, 0, NULL, "", NULL, NULL));
    }
    return built;
}

static cl_int command_buffer_info(cl_uint name, size_t size, void *value, size_t *size_ret) {
    void *(*create)(cl_uint, void *, void *, cl_int *) = clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR");
    cl_int (*info)(void *, cl_uint, size_t, void *, size_t *) = clGetExtensionFunctionAddressForPlatform(platform, "clGetCommandBufferInfoKHR");
    if (!create || !info) return CL_INVALID_OPERATION;
    cl_command_queue queue = clCreateCommandQueue(make_context(), device, 0, NULL);
    return info(create(1, &queue, NULL, NULL), name, size, value, size_ret);
}

__attribute__((noinline)) cl_int ask_driver(const char *object, cl_uint name, size_t size, void *value, size_t *size_ret) {
#define TAIL name, size, value, size_ret
    if (IS(object, "platform")) return clGetPlatformInfo(platform, TAIL);
    if (IS(object, "device")) return clGetDeviceInfo(device, TAIL);
    if (IS(object, "null-device")) return clGetDeviceInfo(NULL, TAIL);
    if (IS(object, "sub-device")) return clGetDeviceInfo(make_sub_device(), TAIL);
    if (IS(object, "context")) return clGetContextInfo(make_context(), TAIL);
    if (IS(object, "queue")) return clGetCommandQueueInfo(clCreateCommandQueue(make_context(), device, 0, NULL), TAIL);
    if (IS(object, "mem")) return clGetMemObjectInfo(clCreateBuffer(make_context(), 0, 64, NULL, NULL), TAIL);
    if (IS(object, "build")) return clGetProgramBuildInfo(program(), device, TAIL);
    if (IS(object, "work-group")) return clGetKernelWorkGroupInfo(clCreateKernel(program(), "k", NULL), device, TAIL);
    REQUIRE(IS(object, "command-buffer"));
    return command_buffer_info(TAIL);
}

int main(int argc, char **argv) {
    enum { ROOM = 1 << 16 };
    static unsigned char area[1 + ROOM];
    find_device();
    for (int i = 1; i < argc; i++) {
        const char *object = strtok(argv[i], ":"), *hex = strtok(NULL, ":"), *stated = strtok(NULL, ":");
        int probes = stated && IS(stated, "probe"), wants_size = !strtok(NULL, ":");
        cl_uint name = strtoul(hex, NULL, 16);
        size_t size = stated ? strtoull(stated, NULL, 10) : 0, answered = 0;
        unsigned char *buffer = memset(area + 1, 0xAA, ROOM);
        cl_int status = stated ? CL_SUCCESS : ask_driver(object, name, 0, NULL, &size);
        if (status == CL_SUCCESS) status = ask_driver(object, name, size, probes ? NULL : buffer, wants_size ? &answered : NULL);
        printf("%d %zu ", status, status == CL_SUCCESS ? answered : 0);
        size_t shown = size <= 16 ? size : status == CL_SUCCESS && answered <= size && answered < ROOM ? answered : 0;
        for (size_t at = 0; at < shown; at++) printf("%02x", buffer[at]);
        printf(size < ROOM && buffer[size] != 0xAA ? " overrun\n" : "\n");
        fflush(stdout);
    }
}
