/* The policy: what a press, a drag, a click and a key do to windows. Change this file to make the
 * desktop behave in your own way. It makes the same decisions as Python's `wsbe.Floating`.
 *
 * Its hooks are called before a window's owner hears of anything. wm.h says when. */
#include "wm_private.h"

enum { TEAR_OFF = 8 };         /* how far a snapped window must be dragged to come loose */
enum { PREVIEW_OPACITY = 64 }; /* of the rectangle that shows where a window would snap to */

/* ---- Who gets the keys ---- */

static void opened(wk_desktop *desktop, wk_window *window)
{
    if (window->role != WK_PANEL && window->role != WK_DESKTOP)
        wk_activate(desktop, window);
}

static wk_window *next_active(wk_desktop *desktop, const wk_window *leaving)
{
    wk_window *before = leaving->opened_from;
    /* Submenus that close together leave the keys to the menu that stays. */
    for (wk_window *popup = before; popup && popup->role == WK_POPUP; popup = popup->parent) {
        if (!popup->minimized)
            return popup;
    }
    return before && !before->minimized ? before : wk_top_window(desktop, WK_NORMAL);
}

/* ---- A press raises a window, and may grab it ---- */

static void start_grab(wk_desktop *desktop, wk_window *window, uint16_t part, uint8_t buttons)
{
    wk_end_grab(desktop, false);
    wk_grab *grab = &desktop->grab;
    grab->window = window;
    grab->buttons = buttons;
    grab->part = part;
    grab->has_moved = false;
    /* Every step of the drag is worked out from these. If we added up the motion instead, the
     * window would slip from under the pointer each time that it met a limit. */
    grab->x = desktop->x;
    grab->y = desktop->y;
    wk_set_rect(&grab->start, window->area);
    wk_smallest_size(window, &grab->min_width, &grab->min_height);
}

/* A panel leaves the keys where they are, unless the press is on the likes of a text field. */
static bool only_takes_keys(const wk_target *target)
{
    wk_window *window = target->window;
    if (window->role == WK_PANEL && window->wants_keys && !target->part)
        return window->wants_keys(window, target->element);
    return window->role == WK_POPUP;
}

static bool pressed(wk_desktop *desktop, const wk_target *target, uint8_t button)
{
    /* A further button in the middle of a drag changes nothing about who is on top. */
    if (button & WK_HOLDING_BUTTONS && !desktop->holding) {
        if (target->window && !only_takes_keys(target))
            wk_raise_window(target->window);
        else
            wk_activate(desktop, target->window);
    }
    bool resizes = target->part & WK_EDGES && !target->window->fixed_size;
    if (button == WK_LEFT && (target->part == WK_PART_TITLE || resizes))
        start_grab(desktop, target->window, target->part, WK_LEFT);
    /* The press goes on to the owner, so one click both raises a window and works a button. */
    return false;
}

/* A window with no title bar is carried by any spot that has no other use. */
static void ignored(wk_desktop *desktop, wk_window *window, uint8_t button)
{
    bool movable = window->role == WK_NORMAL || window->role == WK_MODAL;
    if (movable && window->frameless && button & WK_HOLDING_BUTTONS)
        start_grab(desktop, window, 0, WK_HOLDING_BUTTONS);
}

/* ---- A drag moves or resizes it ---- */

static wk_reach reach_of(const wk_window *window)
{
    const wk_theme *theme = wk_frame_theme(window);
    return wk_reach_of(window->desktop->work_area, theme->border.top, theme->buttons_width);
}

static bool can_snap(const wk_window *window)
{
    return window->role == WK_NORMAL && !window->fixed_size;
}

static void show_preview(wk_desktop *desktop, wk_window *window, wk_snap snap)
{
    wk_grab *grab = &desktop->grab;
    wk_remove(desktop->screen, grab->preview_layer);
    grab->preview_layer = 0;
    grab->snap = snap;
    if (snap == WK_LOOSE)
        return;

    int32_t min_width, min_height;
    wk_smallest_size(window, &min_width, &min_height);
    wk_look look;
    wk_zero(&look, sizeof look);
    wk_set_rect(&look.area, wk_snap_area(snap, desktop->work_area, min_width));
    look.color = wk_color(desktop->theme->colors.on_accent, PREVIEW_OPACITY);
    look.level = WK_WINDOW_LEVEL;
    grab->preview_layer = wk_add(desktop->screen, &look);
    wk_raise(desktop->screen, window->layer); /* The preview lies just behind the window. */
}

static void move(wk_desktop *desktop, wk_window *window, int32_t dx, int32_t dy)
{
    wk_grab *grab = &desktop->grab;
    if (window->snap != WK_LOOSE) {
        /* A hand that slips during a double click must not pull the window loose. */
        if (wk_abs(dx) < TEAR_OFF && wk_abs(dy) < TEAR_OFF)
            return;
        int32_t buttons = wk_frame_theme(window)->buttons_width;
        wk_set_rect(&grab->start, wk_torn_off(window->area, window->loose_area, grab->x, buttons));
    }
    wk_place_window(window, wk_moved(grab->start, dx, dy, reach_of(window)));
    grab->has_moved = window->area.x != grab->start.x || window->area.y != grab->start.y;

    /* An owner that hears of a new size may close its window, which ends the grab. */
    wk_snap snap = wk_snap_at(desktop->x, desktop->y, desktop->work_area);
    if (grab->window && can_snap(window) && snap != grab->snap)
        show_preview(desktop, window, snap);
}

