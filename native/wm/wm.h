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
#define WK_MAX_DIRTY 8 /* areas of a window that wait to be painted; more are merged */

extern const wk_theme wk_exported_theme; /* wm_theme.c */
extern const wk_keymap wk_us_keymap;     /* wm_keymap.c */

/* ---- Memory ---- */

/* `take` returns NULL, or memory that is aligned to 4 bytes; for widgets, to 8. It need not be
 * zeroed. */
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

/* Some keys that have a name. wm_keymap.c lists them all. */
enum {
    WK_KEY_ESCAPE = 0x01,
    WK_KEY_BACKSPACE = 0x0E,
    WK_KEY_TAB = 0x0F,
    WK_KEY_ENTER = 0x1C,
    WK_KEY_SPACE = 0x39,
    WK_KEY_PAD_ENTER = 0x9C,
    WK_KEY_HOME = 0xC7,
    WK_KEY_UP = 0xC8,
    WK_KEY_PAGE_UP = 0xC9,
    WK_KEY_LEFT = 0xCB,
    WK_KEY_RIGHT = 0xCD,
    WK_KEY_END = 0xCF,
    WK_KEY_DOWN = 0xD0,
    WK_KEY_PAGE_DOWN = 0xD1,
    WK_KEY_DELETE = 0xD3
};

/* It starts zeroed, which has Num Lock on. */
typedef struct wk_keyboard {
    /* The latest press or release. */
    uint8_t key;
    bool down, repeat;
    uint8_t modifiers; /* those held after it */
    char text[8];      /* what a press types, in UTF-8; empty for a shortcut */
    uint16_t symbol;   /* what the key types when nothing is held: 'c' for Ctrl+C too */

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
    WK_KEY_PRESS, /* the active window gets the keys */
    WK_KEY_RELEASE,
    WK_ACTIVATED,
    WK_DEACTIVATED,
    WK_RESIZED,
    WK_CLOSE_REQUEST /* the window closes unless the handler returns true */
} wk_event_kind;

typedef struct wk_event {
    wk_event_kind kind;
    uint16_t element;            /* the stencil's value under the pointer; 0 for the window */
    int32_t x, y;                /* the pointer, in the content's space */
    uint8_t button;              /* the one that went down, came up or clicked */
    int32_t wheel, hwheel;       /* notches toward the user, and to the right */
    const wk_keyboard *keyboard; /* the latest key, and the modifiers that are held */
    bool takes_mouse;            /* whether this is the press from which an element keeps it */
} wk_event;

/* The part of the work area that a window fills. */
typedef enum wk_snap { WK_LOOSE, WK_SNAP_LEFT, WK_SNAP_RIGHT, WK_MAXIMIZED } wk_snap;

/* What a window is for. A raised window stays under those of the roles that come later here, but
 * for the desktop's, which lie under all others. */
typedef enum wk_role {
    WK_NORMAL,
    WK_DESKTOP, /* lies on the background, as icons do */
    WK_PANEL,   /* takes the edge of the screen that it lies at out of the work area */
    WK_MODAL,   /* while it is on the screen, only it and its popups get input */
    WK_POPUP    /* closes on a press elsewhere, and when a window that is no popup gets the keys */
} wk_role;

enum { WK_ANY_ELEMENT = 0xFFFF }; /* as a popup's `anchor` */

/* You own this struct. It starts zeroed, and must stay in memory while the window is open and until
 * the call into the desktop during which it was closed has returned. */
