/* Mistakes with mapped memory. */
#include "commands.h"

/* The good twin unmaps before the command, and the bad twin after it. */
static void unmap_if(bool now, cl_mem memory, void *view) {
    if (now) {
        unmap(queue, memory, view, UNLINKED);
    }
}

static char *map_all(cl_mem buffer, cl_map_flags flags) {
    return map_blocking(queue, buffer, flags, 0, BYTES);
}

static char *map_image(cl_mem image, cl_map_flags flags) {
    size_t pitch;
    return not_null(
        clEnqueueMapImage(queue, image, CL_TRUE, flags, ORIGIN, WHOLE_IMAGE, &pitch, NULL, NO_EVENTS, NULL));
}

static void map_shared(void *shared, cl_map_flags flags, size_t size) {
    OK(clEnqueueSVMMap(queue, CL_TRUE, flags, shared, size, NO_EVENTS));
}

static void unmap_shared_if(bool now, void *shared) {
    if (now) {
        OK(clEnqueueSVMUnmap(queue, shared, NO_EVENTS));
    }
}

/* Commands under a mapping */

static void write_under_read_map(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_all(buffer, CL_MAP_READ);
    unmap_if(!bad, buffer, view);
    write_buffer(queue, buffer, UNLINKED);
    unmap_if(bad, buffer, view);
}

static void read_under_write_map(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_all(buffer, bad ? CL_MAP_WRITE : CL_MAP_READ);
    read_blocking(queue, buffer, UNLINKED);
    unmap(queue, buffer, view, UNLINKED);
}

static void copy_under_invalidating_map(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_all(buffer, CL_MAP_WRITE_INVALIDATE_REGION);
    memset(view, 1, BYTES);
    unmap_if(!bad, buffer, view);
    copy_buffer(queue, buffer, zeroed_buffer(), UNLINKED);
    unmap_if(bad, buffer, view);
}

static void fill_reaches_into_map(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_blocking(queue, buffer, CL_MAP_WRITE, PART, PART);
    fill_range(queue, buffer, 0, bad ? PART + WORD : PART);
    unmap(queue, buffer, view, UNLINKED);
}

static void sub_buffer_written_under_map_of_parent(bool bad) {
    cl_mem parent = zeroed_buffer();
    cl_mem part = part_of(parent, bad ? PART : HALF, PART);
    char *view = map_blocking(queue, parent, CL_MAP_READ, 0, HALF);
    write_range(queue, part, 0, PART);
    unmap(queue, parent, view, UNLINKED);
}

/* A driver may give both maps the same address. */
static void mapped_twice_and_unmapped_once(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *first = map_all(buffer, CL_MAP_READ);
    char *second = map_all(buffer, CL_MAP_READ);
    unmap(queue, buffer, first, UNLINKED);
    unmap_if(!bad, buffer, second);
    write_buffer(queue, buffer, UNLINKED);
    unmap_if(bad, buffer, second);
}

static void launch_writes_under_read_map(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_all(buffer, CL_MAP_READ);
    unmap_if(!bad, buffer, view);
    run(queue, producer_of(buffer), UNLINKED);
    unmap_if(bad, buffer, view);
}

static void launch_reads_under_write_map(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_all(buffer, bad ? CL_MAP_WRITE : CL_MAP_READ);
    run(queue, consumer_of(buffer), UNLINKED);
    unmap(queue, buffer, view, UNLINKED);
}

static void image_written_under_map(bool bad) {
    cl_mem image = zeroed_image();
    char *view = map_image(image, CL_MAP_READ);
    unmap_if(!bad, image, view);
    write_image_columns(queue, image, 0, WIDTH);
    unmap_if(bad, image, view);
}

static void shared_memory_filled_under_map(bool bad) {
    char *shared = zeroed_shared_memory();
    map_shared(shared, CL_MAP_READ, HALF);
    fill_shared(queue, shared + (bad ? PART : HALF), PART, UNLINKED);
    unmap_shared_if(true, shared);
}

