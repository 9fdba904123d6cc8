/* What hosts do to a library. Each scenario prints `survived` at its end.
 *
 * usage: host SCENARIO [NUMBER] */
#include "common.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 300, ANSWER_SIZE = 4096, BUFFER_SIZE = 64 };

static void query(cl_device_info name) {
    char value[ANSWER_SIZE];
    OK(clGetDeviceInfo(device, name, sizeof value, value, NULL));
}

/* Threads */

enum { UNTIL_STOPPED = 0 };

static atomic_bool stopped;
static size_t queries_per_thread;

static bool should_query_again(size_t done) {
    if (queries_per_thread == UNTIL_STOPPED) {
        return !stopped;
    }
    return done < queries_per_thread;
}

static void *query_often(void *unused) {
    for (size_t done = 0; should_query_again(done); done++) {
        query(CL_DEVICE_EXTENSIONS);
        pthread_testcancel();
    }
    return NULL;
}

static void start_threads(pthread_t *threads, size_t count, size_t queries) {
    queries_per_thread = queries;
    for (size_t i = 0; i < count; i++) {
        REQUIRE(pthread_create(&threads[i], NULL, query_often, NULL) == 0);
    }
}

static void join_threads(const pthread_t *threads, size_t count) {
    stopped = true;
    for (size_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}

static void query_in_many_threads(void) {
    enum { THREADS = 16, QUERIES = 100 };
    pthread_t threads[THREADS];
    start_threads(threads, THREADS, QUERIES);
    join_threads(threads, THREADS);
}

/* The threads, the parent and the children each ask a query of their own, so the log tells them apart. */
static void fork_while_threads_query(void) {
    enum { THREADS = 3, QUERIES = 2000, FORKS = 20 };
    pthread_t threads[THREADS];
    start_threads(threads, THREADS, QUERIES);
    for (int i = 0; i < FORKS; i++) {
        query(CL_DEVICE_NAME);
        if (fork() == 0) {
            query(CL_DEVICE_VENDOR);
            exit(0);
        }
        int status;
        REQUIRE(wait(&status) > 0);
        REQUIRE(status == 0);
    }
    join_threads(threads, THREADS);
}

static void cancel_threads_that_query(void) {
    enum { THREADS = 4, HEAD_START_MICROSECONDS = 2000 };
    pthread_t threads[THREADS];
    start_threads(threads, THREADS, UNTIL_STOPPED);
    usleep(HEAD_START_MICROSECONDS);
    for (int i = 0; i < THREADS; i++) {
        pthread_cancel(threads[i]);
    }
    join_threads(threads, THREADS);
}

/* Exits */

static void at_exit(void) {
    query(CL_DEVICE_VENDOR);
    puts("survived");
}

static void at_thread_exit(void *unused) {
    query(CL_DEVICE_NAME);
}

/* The first query gives the library thread-local state, which is gone when the destructor runs. */
static void *leave_a_destructor(void *unused) {
    static int any_value;
    pthread_key_t key;
    query(CL_DEVICE_TYPE);
    pthread_key_create(&key, at_thread_exit);
    pthread_setspecific(key, &any_value);
    return NULL;
}

static void query_in_a_thread_destructor(void) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, leave_a_destructor, NULL) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
}

static void die_of(int number) {
    /* The driver may have installed a handler. */
    signal(number, SIG_DFL);
    raise(number);
}

static void make_stderr_a_closed_pipe(void) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    REQUIRE(close(ends[0]) == 0);
    REQUIRE(dup2(ends[1], STDERR_FILENO) == STDERR_FILENO);
}

/* Allocations. These functions replace glibc's for the whole process. */

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

/* Per thread, since the driver's own threads allocate too. */
static _Thread_local long allocations;

void *malloc(size_t size) {
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    allocations++;
    return __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    allocations++;
    return __libc_realloc(old, size);
}

int posix_memalign(void **out, size_t alignment, size_t size) {
    allocations++;
    *out = __libc_memalign(alignment, size);
    return *out ? 0 : ENOMEM;
}

static void make_clean_queries(cl_device_id part, cl_mem buffer) {
    cl_uint units;
    size_t size;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    OK(clGetDeviceInfo(part, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    OK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    OK(clGetDeviceInfo(device, CL_DEVICE_NAME, 0, NULL, &size));
    OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size));
    query(CL_DEVICE_NAME);
    query(CL_DEVICE_EXTENSIONS);
    query(CL_DEVICE_VERSION);
    query(CL_DEVICE_MAX_WORK_ITEM_SIZES);
}

static void count_allocations(void) {
    cl_mem buffer = clCreateBuffer(make_context(), 0, BUFFER_SIZE, NULL, NULL);
    cl_device_id part = make_sub_device();
    /* A first query may allocate, so only the second round counts. */
    make_clean_queries(part, buffer);
    allocations = 0;
    make_clean_queries(part, buffer);
    printf("%ld allocations\n", allocations);

    allocations = 0;
    free(strdup("The counter itself must work."));
    REQUIRE(allocations > 0);
}

/* Growth */

static long resident_kb(void) {
    enum { BYTES_PER_KB = 1024 };
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return pages * (sysconf(_SC_PAGESIZE) / BYTES_PER_KB);
}

static void make_query_and_release_objects(cl_context kept) {
    cl_device_id part = make_sub_device();
    cl_context context = make_context();
    cl_event event = clCreateUserEvent(kept, NULL);
    cl_mem buffer = clCreateBuffer(kept, 0, BUFFER_SIZE, NULL, NULL);

    cl_uint number;
    OK(clGetDeviceInfo(part, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof number, &number, NULL));
    OK(clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof number, &number, NULL));
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof number, &number, NULL));
    OK(clGetMemObjectInfo(buffer, CL_MEM_TYPE, sizeof number, &number, NULL));

    clSetUserEventStatus(event, CL_COMPLETE);
    clReleaseEvent(event);
    clReleaseMemObject(buffer);
    clReleaseContext(context);
    clReleaseDevice(part);
}

/* Prints how much memory has grown. */
static void churn(long rounds) {
    enum { WARM_UP_ROUNDS = 1000 };
    long before = 0;
    cl_context kept = make_context();
    for (long round = 0; round < rounds; round++) {
        if (round == WARM_UP_ROUNDS) {
            before = resident_kb();
        }
        make_query_and_release_objects(kept);
    }
    printf("%ld kB\n", resident_kb() - before);
}

int main(int argc, char **argv) {
    const char *scenario = argv[1];
    alarm(PATIENCE_SECONDS);
    if (IS(scenario, "exit-handlers")) {
        /* Registered before the library's own handler, so it runs after that. */
        atexit(at_exit);
    } else if (IS(scenario, "closed-pipe")) {
        make_stderr_a_closed_pipe();
    }

    find_device();
    query(CL_DEVICE_PROFILE);

    if (IS(scenario, "exit-handlers")) {
        query_in_a_thread_destructor();
        return 0;
    }
    if (IS(scenario, "fork")) {
        fork_while_threads_query();
    } else if (IS(scenario, "threads")) {
        query_in_many_threads();
    } else if (IS(scenario, "cancel")) {
        cancel_threads_that_query();
    } else if (IS(scenario, "allocations")) {
        count_allocations();
    } else if (IS(scenario, "churn")) {
        churn(atol(argv[2]));
    } else if (IS(scenario, "signal")) {
        die_of(atoi(argv[2]));
    }
    puts("survived");
}
