/* How correct programs order their commands, and a checker might take for a race. These scenes have no bad
 * twin. */
#include "commands.h"

enum { THREADS = 4, ROUNDS = 50, SLOTS = 2, STRIPES = 4, FAILURE = -1 };

static sem_t callback_ran;

/* Ways to learn that a command is complete. After each, the program does all that needs it to be. */

struct upload {
    cl_mem buffer;
    char *source;
    cl_event done;
};

static struct upload start_upload(cl_command_queue on) {
    struct upload upload = {plain_buffer(), fresh_page(), NULL};
    upload.source[0] = PATTERN;
    write_from(on, upload.buffer, upload.source, giving(&upload.done));
    return upload;
}

static void rely_on(struct upload upload) {
    char *result = fresh_page();
    upload.source[0] = 0;
    OK(clEnqueueReadBuffer(second_queue(), upload.buffer, CL_TRUE, 0, BYTES, result, NO_EVENTS));
    REQUIRE(result[0] == PATTERN);
}

static void CL_CALLBACK post(cl_event event, cl_int state, void *semaphore) {
    sem_post(semaphore);
}

static void await_callback(cl_command_queue on, cl_event event) {
    static sem_t called_back;
    sem_init(&called_back, 0, 0);
    OK(clSetEventCallback(event, CL_COMPLETE, post, &called_back));
    OK(clFlush(on));
    sem_wait(&called_back);
}

static void poll_until_complete(cl_event event) {
    while (state_of(event) != CL_COMPLETE) {
        sched_yield();
    }
}

static void learnt_from_callback(bool bad) {
    const struct upload upload = start_upload(queue);
    await_callback(queue, upload.done);
    rely_on(upload);
}

static void learnt_from_callback_of_later_command(bool bad) {
    const struct upload upload = start_upload(queue);
    cl_event later;
    marker(queue, giving(&later));
    await_callback(queue, later);
    rely_on(upload);
}

static void learnt_from_polling(bool bad) {
    const struct upload upload = start_upload(queue);
    OK(clFlush(queue));
    poll_until_complete(upload.done);
    rely_on(upload);
}

