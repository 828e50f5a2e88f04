/* Triangles: cut into upright strips one vector wide, whose pixels are tested against each edge. */
#include "wk_private.h"

#define STRIP_HEIGHT 16 /* with WK_MAX_REACH, this keeps an edge within 32 bits along a strip */
#define HALF (WK_SUBPIXELS / 2)
#define OPAQUE 0xFF000000u

#if WK_LANES > 1
typedef int32_t signs __attribute__((vector_size(4 * WK_LANES)));
typedef uint16_t indices __attribute__((vector_size(2 * WK_LANES)));
#define NARROW(vector) __builtin_convertvector(vector, indices)
#define FIRST(vector) (vector)[0]
#else
typedef int32_t signs;
typedef uint16_t indices;
#define NARROW(vector) (indices)(vector)
#define FIRST(vector) (vector)
#endif

/* Stores `new` in the lanes that `keep` leaves clear; or, if `alone`, in the first lane only. */
#define PUT(type, one, address, new, keep)                                                         \
    if (!alone) WK_AT(type, address) = (WK_AT(type, address) & (keep)) | ((new) & ~(keep));        \
    else if (!FIRST(keep)) WK_AT(one, address) = FIRST(new)

typedef struct target {
    wk_rows picture, depth, stencil;
    wk_box clip;
} target;

/* Twice the area between an edge and a pixel's centre, and how a step of one pixel changes it. */
typedef struct edge {
    int64_t at;
    int32_t across, down;
} edge;

/* A value that is linear on the screen. Its sums wrap, but come out right inside the triangle. */
typedef struct plane {
    uint32_t at, across, down;
} plane;

/* How much of one corner's value a pixel gets, with 32 bits after the point. */
typedef struct share {
    uint64_t at, across, down;
} share;

/* A 64-bit `/` is a library call on some machines. */
static uint64_t divide(uint64_t number, uint64_t by)
{
    uint64_t quotient = 0, bit = 1;
    for (; by <= number >> 1; by <<= 1) bit <<= 1;
    for (; bit; bit >>= 1, by >>= 1) {
        uint64_t fits = 0 - (uint64_t)(number >= by);
        number -= by & fits;
        quotient |= bit & fits;
    }
    return quotient;
}

/* `unit` is 2^(32 + fine) divided by the whole area. */
WK_INLINE uint64_t fraction(int64_t area, uint64_t unit, int fine)
{
    return (uint64_t)(area >> fine) * unit + (((uint64_t)area & ((1u << fine) - 1)) * unit >> fine);
}

WK_INLINE share share_of(edge e, uint64_t unit, int fine)
{
    return (share){fraction(e.at, unit, fine), fraction(e.across * WK_SUBPIXELS, unit, fine),
                   fraction(e.down * WK_SUBPIXELS, unit, fine)};
}

WK_INLINE plane plane_of(uint32_t a, uint32_t b, uint32_t c, const share *of_b, const share *of_c)
{
    uint64_t to_b = (uint64_t)b - a, to_c = (uint64_t)c - a, half = 1u << 31;
    return (plane){(uint32_t)((to_b * of_b->at + to_c * of_c->at + half) >> 32) + a,
                   (uint32_t)((to_b * of_b->across + to_c * of_c->across + half) >> 32),
                   (uint32_t)((to_b * of_b->down + to_c * of_c->down + half) >> 32)};
}

WK_INLINE edge edge_of(wk_vertex from, wk_vertex to, wk_box box)
{
    int32_t across = to.y - from.y, down = from.x - to.x;
    return (edge){(int64_t)across * (box.left * WK_SUBPIXELS + HALF - from.x) +
                      (int64_t)down * (box.top * WK_SUBPIXELS + HALF - from.y),
                  across, down};
}

/* Only a top or left edge keeps the centres on it. The value is then negative just outside. */
WK_INLINE int64_t with_rule(edge e) { return (e.at - (2 * e.across + (e.down > 0) <= 0)) >> 4; }

