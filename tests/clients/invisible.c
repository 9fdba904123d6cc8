/* `invisible [SECTION]` prints all that guard zones could change, and nothing that varies between runs, so
 * that its output is the same with and without them. With no argument it is a correct program. */
#include "mistakes/scene.h"
#include <limits.h>
#include <pthread.h>

/* PART suits the base alignment of every device. */
enum { PART = 1024, ODD_SIZE = 1001, LARGE_SIZE = 1 << 20, COUNT = BYTES / sizeof(cl_uint) };
enum { ALIGNMENT_SAMPLES = 24, LARGEST_ALIGNMENT = 16384, ROUNDS = 20, HASH_FACTOR = 31 };
enum { PAUSE_MICROSECONDS = 10000, STEADY_PAUSES = 10, MAX_PAUSES = 500, MAX_CALLBACKS = 8 };
enum { ROW_BYTES = 32, ROW_PITCH = 96, SLICE_PITCH = 4 * ROW_PITCH };

static const char *const KERNELS =
    "#define ID get_global_id(0)\n"
    "kernel void stir(global uint *data) { data[ID] = data[ID] * 3 + (uint)ID; }\n"
    "kernel void add(global uint *data, global const uint *in) { data[ID] += in[ID]; }\n"
    "kernel void look_up(global uint *data, constant uint *in) { data[ID] += in[ID]; }\n"
    "kernel void locate(global ulong *address, global char *of) { *address = (size_t)of; }\n"
    "kernel void sample(global uint *data, read_only image1d_buffer_t in) {\n"
    "    data[ID] = as_uint(convert_uchar4(read_imageui(in, (int)ID)));\n"
    "}\n";

static const cl_mem_flags KERNEL_ACCESSES[] = {0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
static const cl_mem_flags HOST_ACCESSES[] = {
    0,
    CL_MEM_HOST_READ_ONLY,
    CL_MEM_HOST_WRITE_ONLY,
    CL_MEM_HOST_NO_ACCESS,
};
static const cl_mem_flags PLACES[] = {
    0,
    CL_MEM_ALLOC_HOST_PTR,
    CL_MEM_COPY_HOST_PTR,
    CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    CL_MEM_USE_HOST_PTR,
};
static const size_t SIZES[] = {1, ODD_SIZE, BYTES - 1, BYTES, BYTES + 1, LARGE_SIZE};
static const cl_image_format INTEGERS = {CL_RGBA, CL_UNSIGNED_INT8};

static _Alignas(BYTES) cl_uint ramp[COUNT];

#define PRINT_STATUS(call) printf("%s: %d\n", #call, call)

/* Asking */

static bool has_version_3(void) {
    char *version = device_text(device, CL_DEVICE_VERSION);
    const bool has = version[strlen("OpenCL ")] >= '3';
    free(version);
    return has;
}

static bool has_shared_memory(cl_device_svm_capabilities kind) {
    return has_version_3() && (device_number(CL_DEVICE_SVM_CAPABILITIES) & kind);
}

static cl_uint memory_count(cl_mem memory, cl_mem_info name) {
    cl_uint count;
    OK(clGetMemObjectInfo(memory, name, sizeof count, &count, NULL));
    return count;
}

/* For an answer as wide as a pointer. */
static uintptr_t memory_word(cl_mem memory, cl_mem_info name) {
    uintptr_t word;
    OK(clGetMemObjectInfo(memory, name, sizeof word, &word, NULL));
    return word;
}

static cl_uint memory_references(void *memory) {
    return memory_count(memory, CL_MEM_REFERENCE_COUNT);
}

static cl_uint mappings(void *memory) {
    return memory_count(memory, CL_MEM_MAP_COUNT);
}

static cl_uint context_references(void *of) {
    cl_uint count;
    OK(clGetContextInfo(of, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

/* A driver's threads may drop their references a little after clFinish has returned. */
static cl_uint settled(cl_uint (*count_of)(void *), void *object) {
    cl_uint count = count_of(object);
    int steady = 0;
    while (steady < STEADY_PAUSES) {
        usleep(PAUSE_MICROSECONDS);
        const cl_uint next = count_of(object);
        steady = next == count ? steady + 1 : 0;
        count = next;
    }
    return count;
}

static const char *relation(uintptr_t answer, const void *expected) {
    if (!answer) {
        return "none";
    }
    return answer == (uintptr_t)expected ? "ours" : "other";
}

static void describe(const char *what, cl_mem memory, cl_mem parent, const void *pointer) {
    printf("%s: type %#x", what, memory_count(memory, CL_MEM_TYPE));
    printf(", flags %#zx", memory_word(memory, CL_MEM_FLAGS));
    printf(", size %zu", memory_word(memory, CL_MEM_SIZE));
    printf(", offset %zu", memory_word(memory, CL_MEM_OFFSET));
    printf(", parent %s", relation(memory_word(memory, CL_MEM_ASSOCIATED_MEMOBJECT), parent));
    printf(", pointer %s", relation(memory_word(memory, CL_MEM_HOST_PTR), pointer));
    printf(", context %s", relation(memory_word(memory, CL_MEM_CONTEXT), context));
    printf(", references %u, maps %u", memory_references(memory), mappings(memory));
    if (has_version_3()) {
        size_t size;
        OK(clGetMemObjectInfo(memory, CL_MEM_PROPERTIES, 0, NULL, &size));
        printf(", properties %zu, shared %u", size, memory_count(memory, CL_MEM_USES_SVM_POINTER));
    }
    putchar('\n');
}

static void print_hash(const char *what, const void *data, size_t size) {
    const unsigned char *bytes = data;
    cl_uint hash = 0;
    for (size_t at = 0; at < size; at++) {
        hash = hash * HASH_FACTOR + bytes[at];
    }
    printf("%s: %#x\n", what, hash);
}

static void print_content(const char *what, cl_mem buffer) {
    OK(read_all(buffer));
    print_hash(what, host, BYTES);
}

/* Props */

static cl_mem new_ramp(cl_mem_flags flags) {
    return not_null(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, ramp, NULL));
}

static cl_mem ramp_buffer(void) {
    return OWN(new_ramp(CL_MEM_READ_WRITE));
}

static cl_mem new_part(cl_mem parent, cl_mem_flags flags) {
    return not_null(new_sub_buffer(parent, flags, PART, PART));
}

static cl_kernel kernel_on(const char *name, cl_mem data) {
    cl_kernel kernel = kernel_of(build(OWN(new_program(KERNELS))), name);
    OK(set_memory(kernel, 0, data));
    return kernel;
}

static void run(cl_kernel kernel, size_t count) {
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, NO_EVENTS));
}

static void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) {
    return not_null(clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS, NULL));
}

