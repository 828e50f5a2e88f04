/* --break-at. The guest sleeps, since after SIGSTOP a debugger would stop for that signal again. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "hosted.h"

static bool is_traced(void)
{
    FILE *file = fopen("/proc/self/status", "r");
    if (!file) return false;
    char line[256];
    int tracer = 0;
    while (fgets(line, sizeof line, file) && sscanf(line, "TracerPid: %d", &tracer) != 1) continue;
    fclose(file);
    return tracer != 0;
}

void wait_for_debugger(uint32_t packet)
{
    sigset_t go_on;
    sigemptyset(&go_on);
    sigaddset(&go_on, SIGCONT);
    sigprocmask(SIG_BLOCK, &go_on, NULL);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); /* Ubuntu, for one, lets only a parent attach */
    fprintf(stderr,
            "wsbe: stopped before packet %u; in another terminal: gdb -p %d\n"
            "wsbe: set breakpoints there and continue; or go on without it: kill -CONT %d\n",
            packet, getpid(), getpid());
    const struct timespec moment = {.tv_nsec = 50 * 1000 * 1000};
    while (!is_traced() && sigtimedwait(&go_on, NULL, &moment) < 0) continue;
}
