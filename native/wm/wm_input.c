/* Turns packets and scancodes into events: first for the policy, then for a window's owner.
 *
 * A handler may close any window, which wipes the desktop's targets that name it. So the code here
 * points at those targets, and reads them again after each event. */
#include "wm_private.h"

enum { BUTTONS = 5 };
enum { DOUBLE_CLICK_MS = 500 };
enum { CLICK_SLOP = 4 }; /* how many pixels a hand may slip and still be clicking on one spot */

static bool same(const wk_target *a, const wk_target *b)
{
    return a->window == b->window && a->part == b->part && a->element == b->element;
}

void wk_forget_window(wk_desktop *desktop, const wk_window *window)
{
    if (desktop->hovered.window == window)
        wk_zero(&desktop->hovered, sizeof(wk_target));
    if (desktop->pointed_at.window == window)
        wk_zero(&desktop->pointed_at, sizeof(wk_target));
    if (desktop->last_clicked.window == window)
        wk_zero(&desktop->last_clicked, sizeof(wk_target));
    for (int i = 0; i < BUTTONS; i++) {
        if (desktop->presses[i].target.window == window)
            wk_zero(&desktop->presses[i].target, sizeof(wk_target));
    }
}

/* ---- Events ---- */

static void describe(wk_event *event, wk_event_kind kind, uint8_t button)
{
    event->kind = kind;
    event->element = 0;
    event->button = button;
    event->wheel = event->hwheel = 0;
    event->takes_mouse = false;
}

static bool deliver(wk_window *window, wk_event *event)
{
    if (!window || !window->desktop || window->closing || !window->handle)
        return false;
    const wk_desktop *desktop = window->desktop;
    event->x = desktop->x - window->area.x - wk_border_of(window)->left;
    event->y = desktop->y - window->area.y - wk_border_of(window)->top;
    event->keyboard = &desktop->keyboard;
    return window->handle(window, event);
}

bool wk_tell(wk_window *window, wk_event_kind kind)
{
    wk_event event;
    describe(&event, kind, 0);
    return deliver(window, &event);
}

/* The owner hears what happens on the content. We draw the frame's buttons ourselves. */
static bool send_event(const wk_target *target, wk_event *event)
{
    wk_window *window = target->window;
    if (!window || (event->kind != WK_MOUSE_OUT && wk_is_blocked(window->desktop, window)))
        return true;
    if (target->part & WK_PART_BUTTONS && event->kind != WK_MOUSE_MOVE)
        wk_repaint_frame(window);
    event->element = target->element;
    return target->part || deliver(window, event);
}

static void send(const wk_target *target, wk_event_kind kind, uint8_t button)
{
    wk_event event;
    describe(&event, kind, button);
    send_event(target, &event);
}

static void count_press(wk_desktop *desktop, uint8_t key)
{
    desktop->press_count++;
    desktop->pressed_key = key;
    desktop->pressed_modifiers = desktop->keyboard.modifiers;
}

/* ---- Hover and capture ---- */

static void find_target(wk_desktop *desktop, wk_target *target)
{
    uint16_t layer = WK_HIT_LAYER(wk_hit(desktop->screen, desktop->x, desktop->y));
    wk_window *window = desktop->top;
    while (window && window->layer != layer)
        window = window->below;
    if (!window || wk_is_blocked(desktop, window))
        return;
    wk_repaint_content(window); /* Its stencil may be out of date. */
    uint16_t element = WK_HIT_ELEMENT(wk_hit(desktop->screen, desktop->x, desktop->y));
    wk_pick(window, desktop->x, desktop->y, element, target);
}

/* Looks under the pointer again, and returns whether something else is there. */
bool wk_refresh_hover(wk_desktop *desktop)
{
    wk_target under, left;
    wk_zero(&under, sizeof under);
    find_target(desktop, &under);
    /* While the mouse is held, only its holder can be hovered. */
    if (desktop->holding && !same(&under, &desktop->captured))
        wk_zero(&under, sizeof under);
    if (same(&under, &desktop->hovered))
        return false;
    wk_set_target(&left, &desktop->hovered);
    wk_set_target(&desktop->hovered, &under);
    send(&left, WK_MOUSE_OUT, 0);
    send(&desktop->hovered, WK_MOUSE_OVER, 0);
    return true;
}

/* What the mouse's events go to. */
static const wk_target *receiver(const wk_desktop *desktop)
{
    return desktop->holding ? &desktop->captured : &desktop->hovered;
}

