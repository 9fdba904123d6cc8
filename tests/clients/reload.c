/* Opens the loader with dlopen, prints the device's version and closes it, three times.
 * With `2.0`, it also calls a 2.0 function. With `heap`, it prints only how much the heap grows
 * with each reload. */
#include "common.h"
#include <dlfcn.h>
#include <malloc.h>

#define LOADED(name) ((__typeof__(name) *)dlsym(loader, #name))

enum { RELOADS = 3, VERSION_SIZE = 256 };

static char version[VERSION_SIZE];

static void load_and_close(bool calls_2_0) {
    void *own = dlopen("libOpenCL.so.1", RTLD_NOW);
    REQUIRE(own);
    /* A preloaded library is reached only through the global scope. */
    void *loader = getenv("LD_PRELOAD") && getenv("USE_GLOBAL_SCOPE") ? RTLD_DEFAULT : own;
    OK(LOADED(clGetPlatformIDs)(1, &platform, NULL));
    OK(LOADED(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    OK(LOADED(clGetDeviceInfo)(device, CL_DEVICE_VERSION, sizeof version, version, NULL));
    if (calls_2_0) {
        cl_context context = LOADED(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
        REQUIRE(LOADED(clCreateCommandQueueWithProperties)(context, device, NULL, NULL));
    }
    dlclose(own);
}

static long heap_growth_per_reload(void) {
    enum { WARM_UP = 5, MEASURED = 50 };
    for (int round = 0; round < WARM_UP; round++) {
        load_and_close(false);
    }
    long before = mallinfo2().uordblks;
    for (int round = 0; round < MEASURED; round++) {
        load_and_close(false);
    }
    return ((long)mallinfo2().uordblks - before) / MEASURED;
}

int main(int argc, char **argv) {
    const char *option = argc > 1 ? argv[1] : "";
    if (IS(option, "heap")) {
        printf("%ld\n", heap_growth_per_reload());
        return 0;
    }
    for (int round = 0; round < RELOADS; round++) {
        load_and_close(IS(option, "2.0"));
        print_version_number(version);
    }
}
