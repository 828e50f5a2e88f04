/* The exported example's console, worked through the window manager, on a screen in plain memory. */
#include <string.h>

/* The linker drops a hidden function that nothing calls, and its calls of fake_os.h with it. */
#define main __attribute__((visibility("hidden"))) unused_main
#include "example/portable.c"

static wk_surface screen;
static wk_ps2 hand;
static uint32_t now;

static uint32_t send(int32_t dx, int32_t dy, uint8_t held, int32_t wheel)
{
    hand = (wk_ps2){.dx = dx, .dy = dy, .buttons = held, .wheel = wheel};
    wk_take_packet(&desktop, &hand, now += 1000);
    return wk_update(&desktop);
}

/* Opens the example's windows with a full console of a size, and points at a place in its frame. */
bool set_up(const wk_surface *framebuffer, int32_t width, int32_t height, int32_t x, int32_t y,
            uint8_t held)
{
    if (desktop.screen)
        wk_stop_desktop(&desktop);
    screen = *framebuffer;
    if (!wk_start_desktop(&desktop, &screen, theme, &wk_us_keymap, wk_heap(memory, sizeof memory)))
        return false;
    open_windows();
    for (int i = 0; i < KEPT_LINES; i++)
        write_console(&console, "The quick brown fox jumps over the lazy dog, twice.\n");
    bool placed = wk_place_window(&console, (wk_rect){60, 60, width, height});
    send(60 + x - desktop.x, 60 + y - desktop.y, 0, 0);
    send(0, 0, held, 0);
    return placed;
}

/* Makes some steps one way and as many back, with a frame after each. Returns the pixels written. */
uint64_t work(int32_t steps, int32_t distance, int32_t wheel)
{
    uint64_t written = 0;
    for (int32_t i = 0; i < 2 * steps; i++) {
        int32_t sign = i < steps ? 1 : -1;
        written += send(sign * distance, sign * distance, hand.buttons, sign * wheel);
    }
    return written;
}

/* The least that each of those frames must write: the console's content to the screen and, if that
 * has changed, first to the window's own picture. */
void write_content(int32_t steps, bool has_changed)
{
    const wk_surface *picture = &console.picture;
    size_t bytes = 4 * (size_t)console.width;
    for (int32_t i = 0; i < 2 * steps; i++) {
        for (int32_t y = 0; has_changed && y < console.height; y++)
            memset((uint8_t *)picture->pixels + y * picture->pitch, i, bytes);
        for (int32_t y = 0; y < console.height; y++)
            memcpy((uint8_t *)screen.pixels + (y + 60) * screen.pitch + 4 * (60 + i),
                   (uint8_t *)picture->pixels + y * picture->pitch, bytes);
    }
}
