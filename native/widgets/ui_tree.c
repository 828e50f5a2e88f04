/* The tree of a form's widgets: changing it, laying it out and painting it.
 *
 * A kernel's stack is small, so no walk here is recursive. Each follows the links instead: down to
 * `first`, along to `next`, and back up to `parent`. */
#include "ui_private.h"

enum { LAYOUT_ROUNDS = 4 }; /* A label that wraps knows its height only once it has its width. */

/* ---- Walking ---- */

/* The widget that is drawn after this one, or NULL after the last one within `top`. */
wk_widget *wk_next_within(const wk_widget *top, const wk_widget *widget)
{
    if (widget->first)
        return widget->first;
    while (widget != top && !widget->next)
        widget = widget->parent;
    return widget == top ? NULL : widget->next;
}

wk_widget *wk_widget_with(wk_form *form, uint16_t element)
{
    wk_widget *widget = &form->content;
    while (widget && widget->element != element)
        widget = wk_next_within(&form->content, widget);
    return widget;
}

/* ---- State ---- */

/* False once it, or a widget around it, has been removed. It must then take no memory, as nothing
 * would free that. */
bool wk_is_in_form(const wk_widget *widget)
{
    while (widget->parent)
        widget = widget->parent;
    return widget == &widget->form->content;
}

bool wk_is_usable(const wk_widget *widget)
{
    while (widget->parent && !widget->disabled)
        widget = widget->parent;
    return widget == &widget->form->content && !widget->disabled;
}

bool wk_is_focused(const wk_widget *widget)
{
    const wk_form *form = widget->form;
    return form->focus == widget && form->desktop->active == &form->window;
}

bool wk_has_mouse(const wk_widget *widget)
{
    const wk_target *captured = &widget->form->desktop->captured;
    return captured->window == &widget->form->window && !captured->part &&
           captured->element == widget->element;
}

uint32_t wk_widget_state(const wk_widget *widget)
{
    if (!wk_is_usable(widget))
        return WK_IS_DISABLED;
    wk_state mouse = wk_state_of(&widget->form->window, widget->element);
    return (wk_is_focused(widget) ? WK_IS_FOCUSED : 0) | (mouse != WK_AT_REST ? WK_IS_HOVERED : 0) |
           (mouse == WK_PRESSED ? WK_IS_PRESSED : 0);
}

void wk_move_focus(wk_form *form, wk_widget *widget, bool shown)
{
    if (form->focus == widget && form->shows_focus == shown)
        return;
    if (form->focus)
        wk_redraw(form->focus);
    if (widget)
        wk_redraw(widget);
    form->focus = widget;
    form->shows_focus = shown;
}

void wk_focus(wk_widget *widget)
{
    if (wk_is_usable(widget))
        wk_move_focus(widget->form, widget, false);
}

/* ---- Changes ---- */

void wk_redraw(wk_widget *widget)
{
    wk_invalidate(&widget->form->window, widget->visible);
}

void wk_redraw_part(wk_widget *widget, wk_rect area)
{
    wk_invalidate(&widget->form->window, wk_clip(area, widget->visible));
}

void wk_size_changed(wk_widget *widget)
{
    widget->form->unmeasured = widget->form->unarranged = true;
}

/* Each widget gets a new number. Once those have run out, we look for one that is free again. */
static uint16_t free_element(wk_form *form)
{
    if (form->last_element < WK_ANY_ELEMENT - 1)
        return ++form->last_element;
    uint16_t element = WK_ANY_ELEMENT - 1;
    while (element > 0 && wk_widget_with(form, element))
        element--;
    return element;
}

void wk_add_widget(wk_widget *parent, wk_widget *widget, const wk_widget_kind *kind)
{
    widget->kind = kind;
    widget->form = parent->form;
    widget->element = free_element(parent->form);
    widget->focusable = kind->focusable;
    widget->text = "";
    widget->parent = parent;
    if (parent->last)
        parent->last->next = widget;
    else
        parent->first = widget;
    parent->last = widget;
    wk_size_changed(widget);
}

/* Takes the keys and the mouse from a widget and all that is in it. */
static void withdraw(wk_widget *top)
{
    wk_form *form = top->form;
    for (wk_widget *widget = top; widget; widget = wk_next_within(top, widget)) {
        if (form->focus == widget)
            wk_move_focus(form, NULL, false);
        if (wk_has_mouse(widget))
            wk_zero(&form->desktop->captured, sizeof(wk_target));
    }
}

void wk_release_widgets(wk_widget *top)
{
    for (wk_widget *widget = top; widget; widget = wk_next_within(top, widget)) {
        if (widget->kind->release)
            widget->kind->release(widget);
        wk_give_back(top->form->desktop, widget->memory);
        widget->memory = NULL;
        widget->text = "";
    }
}

void wk_remove_widget(wk_widget *widget)
{
    wk_widget *parent = widget->parent, *before = NULL;
    if (!parent || !wk_is_in_form(widget))
        return;
    withdraw(widget);
    wk_redraw(widget);
    wk_release_widgets(widget);
    for (wk_widget *child = parent->first; child != widget; child = child->next)
        before = child;
    if (before)
        before->next = widget->next;
    else
        parent->first = widget->next;
    if (parent->last == widget)
        parent->last = before;
    widget->parent = widget->next = NULL;
    wk_size_changed(parent);
}

