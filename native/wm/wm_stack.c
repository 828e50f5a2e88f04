/* Which windows there are, in what order, and which of them has the keys. The rules of the roles
 * are here, so that they hold under any policy.
 *
 * An owner or the policy may open and close windows whenever it is told of something. So a loop
 * that tells anyone searches the stack afresh each time round. */
#include "wm_private.h"

/* ---- Finding windows ---- */

wk_window *wk_top_window(const wk_desktop *desktop, wk_role role)
{
    wk_window *window = desktop->top;
    while (window && (window->role != role || window->minimized))
        window = window->below;
    return window;
}

wk_window *wk_find_window(const wk_desktop *desktop, const char *title)
{
    for (wk_window *window = desktop->top; window; window = window->below) {
        if (wk_same_text(window->title ? window->title : "", title))
            return window;
    }
    return NULL;
}

/* Whether a dialog keeps input from a window, or with NULL from the background. */
bool wk_is_blocked(const wk_desktop *desktop, const wk_window *window)
{
    if (!desktop->modal)
        return false;
    /* Each step leads to an older window, but for a popup that was minimised and came back. */
    for (int step = 0; window && window->role == WK_POPUP && step < WK_MAX_WINDOWS; step++)
        window = window->parent ? window->parent : window->opened_from;
    return window != desktop->modal;
}

/* Whether `window` is `ancestor`, or a popup of it, or a popup of such a popup. */
static bool belongs_to(const wk_window *window, const wk_window *ancestor)
{
    while (window && window != ancestor && window->role == WK_POPUP)
        window = window->parent;
    return window == ancestor;
}

bool wk_looks_active(const wk_window *window)
{
    return window->desktop && belongs_to(window->desktop->active, window);
}

/* ---- The order ---- */

static void take_off_stack(wk_window *window)
{
    wk_window **link = &window->desktop->top;
    while (*link != window)
        link = &(*link)->below;
    *link = window->below;
}

static void put_on_stack(wk_desktop *desktop, wk_window *window)
{
    wk_window **link = &desktop->top;
    if (window->opens_behind) {
        while (*link)
            link = &(*link)->below;
        wk_lower(desktop->screen, window->layer);
        wk_lower(desktop->screen, desktop->wallpaper_layer); /* It shares the lowest level. */
    }
    window->below = *link;
    *link = window;
}

/* Puts a window above the others of its role, and changes nothing else. */
void wk_restack(wk_window *window)
{
    take_off_stack(window);
    window->below = window->desktop->top;
    window->desktop->top = window;
    wk_raise(window->desktop->screen, window->layer);
}

/* ---- Leaving the screen ---- */

static void take_mouse_from(wk_desktop *desktop, const wk_window *window)
{
    if (desktop->captured.window == window)
        wk_zero(&desktop->captured, sizeof desktop->captured);
    if (desktop->grab.window == window)
        wk_end_grab(desktop, false);
}

/* Removes all that points at a window, except `desktop->active`, and frees its pixels. */
static void discard(wk_desktop *desktop, wk_window *window)
{
    take_mouse_from(desktop, window);
    take_off_stack(window);
    wk_forget_window(desktop, window);
    for (wk_window *other = desktop->top; other; other = other->below) {
        if (other->parent == window)
            other->parent = NULL;
        if (other->opened_from == window)
            other->opened_from = NULL;
    }
    wk_window **link = &desktop->round;
    while (*link && *link != window)
        link = &(*link)->next_in_round;
    if (*link)
        *link = window->next_in_round;
    if (desktop->was_minimized == window)
        desktop->was_minimized = NULL;

    wk_remove(desktop->screen, window->layer);
    wk_give_back(desktop, window->memory);
    window->desktop = NULL;
    window->parent = NULL;
    window->memory = NULL;
    window->bytes = 0;
    window->layer = 0;
    desktop->changes++;
    if (window->release) {
        window->below = desktop->to_release;
        desktop->to_release = window;
    }
}

