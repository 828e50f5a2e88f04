/* Smooth polygons, by adding up areas.
 *
 * Think of each edge as casting a shadow straight down. Edges that run rightward add their shadow,
 * and those that run leftward take it away, so what remains is the inside. In one column:
 *
 *     |      |
 *     +------+
 *     |\     |   Here the edge shades only the area below it in this pixel,
 *     |::\   |
 *     +------+
 *     |:::   |   but it shades every pixel further down by its whole width.
 *     |:::   |
 *
 * So the shade changes only in the pixels that an edge passes through, and in those just below
 * them. Each edge writes these changes into the cells, and one sweep from top to bottom adds them
 * up. The sums count 2^15 to a whole pixel and wrap at 16 bits, so a part that is enclosed twice
 * comes out as 0: this is the even-odd rule.
 *
 * The sums are kept from each tile to the one below it. So only the topmost tile of a column need
 * look at edges that lie above it. */
#include "wk_tile.h"

#define WHOLE 0x8000 /* the shade of a pixel that is all inside */

/* A walk down an edge, from pixel to pixel. Places on it are distances across and down from its
 * upper end, in fine units, and may be more than an int32_t can say. Every crossing is worked out
 * from that end, so that no clip can change a rounding.
 *
 *     +---------+
 *     |         |
 *     *..       |  -
 *     |  ''..   |  | height
 *     +-------*-+  -  floor
 *   across     wall
 */
typedef struct walk {
    uint32_t width, depth;                     /* how far across and down its lower end is */
    uint64_t down_per_across, across_per_down; /* its slope both ways, times 2^30 */
    int32_t sign;       /* 1 if the outline runs rightward here, and -1 if leftward */
    int32_t step;       /* from a column to the next: 1 or -1 */
    uint32_t last_wall; /* the side by which the edge would leave the tile */

    int32_t row, column; /* of the pixel that it is in, within the tile */
    uint16_t *cell;
    uint32_t wall, floor; /* the sides by which it can leave that pixel */
    uint32_t across;      /* how far it has come */
    int32_t height;       /* above the floor, at that place */
} walk;

WK_INLINE uint32_t times(uint32_t length, uint64_t slope)
{
    return (uint32_t)(length * slope >> 30);
}

WK_HOT int32_t height_at(const walk *w, uint32_t across)
{
    uint32_t height = w->floor - times(across, w->down_per_across);
    return height < WK_FINE ? (int32_t)height : WK_FINE;
}

/* Moves on within the pixel. The area under the way is a trapezoid: its width times the mean of its
 * two heights. So the shift halves once for the mean, and once to turn the 2^16 square fine units
 * of a pixel into WHOLE. */
WK_HOT void move_to(walk *w, uint32_t across, int32_t height)
{
    int32_t width = w->sign * (int32_t)(across - w->across);
    int32_t area = width * (w->height + height) >> 2;
    w->cell[0] += (uint16_t)area;
    w->cell[WK_BLOCK] += (uint16_t)(width * (WHOLE / WK_FINE) - area);
    w->across = across;
    w->height = height;
}

/* Moves on within the row. False if the edge leaves the tile on the way. */
WK_HOT bool walk_to(wk_work *work, walk *w, uint32_t across, int32_t height)
{
    for (; w->wall < across; w->wall += WK_FINE) {
        move_to(w, w->wall, height_at(w, w->wall));
        if (w->wall == w->last_wall)
            return false;
        w->column += w->step;
        w->cell = wk_cell_at(work, (uint32_t)w->column, (uint32_t)w->row);
    }
    move_to(w, across, height);
    return true;
}

/* Walks through the rows before `end`, and notes the blocks on the way. */
WK_HOT void walk_down(wk_work *work, walk *w, int32_t end)
{
    w->cell = wk_cell_at(work, (uint32_t)w->column, (uint32_t)w->row);
    while (w->row < end) {
        int32_t band = w->row / WK_BLOCK;
        int32_t band_end = wk_min((band + 1) * WK_BLOCK, end);
        int32_t first = w->column;
        /* A vertical edge casts no shadow, but the shade differs on its two sides, so its blocks
         * are noted all the same. */
        if (!w->width)
            w->row = band_end;
        for (; w->row < band_end; w->row++) {
            /* The edge either ends in this row, or goes through its floor. */
            bool stays = w->floor > w->depth
                             ? walk_to(work, w, w->width, (int32_t)(w->floor - w->depth))
                             : walk_to(work, w, times(w->floor, w->across_per_down), 0);
            if (!stays)
                end = band_end = w->row;
            w->cell += WK_BLOCK;
            w->floor += WK_FINE;
            w->height = WK_FINE;
        }
        work->edges[band] |= wk_blocks((int32_t)((uint32_t)wk_min(first, w->column) / WK_BLOCK),
                                       (int32_t)((uint32_t)wk_max(first, w->column) / WK_BLOCK));
    }
}

