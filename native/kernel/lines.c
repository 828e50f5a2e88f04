/* Smooth lines. A line is a rectangle along each segment, and a disc on each point, which makes the
 * joins and the ends round:
 *
 *        .-+------------------+-.
 *       (  a ---- along ----> b  )       across is the distance from the middle
 *        '-+------------------+-'
 *
 * A pixel's coverage is half the width, plus half a pixel, less the distance of its centre from the
 * middle of the line; and it is kept between 0 and 1. The parts overlap, and blending each by
 * itself would darken the joins. So they are gathered in the cells, which keep the greatest
 * coverage of each pixel, and that is blended once.
 *
 * A length has one of these units:
 *
 *     fine      256 to a pixel          points and widths; one fine unit is one level of coverage
 *     steps     4 to a fine unit        within a block, where they must fit 16 bits
 *     exact     2^30 to a fine unit     along a whole segment, where errors would add up
 */
#include "wk_tile.h"

#define BLOCK_FINE (WK_BLOCK * WK_FINE)
#define STEPS (4 * WK_FINE) /* to a pixel */
#define STEPS_TO_FINE 2     /* These are shifts. */
#define EXACT_TO_FINE 30
#define EXACT_TO_STEPS (EXACT_TO_FINE - STEPS_TO_FINE)

typedef struct stroke {
    wk_tile tile;
    int32_t width;  /* in fine units */
    int32_t margin; /* half of that, rounded up to pixels */
    int32_t reach;  /* the distance at which coverage ends */
    int32_t peak;   /* the most coverage, which is less than 255 in a line thinner than a pixel */
} stroke;

/* The pixels of the tile that the part from a to b may cover, counted from the tile's corner. */
WK_HOT void box_around(wk_box *box, const stroke *s, const wk_point *a, const wk_point *b)
{
    const wk_box *tile = &s->tile.box;
    int32_t margin = s->margin;
    box->left = wk_max((wk_min(a->x, b->x) >> 8) - margin, tile->left) - tile->left;
    box->top = wk_max((wk_min(a->y, b->y) >> 8) - margin, tile->top) - tile->top;
    box->right = wk_min((wk_max(a->x, b->x) >> 8) + margin + 1, tile->right) - tile->left;
    box->bottom = wk_min((wk_max(a->y, b->y) >> 8) + margin + 1, tile->bottom) - tile->top;
}

/* ---- Strips ---- */

/* A strip is the area between two parallel limits. A segment's rectangle is where two strips cross:
 * `along` lies between its ends, and `across` between its sides. A point's room is its distance
 * from each limit of a strip, which is positive inside and negative outside.
 *
 *          |                      |
 *          |-- behind --*- ahead -|      ---> the strip's direction
 *          |                      |
 */
typedef struct strip {
    int32_t x, y;          /* the direction, as an exact vector that is one fine unit long */
    int64_t behind, ahead; /* the exact room at the centre of the tile's first block */
} strip;

/* The room at the centre of any block, in steps. */
typedef struct room {
    int32_t behind, ahead;
} room;

WK_HOT room room_in(const strip *s, int32_t block, int32_t band)
{
    int64_t gone = (int64_t)s->x * (block * BLOCK_FINE) + (int64_t)s->y * (band * BLOCK_FINE);
    return (room){(int32_t)((s->behind + gone) >> EXACT_TO_STEPS),
                  (int32_t)((s->ahead - gone) >> EXACT_TO_STEPS)};
}

/* The steps that one pixel makes in a direction. */
WK_INLINE int16_t steps_of(int32_t direction)
{
    enum { SHIFT = EXACT_TO_STEPS - 8 }; /* A pixel is 2^8 fine units. */
    return (int16_t)((direction + (1 << SHIFT) / 2) >> SHIFT);
}

/* Points a strip in the direction of (dx, dy). */
static void set_direction(strip *s, int64_t dx, int64_t dy)
{
    /* Scaling it first keeps the root precise, and the squares within 64 bits. */
    uint32_t x = (uint32_t)wk_abs(dx);
    uint32_t y = (uint32_t)wk_abs(dy);
    while ((x | y) < 1 << 26) {
        x <<= 4;
        y <<= 4;
    }
    if ((x | y) >= 1 << 30) {
        x >>= 2;
        y >>= 2;
    }
    uint32_t length = wk_root((uint64_t)x * x + (uint64_t)y * y, x > y ? x + y / 2 : y + x / 2);
    s->x = (int32_t)wk_divide((uint64_t)x << EXACT_TO_FINE, length) * (dx < 0 ? -1 : 1);
    s->y = (int32_t)wk_divide((uint64_t)y << EXACT_TO_FINE, length) * (dy < 0 ? -1 : 1);
}

