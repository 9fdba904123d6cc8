/* Mistakes with images. */
#include "scene.h"

enum { ROW_BYTES = WIDTH * PIXEL_BYTES, IMAGE_BYTES = ROW_BYTES * HEIGHT, LAYERS = 3 };

static const size_t WHOLE[] = {WIDTH, HEIGHT, 1};

static void attempt_image(cl_mem_flags flags, cl_image_desc shape, void *pointer) {
    ATTEMPT_TO_MAKE(clCreateImage(context, flags, &RGBA, &shape, pointer, &status));
}

static void attempt_format(cl_channel_order order, cl_channel_type type) {
    const cl_image_format format = {order, type};
    const cl_image_desc shape = flat();
    ATTEMPT_TO_MAKE(clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, &status));
}

static cl_image_desc view_of(cl_mem buffer, size_t width) {
    return (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = width, .buffer = buffer};
}

static cl_image_desc stack_of(size_t layers) {
    cl_image_desc shape = flat();
    shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
    shape.image_array_size = layers;
    return shape;
}

static cl_int read_image(cl_mem image, const size_t *origin, const size_t *region) {
    return clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, host, NO_EVENTS);
}

static cl_int write_image(cl_mem image, size_t row_pitch, size_t slice_pitch) {
    return clEnqueueWriteImage(queue, image, CL_TRUE, ORIGIN, WHOLE, row_pitch, slice_pitch, host, NO_EVENTS);
}

static void attempt_map(cl_mem image, const size_t *region, size_t *row_pitch, size_t *slice_pitch) {
    void *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, ORIGIN, region, row_pitch, slice_pitch,
                                     NO_EVENTS, &status);
    attempt(status);
    if (mapped) {
        OK(clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS));
    }
}

static void image_with_two_accesses(bool bad) {
    attempt_image(CL_MEM_READ_ONLY | (bad ? CL_MEM_WRITE_ONLY : 0), flat(), NULL);
}

static void image_without_host_pointer(bool bad) {
    attempt_image(CL_MEM_COPY_HOST_PTR, flat(), bad ? NULL : host);
}

static void order_and_type_disagree(bool bad) {
    attempt_format(CL_RGBA, bad ? CL_UNORM_SHORT_565 : CL_UNORM_INT16);
}

static void order_and_type_swapped(bool bad) {
    attempt_format(bad ? CL_FLOAT : CL_RGBA, bad ? CL_RGBA : CL_FLOAT);
}

static void unsupported_format(bool bad) {
    attempt_format(bad ? CL_RGx : CL_RGBA, CL_FLOAT);
}

static void null_format(bool bad) {
    const cl_image_desc shape = flat();
    ATTEMPT_TO_MAKE(clCreateImage(context, 0, bad ? NULL : &RGBA, &shape, NULL, &status));
}

static void null_descriptor(bool bad) {
    const cl_image_desc shape = flat();
    ATTEMPT_TO_MAKE(clCreateImage(context, 0, &RGBA, bad ? NULL : &shape, NULL, &status));
}

static void descriptor_of_no_image_type(bool bad) {
    cl_image_desc shape = flat();
    shape.image_type = bad ? CL_MEM_OBJECT_BUFFER : CL_MEM_OBJECT_IMAGE2D;
    attempt_image(0, shape, NULL);
}

static void image_of_height_zero(bool bad) {
    cl_image_desc shape = flat();
    shape.image_height = bad ? 0 : 1;
    attempt_image(0, shape, NULL);
}

static void array_of_no_images(bool bad) {
    attempt_image(0, stack_of(bad ? 0 : 1), NULL);
}

static void image_with_samples(bool bad) {
    cl_image_desc shape = flat();
    shape.num_samples = bad ? LAYERS : 0;
    attempt_image(0, shape, NULL);
}

static void pitch_without_host_pointer(bool bad) {
    cl_image_desc shape = flat();
    shape.image_row_pitch = bad ? ROW_BYTES : 0;
    attempt_image(0, shape, NULL);
}

static void pitch_in_pixels(bool bad) {
    cl_image_desc shape = flat();
    shape.image_row_pitch = bad ? WIDTH : ROW_BYTES;
    attempt_image(CL_MEM_COPY_HOST_PTR, shape, host);
}

