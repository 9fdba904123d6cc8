/* Mistakes with shared virtual memory. */
#include "scene.h"

enum { PART = 1024, ODD_ALIGNMENT = 24, ALIGNMENT = 32, ODD_SIZE = 100 };

static void attempt_allocation(cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    void *shared = clSVMAlloc(context, flags, size, alignment);
    status = shared ? CL_SUCCESS : CL_INVALID_VALUE;
    ATTEMPT_TO_MAKE(shared);
}

static void attempt_map(void *shared, cl_map_flags flags, size_t size) {
    const cl_int result = clEnqueueSVMMap(queue, CL_TRUE, flags, shared, size, NO_EVENTS);
    attempt(result);
    if (result == CL_SUCCESS) {
        OK(clEnqueueSVMUnmap(queue, shared, NO_EVENTS));
    }
}

static cl_int copy(void *to, const void *from, size_t size) {
    return clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, size, NO_EVENTS);
}

static cl_int fill(void *shared, size_t pattern_size, size_t size) {
    return clEnqueueSVMMemFill(queue, shared, host, pattern_size, size, NO_EVENTS);
}

static cl_int migrate(cl_uint count, size_t size, cl_mem_migration_flags flags) {
    const void *shared = shared_memory();
    return clEnqueueSVMMigrateMem(queue, count, &shared, &size, flags, NO_EVENTS);
}

static void empty_allocation(bool bad) {
    attempt_allocation(CL_MEM_READ_WRITE, bad ? 0 : 1, 0);
}

static void allocation_too_large(bool bad) {
    const size_t limit = device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    const size_t size = bad ? limit + 1 : BYTES;
    mention(limit);
    mention(size);
    attempt_allocation(CL_MEM_READ_WRITE, size, 0);
}

static void allocation_with_two_accesses(bool bad) {
    attempt_allocation(CL_MEM_READ_ONLY | (bad ? CL_MEM_WRITE_ONLY : 0), BYTES, 0);
}

static void atomics_without_fine_grain(bool bad) {
    const cl_svm_mem_flags grain = bad ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER;
    attempt_allocation(CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS | grain, BYTES, 0);
}

static void allocation_with_buffer_flag(bool bad) {
    attempt_allocation(CL_MEM_READ_WRITE | (bad ? CL_MEM_ALLOC_HOST_PTR : 0), BYTES, 0);
}

static void alignment_is_no_power_of_two(bool bad) {
    attempt_allocation(CL_MEM_READ_WRITE, BYTES, bad ? ODD_ALIGNMENT : ALIGNMENT);
}

static void free_of_the_middle(bool bad) {
    char *shared = not_null(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
    clSVMFree(context, bad ? shared + PART : shared);
}

static void enqueued_free_of_the_middle(bool bad) {
    char *shared = not_null(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
    void *pointer = bad ? shared + PART : shared;
    attempt(clEnqueueSVMFree(queue, 1, &pointer, NULL, NULL, NO_EVENTS));
}

static void enqueued_free_without_list(bool bad) {
    void *shared = not_null(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
    attempt(clEnqueueSVMFree(queue, 1, bad ? NULL : &shared, NULL, NULL, NO_EVENTS));
}

static void free_in_other_context(bool bad) {
    clSVMFree(other_context_if(bad), not_null(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0)));
}

static void shared_copy_overlaps(bool bad) {
    char *shared = shared_memory();
    attempt(copy(shared + (bad ? PART - 1 : PART), shared, PART));
}

static void shared_copy_past_the_end(bool bad) {
    attempt(copy(host, shared_memory() + PART, bad ? BYTES : BYTES - PART));
}

static void shared_copy_from_null(bool bad) {
    attempt(copy(shared_memory(), bad ? NULL : host, BYTES));
}

static void shared_fill_past_the_end(bool bad) {
    attempt(fill(shared_memory(), 1, bad ? BYTES + 1 : BYTES));
}

static void shared_fill_misaligned(bool bad) {
    attempt(fill(shared_memory() + (bad ? 1 : sizeof(cl_long)), sizeof(cl_long), PART));
}

static void shared_fill_size_is_no_multiple(bool bad) {
    attempt(fill(shared_memory(), sizeof(cl_long), bad ? ODD_SIZE : PART));
}

static void shared_map_past_the_end(bool bad) {
    attempt_map(shared_memory(), CL_MAP_READ, bad ? 2 * BYTES : BYTES);
}

static void empty_shared_map(bool bad) {
    attempt_map(shared_memory(), CL_MAP_READ, bad ? 0 : 1);
}

static void shared_map_of_null(bool bad) {
    attempt_map(bad ? NULL : shared_memory(), CL_MAP_READ, BYTES);
}

static void shared_map_writes_and_invalidates(bool bad) {
    attempt_map(shared_memory(), CL_MAP_WRITE_INVALIDATE_REGION | (bad ? CL_MAP_WRITE : 0), BYTES);
}

static void shared_migration_of_nothing(bool bad) {
    attempt(migrate(bad ? 0 : 1, BYTES, 0));
}

static void shared_migration_past_the_end(bool bad) {
    attempt(migrate(1, bad ? 2 * BYTES : BYTES, 0));
}

static void shared_migration_with_unknown_flag(bool bad) {
    attempt(migrate(1, BYTES, bad ? UNKNOWN_FLAG : CL_MIGRATE_MEM_OBJECT_HOST));
}

static void pointer_list_missing(bool bad) {
    void *shared = shared_memory();
    const void *list = bad ? NULL : &shared;
    attempt(clSetKernelExecInfo(kernel_named("blur"), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, list));
}

static const struct scene SCENES[] = {
    SCENE(empty_allocation),
    SCENE(allocation_too_large),
    SCENE(allocation_with_two_accesses),
    SCENE(atomics_without_fine_grain),
    SCENE(allocation_with_buffer_flag),
    SCENE(alignment_is_no_power_of_two),
    SCENE(free_of_the_middle),
    SCENE(enqueued_free_of_the_middle),
    SCENE(enqueued_free_without_list),
    SCENE(free_in_other_context),
    SCENE(shared_copy_overlaps),
    SCENE(shared_copy_past_the_end),
    SCENE(shared_copy_from_null),
    SCENE(shared_fill_past_the_end),
    SCENE(shared_fill_misaligned),
    SCENE(shared_fill_size_is_no_multiple),
    SCENE(shared_map_past_the_end),
    SCENE(empty_shared_map),
    SCENE(shared_map_of_null),
    SCENE(shared_map_writes_and_invalidates),
    SCENE(shared_migration_of_nothing),
    SCENE(shared_migration_past_the_end),
    SCENE(shared_migration_with_unknown_flag),
    SCENE(pointer_list_missing),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
