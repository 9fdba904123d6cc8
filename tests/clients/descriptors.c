/* Hosts that close descriptors and reuse their numbers. Each makes one faulty query afterwards,
 * and then prints how many bytes the file `data` holds that it did not write. */
#include "common.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY_FILES = 900 };

static int open_data(int flags) {
    int fd = open("data", O_WRONLY | O_CREAT | flags, 0600);
    REQUIRE(fd >= 0);
    return fd;
}

static void close_all_and_open_many(void) {
    closefrom(3);
    for (int i = 0; i < MANY_FILES; i++) open_data(0);
}

static void replace_stderr(int flags) {
    close(STDERR_FILENO);
    REQUIRE(open_data(flags) == STDERR_FILENO);
}

static void go_on_in_a_child(void) {
    int status;
    if (fork() == 0) return;
    REQUIRE(wait(&status) > 0 && WIFEXITED(status));
    exit(WEXITSTATUS(status));
}

static void discard_stderr(void) {
    int null = open("/dev/null", O_WRONLY);
    REQUIRE(dup2(null, STDERR_FILENO) == STDERR_FILENO && close(null) == 0);
    open_data(0);
}

int main(int argc, char **argv) {
    const char *scenario = argv[1];
    if (IS(scenario, "fork-first")) go_on_in_a_child();
    if (IS(scenario, "stderr-first") || IS(scenario, "fork-first")) replace_stderr(0);
    if (IS(scenario, "stderr-first-cloexec")) replace_stderr(O_CLOEXEC);
    find_device();
    if (IS(scenario, "closefrom")) close_all_and_open_many();
    if (IS(scenario, "stderr")) replace_stderr(0);
    if (IS(scenario, "null")) discard_stderr();
    if (IS(scenario, "dup2")) REQUIRE(dup2(open_data(0), STDERR_FILENO) == STDERR_FILENO);
    if (IS(scenario, "freopen")) REQUIRE(freopen("data", "w", stderr));

    char too_small[1];
    REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof too_small, too_small, NULL) == CL_INVALID_VALUE);
    struct stat data;
    REQUIRE(stat("data", &data) == 0);
    printf("%ld\n", (long)data.st_size);
}
