/* A window manager on the wk kernel: the Python desktop's default policy, in an exported theme.
 *
 * Like the kernel, it needs no libc or floating point and keeps no state of its own. Nothing locks,
 * so make all calls from one thread, and none from an interrupt handler.
 */
#ifndef WM_H
#define WM_H

#include "wm_theme.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WK_MAX_WINDOWS 126

extern const wk_theme wk_exported_theme; /* wm_theme.c */
extern const wk_keymap wk_us_keymap;     /* wm_keymap.c */

/* ---- Memory ---- */

/* `take` returns memory that is aligned to 4 bytes, or NULL. It need not be zeroed. */
typedef struct wk_allocator {
    void *(*take)(void *context, size_t bytes);
    void (*give_back)(void *context, void *memory);
    void *context;
} wk_allocator;

/* An allocator that shares one block out, for an OS that has none (wm_heap.c). It lies at the start
 * of the block. Returns NULL if the block is too small even for that. */
const wk_allocator *wk_heap(void *memory, size_t bytes);

/* ---- Keys (wm_keys.c, which needs no other file) ---- */

enum { WK_SHIFT = 1, WK_CTRL = 2, WK_ALT = 4, WK_META = 8 }; /* the right Alt is AltGr */

/* Some keys that type nothing. wm_keymap.c lists them all. */
enum {
    WK_KEY_ESCAPE = 0x01,
    WK_KEY_BACKSPACE = 0x0E,
    WK_KEY_TAB = 0x0F,
    WK_KEY_ENTER = 0x1C,
    WK_KEY_PAD_ENTER = 0x9C,
    WK_KEY_UP = 0xC8,
    WK_KEY_LEFT = 0xCB,
    WK_KEY_RIGHT = 0xCD,
    WK_KEY_DOWN = 0xD0,
    WK_KEY_DELETE = 0xD3
};

/* It starts zeroed, which has Num Lock on. */
typedef struct wk_keyboard {
    /* The latest press or release. */
    uint8_t key;
    bool down, repeat;
    uint8_t modifiers; /* those held after it */
    char text[8];      /* what a press types, in UTF-8; empty for a shortcut */

    /* The decoder's own. */
    uint32_t held[8];
    uint16_t accent;
    uint8_t prefix;
    bool caps_lock, num_lock_off;
} wk_keyboard;

/* Takes one byte of scancode set 1, and returns true if it ends a press or a release. */
bool wk_keyboard_push(wk_keyboard *keyboard, const wk_keymap *keymap, uint8_t byte);

/* ---- Windows (wm_window.c) ---- */

typedef struct wk_desktop wk_desktop;
typedef struct wk_window wk_window;

typedef enum wk_event_kind {
    WK_MOUSE_OVER, /* the pointer has come onto an element, or left it */
    WK_MOUSE_OUT,
    WK_MOUSE_MOVE,
    WK_MOUSE_DOWN, /* from now until the last release, this element keeps the mouse */
    WK_MOUSE_UP,
    WK_CLICK,
    WK_DOUBLE_CLICK, /* it follows the second click */
    WK_WHEEL,
    WK_KEY_PRESS, /* only the active window gets keys */
    WK_KEY_RELEASE,
    WK_ACTIVATED,
    WK_DEACTIVATED,
    WK_RESIZED,
    WK_CLOSE_REQUEST /* the window closes unless the handler returns true */
} wk_event_kind;

typedef struct wk_event {
    wk_event_kind kind;
    uint16_t element;            /* the stencil's value under the pointer; 0 for the window itself */
    int32_t x, y;                /* the pointer, in the content's space */
    uint8_t button;              /* the one that went down, came up or clicked */
    int32_t wheel, hwheel;       /* notches toward the user, and to the right */
    const wk_keyboard *keyboard; /* the latest key, and the modifiers that are held */
} wk_event;

/* The part of the work area that a window fills. */
typedef enum wk_snap { WK_LOOSE, WK_SNAP_LEFT, WK_SNAP_RIGHT, WK_MAXIMIZED } wk_snap;

/* You own this struct. It starts zeroed, and must stay in memory while the window is open and until
 * the call into the desktop during which it was closed has returned. */
