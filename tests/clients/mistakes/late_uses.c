/* Correct programs that use an object or shared memory after they have asked for its end. */
#include "scene.h"
#include <semaphore.h>

enum { MORE_THAN_REMEMBERED = 20000, ROUNDS = 20 };

static sem_t called_back;

static void wait_for_callback(void) {
    REQUIRE(sem_wait(&called_back) == 0);
}

static cl_command_queue new_queue(cl_context owner) {
    return not_null(clCreateCommandQueue(owner, device, 0, NULL));
}

static void launch_before_an_enqueued_free(bool bad) {
    void *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_kernel kernel = blur_into(plain_buffer());
    OK(clSetKernelArgSVMPointer(kernel, 0, memory));
    cl_event launched = OWN(clCreateUserEvent(context, NULL));
    cl_command_queue freeing = OWN(new_queue(context));
    OK(clEnqueueSVMFree(freeing, 1, &memory, NULL, NULL, 1, &launched, NULL));
    OK(launch(kernel));
    OK(clFinish(queue));
    OK(clSetUserEventStatus(launched, CL_COMPLETE));
    OK(clFinish(freeing));
}

static void CL_CALLBACK free_in_queues_context(cl_command_queue of, cl_uint count, void *list[], void *unused) {
    cl_context owner;
    OK(clGetCommandQueueInfo(of, CL_QUEUE_CONTEXT, sizeof owner, &owner, NULL));
    clSVMFree(owner, list[0]);
    sem_post(&called_back);
}

static void released_queue_comes_to_a_callback(bool bad) {
    void *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_event gate = OWN(clCreateUserEvent(context, NULL));
    cl_command_queue freeing = new_queue(context);
    OK(clEnqueueSVMFree(freeing, 1, &memory, free_in_queues_context, NULL, 1, &gate, NULL));
    OK(clReleaseCommandQueue(freeing));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    wait_for_callback();
}

static cl_context dying;

static void CL_CALLBACK free_backing(cl_mem buffer, void *backing) {
    clSVMFree(dying, backing);
    sem_post(&called_back);
}

static void destructor_uses_the_released_context(bool bad) {
    dying = make_context();
    void *backing = clSVMAlloc(dying, CL_MEM_READ_WRITE, BYTES, 0);
    cl_mem buffer = clCreateBuffer(dying, CL_MEM_USE_HOST_PTR, BYTES, backing, NULL);
    OK(clSetMemObjectDestructorCallback(buffer, free_backing, backing));
    OK(clReleaseContext(dying));
    OK(clReleaseMemObject(buffer));
    wait_for_callback();
}

static void release_many_objects(void) {
    static cl_mem buffers[MORE_THAN_REMEMBERED];
    for (int index = 0; index < MORE_THAN_REMEMBERED; index++) {
        buffers[index] = new_buffer();
    }
    for (int index = 0; index < MORE_THAN_REMEMBERED; index++) {
        OK(clReleaseMemObject(buffers[index]));
    }
}

static void forgotten_program_keeps_its_context(bool bad) {
    const char *source = "kernel void idle(void) {}";
    cl_context owner = make_context();
    cl_program program = build(clCreateProgramWithSource(owner, 1, &source, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "idle", NULL);
    OK(clReleaseProgram(program));
    release_many_objects();
    OK(clRetainProgram(program));
    OK(clReleaseKernel(kernel));
    OK(clReleaseContext(owner));
    OK(clRetainContext(owner));
    OK(clReleaseContext(owner));
    OK(clReleaseProgram(program));
}

static void uncounted_kernels_take_released_addresses(bool bad) {
    cl_program program = OWN(new_program("kernel void idle(void) {}"));
    build(program);
    for (int round = 0; round < ROUNDS; round++) {
        cl_kernel kernel = clCreateKernel(program, "idle", NULL);
        OK(clReleaseKernel(kernel));
        OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
        OK(clReleaseKernel(kernel));
    }
}

static const struct scene SCENES[] = {
    SCENE(launch_before_an_enqueued_free),
    SCENE(released_queue_comes_to_a_callback),
    SCENE(destructor_uses_the_released_context),
    SCENE(forgotten_program_keeps_its_context),
    SCENE(uncounted_kernels_take_released_addresses),
};

int main(int argc, char **argv) {
    REQUIRE(sem_init(&called_back, 0, 0) == 0);
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
