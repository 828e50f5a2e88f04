/* The desktop as a whole: its memory, its cursor, and the making of a frame. */
#include "wm_private.h"

enum { SPARE_LAYERS = 19 }; /* the cursor, the wallpaper, a snap's preview, and 16 for the caller */
enum { SETTLING_ROUNDS = 8 }; /* Handlers may change what is hovered for ever, so we stop here. */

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
    desktop->policy = &wk_floating;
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

static void release_closed_windows(wk_desktop *desktop)
{
    while (desktop->to_release) {
        wk_window *window = desktop->to_release;
        desktop->to_release = window->below;
        window->release(window);
    }
}

void wk_stop_desktop(wk_desktop *desktop)
{
    desktop->active = NULL; /* Then no window inherits the keys. */
    while (desktop->top)
        wk_close(desktop->top);
    release_closed_windows(desktop);
    wk_give_back(desktop, desktop->clipboard);
    wk_give_back(desktop, desktop->wallpaper_memory);
    wk_give_back(desktop, desktop->screen_memory);
}

bool wk_set_clipboard(wk_desktop *desktop, const char *text, size_t length)
{
    char *copy = length < SIZE_MAX ? wk_take(desktop, length + 1) : NULL;
    if (!copy)
        return false;
    wk_move_bytes(copy, text, length);
    copy[length] = 0;
    wk_give_back(desktop, desktop->clipboard);
    desktop->clipboard = copy;
    return true;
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
    switch (target->window && target->window->fixed_size ? 0 : target->part) {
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
    return window->snap == WK_LOOSE ||
           wk_same_rect(&window->fitted_to, &window->desktop->work_area);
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

void wk_prepare_frame(wk_desktop *desktop)
{
    follow_work_area(desktop);
    /* A window may have come or gone under a pointer that has not moved. */
    for (int round = 0; round < SETTLING_ROUNDS && wk_refresh_hover(desktop); round++)
        continue;
    for (wk_window *window = desktop->top; window; window = window->below)
        wk_repaint_content(window);
    release_closed_windows(desktop);
    place_cursor(desktop);
}

uint32_t wk_update(wk_desktop *desktop)
{
    wk_prepare_frame(desktop);
    return wk_compose(desktop->screen);
}
