/* What the files for text and shapes share. Each of them only works out coverage: how much of a
 * pixel the shape covers, from 0 to 255. pen.c turns that into colour and stencil.
 *
 * Lines and polygons measure in fine units, of which a pixel has 256. For such a place, `x >> 8` is
 * the pixel that it lies in: unlike a division, the shift rounds a negative number down too. */
#ifndef WK_PEN_H
#define WK_PEN_H

#include "wk_private.h"

/* A pen that has been checked, with a colour. */
typedef struct wk_ink {
    const wk_surface *picture, *stencil;
    wk_box clip; /* within both surfaces */
    uint32_t color;
    uint16_t index;
} wk_ink;

/* Dips a pen in a colour: checks it, and fills in `ink`. False if it can draw nothing. */
bool wk_dip(wk_ink *ink, const wk_pen *pen, uint32_t color);
/* Draws a box that lies within the clip and is not empty. `coverage` has a byte for each of its
 * pixels, in rows `pitch` apart, or is NULL if all are wholly covered. */
void wk_ink_box(const wk_ink *ink, const wk_box *box, const uint8_t *coverage, ptrdiff_t pitch);

/* ---- Tiles. Lines and polygons are worked out a tile at a time, in the caller's workspace. A tile
 * is divided into square blocks, and a block is marked when an edge passes through it. Only those
 * are looked at pixel by pixel, so that the cost follows the shape and not the box around it. ----
 */

#define WK_BLOCK 8
#define WK_TILE_WIDTH (32 * WK_BLOCK)     /* the marks of a row of blocks are the bits of a word */
#define WK_TILE_PITCH (WK_TILE_WIDTH + 8) /* rows a power of two apart would share cache sets */

/* The part of the clip that lies within `margin` fine units of the box around some points. */
void wk_box_around(wk_box *box, const wk_ink *ink, const wk_point *points, uint32_t count,
                   int32_t margin);

/* In a tile `width` pixels wide, the x at which the run of blocks from x on ends. A run is all
 * marked or all unmarked. */
WK_INLINE int32_t wk_run_end(uint32_t marks, int32_t x, int32_t width)
{
    uint32_t rest = marks >> x / WK_BLOCK;
    uint32_t different = rest & 1 ? ~rest : rest;
    if (!different)
        return width;
#ifdef __riscv /* There, __builtin_ctz may be a library call. */
    for (; !(different & 1); different >>= 1)
        x += WK_BLOCK;
#else
    x += __builtin_ctz(different) * WK_BLOCK;
#endif
    return wk_min(x, width);
}

/* ---- Text. ---- */

#define WK_REPLACEMENT 0xFFFD /* the character that stands for an unreadable or unknown one */
#define WK_NO_GLYPH UINT32_MAX

/* Reads the character at text[*at], and moves `at` past it. */
uint32_t wk_read_utf8(const uint8_t *text, size_t length, size_t *at);
/* The number of a character's glyph in a PSF, or WK_NO_GLYPH. */
uint32_t wk_find_in_psf(const wk_psf *psf, uint32_t code);
/* Draws a glyph with its corner at (x, y), of which `box` is the visible part. */
void wk_ink_psf_glyph(const wk_ink *ink, const wk_box *box, const wk_psf *psf, uint32_t glyph,
                      int32_t x, int32_t y);

#endif
