/* Widgets that show a picture: a plain one, an icon, and the drawing of an element of Python's. */
#include "ui_private.h"

/* ---- A picture, in the middle of its area ---- */

static void measure_picture(wk_widget *widget)
{
    const wk_surface *picture = ((wk_picture *)widget)->picture;
    widget->natural_width = picture->width;
    widget->natural_height = picture->height;
}

static void paint_picture(wk_widget *widget, const wk_pen *pen)
{
    const wk_surface *picture = ((wk_picture *)widget)->picture;
    const wk_rect *area = &widget->area;
    int32_t x = area->x + ((area->width - picture->width) >> 1);
    int32_t y = area->y + ((area->height - picture->height) >> 1);
    wk_blend(pen->picture, pen->clip, picture, x, y);
    wk_claim(pen, (wk_rect){x, y, picture->width, picture->height});
}

void wk_add_picture(wk_widget *parent, wk_picture *picture, const wk_surface *pixels)
{
    static const wk_widget_kind kind = {.paint = paint_picture, .measure = measure_picture};
    wk_add_widget(parent, &picture->widget, &kind);
    picture->picture = pixels;
}

/* ---- An icon ---- */

enum { GAP = 4, MIN_ICON_WIDTH = 76 };
enum { HOVERED_OPACITY = 64, FOCUSED_OPACITY = 115 }; /* of the highlight */

static void measure_icon(wk_widget *widget)
{
    const wk_surface *picture = ((wk_picture *)widget)->picture;
    widget->natural_width = wk_max(picture->width + 2 * GAP, MIN_ICON_WIDTH);
    widget->natural_height = picture->height + wk_theme_of(widget)->font->height + 3 * GAP;
}

static void paint_icon(wk_widget *widget, const wk_pen *pen)
{
    const wk_picture *icon = (wk_picture *)widget;
    const wk_theme *theme = wk_theme_of(widget);
    const wk_rect *area = &widget->area;
    uint32_t state = wk_widget_state(widget);
    wk_claim(pen, *area);
    if (state & (WK_IS_HOVERED | WK_IS_FOCUSED)) {
        uint8_t opacity = state & WK_IS_FOCUSED ? FOCUSED_OPACITY : HOVERED_OPACITY;
        wk_rounded_box(pen, *area, wk_look_of(widget)->control_radius,
                       wk_color(theme->colors.selection, opacity));
    }
    int32_t x = area->x + ((area->width - icon->picture->width) >> 1);
    wk_blend(pen->picture, pen->clip, icon->picture, x, area->y + GAP);
    int32_t y = area->y + icon->picture->height + 2 * GAP;
    wk_rect under = {area->x + 2, y, area->width - 4, theme->font->height};
    uint32_t ink = state & WK_IS_DISABLED ? theme->colors.text_muted : icon->color;
    wk_draw_label(pen, theme->font, under, WK_ALIGN_CENTER, widget->text, ink);
}

/* One click only selects it. */
static bool handle_icon(wk_widget *widget, const wk_event *event)
{
    if (event->kind == WK_DOUBLE_CLICK && event->button == WK_LEFT)
        wk_act(widget->action, widget);
    return event->kind == WK_CLICK || wk_handle_press(widget, event, widget->action);
}

void wk_add_icon(wk_widget *parent, wk_picture *icon, const char *text, const wk_surface *pixels,
                 wk_action *action)
{
    static const wk_widget_kind kind = {
        .paint = paint_icon,
        .handle = handle_icon,
        .measure = measure_icon,
        .paint_focus = wk_paint_nothing, /* Its highlight shows the focus. */
        .focusable = true,
        .focus_on_press = true,
        .shows_mouse = true,
    };
    const wk_colors *colors = &wk_theme_of(parent)->colors;
    wk_add_widget(parent, &icon->widget, &kind);
    icon->widget.text = text;
    icon->widget.action = action;
    icon->picture = pixels;
    icon->color = parent->form->window.role == WK_DESKTOP ? colors->on_accent : colors->text;
}

/* ---- A drawing ---- */

static void paint_drawing(wk_widget *widget, const wk_pen *pen)
{
    const wk_box_look *look = ((wk_drawing *)widget)->look;
    if (look)
        wk_draw_look(pen, widget->area, look);
}

static bool handle_drawing(wk_widget *widget, const wk_event *event)
{
    return widget->action && wk_handle_press(widget, event, widget->action);
}

void wk_add_drawing(wk_widget *parent, wk_drawing *drawing, const wk_box_look *look,
                    int32_t natural_width, int32_t natural_height)
{
    static const wk_widget_kind kind = {.paint = paint_drawing, .handle = handle_drawing};
    wk_add_widget(parent, &drawing->widget, &kind);
    drawing->look = look;
    drawing->widget.natural_width = natural_width;
    drawing->widget.natural_height = natural_height;
}
