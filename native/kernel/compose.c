/* Composing a frame, front to back. Each damaged box is cut along the edges of the layers that it
 * meets, until a piece lies within one opaque layer, under any number of translucent "veils". */
#include "wk_private.h"

#define MARGIN 48 /* by which the neighbourhood reaches past the damage */
#define CROWD 400 /* a box whose share of the layers is more than this goes a cell at a time */
#define CELL_WIDTH 256
#define CELL_HEIGHT 32

/* ---- Painting one piece ---- */

static wk_rows picture_rows(const wk_layer *layer, wk_box box)
{
    const wk_look *look = &layer->look;
    return wk_rows_at(look->picture, box.left - look->area.x, box.top - look->area.y);
}

/* `box` fits the scratch tile if there are veils. Only the last step writes to the framebuffer. */
static void paint(wk_screen *screen, wk_box box, const wk_layer *base, const wk_layer *veil)
{
    wk_format format = screen->framebuffer.format;
    wk_rows target = wk_rows_at(&screen->framebuffer, box.left, box.top);
    wk_job job;
    job.width = box.right - box.left, job.height = box.bottom - box.top, job.value = 0;
    if (base->look.picture) {
        job.under = picture_rows(base, box);
    } else if (veil) {
        job.under = (wk_rows){(uint8_t *)screen->color_row, 0};
        wk_fill_rows(job.under, WK_ARGB, job.width, 1, base->look.color);
    } else {
        wk_fill_rows(target, format, job.width, job.height, base->look.color);
        return;
    }

    for (; veil; veil = veil->veil) {
        const wk_look *look = &veil->look;
        wk_mix mix = look->transparency ? WK_MIX_FADED : WK_MIX_OVER;
        job.from = look->picture ? picture_rows(veil, box) : job.under;
        job.value = 255u - look->transparency;
        if (!look->picture) mix = WK_MIX_COLOR, job.value = wk_fade(look->color, job.value);
        if (!veil->veil && mix == WK_MIX_OVER && format == WK_BGR32) {
            job.to = target; /* The commonest case needs no conversion afterwards. */
            wk_mix_rows(&job, mix, format);
            return;
        }
        job.to = (wk_rows){(uint8_t *)screen->scratch, 4 * job.width};
        wk_mix_rows(&job, mix, WK_ARGB);
        job.under = job.to;
    }
    job.to = target, job.from = job.under;
    wk_copy_rows(&job, format);
}

static void paint_in_tiles(wk_screen *screen, const wk_piece *piece)
{
    wk_box box = piece->box;
    int32_t width = box.right - box.left, height = box.bottom - box.top;
    if (piece->veil && (width > WK_SCRATCH_WIDTH || wk_area(box) > WK_SCRATCH)) {
        width = wk_min(width, WK_SCRATCH_WIDTH);
        height = WK_SCRATCH / width;
    }
    for (int32_t y = box.top; y < box.bottom; y += height)
        for (int32_t x = box.left; x < box.right; x += width) {
            wk_box tile = {x, y, wk_min(x + width, box.right), wk_min(y + height, box.bottom)};
            paint(screen, tile, piece->layer, piece->veil);
        }
}

/* ---- Finding the layers that a box meets ---- */

static void set_neighbourhood(wk_screen *screen, wk_box box)
{
    screen->neighbourhood = box;
    screen->last_near = screen->layers->below;
}

/* One frame's damage mostly lies near the last one's, so the layers there are kept in a chain, and
 * a deep stack need not be searched again. */
static void choose_neighbourhood(wk_screen *screen)
{
    wk_box all = screen->damage[0];
    for (int32_t i = 1; i < screen->damage_count; i++) all = wk_unite(all, screen->damage[i]);
    wk_box wide = {all.left - MARGIN, all.top - MARGIN, all.right + MARGIN, all.bottom + MARGIN};
    wk_box kept = screen->neighbourhood;
    if (wk_contains(kept, all) && wk_area(kept) < 2 * wk_area(wide)) return;
    set_neighbourhood(screen, wk_intersect(wide, screen->bounds));
}

WK_INLINE wk_layer *next_near(wk_screen *screen, wk_layer *layer)
{
    if (layer == screen->last_near) {
        wk_layer *found = layer->below;
        while (!wk_overlaps(found->shown, screen->neighbourhood)) found = found->below;
        layer->nearby = screen->last_near = found;
    }
    return layer->nearby;
}

/* ---- Cutting a box into pieces ---- */

