/* Smooth polygons, by adding up areas.
 *
 * Think of each edge as casting a shadow straight down. Edges that run rightward add their shadow,
 * and those that run leftward take it away, so what remains is the inside. In one column:
 *
 *     |      |
 *     +------+
 *     |\     |   Here the edge shades only the `area` below it in this pixel,
 *     |::\   |
 *     +------+
 *     |:::   |   but it shades every pixel further down by its width: its `cover`.
 *     |:::   |
 *
 * So an edge only writes those two numbers into the pixels that it passes through, and one sweep
 * from top to bottom adds them up. The sums count 2^15 to a whole pixel and wrap at 16 bits, so a
 * part that is enclosed twice comes out as 0: this is the even-odd rule. */
#include "wk_pen.h"

#define TILE_HEIGHT 64

/* The sweep takes a whole row of a block at a time or, without SIMD, one pixel. */
#if WK_LANES > 1
typedef uint16_t sums __attribute__((vector_size(2 * WK_BLOCK)));
typedef uint8_t levels __attribute__((vector_size(WK_BLOCK)));
#define NARROW(sizes) __builtin_convertvector(sizes, levels)
#else
typedef uint16_t sums;
typedef uint8_t levels;
#define NARROW(sizes) (levels)(sizes)
#endif

typedef struct __attribute__((may_alias)) memory {
    uint16_t area[TILE_HEIGHT][WK_TILE_PITCH];
    uint16_t cover[TILE_HEIGHT][WK_TILE_PITCH];
    uint32_t marks[TILE_HEIGHT / WK_BLOCK];
    uint16_t shade[WK_TILE_WIDTH];         /* in each column, the covers of all the rows above */
    uint8_t mask[WK_BLOCK][WK_TILE_WIDTH]; /* never zeroed: it lies past all that lines.c uses */
} memory;
_Static_assert(sizeof(memory) <= sizeof(wk_workspace), "a tile fits the workspace");

typedef struct filling {
    memory *work;
    wk_box tile;
    bool topmost; /* no tile above this one has passed its shade on */
} filling;

/* An edge, from left to right. Lengths are in fine units, and as two points may lie further apart
 * than an int32_t can say, differences are unsigned. */
typedef struct edge {
    wk_point from, to;
    int32_t sign;       /* 1 if it really runs rightward, and -1 if leftward */
    uint64_t rise, run; /* its height / its width, and the reverse, times 2^30 */
} edge;

/* The part of an edge that lies in one column of the tile. */
typedef struct piece {
    int32_t top, bottom, width;
    uint32_t column;
} piece;

/* Every height is worked out from the edge's own end, so that no clip can change a rounding. */
WK_INLINE int32_t y_at(const edge *e, int32_t x)
{
    uint32_t change = (uint32_t)(((uint32_t)x - (uint32_t)e->from.x) * e->rise >> 30);
    return (int32_t)((uint32_t)e->from.y + (e->from.y < e->to.y ? change : -change));
}

/* The column in which a sloping edge comes nearest to the height y. */
WK_HOT int32_t column_at(const edge *e, int32_t y)
{
    y = wk_clamp(y, wk_min(e->from.y, e->to.y), wk_max(e->from.y, e->to.y));
    uint32_t change = (uint32_t)wk_abs((int64_t)y - e->from.y);
    return (int32_t)((uint32_t)e->from.x + (uint32_t)(change * e->run >> 30)) >> 8;
}

/* How much of a piece's width lies above the height y, which is between its top and its bottom. */
WK_INLINE int32_t width_above(const edge *e, const piece *p, int32_t y)
{
    uint64_t width = ((uint32_t)y - (uint32_t)p->top) * e->run >> 30;
    return width < (uint32_t)p->width ? (int32_t)width : p->width;
}

/* The shaded part of a pixel is a trapezoid, whose area is width * sides / 2 if `sides` is the sum
 * of its two upright sides. A pixel has 2^16 square fine units, so both sums are halved again. */
