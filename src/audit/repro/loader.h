#include <dlfcn.h>
#include <glob.h>

/* The tag of cl_khr_icd 2.0: the bytes of "OPENCL31", or of "CL31" where a pointer has 32 bits. */
#define ICD2_TAG ((size_t)(sizeof(size_t) == 8 ? 0x4F50454E434C3331 : 0x434C3331))
enum { GET_PLATFORM_IDS_SLOT = 0, GET_PLATFORM_INFO_SLOT = 1, UNLOAD_COMPILER_SLOT = 31 };
enum { PLATFORM_ICD_SUFFIX = 0x0920, PLATFORM_UNLOADABLE = 0x0921 };

/* The driver's clGetExtensionFunctionAddress. */
void *(CL_API_CALL *lookup)(const char *);

/* The .icd file that OCL_ICD_VENDORS names, itself or as a folder's only one; NULL if there is none. */
const char *named_icd_file(void) {
    const char *vendors = variable("OCL_ICD_VENDORS");
    char pattern[4096];
    glob_t found;
    if (!vendors || is_icd_file(vendors)) return vendors;
    snprintf(pattern, sizeof pattern, "%s/*.icd", vendors);
    if (glob(pattern, 0, NULL, &found) != 0 || found.gl_pathc != 1) return NULL;
    return found.gl_pathv[0];
}

void expect_exact_name(const char *audited) {
    const char *file = named_icd_file() ? named_icd_file() : audited;
    printf("reading %s\n", file);
    char *name = read_icd_file(file);
    size_t length = strlen(name);
    if (length && name[length - 1] == '\n') name[length - 1] = 0;
    expect(*name && dlopen(name, RTLD_LAZY), "a library's name, and at most one line feed");
}

void expect_usable_platform(void) {
    void **table = *(void ***)platform;
    cl_int (CL_API_CALL *get_info)(cl_platform_id, cl_uint, size_t, void *, size_t *);
    *(void **)&get_info = table[GET_PLATFORM_INFO_SLOT];
    int is_icd2 = (size_t)table[GET_PLATFORM_IDS_SLOT] == ICD2_TAG;
    expect(is_icd2 == ((size_t)table[UNLOAD_COMPILER_SLOT] == ICD2_TAG), "the 2.0 tag in both slots, or in neither");
    if (is_icd2) {
        void *(CL_API_CALL *platform_lookup)(cl_platform_id, const char *);
        *(void **)&platform_lookup = lookup("clIcdGetFunctionAddressForPlatformKHR");
        expect(platform_lookup && lookup("clIcdSetPlatformDispatchDataKHR"), "both functions of cl_khr_icd 2.0");
        *(void **)&get_info = platform_lookup(platform, "clGetPlatformInfo");
    }
    expect(get_info != NULL, "the platform's clGetPlatformInfo");
    static char extensions[1 << 16];
    char suffix[1024];
    cl_bool unloadable;
    expect_status(get_info(platform, CL_PLATFORM_EXTENSIONS, sizeof extensions - 1, extensions, NULL), CL_SUCCESS);
    int lists_icd = 0;
    for (char *name = strtok(extensions, " "); name; name = strtok(NULL, " ")) {
        if (!strcmp(name, "cl_khr_icd")) lists_icd = 1;
        if (!strcmp(name, "cl_khr_icd_unloadable"))
            expect_status(get_info(platform, PLATFORM_UNLOADABLE, sizeof unloadable, &unloadable, NULL), CL_SUCCESS);
    }
    expect(lists_icd, "cl_khr_icd among the platform's extensions");
    expect_status(get_info(platform, PLATFORM_ICD_SUFFIX, sizeof suffix, suffix, NULL), CL_SUCCESS);
}

/* Takes the steps of both Khronos's loader and ocl-icd, whichever is installed. */
void expect_loadable(const char *audited) {
    const char *name = named_library();
    if (!name) name = named_icd_file() ? library_in(named_icd_file()) : audited;
    printf("loading %s\n", name);
    void *library = dlopen(name, RTLD_LAZY);
    require(library != NULL, "the library");
    *(void **)&lookup = dlsym(library, "clGetExtensionFunctionAddress");
    expect(lookup != NULL, "an exported clGetExtensionFunctionAddress");
    cl_int (CL_API_CALL *list_platforms)(cl_uint, cl_platform_id *, cl_uint *);
    *(void **)&list_platforms = lookup("clIcdGetPlatformIDsKHR");
    expect(list_platforms != NULL, "clIcdGetPlatformIDsKHR from the lookup");
    expect(dlsym(library, "clGetPlatformInfo") || lookup("clGetPlatformInfo"), "clGetPlatformInfo by its name");
    cl_platform_id all[MAX_PLATFORMS];
    cl_uint count = 0;
    list_platforms(0, NULL, &count);
    require(count > 0 && count <= MAX_PLATFORMS, "the platform");
    expect_status(list_platforms(count, all, NULL), CL_SUCCESS);
    for (cl_uint i = 0; i < count; i++) {
        platform = all[i];
        expect_usable_platform();
    }
}
