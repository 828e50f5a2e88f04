/* A knob on a track. */
#include "ui_private.h"

enum { KNOB = 8 };       /* its radius */
enum { END = KNOB + 3 }; /* from either end of the slider to the furthest that its middle goes */
enum { KEY_STEPS = 20 }; /* from one end to the other */

/* `value` * `times` / `over`, rounded. A half, or what is within a hair of one, goes to the even
 * number, as it does in Python. */
static uint32_t scaled(uint32_t value, uint32_t times, uint32_t over)
{
    uint64_t product = (uint64_t)value * times, whole = wk_divide(product, over);
    int64_t past_half = (int64_t)(2 * (product - whole * over)) - over;
    bool is_half = wk_abs(past_half) <= over >> 16;
    return (uint32_t)whole + (is_half ? whole & 1 : past_half > 0);
}

static uint32_t range_of(const wk_slider *slider)
{
    return (uint32_t)slider->maximum - (uint32_t)slider->minimum;
}

int32_t wk_slider_value(const wk_slider *slider)
{
    uint32_t above = scaled((uint32_t)slider->position, range_of(slider), WK_SLIDER_END);
    return (int32_t)((uint32_t)slider->minimum + above);
}

void wk_set_slider_value(wk_slider *slider, int32_t value)
{
    value = wk_clamp(value, slider->minimum, slider->maximum);
    uint32_t above = (uint32_t)value - (uint32_t)slider->minimum, range = range_of(slider);
    slider->position = range ? (int32_t)scaled(above, WK_SLIDER_END, range) : 0;
    wk_redraw(&slider->widget);
}

static void move_knob(wk_slider *slider, int64_t position)
{
    int32_t before = slider->position;
    slider->position = wk_clamp(position, 0, WK_SLIDER_END);
    if (slider->position == before)
        return;
    wk_redraw(&slider->widget);
    wk_act(slider->widget.action, &slider->widget);
}

static void step(wk_slider *slider, int64_t steps)
{
    move_knob(slider, slider->position + steps * (WK_SLIDER_END / KEY_STEPS));
}

static void follow_pointer(wk_slider *slider, int32_t x)
{
    const wk_rect *area = &slider->widget.area;
    int32_t length = wk_max(area->width - 2 * END, 1);
    int32_t along = wk_clamp((int64_t)x - area->x - END, 0, length);
    move_knob(slider, scaled((uint32_t)along, WK_SLIDER_END, (uint32_t)length));
}

static int32_t steps_for(uint8_t key)
{
    if (key == WK_KEY_HOME || key == WK_KEY_END)
        return key == WK_KEY_END ? KEY_STEPS : -KEY_STEPS;
    return (key == WK_KEY_RIGHT || key == WK_KEY_UP) - (key == WK_KEY_LEFT || key == WK_KEY_DOWN);
}

static bool handle(wk_widget *widget, const wk_event *event)
{
    wk_slider *slider = (wk_slider *)widget;
    switch (event->kind) {
    case WK_MOUSE_DOWN:
    case WK_MOUSE_MOVE:
        if (wk_has_mouse(widget) && widget->form->desktop->buttons & WK_LEFT)
            follow_pointer(slider, event->x);
        return true;
    case WK_WHEEL:
        step(slider, (int64_t)event->hwheel - event->wheel);
        return true;
    case WK_KEY_PRESS:
        if (!wk_is_focused(widget) || !steps_for(event->keyboard->key))
            return false;
        step(slider, steps_for(event->keyboard->key));
        return true;
    default:
        return false;
    }
}

static void measure(wk_widget *widget)
{
    widget->natural_width = 64;
    widget->natural_height = 2 * END;
}

static void paint(wk_widget *widget, const wk_pen *pen)
{
    const wk_rect *area = &widget->area;
    int32_t length = area->width - 2 * END;
    uint32_t position = (uint32_t)((wk_slider *)widget)->position;
    int32_t filled = (int32_t)scaled(position, (uint32_t)wk_abs(length), WK_SLIDER_END);
    filled = length < 0 ? -filled : filled;
    int32_t x = area->x + END, y = area->y + area->height / 2;
    uint32_t state = wk_widget_state(widget);
    wk_claim(pen, *area);
    wk_draw_box(widget, pen, (wk_rect){x - 2, y - 2, length + 4, 4}, WK_BOX_TRACK, state);
    wk_draw_box(widget, pen, (wk_rect){x - 2, y - 2, filled + 4, 4}, WK_BOX_TRACK,
                state | WK_IS_SELECTED);
    wk_draw_box(widget, pen, (wk_rect){x + filled - KNOB, y - KNOB, 2 * KNOB, 2 * KNOB},
                WK_BOX_KNOB, state);
}

void wk_add_slider(wk_widget *parent, wk_slider *slider, int32_t minimum, int32_t maximum,
                   wk_action *on_change)
{
    static const wk_widget_kind kind = {
        .paint = paint,
        .handle = handle,
        .measure = measure,
        .focusable = true,
        .focus_on_press = true,
        .shows_mouse = true,
    };
    wk_add_widget(parent, &slider->widget, &kind);
    slider->widget.action = on_change;
    slider->minimum = minimum;
    slider->maximum = wk_max(minimum, maximum);
}
