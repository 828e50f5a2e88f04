/* The look of widgets as constant data. `wsbe port export` writes it from Python, as ui_theme.c. */
#ifndef UI_THEME_H
#define UI_THEME_H

#include "wm_theme.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A box is the background of a widget. These are the kinds that Python's `theme.box` draws. */
typedef enum wk_box_kind {
    WK_BOX_BUTTON,
    WK_BOX_PRIMARY,
    WK_BOX_FIELD,
    WK_BOX_CHECK,
    WK_BOX_TRACK,
    WK_BOX_KNOB,
    WK_BOX_THUMB,
    WK_BOX_GUTTER,
    WK_BOX_ROW,
    WK_BOX_PANEL,
    WK_BOX_MENU,
    WK_BOX_ITEM,
    WK_BOX_TASK,
    WK_BOX_KINDS
} wk_box_kind;

/* A widget's state is any sum of these. */
enum {
    WK_IS_HOVERED = 1,
    WK_IS_PRESSED = 2, /* it has the mouse and is hovered, so that letting go would click it */
    WK_IS_FOCUSED = 4,
    WK_IS_SELECTED = 8, /* a ticked box, a chosen row, a track's filled part, the active task */
    WK_IS_DISABLED = 16,
    WK_BOX_STATES = 32
};

/* One call of Python's painter: a rectangle, or a ring with round corners. */
typedef struct wk_stroke {
    wk_anchored place;
    int32_t radius, thickness; /* a thickness of 0 is a plain rectangle */
    uint32_t color;
    bool takes_input;
} wk_stroke;

/* A box is a list of strokes, which is right at any size and on any colour. One that Python draws
 * in some other way is a picture that is stretched. */
typedef struct wk_box_look {
    const wk_stroke *strokes;
    uint32_t stroke_count;
    const wk_slices *picture; /* or NULL */
    const wk_slices *input;   /* a WK_MASK of where the picture takes input, or NULL */
    uint32_t text_color;
} wk_box_look;

/* The outline of a menu. In a low one, the shadows of the top and the bottom blur together. */
typedef struct wk_menu_shape {
    int32_t up_to_height;
    const wk_frame *frame;
} wk_menu_shape;

typedef struct wk_widget_theme {
    int32_t control_radius, scroll_bar;
    const wk_font *small_font; /* for a narrow task; NULL if the theme's font has one size */
    wk_surface tick;           /* a WK_MASK */
    const wk_box_look *looks;
    uint8_t look_of[WK_BOX_KINDS][WK_BOX_STATES]; /* places in `looks` */
    const wk_menu_shape *menu_shapes;             /* the lowest first; the last suits any height */
} wk_widget_theme;

#ifdef __cplusplus
}
#endif

#endif
