/* The protocol's rules: what a client may ask for and when, what it holds, its share of the
 * server's time, and whether it may take the keys. They do no I/O and know no window system, so the
 * Python server and server.c both go by them. A server does this for each client in turn:
 *
 *     wk_begin_turn(session);
 *     while ((verdict = wk_next_request(session, bytes, size)) <= WK_REFUSED) {
 *         if (verdict == WK_GRANTED && it can do session->request)
 *             wk_request_done(session, lease);
 *         reply, unless it was a Write, and drop session->taken bytes;
 *     }
 */
#ifndef WK_RULES_H
#define WK_RULES_H

#include "protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WK_HALF_MESSAGE_MS 5000 /* a client that leaves half a message for so long is dropped */
#define WK_TYPING_MS 3000       /* after so long a pause, the user is no longer typing */

/* The limits, which are yours to change, and what all clients hold together. */
typedef struct wk_ledger {
    int32_t windows_a_client, windows_in_all;
    int32_t mib_a_client, mib_in_all;
    int32_t window_pixels;

    int32_t windows;
    uint64_t bytes;
} wk_ledger;

/* What the rules know of one window. The server owns it. */
typedef struct wk_lease {
    struct wk_lease *next;
    int32_t number;                    /* the client's own, so it cannot name another's window */
    int32_t width, height, buffers;    /* of its memory */
    bool shared;                       /* else the server holds the memory, and Write fills it */
    int32_t back;                      /* the buffer that the client draws in */
    bool swapped;                      /* whether the other one is on the screen */
    int32_t shown_width, shown_height; /* of the latest frame */
    int32_t told_width, told_height;   /* of the inside of the window, as the client knows it */
    bool alpha;
} wk_lease;

typedef enum wk_verdict {
    WK_GRANTED,       /* do it, and then call wk_request_done */
    WK_NOTHING_TO_DO, /* it counts as done */
    WK_REFUSED,       /* the reply is `reason` */
    WK_INCOMPLETE,    /* more bytes must come first */
    WK_PUT_OFF,       /* the client has had its share of this turn */
    WK_LEFT_CLEANLY,  /* it said Goodbye */
    WK_DROPPED        /* it broke the protocol: say Goodbye with `reason` */
} wk_verdict;

/* One client. It starts zeroed, but for `ledger`. */
typedef struct wk_session {
    wk_ledger *ledger;

    /* The latest request, which has been checked. */
    wk_message request;
    int32_t taken;           /* its size */
    wk_lease *lease;         /* the window that it names, or the owner of a Popup */
    wk_rect area;            /* what a Present or Swap shows; or the place and size of new memory */
    size_t memory_bytes;     /* of that memory */
    bool brings_memory;      /* whether shared memory came with it, granted or not */
    char reason[WK_REASON_BYTES];

    /* The latest Memory request. */
    bool unshared, double_buffered;
    int32_t key;

    /* The work of this turn, in pixels copied. */
    int32_t allocating, working;

    bool may_take_keys; /* whether its next window may become the active one */
    uint32_t presses;   /* the user's count when that was decided */

    bool greeted;
    wk_lease *leases;
    int32_t windows;
    uint64_t bytes;
} wk_session;

/* Sets the usual limits. A window may always be as large as the screen. */
void wk_start_ledger(wk_ledger *ledger, int32_t screen_width, int32_t screen_height);

void wk_begin_turn(wk_session *session);
/* Judges the request at the start of some bytes. They must stay until it has been done. */
wk_verdict wk_next_request(wk_session *session, const void *bytes, size_t size);
/* Notes a granted request as done. Pass a new lease for Create and Popup, and else NULL. */
void wk_request_done(wk_session *session, wk_lease *fresh);
/* Forgets a window, after Destroy or when its client has gone. */
void wk_end_lease(wk_session *session, wk_lease *lease);
/* Why a client whose connection has closed is dropped; "" if it left nothing behind. */
const char *wk_reason_for_leaving(const wk_session *session, size_t bytes_unread);

/* These two keep `may_take_keys` up to date. `presses` counts all the user's presses of keys and
 * buttons, less repeats. A window that may not take the keys opens under all others, and such a
 * popup is closed at once.
 *
 * Call the first when a client connects. `key` and `modifiers` are those of the latest press, which
 * was `idle_ms` ago; for a button, `key` is 0. */
void wk_note_arrival(wk_session *session, uint32_t presses, uint8_t key, uint8_t modifiers,
                     uint32_t idle_ms);
/* Call the second before a Create, a Popup or a Destroy. */
void wk_note_keys(wk_session *session, uint32_t presses, bool another_has_keys);

/* Notes the size of the inside of a window, within the limits. True if the client must be told. */
bool wk_lease_resized(const wk_session *session, wk_lease *lease, int32_t width, int32_t height);
/* Where the latest Popup goes, if its owner's pixels start at (x, y) of a screen of that size. */
wk_rect wk_popup_area(const wk_session *session, int32_t x, int32_t y, int32_t screen_width,
                      int32_t screen_height);

#ifdef __cplusplus
}
#endif

#endif
