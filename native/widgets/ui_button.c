/* Pressing, and the two plain widgets that are pressed: a button and a checkbox. */
#include "ui_private.h"

bool wk_handle_press(wk_widget *widget, const wk_event *event, wk_action *press)
{
    const wk_keyboard *keyboard = event->keyboard;
    switch (event->kind) {
    case WK_CLICK:
        if (event->button == WK_LEFT)
            wk_act(press, widget);
        return true;
    case WK_KEY_PRESS:
        if (!wk_is_focused(widget) || !(wk_is_enter(keyboard) || keyboard->key == WK_KEY_SPACE))
            return false;
        if (!keyboard->repeat) /* Holding the key down presses only once. */
            wk_act(press, widget);
        return true;
    case WK_MOUSE_OVER:
    case WK_MOUSE_OUT:
    case WK_MOUSE_DOWN:
    case WK_MOUSE_UP:
    case WK_DOUBLE_CLICK:
        return true;
    default:
        return false;
    }
}

/* ---- A button ---- */

enum { BUTTON_PADDING = 12 };

static void press_button(wk_widget *widget)
{
    if (((wk_button *)widget)->closes)
        wk_close_action(widget);
    wk_act(widget->action, widget);
}

static bool handle_button(wk_widget *widget, const wk_event *event)
{
    if (event->kind != WK_PRESS_PRIMARY || !((wk_button *)widget)->primary)
        return wk_handle_press(widget, event, press_button);
    press_button(widget);
    return true;
}

static void measure_button(wk_widget *widget)
{
    const wk_font *font = ((wk_button *)widget)->font;
    widget->natural_width = wk_width_of(font, widget->text) + 2 * BUTTON_PADDING;
    widget->natural_height = wk_theme_of(widget)->control_height;
}

static void paint_button(wk_widget *widget, const wk_pen *pen)
{
    const wk_button *button = (wk_button *)widget;
    wk_box_kind kind = button->primary ? WK_BOX_PRIMARY : WK_BOX_BUTTON;
    uint32_t ink = wk_draw_box(widget, pen, widget->area, kind, wk_widget_state(widget));
    wk_rect area = wk_inset(&widget->area, 4, 0);
    wk_draw_label(pen, button->font, area, WK_ALIGN_CENTER, widget->text, ink);
}

/* The ring must show on either fill. */
static void paint_button_focus(wk_widget *widget, const wk_pen *pen)
{
    const wk_colors *colors = &wk_theme_of(widget)->colors;
    wk_draw_focus_ring(widget, pen, ((wk_button *)widget)->primary ? colors->text : colors->accent);
}

void wk_add_button(wk_widget *parent, wk_button *button, const char *text, wk_action *action)
{
    static const wk_widget_kind kind = {
        .paint = paint_button,
        .handle = handle_button,
        .measure = measure_button,
        .paint_focus = paint_button_focus,
        .focusable = true,
        .shows_mouse = true,
    };
    wk_add_widget(parent, &button->widget, &kind);
    button->widget.text = text;
    button->widget.action = action;
    button->font = wk_theme_of(parent)->font;
}

/* ---- A checkbox ---- */

enum { BOX = 18, MARGIN = 3, TEXT_START = MARGIN + BOX + 8 };

void wk_set_checked(wk_checkbox *checkbox, bool checked)
{
    checkbox->checked = checked;
    wk_redraw(&checkbox->widget);
}

static void toggle(wk_widget *widget)
{
    wk_checkbox *checkbox = (wk_checkbox *)widget;
    wk_set_checked(checkbox, !checkbox->checked);
    wk_act(widget->action, widget);
}

static bool handle_checkbox(wk_widget *widget, const wk_event *event)
{
    return wk_handle_press(widget, event, toggle);
}

static void measure_checkbox(wk_widget *widget)
{
    int32_t text_width = wk_width_of(wk_theme_of(widget)->font, widget->text);
    widget->natural_width = TEXT_START + text_width + 2 * MARGIN;
    widget->natural_height = BOX + 2 * MARGIN;
}

static void paint_checkbox(wk_widget *widget, const wk_pen *pen)
{
    const wk_theme *theme = wk_theme_of(widget);
    const wk_rect *area = &widget->area;
    bool checked = ((wk_checkbox *)widget)->checked;
    wk_claim(pen, (wk_rect){area->x, area->y, widget->natural_width, area->height});

    wk_rect box = {area->x + MARGIN, area->y + ((area->height - BOX) >> 1), BOX, BOX};
    uint32_t state = wk_widget_state(widget) | (checked ? WK_IS_SELECTED : 0);
    uint32_t ink = wk_draw_box(widget, pen, box, WK_BOX_CHECK, state);
    if (checked)
        wk_blend_mask(pen->picture, pen->clip, &wk_look_of(widget)->tick, box.x, box.y, ink);

    wk_rect beside = {area->x + TEXT_START, area->y, area->width - TEXT_START, area->height};
    ink = state & WK_IS_DISABLED ? theme->colors.text_muted : theme->colors.text;
    wk_draw_label(pen, theme->font, beside, WK_ALIGN_LEFT, widget->text, ink);
}

void wk_add_checkbox(wk_widget *parent, wk_checkbox *checkbox, const char *text,
                     wk_action *on_change)
{
    static const wk_widget_kind kind = {
        .paint = paint_checkbox,
        .handle = handle_checkbox,
        .measure = measure_checkbox,
        .focusable = true,
        .shows_mouse = true,
    };
    wk_add_widget(parent, &checkbox->widget, &kind);
    checkbox->widget.text = text;
    checkbox->widget.action = on_change;
}
