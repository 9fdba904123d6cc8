/* Mistakes in launching a kernel. */
#include "scene.h"

enum { MAX_DIMENSIONS = 3, ODD_GROUP = 12, MANY_ITEMS = 1024, TILE_BYTES = 1024 };

static cl_int launch_in_groups(cl_kernel kernel, size_t global, size_t local) {
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, NO_EVENTS);
}

/* It writes nothing, so any size is safe. */
static cl_kernel idle_kernel(void) {
    return blur_into(NULL);
}

static cl_kernel tiled_kernel(void) {
    cl_kernel kernel = kernel_named("tiled");
    OK(set_memory(kernel, 0, plain_buffer()));
    return kernel;
}

static size_t largest_group(cl_kernel kernel) {
    size_t limit;
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
    return limit;
}

static void no_dimensions(bool bad) {
    attempt(clEnqueueNDRangeKernel(queue, idle_kernel(), bad ? 0 : 1, NULL, &GLOBAL, NULL, NO_EVENTS));
}

static void four_dimensions(bool bad) {
    const size_t global[MAX_DIMENSIONS + 1] = {ITEMS, 1, 1, 1};
    const cl_uint dimensions = bad ? COUNT_OF(global) : MAX_DIMENSIONS;
    attempt(clEnqueueNDRangeKernel(queue, idle_kernel(), dimensions, NULL, global, NULL, NO_EVENTS));
}

static void null_global_size(bool bad) {
    attempt(clEnqueueNDRangeKernel(queue, idle_kernel(), 1, NULL, bad ? NULL : &GLOBAL, NULL, NO_EVENTS));
}

static void zero_global_size(bool bad) {
    const size_t global[] = {ITEMS, bad ? 0 : 1};
    attempt(clEnqueueNDRangeKernel(queue, idle_kernel(), COUNT_OF(global), NULL, global, NULL, NO_EVENTS));
}

static void negative_offset(bool bad) {
    const size_t offset = bad ? -1 : 0;
    attempt(clEnqueueNDRangeKernel(queue, idle_kernel(), 1, &offset, &GLOBAL, NULL, NO_EVENTS));
}

static void unreadable_global_size(bool bad) {
    const size_t *global = bad ? unreadable_page() : &GLOBAL;
    attempt(clEnqueueNDRangeKernel(queue, idle_kernel(), 1, NULL, global, NULL, NO_EVENTS));
}

static void local_size_by_value(bool bad) {
    const size_t local = ITEMS;
    const size_t *given = bad ? (const size_t *)local : &local;
    attempt(clEnqueueNDRangeKernel(queue, idle_kernel(), 1, NULL, &GLOBAL, given, NO_EVENTS));
}

static void zero_local_size(bool bad) {
    attempt(launch_in_groups(idle_kernel(), ITEMS, bad ? 0 : ITEMS));
}

static void global_is_no_multiple(bool bad) {
    const size_t global = bad ? MANY_ITEMS : MANY_ITEMS - MANY_ITEMS % ODD_GROUP;
    attempt(launch_in_groups(idle_kernel(), global, ODD_GROUP));
}

static void second_axis_is_no_multiple(bool bad) {
    const size_t global[] = {ITEMS, bad ? HEIGHT : WIDTH};
    const size_t local[] = {1, TILE};
    attempt(clEnqueueNDRangeKernel(queue, idle_kernel(), COUNT_OF(global), NULL, global, local, NO_EVENTS));
}

static void local_larger_than_global(bool bad) {
    attempt(launch_in_groups(idle_kernel(), bad ? WIDTH : ITEMS, ITEMS));
}

static void not_the_required_group(bool bad) {
    attempt(launch_in_groups(tiled_kernel(), ITEMS, bad ? WIDTH : TILE));
}

static void task_with_required_group(bool bad) {
    attempt(clEnqueueTask(queue, bad ? tiled_kernel() : idle_kernel(), NO_EVENTS));
}

static void group_too_large(bool bad) {
    cl_kernel kernel = idle_kernel();
    const size_t limit = largest_group(kernel);
    const size_t local = bad ? 2 * limit : limit;
    mention(limit);
    mention(local);
    attempt(launch_in_groups(kernel, local, local));
}

static void group_too_large_in_total(bool bad) {
    cl_kernel kernel = idle_kernel();
    const size_t limit = largest_group(kernel);
    const size_t local[] = {limit, bad ? 2 : 1};
    mention(limit);
    attempt(clEnqueueNDRangeKernel(queue, kernel, COUNT_OF(local), NULL, local, local, NO_EVENTS));
}

static void group_too_large_then_smaller(bool bad) {
    cl_kernel kernel = idle_kernel();
    const size_t limit = largest_group(kernel);
    if (bad) {
        attempt(launch_in_groups(kernel, 2 * limit, 2 * limit));
    }
    OK(launch_in_groups(kernel, limit, limit));
}

static void group_too_large_then_other_kernel(bool bad) {
    group_too_large(bad);
    OK(launch_in_groups(tiled_kernel(), ITEMS, TILE));
}

