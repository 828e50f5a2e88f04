/* The client library: a program's windows on a server in another process.
 *
 * It needs no libc. All that it needs of the OS is a wk_transport, so the same program runs against
 * `wsbe run --socket` on the host and against server.c in your OS. Each request waits for its
 * reply, and the events that come meanwhile are kept for wk_next_event.
 */
#ifndef WK_REMOTE_H
#define WK_REMOTE_H

#include "protocol.h"
#include "wm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A stream of bytes to the server and back: a socket, two pipes, or a message queue. */
typedef struct wk_transport {
    /* Sends all of the bytes, waiting if it must. False if the server has gone. */
    bool (*send)(void *context, const void *bytes, size_t size);
    /* Returns how many bytes it has read, or -1 if the server has gone. It waits for some if `wait`
     * is set, and else returns 0. */
    int32_t (*receive)(void *context, void *bytes, size_t room, bool wait);
    /* Returns zeroed memory that the server can map by `key`, or NULL. If your OS has no shared
     * memory, leave these two NULL, and the pixels go inside the messages. */
    void *(*share)(void *context, size_t bytes, int32_t *key);
    void (*unshare)(void *context, void *memory, size_t bytes);
    void *context;
} wk_transport;

typedef struct wk_remote wk_remote;

typedef struct wk_connection {
    /* Yours to read. */
    wk_measures measures;         /* of a frame, and of the screen */
    bool closed;                  /* whether the server has gone, or has dropped this client */
    char reason[WK_REASON_BYTES]; /* why that was, or why the latest call failed */
    const wk_allocator *allocator;

    /* The library's own. */
    const wk_transport *transport;
    wk_remote *windows;
    int32_t last_number;
    uint8_t *inbox;
    size_t start, end, capacity;
    uint8_t event[WK_MAX_MESSAGE], outbox[WK_MAX_WRITE];
} wk_connection;

/* A window on the server. You own this struct. It starts zeroed, and must stay while it is open. */
struct wk_remote {
    /* Yours to set before it is opened. */
    bool frameless;
    bool double_buffered; /* so that it can wk_swap */
    bool has_stencil;     /* whether wk_present sends the stencil too */

    /* Yours to draw in. Both change at a Resize and at wk_swap. */
    wk_surface picture; /* WK_ARGB, whose top byte counts only after wk_set_remote_alpha */
    wk_surface stencil; /* WK_INDEX: mouse events name the value under the pointer */

    /* The library's own. */
    wk_connection *connection; /* NULL while it is closed */
    wk_remote *next;
    int32_t number, buffers, back;
    void *memory;
};

/* Each call that returns a bool is false if it failed, and `connection->reason` then says why. The
 * transport and the allocator must outlive the connection. */
bool wk_connect(wk_connection *connection, const wk_transport *transport,
                const wk_allocator *allocator);
/* Closes all its windows, and gives all memory back. Call it after a failed wk_connect too. */
void wk_disconnect(wk_connection *connection);

/* `area` has the corner of the frame on the screen, and the size of the picture. */
bool wk_open_remote(wk_connection *connection, wk_remote *window, wk_rect area, const char *title);
/* A popup, such as a menu, at a point of the picture of `owner`. */
bool wk_open_remote_popup(wk_remote *owner, wk_remote *window, wk_rect area);
void wk_close_remote(wk_remote *window);
bool wk_move_remote(wk_remote *window, int32_t x, int32_t y);
bool wk_set_remote_title(wk_remote *window, const char *title);
bool wk_set_remote_cursor(wk_remote *window, wk_cursor_shape shape);
bool wk_set_remote_alpha(wk_remote *window, bool alpha);

/* Has the server copy an area of the picture to the screen. You may then draw on at once. */
bool wk_present(wk_remote *window, wk_rect area);
/* Shows the picture itself, with no copy. `area` is where it differs from the frame before. You
 * then get another picture, of which you must draw every pixel. Without shared memory, or without
 * `double_buffered`, this presents. */
bool wk_swap(wk_remote *window, wk_rect area);

/* Gives the next Mouse, Key, Focus, Resize or Close, and returns its window. Returns NULL if the
 * connection has closed, or if none has come and `wait` is not set. Texts last until the next call.
 * After a Resize, the window has a blank picture of the new size. */
wk_remote *wk_next_event(wk_connection *connection, wk_message *event, bool wait);

#ifdef __cplusplus
}
#endif

#endif
