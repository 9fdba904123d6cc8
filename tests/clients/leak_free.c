/* Leaks nothing. Makes five faulty queries, around two `closefrom` calls and a fork. */
#include "common.h"
#include <sys/wait.h>
#include <unistd.h>

static void make_a_mistake(void) {
    char too_small[1];
    REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof too_small, too_small, NULL) == CL_INVALID_VALUE);
}

int main(void) {
    find_device();
    make_a_mistake();
    for (int round = 0; round < 2; round++) {
        closefrom(STDERR_FILENO + 1);
        make_a_mistake();
    }
    pid_t child = fork();
    make_a_mistake();
    if (child != 0) {
        int status;
        REQUIRE(wait(&status) > 0);
        REQUIRE(status == 0);
    }
}
