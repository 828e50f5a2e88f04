/* A policy that tiles two columns and lets the keys follow the pointer, on windows of each role.
 * It prints what its hooks hear. */
#include <stdio.h>

#include "wm.h"

static void tile(wk_desktop *desktop)
{
    const wk_rect *area = &desktop->work_area;
    for (wk_window *window = desktop->top; window; window = window->below) {
        int32_t x = window->serial % 2 ? 0 : area->width / 2;
        if (window->role == WK_NORMAL)
            wk_place_window(window, (wk_rect){x, area->y, area->width / 2, area->height});
    }
}

static void follow(wk_desktop *desktop, const wk_target *target)
{
    if (target->window && target->window->role == WK_NORMAL)
        wk_activate(desktop, target->window);
}

static void opened(wk_desktop *desktop, wk_window *window)
{
    printf("opened %s\n", window->title);
    wk_floating.opened(desktop, window);
}

static void closed(wk_desktop *desktop, wk_window *window)
{
    (void)desktop;
    printf("closed %s\n", window->title);
}

static void activated(wk_desktop *desktop, wk_window *window)
{
    (void)desktop;
    printf("activated %s\n", window ? window->title : "none");
}

static bool handle(wk_window *window, const wk_event *event)
{
    if (event->kind == WK_CLICK)
        printf("clicked %s\n", window->title);
    if (event->kind == WK_KEY_PRESS && event->keyboard->symbol)
        printf("%s got %c\n", window->title, event->keyboard->symbol);
    return true;
}

static void click(wk_desktop *desktop, int32_t x, int32_t y)
{
    wk_take_packet(desktop, &(wk_ps2){.dx = x - desktop->x, .dy = y - desktop->y}, 0);
    wk_take_packet(desktop, &(wk_ps2){.buttons = WK_LEFT}, 0);
    wk_take_packet(desktop, &(wk_ps2){0}, 0);
}

int main(void)
{
    static uint32_t pixels[400 * 300], memory[1 << 20];
    static wk_desktop desktop;
    static wk_window left = {.title = "left", .handle = handle},
                     right = {.title = "right", .handle = handle},
                     panel = {.title = "panel",
                              .handle = handle,
                              .role = WK_PANEL,
                              .frameless = true},
                     dialog = {.title = "dialog", .handle = handle, .role = WK_MODAL};
    wk_surface screen = {pixels, 400, 300, 1600, WK_BGR32};
    wk_start_desktop(&desktop, &screen, &wk_exported_theme, &wk_us_keymap,
                     wk_heap(memory, sizeof memory));
    wk_policy tiling = {.opened = opened, .closed = closed, .activated = activated, .arrange = tile,
                        .pointed = follow, .next_active = wk_floating.next_active};
    desktop.policy = &tiling;

    wk_open(&desktop, &left, (wk_rect){0, 0, 150, 100});
    wk_open(&desktop, &right, (wk_rect){0, 0, 150, 100});
    wk_open(&desktop, &panel, (wk_rect){0, 0, 400, 30});
    printf("right is at %d %d %d %d\n", right.area.x, right.area.y, right.area.width,
           right.area.height);
    click(&desktop, 100, 150);
    click(&desktop, 100, 10);
    wk_take_scancode(&desktop, 0x1D); /* Ctrl+C */
    wk_take_scancode(&desktop, 0x2E);
    wk_open(&desktop, &dialog, (wk_rect){0, 200, 150, 100});
    click(&desktop, 300, 150);
    wk_close(&dialog);
}