static void unmap(cl_mem buffer, void *mapped) {
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    OK(clFinish(queue));
}

/* Queries */

static void describe_part(const char *what, cl_mem parent, cl_mem_flags flags) {
    cl_mem part = new_part(parent, flags);
    describe(what, part, parent, (char *)ramp + PART);
    OK(clReleaseMemObject(part));
}

static void describe_family(cl_mem_flags access, cl_mem_flags host_access, cl_mem_flags place) {
    void *pointer = place & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) ? ramp : NULL;
    const cl_mem_flags flags = access | host_access | place;
    cl_mem buffer = not_null(clCreateBuffer(context, flags, BYTES, pointer, NULL));
    printf("made with %#llx\n", (unsigned long long)flags);
    describe("  buffer", buffer, NULL, ramp);
    describe_part("  part that inherits", buffer, 0);
    describe_part("  part that repeats", buffer, access | host_access);
    describe_part("  part hidden from the host", buffer, CL_MEM_HOST_NO_ACCESS);
    if (access != CL_MEM_WRITE_ONLY) {
        describe_part("  read-only part", buffer, CL_MEM_READ_ONLY);
    }
    OK(clReleaseMemObject(buffer));
}

static void flag_sets(void) {
    for (size_t access = 0; access < COUNT_OF(KERNEL_ACCESSES); access++) {
        for (size_t host_access = 0; host_access < COUNT_OF(HOST_ACCESSES); host_access++) {
            for (size_t place = 0; place < COUNT_OF(PLACES); place++) {
                describe_family(KERNEL_ACCESSES[access], HOST_ACCESSES[host_access], PLACES[place]);
            }
        }
    }
}

static void sizes(void) {
    for (size_t at = 0; at < COUNT_OF(SIZES); at++) {
        cl_mem buffer = buffer_in(context, CL_MEM_READ_WRITE, SIZES[at]);
        describe("buffer", buffer, NULL, NULL);
        describe("all of it", OWN(new_sub_buffer(buffer, 0, 0, SIZES[at])), buffer, NULL);
    }
}

static void properties(void) {
    if (!has_version_3()) {
        return;
    }
    const cl_mem_properties empty[] = {0};
    cl_mem listed = OWN(clCreateBufferWithProperties(context, empty, 0, BYTES, NULL, NULL));
    describe("empty list", listed, NULL, NULL);
    describe_part("its part", listed, 0);
    describe("no list", OWN(clCreateBufferWithProperties(context, NULL, 0, BYTES, NULL, NULL)), NULL, NULL);
}

