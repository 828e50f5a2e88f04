/* What the files of the hosted fake_os share, with each other and with wsbe/guest/protocol.py.
 *
 * They are a shared library, so that a guest's own read() or memcpy() never stands in for libc's. */
#ifndef HOSTED_H
#define HOSTED_H

#include <signal.h>
#include <ucontext.h>

#include "fake_os.h"

#define PRIVATE __attribute__((visibility("hidden")))

/* ---- From wsbe, in batches. The kinds from PACKET on let the guest run. ---- */

enum { MOUSE_BYTE, SCANCODE, BREAK, PACKET, KEY, HOT_PLUG, ANSWERED };
enum { BATCH = 1024 };

typedef struct event {
    uint32_t packet; /* how many there have been */
    uint16_t x, y;   /* the pointer */
    uint16_t kind;
    uint16_t value; /* the byte, or a packet's buttons */
} event;

/* ---- To wsbe: a byte for the mouse, or this. ---- */

enum { WANT_INPUT = 0x100 };

/* ---- The first page of the shared memory, which wsbe can still read after a crash. ---- */

enum { USES_NO_MOUSE, USES_POINTER, USES_BYTES };
enum { NO_FAULT, CRASH, STRAY_WRITE, STRAY_READ, DEAD_CANARY, MAIN_RETURNED };
enum { MOST_FRAMES = 32 };

typedef struct status_page {
    /* Written by wsbe. */
    fake_os_mode mode;
    uint32_t slack; /* bytes of the second page that come before the framebuffer */
    uint32_t main_is_void;

    /* Written here. */
    event latest;   /* that let the guest run */
    uint32_t turns; /* how many have: wsbe's watchdog looks at it */
    uint32_t mouse_use;
    uint32_t fault;
    int64_t detail; /* an address, an offset into the framebuffer, or what main returned */
    uint64_t frames[MOST_FRAMES]; /* the call stack, as addresses in the guest's file, then 0 */
} status_page;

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
