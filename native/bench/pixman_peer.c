/* A compositor on pixman, in the manner of Weston's software renderer: damage as a region, culled
 * front to back by what is opaque, and painted back to front.
 *
 * "Tuned" is also given the kernel's damage tricks, and copies rows with memcpy. */
#include "pixman_peer.h"

#include <stdlib.h>
#include <string.h>

typedef pixman_region32_t region;

typedef struct view {
    const wk_look *look;
    pixman_image_t *image, *opaque_image;
    pixman_box32_t box, opaque;
    region to_blend;
} view;

typedef struct peer {
    bool tuned;
    region damage;
    pixman_image_t *screen;
    pixman_image_t *shadow; /* below 32 bits, where blends are done at full depth */
    wk_look ground;
    view **veils;
    view views[]; /* by layer, and then the background */
} peer;

static pixman_box32_t box_of(wk_rect rect, int32_t x, int32_t y)
{
    x += rect.x, y += rect.y;
    return (pixman_box32_t){x, y, x + rect.width, y + rect.height};
}

static bool meet(const pixman_box32_t *a, const pixman_box32_t *b)
{
    return a->x1 < b->x2 && b->x1 < a->x2 && a->y1 < b->y2 && b->y1 < a->y2;
}

static void locate(view *v)
{
    wk_rect area = v->look->area;
    v->box = box_of(area, 0, 0);
    v->opaque = v->look->picture ? box_of(v->look->opaque, area.x, area.y) : v->box;
}

#define RECT(box) (box).x1, (box).y1, (box).x2 - (box).x1, (box).y2 - (box).y1

static void subtract(region *from, pixman_box32_t box)
{
    region cut;
    pixman_region32_init_with_extents(&cut, &box);
    pixman_region32_subtract(from, from, &cut);
}

static void damage(peer *p, pixman_box32_t box)
{
    pixman_region32_union_rect(&p->damage, &p->damage, RECT(box));
}

static void open_peer(stage *s, bool tuned)
{
    const wk_surface *screen = &s->framebuffer;
    peer *p = s->state = calloc(1, sizeof *p + (s->count + 1) * sizeof(view));
    p->tuned = tuned;
    p->veils = malloc(s->count * sizeof *p->veils);
    p->ground = (wk_look){.area = {0, 0, screen->width, screen->height}, .color = s->background};
    p->screen = image_of(screen, screen->format);
    wk_surface own_memory = {NULL, screen->width, screen->height, 0, WK_BGR32};
    if (screen->format != WK_BGR32) p->shadow = image_of(&own_memory, WK_BGR32);
    for (int32_t i = 0; i <= s->count; i++) {
        view *v = &p->views[i];
        const wk_look *look = v->look = i < s->count ? &s->looks[i] : &p->ground;
        v->image = look->picture ? image_of(look->picture, WK_ARGB) : solid_image(look->color);
        v->opaque_image =
            look->picture ? image_of(look->picture, WK_BGR32) : pixman_image_ref(v->image);
        pixman_region32_init(&v->to_blend);
        locate(v);
    }
    pixman_region32_init_rect(&p->damage, 0, 0, screen->width, screen->height);
}

static void open_plain(stage *s) { open_peer(s, false); }
static void open_tuned(stage *s) { open_peer(s, true); }

static void close_peer(stage *s)
{
    peer *p = s->state;
    for (view *v = p->views; v <= p->views + s->count; v++) {
        pixman_image_unref(v->image), pixman_image_unref(v->opaque_image);
        pixman_region32_fini(&v->to_blend);
    }
    if (p->shadow) pixman_image_unref(p->shadow);
    pixman_image_unref(p->screen);
    pixman_region32_fini(&p->damage);
    free(p->veils), free(p);
}

static void move(stage *s, int32_t layer, int32_t x, int32_t y)
{
    peer *p = s->state;
    view *v = &p->views[layer];
    pixman_box32_t before = v->box;
    stage_move(s, layer, x, y);
    locate(v);
    if (!p->tuned || v->look->picture) {
        damage(p, before), damage(p, v->box);
        return;
    }
    region edges, both;
    pixman_region32_init_with_extents(&edges, &before), pixman_region32_init(&both);
    pixman_region32_intersect_rect(&both, &edges, RECT(v->box));
    pixman_region32_union_rect(&edges, &edges, RECT(v->box));
    pixman_region32_subtract(&edges, &edges, &both);
    pixman_region32_union(&p->damage, &p->damage, &edges);
    pixman_region32_fini(&edges), pixman_region32_fini(&both);
}

