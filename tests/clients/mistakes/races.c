/* Commands that touch the same device bytes, with nothing to order them. */
#include "commands.h"

/* Two queues */

static void read_overtakes_write(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_event written;
    write_buffer(queue, buffer, giving(&written));
    OK(clFlush(queue));
    read_buffer(second_queue(), buffer, after_unless(bad, written));
}

static void write_overtakes_read(bool bad) {
    cl_mem buffer = zeroed_buffer();
    read_buffer(queue, buffer, UNLINKED);
    if (!bad) {
        OK(clFinish(queue));
    }
    write_buffer(second_queue(), buffer, UNLINKED);
}

static void writes_share_one_word(bool bad) {
    cl_mem buffer = zeroed_buffer();
    write_range(queue, buffer, 0, PART);
    write_range(second_queue(), buffer, bad ? PART - WORD : PART, PART);
}

static void wrong_queue_is_finished(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_command_queue other = second_queue();
    write_buffer(queue, buffer, UNLINKED);
    OK(clFinish(bad ? other : queue));
    read_buffer(other, buffer, UNLINKED);
}

static void earlier_command_is_awaited(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_event earlier;
    cl_event written;
    write_buffer(queue, zeroed_buffer(), giving(&earlier));
    write_buffer(queue, buffer, giving(&written));
    wait_for(bad ? earlier : written);
    read_buffer(second_queue(), buffer, UNLINKED);
}

static void marker_precedes_the_write(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_event before;
    cl_event behind;
    marker(queue, giving(&before));
    write_buffer(queue, buffer, UNLINKED);
    marker(queue, giving(&behind));
    OK(clFlush(queue));
    read_buffer(second_queue(), buffer, after(bad ? before : behind));
}

static void barrier_holds_only_its_own_queue(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_event passed;
    write_buffer(queue, buffer, UNLINKED);
    barrier(queue, giving(&passed));
    OK(clFlush(queue));
    read_buffer(second_queue(), buffer, after_unless(bad, passed));
}

/* The later read is ordered before the write, which must not hide the earlier one. */
static void one_of_two_readers_is_awaited(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_command_queue other = second_queue();
    cl_event copied;
    copy_buffer(other, buffer, zeroed_buffer(), giving(&copied));
    OK(clFlush(other));
    read_buffer(queue, buffer, UNLINKED);
    write_buffer(queue, buffer, after_unless(bad, copied));
}

static void blocking_write_then_another_queue(bool bad) {
    cl_mem buffer = zeroed_buffer();
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, fresh_page(), NO_EVENTS));
    if (!bad) {
        OK(clFinish(queue));
    }
    read_blocking(second_queue(), buffer, UNLINKED);
}

/* One out-of-order queue */

static void no_barrier(bool bad) {
    cl_command_queue loose = out_of_order_queue();
    cl_mem buffer = zeroed_buffer();
    write_buffer(loose, buffer, UNLINKED);
    if (!bad) {
        barrier(loose, UNLINKED);
    }
    read_buffer(loose, buffer, UNLINKED);
}

static void barrier_lists_another_command(bool bad) {
    cl_command_queue loose = out_of_order_queue();
    cl_mem buffer = zeroed_buffer();
    cl_event written;
    cl_event unrelated;
    write_buffer(loose, buffer, giving(&written));
    write_buffer(loose, zeroed_buffer(), giving(&unrelated));
    barrier(loose, after(bad ? unrelated : written));
    read_buffer(loose, buffer, UNLINKED);
}

static void marker_is_taken_for_a_barrier(bool bad) {
    cl_command_queue loose = out_of_order_queue();
    cl_mem buffer = zeroed_buffer();
    cl_event marked;
    write_buffer(loose, buffer, UNLINKED);
    marker(loose, giving(&marked));
    read_buffer(loose, buffer, after_unless(bad, marked));
}

