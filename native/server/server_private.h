/* What server.c and server_window.c share. */
#ifndef WK_SERVER_PRIVATE_H
#define WK_SERVER_PRIVATE_H

#include "server.h"
#include "wm_private.h"

/* A client's memory is all taken when it comes, so no other client can make it run out. */
enum { WK_INBOX = 2 * WK_MAX_WRITE, WK_OUTBOX = 64 * 1024 };

struct wk_client {
    wk_client *next;
    wk_server *server;
    const wk_channel *channel;
    void *peer;
    wk_session session;
    const char *failure; /* why it is to be dropped at its next turn, or NULL */
    bool has_half_message;
    uint32_t half_message_ms; /* since when */
    size_t judged, received, unsent;
    uint8_t inbox[WK_INBOX], outbox[WK_OUTBOX];
};

/* Puts a message in the outbox (server.c). */
void wk_post(wk_client *client, const wk_message *message);

/* Does the request that the rules have granted (server_window.c). Returns why not, or "". */
const char *wk_do_request(wk_client *client);
void wk_destroy_client_window(wk_client *client, wk_lease *lease);

#endif
