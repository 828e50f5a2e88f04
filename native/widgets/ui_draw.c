/* Drawing the theme's boxes, which are the backgrounds of widgets. */
#include "ui_private.h"

void wk_copy_pen(wk_pen *to, const wk_pen *from, wk_rect within, bool takes_input)
{
    to->picture = from->picture;
    to->stencil = takes_input ? from->stencil : NULL;
    to->index = from->index;
    wk_set_rect(&to->clip, wk_clip(within, from->clip));
}

void wk_claim(const wk_pen *pen, wk_rect area)
{
    if (pen->stencil)
        wk_fill(pen->stencil, wk_clip(area, pen->clip), pen->index);
}

static void draw_stroke(const wk_pen *box_pen, wk_rect box, const wk_stroke *stroke)
{
    wk_rect area = wk_locate(&stroke->place, box);
    wk_pen pen;
    wk_copy_pen(&pen, box_pen, area, stroke->takes_input);
    if (pen.clip.width <= 0)
        return;
    if (stroke->thickness) {
        wk_ring(&pen, area, stroke->radius, stroke->thickness, stroke->color);
        return;
    }
    if (stroke->color >= WK_SOLID(0))
        wk_fill(pen.picture, pen.clip, stroke->color);
    else
        wk_blend_color(pen.picture, pen.clip, stroke->color);
    wk_claim(&pen, area);
}

void wk_draw_look(const wk_pen *pen, wk_rect area, const wk_box_look *look)
{
    for (uint32_t i = 0; i < look->stroke_count; i++)
        draw_stroke(pen, area, &look->strokes[i]);
    const wk_slices *picture = look->picture;
    if (picture)
        wk_blend_stretched(pen->picture, pen->clip, area, &picture->image, picture->middle);
    if (look->input && pen->stencil) {
        wk_box box = wk_place(area, 0, 0, wk_part(pen->stencil, &pen->clip));
        wk_stamp_slices(pen->stencil, box, area, look->input, pen->index);
    }
}

uint32_t wk_draw_box(const wk_widget *widget, const wk_pen *pen, wk_rect area, wk_box_kind kind,
                     uint32_t state)
{
    const wk_widget_theme *theme = wk_look_of(widget);
    const wk_box_look *look = &theme->looks[theme->look_of[kind][state % WK_BOX_STATES]];
    wk_draw_look(pen, area, look);
    return look->text_color;
}

/* Fills a widget's area with a box that takes no input. */
void wk_draw_background(const wk_widget *widget, const wk_pen *pen, wk_box_kind kind,
                        uint32_t state)
{
    wk_pen without_input;
    wk_copy_pen(&without_input, pen, widget->area, false);
    wk_draw_box(widget, &without_input, widget->area, kind, state);
}

void wk_draw_focus_ring(const wk_widget *widget, const wk_pen *pen, uint32_t color)
{
    enum { THICKNESS = 2 };
    int32_t radius = wk_max(wk_look_of(widget)->control_radius, THICKNESS);
    wk_ring(pen, widget->area, radius, THICKNESS, color);
}
