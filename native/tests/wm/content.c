/* One window of a single pixel value, which is scrolled at the second key and maximised at the
 * third. The fourth shrinks the work area, the fifth fades the window, and the sixth has it
 * painted again. The build defines PIXEL and ALPHA. */
#include "fake_os.h"
#include "wm.h"

static void paint(wk_window *window, const wk_pen *pen)
{
    (void)window;
    wk_fill(pen->picture, pen->clip, PIXEL);
}

int main(void)
{
    static uint8_t memory[4 << 20];
    static wk_desktop desktop;
    static wk_window window = {.title = "Pixels", .paint = paint, .alpha = ALPHA};
    fake_os_mode mode;
    void *pixels = fake_os_getVideoMode(&mode);
    wk_surface screen = {pixels, mode.width, mode.height, (int32_t)mode.pitch,
                         wk_format_of(mode.depth, mode.red.shift, mode.green.bits)};
    const wk_allocator *heap = wk_heap(memory, sizeof memory);
    wk_start_desktop(&desktop, &screen, &wk_exported_theme, &wk_us_keymap, heap);
    wk_open(&desktop, &window, (wk_rect){20, 20, 200, 150});
    wk_update(&desktop);
    for (int key = 1; fake_os_readScancode(true) >= 0; key++) {
        if (key == 2)
            wk_scroll_window(&window, (wk_rect){0, 0, window.width, window.height}, 10);
        if (key == 3)
            wk_snap_window(&window, WK_MAXIMIZED);
        if (key == 4)
            desktop.work_area.height -= 30;
        if (key == 5)
            wk_set_transparency(&window, 102);
        if (key == 6)
            wk_invalidate(&window, (wk_rect){0, 0, window.width, window.height});
        wk_update(&desktop);
    }
}
