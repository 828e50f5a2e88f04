/* Triangles: cut into upright strips one vector wide, whose pixels are tested against each edge. */
#include "wk_private.h"

#define STRIP_HEIGHT 16      /* with WK_MAX_REACH, keeps an edge within 32 bits along a strip */
#define SMALL_SIZE 32        /* a triangle narrower and lower than this needs no such care */
#define SMALL_AREA (1 << 16) /* a 32-bit division by less than this is precise enough */
#define HALF (WK_SUBPIXELS / 2)
#define LANES (WK_LANES > 1 ? 4 : 1) /* most of a wider vector would miss a small triangle */
#if WK_LANES > 1
typedef uint32_t vector __attribute__((vector_size(16)));
typedef int32_t signs __attribute__((vector_size(16)));
typedef uint16_t indices __attribute__((vector_size(8)));
#define NARROW(lanes) __builtin_convertvector(lanes, indices)
#define COLUMNS ((vector){0, 1, 2, 3})
#else
typedef uint32_t vector;
typedef int32_t signs;
typedef uint16_t indices;
#define NARROW(lanes) (indices)(lanes)
#define COLUMNS 0u
#endif

/* Cases that get a copy of the code each. ALONE: the clip is narrower than a vector. */
enum { SMOOTH = 1, SMALL = 2, ALONE = 4 };
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define COPIED WK_INLINE
#else
#define COPIED static __attribute__((noinline))
#endif

typedef struct { wk_rows picture, depth, stencil; wk_box clip; uint16_t index; } target;
/* Twice the area between an edge and the first pixel's centre, and its change by the subpixel. */
typedef struct { int64_t at; int32_t across, down; } edge;
/* A value that is linear on the screen. Its sums wrap, but come out right inside the triangle. */
typedef struct { uint32_t at, across, down; } plane;
/* The plane of a corner's part in each pixel, with 32 bits after the point. */
typedef struct { uint64_t at, across, down; } share;
typedef struct { wk_box box; edge a, b, c; plane z, red, green, blue; uint32_t color; } triangle;

/* A 64-bit `/` is a library call on some machines. */
static uint64_t divide(uint64_t number, uint64_t by)
{
    uint64_t quotient = 0, bit = 1;
    for (; by <= number >> 1; by <<= 1) bit <<= 1;
    for (; bit; bit >>= 1, by >>= 1)
        if (number >= by) number -= by, quotient |= bit;
    return quotient;
}

COPIED edge edge_of(const wk_vertex *from, const wk_vertex *to, wk_box box)
{
    int32_t across = to->y - from->y, down = from->x - to->x;
    int32_t x = box.left * WK_SUBPIXELS + HALF, y = box.top * WK_SUBPIXELS + HALF;
    return (edge){(int64_t)across * (x - from->x) + (int64_t)down * (y - from->y), across, down};
}

/* An edge's value at a pixel: negative outside it, and on it unless it is a top or left edge. */
COPIED int32_t side_of(const edge *e, int32_t x, int32_t y, int how)
{
    bool top_left = 2 * e->across + (e->down > 0) > 0;
    int64_t at = ((e->at - !top_left) >> 4) + (int64_t)e->across * x + (int64_t)e->down * y;
    return how & SMALL ? (int32_t)at : wk_clamp(at, -(1 << 30), 1 << 30);
}

/* The share of the corner that faces an edge. `unit` is 2^(32 + fine) divided by the whole area. */
COPIED share share_of(const edge *e, uint64_t unit, int fine)
{
#define PART(n) (uint64_t)((n) >> fine) * unit + (((uint64_t)(n) & ~(~0u << fine)) * unit >> fine)
    return (share){PART(e->at), PART(e->across * WK_SUBPIXELS), PART(e->down * WK_SUBPIXELS)};
}

COPIED plane plane_of(int64_t a, int64_t b, int64_t c, const share *of_b, const share *of_c)
{
    uint64_t to_b = (uint64_t)(b - a), to_c = (uint64_t)(c - a);
#define RISE(n) (uint32_t)((to_b * of_b->n + to_c * of_c->n + (1u << 31)) >> 32)
    return (plane){(uint32_t)a + RISE(at), RISE(across), RISE(down)};
}