static void pitch_splits_a_pixel(bool bad) {
    cl_image_desc shape = flat();
    shape.image_row_pitch = ROW_BYTES + (bad ? 1 : PIXEL_BYTES);
    attempt_image(CL_MEM_COPY_HOST_PTR, shape, host);
}

static void image_slice_pitch_too_small(bool bad) {
    cl_image_desc shape = solid();
    shape.image_slice_pitch = bad ? IMAGE_BYTES - ROW_BYTES : IMAGE_BYTES;
    attempt_image(CL_MEM_COPY_HOST_PTR, shape, host);
}

static void image_too_wide(bool bad) {
    const size_t limit = device_number(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    cl_image_desc shape = flat();
    shape.image_width = bad ? limit + 1 : limit;
    mention(limit);
    mention(shape.image_width);
    attempt_image(0, shape, NULL);
}

static void array_too_long(bool bad) {
    const size_t limit = device_number(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    mention(limit);
    attempt_image(0, stack_of(bad ? limit + 1 : limit), NULL);
}

static void view_without_buffer(bool bad) {
    attempt_image(0, view_of(bad ? NULL : plain_buffer(), WIDTH), NULL);
}

static void view_larger_than_buffer(bool bad) {
    attempt_image(CL_MEM_READ_WRITE, view_of(plain_buffer(), bad ? BYTES : BYTES / PIXEL_BYTES), NULL);
}

static void view_with_more_access(bool bad) {
    cl_mem buffer = buffer_with(CL_MEM_READ_ONLY);
    attempt_image(bad ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY, view_of(buffer, WIDTH), NULL);
}

static void old_image_pitch_in_pixels(bool bad) {
    const size_t pitch = bad ? WIDTH : ROW_BYTES;
    ATTEMPT_TO_MAKE(clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &RGBA, WIDTH, HEIGHT, pitch, host, &status));
}

static void old_volume_of_depth_one(bool bad) {
    ATTEMPT_TO_MAKE(clCreateImage3D(context, 0, &RGBA, WIDTH, HEIGHT, bad ? 1 : DEPTH, 0, 0, NULL, &status));
}

static void format_list_without_room(bool bad) {
    cl_image_format first;
    cl_uint count;
    const cl_uint room = bad ? 0 : 1;
    attempt(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, room, &first, &count));
}

static void region_in_bytes(bool bad) {
    const size_t region[] = {bad ? ROW_BYTES : WIDTH, HEIGHT, 1};
    attempt(read_image(plain_image(), ORIGIN, region));
}

static void region_of_depth_zero(bool bad) {
    const size_t region[] = {WIDTH, HEIGHT, bad ? 0 : 1};
    attempt(read_image(plain_image(), ORIGIN, region));
}

static void read_past_the_last_layer(bool bad) {
    const size_t origin[] = {0, 0, bad ? LAYERS : LAYERS - 1};
    attempt(read_image(image_of(stack_of(LAYERS), 0), origin, WHOLE));
}

static void read_without_origin(bool bad) {
    attempt(read_image(plain_image(), bad ? NULL : ORIGIN, WHOLE));
}

static void image_read_without_host_access(bool bad) {
    attempt(read_image(image_of(flat(), bad ? CL_MEM_HOST_NO_ACCESS : CL_MEM_HOST_READ_ONLY), ORIGIN, WHOLE));
}

static void write_pitch_in_pixels(bool bad) {
    attempt(write_image(plain_image(), bad ? WIDTH : ROW_BYTES, 0));
}

static void slice_pitch_for_flat_image(bool bad) {
    attempt(write_image(plain_image(), ROW_BYTES, bad ? IMAGE_BYTES : 0));
}

static void copy_between_formats(bool bad) {
    const cl_image_format format = {CL_RGBA, bad ? CL_UNSIGNED_INT8 : CL_UNORM_INT8};
    const cl_image_desc shape = flat();
    cl_mem to = OWN(clCreateImage(context, 0, &format, &shape, NULL, NULL));
    attempt(clEnqueueCopyImage(queue, plain_image(), to, ORIGIN, ORIGIN, WHOLE, NO_EVENTS));
}