static void resize(wk_desktop *desktop, wk_window *window, int32_t dx, int32_t dy)
{
    const wk_grab *grab = &desktop->grab;
    /* If memory is refused, the window keeps its size, and the next step tries again. */
    wk_place_window(window, wk_resized(grab->start, dx, dy, grab->part, grab->min_width,
                                       grab->min_height, reach_of(window)));
}

/* A frameless window has no title to keep in reach, so it may go past any edge of the screen. */
static void slide(const wk_grab *grab, int32_t dx, int32_t dy)
{
    const wk_rect *area = &grab->window->area;
    wk_rect moved = {grab->start.x + dx, grab->start.y + dy, area->width, area->height};
    wk_reshape(grab->window, moved, grab->window->snap);
}

static void dragged(wk_desktop *desktop)
{
    const wk_grab *grab = &desktop->grab;
    int32_t dx = desktop->x - grab->x;
    int32_t dy = desktop->y - grab->y;
    if (grab->part == WK_PART_TITLE)
        move(desktop, grab->window, dx, dy);
    else if (grab->part)
        resize(desktop, grab->window, dx, dy);
    else
        slide(grab, dx, dy);
}

static void grab_ended(wk_desktop *desktop, wk_window *window, bool dropped)
{
    wk_grab *grab = &desktop->grab;
    wk_snap snap = grab->snap;
    show_preview(desktop, window, WK_LOOSE);
    /* When it comes loose again, it belongs where the drag began and not at the screen's edge. */
    if (dropped && snap != WK_LOOSE && wk_snap_window(window, snap))
        wk_set_rect(&window->loose_area, grab->start);
}

/* ---- The frame's buttons act on the release, so that the user can back out ---- */

static void clicked(wk_desktop *desktop, const wk_target *target, wk_event_kind kind,
                    uint8_t button)
{
    (void)desktop;
    if (button != WK_LEFT)
        return;
    wk_window *window = target->window;
    uint16_t part = target->part;
    if (part == (kind == WK_CLICK ? WK_PART_MAXIMIZE : WK_PART_TITLE) && can_snap(window))
        wk_snap_window(window, window->snap == WK_MAXIMIZED ? WK_LOOSE : WK_MAXIMIZED);
    else if (kind == WK_CLICK && part == WK_PART_MINIMIZE)
        wk_minimize(window);
    else if (kind == WK_CLICK && part == WK_PART_CLOSE)
        wk_request_close(window);
}

/* ---- Alt+Tab ----
 *
 * A round lasts while Alt is held. It keeps the order that the windows had when it began, because
 * raising each in turn would otherwise only ever swap the top two. */

static wk_window *in_round(const wk_desktop *desktop, int32_t place)
{
    wk_window *window = desktop->round;
    while (place--)
        window = window->next_in_round;
    return window;
}

static void start_round(wk_desktop *desktop)
{
    wk_window **link = &desktop->round;
    for (wk_window *window = desktop->top; window; window = window->below) {
        if (window->role == WK_NORMAL) {
            *link = window;
            link = &window->next_in_round;
        }
    }
    *link = NULL;
}

static void switch_window(wk_desktop *desktop, int32_t direction)
{
    if (!desktop->round)
        start_round(desktop);
    int32_t count = 0;
    int32_t place = -1;
    for (wk_window *window = desktop->round; window; window = window->next_in_round) {
        if (window == desktop->active)
            place = count;
        count++;
    }
    if (count == 0)
        return;
    wk_window *next = in_round(desktop, place < 0 ? 0 : (place + direction + count) % count);

    /* The window that the last step showed goes back to how it was: under those that were above
     * it, or off the screen. */
    for (int32_t above = place - 1; above >= 0; above--)
        wk_restack(in_round(desktop, above));
    wk_window *passed = desktop->was_minimized;
    desktop->was_minimized = next->minimized ? next : NULL;
    wk_raise_window(next);
    if (passed && passed != next)
        wk_minimize(passed);
}

static bool key(wk_desktop *desktop, const wk_keyboard *keyboard)
{
    /* Ctrl does as well as Alt, because an emulator's host often keeps Alt+Tab for itself. */
    if (!(keyboard->modifiers & (WK_ALT | WK_CTRL))) {
        desktop->round = desktop->was_minimized = NULL;
        return false;
    }
    bool is_tab = keyboard->key == WK_KEY_TAB && !(keyboard->modifiers & WK_META);
    if (!keyboard->down || !is_tab || desktop->modal)
        return false;
    switch_window(desktop, keyboard->modifiers & WK_SHIFT ? -1 : 1);
    return true;
}

const wk_policy wk_floating = {
    .opened = opened,
    .next_active = next_active,
    .pressed = pressed,
    .ignored = ignored,
    .clicked = clicked,
    .key = key,
    .dragged = dragged,
    .grab_ended = grab_ended,
};
