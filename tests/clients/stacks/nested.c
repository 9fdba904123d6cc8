/* Makes a mistake in a function that an optimiser inlines. Also a plugin, whose function is OUTER. */
#include "../common.h"

#ifndef OUTER
#define OUTER outer
#endif

static inline void inner(void) {
    char too_small[1];
    REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, 1, too_small, NULL) == CL_INVALID_VALUE); /* in inner */
}

__attribute__((noinline)) void OUTER(void) {
    find_device();
    inner(); /* in outer */
}

int main(void) {
    OUTER(); /* in main */
    return 0;
}
