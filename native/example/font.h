/* A small bitmap font: printable ASCII, 5 by 8 pixels. */
#ifndef FONT_H
#define FONT_H

#include "wk.h"

#define FONT_ADVANCE 6 /* from one character to the next */
#define FONT_HEIGHT 8

/* Draws one line on a WK_ARGB picture, with its top left corner at (x, y). */
void font_draw(const wk_surface *picture, int32_t x, int32_t y, const char *text, uint32_t color);

#endif
