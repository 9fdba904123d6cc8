/* Linked into a reproducer in the loader's place: prints what Khronos's loader would be told to load. */
#include "common.h"

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *list, cl_uint *count) {
    const char *libraries = getenv("OCL_ICD_FILENAMES");
    printf("loading %s\n", libraries ? libraries : "no library");
    exit(0);
}
