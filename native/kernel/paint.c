/* Painting one piece of a frame: an opaque layer, under any number of translucent ones. These are
 * blended in scratch memory, so that the framebuffer receives only the final colours. */
#include "wk_private.h"

static wk_rows picture_rows(const wk_layer *layer, const wk_box *box)
{
    const wk_look *look = &layer->look;
    return wk_sized_rows_at(look->picture, box->left - look->area.x, box->top - look->area.y, 4);
}

/* Paints a part of a piece. If that has a translucent layer, `box` must fit the scratch memory. */
static void paint(wk_screen *screen, const wk_box *box, const wk_piece *piece)
{
    const wk_layer *base = piece->layer;
    const wk_layer *translucent = piece->translucent;
    wk_format format = screen->framebuffer.format;
    wk_rows target = wk_rows_at(&screen->framebuffer, box->left, box->top);
    wk_job job;
    job.width = box->right - box->left;
    job.height = box->bottom - box->top;
    job.value = 0;

    /* `job.under` holds the colours so far, starting with those of the opaque layer. */
    if (base->look.picture) {
        job.under = picture_rows(base, box);
    } else {
        job.under = (wk_rows){(uint8_t *)screen->color_row, 0};
        wk_fill_rows(job.under, WK_ARGB, job.width, 1, base->look.color);
    }

    for (const wk_layer *layer = translucent; layer; layer = layer->blend_next) {
        const wk_look *look = &layer->look;
        uint32_t opacity = 255u - look->transparency;
        wk_mix mix;
        if (look->picture) {
            mix = look->transparency ? WK_MIX_FADED : WK_MIX_OVER;
            job.from = picture_rows(layer, box);
            job.value = opacity;
        } else {
            mix = WK_MIX_COLOR;
            job.from = job.under;
            job.value = wk_fade(look->color, opacity);
        }
        if (!layer->blend_next && mix == WK_MIX_OVER && format == WK_BGR32) {
            /* In the commonest case, the last blend can go straight to the framebuffer. */
            job.to = target;
            wk_mix_rows(&job, mix, format);
            return;
        }
        job.to = (wk_rows){(uint8_t *)screen->scratch, 4 * job.width};
        wk_mix_rows(&job, mix, WK_ARGB);
        job.under = job.to;
    }
    job.to = target;
    job.from = job.under;
    wk_copy_rows(&job, format);
}

/* Not inlined, so that a small piece does not pay for setting these loops up. */
__attribute__((noinline)) static void paint_in_tiles(wk_screen *screen, const wk_piece *piece)
{
    const wk_box *box = &piece->box;
    int32_t width = wk_min(box->right - box->left, WK_SCRATCH_WIDTH);
    int32_t height = WK_SCRATCH / width;
    wk_box tile;
    for (tile.top = box->top; tile.top < box->bottom; tile.top = tile.bottom) {
        tile.bottom = wk_min(tile.top + height, box->bottom);
        for (tile.left = box->left; tile.left < box->right; tile.left = tile.right) {
            tile.right = wk_min(tile.left + width, box->right);
            paint(screen, &tile, piece);
        }
    }
}

void wk_paint_piece(wk_screen *screen, const wk_piece *piece)
{
    const wk_box *box = &piece->box;
    const wk_look *base = &piece->layer->look;
    int32_t width = box->right - box->left;
    int32_t height = box->bottom - box->top;
    if (!piece->translucent && !base->picture) {
        wk_rows target = wk_rows_at(&screen->framebuffer, box->left, box->top);
        wk_fill_rows(target, screen->framebuffer.format, width, height, base->color);
    } else if (piece->translucent && (width > WK_SCRATCH_WIDTH || width * height > WK_SCRATCH)) {
        paint_in_tiles(screen, piece);
    } else {
        paint(screen, box, piece);
    }
}
