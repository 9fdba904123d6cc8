/* Each argument is a step: `open:FILE`, `call:FUNCTION`, `close`, `chdir:FOLDER` or `sh:COMMAND`.
 * Prints the address of each function that it calls. */
#include "../common.h"
#include <dlfcn.h>
#include <unistd.h>

int main(int argc, char **argv) {
    void *plugin = NULL;
    find_device();
    for (int i = 1; i < argc; i++) {
        char *operand = argv[i];
        const char *step = strsep(&operand, ":");
        if (IS(step, "open")) REQUIRE(plugin = dlopen(operand, RTLD_NOW));
        if (IS(step, "close")) REQUIRE(dlclose(plugin) == 0);
        if (IS(step, "chdir")) REQUIRE(chdir(operand) == 0);
        if (IS(step, "sh")) REQUIRE(system(operand) == 0);
        if (IS(step, "call")) {
            void (*function)(void) = dlsym(plugin, operand);
            REQUIRE(function);
            printf("%p\n", (void *)function);
            function();
        }
    }
    return 0;
}
