/* Starts OpenCL late, prints the device's version and makes one faulty query.
 * As `daemon`, it first returns from its parent and waits for stdin to close.
 * As `nobody`, it first drops from root to that user. Either then starts this program again. */
#include "common.h"
#include <grp.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static void outlive_the_parent(void) {
    if (fork() != 0) {
        exit(0);
    }
    setsid();
    while (getchar() != EOF) {
        continue;
    }
}

static void become_nobody(void) {
    REQUIRE(setgroups(0, NULL) == 0);
    REQUIRE(setgid(NOBODY) == 0);
    REQUIRE(setuid(NOBODY) == 0);
    closefrom(STDERR_FILENO + 1);
}

static void start_again_as(const char *role, const char *program_name) {
    if (IS(role, "daemon")) {
        outlive_the_parent();
    }
    if (IS(role, "nobody")) {
        become_nobody();
    }
    REQUIRE(execl("/proc/self/exe", program_name, NULL) != -1);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        start_again_as(argv[1], argv[0]);
    }
    find_device();
    print_version_number(device_text(device, CL_DEVICE_VERSION));
    char too_small[1];
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof too_small, too_small, NULL);
}