/* A limit that is far outside the tile is brought nearer, so that every room fits 32 bits. */
WK_HOT int64_t within_range(int64_t distance)
{
    const int64_t far = (int64_t)(1 << 28) << EXACT_TO_STEPS; /* 2^28 steps */
    return distance < -far ? -far : distance > far ? far : distance;
}

/* Puts the limits of a strip at two distances from a point. */
WK_HOT void set_limits(strip *s, const wk_box *tile, const wk_point *from, int64_t back,
                       int64_t front)
{
    int64_t at = s->x * ((int64_t)(tile->left * WK_FINE + BLOCK_FINE / 2) - from->x) +
                 s->y * ((int64_t)(tile->top * WK_FINE + BLOCK_FINE / 2) - from->y);
    s->behind = within_range(at - back);
    s->ahead = within_range(front - at);
}

/* ---- One block of a rectangle. So near its limits, 16 bits are enough for a room. ---- */

typedef wk_signed_cells distances;
#if WK_LANES > 1
#define EACH_COLUMN ((distances){0, 1, 2, 3, 4, 5, 6, 7})
#else
#define EACH_COLUMN 0
#endif

/* A limit that is further off than this makes no difference to a block. */
WK_INLINE distances nearby(int32_t steps)
{
    return (distances){0} + (int16_t)wk_min(steps, 2 * WK_BLOCK * STEPS);
}

/* How far the pixels in the top row of a block are ahead of its centre, from column x on. */
WK_HOT distances past_centre(const strip *s, int16_t x)
{
    int16_t to_centre = (int16_t)((steps_of(s->x) + steps_of(s->y)) * (WK_BLOCK - 1) / 2);
    return (EACH_COLUMN + x) * steps_of(s->x) - to_centre;
}

/* `ends` is false if the block is known to lie between the two ends of the segment. */
WK_HOT void cover_block(uint16_t *cells, const strip *along, room forward, const strip *across,
                        room aside, int32_t peak, bool ends)
{
    distances most = (distances){0} + (int16_t)peak;
    int16_t forward_down = steps_of(along->y);
    int16_t aside_down = steps_of(across->y);
    for (int16_t x = 0; x < WK_BLOCK; x += WK_CELLS) {
        distances u = past_centre(along, x);
        distances v = past_centre(across, x);
#if WK_LANES == 1
        /* Pixel by pixel, it pays to pass over a column that is all outside. */
        int32_t drift = aside_down * (WK_BLOCK - 1);
        if (aside.behind + v + wk_max(drift, 0) <= 0 || aside.ahead - v - wk_min(drift, 0) <= 0)
            continue;
#endif
        WK_UNROLL
        for (int32_t y = 0; y < WK_BLOCK; y++) {
            distances inside = wk_lesser(nearby(aside.behind) + v, nearby(aside.ahead) - v);
            distances level = wk_lesser(inside >> STEPS_TO_FINE, most);
            /* Past either end the room is negative, and its sign bit wipes the level out. */
            if (ends)
                level &= ~((nearby(forward.behind) + u) | (nearby(forward.ahead) - u)) >> 15;
            uint16_t *row = cells + y * WK_BLOCK + x;
            WK_AT(wk_cells, row) = (wk_cells)wk_greater(level, (distances)WK_AT(wk_cells, row));
            u += forward_down;
            v += aside_down;
        }
    }
}

/* ---- Segments ---- */

/* Sorts the blocks that meet `box` into those outside a rectangle, solid ones and edges. */
WK_HOT void cover_rectangle(const stroke *s, const wk_box *box, const strip *along,
                            const strip *across)
{
    /* The most steps by which a pixel's room differs from that of its block. */
    int32_t spread = (steps_of(across->x) + steps_of(wk_max(across->y, -across->y))) * WK_BLOCK / 2;
    int32_t peak = s->peak;
    int32_t first = box->left / WK_BLOCK;
    int32_t last = (box->right - 1) / WK_BLOCK;
    int32_t start = first; /* the first block that is worth testing, kept from band to band */
    wk_work *work = s->tile.work;
    for (int32_t band = box->top / WK_BLOCK; band * WK_BLOCK < box->bottom; band++) {
        /* The line is near where it was in the band above. Go back to before it, and cross it. */
        while (start > first && room_in(across, start, band).behind > -spread)
            start--;
        for (int32_t x = start; x <= last; x++) {
            room aside = room_in(across, x, band);
            if (aside.ahead <= -spread)
                break;
            if (aside.behind <= -spread) {
                start = x;
                continue;
            }
            room forward = room_in(along, x, band);
            int32_t to_end = wk_min(forward.behind, forward.ahead);
            if (to_end < -spread || work->solid[band] >> x & 1)
                continue;
            if (to_end >= spread && wk_min(aside.behind, aside.ahead) >= spread + STEPS) {
                work->solid[band] |= 1u << x;
                continue;
            }
            work->edges[band] |= 1u << x;
            uint16_t *cells = wk_cell_at(work, (uint32_t)x * WK_BLOCK, (uint32_t)band * WK_BLOCK);
            /* With two calls, the compiler can make a copy that has no test for the ends. */
            if (to_end < spread)
                cover_block(cells, along, forward, across, aside, peak, true);
            else
                cover_block(cells, along, forward, across, aside, peak, false);
        }
    }
}