static void learnt_from_profiling_info(bool bad) {
    cl_command_queue timed = queue_with(context, CL_QUEUE_PROFILING_ENABLE);
    const struct upload upload = start_upload(timed);
    cl_ulong time;
    /* Asking too early is a failed call, which is a finding of its own. */
    let_run_unobserved(timed);
    OK(clGetEventProfilingInfo(upload.done, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    rely_on(upload);
}

static void learnt_from_later_command(bool bad) {
    const struct upload upload = start_upload(queue);
    cl_event later;
    write_buffer(queue, plain_buffer(), giving(&later));
    wait_for(later);
    rely_on(upload);
}

static void learnt_through_two_other_queues(bool bad) {
    cl_command_queue middle = second_queue();
    const struct upload upload = start_upload(queue);
    cl_event passed;
    OK(clFlush(queue));
    marker(middle, between(upload.done, &passed));
    OK(clFlush(middle));
    read_blocking(second_queue(), zeroed_buffer(), after(passed));
    rely_on(upload);
}

static void learnt_from_blocking_read(bool bad) {
    const struct upload upload = start_upload(queue);
    read_blocking(queue, zeroed_buffer(), UNLINKED);
    rely_on(upload);
}

static void learnt_from_blocking_map(bool bad) {
    cl_mem other = zeroed_buffer();
    const struct upload upload = start_upload(queue);
    char *view = map_blocking(queue, other, CL_MAP_READ, 0, BYTES);
    rely_on(upload);
    unmap(queue, other, view, UNLINKED);
}

static void learnt_from_old_marker(bool bad) {
    const struct upload upload = start_upload(queue);
    cl_event marked;
    OK(clEnqueueMarker(queue, &marked));
    wait_for(OWN(marked));
    rely_on(upload);
}

static void learnt_from_one_wait_for_two_queues(bool bad) {
    const struct upload first = start_upload(queue);
    const struct upload second = start_upload(second_queue());
    const cl_event both[] = {first.done, second.done};
    OK(clWaitForEvents(COUNT_OF(both), both));
    rely_on(first);
    rely_on(second);
}

static void *finish(void *finished) {
    OK(clFinish(finished));
    return NULL;
}

static void learnt_by_another_thread(bool bad) {
    const struct upload upload = start_upload(queue);
    join(start_thread(finish, queue));
    rely_on(upload);
}

static void learnt_from_marker_on_out_of_order_queue(bool bad) {
    cl_command_queue loose = out_of_order_queue();
    const struct upload first = start_upload(loose);
    const struct upload second = start_upload(loose);
    cl_event marked;
    marker(loose, giving(&marked));
    wait_for(marked);
    rely_on(first);
    rely_on(second);
}

/* Reads on a queue that nothing finishes */

static void read_awaited_by_callback(bool bad) {
    cl_command_queue other = queue_with(context, 0);
    cl_event read;
    read_buffer(other, zeroed_buffer(), giving(&read));
    await_callback(other, read);
}

static void read_awaited_by_polling(bool bad) {
    cl_command_queue other = queue_with(context, 0);
    cl_event read;
    read_buffer(other, zeroed_buffer(), giving(&read));
    OK(clFlush(other));
    poll_until_complete(read);
}

/* The write does not return before it has its bytes, and so not before the read is complete. */
static void read_awaited_by_blocking_write(bool bad) {
    cl_command_queue other = queue_with(context, 0);
    char *staging = fresh_page();
    read_into(other, zeroed_buffer(), staging, UNLINKED);
    OK(clEnqueueWriteBuffer(other, plain_buffer(), CL_TRUE, 0, BYTES, staging, NO_EVENTS));
}

/* Host memory */

static cl_mem patterned_buffer(void) {
    cl_mem buffer = plain_buffer();
    fill_range(queue, buffer, 0, BYTES);
    return buffer;
}

static void require_pattern(cl_command_queue on, cl_mem buffer) {
    cl_int first;
    OK(clEnqueueReadBuffer(on, buffer, CL_TRUE, 0, sizeof first, &first, NO_EVENTS));
    REQUIRE(first == PATTERN);
}

/* The gate makes sure that the write's source changes after the write is enqueued. */
static void read_is_sent_back(bool bad) {
    cl_mem target = plain_buffer();
    cl_event gate = user_event();
    char *staging = fresh_page();
    read_into(queue, patterned_buffer(), staging, after(gate));
    write_from(queue, target, staging, UNLINKED);
    complete(gate);
    require_pattern(queue, target);
}

static void read_is_sent_back_on_another_queue(bool bad) {
    cl_command_queue other = second_queue();
    cl_mem target = plain_buffer();
    char *staging = fresh_page();
    cl_event read;
    read_into(queue, patterned_buffer(), staging, giving(&read));
    OK(clFlush(queue));
    write_from(other, target, staging, after(read));
    require_pattern(other, target);
}

static cl_event pending_read;

/* Whatever happens in between, the read is still to come when the write is enqueued. */
static void send_back_after(void (*interlude)(void), cl_command_queue on) {
    cl_mem target = plain_buffer();
    cl_mem source = patterned_buffer();
    cl_event gate = user_event();
    char *staging = fresh_page();
    cl_event read;
    OK(clFinish(queue));
    read_into(on, source, staging, between(gate, &read));
    pending_read = read;
    interlude();
    write_from(on, target, staging, after(read));
    complete(gate);
    OK(clFinish(on));
    require_pattern(queue, target);
}

static void CL_CALLBACK ignore_destruction(cl_mem memory, void *unused) {}

static void destroy_a_buffer(void) {
    cl_mem brief = new_buffer();
    OK(clSetMemObjectDestructorCallback(brief, ignore_destruction, NULL));
    OK(clReleaseMemObject(brief));
}

static void read_is_sent_back_after_a_destructor(bool bad) {
    send_back_after(destroy_a_buffer, queue);
}

static void read_many_words(void) {
    cl_mem source = zeroed_buffer();
    char *words = fresh_page();
    for (size_t at = 0; at < PART; at += WORD) {
        OK(clEnqueueReadBuffer(queue, source, CL_FALSE, 0, WORD, words + at, NO_EVENTS));
    }
}

static void read_is_sent_back_after_many_others(bool bad) {
    send_back_after(read_many_words, queue);
}

/* More than clguard tells apart in one queue. */
static void await_many_unrelated_commands(void) {
    enum { COMMANDS = 100 };
    cl_command_queue on;
    cl_event fills[COMMANDS];
    OK(clGetEventInfo(pending_read, CL_EVENT_COMMAND_QUEUE, sizeof on, &on, NULL));
    for (int at = 0; at < COMMANDS; at++) {
        cl_mem scratch = new_buffer();
        OK(clEnqueueFillBuffer(on, scratch, &PATTERN, WORD, 0, WORD, 0, NULL, &fills[at]));
        OK(clReleaseMemObject(scratch));
    }
    OK(clWaitForEvents(COMMANDS, fills));
    for (int at = 0; at < COMMANDS; at++) {
        OK(clReleaseEvent(fills[at]));
    }
}

static void read_is_sent_back_on_a_crowded_queue(bool bad) {
    send_back_after(await_many_unrelated_commands, out_of_order_queue());
}

/* The fill reaches the host's memory through a sub-buffer, after the write was enqueued. */
static void source_is_filled_through_a_part(bool bad) {
    char *page = fresh_page();
    cl_mem in_place = OWN(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, page, NULL));
    cl_mem part = part_of(in_place, 0, PART);
    cl_event gate = user_event();
    marker(queue, after(gate));
    fill_range(queue, part, 0, PART);
    write_from(queue, plain_buffer(), page, UNLINKED);
    complete(gate);
    OK(clFinish(queue));
}

static void empty_launch_touches_nothing(bool bad) {
    const size_t none = 0;
    cl_mem buffer = plain_buffer();
    write_buffer(second_queue(), buffer, UNLINKED);
    OK(clEnqueueNDRangeKernel(queue, producer_of(buffer), 1, NULL, &none, NULL, NO_EVENTS));
}

static void release_of_a_queue_flushes_it(bool bad) {
    cl_command_queue other = second_queue();
    cl_mem buffer = plain_buffer();
    cl_event written;
    write_buffer(queue, buffer, giving(&written));
    OK(clRetainCommandQueue(queue));
    OK(clReleaseCommandQueue(queue));
    read_blocking(other, buffer, after(written));
}

static void released_queue_comes_back_through_an_event(bool bad) {
    cl_command_queue brief = not_null(clCreateCommandQueue(context, device, 0, NULL));
    cl_mem buffer = plain_buffer();
    cl_event written;
    write_buffer(brief, buffer, giving(&written));
    OK(clReleaseCommandQueue(brief));
    OK(clGetEventInfo(written, CL_EVENT_COMMAND_QUEUE, sizeof brief, &brief, NULL));
    OK(clRetainCommandQueue(brief));
    read_blocking(OWN(brief), buffer, UNLINKED);
}

static void later_read_lands_on_source(bool bad) {
    char *staging = fresh_page();
    write_from(queue, plain_buffer(), staging, UNLINKED);
    read_into(queue, patterned_buffer(), staging, UNLINKED);
}

static void later_blocking_read_lands_on_source(bool bad) {
    char *staging = fresh_page();
    write_from(queue, plain_buffer(), staging, UNLINKED);
    OK(clEnqueueReadBuffer(queue, patterned_buffer(), CL_TRUE, 0, BYTES, staging, NO_EVENTS));
}

static void one_source_for_two_queues(bool bad) {
    char *source = fresh_page();
    write_from(queue, plain_buffer(), source, UNLINKED);
    write_from(second_queue(), plain_buffer(), source, UNLINKED);
}

static void source_changed_after_blocking_write(bool bad) {
    char *source = fresh_page();
    OK(clEnqueueWriteBuffer(queue, plain_buffer(), CL_TRUE, 0, BYTES, source, NO_EVENTS));
    source[0] = 1;
}

/* A fill takes a copy of its pattern. */
static void pattern_changed_after_fill(bool bad) {
    char *pattern = fresh_page();
    OK(clEnqueueFillBuffer(queue, plain_buffer(), pattern, WORD, 0, BYTES, NO_EVENTS));
    pattern[0] = 1;
}

static void CL_CALLBACK unmap_and_post(cl_event event, cl_int state, void *source) {
    REQUIRE(munmap(source, BYTES) == 0);
    sem_post(&callback_ran);
}

static void source_freed_in_callback(bool bad) {
    char *source = mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_event written;
    sem_init(&callback_ran, 0, 0);
    write_from(queue, plain_buffer(), source, giving(&written));
    OK(clSetEventCallback(written, CL_COMPLETE, unmap_and_post, source));
    OK(clFinish(queue));
    sem_wait(&callback_ran);
}

static void read_columns(cl_command_queue on, size_t left, size_t width, void *target) {
    const size_t origin[] = {left, 0, 0};
    const size_t region[] = {width, ROWS, 1};
    OK(clEnqueueReadBufferRect(on, zeroed_buffer(), CL_FALSE, origin, origin, region, ROW_BYTES, 0, ROW_BYTES,
                               0, target, NO_EVENTS));
}

static void reads_interleave_in_host_memory(bool bad) {
    const size_t width = ROW_BYTES / 2;
    char *target = fresh_page();
    read_columns(queue, 0, width, target);
    read_columns(second_queue(), width, width, target);
}

/* Sharing without conflict */

static void readers_on_several_queues(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_kernel consumer = consumer_of(buffer);
    cl_kernel consulter = kernel_on(BUFFER_KERNELS, "consult", buffer);
    read_buffer(queue, buffer, UNLINKED);
    run(second_queue(), consumer, UNLINKED);
    run(second_queue(), consulter, UNLINKED);
}

static void kernels_on_disjoint_sub_buffers(bool bad) {
    cl_mem parent = zeroed_buffer();
    cl_kernel left = producer_of(part_of(parent, 0, HALF));
    cl_kernel right = producer_of(part_of(parent, HALF, HALF));
    run(queue, left, UNLINKED);
    run(second_queue(), right, UNLINKED);
}

static void interleaved_rectangles(bool bad) {
    const size_t width = ROW_BYTES / STRIPES;
    cl_mem buffer = zeroed_buffer();
    for (size_t left = 0; left < ROW_BYTES; left += width) {
        write_columns(second_queue(), buffer, left, width, fresh_page());
    }
}

/* A launch uses the arguments of its time. */
static void one_kernel_on_two_queues(bool bad) {
    cl_kernel kernel = producer_of(plain_buffer());
    run(queue, kernel, UNLINKED);
    OK(set_memory(kernel, 0, plain_buffer()));
    run(second_queue(), kernel, UNLINKED);
}

static void one_buffer_for_two_arguments(bool bad) {
    const size_t one = 1;
    cl_mem buffer = zeroed_buffer();
    cl_kernel kernel = consumer_of(buffer);
    OK(set_memory(kernel, 1, buffer));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, NO_EVENTS));
}

