/* What the files of the hosted fake_os share with each other.
 *
 * They are a shared library, so that a guest's own read() or memcpy() never stands in for libc's. */
#ifndef HOSTED_H
#define HOSTED_H

#include <signal.h>
#include <ucontext.h>

#include "messages.h"

#define PRIVATE __attribute__((visibility("hidden")))

PRIVATE extern volatile status_page *status;

/* video.c */
PRIVATE void map_memory(int file);
PRIVATE void check_canaries(void);
PRIVATE bool is_in_guard(const void *address, int64_t *offset);

/* input.c */
PRIVATE void connect_input(int socket);
PRIVATE void run_callbacks(void);
PRIVATE void end_frame(void);
PRIVATE bool is_interrupt_driven(void);

/* idle.c */
PRIVATE void watch_for_empty_loop(void);
PRIVATE bool emulate_halt(const siginfo_t *fault, ucontext_t *context);

/* faults.c */
PRIVATE void catch_faults(void);
PRIVATE _Noreturn void fail(uint32_t fault, int64_t detail);

/* debugger.c */
PRIVATE void wait_for_debugger(uint32_t packet);

/* boot.c */
enum { MOST_STACK = 64 << 20, STACK_GUARD = 1 << 20 };
typedef int main_function(int argc, char **argv, char **environment);
int fake_os_boot(main_function *guest_main, char **argv, char **environment);

#endif