/* A horizontal or vertical segment whose sides lie between pixels has no smooth edge. If its colour
 * is opaque, nothing that is blended over or under it can show, so it may be filled at once. */
static bool fill_if_crisp(const stroke *s, const wk_point *a, const wk_point *b)
{
    bool horizontal = a->y == b->y;
    int32_t half = s->width / 2;
    uint32_t side = (uint32_t)(horizontal ? a->y : a->x) + (uint32_t)half;
    if (!(horizontal || a->x == b->x) || (side | (uint32_t)s->width) % WK_FINE ||
        s->tile.ink.color < WK_SOLID(0))
        return false;
    /* The pixels whose centres lie inside it. Counting in half pixels keeps the sums small. */
    int32_t grow_x = horizontal ? 0 : half >> 7;
    int32_t grow_y = horizontal ? half >> 7 : 0;
    wk_box box = {((wk_min(a->x, b->x) >> 7) - grow_x + 1) >> 1,
                  ((wk_min(a->y, b->y) >> 7) - grow_y + 1) >> 1,
                  ((wk_max(a->x, b->x) >> 7) + grow_x + 1) >> 1,
                  ((wk_max(a->y, b->y) >> 7) + grow_y + 1) >> 1};
    box = wk_intersect(box, s->tile.box);
    wk_ink_solid(&s->tile.ink, &box);
    return true;
}

/* Not inlined, so that its loops have the registers to themselves. */
__attribute__((noinline)) static void cover_segment(const stroke *s, const wk_box *box,
                                                    const wk_point *a, const wk_point *b)
{
    int64_t dx = (int64_t)b->x - a->x;
    int64_t dy = (int64_t)b->y - a->y;
    if (dx == 0 && dy == 0)
        return;

    strip along, across;
    set_direction(&along, dx, dy);
    set_limits(&along, &s->tile.box, a, 0, along.x * dx + along.y * dy);
    /* Of the two ways across, this is the one that leads rightward. */
    across.x = dy < 0 ? -along.y : along.y;
    across.y = dy < 0 ? along.x : -along.x;
    int64_t reach = (int64_t)s->reach << EXACT_TO_FINE;
    set_limits(&across, &s->tile.box, a, -reach, reach);
    cover_rectangle(s, box, &along, &across);
}

/* ---- Discs ---- */

WK_HOT int64_t square(int32_t length)
{
    return (int64_t)length * length;
}

/* `box` lies within one block. `centre` is counted from that of the tile's first pixel. */
WK_HOT void cover_disc_pixels(const stroke *s, const wk_box *box, wk_point centre)
{
    int32_t reach = s->reach;
    int32_t peak = s->peak;
    for (int32_t y = box->top; y < box->bottom; y++) {
        uint16_t *cell = wk_cell_at(s->tile.work, (uint32_t)box->left, (uint32_t)y);
        WK_PLAIN_LOOP
        for (int32_t x = box->left; x < box->right; x++, cell++) {
            int64_t squared = square(x * WK_FINE - centre.x) + square(y * WK_FINE - centre.y);
            /* The pixel gains only if it is nearer than this. The segments have covered most of the
             * disc, so a root is seldom needed. */
            int32_t nearer = *cell < peak ? reach - *cell - 1 : 0;
            if (squared >= square(nearer))
                continue;
            *cell = (uint16_t)peak;
            if (squared > square(reach - peak))
                *cell = (uint16_t)(reach - (int32_t)wk_root((uint64_t)squared, (uint32_t)nearer));
        }
    }
}

/* Whether all of a block, whose centre is (x, y) from a point, lies past that point in the
 * direction of a neighbour. Another part of the line is then nearer to it, and covers all that the
 * disc would. */
