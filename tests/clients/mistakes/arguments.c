/* Mistakes in setting a kernel's arguments. */
#include "scene.h"

enum { BLUR_OUT, BLUR_RADIUS, BLUR_ARGUMENTS };
enum { PLACE_POSITION, PLACE_SEED };
enum { PAINT_FROM, PAINT_TO, PAINT_HOW };
enum { REDUCE_SCRATCH = 1 };

static cl_int set_radius_from_size_t(cl_kernel kernel) {
    const size_t radius = 1;
    return clSetKernelArg(kernel, BLUR_RADIUS, sizeof radius, &radius);
}

static void index_past_the_last(bool bad) {
    attempt(set_int(kernel_named("blur"), bad ? BLUR_ARGUMENTS : BLUR_RADIUS, 1));
}

static void scalar_too_wide(bool bad) {
    cl_kernel kernel = kernel_named("blur");
    attempt(bad ? set_radius_from_size_t(kernel) : set_int(kernel, BLUR_RADIUS, 1));
}

static void scalar_too_wide_after_rebuilding(bool bad) {
    cl_program program = OWN(new_program(SOURCE));
    OK(clBuildProgram(program, 1, &device, "-cl-kernel-arg-info", NULL, NULL));
    OK(clBuildProgram(program, 1, &device, "-w", NULL, NULL));
    cl_kernel kernel = kernel_of(program, "blur");
    attempt(bad ? set_radius_from_size_t(kernel) : set_int(kernel, BLUR_RADIUS, 1));
}

