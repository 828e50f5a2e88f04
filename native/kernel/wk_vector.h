/* The operations on a vector of pixels that are written differently for each instruction set. */
#ifndef WK_VECTOR_H
#define WK_VECTOR_H

#include "wk_private.h"

/* ---- Types, and the picking of bytes ---- */

#if WK_LANES > 1
typedef uint8_t bytes __attribute__((vector_size(4 * WK_LANES)));
typedef uint16_t halves __attribute__((vector_size(4 * WK_LANES)));
typedef uint16_t narrow __attribute__((vector_size(2 * WK_LANES))); /* 16 bits a pixel */
typedef uint8_t coverages __attribute__((vector_size(WK_LANES)));
#define CONVERT(value, type) __builtin_convertvector(value, type)
#define LANE_OF(vector, i) (vector)[i]

#define FOUR(f, i) f(i), f(i + 1), f(i + 2), f(i + 3)
#define SIXTEEN(f, i) FOUR(f, i), FOUR(f, i + 4), FOUR(f, i + 8), FOUR(f, i + 12)
#if WK_LANES == 8
#define EVERY_BYTE(f) SIXTEEN(f, 0), SIXTEEN(f, 16)
#define EVERY_LANE(f) FOUR(f, 0), FOUR(f, 4)
typedef uint64_t mask_word; /* a coverage for each lane */
#else
#define EVERY_BYTE(f) SIXTEEN(f, 0)
#define EVERY_LANE(f) FOUR(f, 0)
typedef uint32_t mask_word;
#endif

/* The vector whose byte i is byte f(i) of a followed by b. */
#ifdef __clang__
#define PICK(a, b, f) (wk_vector) __builtin_shufflevector((bytes)(a), (bytes)(b), EVERY_BYTE(f))
#else
#define PICK(a, b, f) (wk_vector) __builtin_shuffle((bytes)(a), (bytes)(b), (bytes){EVERY_BYTE(f)})
#endif
#else
typedef uint16_t narrow;
typedef uint8_t coverages;
#define CONVERT(value, type) (type)(value)
#define LANE_OF(vector, i) (vector)
typedef uint8_t mask_word;
#endif

/* Whether any PICK is quick. Plain SSE2 has only a few, such as every second byte. */
#if WK_LANES > 1 && (defined(__SSSE3__) || defined(__ARM_NEON))
#define QUICK_PICK 1
#else
#define QUICK_PICK 0
#endif

/* ---- scale() multiplies each channel by factor / 255, rounded to nearest. It takes a factor for
 * each pixel, in the form that the two other functions make of alphas and of a mask. ---- */

#if WK_LANES > 1 && defined(__aarch64__)
/* Compilers do not find NEON's widening multiply and rounding shifts, which halve the work. */
#include <arm_neon.h>
#define ALPHA_OF(i) ((i) | 3)
#define PIXEL_OF(i) ((i) / 4)

WK_INLINE wk_vector alpha_factors(wk_vector pixels)
{
    return PICK(pixels, pixels, ALPHA_OF);
}

WK_INLINE wk_vector mask_factors(mask_word mask)
{
    wk_vector four = wk_splat(mask);
    return PICK(four, four, PIXEL_OF);
}

WK_INLINE wk_vector scale(wk_vector pixels, wk_vector factors)
{
    uint8x16_t a = (uint8x16_t)pixels;
    uint8x16_t b = (uint8x16_t)factors;
    uint16x8_t low = vmull_u8(vget_low_u8(a), vget_low_u8(b));
    uint16x8_t high = vmull_high_u8(a, b);
    uint8x8_t first = vraddhn_u16(low, vrshrq_n_u16(low, 8));
    return (wk_vector)vraddhn_high_u16(first, high, vrshrq_n_u16(high, 8));
}
#else
WK_INLINE wk_vector alpha_factors(wk_vector pixels)
{
    return pixels >> 24;
}

WK_INLINE wk_vector mask_factors(mask_word mask)
{
    return CONVERT(CONVERT((coverages)mask, narrow), wk_vector);
}

WK_INLINE wk_vector scale(wk_vector pixels, wk_vector factors)
{
#if WK_LANES > 1
    halves both = (halves)(factors | factors << 16);
    halves even = ((halves)pixels & 0xFF) * both + 0x80;
    halves odd = ((halves)pixels >> 8) * both + 0x80;
    return (wk_vector)((even + (even >> 8)) >> 8 | ((odd + (odd >> 8)) & 0xFF00));
#elif UINTPTR_MAX > UINT32_MAX && !defined(__riscv)
    /* All four channels fit one register. On RISC-V these constants would be writable data. */
    const uint64_t low = 0x00FF00FF00FF00FF;
    uint64_t all = ((pixels | (uint64_t)pixels << 24) & low) * factors + 0x0080008000800080;
    all = (all + (all >> 8 & low)) >> 8 & low;
    return (uint32_t)(all | all >> 24);
#else
    uint32_t even = (pixels & 0xFF00FF) * factors + 0x800080;
    uint32_t odd = (pixels >> 8 & 0xFF00FF) * factors + 0x800080;
    return ((even + (even >> 8 & 0xFF00FF)) >> 8 & 0xFF00FF) |
           ((odd + (odd >> 8 & 0xFF00FF)) & 0xFF00FF00);
#endif
}
#endif

/* ---- Blending ---- */

WK_INLINE wk_vector factor(uint32_t level)
{
    return alpha_factors(wk_splat(level << 24));
}

WK_INLINE wk_vector over(wk_vector top, wk_vector under)
{
    return top + scale(under, alpha_factors(~top));
}

/* An opaque colour through a mask. Its alpha is then the coverage, which saves a step. */
WK_INLINE wk_vector over_solid(wk_vector color, wk_vector factors, wk_vector under)
{
    return scale(color, factors) + scale(under, factors ^ factor(255));
}

#endif