WK_HOT void add_to_pixel(memory *work, ptrdiff_t row, size_t column, int32_t width, int32_t sides)
{
    work->area[row][column] += (uint16_t)(width * sides / 4);
    work->cover[row][column] += (uint16_t)(width * WK_FINE / 2);
    work->marks[(size_t)row / WK_BLOCK] |= 1u << column / WK_BLOCK;
}

/* Cuts a piece into rows, which count from the top of the tile. */
WK_INLINE void add_piece(const filling *f, const edge *e, const piece *p)
{
    const wk_box *tile = &f->tile;
    ptrdiff_t row = (p->top >> 8) - tile->top;
    ptrdiff_t last = (p->bottom >> 8) - tile->top;
    int32_t done = 0; /* of its width */
    int32_t top = p->top;
    if (row < 0) {
        /* What lies above the tile shades the whole column. */
        row = 0;
        top = tile->top * WK_FINE;
        done = last < 0 ? p->width : width_above(e, p, top);
        if (f->topmost)
            f->work->shade[p->column] += (uint16_t)(e->sign * done * WK_FINE / 2);
        if (last < 0)
            return;
    }
    for (; row < tile->bottom - tile->top; row++) {
        int32_t floor = (top | (WK_FINE - 1)) + 1; /* the bottom of the pixel */
        if (row == last) {
            /* Here the piece ends above the pixel's floor. */
            int32_t sides = (floor - top) + (floor - p->bottom);
            add_to_pixel(f->work, row, p->column, e->sign * (p->width - done), sides);
            return;
        }
        int32_t width = width_above(e, p, floor) - done;
        add_to_pixel(f->work, row, p->column, e->sign * width, floor - top);
        done += width;
        top = floor;
    }
}

/* Cuts the part of an edge that matters to the tile into columns. */
WK_INLINE void add_edge(const filling *f, const wk_point *a, const wk_point *b)
{
    const wk_box *tile = &f->tile;
    int32_t highest = wk_min(a->y, b->y);
    int32_t lowest = wk_max(a->y, b->y);
    int32_t first = wk_max(wk_min(a->x, b->x) >> 8, tile->left);
    int32_t last = wk_min(wk_max(a->x, b->x) >> 8, tile->right - 1);
    if (first > last || highest >> 8 >= tile->bottom || (lowest >> 8 < tile->top && !f->topmost))
        return;

    edge e;
    e.sign = a->x <= b->x ? 1 : -1;
    e.from = e.sign > 0 ? *a : *b;
    e.to = e.sign > 0 ? *b : *a;
    uint32_t width = (uint32_t)e.to.x - (uint32_t)e.from.x;
    uint32_t height = (uint32_t)lowest - (uint32_t)highest;
    e.rise = width ? wk_divide((uint64_t)height << 30, width) : 0;
    e.run = height ? wk_divide((uint64_t)width << 30, height) : 0;
    if (height && (highest >> 8 < tile->top || lowest >> 8 >= tile->bottom)) {
        /* Leave out the columns in which it passes above or below, with a margin for rounding. */
        int32_t upper = column_at(&e, f->topmost ? highest : tile->top * WK_FINE - 16);
        int32_t lower = column_at(&e, tile->bottom * WK_FINE + 16);
        first = wk_max(first, wk_min(upper, lower) - 1);
        last = wk_min(last, wk_max(upper, lower) + 1);
    }
    if (first > last)
        return;

    int32_t x = wk_max(e.from.x, first * WK_FINE);
    int32_t y = width && x == e.to.x ? e.to.y : y_at(&e, x);
    for (int32_t column = first; column <= last; column++) {
        int32_t next_x = wk_min(e.to.x, (column + 1) * WK_FINE);
        int32_t next_y = next_x == e.to.x ? e.to.y : y_at(&e, next_x);
        piece p = {wk_min(y, next_y), wk_max(y, next_y), next_x - x,
                   (uint32_t)(column - tile->left)};
        add_piece(f, &e, &p);
        x = next_x;
        y = next_y;
    }
}

