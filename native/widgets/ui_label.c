/* A text, on one line or wrapped. It lies a pixel in from the sides, which some glyphs overhang. */
#include "ui_private.h"

enum { WRAPPED_WIDTH = 120 }; /* the most that a label which wraps asks of a row */

/* Until it has been placed, a label that wraps is as wide as it likes. */
static int32_t room_of(const wk_label *label)
{
    return label->widget.area.width ? label->widget.area.width - 2 : INT32_MAX;
}

static int32_t count_lines(const wk_label *label)
{
    const char *text = label->widget.text;
    int32_t count = 0;
    for (size_t left = wk_length(text), next; label->wraps && left; count++) {
        wk_wrap_line(label->font, text, left, room_of(label), &next);
        text += next;
        left -= next;
    }
    return wk_max(count, 1);
}

static void measure(wk_widget *widget)
{
    const wk_label *label = (wk_label *)widget;
    int32_t width = widget->stretch ? 0 : wk_width_of(label->font, widget->text) + 2;
    widget->natural_width = label->wraps ? wk_min(width, WRAPPED_WIDTH) : width;
    widget->natural_height = count_lines(label) * label->font->height;
}

static void arrange(wk_widget *widget)
{
    const wk_label *label = (wk_label *)widget;
    if (label->wraps && count_lines(label) * label->font->height != widget->natural_height)
        wk_size_changed(widget);
}

static void paint(wk_widget *widget, const wk_pen *pen)
{
    const wk_label *label = (wk_label *)widget;
    const wk_font *font = label->font;
    uint32_t ink = wk_is_usable(widget) ? label->color : wk_theme_of(widget)->colors.text_muted;
    wk_rect area = wk_inset(&widget->area, 1, 0);
    const char *text = widget->text;
    if (!label->wraps) {
        wk_claim(pen, wk_draw_line(pen, font, area, label->align, text, WK_UNTIL_NUL, ink));
        return;
    }
    area.y += wk_max(area.height - widget->natural_height, 0) / 2;
    area.height = font->height;
    for (size_t left = wk_length(text), next; left; area.y += font->height) {
        size_t length = wk_wrap_line(font, text, left, room_of(label), &next);
        wk_claim(pen, wk_draw_line(pen, font, area, label->align, text, length, ink));
        text += next;
        left -= next;
    }
}

void wk_add_label(wk_widget *parent, wk_label *label, const char *text)
{
    static const wk_widget_kind kind = {.paint = paint, .measure = measure, .arrange = arrange};
    wk_add_widget(parent, &label->widget, &kind);
    label->widget.text = text;
    label->font = wk_theme_of(parent)->font;
    label->color = wk_theme_of(parent)->colors.text;
}
