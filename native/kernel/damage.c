/* The list of what the next frame must paint. Its boxes may overlap: compose.c sorts that out. */
#include "wk_private.h"

/* When the list is full, the new box is merged into the listed one that has to grow least. */
static void merge(wk_screen *screen, wk_box box)
{
    wk_box *best = screen->damage;
    int32_t least = INT32_MAX;
    for (wk_box *listed = screen->damage; listed < screen->damage + WK_MAX_DAMAGE; listed++) {
        int32_t growth = wk_area(wk_unite(*listed, box)) - wk_area(*listed);
        if (growth < least) {
            least = growth;
            best = listed;
        }
    }
    *best = wk_unite(*best, box);
}

void wk_damage_box(wk_screen *screen, wk_box box)
{
    if (wk_empty(box))
        return;
    for (int32_t i = screen->damage_count; i-- > 0;) {
        if (wk_contains(screen->damage[i], box))
            return;
        if (!wk_contains(box, screen->damage[i]))
            continue;
        /* The last box takes its place, field by field because gcc for RISC-V would call memcpy. */
        const wk_box *last = &screen->damage[--screen->damage_count];
        screen->damage[i] = (wk_box){last->left, last->top, last->right, last->bottom};
    }
    if (screen->damage_count == WK_MAX_DAMAGE)
        merge(screen, box);
    else
        screen->damage[screen->damage_count++] = box;
}

/* Damages all of `box` but `hole`, which lies within it. */
void wk_damage_around(wk_screen *screen, wk_box box, wk_box hole)
{
    wk_damage_box(screen, (wk_box){box.left, box.top, box.right, hole.top});
    wk_damage_box(screen, (wk_box){box.left, hole.top, hole.left, hole.bottom});
    wk_damage_box(screen, (wk_box){hole.right, hole.top, box.right, hole.bottom});
    wk_damage_box(screen, (wk_box){box.left, hole.bottom, box.right, box.bottom});
}

void wk_damage(wk_screen *screen, wk_rect area)
{
    wk_damage_box(screen, wk_place(area, 0, 0, screen->bounds));
}

int32_t wk_list_damage(const wk_screen *screen, wk_rect *areas)
{
    for (int32_t i = 0; i < screen->damage_count; i++)
        areas[i] = wk_rect_of(screen->damage[i]);
    return screen->damage_count;
}