/* Counts */

/* Not the queue's, which on PoCL counts the last event of each buffer. */
static void print_references(const char *when, cl_mem buffer) {
    printf("%s: buffer %u", when, settled(memory_references, buffer));
    printf(", context %u\n", settled(context_references, context));
}

static void references(void) {
    cl_mem buffer = ramp_buffer();
    print_references("made", buffer);
    OK(clRetainMemObject(buffer));
    cl_mem part = new_part(buffer, 0);
    print_references("retained, with a part", buffer);
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(buffer));
    run(kernel_on("stir", buffer), COUNT);
    OK(clFinish(queue));
    print_references("after a launch", buffer);
}

static void print_mappings(const char *when, cl_mem buffer, cl_mem part) {
    printf("%s: buffer %u", when, settled(mappings, buffer));
    printf(", part %u\n", mappings(part));
}

static void maps(void) {
    cl_mem buffer = ramp_buffer();
    cl_mem part = OWN(new_part(buffer, 0));
    void *first = map(buffer, CL_MAP_READ, 0, PART);
    void *last = map(buffer, CL_MAP_READ, BYTES - PART, PART);
    print_mappings("buffer mapped twice", buffer, part);
    print_hash("first", first, PART);
    print_hash("last", last, PART);
    unmap(buffer, first);
    unmap(buffer, last);
    void *middle = map(part, CL_MAP_WRITE_INVALIDATE_REGION, 0, PART);
    print_mappings("part mapped", buffer, part);
    memset(middle, 1, PART);
    unmap(part, middle);
    print_mappings("unmapped", buffer, part);
    print_content("written through the part", buffer);
}

/* Alignment */

/* The alignment that the addresses in `bits` have in common, up to the device's base alignment. */
static size_t common_alignment(cl_ulong bits) {
    bits |= device_number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / CHAR_BIT;
    return bits & -bits;
}

/* Some drivers align less than they say, so one address alone would vary between runs. */
static void alignment(void) {
    cl_mem answer = plain_buffer();
    cl_kernel kernel = kernel_on("locate", answer);
    cl_ulong in_kernels = 0;
    cl_ulong in_maps = 0;
    for (size_t sample = 0; sample < ALIGNMENT_SAMPLES; sample++) {
        cl_mem buffer = buffer_in(context, CL_MEM_READ_WRITE, SIZES[sample % COUNT_OF(SIZES)]);
        OK(set_memory(kernel, 1, buffer));
        run(kernel, 1);
        cl_ulong address;
        OK(clEnqueueReadBuffer(queue, answer, CL_TRUE, 0, sizeof address, &address, NO_EVENTS));
        in_kernels |= address;
        void *mapped = map(buffer, CL_MAP_WRITE, 0, 1);
        in_maps |= (uintptr_t)mapped;
        unmap(buffer, mapped);
    }
    printf("in kernels: %zu\nin maps: %zu\n", common_alignment(in_kernels), common_alignment(in_maps));
}

static void print_shared_alignment(cl_uint requested) {
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, ODD_SIZE, requested);
    if (!shared) {
        printf("alignment %u: refused\n", requested);
        return;
    }
    const size_t promised = requested ? requested : sizeof(cl_long16);
    printf("alignment %u: off by %zu\n", requested, (uintptr_t)shared % promised);
    clSVMFree(context, shared);
}

/* Results */

static void launches(void) {
    cl_mem data = ramp_buffer();
    cl_mem part = OWN(new_part(data, 0));
    cl_mem table = OWN(new_ramp(CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS));
    cl_kernel stir = kernel_on("stir", part);
    cl_kernel add = kernel_on("add", data);
    cl_kernel look_up = kernel_on("look_up", data);
    OK(set_memory(add, 1, table));
    OK(set_memory(look_up, 1, table));
    for (int round = 0; round < ROUNDS; round++) {
        run(add, COUNT);
        run(stir, PART / sizeof(cl_uint));
        run(look_up, COUNT);
    }
    print_content("launched", data);
}

