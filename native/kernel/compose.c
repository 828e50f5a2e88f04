/* Composing a frame: deciding which layers show in each part of the damage.
 *
 * Painting from back to front would write a pixel once for every layer over it, and the screen
 * would flicker. So this goes from front to back. A damaged box starts at the top of the stack as
 * one "piece". A layer that covers only part of a piece cuts it along its own edges:
 *
 *     +----------------------+          +----------------------+
 *     | damage               |          |          1           |
 *     |      +---------+     |          +------+---------+-----+
 *     |      | layer   |     |    =>    |  3   |    5    |  4  |
 *     |      +---------+     |          +------+---------+-----+
 *     |                      |          |          2           |
 *     +----------------------+          +----------------------+
 *
 * Pieces 1 to 4 miss the layer, and go on to the next one down, which may cut them again. Piece 5
 * lies wholly inside it. If the layer is opaque there, the piece has arrived, and paint.c paints
 * it. If it is translucent, the piece notes it, to be blended later, and goes on down too. The
 * background is opaque everywhere, so every piece arrives.
 *
 * Pieces never overlap, so each pixel is written once, and hidden layers cost nothing. The search
 * for the next layer down is sped up in wk_cache.h, which you can read afterwards. */
#include "wk_cache.h"

/* The pieces of one box. A stack of those that wait takes the place of recursion. */
typedef struct cutting {
    wk_piece current;
    wk_piece *waiting; /* the first free place on the stack, which is screen->pieces */
    wk_meeting layers;
} cutting;

/* Cuts the current piece until it lies wholly inside a box (true) or wholly outside (false).
 *
 * Of the two parts of each cut, the larger waits and the smaller becomes the current piece. Its
 * area therefore at least halves with each piece that waits, and as a screen has at most 2^28
 * pixels, no more than 28 can wait at once. */
WK_HOT bool cut_along(cutting *work, const wk_box *along)
{
    wk_box edges = {along->left, along->top, along->right, along->bottom};
    wk_piece *piece = &work->current;
    while (wk_overlaps(piece->box, edges)) {
        wk_box first = piece->box;
        wk_box second = piece->box;
        /* Horizontal cuts come first, because long rows are quicker to paint. */
        if (first.top < edges.top)
            first.bottom = second.top = edges.top;
        else if (first.bottom > edges.bottom)
            first.bottom = second.top = edges.bottom;
        else if (first.left < edges.left)
            first.right = second.left = edges.left;
        else if (first.right > edges.right)
            first.right = second.left = edges.right;
        else
            return true;

        wk_piece *later = work->waiting++;
        later->layer = piece->layer;
        later->translucent = piece->translucent;
        later->earlier = piece->earlier;
        if (wk_area(first) < wk_area(second)) {
            piece->box = first;
            later->box = second;
        } else {
            piece->box = second;
            later->box = first;
        }
    }
    return false;
}

/* Makes the piece that was last put aside the current one. False if none waits. */
WK_INLINE bool take_waiting(wk_screen *screen, cutting *work)
{
    if (work->waiting == screen->pieces)
        return false;
    /* Assigning the whole struct would make some compilers call memcpy. */
    const wk_piece *next = --work->waiting;
    work->current.box = next->box;
    work->current.layer = next->layer;
    work->current.translucent = next->translucent;
    work->current.earlier = next->earlier;
    return true;
}

/* Damage boxes may overlap, so those that came earlier in the list cut a piece as layers do.
 * True if the current piece ends up inside one of them. */
WK_INLINE bool painted_already(wk_screen *screen, cutting *work)
{
    wk_piece *piece = &work->current;
    for (; piece->earlier > 0; piece->earlier--) {
        if (cut_along(work, &screen->damage[piece->earlier - 1]))
            return true;
    }
    return false;
}

/* Takes the current piece down the stack until it lies inside the opaque part of a layer. */
WK_INLINE void descend(wk_screen *screen, cutting *work)
{
    wk_piece *piece = &work->current;
    for (;;) {
        wk_layer *layer = piece->layer;
        if (wk_overlaps(layer->shown, piece->box)) {
            if (cut_along(work, &layer->opaque))
                return;
            if (cut_along(work, &layer->shown)) {
                /* The list can run through the layers themselves: the pieces that wait have not
                 * passed this layer yet, so none of their lists holds it. */
                layer->blend_next = piece->translucent;
                piece->translucent = layer;
            }
        }
        piece->layer = wk_next_meeting(screen, &work->layers, layer);
    }
}

/* Paints `box`, less the first `earlier` boxes of the damage. Returns the pixels written. */
static uint32_t compose_box(wk_screen *screen, wk_box box, int32_t earlier)
{
    wk_layer *top = screen->layers->below;
    cutting work;
    work.current.box = box;
    work.current.layer = top;
    work.current.translucent = NULL;
    work.current.earlier = earlier;
    work.waiting = screen->pieces;
    work.layers.box = box;
    work.layers.last = top;

    uint32_t written = 0;
    do {
        if (!painted_already(screen, &work)) {
            descend(screen, &work);
            if (work.current.layer->inlay)
                screen->paint_inlaid(screen, &work.current);
            else
                wk_paint_piece(screen, &work.current);
            written += (uint32_t)wk_area(work.current.box);
        }
    } while (take_waiting(screen, &work));
    return written;
}

/* ---- A large box over hundreds of layers makes many pieces, and each would test all of those
 * layers. Such a box is first cut into cells, each of which meets only a few. ---- */

#define CROWD 400 /* layers */
#define CELL_WIDTH 256
#define CELL_HEIGHT 32

/* Guesses that the layers are spread evenly over the screen. */
static bool crowded(const wk_screen *screen, const wk_box *box)
{
    return (int64_t)screen->highest_number * wk_area(*box) >
           (int64_t)CROWD * wk_area(screen->bounds);
}

static uint32_t compose_in_cells(wk_screen *screen, const wk_box *box, int32_t earlier)
{
    uint32_t written = 0;
    for (int32_t y = box->top; y < box->bottom; y += CELL_HEIGHT) {
        /* The whole stack is searched once for a row of cells, and only the finds for each cell. */
        int32_t bottom = wk_min(y + CELL_HEIGHT, box->bottom);
        wk_set_neighbourhood(screen, (wk_box){box->left, y, box->right, bottom});
        for (int32_t x = box->left; x < box->right; x += CELL_WIDTH) {
            wk_box cell = {x, y, wk_min(x + CELL_WIDTH, box->right), bottom};
            written += compose_box(screen, cell, earlier);
        }
    }
    wk_choose_neighbourhood(screen);
    return written;
}

uint32_t wk_compose(wk_screen *screen)
{
    if (screen->damage_count == 0)
        return 0;
    wk_choose_neighbourhood(screen);
    uint32_t written = 0;
    for (int32_t i = 0; i < screen->damage_count; i++) {
        const wk_box *box = &screen->damage[i];
        if (crowded(screen, box))
            written += compose_in_cells(screen, box, i);
        else
            written += compose_box(screen, *box, i);
    }
    screen->damage_count = 0;
    return written;
}