struct wk_window {
    /* Yours to set. Zero is a sound default for each. */
    const char *title; /* UTF-8, which is not copied; once it is open, use wk_set_title */
    /* Draws the content, in its own space. Within `pen->clip`, the picture has been wiped with
     * `background` and the stencil with 0. It must not change any window. */
    void (*paint)(wk_window *window, const wk_pen *pen);
    /* It may open, change and close any window, but must not feed input or call wk_update. It
     * returns whether it has taken the event: a press that it leaves drags a frameless window. */
    bool (*handle)(wk_window *window, const wk_event *event);
    void *owner;
    uint32_t background;           /* 0 for the theme's */
    int32_t min_width, min_height; /* of the content, when an edge is dragged */
    wk_cursor_shape cursor;        /* over the content */
    /* Set it before opening, and the top byte of each pixel of the content is premultiplied alpha.
     * The content is then wiped clear, unless it has a `background`. Else that byte is ignored. */
    bool alpha;
    /* Called before each frame and hit test: the last moment for wk_invalidate. */
    void (*prepare)(wk_window *window);
    /* Called once the window is closed and the desktop is done with it: the place to free it. */
    void (*release)(wk_window *window);
    /* For a panel: whether a press on an element, such as a text field, makes it the active one. */
    bool (*wants_keys)(wk_window *window, uint16_t element);
    int32_t needed_width, needed_height; /* a further minimum, which counts only while it fits */
    bool keys_when_hovered;              /* whether it gets the keys while no window is active */

    /* Yours to set before it is opened. */
    wk_role role;
    bool fixed_size; /* the user cannot resize, snap or maximise it */
    bool frameless;
    bool opens_behind; /* under the others of its role, without the keys; wk_open clears this */
    uint8_t transparency;        /* 255 is invisible; once it is open, use wk_set_transparency */
    const wk_frame *shape;       /* a frameless window has the outline and shadow of this, if any */
    const wk_theme *frame_theme; /* whose frame it wears, if not the desktop's */
    wk_window *parent;           /* a popup closes with its parent, and keeps it looking active */
    uint16_t anchor;             /* the parent's element on which a press leaves a popup open */
    uint16_t button;             /* the parent's element on which a press only closes a popup */

    /* Yours to read. */
    wk_desktop *desktop;   /* NULL while it is closed */
    wk_rect area;          /* of the frame, on the screen */
    int32_t width, height; /* of the content */
    wk_snap snap;
    bool minimized;
    wk_window *below;       /* the next in the stack, in which all roles are mixed */
    wk_window *opened_from; /* for a popup or a dialog: the window that was active before it */
    uint32_t serial;        /* it counts the windows that were opened up to this one */

    /* The window manager's own. */
    wk_rect loose_area; /* where a snapped window goes back to */
    wk_rect fitted_to;  /* the work area as it was when the window was snapped */
    wk_rect dirty[WK_MAX_DIRTY]; /* the parts of the content that are to be painted */
    int32_t dirty_count;
    wk_window *next_in_round;
    bool closing; /* while the keys are passed on, which may call handlers */
    uint16_t layer;
    void *memory;
    size_t bytes;
    wk_surface picture, stencil, outline;
};

/* Opens a window on top, where the default policy makes it the active one. `area` is that of its
 * frame. False if it is open already, too many are, the size makes no sense, or memory was refused.
 */
bool wk_open(wk_desktop *desktop, wk_window *window, wk_rect area);

/* The calls below ignore a closed window. */
void wk_close(wk_window *window);
void wk_set_title(wk_window *window, const char *title);
/* Brings it to the top, back from being minimised if need be, and makes it the active one. */
void wk_raise_window(wk_window *window);
void wk_minimize(wk_window *window);
/* Does what the close button does: the window closes unless its handler objects. */
void wk_request_close(wk_window *window);
void wk_set_transparency(wk_window *window, uint8_t transparency);
/* Whether it has the keys, or a popup of its own does. */
bool wk_looks_active(const wk_window *window);
/* What its frame adds to its content. */
const wk_border *wk_border_of(const wk_window *window);
/* These two return false, and change nothing, if the size makes no sense or memory was refused. */
bool wk_place_window(wk_window *window, wk_rect area);
bool wk_snap_window(wk_window *window, wk_snap snap);

