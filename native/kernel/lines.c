/* Smooth lines. A line is a rectangle along each segment, and a disc on each point, which makes the
 * joins and the ends round:
 *
 *        .-+------------------+-.
 *       (  a ---- along ----> b  )       across is the distance from the middle
 *        '-+------------------+-'
 *
 * A pixel is covered by as much as its centre lies inside, give or take half a pixel. The parts
 * overlap, and blending each by itself would darken the joins. So they are gathered in a mask,
 * which keeps the greatest coverage of each pixel, and the mask is blended once. */
#include "wk_pen.h"

#define TILE_HEIGHT 256

typedef struct __attribute__((may_alias)) memory {
    uint8_t mask[TILE_HEIGHT][WK_TILE_PITCH];
    uint32_t marks[TILE_HEIGHT / WK_BLOCK];
} memory;
_Static_assert(sizeof(memory) <= sizeof(wk_workspace), "a tile fits the workspace");

typedef struct stroke {
    wk_ink ink; /* its clip is the tile being drawn */
    memory *work;
    int32_t reach; /* the distance at which coverage ends, in fine units */
    int32_t peak;  /* the most coverage, which is less than 255 in a line thinner than a pixel */
} stroke;

/* A distance that changes evenly over a box, in fine units times 2^30. */
typedef struct ramp {
    int64_t at;          /* at the centre of the box's first pixel */
    int64_t right, down; /* from one pixel to the next */
} ramp;

/* Marks the blocks of some pixels in a row of the tile. 2^(last + 1) - 2^first has all the bits
 * from `first` to `last`. */
WK_INLINE void mark(memory *work, uint32_t y, uint32_t left, uint32_t right)
{
    work->marks[y / WK_BLOCK] |= (2u << (right - 1) / WK_BLOCK) - (1u << left / WK_BLOCK);
}

/* ---- Segments ---- */

/* The direction of (dx, dy), as a vector whose length is 2^30. */
static void set_direction(wk_point *unit, int64_t dx, int64_t dy)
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
    unit->x = (int32_t)wk_divide((uint64_t)x << 30, length) * (dx < 0 ? -1 : 1);
    unit->y = (int32_t)wk_divide((uint64_t)y << 30, length) * (dy < 0 ? -1 : 1);
}

/* The distance from a point in the direction (x, y). */
static void set_ramp(ramp *r, const wk_box *box, const wk_point *from, int32_t x, int32_t y)
{
    r->at = x * ((int64_t)(box->left * WK_FINE + WK_FINE / 2) - from->x) +
            y * ((int64_t)(box->top * WK_FINE + WK_FINE / 2) - from->y);
    r->right = (int64_t)x * WK_FINE;
    r->down = (int64_t)y * WK_FINE;
}

/* How many steps fit in some room, up to a limit. */
static int32_t steps_in(int64_t room, int64_t step, int32_t limit)
{
    return step * limit <= room ? limit : (int32_t)wk_divide((uint64_t)room, (uint64_t)step);
}

/* Covers the pixels of `box` whose `along` is from 0 to `length`. Neither ramp falls rightward. */
static void cover_rectangle(const stroke *s, const wk_box *box, const ramp *along,
                            const ramp *across, int64_t length)
{
    /* Two strips cross in the rectangle. Only the pixels of the narrower one are visited. */
    int64_t reach = (int64_t)s->reach << 30;
    bool stubby = length < 2 * reach;
    const ramp *guide = stubby ? along : across;
    int64_t strip = stubby ? length : 2 * reach;
    int64_t entry = guide->at + (stubby ? 0 : reach); /* how far inside it the pixel `left` is */

    bool wide = strip > 8 * guide->right && s->peak == 255;
    memory *work = s->work;
    int32_t peak = s->peak;
    int32_t width = box->right - box->left;
    int32_t tile_x = box->left - s->ink.clip.left;
    int32_t tile_y = box->top - s->ink.clip.top;
    int32_t height = box->bottom - box->top;
    int64_t guide_right = guide->right;
    int64_t along_right = along->right;
    int64_t across_right = across->right;
    int32_t left = 0;
    for (int32_t y = 0; y < height; y++) {
        /* The strip starts near where it did in the row above. */
        for (; left > 0 && entry >= guide_right; left--)
            entry -= guide_right;
        for (; left < width && entry < 0; left++)
            entry += guide_right;

        int64_t forward = along->at + y * along->down + left * along_right;
        int64_t aside = across->at + y * across->down + left * across_right;
        uint8_t *row = work->mask[tile_y + y] + tile_x;
        int32_t x = left;
        for (int64_t inside = entry; x < width && inside <= strip;) {
            int64_t level = (reach - wk_abs(aside)) >> 30;
            level = level < peak ? level : peak;
            level = (uint64_t)forward <= (uint64_t)length ? level : 0;
            row[x] = (uint8_t)(level > row[x] ? level : row[x]);
            if (wide && level == 255) {
                /* The solid middle of a wide line is filled in one go. */
                int32_t more = steps_in(length - forward, along_right, width - x - 1);
                more = steps_in(reach - (255ll << 30) - aside, across_right, more);
                wk_fill_rows((wk_rows){row + x, 0}, WK_MASK, more + 1, 1, 255);
                forward += more * along_right;
                aside += more * across_right;
                inside += more * guide_right;
                x += more;
            }
            forward += along_right;
            aside += across_right;
            inside += guide_right;
            x++;
        }
        if (x > left)
            mark(work, (uint32_t)(tile_y + y), (uint32_t)(tile_x + left), (uint32_t)(tile_x + x));
        entry += guide->down;
    }
}

