/* A window server: it gives the windows of a wk_desktop to other programs.
 *
 * It needs no libc, and does no I/O of its own. You say how to reach a client, in a wk_channel, and
 * run this loop. programs/linux_server.c is a whole server.
 *
 *     for (;;) {
 *         wait for input, a client's bytes or a new client; but for 50 ms at most, and not if busy;
 *         wk_admit each new client, and give the input to wk_take_packet and wk_take_scancode;
 *         busy = wk_serve(&server, now_ms);
 *     }
 *
 * A client that lies, floods, stalls or dies loses its own windows, and nothing else happens.
 */
#ifndef WK_SERVER_H
#define WK_SERVER_H

#include "rules.h"
#include "wm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How to reach a client. `peer` is what you gave to wk_admit. None of these may wait. */
typedef struct wk_channel {
    /* Each returns how many bytes it has moved, which may be 0; or -1 if the client has gone. */
    int32_t (*read)(void *peer, void *bytes, size_t room);
    int32_t (*write)(void *peer, const void *bytes, size_t size);
    /* The server is done with the client. `reason` is "" unless it was dropped. */
    void (*close)(void *peer, const char *reason);

    /* Leave these two NULL if your OS has no shared memory. `map` returns NULL unless `key` names
     * memory of this very client's, which has at least so many bytes, and which will stay readable
     * until `unmap` whatever the client does. Asked for 0 bytes, it only forgets the key. */
    void *(*map)(void *peer, int32_t key, size_t bytes);
    void (*unmap)(void *peer, void *memory, size_t bytes);
} wk_channel;

typedef struct wk_client wk_client;

typedef struct wk_server {
    /* Yours to change. */
    wk_ledger ledger;
    int32_t max_clients;

    /* Yours to read. */
    wk_desktop *desktop;
    int32_t client_count;

    /* The server's own. */
    wk_client *clients;
    uint32_t presses, press_ms; /* the desktop's count, and when that last rose */
    uint32_t idle_ms;
    char typed[256][8]; /* by each key's latest press, which its release repeats */
} wk_server;

/* The desktop may have windows of its own too. Memory comes from its allocator. */
void wk_start_server(wk_server *server, wk_desktop *desktop);
/* Says Goodbye to every client. Call it before wk_stop_desktop. */
void wk_stop_server(wk_server *server);

/* Takes a new client in. If there is no room, it closes the channel and returns false. */
bool wk_admit(wk_server *server, const wk_channel *channel, void *peer);
/* Gives each client a bounded turn, paints a frame with wk_update, and sends the events. Returns
 * true if requests are left over, so that it should be called again at once. Without a clock, pass
 * 0: half a message is then waited for for ever, and no pause ends the user's typing. */
bool wk_serve(wk_server *server, uint32_t now_ms);

#ifdef __cplusplus
}
#endif

#endif
