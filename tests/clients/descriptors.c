/* Hosts that close descriptors and reuse their numbers. Each makes one faulty query afterwards,
 * and then prints how many bytes the file `data` holds that it did not write. */
#include "common.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY_FILES = 900 };

static int open_data(int flags) {
    int fd = open("data", O_WRONLY | O_CREAT | flags, S_IRUSR | S_IWUSR);
    REQUIRE(fd >= 0);
    return fd;
}

static void close_all_and_open_many(void) {
    closefrom(STDERR_FILENO + 1);
    for (int i = 0; i < MANY_FILES; i++) {
        open_data(0);
    }
}

static void replace_stderr(int flags) {
    close(STDERR_FILENO);
    REQUIRE(open_data(flags) == STDERR_FILENO);
}

static void go_on_in_a_child(void) {
    if (fork() == 0) {
        return;
    }
    int status;
    REQUIRE(wait(&status) > 0);
    REQUIRE(WIFEXITED(status));
    exit(WEXITSTATUS(status));
}

static void discard_stderr(void) {
    int null = open("/dev/null", O_WRONLY);
    REQUIRE(dup2(null, STDERR_FILENO) == STDERR_FILENO);
    REQUIRE(close(null) == 0);
    open_data(0);
}

static void act_before_first_call(const char *scenario) {
    if (IS(scenario, "fork-first")) {
        go_on_in_a_child();
        replace_stderr(0);
    } else if (IS(scenario, "stderr-first")) {
        replace_stderr(0);
    } else if (IS(scenario, "stderr-first-cloexec")) {
        replace_stderr(O_CLOEXEC);
    }
}

static void act_after_first_call(const char *scenario) {
    if (IS(scenario, "closefrom")) {
        close_all_and_open_many();
    } else if (IS(scenario, "stderr")) {
        replace_stderr(0);
    } else if (IS(scenario, "null")) {
        discard_stderr();
    } else if (IS(scenario, "dup2")) {
        REQUIRE(dup2(open_data(0), STDERR_FILENO) == STDERR_FILENO);
    } else if (IS(scenario, "freopen")) {
        REQUIRE(freopen("data", "w", stderr));
    }
}

int main(int argc, char **argv) {
    act_before_first_call(argv[1]);
    find_device();
    act_after_first_call(argv[1]);

    char too_small[1];
    REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof too_small, too_small, NULL) == CL_INVALID_VALUE);
    struct stat data;
    REQUIRE(stat("data", &data) == 0);
    printf("%ld\n", (long)data.st_size);
}