WK_HOT bool faces(int32_t x, int32_t y, const wk_point *point, const wk_point *neighbour)
{
    int64_t dx = (int64_t)neighbour->x - point->x;
    int64_t dy = (int64_t)neighbour->y - point->y;
    return x * dx + y * dy > (wk_abs(dx) + wk_abs(dy)) * (BLOCK_FINE / 2);
}

__attribute__((noinline)) static void cover_disc(const stroke *s, const wk_point *previous,
                                                 const wk_point *point, const wk_point *next)
{
    enum { SPREAD = 5 * WK_FINE }; /* from the centre of a block to that of any pixel in it */
    wk_box box;
    box_around(&box, s, point, point);
    if (wk_empty(box))
        return;
    wk_point centre = {point->x - (s->tile.box.left * WK_FINE + WK_FINE / 2),
                       point->y - (s->tile.box.top * WK_FINE + WK_FINE / 2)};
    int64_t outside_squared = square(s->reach + SPREAD);
    int64_t solid_squared = square(wk_max(s->reach - 255 - SPREAD, 0));
    wk_work *work = s->tile.work;
    for (int32_t y = box.top & -WK_BLOCK; y < box.bottom; y += WK_BLOCK) {
        for (int32_t x = box.left & -WK_BLOCK; x < box.right; x += WK_BLOCK) {
            int32_t dx = x * WK_FINE + (BLOCK_FINE - WK_FINE) / 2 - centre.x;
            int32_t dy = y * WK_FINE + (BLOCK_FINE - WK_FINE) / 2 - centre.y;
            int64_t squared = square(dx) + square(dy);
            uint32_t block = 1u << x / WK_BLOCK;
            if (squared < solid_squared)
                work->solid[y / WK_BLOCK] |= block;
            if (squared >= outside_squared || work->solid[y / WK_BLOCK] & block ||
                faces(dx, dy, point, previous) || faces(dx, dy, point, next))
                continue;
            wk_box part = wk_intersect((wk_box){x, y, x + WK_BLOCK, y + WK_BLOCK}, box);
            cover_disc_pixels(s, &part, centre);
            work->edges[y / WK_BLOCK] |= block;
        }
    }
}

/* ---- Tiles ---- */

static void cover_tile(const stroke *s, const wk_point *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const wk_point *next = &points[i + 1 < count ? i + 1 : i];
        wk_box box;
        box_around(&box, s, &points[i], next);
        if (wk_empty(box))
            continue;
        if (!fill_if_crisp(s, &points[i], next))
            cover_segment(s, &box, &points[i], next);
        cover_disc(s, &points[i ? i - 1 : i], &points[i], next);
    }
}

/* Draws what has been gathered, and leaves the workspace zeroed again. */
static void ink_tile(const wk_tile *tile)
{
    wk_work *work = tile->work;
    for (int32_t band = 0; band < (tile->box.bottom - tile->box.top) / WK_BLOCK; band++) {
        uint32_t edges = work->edges[band];
        uint32_t solid = work->solid[band];
        if (!(edges | solid))
            continue;
        work->edges[band] = work->solid[band] = 0;
        for (uint32_t rest = edges; rest; rest &= rest - 1) {
            int32_t left = wk_first_block(rest) * WK_BLOCK;
            uint16_t *cells = wk_cell_at(work, (uint32_t)left, (uint32_t)band * WK_BLOCK);
            uint8_t *coverage = (uint8_t *)work->coverage + left;
            WK_UNROLL
            for (int32_t y = 0; y < WK_BLOCK; y++)
                for (int32_t x = 0; x < WK_BLOCK; x += WK_CELLS)
                    WK_AT(wk_levels, coverage + y * WK_TILE_WIDTH + x) =
                        WK_TO_LEVELS(wk_take_cells(cells + y * WK_BLOCK + x));
        }
        wk_ink_band(tile, band, edges & ~solid, solid);
    }
}

void wk_line(const wk_pen *pen, const wk_point *points, uint32_t count, int32_t width,
             uint32_t color, wk_workspace *workspace)
{
    stroke s;
    s.margin = (width / 2 + WK_FINE - 1) >> 8;
    if (width <= 0 || !wk_dip(&s.tile.ink, pen, color) ||
        !wk_first_tile(&s.tile, workspace, points, count, s.margin))
        return;
    s.width = width;
    s.reach = width / 2 + WK_FINE / 2;
    s.peak = wk_min(width, 255);
    do {
        cover_tile(&s, points, count);
        ink_tile(&s.tile);
    } while (wk_next_tile(&s.tile));
}