void wk_set_enabled(wk_widget *widget, bool enabled)
{
    if (widget->disabled == !enabled)
        return;
    widget->disabled = !enabled;
    if (!enabled)
        withdraw(widget);
    wk_redraw(widget);
}

bool wk_set_text(wk_widget *widget, const char *text)
{
    if (!wk_is_in_form(widget))
        return false;
    if (widget->kind->set_text)
        return widget->kind->set_text(widget, text);
    size_t bytes = wk_length(text) + 1;
    char *copy = wk_take(widget->form->desktop, bytes);
    if (!copy)
        return false;
    wk_move_bytes(copy, text, bytes);
    wk_give_back(widget->form->desktop, widget->memory);
    widget->text = widget->memory = copy;
    wk_redraw(widget);
    wk_size_changed(widget);
    return true;
}

/* The `set_text` of a kind whose `memory` holds something else, which a text must not replace. */
bool wk_refuse_text(wk_widget *widget, const char *text)
{
    (void)widget;
    (void)text;
    return false;
}

/* ---- Layout: sizes are asked from the leaves up, and places are given from the root down ---- */

static wk_widget *first_leaf(wk_widget *widget)
{
    while (widget->first)
        widget = widget->first;
    return widget;
}

static void measure_all(wk_form *form)
{
    for (wk_widget *widget = first_leaf(&form->content); widget;) {
        if (widget->kind->measure)
            widget->kind->measure(widget);
        widget = widget->next ? first_leaf(widget->next) : widget->parent;
    }
}

void wk_place_widget(wk_widget *child, wk_rect area)
{
    wk_rect visible = wk_clip(area, child->parent ? child->parent->visible : area);
    if (wk_same_rect(&area, &child->area) && wk_same_rect(&visible, &child->visible))
        return;
    wk_redraw(child);
    wk_set_rect(&child->area, area);
    wk_set_rect(&child->visible, visible);
    wk_redraw(child);
}

static bool fills_parent(const wk_widget *widget)
{
    return !(widget->rect.x | widget->rect.y | widget->rect.width | widget->rect.height);
}

static void arrange_freely(wk_widget *parent)
{
    const wk_rect *area = &parent->area;
    for (wk_widget *child = parent->first; child; child = child->next) {
        const wk_rect *rect = &child->rect, *size = fills_parent(child) ? area : rect;
        wk_rect place = {area->x + rect->x, area->y + rect->y, size->width, size->height};
        wk_place_widget(child, place);
    }
}

/* An edge cannot be dragged so far that the rows and columns no longer fit. */
static void note_needed_size(wk_form *form)
{
    wk_window *window = &form->window;
    window->needed_width = window->needed_height = 0;
    for (const wk_widget *child = form->content.first; child; child = child->next) {
        if (fills_parent(child)) {
            window->needed_width = wk_max(window->needed_width, child->natural_width);
            window->needed_height = wk_max(window->needed_height, child->natural_height);
        }
    }
}

void wk_lay_out(wk_form *form)
{
    wk_widget *content = &form->content;
    for (int round = 0; round < LAYOUT_ROUNDS && form->unarranged; round++) {
        if (form->unmeasured) {
            measure_all(form);
            note_needed_size(form);
        }
        form->unmeasured = form->unarranged = false;
        wk_place_widget(content, (wk_rect){0, 0, form->window.width, form->window.height});
        for (wk_widget *widget = content; widget; widget = wk_next_within(content, widget)) {
            if (widget->kind->arrange)
                widget->kind->arrange(widget);
            else
                arrange_freely(widget);
        }
    }
}

/* ---- Painting ---- */

void wk_paint_nothing(wk_widget *widget, const wk_pen *pen)
{
    (void)widget;
    (void)pen;
}

/* The pixels of a disabled widget take input for what is around it. */
static uint16_t element_for_input(const wk_widget *widget)
{
    uint16_t element = widget->element;
    for (; widget->parent; widget = widget->parent) {
        if (widget->disabled)
            element = widget->parent->element;
    }
    return element;
}

/* Returns false if the widget, and so all that is in it, lies outside the pen's clip. */
static bool paint_widget(wk_widget *widget, const wk_pen *window_pen)
{
    wk_pen pen;
    wk_copy_pen(&pen, window_pen, widget->visible, true);
    if (pen.clip.width <= 0)
        return false;
    pen.index = element_for_input(widget);
    if (widget->kind->paint)
        widget->kind->paint(widget, &pen);
    return true;
}

static void paint_focus(wk_widget *widget, const wk_pen *window_pen)
{
    if (!widget->form->shows_focus || !wk_is_focused(widget))
        return;
    wk_pen pen;
    wk_copy_pen(&pen, window_pen, widget->visible, false);
    if (widget->kind->paint_focus)
        widget->kind->paint_focus(widget, &pen);
    else
        wk_draw_focus_ring(widget, &pen, wk_theme_of(widget)->colors.accent);
}

void wk_paint_widgets(wk_form *form, const wk_pen *pen)
{
    for (wk_widget *widget = &form->content;;) {
        if (paint_widget(widget, pen) && widget->first) {
            widget = widget->first;
            continue;
        }
        /* The ring goes over the widget's children, so it is drawn on the way back up. */
        paint_focus(widget, pen);
        while (!widget->next) {
            widget = widget->parent;
            if (!widget)
                return;
            paint_focus(widget, pen);
        }
        widget = widget->next;
    }
}
