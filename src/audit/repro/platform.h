#define MAX_FETCHED_BYTES (1 << 20)
#define LIST_SEPARATORS " \t\r\n;"
#define DIGITS "0123456789"

/* Loads the audited library, unless the loaders' variables name another. */
void find_platform(const char *audited, const char *name) {
    int is_chosen = variable("OCL_ICD_VENDORS") || variable("OCL_ICD_FILENAMES");
    const char *library = named_library();
    if (!is_chosen && access(audited, R_OK) == 0) library = audited;
    if (library) {
        /* ocl-icd takes a library in the first variable, and Khronos's loader in the second. */
        if (!variable("OCL_ICD_VENDORS")) setenv("OCL_ICD_VENDORS", library, 1);
        if (!variable("OCL_ICD_FILENAMES")) setenv("OCL_ICD_FILENAMES", library, 1);
    }
    cl_platform_id all[MAX_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, all, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && !platform; i++) {
        char own[1024] = "";
        if (count == 1 && (is_chosen || library)) {
            platform = all[i];
        } else {
            clGetPlatformInfo(all[i], CL_PLATFORM_NAME, sizeof own - 1, own, &(size_t){0});
            if (strstr(own, name)) platform = all[i];
        }
    }
    require(platform != NULL, "the platform");
    listing_status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &device_count);
    /* Older drivers leave custom devices out of CL_DEVICE_TYPE_ALL. */
    if (listing_status == CL_DEVICE_NOT_FOUND)
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, MAX_DEVICES, devices, &device_count);
}

typedef struct {
    size_t size;
    char *bytes;
} answer;

cl_int get_platform_or_device_info(cl_uint name, size_t size, void *value, size_t *size_ret) {
    int is_platform_query = name >= CL_PLATFORM_PROFILE && name < CL_DEVICE_TYPE;
    if (is_platform_query) return clGetPlatformInfo(platform, name, size, value, size_ret);
    return clGetDeviceInfo(device, name, size, value, size_ret);
}

/* A platform or device query that must succeed. */
answer fetch(cl_uint name) {
    answer a = {0, NULL};
    status = get_platform_or_device_info(name, 0, NULL, &a.size);
    expect_status(status, CL_SUCCESS);
    expect(a.size < MAX_FETCHED_BYTES, "an answer of less than 1 MiB");
    unsigned char *bytes = poisoned_buffer(a.size, POISON);
    if (a.size > 0) {
        status = get_platform_or_device_info(name, a.size, bytes, &(size_t){0});
        expect_status(status, CL_SUCCESS);
        expect(is_untouched(bytes + a.size, SPARE, POISON), "no write past the buffer");
    }
    bytes[a.size] = 0;
    a.bytes = (char *)bytes;
    return a;
}

/* Takes either width. The size of the query at fault is checked elsewhere,
 * and that of any other is a separate finding. */
cl_ulong number(cl_uint name) {
    answer a = fetch(name);
    expect(a.size == sizeof(cl_uint) || a.size == sizeof(cl_ulong), "a number");
    return a.size == sizeof(cl_uint) ? *(cl_uint *)a.bytes : *(cl_ulong *)a.bytes;
}

int lists(cl_uint name, const char *wanted) {
    for (char *word = strtok(fetch(name).bytes, LIST_SEPARATORS); word; word = strtok(NULL, LIST_SEPARATORS))
        if (!strcmp(word, wanted)) return 1;
    return 0;
}

/* What follows `X.Y` at the start of the text; NULL if that is not there. */
const char *after_version(const char *text) {
    size_t major = strspn(text, DIGITS);
    if (!major || text[major] != '.') return NULL;
    size_t minor = strspn(text + major + 1, DIGITS);
    return minor ? text + major + 1 + minor : NULL;
}

cl_version version(cl_uint name) {
    const char *format = name == CL_DEVICE_OPENCL_C_VERSION ? "OpenCL C %u.%u" : "OpenCL %u.%u";
    unsigned major = 0;
    unsigned minor = 0;
    expect(sscanf(fetch(name).bytes, format, &major, &minor) == 2, "a version");
    return CL_MAKE_VERSION(major, minor, 0);
}
