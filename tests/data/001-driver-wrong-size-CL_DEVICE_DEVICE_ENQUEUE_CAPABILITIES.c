/* driver-wrong-size: The answer's size does not fit the query's type.
 *
 * Build with `cc FILE.c -lOpenCL`. While the fault is there, the program exits with 1 or dies. */
#define _POSIX_C_SOURCE 200112L
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNSET ((size_t)-1)
#define POISON 0xF9
typedef struct { cl_int status; size_t size, offered; unsigned char *bytes; } reply;

cl_platform_id platform;
cl_device_id devices[64];
cl_uint device_count;
cl_int status;

/* A poisoned buffer, with room behind it for an overrun. */
reply prepare(const char *call, size_t offered) {
    reply r = {(cl_int)0xF9F9F9F9, UNSET, offered, calloc(1, offered + 4097)};
    memset(r.bytes, POISON, offered + 4096);
    printf("%s\n", call);
    fflush(stdout);
    return r;
}

void show(reply r) {
    printf("  status %d, size %ld, buffer", r.status, (long)r.size);
    for (size_t i = 0; i < r.offered && i < 48; i++) printf(" %02x", r.bytes[i]);
    printf("\n");
}

size_t poisoned(const unsigned char *bytes, size_t length) {
    size_t count = 0;
    while (length--) count += bytes[length] == POISON;
    return count;
}

int holds(reply r, size_t width, size_t count, const cl_ulong *values) {
    for (size_t i = 0; i < count && r.size == width * count; i++)
        if ((width == 4 ? ((cl_uint *)r.bytes)[i] : ((cl_ulong *)r.bytes)[i]) != values[i]) return 0;
    return r.size == width * count;
}

void require(int holds, const char *what) {
    if (!holds) printf("cannot get %s\n", what), exit(2);
}

void find_platform(const char *library, const char *name) {
    cl_platform_id all[64];
    cl_uint count = 0;
    /* ocl-icd reads the first variable and other loaders the second. Set them to try another build. */
    if (!access(library, R_OK)) setenv("OCL_ICD_VENDORS", library, 0), setenv("OCL_ICD_FILENAMES", library, 0);
    clGetPlatformIDs(64, all, &count);
    for (cl_uint i = 0; i < count && i < 64 && !platform; i++) {
        char own[1024] = "";
        clGetPlatformInfo(all[i], CL_PLATFORM_NAME, sizeof own - 1, own, &(size_t){0});
        if (count == 1 || strstr(own, name)) platform = all[i];
    }
    require(platform != NULL, "the platform");
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 64, devices, &device_count);
}

int main(void) {
    puts("pthread-haswell-AMD EPYC; OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell; driver 3.1+debian");
    puts("error[driver-wrong-size] clGetDeviceInfo(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES): answered 4 bytes; cl_device_device_enqueue_capabilities is 8");
    alarm(60);
    find_platform("/lib/x86_64-linux-gnu/libpocl.so.2.10.0", "Portable Computing Language");
    require(device_count > 0, "the device");
    cl_device_id device = devices[0];

    reply r0 = prepare("clGetDeviceInfo(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 4, buffer, &size)", 4);
    r0.status = clGetDeviceInfo(device, 0x1070 /* CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES */, 4, r0.bytes, &r0.size);
    show(r0);

    int faulty = r0.status == 0 && r0.size == 4u;
    puts(faulty ? "The fault is there." : "The fault is gone.");
    return faulty;
}
