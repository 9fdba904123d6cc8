/* Makes calls on threads with small stacks, and prints how many bytes of stack each took.
 * The argument is the stack's size in KiB. */
#include "common.h"
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* A stack starts filled with PAINT, so the deepest byte that differs shows how far a call went. */
enum { PAINT = 0xA5 };
enum { KIB = 1024, TEXT_SIZE = 64 * KIB, BUFFER_SIZE = 64 };

static size_t stack_size;
static cl_mem buffer;
static char text[TEXT_SIZE];
static char *frame_of_the_call;

static void first_platform(void) {
    OK(clGetPlatformIDs(1, &platform, NULL));
}

static void first_device(void) {
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
}

static void scalar(void) {
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), text, NULL));
}

static void string(void) {
    OK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, NULL));
}

static void clamped(void) {
    OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
}

static void object(void) {
    OK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof text, text, NULL));
}

static void finding(void) {
    REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, 1, text, NULL) == CL_INVALID_VALUE);
}

static void *call(void *argument) {
    void (*function)(void) = argument;
    frame_of_the_call = __builtin_frame_address(0);
    function();
    return NULL;
}

/* A page below it faults, so an overflow crashes. */
static char *make_painted_stack(void) {
    size_t page = sysconf(_SC_PAGESIZE);
    char *guard = mmap(NULL, page + stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(guard != MAP_FAILED);
    REQUIRE(mprotect(guard, page, PROT_NONE) == 0);
    return memset(guard + page, PAINT, stack_size);
}

static void measure(const char *name, void (*function)(void)) {
    char *stack = make_painted_stack();
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstack(&attributes, stack, stack_size) == 0);
    REQUIRE(pthread_create(&thread, &attributes, call, function) == 0);
    pthread_join(thread, NULL);

    char *deepest = stack;
    while (*deepest == (char)PAINT) {
        deepest++;
    }
    printf("%s %td\n", name, frame_of_the_call - deepest);
}

int main(int argc, char **argv) {
    stack_size = atoi(argv[1]) * KIB;
    setvbuf(stdout, NULL, _IOLBF, 0);
    measure("first-platform", first_platform);
    measure("first-device", first_device);
    buffer = clCreateBuffer(make_context(), 0, BUFFER_SIZE, NULL, NULL);
    measure("scalar", scalar);
    measure("string", string);
    measure("clamped", clamped);
    measure("object", object);
    measure("finding", finding);
}
