/* Sets up a kernel and a buffer, then plays the scenes that the arguments name. It ignores most
 * statuses, as careless programs do, and exits with 0. */
#include "common.h"
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 16, THREADS = 4, ROUNDS = 200, FORKS = 20, FORK_SECONDS = 20, OWN_FAILURE = 7 };

enum { POOL_ENTRIES = 1 << 16, POOL_ENTRY_BYTES = 1 << 16 };

static const char *const SOURCE = "__kernel void add(__global int *out, int n) { out[get_global_id(0)] += n; }";
static const char *const BROKEN_SOURCE = "__kernel void k(void) { no_such_name = 1; }";
static const size_t GLOBAL = ITEMS;

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffer;

static cl_program from_source(const char *source) {
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static void set_up(void) {
    cl_int zeros[ITEMS] = {0};
    const cl_int step = 3;
    find_device();
    context = make_context();
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    cl_program program = from_source(SOURCE);
    OK(clBuildProgram(program, 0, NULL, "-w -DUNUSED=1\t", NULL, NULL));
    kernel = clCreateKernel(program, "add", NULL);
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(clSetKernelArg(kernel, 1, sizeof step, &step));
}

static void print_first_item(void) {
    cl_int item;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof item, &item, 0, NULL, NULL));
    printf("item %d\n", item);
}

static void launch_twice(void) {
    cl_event event;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &GLOBAL, NULL, 0, NULL, &event));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &GLOBAL, NULL, 1, &event, NULL));
    print_first_item();
}

/* The second command replaces the event that it waits for. PoCL 3.1 aborts on that. */
static void chain_events(void) {
    cl_event event;
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    OK(clEnqueueMarkerWithWaitList(queue, 1, &event, &event));
}

static void wrong_argument_size(void) {
    const cl_long wide = 3;
    clSetKernelArg(kernel, 1, sizeof wide, &wide); /* the mistake */
}

static void unmap_what_is_not_mapped(void) {
    cl_int item;
    clEnqueueUnmapMemObject(queue, buffer, &item, 0, NULL, NULL);
}

static void null_buffer(void) {
    clReleaseMemObject(NULL);
}

static void empty_buffer(void) {
    clCreateBuffer(context, CL_MEM_READ_WRITE, 0, NULL, NULL);
}

static void try_and_fall_back(void) {
    const size_t huge = (size_t)1 << 50;
    const size_t wide = (size_t)1 << 20;
    cl_uint count;
    REQUIRE(!clCreateBuffer(context, CL_MEM_READ_WRITE, huge, NULL, NULL));
    REQUIRE(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &wide, &wide, 0, NULL, NULL) != CL_SUCCESS);
    REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &count) == CL_DEVICE_NOT_FOUND);
    OK(clReleaseMemObject(clCreateBuffer(context, CL_MEM_READ_WRITE, ITEMS, NULL, NULL)));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &GLOBAL, NULL, 0, NULL, NULL));
    OK(clFinish(queue));
}

/* Devices differ in how they can be split and what they have built in. */
static void probe_features(void) {
    const cl_device_partition_property by_cache[] = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                                                     CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, 0};
    cl_uint count;
    REQUIRE(clCreateSubDevices(device, by_cache, 0, NULL, &count) != CL_SUCCESS);
    REQUIRE(!clCreateProgramWithBuiltInKernels(context, 1, &device, "no_such_kernel", NULL));
}

static void limit_address_space(size_t more) {
    size_t pages;
    FILE *sizes = fopen("/proc/self/statm", "r");
    REQUIRE(fscanf(sizes, "%zu", &pages) == 1);
    const size_t bytes = pages * getpagesize() + more;
    REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) == 0);
}

static void allocate_until_it_fails(void) {
    static cl_mem pool[POOL_ENTRIES];
    limit_address_space((size_t)POOL_ENTRIES * POOL_ENTRY_BYTES / 4);
    int count = 0;
    while ((pool[count] = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, POOL_ENTRY_BYTES, NULL, NULL))) {
        count++;
        REQUIRE(count < POOL_ENTRIES);
    }
    while (count > 0) {
        OK(clReleaseMemObject(pool[--count]));
    }
}

static void unmap_options(cl_program program, void *options) {
    munmap(options, getpagesize());
}

static void free_options_in_callback(void) {
    char *options = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    strcpy(options, "-DFREED");
    OK(clBuildProgram(from_source(SOURCE), 0, NULL, options, unmap_options, options));
}

static void ask_about_argument(void) {
    size_t size;
    clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, 0, NULL, &size);
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, NULL));
}

/* As a Python wheel brings its own. The test puts a copy here. */
static void start_second_loader(void) {
    void *loader = dlopen("./libOpenCL-copy.so", RTLD_NOW | RTLD_DEEPBIND);
    REQUIRE(loader);
    cl_int (*list_platforms)(cl_uint, cl_platform_id *, cl_uint *) = dlsym(loader, "clGetPlatformIDs");
    OK(list_platforms(1, &platform, NULL));
}

static void make_sampler(void) {
    clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
}

static void build_broken(void) {
    clBuildProgram(from_source(BROKEN_SOURCE), 0, NULL, "-DX", NULL, NULL);
}

