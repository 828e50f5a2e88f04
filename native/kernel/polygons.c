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
#include "wk_vector.h"

#define TILE_HEIGHT 64

typedef struct __attribute__((may_alias)) cell {
    uint16_t area, cover;
} cell;

typedef struct __attribute__((may_alias)) memory {
    cell cells[TILE_HEIGHT][WK_TILE_PITCH];
    uint32_t marks[TILE_HEIGHT / WK_BLOCK];
    uint32_t shade[WK_TILE_WIDTH];         /* in each column, the covers of all the rows above */
    uint8_t mask[WK_BLOCK][WK_TILE_WIDTH]; /* never zeroed: it lies past all that lines.c uses */
} memory;
_Static_assert(sizeof(memory) <= sizeof(wk_workspace), "a tile fits the workspace");

typedef struct filling {
    wk_ink ink; /* its clip is the tile being drawn */
    memory *work;
    bool topmost; /* no tile above this one has passed its shade on */
} filling;

/* The part of an edge that lies in one column. Lengths are in fine units. */
typedef struct piece {
    int32_t top, bottom, width;
    int32_t sign;
    uint64_t run; /* how far the edge goes sideways for each step down, times 2^30 */
} piece;

/* How much of a piece's width lies above the height y. */
WK_INLINE int32_t width_above(const piece *p, int32_t y)
{
    if (y <= p->top)
        return 0;
    if (y > p->bottom)
        return p->width;
    uint32_t down = (uint32_t)y - (uint32_t)p->top;
    return wk_clamp((int64_t)(down * p->run >> 30), 0, p->width);
}

WK_INLINE void add_piece(const filling *f, const wk_box *tile, const piece *p, uint32_t column)
{
    memory *work = f->work;
    int32_t first = wk_max(p->top >> 8, tile->top);
    int32_t last = wk_min(p->bottom >> 8, tile->bottom - 1);
    int32_t done = width_above(p, tile->top * WK_FINE);
    if (f->topmost)
        work->shade[column] += (uint32_t)(p->sign * done * 128);
    for (int32_t y = first; y <= last; y++) {
        int32_t ceiling = y * WK_FINE;
        int32_t floor = ceiling + WK_FINE;
        int32_t width = width_above(p, floor) - done;
        done += width;
        /* The shaded part is a trapezoid, and these are its two upright sides together. */
        int32_t sides = 2 * floor - wk_max(p->top, ceiling) - wk_min(p->bottom, floor);
        uint32_t row = (uint32_t)(y - tile->top);
        work->cells[row][column].area += (uint16_t)(p->sign * (width * sides >> 2));
        work->cells[row][column].cover += (uint16_t)(p->sign * width * 128);
        work->marks[row / WK_BLOCK] |= 1u << column / WK_BLOCK;
    }
}

/* The y of an edge at some x. `rise` is the size of its slope, times 2^30. Two points may lie
 * further apart than an int32_t can say, so differences are unsigned. */
WK_INLINE int32_t height_at(const wk_point *from, const wk_point *to, uint64_t rise, int32_t x)
{
    uint32_t change = (uint32_t)(((uint32_t)x - (uint32_t)from->x) * rise >> 30);
    return (int32_t)((uint32_t)from->y + (from->y < to->y ? change : -change));
}

/* Cuts an edge into columns. Every height is worked out from the edge's own end, never from the
 * tile's, so that no clip can change a rounding. */
WK_INLINE void add_edge(const filling *f, const wk_box *tile, const wk_point *a, const wk_point *b)
{
    piece p;
    p.sign = a->x <= b->x ? 1 : -1;
    wk_point from = p.sign > 0 ? *a : *b;
    wk_point to = p.sign > 0 ? *b : *a;
    int32_t first = wk_max(from.x >> 8, tile->left);
    int32_t last = wk_min(to.x >> 8, tile->right - 1);
    int32_t highest = wk_min(from.y, to.y);
    int32_t lowest = wk_max(from.y, to.y);
    if (first > last || highest >> 8 >= tile->bottom || (lowest >> 8 < tile->top && !f->topmost))
        return;

    uint32_t dx = (uint32_t)to.x - (uint32_t)from.x;
    uint32_t dy = (uint32_t)lowest - (uint32_t)highest;
    uint64_t rise = dx ? wk_divide((uint64_t)dy << 30, dx) : 0;
    p.run = dy ? wk_divide((uint64_t)dx << 30, dy) : 0;

    int32_t x = wk_max(from.x, first * WK_FINE);
    int32_t y = dx && x == to.x ? to.y : height_at(&from, &to, rise, x);
    for (int32_t column = first; column <= last; column++) {
        int32_t next_x = wk_min(to.x, (column + 1) * WK_FINE);
        int32_t next_y = next_x == to.x ? to.y : height_at(&from, &to, rise, next_x);
        p.top = wk_min(y, next_y);
        p.bottom = wk_max(y, next_y);
        p.width = next_x - x;
        add_piece(f, tile, &p, (uint32_t)(column - tile->left));
        x = next_x;
        y = next_y;
    }
}

