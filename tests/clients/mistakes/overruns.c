/* Kernels that write outside a buffer or a shared allocation. Every stray write stays within a guard
 * zone. With no zones, a bad twin corrupts the heap. */
#include "scene.h"
#include <semaphore.h>

enum { COUNT = 1000, SIZE = COUNT * sizeof(cl_int), GROUP = 32, ROUNDED_COUNT = 1024 };
enum { ODD_SIZE = 1001, ZONE_COUNT = 4096 / sizeof(cl_int), ROW = 40, ROWS = COUNT / ROW };
/* The origin of a sub-buffer, which suits the base alignment of every device. */
enum { PART_ORIGIN = 2048, PART_COUNT = (SIZE - PART_ORIGIN) / sizeof(cl_int) };
/* No byte of it is zero, so adding it changes each. */
enum { VALUE = 0x01020304 };
enum { EARLIER_LAUNCHES = 100, POLL_MICROSECONDS = 1000 };

static const char *const KERNELS =
    "#define ID ((int)get_global_id(0))\n"
    "kernel void store(global int *out, int first, int value) { out[first + ID] = value; }\n"
    "kernel void add(global uint *out, int first, int value) { out[first + ID] += value; }\n"
    "kernel void store_bytes(global char *out, int first, int value) { out[first + ID] = value; }\n"
    "kernel void store_rows(global int *out, int first, int value) {\n"
    "    out[first + get_global_id(1) * get_global_size(0) + ID] = value;\n"
    "}\n"
    "kernel void unbounded(global int *out, int count, int value) { out[ID] = value; }\n"
    "kernel void bounded(global int *out, int count, int value) { if (ID < count) out[ID] = value; }\n"
    "kernel void copy(global const int *in, global int *out) { out[ID] = in[ID]; }\n"
    "#define OUT(name) global int *name\n"
    "kernel void ten(OUT(a), OUT(b), OUT(c), OUT(d), OUT(e), OUT(f), OUT(g), OUT(h), OUT(i), OUT(j),\n"
    "                int shift) { j[ID + shift] = 0x01020304; }\n"
    "kernel void split(global int *low, global int *middle, global int *high, int shift) {\n"
    "    low[ID] = middle[ID + shift] = high[ID] = 0x01020304;\n"
    "}\n";

static cl_kernel new_kernel(const char *name) {
    return kernel_of(build(OWN(new_program(KERNELS))), name);
}

static cl_mem numbers(void) {
    return buffer_in(context, CL_MEM_READ_WRITE, SIZE);
}

static cl_int *shared_numbers(cl_svm_mem_flags grain) {
    return OWN(clSVMAlloc(context, CL_MEM_READ_WRITE | grain, SIZE, 0));
}

static cl_kernel writer(const char *name, cl_mem out, cl_int index, cl_int value) {
    cl_kernel kernel = new_kernel(name);
    OK(set_memory(kernel, 0, out));
    OK(set_int(kernel, 1, index));
    OK(set_int(kernel, 2, value));
    return kernel;
}

static void run(cl_kernel kernel, size_t count) {
    attempt(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, NO_EVENTS));
}

/* Writes COUNT numbers. If `bad`, the last is just past the end. */
static cl_kernel shifted_writer(cl_mem out, bool bad) {
    return writer("store", out, bad ? 1 : 0, VALUE);
}

static cl_event start(cl_command_queue on, cl_kernel kernel) {
    const size_t count = COUNT;
    cl_event event;
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &count, NULL, 0, NULL, &event));
    return OWN(event);
}

static void store_through(cl_int *pointer, cl_int first, size_t count) {
    cl_kernel kernel = new_kernel("store");
    OK(clSetKernelArgSVMPointer(kernel, 0, pointer));
    OK(set_int(kernel, 1, first));
    OK(set_int(kernel, 2, VALUE));
    run(kernel, count);
}

/* Where the write lands */

static void global_size_rounded_up(bool bad) {
    const size_t global = ROUNDED_COUNT;
    const size_t local = GROUP;
    cl_kernel kernel = writer(bad ? "unbounded" : "bounded", numbers(), COUNT, VALUE);
    attempt(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, NO_EVENTS));
}

static void before_the_start(bool bad) {
    run(writer("store", numbers(), bad ? -1 : 0, VALUE), COUNT);
}

static void one_byte_past_an_odd_size(bool bad) {
    cl_mem out = buffer_in(context, CL_MEM_READ_WRITE, ODD_SIZE);
    run(writer("store_bytes", out, bad ? 1 : 0, VALUE), ODD_SIZE);
}

static void far_end_of_the_zone_after(bool bad) {
    run(writer("store", numbers(), COUNT - 1 + (bad ? ZONE_COUNT : 0), VALUE), 1);
}