WK_INLINE plane edge_plane(edge e, int64_t at, int32_t x, int32_t y, bool small)
{
    if (small) return (plane){(uint32_t)(at + e.across * x + e.down * y), (uint32_t)e.across, (uint32_t)e.down};
    at += (int64_t)e.across * x + (int64_t)e.down * y;
    return (plane){(uint32_t)wk_clamp(at, -(1 << 30), 1 << 30), (uint32_t)e.across, (uint32_t)e.down};
}

static const uint32_t LANES[8] = {0, 1, 2, 3, 4, 5, 6, 7};
#define SPREAD(p, x, y)                                                                            \
    ((p).at + (p).across * (uint32_t)(x) + (p).down * (uint32_t)(y) +                              \
     (p).across * WK_AT(wk_vector, LANES))
#define CHANNEL(color, shift) (((color) >> (shift) & 0xFF) << 23 | 1 << 22)

WK_INLINE void draw(const target *to, wk_vertex a, wk_vertex b, wk_vertex c, uint32_t ca,
                    uint32_t cb, uint32_t cc, int64_t area, wk_box box, uint16_t index, bool smooth, bool alone, bool small)
{
    edge ea = edge_of(b, c, box), eb = edge_of(c, a, box), ec = edge_of(a, b, box);
    int fine = 0;
    uint64_t unit;
    if (small || area < 1 << 16) unit = UINT32_MAX / (uint32_t)area;
    else {
        for (fine = 14; fine < 31 && area >> fine > 3;) fine++;
        unit = divide((uint64_t)1 << (32 + fine), (uint64_t)area);
    }
    share of_b = share_of(eb, unit, fine), of_c = share_of(ec, unit, fine);
    plane pz = plane_of((uint32_t)a.nearness, (uint32_t)b.nearness, (uint32_t)c.nearness, &of_b, &of_c);
    plane pr = plane_of(CHANNEL(ca, 16), CHANNEL(cb, 16), CHANNEL(cc, 16), &of_b, &of_c);
    plane pg = plane_of(CHANNEL(ca, 8), CHANNEL(cb, 8), CHANNEL(cc, 8), &of_b, &of_c);
    plane pb = plane_of(CHANNEL(ca, 0), CHANNEL(cb, 0), CHANNEL(cc, 0), &of_b, &of_c);
    int64_t ata = with_rule(ea), atb = with_rule(eb), atc = with_rule(ec);
    int32_t lanes = alone ? 1 : WK_LANES;
    for (int32_t top = box.top; top < box.bottom; top += STRIP_HEIGHT) {
        int32_t rows = small ? box.bottom - top : wk_min(STRIP_HEIGHT, box.bottom - top), y = top - box.top;
        for (int32_t next = box.left; next < box.right; next += lanes) {
            int32_t left = wk_min(next, to->clip.right - lanes), x = left - box.left;
            plane qa = edge_plane(ea, ata, x, y, small), qb = edge_plane(eb, atb, x, y, small), qc = edge_plane(ec, atc, x, y, small);
#define BEST(q) ((int32_t)q.at + wk_max(0, (int32_t)q.across) * (lanes - 1) + wk_max(0, (int32_t)q.down) * (STRIP_HEIGHT - 1))
            if (!small && (BEST(qa) | BEST(qb) | BEST(qc)) < 0) continue;
            wk_vector va = SPREAD(qa, 0, 0), vb = SPREAD(qb, 0, 0), vc = SPREAD(qc, 0, 0);
            wk_vector z = SPREAD(pz, x, y), red = SPREAD(pr, x, y), green = SPREAD(pg, x, y), blue = SPREAD(pb, x, y);
            uint8_t *picture = to->picture.first + top * to->picture.pitch + 4 * left;
            uint8_t *depth = to->depth.first + top * to->depth.pitch + 4 * left;
            uint8_t *stencil = to->stencil.first + top * to->stencil.pitch + 2 * left;
            for (int32_t row = rows; row; row--) {
                wk_vector old = alone ? wk_splat(WK_AT(uint32_t, depth)) : WK_AT(wk_vector, depth);
                wk_vector keep = (wk_vector)((signs)(va | vb | vc | (z - old)) >> 31);
                wk_vector color = smooth ? OPAQUE | (red >> 23 << 16) | (green >> 23 << 8) | blue >> 23 : wk_splat(OPAQUE | ca);
                PUT(wk_vector, uint32_t, depth, z, keep);
                PUT(wk_vector, uint32_t, picture, color, keep);
                PUT(indices, uint16_t, stencil, NARROW(wk_splat(index)), NARROW(keep));
                va += qa.down, vb += qb.down, vc += qc.down, z += pz.down;
                red += pr.down, green += pg.down, blue += pb.down;
                picture += to->picture.pitch, depth += to->depth.pitch, stencil += to->stencil.pitch;
            }
        }
        if (small) break;
    }
}

