/* A window's pixels: the memory that holds them, their layer, and what is painted when. */
#include "wm_private.h"

enum { FARTHEST = 1 << 24 }; /* from the screen's corner, so that no sum here can overflow */

static const wk_frame no_frame;
static const wk_border no_border;

const wk_theme *wk_frame_theme(const wk_window *window)
{
    return window->frame_theme ? window->frame_theme : window->desktop->theme;
}

const wk_border *wk_border_of(const wk_window *window)
{
    return window->frameless || !window->desktop ? &no_border : &wk_frame_theme(window)->border;
}

static const wk_frame *frame_for(const wk_window *window, wk_snap snap)
{
    if (window->frameless)
        return window->shape && snap == WK_LOOSE ? window->shape : &no_frame;
    const wk_theme *theme = wk_frame_theme(window);
    if (snap == WK_LOOSE)
        return &theme->loose;
    return snap == WK_MAXIMIZED ? &theme->maximized : &theme->snapped;
}

static const wk_frame *frame_of(const wk_window *window)
{
    return frame_for(window, window->snap);
}

/* A dialog has only a close button, and a window of a fixed size cannot be maximised. */
static uint16_t missing_parts(const wk_window *window)
{
    uint16_t parts = window->fixed_size ? WK_PART_MAXIMIZE : 0;
    if (window->role != WK_NORMAL)
        parts = WK_PART_MAXIMIZE | WK_PART_MINIMIZE;
    return parts & wk_frame_theme(window)->optional_parts;
}

static bool is_content_cut(const wk_window *window)
{
    return window->frameless ? window->outline.pixels != NULL : frame_of(window)->cuts_content;
}

static uint8_t level_of(const wk_window *window)
{
    switch (window->role) {
    case WK_DESKTOP:
        return WK_DESKTOP_LEVEL;
    case WK_PANEL:
        return WK_PANEL_LEVEL;
    case WK_MODAL:
        return WK_MODAL_LEVEL;
    case WK_POPUP:
        return WK_POPUP_LEVEL;
    default:
        return WK_WINDOW_LEVEL;
    }
}

/* The frame and the content, in the layer's space. */
static wk_rect frame_area(const wk_window *window)
{
    int32_t margin = frame_of(window)->margin;
    return (wk_rect){margin, margin, window->area.width, window->area.height};
}

wk_rect wk_content_area(const wk_window *window)
{
    int32_t margin = frame_of(window)->margin;
    const wk_border *border = wk_border_of(window);
    return (wk_rect){margin + border->left, margin + border->top, window->width, window->height};
}

/* Between the rows that have round corners, the kernel need not blend, nor draw what is behind. */
wk_rect wk_opaque_area(const wk_window *window)
{
    const wk_frame *frame = frame_of(window);
    int32_t height = window->area.height - frame->cut_above - frame->cut_below;
    return (wk_rect){frame->margin, frame->margin + frame->cut_above, window->area.width, height};
}

/* ---- Painting ---- */

void wk_repaint_frame(wk_window *window)
{
    if (!window || !window->desktop || window->frameless)
        return;
    const wk_desktop *desktop = window->desktop;
    wk_frame_state state;
    state.frame = frame_of(window);
    state.font = wk_frame_theme(window)->title_font;
    state.font = state.font ? state.font : desktop->theme->title_font;
    state.title = window->title ? window->title : "";
    state.width = window->area.width;
    state.height = window->area.height;
    state.active = wk_looks_active(window);
    state.hovered_part = desktop->hovered.window == window ? desktop->hovered.part : 0;
    state.pressed = desktop->holding;
    state.missing_parts = missing_parts(window);
    for (int side = 0; side < 4; side++) {
        wk_rect strip = wk_side(frame_area(window), wk_border_of(window), side);
        wk_draw_frame(&window->picture, strip, &state);
        wk_cut_to_outline(&window->picture, strip, &window->outline, state.frame);
        wk_touch(desktop->screen, window->layer, strip);
    }
}

/* A surface for the content alone, on the same pixels. */
static void view_content(const wk_window *window, const wk_surface *whole, wk_surface *view)
{
    wk_rect content = wk_content_area(window);
    void *first = wk_rows_at(whole, content.x, content.y).first;
    wk_set_surface(view, first, content.width, content.height, whole->pitch, whole->format);
}