static void transfers(void) {
    cl_mem data = ramp_buffer();
    cl_mem part = OWN(new_part(data, 0));
    OK(clEnqueueWriteBuffer(queue, data, CL_TRUE, BYTES - ODD_SIZE, ODD_SIZE, ramp, NO_EVENTS));
    print_content("written to its last byte", data);
    OK(clEnqueueFillBuffer(queue, part, ramp, sizeof(cl_long16), 0, PART, NO_EVENTS));
    print_content("part filled", data);
    OK(clEnqueueCopyBuffer(queue, data, data, BYTES - PART, 0, PART, NO_EVENTS));
    print_content("copied within", data);
    OK(clEnqueueCopyBuffer(queue, data, part, 0, 0, PART, NO_EVENTS));
    print_content("copied to its part", data);
    OK(clEnqueueMigrateMemObjects(queue, 1, &data, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
    print_content("migrated", data);
}

/* PoCL 3.1 crashes on a copy of a rectangle from or to a sub-buffer. */
static void rectangles(void) {
    const size_t inside[] = {sizeof(cl_uint), 1, 1};
    const size_t beside[] = {2 * ROW_BYTES, 1, 1};
    const size_t box[] = {ROW_BYTES, 3, 2};
    cl_mem from = ramp_buffer();
    cl_mem to = ramp_buffer();
    OK(clEnqueueReadBufferRect(queue, from, CL_TRUE, inside, ORIGIN, box, ROW_PITCH, SLICE_PITCH, 0, 0, host,
                               NO_EVENTS));
    print_hash("read", host, box[0] * box[1] * box[2]);
    OK(clEnqueueWriteBufferRect(queue, to, CL_TRUE, inside, ORIGIN, box, ROW_PITCH, SLICE_PITCH, 0, 0, ramp,
                                NO_EVENTS));
    print_content("written", to);
    OK(clEnqueueCopyBufferRect(queue, from, to, inside, ORIGIN, box, ROW_PITCH, SLICE_PITCH, 0, 0,
                               NO_EVENTS));
    print_content("copied", to);
    OK(clEnqueueCopyBufferRect(queue, to, to, inside, beside, box, ROW_PITCH, SLICE_PITCH, ROW_PITCH,
                               SLICE_PITCH, NO_EVENTS));
    print_content("copied between its own rows", to);
}

/* With a sub-buffer, PoCL 3.1 crashes on these and rusticl copies other bytes. */
static void image_copies(void) {
    const size_t region[] = {WIDTH, HEIGHT, 1};
    const cl_image_desc shape = flat();
    cl_mem buffer = ramp_buffer();
    cl_mem image = OWN(clCreateImage(context, CL_MEM_READ_WRITE, &INTEGERS, &shape, NULL, NULL));
    OK(clEnqueueCopyBufferToImage(queue, buffer, image, PART, ORIGIN, region, NO_EVENTS));
    OK(clEnqueueReadImage(queue, image, CL_TRUE, ORIGIN, region, 0, 0, host, NO_EVENTS));
    print_hash("to the image", host, WIDTH * HEIGHT * PIXEL_BYTES);
    OK(clEnqueueCopyImageToBuffer(queue, image, buffer, ORIGIN, region, 0, NO_EVENTS));
    print_content("from the image", buffer);
}

/* PoCL makes no image from a sub-buffer, and rusticl makes one that does not share its bytes. */
static void images_from_buffers(void) {
    const size_t line[] = {COUNT, 1, 1};
    cl_mem buffer = ramp_buffer();
    cl_mem part = OWN(new_part(buffer, 0));
    cl_kernel stir = kernel_on("stir", buffer);
    run(stir, COUNT);
    OK(clFinish(queue));
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = COUNT};
    shape.buffer = buffer;
    cl_mem image = OWN(clCreateImage(context, CL_MEM_READ_WRITE, &INTEGERS, &shape, NULL, NULL));
    describe("image", image, buffer, NULL);
    uintptr_t source;
    OK(clGetImageInfo(image, CL_IMAGE_BUFFER, sizeof source, &source, NULL));
    printf("its buffer: %s\n", relation(source, buffer));

    run(stir, COUNT);
    cl_mem samples = plain_buffer();
    cl_kernel sample = kernel_on("sample", samples);
    OK(set_memory(sample, 1, image));
    run(sample, COUNT);
    print_content("sampled", samples);
    OK(clEnqueueWriteImage(queue, image, CL_TRUE, ORIGIN, line, 0, 0, ramp, NO_EVENTS));
    print_content("written through the image", buffer);
    OK(clEnqueueReadBuffer(queue, part, CL_TRUE, 0, PART, host, NO_EVENTS));
    print_hash("the part made before it", host, PART);
}

static void CL_CALLBACK invert_first(void *arguments) {
    cl_uint *data = *(cl_uint **)arguments;
    *data = ~*data;
}

/* PoCL 3.1 gives a native kernel the start of a sub-buffer's parent. */
static void native_kernels(void) {
    if (!(device_number(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL)) {
        return;
    }
    cl_mem buffer = ramp_buffer();
    cl_mem argument = buffer;
    const void *place = &argument;
    OK(clEnqueueNativeKernel(queue, invert_first, &argument, sizeof argument, 1, &buffer, &place, NO_EVENTS));
    print_content("inverted", buffer);
}

static void print_shared(const char *what, const void *shared) {
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, host, shared, BYTES, NO_EVENTS));
    print_hash(what, host, BYTES);
}

