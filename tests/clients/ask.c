/* Makes one query for each argument, and prints `STATUS SIZE BYTES`, with the bytes in hex.
 *
 *   OBJECT:HEX              probes for the size, then asks with a buffer of that size
 *   OBJECT:HEX:probe        only probes
 *   OBJECT:HEX:SIZE         asks with a buffer of that size
 *   OBJECT:HEX:SIZE:nosize  the same, with a NULL size_ret
 *
 * A small buffer is printed whole, so that unwritten bytes show. Of a larger one, only the answer is. */
#include "common.h"

enum { ROOM = 1 << 16, SMALL_BUFFER = 16, UNWRITTEN = 0xAA, MEM_SIZE = 64 };

struct query {
    const char *object;
    cl_uint name;
    size_t size;
    bool probes_first;
    bool only_probes;
    bool passes_size_ret;
};

static cl_command_queue make_queue(void) {
    return clCreateCommandQueue(make_context(), device, 0, NULL);
}

static cl_program built_program(void) {
    static cl_program program;
    const char *source = "__kernel void k(__global int *out) { out[0] = 1; }";
    if (!program) {
        program = clCreateProgramWithSource(make_context(), 1, &source, NULL, NULL);
        OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    }
    return program;
}

/* The extension is provisional, so its functions are declared here and not taken from the headers. */
static cl_int command_buffer_info(cl_uint name, size_t size, void *value, size_t *size_ret) {
    typedef void *create_function(cl_uint, cl_command_queue *, void *, cl_int *);
    typedef cl_int info_function(void *, cl_uint, size_t, void *, size_t *);
    create_function *create = clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR");
    info_function *info = clGetExtensionFunctionAddressForPlatform(platform, "clGetCommandBufferInfoKHR");
    if (!create || !info) {
        return CL_INVALID_OPERATION;
    }
    cl_command_queue queue = make_queue();
    return info(create(1, &queue, NULL, NULL), name, size, value, size_ret);
}

/* Tests look for this function's name as the caller in a finding. */
__attribute__((noinline)) cl_int ask_driver(const char *object, cl_uint name, size_t size, void *value,
                                            size_t *size_ret) {
    if (IS(object, "platform")) {
        return clGetPlatformInfo(platform, name, size, value, size_ret);
    }
    if (IS(object, "device")) {
        return clGetDeviceInfo(device, name, size, value, size_ret);
    }
    if (IS(object, "null-device")) {
        return clGetDeviceInfo(NULL, name, size, value, size_ret);
    }
    if (IS(object, "sub-device")) {
        return clGetDeviceInfo(make_sub_device(), name, size, value, size_ret);
    }
    if (IS(object, "context")) {
        return clGetContextInfo(make_context(), name, size, value, size_ret);
    }
    if (IS(object, "queue")) {
        return clGetCommandQueueInfo(make_queue(), name, size, value, size_ret);
    }
    if (IS(object, "mem")) {
        cl_mem buffer = clCreateBuffer(make_context(), 0, MEM_SIZE, NULL, NULL);
        return clGetMemObjectInfo(buffer, name, size, value, size_ret);
    }
    if (IS(object, "build")) {
        return clGetProgramBuildInfo(built_program(), device, name, size, value, size_ret);
    }
    if (IS(object, "work-group")) {
        cl_kernel kernel = clCreateKernel(built_program(), "k", NULL);
        return clGetKernelWorkGroupInfo(kernel, device, name, size, value, size_ret);
    }
    REQUIRE(IS(object, "command-buffer"));
    return command_buffer_info(name, size, value, size_ret);
}

static struct query parse_query(char *argument) {
    const char *object = strtok(argument, ":");
    const char *hex = strtok(NULL, ":");
    const char *size = strtok(NULL, ":");
    const char *nosize = strtok(NULL, ":");
    return (struct query){
        .object = object,
        .name = strtoul(hex, NULL, 16),
        .size = size ? strtoull(size, NULL, 10) : 0,
        .probes_first = !size,
        .only_probes = size && IS(size, "probe"),
        .passes_size_ret = !nosize,
    };
}

static size_t bytes_to_show(size_t offered, size_t answered) {
    if (offered <= SMALL_BUFFER) {
        return offered;
    }
    return answered <= offered && answered < ROOM ? answered : 0;
}

static void print_result(cl_int status, const unsigned char *buffer, size_t offered, size_t answered) {
    printf("%d %zu ", status, answered);
    for (size_t at = 0; at < bytes_to_show(offered, answered); at++) {
        printf("%02x", buffer[at]);
    }
    if (offered < ROOM && buffer[offered] != UNWRITTEN) {
        printf(" overrun");
    }
    printf("\n");
    /* The next query may crash. */
    fflush(stdout);
}

static void ask(struct query query) {
    /* An application's buffer need not be aligned, so this one starts at an odd address. */
    static unsigned char area[1 + ROOM];
    unsigned char *buffer = area + 1;
    memset(buffer, UNWRITTEN, ROOM);

    cl_int status = CL_SUCCESS;
    size_t answered = 0;
    if (query.probes_first) {
        status = ask_driver(query.object, query.name, 0, NULL, &query.size);
    }
    if (status == CL_SUCCESS) {
        void *value = query.only_probes ? NULL : buffer;
        size_t *size_ret = query.passes_size_ret ? &answered : NULL;
        status = ask_driver(query.object, query.name, query.size, value, size_ret);
    }
    print_result(status, buffer, query.size, status == CL_SUCCESS ? answered : 0);
}

int main(int argc, char **argv) {
    find_device();
    for (int i = 1; i < argc; i++) {
        ask(parse_query(argv[i]));
    }
}
