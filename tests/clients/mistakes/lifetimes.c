/* Mistakes with the lifetime or the kind of a handle. */
#include "scene.h"

enum { GARBAGE_BYTE = 0x2A, MAX_PLATFORMS = 8, PART = 1024 };

/* Findings must name this function as the place of the release. */
static void drop(void *object, release_function release) {
    OK(release(object));
}

/* The bad twin releases the object now, and the good one at the end. */
static void *drop_if(bool early, void *object, release_function release) {
    if (!early) {
        return own(object, release);
    }
    drop(object, release);
    return object;
}

#define DROP_IF(early, object) ((__typeof__(object))drop_if(early, not_null(object), RELEASE_FUNCTION(object)))

static void attempt_last_release(bool twice, void *object, release_function release) {
    if (twice) {
        drop(object, release);
    }
    attempt(release(object));
}

#define ATTEMPT_LAST_RELEASE(twice, object) \
    attempt_last_release(twice, not_null(object), RELEASE_FUNCTION(object))

static void *new_shared_memory(void) {
    return clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
}

/* Use after release */

static void read_of_released_buffer(bool bad) {
    attempt(read_all(DROP_IF(bad, new_buffer())));
}

static void query_of_released_buffer(bool bad) {
    size_t size;
    attempt(clGetMemObjectInfo(DROP_IF(bad, new_buffer()), CL_MEM_SIZE, sizeof size, &size, NULL));
}

static void retain_of_released_buffer(bool bad) {
    cl_mem buffer = DROP_IF(bad, new_buffer());
    attempt(clRetainMemObject(buffer));
    if (!bad) {
        OWN(buffer);
    }
}

static void migration_of_released_buffer(bool bad) {
    cl_mem first = plain_buffer();
    const cl_mem buffers[] = {first, DROP_IF(bad, new_buffer())};
    attempt(clEnqueueMigrateMemObjects(queue, COUNT_OF(buffers), buffers, 0, NO_EVENTS));
}

static void released_buffer_as_argument(bool bad) {
    cl_kernel kernel = kernel_named("blur");
    attempt(set_memory(kernel, 0, DROP_IF(bad, new_buffer())));
}

static void argument_released_before_launch(bool bad) {
    cl_mem out = new_buffer();
    cl_kernel kernel = blur_into(out);
    DROP_IF(bad, out);
    attempt(launch(kernel));
}

/* For a driver that gives a released buffer's address to the next. */
static void argument_released_and_address_reused(bool bad) {
    cl_mem out = new_buffer();
    cl_kernel kernel = blur_into(out);
    drop(out, RELEASE_FUNCTION(out));
    cl_mem next = plain_buffer();
    REQUIRE(next == out);
    if (!bad) {
        OK(set_memory(kernel, 0, next));
    }
    attempt(launch(kernel));
}

static void argument_of_clone_released(bool bad) {
    cl_mem out = new_buffer();
    cl_kernel clone = OWN(clCloneKernel(blur_into(out), NULL));
    DROP_IF(bad, out);
    attempt(launch(clone));
}

static void sampler_released_before_launch(bool bad) {
    cl_kernel kernel = kernel_named("paint");
    cl_sampler how = new_sampler(context);
    OK(set_memory(kernel, 0, plain_image()));
    OK(set_memory(kernel, 1, plain_image()));
    OK(clSetKernelArg(kernel, 2, sizeof how, &how));
    DROP_IF(bad, how);
    attempt(launch(kernel));
}

static void released_event_in_wait_list(bool bad) {
    cl_event event = DROP_IF(bad, new_finished_event(queue));
    attempt(clEnqueueMarkerWithWaitList(queue, 1, &event, NULL));
}

static void wait_for_released_event(bool bad) {
    cl_event event = DROP_IF(bad, new_finished_event(queue));
    attempt(clWaitForEvents(1, &event));
}

static void finish_of_released_queue(bool bad) {
    attempt(clFinish(DROP_IF(bad, clCreateCommandQueue(context, device, 0, NULL))));
}

static void buffer_in_released_context(bool bad) {
    ATTEMPT_TO_MAKE(clCreateBuffer(DROP_IF(bad, make_context()), 0, BYTES, NULL, &status));
}

static void build_of_released_program(bool bad) {
    attempt(clBuildProgram(DROP_IF(bad, new_program(SOURCE)), 0, NULL, NULL, NULL, NULL));
}

