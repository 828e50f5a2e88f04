/* Random changes to a layer stack. Frames and hits must equal those of a back-to-front painter. */
#include "trial.h"

#define SURFACES 3 /* of each kind, shared by all layers */

typedef struct entry {
    wk_look look;
    uint16_t number;
    bool hidden;
} entry;

static wk_screen *screen;
static wk_surface framebuffer, expected, colors, hits;
static wk_surface pictures[SURFACES], masks[SURFACES], stencils[SURFACES];
static entry stack[UINT16_MAX]; /* bottom to top */
static bool taken[UINT16_MAX + 1];
static int32_t count, capacity;
static uint32_t background;

/* ---- The painter ---- */

static bool reaches(const wk_surface *surface, int64_t u, int64_t v)
{
    return !surface || inside(whole(surface), u, v);
}

static void paint_pixel(const entry *layer, int32_t x, int32_t y)
{
    const wk_look *look = &layer->look;
    int64_t u = (int64_t)x - look->area.x, v = (int64_t)y - look->area.y;
    if (!reaches(look->picture, u, v) || !reaches(look->mask, u, v))
        return;
    if (!reaches(look->stencil, u, v))
        return;
    uint32_t color = look->picture ? get(look->picture, u, v) : look->color;
    if (look->picture && !look->transparency && inside(look->opaque, u, v))
        color |= 0xFF000000;
    set(&colors, x, y, over(faded(color, 255 - look->transparency), get(&colors, x, y)));
    if (!inside(look->input, u, v) || (look->mask && get(look->mask, u, v) < WK_INSIDE))
        return;
    uint32_t element = look->stencil ? get(look->stencil, u, v) : 0;
    set(&hits, x, y, (uint32_t)layer->number << 16 | element);
}

static void paint(void)
{
    EACH_PIXEL(&colors, x, y)
        set(&colors, x, y, background | 0xFF000000), set(&hits, x, y, 0);
    for (const entry *layer = stack; layer < stack + count; layer++) {
        if (layer->hidden)
            continue;
        wk_rect area = layer->look.area;
        for (int32_t y = area.y < 0 ? 0 : area.y; y < colors.height; y++)
            for (int32_t x = area.x < 0 ? 0 : area.x; x < colors.width && inside(area, x, y); x++)
                paint_pixel(layer, x, y);
    }
}

/* ---- Checks ---- */

static void check_frame(void)
{
    wk_rect damage[WK_MAX_DAMAGE];
    int32_t listed = wk_list_damage(screen, damage);
    uint32_t damaged = 0;
    EACH_PIXEL(&framebuffer, x, y) {
        int32_t i = 0;
        while (i < listed && !inside(damage[i], x, y))
            i++;
        /* Noise shows up a pixel that is read, or listed and not painted. */
        if (i < listed)
            set(&framebuffer, x, y, noise()), damaged++;
    }
    CHECK(wk_compose(screen) == damaged);
    CHECK(wk_compose(screen) == 0);
    EACH_PIXEL(&expected, x, y) {
        uint32_t color = get(&colors, x, y);
        /* A screen shows no alpha, so any will do. */
        if (expected.format == WK_ARGB)
            color = (color & 0xFFFFFF) | (get(&framebuffer, x, y) & 0xFF000000);
        set(&expected, x, y, stored_as(expected.format, color));
    }
    CHECK(same(&framebuffer, &expected));
}

static void check_hits(void)
{
    for (int i = 0; i < 16; i++) {
        int32_t x = any_coordinate(hits.width);
        int32_t y = any_coordinate(hits.height);
        CHECK(wk_hit(screen, x, y) == (inside(whole(&hits), x, y) ? get(&hits, x, y) : 0));
    }
    if (!one_in(3))
        return;
    const wk_surface *index = wk_index(screen);
    EACH_PIXEL(&hits, x, y)
        CHECK(get(index, x, y) == WK_HIT_LAYER(get(&hits, x, y)));
}

/* ---- Changes, made to the kernel's stack and to ours ---- */

static wk_look any_look(void)
{
    int32_t shrink = capacity > 100 && colors.width > 100 ? 8 : between(1, 3);
    wk_look look = {.area = any_rect(colors.width, colors.height)};
    if (shrink > 1)
        look.area.width %= colors.width / shrink + 2;
    if (shrink > 1)
        look.area.height %= colors.height / shrink + 2;
    look.color = any_color();
    if (one_in(2))
        look.picture = &pictures[below(SURFACES)];
    if (one_in(4))
        look.mask = &masks[below(SURFACES)];
    if (one_in(4))
        look.stencil = &stencils[below(SURFACES)];
    if (!one_in(3))
        look.opaque = any_rect(pictures->width, pictures->height);
    if (!one_in(8))
        look.input = one_in(2) ? whole(&colors) : any_rect(colors.width, colors.height);
    if (one_in(5))
        look.transparency = one_in(8) ? 255 : (uint8_t)below(256);
    if (one_in(capacity / 4 + 4))
        look.level = one_in(2) ? 255 : (uint8_t)below(3);
    return look;
}

static void put_on_top(entry layer)
{
    int32_t at = count++;
    for (; at > 0 && stack[at - 1].look.level > layer.look.level; at--)
        stack[at] = stack[at - 1];
    stack[at] = layer;
}

static void put_at_bottom(entry layer)
{
    int32_t at = count++;
    for (; at > 0 && stack[at - 1].look.level >= layer.look.level; at--)
        stack[at] = stack[at - 1];
    stack[at] = layer;
}