static void cover_segment(const stroke *s, const wk_point *ends)
{
    wk_box box;
    wk_box_around(&box, &s->ink, ends, 2, s->reach);
    /* Going from left to right makes `along` grow rightward. */
    const wk_point *a = ends[0].x <= ends[1].x ? ends : ends + 1;
    const wk_point *b = a == ends ? ends + 1 : ends;
    int64_t dx = (int64_t)b->x - a->x;
    int64_t dy = (int64_t)b->y - a->y;
    if (wk_empty(box) || (dx == 0 && dy == 0))
        return;

    wk_point unit;
    set_direction(&unit, dx, dy);
    ramp along, across;
    set_ramp(&along, &box, a, unit.x, unit.y);
    if (unit.y > 0)
        set_ramp(&across, &box, a, unit.y, -unit.x);
    else
        set_ramp(&across, &box, a, -unit.y, unit.x);
    cover_rectangle(s, &box, &along, &across, unit.x * dx + unit.y * dy);
}

/* ---- Discs ---- */

static void cover_disc(const stroke *s, const wk_point *centre)
{
    wk_box box;
    wk_box_around(&box, &s->ink, centre, 1, s->reach - WK_FINE / 2);
    if (wk_empty(box))
        return;
    int32_t reach = s->reach;
    int32_t peak = s->peak;
    int64_t solid = (int64_t)(reach - peak) * (reach - peak);
    int32_t left = box.left - s->ink.clip.left;
    int32_t right = box.right - s->ink.clip.left;
    for (int32_t y = box.top; y < box.bottom; y++) {
        uint8_t *row = s->work->mask[y - s->ink.clip.top];
        int32_t dy = y * WK_FINE + WK_FINE / 2 - centre->y;
        int32_t dx = box.left * WK_FINE + WK_FINE / 2 - centre->x;
        for (int32_t x = left; x < right; x++) {
            /* The segments have covered most of the disc, so a root is seldom needed. */
            int64_t square = (int64_t)dx * dx + (int64_t)dy * dy;
            int32_t nearer = row[x] < peak ? reach - row[x] - 1 : 0;
            if (square < (int64_t)nearer * nearer) {
                row[x] = (uint8_t)peak;
                if (square > solid)
                    row[x] =
                        (uint8_t)(reach - (int32_t)wk_root((uint64_t)square, (uint32_t)nearer));
            }
            dx += WK_FINE;
        }
        mark(s->work, (uint32_t)(y - s->ink.clip.top), (uint32_t)left, (uint32_t)right);
    }
}

/* ---- Tiles ---- */

/* Draws the marked blocks, and leaves the workspace zeroed again. */
static void ink_tile(const stroke *s)
{
    const wk_box *tile = &s->ink.clip;
    int32_t width = tile->right - tile->left;
    for (int32_t y = 0; y < tile->bottom - tile->top; y += WK_BLOCK) {
        uint32_t marks = s->work->marks[y / WK_BLOCK];
        s->work->marks[y / WK_BLOCK] = 0;
        int32_t height = wk_min(WK_BLOCK, tile->bottom - tile->top - y);
        for (int32_t x = 0, end; x < width; x = end) {
            end = wk_run_end(marks, x, width);
            if (!(marks >> x / WK_BLOCK & 1))
                continue;
            wk_box run = {tile->left + x, tile->top + y, tile->left + end, tile->top + y + height};
            wk_rows mask = {(uint8_t *)s->work->mask + y * WK_TILE_PITCH + x, WK_TILE_PITCH};
            wk_ink_box(&s->ink, &run, mask.first, mask.pitch);
            wk_fill_rows(mask, WK_MASK, end - x, height, 0);
        }
    }
}

void wk_line(const wk_pen *pen, const wk_point *points, uint32_t count, int32_t width,
             uint32_t color, wk_workspace *workspace)
{
    stroke s;
    if (width <= 0 || !wk_dip(&s.ink, pen, color))
        return;
    s.work = (memory *)workspace;
    s.reach = width / 2 + WK_FINE / 2;
    s.peak = wk_min(width, 255);

    wk_box all;
    wk_box_around(&all, &s.ink, points, count, s.reach);
    for (int32_t y = all.top; y < all.bottom; y += TILE_HEIGHT) {
        for (int32_t x = all.left; x < all.right; x += WK_TILE_WIDTH) {
            s.ink.clip = (wk_box){x, y, wk_min(x + WK_TILE_WIDTH, all.right),
                                  wk_min(y + TILE_HEIGHT, all.bottom)};
            for (uint32_t i = 1; i < count; i++)
                cover_segment(&s, points + i - 1);
            for (uint32_t i = 0; i < count; i++)
                cover_disc(&s, points + i);
            ink_tile(&s);
        }
    }
}
