/* Makes a mistake in a function that an optimiser inlines. Also a plugin, whose function is OUTER. */
#include "../common.h"

#ifndef OUTER
#define OUTER outer
#endif

#ifdef WITH_STUB
/* As an engine that opens the loader itself has. The loader's own comes first here. */
cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    return CL_PLATFORM_NOT_FOUND_KHR;
}
#endif

static inline void inner(void) {
    char too_small[1];
    REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, 1, too_small, NULL) == CL_INVALID_VALUE); /* in inner */
}

__attribute__((noinline)) void OUTER(void) {
    find_device();
    inner(); /* in outer */
}

/* A second place, whose symbols are not needed until it is called. */
void again(void) {
    OUTER(); /* in again */
}

int main(void) {
    OUTER(); /* in main */
    return 0;
}
