/* Read-only buffers that a kernel changes, and reads of memory that nothing has written. */
#include "scene.h"

enum { COUNT = BYTES / sizeof(cl_int), HALF = BYTES / 2, VALUE = 0x01020304, EARLIER_LAUNCHES = 3 };

static const char *const KERNELS =
    "#define ID get_global_id(0)\n"
    "kernel void store(global int *out, int value) { out[ID] = value; }\n"
    "kernel void consume(global int *out, global int *in, int spoiled) {\n"
    "    out[ID] = in[ID];\n"
    "    if (ID == spoiled) in[ID] ^= 1 << 24;\n"
    "}\n"
    "kernel void copy(global int *out, global const int *in) { out[ID] = in[ID]; }\n"
    "kernel void look_up(global int *out, constant int *in) { out[ID] = in[ID]; }\n"
    "kernel void draw(write_only image2d_t to) { write_imagef(to, (int2)(0), (float4)(1)); }\n"
    "kernel void sample(global float4 *out, read_only image2d_t in) {\n"
    "    out[ID] = read_imagef(in, (int2)(0));\n"
    "}\n";

/* For `consume`: the index of no work-item. */
static const cl_int NOTHING = -1;
static const size_t REGION[] = {WIDTH, HEIGHT, 1};

static cl_kernel kernel_writing(const char *name, cl_mem out) {
    cl_kernel kernel = kernel_of(build(OWN(new_program(KERNELS))), name);
    OK(set_memory(kernel, 0, out));
    return kernel;
}

static cl_kernel kernel_reading(const char *name, cl_mem in) {
    cl_kernel kernel = kernel_writing(name, plain_buffer());
    OK(set_memory(kernel, 1, in));
    return kernel;
}

static void run(cl_kernel kernel, size_t count) {
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, NO_EVENTS));
}

static void store_into(cl_mem out) {
    cl_kernel kernel = kernel_writing("store", out);
    OK(set_int(kernel, 1, VALUE));
    run(kernel, COUNT);
}

/* Flips one bit in the element `spoiled` of the kernel's input. */
static void consume(cl_kernel kernel, cl_int spoiled) {
    OK(set_int(kernel, 2, spoiled));
    run(kernel, COUNT);
}

static cl_mem buffer_from_host(cl_mem_flags flags) {
    return OWN(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, host, NULL));
}

static void fill(cl_mem buffer, size_t size, cl_int value) {
    OK(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, size, NO_EVENTS));
}

static cl_mem buffer_filled_unless(bool bad) {
    cl_mem buffer = plain_buffer();
    if (!bad) {
        fill(buffer, BYTES, VALUE);
    }
    return buffer;
}

static cl_mem upper_half(cl_mem parent) {
    return OWN(new_sub_buffer(parent, 0, HALF, HALF));
}

static cl_int read_image(cl_mem image) {
    return clEnqueueReadImage(queue, image, CL_TRUE, ORIGIN, REGION, 0, 0, host, NO_EVENTS);
}

/* Read-only buffers */

static void flags_chosen_from_the_hosts_side(bool bad) {
    cl_mem result = buffer_with(bad ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY);
    store_into(result);
    attempt(read_all(result));
}

/* The good twin binds a read-only buffer to a pointer that is not `const`, which is allowed. */
static void last_element_of_an_input_changed(bool bad) {
    consume(kernel_reading("consume", buffer_from_host(CL_MEM_READ_ONLY)), bad ? COUNT - 1 : NOTHING);
}

/* What the host puts there between launches is not the kernel's doing. */
static void input_changed_after_refills(bool bad) {
    cl_mem in = buffer_with(CL_MEM_READ_ONLY);
    cl_kernel kernel = kernel_reading("consume", in);
    for (int round = 0; round < EARLIER_LAUNCHES; round++) {
        fill(in, BYTES, round);
        consume(kernel, NOTHING);
    }
    fill(in, BYTES, VALUE);
    consume(kernel, bad ? 0 : NOTHING);
    fill(in, BYTES, 0);
}

static void input_hidden_from_the_host_changed(bool bad) {
    cl_mem in = buffer_from_host(CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS);
    consume(kernel_reading("consume", in), bad ? 0 : NOTHING);
}

/* The kernel writes the other half of the parent, as it may. */
static void read_only_sub_buffer_changed(bool bad) {
    cl_mem parent = OWN(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof host, host, NULL));
    cl_mem out = OWN(new_sub_buffer(parent, CL_MEM_WRITE_ONLY, 0, BYTES));
    cl_mem in = OWN(new_sub_buffer(parent, CL_MEM_READ_ONLY, BYTES, BYTES));
    fill(in, BYTES, VALUE);
    cl_kernel kernel = kernel_writing("consume", out);
    OK(set_memory(kernel, 1, in));
    consume(kernel, bad ? 0 : NOTHING);
}

/* Ways of reading what nothing has written */

/* The second read must not be reported again. */
static void unwritten_buffer_read_twice(bool bad) {
    cl_mem buffer = buffer_filled_unless(bad);
    attempt(read_all(buffer));
    attempt(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, HALF, host, NO_EVENTS));
}

