/* Scrolling: a copy whose source and target overlap. The order of the work makes it safe, as in
 * memmove: no pixel is overwritten before it has been read. */
#include "wk_private.h"

enum { STEP = sizeof(wk_block), STRIDE = 4 * STEP };

WK_INLINE void move_block(uint8_t *to, const uint8_t *from)
{
    WK_AT(wk_block, to) = WK_AT(wk_block, from);
}

/* Reads all of a stride before it writes any of it. */
WK_INLINE void move_stride(uint8_t *to, const uint8_t *from)
{
    wk_block a = WK_AT(wk_block, from);
    wk_block b = WK_AT(wk_block, from + STEP);
    wk_block c = WK_AT(wk_block, from + 2 * STEP);
    wk_block d = WK_AT(wk_block, from + 3 * STEP);
    WK_AT(wk_block, to) = a;
    WK_AT(wk_block, to + STEP) = b;
    WK_AT(wk_block, to + 2 * STEP) = c;
    WK_AT(wk_block, to + 3 * STEP) = d;
}

/* The first and last blocks are read first and written last. They may overlap the blocks between
 * them, which can therefore be aligned, and need not fit the row exactly. Strides are aligned too,
 * as one that lies in a single cache line is a sixth quicker. */
WK_HOT void move_long_row(uint8_t *to, const uint8_t *from, ptrdiff_t size, bool backward)
{
    wk_block first = WK_AT(wk_block, from);
    wk_block last = WK_AT(wk_block, from + size - STEP);
    if (backward) {
        ptrdiff_t end = size - (ptrdiff_t)((uintptr_t)(to + size) % STEP);
        for (; end > STEP && (uintptr_t)(to + end) % STRIDE; end -= STEP)
            move_block(to + end - STEP, from + end - STEP);
        for (; end >= STRIDE; end -= STRIDE)
            move_stride(to + end - STRIDE, from + end - STRIDE);
        for (; end > STEP; end -= STEP)
            move_block(to + end - STEP, from + end - STEP);
    } else {
        ptrdiff_t at = (ptrdiff_t)(-(uintptr_t)to % STEP);
        for (; at + STEP < size && (uintptr_t)(to + at) % STRIDE; at += STEP)
            move_block(to + at, from + at);
        for (; at + STRIDE <= size; at += STRIDE)
            move_stride(to + at, from + at);
        for (; at + STEP < size; at += STEP)
            move_block(to + at, from + at);
    }
    WK_AT(wk_block, to) = first;
    WK_AT(wk_block, to + size - STEP) = last;
}

WK_INLINE void move_short_row(uint8_t *to, const uint8_t *from, ptrdiff_t size, bool backward)
{
    for (ptrdiff_t i = 0; i < size; i++) {
        ptrdiff_t at = backward ? size - 1 - i : i;
        to[at] = from[at];
    }
}

void wk_scroll(const wk_surface *surface, wk_rect area, int32_t dx, int32_t dy)
{
    wk_box source = wk_part(surface, &area);
    wk_box target = wk_place(wk_rect_of(source), dx, dy, source);
    if (!wk_is_format(surface->format) || wk_empty(target))
        return;

    ptrdiff_t size = (target.right - target.left) * wk_pixel_bytes(surface->format);
    int32_t height = target.bottom - target.top;
    wk_rows to = wk_rows_at(surface, target.left, target.top);
    wk_rows from = wk_rows_at(surface, target.left - dx, target.top - dy);
    if (size == to.pitch) {
        /* Whole rows with no gap between them, as a console has, can move as one long row. */
        size *= height;
        height = 1;
    }
    /* Pixels that move down, or straight to the right, are taken from the last to the first. */
    bool backward = dy > 0 || (dy == 0 && dx > 0);
    for (int32_t i = 0; i < height; i++) {
        ptrdiff_t offset = (backward ? height - 1 - i : i) * to.pitch;
        if (size < STEP)
            move_short_row(to.first + offset, from.first + offset, size, backward);
        else
            move_long_row(to.first + offset, from.first + offset, size, backward);
    }
}