static void image_copy_overlaps(bool bad) {
    cl_mem image = plain_image();
    const size_t half[] = {WIDTH / 2, HEIGHT, 1};
    const size_t beside[] = {bad ? WIDTH / 2 - 1 : WIDTH / 2, 0, 0};
    attempt(clEnqueueCopyImage(queue, image, image, ORIGIN, beside, half, NO_EVENTS));
}

static void image_copy_past_the_edge(bool bad) {
    cl_mem from = plain_image();
    const size_t origin[] = {0, bad ? 1 : 0, 0};
    attempt(clEnqueueCopyImage(queue, from, plain_image(), ORIGIN, origin, WHOLE, NO_EVENTS));
}

static void image_fill_past_the_edge(bool bad) {
    const size_t origin[] = {bad ? 1 : 0, 0, 0};
    attempt(clEnqueueFillImage(queue, plain_image(), host, origin, WHOLE, NO_EVENTS));
}

static void fill_without_color(bool bad) {
    attempt(clEnqueueFillImage(queue, plain_image(), bad ? NULL : host, ORIGIN, WHOLE, NO_EVENTS));
}

static void image_copied_to_small_buffer(bool bad) {
    cl_mem to = buffer_in(context, CL_MEM_READ_WRITE, bad ? WIDTH * HEIGHT : IMAGE_BYTES);
    attempt(clEnqueueCopyImageToBuffer(queue, plain_image(), to, ORIGIN, WHOLE, 0, NO_EVENTS));
}

static void image_copied_from_small_buffer(bool bad) {
    cl_mem from = buffer_in(context, CL_MEM_READ_WRITE, bad ? WIDTH * HEIGHT : IMAGE_BYTES);
    attempt(clEnqueueCopyBufferToImage(queue, from, plain_image(), 0, ORIGIN, WHOLE, NO_EVENTS));
}

static void image_map_past_the_edge(bool bad) {
    const size_t region[] = {WIDTH, bad ? WIDTH : HEIGHT, 1};
    size_t row_pitch;
    attempt_map(plain_image(), region, &row_pitch, NULL);
}

static void map_without_row_pitch(bool bad) {
    size_t row_pitch;
    attempt_map(plain_image(), WHOLE, bad ? NULL : &row_pitch, NULL);
}

static void volume_map_without_slice_pitch(bool bad) {
    size_t row_pitch;
    size_t slice_pitch;
    attempt_map(image_of(solid(), 0), WHOLE, &row_pitch, bad ? NULL : &slice_pitch);
}

static const struct scene SCENES[] = {
    SCENE(image_with_two_accesses),
    SCENE(image_without_host_pointer),
    SCENE(order_and_type_disagree),
    SCENE(order_and_type_swapped),
    SCENE(unsupported_format),
    SCENE(null_format),
    SCENE(null_descriptor),
    SCENE(descriptor_of_no_image_type),
    SCENE(image_of_height_zero),
    SCENE(array_of_no_images),
    SCENE(image_with_samples),
    SCENE(pitch_without_host_pointer),
    SCENE(pitch_in_pixels),
    SCENE(pitch_splits_a_pixel),
    SCENE(image_slice_pitch_too_small),
    SCENE(image_too_wide),
    SCENE(array_too_long),
    SCENE(view_without_buffer),
    SCENE(view_larger_than_buffer),
    SCENE(view_with_more_access),
    SCENE(old_image_pitch_in_pixels),
    SCENE(old_volume_of_depth_one),
    SCENE(format_list_without_room),
    SCENE(region_in_bytes),
    SCENE(region_of_depth_zero),
    SCENE(read_past_the_last_layer),
    SCENE(read_without_origin),
    SCENE(image_read_without_host_access),
    SCENE(write_pitch_in_pixels),
    SCENE(slice_pitch_for_flat_image),
    SCENE(copy_between_formats),
    SCENE(image_copy_overlaps),
    SCENE(image_copy_past_the_edge),
    SCENE(image_fill_past_the_edge),
    SCENE(fill_without_color),
    SCENE(image_copied_to_small_buffer),
    SCENE(image_copied_from_small_buffer),
    SCENE(image_map_past_the_edge),
    SCENE(map_without_row_pitch),
    SCENE(volume_map_without_slice_pitch),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
