/* How widgets behave, as plain functions on plain state. They draw nothing and take no memory.
 *
 * The widgets of ui.h call them, and so do Python's, so each rule is written once. You need them
 * only to write a widget of your own. */
#ifndef UI_RULES_H
#define UI_RULES_H

#include "wm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Editing a line (ui_rules_editing.c) ---- */

#define WK_MAX_LINE 10000 /* characters */

/* A line of UTF-8 with a caret. The selection lies between `anchor` and `caret`. */
typedef struct wk_editor {
    char *text;           /* with a NUL after it */
    size_t length;        /* like the three below, in bytes */
    size_t capacity;      /* without the NUL */
    size_t caret, anchor;
    int32_t scrolled;     /* pixels that are hidden at the left, if the line is too long */
    bool (*is_word)(uint32_t code); /* NULL for a guess that suits the common scripts */
} wk_editor;

/* What is left for the caller to do after a key, since it has the memory and the clipboard. */
typedef enum wk_edit {
    WK_EDIT_IGNORED, /* the key means nothing in a line */
    WK_EDIT_MOVED,
    WK_EDIT_TYPE,  /* replace the selection with the key's text */
    WK_EDIT_ERASE, /* replace it with nothing */
    WK_EDIT_COPY,
    WK_EDIT_CUT,
    WK_EDIT_PASTE
} wk_edit;

/* Moves the caret or the selection as a key asks. */
wk_edit wk_editor_key(wk_editor *editor, const wk_keyboard *keyboard);
void wk_editor_move(wk_editor *editor, size_t to, bool select);
void wk_editor_select_word(wk_editor *editor);
size_t wk_selection_start(const wk_editor *editor);
size_t wk_selection_end(const wk_editor *editor);
/* Replaces the selection with as many characters as there is room for, and returns whether the line
 * is now another. `text` must not lie within the line. */
bool wk_editor_insert(wk_editor *editor, const char *text, size_t length);
/* Replaces the line. The caret stays as far from the end, so a handler can tidy what is typed. */
void wk_editor_set_text(wk_editor *editor, const char *text, size_t length);

/* These three are for a line that is shown in `room` pixels. The first says how far to the left it
 * is drawn, the second finds the nearest caret to an x in the room, and the third scrolls. */
int32_t wk_editor_shift(const wk_editor *editor, const wk_font *font, int32_t room);
size_t wk_editor_caret_at(const wk_editor *editor, const wk_font *font, int32_t room, int32_t x);
void wk_editor_show_caret(wk_editor *editor, const wk_font *font, int32_t room);

/* ---- Scrolling and lists (ui_rules_scrolling.c) ----
 *
 * Along one axis, `extent` is the length of all that there is to see, `view` that of the part in
 * view, and `offset` where that part starts. */

#define WK_LINES_A_NOTCH 3

typedef struct wk_span {
    int32_t start, length;
} wk_span;

int64_t wk_nearest_offset(int64_t offset, int64_t extent, int32_t view);
/* The offset that brings the part from `start` to `end` into view by scrolling the least. */
int64_t wk_offset_showing(int64_t offset, int32_t view, int64_t start, int64_t end);
/* What the bars leave of `inside`. Each takes room that may make the other one needed, so call it
 * twice: with the height of `inside`, and then with the height that this gave. */
wk_rect wk_viewport(wk_rect inside, int32_t bar, int32_t height, int64_t across, int64_t down);
/* Where the thumb lies in a gutter that is as long as the view; and the other way round. */
wk_span wk_thumb_span(int64_t offset, int64_t extent, int32_t view);
int64_t wk_offset_at_thumb(int32_t start, int64_t extent, int32_t view);

/* These two return the number of a row, or -1 for none. `y` counts from the top of the first. */
int64_t wk_row_at(int64_t y, int32_t row_height, int64_t rows);
int64_t wk_row_after_key(uint8_t key, int64_t selected, int64_t rows, int32_t row_height,
                         int32_t view);

/* ---- Layout (ui_rules_layout.c) ---- */

/* A child of a row or a column that stretches. */
typedef struct wk_share {
    struct wk_share *next;
    uint32_t weight; /* above 0 */
    int32_t length;  /* what it wants, and afterwards what it gets */
} wk_share;

/* Divides `room` by weight, but gives none less than it wants. The list runs from the last child to
 * the first, and is in no order afterwards. */
void wk_share_room(wk_share *last, int32_t room);

/* How many bytes of a text make its first line, which ends at a line feed or at the last space that
 * fits. `*next` gets the start of the second. */
size_t wk_wrap_line(const wk_font *font, const char *text, size_t length, int32_t width,
                    size_t *next);

/* ---- Menus and the taskbar (ui_rules_menus.c), in screen space ---- */

#define WK_MENU_PADDING 6 /* around a menu's entries, and around a taskbar's buttons */

typedef struct wk_menu_measures {
    int32_t width, height; /* what its entries need */
    int32_t scroll_bar;    /* which it gets if it is taller than the screen */
    int32_t screen_width, screen_height;
} wk_menu_measures;

typedef enum wk_edge { WK_AT_BOTTOM, WK_AT_TOP, WK_AT_LEFT, WK_AT_RIGHT } wk_edge;

/* A menu starts at `below`, or else ends at `above`, so that no entry opens under the pointer. */
wk_rect wk_place_menu(const wk_menu_measures *menu, int32_t x, int32_t below, int32_t above);
/* A submenu lies to the right of its menu, or else to the left, and level with its entry. */
wk_rect wk_place_submenu(const wk_menu_measures *menu, wk_rect beside, int32_t entry_top);
wk_rect wk_place_launcher_menu(const wk_menu_measures *menu, wk_rect taskbar, wk_edge edge);

typedef enum wk_menu_move {
    WK_MENU_STAY,
    WK_MENU_CLOSE,
    WK_MENU_EXPAND, /* go into the submenu of the focused entry */
    WK_MENU_PREVIOUS,
    WK_MENU_NEXT
} wk_menu_move;

wk_menu_move wk_menu_key(uint8_t key, bool is_submenu);

wk_rect wk_place_taskbar(int32_t screen_width, int32_t screen_height, wk_edge edge,
                         int32_t control_height);
/* How many tasks fit in an area of a taskbar, and where each of `count` lies in it. */
int32_t wk_tasks_that_fit(wk_rect area, wk_edge edge);
wk_rect wk_place_task(wk_rect area, wk_edge edge, int32_t control_height, int32_t position,
                      int32_t count);
/* The x and the y that a launcher offers to a window, after it has opened so many. */
int32_t wk_cascade(uint32_t launched);
/* A launched window at that corner, or as near to it as keeps it in the work area. */
wk_rect wk_place_launched(wk_rect window, int32_t corner, wk_rect work_area);

#ifdef __cplusplus
}
#endif

#endif
