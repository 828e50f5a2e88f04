/* Arithmetic that the other files share, and the kernel's version. */
#include "wk_private.h"

uint32_t wk_version(void)
{
    return WK_VERSION;
}

wk_box wk_place_shared(wk_rect area, int32_t x, int32_t y, wk_box within)
{
    return wk_place_inline(area, x, y, within);
}

wk_box wk_part_shared(const wk_surface *surface, const wk_rect *area)
{
    return wk_place(*area, 0, 0, wk_bounds(surface));
}

/* On a 32-bit machine, `/` on 64 bits would be a call to a library that a kernel may not have. */
uint64_t wk_divide(uint64_t number, uint64_t by)
{
#if UINTPTR_MAX > UINT32_MAX
    return number / by;
#else
    if ((number | by) <= UINT32_MAX)
        return (uint32_t)number / (uint32_t)by;
    /* Long division, one bit at a time. */
    uint64_t quotient = 0;
    uint64_t bit = 1;
    while (by <= number >> 1) {
        by <<= 1;
        bit <<= 1;
    }
    for (; bit; bit >>= 1) {
        if (number >= by) {
            number -= by;
            quotient |= bit;
        }
        by >>= 1;
    }
    return quotient;
#endif
}

/* Newton's method: the mean of a guess and number / guess is a better guess. */
uint32_t wk_root(uint64_t number, uint32_t at_most)
{
    uint32_t guess = at_most;
    while ((uint64_t)guess * guess > number)
        guess = (uint32_t)((guess + wk_divide(number, guess)) / 2);
    return guess;
}