static void blocking_read_is_taken_for_a_finish(bool bad) {
    cl_command_queue loose = out_of_order_queue();
    cl_mem buffer = zeroed_buffer();
    cl_event written;
    write_buffer(loose, buffer, giving(&written));
    read_blocking(loose, zeroed_buffer(), after_unless(bad, written));
    read_buffer(loose, buffer, UNLINKED);
}

/* Other transfers, and other names for the same bytes */

static void sub_buffer_and_parent(bool bad) {
    cl_mem parent = zeroed_buffer();
    write_range(queue, part_of(parent, PART, PART), 0, PART);
    fill_range(second_queue(), parent, bad ? PART : HALF, HALF);
}

static void sub_buffers_overlap(bool bad) {
    cl_mem parent = zeroed_buffer();
    cl_mem left = part_of(parent, 0, HALF);
    cl_mem right = part_of(parent, bad ? PART : HALF, HALF);
    write_range(queue, left, 0, HALF);
    write_range(second_queue(), right, 0, HALF);
}

/* In both twins each rectangle's rows lie between the other's. */
static void rectangles_overlap(bool bad) {
    const size_t width = ROW_BYTES / 2;
    cl_mem buffer = zeroed_buffer();
    write_columns(queue, buffer, 0, width, fresh_page());
    write_columns(second_queue(), buffer, bad ? width - WORD : width, width, fresh_page());
}

static void fill_hits_source_of_copy(bool bad) {
    cl_mem source = zeroed_buffer();
    OK(clEnqueueCopyBuffer(queue, source, zeroed_buffer(), PART, 0, PART, NO_EVENTS));
    fill_range(second_queue(), source, bad ? PART : 0, PART);
}

static void read_of_target_of_copy(bool bad) {
    cl_mem source = zeroed_buffer();
    cl_mem target = zeroed_buffer();
    copy_buffer(queue, source, target, UNLINKED);
    read_buffer(second_queue(), bad ? target : source, UNLINKED);
}

static void image_regions_overlap(bool bad) {
    const size_t width = WIDTH / 2;
    cl_mem image = zeroed_image();
    write_image_columns(queue, image, 0, width);
    write_image_columns(second_queue(), image, bad ? width - 1 : width, width);
}

static void read_overtakes_copy_to_image(bool bad) {
    cl_mem image = zeroed_image();
    cl_event copied;
    OK(clEnqueueCopyBufferToImage(queue, zeroed_buffer(), image, 0, ORIGIN, WHOLE_IMAGE, 0, NULL, &copied));
    OWN(copied);
    OK(clFlush(queue));
    read_image(second_queue(), image, after_unless(bad, copied));
}

static void image_and_its_buffer(bool bad) {
    const size_t row[] = {BYTES / PIXEL_BYTES, 1, 1};
    cl_mem buffer = zeroed_buffer();
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
        .image_width = row[0],
        .buffer = buffer,
    };
    cl_mem image = image_of(shape, CL_MEM_READ_WRITE);
    write_buffer(queue, buffer, UNLINKED);
    if (!bad) {
        OK(clFinish(queue));
    }
    OK(clEnqueueReadImage(second_queue(), image, CL_TRUE, ORIGIN, row, 0, 0, fresh_page(), NO_EVENTS));
}

static void copy_overtakes_fill_of_shared_memory(bool bad) {
    char *shared = zeroed_shared_memory();
    fill_shared(queue, shared, HALF, UNLINKED);
    const char *source = shared + (bad ? PART : HALF);
    OK(clEnqueueSVMMemcpy(second_queue(), CL_TRUE, fresh_page(), source, HALF, NO_EVENTS));
}

/* Launches */

static void read_overtakes_launch(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_event produced;
    run(queue, producer_of(buffer), giving(&produced));
    OK(clFlush(queue));
    read_blocking(second_queue(), buffer, after_unless(bad, produced));
}