/* Adds up some columns of a row of blocks into the mask, and zeroes their cells. */
static void sweep(memory *work, int32_t top, int32_t height, int32_t left, int32_t right)
{
    for (int32_t x = left; x < right; x += WK_LANES) {
        wk_vector shade = WK_AT(wk_vector, &work->shade[x]);
        for (int32_t y = 0; y < height; y++) {
            wk_vector cells = WK_AT(wk_vector, &work->cells[top + y][x]);
            WK_AT(wk_vector, &work->cells[top + y][x]) = wk_splat(0);
            /* The low half of a lane is `area`. The sum's size counts, and not its sign. */
            wk_vector sum = shade + cells;
            wk_vector negative = 0 - (sum >> 15 & 1);
            wk_vector size = ((sum ^ negative) - negative) & 0xFFFF;
            wk_vector level = (size * 255 + (1 << 14)) >> 15;
            WK_AT(coverages, &work->mask[y][x]) = CONVERT(CONVERT(level, narrow), coverages);
            shade += cells >> 16;
        }
        WK_AT(wk_vector, &work->shade[x]) = shade;
    }
}

static void ink_tile(const filling *f)
{
    const wk_box *tile = &f->ink.clip;
    memory *work = f->work;
    int32_t width = tile->right - tile->left;
    for (int32_t y = 0; y < tile->bottom - tile->top; y += WK_BLOCK) {
        uint32_t marks = work->marks[y / WK_BLOCK];
        work->marks[y / WK_BLOCK] = 0;
        int32_t height = wk_min(WK_BLOCK, tile->bottom - tile->top - y);
        for (int32_t x = 0, end; x < width; x = end) {
            end = wk_run_end(marks, x, width);
            wk_box run = {tile->left + x, tile->top + y, tile->left + end, tile->top + y + height};
            if (marks >> x / WK_BLOCK & 1) {
                sweep(work, y, height, x, end);
                wk_ink_box(&f->ink, &run, (uint8_t *)work->mask + x, WK_TILE_WIDTH);
            } else if (work->shade[x] & 0x8000) {
                /* No edge passes here, so all of the run is inside if its first pixel is. */
                wk_ink_box(&f->ink, &run, NULL, 0);
            }
        }
    }
}

static void add_edges(const filling *f, const wk_point *points, uint32_t count)
{
    wk_box tile = {f->ink.clip.left, f->ink.clip.top, f->ink.clip.right, f->ink.clip.bottom};
    const wk_point *previous = &points[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        add_edge(f, &tile, previous, &points[i]);
        previous = &points[i];
    }
}

void wk_polygon(const wk_pen *pen, const wk_point *points, uint32_t count, uint32_t color,
                wk_workspace *workspace)
{
    filling f;
    if (count < 3 || !wk_dip(&f.ink, pen, color))
        return;
    f.work = (memory *)workspace;

    wk_box all;
    wk_box_around(&all, &f.ink, points, count, 0);
    for (int32_t x = all.left; x < all.right; x += WK_TILE_WIDTH) {
        int32_t right = wk_min(x + WK_TILE_WIDTH, all.right);
        for (int32_t y = all.top; y < all.bottom; y += TILE_HEIGHT) {
            f.ink.clip = (wk_box){x, y, right, wk_min(y + TILE_HEIGHT, all.bottom)};
            f.topmost = y == all.top;
            add_edges(&f, points, count);
            ink_tile(&f);
        }
        /* The workspace is left zeroed, for the next column of tiles and the next call. */
        wk_rows shade = {(uint8_t *)f.work->shade, 0};
        wk_fill_rows(shade, WK_DEPTH, right - x, 1, 0);
    }
}