static void coarse_shared_memory(void) {
    if (!has_shared_memory(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) {
        return;
    }
    for (cl_uint requested = 0; requested <= sizeof(cl_long16); requested = requested ? 2 * requested : 1) {
        print_shared_alignment(requested);
    }
    char *shared = shared_memory();
    printf("context references %u\n", settled(context_references, context));
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, BYTES, NO_EVENTS));
    memcpy(shared, ramp, BYTES);
    OK(clEnqueueSVMUnmap(queue, shared, NO_EVENTS));
    OK(clEnqueueSVMMemFill(queue, shared + BYTES - PART, ramp, sizeof *ramp, PART, NO_EVENTS));
    print_shared("mapped and filled", shared);
    cl_kernel kernel = kernel_on("stir", NULL);
    OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    run(kernel, COUNT);
    print_shared("launched", shared);
    cl_mem over = OWN(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, shared, NULL));
    describe("a buffer over it", over, NULL, shared);
    print_content("through that buffer", over);
    cl_mem part = OWN(new_part(over, 0));
    OK(clEnqueueReadBuffer(queue, part, CL_TRUE, 0, PART, host, NO_EVENTS));
    print_hash("through a part of it", host, PART);
}

/* The host writes it with no call, and yet the kernel does not read unwritten memory. */
static void fine_shared_memory(void) {
    if (!has_shared_memory(CL_DEVICE_SVM_FINE_GRAIN_BUFFER)) {
        return;
    }
    void *shared = OWN(clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0));
    memcpy(shared, ramp, BYTES);
    cl_mem data = ramp_buffer();
    cl_kernel kernel = kernel_on("add", data);
    OK(clSetKernelArgSVMPointer(kernel, 1, shared));
    run(kernel, COUNT);
    print_content("added", data);
}

/* Callbacks */

/* What a callback is registered with. */
struct watch {
    const char *name;
    void *object;
};

static struct {
    const char *name;
    const char *argument;
} heard[MAX_CALLBACKS];
static int heard_count;
static pthread_mutex_t heard_lock = PTHREAD_MUTEX_INITIALIZER;

static void hear(const void *object, const struct watch *watch) {
    pthread_mutex_lock(&heard_lock);
    REQUIRE(heard_count < MAX_CALLBACKS);
    heard[heard_count].name = watch->name;
    heard[heard_count].argument = relation((uintptr_t)object, watch->object);
    heard_count++;
    pthread_mutex_unlock(&heard_lock);
}

static void CL_CALLBACK memory_destroyed(cl_mem memory, void *watch) {
    hear(memory, watch);
}

static void CL_CALLBACK context_destroyed(cl_context destroyed, void *watch) {
    hear(destroyed, watch);
}

static void CL_CALLBACK shared_memory_freed(cl_command_queue on, cl_uint count, void **list, void *watch) {
    REQUIRE(on == queue && count == 1);
    clSVMFree(context, list[0]);
    hear(list[0], watch);
}

/* Waits for `expected` callbacks, which may come from a driver's thread, and prints all that came. */
static void print_heard(const char *when, int expected) {
    pthread_mutex_lock(&heard_lock);
    for (int pause = 0; pause < MAX_PAUSES && heard_count < expected; pause++) {
        pthread_mutex_unlock(&heard_lock);
        usleep(PAUSE_MICROSECONDS);
        pthread_mutex_lock(&heard_lock);
    }
    printf("%s:", when);
    for (int at = 0; at < heard_count; at++) {
        printf(" %s (%s)", heard[at].name, heard[at].argument);
    }
    putchar('\n');
    heard_count = 0;
    pthread_mutex_unlock(&heard_lock);
}

static void watch_memory(struct watch *watch, cl_mem memory) {
    watch->object = memory;
    OK(clSetMemObjectDestructorCallback(memory, memory_destroyed, watch));
}

