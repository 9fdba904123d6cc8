/* `build_view build|all [OPTIONS]` prints what a program can learn about its own build. With `all`, it
 * also loads the binary, and compiles and links, which is slow on PoCL. */
#include "common.h"

enum { MAX_TEXT = 16384 };

static const char *const SOURCE = "kernel void blur(global float *out, int radius) { *out = radius; }";

static void print_build_text(cl_program program, cl_program_build_info name, const char *label) {
    char text[MAX_TEXT] = "";
    size_t probed = 0;
    OK(clGetProgramBuildInfo(program, device, name, 0, NULL, &probed));
    REQUIRE(probed <= sizeof text);
    const cl_int status = clGetProgramBuildInfo(program, device, name, probed, probed ? text : NULL, NULL);
    printf("  %s: status %d, %zu bytes, [%s]\n", label, status, probed, text);
}

static void print_build(cl_program program, const char *step) {
    puts(step);
    print_build_text(program, CL_PROGRAM_BUILD_OPTIONS, "options");
    print_build_text(program, CL_PROGRAM_BUILD_LOG, "log");
}

static void print_argument(cl_program program) {
    cl_kernel kernel = clCreateKernel(program, "blur", NULL);
    REQUIRE(kernel);
    char name[MAX_TEXT] = "";
    cl_kernel_arg_address_qualifier space = 0;
    const cl_int named = clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    const cl_int placed =
        clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    printf("  name: status %d, [%s]\n", named, name);
    printf("  address space: status %d, %#x\n", placed, space);
    OK(clReleaseKernel(kernel));
}

static cl_program from_source(cl_context context) {
    const char *source = SOURCE;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    REQUIRE(program);
    return program;
}

static cl_program from_binary_of(cl_context context, cl_program built) {
    size_t size;
    OK(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *bytes = malloc(size);
    OK(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, NULL);
    REQUIRE(program);
    return program;
}

static void build_and_print(cl_program program, const char *options, const char *step) {
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    print_build(program, step);
    print_argument(program);
}

int main(int argc, char **argv) {
    REQUIRE(argc > 1);
    const char *options = argc > 2 ? argv[2] : NULL;
    find_device();
    cl_context context = make_context();

    cl_program built = from_source(context);
    build_and_print(built, options, "built");
    if (IS(argv[1], "build")) {
        return EXIT_SUCCESS;
    }
    build_and_print(from_binary_of(context, built), options, "loaded");

    cl_program part = from_source(context);
    OK(clCompileProgram(part, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    print_build(part, "compiled");
    cl_program linked = clLinkProgram(context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL);
    REQUIRE(linked);
    print_build(linked, "linked");
    print_argument(linked);
    return EXIT_SUCCESS;
}