static void tell_policy_of_closing(wk_desktop *desktop, wk_window *window)
{
    if (desktop->policy->closed)
        desktop->policy->closed(desktop, window);
}

/* The newest popup that belongs to a window, or with NULL the newest of all. A popup is newer than
 * its parent, so this one has no popups of its own. */
static wk_window *newest_popup(const wk_desktop *desktop, const wk_window *of)
{
    wk_window *newest = NULL;
    for (wk_window *window = desktop->top; window; window = window->below) {
        if (window->role == WK_POPUP && window != of && (!of || belongs_to(window, of)) &&
            (!newest || window->serial > newest->serial))
            newest = window;
    }
    return newest;
}

/* ---- The keys ---- */

/* A normal window that a dialog blocks has to wait, and gets the keys after the lowest dialog. */
static wk_window *allowed_the_keys(wk_desktop *desktop, wk_window *window)
{
    if (!wk_is_blocked(desktop, window))
        return window;
    wk_window *lowest = desktop->modal;
    for (wk_window *other = lowest; other; other = other->below) {
        if (other->role == WK_MODAL && !other->minimized)
            lowest = other;
    }
    if (window && window->role == WK_NORMAL)
        lowest->opened_from = window;
    wk_window *active = desktop->active;
    return active && !active->minimized && !wk_is_blocked(desktop, active) ? active
                                                                           : desktop->modal;
}

/* Paints the frames that look active while one window has the keys, but not while another has. A
 * window's frame therefore stays as it is when a menu of its own comes and goes. */
static void repaint_changed_frames(wk_window *one, const wk_window *another)
{
    for (wk_window *window = one; window && !belongs_to(another, window); window = window->parent)
        wk_repaint_frame(window);
}

void wk_activate(wk_desktop *desktop, wk_window *window)
{
    if (window && (!window->desktop || window->minimized || window->opens_behind))
        return;
    wk_window *previous = desktop->active;
    window = allowed_the_keys(desktop, window);
    if (window == previous)
        return;
    desktop->active = window;
    desktop->changes++;
    repaint_changed_frames(previous, window);
    repaint_changed_frames(window, previous);

    wk_window *popup;
    while ((!desktop->active || desktop->active->role != WK_POPUP) &&
           (popup = newest_popup(desktop, NULL))) {
        discard(desktop, popup);
        tell_policy_of_closing(desktop, popup);
    }
    wk_tell(previous, WK_DEACTIVATED);
    if (desktop->active == window) /* That handler may have chosen another. */
        wk_tell(window, WK_ACTIVATED);
    if (desktop->active == window && desktop->policy->activated)
        desktop->policy->activated(desktop, window);
}

/* The highest dialog takes the keys and the mouse from all that it blocks, even during a drag. */
static void follow_modals(wk_desktop *desktop)
{
    desktop->modal = wk_top_window(desktop, WK_MODAL);
    if (!desktop->modal)
        return;
    if (wk_is_blocked(desktop, desktop->captured.window))
        wk_zero(&desktop->captured, sizeof desktop->captured);
    if (wk_is_blocked(desktop, desktop->grab.window))
        wk_end_grab(desktop, false);
    if (wk_is_blocked(desktop, desktop->active))
        wk_activate(desktop, desktop->active);
}

/* ---- Coming and going ---- */

void wk_follow_panels(wk_desktop *desktop)
{
    wk_rect area = {0, 0, desktop->width, desktop->height};
    /* The oldest panel has the first choice, so we go through them by their serials. */
    for (uint32_t done = 0;;) {
        const wk_window *next = NULL;
        for (const wk_window *window = desktop->top; window; window = window->below) {
            if (window->role == WK_PANEL && !window->minimized && window->serial > done &&
                (!next || window->serial < next->serial))
                next = window;
        }
        if (!next)
            break;
        wk_set_rect(&area, wk_beside_panel(area, next->area));
        done = next->serial;
    }
    if (wk_same_rect(&area, &desktop->work_area))
        return;
    wk_set_rect(&desktop->work_area, area);
    if (desktop->policy->arrange)
        desktop->policy->arrange(desktop);
}