static void scalar_too_wide_after_linking(bool bad) {
    cl_program part = OWN(new_program(SOURCE));
    OK(clCompileProgram(part, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_program whole = OWN(clLinkProgram(context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL));
    cl_kernel kernel = kernel_of(whole, "blur");
    attempt(bad ? set_radius_from_size_t(kernel) : set_int(kernel, BLUR_RADIUS, 1));
}

static void scalar_too_wide_in_kernel_list(bool bad) {
    cl_program program = build(OWN(new_program("kernel void blur(global float *out, int radius) {}")));
    cl_kernel kernel;
    OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    OWN(kernel);
    attempt(bad ? set_radius_from_size_t(kernel) : set_int(kernel, BLUR_RADIUS, 1));
}

static void scalar_too_narrow(bool bad) {
    const cl_ulong seed = 1;
    attempt(clSetKernelArg(kernel_named("place"), PLACE_SEED, bad ? sizeof(cl_uint) : sizeof seed, &seed));
}

/* A vector of three takes the room of four. */
static void three_floats_for_float3(bool bad) {
    const cl_float3 position = {{0}};
    const size_t size = bad ? sizeof(cl_float[3]) : sizeof position;
    attempt(clSetKernelArg(kernel_named("place"), PLACE_POSITION, size, &position));
}

static void buffer_for_scalar(bool bad) {
    cl_kernel kernel = kernel_named("blur");
    attempt(set_memory(kernel, bad ? BLUR_RADIUS : BLUR_OUT, plain_buffer()));
}

static void size_of_element_for_buffer(bool bad) {
    cl_mem buffer = plain_buffer();
    attempt(clSetKernelArg(kernel_named("blur"), BLUR_OUT, bad ? sizeof(cl_float) : sizeof buffer, &buffer));
}

static void size_of_int_for_sampler(bool bad) {
    cl_sampler how = OWN(new_sampler(context));
    attempt(clSetKernelArg(kernel_named("paint"), PAINT_HOW, bad ? sizeof(cl_int) : sizeof how, &how));
}

static void empty_local(bool bad) {
    attempt(clSetKernelArg(kernel_named("reduce"), REDUCE_SCRATCH, bad ? 0 : BYTES, NULL));
}

static void value_for_local(bool bad) {
    attempt(clSetKernelArg(kernel_named("reduce"), REDUCE_SCRATCH, BYTES, bad ? host : NULL));
}

static void null_for_scalar(bool bad) {
    attempt(clSetKernelArg(kernel_named("blur"), BLUR_RADIUS, sizeof(cl_int), bad ? NULL : host));
}

static void buffer_for_image(bool bad) {
    attempt(set_memory(kernel_named("paint"), PAINT_FROM, bad ? plain_buffer() : plain_image()));
}

static void image_for_buffer(bool bad) {
    attempt(set_memory(kernel_named("blur"), BLUR_OUT, bad ? plain_image() : plain_buffer()));
}

static void image_of_other_type(bool bad) {
    cl_mem image = image_of(bad ? solid() : flat(), CL_MEM_READ_ONLY);
    attempt(set_memory(kernel_named("paint"), PAINT_FROM, image));
}

static void null_for_image(bool bad) {
    attempt(set_memory(kernel_named("paint"), PAINT_FROM, bad ? NULL : plain_image()));
}

static void null_for_sampler(bool bad) {
    cl_sampler how = OWN(new_sampler(context));
    attempt(clSetKernelArg(kernel_named("paint"), PAINT_HOW, sizeof how, bad ? NULL : &how));
}

static void host_pointer_for_buffer(bool bad) {
    attempt(set_memory(kernel_named("blur"), BLUR_OUT, bad ? (cl_mem)host : plain_buffer()));
}

static void host_array_for_buffer(bool bad) {
    const cl_float values[] = {1, 2};
    cl_mem buffer = plain_buffer();
    const void *value = bad ? (const void *)values : &buffer;
    attempt(clSetKernelArg(kernel_named("blur"), BLUR_OUT, sizeof buffer, value));
}

static void shared_pointer_for_buffer(bool bad) {
    cl_kernel kernel = kernel_named("blur");
    char *shared = shared_memory();
    if (bad) {
        attempt(clSetKernelArg(kernel, BLUR_OUT, sizeof shared, &shared));
        return;
    }
    attempt(clSetKernelArgSVMPointer(kernel, BLUR_OUT, shared));
}

static void buffer_by_value(bool bad) {
    cl_mem buffer = plain_buffer();
    const void *value = bad ? (const void *)buffer : &buffer;
    attempt(clSetKernelArg(kernel_named("blur"), BLUR_OUT, sizeof buffer, value));
}

static void write_only_image_is_read(bool bad) {
    cl_mem image = image_of(flat(), bad ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY);
    attempt(set_memory(kernel_named("paint"), PAINT_FROM, image));
}

static void read_only_image_is_written(bool bad) {
    cl_mem image = image_of(flat(), bad ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY);
    attempt(set_memory(kernel_named("paint"), PAINT_TO, image));
}

static void argument_of_other_context(bool bad) {
    cl_mem buffer = buffer_in(other_context_if(bad), CL_MEM_READ_WRITE, BYTES);
    attempt(set_memory(kernel_named("blur"), BLUR_OUT, buffer));
}

static void sampler_of_other_context(bool bad) {
    cl_sampler how = OWN(new_sampler(other_context_if(bad)));
    attempt(clSetKernelArg(kernel_named("paint"), PAINT_HOW, sizeof how, &how));
}

static void shared_pointer_past_the_last(bool bad) {
    attempt(clSetKernelArgSVMPointer(kernel_named("blur"), bad ? BLUR_ARGUMENTS : BLUR_OUT, shared_memory()));
}

static void shared_pointer_for_scalar(bool bad) {
    attempt(clSetKernelArgSVMPointer(kernel_named("blur"), bad ? BLUR_RADIUS : BLUR_OUT, shared_memory()));
}

static cl_kernel blur_without_radius(void) {
    cl_kernel kernel = kernel_named("blur");
    OK(set_memory(kernel, BLUR_OUT, plain_buffer()));
    return kernel;
}

static void argument_never_set(bool bad) {
    cl_kernel kernel = blur_without_radius();
    if (!bad) {
        OK(set_int(kernel, BLUR_RADIUS, 1));
    }
    attempt(launch(kernel));
}

static void argument_of_task_never_set(bool bad) {
    cl_kernel kernel = bad ? blur_without_radius() : blur_into(plain_buffer());
    attempt(clEnqueueTask(queue, kernel, NO_EVENTS));
}

/* A clone has the arguments that were set before it was made. */
static void argument_set_on_original_after_cloning(bool bad) {
    cl_kernel original = blur_without_radius();
    cl_kernel clone = OWN(clCloneKernel(original, NULL));
    OK(set_int(bad ? original : clone, BLUR_RADIUS, 1));
    attempt(launch(clone));
}

static const struct scene SCENES[] = {
    SCENE(index_past_the_last),
    SCENE(scalar_too_wide),
    SCENE(scalar_too_wide_after_rebuilding),
    SCENE(scalar_too_wide_after_linking),
    SCENE(scalar_too_wide_in_kernel_list),
    SCENE(scalar_too_narrow),
    SCENE(three_floats_for_float3),
    SCENE(buffer_for_scalar),
    SCENE(size_of_element_for_buffer),
    SCENE(size_of_int_for_sampler),
    SCENE(empty_local),
    SCENE(value_for_local),
    SCENE(null_for_scalar),
    SCENE(buffer_for_image),
    SCENE(image_for_buffer),
    SCENE(image_of_other_type),
    SCENE(null_for_image),
    SCENE(null_for_sampler),
    SCENE(host_pointer_for_buffer),
    SCENE(host_array_for_buffer),
    SCENE(shared_pointer_for_buffer),
    SCENE(buffer_by_value),
    SCENE(write_only_image_is_read),
    SCENE(read_only_image_is_written),
    SCENE(argument_of_other_context),
    SCENE(sampler_of_other_context),
    SCENE(shared_pointer_past_the_last),
    SCENE(shared_pointer_for_scalar),
    SCENE(argument_never_set),
    SCENE(argument_of_task_never_set),
    SCENE(argument_set_on_original_after_cloning),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
