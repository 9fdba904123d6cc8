/* Starts OpenCL late, prints the device's version and makes one faulty query.
 * As `daemon`, it first returns from its parent and waits for stdin to close.
 * As `nobody`, it first drops from root to that user, and starts this program again. */
#include "common.h"
#include <grp.h>
#include <unistd.h>

enum { NOBODY = 65534 };

int main(int argc, char **argv) {
    const char *role = argc > 1 ? argv[1] : "";
    if (IS(role, "daemon")) {
        if (fork() != 0) return 0;
        setsid();
        while (getchar() != EOF) {}
    }
    if (IS(role, "nobody")) {
        REQUIRE(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
        closefrom(3);
    }
    if (argc > 1) {
        execl("/proc/self/exe", argv[0], NULL);
        REQUIRE(!"execl");
    }
    find_device();
    printf("%.10s\n", device_text(device, CL_DEVICE_VERSION));
    char too_small[1];
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof too_small, too_small, NULL);
}
