/* Uses OpenCL on hand-made coroutines, whose first function has a dummy return address.
 * Each leaks a buffer and makes one mistake. For x86-64, and to be built without optimisation. */
#include "../common.h"
#include <setjmp.h>
#include <stdint.h>
#include <sys/mman.h>

enum { STACK_BYTES = 1 << 20, PAGE_BYTES = 4096, BUFFER_BYTES = 64, ROUNDS = 3 };

static const uintptr_t NOT_CANONICAL = 0xdeaddeaddeaddead;
static const uintptr_t NOT_MAPPED = 0x1000;

static jmp_buf scheduler;
static cl_context context;

static void work(void) {
    char name[1];
    OK(clReleaseMemObject(clCreateBuffer(context, 0, BUFFER_BYTES, NULL, NULL)));
    REQUIRE(clCreateBuffer(context, 0, BUFFER_BYTES, NULL, NULL)); /* the leak */
    REQUIRE(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL) != CL_SUCCESS); /* the mistake */
}

static void entry(void) {
    work(); /* in entry */
    _longjmp(scheduler, 1);
}

/* It starts where `entry` ends. */
static void never_reached(void) {
    abort();
}

/* The return address is the stack's last word, and the page above it has the given protection. */
static void run_fiber(uintptr_t return_address, int protection) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    char *stack = mmap(NULL, STACK_BYTES + PAGE_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    REQUIRE(stack != MAP_FAILED);
    REQUIRE(mprotect(stack + STACK_BYTES, PAGE_BYTES, protection) == 0);
    uintptr_t *top = (uintptr_t *)(stack + STACK_BYTES) - 1;
    *top = return_address;
    if (_setjmp(scheduler) == 0) {
        __asm__ volatile("mov %0, %%rsp; xor %%ebp, %%ebp; jmp *%1" : : "D"(top), "S"(entry) : "memory");
    }
    REQUIRE(munmap(stack, STACK_BYTES + PAGE_BYTES) == 0);
}

int main(void) {
    const uintptr_t dummies[] = {
        NOT_CANONICAL,
        NOT_MAPPED,
        0,
        (uintptr_t)&context,
        (uintptr_t)never_reached,
        (uintptr_t)never_reached + 1,
        (uintptr_t)__builtin_return_address(0),
    };
    find_device();
    context = make_context();
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(dummies); i++) {
            run_fiber(dummies[i], round == 0 ? PROT_READ : PROT_NONE);
        }
    }
    return 0;
}
