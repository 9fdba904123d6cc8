/* Each argument is a step: `open:FILE`, `call:FUNCTION`, `close`, `chdir:FOLDER` or `sh:COMMAND`.
 * Prints the address of each function that it calls. */
#include "../common.h"
#include <dlfcn.h>
#include <unistd.h>

static void call(void *plugin, const char *name) {
    void (*function)(void) = dlsym(plugin, name);
    REQUIRE(function);
    printf("%p\n", (void *)function);
    function();
}

int main(int argc, char **argv) {
    void *plugin = NULL;
    find_device();
    for (int i = 1; i < argc; i++) {
        char *operand = argv[i];
        const char *step = strsep(&operand, ":");
        if (IS(step, "open")) {
            plugin = dlopen(operand, RTLD_NOW);
            REQUIRE(plugin);
        } else if (IS(step, "close")) {
            REQUIRE(dlclose(plugin) == 0);
        } else if (IS(step, "chdir")) {
            REQUIRE(chdir(operand) == 0);
        } else if (IS(step, "sh")) {
            REQUIRE(system(operand) == 0);
        } else {
            call(plugin, operand);
        }
    }
    return 0;
}
