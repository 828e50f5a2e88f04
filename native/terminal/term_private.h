/* What the terminal's files share. */
#ifndef TERM_PRIVATE_H
#define TERM_PRIVATE_H

#include "term.h"
#include "wm_private.h"

enum { WK_ESC = 0x1B, WK_DEL = 0x7F };

WK_INLINE wk_term_row *wk_grid_row(const wk_grid *grid, int32_t y)
{
    int32_t at = grid->top + y;
    if (at >= grid->capacity)
        at -= grid->capacity;
    return &grid->rows[at < 0 ? at + grid->capacity : at];
}

WK_INLINE wk_term_row *wk_term_row_at(const wk_term *term, int32_t y)
{
    return wk_grid_row(&term->grids[term->on_alternate], y);
}

WK_INLINE void wk_mark_cells(wk_term_row *row, int32_t from, int32_t to)
{
    row->stale_from = (uint16_t)(row->stale_to ? wk_min(row->stale_from, from) : from);
    row->stale_to = (uint16_t)wk_max(row->stale_to, to);
}

/* Puts a character in a cell, with the mark, the style and the colours of another. */
WK_INLINE void wk_set_cell(wk_cell *to, uint32_t code, const wk_cell *like)
{
    to->code = code;
    to->mark = like->mark;
    to->style = like->style;
    to->ink = like->ink;
    to->paper = like->paper;
}

/* What can be done to the cells (term_cells.c). Ranges leave their last edge out. */
void wk_term_reset(wk_term *term);
void wk_term_put(wk_term *term, uint32_t code);
size_t wk_term_put_ascii(wk_term *term, const uint8_t *text, size_t size);
void wk_term_feed(wk_term *term);
void wk_term_erase(wk_term *term, int32_t y, int32_t from, int32_t to);
void wk_term_erase_rows(wk_term *term, int32_t from, int32_t to);
void wk_term_shift_cells(wk_term *term, int32_t right);
void wk_term_shift_rows(wk_term *term, int32_t top, int32_t down);

#endif