struct wk_window {
    /* Yours to set. Zero is a sound default for each. */
    const char *title; /* UTF-8, which is not copied; once it is open, use wk_set_title */
    /* Draws the content, in its own space. Within `pen->clip`, the picture has been wiped with
     * `background` and the stencil with 0. It must not change any window. */
    void (*paint)(wk_window *window, const wk_pen *pen);
    /* It may open, change and close any window, but must not feed input or call wk_update. */
    bool (*handle)(wk_window *window, const wk_event *event);
    void *owner;
    uint32_t background;           /* 0 for the theme's */
    int32_t min_width, min_height; /* of the content, when an edge is dragged */
    wk_cursor_shape cursor;        /* over the content */
    /* Set it before opening, and the top byte of each pixel of the content is premultiplied alpha.
     * The content is then wiped clear, unless it has a `background`. Else that byte is ignored. */
    bool alpha;

    /* Yours to read. */
    wk_desktop *desktop;   /* NULL while it is closed */
    wk_rect area;          /* of the frame, on the screen */
    int32_t width, height; /* of the content */
    wk_snap snap;
    bool minimized;
    wk_window *below; /* the next in the stack */

    /* The window manager's own. */
    wk_rect loose_area; /* where a snapped window goes back to */
    wk_rect fitted_to;  /* the work area as it was when the window was snapped */
    wk_rect dirty;      /* the part of the content that is to be painted */
    wk_window *next_in_round;
    uint16_t layer;
    void *memory;
    size_t bytes;
    wk_surface picture, stencil, outline;
};

/* Opens a window on top, and makes it the active one. `area` is that of its frame. False if it is
 * open already, too many are, the size makes no sense, or memory was refused. */
bool wk_open(wk_desktop *desktop, wk_window *window, wk_rect area);

/* The calls below ignore a closed window. */
void wk_close(wk_window *window);
void wk_set_title(wk_window *window, const char *title);
/* Brings it to the top, back from being minimised if need be, and makes it the active one. */
void wk_raise_window(wk_window *window);
void wk_minimize(wk_window *window);
/* These two return false, and change nothing, if the size makes no sense or memory was refused. */
bool wk_place_window(wk_window *window, wk_rect area);
bool wk_snap_window(wk_window *window, wk_snap snap);

/* Has an area of the content painted again before the next frame or hit test. */
void wk_invalidate(wk_window *window, wk_rect area);
/* Moves an area of the content down by `dy`, and has only the strip that this uncovers painted. */
void wk_scroll_window(wk_window *window, wk_rect area, int32_t dy);
/* Whether an element of the content is hovered or pressed. */
wk_state wk_state_of(const wk_window *window, uint16_t element);

/* ---- The desktop (wm_desktop.c, wm_input.c and wm.c) ---- */

/* What the pointer is on: a part of a window's frame, or else an element of its content. */
typedef struct wk_target {
    wk_window *window;
    uint16_t part, element;
} wk_target;

typedef struct wk_press {
    wk_target target;
    int32_t x, y;
    uint32_t time;
} wk_press;

/* A drag of a window's title or edges. */
typedef struct wk_grab {
    wk_window *window; /* NULL while there is none */
    uint16_t part;
    int32_t x, y;  /* the pointer at the press */
    wk_rect start; /* the window at the press */
    int32_t min_width, min_height;
    bool has_moved;
    wk_snap snap; /* where it would go if it were dropped now */
    uint16_t preview_layer;
} wk_grab;

struct wk_desktop {
    /* Yours to change. Shrink the work area to keep windows off a panel of your own. Snapped
     * windows follow it at the next wk_update. */
    wk_rect work_area;
    const wk_keymap *keymap;

    /* Yours to read. */
    wk_screen *screen; /* add layers at level 0 for a wallpaper, or at 2 for a panel */
    const wk_theme *theme;
    wk_window *top, *active;
    int32_t x, y; /* the pointer */
    uint8_t buttons;
    wk_keyboard keyboard;

