/* Makes mistakes in the places where a host may make them. The argument names the scenario. */
#include "../common.h"
#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, FORKS = 20 };

static atomic_int stop;

#define MISTAKE() REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, 1, (char[1]){0}, NULL) == CL_INVALID_VALUE)

static void two_noisy_places(void) {
    for (int i = 0; i < 2000; i++) MISTAKE(); /* first place */
    for (int i = 0; i < 30; i++) MISTAKE(); /* second place */
}

static void *keep_failing(void *unused) {
    do MISTAKE();
    while (!stop);
    return NULL;
}

static void in_child(void) {
    alarm(60);
    MISTAKE();
    _exit(0);
}

static void among_threads(int forks) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) REQUIRE(pthread_create(threads + i, NULL, keep_failing, NULL) == 0);
    for (int i = 0; i < forks; i++) {
        int status;
        if (fork() == 0) in_child();
        REQUIRE(wait(&status) > 0 && status == 0);
    }
    stop = 1;
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void exit_handler(void) { MISTAKE(); }
static void thread_destructor(void *unused) { MISTAKE(); }

static void *cancelled_thread(void *unused) {
    pthread_key_t key;
    pthread_key_create(&key, thread_destructor);
    pthread_setspecific(key, &stop);
    pthread_cancel(pthread_self());
    MISTAKE();
    stop = 1;
    pthread_testcancel();
    return NULL;
}

static void at_the_end(void) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, cancelled_thread, NULL) == 0);
    pthread_join(thread, NULL);
    REQUIRE(stop);
    atexit(exit_handler);
}

static int count_descriptors(void) {
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static void keeps_descriptors(void) {
    int before = count_descriptors();
    MISTAKE();
    REQUIRE(count_descriptors() == before);
}

int main(int argc, char **argv) {
    find_device();
    if (IS(argv[1], "noisy")) two_noisy_places();
    if (IS(argv[1], "threads")) among_threads(0);
    if (IS(argv[1], "fork")) among_threads(FORKS);
    if (IS(argv[1], "end")) at_the_end();
    if (IS(argv[1], "descriptors")) keeps_descriptors();
    return 0;
}
