/* Mistakes in reading, writing, copying, filling, mapping and migrating buffers. */
#include "scene.h"

enum { OFFSET = 100, PART = 1024, ROW = 64, ROWS = 10, NARROW_PITCH = 48, LARGEST_PATTERN = 128 };

static const size_t RECTANGLE[] = {ROW, ROWS, 1};

static cl_int read_range(cl_mem buffer, size_t offset, size_t size) {
    return clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, host, NO_EVENTS);
}

static cl_int write_range(cl_mem buffer, size_t offset, size_t size) {
    return clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, host, NO_EVENTS);
}

static cl_int read_rectangle(const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch) {
    return clEnqueueReadBufferRect(queue, plain_buffer(), CL_TRUE, origin, ORIGIN, region, row_pitch,
                                   slice_pitch, 0, 0, host, NO_EVENTS);
}

static cl_int write_rectangle(cl_mem buffer, size_t host_row_pitch) {
    return clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, ORIGIN, ORIGIN, RECTANGLE, 0, 0, host_row_pitch, 0,
                                    host, NO_EVENTS);
}

static cl_int copy_rectangle(cl_mem from, cl_mem to, const size_t *to_origin, size_t pitch) {
    return clEnqueueCopyBufferRect(queue, from, to, ORIGIN, to_origin, RECTANGLE, pitch, 0, pitch, 0,
                                   NO_EVENTS);
}

static cl_int fill(size_t pattern_size, size_t offset, size_t size) {
    return clEnqueueFillBuffer(queue, plain_buffer(), host, pattern_size, offset, size, NO_EVENTS);
}

static void attempt_map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) {
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS, &status);
    attempt(status);
    if (mapped) {
        OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    }
}

static void read_past_the_end(bool bad) {
    attempt(read_range(plain_buffer(), OFFSET, bad ? BYTES : BYTES - OFFSET));
}

static void write_past_the_end(bool bad) {
    attempt(write_range(plain_buffer(), 0, bad ? BYTES + 1 : BYTES));
}

static void range_wraps_around(bool bad) {
    attempt(read_range(plain_buffer(), bad ? -1 : 0, OFFSET));
}

static void read_past_sub_buffer(bool bad) {
    cl_mem part = OWN(new_sub_buffer(plain_buffer(), 0, PART, PART));
    attempt(read_range(part, 0, bad ? 2 * PART : PART));
}

static void read_into_null(bool bad) {
    attempt(clEnqueueReadBuffer(queue, plain_buffer(), CL_TRUE, 0, BYTES, bad ? NULL : host, NO_EVENTS));
}

static void read_of_null_buffer(bool bad) {
    attempt(read_all(bad ? NULL : plain_buffer()));
}

static void read_from_other_context(bool bad) {
    attempt(read_all(buffer_in(other_context_if(bad), CL_MEM_READ_WRITE, BYTES)));
}

static void read_without_host_access(bool bad) {
    attempt(read_all(buffer_with(bad ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY)));
}

static void write_without_host_access(bool bad) {
    attempt(write_range(buffer_with(bad ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY), 0, BYTES));
}

static void read_without_inherited_host_access(bool bad) {
    cl_mem parent = buffer_with(bad ? CL_MEM_HOST_NO_ACCESS : CL_MEM_HOST_READ_ONLY);
    attempt(read_range(OWN(new_sub_buffer(parent, 0, 0, PART)), 0, PART));
}

/* The good twin's last row ends with the buffer, short of a whole pitch. */
static void rectangle_past_the_end(bool bad) {
    const size_t pitch = 2 * ROW;
    const size_t origin[] = {bad ? ROW + 1 : ROW, BYTES / pitch - ROWS, 0};
    attempt(read_rectangle(origin, RECTANGLE, pitch, 0));
}

static void rectangle_of_depth_zero(bool bad) {
    const size_t region[] = {ROW, ROWS, bad ? 0 : 1};
    attempt(read_rectangle(ORIGIN, region, 0, 0));
}