static void copy_within_one_buffer(bool bad) {
    cl_mem buffer = zeroed_buffer();
    OK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, HALF, HALF, NO_EVENTS));
}

/* Order on the device */

static void old_barrier_on_out_of_order_queue(bool bad) {
    cl_command_queue loose = out_of_order_queue();
    cl_mem buffer = plain_buffer();
    write_buffer(loose, buffer, UNLINKED);
    OK(clEnqueueBarrier(loose));
    read_buffer(loose, buffer, UNLINKED);
}

static void diamond_on_out_of_order_queue(bool bad) {
    cl_command_queue loose = out_of_order_queue();
    cl_mem buffer = plain_buffer();
    cl_event written;
    cl_event reads[2];
    write_buffer(loose, buffer, giving(&written));
    read_buffer(loose, buffer, between(written, &reads[0]));
    read_buffer(loose, buffer, between(written, &reads[1]));
    OK(clEnqueueWriteBuffer(loose, buffer, CL_FALSE, 0, BYTES, fresh_page(), COUNT_OF(reads), reads, NULL));
}

/* The command that waits is not the one that uses the buffer. */
static void order_is_inherited_along_a_queue(bool bad) {
    cl_command_queue other = second_queue();
    cl_mem buffer = plain_buffer();
    cl_event later;
    write_buffer(queue, buffer, UNLINKED);
    write_buffer(queue, plain_buffer(), giving(&later));
    OK(clFlush(queue));
    write_buffer(other, plain_buffer(), after(later));
    read_buffer(other, buffer, UNLINKED);
}