/* What lies above the first tile of a column shades it as if it lay flat along its top. */
static void shade_from_above(const wk_tile *tile, int32_t from_x, int32_t to_x, int32_t sign)
{
    int32_t left = tile->box.left * WK_FINE;
    int32_t x = wk_max(wk_min(from_x, to_x), left);
    int32_t end = wk_min(wk_max(from_x, to_x), tile->box.right * WK_FINE);
    while (x < end) {
        int32_t next = wk_min((x | (WK_FINE - 1)) + 1, end);
        int32_t column = (x - left) >> 8;
        *wk_cell_at(tile->work, (uint32_t)column, 0) +=
            (uint16_t)(sign * (next - x) * (WHOLE / WK_FINE));
        tile->work->edges[0] |= 1u << column / WK_BLOCK;
        x = next;
    }
}

/* Finds the walk's column, in a tile of so many. If the edge is still beside the tile, this passes
 * over the rows until it comes in, or else over all of them up to `end`. */
WK_HOT void go_across_to_tile(walk *w, uint32_t columns, int32_t end)
{
    uint32_t walls_ahead = (w->last_wall - w->across) / WK_FINE;
    if (walls_ahead >= columns) {
        walls_ahead = columns - 1;
        w->across = w->last_wall - columns * WK_FINE;
        /* If it comes in only below the last row, all rows are passed over at once. */
        if (times(w->across, w->down_per_across) / WK_FINE >
            w->floor / WK_FINE + (uint32_t)(end - w->row))
            w->row = end;
        /* Otherwise they go one by one, with the same rounding as in walk_down. */
        while (w->row < end && w->floor <= w->depth &&
               times(w->floor, w->across_per_down) <= w->across) {
            w->floor += WK_FINE;
            w->row++;
        }
        w->height = height_at(w, w->across);
    }
    w->wall = w->last_wall - walls_ahead * WK_FINE;
    w->column = (int32_t)(w->step > 0 ? columns - 1 - walls_ahead : walls_ahead);
}

/* An edge gets into a tile in one of three ways, and its walk starts at the star:
 *
 *                         \
 *     +-------+        +---*---+      \  +-------+
 *     |  *    |        |    \  |       \ |       |
 *     |   \   |        |     \ |        \|       |
 *     |    \  |        |      \|         *       |
 *     +-------+        +-------+         +\------+
 *   it starts here     from above       from the side
 *
 * Distances from its upper end are unsigned, as they may pass 2^31. Multiplying one by `step`
 * negates it for an edge that goes down to the left. */
WK_HOT void add_edge(const wk_tile *tile, const wk_point *a, const wk_point *b)
{
    const wk_point *from = a->y <= b->y ? a : b;
    const wk_point *to = a->y <= b->y ? b : a;
    const wk_box *box = &tile->box;
    int32_t left = box->left * WK_FINE;
    int32_t right = box->right * WK_FINE;
    int32_t top = box->top * WK_FINE;
    int32_t leftmost = wk_min(a->x, b->x);
    int32_t rightmost = wk_max(a->x, b->x);
    bool topmost = box->top == tile->all.top;
    if (rightmost <= left || leftmost >= right || from->y >> 8 >= box->bottom ||
        (to->y < top && !topmost))
        return;

    walk w;
    w.width = (uint32_t)rightmost - (uint32_t)leftmost;
    w.depth = (uint32_t)to->y - (uint32_t)from->y;
    w.down_per_across = w.width ? wk_divide((uint64_t)w.depth << 30, w.width) : 0;
    w.across_per_down = w.depth ? wk_divide((uint64_t)w.width << 30, w.depth) : 0;
    w.sign = a->x <= b->x ? 1 : -1;
    w.step = from->x <= to->x ? 1 : -1;

    /* Go down to the tile. */
    int32_t y = wk_max(from->y, top);
    w.across = to->y < top ? w.width : times((uint32_t)y - (uint32_t)from->y, w.across_per_down);
    int32_t x = (int32_t)((uint32_t)from->x + (uint32_t)w.step * w.across);
    if (topmost && from->y < top)
        shade_from_above(tile, from->x, x, w.sign);
    if (to->y < top || (w.step > 0 ? x > right : x < left))
        return;
    w.row = (y >> 8) - box->top;
    w.height = WK_FINE - (y & (WK_FINE - 1));
    w.floor = (uint32_t)y + (uint32_t)w.height - (uint32_t)from->y;
    int32_t end = wk_min((to->y >> 8) + 1, box->bottom) - box->top;

    w.last_wall = (uint32_t)w.step * ((uint32_t)(w.step > 0 ? right : left) - (uint32_t)from->x);
    go_across_to_tile(&w, (uint32_t)(box->right - box->left), end);
    walk_down(tile->work, &w, end);
}

