/* What passes between wsbe and a guest. native/build.py makes these definitions known to Python. */
#ifndef MESSAGES_H
#define MESSAGES_H

#include "fake_os.h"

/* ---- From wsbe, in batches. The kinds from PACKET on let the guest run. ---- */

enum {
    MOUSE_BYTE,
    SCANCODE,
    BREAK,
    TIME, /* nothing but the clock has changed */
    PACKET,
    KEY,
    HOT_PLUG,
    ANSWERED, /* the mouse has answered a command */
    HURRY     /* input is about to come, so cut short any sleep that may be */
};
enum { BATCH = 1024 };

typedef struct event {
    uint64_t time;   /* in microseconds, on the machine's clock */
    uint32_t packet; /* how many there have been */
    uint16_t x, y;   /* the pointer */
    uint16_t kind;
    uint16_t value; /* the byte, or a packet's buttons */
    uint32_t unused; /* makes the size the same for a 32-bit guest */
} event;

/* ---- To wsbe: a byte for the mouse, or this. ---- */

enum { WANT_INPUT = 0x100 };

/* ---- The first page of the shared memory, which wsbe can still read after a crash. ---- */

enum { USES_NO_MOUSE, USES_POINTER, USES_BYTES };
enum { NO_FAULT, CRASH, STRAY_WRITE, STRAY_READ, DEAD_CANARY, MAIN_RETURNED, PORT_IO, PRIVILEGED };
enum { MOST_FRAMES = 32 };

typedef struct status_page {
    /* Written by wsbe. */
    fake_os_mode mode;
    uint32_t slack; /* bytes of the second page that come before the framebuffer */
    uint32_t main_is_void;
    uint32_t reads_input; /* whether the program names any of the calls that do */
    uint32_t unmap_pages; /* asks the guest to, before it next runs: see wsbe/guest/pages.py */

    /* Written here. */
    event latest;   /* that let the guest run */
    uint64_t wake_at; /* the time for which it waits, or 0 if only for input */
    uint32_t can_hurry; /* whether it is in a sleep that HURRY would end */
    uint32_t turns; /* how many have: wsbe's watchdog looks at it */
    uint32_t mouse_use;
    uint32_t fault;
    uint64_t has_forked; /* if so, pages are also touched by processes that wsbe does not watch */
    int64_t detail; /* an address, an offset into the framebuffer, or what main returned */
    uint64_t frames[MOST_FRAMES]; /* the call stack, as addresses in the guest's file, then 0 */
} status_page;

#endif
