/* The kernel's surfaces and colours, as pixman wants them. */
#ifndef PIXMAN_PEER_H
#define PIXMAN_PEER_H

#include <pixman.h>

#include "stage.h"

static inline pixman_image_t *image_of(const wk_surface *surface, wk_format format)
{
    static const pixman_format_code_t codes[] = {
        [WK_ARGB] = PIXMAN_a8r8g8b8, [WK_BGR32] = PIXMAN_x8r8g8b8, [WK_RGB32] = PIXMAN_x8b8g8r8,
        [WK_BGR24] = PIXMAN_r8g8b8,  [WK_BGR16] = PIXMAN_r5g6b5,   [WK_BGR15] = PIXMAN_x1r5g5b5,
        [WK_MASK] = PIXMAN_a8,
    };
    return pixman_image_create_bits(codes[format], surface->width, surface->height, surface->pixels,
                                    surface->pitch);
}

static inline pixman_image_t *solid_image(uint32_t color)
{
    pixman_color_t wide = {(color >> 16 & 0xFF) * 0x101, (color >> 8 & 0xFF) * 0x101,
                           (color & 0xFF) * 0x101, (color >> 24) * 0x101};
    return pixman_image_create_solid_fill(&wide);
}

static inline uint32_t to_565(uint32_t color)
{
    return (color >> 8 & 0xF800) | (color >> 5 & 0x7E0) | (color >> 3 & 0x1F);
}

#endif