static void launch_overtakes_launch(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_kernel producer = producer_of(buffer);
    cl_kernel consumer = consumer_of(buffer);
    cl_command_queue loose = out_of_order_queue();
    cl_event produced;
    run(loose, producer, giving(&produced));
    run(loose, consumer, after_unless(bad, produced));
}

/* Both kernels only read, but only one says so. */
static void pointer_is_not_const(bool bad) {
    cl_mem buffer = zeroed_buffer();
    run(queue, kernel_on(BUFFER_KERNELS, bad ? "peek" : "consume", buffer), UNLINKED);
    read_buffer(second_queue(), buffer, UNLINKED);
}

static void buffer_is_not_read_only(bool bad) {
    cl_mem buffer = OWN(new_zeroed_buffer(bad ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY));
    run(queue, kernel_on(BUFFER_KERNELS, "peek", buffer), UNLINKED);
    read_buffer(second_queue(), buffer, UNLINKED);
}

static void write_hits_const_argument(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_event consumed;
    run(queue, consumer_of(buffer), giving(&consumed));
    OK(clFlush(queue));
    write_buffer(second_queue(), buffer, after_unless(bad, consumed));
}

static void image_argument_is_written(bool bad) {
    cl_mem image = zeroed_image();
    run(queue, kernel_on(IMAGE_KERNELS, bad ? "draw" : "measure", image), UNLINKED);
    read_image(second_queue(), image, UNLINKED);
}

static void fill_hits_shared_argument(bool bad) {
    char *shared = zeroed_shared_memory();
    cl_event produced;
    run(queue, producer_of_shared(shared), giving(&produced));
    OK(clFlush(queue));
    fill_shared(second_queue(), shared, BYTES, after_unless(bad, produced));
}

/* User events, with which the host decides the order after both commands are enqueued */

static void gate_opens_before_the_write_is_complete(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_event gate = user_event();
    read_buffer(second_queue(), buffer, after(gate));
    write_buffer(queue, buffer, UNLINKED);
    if (!bad) {
        OK(clFinish(queue));
    }
    complete(gate);
}

static void two_gates_open_together(bool bad) {
    cl_mem buffer = zeroed_buffer();
    cl_event first = user_event();
    cl_event second = user_event();
    write_buffer(queue, buffer, after(first));
    read_buffer(second_queue(), buffer, after(second));
    complete(first);
    if (!bad) {
        OK(clFinish(queue));
    }
    complete(second);
}

static const struct scene SCENES[] = {
    SCENE(read_overtakes_write),
    SCENE(write_overtakes_read),
    SCENE(writes_share_one_word),
    SCENE(wrong_queue_is_finished),
    SCENE(earlier_command_is_awaited),
    SCENE(marker_precedes_the_write),
    SCENE(barrier_holds_only_its_own_queue),
    SCENE(one_of_two_readers_is_awaited),
    SCENE(blocking_write_then_another_queue),
    SCENE(no_barrier),
    SCENE(barrier_lists_another_command),
    SCENE(marker_is_taken_for_a_barrier),
    SCENE(blocking_read_is_taken_for_a_finish),
    SCENE(sub_buffer_and_parent),
    SCENE(sub_buffers_overlap),
    SCENE(rectangles_overlap),
    SCENE(fill_hits_source_of_copy),
    SCENE(read_of_target_of_copy),
    SCENE(image_regions_overlap),
    SCENE(read_overtakes_copy_to_image),
    SCENE(image_and_its_buffer),
    SCENE(copy_overtakes_fill_of_shared_memory),
    SCENE(read_overtakes_launch),
    SCENE(launch_overtakes_launch),
    SCENE(pointer_is_not_const),
    SCENE(buffer_is_not_read_only),
    SCENE(write_hits_const_argument),
    SCENE(image_argument_is_written),
    SCENE(fill_hits_shared_argument),
    SCENE(gate_opens_before_the_write_is_complete),
    SCENE(two_gates_open_together),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
