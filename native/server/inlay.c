/* The kernel hands over each piece of a frame whose opaque layer has an inlay. The part of the
 * piece that lies in the inlay is painted from that, and the strips around it from the layer as
 * usual. */
#include "inlay.h"
#include "wk_private.h"

static void paint_part(wk_screen *screen, const wk_piece *piece, wk_layer *from, int32_t left,
                       int32_t top, int32_t right, int32_t bottom)
{
    wk_piece part;
    part.box.left = left;
    part.box.top = top;
    part.box.right = right;
    part.box.bottom = bottom;
    part.layer = from;
    part.translucent = piece->translucent;
    if (!wk_empty(part.box))
        wk_paint_piece(screen, &part);
}

static void paint_inlaid(wk_screen *screen, const wk_piece *piece)
{
    wk_layer *layer = piece->layer;
    const wk_box *all = &piece->box;
    wk_rect area = {layer->inlay_x, layer->inlay_y, layer->inlay->width, layer->inlay->height};
    wk_box in = wk_place(area, layer->look.area.x, layer->look.area.y, *all);
    if (wk_empty(in)) {
        wk_paint_piece(screen, piece);
        return;
    }
    wk_layer stand_in; /* Painting reads no more of it than this. */
    stand_in.look.picture = layer->inlay;
    stand_in.look.area.x = layer->look.area.x + area.x;
    stand_in.look.area.y = layer->look.area.y + area.y;
    paint_part(screen, piece, layer, all->left, all->top, all->right, in.top);
    paint_part(screen, piece, layer, all->left, in.top, in.left, in.bottom);
    paint_part(screen, piece, &stand_in, in.left, in.top, in.right, in.bottom);
    paint_part(screen, piece, layer, in.right, in.top, all->right, in.bottom);
    paint_part(screen, piece, layer, all->left, in.bottom, all->right, all->bottom);
}

void wk_inlay(wk_screen *screen, uint16_t number, const wk_surface *inlay, int32_t x, int32_t y)
{
    if (number > screen->highest_number || !screen->layers[number].in_use)
        return;
    wk_layer *layer = &screen->layers[number];
    bool is_valid = inlay && inlay->pixels && inlay->format == WK_ARGB &&
                    (uint32_t)x < WK_MAX_SIZE && (uint32_t)y < WK_MAX_SIZE;
    layer->inlay = is_valid ? inlay : NULL;
    layer->inlay_x = (uint16_t)x;
    layer->inlay_y = (uint16_t)y;
    screen->paint_inlaid = paint_inlaid;
}
