/* Triangles. Each is cut into upright strips one vector wide. Walking down a strip, a pixel is
 * drawn if it lies inside all three edges and is no further off than the one that is there. */
#include "wk_private.h"

#define STRIP_HEIGHT 16      /* with WK_MAX_REACH, keeps an edge within 32 bits along a strip */
#define SMALL_SIZE 32        /* a triangle narrower and lower than this needs no such care */
#define SMALL_AREA (1 << 16) /* a 32-bit division by less than this is precise enough */
#define SUBPIXEL_BITS 4
#define HALF (WK_SUBPIXELS / 2)

#if WK_LANES > 1
#define LANES 4 /* most of a wider vector would miss a small triangle */
typedef uint32_t vector __attribute__((vector_size(16)));
typedef int32_t signs __attribute__((vector_size(16)));
typedef uint16_t indices __attribute__((vector_size(8)));
#define NARROW(lanes) __builtin_convertvector(lanes, indices)
#define COLUMNS ((vector){0, 1, 2, 3})
#else
#define LANES 1
typedef uint32_t vector;
typedef int32_t signs;
typedef uint16_t indices;
#define NARROW(lanes) (indices)(lanes)
#define COLUMNS 0u
#endif
#define SPLAT(value) ((vector){0} + (value))

/* `how` is a constant made of these, and a build for speed has a copy of the code for each. */
enum {
    SMOOTH = 1,    /* colours are interpolated */
    SMALL = 2,     /* the triangle is below SMALL_SIZE and SMALL_AREA */
    UNVECTORED = 4 /* the clip is narrower than a vector, so pixels go one at a time */
};

typedef struct target {
    wk_rows picture, depth, stencil;
    wk_box clip;
    uint16_t index;
} target;

/* Twice the area between an edge and the first pixel's centre, and its change by the subpixel. */
typedef struct {
    int64_t at;
    int32_t across, down;
} edge;
/* A value that is linear on the screen. Its sums wrap, but come out right inside the triangle. */
typedef struct {
    uint32_t at, across, down;
} plane;
/* The plane of a corner's barycentric weight (its part in each pixel), with 32 bits after the
 * point. */
typedef struct {
    uint64_t at, across, down;
} weight;

typedef struct triangle {
    wk_box box;   /* its top left pixel is the first pixel of the edges and planes */
    edge a, b, c; /* each faces the corner of its name */
    plane nearness, red, green, blue;
    uint32_t flat_color;
} triangle;

/* ---- Setting a triangle up ---- */

WK_HOT edge edge_of(const wk_vertex *from, const wk_vertex *to, wk_box box)
{
    int32_t across = to->y - from->y;
    int32_t down = from->x - to->x;
    int32_t x = box.left * WK_SUBPIXELS + HALF;
    int32_t y = box.top * WK_SUBPIXELS + HALF;
    return (edge){(int64_t)across * (x - from->x) + (int64_t)down * (y - from->y), across, down};
}

/* area * unit >> fine, in two steps so that no bit is lost off the top. */
WK_HOT uint64_t part_of(int64_t area, uint64_t unit, int fine)
{
    return (uint64_t)(area >> fine) * unit + (((uint64_t)area & ~(~0u << fine)) * unit >> fine);
}

/* The weight of the corner that faces an edge. `unit` is 2^(32 + fine) / the whole area. */
WK_HOT weight weight_of(const edge *e, uint64_t unit, int fine)
{
    return (weight){part_of(e->at, unit, fine), part_of(e->across * WK_SUBPIXELS, unit, fine),
                    part_of(e->down * WK_SUBPIXELS, unit, fine)};
}

/* The plane through the values that the three corners have. */
WK_HOT plane plane_of(int64_t a, int64_t b, int64_t c, const weight *of_b, const weight *of_c)
{
    uint64_t to_b = (uint64_t)(b - a);
    uint64_t to_c = (uint64_t)(c - a);
#define RISE(field) (uint32_t)((to_b * of_b->field + to_c * of_c->field + (1u << 31)) >> 32)
    return (plane){(uint32_t)a + RISE(at), RISE(across), RISE(down)};
}

/* A channel's level is the top byte of its plane, which starts half a level up so as to round. */
WK_HOT plane channel_of(const uint32_t *colors, int shift, const weight *of_b, const weight *of_c)
{
#define LEVEL(corner) ((colors[corner] >> shift << 24) + (1u << 23))
    return plane_of(LEVEL(0), LEVEL(1), LEVEL(2), of_b, of_c);
}

