/* Two processes trace to one pipe, and the first is stopped in the middle of a write. Prints
 * `survived` if the second gets to its end. */
#include "common.h"
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30, MILLISECOND = 1000, SETTLING_TIME = 100 * MILLISECOND };
enum { FOREVER = -1, FEW_QUERIES = 200 };

static pid_t start_tracer(int log, long queries) {
    pid_t child = fork();
    if (child != 0) {
        return child;
    }
    alarm(PATIENCE_SECONDS);
    dup2(log, STDERR_FILENO);
    find_device();
    for (long done = 0; done != queries; done++) {
        free(device_text(device, CL_DEVICE_EXTENSIONS));
    }
    exit(0);
}

static void wait_until_full(int write_end) {
    struct pollfd room = {.fd = write_end, .events = POLLOUT};
    while (poll(&room, 1, 0) > 0) {
        usleep(MILLISECOND);
    }
    /* The last page may still have room for a few records. */
    usleep(SETTLING_TIME);
}

static void stop(pid_t child) {
    kill(child, SIGSTOP);
    REQUIRE(waitpid(child, NULL, WUNTRACED) == child);
}

/* Returns the child's wait status. */
static int drain_until_exit(int read_end, pid_t child) {
    char discarded[PIPE_BUF];
    int status = -1;
    fcntl(read_end, F_SETFL, O_NONBLOCK);
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (read(read_end, discarded, sizeof discarded) < 0) {
            usleep(MILLISECOND);
        }
    }
    return status;
}

int main(void) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    int read_end = ends[0];
    int write_end = ends[1];

    pid_t first = start_tracer(write_end, FOREVER);
    wait_until_full(write_end);
    stop(first);

    pid_t second = start_tracer(write_end, FEW_QUERIES);
    int status = drain_until_exit(read_end, second);
    kill(first, SIGKILL);
    REQUIRE(status == 0);
    puts("survived");
}
