/* A host's first OpenCL calls. Each scenario prints `survived` at its end. */
#include "common.h"
#include <CL/cl_icd.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 3, MAX_PLATFORMS = 8, ROUNDS = 50, TEXT_SIZE = 4096 };
enum { CHILD_PATIENCE_SECONDS = 20, PATIENCE_SECONDS = 200 };

static pthread_barrier_t all_ready;
static pthread_mutex_t enumerating = PTHREAD_MUTEX_INITIALIZER;

/* PoCL 3.1 cannot list its devices from two threads at once, so hosts hold a lock around that. */
static void *start_with_others(void *unused) {
    cl_platform_id own_platform;
    cl_device_id own_device;
    pthread_barrier_wait(&all_ready);
    OK(clGetPlatformIDs(1, &own_platform, NULL));
    pthread_mutex_lock(&enumerating);
    OK(clGetDeviceIDs(own_platform, CL_DEVICE_TYPE_ALL, 1, &own_device, NULL));
    pthread_mutex_unlock(&enumerating);

    char text[TEXT_SIZE];
    cl_uint units;
    for (int round = 0; round < ROUNDS; round++) {
        OK(clGetDeviceInfo(own_device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
        OK(clGetDeviceInfo(own_device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
        REQUIRE(clGetDeviceInfo(own_device, CL_DEVICE_NAME, 1, text, NULL) == CL_INVALID_VALUE);
    }
    OK(clGetDeviceInfo(own_device, CL_DEVICE_VERSION, sizeof text, text, NULL));
    print_version_number(text);
    return NULL;
}

static void race(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&all_ready, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        REQUIRE(pthread_create(&threads[i], NULL, start_with_others, NULL) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

/* Relaxed, so that ThreadSanitizer learns no order from it, as it learns none from a loader's flag. */
static atomic_bool loader_has_started;

static void *start_second(void *unused) {
    while (!atomic_load_explicit(&loader_has_started, memory_order_relaxed)) {
        sched_yield();
    }
    return start_with_others(NULL);
}

static cl_int unload_nothing(cl_platform_id unused) {
    return CL_SUCCESS;
}

/* The call is not hooked, and its platform is a stand-in, as PoCL would race with itself. */
static void start_loader_alone(void) {
    cl_icd_dispatch table = {.clUnloadPlatformCompiler = unload_nothing};
    cl_icd_dispatch *stand_in = &table;
    OK(clUnloadPlatformCompiler((cl_platform_id)&stand_in));
}

/* A rare order of `race`: one thread starts the loader, and another makes the first call through it. */
static void overtake(void) {
    pthread_t second;
    pthread_barrier_init(&all_ready, NULL, 1);
    REQUIRE(pthread_create(&second, NULL, start_second, NULL) == 0);
    start_loader_alone();
    atomic_store_explicit(&loader_has_started, 1, memory_order_relaxed);
    pthread_join(second, NULL);
}

static void describe_platforms_and_choose(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    char text[TEXT_SIZE];
    OK(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
    for (cl_uint i = 0; i < count; i++) {
        OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_VERSION, sizeof text, text, NULL));
        OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_EXTENSIONS, sizeof text, text, NULL));
        OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof text, text, NULL));
        if (count == 1 || IS(text, "Portable Computing Language")) {
            platform = platforms[i];
        }
    }
    REQUIRE(platform);
    clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
}

/* This needs PoCL's worker threads, which a fork does not copy. */
static void run_a_command(void) {
    int value = 1;
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = make_context();
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, 0, sizeof value, NULL, NULL);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    print_version_number(device_text(device, CL_DEVICE_VERSION));
}

static void list_then_fork(void) {
    describe_platforms_and_choose();
    if (fork() == 0) {
        alarm(CHILD_PATIENCE_SECONDS);
        run_a_command();
        exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0);
    REQUIRE(status == 0);
}

int main(int argc, char **argv) {
    alarm(PATIENCE_SECONDS);
    if (IS(argv[1], "race")) {
        race();
    } else if (IS(argv[1], "overtake")) {
        overtake();
    } else if (IS(argv[1], "list-then-fork")) {
        list_then_fork();
    }
    puts("survived");
}