/* Drivers differ over whether a part's callback comes before its parent's, so they are watched in turn. */
static void destructors(void) {
    static struct watch watches[] = {{"first", NULL}, {"second", NULL}};
    static struct watch part_watch = {"part", NULL};
    cl_mem buffer = new_ramp(0);
    cl_mem part = new_part(buffer, 0);
    watch_memory(&watches[0], buffer);
    watch_memory(&watches[1], buffer);
    cl_mem brief = new_part(buffer, 0);
    watch_memory(&part_watch, brief);
    OK(clReleaseMemObject(brief));
    print_heard("a part released", 1);
    OK(clReleaseMemObject(buffer));
    print_heard("released before its part", 0);
    describe("the part", part, buffer, NULL);
    OK(clReleaseMemObject(part));
    print_heard("both released", COUNT_OF(watches));
}

/* On PoCL 3.1 a command keeps a sub-buffer's parent alive, and not the sub-buffer. */
static void destructor_under_a_command(void) {
    static struct watch watch = {"buffer", NULL};
    cl_mem buffer = new_buffer();
    cl_event gate = OWN(clCreateUserEvent(context, NULL));
    watch_memory(&watch, buffer);
    OK(clEnqueueFillBuffer(queue, buffer, ramp, sizeof *ramp, 0, BYTES, 1, &gate, NULL));
    OK(clReleaseMemObject(buffer));
    print_heard("while the fill waits", 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    print_heard("after it", 1);
}

/* Whatever checks a launch must not keep its buffer or its context alive. */
static void destructors_after_a_launch(void) {
    static struct watch buffer_watch = {"buffer", NULL};
    static struct watch context_watch = {"context", NULL};
    const char *source = KERNELS;
    cl_context brief = make_context();
    cl_command_queue on = not_null(clCreateCommandQueue(brief, device, 0, NULL));
    cl_program program = build(not_null(clCreateProgramWithSource(brief, 1, &source, NULL, NULL)));
    cl_kernel kernel = not_null(clCreateKernel(program, "stir", NULL));
    cl_mem buffer = not_null(clCreateBuffer(brief, CL_MEM_COPY_HOST_PTR, BYTES, ramp, NULL));
    watch_memory(&buffer_watch, buffer);
    OK(set_memory(kernel, 0, buffer));
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &GLOBAL, NULL, NO_EVENTS));
    OK(clFinish(on));
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    OK(clReleaseMemObject(buffer));
    print_heard("buffer released", 1);
    OK(clReleaseCommandQueue(on));
    if (!has_version_3()) {
        OK(clReleaseContext(brief));
        return;
    }
    context_watch.object = brief;
    OK(clSetContextDestructorCallback(brief, context_destroyed, &context_watch));
    OK(clReleaseContext(brief));
    print_heard("context released", 1);
}

