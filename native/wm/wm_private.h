/* What the files of the window manager share. */
#ifndef WM_PRIVATE_H
#define WM_PRIVATE_H

#include "wm.h"
#include "wm_libc.h"

enum { WK_DESKTOP_LEVEL, WK_WINDOW_LEVEL, WK_PANEL_LEVEL, WK_MODAL_LEVEL, WK_POPUP_LEVEL };
enum { WK_CURSOR_LEVEL = 255 };

/* A press of one of these makes what is under the pointer keep the mouse. */
enum { WK_HOLDING_BUTTONS = WK_LEFT | WK_RIGHT | WK_MIDDLE };

enum { WK_PART_BUTTONS = WK_PART_CLOSE | WK_PART_MAXIMIZE | WK_PART_MINIMIZE };
enum { WK_PART_PLAIN = 256 }; /* a piece of a frame that the mouse does not work */

/* The stack and the roles (wm_stack.c). */
void wk_restack(wk_window *window);
bool wk_is_blocked(const wk_desktop *desktop, const wk_window *window);
void wk_follow_panels(wk_desktop *desktop);

/* The pointer and events (wm_input.c). */
bool wk_refresh_hover(wk_desktop *desktop);
void wk_end_grab(wk_desktop *desktop, bool dropped);
void wk_forget_window(wk_desktop *desktop, const wk_window *window);
bool wk_tell(wk_window *window, wk_event_kind kind);

/* For a desktop inside a client's window, whose input comes decoded. */
void wk_put_pointer(wk_desktop *desktop, int32_t x, int32_t y); /* even off the screen */
void wk_deliver_key(wk_desktop *desktop);                       /* that in `desktop->keyboard` */
void wk_prepare_frame(wk_desktop *desktop);                     /* wk_update, less wk_compose */
void wk_deliver_click(wk_desktop *desktop, wk_event_kind kind, uint8_t button); /* `last_clicked` */

/* A window's pixels (wm_window.c). The two areas are in the space of its layer. */
wk_rect wk_content_area(const wk_window *window);
wk_rect wk_opaque_area(const wk_window *window);
const wk_theme *wk_frame_theme(const wk_window *window);
bool wk_reshape(wk_window *window, wk_rect area, wk_snap snap);
void wk_repaint_frame(wk_window *window);
void wk_repaint_content(wk_window *window);
void wk_pick(wk_window *window, int32_t x, int32_t y, uint16_t element, wk_target *target);
void wk_smallest_size(const wk_window *window, int32_t *width, int32_t *height);

/* Drawing (wm_draw.c). */
wk_rect wk_locate(const wk_anchored *place, wk_rect around);
void wk_stamp_slices(const wk_surface *stencil, wk_box box, wk_rect area, const wk_slices *mask,
                     uint16_t element);

WK_INLINE int32_t wk_narrow(int64_t value)
{
    return wk_clamp(value, INT32_MIN, INT32_MAX);
}

WK_INLINE void *wk_take(const wk_desktop *desktop, size_t bytes)
{
    return desktop->allocator->take(desktop->allocator->context, bytes);
}

WK_INLINE void wk_give_back(const wk_desktop *desktop, void *memory)
{
    if (memory)
        desktop->allocator->give_back(desktop->allocator->context, memory);
}

WK_INLINE bool wk_same_rect(const wk_rect *a, const wk_rect *b)
{
    return a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height;
}

WK_INLINE void wk_set_target(wk_target *to, const wk_target *from)
{
    to->window = from->window;
    to->part = from->part;
    to->element = from->element;
}

/* NULL if the table lacks the key. */
WK_INLINE const wk_key_symbols *wk_find_key(const wk_keymap *keymap, uint8_t key)
{
    for (uint32_t i = 0; i < keymap->key_count; i++) {
        if (keymap->keys[i].key == key)
            return &keymap->keys[i];
    }
    return NULL;
}

/* One of the four strips, from 0 to 3, that a border takes of a rectangle. */
WK_INLINE wk_rect wk_side(wk_rect outer, const wk_border *border, int side)
{
    int32_t between = outer.height - border->top - border->bottom;
    int32_t right = outer.x + outer.width - border->right;
    switch (side) {
    case 0:
        return (wk_rect){outer.x, outer.y, outer.width, border->top};
    case 1:
        return (wk_rect){outer.x, outer.y + border->top + between, outer.width, border->bottom};
    case 2:
        return (wk_rect){outer.x, outer.y + border->top, border->left, between};
    default:
        return (wk_rect){right, outer.y + border->top, border->right, between};
    }
}

#endif
