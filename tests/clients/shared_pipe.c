/* Two processes trace to one pipe, and the first is stopped in the middle of a write. Prints
 * `survived` if the second gets to its end. */
#include "common.h"
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30, FOREVER = -1 };

static pid_t start_tracer(int log, long queries) {
    pid_t child = fork();
    if (child != 0) return child;
    alarm(PATIENCE_SECONDS);
    dup2(log, STDERR_FILENO);
    find_device();
    for (long i = 0; i != queries; i++) free(device_text(device, CL_DEVICE_EXTENSIONS));
    exit(0);
}

static void wait_until_full(int write_end) {
    struct pollfd room = {write_end, POLLOUT};
    while (poll(&room, 1, 0) > 0) usleep(1000);
    /* The last page may still have room for a few records. */
    usleep(100 * 1000);
}

int main(void) {
    int ends[2], status;
    REQUIRE(pipe(ends) == 0);
    pid_t stopped = start_tracer(ends[1], FOREVER);
    wait_until_full(ends[1]);
    kill(stopped, SIGSTOP);
    REQUIRE(waitpid(stopped, &status, WUNTRACED) == stopped);

    pid_t other = start_tracer(ends[1], 200);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    char discarded[4096];
    while (waitpid(other, &status, WNOHANG) == 0) {
        if (read(ends[0], discarded, sizeof discarded) < 0) usleep(1000);
    }
    kill(stopped, SIGKILL);
    REQUIRE(status == 0);
    puts("survived");
}
