/* Mistakes in making buffers and sub-buffers. */
#include "scene.h"

enum { ODD_OFFSET = 20, PART = 1024 };

static void attempt_buffer(cl_mem_flags flags, size_t size, void *pointer) {
    ATTEMPT_TO_MAKE(clCreateBuffer(context, flags, size, pointer, &status));
}

static void attempt_sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size) {
    ATTEMPT_TO_MAKE(new_sub_buffer(parent, flags, origin, size));
}

static void two_kernel_accesses(bool bad) {
    attempt_buffer(bad ? CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE, BYTES, NULL);
}

static void two_host_accesses(bool bad) {
    attempt_buffer(CL_MEM_HOST_READ_ONLY | (bad ? CL_MEM_HOST_NO_ACCESS : 0), BYTES, NULL);
}

static void use_and_copy_host_pointer(bool bad) {
    attempt_buffer(CL_MEM_COPY_HOST_PTR | (bad ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR), BYTES, host);
}

static void use_and_allocate_host_pointer(bool bad) {
    attempt_buffer(CL_MEM_USE_HOST_PTR | (bad ? CL_MEM_ALLOC_HOST_PTR : 0), BYTES, host);
}

static void host_pointer_missing(bool bad) {
    attempt_buffer(CL_MEM_COPY_HOST_PTR, BYTES, bad ? NULL : host);
}

static void host_pointer_without_flag(bool bad) {
    attempt_buffer(bad ? CL_MEM_READ_WRITE : CL_MEM_USE_HOST_PTR, BYTES, host);
}

static void host_pointer_missing_with_properties(bool bad) {
    const cl_mem_properties none[] = {0};
    void *pointer = bad ? NULL : host;
    ATTEMPT_TO_MAKE(clCreateBufferWithProperties(context, none, CL_MEM_USE_HOST_PTR, BYTES, pointer, &status));
}

static void empty_buffer(bool bad) {
    attempt_buffer(CL_MEM_READ_WRITE, bad ? 0 : 1, NULL);
}

static void buffer_too_large(bool bad) {
    const size_t limit = device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    const size_t size = bad ? limit + 1 : limit;
    mention(limit);
    mention(size);
    attempt_buffer(CL_MEM_READ_WRITE, size, NULL);
}

static void buffer_too_large_then_smaller(bool bad) {
    buffer_too_large(bad);
    plain_buffer();
}

/* For a driver that claims a limit of BYTES, and takes more. */
static void buffer_too_large_but_accepted(bool bad) {
    buffer_in(context, CL_MEM_READ_WRITE, bad ? 2 * BYTES : BYTES);
    plain_buffer();
}

static void buffer_larger_than_its_shared_memory(bool bad) {
    attempt_buffer(CL_MEM_USE_HOST_PTR, bad ? 2 * BYTES : BYTES, shared_memory());
}

static void sub_buffer_past_the_end(bool bad) {
    attempt_sub_buffer(plain_buffer(), 0, PART, bad ? BYTES : BYTES - PART);
}

static void empty_sub_buffer(bool bad) {
    attempt_sub_buffer(plain_buffer(), 0, 0, bad ? 0 : 1);
}

static void misaligned_sub_buffer(bool bad) {
    const size_t alignment = device_number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / CL_CHAR_BIT;
    mention(alignment);
    attempt_sub_buffer(plain_buffer(), 0, bad ? ODD_OFFSET : alignment, PART);
}

static void sub_buffer_of_sub_buffer(bool bad) {
    cl_mem whole = plain_buffer();
    cl_mem part = OWN(new_sub_buffer(whole, 0, 0, PART));
    attempt_sub_buffer(bad ? part : whole, 0, 0, PART);
}

static void sub_buffer_with_more_access(bool bad) {
    attempt_sub_buffer(buffer_with(CL_MEM_READ_ONLY), bad ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY, 0, PART);
}

static void sub_buffer_with_more_host_access(bool bad) {
    cl_mem parent = buffer_with(bad ? CL_MEM_HOST_NO_ACCESS : CL_MEM_READ_WRITE);
    attempt_sub_buffer(parent, CL_MEM_HOST_READ_ONLY, 0, PART);
}

static void sub_buffer_with_host_pointer_flag(bool bad) {
    attempt_sub_buffer(buffer_with(CL_MEM_ALLOC_HOST_PTR), bad ? CL_MEM_ALLOC_HOST_PTR : 0, 0, PART);
}

static void sub_buffer_without_region(bool bad) {
    const cl_buffer_region region = {0, PART};
    const void *info = bad ? NULL : &region;
    ATTEMPT_TO_MAKE(clCreateSubBuffer(plain_buffer(), 0, CL_BUFFER_CREATE_TYPE_REGION, info, &status));
}

static void sub_buffer_of_unknown_type(bool bad) {
    const cl_buffer_region region = {0, PART};
    const cl_buffer_create_type type = bad ? 0 : CL_BUFFER_CREATE_TYPE_REGION;
    ATTEMPT_TO_MAKE(clCreateSubBuffer(plain_buffer(), 0, type, &region, &status));
}

static void CL_CALLBACK ignore_destruction(cl_mem memory, void *user_data) {}

static void destructor_without_function(bool bad) {
    attempt(clSetMemObjectDestructorCallback(plain_buffer(), bad ? NULL : ignore_destruction, NULL));
}

static void null_context(bool bad) {
    ATTEMPT_TO_MAKE(clCreateBuffer(bad ? NULL : context, CL_MEM_READ_WRITE, BYTES, NULL, &status));
}

static const struct scene SCENES[] = {
    SCENE(two_kernel_accesses),
    SCENE(two_host_accesses),
    SCENE(use_and_copy_host_pointer),
    SCENE(use_and_allocate_host_pointer),
    SCENE(host_pointer_missing),
    SCENE(host_pointer_without_flag),
    SCENE(host_pointer_missing_with_properties),
    SCENE(empty_buffer),
    SCENE(buffer_too_large),
    SCENE(buffer_too_large_then_smaller),
    SCENE(buffer_too_large_but_accepted),
    SCENE(buffer_larger_than_its_shared_memory),
    SCENE(sub_buffer_past_the_end),
    SCENE(empty_sub_buffer),
    SCENE(misaligned_sub_buffer),
    SCENE(sub_buffer_of_sub_buffer),
    SCENE(sub_buffer_with_more_access),
    SCENE(sub_buffer_with_more_host_access),
    SCENE(sub_buffer_with_host_pointer_flag),
    SCENE(sub_buffer_without_region),
    SCENE(sub_buffer_of_unknown_type),
    SCENE(destructor_without_function),
    SCENE(null_context),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
