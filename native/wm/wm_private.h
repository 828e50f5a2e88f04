/* What the files of the window manager share. */
#ifndef WM_PRIVATE_H
#define WM_PRIVATE_H

#include "wk_private.h"
#include "wm.h"

enum { WK_WINDOW_LEVEL = 1, WK_CURSOR_LEVEL = 255 };

/* A press of one of these makes what is under the pointer keep the mouse. */
enum { WK_HOLDING_BUTTONS = WK_LEFT | WK_RIGHT | WK_MIDDLE };

enum { WK_PART_BUTTONS = WK_PART_CLOSE | WK_PART_MAXIMIZE | WK_PART_MINIMIZE };
enum { WK_PART_PLAIN = 256 }; /* a piece of a frame that the mouse does not work */

/* The decisions (wm.c), which wm_input.c asks for. */
void wk_policy_pressed(wk_desktop *desktop, const wk_target *target, uint8_t button);
void wk_policy_dragged(wk_desktop *desktop);
void wk_policy_clicked(const wk_target *target, wk_event_kind kind);
bool wk_policy_key(wk_desktop *desktop, const wk_keyboard *keyboard);
void wk_end_grab(wk_desktop *desktop, bool dropped);

/* The stack and the focus (wm_desktop.c). */
void wk_restack(wk_window *window);
void wk_activate(wk_desktop *desktop, wk_window *window);

/* The pointer and events (wm_input.c). */
void wk_refresh_hover(wk_desktop *desktop);
void wk_forget_window(wk_desktop *desktop, const wk_window *window);
bool wk_tell(wk_window *window, wk_event_kind kind);

/* A window's pixels (wm_window.c). */
bool wk_reshape(wk_window *window, wk_rect area, wk_snap snap);
void wk_repaint_frame(wk_window *window);
void wk_repaint_content(wk_window *window);
void wk_pick(wk_window *window, int32_t x, int32_t y, uint16_t element, wk_target *target);
void wk_smallest_size(const wk_window *window, int32_t *width, int32_t *height);

/* Compilers may turn the zeroing or assigning of a whole struct into a call of memset or memcpy,
 * which an OS need not have. These helpers stand in for that. */
WK_INLINE void wk_zero(void *memory, size_t bytes)
{
    while (bytes--)
        ((volatile uint8_t *)memory)[bytes] = 0;
}

WK_INLINE void wk_set_rect(wk_rect *to, wk_rect from)
{
    to->x = from.x;
    to->y = from.y;
    to->width = from.width;
    to->height = from.height;
}

WK_INLINE void wk_set_target(wk_target *to, const wk_target *from)
{
    to->window = from->window;
    to->part = from->part;
    to->element = from->element;
}

WK_INLINE void wk_set_surface(wk_surface *to, void *pixels, int32_t width, int32_t height,
                              int32_t pitch, wk_format format)
{
    to->pixels = pixels;
    to->width = width;
    to->height = height;
    to->pitch = pitch;
    to->format = format;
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
