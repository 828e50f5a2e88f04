/* Scrolling and stretching, which only move pixels. */
#include "trial.h"

void try_scrolling(void)
{
    int32_t width = between(0, one_in(2) ? 200 : 20);
    int32_t height = between(0, 10);
    wk_surface surface = any_surface(any_format(), width, height);
    wk_surface expected = copy_of(&surface);
    for (int round = 0; round < 16; round++) {
        wk_surface before = copy_of(&surface);
        wk_rect area = one_in(2) ? whole(&surface) : any_rect(width, height);
        int32_t dx = one_in(4) ? any_coordinate(width) : between(-9, 9);
        int32_t dy = one_in(4) ? any_coordinate(height) : between(-1, 1);
        EACH_PIXEL(&surface, x, y) {
            int64_t u = (int64_t)x - dx, v = (int64_t)y - dy;
            if (surface.format != WK_NO_FORMAT && inside(area, x, y) && inside(area, u, v) &&
                inside(whole(&surface), u, v))
                set(&expected, x, y, get(&before, u, v));
        }
        wk_scroll(&surface, area, dx, dy);
        CHECK(same(&surface, &expected));
    }
}

/* The source pixel for place `at` of `size`, where the source's middle is from `start` to `end`. */
static int32_t sliced(int32_t at, int32_t size, int32_t source_size, int32_t start, int32_t end)
{
    int32_t fixed = source_size - (end - start);
    if (size < fixed)
        return at < size * start / fixed ? at : source_size - (size - at);
    if (at < start)
        return at;
    if (size - at <= source_size - end)
        return source_size - (size - at);
    return start + (2 * (at - start) + 1) * (end - start) / (2 * (size - fixed));
}

void try_stretching(void)
{
    static const wk_format formats[] = {WK_ARGB, WK_ARGB, WK_INDEX, WK_MASK};
    wk_format format = one_in(12) ? any_format() : formats[below(4)];
    int32_t width = between(0, one_in(2) ? 200 : 30);
    wk_surface to = any_surface(format, width, between(0, 20));
    width = between(1, 12);
    int32_t height = between(1, 8);
    wk_surface source = any_surface(one_in(12) ? any_format() : format, width, height);
    wk_surface expected = copy_of(&to);

    for (int round = 0; round < 16; round++) {
        bool blend = one_in(3);
        wk_rect clip = one_in(2) ? whole(&to) : any_rect(to.width, to.height);
        wk_rect area = any_rect(to.width, to.height), middle;
        middle.x = between(0, width - 1);
        middle.y = between(0, height - 1);
        middle.width = one_in(2) ? 1 : between(0, width - middle.x);
        middle.height = one_in(2) ? 1 : between(0, height - middle.y);
        /* In a huge area, rounding may pick a neighbour. It must still be safe, in every build. */
        bool wild = area.width > 40000 || area.height > 40000 || one_in(8);
        if (wild)
            middle = any_rect(width, height);

        bool suits = format == WK_ARGB || (!blend && (format == WK_INDEX || format == WK_MASK));
        (blend ? wk_blend_stretched : wk_stretch)(&to, clip, area, &source, middle);
        EACH_PIXEL(&to, x, y) {
            if (!suits || source.format != format || !inside(clip, x, y) || !inside(area, x, y))
                continue;
            if (wild) {
                set(&expected, x, y, get(&to, x, y));
            } else if (middle.width && middle.height) {
                int32_t u =
                    sliced(x - area.x, area.width, width, middle.x, middle.x + middle.width);
                int32_t v =
                    sliced(y - area.y, area.height, height, middle.y, middle.y + middle.height);
                uint32_t pixel = get(&source, u, v);
                set(&expected, x, y, blend ? over(pixel, get(&expected, x, y)) : pixel);
            }
        }
        CHECK(same(&to, &expected));
    }
}
