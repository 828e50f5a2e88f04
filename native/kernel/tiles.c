/* Going through the tiles of a line or a polygon, and drawing their blocks: see wk_tile.h. */
#include "wk_tile.h"

WK_HOT void start_tile(wk_tile *tile, int32_t left, int32_t top)
{
    tile->box.left = left;
    tile->box.top = top;
    tile->box.right = wk_min(left + WK_TILE_WIDTH, tile->all.right);
    tile->box.bottom = wk_min(top + WK_TILE_HEIGHT, tile->all.bottom);
}

/* Rounds `at` down to the grid of blocks that starts at `corner`. */
WK_INLINE int32_t round_down(int32_t at, int32_t corner)
{
    return at - ((at - corner) & (WK_BLOCK - 1));
}

bool wk_first_tile(wk_tile *tile, wk_workspace *workspace, const wk_point *points, uint32_t count,
                   int32_t margin)
{
    wk_box fine = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < count; i++)
        fine = wk_unite(fine, (wk_box){points[i].x, points[i].y, points[i].x, points[i].y});
    wk_box shape = {(fine.left >> 8) - margin, (fine.top >> 8) - margin,
                    (fine.right >> 8) + margin + 1, (fine.bottom >> 8) + margin + 1};
    wk_box visible = wk_intersect(shape, tile->ink.clip);

    tile->work = (wk_work *)workspace;
    tile->all.left = round_down(visible.left, shape.left);
    tile->all.top = round_down(visible.top, shape.top);
    tile->all.right = round_down(visible.right + WK_BLOCK - 1, shape.left);
    tile->all.bottom = round_down(visible.bottom + WK_BLOCK - 1, shape.top);
    start_tile(tile, tile->all.left, tile->all.top);
    return !wk_empty(visible);
}

bool wk_next_tile(wk_tile *tile)
{
    if (tile->box.bottom < tile->all.bottom)
        start_tile(tile, tile->box.left, tile->box.bottom);
    else
        start_tile(tile, tile->box.right, tile->all.top);
    return tile->box.left < tile->all.right;
}

void wk_ink_solid(const wk_ink *ink, const wk_box *box)
{
    wk_box visible = wk_intersect(*box, ink->clip);
    if (!wk_empty(visible))
        wk_ink_box(ink, &visible, NULL, 0);
}

/* Blocks that lie side by side are drawn together, as a run. */
WK_HOT void ink_runs(const wk_tile *tile, int32_t band, uint32_t blocks, bool solid)
{
    int32_t top = tile->box.top + band * WK_BLOCK;
    while (blocks) {
        int32_t first = wk_first_block(blocks);
        /* Adding the run's first bit carries through all of it, into the bit after its end. */
        uint32_t carried = blocks + (1u << first);
        int32_t end = carried ? wk_first_block(carried) : WK_TILE_WIDTH / WK_BLOCK;
        blocks &= carried;

        int32_t left = tile->box.left;
        wk_box run = {left + first * WK_BLOCK, top, left + end * WK_BLOCK, top + WK_BLOCK};
        run = wk_intersect(run, tile->ink.clip);
        if (wk_empty(run))
            continue;
        const uint8_t *coverage = (const uint8_t *)tile->work->coverage;
        coverage += (run.top - top) * WK_TILE_WIDTH + (run.left - left);
        wk_ink_box(&tile->ink, &run, solid ? NULL : coverage, WK_TILE_WIDTH);
    }
}

void wk_ink_band(const wk_tile *tile, int32_t band, uint32_t edges, uint32_t solid)
{
    ink_runs(tile, band, edges, false);
    ink_runs(tile, band, solid, true);
}