    /* The window manager's own. */
    const wk_allocator *allocator;
    void *screen_memory;
    int32_t width, height;
    uint16_t cursor_layer;
    const wk_cursor *cursor;
    wk_target hovered, captured, last_clicked;
    bool holding; /* whether a press keeps the mouse, on `captured` or on nothing */
    wk_press presses[5], first_click;
    uint8_t first_click_button; /* 0 unless the next click may make a double one */
    uint32_t kept_keys[8];
    wk_grab grab;
    wk_window *round, *was_minimized; /* Alt+Tab's */
};

/* The theme and the allocator must outlive the desktop, which must not be moved. False if memory
 * was refused or the framebuffer makes no sense. The pointer starts in the middle. */
bool wk_start_desktop(wk_desktop *desktop, const wk_surface *framebuffer, const wk_theme *theme,
                      const wk_keymap *keymap, const wk_allocator *allocator);
/* Closes every window, and gives all memory back. */
void wk_stop_desktop(wk_desktop *desktop);

/* Takes what wk_ps2_push has decoded. With a driver of your own, fill in `dx`, `dy`, `buttons` and
 * the wheels of a zeroed wk_ps2. Without a clock, pass 0: any second click is then a double one. */
void wk_take_packet(wk_desktop *desktop, const wk_ps2 *packet, uint32_t now_ms);
/* Takes one byte of scancode set 1. */
void wk_take_scancode(wk_desktop *desktop, uint8_t byte);
/* Paints a frame, and returns the number of pixels written. Call it when the input has run out. */
uint32_t wk_update(wk_desktop *desktop);

/* ---- Drawing in the theme (wm_draw.c) ---- */

/* Writes a line halfway up an area, shortened with an ellipsis if it is too long. */
void wk_draw_label(const wk_pen *pen, const wk_font *font, wk_rect area, wk_align align,
                   const char *text, uint32_t color);
/* Draws a push button, and writes `element` into the pen's stencil, if any, where it takes input.
 * `look` is such as `&theme->button[wk_state_of(window, element)]`. */
void wk_draw_button(const wk_pen *pen, const wk_button_look *look, const wk_font *font,
                    wk_rect area, const char *text, uint16_t element);

/* All that the look of a frame depends on. */
typedef struct wk_frame_state {
    const wk_frame *frame;
    const wk_font *font;
    const char *title;
    int32_t width, height;
    bool active;
    uint16_t hovered_part;
    bool pressed;
} wk_frame_state;

/* These three work in the space of a window's layer. The first draws the shadow in the margin, and
 * fills `outline` in, which the last needs. What has been drawn must be cut exactly once. */
void wk_draw_outline(const wk_surface *picture, const wk_surface *outline, const wk_frame *frame);
void wk_draw_frame(const wk_surface *picture, wk_rect clip, const wk_frame_state *state);
void wk_cut_to_outline(const wk_surface *picture, wk_rect clip, const wk_surface *outline,
                       const wk_frame *frame);

/* ---- The arithmetic of a drag (wm_geometry.c), which Python calls too. In screen space. ---- */

/* How far a window's edges may go before its title bar could not be grabbed again. */
typedef struct wk_reach {
    int32_t max_left, min_right, min_top, max_top;
} wk_reach;

wk_reach wk_reach_of(wk_rect work_area, int32_t title_height, int32_t buttons_width);
/* Where a window is once the pointer has gone (dx, dy) from where it pressed the title. */
wk_rect wk_moved(wk_rect start, int32_t dx, int32_t dy, wk_reach reach);
/* The same for a press on one edge or two. The other edges stay where they are. */
wk_rect wk_resized(wk_rect start, int32_t dx, int32_t dy, uint16_t edges, int32_t min_width,
                   int32_t min_height, wk_reach reach);
/* A snapped window at its loose size, with the pointer as far along its title as it was. */
wk_rect wk_torn_off(wk_rect snapped, wk_rect loose, int32_t pointer_x, int32_t buttons_width);
/* Where a window goes if it is dropped with the pointer here. */
wk_snap wk_snap_at(int32_t x, int32_t y, wk_rect work_area);
/* The frame of a window that is snapped there. It never leaves the work area. */
wk_rect wk_snap_area(wk_snap snap, wk_rect work_area, int32_t min_width);

#ifdef __cplusplus
}
#endif

#endif
