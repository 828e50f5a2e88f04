/* The inner loops: every pixel that the kernel writes, triangles apart, is written here. */
#include "wk_private.h"

/* ---- Arithmetic on a vector of pixels ---- */

#if WK_LANES > 1
typedef uint16_t channels __attribute__((vector_size(4 * WK_LANES)));
typedef uint16_t narrow __attribute__((vector_size(2 * WK_LANES)));
typedef uint8_t coverages __attribute__((vector_size(WK_LANES)));
#define CONVERT(value, type) __builtin_convertvector(value, type)
#define FIRST(vector) (vector)[0]

/* Each channel times factor / 255, rounded to nearest. */
WK_INLINE wk_vector scale(wk_vector pixels, wk_vector factor)
{
    channels both = (channels)(factor | factor << 16);
    channels even = ((channels)pixels & 0xFF) * both + 0x80;
    channels odd = ((channels)pixels >> 8) * both + 0x80;
    return (wk_vector)((even + (even >> 8)) >> 8 | ((odd + (odd >> 8)) & 0xFF00));
}
#else
typedef uint16_t narrow;
typedef uint8_t coverages;
#define CONVERT(value, type) (type)(value)
#define FIRST(vector) (vector)

WK_INLINE wk_vector scale(wk_vector pixels, wk_vector factor)
{
    uint32_t even = (pixels & 0xFF00FF) * factor + 0x800080;
    uint32_t odd = (pixels >> 8 & 0xFF00FF) * factor + 0x800080;
    return ((even + (even >> 8 & 0xFF00FF)) >> 8 & 0xFF00FF) |
           ((odd + (odd >> 8 & 0xFF00FF)) & 0xFF00FF00);
}
#endif

WK_INLINE wk_vector over(wk_vector top, wk_vector under) { return top + scale(under, ~top >> 24); }

uint32_t wk_fade(uint32_t color, uint32_t opacity)
{
    return FIRST(scale(wk_splat(color), wk_splat(opacity)));
}

/* Colours as a format stores them, in the low bits of each lane. */
WK_INLINE wk_vector encode(wk_vector c, wk_format format)
{
    switch (format) {
    case WK_BGR32:
    case WK_BGR24: return c & 0xFFFFFF;
    case WK_RGB32:
    case WK_RGB24: return (c >> 16 & 0xFF) | (c & 0xFF00) | (c << 16 & 0xFF0000);
    case WK_BGR16: return (c >> 8 & 0xF800) | (c >> 5 & 0x7E0) | (c >> 3 & 0x1F);
    case WK_RGB16: return (c << 8 & 0xF800) | (c >> 5 & 0x7E0) | (c >> 19 & 0x1F);
    case WK_BGR15: return (c >> 9 & 0x7C00) | (c >> 6 & 0x3E0) | (c >> 3 & 0x1F);
    case WK_RGB15: return (c << 7 & 0x7C00) | (c >> 6 & 0x3E0) | (c >> 19 & 0x1F);
    default: return c;
    }
}

/* ---- Loads and stores, of a whole vector or of its first pixel `alone` ---- */

WK_INLINE wk_vector load(const uint8_t *row, ptrdiff_t x, bool alone)
{
    return alone ? wk_splat(WK_AT(uint32_t, row + 4 * x)) : WK_AT(wk_vector, row + 4 * x);
}

WK_INLINE wk_vector load_mask(const uint8_t *row, ptrdiff_t x, bool alone)
{
    if (alone) return wk_splat(row[x]);
    return CONVERT(CONVERT(WK_AT(coverages, row + x), narrow), wk_vector);
}

WK_INLINE void store_24(uint8_t *to, uint32_t pixel)
{
    WK_AT(uint16_t, to) = (uint16_t)pixel;
    to[2] = (uint8_t)(pixel >> 16);
}

