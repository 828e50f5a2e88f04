/* The inner loops that work colours out: blends, and conversion to a framebuffer's format. */
#include "wk_vector.h"

uint32_t wk_fade(uint32_t color, uint32_t opacity)
{
    return LANE_OF(scale(wk_splat(color), factor(opacity)), 0);
}

/* ---- Stores, which convert ---- */

#define SWAPPED(i) ((i) % 2 ? (i) : (i) ^ 2)
#define EVEN(i) (2 * (i))
#define ODD(i) (2 * (i) + 1)
/* Byte i of the 24-bit pixels; and the same from a third of the way along. */
#define PACKED(i) (((i) / 3 * 4 + (i) % 3) % (4 * WK_LANES))
#define PACKED_LATER(i) PACKED((i) + WK_LANES)

WK_INLINE wk_vector swap_red_and_blue(wk_vector c)
{
#if QUICK_PICK
    return PICK(c, c, SWAPPED);
#else
    return (c >> 16 & 0xFF) | (c & 0xFF00) | (c << 16 & 0xFF0000);
#endif
}

#if WK_LANES > 1
/* Takes `bits` from one vector and the other bits from the second. */
WK_INLINE halves choose(uint16_t bits, halves from, halves others)
{
    return ((from ^ others) & bits) ^ others;
}

/* Two vectors of colours as one of 15- or 16-bit pixels. */
WK_INLINE halves narrowed(wk_vector a, wk_vector b, wk_format format)
{
    halves red_blue = (halves)PICK(a, b, EVEN);
    halves green = (halves)PICK(a, b, ODD);
    bool bgr = !wk_red_is_lowest(format);
    halves high = bgr ? red_blue : red_blue << 8;
    halves low = bgr ? red_blue >> 3 : red_blue >> 11;
    if (wk_layouts[format].green_bits == 6)
        return choose(0x7E0, green << 3, choose(0x1F, low, high));
    return choose(0x3E0, green << 2, choose(0x1F, low, high >> 1));
}
#endif

WK_INLINE void store_one(uint8_t *to, uint32_t color, wk_format format)
{
    uint32_t pixel = wk_encode(color, format);
    if (wk_pixel_bytes(format) == 4)
        WK_AT(uint32_t, to) = pixel;
    else if (wk_pixel_bytes(format) == 2)
        WK_AT(uint16_t, to) = (uint16_t)pixel;
    else
        wk_store_24(to, pixel);
}

WK_INLINE void store(uint8_t *to, wk_vector colors, wk_format format)
{
#if WK_LANES == 1
    store_one(to, colors, format);
#else
    if (wk_pixel_bytes(format) > 2 && wk_red_is_lowest(format))
        colors = swap_red_and_blue(colors);
    if (wk_pixel_bytes(format) == 4) {
        WK_AT(wk_vector, to) = format == WK_ARGB ? colors : colors & 0xFFFFFF;
    } else if (wk_pixel_bytes(format) == 2) {
        halves twice = narrowed(colors, colors, format);
        WK_AT(narrow, to) = WK_AT(narrow, &twice);
    } else if (QUICK_PICK) {
        /* The packed pixels fill three quarters of a vector, so two halves overlap. */
        wk_vector first = PICK(colors, colors, PACKED);
        wk_vector later = PICK(colors, colors, PACKED_LATER);
        WK_AT(narrow, to) = WK_AT(narrow, &first);
        WK_AT(narrow, to + WK_LANES) = WK_AT(narrow, &later);
    } else {
        for (int lane = 0; lane < WK_LANES; lane++)
            wk_store_24(to + 3 * lane, colors[lane]);
    }
#endif
}

WK_INLINE void store_two(uint8_t *to, wk_vector a, wk_vector b, wk_format format)
{
#if WK_LANES > 1
    if (wk_pixel_bytes(format) == 2) {
        WK_AT(halves, to) = narrowed(a, b, format);
        return;
    }
#endif
    store(to, a, format);
    store(to + WK_LANES * wk_pixel_bytes(format), b, format);
}

/* ---- One loop, which the compiler specialises for each mix and format ---- */

/* The first `count` pixels or coverages at an address. Further lanes repeat the last of them. */
WK_INLINE wk_vector load(const uint8_t *at, int32_t count)
{
#if WK_LANES > 1
#define LANE(i) WK_AT(uint32_t, at + 4 * wk_min(i, count - 1))
    if (count < WK_LANES)
        return (wk_vector){EVERY_LANE(LANE)};
#endif
    (void)count;
    return WK_AT(wk_vector, at);
}

WK_INLINE mask_word load_mask(const uint8_t *at, int32_t count)
{
    if (count == WK_LANES)
        return WK_AT(mask_word, at);
    mask_word word = 0;
#pragma GCC unroll 8
    for (int i = 0; i < WK_LANES - 1; i++)
        word |= (mask_word)at[wk_min(i, count - 1)] << 8 * i;
    return word;
}

typedef enum opacity { CLEAR, TRANSLUCENT, OPAQUE } opacity;

/* Whether a vector of pixels is all clear or all opaque, as much of a shadow or a cursor is. The
 * test uses integer registers, so it takes no time from the vector unit. */
WK_INLINE opacity opacity_of(const uint8_t *at)
{
    if (WK_LANES == 1) {
        if (!WK_AT(uint32_t, at))
            return CLEAR;
        return at[3] == 255 ? OPAQUE : TRANSLUCENT;
    }
    uint64_t any = 0;
    uint64_t all = ~any;
#pragma GCC unroll 4
    for (int i = 0; i < 4 * WK_LANES; i += 8) {
        any |= WK_AT(uint64_t, at + i);
        all &= WK_AT(uint64_t, at + i);
    }
    if (!any)
        return CLEAR;
    return (uint32_t)(all & all >> 32) >> 24 == 255 ? OPAQUE : TRANSLUCENT;
}