static void release_if_any(cl_event event) {
    if (event) {
        OK(clReleaseEvent(event));
    }
}

/* The host never waits, and releases each event once its successor is enqueued. */
static void double_buffering(bool bad) {
    const cl_mem buffers[SLOTS] = {plain_buffer(), plain_buffer()};
    cl_event drained[SLOTS] = {NULL, NULL};
    cl_command_queue other = second_queue();
    const char *source = fresh_page();
    char *target = fresh_page();
    for (int round = 0; round < ROUNDS; round++) {
        const int slot = round % SLOTS;
        cl_event filled;
        struct link link = between(drained[slot], &filled);
        OK(clEnqueueWriteBuffer(queue, buffers[slot], CL_FALSE, 0, BYTES, source, EVENTS(link)));
        OK(clFlush(queue));
        release_if_any(drained[slot]);
        OK(clEnqueueReadBuffer(other, buffers[slot], CL_FALSE, 0, BYTES, target, 1, &filled, &drained[slot]));
        OK(clFlush(other));
        OK(clReleaseEvent(filled));
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        release_if_any(drained[slot]);
    }
}

/* Flushing */

static void both_queues_flushed_after_both_commands(bool bad) {
    cl_command_queue other = second_queue();
    cl_mem buffer = plain_buffer();
    cl_event written;
    write_buffer(queue, buffer, giving(&written));
    read_buffer(other, buffer, after(written));
    OK(clFlush(queue));
    OK(clFinish(other));
}

