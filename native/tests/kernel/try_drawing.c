/* The calls that draw on a surface, given surfaces of the right format and of the wrong one. */
#include "trial.h"

typedef enum operation { FILL, COPY, STAMP, BLEND, BLEND_COLOR, BLEND_MASK, TRIM } operation;

typedef struct call {
    operation what;
    wk_surface to, source;
    wk_rect clip;
    int32_t x, y;
    uint32_t value;
} call;

static wk_format source_format(operation what)
{
    if (what == FILL || what == BLEND_COLOR)
        return WK_NO_FORMAT;
    return what == COPY || what == BLEND ? WK_ARGB : WK_MASK;
}

static bool draws_on(operation what, wk_format format)
{
    if (what == FILL)
        return format != WK_NO_FORMAT;
    if (what == COPY)
        return format >= WK_ARGB && format <= WK_RGB15;
    return format == (what == STAMP ? WK_INDEX : WK_ARGB);
}

static void ask_kernel(const call *c)
{
    switch (c->what) {
    case FILL:
        wk_fill(&c->to, c->clip, c->value);
        break;
    case COPY:
        wk_copy(&c->to, c->clip, &c->source, c->x, c->y);
        break;
    case STAMP:
        wk_stamp(&c->to, c->clip, &c->source, c->x, c->y, (uint16_t)c->value);
        break;
    case BLEND:
        wk_blend(&c->to, c->clip, &c->source, c->x, c->y);
        break;
    case BLEND_COLOR:
        wk_blend_color(&c->to, c->clip, c->value);
        break;
    case BLEND_MASK:
        wk_blend_mask(&c->to, c->clip, &c->source, c->x, c->y, c->value);
        break;
    case TRIM:
        wk_trim(&c->to, c->clip, &c->source, c->x, c->y);
        break;
    }
}

static uint32_t expected_pixel(const call *c, int32_t x, int32_t y, uint32_t old)
{
    if (!inside(c->clip, x, y) || !draws_on(c->what, c->to.format))
        return old;
    if (c->what == FILL)
        return stored_as(c->to.format, c->value);
    if (c->what == BLEND_COLOR)
        return over(c->value, old);

    int64_t u = (int64_t)x - c->x, v = (int64_t)y - c->y;
    if (c->source.format != source_format(c->what) || !inside(whole(&c->source), u, v))
        return old;
    uint32_t source = get(&c->source, u, v);
    switch (c->what) {
    case COPY:
        return stored_as(c->to.format, source);
    case STAMP:
        return source >= WK_INSIDE ? c->value : old;
    case BLEND:
        return over(source, old);
    case BLEND_MASK:
        return over(faded(c->value, source), old);
    default:
        return faded(old, source);
    }
}

static wk_surface small_surface(wk_format format)
{
    int32_t width = between(0, one_in(4) ? 200 : 40);
    return any_surface(format, width, between(0, 12));
}

void try_drawing(void)
{
    call c;
    c.what = (operation)below(TRIM + 1);
    wk_format format = any_format();
    if (!one_in(16))
        while (!draws_on(c.what, format))
            format = any_format();
    c.to = small_surface(format);
    c.source = small_surface(one_in(16) ? any_format() : source_format(c.what));
    wk_surface expected = copy_of(&c.to), source = copy_of(&c.source);

    for (int round = 0; round < 24; round++) {
        c.clip = any_rect(c.to.width, c.to.height);
        c.x = any_coordinate(c.to.width);
        c.y = any_coordinate(c.to.height);
        c.value = any_color();
        EACH_PIXEL(&expected, x, y)
            set(&expected, x, y, expected_pixel(&c, x, y, get(&expected, x, y)));
        ask_kernel(&c);
        CHECK(same(&c.to, &expected));
    }
    CHECK(same(&c.source, &source));

    CHECK(wk_color(c.value, (uint8_t)c.x) == faded(c.value | 0xFF000000, (uint8_t)c.x));
    CHECK(WK_RGB(0x7B, 0x62, 0x39) == 0xFF7B6239 && wk_version() == WK_VERSION);
    wk_rect area = any_rect(c.to.width, c.to.height), both = wk_clip(area, c.clip);
    EACH_PIXEL(&c.to, x, y)
        CHECK(inside(both, x, y) == (inside(area, x, y) && inside(c.clip, x, y)));
}
