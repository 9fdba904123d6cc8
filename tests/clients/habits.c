/* Three ways in which frameworks discover devices. None is an error.
 *
 * usage: habits ask-everything | list-by-type | by-position */
#include "common.h"

enum { TEXT_SIZE = 256 };

static const struct {
    cl_device_info name;
    size_t size;
} optional_queries[] = {
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, sizeof(cl_uint)},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, sizeof(cl_uint)},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, sizeof(cl_uint)},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, sizeof(size_t)},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, sizeof(cl_command_queue_properties)},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, sizeof(cl_uint)},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, sizeof(cl_uint)},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof(cl_uint)},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, sizeof(cl_uint)},
    {CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_device_svm_capabilities)},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, sizeof(size_t)},
    {CL_DEVICE_MAX_PIPE_ARGS, sizeof(cl_uint)},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, sizeof(cl_uint)},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, sizeof(cl_uint)},
    {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, sizeof(cl_uint)},
    {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, sizeof(cl_uint)},
    {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, sizeof(cl_uint)},
    {CL_DEVICE_IL_VERSION, TEXT_SIZE},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof(cl_uint)},
    {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, sizeof(cl_bool)},
    {CL_DEVICE_HALF_FP_CONFIG, sizeof(cl_device_fp_config)},
};

/* As PlaidML: asks for every 2.x query whatever the version, and takes a refusal as "absent". */
static void ask_everything(void) {
    int present = 0;
    for (size_t i = 0; i < COUNT_OF(optional_queries); i++) {
        char value[TEXT_SIZE];
        cl_device_info name = optional_queries[i].name;
        cl_int status = clGetDeviceInfo(device, name, optional_queries[i].size, value, NULL);
        REQUIRE(status == CL_SUCCESS || status == CL_INVALID_VALUE);
        if (status == CL_SUCCESS) {
            present++;
        }
    }
    printf("%d present\n", present);
}

static void CL_CALLBACK notify(const char *message, const void *details, size_t size, void *user_data) {
    puts(message);
}

/* As CAF: lists type by type, then makes a context with no properties and a callback. */
static void list_by_type(void) {
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        cl_uint count = 0;
        cl_int status = clGetDeviceIDs(platform, types[i], 0, NULL, &count);
        if (status == CL_DEVICE_NOT_FOUND) {
            continue;
        }
        OK(status);
        cl_device_id devices[count];
        OK(clGetDeviceIDs(platform, types[i], count, devices, NULL));
        cl_context context = clCreateContext(NULL, count, devices, notify, NULL, NULL);
        OK(clReleaseContext(context));
        printf("context of %u\n", count);
    }
}

/* As ArrayFire: reads the version's digits by position, and splits the extensions on spaces. */
static void read_by_position(void) {
    const char *version = device_text(device, CL_DEVICE_VERSION);
    char *extensions = device_text(device, CL_DEVICE_EXTENSIONS);
    int major = version[strlen("OpenCL ")] - '0';
    int minor = version[strlen("OpenCL X.")] - '0';
    printf("%d.%d", major, minor);
    for (char *name = strtok(extensions, " "); name; name = strtok(NULL, " ")) {
        printf(" %s", name);
    }
    printf("\n");
}

int main(int argc, char **argv) {
    find_device();
    if (IS(argv[1], "ask-everything")) {
        ask_everything();
    } else if (IS(argv[1], "list-by-type")) {
        list_by_type();
    } else {
        read_by_position();
    }
}
