/* Three ways in which frameworks discover devices. None is an error. */
#include "common.h"

/* As PlaidML: asks for every 2.x query whatever the version, and takes a refusal as "absent". */
static void ask_everything(void) {
    const struct { cl_uint name; size_t size; } queries[] = {
        {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 4}, {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 4},
        {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 4}, {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, sizeof(size_t)},
        {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, 8}, {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 4},
        {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 4}, {CL_DEVICE_MAX_ON_DEVICE_QUEUES, 4},
        {CL_DEVICE_MAX_ON_DEVICE_EVENTS, 4}, {CL_DEVICE_SVM_CAPABILITIES, 8},
        {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, sizeof(size_t)}, {CL_DEVICE_MAX_PIPE_ARGS, 4},
        {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 4}, {CL_DEVICE_PIPE_MAX_PACKET_SIZE, 4},
        {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 4}, {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 4},
        {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 4}, {CL_DEVICE_IL_VERSION, 256}, {CL_DEVICE_MAX_NUM_SUB_GROUPS, 4},
        {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, 4}, {CL_DEVICE_HALF_FP_CONFIG, 8},
    };
    int present = 0;
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        char value[256];
        cl_int status = clGetDeviceInfo(device, queries[i].name, queries[i].size, value, NULL);
        REQUIRE(status == CL_SUCCESS || status == CL_INVALID_VALUE);
        present += status == CL_SUCCESS;
    }
    printf("%d present\n", present);
}

static void CL_CALLBACK notify(const char *message, const void *details, size_t size, void *user_data) {
    puts(message);
}

/* As CAF: lists type by type, then makes a context with no properties and a callback. */
static void list_by_type(void) {
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU};
    for (int i = 0; i < 3; i++) {
        cl_uint count = 0;
        cl_int status = clGetDeviceIDs(platform, types[i], 0, NULL, &count);
        if (status == CL_DEVICE_NOT_FOUND) continue;
        OK(status);
        cl_device_id devices[count];
        OK(clGetDeviceIDs(platform, types[i], count, devices, NULL));
        OK(clReleaseContext(clCreateContext(NULL, count, devices, notify, NULL, NULL)));
        printf("context of %u\n", count);
    }
}

/* As ArrayFire: reads the version's digits by position, and splits the extensions on spaces. */
static void read_by_position(void) {
    char *version = device_text(device, CL_DEVICE_VERSION), *rest = device_text(device, CL_DEVICE_EXTENSIONS);
    printf("%d.%d", version[7] - '0', version[9] - '0');
    for (char *name = strtok(rest, " "); name; name = strtok(NULL, " ")) printf(" %s", name);
    printf("\n");
}

int main(int argc, char **argv) {
    find_device();
    IS(argv[1], "ask-everything") ? ask_everything() : IS(argv[1], "list-by-type") ? list_by_type() : read_by_position();
}
