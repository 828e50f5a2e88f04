/* The inner loops that only move memory: stencil writes, fills and plain copies. */
#include "wk_vector.h"

/* ---- Stencil writes ---- */

void wk_stamp_rows(const wk_job *job)
{
    _Static_assert(WK_INSIDE == 128, "the top bit of a coverage says whether it is inside");
    ptrdiff_t width = job->width;
    uint16_t index = (uint16_t)job->value;
    for (int32_t y = 0; y < job->height; y++) {
        uint8_t *to = job->to.first + y * job->to.pitch;
        const uint8_t *mask = job->from.first + y * job->from.pitch;
        ptrdiff_t x = 0;
        for (; x + WK_LANES <= width; x += WK_LANES) {
            narrow outside = (CONVERT(WK_AT(coverages, mask + x), narrow) >> 7) - 1;
            WK_AT(narrow, to + 2 * x) = (WK_AT(narrow, to + 2 * x) & outside) | (index & ~outside);
        }
        for (; x < width; x++)
            if (mask[x] >= WK_INSIDE)
                WK_AT(uint16_t, to + 2 * x) = index;
    }
}

/* ---- Fills ---- */

#if WK_LANES > 1
#define REPEATED(word) wk_splat(word)
#else
#define REPEATED(word) (wk_block)((uint64_t)(word) << 32 | (word))
#endif

/* Fills rows that one or two stores of a type can cover: the edges that a drag uncovers. */
#define FILL_NARROW(type)                                                                          \
    for (int32_t y = 0; y < height; y++) {                                                         \
        uint8_t *row = to.first + y * to.pitch;                                                    \
        WK_AT(type, row) = (type)pattern;                                                          \
        WK_AT(type, row + size - sizeof(type)) = (type)pattern;                                    \
    }

static void fill_pattern(wk_rows to, size_t size, int32_t height, uint32_t word)
{
    uint64_t pattern = (uint64_t)word << 32 | word;
    if (size < 2) {
        FILL_NARROW(uint8_t)
    } else if (size < 4) {
        FILL_NARROW(uint16_t)
    } else if (size < 8) {
        FILL_NARROW(uint32_t)
    } else if (size <= 16) {
        FILL_NARROW(uint64_t)
    } else {
        for (int32_t y = 0; y < height; y++) {
            uint8_t *at = to.first + y * to.pitch;
            uint8_t *end = at + size;
            wk_block many = REPEATED(word);
            for (; end - at >= (ptrdiff_t)(4 * sizeof many); at += 4 * sizeof many) {
                WK_AT(wk_block, at) = many;
                WK_AT(wk_block, at + sizeof many) = many;
                WK_AT(wk_block, at + 2 * sizeof many) = many;
                WK_AT(wk_block, at + 3 * sizeof many) = many;
            }
            for (; end - at >= (ptrdiff_t)sizeof many; at += sizeof many)
                WK_AT(wk_block, at) = many;
            for (; end - at > 16; at += 8)
                WK_AT(uint64_t, at) = pattern;
            WK_AT(uint64_t, end - 16) = pattern;
            WK_AT(uint64_t, end - 8) = pattern;
        }
    }
}

/* Three blocks hold a whole number of 24-bit pixels, so they repeat along the row. */
static void fill_24(wk_rows to, int32_t width, int32_t height, uint32_t pixel)
{
    enum { PIXELS = sizeof(wk_block) };
    if (width < PIXELS) {
        for (int32_t y = 0; y < height; y++)
            for (int32_t x = 0; x < width; x++)
                wk_store_24(to.first + y * to.pitch + 3 * x, pixel);
        return;
    }
    uint8_t run[3 * PIXELS];
    for (int x = 0; x < PIXELS; x++)
        wk_store_24(run + 3 * x, pixel);
    wk_block a = WK_AT(wk_block, run);
    wk_block b = WK_AT(wk_block, run + PIXELS);
    wk_block c = WK_AT(wk_block, run + 2 * PIXELS);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x += PIXELS) {
            uint8_t *at = to.first + y * to.pitch + 3 * wk_min(x, width - PIXELS);
            WK_AT(wk_block, at) = a;
            WK_AT(wk_block, at + PIXELS) = b;
            WK_AT(wk_block, at + 2 * PIXELS) = c;
        }
}

void wk_fill_rows(wk_rows to, wk_format format, int32_t width, int32_t height, uint32_t value)
{
    uint32_t pixel = wk_encode(value, format);
    int32_t size = wk_pixel_bytes(format);
    if (size == 1)
        pixel = (pixel & 0xFF) * 0x01010101;
    if (size == 2)
        pixel = (pixel & 0xFFFF) * 0x00010001;
    if (size == 3)
        fill_24(to, width, height, pixel);
    else
        fill_pattern(to, (size_t)(width * size), height, pixel);
}

/* ---- Copies ---- */

#define MOVE(type, at, mask) WK_AT(type, to + (at)) = WK_AT(type, from + (at)) & (mask)

WK_INLINE void move_row(uint8_t *to, const uint8_t *from, ptrdiff_t size, uint32_t keep)
{
    enum { STEP = sizeof(wk_block) };
    wk_block kept = REPEATED(keep);
    if (size < STEP) {
        for (ptrdiff_t at = 0; at < size; at += 4)
            MOVE(uint32_t, at, keep);
        return;
    }
    /* The first and last blocks overlap the others, so that those can be aligned. */
    MOVE(wk_block, 0, kept);
    ptrdiff_t at = STEP - ((uintptr_t)to & (STEP - 4));
    for (; at + 4 * STEP <= size; at += 4 * STEP) {
        /* Loads come first, so that the compiler may pair them. */
        wk_block a = WK_AT(wk_block, from + at);
        wk_block b = WK_AT(wk_block, from + at + STEP);
        wk_block c = WK_AT(wk_block, from + at + 2 * STEP);
        wk_block d = WK_AT(wk_block, from + at + 3 * STEP);
        WK_AT(wk_block, to + at) = a & kept;
        WK_AT(wk_block, to + at + STEP) = b & kept;
        WK_AT(wk_block, to + at + 2 * STEP) = c & kept;
        WK_AT(wk_block, to + at + 3 * STEP) = d & kept;
    }
    for (; at + STEP < size; at += STEP)
        MOVE(wk_block, at, kept);
    MOVE(wk_block, size - STEP, kept);
}

void wk_move_rows(const wk_job *given, uint32_t keep)
{
    wk_job job;
    wk_take_job(&job, given);
    do {
        /* Processors foresee the rest of a row, but not the start of the next. A prefetch is only
         * a hint: it cannot fault, and uncached video memory is not read for it. */
        uintptr_t next = (uintptr_t)job.to.first + (uintptr_t)job.to.pitch;
#pragma GCC unroll 3
        for (uintptr_t at = 0; at < 3 * 64; at += 64)
            __builtin_prefetch((void *)(next + at), 1);
        move_row(job.to.first, job.from.first, 4 * job.width, keep);
    } while (wk_next_row(&job));
}
