/* The exported server, with one client in the same process, so that no transport is timed. */
#include <string.h>

#include "server.h"

static wk_desktop desktop;
static wk_server server;
static uint8_t request[WK_MAX_MESSAGE];
static size_t request_size;

static int32_t read_request(void *peer, void *bytes, size_t room)
{
    (void)peer, (void)room;
    int32_t size = (int32_t)request_size;
    memcpy(bytes, request, request_size);
    request_size = 0;
    return size;
}

static int32_t skip_replies(void *peer, const void *bytes, size_t size)
{
    (void)peer, (void)bytes;
    return (int32_t)size;
}

static void *map(void *memory, int32_t key, size_t bytes)
{
    (void)key, (void)bytes;
    return memory;
}

static void ask(wk_message message)
{
    message.texts[0] = "";
    request_size = wk_write_message(&message, request, sizeof request);
    wk_serve(&server, 0);
}

/* Opens a window at (20, 20), on memory that holds two buffers. */
void set_up(const wk_surface *framebuffer, void *memory, int32_t width, int32_t height, bool framed)
{
    static const wk_channel channel = {.read = read_request, .write = skip_replies, .map = map};
    static uint8_t heap[32 << 20];
    wk_start_desktop(&desktop, framebuffer, &wk_exported_theme, &wk_us_keymap,
                     wk_heap(heap, sizeof heap));
    wk_take_packet(&desktop, &(wk_ps2){.dx = 9999, .dy = 9999}, 0);
    wk_start_server(&server, &desktop);
    wk_admit(&server, &channel, memory);
    ask((wk_message){.type = WK_MSG_HELLO, .version = WK_PROTOCOL});
    ask((wk_message){.type = WK_MSG_MEMORY, .memory = {true, 2, 0}});
    ask((wk_message){.type = WK_MSG_CREATE, .create = {1, 20, 20, width, height, framed}});
}

void swap_frames(int32_t count)
{
    while (count--)
        ask((wk_message){.type = WK_MSG_SWAP, .present = {1, 0, 0, WK_MAX_SIDE, WK_MAX_SIDE, 0}});
}