static void flushed_by_blocking_call(bool bad) {
    cl_mem buffer = plain_buffer();
    cl_event written;
    write_buffer(queue, buffer, giving(&written));
    read_blocking(queue, zeroed_buffer(), UNLINKED);
    poll_until_complete(written);
    state_of(written);
    read_blocking(second_queue(), buffer, after(written));
}

static void queue_released_with_work_pending(bool bad) {
    cl_command_queue brief = new_queue(0);
    cl_mem buffer = plain_buffer();
    cl_event written;
    write_buffer(brief, buffer, giving(&written));
    OK(clReleaseCommandQueue(brief));
    read_blocking(queue, buffer, after(written));
}

static void unflushed_command_is_queried_once(bool bad) {
    const struct upload upload = start_upload(queue);
    state_of(upload.done);
    wait_for(upload.done);
    state_of(upload.done);
}

/* Early releases. A new object may get the address of one whose commands are not known to be complete. */

static void buffers_released_with_work_pending(bool bad) {
    const cl_command_queue queues[SLOTS] = {queue, second_queue()};
    const char *source = fresh_page();
    for (int round = 0; round < ROUNDS; round++) {
        cl_mem buffer = new_buffer();
        write_from(queues[round % SLOTS], buffer, source, UNLINKED);
        OK(clFlush(queues[round % SLOTS]));
        OK(clReleaseMemObject(buffer));
    }
}

static void queues_come_and_go(bool bad) {
    cl_mem buffer = plain_buffer();
    char *source = fresh_page();
    for (int round = 0; round < ROUNDS; round++) {
        cl_command_queue brief = new_queue(0);
        source[0] = round;
        write_from(brief, buffer, source, UNLINKED);
        OK(finish_and_release(brief));
    }
}

