/* What hosts do to a library. Each scenario prints `survived` at its end. */
#include "common.h"
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int stop;
static _Thread_local int counting, allocations;

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), *__libc_memalign(size_t, size_t);
void *malloc(size_t size) { return allocations += counting, __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return allocations += counting, __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return allocations += counting, __libc_realloc(old, size); }
int posix_memalign(void **out, size_t alignment, size_t size) { return allocations += counting, !(*out = __libc_memalign(alignment, size)); }

static void query(cl_device_info name) {
    char value[4096];
    OK(clGetDeviceInfo(device, name, sizeof value, value, NULL));
}

static void *query_often(void *count) {
    for (size_t i = 0; count ? i < (size_t)count : !stop; i++) query(CL_DEVICE_EXTENSIONS), pthread_testcancel();
    return NULL;
}

static void in_threads(int count, size_t queries, void (*meanwhile)(pthread_t *)) {
    pthread_t threads[count];
    for (int i = 0; i < count; i++) pthread_create(threads + i, NULL, query_often, (void *)queries);
    if (meanwhile) meanwhile(threads);
    stop = 1;
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

/* The parent asks for the name and each child for the vendor, 20 times in all. */
static void fork_often(pthread_t *threads) {
    for (int i = 0, status; i < 20; i++) {
        query(CL_DEVICE_NAME);
        if (fork() == 0) query(CL_DEVICE_VENDOR), exit(0);
        REQUIRE(wait(&status) > 0 && status == 0);
    }
}

static void cancel(pthread_t *threads) {
    usleep(2000);
    for (int i = 0; i < 4; i++) pthread_cancel(threads[i]);
}

static void at_exit(void) { query(CL_DEVICE_VENDOR), puts("survived"); }
static void at_thread_exit(void *value) { query(CL_DEVICE_NAME); }

static void *leave_a_destructor(void *unused) {
    pthread_key_t key;
    query(CL_DEVICE_TYPE);
    pthread_key_create(&key, at_thread_exit);
    pthread_setspecific(key, &stop);
    return NULL;
}

static void count_allocations(void) {
    cl_mem buffer = clCreateBuffer(make_context(), 0, 64, NULL, NULL);
    cl_device_id part = make_sub_device();
    for (int round = 0; round < 2; counting = ++round == 1) {
        size_t size;
        OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, 4, &size, NULL));
        OK(clGetDeviceInfo(part, CL_DEVICE_MAX_COMPUTE_UNITS, 4, &size, NULL));
        OK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
        OK(clGetDeviceInfo(device, CL_DEVICE_NAME, 0, NULL, &size));
        OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size));
        query(CL_DEVICE_NAME), query(CL_DEVICE_EXTENSIONS), query(CL_DEVICE_VERSION), query(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    }
    printf("%d allocations\n", allocations);
    counting = 1;
    free(strdup("The counter itself must work."));
    REQUIRE(allocations > 0);
}

static long resident_kb(void) {
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(fscanf(file, "%*d %ld", &pages) == 1);
    return fclose(file), pages * (sysconf(_SC_PAGESIZE) / 1024);
}

/* Prints how much memory has grown. */
static void churn(long rounds) {
    long before = 0;
    cl_context kept = make_context();
    for (long round = 0; round < rounds; round++) {
        cl_uint number;
        if (round == 1000) before = resident_kb();
        cl_device_id part = make_sub_device();
        cl_context context = make_context();
        cl_event event = clCreateUserEvent(kept, NULL);
        cl_mem buffer = clCreateBuffer(kept, 0, 64, NULL, NULL);
        OK(clGetDeviceInfo(part, CL_DEVICE_MAX_COMPUTE_UNITS, 4, &number, NULL));
        OK(clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, 4, &number, NULL));
        OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, 4, &number, NULL));
        OK(clGetMemObjectInfo(buffer, CL_MEM_TYPE, 4, &number, NULL));
        clSetUserEventStatus(event, CL_COMPLETE);
        clReleaseEvent(event), clReleaseMemObject(buffer), clReleaseContext(context), clReleaseDevice(part);
    }
    printf("%ld kB\n", resident_kb() - before);
}

int main(int argc, char **argv) {
    const char *scenario = argv[1];
    alarm(300);
    if (IS(scenario, "exit-handlers")) atexit(at_exit);
    if (IS(scenario, "closed-pipe")) {
        int ends[2];
        REQUIRE(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], 2) == 2);
    }
    find_device();
    query(CL_DEVICE_PROFILE);
    if (IS(scenario, "fork")) in_threads(3, 2000, fork_often);
    if (IS(scenario, "threads")) in_threads(16, 100, NULL);
    if (IS(scenario, "cancel")) in_threads(4, 0, cancel);
    if (IS(scenario, "allocations")) count_allocations();
    if (IS(scenario, "churn")) churn(atol(argv[2]));
    if (IS(scenario, "signal")) signal(atoi(argv[2]), SIG_DFL), raise(atoi(argv[2]));
    if (IS(scenario, "exit-handlers")) {
        pthread_t thread;
        pthread_create(&thread, NULL, leave_a_destructor, NULL);
        return pthread_join(thread, NULL);
    }
    puts("survived");
}