static void came_or_went(wk_desktop *desktop, wk_role role)
{
    desktop->changes++;
    if (role == WK_PANEL)
        wk_follow_panels(desktop);
    else if (role == WK_NORMAL && desktop->policy->arrange)
        desktop->policy->arrange(desktop);
}

static void note_who_was_active(wk_desktop *desktop, wk_window *window)
{
    window->opened_from = NULL;
    if (window->role == WK_POPUP || window->role == WK_MODAL)
        window->opened_from = desktop->active;
}

bool wk_open(wk_desktop *desktop, wk_window *window, wk_rect area)
{
    int count = 0;
    for (const wk_window *other = desktop->top; other; other = other->below)
        count++;
    if (window->desktop || count == WK_MAX_WINDOWS || window->closing)
        return false;
    if (window->parent && (!window->parent->desktop || window->parent->closing))
        return false;
    for (const wk_window *closed = desktop->to_release; closed; closed = closed->below) {
        if (closed == window)
            return false;
    }
    window->desktop = desktop;
    window->minimized = false;
    if (!wk_reshape(window, area, WK_LOOSE)) {
        window->desktop = NULL;
        return false;
    }
    window->serial = ++desktop->serial;
    put_on_stack(desktop, window);
    note_who_was_active(desktop, window);
    follow_modals(desktop);
    if (window->desktop && desktop->policy->opened)
        desktop->policy->opened(desktop, window);
    came_or_went(desktop, window->role);
    window->opens_behind = false;
    return true;
}

void wk_raise_window(wk_window *window)
{
    wk_desktop *desktop = window->desktop;
    if (!desktop || window->closing)
        return;
    bool was_minimized = window->minimized;
    if (was_minimized)
        note_who_was_active(desktop, window);
    window->minimized = false;
    wk_show(desktop->screen, window->layer);
    wk_restack(window);
    follow_modals(desktop);
    if (window->role != WK_PANEL)
        wk_activate(desktop, window);
    if (was_minimized)
        came_or_went(desktop, window->role);
}

/* Closes a window's popups, and passes on the keys if it or one of those has them. */
static void leave_screen(wk_desktop *desktop, wk_window *window)
{
    window->minimized = true;
    wk_hide(desktop->screen, window->layer);
    take_mouse_from(desktop, window);
    desktop->modal = wk_top_window(desktop, WK_MODAL);
    for (wk_window *other = desktop->top; other; other = other->below) {
        if (belongs_to(other, window))
            other->minimized = true; /* So none of them inherits the keys. */
    }
    if (belongs_to(desktop->active, window)) {
        /* A dialog that lay under another one is next, whatever the policy would say. */
        wk_window *heir = window->role == WK_MODAL ? desktop->modal : NULL;
        if (!heir && desktop->policy->next_active)
            heir = desktop->policy->next_active(desktop, desktop->active);
        wk_activate(desktop, heir && heir->desktop && !heir->minimized ? heir : NULL);
    }
    wk_window *popup;
    while (window->minimized && (popup = newest_popup(desktop, window))) {
        if (desktop->active == popup)
            desktop->active = NULL;
        discard(desktop, popup);
        tell_policy_of_closing(desktop, popup);
    }
}

void wk_minimize(wk_window *window)
{
    wk_desktop *desktop = window->desktop;
    if (!desktop || window->minimized)
        return;
    leave_screen(desktop, window);
    came_or_went(desktop, window->role);
}

void wk_close(wk_window *window)
{
    wk_desktop *desktop = window->desktop;
    if (!desktop || window->closing)
        return;
    window->closing = true;
    leave_screen(desktop, window);
    window->closing = false;
    if (window->desktop) { /* A popup has gone already if the keys went to a normal window. */
        discard(desktop, window);
        tell_policy_of_closing(desktop, window);
    }
    came_or_went(desktop, window->role);
}

void wk_request_close(wk_window *window)
{
    if (!wk_tell(window, WK_CLOSE_REQUEST))
        wk_close(window);
}