static wk_rect to_layer_space(const wk_window *window, wk_rect area)
{
    wk_rect content = wk_content_area(window);
    return (wk_rect){content.x + area.x, content.y + area.y, area.width, area.height};
}

static void set_top_bytes(const wk_surface *picture, wk_rect area)
{
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        uint32_t *pixel = (void *)wk_rows_at(picture, area.x, y).first;
        for (int32_t x = 0; x < area.width; x++)
            pixel[x] |= WK_SOLID(0);
    }
}

/* The kernel blends the rows that have round corners, and all of a faded window, and so heeds the
 * top byte of their pixels. This sets that byte within an area of the layer, so that a pixel of
 * 0x00RRGGBB is opaque there as it is everywhere else. */
static void make_opaque(const wk_window *window, wk_rect area)
{
    if (window->alpha)
        return;
    if (window->transparency) {
        set_top_bytes(&window->picture, area);
        return;
    }
    wk_border rows;
    rows.left = rows.right = 0;
    rows.top = frame_of(window)->cut_above;
    rows.bottom = frame_of(window)->cut_below;
    for (int side = 0; side < 2; side++)
        set_top_bytes(&window->picture, wk_clip(wk_side(frame_area(window), &rows, side), area));
}

static void repaint(wk_window *window, const wk_rect *area)
{
    wk_surface picture, stencil;
    view_content(window, &window->picture, &picture);
    view_content(window, &window->stencil, &stencil);
    wk_pen pen;
    wk_set_pen(&pen, &picture, *area);
    pen.stencil = &stencil;

    const wk_desktop *desktop = window->desktop;
    uint32_t color = window->background ? window->background : desktop->theme->colors.window;
    wk_fill(&picture, pen.clip, window->alpha && !window->background ? 0 : WK_SOLID(color));
    wk_fill(&stencil, pen.clip, 0);
    if (window->paint)
        window->paint(window, &pen);
    wk_rect painted = to_layer_space(window, pen.clip);
    make_opaque(window, painted);
    if (is_content_cut(window))
        wk_cut_to_outline(&window->picture, painted, &window->outline, frame_of(window));
    wk_touch(desktop->screen, window->layer, painted);
}

void wk_repaint_content(wk_window *window)
{
    if (window->prepare)
        window->prepare(window);
    if (window->minimized)
        return;
    for (int32_t i = 0; i < window->dirty_count; i++)
        repaint(window, &window->dirty[i]);
    window->dirty_count = 0;
}

/* Areas that lie apart are kept apart, so that nothing between them is painted. */
void wk_invalidate(wk_window *window, wk_rect area)
{
    wk_box content = {0, 0, window->width, window->height};
    wk_box box = wk_place(area, 0, 0, content);
    if (!window->desktop || wk_empty(box))
        return;
    for (int32_t i = 0; i < window->dirty_count; i++) {
        wk_box listed = wk_place(window->dirty[i], 0, 0, content);
        if (wk_overlaps(listed, box) || i == WK_MAX_DIRTY - 1) {
            wk_set_rect(&window->dirty[i], wk_rect_of(wk_unite(listed, box)));
            return;
        }
    }
    wk_set_rect(&window->dirty[window->dirty_count++], wk_rect_of(box));
}

void wk_scroll_window(wk_window *window, wk_rect area, int32_t dy)
{
    if (!window->desktop || dy == 0)
        return;
    wk_rect part = wk_clip(area, (wk_rect){0, 0, window->width, window->height});
    /* Pixels that the outline has cut must not be moved to where it would leave them whole. */
    if (wk_abs(dy) >= part.height || is_content_cut(window)) {
        wk_invalidate(window, part);
        return;
    }
    wk_rect moved = to_layer_space(window, part);
    wk_scroll(&window->picture, moved, 0, dy);
    wk_scroll(&window->stencil, moved, 0, dy);
    make_opaque(window, moved);
    wk_touch(window->desktop->screen, window->layer, moved);

    for (int32_t i = window->dirty_count - 1; i >= 0; i--) {
        const wk_rect *stale = &window->dirty[i]; /* Pixels that were out of date have moved too. */
        wk_rect now = {stale->x, stale->y + dy, stale->width, stale->height};
        wk_invalidate(window, wk_clip(now, part));
    }
    int32_t top = dy > 0 ? part.y : part.y + part.height + dy;
    wk_invalidate(window, (wk_rect){part.x, top, part.width, (int32_t)wk_abs(dy)});
}

