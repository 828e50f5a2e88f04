/* What the files for text and shapes share. Each of them only works out coverage: how much of a
 * pixel the shape covers, from 0 to 255. pen.c turns that into colour and stencil. */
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
