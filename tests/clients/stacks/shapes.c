/* Stacks of many shapes, for the unit tests of stored stacks. Each function ends up calling `take`. */
#include <alloca.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#define FRAME __attribute__((noipa))
/* Keeps a variable in memory, and the call before from being a tail call. */
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

typedef void Take(void);

FRAME void plain(Take *take, int unused) {
    take();
    KEEP(0);
}

FRAME void two_sites(Take *take, int second) {
    if (second) {
        plain(take, 0);
        KEEP(1);
    } else {
        plain(take, 0);
        KEEP(2);
    }
}

FRAME void recurse(Take *take, int depth) {
    if (depth == 0) {
        take();
    } else {
        recurse(take, depth - 1);
    }
    KEEP(0);
}

/* The block is left unset, so it holds the return addresses of earlier calls. */
FRAME void variable(Take *take, int size) {
    char *block = alloca(size);
    plain(take, 0);
    KEEP(block);
}

FRAME void realigned(Take *take, int size) {
    _Alignas(64) char aligned[64];
    char *block = alloca(size);
    plain(take, 0);
    KEEP(aligned);
    KEEP(block);
}

FRAME void large(Take *take, int unused) {
    char block[100000];
    plain(take, 0);
    KEEP(block);
}

static Take *pending;

static void in_handler(int unused) {
    plain(pending, 0);
    KEEP(0);
}

FRAME void interrupted(Take *take, int unused) {
    pending = take;
    signal(SIGUSR2, in_handler);
    raise(SIGUSR2);
    KEEP(0);
}

FRAME void coroutine(Take *take, int size) {
    ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = malloc(size), .ss_size = size};
    there.uc_link = &here;
    makecontext(&there, (void (*)(void))plain, 2, take, 0);
    swapcontext(&here, &there);
    free(there.uc_stack.ss_sp);
}
