/* Leaks nothing. Makes five faulty queries, around two `closefrom` calls and a fork. */
#include "common.h"
#include <sys/wait.h>
#include <unistd.h>

static void make_a_mistake(void) {
    char too_small[1];
    REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof too_small, too_small, NULL) == CL_INVALID_VALUE);
}

int main(void) {
    int status;
    find_device();
    make_a_mistake();
    for (int round = 0; round < 2; round++) {
        closefrom(3);
        make_a_mistake();
    }
    pid_t child = fork();
    make_a_mistake();
    if (child != 0) REQUIRE(wait(&status) > 0 && status == 0);
}
