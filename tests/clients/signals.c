/* Prints the number of each signal that it gets, until a SIGUSR2.
 * With an argument, it first leaves its process group. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60 };

int main(int argc, char **argv) {
    sigset_t awaited;
    sigfillset(&awaited);
    sigdelset(&awaited, SIGALRM);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    alarm(PATIENCE_SECONDS);
    if (argc > 1) {
        setpgid(0, 0);
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("ready");

    int number;
    while (sigwait(&awaited, &number) == 0 && number != SIGUSR2) {
        printf("%d\n", number);
    }
    puts("end");
}
