/* Plays steps such as `c0 k0 u0 r0` on numbered buffers, and prints each step's status and handle.
 * The letters stand for create, keep (retain), use and release. */
#include "common.h"

enum { SLOTS = 10, BYTES = 64 };

static cl_int step(cl_context context, char action, cl_mem *slot) {
    cl_int status;
    size_t size;
    switch (action) {
    case 'c':
        *slot = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, &status);
        return status;
    case 'k':
        return clRetainMemObject(*slot);
    case 'u':
        return clGetMemObjectInfo(*slot, CL_MEM_SIZE, sizeof size, &size, NULL);
    default:
        REQUIRE(action == 'r');
        return clReleaseMemObject(*slot);
    }
}

int main(int argc, char **argv) {
    cl_mem slots[SLOTS] = {NULL};
    find_device();
    cl_context context = make_context();
    for (int at = 1; at < argc; at++) {
        cl_mem *slot = &slots[argv[at][1] - '0'];
        const cl_int status = step(context, argv[at][0], slot);
        printf("%d %p\n", status, (void *)*slot);
    }
    OK(clReleaseContext(context));
    return EXIT_SUCCESS;
}