void wk_set_title(wk_window *window, const char *title)
{
    window->title = title;
    if (window->desktop)
        window->desktop->changes++;
    wk_repaint_frame(window);
}

/* What is at a point of the screen, given the element that the window's own stencil has there. */
void wk_pick(wk_window *window, int32_t x, int32_t y, uint16_t element, wk_target *target)
{
    /* The frame's stencil is never stretched as a whole. We ask for the one pixel that we need. */
    const wk_slices *stencil = &frame_of(window)->stencil;
    const wk_rect *area = &window->area;
    wk_surface pixel;
    target->window = window;
    target->part = 0;
    wk_set_surface(&pixel, &target->part, 1, 1, sizeof target->part, WK_INDEX);
    wk_rect around = {area->x - x, area->y - y, area->width, area->height};
    if (!window->frameless)
        wk_stretch(&pixel, around, around, &stencil->image, stencil->middle);

    if (target->part & missing_parts(window))
        target->part = WK_PART_TITLE;

    const wk_border *border = wk_border_of(window);
    bool in_content = (uint32_t)(x - area->x - border->left) < (uint32_t)window->width &&
                      (uint32_t)(y - area->y - border->top) < (uint32_t)window->height;
    if (!in_content && !target->part)
        target->part = WK_PART_PLAIN;
    target->element = target->part ? 0 : element;
}

/* ---- Size and place ---- */

/* Every pixel is painted anew after a resize, so nothing is copied from the old memory. */
static bool find_room(wk_window *window, size_t needed)
{
    bool fits = needed <= window->bytes;
    if (fits && needed >= window->bytes / 2)
        return true;
    /* A window that grows gets some to spare, so that most steps of a drag ask for nothing. */
    size_t bytes = window->memory && !fits ? needed + needed / 4 : needed;
    void *memory = wk_take(window->desktop, bytes);
    if (!memory && bytes > needed) {
        bytes = needed;
        memory = wk_take(window->desktop, bytes);
    }
    if (!memory)
        return fits;
    wk_give_back(window->desktop, window->memory);
    window->memory = memory;
    window->bytes = bytes;
    return true;
}

/* Lays the three surfaces out one after another: 4, 2 and, unless it is a rectangle, 1 byte each.
 */
static bool make_surfaces(wk_window *window, const wk_frame *frame, int32_t width, int32_t height)
{
    int32_t row = (width + 15) / 16 * 16;
    size_t pixels = (size_t)row * (size_t)height;
    bool has_outline = frame->outline.middle.width > 0;
    if (!find_room(window, pixels * (has_outline ? 7 : 6)))
        return false;
    uint8_t *memory = window->memory;
    wk_set_surface(&window->picture, memory, width, height, 4 * row, WK_ARGB);
    wk_set_surface(&window->stencil, memory + 4 * pixels, width, height, 2 * row, WK_INDEX);
    wk_set_surface(&window->outline, has_outline ? memory + 6 * pixels : NULL, width, height, row,
                   WK_MASK);
    return true;
}

static void describe_layer(const wk_window *window, wk_look *look)
{
    const wk_frame *frame = frame_of(window);
    wk_zero(look, sizeof *look);
    look->area.x = window->area.x - frame->margin;
    look->area.y = window->area.y - frame->margin;
    look->area.width = window->picture.width;
    look->area.height = window->picture.height;
    look->picture = &window->picture;
    look->stencil = &window->stencil;
    look->mask = window->outline.pixels ? &window->outline : NULL;
    look->transparency = window->transparency;
    wk_set_rect(&look->input, frame_area(window));
    if (!window->alpha)
        wk_set_rect(&look->opaque, wk_opaque_area(window));
}

