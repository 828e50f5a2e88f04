/* What the files of the hosted fake_os share with each other.
 *
 * They are a shared library, so a guest's own read() or memcpy() never stands in for libc's. */
#ifndef HOSTED_H
#define HOSTED_H

#include <signal.h>
#include <ucontext.h>

#include "messages.h"
#include "processor.h"

#define PRIVATE __attribute__((visibility("hidden")))

#define MILLISECOND UINT64_C(1000)
#define SECOND UINT64_C(1000000)
#define NEVER UINT64_MAX

PRIVATE extern volatile status_page *status;

/* video.c */
PRIVATE void map_memory(int file);
PRIVATE void check_canaries(void);
PRIVATE void unmap_pages_if_asked(void);
PRIVATE uint64_t picture_checksum(void);
PRIVATE bool is_in_guard(const void *address, int64_t *offset);

/* input.c */
PRIVATE extern uint64_t machine_time; /* how far wsbe has let the clock run, in microseconds */
PRIVATE extern uint32_t inputs_taken; /* updates and bytes that the guest has read */
PRIVATE void connect_input(int socket);
PRIVATE void run_callbacks(void);
PRIVATE bool end_frame(uint64_t wake_at);
PRIVATE bool is_interrupt_driven(void);
PRIVATE bool has_polled_in_vain(void);

/* clock.c */
PRIVATE extern uint64_t guest_time; /* it lags behind machine_time until the guest has caught up */
PRIVATE bool has_read_clock(void);
PRIVATE void wait_for_interrupt(void);

/* sleep.c */
PRIVATE void sleep_exactly(uint64_t length);
PRIVATE void note_input(void);

/* idle.c */
PRIVATE void watch_for_empty_loop(void);
PRIVATE bool emulate_halt(const siginfo_t *fault, ucontext_t *context);
PRIVATE uint32_t hardware_access(const siginfo_t *fault, const ucontext_t *context);

/* faults.c */
PRIVATE void catch_faults(void);
PRIVATE _Noreturn void fail(uint32_t fault, int64_t detail);

/* debugger.c */
PRIVATE void wait_for_debugger(uint32_t packet);

/* boot.c */
PRIVATE extern pid_t main_thread;
enum { MOST_STACK = 64 << 20, STACK_GUARD = 1 << 20 };
typedef int main_function(int argc, char **argv, char **environment);
int fake_os_boot(main_function *guest_main, char **argv, char **environment);

#endif