/* Not inlined, so that its loops have the registers to themselves. */
__attribute__((noinline)) static void add_edges(const wk_tile *tile, const wk_point *points,
                                                uint32_t count)
{
    const wk_point *previous = &points[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        add_edge(tile, previous, &points[i]);
        previous = &points[i];
    }
}

/* Adds up the cells of a block into its coverage. */
WK_HOT void sweep(wk_work *work, int32_t top, int32_t left)
{
    for (int32_t x = left; x < left + WK_BLOCK; x += WK_CELLS) {
        uint16_t *cells = wk_cell_at(work, (uint32_t)x, (uint32_t)top);
        uint8_t *coverage = (uint8_t *)work->coverage + x;
        wk_cells shade = WK_AT(wk_cells, &work->shade[x]);
        WK_UNROLL
        for (int32_t y = 0; y < WK_BLOCK; y++) {
            shade += wk_take_cells(cells + y * WK_BLOCK);
            /* This is abs(shade), as an outline may run either way round. */
            wk_cells size = (wk_cells)wk_greater((wk_signed_cells)shade, (wk_signed_cells)-shade);
            /* A whole pixel would come to 256, so 1 is taken from that size alone. */
            size -= size >> 15;
            WK_AT(wk_levels, coverage + y * WK_TILE_WIDTH) = WK_TO_LEVELS(size >> 7);
        }
        /* The block below may not be swept, so the changes in its first row are taken now. */
        WK_AT(wk_cells, &work->shade[x]) = shade + wk_take_cells(cells + WK_BLOCK * WK_BLOCK);
    }
}

/* A block without an edge is all inside or all outside, and its first column says which. `inside`
 * is the set of those whose first column is shaded so far, which this brings up to date. */
static uint32_t ink_tile(const wk_tile *tile, uint32_t inside)
{
    wk_work *work = tile->work;
    for (int32_t band = 0; band < (tile->box.bottom - tile->box.top) / WK_BLOCK; band++) {
        uint32_t edges = work->edges[band];
        work->edges[band] = 0;
        inside &= ~edges;
        for (uint32_t rest = edges; rest; rest &= rest - 1) {
            int32_t block = wk_first_block(rest);
            sweep(work, band * WK_BLOCK, block * WK_BLOCK);
            inside |= (uint32_t)(work->shade[block * WK_BLOCK] / WHOLE) << block;
        }
        wk_ink_band(tile, band, edges, inside & ~edges);
    }
    return inside;
}

/* A rectangle whose sides all lie between pixels has no smooth edge, and is only a fill. */
static bool fill_if_crisp(const wk_ink *ink, const wk_point *points, uint32_t count)
{
    if (count != 4)
        return false;
    const wk_point *a = &points[0];
    const wk_point *b = &points[2];
    /* Of the two other corners, one must be in the row of a, and one in the row of b. */
    const wk_point *beside_a = points[1].y == a->y ? &points[1] : &points[3];
    const wk_point *beside_b = points[1].y == a->y ? &points[3] : &points[1];
    if (beside_a->x != b->x || beside_a->y != a->y || beside_b->x != a->x || beside_b->y != b->y ||
        (a->x | a->y | b->x | b->y) & (WK_FINE - 1))
        return false;
    wk_box box = {wk_min(a->x, b->x) >> 8, wk_min(a->y, b->y) >> 8, wk_max(a->x, b->x) >> 8,
                  wk_max(a->y, b->y) >> 8};
    wk_ink_solid(ink, &box);
    return true;
}

void wk_polygon(const wk_pen *pen, const wk_point *points, uint32_t count, uint32_t color,
                wk_workspace *workspace)
{
    wk_tile tile;
    if (count < 3 || !wk_dip(&tile.ink, pen, color) || fill_if_crisp(&tile.ink, points, count) ||
        !wk_first_tile(&tile, workspace, points, count, 0))
        return;
    uint32_t inside = 0;
    do {
        add_edges(&tile, points, count);
        inside = ink_tile(&tile, inside);
        if (tile.box.bottom == tile.all.bottom) {
            /* The next column of tiles, or the next call, starts without shade. */
            wk_rows shade = {(uint8_t *)tile.work->shade, 0};
            wk_fill_rows(shade, WK_INDEX, tile.box.right - tile.box.left, 1, 0);
            inside = 0;
        }
    } while (wk_next_tile(&tile));
}
