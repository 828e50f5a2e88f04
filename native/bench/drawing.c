/* One shape by the kernel or by cairo, and a scroll by the kernel or by memmove. */
#include <cairo.h>
#include <math.h>
#include <string.h>

#include "wk.h"

typedef enum kind { LINE, POLYGON, CIRCLE } kind;

typedef struct shape {
    kind kind;
    uint32_t color;
    int32_t size; /* a line's width or a circle's radius, in pixels */
    uint32_t count;
    const wk_point *points;
} shape;

void shapes_by_kernel(const wk_surface *to, const shape *s, int32_t times)
{
    static wk_workspace workspace;
    wk_pen pen = {.picture = to, .clip = {0, 0, to->width, to->height}};
    for (int32_t i = 0; i < times; i++) {
        if (s->kind == LINE)
            wk_line(&pen, s->points, s->count, s->size * WK_FINE, s->color, &workspace);
        else if (s->kind == POLYGON)
            wk_polygon(&pen, s->points, s->count, s->color, &workspace);
        else
            wk_circle(&pen, s->points->x / WK_FINE, s->points->y / WK_FINE, s->size, s->color);
    }
}

cairo_t *open_cairo(const wk_surface *to, const shape *s)
{
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        to->pixels, CAIRO_FORMAT_ARGB32, to->width, to->height, to->pitch);
    cairo_t *context = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_set_source_rgb(context, (s->color >> 16 & 255) / 255.0, (s->color >> 8 & 255) / 255.0,
                         (s->color & 255) / 255.0);
    cairo_set_line_width(context, s->size);
    cairo_set_line_cap(context, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND);
    cairo_set_fill_rule(context, CAIRO_FILL_RULE_EVEN_ODD);
    return context;
}

void shapes_by_cairo(cairo_t *context, const shape *s, int32_t times)
{
    const double fine = WK_FINE;
    for (int32_t i = 0; i < times; i++) {
        if (s->kind == CIRCLE) {
            cairo_arc(context, s->points->x / fine, s->points->y / fine, s->size, 0, 2 * M_PI);
        } else {
            for (uint32_t n = 0; n < s->count; n++)
                cairo_line_to(context, s->points[n].x / fine, s->points[n].y / fine);
        }
        (s->kind == LINE ? cairo_stroke : cairo_fill)(context);
    }
}

void scrolls_by_kernel(const wk_surface *to, int32_t dx, int32_t dy, int32_t times)
{
    for (int32_t i = 0; i < times; i++)
        wk_scroll(to, (wk_rect){0, 0, to->width, to->height}, dx, dy);
}

/* One call moves everything, which only works for the whole width of a surface. */
void scrolls_by_memmove(const wk_surface *to, int32_t dx, int32_t dy, int32_t times)
{
    ptrdiff_t shift = (ptrdiff_t)dy * to->pitch + 4 * dx;
    uint8_t *start = to->pixels;
    size_t size = (size_t)to->pitch * to->height - (shift < 0 ? -shift : shift);
    for (int32_t i = 0; i < times; i++)
        memmove(shift < 0 ? start : start + shift, shift < 0 ? start - shift : start, size);
}