/* Narrows a strip's rows to those that an edge leaves it. False if that is none. */
COPIED bool trim(const edge *e, int32_t at, int32_t *first, int32_t *end)
{
    int32_t upper = at + wk_max(e->across, 0) * (LANES - 1);
    int32_t lower = upper + e->down * (STRIP_HEIGHT - 1);
    if (upper < 0 && lower < 0) return false;
    if (upper < 0) *first = wk_max(*first, ~upper / e->down + 1);
    *end = wk_min(*end, lower < 0 ? upper / -e->down + 1 : STRIP_HEIGHT);
    return true;
}

#define TRIM(e) trim(&e, side_of(&e, x, y, how), &first, &rows)
#define SPREAD(at, p) ((uint32_t)(at) + (uint32_t)p.across * COLUMNS)
#define START(p) SPREAD(p.at + p.across * (uint32_t)x + p.down * (uint32_t)y, p)
#define SIDE(e) SPREAD(side_of(&e, x, y, how), e)
#define SPLAT(value) ((vector){0} + (value))
#define PIXEL(rows, bytes) (to->rows.first + top * to->rows.pitch + bytes * left)
#define PUT(type, to, new, keep) WK_AT(type, to) = (WK_AT(type, to) & (keep)) | ((new) & ~(keep))

/* False if the strip is wholly outside an edge. */
COPIED bool fill_strip(const target *to, const triangle *t, int32_t left, int32_t top, int how)
{
    int32_t x = left - t->box.left, y = top - t->box.top, first = 0, rows = t->box.bottom - top;
    if (!(how & SMALL) && !(TRIM(t->a) && TRIM(t->b) && TRIM(t->c))) return false;
    if (first >= rows) return true;
    top += first, y += first, rows -= first;
    vector a = SIDE(t->a), b = SIDE(t->b), c = SIDE(t->c);
    vector z = START(t->z), red = START(t->red), green = START(t->green), blue = START(t->blue);
    uint8_t *picture = PIXEL(picture, 4), *depth = PIXEL(depth, 4), *stencil = PIXEL(stencil, 2);
    for (; rows; rows--) {
        vector old = how & ALONE ? SPLAT(WK_AT(uint32_t, depth)) : WK_AT(vector, depth);
        vector keep = (vector)((signs)(a | b | c | (z - old)) >> 31);
        vector color = how & SMOOTH ? red >> 24 << 16 | green >> 24 << 8 | blue >> 24 | 0xFF000000
                                    : SPLAT(t->color);
        if (!(how & ALONE)) {
            PUT(vector, depth, z, keep), PUT(vector, picture, color, keep);
            PUT(indices, stencil, NARROW(SPLAT(to->index)), NARROW(keep));
        } else if (!WK_AT(uint32_t, &keep)) {
            WK_AT(uint32_t, depth) = WK_AT(uint32_t, &z);
            WK_AT(uint32_t, picture) = WK_AT(uint32_t, &color);
            WK_AT(uint16_t, stencil) = to->index;
        }
        a += (uint32_t)t->a.down, b += (uint32_t)t->b.down, c += (uint32_t)t->c.down;
        z += t->z.down, red += t->red.down, green += t->green.down, blue += t->blue.down;
        picture += to->picture.pitch, depth += to->depth.pitch, stencil += to->stencil.pitch;
    }
    return true;
}

COPIED void fill(const target *to, const wk_vertex *v, const uint32_t *colors, int64_t area,
                 wk_box box, int how)
{
    triangle t; /* It starts from the box before that is clipped, so no clip changes a rounding. */
    t.box = box, t.color = colors[0] | 0xFF000000;
    t.a = edge_of(v + 1, v + 2, box), t.b = edge_of(v + 2, v, box), t.c = edge_of(v, v + 1, box);
    int fine = how & SMALL || area < SMALL_AREA ? 0 : 14;
    while (fine && fine < 31 && area >> fine > 3) fine++;
    uint64_t unit = fine ? divide(1ull << (32 + fine), (uint64_t)area) : ~0u / (uint32_t)area;
    share b = share_of(&t.b, unit, fine), c = share_of(&t.c, unit, fine);
#define LEVEL(n, shift) ((colors[n] >> shift << 24) + (1u << 23))
#define CHANNEL(shift) plane_of(LEVEL(0, shift), LEVEL(1, shift), LEVEL(2, shift), &b, &c)
    t.z = plane_of(v[0].nearness, v[1].nearness, v[2].nearness, &b, &c);
    t.red = CHANNEL(16), t.green = CHANNEL(8), t.blue = CHANNEL(0);
    t.box.bottom = wk_min(box.bottom, to->clip.bottom), box = wk_intersect(box, to->clip);
    int32_t width = how & ALONE ? 1 : LANES, top = box.top;
    do { /* The last strip overlaps the one before rather than leave the clip. */
        bool met = false;
        for (int32_t left = box.left; left < box.right; left += width) {
            if (fill_strip(to, &t, wk_min(left, to->clip.right - width), top, how)) met = true;
            else if (met) break;
        }
    } while (!(how & SMALL) && (top += STRIP_HEIGHT) < box.bottom);
}