static void enqueued_frees(void) {
    if (!has_shared_memory(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) {
        return;
    }
    static struct watch watch = {"allocation", NULL};
    void *by_driver = not_null(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
    watch.object = not_null(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
    OK(clEnqueueSVMFree(queue, 1, &by_driver, NULL, NULL, NO_EVENTS));
    OK(clEnqueueSVMFree(queue, 1, &watch.object, shared_memory_freed, &watch, NO_EVENTS));
    OK(clFinish(queue));
    print_heard("freed", 1);
}

/* Events */

static cl_uint event_number(cl_event event, cl_event_info name) {
    cl_uint number;
    OK(clGetEventInfo(event, name, sizeof number, &number, NULL));
    return number;
}

static cl_ulong event_time(cl_event event, cl_profiling_info name) {
    cl_ulong time;
    OK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    return time;
}

/* Not its reference count, which on PoCL tells whether it was the last command to use some buffer. */
static void describe_event(cl_event event, cl_command_queue on) {
    uintptr_t its_queue;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof its_queue, &its_queue, NULL));
    printf("command %#x", event_number(event, CL_EVENT_COMMAND_TYPE));
    printf(", status %d", (cl_int)event_number(event, CL_EVENT_COMMAND_EXECUTION_STATUS));
    printf(", queue %s\n", relation(its_queue, on));
}

static void events(void) {
    enum { WRITE, LAUNCH, TASK, COPY, MARKER, READ, COMMANDS };
    cl_command_queue timed = queue_with(context, CL_QUEUE_PROFILING_ENABLE);
    cl_mem data = plain_buffer();
    cl_mem copy = plain_buffer();
    cl_kernel kernel = kernel_on("stir", data);
    cl_event all[COMMANDS];
    OK(clEnqueueWriteBuffer(timed, data, CL_FALSE, 0, BYTES, ramp, 0, NULL, &all[WRITE]));
    OK(clEnqueueNDRangeKernel(timed, kernel, 1, NULL, &GLOBAL, NULL, 1, &all[WRITE], &all[LAUNCH]));
    OK(clEnqueueTask(timed, kernel, 0, NULL, &all[TASK]));
    OK(clEnqueueCopyBuffer(timed, data, copy, 0, 0, BYTES, 0, NULL, &all[COPY]));
    OK(clEnqueueMarkerWithWaitList(timed, 0, NULL, &all[MARKER]));
    OK(clEnqueueReadBuffer(timed, copy, CL_FALSE, 0, BYTES, host, 0, NULL, &all[READ]));
    /* rusticl's clFinish may return early. */
    OK(clWaitForEvents(COMMANDS, all));
    print_hash("result", host, BYTES);
    cl_ulong previous_end = 0;
    for (int at = 0; at < COMMANDS; at++) {
        const cl_ulong start = event_time(all[at], CL_PROFILING_COMMAND_START);
        const cl_ulong end = event_time(all[at], CL_PROFILING_COMMAND_END);
        describe_event(OWN(all[at]), timed);
        printf("  queued first %d", event_time(all[at], CL_PROFILING_COMMAND_QUEUED) <= start);
        printf(", after the one before %d, ends last %d\n", previous_end <= start, start <= end);
        previous_end = end;
    }
}

/* Sections that run only when named */

static void print_made(const char *what, cl_mem made) {
    printf("%s: %d, %s\n", what, status, made ? "made" : "not made");
    if (made) {
        OK(clReleaseMemObject(made));
    }
}

#define PRINT_MADE(call) print_made(#call, call)

static void bad_buffers(void) {
    const size_t limit = device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    PRINT_MADE(clCreateBuffer(context, 0, 0, NULL, &status));
    PRINT_MADE(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, BYTES, NULL, &status));
    PRINT_MADE(clCreateBuffer(context, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, BYTES, NULL, &status));
    PRINT_MADE(clCreateBuffer(context, UNKNOWN_FLAG, BYTES, NULL, &status));
    PRINT_MADE(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, NULL, &status));
    PRINT_MADE(clCreateBuffer(context, 0, BYTES, ramp, &status));
    PRINT_MADE(clCreateBuffer(context, 0, limit + 1, NULL, &status));
    /* With zones added, this size wraps round to a small one. */
    PRINT_MADE(clCreateBuffer(context, 0, SIZE_MAX, NULL, &status));
}

static void bad_sub_buffers(void) {
    const cl_buffer_region region = {0, PART};
    cl_mem buffer = buffer_with(CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY);
    PRINT_MADE(new_sub_buffer(buffer, 0, 0, 0));
    PRINT_MADE(new_sub_buffer(buffer, 0, 0, BYTES + 1));
    PRINT_MADE(new_sub_buffer(buffer, 0, BYTES, 1));
    PRINT_MADE(new_sub_buffer(buffer, 0, -(size_t)PART, PART / 2));
    PRINT_MADE(new_sub_buffer(buffer, 0, 1, PART));
    PRINT_MADE(new_sub_buffer(buffer, CL_MEM_READ_WRITE, 0, PART));
    PRINT_MADE(new_sub_buffer(buffer, CL_MEM_WRITE_ONLY, 0, PART));
    PRINT_MADE(new_sub_buffer(buffer, CL_MEM_HOST_WRITE_ONLY, 0, PART));
    PRINT_MADE(new_sub_buffer(buffer, CL_MEM_ALLOC_HOST_PTR, 0, PART));
    PRINT_MADE(new_sub_buffer(OWN(new_part(buffer, 0)), 0, 0, PART));
    PRINT_MADE(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, NULL, &status));
    PRINT_MADE(clCreateSubBuffer(buffer, 0, 0, &region, &status));
}

