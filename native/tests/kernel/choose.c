/* Random arguments, with a taste for edges and extremes. */
#include "trial.h"

static uint32_t state;
static const uint8_t *script;
static size_t script_left;

void start_choosing(uint32_t seed, const uint8_t *bytes, size_t size)
{
    state = seed * 0x9E3779B9, script = bytes, script_left = size;
}

uint32_t noise(void)
{
    state = state * 1664525 + 1013904223;
    uint32_t mixed = (state ^ state >> 15) * 0x2C1B3C6D;
    return mixed ^ mixed >> 16;
}

uint32_t below(uint32_t limit)
{
    if (!script_left)
        return noise() % limit;
    uint32_t value = 0;
    for (uint32_t range = limit - 1; range && script_left; range >>= 8, script_left--)
        value = value << 8 | *script++;
    return value % limit;
}

int32_t between(int32_t low, int32_t high)
{
    return low + (int32_t)below(high - low + 1);
}
bool one_in(uint32_t chances)
{
    return below(chances) == 0;
}

int32_t any_coordinate(int32_t size)
{
    switch (below(32)) {
    case 0:
        return INT32_MIN + between(0, size);
    case 1:
        return INT32_MAX - between(0, size);
    case 2:
        return (int32_t)below(UINT32_MAX);
    case 3:
        return between(-70000, 70000);
    case 4:
        return between(-1, 1);
    case 5:
        return size + between(-1, 1);
    default:
        return between(-size / 4 - 1, size);
    }
}

wk_rect any_rect(int32_t width, int32_t height)
{
    if (one_in(6))
        return (wk_rect){0, 0, width, height};
    if (one_in(24))
        return (wk_rect){INT32_MIN / 2, INT32_MIN / 2, INT32_MAX, INT32_MAX};
    wk_rect area;
    area.x = any_coordinate(width);
    area.y = any_coordinate(height);
    area.width = any_coordinate(width);
    area.height = any_coordinate(height);
    return area;
}

static uint32_t premultiplied(uint32_t bits, uint32_t kind)
{
    return faded(bits | 0xFF000000, kind == 0 ? 0 : kind < 4 ? 255 : bits >> 24);
}

uint32_t any_color(void)
{
    uint32_t kind = below(8);
    return premultiplied(below(UINT32_MAX), kind);
}

wk_format any_color_format(void)
{
    return one_in(4) ? WK_BGR32 : (wk_format)between(WK_ARGB, WK_RGB15); /* It has a fast path. */
}

wk_format any_format(void)
{
    return (wk_format)below(WK_DEPTH + 1);
}

uint8_t *any_bytes(size_t count)
{
    uint8_t *bytes = allocate(count, !one_in(3));
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)noise();
    return bytes;
}

wk_surface any_surface(wk_format format, int32_t width, int32_t height)
{
    wk_surface surface = {NULL, width, height, width * pixel_bytes(format), format};
    if (one_in(2))
        surface.pitch += between(1, 37);
    surface.pixels = any_bytes(surface_bytes(&surface));
    if (format == WK_ARGB)
        scribble(&surface, whole(&surface));
    return surface;
}

void scribble(const wk_surface *surface, wk_rect area)
{
    uint32_t kind = 0;
    EACH_PIXEL(surface, x, y) {
        if (!inside(area, x, y))
            continue;
        uint32_t bits = noise();
        if (bits % 11 == 0)
            kind = bits >> 8 & 7; /* Runs of one kind, as real pictures have. */
        set(surface, x, y, surface->format == WK_ARGB ? premultiplied(bits, kind) : bits);
    }
}