void wk_set_transparency(wk_window *window, uint8_t transparency)
{
    bool starts_to_fade = transparency && !window->transparency;
    window->transparency = transparency;
    if (!window->desktop)
        return;
    if (starts_to_fade)
        make_opaque(window, wk_clip(wk_content_area(window), wk_opaque_area(window)));
    wk_look look;
    describe_layer(window, &look);
    wk_change(window->desktop->screen, window->layer, &look);
}

bool wk_reshape(wk_window *window, wk_rect area, wk_snap snap)
{
    wk_desktop *desktop = window->desktop;
    const wk_border *border = wk_border_of(window);
    const wk_frame *frame = frame_for(window, snap);
    int32_t across = border->left + border->right;
    int32_t down = border->top + border->bottom;
    int32_t largest = WK_MAX_SIZE - 2 * frame->margin;
    if (area.width <= across || area.height <= down || wk_max(area.width, area.height) > largest ||
        wk_abs(area.x) > FARTHEST || wk_abs(area.y) > FARTHEST)
        return false;

    bool is_new = !window->layer;
    if (!is_new && snap == window->snap && area.width == window->area.width &&
        area.height == window->area.height) {
        wk_set_rect(&window->area, area);
        wk_move(desktop->screen, window->layer, area.x - frame->margin, area.y - frame->margin);
        return true;
    }

    wk_look look;
    wk_zero(&look, sizeof look);
    look.level = level_of(window);
    uint16_t layer = is_new ? wk_add(desktop->screen, &look) : window->layer;
    int32_t margins = 2 * frame->margin;
    if (!layer || !make_surfaces(window, frame, area.width + margins, area.height + margins)) {
        if (is_new)
            wk_remove(desktop->screen, layer);
        return false;
    }
    window->layer = layer;
    window->snap = snap;
    window->width = area.width - across;
    window->height = area.height - down;
    wk_set_rect(&window->area, area);
    window->dirty_count = 0;
    wk_invalidate(window, (wk_rect){0, 0, window->width, window->height});
    wk_draw_outline(&window->picture, &window->outline, frame);
    describe_layer(window, &look);
    wk_change(desktop->screen, layer, &look);
    wk_repaint_frame(window);
    if (!is_new)
        wk_tell(window, WK_RESIZED);
    return true;
}

bool wk_place_window(wk_window *window, wk_rect area)
{
    wk_desktop *desktop = window->desktop;
    if (!desktop || !wk_reshape(window, area, WK_LOOSE))
        return false;
    if (window->role == WK_PANEL)
        wk_follow_panels(desktop);
    return true;
}

bool wk_snap_window(wk_window *window, wk_snap snap)
{
    if (!window->desktop || window->role == WK_PANEL)
        return false;
    if (window->snap == WK_LOOSE)
        wk_set_rect(&window->loose_area, window->area);
    if (snap == WK_LOOSE)
        return wk_reshape(window, window->loose_area, snap);
    int32_t min_width, min_height;
    wk_smallest_size(window, &min_width, &min_height);
    wk_set_rect(&window->fitted_to, window->desktop->work_area);
    return wk_reshape(window, wk_snap_area(snap, window->desktop->work_area, min_width), snap);
}

/* A window that was opened smaller than its minimum does not jump to that. */
static int32_t smallest(int32_t now, int32_t border, int32_t of_frame, int32_t minimum,
                        int32_t needed)
{
    int32_t least = wk_min(wk_max(wk_min(minimum, WK_MAX_SIZE) + border, of_frame), now);
    return needed <= now - border ? wk_max(least, needed + border) : least;
}

/* Of its frame. */
void wk_smallest_size(const wk_window *window, int32_t *width, int32_t *height)
{
    const wk_theme *theme = wk_frame_theme(window);
    const wk_border *border = wk_border_of(window);
    const wk_rect *loose = window->snap == WK_LOOSE ? &window->area : &window->loose_area;
    *width = smallest(loose->width, border->left + border->right, theme->min_width,
                      window->min_width, window->needed_width);
    *height = smallest(loose->height, border->top + border->bottom, theme->min_height,
                       window->min_height, window->needed_height);
}