/* None of these may reach a zone, where there would be room for it. */
static void bad_transfers(void) {
    const size_t shifted[] = {1, 0, 0};
    const size_t whole[] = {PART, BYTES / PART, 1};
    cl_mem from = ramp_buffer();
    cl_mem to = ramp_buffer();
    PRINT_STATUS(clEnqueueReadBuffer(queue, from, CL_TRUE, 1, BYTES, host, NO_EVENTS));
    PRINT_STATUS(clEnqueueWriteBuffer(queue, to, CL_TRUE, 1, BYTES, ramp, NO_EVENTS));
    PRINT_STATUS(clEnqueueFillBuffer(queue, to, ramp, 1, 1, BYTES, NO_EVENTS));
    PRINT_STATUS(clEnqueueCopyBuffer(queue, from, to, 1, 0, BYTES, NO_EVENTS));
    PRINT_STATUS(clEnqueueCopyBuffer(queue, from, to, 0, 1, BYTES, NO_EVENTS));
    PRINT_STATUS(clEnqueueCopyBuffer(queue, to, to, 0, 1, PART, NO_EVENTS));
    PRINT_STATUS(clEnqueueCopyBufferRect(queue, from, to, shifted, ORIGIN, whole, 0, 0, 0, 0, NO_EVENTS));
    PRINT_STATUS(clEnqueueCopyBufferRect(queue, from, to, ORIGIN, shifted, whole, 0, 0, 0, 0, NO_EVENTS));
    PRINT_STATUS(read_all(OWN(new_ramp(CL_MEM_HOST_NO_ACCESS))));
}

static void bad_shared_memory(void) {
    if (!has_shared_memory(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) {
        return;
    }
    for (cl_uint requested = 2 * sizeof(cl_long16); requested <= LARGEST_ALIGNMENT; requested *= 2) {
        print_shared_alignment(requested);
    }
    printf("empty: %s\n", clSVMAlloc(context, CL_MEM_READ_WRITE, 0, 0) ? "made" : "not made");
    printf("vast: %s\n", clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE_MAX, 0) ? "made" : "not made");
    PRINT_MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES + 1, shared_memory(), &status));
}

static void bad_calls(void) {
    bad_buffers();
    bad_sub_buffers();
    bad_transfers();
    bad_shared_memory();
}

/* Apart from the rest, since rusticl accepts these and then crashes. */
static void bad_image_copies(void) {
    const size_t region[] = {WIDTH, HEIGHT, 1};
    const size_t late = BYTES - PIXEL_BYTES;
    const cl_image_desc shape = flat();
    cl_mem buffer = ramp_buffer();
    cl_mem image = OWN(clCreateImage(context, CL_MEM_COPY_HOST_PTR, &INTEGERS, &shape, ramp, NULL));
    PRINT_STATUS(clEnqueueCopyBufferToImage(queue, buffer, image, late, ORIGIN, region, NO_EVENTS));
    PRINT_STATUS(clEnqueueCopyImageToBuffer(queue, image, buffer, ORIGIN, region, late, NO_EVENTS));
}

/* Three allocations that can be guarded, and a sub-buffer and an image, which are not counted. */
static void guardable(void) {
    OWN(new_part(plain_buffer(), 0));
    ramp_buffer();
    shared_memory();
    plain_image();
}

static void partly_guardable(void) {
    guardable();
    OWN(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, ramp, NULL));
    OWN(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, host, NULL));
    buffer_in(context, CL_MEM_READ_WRITE, device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
}

/* Playing */

static const struct section {
    const char *name;
    void (*print)(void);
    bool only_when_named;
} SECTIONS[] = {
#define SECTION(function) {#function, function, false}
#define NAMED_SECTION(function) {#function, function, true}
    SECTION(flag_sets),
    SECTION(sizes),
    SECTION(properties),
    SECTION(references),
    SECTION(maps),
    SECTION(launches),
    SECTION(transfers),
    SECTION(rectangles),
    SECTION(image_copies),
    SECTION(images_from_buffers),
    SECTION(native_kernels),
    SECTION(coarse_shared_memory),
    SECTION(fine_shared_memory),
    SECTION(destructors),
    SECTION(destructor_under_a_command),
    SECTION(destructors_after_a_launch),
    SECTION(enqueued_frees),
    SECTION(events),
    NAMED_SECTION(alignment),
    NAMED_SECTION(bad_calls),
    NAMED_SECTION(bad_image_copies),
    NAMED_SECTION(guardable),
    NAMED_SECTION(partly_guardable),
};

static const struct section *current;

/* Each section is played as a scene, which gives it a context and a queue of its own. */
static void print_current(bool bad) {
    (void)bad;
    printf("# %s\n", current->name);
    current->print();
}

int main(int argc, char **argv) {
    for (cl_uint at = 0; at < COUNT; at++) {
        ramp[at] = (at + 1) * (at + BYTES);
    }
    for (current = SECTIONS; current < SECTIONS + COUNT_OF(SECTIONS); current++) {
        if (argc == 1 ? !current->only_when_named : IS(current->name, argv[1])) {
            play_scene(&(struct scene)SCENE(print_current));
        }
    }
    return EXIT_SUCCESS;
}