/* The box is not yet clipped, so that no clip changes a rounding. */
WK_INLINE void set_up(triangle *t, const wk_vertex *v, const uint32_t *colors, int64_t area,
                      int how)
{
    t->a = edge_of(v + 1, v + 2, t->box);
    t->b = edge_of(v + 2, v, t->box);
    t->c = edge_of(v, v + 1, t->box);

    int fine = how & SMALL || area < SMALL_AREA ? 0 : 14; /* more bits for a large area's inverse */
    while (fine && fine < 31 && area >> fine > 3)
        fine++;
    uint64_t unit = fine ? wk_divide(1ull << (32 + fine), (uint64_t)area) : ~0u / (uint32_t)area;
    weight b = weight_of(&t->b, unit, fine);
    weight c = weight_of(&t->c, unit, fine);

    t->nearness = plane_of(v[0].nearness, v[1].nearness, v[2].nearness, &b, &c);
    t->red = channel_of(colors, 16, &b, &c);
    t->green = channel_of(colors, 8, &b, &c);
    t->blue = channel_of(colors, 0, &b, &c);
    t->flat_color = colors[0] | 0xFF000000;
}

/* ---- Filling it. x and y count pixels from the corner of its box. ---- */

/* An edge's value at a pixel: negative outside it, and on it unless it is a top or left edge. */
WK_HOT int32_t side_of(const edge *e, int32_t x, int32_t y, int how)
{
    bool top_left = 2 * e->across + (e->down > 0) > 0;
    int64_t first = (e->at - !top_left) >> SUBPIXEL_BITS;
    int64_t at = first + (int64_t)e->across * x + (int64_t)e->down * y;
    return how & SMALL ? (int32_t)at : wk_clamp(at, -(1 << 30), 1 << 30);
}

/* Narrows the rows of the strip at (x, y) to those that an edge leaves it. False if none. */
WK_HOT bool trim(const edge *e, int32_t x, int32_t y, int32_t *first, int32_t *end)
{
    int32_t upper = side_of(e, x, y, 0) + wk_max(e->across, 0) * (LANES - 1);
    int32_t lower = upper + e->down * (STRIP_HEIGHT - 1);
    if (upper < 0 && lower < 0)
        return false;
    if (upper < 0)
        *first = wk_max(*first, ~upper / e->down + 1);
    *end = wk_min(*end, lower < 0 ? upper / -e->down + 1 : STRIP_HEIGHT);
    return true;
}

/* An edge or a plane along one row of a strip. These are macros because they make vectors. */
#define SIDES(e) ((uint32_t)side_of(&e, x, y, how) + (uint32_t)e.across * COLUMNS)
#define VALUES(p) (p.at + p.across * (uint32_t)x + p.down * (uint32_t)y + p.across * COLUMNS)
#define PUT(type, to, new, keep) WK_AT(type, to) = (WK_AT(type, to) & (keep)) | ((new) & ~(keep))

/* `left` and `top` are on the target. False if the strip is wholly outside an edge. */
WK_HOT bool fill_strip(const target *to, const triangle *t, int32_t left, int32_t top, int how)
{
    int32_t x = left - t->box.left;
    int32_t y = top - t->box.top;
    int32_t first = 0;
    int32_t end = t->box.bottom - top;
    if (!(how & SMALL) && !(trim(&t->a, x, y, &first, &end) && trim(&t->b, x, y, &first, &end) &&
                            trim(&t->c, x, y, &first, &end)))
        return false;
    if (first >= end)
        return true;
    top += first;
    y += first;

    vector a = SIDES(t->a);
    vector b = SIDES(t->b);
    vector c = SIDES(t->c);
    vector nearness = VALUES(t->nearness);
    vector red = VALUES(t->red);
    vector green = VALUES(t->green);
    vector blue = VALUES(t->blue);
    uint8_t *picture = to->picture.first + top * to->picture.pitch + 4 * left;
    uint8_t *depth = to->depth.first + top * to->depth.pitch + 4 * left;
    uint8_t *stencil = to->stencil.first + top * to->stencil.pitch + 2 * left;
    for (int32_t rows = end - first; rows; rows--) {
        vector old = how & UNVECTORED ? SPLAT(WK_AT(uint32_t, depth)) : WK_AT(vector, depth);
        vector keep = (vector)((signs)(a | b | c | (nearness - old)) >> 31);
        vector color = how & SMOOTH ? red >> 24 << 16 | green >> 24 << 8 | blue >> 24 | 0xFF000000
                                    : SPLAT(t->flat_color);
        if (!(how & UNVECTORED)) {
            PUT(vector, depth, nearness, keep);
            PUT(vector, picture, color, keep);
            PUT(indices, stencil, NARROW(SPLAT(to->index)), NARROW(keep));
        } else if (!WK_AT(uint32_t, &keep)) {
            WK_AT(uint32_t, depth) = WK_AT(uint32_t, &nearness);
            WK_AT(uint32_t, picture) = WK_AT(uint32_t, &color);
            WK_AT(uint16_t, stencil) = to->index;
        }
        a += (uint32_t)t->a.down;
        b += (uint32_t)t->b.down;
        c += (uint32_t)t->c.down;
        nearness += t->nearness.down;
        red += t->red.down;
        green += t->green.down;
        blue += t->blue.down;
        picture += to->picture.pitch;
        depth += to->depth.pitch;
        stencil += to->stencil.pitch;
    }
    return true;
}

