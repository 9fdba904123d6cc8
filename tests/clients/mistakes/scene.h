/* What the clients in this folder share. Each is run as `CLIENT SCENE bad|good`, and lists its scenes
 * when given no arguments.
 *
 * A scene makes one mistake if `bad`, and is otherwise a correct program that releases all that it made.
 * It prints `status N` for the call in question, `mention N` for each number that the finding must have
 * and that depends on the machine, and `done` if it reaches its end. */
#include "../common.h"
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BYTES = 4096, ITEMS = 64, TILE = 8, WIDTH = 16, HEIGHT = 12, DEPTH = 4, PIXEL_BYTES = 4 };
enum { MAX_OWNED = 64, SCENE_SECONDS = 60, UNKNOWN_FLAG = 1 << 30 };

/* The end of an enqueue call that has no wait list and returns no event. */
#define NO_EVENTS 0, NULL, NULL

static const char *const SOURCE =
    "typedef short count_t;\n"
    "typedef struct { int first; float second[2]; } record;\n"
    "kernel void blur(global float *out, int radius) { if (out) out[get_global_id(0)] = radius; }\n"
    "kernel void reduce(global float *out, local float *scratch) { *scratch = 1; *out = *scratch; }\n"
    "kernel void lookup(global float *out, constant float *table) { *out = *table; }\n"
    "kernel void place(float3 position, ulong seed, count_t count, record entry) {}\n"
    "kernel void paint(read_only image2d_t from, write_only image2d_t to, sampler_t how) {}\n"
    "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void tiled(global float *out) {}\n";

static const cl_image_format RGBA = {CL_RGBA, CL_UNORM_INT8};
static const size_t ORIGIN[] = {0, 0, 0};
static const size_t GLOBAL = ITEMS;

static cl_context context;
static cl_command_queue queue;
/* The `errcode_ret` of every call that makes an object. */
static cl_int status;
static _Alignas(BYTES) char host[2 * BYTES];
static bool mistaken;

/* Objects that are released when the scene ends, newest first */

typedef cl_int (*release_function)(void *);

static struct {
    void *object;
    release_function release;
} owned[MAX_OWNED];
static int owned_count;

static inline void *own(void *object, release_function release) {
    if (!object) {
        return NULL;
    }
    REQUIRE(owned_count < MAX_OWNED);
    owned[owned_count].object = object;
    owned[owned_count].release = release;
    owned_count++;
    return object;
}

static inline cl_int free_shared(void *pointer) {
    clSVMFree(context, pointer);
    return CL_SUCCESS;
}

#define RELEASE_FUNCTION(object)                                                                           \
    (release_function) _Generic((object),                                                                  \
        cl_context: clReleaseContext,                                                                      \
        cl_command_queue: clReleaseCommandQueue,                                                           \
        cl_mem: clReleaseMemObject,                                                                        \
        cl_sampler: clReleaseSampler,                                                                      \
        cl_program: clReleaseProgram,                                                                      \
        cl_kernel: clReleaseKernel,                                                                        \
        cl_event: clReleaseEvent,                                                                          \
        void *: free_shared)

static inline void *not_null(void *object) {
    REQUIRE(object);
    return object;
}

#define OWN(object) ((__typeof__(object))own(not_null(object), RELEASE_FUNCTION(object)))

/* The call in question */

static inline void attempt(cl_int result) {
    printf("status %d\n", result);
    REQUIRE(mistaken || result == CL_SUCCESS);
}

static inline void attempt_to_make(void *object, release_function release) {
    own(object, release);
    attempt(status);
}

#define ATTEMPT_TO_MAKE(object) attempt_to_make(object, RELEASE_FUNCTION(object))

static inline void mention(cl_ulong number) {
    printf("mention %llu\n", (unsigned long long)number);
}

/* Props */

/* For an unsigned answer of any width. */
static inline cl_ulong device_number(cl_device_info name) {
    size_t size;
    OK(clGetDeviceInfo(device, name, 0, NULL, &size));
    if (size == sizeof(cl_uint)) {
        cl_uint narrow;
        OK(clGetDeviceInfo(device, name, sizeof narrow, &narrow, NULL));
        return narrow;
    }
    cl_ulong wide;
    OK(clGetDeviceInfo(device, name, sizeof wide, &wide, NULL));
    return wide;
}

static inline cl_device_id second_device(void) {
    cl_device_id both[2] = {NULL, NULL};
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT_OF(both), both, NULL));
    return not_null(both[1]);
}

