/* The layer stack, and the damage that each change to it causes. */
#include "wk_cache.h"

#define ALIGNMENT 64
#define NEIGHBOURS 8 /* layers that a change looks at, in the hope of damaging less */

_Static_assert(WK_SCREEN_BYTES(0, 0, 0) >= 2 * ALIGNMENT + sizeof(wk_screen) + sizeof(wk_layer) &&
                   WK_SCREEN_BYTES(0, 0, 1) - WK_SCREEN_BYTES(0, 0, 0) >= sizeof(wk_layer),
               "WK_SCREEN_BYTES has room for the structures");

/* Assigning a large struct would make the compiler call memcpy. */
static void copy_bytes(void *to, const void *from, size_t count)
{
    while (count--)
        ((volatile uint8_t *)to)[count] = ((const uint8_t *)from)[count];
}

static uint8_t *aligned(void *address)
{
    return (uint8_t *)address + (-(uintptr_t)address & (ALIGNMENT - 1));
}

size_t wk_screen_bytes(int32_t width, int32_t height, uint16_t max_layers)
{
    return WK_SCREEN_BYTES((size_t)wk_clamp(width, 0, WK_MAX_SIZE),
                           (size_t)wk_clamp(height, 0, WK_MAX_SIZE), max_layers);
}

wk_screen *wk_screen_init(void *memory, size_t bytes, const wk_surface *framebuffer,
                          uint16_t max_layers, uint32_t background)
{
    int32_t width = framebuffer->width;
    int32_t height = framebuffer->height;
    if (!memory || !framebuffer->pixels || !wk_holds_color(framebuffer->format) || width < 1 ||
        width > WK_MAX_SIZE || height < 1 || height > WK_MAX_SIZE ||
        framebuffer->pitch < width * wk_pixel_bytes(framebuffer->format) ||
        bytes < wk_screen_bytes(width, height, max_layers))
        return NULL;

    wk_screen *screen = (wk_screen *)aligned(memory);
    copy_bytes(&screen->framebuffer, framebuffer, sizeof *framebuffer);
    screen->bounds = wk_bounds(framebuffer);
    screen->layers = (wk_layer *)(screen + 1);
    screen->spare = NULL;
    screen->max_layers = max_layers;
    screen->highest_number = 0;
    screen->damage_count = 0;
    screen->neighbourhood = (wk_box){0, 0, 0, 0};

    wk_surface *index = &screen->index;
    index->pixels = aligned(screen->layers + max_layers + 1);
    index->width = width;
    index->height = height;
    index->format = WK_INDEX;
    index->pitch = 2 * (width + 32); /* padded: rows a power of two apart would share cache sets */
    screen->stale = wk_rows_at(index, 0, height).first;
    screen->tiles_across = (width + WK_TILE - 1) / WK_TILE;
    wk_mark_stale(screen, screen->bounds);

    wk_layer *ground = screen->layers;
    ground->above = ground->below = ground;
    ground->shown = ground->opaque = ground->input = screen->bounds;
    ground->look.picture = ground->look.mask = ground->look.stencil = ground->inlay = NULL;
    ground->look.level = 0;
    ground->number = 0;
    ground->in_use = false;
    wk_set_background(screen, background);
    return screen;
}

void wk_set_background(wk_screen *screen, uint32_t color)
{
    screen->layers->look.color = color | 0xFF000000;
    wk_damage_box(screen, screen->bounds);
}

WK_HOT wk_layer *find(const wk_screen *screen, uint16_t number)
{
    bool in_use = number <= screen->highest_number && screen->layers[number].in_use;
    return in_use ? &screen->layers[number] : NULL;
}

static void unlink(wk_layer *layer)
{
    layer->above->below = layer->below;
    layer->below->above = layer->above;
}

static void link_above(wk_layer *layer, wk_layer *below)
{
    layer->below = below;
    layer->above = below->above;
    layer->above->below = below->above = layer;
}

