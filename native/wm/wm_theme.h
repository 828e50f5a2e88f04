/* A theme and a key table as constant data. `wsbe port export` writes both from Python. */
#ifndef WM_THEME_H
#define WM_THEME_H

#include "wk.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It rises when an older wm_theme.c no longer fits the structs below, and so must not compile. */
#define WK_THEME_FORMAT 1

/* A small image that wk_stretch fits to any size. It is absent if `middle` is empty. */
typedef struct wk_slices {
    wk_surface image;
    wk_rect middle;
} wk_slices;

typedef struct wk_border {
    int32_t left, top, right, bottom;
} wk_border;

/* The values in a frame's stencil. A corner is two edges. */
enum {
    WK_EDGE_TOP = 1,
    WK_EDGE_BOTTOM = 2,
    WK_EDGE_LEFT = 4,
    WK_EDGE_RIGHT = 8,
    WK_EDGES = 15,
    WK_PART_TITLE = 16,
    WK_PART_CLOSE = 32,
    WK_PART_MAXIMIZE = 64,
    WK_PART_MINIMIZE = 128
};

/* A place in a frame of any size. Each edge counts from the window's left or top; but those in
 * `from_far_side` count from its right or bottom, and so are mostly negative. */
typedef struct wk_anchored {
    wk_border edges;
    uint8_t from_far_side;
} wk_anchored;

typedef enum wk_state { WK_AT_REST, WK_HOVERED, WK_PRESSED, WK_STATES } wk_state;
typedef enum wk_align { WK_ALIGN_LEFT, WK_ALIGN_CENTER, WK_ALIGN_RIGHT } wk_align;

typedef struct wk_frame_button {
    uint16_t part; /* 0 if the frame has fewer than three buttons */
    wk_anchored place;
    wk_surface picture[2][WK_STATES]; /* in an inactive window, and in the active one */
} wk_frame_button;

/*     +-----------------------------+
 *     |  margin: the shadow         |     The layer is the whole of this.
 *     |   +---------------------+   |     The window is the frame and the content.
 *     |   | frame               |   |
 *     |   |  +---------------+  |   |     `picture` and `stencil` stretch over the window,
 *     |   |  | content       |  |   |     and `outline` and `shadow` over the layer.
 *     |   |  +---------------+  |   |
 *     |   +---------------------+   |
 *     +-----------------------------+ */
typedef struct wk_frame {
    wk_slices picture[2]; /* inactive, and active */
    wk_slices stencil;
    wk_slices outline; /* a WK_MASK of how much of each pixel the window covers */
    wk_slices shadow;
    int32_t margin;
    int32_t cut_above, cut_below; /* how many of the window's rows the outline cuts into */
    bool cuts_content;
    wk_anchored title;
    wk_align title_align;
    uint32_t title_color[2];
    wk_frame_button buttons[3];
} wk_frame;

/* A push button in one state. */
typedef struct wk_button_look {
    wk_slices picture;
    wk_slices input; /* a WK_MASK */
    uint32_t text_color;
} wk_button_look;

typedef enum wk_cursor_shape {
    WK_CURSOR_ARROW,
    WK_CURSOR_TEXT,
    WK_CURSOR_MOVE,
    WK_CURSOR_RESIZE_ACROSS,
    WK_CURSOR_RESIZE_DOWN,
    WK_CURSOR_RESIZE_FALLING,
    WK_CURSOR_RESIZE_RISING,
    WK_CURSOR_NONE,
    WK_CURSORS
} wk_cursor_shape;

typedef struct wk_cursor {
    wk_surface picture;
    int32_t hot_x, hot_y; /* the pixel that lies at the pointer */
} wk_cursor;

/* Python's colours of the same names, opaque. */
typedef struct wk_colors {
    uint32_t desktop, window, panel, panel_text, text, text_muted, control, border;
    uint32_t accent, on_accent, selection, danger, console, console_text;
} wk_colors;

typedef struct wk_theme {
    wk_colors colors;
    int32_t gap, control_height;
    const wk_font *font, *title_font, *console_font;
    wk_border border;              /* what a frame adds to the content */
    int32_t min_width, min_height; /* of a window */
    int32_t buttons_width;         /* the end of the title bar, by which it cannot be dragged */
    wk_frame loose, snapped, maximized;
    wk_button_look button[WK_STATES], primary_button[WK_STATES];
    wk_cursor cursors[WK_CURSORS];
    uint16_t optional_parts; /* the buttons that a dialog, or a window of a fixed size, may lack */
} wk_theme;

/* Which of a key's symbols the locks act on. */
enum { WK_CAPS_SHIFTS = 1, WK_CAPS_SHIFTS_ALTGR = 2, WK_NEEDS_NUM_LOCK = 4 };

typedef struct wk_key_symbols {
    uint8_t key; /* its scancode in set 1, plus 0x80 if 0xE0 comes before that */
    uint8_t locks;
    /* In Unicode: alone, with Shift, with AltGr and with both. 0 types nothing. A combining accent
     * makes it a dead key, which waits for a letter. */
    uint16_t symbols[4];
} wk_key_symbols;

typedef struct wk_accented {
    uint16_t accent, letter, result;
} wk_accented;

typedef struct wk_keymap {
    const wk_key_symbols *keys;
    const wk_accented *accented;
    uint32_t key_count, accented_count;
} wk_keymap;

#ifdef __cplusplus
}
#endif

#endif
