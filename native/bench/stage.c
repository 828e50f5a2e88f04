/* Plays a script on a compositor; and two compositors: the kernel, and the limit. */
#include "stage.h"

#include <stdlib.h>
#include <string.h>

typedef struct step {
    enum { MOVE, RAISE, COMPOSE, HIT } kind;
    int32_t layer, x, y;
} step;

stage *stage_open(const compositor *compositor, const wk_surface *framebuffer, uint32_t background,
                  const wk_look *looks, int32_t count)
{
    stage *s = malloc(sizeof *s);
    *s = (stage){compositor, *framebuffer, background, count,
                 malloc(count * sizeof *looks), malloc(count * sizeof *s->order), NULL};
    for (int32_t i = 0; i < count; i++) s->looks[i] = looks[i], s->order[i] = i;
    compositor->open(s);
    compositor->compose(s);
    return s;
}

void stage_close(stage *s)
{
    s->compositor->close(s);
    free(s->looks), free(s->order), free(s);
}

/* Returns the layer that the last HIT found, or -1. Only the kernel takes those. */
int32_t stage_play(stage *s, const step *steps, int32_t count)
{
    uint32_t hit = 0;
    for (const step *at = steps; at < steps + count; at++) {
        if (at->kind == MOVE) s->compositor->move(s, at->layer, at->x, at->y);
        else if (at->kind == RAISE) s->compositor->raise(s, at->layer);
        else if (at->kind == COMPOSE) s->compositor->compose(s);
        else hit = wk_hit(*(wk_screen **)s->state, at->x, at->y);
    }
    return WK_HIT_LAYER(hit) - 1;
}

void stage_move(stage *s, int32_t layer, int32_t x, int32_t y)
{
    s->looks[layer].area.x = x, s->looks[layer].area.y = y;
}

int32_t stage_position(const stage *s, int32_t layer)
{
    int32_t at = 0;
    while (s->order[at] != layer) at++;
    return at;
}

void stage_raise(stage *s, int32_t layer)
{
    int32_t from = stage_position(s, layer), to = s->count - 1;
    while (s->looks[s->order[to]].level > s->looks[layer].level) to--;
    memmove(s->order + from, s->order + from + 1, (to - from) * sizeof *s->order);
    s->order[to] = layer;
}

static void nothing(stage *s) { (void)s; }

/* ---- The kernel. Its state is a pointer to the screen, followed by the screen's memory. ---- */

#define SCREEN(s) (*(wk_screen **)(s)->state)

static void kernel_open(stage *s)
{
    size_t bytes = wk_screen_bytes(s->framebuffer.width, s->framebuffer.height, s->count);
    s->state = malloc(sizeof(wk_screen *) + bytes);
    SCREEN(s) = wk_screen_init(&SCREEN(s) + 1, bytes, &s->framebuffer, s->count, s->background);
    for (int32_t i = 0; i < s->count; i++) wk_add(SCREEN(s), &s->looks[i]);
}

static void kernel_move(stage *s, int32_t layer, int32_t x, int32_t y)
{
    wk_move(SCREEN(s), layer + 1, x, y);
}

static void kernel_raise(stage *s, int32_t layer) { wk_raise(SCREEN(s), layer + 1); }
static void kernel_compose(stage *s) { wk_compose(SCREEN(s)); }
static void kernel_close(stage *s) { free(s->state); }

const compositor kernel = {kernel_open, kernel_move, kernel_raise, kernel_compose, kernel_close};

/* ---- The limit: it only stores where pixels must change, and works out no frame. The window
 * must lie on the screen, and the cursor, which is the last layer, is not drawn. ---- */

static void copy_window(stage *s, int32_t layer)
{
    const wk_look *look = &s->looks[layer];
    for (int32_t y = 0; y < look->area.height; y++)
        memcpy(pixel_at(&s->framebuffer, look->area.x, look->area.y + y, 4),
               pixel_at(look->picture, 0, y, 4), 4 * (size_t)look->area.width);
}

/* The strips of `area` that it leaves by a move of (dx, dy). One store a row touches the side. */
static void touch_edges(const wk_surface *to, wk_rect area, int32_t dx, int32_t dy)
{
    int32_t bytes = to->pitch / to->width, pitch = to->pitch;
    int32_t x = dx > 0 ? area.x : area.x + area.width - 1;
    int32_t y = dy > 0 ? area.y : area.y + area.height + dy;
    for (int32_t row = 0; row < abs(dy); row++)
        memset(pixel_at(to, area.x, y + row, bytes), 1, (size_t)area.width * bytes);
    uint8_t *side = pixel_at(to, x, area.y, bytes);
    for (int32_t row = 0; dx && row < area.height; row++) side[row * pitch] = 1;
}

static void store_moved(stage *s, int32_t layer, int32_t x, int32_t y)
{
    wk_rect before = s->looks[layer].area;
    if (layer == s->count - 1) return;
    stage_move(s, layer, x, y);
    if (s->looks[layer].picture) copy_window(s, layer);
    else touch_edges(&s->framebuffer, s->looks[layer].area, before.x - x, before.y - y);
    touch_edges(&s->framebuffer, before, x - before.x, y - before.y);
}

const compositor limit = {nothing, store_moved, copy_window, nothing, nothing};
