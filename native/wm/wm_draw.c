/* Drawing in a theme: labels, buttons and frames. */
#include "wm_private.h"

static void copy_slices(const wk_surface *to, wk_rect clip, wk_rect area, const wk_slices *slices)
{
    wk_stretch(to, clip, area, &slices->image, slices->middle);
}

/* ---- Labels and buttons ---- */

/* Two widths, each rounded, may add up to a pixel more or less than that of both texts in a row.
 * That would show in a centred line, which is mostly short enough to join on the stack. */
static int32_t joined_width(const wk_font *font, const char *text, size_t length,
                            const char *ending)
{
    enum { ENDING_BYTES = 3 }; /* of either ellipsis */
    char joined[192];
    if (length > sizeof joined - ENDING_BYTES)
        return wk_text_width(font, text, length, NULL) +
               wk_text_width(font, ending, ENDING_BYTES, NULL);
    wk_move_bytes(joined, text, length);
    wk_move_bytes(joined + length, ending, ENDING_BYTES);
    return wk_text_width(font, joined, length + ENDING_BYTES, NULL);
}

wk_rect wk_draw_line(const wk_pen *pen, const wk_font *font, wk_rect area, wk_align align,
                     const char *text, size_t length, uint32_t color)
{
    const char *ending = "";
    int32_t width = wk_text_width(font, text, length, NULL);
    int32_t ending_at = width;
    if (width > area.width) {
        ending = wk_has_glyph(font, 0x2026) ? "\xE2\x80\xA6" : "...";
        int32_t room = wk_max(area.width, 0) - wk_text_width(font, ending, WK_UNTIL_NUL, NULL);
        length = wk_text_fit(font, text, length, room);
        if (length == 0)
            return (wk_rect){area.x, area.y, 0, 0};
        while (length > 0 && text[length - 1] == ' ')
            length--;
        ending_at = wk_text_width(font, text, length, NULL);
        width = joined_width(font, text, length, ending);
    }

    int64_t slack = (int64_t)area.width - width;
    int64_t left = area.x;
    if (align != WK_ALIGN_LEFT)
        left += align == WK_ALIGN_CENTER ? slack >> 1 : slack;
    /* It is the capitals that are centred, since most letters have no tail. */
    int64_t baseline = area.y + (((int64_t)area.height + font->cap_height) >> 1);
    int32_t x = wk_narrow(left), y = wk_narrow(baseline - font->ascent);
    wk_text(pen, font, x, y, text, length, color);
    if (*ending)
        wk_text(pen, font, wk_narrow(left + ending_at), y, ending, WK_UNTIL_NUL, color);
    int32_t top = wk_narrow(area.y + (((int64_t)area.height - font->height) >> 1));
    return (wk_rect){x, top, width, font->height};
}

void wk_draw_label(const wk_pen *pen, const wk_font *font, wk_rect area, wk_align align,
                   const char *text, uint32_t color)
{
    wk_draw_line(pen, font, area, align, text, WK_UNTIL_NUL, color);
}

/* Writes an element into a stencil through a mask, which is stretched a small tile at a time. */
void wk_stamp_slices(const wk_surface *stencil, wk_box box, wk_rect area, const wk_slices *mask,
                     uint16_t element)
{
    enum { ACROSS = 32, DOWN = 8 };
    uint8_t coverage[ACROSS * DOWN];
    wk_surface tile;
    wk_set_surface(&tile, coverage, ACROSS, DOWN, ACROSS, WK_MASK);
    for (int32_t y = box.top; y < box.bottom; y += DOWN) {
        for (int32_t x = box.left; x < box.right; x += ACROSS) {
            wk_rect around = {area.x - x, area.y - y, area.width, area.height};
            copy_slices(&tile, around, around, mask);
            wk_stamp(stencil, wk_rect_of(box), &tile, x, y, element);
        }
    }
}

void wk_draw_button(const wk_pen *pen, const wk_button_look *look, const wk_font *font,
                    wk_rect area, const char *text, uint16_t element)
{
    enum { PADDING = 4 };
    wk_box box = wk_place(area, 0, 0, wk_part(pen->picture, &pen->clip));
    if (wk_empty(box))
        return;
    wk_pen inside;
    wk_set_pen(&inside, pen->picture, wk_rect_of(box));
    wk_blend_stretched(pen->picture, inside.clip, area, &look->picture.image, look->picture.middle);
    if (pen->stencil && look->input.middle.width > 0)
        wk_stamp_slices(pen->stencil, box, area, &look->input, element);
    wk_rect label = {area.x + PADDING, area.y, area.width - 2 * PADDING, area.height};
    wk_draw_label(&inside, font, label, WK_ALIGN_CENTER, text, look->text_color);
}