wk_state wk_state_of(const wk_window *window, uint16_t element)
{
    const wk_desktop *desktop = window->desktop;
    if (!desktop || desktop->hovered.window != window || desktop->hovered.part ||
        desktop->hovered.element != element)
        return WK_AT_REST;
    return desktop->holding ? WK_PRESSED : WK_HOVERED;
}

void wk_end_grab(wk_desktop *desktop, bool dropped)
{
    wk_window *window = desktop->grab.window;
    desktop->grab.window = NULL;
    if (window && desktop->policy->grab_ended)
        desktop->policy->grab_ended(desktop, window, dropped);
}

/* ---- Popups, which a press elsewhere closes ---- */

static bool is_on_parent(const wk_target *target, const wk_window *popup, uint16_t element)
{
    return element && target->window && target->window == popup->parent &&
           (element == WK_ANY_ELEMENT || element == target->element);
}

/* A press on the button of an open popup only closes that. If it went on, it would open another. */
static bool is_on_popups_button(const wk_desktop *desktop, const wk_target *target)
{
    for (const wk_window *window = desktop->top; window; window = window->below) {
        if (window->role == WK_POPUP && is_on_parent(target, window, window->button))
            return true;
    }
    return false;
}

/* Closes popups from the top down, as far as the one that a press belongs to. Those that the press
 * itself has opened, whose serial is above `newest`, stay. */
static void dismiss_popups(wk_desktop *desktop, const wk_target *target, uint32_t newest)
{
    for (;;) {
        wk_window *popup = desktop->top;
        while (popup && (popup->role != WK_POPUP || popup->minimized || popup->serial > newest))
            popup = popup->below;
        if (!popup || popup == target->window || is_on_parent(target, popup, popup->anchor))
            return;
        wk_close(popup);
    }
}

/* ---- The mouse ---- */

static void tell_policy_of_pointer(wk_desktop *desktop)
{
    if (!desktop->policy->pointed || desktop->holding || wk_top_window(desktop, WK_POPUP) ||
        same(&desktop->hovered, &desktop->pointed_at))
        return;
    wk_set_target(&desktop->pointed_at, &desktop->hovered);
    desktop->policy->pointed(desktop, &desktop->pointed_at);
}

void wk_put_pointer(wk_desktop *desktop, int32_t x, int32_t y)
{
    if (x == desktop->x && y == desktop->y)
        return;
    desktop->x = x;
    desktop->y = y;
    if (desktop->grab.window && desktop->buttons & WK_HOLDING_BUTTONS && desktop->policy->dragged)
        desktop->policy->dragged(desktop);
    wk_refresh_hover(desktop);
    send(receiver(desktop), WK_MOUSE_MOVE, 0);
    tell_policy_of_pointer(desktop);
}

/* Shows a press to the policy and the popups. Returns whether the window must not see it. */
static bool is_kept(wk_desktop *desktop, uint8_t button)
{
    const wk_target *target = receiver(desktop);
    uint32_t newest = desktop->serial;
    bool dismisses = button & WK_HOLDING_BUTTONS;
    bool only_closes = dismisses && is_on_popups_button(desktop, target);
    bool kept = desktop->modal && !target->window;
    if (!kept && desktop->policy->pressed)
        kept = desktop->policy->pressed(desktop, target, button);
    if (dismisses)
        dismiss_popups(desktop, target, newest);
    return kept || only_closes;
}

static void press(wk_desktop *desktop, uint8_t button, wk_press *record, uint32_t now_ms)
{
    count_press(desktop, 0);
    wk_refresh_hover(desktop);
    record->x = desktop->x;
    record->y = desktop->y;
    record->time = now_ms;
    record->kept = is_kept(desktop, button);

    wk_event event;
    describe(&event, WK_MOUSE_DOWN, button);
    event.takes_mouse = button & WK_HOLDING_BUTTONS && !desktop->holding;
    desktop->holding |= event.takes_mouse;
    if (record->kept)
        return;
    if (event.takes_mouse)
        wk_set_target(&desktop->captured, &desktop->hovered);
    wk_set_target(&record->target, &desktop->hovered);
    const wk_target *target = receiver(desktop);
    if (!send_event(target, &event) && target->window && desktop->policy->ignored)
        desktop->policy->ignored(desktop, target->window, button);
}

static bool is_near(const wk_desktop *desktop, const wk_press *record)
{
    return wk_abs(desktop->x - record->x) <= CLICK_SLOP &&
           wk_abs(desktop->y - record->y) <= CLICK_SLOP;
}

