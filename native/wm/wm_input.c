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
    if (desktop->last_clicked.window == window)
        wk_zero(&desktop->last_clicked, sizeof(wk_target));
    for (int i = 0; i < BUTTONS; i++) {
        if (desktop->presses[i].target.window == window)
            wk_zero(&desktop->presses[i].target, sizeof(wk_target));
    }
}

/* ---- Events ---- */

static bool deliver(wk_window *window, wk_event_kind kind, uint16_t element, uint8_t button,
                    const wk_ps2 *wheels)
{
    if (!window || !window->desktop || !window->handle)
        return false;
    const wk_desktop *desktop = window->desktop;
    wk_event event;
    event.kind = kind;
    event.element = element;
    event.x = desktop->x - window->area.x - desktop->theme->border.left;
    event.y = desktop->y - window->area.y - desktop->theme->border.top;
    event.button = button;
    event.wheel = wheels ? wheels->wheel : 0;
    event.hwheel = wheels ? wheels->hwheel : 0;
    event.keyboard = &desktop->keyboard;
    return window->handle(window, &event);
}

bool wk_tell(wk_window *window, wk_event_kind kind)
{
    return deliver(window, kind, 0, 0, NULL);
}

/* The owner hears what happens on the content. We draw the frame's buttons ourselves. */
static void send(const wk_target *target, wk_event_kind kind, uint8_t button)
{
    if (!target->part)
        deliver(target->window, kind, target->element, button, NULL);
    else if (target->part & WK_PART_BUTTONS && kind != WK_MOUSE_MOVE)
        wk_repaint_frame(target->window);
}

/* ---- Hover and capture ---- */

static void find_target(wk_desktop *desktop, wk_target *target)
{
    uint16_t layer = WK_HIT_LAYER(wk_hit(desktop->screen, desktop->x, desktop->y));
    wk_window *window = desktop->top;
    while (window && window->layer != layer)
        window = window->below;
    if (!window)
        return;
    wk_repaint_content(window); /* Its stencil may be out of date. */
    uint16_t element = WK_HIT_ELEMENT(wk_hit(desktop->screen, desktop->x, desktop->y));
    wk_pick(window, desktop->x, desktop->y, element, target);
}

void wk_refresh_hover(wk_desktop *desktop)
{
    wk_target under, left;
    wk_zero(&under, sizeof under);
    find_target(desktop, &under);
    /* While the mouse is held, only its holder can be hovered. */
    if (desktop->holding && !same(&under, &desktop->captured))
        wk_zero(&under, sizeof under);
    if (same(&under, &desktop->hovered))
        return;
    wk_set_target(&left, &desktop->hovered);
    wk_set_target(&desktop->hovered, &under);
    send(&left, WK_MOUSE_OUT, 0);
    send(&desktop->hovered, WK_MOUSE_OVER, 0);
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

/* ---- The mouse ---- */

static void move_pointer(wk_desktop *desktop, int32_t dx, int32_t dy)
{
    int32_t x = wk_clamp((int64_t)desktop->x + dx, 0, desktop->width - 1);
    int32_t y = wk_clamp((int64_t)desktop->y + dy, 0, desktop->height - 1);
    if (x == desktop->x && y == desktop->y)
        return;
    desktop->x = x;
    desktop->y = y;
    if (desktop->grab.window && desktop->buttons & WK_HOLDING_BUTTONS)
        wk_policy_dragged(desktop);
    wk_refresh_hover(desktop);
    send(receiver(desktop), WK_MOUSE_MOVE, 0);
}

static void press(wk_desktop *desktop, uint8_t button, wk_press *record, uint32_t now_ms)
{
    wk_refresh_hover(desktop);
    record->x = desktop->x;
    record->y = desktop->y;
    record->time = now_ms;
    wk_policy_pressed(desktop, receiver(desktop), button);
    if (button & WK_HOLDING_BUTTONS && !desktop->holding) {
        desktop->holding = true;
        wk_set_target(&desktop->captured, &desktop->hovered);
    }
    wk_set_target(&record->target, &desktop->hovered);
    send(receiver(desktop), WK_MOUSE_DOWN, button);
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

static void click(wk_desktop *desktop, wk_event_kind kind, uint8_t button)
{
    if (desktop->last_clicked.window && button == WK_LEFT)
        wk_policy_clicked(&desktop->last_clicked, kind);
    send(&desktop->last_clicked, kind, button);
}

static void release(wk_desktop *desktop, uint8_t button, const wk_press *record, bool by_hand)
{
    bool twice = count_click(desktop, button, record, by_hand);
    wk_refresh_hover(desktop);
    if (desktop->grab.window && !(desktop->buttons & WK_LEFT))
        wk_end_grab(desktop, true);
    send(receiver(desktop), WK_MOUSE_UP, button);

    /* A click is a press and a release on the same thing. */
    if (!by_hand || !record->target.window || !same(&record->target, &desktop->hovered))
        return;
    twice = twice && same(&record->target, &desktop->last_clicked);
    wk_set_target(&desktop->last_clicked, &record->target);
    click(desktop, WK_CLICK, button);
    if (twice)
        click(desktop, WK_DOUBLE_CLICK, button);
}

/* A packet's motion counts first, then its buttons, and then its wheels. */
void wk_take_packet(wk_desktop *desktop, const wk_ps2 *packet, uint32_t now_ms)
{
    /* A mouse that was plugged in anew holds no button. That ends a drag, but is no click. */
    bool by_hand = !(packet->flags & WK_PS2_RECONNECT);
    uint8_t before = desktop->buttons;
    desktop->buttons = by_hand ? packet->buttons : 0;
    if (by_hand)
        move_pointer(desktop, packet->dx, packet->dy);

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
        const wk_target *target = receiver(desktop);
        if (!target->part)
            deliver(target->window, WK_WHEEL, target->element, 0, packet);
    }
}

/* ---- The keyboard ---- */

void wk_take_scancode(wk_desktop *desktop, uint8_t byte)
{
    const wk_keyboard *keyboard = &desktop->keyboard;
    if (!wk_keyboard_push(&desktop->keyboard, desktop->keymap, byte))
        return;
    /* If the policy keeps a press, the window must not see its release either. */
    uint32_t *kept = &desktop->kept_keys[keyboard->key / 32];
    uint32_t bit = 1u << keyboard->key % 32;
    if (wk_policy_key(desktop, keyboard))
        *kept |= bit;
    else if (keyboard->down)
        *kept &= ~bit;
    if (!(*kept & bit))
        wk_tell(desktop->active, keyboard->down ? WK_KEY_PRESS : WK_KEY_RELEASE);
}