/* For a driver that claims a limit of TILE for the kernel, and takes more. */
static void group_too_large_but_accepted(bool bad) {
    OK(launch_in_groups(idle_kernel(), ITEMS, bad ? ITEMS : TILE));
}

static void too_much_local_memory(bool bad) {
    const size_t limit = device_number(CL_DEVICE_LOCAL_MEM_SIZE);
    cl_kernel kernel = kernel_named("reduce");
    mention(limit);
    OK(set_memory(kernel, 0, plain_buffer()));
    OK(clSetKernelArg(kernel, 1, bad ? 2 * limit : limit / 2, NULL));
    attempt(launch_in_groups(kernel, 1, 1));
}

/* The kernel's own array and its argument each fit alone. */
static void too_much_local_memory_in_total(bool bad) {
    const char *source = "kernel void both(global char *out, local char *more) {\n"
                         "    local volatile char tile[1024];\n"
                         "    tile[*out & 1] = 1;\n"
                         "    *out = tile[0] + *more;\n"
                         "}";
    const size_t limit = device_number(CL_DEVICE_LOCAL_MEM_SIZE);
    cl_kernel kernel = kernel_of(build(OWN(new_program(source))), "both");
    mention(limit);
    OK(set_memory(kernel, 0, plain_buffer()));
    OK(clSetKernelArg(kernel, 1, bad ? limit : limit - TILE_BYTES, NULL));
    attempt(launch_in_groups(kernel, 1, 1));
}

static void constant_buffer_too_large(bool bad) {
    const size_t limit = device_number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    const size_t size = bad ? limit + BYTES : limit;
    cl_kernel kernel = kernel_named("lookup");
    mention(limit);
    mention(size);
    OK(set_memory(kernel, 0, plain_buffer()));
    OK(set_memory(kernel, 1, buffer_in(context, CL_MEM_READ_ONLY, size)));
    attempt(launch_in_groups(kernel, 1, 1));
}

static void kernel_of_other_context(bool bad) {
    cl_command_queue other = queue_with(other_context_if(bad), 0);
    attempt(clEnqueueNDRangeKernel(other, idle_kernel(), 1, NULL, &GLOBAL, NULL, NO_EVENTS));
    OK(clFinish(other));
}

static void kernel_not_built_for_device(bool bad) {
    const cl_device_id both[] = {device, second_device()};
    const char *source = "kernel void idle(void) {}";
    cl_context shared = OWN(clCreateContext(NULL, COUNT_OF(both), both, NULL, NULL, NULL));
    cl_program program = OWN(clCreateProgramWithSource(shared, 1, &source, NULL, NULL));
    OK(clBuildProgram(program, bad ? 1 : COUNT_OF(both), both, NULL, NULL, NULL));
    cl_command_queue second = OWN(clCreateCommandQueue(shared, both[1], 0, NULL));
    attempt(clEnqueueTask(second, kernel_of(program, "idle"), NO_EVENTS));
    OK(clFinish(second));
}

static void required_size_does_not_divide(bool bad) {
    const size_t global = bad ? TILE + 1 : TILE;
    const size_t local = TILE;
    attempt(clEnqueueNDRangeKernel(queue, tiled_kernel(), 1, NULL, &global, bad ? NULL : &local, NO_EVENTS));
}

static void null_kernel(bool bad) {
    attempt(launch(bad ? NULL : idle_kernel()));
}

static void CL_CALLBACK do_nothing(void *arguments) {}

static void native_kernel_without_function(bool bad) {
    attempt(clEnqueueNativeKernel(queue, bad ? NULL : do_nothing, host, TILE, 0, NULL, NULL, NO_EVENTS));
}

static void native_kernel_without_arguments(bool bad) {
    attempt(clEnqueueNativeKernel(queue, do_nothing, bad ? NULL : host, TILE, 0, NULL, NULL, NO_EVENTS));
}

static void native_kernel_without_memory_list(bool bad) {
    attempt(clEnqueueNativeKernel(queue, do_nothing, host, TILE, bad ? 1 : 0, NULL, NULL, NO_EVENTS));
}

static const struct scene SCENES[] = {
    SCENE(no_dimensions),
    SCENE(four_dimensions),
    SCENE(null_global_size),
    SCENE(zero_global_size),
    SCENE(negative_offset),
    SCENE(unreadable_global_size),
    SCENE(local_size_by_value),
    SCENE(zero_local_size),
    SCENE(global_is_no_multiple),
    SCENE(second_axis_is_no_multiple),
    SCENE(local_larger_than_global),
    SCENE(not_the_required_group),
    SCENE(task_with_required_group),
    SCENE(group_too_large),
    SCENE(group_too_large_in_total),
    SCENE(group_too_large_then_smaller),
    SCENE(group_too_large_then_other_kernel),
    SCENE(group_too_large_but_accepted),
    SCENE(too_much_local_memory),
    SCENE(too_much_local_memory_in_total),
    SCENE(constant_buffer_too_large),
    SCENE(kernel_of_other_context),
    SCENE(kernel_not_built_for_device),
    SCENE(required_size_does_not_divide),
    SCENE(null_kernel),
    SCENE(native_kernel_without_function),
    SCENE(native_kernel_without_arguments),
    SCENE(native_kernel_without_memory_list),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
