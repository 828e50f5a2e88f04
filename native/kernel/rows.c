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

/* ---- What fills and copies share ---- */

enum { STEP = sizeof(wk_block) };

#if WK_LANES > 1
#define REPEATED(word) wk_splat(word)
#else
#define REPEATED(word) (wk_block)((uint64_t)(word) << 32 | (word))
#endif

/* The bytes from an address to the first aligned block at or after it, in whole 32-bit words. */
WK_INLINE ptrdiff_t to_next_block(const uint8_t *at)
{
    return (ptrdiff_t)(-(uintptr_t)at & (STEP - 4));
}

/* A row mostly starts and ends in the middle of a cache line, which the processor must fetch before
 * it can change a part of it. Asking for both one row early halves the time of a window's fill.
 * A prefetch is only a hint: it cannot fault, and uncached video memory is not read for it. */
WK_INLINE void prefetch_ends(uintptr_t row, size_t size)
{
    __builtin_prefetch((void *)row, 1);
    __builtin_prefetch((void *)(row + size - 1), 1);
}

/* ---- Fills ---- */

/* Fills rows that one or two stores of a type can cover: the edges that a drag uncovers. */
#define FILL_NARROW(type)                                                                          \
    for (int32_t y = 0; y < height; y++) {                                                         \
        uint8_t *row = to.first + y * to.pitch;                                                    \
        WK_AT(type, row) = (type)pattern;                                                          \
        WK_AT(type, row + size - sizeof(type)) = (type)pattern;                                    \
    }

/* Fills a row of more than 16 bytes. Its first and last stores overlap the others, so that those
 * can be aligned. */
WK_INLINE void fill_row(uint8_t *at, uint8_t *end, uint32_t word)
{
    wk_block many = REPEATED(word);
    if (STEP > 16 && end - at < STEP) {
        for (; end - at > 4; at += 4)
            WK_AT(uint32_t, at) = word;
        WK_AT(uint32_t, end - 4) = word;
        return;
    }
    WK_AT(wk_block, at) = many;
    for (at += to_next_block(at); end - at >= 4 * STEP; at += 4 * STEP) {
        WK_AT(wk_block, at) = many;
        WK_AT(wk_block, at + STEP) = many;
        WK_AT(wk_block, at + 2 * STEP) = many;
        WK_AT(wk_block, at + 3 * STEP) = many;
    }
    for (; end - at > STEP; at += STEP)
        WK_AT(wk_block, at) = many;
    WK_AT(wk_block, end - STEP) = many;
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
            uint8_t *row = to.first + y * to.pitch;
            prefetch_ends((uintptr_t)row + (uintptr_t)to.pitch, size);
            fill_row(row, row + size, word);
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
    for (int32_t y = 0; y < height; y++) {
        uint8_t *row = to.first + y * to.pitch;
        prefetch_ends((uintptr_t)row + (uintptr_t)to.pitch, 3 * (size_t)width);
        for (int32_t x = 0; x < width; x += PIXELS) {
            uint8_t *at = row + 3 * wk_min(x, width - PIXELS);
            WK_AT(wk_block, at) = a;
            WK_AT(wk_block, at + PIXELS) = b;
            WK_AT(wk_block, at + 2 * PIXELS) = c;
        }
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
    wk_block kept = REPEATED(keep);
    if (size < STEP) {
        for (ptrdiff_t at = 0; at < size; at += 4)
            MOVE(uint32_t, at, keep);
        return;
    }
    /* The first and last blocks overlap the others, so that those can be aligned. */
    MOVE(wk_block, 0, kept);
    ptrdiff_t at = to_next_block(to);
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
        prefetch_ends((uintptr_t)job.to.first + (uintptr_t)job.to.pitch, 4 * (size_t)job.width);
        move_row(job.to.first, job.from.first, 4 * job.width, keep);
    } while (wk_next_row(&job));
}
