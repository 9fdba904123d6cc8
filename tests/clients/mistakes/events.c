/* Mistakes with queues, events and wait lists. */
#include "scene.h"

static void attempt_queue_with(const cl_queue_properties *properties) {
    ATTEMPT_TO_MAKE(clCreateCommandQueueWithProperties(context, device, properties, &status));
}

static cl_event finished_event(void) {
    return OWN(new_finished_event(queue));
}

static cl_event user_event(void) {
    return OWN(clCreateUserEvent(context, NULL));
}

static cl_int ask_end_time(cl_event event) {
    cl_ulong time;
    return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
}

static void CL_CALLBACK ignore_event(cl_event event, cl_int state, void *user_data) {}

static void queue_on_foreign_device(bool bad) {
    ATTEMPT_TO_MAKE(clCreateCommandQueue(context, bad ? second_device() : device, 0, &status));
}

static void queue_with_unknown_flag(bool bad) {
    const cl_command_queue_properties flags = bad ? CL_QUEUE_PROPERTIES : CL_QUEUE_PROFILING_ENABLE;
    ATTEMPT_TO_MAKE(clCreateCommandQueue(context, device, flags, &status));
}

static void queue_flag_as_property_name(bool bad) {
    const cl_queue_properties name = bad ? CL_QUEUE_PROFILING_ENABLE : CL_QUEUE_PROPERTIES;
    attempt_queue_with((cl_queue_properties[]){name, CL_QUEUE_PROFILING_ENABLE, 0});
}

static void queue_property_twice(bool bad) {
    const cl_queue_properties second = bad ? CL_QUEUE_PROPERTIES : 0;
    attempt_queue_with((cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, second, 0, 0});
}

static void device_queue_in_order(bool bad) {
    attempt_queue_with((cl_queue_properties[]){CL_QUEUE_PROPERTIES, bad ? CL_QUEUE_ON_DEVICE : 0, 0});
}

static void default_queue_on_host(bool bad) {
    attempt_queue_with((cl_queue_properties[]){CL_QUEUE_PROPERTIES, bad ? CL_QUEUE_ON_DEVICE_DEFAULT : 0, 0});
}

static void size_for_host_queue(bool bad) {
    attempt_queue_with((cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, bad ? CL_QUEUE_SIZE : 0, BYTES, 0});
}

static void out_of_order_unsupported(bool bad) {
    const cl_command_queue_properties wanted = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const cl_command_queue_properties offered = device_number(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES);
    ATTEMPT_TO_MAKE(clCreateCommandQueue(context, device, bad ? wanted : wanted & offered, &status));
}

static void null_queue(bool bad) {
    attempt(clFinish(bad ? NULL : queue));
}

static void list_with_count_zero(bool bad) {
    const cl_event none[] = {NULL};
    attempt(clEnqueueNDRangeKernel(queue, blur_into(NULL), 1, NULL, &GLOBAL, NULL, 0, bad ? none : NULL, NULL));
}

static void count_without_list(bool bad) {
    cl_event event = finished_event();
    attempt(clEnqueueReadBuffer(queue, plain_buffer(), CL_TRUE, 0, BYTES, host, 1, bad ? NULL : &event, NULL));
}

static void null_in_wait_list(bool bad) {
    const cl_event events[] = {finished_event(), NULL};
    attempt(clEnqueueBarrierWithWaitList(queue, bad ? COUNT_OF(events) : 1, events, NULL));
}

static void unreadable_wait_list(bool bad) {
    cl_event event = finished_event();
    attempt(clEnqueueMarkerWithWaitList(queue, 1, bad ? unreadable_page() : &event, NULL));
}

static void output_inside_wait_list(bool bad) {
    cl_event events[] = {finished_event(), NULL};
    cl_event *output = bad ? &events[0] : &events[1];
    attempt(clEnqueueMarkerWithWaitList(queue, 1, events, output));
    OWN(*output);
}

static void wait_list_of_other_context(bool bad) {
    cl_event event = OWN(new_finished_event(queue_with(other_context_if(bad), 0)));
    attempt(clEnqueueMarkerWithWaitList(queue, 1, &event, NULL));
}

static void wait_for_nothing(bool bad) {
    cl_event event = finished_event();
    attempt(clWaitForEvents(bad ? 0 : 1, &event));
}

static void wait_across_contexts(bool bad) {
    cl_event first = finished_event();
    const cl_event events[] = {first, OWN(new_finished_event(queue_with(other_context_if(bad), 0)))};
    attempt(clWaitForEvents(COUNT_OF(events), events));
}

static void marker_without_event(bool bad) {
    cl_event event = NULL;
    status = clEnqueueMarker(queue, bad ? NULL : &event);
    ATTEMPT_TO_MAKE(event);
}

static void user_event_set_twice(bool bad) {
    cl_event event = user_event();
    if (bad) {
        OK(clSetUserEventStatus(event, CL_COMPLETE));
    }
    attempt(clSetUserEventStatus(event, CL_COMPLETE));
}

static void user_event_set_to_running(bool bad) {
    attempt(clSetUserEventStatus(user_event(), bad ? CL_RUNNING : CL_OUT_OF_RESOURCES));
}

static void status_set_on_command(bool bad) {
    attempt(clSetUserEventStatus(bad ? finished_event() : user_event(), CL_COMPLETE));
}

static void callback_without_function(bool bad) {
    attempt(clSetEventCallback(finished_event(), CL_COMPLETE, bad ? NULL : ignore_event, NULL));
}

static void callback_for_queued(bool bad) {
    attempt(clSetEventCallback(finished_event(), bad ? CL_QUEUED : CL_SUBMITTED, ignore_event, NULL));
}

static void profiling_not_enabled(bool bad) {
    cl_command_queue timed = queue_with(context, bad ? 0 : CL_QUEUE_PROFILING_ENABLE);
    attempt(ask_end_time(OWN(new_finished_event(timed))));
}

static void profiling_before_completion(bool bad) {
    cl_command_queue timed = queue_with(context, CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = user_event();
    cl_event event;
    OK(clEnqueueMarkerWithWaitList(timed, 1, &gate, &event));
    OWN(event);
    if (bad) {
        attempt(ask_end_time(event));
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &event));
    OK(ask_end_time(event));
}

static void profiling_of_user_event(bool bad) {
    cl_event user = user_event();
    OK(clSetUserEventStatus(user, CL_COMPLETE));
    cl_event command = OWN(new_finished_event(queue_with(context, CL_QUEUE_PROFILING_ENABLE)));
    attempt(ask_end_time(bad ? user : command));
}

static const struct scene SCENES[] = {
    SCENE(queue_on_foreign_device),
    SCENE(queue_with_unknown_flag),
    SCENE(queue_flag_as_property_name),
    SCENE(queue_property_twice),
    SCENE(device_queue_in_order),
    SCENE(default_queue_on_host),
    SCENE(size_for_host_queue),
    SCENE(out_of_order_unsupported),
    SCENE(null_queue),
    SCENE(list_with_count_zero),
    SCENE(count_without_list),
    SCENE(null_in_wait_list),
    SCENE(unreadable_wait_list),
    SCENE(output_inside_wait_list),
    SCENE(wait_list_of_other_context),
    SCENE(wait_for_nothing),
    SCENE(wait_across_contexts),
    SCENE(marker_without_event),
    SCENE(user_event_set_twice),
    SCENE(user_event_set_to_running),
    SCENE(status_set_on_command),
    SCENE(callback_without_function),
    SCENE(callback_for_queued),
    SCENE(profiling_not_enabled),
    SCENE(profiling_before_completion),
    SCENE(profiling_of_user_event),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