static void raise_view(stage *s, int32_t layer)
{
    peer *p = s->state;
    view *v = &p->views[layer];
    if (!p->tuned) damage(p, v->box);
    else
        for (int32_t at = s->count - 1, covers = 0; s->order[at] != layer && covers <= 8; at--) {
            const view *cover = &p->views[s->order[at]];
            if (cover->look->level > v->look->level || !meet(&cover->box, &v->box)) continue;
            region hidden;
            pixman_region32_init_with_extents(&hidden, &v->box);
            if (++covers <= 8) pixman_region32_intersect_rect(&hidden, &hidden, RECT(cover->box));
            pixman_region32_union(&p->damage, &p->damage, &hidden);
        }
    stage_raise(s, layer);
}

static void composite(pixman_op_t op, pixman_image_t *from, int32_t x, int32_t y,
                      pixman_image_t *to, pixman_box32_t box)
{
    pixman_image_composite32(op, from, NULL, to, box.x1 - x, box.y1 - y, 0, 0, RECT(box));
}

/* pixman's quickest calls, which do not take every format. */
static bool paint_raw(const peer *p, const view *v, pixman_image_t *to, pixman_box32_t box)
{
    uint32_t *bits = pixman_image_get_data(to), color = v->look->color;
    int32_t words = pixman_image_get_stride(to) / 4;
    int32_t depth = PIXMAN_FORMAT_BPP(pixman_image_get_format(to));
    int32_t x = box.x1 - v->box.x1, y = box.y1 - v->box.y1;
    const wk_surface *picture = v->look->picture;
    if (depth == 16) color = to_565(color);
    if (!picture) return pixman_fill(bits, words, depth, RECT(box), color);
    if (!p->tuned || depth != 32)
        return pixman_blt(picture->pixels, bits, picture->pitch / 4, words, 32, depth, x, y,
                          RECT(box));
    for (int32_t row = box.y1; row < box.y2; row++)
        memcpy(bits + row * words + box.x1, pixel_at(picture, x, y++, 4), 4 * (box.x2 - box.x1));
    return true;
}

#define EACH_BOX(box, area)                                                                        \
    int count;                                                                                     \
    const pixman_box32_t *boxes = pixman_region32_rectangles(area, &count);                        \
    for (const pixman_box32_t *box = boxes; box < boxes + count; box++)

static void paint_opaque(const peer *p, const view *v, pixman_image_t *to, region *area)
{
    EACH_BOX(box, area)
        if (!paint_raw(p, v, to, *box))
            composite(PIXMAN_OP_SRC, v->opaque_image, v->box.x1, v->box.y1, to, *box);
}

static void compose(stage *s)
{
    peer *p = s->state;
    region *left = &p->damage, part, under_veils, veiled;
    pixman_region32_init(&part), pixman_region32_init(&under_veils), pixman_region32_init(&veiled);
    pixman_region32_intersect_rect(left, left, RECT(p->views[s->count].box));

    int32_t veils = 0;
    for (int32_t at = s->count - 1; at >= -1; at--) {
        view *v = &p->views[at < 0 ? s->count : s->order[at]];
        if (!meet(&v->box, &left->extents)) continue;
        if (pixman_region32_contains_rectangle(left, &v->box) == PIXMAN_REGION_OUT) continue;
        if (meet(&v->opaque, &left->extents)) {
            pixman_region32_intersect_rect(&part, left, RECT(v->opaque));
            subtract(left, v->opaque);
            if (p->shadow && veils) {
                pixman_region32_intersect(&under_veils, &part, &veiled);
                pixman_region32_subtract(&part, &part, &veiled);
                paint_opaque(p, v, p->shadow, &under_veils);
            }
            paint_opaque(p, v, p->screen, &part);
            if (!pixman_region32_not_empty(left)) break;
        }
        if (!memcmp(&v->opaque, &v->box, sizeof v->box)) continue;
        pixman_region32_intersect_rect(&v->to_blend, left, RECT(v->box));
        if (p->shadow) pixman_region32_union(&veiled, &veiled, &v->to_blend);
        p->veils[veils++] = v;
    }
    while (veils--) {
        view *v = p->veils[veils];
        EACH_BOX(box, &v->to_blend)
            composite(PIXMAN_OP_OVER, v->image, v->box.x1, v->box.y1, p->shadow ?: p->screen, *box);
    }
    EACH_BOX(box, &veiled) composite(PIXMAN_OP_SRC, p->shadow, 0, 0, p->screen, *box);
    pixman_region32_clear(left);
    pixman_region32_fini(&part), pixman_region32_fini(&under_veils), pixman_region32_fini(&veiled);
}

const compositor pixman = {open_plain, move, raise_view, compose, close_peer};
const compositor tuned_pixman = {open_tuned, move, raise_view, compose, close_peer};
