/* Mistakes in making and building programs, and in getting their kernels. */
#include "scene.h"

enum { KERNELS_IN_SOURCE = 6 };

static const char *const SMALL_SOURCE = "kernel void idle(void) {}";

static cl_program small_program(void) {
    return OWN(new_program(SMALL_SOURCE));
}

static cl_int build_with(cl_program program, const char *options) {
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static cl_int compile(cl_program program) {
    return clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL);
}

static cl_program compiled_program(void) {
    cl_program program = small_program();
    OK(compile(program));
    return program;
}

static void attempt_link(const char *options, cl_uint count, cl_program part) {
    ATTEMPT_TO_MAKE(clLinkProgram(context, 0, NULL, options, count, &part, NULL, NULL, &status));
}

struct binary {
    size_t size;
    const unsigned char *bytes;
};

static struct binary small_binary(void) {
    cl_program program = build(small_program());
    struct binary binary;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof binary.size, &binary.size, NULL));
    binary.bytes = malloc(binary.size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary.bytes, &binary.bytes, NULL));
    return binary;
}

static cl_program load(struct binary binary, cl_device_id on) {
    return clCreateProgramWithBinary(context, 1, &on, &binary.size, &binary.bytes, NULL, &status);
}

static void CL_CALLBACK ignore_build(cl_program program, void *user_data) {}

static void no_source_strings(bool bad) {
    const char *source = SMALL_SOURCE;
    ATTEMPT_TO_MAKE(clCreateProgramWithSource(context, bad ? 0 : 1, &source, NULL, &status));
}

static void null_source_string(bool bad) {
    const char *sources[] = {SMALL_SOURCE, bad ? NULL : ""};
    ATTEMPT_TO_MAKE(clCreateProgramWithSource(context, COUNT_OF(sources), sources, NULL, &status));
}

static void empty_binary(bool bad) {
    struct binary binary = small_binary();
    if (bad) {
        binary.size = 0;
    }
    ATTEMPT_TO_MAKE(load(binary, device));
}

static void binary_for_foreign_device(bool bad) {
    ATTEMPT_TO_MAKE(load(small_binary(), bad ? second_device() : device));
}

static void device_count_without_list(bool bad) {
    attempt(clBuildProgram(small_program(), 1, bad ? NULL : &device, NULL, NULL, NULL));
}

static void device_list_without_count(bool bad) {
    attempt(clBuildProgram(small_program(), bad ? 0 : 1, &device, NULL, NULL, NULL));
}

static void user_data_without_callback(bool bad) {
    attempt(clBuildProgram(small_program(), 0, NULL, NULL, bad ? NULL : ignore_build, host));
}

static void build_for_foreign_device(bool bad) {
    cl_device_id target = bad ? second_device() : device;
    attempt(clBuildProgram(small_program(), 1, &target, NULL, NULL, NULL));
}

static void log_of_foreign_device(bool bad) {
    cl_device_id target = bad ? second_device() : device;
    size_t size;
    attempt(clGetProgramBuildInfo(build(small_program()), target, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
}

static void misspelled_option(bool bad) {
    attempt(build_with(small_program(), bad ? "-cl-fast-relaxed-maths" : "-cl-fast-relaxed-math"));
}

static void linker_option_in_build(bool bad) {
    attempt(build_with(small_program(), bad ? "-create-library" : ""));
}

static void link_options_without_library(bool bad) {
    const char *options = bad ? "-enable-link-options" : "-create-library -enable-link-options";
    attempt_link(options, 1, compiled_program());
}

static void language_version_unsupported(bool bad) {
    attempt(build_with(small_program(), bad ? "-cl-std=CL2.0" : "-cl-std=CL1.2"));
}

static void build_with_kernel_attached(bool bad) {
    cl_program program = build(small_program());
    cl_kernel kernel = not_null(clCreateKernel(program, "idle", NULL));
    if (bad) {
        OWN(kernel);
    } else {
        OK(clReleaseKernel(kernel));
    }
    attempt(build_with(program, NULL));
}

static void compile_of_binary(bool bad) {
    attempt(compile(bad ? OWN(load(small_binary(), device)) : small_program()));
}

static void headers_without_names(bool bad) {
    cl_program header = OWN(new_program("#define UNUSED"));
    const char *name = "unused.h";
    attempt(clCompileProgram(small_program(), 0, NULL, NULL, 1, &header, bad ? NULL : &name, NULL, NULL));
}

static void link_of_nothing(bool bad) {
    attempt_link(NULL, bad ? 0 : 1, compiled_program());
}

static void link_before_compiling(bool bad) {
    attempt_link(NULL, 1, bad ? small_program() : compiled_program());
}

static void kernel_before_building(bool bad) {
    cl_program program = bad ? small_program() : build(small_program());
    ATTEMPT_TO_MAKE(clCreateKernel(program, "idle", &status));
}

static void kernel_before_linking(bool bad) {
    cl_program program = bad ? compiled_program() : build(small_program());
    ATTEMPT_TO_MAKE(clCreateKernel(program, "idle", &status));
}

static void kernel_list_before_building(bool bad) {
    cl_uint count;
    attempt(clCreateKernelsInProgram(bad ? small_program() : build(small_program()), 0, NULL, &count));
}

static void kernel_names_before_building(bool bad) {
    cl_program program = bad ? small_program() : build(small_program());
    size_t size;
    attempt(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size));
}

static void kernel_list_too_short(bool bad) {
    cl_kernel kernels[KERNELS_IN_SOURCE] = {NULL};
    attempt(clCreateKernelsInProgram(built_program(), bad ? 2 : KERNELS_IN_SOURCE, kernels, NULL));
    for (size_t at = 0; at < COUNT_OF(kernels); at++) {
        own(kernels[at], RELEASE_FUNCTION(kernels[at]));
    }
}

static void misspelled_kernel(bool bad) {
    ATTEMPT_TO_MAKE(clCreateKernel(built_program(), bad ? "blurr" : "blur", &status));
}

static void null_kernel_name(bool bad) {
    ATTEMPT_TO_MAKE(clCreateKernel(built_program(), bad ? NULL : "blur", &status));
}

static const struct scene SCENES[] = {
    SCENE(no_source_strings),
    SCENE(null_source_string),
    SCENE(empty_binary),
    SCENE(binary_for_foreign_device),
    SCENE(device_count_without_list),
    SCENE(device_list_without_count),
    SCENE(user_data_without_callback),
    SCENE(build_for_foreign_device),
    SCENE(log_of_foreign_device),
    SCENE(misspelled_option),
    SCENE(linker_option_in_build),
    SCENE(link_options_without_library),
    SCENE(language_version_unsupported),
    SCENE(build_with_kernel_attached),
    SCENE(compile_of_binary),
    SCENE(headers_without_names),
    SCENE(link_of_nothing),
    SCENE(link_before_compiling),
    SCENE(kernel_before_building),
    SCENE(kernel_before_linking),
    SCENE(kernel_list_before_building),
    SCENE(kernel_names_before_building),
    SCENE(kernel_list_too_short),
    SCENE(misspelled_kernel),
    SCENE(null_kernel_name),
};

int main(int argc, char **argv) {
    return play(SCENES, COUNT_OF(SCENES), argc, argv);
}