static entry take_out(int32_t at)
{
    entry layer = stack[at];
    for (count--; at < count; at++)
        stack[at] = stack[at + 1];
    return layer;
}

static void add(void)
{
    wk_look look = any_look();
    uint16_t number = wk_add(screen, &look);
    CHECK((number == 0) == (count == capacity));
    if (!number)
        return;
    CHECK(number <= capacity && !taken[number]);
    taken[number] = true;
    put_on_top((entry){look, number, false});
}

static void redraw_picture(void)
{
    const wk_surface *picture = &pictures[below(SURFACES)];
    wk_rect area = any_rect(picture->width, picture->height);
    scribble(picture, area);
    for (int32_t i = 0; i < count; i++)
        if (stack[i].look.picture == picture)
            wk_touch(screen, stack[i].number, area);
}

/* None of this may change anything. */
static void misuse(void)
{
    wk_look look = any_look();
    uint16_t number = (uint16_t)below(one_in(2) ? capacity + 2 : UINT16_MAX + 1);
    if (!taken[number]) {
        wk_move(screen, number, 1, 1);
        wk_raise(screen, number);
        wk_lower(screen, number);
        wk_hide(screen, number);
        wk_show(screen, number);
        CHECK(wk_where(screen, number).width == 0);
        wk_touch(screen, number, look.area);
        wk_remove(screen, number);
        CHECK(!wk_change(screen, number, &look));
    }
    switch (below(3)) {
    case 0:
        look.picture = masks;
        break;
    case 1:
        look.mask = stencils;
        break;
    default:
        look.stencil = pictures;
    }
    CHECK(!wk_add(screen, &look) && !wk_change(screen, number, &look));
}

static int32_t moved(int32_t from, int32_t size)
{
    return one_in(2) ? any_coordinate(size) : (int32_t)((uint32_t)from + below(9) - 4);
}

static void change_layer(int32_t at)
{
    entry *layer = &stack[at];
    wk_look *look = &layer->look;
    uint8_t level = look->level;
    wk_rect where = wk_where(screen, layer->number);
    CHECK(where.x == look->area.x && where.y == look->area.y);
    if (!look->picture && !look->mask && !look->stencil)
        CHECK(where.width == look->area.width && where.height == look->area.height);
    switch (below(8)) {
    case 6:
        wk_lower(screen, layer->number);
        put_at_bottom(take_out(at));
        break;
    case 7:
        layer->hidden = one_in(2);
        (layer->hidden ? wk_hide : wk_show)(screen, layer->number);
        break;
    case 0:
        wk_remove(screen, layer->number);
        taken[take_out(at).number] = false;
        break;
    case 1:
        wk_raise(screen, layer->number);
        put_on_top(take_out(at));
        break;
    case 2:
        *look = any_look();
        CHECK(wk_change(screen, layer->number, look));
        look->level = level;
        break;
    default:
        look->area.x = moved(look->area.x, colors.width);
        look->area.y = moved(look->area.y, colors.height);
        wk_move(screen, layer->number, look->area.x, look->area.y);
    }
}

static void change_something(void)
{
    switch (below(24)) {
    case 0:
        wk_set_background(screen, background = any_color());
        break;
    case 1:
        wk_damage(screen, any_rect(colors.width, colors.height));
        break;
    case 2:
        scribble(&stencils[below(SURFACES)], whole(stencils));
        break;
    case 3:
        misuse();
        break;
    case 4:
    case 5:
        redraw_picture();
        break;
    case 6: /* More specks than the damage list holds. */
        for (int i = 0; i < 2 * WK_MAX_DAMAGE; i++) {
            int32_t x = (int32_t)(noise() % colors.width);
            wk_damage(screen, (wk_rect){x, (int32_t)(noise() % colors.height), 2, 1});
        }
        break;
    default:
        if (!count || one_in(5))
            add();
        else
            change_layer((int32_t)below(count));
    }
}

static wk_surface layer_surface(wk_format format)
{
    int32_t width = between(0, colors.width + 8);
    return any_surface(format, width, between(0, colors.height + 8));
}

void try_screen(int32_t width, int32_t height, uint16_t max_layers, int steps)
{
    framebuffer = any_surface(any_color_format(), width, height);
    expected = copy_of(&framebuffer);
    colors = any_surface(WK_DEPTH, width, height);
    hits = copy_of(&colors);
    for (int i = 0; i < SURFACES; i++) {
        pictures[i] = layer_surface(WK_ARGB);
        masks[i] = layer_surface(WK_MASK);
        stencils[i] = layer_surface(WK_INDEX);
    }

    size_t bytes = wk_screen_bytes(width, height, max_layers);
    CHECK(bytes == WK_SCREEN_BYTES(width, height, max_layers));
    uint8_t *memory = any_bytes(bytes);
    background = any_color();
    CHECK(!wk_screen_init(memory, bytes - 1, &framebuffer, max_layers, background));
    wk_surface too_tall = framebuffer;
    too_tall.height += 1 << 16;
    CHECK(!wk_screen_init(memory, bytes, &too_tall, max_layers, background));
    screen = wk_screen_init(memory, bytes, &framebuffer, max_layers, background);
    CHECK(screen);

    capacity = max_layers;
    if (capacity > 100 || one_in(2))
        while (count < capacity)
            add();
    for (; steps >= 0; steps--) {
        change_something();
        if (steps && !one_in(6))
            continue;
        paint();
        if (!steps || one_in(2))
            check_hits();
        if (!steps || !one_in(4))
            check_frame();
    }
    while (count)
        taken[stack[--count].number] = false;
}
