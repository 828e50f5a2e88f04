/* Every way in which a loader might describe a framebuffer. */
#include "trial.h"

static wk_format described(uint32_t depth, uint32_t red_shift, uint32_t green_bits)
{
    for (wk_format format = WK_BGR32; format <= WK_RGB15; format++) {
        uint32_t red = stored_as(format, 0xFF0000), green = stored_as(format, 0x00FF00);
        uint32_t lowest_red = red & -red, lowest_green = green & -green;
        bool deep_enough = depth == 8u * pixel_bytes(format) || (depth == 15 && green_bits == 5);
        if (deep_enough && lowest_red == 1u << red_shift &&
            green == lowest_green * ((1u << green_bits) - 1))
            return format;
    }
    return WK_NO_FORMAT;
}

void try_formats(void)
{
    for (uint32_t depth = 0; depth <= 64; depth++)
        for (uint32_t shift = 0; shift < 32; shift++)
            for (uint32_t bits = 0; bits <= 10; bits++)
                CHECK(wk_format_of(depth, shift, bits) == described(depth, shift, bits));
}