WK_INLINE void store(uint8_t *row, ptrdiff_t x, wk_vector colors, wk_format format, bool alone)
{
    int32_t bytes = wk_pixel_bytes(format);
    uint8_t *to = row + x * bytes;
    wk_vector pixels = encode(colors, format);
    if (alone && bytes == 4) WK_AT(uint32_t, to) = FIRST(pixels);
    else if (alone && bytes == 2) WK_AT(uint16_t, to) = (uint16_t)FIRST(pixels);
    else if (bytes == 4) WK_AT(wk_vector, to) = pixels;
    else if (bytes == 2) WK_AT(narrow, to) = CONVERT(pixels, narrow);
    else if (alone || WK_LANES == 1) store_24(to, FIRST(pixels));
#if WK_LANES > 1
    else
        for (int lane = 0; lane < WK_LANES; lane++) store_24(to + 3 * lane, pixels[lane]);
#endif
}

/* ---- Copies and blends: one loop, which the compiler specialises for each mix and format ---- */

WK_INLINE wk_vector mixed(const wk_job *job, wk_mix mix, ptrdiff_t x, bool alone)
{
    const uint8_t *from = job->from.first;
    if (mix == WK_MIX_COPY) return load(from, x, alone);
    wk_vector value = wk_splat(job->value), under = load(job->under.first, x, alone);
    switch (mix) {
    case WK_MIX_OVER: return over(load(from, x, alone), under);
    case WK_MIX_FADED: return over(scale(load(from, x, alone), value), under);
    case WK_MIX_COLOR: return over(value, under);
    case WK_MIX_MASK: return over(scale(value, load_mask(from, x, alone)), under);
    default: return scale(under, load_mask(from, x, alone));
    }
}

WK_INLINE void run(const wk_job *given, wk_mix mix, wk_format format)
{
    /* A local copy stays in registers, since no store can alias it. */
    wk_job job;
    job.to = given->to, job.from = given->from, job.under = given->under, job.value = given->value;
    ptrdiff_t width = given->width, last = width - WK_LANES;
    for (int32_t rows = given->height;;) {
        if (last < 0) {
            for (ptrdiff_t x = 0; x < width; x++)
                store(job.to.first, x, mixed(&job, mix, x, true), format, true);
        } else {
            /* The row ends with one overlapping vector, mixed before its pixels can change. */
            wk_vector end = mixed(&job, mix, last, false);
            for (ptrdiff_t x = 0; x < last; x += WK_LANES)
                store(job.to.first, x, mixed(&job, mix, x, false), format, false);
            store(job.to.first, last, end, format, false);
        }
        if (--rows == 0) return;
        job.to.first += job.to.pitch;
        job.from.first += job.from.pitch;
        job.under.first += job.under.pitch;
    }
}

void wk_copy_rows(const wk_job *job, wk_format format)
{
    switch (format) {
    case WK_BGR32: run(job, WK_MIX_COPY, WK_BGR32); break;
    case WK_RGB32: run(job, WK_MIX_COPY, WK_RGB32); break;
    case WK_BGR24: run(job, WK_MIX_COPY, WK_BGR24); break;
    case WK_RGB24: run(job, WK_MIX_COPY, WK_RGB24); break;
    case WK_BGR16: run(job, WK_MIX_COPY, WK_BGR16); break;
    case WK_RGB16: run(job, WK_MIX_COPY, WK_RGB16); break;
    case WK_BGR15: run(job, WK_MIX_COPY, WK_BGR15); break;
    case WK_RGB15: run(job, WK_MIX_COPY, WK_RGB15); break;
    default: run(job, WK_MIX_COPY, WK_ARGB);
    }
}