/* Maps */

static void read_maps_on_two_queues(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_command_queue other = second_queue();
    char *whole = map_blocking(queue, buffer, CL_MAP_READ, 0, BYTES);
    char *part = map_blocking(other, buffer, CL_MAP_READ, PART, PART);
    read_buffer(queue, buffer, UNLINKED);
    unmap(queue, buffer, whole, UNLINKED);
    unmap(other, buffer, part, UNLINKED);
}

static void map_and_unmap_with_events(bool bad) {
    cl_mem buffer = plain_buffer();
    cl_command_queue other = second_queue();
    cl_event mapped;
    cl_event unmapped;
    cl_int *view =
        clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_WRITE, 0, BYTES, 0, NULL, &mapped, NULL);
    wait_for(OWN(mapped));
    *view = PATTERN;
    unmap(queue, buffer, view, giving(&unmapped));
    OK(clFlush(queue));
    barrier(other, after(unmapped));
    require_pattern(other, buffer);
}

static void unmapped_on_another_queue(bool bad) {
    cl_mem buffer = plain_buffer();
    cl_command_queue other = second_queue();
    cl_int *view = (cl_int *)map_blocking(queue, buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, BYTES);
    *view = PATTERN;
    unmap(other, buffer, view, UNLINKED);
    require_pattern(other, buffer);
}

static void mapped_again_and_again(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_kernel kernel = producer_of(buffer);
    for (int round = 0; round < ROUNDS; round++) {
        char *view = map_blocking(queue, buffer, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES);
        view[0] = round;
        unmap(queue, buffer, view, UNLINKED);
        run(queue, kernel, UNLINKED);
    }
}

/* This is how programs get pinned memory. */
static void mapping_as_host_memory(bool bad) {
    cl_mem pinned = buffer_with(CL_MEM_ALLOC_HOST_PTR);
    cl_mem buffer = plain_buffer();
    char *view = map_blocking(queue, pinned, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES);
    memset(view, 1, BYTES);
    write_from(queue, buffer, view, UNLINKED);
    read_into(queue, buffer, view, UNLINKED);
    OK(clFinish(queue));
    unmap(queue, pinned, view, UNLINKED);
}

static void extra_reference_released_while_mapped(bool bad) {
    cl_mem buffer = zeroed_buffer();
    OK(clRetainMemObject(buffer));
    char *view = map_blocking(queue, buffer, CL_MAP_READ, 0, BYTES);
    OK(clReleaseMemObject(buffer));
    unmap(queue, buffer, view, UNLINKED);
}

static void fine_grained_memory_needs_no_map(bool bad) {
    cl_int *shared = OWN(clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0));
    cl_int copy;
    *shared = PATTERN;
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, &copy, shared, sizeof copy, NO_EVENTS));
    REQUIRE(copy == PATTERN);
}

/* The second copy's source changes after it is enqueued, by the kernel's doing. */
static void shared_memory_as_source_of_copy(bool bad) {
    char *shared = zeroed_shared_memory();
    cl_kernel kernel = producer_of_shared(shared);
    OK(clEnqueueSVMMemcpy(queue, CL_FALSE, fresh_page(), shared, BYTES, NO_EVENTS));
    run(queue, kernel, UNLINKED);
    OK(clEnqueueSVMMemcpy(queue, CL_FALSE, fresh_page(), shared, BYTES, NO_EVENTS));
}

/* User events */

static void CL_CALLBACK open_gate(cl_event event, cl_int state, void *gate) {
    complete(gate);
    sem_post(&callback_ran);
}

/* This is how programs order commands of two contexts. */
static void gate_opened_by_callback(bool bad) {
    cl_command_queue other = second_queue();
    cl_mem buffer = plain_buffer();
    cl_event gate = user_event();
    cl_event written;
    sem_init(&callback_ran, 0, 0);
    read_buffer(other, buffer, after(gate));
    write_buffer(queue, buffer, giving(&written));
    OK(clSetEventCallback(written, CL_COMPLETE, open_gate, gate));
    OK(clFlush(queue));
    sem_wait(&callback_ran);
}