typedef struct cutting {
    wk_box whole;
    wk_piece piece;    /* the one in hand */
    wk_piece *waiting; /* the end of the stack of the others */
    wk_layer *scanned; /* the lowest layer found so far to meet the whole */
} cutting;

/* Cuts the piece in hand until it lies wholly inside `edges` (true) or outside. The larger part of
 * each cut waits, so the part in hand at least halves, and the stack cannot overflow. */
WK_INLINE bool isolate(cutting *work, wk_box edges)
{
    wk_piece *piece = &work->piece;
    while (wk_overlaps(piece->box, edges)) {
        wk_box a = piece->box, b = a;
        /* Horizontal cuts come first, to keep rows long. */
        if (a.top < edges.top) a.bottom = b.top = edges.top;
        else if (a.bottom > edges.bottom) a.bottom = b.top = edges.bottom;
        else if (a.left < edges.left) a.right = b.left = edges.left;
        else if (a.right > edges.right) a.right = b.left = edges.right;
        else return true;

        wk_piece *later = work->waiting++;
        later->layer = piece->layer, later->veil = piece->veil, later->earlier = piece->earlier;
        if (wk_area(a) < wk_area(b)) piece->box = a, later->box = b;
        else piece->box = b, later->box = a;
    }
    return false;
}

/* The next layer down that meets the whole box. The stack is searched once for all the pieces. */
WK_INLINE wk_layer *next_below(wk_screen *screen, cutting *work, wk_layer *layer)
{
    if (layer == work->scanned) {
        wk_layer *found = layer;
        do found = next_near(screen, found);
        while (!wk_overlaps(found->shown, work->whole));
        layer->next = work->scanned = found;
    }
    return layer->next;
}

/* Takes the piece in hand down to its opaque layer. False if earlier damage has painted it. */
WK_INLINE bool descend(wk_screen *screen, cutting *work)
{
    wk_piece *piece = &work->piece;
    for (; piece->earlier; piece->earlier--)
        if (isolate(work, screen->damage[piece->earlier - 1])) return false;
    for (;; piece->layer = next_below(screen, work, piece->layer)) {
        wk_layer *layer = piece->layer;
        if (!wk_overlaps(layer->shown, piece->box)) continue;
        if (isolate(work, layer->opaque)) return true;
        if (isolate(work, layer->shown)) layer->veil = piece->veil, piece->veil = layer;
    }
}

static uint32_t compose_box(wk_screen *screen, wk_box box, int32_t earlier)
{
    cutting work;
    work.whole = work.piece.box = box;
    work.waiting = screen->pieces;
    work.piece.layer = work.scanned = screen->layers->below;
    work.piece.veil = NULL;
    work.piece.earlier = earlier;
    for (uint32_t written = 0;;) {
        if (descend(screen, &work)) {
            paint_in_tiles(screen, &work.piece);
            written += (uint32_t)wk_area(work.piece.box);
        }
        if (work.waiting == screen->pieces) return written;
        const wk_piece *next = --work.waiting;
        work.piece.box = next->box, work.piece.layer = next->layer;
        work.piece.veil = next->veil, work.piece.earlier = next->earlier;
    }
}

/* A row of cells sifts the whole stack, a cell the row's layers, and a piece the cell's. */
static uint32_t compose_in_cells(wk_screen *screen, const wk_box *box, int32_t earlier)
{
    uint32_t written = 0;
    for (int32_t y = box->top; y < box->bottom; y += CELL_HEIGHT) {
        int32_t bottom = wk_min(y + CELL_HEIGHT, box->bottom);
        set_neighbourhood(screen, (wk_box){box->left, y, box->right, bottom});
        for (int32_t x = box->left; x < box->right; x += CELL_WIDTH) {
            wk_box cell = {x, y, wk_min(x + CELL_WIDTH, box->right), bottom};
            written += compose_box(screen, cell, earlier);
        }
    }
    choose_neighbourhood(screen);
    return written;
}

uint32_t wk_compose(wk_screen *screen)
{
    uint32_t written = 0;
    if (screen->damage_count) choose_neighbourhood(screen);
    for (int32_t i = 0; i < screen->damage_count; i++) {
        const wk_box *box = &screen->damage[i];
        bool crowded = (int64_t)screen->highest_number * wk_area(*box) >
                       (int64_t)CROWD * wk_area(screen->bounds);
        written += crowded ? compose_in_cells(screen, box, i) : compose_box(screen, *box, i);
    }
    screen->damage_count = 0;
    return written;
}
