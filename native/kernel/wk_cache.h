/* Two caches that spare compose.c from walking a deep stack of layers. Neither changes a pixel:
 * with `layer->below` in the place of wk_next_meeting, the frames would be the same.
 *
 * Each is a linked list of the layers that meet some box, from the top down:
 *
 *     the whole stack (`below`)           A - B - C - D - E - F - background
 *     near the recent damage (`nearby`)   A ----- C - D ----- F - background
 *     in the box being painted (`next`)   A --------- D --------- background
 *
 * A list is made from the one above it, and only as far down as someone has asked, because most
 * pieces stop at one of the top few layers. The background meets every box, so each search ends. */
#ifndef WK_CACHE_H
#define WK_CACHE_H

#include "wk_private.h"

/* ---- The neighbourhood. A frame's damage mostly lies near that of the last frame, as when the
 * cursor moves, so this list is kept from one frame to the next. ---- */

#define WK_MARGIN 48 /* pixels by which the neighbourhood reaches past the damage */

/* Starts a new list, which holds only the top layer so far. */
WK_INLINE void wk_set_neighbourhood(wk_screen *screen, wk_box box)
{
    screen->neighbourhood = box;
    screen->last_near = screen->layers->below;
}

/* Call this after any change that may bring a layer into the list, or reorder it. */
WK_INLINE void wk_forget_neighbourhood(wk_screen *screen)
{
    screen->neighbourhood.right = 0;
}

/* Keeps the list if it covers all the damage and not much more. There must be some damage. */
static inline __attribute__((unused)) void wk_choose_neighbourhood(wk_screen *screen)
{
    wk_box all = screen->damage[0];
    for (int32_t i = 1; i < screen->damage_count; i++)
        all = wk_unite(all, screen->damage[i]);
    wk_box wide = {all.left - WK_MARGIN, all.top - WK_MARGIN, all.right + WK_MARGIN,
                   all.bottom + WK_MARGIN};
    wk_box kept = screen->neighbourhood;
    if (wk_contains(kept, all) && wk_area(kept) < 2 * wk_area(wide))
        return;
    wk_set_neighbourhood(screen, wk_intersect(wide, screen->bounds));
}

/* The next layer down that meets the neighbourhood. */
WK_INLINE wk_layer *wk_next_nearby(wk_screen *screen, wk_layer *layer)
{
    /* The hint tells the compiler that the list is mostly there already. */
    if (__builtin_expect(layer == screen->last_near, 0)) {
        wk_layer *found = layer->below;
        while (!wk_overlaps(found->shown, screen->neighbourhood))
            found = found->below;
        layer->nearby = found;
        screen->last_near = found;
    }
    return layer->nearby;
}

/* ---- The layers that meet one box. All the pieces of that box share this list. ---- */

typedef struct wk_meeting {
    wk_box box;     /* within the neighbourhood */
    wk_layer *last; /* the end of the list so far; the top layer at first */
} wk_meeting;

/* The next layer down that meets the box. */
WK_INLINE wk_layer *wk_next_meeting(wk_screen *screen, wk_meeting *list, wk_layer *layer)
{
    if (layer == list->last) {
        wk_layer *found = layer;
        do {
            found = wk_next_nearby(screen, found);
        } while (!wk_overlaps(found->shown, list->box));
        layer->next = found;
        list->last = found;
    }
    return layer->next;
}

#endif