static wk_layer *top_of_level(wk_screen *screen, uint8_t level)
{
    wk_layer *top = screen->layers->below;
    while (top->look.level > level)
        top = top->below;
    return top;
}

/* Works out a layer's boxes from its look. */
static void locate(wk_screen *screen, wk_layer *layer)
{
    const wk_look *look = &layer->look;
    int32_t x = look->area.x;
    int32_t y = look->area.y;
    layer->shown = wk_place(look->area, 0, 0, screen->bounds);
    if (layer->hidden)
        layer->shown.left = layer->shown.top = layer->shown.right = layer->shown.bottom = 0;
    layer->opaque = layer->shown;
    layer->input = wk_place(look->input, x, y, layer->shown);
    if (look->transparency || (!look->picture && look->color < 0xFF000000))
        layer->opaque.right = 0;
    else if (look->picture)
        layer->opaque = wk_place(look->opaque, x, y, layer->shown);
}

static bool fits(const wk_surface *surface, wk_format format)
{
    return !surface || (surface->format == format && surface->pixels);
}

static bool acceptable(const wk_look *look)
{
    return fits(look->picture, WK_ARGB) && fits(look->mask, WK_MASK) &&
           fits(look->stencil, WK_INDEX);
}

static void cut_to(wk_rect *area, const wk_surface *surface)
{
    if (!surface)
        return;
    area->width = wk_min(area->width, wk_bounds(surface).right);
    area->height = wk_min(area->height, wk_bounds(surface).bottom);
}

/* Damages part of a layer, unless one of the layers just above hides that part. */
static void damage_unless_hidden(wk_screen *screen, const wk_layer *layer, wk_box box)
{
    const wk_layer *cover = layer->above;
    for (int seen = 0; seen < NEIGHBOURS && cover != screen->layers; seen++) {
        if (wk_contains(cover->opaque, box))
            return;
        cover = cover->above;
    }
    wk_damage_box(screen, box);
}

static void damage_whole(wk_screen *screen, const wk_layer *layer)
{
    damage_unless_hidden(screen, layer, layer->shown);
    wk_mark_stale(screen, layer->input);
    wk_forget_neighbourhood(screen);
}

static void set_look(wk_screen *screen, wk_layer *layer, const wk_look *look, uint8_t level)
{
    copy_bytes(&layer->look, look, sizeof *look);
    layer->look.level = level;
    /* A layer is never larger than its surfaces, so nothing else need check a read from them. */
    cut_to(&layer->look.area, look->picture);
    cut_to(&layer->look.area, look->mask);
    cut_to(&layer->look.area, look->stencil);
    locate(screen, layer);
    damage_whole(screen, layer);
}

uint16_t wk_add(wk_screen *screen, const wk_look *look)
{
    wk_layer *layer = screen->spare;
    if (!acceptable(look) || (!layer && screen->highest_number == screen->max_layers))
        return 0;
    if (layer) {
        screen->spare = layer->below;
    } else {
        screen->highest_number++;
        layer = &screen->layers[screen->highest_number];
        layer->number = screen->highest_number;
    }
    layer->in_use = true;
    layer->hidden = false;
    layer->inlay = NULL;
    link_above(layer, top_of_level(screen, look->level));
    set_look(screen, layer, look, look->level);
    return layer->number;
}

void wk_remove(wk_screen *screen, uint16_t number)
{
    wk_layer *layer = find(screen, number);
    if (!layer)
        return;
    damage_whole(screen, layer);
    unlink(layer);
    layer->in_use = false;
    layer->below = screen->spare;
    screen->spare = layer;
}

bool wk_change(wk_screen *screen, uint16_t number, const wk_look *look)
{
    wk_layer *layer = find(screen, number);
    if (!layer || !acceptable(look))
        return false;
    damage_whole(screen, layer);
    set_look(screen, layer, look, layer->look.level);
    return true;
}