static void launch_under_map_of_shared_memory(bool bad) {
    char *shared = zeroed_shared_memory();
    map_shared(shared, CL_MAP_WRITE, BYTES);
    unmap_shared_if(!bad, shared);
    run(queue, producer_of_shared(shared), UNLINKED);
    unmap_shared_if(bad, shared);
}

/* Two mappings */

/* A driver may refuse the second one. */
static void attempt_second_map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) {
    void *view = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS, &status);
    attempt(status);
    unmap_if(view != NULL, buffer, view);
}

static void write_maps_overlap(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_blocking(queue, buffer, CL_MAP_WRITE, 0, HALF);
    attempt_second_map(buffer, CL_MAP_WRITE, bad ? PART : HALF, HALF);
    unmap(queue, buffer, view, UNLINKED);
}

static void write_map_inside_read_map(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_all(buffer, CL_MAP_READ);
    attempt_second_map(buffer, bad ? CL_MAP_WRITE : CL_MAP_READ, PART, PART);
    unmap(queue, buffer, view, UNLINKED);
}

static void maps_of_sub_buffer_and_parent_overlap(bool bad) {
    cl_mem parent = zeroed_buffer();
    cl_mem part = part_of(parent, bad ? PART : HALF, PART);
    char *view = map_blocking(queue, parent, CL_MAP_WRITE, 0, HALF);
    attempt_second_map(part, CL_MAP_WRITE, 0, PART);
    unmap(queue, parent, view, UNLINKED);
}

/* The end of a mapping */

static void unmapped_twice(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_all(buffer, CL_MAP_READ);
    unmap_if(bad, buffer, view);
    OK(clFinish(queue));
    attempt(clEnqueueUnmapMemObject(queue, buffer, view, NO_EVENTS));
}

static void unmap_of_advanced_pointer(bool bad) {
    cl_mem buffer = zeroed_buffer();
    char *view = map_all(buffer, CL_MAP_READ);
    attempt(clEnqueueUnmapMemObject(queue, buffer, bad ? view + WORD : view, NO_EVENTS));
    unmap_if(bad, buffer, view);
}

static void unmap_from_another_buffer(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_mem other = zeroed_buffer();
    char *view = map_all(buffer, CL_MAP_READ);
    attempt(clEnqueueUnmapMemObject(queue, bad ? other : buffer, view, NO_EVENTS));
    unmap_if(bad, buffer, view);
}

static void unmap_of_shared_memory_never_mapped(bool bad) {
    char *shared = zeroed_shared_memory();
    if (!bad) {
        map_shared(shared, CL_MAP_READ, BYTES);
    }
    attempt(clEnqueueSVMUnmap(queue, shared, NO_EVENTS));
}

static void buffer_released_while_mapped(bool bad) {
    cl_mem buffer = new_zeroed_buffer(CL_MEM_READ_WRITE);
    unmap_if(!bad, buffer, map_all(buffer, CL_MAP_WRITE));
    OK(clReleaseMemObject(buffer));
}

static void image_released_while_mapped(bool bad) {
    cl_mem image = new_zeroed_image();
    unmap_if(!bad, image, map_image(image, CL_MAP_READ));
    OK(clReleaseMemObject(image));
}

static const struct scene SCENES[] = {
    SCENE(write_under_read_map),
    SCENE(read_under_write_map),
    SCENE(copy_under_invalidating_map),
    SCENE(fill_reaches_into_map),
    SCENE(sub_buffer_written_under_map_of_parent),
    SCENE(mapped_twice_and_unmapped_once),
    SCENE(launch_writes_under_read_map),
    SCENE(launch_reads_under_write_map),
    SCENE(image_written_under_map),
    SCENE(shared_memory_filled_under_map),
    SCENE(launch_under_map_of_shared_memory),
    SCENE(write_maps_overlap),
    SCENE(write_map_inside_read_map),
    SCENE(maps_of_sub_buffer_and_parent_overlap),
    SCENE(unmapped_twice),
    SCENE(unmap_of_advanced_pointer),
    SCENE(unmap_from_another_buffer),
    SCENE(unmap_of_shared_memory_never_mapped),
    SCENE(buffer_released_while_mapped),
    SCENE(image_released_while_mapped),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
