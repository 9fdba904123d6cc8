/* Opens the loader with dlopen, prints the device's version and closes it, three times.
 * With an argument, it also calls a 2.0 function. */
#include "common.h"
#include <dlfcn.h>

#define LOADED(name) ((__typeof__(name) *)dlsym(loader, #name))

int main(int argc, char **argv) {
    for (int round = 0; round < 3; round++) {
        char version[256];
        void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
        REQUIRE(loader);
        /* A preloaded library is reached only through the global scope. */
        void *own = loader;
        if (getenv("LD_PRELOAD") && getenv("USE_GLOBAL_SCOPE")) loader = RTLD_DEFAULT;
        OK(LOADED(clGetPlatformIDs)(1, &platform, NULL));
        OK(LOADED(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
        OK(LOADED(clGetDeviceInfo)(device, CL_DEVICE_VERSION, sizeof version, version, NULL));
        printf("%.10s\n", version);
        if (argc > 1) {
            cl_context context = LOADED(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
            REQUIRE(LOADED(clCreateCommandQueueWithProperties)(context, device, NULL, NULL));
        }
        dlclose(own);
    }
}