#define FAR(at) ((uint32_t)(at) + WK_MAX_REACH >= 2u * WK_MAX_REACH)
#define TAME(at) wk_clamp(at, -WK_MAX_REACH, WK_MAX_REACH)
COPIED wk_vertex tamed(wk_vertex v)
{
    if (__builtin_expect(!(FAR(v.x) | FAR(v.y) | ((uint32_t)v.nearness > WK_NEAREST)), 1)) return v;
    return (wk_vertex){TAME(v.x), TAME(v.y), wk_clamp(v.nearness, 0, WK_NEAREST)};
}

#define OUTERMOST(which, axis) ((which(a.axis, which(b.axis, c.axis)) + HALF - 1) >> 4)
COPIED void fill_all(const target *to, const wk_mesh *mesh, int how)
{
    const wk_vertex *vertices = mesh->vertices;
    const uint32_t *corners = mesh->corners, *colors = mesh->colors;
    uint32_t count = mesh->vertex_count, triangles = mesh->triangle_count;
    for (uint32_t n = 0; n < triangles; n++, corners += 3) {
        uint32_t i = corners[0], j = corners[1], k = corners[2];
        if (i >= count || j >= count || k >= count) continue;
        wk_vertex a = tamed(vertices[i]), b = tamed(vertices[j]), c = tamed(vertices[k]), swap = b;
        int64_t area = (int64_t)(b.y - a.y) * (c.x - a.x) - (int64_t)(b.x - a.x) * (c.y - a.y);
        if (area <= 0 && !(area && mesh->two_sided)) continue;
        if (area < 0) b = c, c = swap, j = k, k = corners[1], area = -area;
        int32_t left = OUTERMOST(wk_min, x), top = OUTERMOST(wk_min, y);
        int32_t right = OUTERMOST(wk_max, x), bottom = OUTERMOST(wk_max, y);
        wk_box box = {wk_max(left, 0), wk_max(top, 0), right, bottom};
        if (wk_empty(wk_intersect(box, to->clip))) continue;
        if (!(how & SMOOTH)) i = j = k = n;
        wk_vertex v[3] = {a, b, c};
        uint32_t shades[3] = {colors[i], colors[j], colors[k]};
        bool small = ((right - left) | (bottom - top)) < SMALL_SIZE && area < SMALL_AREA;
        if (small && !(how & ALONE)) fill(to, v, shades, area, box, how | SMALL);
        else fill(to, v, shades, area, box, how);
    }
}

void wk_draw_mesh(const wk_surface *picture, const wk_surface *depth, const wk_surface *stencil,
                  wk_rect clip, const wk_mesh *mesh)
{
    if (picture->format != WK_ARGB || depth->format != WK_DEPTH || stencil->format != WK_INDEX)
        return;
    wk_box bounds = wk_intersect(wk_bounds(depth), wk_bounds(stencil));
    target to = {wk_rows_at(picture, 0, 0), wk_rows_at(depth, 0, 0), wk_rows_at(stencil, 0, 0),
                 wk_place(clip, 0, 0, wk_intersect(bounds, wk_bounds(picture))), mesh->index};
    if (to.clip.right - to.clip.left < LANES) fill_all(&to, mesh, ALONE | mesh->smooth);
    else if (mesh->smooth) fill_all(&to, mesh, SMOOTH);
    else fill_all(&to, mesh, 0);
}
