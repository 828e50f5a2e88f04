/* The desktop: which windows there are, in what order, which has the keys, and the cursor. */
#include "wm_private.h"

enum { SPARE_LAYERS = 18 }; /* the cursor, the preview of a snap, and 16 of the caller's own */

bool wk_start_desktop(wk_desktop *desktop, const wk_surface *framebuffer, const wk_theme *theme,
                      const wk_keymap *keymap, const wk_allocator *allocator)
{
    wk_zero(desktop, sizeof *desktop);
    uint16_t layers = WK_MAX_WINDOWS + SPARE_LAYERS;
    size_t bytes = wk_screen_bytes(framebuffer->width, framebuffer->height, layers);
    void *memory = allocator ? allocator->take(allocator->context, bytes) : NULL;
    desktop->screen = wk_screen_init(memory, bytes, framebuffer, layers, theme->colors.desktop);
    if (!desktop->screen) {
        if (memory)
            allocator->give_back(allocator->context, memory);
        return false;
    }
    desktop->screen_memory = memory;
    desktop->allocator = allocator;
    desktop->theme = theme;
    desktop->keymap = keymap;
    desktop->width = desktop->work_area.width = framebuffer->width;
    desktop->height = desktop->work_area.height = framebuffer->height;
    desktop->x = desktop->width / 2;
    desktop->y = desktop->height / 2;

    /* The cursor is a layer like any other, but it has no input rectangle and so is never hit. */
    wk_look look;
    wk_zero(&look, sizeof look);
    look.level = WK_CURSOR_LEVEL;
    desktop->cursor_layer = wk_add(desktop->screen, &look);
    return true;
}

void wk_stop_desktop(wk_desktop *desktop)
{
    desktop->active = NULL; /* Then no window inherits the keys, and no handler is called. */
    while (desktop->top)
        wk_close(desktop->top);
    desktop->allocator->give_back(desktop->allocator->context, desktop->screen_memory);
}

/* ---- The stack ---- */

static void take_off_stack(wk_window *window)
{
    wk_window **link = &window->desktop->top;
    while (*link != window)
        link = &(*link)->below;
    *link = window->below;
}

static void take_out_of_round(wk_window *window)
{
    wk_window **link = &window->desktop->round;
    while (*link && *link != window)
        link = &(*link)->next_in_round;
    if (*link)
        *link = window->next_in_round;
}

/* Puts a window above the others, and changes nothing else. */
void wk_restack(wk_window *window)
{
    take_off_stack(window);
    window->below = window->desktop->top;
    window->desktop->top = window;
    wk_raise(window->desktop->screen, window->layer);
}

void wk_activate(wk_desktop *desktop, wk_window *window)
{
    wk_window *previous = desktop->active;
    if (window == previous)
        return;
    desktop->active = window;
    wk_repaint_frame(previous);
    wk_repaint_frame(window);
    wk_tell(previous, WK_DEACTIVATED);
    if (desktop->active == window) /* That handler may have chosen another. */
        wk_tell(window, WK_ACTIVATED);
}

/* A window that leaves the screen lets go of the mouse, and the highest one left gets its keys. */
static void withdraw(wk_desktop *desktop, const wk_window *window)
{
    if (desktop->captured.window == window)
        wk_zero(&desktop->captured, sizeof desktop->captured);
    if (desktop->grab.window == window)
        wk_end_grab(desktop, false);
    if (desktop->active == window) {
        wk_window *heir = desktop->top;
        while (heir && heir->minimized)
            heir = heir->below;
        wk_activate(desktop, heir);
    }
}

bool wk_open(wk_desktop *desktop, wk_window *window, wk_rect area)
{
    int count = 0;
    for (const wk_window *other = desktop->top; other; other = other->below)
        count++;
    if (window->desktop || count == WK_MAX_WINDOWS)
        return false;
    window->desktop = desktop;
    window->minimized = false;
    if (!wk_reshape(window, area, WK_LOOSE)) {
        window->desktop = NULL;
        return false;
    }
    window->below = desktop->top;
    desktop->top = window;
    wk_activate(desktop, window);
    return true;
}