WK_HOT void fill(const target *to, const wk_vertex *v, const uint32_t *colors, int64_t area,
                 wk_box box, int how)
{
    triangle t;
    t.box = box;
    set_up(&t, v, colors, area, how);
    box = wk_intersect(box, to->clip);
    t.box.bottom = box.bottom;

    int32_t width = how & UNVECTORED ? 1 : LANES;
    int32_t top = box.top;
    do {
        bool met = false;
        for (int32_t left = box.left; left < box.right; left += width) {
            /* The last strip overlaps the one before rather than leave the clip. */
            if (fill_strip(to, &t, wk_min(left, to->clip.right - width), top, how))
                met = true;
            else if (met)
                break;
        }
        top += STRIP_HEIGHT;
    } while (!(how & SMALL) && top < box.bottom);
}

/* ---- Meshes ---- */

#define TOO_FAR(at) ((uint32_t)(at) + WK_MAX_REACH >= 2u * WK_MAX_REACH)

WK_HOT wk_vertex within_reach(wk_vertex v)
{
    bool wild = TOO_FAR(v.x) | TOO_FAR(v.y) | ((uint32_t)v.nearness > WK_NEAREST);
    if (__builtin_expect(!wild, 1))
        return v;
    return (wk_vertex){wk_clamp(v.x, -WK_MAX_REACH, WK_MAX_REACH),
                       wk_clamp(v.y, -WK_MAX_REACH, WK_MAX_REACH),
                       wk_clamp(v.nearness, 0, WK_NEAREST)};
}

/* The first pixel whose centre is not before a point. */
WK_INLINE int32_t pixel_from(int32_t at)
{
    return (at + HALF - 1) >> SUBPIXEL_BITS;
}

WK_HOT void fill_all(const target *to, const wk_mesh *mesh, int how)
{
    const wk_vertex *vertices = mesh->vertices;
    const uint32_t *all_corners = mesh->corners;
    const uint32_t *colors = mesh->colors;
    uint32_t count = mesh->vertex_count;
    uint32_t triangles = mesh->triangle_count;
    for (uint32_t n = 0; n < triangles; n++) {
        const uint32_t *corners = all_corners + (size_t)3 * n;
        uint32_t i = corners[0];
        uint32_t j = corners[1];
        uint32_t k = corners[2];
        if (i >= count || j >= count || k >= count)
            continue;
        wk_vertex a = within_reach(vertices[i]);
        wk_vertex b = within_reach(vertices[j]);
        wk_vertex c = within_reach(vertices[k]);
        int64_t area = (int64_t)(b.y - a.y) * (c.x - a.x) - (int64_t)(b.x - a.x) * (c.y - a.y);
        if (area <= 0) {
            if (!area || !mesh->two_sided)
                continue;
            wk_vertex was_b = b; /* Turn it to face the viewer. */
            b = c;
            c = was_b;
            j = k;
            k = corners[1];
            area = -area;
        }

        int32_t left = pixel_from(wk_min(a.x, wk_min(b.x, c.x)));
        int32_t top = pixel_from(wk_min(a.y, wk_min(b.y, c.y)));
        int32_t right = pixel_from(wk_max(a.x, wk_max(b.x, c.x)));
        int32_t bottom = pixel_from(wk_max(a.y, wk_max(b.y, c.y)));
        wk_box box = {wk_max(left, 0), wk_max(top, 0), right, bottom};
        if (wk_empty(wk_intersect(box, to->clip)))
            continue;

        if (!(how & SMOOTH))
            i = j = k = n;
        wk_vertex v[3] = {a, b, c};
        uint32_t shades[3] = {colors[i], colors[j], colors[k]};
        bool small = ((right - left) | (bottom - top)) < SMALL_SIZE && area < SMALL_AREA;
        if (small && !(how & UNVECTORED))
            fill(to, v, shades, area, box, how | SMALL);
        else
            fill(to, v, shades, area, box, how);
    }
}

void wk_draw_mesh(const wk_surface *picture, const wk_surface *depth, const wk_surface *stencil,
                  wk_rect clip, const wk_mesh *mesh)
{
    if (picture->format != WK_ARGB || depth->format != WK_DEPTH || stencil->format != WK_INDEX)
        return;
    target to = {wk_rows_at(picture, 0, 0), wk_rows_at(depth, 0, 0), wk_rows_at(stencil, 0, 0),
                 wk_part(picture, &clip), mesh->index};
    to.clip.right = wk_min(to.clip.right, wk_min(depth->width, stencil->width));
    to.clip.bottom = wk_min(to.clip.bottom, wk_min(depth->height, stencil->height));
    if (wk_empty(to.clip))
        return;
    if (to.clip.right - to.clip.left < LANES)
        fill_all(&to, mesh, UNVECTORED | mesh->smooth);
    else if (mesh->smooth)
        fill_all(&to, mesh, SMOOTH);
    else
        fill_all(&to, mesh, 0);
}