/* ---- Frames ---- */

wk_rect wk_locate(const wk_anchored *place, wk_rect around)
{
    uint8_t far_side = place->from_far_side;
    int32_t left = place->edges.left + (far_side & WK_EDGE_LEFT ? around.width : 0);
    int32_t right = place->edges.right + (far_side & WK_EDGE_RIGHT ? around.width : 0);
    int32_t top = place->edges.top + (far_side & WK_EDGE_TOP ? around.height : 0);
    int32_t bottom = place->edges.bottom + (far_side & WK_EDGE_BOTTOM ? around.height : 0);
    return (wk_rect){around.x + left, around.y + top, right - left, bottom - top};
}

void wk_draw_frame(const wk_surface *picture, wk_rect clip, const wk_frame_state *state)
{
    const wk_frame *frame = state->frame;
    wk_rect window = {frame->margin, frame->margin, state->width, state->height};
    copy_slices(picture, clip, window, &frame->picture[state->active]);

    wk_pen pen;
    wk_set_pen(&pen, picture, clip);
    wk_draw_label(&pen, state->font, wk_locate(&frame->title, window), frame->title_align,
                  state->title, frame->title_color[state->active]);

    for (const wk_frame_button *button = frame->buttons; button < frame->buttons + 3; button++) {
        if (button->part & state->missing_parts)
            continue;
        wk_state look = WK_AT_REST;
        if (button->part == state->hovered_part)
            look = state->pressed ? WK_PRESSED : WK_HOVERED;
        wk_rect area = wk_locate(&button->place, window);
        wk_blend(picture, clip, &button->picture[state->active][look], area.x, area.y);
    }
}

void wk_draw_outline(const wk_surface *picture, const wk_surface *outline, const wk_frame *frame)
{
    wk_rect layer = {0, 0, picture->width, picture->height};
    if (frame->outline.middle.width > 0)
        copy_slices(outline, layer, layer, &frame->outline);
    wk_border margins;
    margins.left = margins.top = margins.right = margins.bottom = frame->margin;
    for (int side = 0; side < 4; side++)
        copy_slices(picture, wk_side(layer, &margins, side), layer, &frame->shadow);
}

static void cut(const wk_surface *picture, wk_rect clip, const wk_surface *outline,
                const wk_frame *frame)
{
    wk_rect layer = {0, 0, picture->width, picture->height};
    wk_trim(picture, clip, outline, 0, 0);
    wk_blend_stretched(picture, clip, layer, &frame->shadow.image, frame->shadow.middle);
}

/* The columns between two round corners are all alike. If the window covers them fully within some
 * rows, there is nothing to cut there. Returns those columns, or an empty rectangle. */
static wk_rect between_corners(const wk_surface *outline, const wk_slices *slices, wk_rect rows)
{
    int32_t x = slices->middle.x, width = outline->width - slices->image.width + 1;
    for (int32_t y = rows.y; y < rows.y + rows.height && width > 0; y++) {
        if (*wk_rows_at(outline, x, y).first != 255)
            width = 0;
    }
    return (wk_rect){x, rows.y, wk_max(width, 0), rows.height};
}

void wk_cut_to_outline(const wk_surface *picture, wk_rect clip, const wk_surface *outline,
                       const wk_frame *frame)
{
    wk_rect layer = {0, 0, picture->width, picture->height};
    wk_border rows;
    rows.left = rows.right = 0;
    rows.top = wk_min(frame->margin + frame->cut_above, layer.height);
    rows.bottom = wk_min(frame->margin + frame->cut_below, layer.height - rows.top);
    for (int side = 0; side < 2; side++) {
        wk_rect part = wk_clip(wk_side(layer, &rows, side), clip);
        if (part.height <= 0 || frame->outline.middle.width <= 0)
            continue;
        wk_rect whole = between_corners(outline, &frame->outline, part);
        wk_rect left = {0, part.y, whole.x, part.height};
        wk_rect right = {whole.x + whole.width, part.y, layer.width, part.height};
        cut(picture, wk_clip(left, part), outline, frame);
        cut(picture, wk_clip(right, part), outline, frame);
    }
}