static void argument_of_released_kernel(bool bad) {
    attempt(set_int(DROP_IF(bad, clCreateKernel(built_program(), "blur", NULL)), 1, 1));
}

static void parent_used_after_its_last_child(bool bad) {
    cl_mem parent = new_buffer();
    cl_mem child = not_null(new_sub_buffer(parent, 0, 0, PART));
    DROP_IF(bad, parent);
    OK(clReleaseMemObject(child));
    attempt(read_all(parent));
}

static void fill_of_freed_shared_memory(bool bad) {
    attempt(clEnqueueSVMMemFill(queue, DROP_IF(bad, new_shared_memory()), host, 1, PART, NO_EVENTS));
}

static void fill_inside_freed_shared_memory(bool bad) {
    char *shared = DROP_IF(bad, new_shared_memory());
    attempt(clEnqueueSVMMemFill(queue, shared + PART, host, 1, PART, NO_EVENTS));
}

static void shared_memory_freed_before_launch(bool bad) {
    cl_kernel kernel = blur_into(NULL);
    void *shared = new_shared_memory();
    OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    DROP_IF(bad, shared);
    attempt(launch(kernel));
}

static void shared_memory_freed_long_before_launch(bool bad) {
    const int more_than_remembered = 300;
    cl_kernel kernel = blur_into(NULL);
    void *shared = new_shared_memory();
    OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    DROP_IF(bad, shared);
    for (int round = 0; round < more_than_remembered; round++) {
        clSVMFree(context, new_shared_memory());
    }
    attempt(launch(kernel));
}

/* Release after release */

static void buffer_released_twice(bool bad) {
    ATTEMPT_LAST_RELEASE(bad, new_buffer());
}

static void released_more_than_retained(bool bad) {
    cl_mem buffer = new_buffer();
    OK(clRetainMemObject(buffer));
    OK(clReleaseMemObject(buffer));
    ATTEMPT_LAST_RELEASE(bad, buffer);
}

static void event_released_twice(bool bad) {
    ATTEMPT_LAST_RELEASE(bad, new_finished_event(queue));
}

static void sampler_released_twice(bool bad) {
    ATTEMPT_LAST_RELEASE(bad, new_sampler(context));
}

static void kernel_released_twice(bool bad) {
    ATTEMPT_LAST_RELEASE(bad, clCreateKernel(built_program(), "blur", NULL));
}

static void queue_released_twice(bool bad) {
    ATTEMPT_LAST_RELEASE(bad, clCreateCommandQueue(context, device, 0, NULL));
}

static void context_released_twice(bool bad) {
    ATTEMPT_LAST_RELEASE(bad, make_context());
}

static void sub_device_released_twice(bool bad) {
    attempt_last_release(bad, make_sub_device(), (release_function)clReleaseDevice);
}

/* The second release would take the kernel's reference. */
static void program_released_twice_under_its_kernel(bool bad) {
    cl_program program = build(new_program(SOURCE));
    kernel_of(program, "blur");
    ATTEMPT_LAST_RELEASE(bad, program);
}

static void shared_memory_freed_twice(bool bad) {
    ATTEMPT_LAST_RELEASE(bad, new_shared_memory());
}

/* Handles of the wrong kind, and of no object */

static void context_for_queue(bool bad) {
    attempt(clFinish(bad ? (cl_command_queue)context : queue));
}

static void event_released_as_buffer(bool bad) {
    cl_event event = new_finished_event(queue);
    if (bad) {
        attempt(clReleaseMemObject((cl_mem)event));
    }
    OK(clReleaseEvent(event));
}

static void buffer_in_wait_list(bool bad) {
    cl_event event = bad ? (cl_event)plain_buffer() : OWN(new_finished_event(queue));
    attempt(clEnqueueMarkerWithWaitList(queue, 1, &event, NULL));
}

static void image_read_as_buffer(bool bad) {
    cl_mem memory = bad ? plain_image() : plain_buffer();
    attempt(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, PIXEL_BYTES, host, NO_EVENTS));
}

static void buffer_read_as_image(bool bad) {
    const size_t pixel[] = {1, 1, 1};
    cl_mem memory = bad ? plain_buffer() : plain_image();
    attempt(clEnqueueReadImage(queue, memory, CL_TRUE, ORIGIN, pixel, 0, 0, host, NO_EVENTS));
}

static void host_memory_for_buffer(bool bad) {
    attempt(read_all(bad ? (cl_mem)host : plain_buffer()));
}

