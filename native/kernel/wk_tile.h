/* What lines and polygons share. They are worked out a tile at a time, in the caller's workspace.
 * A tile is divided into square blocks, and a row of blocks is a band:
 *
 *     +---+---+---+---+---+
 *     |   |  /|###|#\ |   |    Only a block with an edge in it is looked at pixel by pixel. A solid
 *     +---+---+---+---+---+    one is filled and the others are passed over, so the cost follows
 *           ^   ^   ^          the shape and not the box around it.
 *        edge solid edge
 *
 * A set of blocks in a band is a word with a bit for each. (WK_TILE in wk.h is another thing: it
 * belongs to the index buffer.)
 *
 * Points are in fine units, of which a pixel has 256. For such a place, `x >> 8` is the pixel that
 * it lies in: unlike a division, the shift rounds a negative number down too. */
#ifndef WK_TILE_H
#define WK_TILE_H

#include "wk_pen.h"
#include "wk_vector.h"

#define WK_BLOCK 8
#define WK_BANDS 16
#define WK_TILE_WIDTH (32 * WK_BLOCK)
#define WK_TILE_HEIGHT (WK_BANDS * WK_BLOCK)

/* The workspace. Between calls all of it is zero, but for `coverage`. */
typedef struct __attribute__((may_alias)) wk_work {
    /* For each pixel: a line's greatest coverage so far, or a polygon's change of shade from the
     * pixel above. There is one spare row, as a polygon also writes to the cell below a pixel. */
    uint16_t cells[WK_TILE_WIDTH * (WK_TILE_HEIGHT + 1)];
    uint16_t shade[WK_TILE_WIDTH];             /* a polygon's sum of those changes, by column */
    uint32_t edges[WK_BANDS], solid[WK_BANDS]; /* the blocks that are partly and wholly covered */
    uint8_t coverage[WK_BLOCK][WK_TILE_WIDTH]; /* of the edge blocks in the band being drawn */
} wk_work;
_Static_assert(sizeof(wk_work) <= sizeof(wk_workspace), "a tile fits the workspace");

/* Blocks are counted from the shape's own corner, so that neither a clip nor a move can change a
 * rounding. Both boxes are whole blocks, and may therefore reach a little beyond the clip. */
typedef struct wk_tile {
    wk_ink ink;
    wk_work *work;
    wk_box all; /* the visible part of the shape */
    wk_box box; /* this tile */
} wk_tile;

/* These go to the first tile of a shape that reaches `margin` pixels beyond some points, and then
 * to each of the others, column by column. False if there is none. Set `tile->ink` first. */
bool wk_first_tile(wk_tile *tile, wk_workspace *workspace, const wk_point *points, uint32_t count,
                   int32_t margin);
bool wk_next_tile(wk_tile *tile);
/* Fills as much of a box as is within the clip. */
void wk_ink_solid(const wk_ink *ink, const wk_box *box);
/* Fills the solid blocks of a band, and draws the coverage of its edge blocks. */
void wk_ink_band(const wk_tile *tile, int32_t band, uint32_t edges, uint32_t solid);

/* The set of the blocks from one to another. 2^(b + 1) - 2^a has all the bits from a to b. */
WK_INLINE uint32_t wk_blocks(int32_t first, int32_t last)
{
    return (2u << last) - (1u << first);
}

/* The first block in a set that is not empty. */
WK_INLINE int32_t wk_first_block(uint32_t blocks)
{
#ifdef __riscv /* There, __builtin_ctz may be a library call. */
    int32_t first = 0;
    while (!(blocks >> first & 1))
        first++;
    return first;
#else
    return __builtin_ctz(blocks);
#endif
}

/* ---- Cells are taken a whole row of a block at a time or, without SIMD, one by one. ---- */

#if WK_LANES > 1
typedef uint16_t wk_cells __attribute__((vector_size(2 * WK_BLOCK)));
typedef int16_t wk_signed_cells __attribute__((vector_size(2 * WK_BLOCK)));
typedef uint8_t wk_levels __attribute__((vector_size(WK_BLOCK)));
#define WK_TO_LEVELS(cells) __builtin_convertvector(cells, wk_levels)
#else
typedef uint16_t wk_cells;
typedef int16_t wk_signed_cells;
typedef uint8_t wk_levels;
#define WK_TO_LEVELS(cells) (wk_levels)(cells)
#endif
#define WK_CELLS ((int32_t)sizeof(wk_levels)) /* how many are taken at a time */

#if WK_LANES == 1
#define wk_lesser wk_min
#define wk_greater wk_max
#elif defined(__aarch64__)
#define wk_lesser vminq_s16
#define wk_greater vmaxq_s16
#else
/* A comparison of vectors gives all ones in the lanes where it holds. */
WK_INLINE wk_signed_cells wk_lesser(wk_signed_cells a, wk_signed_cells b)
{
    return a ^ ((a ^ b) & (b < a));
}

WK_INLINE wk_signed_cells wk_greater(wk_signed_cells a, wk_signed_cells b)
{
    return a ^ ((a ^ b) & (b > a));
}
#endif

/* The cells of a block lie together, so that it takes few cache lines: the cell below another is
 * WK_BLOCK further on. */
WK_INLINE uint16_t *wk_cell_at(wk_work *work, uint32_t x, uint32_t y)
{
    return &work->cells[(x / WK_BLOCK * (WK_TILE_HEIGHT + 1) + y) * WK_BLOCK + x % WK_BLOCK];
}

/* Reads some cells, and leaves them zeroed. */
WK_INLINE wk_cells wk_take_cells(uint16_t *cells)
{
    wk_cells taken = WK_AT(wk_cells, cells);
    WK_AT(wk_cells, cells) = (wk_cells){0};
    return taken;
}

#endif
