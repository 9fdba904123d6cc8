#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define POISON 0xF9
/* How much room lies behind each buffer, to catch an overrun. */
#define SPARE 4096
#define UNSET_STATUS ((cl_int)0xF9F9F9F9)
#define UNSET_SIZE ((size_t)-1)
#define MAX_PLATFORMS 64
#define MAX_DEVICES 64

enum { EXIT_FAULT_IS_GONE = 0, EXIT_FAULT_IS_THERE = 1, EXIT_CANNOT_TELL = 2 };

cl_platform_id platform;
cl_device_id device;
cl_device_id devices[MAX_DEVICES];
cl_uint device_count;
cl_int status;
/* What clGetDeviceIDs returned for all devices. */
cl_int listing_status;

/* Something that the specification requires. */
void expect(int holds, const char *what) {
    if (holds) return;
    printf("Expected %s.\nThe fault is there.\n", what);
    exit(EXIT_FAULT_IS_THERE);
}

void expect_status(cl_int returned, cl_int wanted) {
    char what[64];
    sprintf(what, "the status %d, not %d", wanted, returned);
    expect(returned == wanted, what);
}

/* Something that the test itself needs. */
void require(int holds, const char *what) {
    if (holds) return;
    printf("cannot get %s\n", what);
    exit(EXIT_CANNOT_TELL);
}

int gone(void) {
    puts("The fault is gone.");
    return EXIT_FAULT_IS_GONE;
}

unsigned char *poisoned_buffer(size_t size, int poison) {
    unsigned char *bytes = calloc(1, size + SPARE + 1);
    require(bytes != NULL, "memory");
    return memset(bytes, poison, size + SPARE);
}

int is_untouched(const unsigned char *bytes, size_t length, int poison) {
    for (size_t i = 0; i < length; i++)
        if (bytes[i] != poison) return 0;
    return 1;
}

const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

int is_icd_file(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && !strcmp(extension, ".icd");
}

char *read_icd_file(const char *path) {
    static char content[4096];
    FILE *file = fopen(path, "r");
    require(file != NULL, path);
    size_t length = fread(content, 1, sizeof content - 1, file);
    content[length] = 0;
    fclose(file);
    return content;
}

const char *library_in(const char *icd_file) {
    const char *library = strtok(read_icd_file(icd_file), "\r\n");
    require(library != NULL, "a library's name from the .icd file");
    return library;
}

/* The one library that the loaders' variables name; NULL if they name none, or a folder. */
const char *named_library(void) {
    const char *vendors = variable("OCL_ICD_VENDORS");
    struct stat file;
    if (!vendors) return variable("OCL_ICD_FILENAMES");
    int exists = stat(vendors, &file) == 0;
    if (exists && S_ISDIR(file.st_mode)) return NULL;
    if (!is_icd_file(vendors)) return vendors;
    return exists ? library_in(vendors) : NULL;
}