static void address_of_handle_for_handle(bool bad) {
    cl_mem buffer = plain_buffer();
    attempt(read_all(bad ? (cl_mem)&buffer : buffer));
}

static void unreadable_queue(bool bad) {
    attempt(clFlush(bad ? unreadable_page() : queue));
}

static void uninitialized_event_in_wait_list(bool bad) {
    cl_event events[2];
    memset(events, GARBAGE_BYTE, sizeof events);
    events[0] = OWN(new_finished_event(queue));
    attempt(clEnqueueMarkerWithWaitList(queue, bad ? COUNT_OF(events) : 1, events, NULL));
}

/* The number of platforms is taken for the number stored. It needs two platforms. */
static void count_past_the_array(bool bad) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    size_t size;
    memset(platforms, GARBAGE_BYTE, sizeof platforms);
    OK(clGetPlatformIDs(1, platforms, &count));
    attempt(clGetPlatformInfo(platforms[bad ? count - 1 : 0], CL_PLATFORM_NAME, 0, NULL, &size));
}

/* Released objects that a child keeps alive. Each is used twice, and every use must succeed. */

static void program_kept_by_kernel(bool bad) {
    cl_program program = build(new_program(SOURCE));
    cl_kernel kernel = kernel_of(program, "blur");
    DROP_IF(bad, program);
    OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    kernel_of(program, "reduce");
    kernel_of(program, "lookup");
}

static void context_kept_by_queue(bool bad) {
    cl_context other = make_context();
    cl_command_queue child = queue_with(other, 0);
    DROP_IF(bad, other);
    OK(clGetCommandQueueInfo(child, CL_QUEUE_CONTEXT, sizeof other, &other, NULL));
    buffer_in(other, CL_MEM_READ_WRITE, BYTES);
    buffer_in(other, CL_MEM_READ_WRITE, BYTES);
}

static void queue_kept_by_event(bool bad) {
    cl_command_queue other = not_null(clCreateCommandQueue(context, device, 0, NULL));
    cl_event event = OWN(new_finished_event(other));
    DROP_IF(bad, other);
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof other, &other, NULL));
    OK(clFlush(other));
    OK(clFinish(other));
}

static void buffer_kept_by_sub_buffer(bool bad) {
    cl_mem parent = new_buffer();
    OWN(new_sub_buffer(parent, 0, 0, PART));
    DROP_IF(bad, parent);
    OK(read_all(parent));
    OK(read_all(parent));
}

static const struct scene SCENES[] = {
    SCENE(read_of_released_buffer),
    SCENE(query_of_released_buffer),
    SCENE(retain_of_released_buffer),
    SCENE(migration_of_released_buffer),
    SCENE(released_buffer_as_argument),
    SCENE(argument_released_before_launch),
    SCENE(argument_released_and_address_reused),
    SCENE(argument_of_clone_released),
    SCENE(sampler_released_before_launch),
    SCENE(released_event_in_wait_list),
    SCENE(wait_for_released_event),
    SCENE(finish_of_released_queue),
    SCENE(buffer_in_released_context),
    SCENE(build_of_released_program),
    SCENE(argument_of_released_kernel),
    SCENE(parent_used_after_its_last_child),
    SCENE(fill_of_freed_shared_memory),
    SCENE(fill_inside_freed_shared_memory),
    SCENE(shared_memory_freed_before_launch),
    SCENE(shared_memory_freed_long_before_launch),
    SCENE(buffer_released_twice),
    SCENE(released_more_than_retained),
    SCENE(event_released_twice),
    SCENE(sampler_released_twice),
    SCENE(kernel_released_twice),
    SCENE(queue_released_twice),
    SCENE(context_released_twice),
    SCENE(sub_device_released_twice),
    SCENE(program_released_twice_under_its_kernel),
    SCENE(shared_memory_freed_twice),
    SCENE(context_for_queue),
    SCENE(event_released_as_buffer),
    SCENE(buffer_in_wait_list),
    SCENE(image_read_as_buffer),
    SCENE(buffer_read_as_image),
    SCENE(host_memory_for_buffer),
    SCENE(address_of_handle_for_handle),
    SCENE(unreadable_queue),
    SCENE(uninitialized_event_in_wait_list),
    SCENE(count_past_the_array),
    SCENE(program_kept_by_kernel),
    SCENE(context_kept_by_queue),
    SCENE(queue_kept_by_event),
    SCENE(buffer_kept_by_sub_buffer),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
