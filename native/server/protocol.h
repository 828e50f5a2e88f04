/* The messages between a window server and its clients, as bytes and back. Both sides use this, in
 * C and in Python. docs/protocol.md says what each message means. */
#ifndef WK_PROTOCOL_H
#define WK_PROTOCOL_H

#include "wk.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WK_PROTOCOL 1
#define WK_MAX_MESSAGE 512 /* bytes */
#define WK_MAX_WRITE 4096  /* bytes of a Write, the one message that may be longer */
#define WK_MAX_SIDE 4096   /* pixels along a side of a client's window */
#define WK_REASON_BYTES 128

typedef enum wk_message_type {
    WK_MSG_HELLO = 1,
    WK_MSG_CREATE,
    WK_MSG_ATTACH,
    WK_MSG_PRESENT,
    WK_MSG_MOVE,
    WK_MSG_DESTROY,
    WK_MSG_REPLY,
    WK_MSG_GOODBYE,
    WK_MSG_MOUSE,
    WK_MSG_KEY,
    WK_MSG_FOCUS,
    WK_MSG_RESIZE,
    WK_MSG_CLOSE,
    WK_MSG_SET_TITLE,
    WK_MSG_SET_CURSOR,
    WK_MSG_SET_ALPHA,
    WK_MSG_POPUP,
    WK_MSG_MEASURE,
    WK_MSG_MEASURES,
    WK_MSG_MEMORY,
    WK_MSG_WRITE,
    WK_MSG_SWAP,
    WK_MSG_TYPES
} wk_message_type;

typedef enum wk_mouse_action {
    WK_ACTION_MOVE,
    WK_ACTION_OVER,
    WK_ACTION_OUT,
    WK_ACTION_DOWN,
    WK_ACTION_UP,
    WK_ACTION_CLICK,
    WK_ACTION_DOUBLE_CLICK,
    WK_ACTION_WHEEL
} wk_mouse_action;

typedef struct wk_measures {
    int32_t left, top, right, bottom, screen_width, screen_height;
} wk_measures;

typedef struct wk_message {
    wk_message_type type;
    /* The numbers, in the order in which they are sent, and the same by name. */
    union {
        int32_t numbers[9];
        int32_t version, window;
        struct { int32_t window, x, y, width, height, decorated; } create;
        struct { int32_t window, owner, x, y, width, height; } popup;
        struct { int32_t window, width, height; } attach, resize;
        struct { int32_t window, x, y, width, height, stencil; } present; /* also a Swap */
        struct { int32_t window, x, y; } move;
        struct { int32_t window, value; } set; /* SetCursor, SetAlpha and Focus */
        struct { int32_t shared, buffers, key; } memory;
        struct { int32_t window, offset; } write;
        struct { int32_t window, action, x, y, stencil, buttons, button, notches, sideways; } mouse;
        struct { int32_t window, down, repeat, modifiers; } key;
        wk_measures measures;
    };
    /* These point into the bytes that were read. */
    const char *texts[2];
    const uint8_t *data; /* of a Write */
    size_t data_size;
} wk_message;

/* Reads the message at the start of some bytes, and returns its size. Returns 0 if it has not all
 * come yet; or -1 if it breaks the protocol, and then says why in `reason`. */
int32_t wk_read_message(wk_message *message, const void *bytes, size_t size,
                        char reason[WK_REASON_BYTES]);
/* Writes a message, and returns its size. Returns 0 if that would be more than `room` or than the
 * protocol allows. */
size_t wk_write_message(const wk_message *message, void *bytes, size_t room);
/* Sets a message's type and its first number, and empties the rest. */
void wk_begin_message(wk_message *message, wk_message_type type, int32_t first);
const char *wk_message_name(wk_message_type type);
int wk_numbers_in(wk_message_type type);
int wk_texts_in(wk_message_type type);

/* Writes a reason. Each # in the pattern is the next number, and so is each $, with commas between
 * the thousands. Each @ is the name of the next number as a message's type. */
void wk_explain(char reason[WK_REASON_BYTES], const char *pattern, int32_t first, int32_t second,
                int32_t third);

/* ---- A window's memory: one buffer or two, each of pixels and then a stencil. ---- */

/* Where a buffer starts, and how large all the memory is. The sides must be within the limit. */
size_t wk_buffer_offset(int32_t width, int32_t height, int32_t buffer);
size_t wk_memory_bytes(int32_t width, int32_t height, int32_t buffers);
/* Describes one of the buffers. */
void wk_view_buffer(wk_surface *picture, wk_surface *stencil, void *memory, int32_t width,
                    int32_t height, int32_t buffer);

/* ---- Keys (protocol_keys.c): a name in a message, and a number in a wk_keyboard. ---- */

const char *wk_key_name(uint8_t key); /* "" if it has none */
uint8_t wk_key_named(const char *name); /* 0 if there is none */

#ifdef __cplusplus
}
#endif

#endif
