/* A picture behind all windows. One that is tiled or scaled is drawn once, at the screen's size. */
#include "wm_private.h"

static bool are_pictures(const wk_surface *to, const wk_surface *picture)
{
    return to->format == WK_ARGB && picture->format == WK_ARGB && !wk_empty(wk_bounds(to)) &&
           !wk_empty(wk_bounds(picture));
}

void wk_tile_picture(const wk_surface *to, const wk_surface *picture)
{
    if (!are_pictures(to, picture))
        return;
    for (int32_t y = 0; y < to->height; y += picture->height) {
        for (int32_t x = 0; x < to->width; x += picture->width)
            wk_copy(to, (wk_rect){0, 0, to->width, to->height}, picture, x, y);
    }
}

/* ---- Scaling. Places in the picture count 65,536ths of a pixel. ---- */

/* From `a` to `b`, as `part` goes from 0 to 256. Red and blue are far enough apart to be multiplied
 * at once. */
static uint32_t between(uint32_t a, uint32_t b, uint32_t part)
{
    uint32_t red_blue = (a & 0xFF00FF) * (256 - part) + (b & 0xFF00FF) * part + 0x800080;
    uint32_t green = (a & 0x00FF00) * (256 - part) + (b & 0x00FF00) * part + 0x008000;
    return WK_SOLID((red_blue >> 8 & 0xFF00FF) | (green >> 8 & 0x00FF00));
}

/* The place in a side of the picture that lies under a pixel, when their middles are aligned. */
static int32_t place_of(int32_t pixel, int32_t pixels, int32_t side, uint32_t step)
{
    int64_t twice = (int64_t)(2 * pixel + 1 - pixels) * step + ((int64_t)(side - 1) << 16);
    return wk_clamp(twice >> 1, 0, (side - 1) << 16);
}

void wk_scale_picture(const wk_surface *to, const wk_surface *picture)
{
    if (!are_pictures(to, picture))
        return;
    wk_box all = wk_bounds(to), source = wk_bounds(picture);
    uint32_t step = (uint32_t)wk_min((source.right << 16) / all.right,
                                     (source.bottom << 16) / all.bottom);
    for (int32_t y = 0; y < all.bottom; y++) {
        int32_t v = place_of(y, all.bottom, source.bottom, step);
        const uint32_t *upper = (void *)wk_rows_at(picture, 0, v >> 16).first;
        const uint32_t *lower = (void *)wk_rows_at(picture, 0, (v + 0xFFFF) >> 16).first;
        uint32_t *row = (void *)wk_rows_at(to, 0, y).first;
        for (int32_t x = 0; x < all.right; x++) {
            int32_t u = place_of(x, all.right, source.right, step);
            int32_t left = u >> 16, right = (u + 0xFFFF) >> 16;
            uint32_t across = u >> 8 & 255, down = v >> 8 & 255;
            row[x] = between(between(upper[left], upper[right], across),
                             between(lower[left], lower[right], across), down);
        }
    }
}

/* ---- The layer ---- */

static void show(wk_desktop *desktop, const wk_surface *picture, wk_fit fit)
{
    wk_look look;
    wk_zero(&look, sizeof look);
    look.picture = picture;
    look.area.width = look.opaque.width = picture->width;
    look.area.height = look.opaque.height = picture->height;
    if (fit == WK_FIT_CENTER) {
        look.area.x = (desktop->width - picture->width) >> 1;
        look.area.y = (desktop->height - picture->height) >> 1;
    }
    look.level = WK_DESKTOP_LEVEL;
    desktop->wallpaper_layer = wk_add(desktop->screen, &look);
    wk_lower(desktop->screen, desktop->wallpaper_layer);
}

bool wk_set_wallpaper(wk_desktop *desktop, const wk_surface *picture, wk_fit fit)
{
    int32_t width = desktop->width, height = desktop->height;
    bool is_drawn = picture && (fit == WK_FIT_TILE || fit == WK_FIT_SCALE) &&
                    (picture->width != width || picture->height != height);
    if (picture && !are_pictures(picture, picture))
        return false;
    void *memory = is_drawn ? wk_take(desktop, (size_t)4 * (size_t)width * (size_t)height) : NULL;
    if (is_drawn && !memory)
        return false;

    wk_remove(desktop->screen, desktop->wallpaper_layer);
    wk_give_back(desktop, desktop->wallpaper_memory);
    desktop->wallpaper_layer = 0;
    desktop->wallpaper_memory = memory;
    if (is_drawn) {
        wk_set_surface(&desktop->wallpaper, memory, width, height, 4 * width, WK_ARGB);
        if (fit == WK_FIT_TILE)
            wk_tile_picture(&desktop->wallpaper, picture);
        else
            wk_scale_picture(&desktop->wallpaper, picture);
    }
    if (picture)
        show(desktop, is_drawn ? &desktop->wallpaper : picture, fit);
    return true;
}
