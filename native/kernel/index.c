/* The index buffer. A change only marks tiles stale; a hit test rewrites the one it lands on. */
#include "wk_private.h"

void wk_mark_stale(wk_screen *screen, wk_box box)
{
    if (wk_empty(box))
        return;
    int32_t left = box.left / WK_TILE;
    int32_t top = box.top / WK_TILE;
    wk_rows flags = {screen->stale + top * screen->tiles_across + left, screen->tiles_across};
    wk_fill_rows(flags, WK_MASK, (box.right - 1) / WK_TILE - left + 1,
                 (box.bottom - 1) / WK_TILE - top + 1, true);
}

/* Whether a layer's mask, if any, lets all of `box` through: a rounded window's mostly does. */
static bool unmasked(const wk_layer *layer, wk_box box)
{
    const wk_look *look = &layer->look;
    if (!look->mask)
        return true;
    const uint32_t inside = 0x01010101u * WK_INSIDE;
    wk_rows rows = wk_sized_rows_at(look->mask, box.left - look->area.x, box.top - look->area.y, 1);
    int32_t width = box.right - box.left;
    if (width < 8)
        return false; /* For so few pixels, wk_stamp is as quick as this check. */
    for (int32_t y = 0; y < box.bottom - box.top; y++) {
        const uint8_t *row = rows.first + y * rows.pitch;
        uint64_t all = WK_AT(uint64_t, row + width - 8);
        for (int32_t x = 0; x < width - 8; x += 8)
            all &= WK_AT(uint64_t, row + x);
        if (~(uint32_t)(all & all >> 32) & inside)
            return false;
    }
    return true;
}

static void rewrite(wk_screen *screen, wk_box tile)
{
    /* Go down to a layer that takes the whole tile (the background does), then write upward. */
    wk_layer *base = screen->layers;
    wk_layer *above = NULL;
    do {
        base = base->below;
        if (wk_overlaps(base->input, tile)) {
            base->next = above;
            above = base;
        }
    } while (!wk_contains(base->input, tile) || !unmasked(base, tile));

    for (const wk_layer *layer = base; layer; layer = layer->next) {
        wk_box box = wk_intersect(layer->input, tile);
        wk_rect area = wk_rect_of(box);
        uint16_t number = layer->number;
        const wk_look *look = &layer->look;
        if (layer == base || unmasked(layer, box))
            wk_fill(&screen->index, area, number);
        else
            wk_stamp(&screen->index, area, look->mask, look->area.x, look->area.y, number);
    }
}

WK_HOT void refresh_tile_at(wk_screen *screen, int32_t x, int32_t y)
{
    uint8_t *stale = &screen->stale[y / WK_TILE * screen->tiles_across + x / WK_TILE];
    if (!*stale)
        return;
    *stale = false;
    wk_rect tile = {x - x % WK_TILE, y - y % WK_TILE, WK_TILE, WK_TILE};
    rewrite(screen, wk_place(tile, 0, 0, screen->bounds));
}

uint32_t wk_hit(wk_screen *screen, int32_t x, int32_t y)
{
    if (x < 0 || y < 0 || x >= screen->bounds.right || y >= screen->bounds.bottom)
        return 0;
    refresh_tile_at(screen, x, y);
    uint32_t number = WK_AT(uint16_t, wk_sized_rows_at(&screen->index, x, y, 2).first);
    const wk_look *look = &screen->layers[number].look;
    if (!look->stencil)
        return number << 16;
    wk_rows element = wk_sized_rows_at(look->stencil, x - look->area.x, y - look->area.y, 2);
    return number << 16 | WK_AT(uint16_t, element.first);
}

const wk_surface *wk_index(wk_screen *screen)
{
    for (int32_t y = 0; y < screen->bounds.bottom; y += WK_TILE)
        for (int32_t x = 0; x < screen->bounds.right; x += WK_TILE)
            refresh_tile_at(screen, x, y);
    return &screen->index;
}
