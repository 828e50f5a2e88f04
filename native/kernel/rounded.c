/* Rounded boxes, rings and circles. A circle is a box that is all corners, and a ring is a box less
 * a smaller one, its hole.
 *
 * All four corners are alike, so a pixel is known by its depths: u is how many pixels it lies from
 * the nearer side, and v from the top or the bottom. The shape is drawn in bands of rows, and from
 * each side inward a band has up to three spans:
 *
 *          u = 0
 *          |      ..:::###############::::.            . and : are smoothed, pixel by pixel
 *          |   ..:::##############::::.                # is filled
 *          | .:::#############::::.     the hole
 *            \_______/\_______/\_______/
 *            outer edge  solid  inner edge
 *
 * Lengths are in half pixels here, which makes the centres of pixels whole numbers. */
#include "wk_pen.h"

#define BAND_HEIGHT 8
#define CHUNK 16 /* columns that are smoothed at a time */

typedef struct corner {
    uint32_t radius; /* 1 makes a square corner */
    uint64_t scale;  /* 255 / the `ramp` of coverage_at, times 2^40 */
} corner;

typedef struct shape {
    wk_ink ink;
    wk_rect area;
    corner outer, inner;
    int32_t thickness;   /* the depth of the hole, which is INT32_MAX if there is none */
    int32_t top, bottom; /* the band being drawn, counted from the top of the area */
} shape;

static void set_corner(corner *arc, uint32_t radius)
{
    arc->radius = radius ? radius : 1;
    arc->scale = wk_divide(255ull << 38, arc->radius);
}

/* The square of how far a pixel at some depth lies beyond the corner's centre, along one axis. */
WK_HOT int64_t beyond(const corner *arc, int32_t depth)
{
    int32_t distance = wk_max((int32_t)arc->radius - 2 * depth - 1, 0);
    return (int64_t)distance * distance;
}

/* Coverage falls from 255 to 0 as a pixel's distance goes from radius - 1 to radius + 1. Over so
 * short a way, the square of the distance does as well, and it needs no root. `inside` is how far
 * that square is below (radius + 1)^2. */
WK_INLINE uint32_t coverage_at(const corner *arc, int64_t inside)
{
    int64_t ramp = 4 * (int64_t)arc->radius; /* (radius + 1)^2 - (radius - 1)^2 */
    inside = inside < 0 ? 0 : inside;
    inside = inside > ramp ? ramp : inside;
    return (uint32_t)(((uint64_t)inside * arc->scale + (1ull << 39)) >> 40);
}

/* At depth v, the least u whose pixel is within `reach` of the corner's centre. */
WK_HOT int32_t depth_within(const corner *arc, uint32_t reach, int32_t v)
{
    uint32_t across = wk_root((uint64_t)reach * reach - (uint64_t)beyond(arc, v), reach);
    return across < arc->radius ? (int32_t)((arc->radius - across) / 2) : 0;
}

WK_INLINE int32_t depth_in(int32_t size, int32_t at)
{
    return wk_min(at, size - 1 - at);
}

/* Works out how much of each pixel is covered by the shape's outer box, or takes away its hole.
 * It is not inlined, so that its stack is free again when the pixels are drawn. */
__attribute__((noinline)) static void cover(uint8_t coverage[][CHUNK], const shape *s,
                                            const wk_box *box, bool hole)
{
    const corner *given = hole ? &s->inner : &s->outer;
    corner arc = {given->radius, given->scale};
    int32_t inset = hole ? s->thickness : 0;
    int32_t rows = box->bottom - box->top;
    int64_t limit = (int64_t)((uint64_t)(arc.radius + 1) * (arc.radius + 1));
    int64_t inside[BAND_HEIGHT]; /* for each row, before the distance across is counted */
    WK_PLAIN_LOOP
    for (int32_t y = 0; y < rows; y++) {
        int32_t v = depth_in(s->area.height, box->top + y - s->area.y) - inset;
        inside[y] = v < 0 ? 0 : limit - beyond(&arc, v);
    }
    int32_t columns = box->right - box->left;
    int32_t first = box->left - s->area.x;
    int32_t width = s->area.width;
    for (int32_t x = 0; x < columns; x++) {
        int32_t u = depth_in(width, first + x) - inset;
        if (u < 0)
            continue;
        int64_t across = beyond(&arc, u);
        WK_PLAIN_LOOP
        for (int32_t y = 0; y < rows; y++) {
            uint32_t level = coverage_at(&arc, inside[y] - across);
            coverage[y][x] = (uint8_t)(hole ? coverage[y][x] - level : level);
        }
    }
}