/* Has an area of the content painted again before the next frame or hit test. */
void wk_invalidate(wk_window *window, wk_rect area);
/* Moves an area of the content down by `dy`, and has only the strip that this uncovers painted. */
void wk_scroll_window(wk_window *window, wk_rect area, int32_t dy);
/* Whether an element of the content is hovered or pressed. */
wk_state wk_state_of(const wk_window *window, uint16_t element);

/* ---- The desktop (wm_desktop.c, wm_stack.c, wm_input.c and wm.c) ---- */

/* What the pointer is on: a part of a window's frame, or else an element of its content. */
typedef struct wk_target {
    wk_window *window;
    uint16_t part, element;
} wk_target;

typedef struct wk_press {
    wk_target target;
    int32_t x, y;
    uint32_t time;
    bool kept; /* from the window, by the policy or by a dialog */
} wk_press;

/* A drag of a window, which the policy starts by filling this in. */
typedef struct wk_grab {
    wk_window *window; /* NULL while there is none */
    uint8_t buttons;   /* it lasts while one of these is held */
    uint16_t part;
    int32_t x, y;  /* the pointer at the press */
    wk_rect start; /* the window at the press */
    int32_t min_width, min_height;
    bool has_moved;
    wk_snap snap; /* where it would go if it were dropped now */
    uint16_t preview_layer;
} wk_grab;

/* The decisions, as in Python's `wsbe.Policy`. The rules of the roles hold under any policy. A hook
 * that is NULL does nothing. To change a few, copy wk_floating and call its hooks from yours. */
typedef struct wk_policy {
    /* A new window is on the screen, above the others of its role. */
    void (*opened)(wk_desktop *desktop, wk_window *window);
    void (*closed)(wk_desktop *desktop, wk_window *window);
    /* Another window has the keys, or none has. */
    void (*activated)(wk_desktop *desktop, wk_window *window);
    /* The normal windows on the screen, or the work area, have changed: the time to tile. */
    void (*arrange)(wk_desktop *desktop);
    /* Returns the window that gets the keys when the active one is closed or minimised. */
    wk_window *(*next_active)(wk_desktop *desktop, const wk_window *leaving);
    /* The pointer has moved onto something else, with no button held and no popup open. */
    void (*pointed)(wk_desktop *desktop, const wk_target *target);
    /* A button went down. Returns true to keep the press, and its release, from the window. */
    bool (*pressed)(wk_desktop *desktop, const wk_target *target, uint8_t button);
    /* The window did not take a press on its content. */
    void (*ignored)(wk_desktop *desktop, wk_window *window, uint8_t button);
    /* A part of a frame got a WK_CLICK or a WK_DOUBLE_CLICK. */
    void (*clicked)(wk_desktop *desktop, const wk_target *target, wk_event_kind kind,
                    uint8_t button);
    /* A key went down or came up. Returns true to keep a press, and its release, from all. */
    bool (*key)(wk_desktop *desktop, const wk_keyboard *keyboard);
    /* The pointer has moved during a grab. */
    void (*dragged)(wk_desktop *desktop);
    /* The grab of a window is over: `dropped` if its buttons were let go, and else cancelled. */
    void (*grab_ended)(wk_desktop *desktop, wk_window *window, bool dropped);
} wk_policy;

extern const wk_policy wk_floating; /* wm.c, with which a desktop starts */

struct wk_desktop {
    /* Yours to change. Shrink the work area to keep windows off a layer of your own, until a panel
     * next comes or goes. Snapped windows follow it at the next wk_update. */
    wk_rect work_area;
    const wk_keymap *keymap;
    const wk_policy *policy;
    const struct wk_widget_theme *widget_theme; /* only widgets need it: see ui.h */

