/* What correct programs do, and a checker might take for a mistake. These scenes have no bad twin. */
#include "scene.h"
#include <pthread.h>
#include <semaphore.h>

enum { PART = 1024, THREADS = 4, ROUNDS = 500 };

static void *vendor_function(const char *name) {
    return not_null(clGetExtensionFunctionAddressForPlatform(platform, name));
}

static cl_mem new_vendor_buffer(size_t size) {
    cl_mem (*create)(cl_context, size_t) = vendor_function("clCreateBufferTEST");
    return not_null(create(context, size));
}

static void null_buffer_as_argument(bool bad) {
    cl_kernel kernel = blur_into(NULL);
    OK(launch(kernel));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    OK(launch(kernel));
}

static void read_only_buffer_for_plain_pointer(bool bad) {
    cl_kernel kernel = kernel_named("tiled");
    const size_t local = TILE;
    OK(set_memory(kernel, 0, buffer_with(CL_MEM_READ_ONLY)));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &GLOBAL, &local, NO_EVENTS));
}

/* The seed has the bits of a released handle, which is no use of it. */
static void typedefs_structures_and_numbers_like_handles(bool bad) {
    cl_kernel kernel = kernel_named("place");
    cl_mem released = new_buffer();
    OK(clReleaseMemObject(released));
    const cl_float3 position = {{0}};
    const cl_ulong seed = (uintptr_t)released;
    const cl_short count = 1;
    const struct {
        cl_int first;
        cl_float second[2];
    } entry = {0};
    OK(clSetKernelArg(kernel, 0, sizeof position, &position));
    OK(clSetKernelArg(kernel, 1, sizeof seed, &seed));
    OK(clSetKernelArg(kernel, 2, sizeof count, &count));
    OK(clSetKernelArg(kernel, 3, sizeof entry, &entry));
    OK(launch(kernel));
}

/* It is legal since OpenCL 2.1. */
static void empty_launch(bool bad) {
    const size_t none = 0;
    OK(clEnqueueNDRangeKernel(queue, blur_into(NULL), 1, NULL, &none, NULL, NO_EVENTS));
}

static void pointer_into_shared_memory_as_argument(bool bad) {
    cl_kernel kernel = kernel_named("blur");
    OK(clSetKernelArgSVMPointer(kernel, 0, shared_memory() + PART));
    OK(set_int(kernel, 1, 1));
    OK(launch(kernel));
}

static void free_of_null(bool bad) {
    clSVMFree(context, NULL);
}

static void release_right_after_enqueueing(bool bad) {
    cl_mem out = new_buffer();
    cl_event gate = OWN(clCreateUserEvent(context, NULL));
    cl_event first;
    OK(clEnqueueNDRangeKernel(queue, blur_into(out), 1, NULL, &GLOBAL, NULL, 1, &gate, &first));
    OK(clEnqueueMarkerWithWaitList(queue, 1, &first, NULL));
    OK(clReleaseEvent(first));
    OK(clReleaseMemObject(out));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void released_argument_is_replaced(bool bad) {
    cl_mem out = new_buffer();
    cl_kernel kernel = blur_into(out);
    OK(clReleaseMemObject(out));
    OK(set_memory(kernel, 0, plain_buffer()));
    OK(launch(kernel));
}

/* As the C++ bindings do with a handle that a query returned. */
static void released_parent_is_retained_again(bool bad) {
    cl_program program = build(new_program(SOURCE));
    cl_kernel kernel = kernel_of(program, "blur");
    OK(clReleaseProgram(program));
    OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    OK(clRetainProgram(program));
    kernel_of(program, "reduce");
    OK(clReleaseProgram(program));
}

static void root_device_is_released(bool bad) {
    OK(clRetainDevice(device));
    OK(clReleaseDevice(device));
    OK(clReleaseDevice(device));
    OWN(make_context());
}

static void queue_on_sub_device(bool bad) {
    cl_device_id part = own(make_sub_device(), (release_function)clReleaseDevice);
    cl_context narrow = OWN(clCreateContext(NULL, 1, &part, NULL, NULL, NULL));
    OWN(new_finished_event(OWN(clCreateCommandQueue(narrow, part, 0, NULL))));
}

static void context_from_type(bool bad) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context typed = OWN(clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL));
    queue_with(typed, 0);
    buffer_in(typed, CL_MEM_READ_WRITE, BYTES);
}

static void CL_CALLBACK query_event(cl_event event, cl_int state, void *finished) {
    cl_command_type type;
    cl_ulong time;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    sem_post(finished);
}