/* The colours of `count` pixels from x on. */
WK_INLINE wk_vector mixed(const wk_job *job, wk_mix mix, ptrdiff_t x, int32_t count)
{
    const uint8_t *from = job->from.first;
    if (mix == WK_MIX_COPY)
        return load(from + 4 * x, count);
    wk_vector color = wk_splat(job->value);
    wk_vector under = load(job->under.first + 4 * x, count);
    if (mix == WK_MIX_COLOR)
        return over(color, under);
    if (mix == WK_MIX_FADED)
        return over(scale(load(from + 4 * x, count), factor(job->value)), under);
    if (mix == WK_MIX_OVER) {
        opacity seen = count == WK_LANES ? opacity_of(from + 4 * x) : TRANSLUCENT;
        if (seen == CLEAR)
            return under;
        return seen == OPAQUE ? load(from + 4 * x, count) : over(load(from + 4 * x, count), under);
    }
    mask_word coverage = load_mask(from + x, count);
    if (mix == WK_MIX_TRIM)
        return scale(under, mask_factors(coverage));
    if (!coverage)
        return under;
    if (job->value < WK_SOLID(0))
        return over(scale(color, mask_factors(coverage)), under);
    return coverage == (mask_word)-1 ? color : over_solid(color, mask_factors(coverage), under);
}

/* A row that is shorter than a vector. */
WK_INLINE void short_row(const wk_job *job, wk_mix mix, wk_format format)
{
    int32_t size = wk_pixel_bytes(format);
    if (mix == WK_MIX_COPY) {
        for (int32_t x = 0; x < job->width; x++)
            store_one(job->to.first + x * size, WK_AT(uint32_t, job->from.first + 4 * x), format);
        return;
    }
    wk_vector few = mixed(job, mix, 0, job->width);
#pragma GCC unroll 8
    for (int32_t i = 0; i + 1 < WK_LANES; i++)
        store_one(job->to.first + wk_min(i, job->width - 1) * size, LANE_OF(few, i), format);
}

/* A longer row ends with a vector that overlaps the one before it. That last vector is mixed first,
 * while the pixels under it are still unchanged. */
WK_INLINE void long_row(const wk_job *job, wk_mix mix, wk_format format)
{
    ptrdiff_t x = 0;
    ptrdiff_t last = job->width - WK_LANES;
    ptrdiff_t size = wk_pixel_bytes(format);
#ifdef __OPTIMIZE_SIZE__
    if (WK_LANES == 1) {
        /* Single pixels fit any row, so a build for size needs only this loop. */
        for (; x <= last; x++)
            store(job->to.first + x * size, mixed(job, mix, x, 1), format);
        return;
    }
    wk_vector end = mixed(job, mix, last, WK_LANES);
    for (; x < last; x += WK_LANES)
        store(job->to.first + x * size, mixed(job, mix, x, WK_LANES), format);
#else
    wk_vector end = mixed(job, mix, last, WK_LANES);
    for (; x + WK_LANES < last; x += 2 * WK_LANES) {
        wk_vector a = mixed(job, mix, x, WK_LANES);
        wk_vector b = mixed(job, mix, x + WK_LANES, WK_LANES);
        store_two(job->to.first + x * size, a, b, format);
    }
    if (x < last)
        store(job->to.first + x * size, mixed(job, mix, x, WK_LANES), format);
#endif
    store(job->to.first + last * size, end, format);
}

WK_INLINE void run(const wk_job *given, wk_mix mix, wk_format format)
{
    wk_job job;
    wk_take_job(&job, given);
    if (WK_LANES > 1 && job.width < WK_LANES) {
        do
            short_row(&job, mix, format);
        while (wk_next_row(&job));
    } else {
        do
            long_row(&job, mix, format);
        while (wk_next_row(&job));
    }
}

void wk_copy_rows(const wk_job *job, wk_format format)
{
    switch (format) {
    case WK_RGB32:
        run(job, WK_MIX_COPY, WK_RGB32);
        break;
    case WK_BGR24:
        run(job, WK_MIX_COPY, WK_BGR24);
        break;
    case WK_RGB24:
        run(job, WK_MIX_COPY, WK_RGB24);
        break;
    case WK_BGR16:
        run(job, WK_MIX_COPY, WK_BGR16);
        break;
    case WK_RGB16:
        run(job, WK_MIX_COPY, WK_RGB16);
        break;
    case WK_BGR15:
        run(job, WK_MIX_COPY, WK_BGR15);
        break;
    case WK_RGB15:
        run(job, WK_MIX_COPY, WK_RGB15);
        break;
    default:
        wk_move_rows(job, wk_encode(0xFFFFFFFF, format));
    }
}

void wk_mix_rows(const wk_job *job, wk_mix mix, wk_format format)
{
    if (format == WK_BGR32)
        run(job, WK_MIX_OVER, WK_BGR32);
    else if (mix == WK_MIX_OVER)
        run(job, WK_MIX_OVER, WK_ARGB);
    else if (mix == WK_MIX_FADED)
        run(job, WK_MIX_FADED, WK_ARGB);
    else if (mix == WK_MIX_COLOR)
        run(job, WK_MIX_COLOR, WK_ARGB);
    else if (mix == WK_MIX_MASK)
        run(job, WK_MIX_MASK, WK_ARGB);
    else
        run(job, WK_MIX_TRIM, WK_ARGB);
}
