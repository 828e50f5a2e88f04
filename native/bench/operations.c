/* One pixel operation, done at a list of places by the kernel, pixman, SDL2 or libc. */
#include <stdlib.h>
#include <string.h>

#include "pixman_peer.h"

typedef enum kind { FILL, COPY, BLEND, GLYPHS } kind;

typedef struct place {
    int32_t source, x, y;
} place;

typedef struct line {
    int32_t x, y;
    const char *text;
} line;

typedef struct operation {
    kind kind;
    uint32_t color;
    const wk_surface *to, *sources; /* a fill takes only its size from the source */
    const place *places;
    int32_t source_count, place_count;
    const wk_font *font; /* the same glyphs, as the kernel takes them */
    const line *lines;
    int32_t line_count;
} operation;

#define EACH_PLACE(at, op) \
    for (const place *at = (op)->places; at < (op)->places + (op)->place_count; at++)

void by_kernel(const operation *op)
{
    wk_rect clip = {0, 0, op->to->width, op->to->height};
    if (op->kind == GLYPHS) {
        wk_pen pen = {.picture = op->to, .clip = clip};
        for (const line *at = op->lines; at < op->lines + op->line_count; at++)
            wk_text(&pen, op->font, at->x, at->y, at->text, WK_UNTIL_NUL, op->color);
        return;
    }
    EACH_PLACE(at, op) {
        const wk_surface *from = &op->sources[at->source];
        if (op->kind == BLEND) wk_blend(op->to, clip, from, at->x, at->y);
        else if (op->kind == COPY) wk_copy(op->to, clip, from, at->x, at->y);
        else wk_fill(op->to, (wk_rect){at->x, at->y, from->width, from->height}, op->color);
    }
}

/* ---- pixman, with its images and its glyph cache made beforehand ---- */

typedef struct prepared {
    pixman_image_t *to, *color;
    pixman_glyph_cache_t *cache;
    pixman_glyph_t *glyphs;
    pixman_image_t *sources[];
} prepared;

prepared *prepare_pixman(const operation *op)
{
    prepared *p = malloc(sizeof *p + op->source_count * sizeof *p->sources);
    *p = (prepared){image_of(op->to, op->to->format), solid_image(op->color),
                    pixman_glyph_cache_create(), malloc(op->place_count * sizeof *p->glyphs)};
    pixman_glyph_cache_freeze(p->cache);
    for (int32_t i = 0; i < op->source_count; i++) {
        p->sources[i] = image_of(&op->sources[i], op->sources[i].format);
        if (op->kind == GLYPHS)
            pixman_glyph_cache_insert(p->cache, p, p->sources[i], 0, 0, p->sources[i]);
    }
    EACH_PLACE(at, op) {
        const void *glyph = pixman_glyph_cache_lookup(p->cache, p, p->sources[at->source]);
        p->glyphs[at - op->places] = (pixman_glyph_t){at->x, at->y, glyph};
    }
    return p;
}

void release_pixman(const operation *op, prepared *p)
{
    for (int32_t i = 0; i < op->source_count; i++) pixman_image_unref(p->sources[i]);
    pixman_image_unref(p->to), pixman_image_unref(p->color);
    pixman_glyph_cache_thaw(p->cache), pixman_glyph_cache_destroy(p->cache);
    free(p->glyphs), free(p);
}

void by_pixman(const operation *op, const prepared *p)
{
    if (op->kind == GLYPHS) {
        pixman_composite_glyphs_no_mask(PIXMAN_OP_OVER, p->color, p->to, 0, 0, 0, 0, p->cache,
                                        op->place_count, p->glyphs);
        return;
    }
    EACH_PLACE(at, op) {
        const wk_surface *from = &op->sources[at->source];
        pixman_image_composite32(op->kind == BLEND ? PIXMAN_OP_OVER : PIXMAN_OP_SRC,
                                 op->kind == FILL ? p->color : p->sources[at->source], NULL, p->to,
                                 0, 0, 0, 0, at->x, at->y, from->width, from->height);
    }
}

/* ---- SDL2, whose SDL_UpperBlit the caller finds. An SDL_Rect is laid out as a wk_rect. ---- */

typedef int sdl_blit(void *from, const wk_rect *part, void *to, wk_rect *where);

void by_sdl(const operation *op, sdl_blit *blit, void *to, void *const *sources)
{
    EACH_PLACE(at, op) blit(sources[at->source], NULL, to, &(wk_rect){at->x, at->y, 0, 0});
}

/* ---- The memory limit: a memset of each row, or a memcpy that moves as many bytes, read and
 * written together, as the operation does. `spare` has room for the copy. ---- */

void by_libc(const operation *op, int32_t pixel_bytes, const wk_surface *spare)
{
    EACH_PLACE(at, op) {
        const wk_surface *from = &op->sources[at->source];
        size_t width = from->width, row = width * pixel_bytes;
        for (int32_t y = 0; y < from->height; y++) {
            if (op->kind == FILL)
                memset(pixel_at(op->to, at->x, at->y + y, pixel_bytes), op->color, row);
            else
                memcpy(pixel_at(spare, at->x, at->y + y, 4), pixel_at(from, 0, y, 4),
                       (4 * width + row) / 2);
        }
    }
}