static void command_behind_a_gated_one(bool bad) {
    cl_command_queue other = second_queue();
    cl_mem buffer = zeroed_buffer();
    cl_event gate = user_event();
    marker(other, after(gate));
    read_buffer(other, buffer, UNLINKED);
    write_buffer(queue, buffer, UNLINKED);
    OK(clFinish(queue));
    complete(gate);
}

static void user_event_that_nothing_waits_for(bool bad) {
    cl_event unused = not_null(clCreateUserEvent(context, NULL));
    state_of(unused);
    state_of(unused);
    OK(clReleaseEvent(unused));
}

static void user_event_set_before_its_use(bool bad) {
    cl_event gate = not_null(clCreateUserEvent(context, NULL));
    complete(gate);
    write_buffer(queue, plain_buffer(), after(gate));
    OK(clReleaseEvent(gate));
}

/* The cancelled read never runs, so it races with nothing, and nobody needs to wait for it. */
static void user_event_fails(bool bad) {
    cl_command_queue cancelled = queue_with(context, 0);
    cl_mem buffer = zeroed_buffer();
    cl_event gate = user_event();
    cl_event read;
    read_buffer(cancelled, buffer, between(gate, &read));
    OK(clFlush(cancelled));
    write_buffer(queue, buffer, UNLINKED);
    OK(clSetUserEventStatus(gate, FAILURE));
    while (state_of(read) > CL_COMPLETE) {
        sched_yield();
    }
}

/* Callbacks and threads */

static cl_command_queue next_queue;

static void CL_CALLBACK enqueue_next(cl_event event, cl_int state, void *buffer) {
    read_buffer(next_queue, buffer, UNLINKED);
    OK(clFlush(next_queue));
    sem_post(&callback_ran);
}

static void callback_enqueues_the_next_command(bool bad) {
    next_queue = second_queue();
    const struct upload upload = start_upload(queue);
    sem_init(&callback_ran, 0, 0);
    OK(clSetEventCallback(upload.done, CL_COMPLETE, enqueue_next, upload.buffer));
    OK(clFlush(queue));
    sem_wait(&callback_ran);
}

static void CL_CALLBACK linger(cl_event event, cl_int state, void *dismissed) {
    sem_post(&callback_ran);
    sem_wait(dismissed);
}

static void *linger_in_callback(void *dismissed) {
    cl_event gate = user_event();
    OK(clSetEventCallback(gate, CL_COMPLETE, linger, dismissed));
    complete(gate);
    return NULL;
}

static void finish_while_another_thread_is_in_a_callback(bool bad) {
    static sem_t dismissed;
    sem_init(&dismissed, 0, 0);
    sem_init(&callback_ran, 0, 0);
    const pthread_t thread = start_thread(linger_in_callback, &dismissed);
    sem_wait(&callback_ran);
    OK(clFinish(queue));
    sem_post(&dismissed);
    join(thread);
}

static void run_in_threads(void *(*work)(void *), void *argument) {
    pthread_t threads[THREADS];
    for (int at = 0; at < THREADS; at++) {
        threads[at] = start_thread(work, argument);
    }
    for (int at = 0; at < THREADS; at++) {
        join(threads[at]);
    }
}

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void *set_and_launch_in_turn(void *kernel) {
    for (int round = 0; round < ROUNDS; round++) {
        pthread_mutex_lock(&turn);
        OK(set_int(kernel, 1, round));
        OK(launch(kernel));
        pthread_mutex_unlock(&turn);
    }
    return NULL;
}

/* The buffer is set once, by a thread that never launches. */
static void kernel_handed_over_under_a_lock(bool bad) {
    run_in_threads(set_and_launch_in_turn, producer_of(plain_buffer()));
}

static void *write_in_turn(void *buffer) {
    cl_command_queue mine = new_queue(0);
    char *source = fresh_page();
    for (int round = 0; round < ROUNDS; round++) {
        source[0] = round;
        pthread_mutex_lock(&turn);
        write_from(mine, buffer, source, UNLINKED);
        OK(clFinish(mine));
        pthread_mutex_unlock(&turn);
    }
    OK(clReleaseCommandQueue(mine));
    return NULL;
}