/* Whether a release ends a double click. If not, it may begin one. */
static bool count_click(wk_desktop *desktop, uint8_t button, const wk_press *record, bool by_hand)
{
    wk_press *first = &desktop->first_click;
    bool still = by_hand && is_near(desktop, record);
    bool twice = still && desktop->first_click_button == button && is_near(desktop, first) &&
                 record->time - first->time <= DOUBLE_CLICK_MS;
    desktop->first_click_button = still && !twice ? button : 0;
    first->x = record->x;
    first->y = record->y;
    first->time = record->time;
    return twice;
}

void wk_deliver_click(wk_desktop *desktop, wk_event_kind kind, uint8_t button)
{
    const wk_target *target = &desktop->last_clicked;
    if (target->part && !wk_is_blocked(desktop, target->window) && desktop->policy->clicked)
        desktop->policy->clicked(desktop, target, kind, button);
    send(target, kind, button);
}

static void release(wk_desktop *desktop, uint8_t button, const wk_press *record, bool by_hand)
{
    bool twice = count_click(desktop, button, record, by_hand);
    wk_refresh_hover(desktop);
    if (!(desktop->buttons & desktop->grab.buttons))
        wk_end_grab(desktop, true);
    if (record->kept)
        return;
    send(receiver(desktop), WK_MOUSE_UP, button);

    /* A click is a press and a release on the same thing. */
    if (!by_hand || !record->target.window || !same(&record->target, &desktop->hovered))
        return;
    twice = twice && same(&record->target, &desktop->last_clicked);
    wk_set_target(&desktop->last_clicked, &record->target);
    wk_deliver_click(desktop, WK_CLICK, button);
    if (twice)
        wk_deliver_click(desktop, WK_DOUBLE_CLICK, button);
}

/* A packet's motion counts first, then its buttons, and then its wheels. */
void wk_take_packet(wk_desktop *desktop, const wk_ps2 *packet, uint32_t now_ms)
{
    /* A mouse that was plugged in anew holds no button. That ends a drag, but is no click. */
    bool by_hand = !(packet->flags & WK_PS2_RECONNECT);
    uint8_t before = desktop->buttons;
    desktop->buttons = by_hand ? packet->buttons : 0;
    if (by_hand && (packet->dx || packet->dy))
        wk_put_pointer(desktop, wk_clamp((int64_t)desktop->x + packet->dx, 0, desktop->width - 1),
                       wk_clamp((int64_t)desktop->y + packet->dy, 0, desktop->height - 1));

    for (int i = 0; i < BUTTONS; i++) {
        if (desktop->buttons & ~before & 1 << i)
            press(desktop, (uint8_t)(1 << i), &desktop->presses[i], now_ms);
    }
    for (int i = 0; i < BUTTONS; i++) {
        if (before & ~desktop->buttons & 1 << i)
            release(desktop, (uint8_t)(1 << i), &desktop->presses[i], by_hand);
    }
    if (desktop->holding && !(desktop->buttons & WK_HOLDING_BUTTONS)) {
        desktop->holding = false;
        wk_zero(&desktop->captured, sizeof desktop->captured);
        if (desktop->hovered.part & WK_PART_BUTTONS)
            wk_repaint_frame(desktop->hovered.window);
    }

    if (by_hand && (packet->wheel || packet->hwheel)) {
        wk_refresh_hover(desktop);
        wk_event event;
        describe(&event, WK_WHEEL, 0);
        event.wheel = packet->wheel;
        event.hwheel = packet->hwheel;
        send_event(receiver(desktop), &event);
    }
}

/* ---- The keyboard ---- */

void wk_take_scancode(wk_desktop *desktop, uint8_t byte)
{
    if (wk_keyboard_push(&desktop->keyboard, desktop->keymap, byte))
        wk_deliver_key(desktop);
}

void wk_deliver_key(wk_desktop *desktop)
{
    const wk_keyboard *keyboard = &desktop->keyboard;
    if (keyboard->down && !keyboard->repeat)
        count_press(desktop, keyboard->key);
    /* If the policy keeps a press, the window must not see its release either. */
    uint32_t *kept = &desktop->kept_keys[keyboard->key / 32];
    uint32_t bit = 1u << keyboard->key % 32;
    if (desktop->policy->key && desktop->policy->key(desktop, keyboard))
        *kept |= bit;
    else if (keyboard->down)
        *kept &= ~bit;
    if (*kept & bit)
        return;
    wk_window *window = desktop->active;
    if (!window && desktop->hovered.window && desktop->hovered.window->keys_when_hovered)
        window = desktop->hovered.window;
    wk_tell(window, keyboard->down ? WK_KEY_PRESS : WK_KEY_RELEASE);
}
