/* What the scenes about the order of commands share.
 *
 * Nothing here blocks or flushes unless its name says so, and each transfer gets host memory of its own.
 * So the only order, and the only sharing, is what a scene spells out. */
#include "scene.h"
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

enum { PART = 1024, HALF = BYTES / 2, WORD = sizeof(cl_int), MAX_PAGES = 16, ROW_BYTES = 64, ROWS = 8 };

static const char *const BUFFER_KERNELS =
    "kernel void produce(global int *out, int value) { out[get_global_id(0)] = value; }\n"
    "kernel void consume(global const int *in, global int *out) { out[get_global_id(0)] = *in; }\n"
    "kernel void consult(constant int *in, global int *out) { out[get_global_id(0)] = *in; }\n"
    "kernel void peek(global int *in, global int *out) { out[get_global_id(0)] = *in; }\n";

static const char *const IMAGE_KERNELS =
    "kernel void draw(write_only image2d_t to, global int *out) {\n"
    "    write_imagef(to, (int2)(get_global_id(0) % 8, get_global_id(0) / 8), (float4)(1));\n"
    "}\n"
    "kernel void measure(read_only image2d_t from, global int *out) {\n"
    "    out[get_global_id(0)] = get_image_width(from);\n"
    "}\n";

static const cl_int PATTERN = 7;
static const size_t WHOLE_IMAGE[] = {WIDTH, HEIGHT, 1};

/* A command's events */

struct link {
    /* What the command waits for, if anything. */
    cl_event after;
    /* Where its event goes, if anywhere. The event is released when the scene ends. */
    cl_event *done;
};

#define UNLINKED ((struct link){NULL, NULL})
/* The end of an enqueue call. */
#define EVENTS(link) (link).after ? 1 : 0, (link).after ? &(link).after : NULL, (link).done

static inline struct link after(cl_event event) {
    return (struct link){.after = event};
}

static inline struct link after_unless(bool bad, cl_event event) {
    return bad ? UNLINKED : after(event);
}

static inline struct link giving(cl_event *done) {
    return (struct link){.done = done};
}

static inline struct link between(cl_event event, cl_event *done) {
    return (struct link){event, done};
}

static inline void enqueued(struct link link, cl_int result) {
    OK(result);
    if (link.done) {
        OWN(*link.done);
    }
}

static inline cl_event user_event(void) {
    return OWN(clCreateUserEvent(context, NULL));
}

static inline void complete(cl_event gate) {
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static inline void wait_for(cl_event event) {
    OK(clWaitForEvents(1, &event));
}

static inline cl_int state_of(cl_event event) {
    cl_int state;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    return state;
}

/* Queues, which are finished when the scene ends */

static inline cl_int finish_and_release(void *finished) {
    OK(clFinish(finished));
    return clReleaseCommandQueue(finished);
}

static inline cl_command_queue new_queue(cl_command_queue_properties properties) {
    return not_null(clCreateCommandQueue(context, device, properties, NULL));
}

static inline cl_command_queue second_queue(void) {
    return own(new_queue(0), finish_and_release);
}

static inline cl_command_queue out_of_order_queue(void) {
    return own(new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), finish_and_release);
}

/* Memory, which has contents from the start */

/* Zeros that no other command uses, and that outlive the scene. */
static inline char *fresh_page(void) {
    static _Alignas(BYTES) char pages[MAX_PAGES][BYTES];
    static _Atomic int used;
    const int page = used++;
    REQUIRE(page < MAX_PAGES);
    return pages[page];
}

static inline cl_mem new_zeroed_buffer(cl_mem_flags flags) {
    return not_null(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, host, NULL));
}

static inline cl_mem zeroed_buffer(void) {
    return OWN(new_zeroed_buffer(CL_MEM_READ_WRITE));
}

static inline cl_mem part_of(cl_mem parent, size_t origin, size_t size) {
    return OWN(new_sub_buffer(parent, CL_MEM_READ_WRITE, origin, size));
}

static inline cl_mem new_zeroed_image(void) {
    const cl_image_desc shape = flat();
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    return not_null(clCreateImage(context, flags, &RGBA, &shape, host, NULL));
}

static inline cl_mem zeroed_image(void) {
    return OWN(new_zeroed_image());
}

static inline char *zeroed_shared_memory(void) {
    char *shared = shared_memory();
    OK(clEnqueueSVMMemFill(queue, shared, host, WORD, BYTES, NO_EVENTS));
    OK(clFinish(queue));
    return shared;
}

/* Commands */

static inline void write_from(cl_command_queue on, cl_mem buffer, const void *source, struct link link) {
    enqueued(link, clEnqueueWriteBuffer(on, buffer, CL_FALSE, 0, BYTES, source, EVENTS(link)));
}

static inline void read_into(cl_command_queue on, cl_mem buffer, void *target, struct link link) {
    enqueued(link, clEnqueueReadBuffer(on, buffer, CL_FALSE, 0, BYTES, target, EVENTS(link)));
}

static inline void write_buffer(cl_command_queue on, cl_mem buffer, struct link link) {
    write_from(on, buffer, fresh_page(), link);
}

static inline void read_buffer(cl_command_queue on, cl_mem buffer, struct link link) {
    read_into(on, buffer, fresh_page(), link);
}