static void compile_broken(void) {
    clCompileProgram(from_source(BROKEN_SOURCE), 0, NULL, "", 0, NULL, NULL, NULL, NULL);
}

static void link_twins(void) {
    cl_program parts[] = {from_source(SOURCE), from_source(SOURCE)};
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        OK(clCompileProgram(parts[index], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    }
    clLinkProgram(context, 0, NULL, "", COUNT_OF(parts), parts, NULL, NULL, NULL);
}

/* The NULL queue fails the call before anything is read. */
static void wild_pointers(void) {
    void *wild = (void *)8;
    clEnqueueNDRangeKernel(NULL, kernel, 2, wild, wild, wild, 3, wild, wild);
}

/* A program that the driver keeps alive for its kernel, and an address that is likely to come again. */
static void reuse_handles(void) {
    cl_program program;
    OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    OK(clReleaseProgram(program));
    OK(clRetainProgram(program));
    for (int round = 0; round < 2; round++) {
        OK(clReleaseMemObject(clCreateBuffer(context, CL_MEM_READ_WRITE, ITEMS, NULL, NULL)));
    }
    cl_kernel another;
    OK(clCreateKernelsInProgram(program, 1, &another, NULL));
    OK(clReleaseKernel(another));
}

static void *make_and_release(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        OK(clReleaseEvent(clCreateUserEvent(context, NULL)));
    }
    return unused;
}

static void in_threads(void) {
    pthread_t threads[THREADS];
    for (int index = 0; index < THREADS; index++) {
        pthread_create(&threads[index], NULL, make_and_release, NULL);
    }
    for (int index = 0; index < THREADS; index++) {
        pthread_join(threads[index], NULL);
    }
}

/* The driver takes no lock for this, so a child that hangs has met one of ours. */
static void set_argument_and_fail(void) {
    clSetKernelArg(kernel, ITEMS, 0, NULL);
}

static void *keep_busy(void *unused) {
    while (true) {
        set_argument_and_fail();
    }
    return unused;
}

static void fork_while_busy(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, keep_busy, NULL);
    for (int round = 0; round < FORKS; round++) {
        if (fork() == 0) {
            alarm(FORK_SECONDS);
            set_argument_and_fail();
            _exit(0);
        }
        int status;
        wait(&status);
        REQUIRE(status == 0);
    }
    _exit(0);
}

static void *wait_for_ever(void *event) {
    clWaitForEvents(1, (cl_event *)event);
    return NULL;
}

/* The request is acted on inside the driver's wait. */
static void cancel_a_wait(void) {
    cl_event never = clCreateUserEvent(context, NULL);
    cl_event marker;
    OK(clEnqueueMarkerWithWaitList(queue, 1, &never, &marker));
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, wait_for_ever, &marker);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    REQUIRE(result == PTHREAD_CANCELED);
    _exit(0);
}

/* The installed headers and driver are of the same revision. */
static void run_command_buffer(void) {
#define FOUND(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))
    const cl_int pattern = 40;
    cl_command_buffer_khr commands = FOUND(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
    cl_sync_point_khr filled;
    OK(FOUND(clCommandFillBufferKHR)(commands, NULL, buffer, &pattern, sizeof pattern, 0, ITEMS, 0, NULL, &filled,
                                     NULL));
    OK(FOUND(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL, &GLOBAL, NULL, 1, &filled, NULL,
                                        NULL));
    OK(FOUND(clFinalizeCommandBufferKHR)(commands));
    OK(FOUND(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    OK(clFinish(queue));
    print_first_item();
    FOUND(clFinalizeCommandBufferKHR)(NULL);
}

static void look_up_unknown(void) {
    REQUIRE(clGetExtensionFunctionAddressForPlatform(platform, "clIcdGetPlatformIDsKHR"));
}

static void fail(void) {
    exit(OWN_FAILURE);
}

static const struct {
    const char *name;
    void (*play)(void);
} SCENES[] = {
    {"launch", launch_twice},
    {"chain", chain_events},
    {"argument-size", wrong_argument_size},
    {"null-buffer", null_buffer},
    {"empty-buffer", empty_buffer},
    {"fall-back", try_and_fall_back},
    {"probe", probe_features},
    {"exhaust", allocate_until_it_fails},
    {"callback-frees", free_options_in_callback},
    {"ask", ask_about_argument},
    {"second-loader", start_second_loader},
    {"unmap", unmap_what_is_not_mapped},
    {"sampler", make_sampler},
    {"build", build_broken},
    {"compile", compile_broken},
    {"link", link_twins},
    {"wild", wild_pointers},
    {"reuse", reuse_handles},
    {"threads", in_threads},
    {"fork", fork_while_busy},
    {"cancel", cancel_a_wait},
    {"command-buffer", run_command_buffer},
    {"unknown-function", look_up_unknown},
    {"fail", fail},
};

static void play(const char *name) {
    for (size_t index = 0; index < COUNT_OF(SCENES); index++) {
        if (IS(name, SCENES[index].name)) {
            SCENES[index].play();
            return;
        }
    }
    REQUIRE(!"the scene exists");
}

int main(int argc, char **argv) {
    set_up();
    for (int i = 1; i < argc; i++) {
        play(argv[i]);
    }
}