static void unwritten_buffer_copied(bool bad) {
    cl_mem from = buffer_filled_unless(bad);
    attempt(clEnqueueCopyBuffer(queue, from, plain_buffer(), 0, 0, BYTES, NO_EVENTS));
}

static void unwritten_const_argument(bool bad) {
    run(kernel_reading("copy", buffer_filled_unless(bad)), COUNT);
}

static void unwritten_constant_argument(bool bad) {
    run(kernel_reading("look_up", buffer_filled_unless(bad)), COUNT);
}

static void unwritten_image_argument(bool bad) {
    cl_mem image = plain_image();
    if (!bad) {
        OK(clEnqueueWriteImage(queue, image, CL_TRUE, ORIGIN, REGION, 0, 0, host, NO_EVENTS));
    }
    run(kernel_reading("sample", image), 1);
}

/* Ways of writing, each of which the bad twin leaves out */

static void write_left_out(bool bad) {
    cl_mem buffer = plain_buffer();
    if (!bad) {
        OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, NO_EVENTS));
    }
    attempt(read_all(buffer));
}

static void rectangle_left_out(bool bad) {
    cl_mem buffer = plain_buffer();
    if (!bad) {
        OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, ORIGIN, ORIGIN, REGION, 0, 0, 0, 0, host,
                                    NO_EVENTS));
    }
    attempt(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, ORIGIN, ORIGIN, REGION, 0, 0, 0, 0, host,
                                    NO_EVENTS));
}

static void map_left_out(bool bad) {
    cl_mem buffer = plain_buffer();
    if (!bad) {
        void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);
        memset(not_null(mapped), 1, BYTES);
        OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    }
    attempt(read_all(buffer));
}

static void copy_left_out(bool bad) {
    cl_mem buffer = plain_buffer();
    if (!bad) {
        OK(clEnqueueCopyBuffer(queue, buffer_from_host(0), buffer, 0, 0, BYTES, NO_EVENTS));
    }
    attempt(read_all(buffer));
}

static void launch_left_out(bool bad) {
    cl_mem buffer = plain_buffer();
    if (!bad) {
        store_into(buffer);
    }
    attempt(read_all(buffer));
}

static void write_to_sub_buffer_left_out(bool bad) {
    cl_mem parent = plain_buffer();
    cl_mem part = upper_half(parent);
    if (!bad) {
        fill(part, HALF, VALUE);
    }
    attempt(clEnqueueReadBuffer(queue, parent, CL_TRUE, HALF, HALF, host, NO_EVENTS));
}

static void write_to_parent_left_out(bool bad) {
    cl_mem parent = plain_buffer();
    cl_mem part = upper_half(parent);
    if (!bad) {
        fill(parent, BYTES, VALUE);
    }
    attempt(clEnqueueReadBuffer(queue, part, CL_TRUE, 0, HALF, host, NO_EVENTS));
}

static void copy_of_host_memory_left_out(bool bad) {
    attempt(read_all(bad ? plain_buffer() : buffer_from_host(0)));
}

static void use_of_host_memory_left_out(bool bad) {
    if (bad) {
        attempt(read_all(plain_buffer()));
        return;
    }
    attempt(read_all(OWN(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, host + BYTES, NULL))));
}

static void drawing_left_out(bool bad) {
    cl_mem image = plain_image();
    if (!bad) {
        run(kernel_writing("draw", image), 1);
    }
    attempt(read_image(image));
}

static void copy_to_image_left_out(bool bad) {
    cl_mem image = plain_image();
    if (!bad) {
        OK(clEnqueueCopyBufferToImage(queue, buffer_from_host(0), image, 0, ORIGIN, REGION, NO_EVENTS));
    }
    attempt(read_image(image));
}

static void write_to_buffer_of_image_left_out(bool bad) {
    const size_t line[] = {WIDTH, 1, 1};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = WIDTH};
    shape.buffer = buffer_filled_unless(bad);
    cl_mem image = image_of(shape, CL_MEM_READ_WRITE);
    attempt(clEnqueueReadImage(queue, image, CL_TRUE, ORIGIN, line, 0, 0, host, NO_EVENTS));
}

static const struct scene SCENES[] = {
    SCENE(flags_chosen_from_the_hosts_side),
    SCENE(last_element_of_an_input_changed),
    SCENE(input_changed_after_refills),
    SCENE(input_hidden_from_the_host_changed),
    SCENE(read_only_sub_buffer_changed),
    SCENE(unwritten_buffer_read_twice),
    SCENE(unwritten_buffer_copied),
    SCENE(unwritten_const_argument),
    SCENE(unwritten_constant_argument),
    SCENE(unwritten_image_argument),
    SCENE(write_left_out),
    SCENE(rectangle_left_out),
    SCENE(map_left_out),
    SCENE(copy_left_out),
    SCENE(launch_left_out),
    SCENE(write_to_sub_buffer_left_out),
    SCENE(write_to_parent_left_out),
    SCENE(copy_of_host_memory_left_out),
    SCENE(use_of_host_memory_left_out),
    SCENE(drawing_left_out),
    SCENE(copy_to_image_left_out),
    SCENE(write_to_buffer_of_image_left_out),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