static inline void read_blocking(cl_command_queue on, cl_mem buffer, struct link link) {
    enqueued(link, clEnqueueReadBuffer(on, buffer, CL_TRUE, 0, BYTES, fresh_page(), EVENTS(link)));
}

static inline void write_range(cl_command_queue on, cl_mem buffer, size_t offset, size_t size) {
    OK(clEnqueueWriteBuffer(on, buffer, CL_FALSE, offset, size, fresh_page(), NO_EVENTS));
}

static inline void fill_range(cl_command_queue on, cl_mem buffer, size_t offset, size_t size) {
    OK(clEnqueueFillBuffer(on, buffer, &PATTERN, sizeof PATTERN, offset, size, NO_EVENTS));
}

static inline void copy_buffer(cl_command_queue on, cl_mem from, cl_mem to, struct link link) {
    enqueued(link, clEnqueueCopyBuffer(on, from, to, 0, 0, BYTES, EVENTS(link)));
}

/* Writes `width` bytes in each of the buffer's first rows. The source has the same layout. */
static inline void write_columns(cl_command_queue on, cl_mem buffer, size_t left, size_t width,
                                 const void *source) {
    const size_t origin[] = {left, 0, 0};
    const size_t region[] = {width, ROWS, 1};
    OK(clEnqueueWriteBufferRect(on, buffer, CL_FALSE, origin, origin, region, ROW_BYTES, 0, ROW_BYTES, 0,
                                source, NO_EVENTS));
}

static inline void write_image_columns(cl_command_queue on, cl_mem image, size_t left, size_t width) {
    const size_t origin[] = {left, 0, 0};
    const size_t region[] = {width, HEIGHT, 1};
    OK(clEnqueueWriteImage(on, image, CL_FALSE, origin, region, 0, 0, fresh_page(), NO_EVENTS));
}

static inline void read_image(cl_command_queue on, cl_mem image, struct link link) {
    char *target = fresh_page();
    enqueued(link, clEnqueueReadImage(on, image, CL_FALSE, ORIGIN, WHOLE_IMAGE, 0, 0, target, EVENTS(link)));
}

static inline void fill_shared(cl_command_queue on, void *shared, size_t size, struct link link) {
    enqueued(link, clEnqueueSVMMemFill(on, shared, &PATTERN, sizeof PATTERN, size, EVENTS(link)));
}

static inline void marker(cl_command_queue on, struct link link) {
    enqueued(link, clEnqueueMarkerWithWaitList(on, EVENTS(link)));
}

static inline void barrier(cl_command_queue on, struct link link) {
    enqueued(link, clEnqueueBarrierWithWaitList(on, EVENTS(link)));
}

static inline char *map_blocking(cl_command_queue on, cl_mem buffer, cl_map_flags flags, size_t offset,
                                 size_t size) {
    return not_null(clEnqueueMapBuffer(on, buffer, CL_TRUE, flags, offset, size, NO_EVENTS, NULL));
}

static inline void unmap(cl_command_queue on, cl_mem memory, void *view, struct link link) {
    enqueued(link, clEnqueueUnmapMemObject(on, memory, view, EVENTS(link)));
}

/* Returns once the driver has run what an in-order queue holds, though no OpenCL call has said so. It
 * needs a driver that works in the host's memory. */
static inline void let_run_unobserved(cl_command_queue on) {
    char *page = fresh_page();
    cl_mem flag = OWN(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, page, NULL));
    fill_range(on, flag, 0, WORD);
    OK(clFlush(on));
    while (*(volatile cl_int *)page != PATTERN) {
        sched_yield();
    }
}

/* Kernels */

static inline cl_kernel kernel_in(const char *source, const char *name) {
    return kernel_of(build(OWN(new_program(source))), name);
}

static inline cl_kernel producer_of(cl_mem out) {
    cl_kernel kernel = kernel_in(BUFFER_KERNELS, "produce");
    OK(set_memory(kernel, 0, out));
    OK(set_int(kernel, 1, PATTERN));
    return kernel;
}

static inline cl_kernel producer_of_shared(void *out) {
    cl_kernel kernel = kernel_in(BUFFER_KERNELS, "produce");
    OK(clSetKernelArgSVMPointer(kernel, 0, out));
    OK(set_int(kernel, 1, PATTERN));
    return kernel;
}

/* A kernel that takes `subject`, and then a buffer that nothing else uses. */
static inline cl_kernel kernel_on(const char *source, const char *name, cl_mem subject) {
    cl_kernel kernel = kernel_in(source, name);
    OK(set_memory(kernel, 0, subject));
    OK(set_memory(kernel, 1, zeroed_buffer()));
    return kernel;
}

static inline cl_kernel consumer_of(cl_mem in) {
    return kernel_on(BUFFER_KERNELS, "consume", in);
}

static inline void run(cl_command_queue on, cl_kernel kernel, struct link link) {
    enqueued(link, clEnqueueNDRangeKernel(on, kernel, 1, NULL, &GLOBAL, NULL, EVENTS(link)));
}

/* Threads */

static inline pthread_t start_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work, argument) == 0);
    return thread;
}

static inline void join(pthread_t thread) {
    REQUIRE(pthread_join(thread, NULL) == 0);
}