void wk_move(wk_screen *screen, uint16_t number, int32_t x, int32_t y)
{
    wk_layer *layer = find(screen, number);
    if (!layer || (layer->look.area.x == x && layer->look.area.y == y))
        return;
    wk_box before = layer->shown;
    wk_mark_stale(screen, layer->input);
    layer->look.area.x = x;
    layer->look.area.y = y;
    locate(screen, layer);
    wk_mark_stale(screen, layer->input);
    wk_box nearby = screen->neighbourhood;
    if (!wk_overlaps(before, nearby) && wk_overlaps(layer->shown, nearby))
        wk_forget_neighbourhood(screen);

    wk_box both = wk_intersect(before, layer->shown);
    if (layer->look.picture || wk_empty(both)) {
        damage_unless_hidden(screen, layer, layer->shown);
        damage_unless_hidden(screen, layer, before);
    } else {
        /* A layer of one colour changes the screen only where the two places do not overlap. */
        wk_damage_around(screen, layer->shown, both);
        wk_damage_around(screen, before, both);
    }
}

/* For a layer that changes places with those from `highest` down to just above `end`. Only the
 * parts where it overlaps them change, but past a few of those, one large box is quicker. */
static void damage_passed(wk_screen *screen, const wk_layer *layer, const wk_layer *highest,
                          const wk_layer *end)
{
    int overlaps = 0;
    for (const wk_layer *other = highest; other != end; other = other->below) {
        if (!wk_overlaps(other->shown, layer->shown))
            continue;
        overlaps++;
        if (overlaps > NEIGHBOURS) {
            wk_damage_box(screen, layer->shown);
            break;
        }
        wk_damage_box(screen, wk_intersect(other->shown, layer->shown));
    }
}

static void restack(wk_screen *screen, wk_layer *layer, wk_layer *below)
{
    wk_mark_stale(screen, layer->input);
    wk_forget_neighbourhood(screen);
    unlink(layer);
    link_above(layer, below);
}

void wk_raise(wk_screen *screen, uint16_t number)
{
    wk_layer *layer = find(screen, number);
    if (!layer)
        return;
    wk_layer *top = top_of_level(screen, layer->look.level);
    if (top == layer)
        return;
    damage_passed(screen, layer, top, layer);
    restack(screen, layer, top);
}

void wk_lower(wk_screen *screen, uint16_t number)
{
    wk_layer *layer = find(screen, number);
    if (!layer)
        return;
    wk_layer *below = screen->layers;
    while (below->above->look.level < layer->look.level)
        below = below->above;
    if (below == layer->below)
        return;
    damage_passed(screen, layer, layer->below, below);
    restack(screen, layer, below);
}

static void set_hidden(wk_screen *screen, uint16_t number, bool hidden)
{
    wk_layer *layer = find(screen, number);
    if (!layer || layer->hidden == hidden)
        return;
    damage_whole(screen, layer);
    layer->hidden = hidden;
    locate(screen, layer);
    damage_whole(screen, layer);
}

void wk_hide(wk_screen *screen, uint16_t number)
{
    set_hidden(screen, number, true);
}

void wk_show(wk_screen *screen, uint16_t number)
{
    set_hidden(screen, number, false);
}

wk_rect wk_where(const wk_screen *screen, uint16_t number)
{
    const wk_layer *layer = find(screen, number);
    if (!layer)
        return wk_rect_of((wk_box){0, 0, 0, 0});
    const wk_rect *area = &layer->look.area;
    return (wk_rect){area->x, area->y, area->width, area->height};
}

void wk_touch(wk_screen *screen, uint16_t number, wk_rect area)
{
    wk_layer *layer = find(screen, number);
    if (!layer)
        return;
    wk_box box = wk_place(area, layer->look.area.x, layer->look.area.y, layer->shown);
    damage_unless_hidden(screen, layer, box);
}