static void far_end_of_the_zone_before(bool bad) {
    run(writer("store", numbers(), bad ? -ZONE_COUNT : 0, VALUE), 1);
}

static void one_row_too_many(bool bad) {
    const size_t global[] = {ROW, bad ? ROWS + 1 : ROWS};
    cl_kernel kernel = writer("store_rows", numbers(), 0, VALUE);
    attempt(clEnqueueNDRangeKernel(queue, kernel, COUNT_OF(global), NULL, global, NULL, NO_EVENTS));
}

static void second_of_three_arguments(bool bad) {
    cl_kernel kernel = new_kernel("split");
    OK(set_memory(kernel, 0, plain_buffer()));
    OK(set_memory(kernel, 1, numbers()));
    OK(set_memory(kernel, 2, plain_buffer()));
    OK(set_int(kernel, 3, bad ? 1 : 0));
    run(kernel, COUNT);
}

static void out_of_the_last_sub_buffer(bool bad) {
    cl_mem part = OWN(new_sub_buffer(numbers(), 0, PART_ORIGIN, SIZE - PART_ORIGIN));
    run(shifted_writer(part, bad), PART_COUNT);
}

/* What is written */

static void zeros_past_the_end(bool bad) {
    run(writer("store", numbers(), bad ? 1 : 0, 0), COUNT);
}

/* It copies one zone onto another, which shows only if the two differ. */
static void copy_past_both_buffers(bool bad) {
    cl_mem in = OWN(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, host, NULL));
    cl_kernel kernel = new_kernel("copy");
    OK(set_memory(kernel, 0, in));
    OK(set_memory(kernel, 1, numbers()));
    run(kernel, bad ? ROUNDED_COUNT : COUNT);
}

static void addition_past_the_end(bool bad) {
    cl_mem sums = OWN(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, host, NULL));
    run(writer("add", sums, bad ? 1 : 0, VALUE), COUNT);
}

/* What kind of memory it is */

static void past_a_buffer_hidden_from_the_host(bool bad) {
    run(shifted_writer(buffer_in(context, CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, SIZE), bad), COUNT);
}

static void past_a_buffer_in_host_memory(bool bad) {
    run(shifted_writer(buffer_in(context, CL_MEM_ALLOC_HOST_PTR, SIZE), bad), COUNT);
}

static void past_coarse_shared_memory(bool bad) {
    store_through(shared_numbers(0), bad ? 1 : 0, COUNT);
}

static void before_fine_shared_memory(bool bad) {
    store_through(shared_numbers(CL_MEM_SVM_FINE_GRAIN_BUFFER), bad ? -1 : 0, COUNT);
}

static void past_the_end_from_an_interior_pointer(bool bad) {
    store_through(shared_numbers(0) + COUNT - PART_COUNT, bad ? 1 : 0, PART_COUNT);
}

/* What happens around the launch */

static void buffer_released_after_the_launch(bool bad) {
    cl_mem out = not_null(clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, NULL));
    run(shifted_writer(out, bad), COUNT);
    OK(clReleaseMemObject(out));
}

/* More than one inspection takes. */
static void last_of_ten_arguments(bool bad) {
    enum { BUFFERS = 10 };
    cl_kernel kernel = new_kernel("ten");
    for (int index = 0; index < BUFFERS; index++) {
        OK(set_memory(kernel, index, numbers()));
    }
    OK(set_int(kernel, BUFFERS, bad ? 1 : 0));
    run(kernel, COUNT);
}

static void all_but_the_event_released_before_the_wait(bool bad) {
    const char *source = KERNELS;
    const size_t count = COUNT;
    cl_context brief = make_context();
    cl_command_queue on = not_null(clCreateCommandQueue(brief, device, 0, NULL));
    cl_program program = build(not_null(clCreateProgramWithSource(brief, 1, &source, NULL, NULL)));
    cl_kernel kernel = not_null(clCreateKernel(program, "store", NULL));
    cl_mem out = not_null(clCreateBuffer(brief, CL_MEM_READ_WRITE, SIZE, NULL, NULL));
    cl_event gate = OWN(clCreateUserEvent(brief, NULL));
    cl_event launched;
    OK(set_memory(kernel, 0, out));
    OK(set_int(kernel, 1, bad ? 1 : 0));
    OK(set_int(kernel, 2, VALUE));
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &count, NULL, 1, &gate, &launched));
    OWN(launched);
    OK(clReleaseMemObject(out));
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    OK(clReleaseCommandQueue(on));
    OK(clReleaseContext(brief));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &launched));
}

static sem_t freed;

static void CL_CALLBACK free_and_signal(cl_event launched, cl_int state, void *shared) {
    clSVMFree(context, shared);
    sem_post(&freed);
}

