/* Waits that may never end. */
#include "commands.h"

/* Flushing */

static void wait_for_unflushed_queue(bool bad) {
    cl_mem buffer = plain_buffer();
    cl_event written;
    write_buffer(queue, buffer, giving(&written));
    if (!bad) {
        OK(clFlush(queue));
    }
    read_blocking(second_queue(), buffer, after(written));
}

static void flush_precedes_the_command(bool bad) {
    cl_command_queue other = second_queue();
    cl_mem buffer = plain_buffer();
    cl_event written;
    write_buffer(queue, buffer, UNLINKED);
    OK(clFlush(queue));
    write_buffer(queue, buffer, giving(&written));
    OK(clFlush(bad ? other : queue));
    barrier(other, after(written));
    OK(clFinish(other));
}

/* A real program would poll until the command is complete, which it may never be. */
static void unflushed_command_is_polled(bool bad) {
    cl_event written;
    write_buffer(queue, plain_buffer(), giving(&written));
    if (!bad) {
        OK(clFlush(queue));
    }
    state_of(written);
    state_of(written);
}

/* User events */

/* The bad twin leaves without another call, since finishing the queue would hang. */
static void release_gate(cl_event gate, bool abandon) {
    if (!abandon) {
        complete(gate);
    }
    OK(clReleaseEvent(gate));
    if (abandon) {
        puts("done");
        _exit(EXIT_SUCCESS);
    }
}

static void user_event_released_unset(bool bad) {
    cl_event gate = not_null(clCreateUserEvent(context, NULL));
    write_buffer(queue, plain_buffer(), after(gate));
    release_gate(gate, bad);
}

/* Only the last release is the mistake, however many commands wait. */
static void retained_user_event_released_unset(bool bad) {
    cl_event gate = not_null(clCreateUserEvent(context, NULL));
    OK(clRetainEvent(gate));
    barrier(queue, after(gate));
    marker(second_queue(), after(gate));
    OK(clReleaseEvent(gate));
    release_gate(gate, bad);
}

/* Callbacks. Each scene is the body of one, so that it is on the stack on whichever thread the driver calls
 * it. It blocks only on an idle queue, which a driver survives. */

static cl_command_queue idle_queue;
static cl_mem spare_buffer;
static cl_event finished_event;
static cl_program unbuilt_program;
static void (*callback_body)(bool bad);
static sem_t called_back;

static void prepare_callback(void (*body)(bool bad)) {
    spare_buffer = zeroed_buffer();
    idle_queue = second_queue();
    finished_event = OWN(new_finished_event(idle_queue));
    unbuilt_program = OWN(new_program(BUFFER_KERNELS));
    callback_body = body;
    sem_init(&called_back, 0, 0);
}

static void CL_CALLBACK on_event(cl_event event, cl_int state, void *unused) {
    callback_body(mistaken);
    sem_post(&called_back);
}

static void CL_CALLBACK on_destruction(cl_mem memory, void *unused) {
    callback_body(mistaken);
    sem_post(&called_back);
}

static void when_command_completes(void) {
    cl_event gate = user_event();
    cl_event written;
    write_buffer(queue, plain_buffer(), between(gate, &written));
    OK(clSetEventCallback(written, CL_COMPLETE, on_event, NULL));
    complete(gate);
    OK(clFinish(queue));
}

/* The callback does not occupy one of the driver's workers, of which there may be only one. */
static void when_user_event_is_set(void) {
    cl_event gate = user_event();
    OK(clSetEventCallback(gate, CL_COMPLETE, on_event, NULL));
    complete(gate);
}

static void when_buffer_is_destroyed(void) {
    cl_mem buffer = new_buffer();
    OK(clSetMemObjectDestructorCallback(buffer, on_destruction, NULL));
    OK(clReleaseMemObject(buffer));
}

static void finish_in_callback(bool bad) {
    OK(bad ? clFinish(idle_queue) : clFlush(idle_queue));
}

static void wait_in_callback(bool bad) {
    if (bad) {
        wait_for(finished_event);
    }
    REQUIRE(state_of(finished_event) == CL_COMPLETE);
}

static void blocking_read_in_callback(bool bad) {
    OK(clEnqueueReadBuffer(idle_queue, spare_buffer, bad, 0, BYTES, fresh_page(), NO_EVENTS));
}

static void blocking_map_in_callback(bool bad) {
    void *view = clEnqueueMapBuffer(idle_queue, spare_buffer, bad, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
    unmap(idle_queue, spare_buffer, not_null(view), UNLINKED);
}

static void CL_CALLBACK on_built(cl_program program, void *built) {
    sem_post(built);
}

/* A build blocks unless it has a callback of its own. */
static void blocking_build_in_callback(bool bad) {
    static sem_t built;
    sem_init(&built, 0, 0);
    if (bad) {
        build(unbuilt_program);
        return;
    }
    OK(clBuildProgram(unbuilt_program, 0, NULL, NULL, on_built, &built));
    sem_wait(&built);
}

static void blocking_write_in_destructor(bool bad) {
    OK(clEnqueueWriteBuffer(idle_queue, spare_buffer, bad, 0, BYTES, fresh_page(), NO_EVENTS));
}

#define CALL_BACK(body, trigger)                                                                           \
    static void play_##body(bool bad) {                                                                    \
        prepare_callback(body);                                                                            \
        trigger();                                                                                         \
        sem_wait(&called_back);                                                                            \
    }

CALL_BACK(finish_in_callback, when_command_completes)
CALL_BACK(wait_in_callback, when_command_completes)
CALL_BACK(blocking_read_in_callback, when_user_event_is_set)
CALL_BACK(blocking_map_in_callback, when_user_event_is_set)
CALL_BACK(blocking_build_in_callback, when_user_event_is_set)
CALL_BACK(blocking_write_in_destructor, when_buffer_is_destroyed)

#define CALLBACK_SCENE(body) {#body, play_##body}

static const struct scene SCENES[] = {
    SCENE(wait_for_unflushed_queue),
    SCENE(flush_precedes_the_command),
    SCENE(unflushed_command_is_polled),
    SCENE(user_event_released_unset),
    SCENE(retained_user_event_released_unset),
    CALLBACK_SCENE(finish_in_callback),
    CALLBACK_SCENE(wait_in_callback),
    CALLBACK_SCENE(blocking_read_in_callback),
    CALLBACK_SCENE(blocking_map_in_callback),
    CALLBACK_SCENE(blocking_build_in_callback),
    CALLBACK_SCENE(blocking_write_in_destructor),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