WK_INLINE wk_vertex tamed(wk_vertex v)
{
    return (wk_vertex){wk_clamp(v.x, -WK_MAX_REACH, WK_MAX_REACH),
                       wk_clamp(v.y, -WK_MAX_REACH, WK_MAX_REACH), wk_clamp(v.nearness, 0, WK_NEAREST)};
}

WK_INLINE void draw_all(const target *to, const wk_mesh *mesh, bool smooth, bool alone)
{
    const wk_vertex *vertices = mesh->vertices;
    const uint32_t *corners = mesh->corners, *colors = mesh->colors;
    uint32_t count = mesh->vertex_count, triangles = mesh->triangle_count;
    uint16_t index = mesh->index;
    for (uint32_t t = 0; t < triangles; t++, corners += 3) {
        uint32_t i = corners[0], j = corners[1], k = corners[2];
        if (i >= count || j >= count || k >= count) continue;
        wk_vertex a = tamed(vertices[i]), b = tamed(vertices[j]), c = tamed(vertices[k]);
        int64_t area = (int64_t)(b.y - a.y) * (c.x - a.x) - (int64_t)(b.x - a.x) * (c.y - a.y);
        if (area <= 0) {
            if (!area || !mesh->two_sided) continue;
            wk_vertex v = b;
            uint32_t n = j;
            b = c, c = v, j = k, k = n, area = -area;
        }
        wk_box whole = {(wk_min(a.x, wk_min(b.x, c.x)) + HALF - 1) >> 4, (wk_min(a.y, wk_min(b.y, c.y)) + HALF - 1) >> 4,
                      (wk_max(a.x, wk_max(b.x, c.x)) + HALF) >> 4, (wk_max(a.y, wk_max(b.y, c.y)) + HALF) >> 4};
        wk_box box = wk_intersect(whole, to->clip);
        if (wk_empty(box)) continue;
        if (!alone && ((whole.right - whole.left) | (whole.bottom - whole.top)) < 32 && area < 1 << 16)
            draw(to, a, b, c, colors[smooth ? i : t], colors[smooth ? j : t], colors[smooth ? k : t], area, box, index, smooth, alone, true);
        else
            draw(to, a, b, c, colors[smooth ? i : t], colors[smooth ? j : t], colors[smooth ? k : t], area, box, index, smooth, alone, false);
    }
}

void wk_draw_mesh(const wk_surface *picture, const wk_surface *depth, const wk_surface *stencil,
                  wk_rect clip, const wk_mesh *mesh)
{
    if (picture->format != WK_ARGB || depth->format != WK_DEPTH || stencil->format != WK_INDEX) return;
    wk_box bounds = wk_intersect(wk_bounds(picture), wk_intersect(wk_bounds(depth), wk_bounds(stencil)));
    target to = {{picture->pixels, picture->pitch}, {depth->pixels, depth->pitch},
                 {stencil->pixels, stencil->pitch}, wk_place(clip, 0, 0, bounds)};
    if (to.clip.right - to.clip.left < WK_LANES) draw_all(&to, mesh, mesh->smooth, true);
    else if (mesh->smooth) draw_all(&to, mesh, true, false);
    else draw_all(&to, mesh, false, false);
}
