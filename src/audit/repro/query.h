#define OTHER_POISON 0x06
#define MAX_PRINTED_BYTES 48
#define WHITE_SPACE " \t\r\n"

/* Which outputs of a call are NULL. */
enum { NO_BUFFER = 1, NO_SIZE_RET = 2 };

typedef struct {
    cl_int status;
    size_t size;
    unsigned char *bytes;
    int poison;
} reply;

/* The object that is asked. */
void *object;
/* Its context, if it is an allocation. */
void *owner;

cl_int get_info(size_t size, void *value, size_t *size_ret);

/* Makes the call. Whatever it returns, it must stay inside its buffer. */
reply ask(size_t offered, int omitted, int poison) {
    reply r = {UNSET_STATUS, UNSET_SIZE, poisoned_buffer(offered, poison), poison};
    unsigned char *buffer = omitted & NO_BUFFER ? NULL : r.bytes;
    size_t *size_ret = omitted & NO_SIZE_RET ? NULL : &r.size;
    printf("asking with %zu, %s, %s\n", offered, buffer ? "buffer" : "NULL", size_ret ? "&size" : "NULL");
    r.status = get_info(offered, buffer, size_ret);
    printf("  status %d, size %ld, buffer", r.status, (long)r.size);
    for (size_t i = 0; buffer && i < offered && i < MAX_PRINTED_BYTES; i++) printf(" %02x", buffer[i]);
    printf("\n");
    expect(is_untouched(r.bytes + offered, SPARE, poison), "no write past the buffer");
    return r;
}

/* What every info call must do for an answer of `needed` bytes. */
reply ask_correctly(size_t needed, size_t offered, int omitted, int poison) {
    reply r = ask(offered, omitted, poison);
    int is_short = !(omitted & NO_BUFFER) && offered < needed;
    expect_status(r.status, is_short ? CL_INVALID_VALUE : CL_SUCCESS);
    if (!is_short && !(omitted & NO_SIZE_RET)) expect(r.size == needed, "the size that the probe gave");
    r.size = is_short || omitted & NO_BUFFER ? 0 : needed;
    return r;
}

/* A byte that keeps two different poisons was never written. */
size_t unwritten(reply a, reply b) {
    size_t count = 0;
    for (size_t i = 0; i < b.size; i++)
        if (a.bytes[i] == a.poison && b.bytes[i] == b.poison) count++;
    return count;
}

/* What follows a name's NUL has no defined value. */
void clear_padding(reply r) {
    for (size_t i = 0; i < r.size / sizeof(cl_name_version); i++) {
        char *name = ((cl_name_version *)r.bytes)[i].name;
        char *end = memchr(name, 0, CL_NAME_VERSION_MAX_NAME_SIZE);
        expect(end != NULL, "a NUL in each name");
        memset(end, 0, name + CL_NAME_VERSION_MAX_NAME_SIZE - end);
    }
}

cl_ulong element(reply r, size_t width, size_t index) {
    return width == sizeof(cl_uint) ? ((cl_uint *)r.bytes)[index] : ((cl_ulong *)r.bytes)[index];
}

int holds(reply r, size_t width, size_t count, const cl_ulong *values) {
    if (r.size != width * count) return 0;
    for (size_t i = 0; i < count; i++)
        if (element(r, width, i) != values[i]) return 0;
    return 1;
}

/* White space around it does not count. */
int holds_text(reply r, const char *wanted) {
    if (r.size == 0) return !*wanted;
    const char *text = (char *)r.bytes;
    text += strspn(text, WHITE_SPACE);
    if (strncmp(text, wanted, strlen(wanted))) return 0;
    text += strlen(wanted);
    return !text[strspn(text, WHITE_SPACE)];
}

int holds_version(reply r, const char *prefix) {
    const char *text = (char *)r.bytes;
    if (strncmp(text, prefix, strlen(prefix))) return 0;
    const char *rest = after_version(text + strlen(prefix));
    return rest && *rest == ' ';
}

/* A compiler may take IL only. */
int compiles_opencl_c(void) {
    size_t il_size = 0;
    clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, 0, NULL, &il_size);
    return number(CL_DEVICE_COMPILER_AVAILABLE) && il_size <= 1;
}
