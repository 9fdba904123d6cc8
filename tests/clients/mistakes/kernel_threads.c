/* Threads that share a kernel. */
#include "commands.h"

static void *set_value(void *kernel) {
    OK(set_int(kernel, 1, 1));
    return NULL;
}

/* One thread after another */

static void value_overwritten(bool bad) {
    cl_kernel kernel = producer_of(plain_buffer());
    join(start_thread(set_value, kernel));
    if (!bad) {
        OK(set_int(kernel, 1, PATTERN));
    }
    OK(launch(kernel));
}

static void *set_buffer(void *kernel) {
    OK(set_memory(kernel, 0, plain_buffer()));
    return NULL;
}

static void buffer_overwritten(bool bad) {
    cl_kernel kernel = producer_of(plain_buffer());
    join(start_thread(set_buffer, bad ? kernel : OWN(clCloneKernel(kernel, NULL))));
    OK(launch(kernel));
}

static void *set_shared_memory(void *kernel) {
    OK(clSetKernelArgSVMPointer(kernel, 0, shared_memory()));
    return NULL;
}

static void shared_pointer_overwritten(bool bad) {
    char *shared = shared_memory();
    cl_kernel kernel = producer_of_shared(shared);
    join(start_thread(set_shared_memory, kernel));
    if (!bad) {
        OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    }
    OK(launch(kernel));
}

/* Two threads at once. These scenes need faulty_icd.c, which holds one of them inside the driver. */

static _Thread_local bool stalls_in_next_call;
static sem_t stalled;
static sem_t resumed;

static void stall(void) {
    if (!stalls_in_next_call) {
        return;
    }
    stalls_in_next_call = false;
    sem_post(&stalled);
    sem_wait(&resumed);
}

/* Returns when the thread is inside the driver. */
static pthread_t start_stalled(void *(*work)(void *), void *argument) {
    void (*set_stall)(void (*)(void)) =
        not_null(clGetExtensionFunctionAddressForPlatform(platform, "clSetStallTEST"));
    sem_init(&stalled, 0, 0);
    sem_init(&resumed, 0, 0);
    set_stall(stall);
    const pthread_t thread = start_thread(work, argument);
    sem_wait(&stalled);
    return thread;
}

static void resume(pthread_t thread) {
    sem_post(&resumed);
    join(thread);
}

static void *stall_in_set(void *kernel) {
    stalls_in_next_call = true;
    return set_value(kernel);
}

static void *stall_in_launch(void *kernel) {
    stalls_in_next_call = true;
    OK(launch(kernel));
    return NULL;
}

static void set_during_set(bool bad) {
    cl_kernel theirs = producer_of(plain_buffer());
    cl_kernel mine = bad ? theirs : producer_of(plain_buffer());
    const pthread_t thread = start_stalled(stall_in_set, theirs);
    OK(set_memory(mine, 0, plain_buffer()));
    resume(thread);
}

static void *make_producer(void *kernel) {
    *(cl_kernel *)kernel = producer_of(plain_buffer());
    return NULL;
}

/* This thread sets no argument, so none of its own is overwritten. */
static void launch_during_set(bool bad) {
    cl_kernel theirs;
    join(start_thread(make_producer, &theirs));
    cl_kernel mine = bad ? theirs : producer_of(plain_buffer());
    const pthread_t thread = start_stalled(stall_in_set, theirs);
    OK(launch(mine));
    resume(thread);
}

/* The good twin launches too, which is correct as long as neither thread sets an argument. */
static void set_during_launch(bool bad) {
    cl_kernel kernel = producer_of(plain_buffer());
    const pthread_t thread = start_stalled(stall_in_launch, kernel);
    OK(bad ? set_int(kernel, 1, 1) : launch(kernel));
    resume(thread);
}

static const struct scene SCENES[] = {
    SCENE(value_overwritten),
    SCENE(buffer_overwritten),
    SCENE(shared_pointer_overwritten),
    SCENE(set_during_set),
    SCENE(launch_during_set),
    SCENE(set_during_launch),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