static inline cl_context other_context_if(bool other) {
    return other ? OWN(make_context()) : context;
}

static inline void *unreadable_page(void) {
    return mmap(NULL, BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* A `new_` function leaves the release to its caller. */
static inline cl_mem new_buffer(void) {
    return not_null(clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL));
}

static inline cl_mem buffer_in(cl_context owner, cl_mem_flags flags, size_t size) {
    return OWN(clCreateBuffer(owner, flags, size, NULL, NULL));
}

static inline cl_mem buffer_with(cl_mem_flags flags) {
    return buffer_in(context, flags, BYTES);
}

static inline cl_mem plain_buffer(void) {
    return buffer_with(CL_MEM_READ_WRITE);
}

static inline cl_mem new_sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size) {
    const cl_buffer_region region = {origin, size};
    return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
}

static inline cl_image_desc flat(void) {
    return (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
}

static inline cl_image_desc solid(void) {
    cl_image_desc shape = flat();
    shape.image_type = CL_MEM_OBJECT_IMAGE3D;
    shape.image_depth = DEPTH;
    return shape;
}

static inline cl_mem image_of(cl_image_desc shape, cl_mem_flags flags) {
    return OWN(clCreateImage(context, flags, &RGBA, &shape, NULL, NULL));
}

static inline cl_mem plain_image(void) {
    return image_of(flat(), CL_MEM_READ_WRITE);
}

static inline cl_sampler new_sampler(cl_context owner) {
    return not_null(clCreateSampler(owner, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL));
}

static inline char *shared_memory(void) {
    return OWN(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
}

static inline cl_command_queue queue_with(cl_context owner, cl_command_queue_properties properties) {
    return OWN(clCreateCommandQueue(owner, device, properties, NULL));
}

static inline cl_event new_finished_event(cl_command_queue on) {
    cl_event event;
    OK(clEnqueueMarkerWithWaitList(on, 0, NULL, &event));
    OK(clFinish(on));
    return event;
}

static inline cl_program new_program(const char *source) {
    return not_null(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
}

static inline cl_program build(cl_program program) {
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

static inline cl_program built_program(void) {
    return build(OWN(new_program(SOURCE)));
}

static inline cl_kernel kernel_of(cl_program program, const char *name) {
    return OWN(clCreateKernel(program, name, NULL));
}

static inline cl_kernel kernel_named(const char *name) {
    return kernel_of(built_program(), name);
}

static inline cl_int set_memory(cl_kernel kernel, cl_uint index, cl_mem memory) {
    return clSetKernelArg(kernel, index, sizeof memory, &memory);
}

static inline cl_int set_int(cl_kernel kernel, cl_uint index, cl_int value) {
    return clSetKernelArg(kernel, index, sizeof value, &value);
}

/* The kernel `blur`, with all its arguments set. */
static inline cl_kernel blur_into(cl_mem out) {
    cl_kernel kernel = kernel_named("blur");
    OK(set_memory(kernel, 0, out));
    OK(set_int(kernel, 1, 1));
    return kernel;
}

static inline cl_int launch(cl_kernel kernel) {
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &GLOBAL, NULL, NO_EVENTS);
}

static inline cl_int read_all(cl_mem buffer) {
    return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, NO_EVENTS);
}

/* Playing */

struct scene {
    const char *name;
    void (*play)(bool bad);
};

#define SCENE(function) {#function, function}

static inline void play_scene(const struct scene *scene) {
    /* A driver may crash or hang on a mistake. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(SCENE_SECONDS);
    setvbuf(stdout, NULL, _IONBF, 0);
    find_device();
    context = OWN(make_context());
    queue = queue_with(context, 0);
    scene->play(mistaken);
    OK(clFinish(queue));
    while (owned_count > 0) {
        owned_count--;
        OK(owned[owned_count].release(owned[owned_count].object));
    }
    puts("done");
}

static inline int play(const struct scene *scenes, size_t count, int argc, char **argv) {
    if (argc == 1) {
        for (size_t at = 0; at < count; at++) {
            puts(scenes[at].name);
        }
        return EXIT_SUCCESS;
    }
    REQUIRE(argc == 3);
    mistaken = IS(argv[2], "bad");
    REQUIRE(mistaken || IS(argv[2], "good"));
    for (size_t at = 0; at < count; at++) {
        if (IS(scenes[at].name, argv[1])) {
            play_scene(&scenes[at]);
            return EXIT_SUCCESS;
        }
    }
    puts("failed: no such scene");
    return EXIT_REQUIREMENT_FAILED;
}