/* The zones are compared after the callback, and must still be there. */
static void shared_memory_freed_in_a_callback(bool bad) {
    cl_int *shared = not_null(clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0));
    cl_kernel kernel = writer("store", NULL, bad ? 1 : 0, VALUE);
    OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    sem_init(&freed, 0, 0);
    OK(clSetEventCallback(start(queue, kernel), CL_COMPLETE, free_and_signal, shared));
    OK(clFlush(queue));
    sem_wait(&freed);
}

static void on_an_out_of_order_queue(bool bad) {
    cl_command_queue unordered = queue_with(context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel innocent = writer("bounded", plain_buffer(), COUNT, VALUE);
    cl_kernel suspect = shifted_writer(numbers(), bad);
    start(unordered, innocent);
    start(unordered, suspect);
    OK(clFinish(unordered));
}

static void held_back_by_a_user_event(bool bad) {
    const size_t count = COUNT;
    cl_kernel kernel = shifted_writer(numbers(), bad);
    cl_event gate = OWN(clCreateUserEvent(context, NULL));
    attempt(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 1, &gate, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

/* The launches around it use the same buffer, and must not get the blame. */
static void among_correct_launches(bool bad) {
    cl_mem out = numbers();
    cl_kernel innocent = writer("bounded", out, COUNT, VALUE);
    cl_kernel suspect = shifted_writer(out, bad);
    for (int round = 0; round < EARLIER_LAUNCHES; round++) {
        OK(launch(innocent));
    }
    run(suspect, COUNT);
    OK(launch(innocent));
    OK(clFinish(queue));
    OK(launch(innocent));
}

/* Ways of waiting */

/* Leaving with no further call and no exit handler shows what was logged by now. */
static void waited(void) {
    if (getenv("LEAVE_AFTER_WAIT")) {
        puts("left");
        _exit(EXIT_SUCCESS);
    }
}

static void awaited_by_finish(bool bad) {
    run(shifted_writer(numbers(), bad), COUNT);
    OK(clFinish(queue));
    waited();
}

static void awaited_by_event(bool bad) {
    cl_event event = start(queue, shifted_writer(numbers(), bad));
    OK(clWaitForEvents(1, &event));
    waited();
}

static void awaited_by_blocking_read(bool bad) {
    cl_mem out = numbers();
    run(shifted_writer(out, bad), COUNT);
    OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, SIZE, host, NO_EVENTS));
    waited();
}

static void awaited_by_blocking_map(bool bad) {
    cl_mem out = numbers();
    run(shifted_writer(out, bad), COUNT);
    void *mapped = not_null(clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, 0, SIZE, NO_EVENTS, NULL));
    waited();
    OK(clEnqueueUnmapMemObject(queue, out, mapped, NO_EVENTS));
}

static bool is_complete(cl_event event) {
    cl_int state;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    REQUIRE(state >= CL_COMPLETE);
    return state == CL_COMPLETE;
}

static void awaited_by_polling(bool bad) {
    cl_event event = start(queue, shifted_writer(numbers(), bad));
    OK(clFlush(queue));
    while (!is_complete(event)) {
        usleep(POLL_MICROSECONDS);
    }
    waited();
}

static void awaited_through_another_queue(bool bad) {
    cl_command_queue other = queue_with(context, 0);
    cl_mem out = numbers();
    cl_event event = start(queue, shifted_writer(out, bad));
    OK(clFlush(queue));
    OK(clEnqueueReadBuffer(other, out, CL_TRUE, 0, SIZE, host, 1, &event, NULL));
    waited();
}

static const struct scene SCENES[] = {
    SCENE(global_size_rounded_up),
    SCENE(before_the_start),
    SCENE(one_byte_past_an_odd_size),
    SCENE(far_end_of_the_zone_after),
    SCENE(far_end_of_the_zone_before),
    SCENE(one_row_too_many),
    SCENE(second_of_three_arguments),
    SCENE(out_of_the_last_sub_buffer),
    SCENE(zeros_past_the_end),
    SCENE(copy_past_both_buffers),
    SCENE(addition_past_the_end),
    SCENE(past_a_buffer_hidden_from_the_host),
    SCENE(past_a_buffer_in_host_memory),
    SCENE(past_coarse_shared_memory),
    SCENE(before_fine_shared_memory),
    SCENE(past_the_end_from_an_interior_pointer),
    SCENE(buffer_released_after_the_launch),
    SCENE(last_of_ten_arguments),
    SCENE(all_but_the_event_released_before_the_wait),
    SCENE(shared_memory_freed_in_a_callback),
    SCENE(on_an_out_of_order_queue),
    SCENE(held_back_by_a_user_event),
    SCENE(among_correct_launches),
    SCENE(awaited_by_finish),
    SCENE(awaited_by_event),
    SCENE(awaited_by_blocking_read),
    SCENE(awaited_by_blocking_map),
    SCENE(awaited_by_polling),
    SCENE(awaited_through_another_queue),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