    /* Yours to read. */
    wk_screen *screen; /* layers of your own lie under the windows at level 0, and over them at 2 */
    const wk_theme *theme;
    wk_window *top, *active;
    int32_t x, y; /* the pointer */
    uint8_t buttons;
    wk_keyboard keyboard;
    uint32_t press_count;                   /* of all keys and buttons, less repeats */
    uint8_t pressed_key, pressed_modifiers; /* at the latest of those; the key is 0 for a button */
    const wk_allocator *allocator;
    int32_t width, height;
    char *clipboard;  /* NULL until wk_set_clipboard */
    uint32_t changes; /* it rises when a window comes, goes, is activated or is renamed */

    /* The window manager's own. */
    void *screen_memory;
    wk_surface wallpaper;
    void *wallpaper_memory;
    uint16_t wallpaper_layer;
    uint32_t serial;
    wk_window *modal, *to_release;
    uint16_t cursor_layer;
    const wk_cursor *cursor;
    wk_target hovered, captured, last_clicked, pointed_at;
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

/* Gives a window the keys without raising it, or with NULL takes them from all. */
void wk_activate(wk_desktop *desktop, wk_window *window);
/* The highest window of a role on the screen; and the highest open one with a title. Else NULL. */
wk_window *wk_top_window(const wk_desktop *desktop, wk_role role);
wk_window *wk_find_window(const wk_desktop *desktop, const char *title);
/* Copies `length` bytes of UTF-8. If memory is refused, it returns false and keeps the old text. */
bool wk_set_clipboard(wk_desktop *desktop, const char *text, size_t length);

/* Takes what wk_ps2_push has decoded. With a driver of your own, fill in `dx`, `dy`, `buttons` and
 * the wheels of a zeroed wk_ps2. Without a clock, pass 0: any second click is then a double one. */
void wk_take_packet(wk_desktop *desktop, const wk_ps2 *packet, uint32_t now_ms);
/* Takes one byte of scancode set 1. */
void wk_take_scancode(wk_desktop *desktop, uint8_t byte);
/* Paints a frame, and returns the number of pixels written. Call it when the input has run out. */
uint32_t wk_update(wk_desktop *desktop);

/* ---- The wallpaper (wm_wallpaper.c), which no other file needs ---- */

typedef enum wk_fit {
    WK_FIT_CORNER, /* as it is, at the top left */
    WK_FIT_CENTER,
    WK_FIT_TILE,
    WK_FIT_SCALE /* as large as covers the screen, with what juts out cut off evenly */
} wk_fit;

/* Shows a WK_ARGB picture, as if opaque, or with NULL none. The picture must stay in memory. To
 * tile or scale it takes 4 bytes a pixel of the screen: false if those were refused. */
bool wk_set_wallpaper(wk_desktop *desktop, const wk_surface *picture, wk_fit fit);
/* Each fills one WK_ARGB picture with another. Python calls these too. */
void wk_tile_picture(const wk_surface *to, const wk_surface *picture);
void wk_scale_picture(const wk_surface *to, const wk_surface *picture);

/* ---- Drawing in the theme (wm_draw.c) ---- */

/* Writes a line halfway up an area, shortened with an ellipsis if it is too long. */
void wk_draw_label(const wk_pen *pen, const wk_font *font, wk_rect area, wk_align align,
                   const char *text, uint32_t color);
/* The same for `length` bytes of a text. It returns the box that they fill. */
wk_rect wk_draw_line(const wk_pen *pen, const wk_font *font, wk_rect area, wk_align align,
                     const char *text, size_t length, uint32_t color);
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
    uint16_t missing_parts; /* the buttons that are not drawn */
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
/* What a panel leaves of a work area. A wide one takes the top or the bottom, and a tall one the
 * left or the right, if it is within its own thickness of that edge. */
wk_rect wk_beside_panel(wk_rect work_area, wk_rect panel);
/* A frame of that size in the middle of a work area, with its top left corner on the screen. */
wk_rect wk_centered(wk_rect work_area, int32_t width, int32_t height);

#ifdef __cplusplus
}
#endif

#endif