void wk_close(wk_window *window)
{
    wk_desktop *desktop = window->desktop;
    if (!desktop)
        return;
    take_off_stack(window);
    take_out_of_round(window);
    wk_forget_window(desktop, window);
    if (desktop->was_minimized == window)
        desktop->was_minimized = NULL;
    wk_remove(desktop->screen, window->layer);
    desktop->allocator->give_back(desktop->allocator->context, window->memory);
    window->desktop = NULL;
    window->memory = NULL;
    window->bytes = 0;
    window->layer = 0;
    withdraw(desktop, window);
}

void wk_raise_window(wk_window *window)
{
    if (!window->desktop)
        return;
    window->minimized = false;
    wk_show(window->desktop->screen, window->layer);
    wk_restack(window);
    wk_activate(window->desktop, window);
}

void wk_minimize(wk_window *window)
{
    if (!window->desktop)
        return;
    window->minimized = true;
    wk_hide(window->desktop->screen, window->layer);
    withdraw(window->desktop, window);
}

/* ---- A frame ---- */

static wk_cursor_shape cursor_shape(const wk_desktop *desktop)
{
    if (desktop->grab.window && desktop->grab.has_moved)
        return WK_CURSOR_MOVE;
    /* An edge keeps its cursor during a drag, even when the pointer has run ahead of it. */
    const wk_target *target = desktop->holding ? &desktop->captured : &desktop->hovered;
    if (target->window && !target->part && (uint32_t)target->window->cursor < WK_CURSORS)
        return target->window->cursor;
    switch (target->part) {
    case WK_EDGE_LEFT:
    case WK_EDGE_RIGHT:
        return WK_CURSOR_RESIZE_ACROSS;
    case WK_EDGE_TOP:
    case WK_EDGE_BOTTOM:
        return WK_CURSOR_RESIZE_DOWN;
    case WK_EDGE_TOP | WK_EDGE_LEFT:
    case WK_EDGE_BOTTOM | WK_EDGE_RIGHT:
        return WK_CURSOR_RESIZE_FALLING;
    case WK_EDGE_TOP | WK_EDGE_RIGHT:
    case WK_EDGE_BOTTOM | WK_EDGE_LEFT:
        return WK_CURSOR_RESIZE_RISING;
    default:
        return WK_CURSOR_ARROW;
    }
}

static void place_cursor(wk_desktop *desktop)
{
    const wk_cursor *cursor = &desktop->theme->cursors[cursor_shape(desktop)];
    int32_t x = desktop->x - cursor->hot_x;
    int32_t y = desktop->y - cursor->hot_y;
    if (cursor != desktop->cursor) {
        wk_look look;
        wk_zero(&look, sizeof look);
        wk_set_rect(&look.area, (wk_rect){x, y, cursor->picture.width, cursor->picture.height});
        look.picture = &cursor->picture;
        wk_change(desktop->screen, desktop->cursor_layer, &look);
        desktop->cursor = cursor;
    }
    wk_move(desktop->screen, desktop->cursor_layer, x, y);
}

static bool fits_work_area(const wk_window *window)
{
    const wk_rect *then = &window->fitted_to, *now = &window->desktop->work_area;
    return window->snap == WK_LOOSE || (then->x == now->x && then->y == now->y &&
                                        then->width == now->width && then->height == now->height);
}

/* An owner that hears of a new size may open and close windows, so each search starts afresh. */
static void follow_work_area(wk_desktop *desktop)
{
    for (int round = 0; round < WK_MAX_WINDOWS; round++) {
        wk_window *window = desktop->top;
        while (window && fits_work_area(window))
            window = window->below;
        if (!window)
            return;
        wk_snap_window(window, window->snap);
    }
}

uint32_t wk_update(wk_desktop *desktop)
{
    follow_work_area(desktop);
    /* A window may have come or gone under a pointer that has not moved. */
    wk_refresh_hover(desktop);
    for (wk_window *window = desktop->top; window; window = window->below) {
        if (!window->minimized)
            wk_repaint_content(window);
    }
    place_cursor(desktop);
    return wk_compose(desktop->screen);
}