static void released_event_is_queried_in_its_callback(bool bad) {
    static sem_t finished;
    cl_command_queue timed = queue_with(context, CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = OWN(clCreateUserEvent(context, NULL));
    cl_event event;
    sem_init(&finished, 0, 0);
    OK(clEnqueueWriteBuffer(timed, plain_buffer(), CL_FALSE, 0, BYTES, host, 1, &gate, &event));
    OK(clSetEventCallback(event, CL_COMPLETE, query_event, &finished));
    OK(clReleaseEvent(event));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(timed));
    sem_wait(&finished);
}

static void profiling_after_polling(bool bad) {
    cl_command_queue timed = queue_with(context, CL_QUEUE_PROFILING_ENABLE);
    cl_event event;
    cl_int state;
    cl_ulong time;
    OK(clEnqueueWriteBuffer(timed, plain_buffer(), CL_FALSE, 0, BYTES, host, 0, NULL, &event));
    OWN(event);
    OK(clFlush(timed));
    do {
        OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    } while (state != CL_COMPLETE);
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
}

static void profiling_after_a_later_command(bool bad) {
    cl_command_queue timed = queue_with(context, CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = plain_buffer();
    cl_event event;
    cl_ulong time;
    OK(clEnqueueWriteBuffer(timed, buffer, CL_FALSE, 0, BYTES, host, 0, NULL, &event));
    OWN(event);
    OK(clEnqueueReadBuffer(timed, buffer, CL_TRUE, 0, BYTES, host, NO_EVENTS));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
}

static void usual_build_options(bool bad) {
    const char *options = "-D SPACED=1 -DJOINED -I . -I. -w  -cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero";
    OK(clBuildProgram(OWN(new_program(SOURCE)), 0, NULL, options, NULL, NULL));
}

static void *launch_elsewhere(void *kernel) {
    OK(set_int(kernel, 1, 2));
    OK(launch(kernel));
    return NULL;
}

static void kernel_handed_to_another_thread(bool bad) {
    cl_kernel kernel = blur_into(plain_buffer());
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, launch_elsewhere, kernel) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
    OK(set_int(kernel, 1, 3));
    OK(launch(kernel));
}

static void *make_use_and_release(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        cl_mem buffer = new_buffer();
        size_t size;
        OK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
        OK(clReleaseMemObject(buffer));
    }
    return NULL;
}

static void threads_reuse_addresses(bool bad) {
    pthread_t threads[THREADS];
    for (int at = 0; at < THREADS; at++) {
        REQUIRE(pthread_create(&threads[at], NULL, make_use_and_release, NULL) == 0);
    }
    for (int at = 0; at < THREADS; at++) {
        REQUIRE(pthread_join(threads[at], NULL) == 0);
    }
}

/* The scenes below need the functions that faulty_icd.c invents. */

static void buffer_from_unknown_function(bool bad) {
    cl_mem buffer = OWN(new_vendor_buffer(BYTES));
    OK(launch(blur_into(buffer)));
    OK(clRetainMemObject(buffer));
    OK(clReleaseMemObject(buffer));
    OK(read_all(buffer));
}

static void buffer_from_unknown_function_at_released_address(bool bad) {
    cl_mem released = new_buffer();
    OK(clReleaseMemObject(released));
    cl_mem buffer = OWN(new_vendor_buffer(BYTES));
    REQUIRE(buffer == released);
    OK(read_all(buffer));
    OK(launch(blur_into(buffer)));
}

static void event_from_unknown_function(bool bad) {
    cl_int (*enqueue)(cl_command_queue, cl_event *) = vendor_function("clEnqueueMarkerTEST");
    cl_event event;
    OK(enqueue(queue, &event));
    OWN(event);
    OK(clEnqueueMarkerWithWaitList(queue, 1, &event, NULL));
    OK(clWaitForEvents(1, &event));
}

static const struct scene SCENES[] = {
    SCENE(null_buffer_as_argument),
    SCENE(read_only_buffer_for_plain_pointer),
    SCENE(typedefs_structures_and_numbers_like_handles),
    SCENE(empty_launch),
    SCENE(pointer_into_shared_memory_as_argument),
    SCENE(free_of_null),
    SCENE(release_right_after_enqueueing),
    SCENE(released_argument_is_replaced),
    SCENE(released_parent_is_retained_again),
    SCENE(root_device_is_released),
    SCENE(queue_on_sub_device),
    SCENE(context_from_type),
    SCENE(released_event_is_queried_in_its_callback),
    SCENE(profiling_after_polling),
    SCENE(profiling_after_a_later_command),
    SCENE(usual_build_options),
    SCENE(kernel_handed_to_another_thread),
    SCENE(threads_reuse_addresses),
    SCENE(buffer_from_unknown_function),
    SCENE(buffer_from_unknown_function_at_released_address),
    SCENE(event_from_unknown_function),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
