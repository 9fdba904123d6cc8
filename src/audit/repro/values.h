int has_bits(cl_uint name, cl_ulong bits) {
    return (number(name) & bits) == bits;
}

int count_bits(cl_ulong bits) {
    int count = 0;
    for (; bits; bits >>= 1) count += bits & 1;
    return count;
}

cl_ulong without_patch(cl_ulong packed) {
    return packed & ~(cl_ulong)CL_VERSION_PATCH_MASK;
}

/* A 0, an empty string or an empty list. */
int is_empty(cl_uint name) {
    answer a = fetch(name);
    return is_untouched((unsigned char *)a.bytes, a.size, 0);
}

#define MAX_NAMES 1024
typedef struct {
    size_t count;
    char **items;
} list;

list new_list(void) {
    list l = {0, calloc(MAX_NAMES, sizeof(char *))};
    require(l.items != NULL, "memory");
    return l;
}

void add(list *l, const char *item) {
    require(l->count < MAX_NAMES, "room for the list");
    l->items[l->count++] = strdup(item);
}

list words(cl_uint name) {
    list l = new_list();
    for (char *word = strtok(fetch(name).bytes, LIST_SEPARATORS); word; word = strtok(NULL, LIST_SEPARATORS))
        add(&l, word);
    return l;
}

/* The entries of a cl_name_version list, as NAME or as NAME_X.Y. */
list entries(cl_uint name, int with_versions) {
    answer a = fetch(name);
    list l = new_list();
    expect(a.size % sizeof(cl_name_version) == 0, "whole entries");
    for (size_t i = 0; i < a.size / sizeof(cl_name_version); i++) {
        cl_name_version entry = ((cl_name_version *)a.bytes)[i];
        char item[128];
        int length = sprintf(item, "%.*s", CL_NAME_VERSION_MAX_NAME_SIZE, entry.name);
        if (with_versions)
            sprintf(item + length, "_%u.%u", CL_VERSION_MAJOR(entry.version), CL_VERSION_MINOR(entry.version));
        add(&l, item);
    }
    return l;
}

list names(cl_uint name) {
    return entries(name, 0);
}

list names_with_versions(cl_uint name) {
    return entries(name, 1);
}

/* A versioned entry has room for only so much of a name. */
size_t occurrences(list l, const char *item) {
    size_t count = 0;
    for (size_t i = 0; i < l.count; i++)
        if (!strncmp(l.items[i], item, CL_NAME_VERSION_MAX_NAME_SIZE - 1)) count++;
    return count;
}

int has_entry(cl_uint name, const char *item) {
    return occurrences(names(name), item) > 0;
}

int has_opencl_c(cl_version wanted) {
    char item[64];
    sprintf(item, "OpenCL C_%u.%u", CL_VERSION_MAJOR(wanted), CL_VERSION_MINOR(wanted));
    return occurrences(names_with_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS), item) > 0;
}

int are_distinct(list l) {
    for (size_t i = 0; i < l.count; i++)
        for (size_t j = 0; j < i; j++)
            if (!strcmp(l.items[i], l.items[j])) return 0;
    return 1;
}

int includes(list whole, list part) {
    for (size_t i = 0; i < part.count; i++)
        if (!occurrences(whole, part.items[i])) return 0;
    return 1;
}

int are_the_same(list a, list b) {
    return includes(a, b) && includes(b, a);
}

int is_separated_by_spaces(cl_uint name) {
    return !strpbrk(fetch(name).bytes, "\t\n\v\f\r,;");
}

int is_version(const char *text) {
    return after_version(text) && !*after_version(text);
}

int lists_only_versions(cl_uint name) {
    list l = words(name);
    for (size_t i = 0; i < l.count; i++)
        if (!is_version(l.items[i])) return 0;
    return 1;
}

int lists_only_languages(cl_uint name) {
    list l = words(name);
    for (size_t i = 0; i < l.count; i++) {
        const char *underscore = strrchr(l.items[i], '_');
        if (!underscore || underscore == l.items[i] || !is_version(underscore + 1)) return 0;
    }
    return 1;
}

int is_conformance_version(cl_uint name) {
    const char *text = fetch(name).bytes;
    unsigned year, month, day, run;
    int length = 0;
    if (sscanf(text, "v%4u-%2u-%2u-%2u%n", &year, &month, &day, &run, &length) != 4) return 0;
    if (length != strlen("vYYYY-MM-DD-NN") || text[length]) return 0;
    return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

int all_devices_list(const char *extension) {
    for (cl_uint i = 0; i < device_count; i++) {
        device = devices[i];
        if (!lists(CL_DEVICE_EXTENSIONS, extension)) return 0;
    }
    return 1;
}

int platform_lists_what_all_devices_do(void) {
    list l = words(CL_DEVICE_EXTENSIONS);
    for (size_t i = 0; i < l.count; i++)
        if (all_devices_list(l.items[i]) && !lists(CL_PLATFORM_EXTENSIONS, l.items[i])) return 0;
    return 1;
}

int starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

int all_devices_list_what_platform_does(void) {
    list l = words(CL_PLATFORM_EXTENSIONS);
    for (size_t i = 0; i < l.count; i++) {
        int is_for_devices = starts_with(l.items[i], "cl_khr_") && !starts_with(l.items[i], "cl_khr_icd");
        if (is_for_devices && !all_devices_list(l.items[i])) return 0;
    }
    return 1;
}