static void rectangle_without_region(bool bad) {
    attempt(read_rectangle(ORIGIN, bad ? NULL : RECTANGLE, 0, 0));
}

static void row_pitch_too_small(bool bad) {
    attempt(read_rectangle(ORIGIN, RECTANGLE, bad ? NARROW_PITCH : ROW, 0));
}

static void slice_pitch_too_small(bool bad) {
    attempt(read_rectangle(ORIGIN, RECTANGLE, ROW, ROW * (bad ? ROWS - 1 : ROWS)));
}

static void slice_pitch_is_no_multiple(bool bad) {
    attempt(read_rectangle(ORIGIN, RECTANGLE, ROW, ROW * ROWS + (bad ? 1 : ROW)));
}

static void host_row_pitch_too_small(bool bad) {
    attempt(write_rectangle(plain_buffer(), bad ? NARROW_PITCH : ROW));
}

static void rectangle_without_host_access(bool bad) {
    attempt(write_rectangle(buffer_with(bad ? CL_MEM_HOST_NO_ACCESS : CL_MEM_HOST_WRITE_ONLY), 0));
}

static void copy_past_the_source(bool bad) {
    cl_mem from = buffer_in(context, CL_MEM_READ_WRITE, PART);
    attempt(clEnqueueCopyBuffer(queue, from, plain_buffer(), 0, 0, bad ? BYTES : PART, NO_EVENTS));
}

static void copy_past_the_destination(bool bad) {
    cl_mem from = plain_buffer();
    attempt(clEnqueueCopyBuffer(queue, from, plain_buffer(), 0, bad ? OFFSET : 0, BYTES, NO_EVENTS));
}

static void copy_to_other_context(bool bad) {
    cl_mem from = plain_buffer();
    cl_mem to = buffer_in(other_context_if(bad), CL_MEM_READ_WRITE, BYTES);
    attempt(clEnqueueCopyBuffer(queue, from, to, 0, 0, BYTES, NO_EVENTS));
}

static void copy_overlaps(bool bad) {
    cl_mem buffer = plain_buffer();
    attempt(clEnqueueCopyBuffer(queue, buffer, buffer, 0, bad ? PART - 1 : PART, PART, NO_EVENTS));
}

static void copy_between_sub_buffers_overlaps(bool bad) {
    cl_mem parent = plain_buffer();
    cl_mem from = OWN(new_sub_buffer(parent, 0, 0, 2 * PART));
    cl_mem to = OWN(new_sub_buffer(parent, 0, bad ? PART : 2 * PART, 2 * PART));
    attempt(clEnqueueCopyBuffer(queue, from, to, 0, 0, 2 * PART, NO_EVENTS));
}

/* The good twin's rows interleave with the source's. */
static void rectangle_copy_overlaps(bool bad) {
    cl_mem buffer = plain_buffer();
    const size_t beside[] = {bad ? ROW - 1 : ROW, 0, 0};
    attempt(copy_rectangle(buffer, buffer, beside, 2 * ROW));
}

static void rectangle_copy_past_the_end(bool bad) {
    cl_mem from = plain_buffer();
    const size_t origin[] = {0, bad ? BYTES / ROW : 0, 0};
    attempt(copy_rectangle(from, plain_buffer(), origin, ROW));
}

static void rectangle_copy_within_buffer_changes_pitch(bool bad) {
    cl_mem buffer = plain_buffer();
    const size_t below[] = {0, ROWS, 0};
    const size_t pitch = bad ? 2 * ROW : ROW;
    attempt(clEnqueueCopyBufferRect(queue, buffer, buffer, ORIGIN, below, RECTANGLE, ROW, 0, pitch, 0,
                                    NO_EVENTS));
}

static void fill_past_the_end(bool bad) {
    attempt(fill(sizeof(cl_int), bad ? OFFSET : 0, BYTES));
}

static void pattern_of_three_floats(bool bad) {
    attempt(fill(bad ? sizeof(cl_float[3]) : sizeof(cl_float3), 0, NARROW_PITCH));
}