static void buffer_handed_over_under_a_lock(bool bad) {
    run_in_threads(write_in_turn, plain_buffer());
}

static void *write_and_finish(void *buffer) {
    char *source = fresh_page();
    for (int round = 0; round < ROUNDS; round++) {
        source[0] = round;
        write_from(queue, buffer, source, UNLINKED);
        OK(clFinish(queue));
    }
    return NULL;
}

static void threads_share_a_queue(bool bad) {
    run_in_threads(write_and_finish, plain_buffer());
}

static const struct scene SCENES[] = {
    SCENE(learnt_from_callback),
    SCENE(learnt_from_callback_of_later_command),
    SCENE(learnt_from_polling),
    SCENE(learnt_from_profiling_info),
    SCENE(learnt_from_later_command),
    SCENE(learnt_through_two_other_queues),
    SCENE(learnt_from_blocking_read),
    SCENE(learnt_from_blocking_map),
    SCENE(learnt_from_old_marker),
    SCENE(learnt_from_one_wait_for_two_queues),
    SCENE(learnt_by_another_thread),
    SCENE(learnt_from_marker_on_out_of_order_queue),
    SCENE(read_awaited_by_callback),
    SCENE(read_awaited_by_polling),
    SCENE(read_awaited_by_blocking_write),
    SCENE(read_is_sent_back),
    SCENE(read_is_sent_back_on_another_queue),
    SCENE(read_is_sent_back_after_a_destructor),
    SCENE(read_is_sent_back_after_many_others),
    SCENE(read_is_sent_back_on_a_crowded_queue),
    SCENE(source_is_filled_through_a_part),
    SCENE(empty_launch_touches_nothing),
    SCENE(release_of_a_queue_flushes_it),
    SCENE(released_queue_comes_back_through_an_event),
    SCENE(later_read_lands_on_source),
    SCENE(later_blocking_read_lands_on_source),
    SCENE(one_source_for_two_queues),
    SCENE(source_changed_after_blocking_write),
    SCENE(pattern_changed_after_fill),
    SCENE(source_freed_in_callback),
    SCENE(reads_interleave_in_host_memory),
    SCENE(readers_on_several_queues),
    SCENE(kernels_on_disjoint_sub_buffers),
    SCENE(interleaved_rectangles),
    SCENE(one_kernel_on_two_queues),
    SCENE(one_buffer_for_two_arguments),
    SCENE(copy_within_one_buffer),
    SCENE(old_barrier_on_out_of_order_queue),
    SCENE(diamond_on_out_of_order_queue),
    SCENE(order_is_inherited_along_a_queue),
    SCENE(double_buffering),
    SCENE(both_queues_flushed_after_both_commands),
    SCENE(flushed_by_blocking_call),
    SCENE(queue_released_with_work_pending),
    SCENE(unflushed_command_is_queried_once),
    SCENE(buffers_released_with_work_pending),
    SCENE(queues_come_and_go),
    SCENE(read_maps_on_two_queues),
    SCENE(map_and_unmap_with_events),
    SCENE(unmapped_on_another_queue),
    SCENE(mapped_again_and_again),
    SCENE(mapping_as_host_memory),
    SCENE(extra_reference_released_while_mapped),
    SCENE(fine_grained_memory_needs_no_map),
    SCENE(shared_memory_as_source_of_copy),
    SCENE(gate_opened_by_callback),
    SCENE(command_behind_a_gated_one),
    SCENE(user_event_that_nothing_waits_for),
    SCENE(user_event_set_before_its_use),
    SCENE(user_event_fails),
    SCENE(callback_enqueues_the_next_command),
    SCENE(finish_while_another_thread_is_in_a_callback),
    SCENE(kernel_handed_over_under_a_lock),
    SCENE(buffer_handed_over_under_a_lock),
    SCENE(threads_share_a_queue),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