/* Not inlined, so that its loops have the registers to themselves. */
__attribute__((noinline)) static void add_edges(memory *work, const wk_box *tile, bool topmost,
                                                const wk_point *points, uint32_t count)
{
    filling f = {work, {tile->left, tile->top, tile->right, tile->bottom}, topmost};
    const wk_point *previous = &points[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        add_edge(&f, previous, &points[i]);
        previous = &points[i];
    }
}

/* Adds up some columns of a row of blocks into the mask, and zeroes their areas and covers. */
static void sweep(memory *work, int32_t top, int32_t height, uint32_t left, uint32_t right)
{
    for (uint32_t x = left; x < right; x += sizeof(levels)) {
        sums shade = WK_AT(sums, &work->shade[x]);
        for (int32_t y = 0; y < height; y++) {
            sums sum = shade + WK_AT(sums, &work->area[top + y][x]);
            shade += WK_AT(sums, &work->cover[top + y][x]);
            WK_AT(sums, &work->area[top + y][x]) = (sums){0};
            WK_AT(sums, &work->cover[top + y][x]) = (sums){0};
            /* This is abs(sum), as an outline may run either way round. */
            sums negative = 0 - (sum >> 15);
            sums size = (sum ^ negative) - negative;
            /* A whole pixel would come to 256, so 1 is taken from that size alone. */
            WK_AT(levels, &work->mask[y][x]) = NARROW((size - (size >> 15)) >> 7);
        }
        WK_AT(sums, &work->shade[x]) = shade;
    }
}

/* The tile is the clip of `ink`. */
static void ink_tile(memory *work, const wk_ink *ink)
{
    const wk_box *tile = &ink->clip;
    int32_t width = tile->right - tile->left;
    for (int32_t y = 0; y < tile->bottom - tile->top; y += WK_BLOCK) {
        uint32_t marks = work->marks[y / WK_BLOCK];
        work->marks[y / WK_BLOCK] = 0;
        int32_t height = wk_min(WK_BLOCK, tile->bottom - tile->top - y);
        for (int32_t x = 0, end; x < width; x = end) {
            end = wk_run_end(marks, x, width);
            wk_box run = {tile->left + x, tile->top + y, tile->left + end, tile->top + y + height};
            if (marks >> x / WK_BLOCK & 1) {
                sweep(work, y, height, (uint32_t)x, (uint32_t)end);
                wk_ink_box(ink, &run, (uint8_t *)work->mask + x, WK_TILE_WIDTH);
            } else if (work->shade[x] & 0x8000) {
                /* No edge passes here, so all of the run is inside if its first pixel is. */
                wk_ink_box(ink, &run, NULL, 0);
            }
        }
    }
}

void wk_polygon(const wk_pen *pen, const wk_point *points, uint32_t count, uint32_t color,
                wk_workspace *workspace)
{
    wk_ink ink;
    if (count < 3 || !wk_dip(&ink, pen, color))
        return;
    memory *work = (memory *)workspace;

    wk_box all;
    wk_box_around(&all, &ink, points, count, 0);
    for (int32_t x = all.left; x < all.right; x += WK_TILE_WIDTH) {
        int32_t right = wk_min(x + WK_TILE_WIDTH, all.right);
        for (int32_t y = all.top; y < all.bottom; y += TILE_HEIGHT) {
            ink.clip = (wk_box){x, y, right, wk_min(y + TILE_HEIGHT, all.bottom)};
            add_edges(work, &ink.clip, y == all.top, points, count);
            ink_tile(work, &ink);
        }
        /* The workspace is left zeroed, for the next column of tiles and the next call. */
        wk_rows shade = {(uint8_t *)work->shade, 0};
        wk_fill_rows(shade, WK_INDEX, right - x, 1, 0);
    }
}
