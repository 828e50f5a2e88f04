/* Shapes. Each is first drawn whole on a mask. Through any clip and on any surface, it must then be
 * just that coverage. How near the coverage is to the true shape is tested from Python. */
#include "trial.h"

#define MAX_POINTS 8

typedef enum kind { ROUNDED_BOX, RING, CIRCLE, LINE, POLYGON } kind;

typedef struct shape {
    kind what;
    wk_rect area;
    int32_t radius, thickness;
    wk_point *points;
    uint32_t count;
} shape;

static void draw(const shape *s, const wk_pen *pen, uint32_t color, wk_workspace *workspace)
{
    if (s->what == ROUNDED_BOX)
        wk_rounded_box(pen, s->area, s->radius, color);
    else if (s->what == RING)
        wk_ring(pen, s->area, s->radius, s->thickness, color);
    else if (s->what == CIRCLE)
        wk_circle(pen, s->area.x, s->area.y, s->radius, color);
    else if (s->what == LINE)
        wk_line(pen, s->points, s->count, s->thickness, color, workspace);
    else
        wk_polygon(pen, s->points, s->count, color, workspace);
}

static int32_t any_fine(int32_t size)
{
    return one_in(3) ? between(-2, 2 * size + 2) * (WK_FINE / 2) : any_coordinate(size * WK_FINE);
}

static shape any_shape(int32_t width, int32_t height)
{
    shape s = {.what = (kind)below(POLYGON + 1)};
    s.area = any_rect(width, height);
    s.radius = any_coordinate(one_in(2) ? width : height);
    s.thickness = any_coordinate(s.what == LINE ? 12 * WK_FINE : 12);
    s.count = below(MAX_POINTS + 1);
    s.points = (wk_point *)allocate(s.count * sizeof(wk_point), true);
    for (uint32_t i = 0; i < s.count; i++) {
        s.points[i].x = i && one_in(6) ? s.points[i - 1].x : any_fine(width);
        s.points[i].y = i && one_in(6) ? s.points[i - 1].y : any_fine(height);
    }
    if (s.count == 4 && one_in(2)) {
        /* An upright rectangle. */
        s.points[1] = (wk_point){s.points[2].x, s.points[0].y};
        s.points[3] = (wk_point){s.points[0].x, s.points[2].y};
    }
    return s;
}

void try_shapes(void)
{
    /* Every call shares one workspace, so one that left it dirty would spoil the next. */
    static wk_workspace workspace;
    int32_t proportions = (int32_t)below(4); /* Some are wider or higher than a tile. */
    int32_t width = between(0, proportions == 0 ? 600 : 40);
    int32_t height = between(0, proportions == 1 ? 300 : 20);
    wk_surface mask = any_surface(WK_MASK, width, height);
    wk_surface picture = any_surface(one_in(2) ? WK_ARGB : any_format(), width, height);
    wk_surface stencil = any_surface(WK_INDEX, width, height);
    wk_surface expected = copy_of(&picture);
    wk_surface expected_stencil = copy_of(&stencil);

    for (int round = 0; round < 8; round++) {
        shape s = any_shape(width, height);
        EACH_PIXEL(&mask, x, y)
            set(&mask, x, y, 0);
        draw(&s, &(wk_pen){.picture = &mask, .clip = whole(&mask)}, 0xFFFFFFFF, &workspace);

        wk_pen pen = {.picture = &picture, .clip = any_rect(width, height)};
        pen.stencil = one_in(4) ? NULL : &stencil;
        pen.index = (uint16_t)noise();
        uint32_t color = any_color();
        EACH_PIXEL(&mask, x, y) {
            if (!inside(pen.clip, x, y) || !inks(picture.format, color))
                continue;
            ink_pixel(&expected, x, y, color, get(&mask, x, y));
            if (pen.stencil && get(&mask, x, y) >= WK_INSIDE)
                set(&expected_stencil, x, y, pen.index);
        }
        draw(&s, &pen, color, &workspace);
        CHECK(same(&picture, &expected));
        CHECK(same(&stencil, &expected_stencil));
    }

    /* A workspace that was not zeroed may give wrong pixels, but only within the surface. */
    if (one_in(8)) {
        wk_workspace *dirty = (wk_workspace *)any_bytes(sizeof *dirty);
        shape s = any_shape(width, height);
        draw(&s, &(wk_pen){.picture = &mask, .clip = whole(&mask)}, 0xFFFFFFFF, dirty);
    }
}
