/* With -DPLUGIN, a library whose constructor and destructor wait for other threads that use OpenCL.
 * The dynamic linker holds its lock meanwhile. Without, a program that opens and closes it. */
#include "../common.h"
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

enum { BUFFER_BYTES = 64, SECONDS_UNTIL_HUNG = 30 };

#ifdef PLUGIN

extern cl_context context;
extern cl_command_queue queue;

static cl_mem buffer;
static sem_t event_released;

static void *create_buffer(void *unused) {
    buffer = clCreateBuffer(context, 0, BUFFER_BYTES, NULL, NULL);
    REQUIRE(buffer);
    return NULL;
}

static void *release_buffer(void *unused) {
    OK(clReleaseMemObject(buffer));
    return NULL;
}

static void on_another_thread(void *(*work)(void *)) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
}

static void CL_CALLBACK release_event(cl_event event, cl_int status, void *unused) {
    OK(clReleaseEvent(event));
    sem_post(&event_released);
}

/* The gate holds the command back, so that the callback runs on the driver's thread. */
static void wait_for_callback(void) {
    static const char bytes[BUFFER_BYTES];
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event written;
    sem_init(&event_released, 0, 0);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof bytes, bytes, 1, &gate, &written));
    OK(clSetEventCallback(written, CL_COMPLETE, release_event, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    REQUIRE(sem_wait(&event_released) == 0);
    OK(clReleaseEvent(gate));
}

__attribute__((constructor)) static void start(void) {
    on_another_thread(create_buffer);
}

__attribute__((destructor)) static void end(void) {
    wait_for_callback();
    on_another_thread(release_buffer);
}

#else

cl_context context;
cl_command_queue queue;

int main(int argc, char **argv) {
    alarm(SECONDS_UNTIL_HUNG);
    find_device();
    context = make_context();
    queue = clCreateCommandQueue(context, device, 0, NULL);
    REQUIRE(queue);
    void *plugin = dlopen(argv[1], RTLD_NOW);
    REQUIRE(plugin);
    REQUIRE(dlclose(plugin) == 0);
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
    return 0;
}

#endif