static void pattern_too_large(bool bad) {
    attempt(fill(bad ? 2 * LARGEST_PATTERN : LARGEST_PATTERN, 0, BYTES));
}

static void empty_pattern(bool bad) {
    attempt(fill(bad ? 0 : 1, 0, BYTES));
}

static void fill_offset_is_no_multiple(bool bad) {
    attempt(fill(sizeof(cl_long), bad ? OFFSET : ROW, PART));
}

static void fill_size_is_no_multiple(bool bad) {
    attempt(fill(sizeof(cl_long), 0, bad ? OFFSET : ROW));
}

static void fill_without_pattern(bool bad) {
    attempt(clEnqueueFillBuffer(queue, plain_buffer(), bad ? NULL : host, 1, 0, BYTES, NO_EVENTS));
}

static void map_past_the_end(bool bad) {
    attempt_map(plain_buffer(), CL_MAP_READ, bad ? OFFSET : 0, BYTES);
}

static void empty_map(bool bad) {
    attempt_map(plain_buffer(), CL_MAP_READ, 0, bad ? 0 : 1);
}

static void map_reads_and_invalidates(bool bad) {
    attempt_map(plain_buffer(), CL_MAP_WRITE_INVALIDATE_REGION | (bad ? CL_MAP_READ : 0), 0, BYTES);
}

static void map_without_host_access(bool bad) {
    attempt_map(buffer_with(CL_MEM_HOST_READ_ONLY), bad ? CL_MAP_WRITE : CL_MAP_READ, 0, BYTES);
}

static void migration_of_nothing(bool bad) {
    cl_mem buffer = plain_buffer();
    attempt(clEnqueueMigrateMemObjects(queue, bad ? 0 : 1, &buffer, 0, NO_EVENTS));
}

static void migration_with_unknown_flag(bool bad) {
    cl_mem buffer = plain_buffer();
    const cl_mem_migration_flags flags = bad ? UNKNOWN_FLAG : CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    attempt(clEnqueueMigrateMemObjects(queue, 1, &buffer, flags, NO_EVENTS));
}

static void migration_from_other_context(bool bad) {
    cl_mem buffer = buffer_in(other_context_if(bad), CL_MEM_READ_WRITE, BYTES);
    attempt(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, NO_EVENTS));
}

static const struct scene SCENES[] = {
    SCENE(read_past_the_end),
    SCENE(write_past_the_end),
    SCENE(range_wraps_around),
    SCENE(read_past_sub_buffer),
    SCENE(read_into_null),
    SCENE(read_of_null_buffer),
    SCENE(read_from_other_context),
    SCENE(read_without_host_access),
    SCENE(write_without_host_access),
    SCENE(read_without_inherited_host_access),
    SCENE(rectangle_past_the_end),
    SCENE(rectangle_of_depth_zero),
    SCENE(rectangle_without_region),
    SCENE(row_pitch_too_small),
    SCENE(slice_pitch_too_small),
    SCENE(slice_pitch_is_no_multiple),
    SCENE(host_row_pitch_too_small),
    SCENE(rectangle_without_host_access),
    SCENE(copy_past_the_source),
    SCENE(copy_past_the_destination),
    SCENE(copy_to_other_context),
    SCENE(copy_overlaps),
    SCENE(copy_between_sub_buffers_overlaps),
    SCENE(rectangle_copy_overlaps),
    SCENE(rectangle_copy_past_the_end),
    SCENE(rectangle_copy_within_buffer_changes_pitch),
    SCENE(fill_past_the_end),
    SCENE(pattern_of_three_floats),
    SCENE(pattern_too_large),
    SCENE(empty_pattern),
    SCENE(fill_offset_is_no_multiple),
    SCENE(fill_size_is_no_multiple),
    SCENE(fill_without_pattern),
    SCENE(map_past_the_end),
    SCENE(empty_map),
    SCENE(map_reads_and_invalidates),
    SCENE(map_without_host_access),
    SCENE(migration_of_nothing),
    SCENE(migration_with_unknown_flag),
    SCENE(migration_from_other_context),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
