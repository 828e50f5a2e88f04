/* Pixels the slow and obvious way. Nothing here shares code with the kernel. */
#include "trial.h"

static const struct {
    uint8_t bytes, outer_bits, green_bits;
    bool red_first;
} formats[] = {
    [WK_NO_FORMAT] = {4, 0, 0, false}, [WK_ARGB] = {4, 0, 0, false},  [WK_BGR32] = {4, 8, 8, false},
    [WK_RGB32] = {4, 8, 8, true},      [WK_BGR24] = {3, 8, 8, false}, [WK_RGB24] = {3, 8, 8, true},
    [WK_BGR16] = {2, 5, 6, false},     [WK_RGB16] = {2, 5, 6, true},  [WK_BGR15] = {2, 5, 5, false},
    [WK_RGB15] = {2, 5, 5, true},      [WK_MASK] = {1, 0, 0, false},  [WK_INDEX] = {2, 0, 0, false},
    [WK_DEPTH] = {4, 0, 0, false},
};

int32_t pixel_bytes(wk_format format)
{
    return formats[format].bytes;
}

size_t surface_bytes(const wk_surface *surface)
{
    if (!surface->height)
        return 0;
    return (surface->height - 1) * surface->pitch + surface->width * pixel_bytes(surface->format);
}

bool inside(wk_rect area, int64_t x, int64_t y)
{
    return x >= area.x && x - area.x < area.width && y >= area.y && y - area.y < area.height;
}

wk_rect whole(const wk_surface *surface)
{
    return (wk_rect){0, 0, surface->width, surface->height};
}

static uint8_t *address(const wk_surface *surface, int32_t x, int32_t y)
{
    return (uint8_t *)surface->pixels + y * surface->pitch + x * pixel_bytes(surface->format);
}

uint32_t get(const wk_surface *surface, int64_t x, int64_t y)
{
    const uint8_t *bytes = address(surface, (int32_t)x, (int32_t)y);
    uint32_t stored = 0;
    for (int i = pixel_bytes(surface->format); i-- > 0;)
        stored = stored << 8 | bytes[i];
    return stored;
}

void set(const wk_surface *surface, int32_t x, int32_t y, uint32_t stored)
{
    uint8_t *bytes = address(surface, x, y);
    for (int i = pixel_bytes(surface->format); i-- > 0;)
        bytes[i] = (uint8_t)(stored >> 8 * i);
}

uint32_t stored_as(wk_format format, uint32_t value)
{
    int outer = formats[format].outer_bits, middle = formats[format].green_bits;
    if (!outer)
        return value;
    uint32_t red = (value >> 16 & 255) >> (8 - outer), blue = (value & 255) >> (8 - outer);
    uint32_t green = (value >> 8 & 255) >> (8 - middle);
    bool red_first = formats[format].red_first;
    return (red_first ? red : blue) | green << outer | (red_first ? blue : red) << (outer + middle);
}

uint32_t faded(uint32_t color, uint32_t opacity)
{
    uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8)
        result |= ((color >> shift & 255) * opacity + 127) / 255 << shift;
    return result;
}

uint32_t over(uint32_t top, uint32_t under)
{
    return top + faded(under, 255 - (top >> 24));
}

bool inks(wk_format format, uint32_t color)
{
    return format == WK_ARGB || format == WK_MASK ||
           (formats[format].green_bits && color >> 24 == 255);
}

void ink_pixel(const wk_surface *to, int32_t x, int32_t y, uint32_t color, uint32_t coverage)
{
    if (to->format == WK_ARGB)
        set(to, x, y, over(faded(color, coverage), get(to, x, y)));
    else if (to->format == WK_MASK)
        set(to, x, y, over(faded(color, coverage), get(to, x, y) << 24) >> 24);
    else if (coverage >= WK_INSIDE)
        set(to, x, y, stored_as(to->format, color));
}

wk_surface copy_of(const wk_surface *surface)
{
    size_t count = surface_bytes(surface);
    uint8_t *bytes = allocate(count, true);
    for (size_t i = 0; i < count; i++)
        bytes[i] = ((const uint8_t *)surface->pixels)[i];
    return (wk_surface){bytes, surface->width, surface->height, surface->pitch, surface->format};
}

bool same(const wk_surface *drawn, const wk_surface *expected)
{
    const uint8_t *a = drawn->pixels, *b = expected->pixels;
    for (size_t i = surface_bytes(drawn); i-- > 0;) {
        if (a[i] != b[i])
            return false;
        note(a[i]);
    }
    return true;
}