static void smooth(const shape *s, const wk_box *box)
{
    uint8_t coverage[BAND_HEIGHT][CHUNK];
    cover(coverage, s, box, false);
    if (s->thickness != INT32_MAX)
        cover(coverage, s, box, true);
    wk_ink_box(&s->ink, box, coverage[0], CHUNK);
}

/* Draws some columns of the band, counted from the left of the area. */
static void draw_columns(const shape *s, int32_t left, int32_t right, bool solid)
{
    wk_rect part = {left, s->top, right - left, s->bottom - s->top};
    wk_box box = wk_place(part, s->area.x, s->area.y, s->ink.clip);
    if (wk_empty(box))
        return;
    if (solid) {
        wk_ink_box(&s->ink, &box, NULL, 0);
        return;
    }
    for (int32_t end = box.right; box.left < end; box.left = box.right) {
        box.right = wk_min(box.left + CHUNK, end);
        smooth(s, &box);
    }
}

/* Draws the band from one depth to another, on both sides. */
static void draw_span(const shape *s, int32_t from, int32_t to, bool solid)
{
    int32_t width = s->area.width;
    if (from >= to)
        return;
    if (to >= width - width / 2) {
        /* The two sides meet in the middle. */
        draw_columns(s, from, width - wk_min(from, width), solid);
    } else {
        draw_columns(s, from, to, solid);
        draw_columns(s, width - to, width - from, solid);
    }
}

static void draw_band(const shape *s)
{
    int32_t height = s->area.height;
    int32_t least_v = wk_min(s->top, height - s->bottom);
    int32_t most_v = wk_min(wk_min(s->bottom - 1, height - 1 - s->top), height / 2);
    int32_t edge = depth_within(&s->outer, s->outer.radius + 1, most_v);
    int32_t solid = depth_within(&s->outer, s->outer.radius - 1, least_v);
    int32_t inner_edge = INT32_MAX;
    int32_t hole = INT32_MAX;
    int32_t depth = s->thickness;
    if (least_v >= depth) {
        inner_edge = depth + depth_within(&s->inner, s->inner.radius + 1, most_v - depth);
        hole = depth + depth_within(&s->inner, s->inner.radius - 1, least_v - depth);
    }
    /* In a thin ring the two edges run into each other. */
    solid = wk_min(solid, inner_edge);
    draw_span(s, edge, solid, false);
    draw_span(s, solid, inner_edge, true);
    draw_span(s, inner_edge, hole, false);
}

/* Rows between the corners are all alike, and make one band. No band crosses the top or the bottom
 * of the hole. */
static int32_t band_end(const shape *s)
{
    int32_t height = s->area.height;
    int32_t curved = (int32_t)(s->outer.radius / 2);
    int32_t end = s->top + wk_min(BAND_HEIGHT, height - s->top);
    if (s->thickness != INT32_MAX) {
        curved = wk_max(curved, s->thickness);
        if (s->top < s->thickness)
            end = wk_min(end, s->thickness);
        else if (s->top < height - s->thickness)
            end = wk_min(end, height - s->thickness);
    }
    return depth_in(height, s->top) >= curved ? height - curved : end;
}

void wk_ring(const wk_pen *pen, wk_rect area, int32_t radius, int32_t thickness, uint32_t color)
{
    shape s;
    if (thickness <= 0 || !wk_dip(&s.ink, pen, color))
        return;
    wk_box box = wk_place(area, 0, 0, s.ink.clip);
    if (wk_empty(box))
        return;
    s.area = (wk_rect){area.x, area.y, area.width, area.height};

    uint32_t side = (uint32_t)wk_min(area.width, area.height);
    uint32_t halves = 2 * (uint32_t)wk_max(radius, 0);
    uint32_t border = 2 * (uint32_t)thickness;
    halves = halves < side ? halves : side;
    set_corner(&s.outer, halves);
    set_corner(&s.inner, halves > border ? halves - border : 0);
    s.thickness = border < side ? thickness : INT32_MAX;

    for (s.top = box.top - area.y; s.top < box.bottom - area.y; s.top = s.bottom) {
        s.bottom = band_end(&s);
        draw_band(&s);
    }
}

void wk_rounded_box(const wk_pen *pen, wk_rect area, int32_t radius, uint32_t color)
{
    wk_ring(pen, area, radius, INT32_MAX, color);
}

void wk_circle(const wk_pen *pen, int32_t x, int32_t y, int32_t radius, uint32_t color)
{
    /* These limits keep the box within 32 bits. A circle beyond them lies off every surface. */
    radius = wk_clamp(radius, 0, 1 << 29);
    x = wk_clamp(x, -(1 << 30), 1 << 30);
    y = wk_clamp(y, -(1 << 30), 1 << 30);
    wk_ring(pen, (wk_rect){x - radius, y - radius, 2 * radius, 2 * radius}, radius, INT32_MAX,
            color);
}
