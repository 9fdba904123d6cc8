/* Objects that are never released. */
#include "scene.h"

enum { FEW = 15, MANY = 16, MORE = 40, GROWING = 25000 };

static void release_unless(bool leak, cl_mem buffer) {
    if (!leak) {
        OK(clReleaseMemObject(buffer));
    }
}

static void make_buffers(int count, bool leak) {
    for (int made = 0; made < count; made++) {
        release_unless(leak, new_buffer());
    }
}

static void make_events(int count, bool leak) {
    for (int made = 0; made < count; made++) {
        cl_event event = new_finished_event(queue);
        if (!leak) {
            OK(clReleaseEvent(event));
        }
    }
}

static void few_buffers(bool bad) {
    make_buffers(FEW, bad);
}

static void many_buffers(bool bad) {
    make_buffers(MANY, bad);
}

static void many_events(bool bad) {
    make_events(MORE, bad);
}

static void many_shared_allocations(bool bad) {
    for (int made = 0; made < MANY; made++) {
        void *shared = not_null(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
        if (!bad) {
            clSVMFree(context, shared);
        }
    }
}

static void retained_once_too_often(bool bad) {
    for (int made = 0; made < MANY; made++) {
        cl_mem buffer = new_buffer();
        OK(clRetainMemObject(buffer));
        OK(clReleaseMemObject(buffer));
        release_unless(bad, buffer);
    }
}

static void several_places(bool bad) {
    make_buffers(1, bad);
    make_buffers(MANY, bad);
    make_events(2, bad);
    make_buffers(MORE, bad);
}

static void growing_in_a_process_that_never_exits(bool bad) {
    for (int made = 0; made < GROWING; made++) {
        release_unless(bad, not_null(clCreateBuffer(context, CL_MEM_READ_WRITE, 1, NULL, NULL)));
    }
    if (bad) {
        _exit(EXIT_SUCCESS);
    }
}

/* In the scenes below, the good twin releases its buffers while the process exits. */

static cl_mem for_handler[MANY];
static cl_mem for_destructor[MANY];

static void fill(cl_mem pool[MANY]) {
    for (int at = 0; at < MANY; at++) {
        pool[at] = new_buffer();
    }
}

static void drain(cl_mem pool[MANY]) {
    for (int at = 0; at < MANY && pool[at]; at++) {
        release_unless(mistaken, pool[at]);
    }
}

static void drain_in_handler(void) {
    drain(for_handler);
}

/* It is registered before the first OpenCL call, so it runs after any handler that a layer registers. */
__attribute__((constructor)) static void register_handler(void) {
    atexit(drain_in_handler);
}

__attribute__((destructor)) static void drain_in_destructor(void) {
    drain(for_destructor);
}

static void left_to_exit_handler(bool bad) {
    fill(for_handler);
}

static void left_to_destructor(bool bad) {
    fill(for_destructor);
}

static const struct scene SCENES[] = {
    SCENE(few_buffers),
    SCENE(many_buffers),
    SCENE(many_events),
    SCENE(many_shared_allocations),
    SCENE(retained_once_too_often),
    SCENE(several_places),
    SCENE(growing_in_a_process_that_never_exits),
    SCENE(left_to_exit_handler),
    SCENE(left_to_destructor),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
