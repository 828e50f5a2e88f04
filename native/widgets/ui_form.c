/* A form: the window that hands its events on to widgets.
 *
 * The stencil names the widget under the pointer. Keys go to the focused widget or, if there is
 * none, to the hovered one. An event that a widget does not take is offered to its parents. */
#include "ui_private.h"

/* ---- Offering events ---- */

/* An event that has removed the widget, or closed its window, counts as taken. */
static bool offer(wk_widget *widget, const wk_event *event)
{
    for (; widget && widget->form->window.desktop; widget = widget->parent) {
        if (widget->on_event && event->kind <= WK_CLOSE_REQUEST && widget->on_event(widget, event))
            return true;
        if (!wk_is_in_form(widget) || (widget->kind->handle && widget->kind->handle(widget, event)))
            return true;
    }
    return widget != NULL;
}

static void describe(wk_event *event, const wk_form *form, wk_event_kind kind)
{
    wk_zero(event, sizeof *event);
    event->kind = kind;
    event->keyboard = &form->desktop->keyboard;
}

/* ---- The mouse ---- */

/* The widget that a press on this one gives the focus to, or NULL. */
static wk_widget *focused_by_press(wk_widget *widget)
{
    while (widget && !(widget->focusable && widget->kind->focus_on_press))
        widget = widget->parent;
    return widget;
}

static bool wants_keys(wk_window *window, uint16_t element)
{
    return focused_by_press(wk_widget_with((wk_form *)window, element)) != NULL;
}

static bool handle_mouse(wk_form *form, const wk_event *event)
{
    wk_widget *widget = wk_widget_with(form, event->element);
    if (!widget || !wk_is_usable(widget))
        return false;
    if (event->kind == WK_MOUSE_OVER)
        form->window.cursor = widget->cursor;
    if (widget->kind->shows_mouse && event->kind != WK_MOUSE_MOVE && event->kind != WK_WHEEL)
        wk_redraw(widget);
    if (event->takes_mouse && focused_by_press(widget))
        wk_focus(focused_by_press(widget));
    return offer(widget, event);
}

/* ---- The keys ---- */

/* Goes to the next widget where Tab stops, and round from the last. */
void wk_step_focus(wk_form *form, bool backward)
{
    wk_widget *first = NULL, *last = NULL, *before = NULL, *after = NULL;
    bool has_passed = false;
    for (wk_widget *stop = &form->content; stop; stop = wk_next_within(&form->content, stop)) {
        if (!stop->focusable || !wk_is_usable(stop))
            continue;
        if (has_passed && !after)
            after = stop;
        if (stop == form->focus) {
            before = last;
            has_passed = true;
        }
        first = first ? first : stop;
        last = stop;
    }
    if (!first)
        return;
    wk_move_focus(form, backward ? (before ? before : last) : (after ? after : first), true);
    wk_event reveal;
    describe(&reveal, form, WK_REVEAL_FOCUS);
    wk_lay_out(form);
    offer(form->focus->parent, &reveal);
}

static wk_widget *hovered_widget(const wk_desktop *desktop)
{
    wk_form *form = wk_form_of(desktop->hovered.window);
    return form && !desktop->hovered.part ? wk_widget_with(form, desktop->hovered.element) : NULL;
}

static void answer_dialog(wk_form *form, const wk_keyboard *keyboard)
{
    if (keyboard->key == WK_KEY_ESCAPE)
        wk_request_close(&form->window);
    if (!wk_is_enter(keyboard))
        return;
    wk_event press;
    describe(&press, form, WK_PRESS_PRIMARY);
    for (wk_widget *widget = &form->content; widget;
         widget = wk_next_within(&form->content, widget)) {
        if (widget->kind->handle && wk_is_usable(widget) && widget->kind->handle(widget, &press))
            return;
    }
}

static bool handle_key(wk_form *form, const wk_event *event)
{
    const wk_keyboard *keyboard = event->keyboard;
    bool is_active = form->desktop->active == &form->window, down = event->kind == WK_KEY_PRESS;
    wk_widget *focus = is_active ? form->focus : NULL;
    bool is_tab = keyboard->key == WK_KEY_TAB && !(keyboard->modifiers & ~WK_SHIFT);
    if (down && is_tab && !(focus && focus->kind->takes_tab)) {
        if (is_active)
            wk_step_focus(form, keyboard->modifiers & WK_SHIFT);
        return true;
    }
    if (offer(focus ? focus : hovered_widget(form->desktop), event))
        return true;
    /* The key that opened a dialog may still be held, and must not answer it. */
    if (down && !keyboard->repeat && form->window.role == WK_MODAL)
        answer_dialog(form, keyboard);
    return false;
}

/* ---- The window ---- */

static bool handle(wk_window *window, const wk_event *event)
{
    wk_form *form = (wk_form *)window;
    form->unarranged |= event->kind == WK_RESIZED;
    window->prepare(window); /* Since the last frame, another event may have changed the layout. */
    switch (event->kind) {
    case WK_ACTIVATED:
    case WK_DEACTIVATED:
        form->shows_focus = false;
        if (form->focus)
            wk_redraw(form->focus);
        return offer(&form->content, event);
    case WK_RESIZED:
        return offer(&form->content, event);
    case WK_CLOSE_REQUEST:
        wk_act(form->on_close_request, &form->content);
        return form->on_close_request != NULL;
    case WK_KEY_PRESS:
    case WK_KEY_RELEASE:
        return handle_key(form, event);
    default:
        return handle_mouse(form, event);
    }
}

void wk_prepare_form(wk_window *window)
{
    wk_lay_out((wk_form *)window);
}

static void paint(wk_window *window, const wk_pen *pen)
{
    wk_paint_widgets((wk_form *)window, pen);
}

static void release(wk_window *window)
{
    wk_form *form = (wk_form *)window;
    wk_release_widgets(&form->content);
    wk_give_back(form->desktop, form);
}

wk_form *wk_form_of(wk_window *window)
{
    return window && window->paint == paint ? (wk_form *)window : NULL;
}

void *wk_new_form(wk_desktop *desktop, size_t bytes)
{
    static const wk_widget_kind plain;
    wk_form *form = desktop->widget_theme && bytes >= sizeof *form ? wk_take(desktop, bytes) : NULL;
    if (!form)
        return NULL;
    wk_zero(form, bytes);
    form->desktop = desktop;
    form->window.prepare = wk_prepare_form;
    form->window.paint = paint;
    form->window.handle = handle;
    form->window.release = release;
    form->window.wants_keys = wants_keys;
    form->window.keys_when_hovered = true;
    form->content.kind = &plain;
    form->content.form = form;
    form->content.text = "";
    return form;
}

wk_window *wk_open_form(wk_form *form, wk_rect area)
{
    wk_size_changed(&form->content);
    if (!wk_open(form->desktop, &form->window, area)) {
        release(&form->window);
        return NULL;
    }
    wk_lay_out(form);
    return &form->window;
}

void wk_close_action(wk_widget *widget)
{
    wk_close(&widget->form->window);
}

void wk_minimize_action(wk_widget *widget)
{
    wk_minimize(&widget->form->window);
}

void wk_maximize_action(wk_widget *widget)
{
    wk_snap_window(&widget->form->window, WK_MAXIMIZED);
}
