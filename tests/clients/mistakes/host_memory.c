/* Mistakes with the host memory of transfers that do not block. */
#include "commands.h"

enum { FENCED_PAGES = 3 };

static void finish_unless(bool bad) {
    if (!bad) {
        OK(clFinish(queue));
    }
}

/* The source of a write */

static void source_changed(bool bad) {
    char *source = fresh_page();
    write_from(queue, plain_buffer(), source, UNLINKED);
    finish_unless(bad);
    source[BYTES - 1] = 1;
    OK(clFinish(queue));
}

static void source_refilled_for_the_next_write(bool bad) {
    char *source = fresh_page();
    cl_event written;
    write_from(queue, plain_buffer(), source, giving(&written));
    OK(bad ? clFlush(queue) : clWaitForEvents(1, &written));
    memset(source, 1, BYTES);
    write_from(queue, plain_buffer(), source, UNLINKED);
    wait_for(written);
}

static void source_changed_before_a_blocking_read(bool bad) {
    cl_mem buffer = plain_buffer();
    char *source = fresh_page();
    write_from(queue, buffer, source, UNLINKED);
    source[0] = bad;
    read_blocking(queue, buffer, UNLINKED);
    source[0] = PATTERN;
}

/* The driver has the right bytes, but only by luck. */
static void source_changed_after_the_driver_took_it(bool bad) {
    char *source = fresh_page();
    write_from(queue, plain_buffer(), source, UNLINKED);
    let_run_unobserved(queue);
    finish_unless(bad);
    source[PART] = 1;
}

static void source_changed_after_an_unrelated_map(bool bad) {
    cl_command_queue other = second_queue();
    cl_mem staging = zeroed_buffer();
    char *source = fresh_page();
    write_from(queue, plain_buffer(), source, UNLINKED);
    unmap(other, staging, map_blocking(other, staging, CL_MAP_WRITE, 0, BYTES), UNLINKED);
    finish_unless(bad);
    source[0] = 1;
}

static void write_local_array(cl_mem buffer, cl_bool blocking, char value) {
    char local[BYTES];
    memset(local, value, sizeof local);
    OK(clEnqueueWriteBuffer(queue, buffer, blocking, 0, sizeof local, local, NO_EVENTS));
}

static void source_goes_out_of_scope(bool bad) {
    cl_mem buffer = plain_buffer();
    write_local_array(buffer, !bad, 1);
    write_local_array(buffer, CL_TRUE, PATTERN);
}

/* The good twin changes a byte between two rows. */
static void source_of_rectangle_changed(bool bad) {
    const size_t width = ROW_BYTES / 2;
    char *source = fresh_page();
    write_columns(queue, zeroed_buffer(), 0, width, source);
    source[ROW_BYTES + (bad ? width - 1 : width)] = 1;
}

static void source_of_image_changed(bool bad) {
    const size_t size = WIDTH * HEIGHT * PIXEL_BYTES;
    char *source = fresh_page();
    OK(clEnqueueWriteImage(queue, plain_image(), CL_FALSE, ORIGIN, WHOLE_IMAGE, 0, 0, source, NO_EVENTS));
    source[bad ? size - 1 : size] = 1;
}

static void source_of_shared_copy_changed(bool bad) {
    char *source = fresh_page();
    OK(clEnqueueSVMMemcpy(queue, CL_FALSE, shared_memory(), source, BYTES, NO_EVENTS));
    finish_unless(bad);
    source[0] = 1;
}

static void source_of_gated_write_changed(bool bad) {
    char *source = fresh_page();
    cl_event gate = user_event();
    write_from(queue, plain_buffer(), source, after(gate));
    complete(gate);
    finish_unless(bad);
    source[0] = 1;
}

/* Its neighbours stay mapped, so that the hole is too small for a later mapping to fill. */
static char *fenced_page(void) {
    char *pages = mmap(NULL, FENCED_PAGES * BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED);
    return pages + BYTES;
}

/* The driver would crash if it had yet to read the source. */
static void source_unmapped(bool bad) {
    char *source = fenced_page();
    write_from(queue, plain_buffer(), source, UNLINKED);
    let_run_unobserved(queue);
    finish_unless(bad);
    REQUIRE(munmap(source, BYTES) == 0);
}

/* As an allocator does that keeps the addresses of what is freed. */
static void source_made_unreadable(bool bad) {
    char *source = fenced_page();
    write_from(queue, plain_buffer(), source, UNLINKED);
    let_run_unobserved(queue);
    finish_unless(bad);
    REQUIRE(mprotect(source, BYTES, PROT_NONE) == 0);
}

/* The target of a read. Nothing finishes these scenes' own queues. */

static void read_is_only_flushed(bool bad) {
    cl_command_queue other = queue_with(context, 0);
    cl_event read;
    read_buffer(other, zeroed_buffer(), giving(&read));
    let_run_unobserved(other);
    if (!bad) {
        wait_for(read);
    }
}

static void only_the_first_read_is_awaited(bool bad) {
    cl_command_queue other = queue_with(context, 0);
    cl_mem buffer = zeroed_buffer();
    cl_event first;
    cl_event second;
    read_buffer(other, buffer, giving(&first));
    read_buffer(other, buffer, giving(&second));
    let_run_unobserved(other);
    wait_for(bad ? first : second);
}

/* Two commands on the same host bytes. All bytes are zeros, so no source changes. */

static void reads_share_a_target(bool bad) {
    char *target = fresh_page();
    char *next = target + (bad ? HALF - 1 : HALF);
    OK(clEnqueueReadBuffer(queue, zeroed_buffer(), CL_FALSE, 0, HALF, target, NO_EVENTS));
    OK(clEnqueueReadBuffer(second_queue(), zeroed_buffer(), CL_FALSE, 0, HALF, next, NO_EVENTS));
}

static void write_overtakes_the_read_that_feeds_it(bool bad) {
    char *staging = fresh_page();
    cl_event read;
    read_into(queue, zeroed_buffer(), staging, giving(&read));
    OK(clFlush(queue));
    write_from(second_queue(), plain_buffer(), staging, after_unless(bad, read));
}

static void read_lands_on_source_of_write(bool bad) {
    cl_command_queue loose = out_of_order_queue();
    char *staging = fresh_page();
    write_from(loose, plain_buffer(), staging, UNLINKED);
    if (!bad) {
        barrier(loose, UNLINKED);
    }
    read_into(loose, zeroed_buffer(), staging, UNLINKED);
}

static const struct scene SCENES[] = {
    SCENE(source_changed),
    SCENE(source_refilled_for_the_next_write),
    SCENE(source_changed_before_a_blocking_read),
    SCENE(source_changed_after_the_driver_took_it),
    SCENE(source_changed_after_an_unrelated_map),
    SCENE(source_goes_out_of_scope),
    SCENE(source_of_rectangle_changed),
    SCENE(source_of_image_changed),
    SCENE(source_of_shared_copy_changed),
    SCENE(source_of_gated_write_changed),
    SCENE(source_unmapped),
    SCENE(source_made_unreadable),
    SCENE(read_is_only_flushed),
    SCENE(only_the_first_read_is_awaited),
    SCENE(reads_share_a_target),
    SCENE(write_overtakes_the_read_that_feeds_it),
    SCENE(read_lands_on_source_of_write),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