void wk_mix_rows(const wk_job *job, wk_mix mix, wk_format format)
{
    if (format == WK_BGR32) run(job, WK_MIX_OVER, WK_BGR32);
    else if (mix == WK_MIX_OVER) run(job, WK_MIX_OVER, WK_ARGB);
    else if (mix == WK_MIX_FADED) run(job, WK_MIX_FADED, WK_ARGB);
    else if (mix == WK_MIX_COLOR) run(job, WK_MIX_COLOR, WK_ARGB);
    else if (mix == WK_MIX_MASK) run(job, WK_MIX_MASK, WK_ARGB);
    else run(job, WK_MIX_TRIM, WK_ARGB);
}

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
            if (mask[x] >= WK_INSIDE) WK_AT(uint16_t, to + 2 * x) = index;
    }
}

/* ---- Fills ---- */

#if WK_LANES > 1
typedef wk_vector block;
#else
typedef uintptr_t block;
#endif

/* Fills rows that one or two stores of a type can cover: the edges that a drag uncovers. */
#define FILL_NARROW(type)                                                                          \
    for (int32_t y = 0; y < height; y++) {                                                         \
        uint8_t *row = to.first + y * to.pitch;                                                    \
        WK_AT(type, row) = (type)pattern;                                                          \
        WK_AT(type, row + bytes - sizeof(type)) = (type)pattern;                                   \
    }

static void fill_pattern(wk_rows to, size_t bytes, int32_t height, uint32_t word)
{
    uint64_t pattern = (uint64_t)word << 32 | word;
    if (bytes < 2) FILL_NARROW(uint8_t)
    else if (bytes < 4) FILL_NARROW(uint16_t)
    else if (bytes < 8) FILL_NARROW(uint32_t)
    else if (bytes <= 16) FILL_NARROW(uint64_t)
    else
        for (int32_t y = 0; y < height; y++) {
            uint8_t *at = to.first + y * to.pitch, *end = at + bytes;
#if WK_LANES > 1
            block many = wk_splat(word);
#else
            block many = (block)pattern;
#endif
            for (; end - at >= (ptrdiff_t)(4 * sizeof many); at += 4 * sizeof many) {
                WK_AT(block, at) = many;
                WK_AT(block, at + sizeof many) = many;
                WK_AT(block, at + 2 * sizeof many) = many;
                WK_AT(block, at + 3 * sizeof many) = many;
            }
            for (; end - at >= (ptrdiff_t)sizeof many; at += sizeof many) WK_AT(block, at) = many;
            for (; end - at > 16; at += 8) WK_AT(uint64_t, at) = pattern;
            WK_AT(uint64_t, end - 16) = pattern;
            WK_AT(uint64_t, end - 8) = pattern;
        }
}

/* Three blocks hold a whole number of 24-bit pixels, so they repeat along the row. */
static void fill_24(wk_rows to, int32_t width, int32_t height, uint32_t pixel)
{
    enum { PIXELS = sizeof(block) };
    if (width < PIXELS) {
        for (int32_t y = 0; y < height; y++)
            for (int32_t x = 0; x < width; x++) store_24(to.first + y * to.pitch + 3 * x, pixel);
        return;
    }
    uint8_t run[3 * PIXELS];
    for (int x = 0; x < PIXELS; x++) store_24(run + 3 * x, pixel);
    block a = WK_AT(block, run), b = WK_AT(block, run + PIXELS), c = WK_AT(block, run + 2 * PIXELS);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x += PIXELS) {
            uint8_t *at = to.first + y * to.pitch + 3 * wk_min(x, width - PIXELS);
            WK_AT(block, at) = a, WK_AT(block, at + PIXELS) = b, WK_AT(block, at + 2 * PIXELS) = c;
        }
}

void wk_fill_rows(wk_rows to, wk_format format, int32_t width, int32_t height, uint32_t value)
{
    uint32_t pixel = FIRST(encode(wk_splat(value), format));
    int32_t bytes = wk_pixel_bytes(format);
    if (bytes == 1) pixel = (pixel & 0xFF) * 0x01010101;
    if (bytes == 2) pixel = (pixel & 0xFFFF) * 0x00010001;
    if (bytes == 3) fill_24(to, width, height, pixel);
    else fill_pattern(to, (size_t)(width * bytes), height, pixel);
}
