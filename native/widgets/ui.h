/* Widgets for the window manager. They look and behave as Python's do, pixel for pixel.
 *
 * A *form* is a window that holds a tree of widgets. It and its widgets are members of one struct
 * of yours, so a window either gets all of its memory or does not open:
 *
 *     typedef struct hello { wk_form form; wk_group column; wk_button ok; } hello;
 *
 *     hello *it = wk_new_form(desktop, sizeof *it);
 *     if (!it) return NULL;
 *     wk_add_column(&it->form.content, &it->column, 8, 12);
 *     wk_add_button(&it->column.widget, &it->ok, "OK", wk_close_action);
 *     return wk_open_form(&it->form, (wk_rect){80, 60, 200, 100});
 *
 * Each kind of widget has a file of its own, so you link only those that you use. Set a widget's
 * fields freely until its form is opened, and after that use the calls. Texts are UTF-8, and are
 * not copied unless a call says so. Places are in the space of the window's content. */
#ifndef UI_H
#define UI_H

#include "ui_rules.h"
#include "ui_theme.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Put its address in `desktop->widget_theme` before you make a form. */
extern const wk_widget_theme wk_exported_widget_theme; /* ui_theme.c */

/* ---- Any widget (ui_tree.c) ---- */

typedef struct wk_widget wk_widget;
typedef struct wk_form wk_form;

/* A callback. `widget` is the one that the user has worked. It may change and close any window. */
typedef void wk_action(wk_widget *widget);

/* What the widgets of one kind share. For a kind of your own, `paint` and `handle` will do. */
typedef struct wk_widget_kind {
    /* Draws it in `widget->area`. It takes input where the pen's index gets into the stencil. */
    void (*paint)(wk_widget *widget, const wk_pen *pen);
    /* Returns true if it has taken an event. If not, its parent is asked. */
    bool (*handle)(wk_widget *widget, const wk_event *event);
    /* Sets `natural_width` and `natural_height`. Its children have been measured. */
    void (*measure)(wk_widget *widget);
    /* Called once it has its area, to call wk_place_widget for each child. */
    void (*arrange)(wk_widget *widget);
    /* Shows that Tab has stopped here. Without it, the widget gets a ring. */
    void (*paint_focus)(wk_widget *widget, const wk_pen *pen);
    bool (*set_text)(wk_widget *widget, const char *text);
    /* Called when it is removed, or its form is freed. */
    void (*release)(wk_widget *widget);
    bool focusable;      /* whether Tab stops here */
    bool focus_on_press; /* whether a press, too, gives a focusable widget the keys */
    bool takes_tab;      /* whether Tab comes to it, in place of moving the focus */
    bool shows_mouse;    /* whether it is painted again when it is hovered, pressed or left */
} wk_widget_kind;

struct wk_widget {
    /* Yours to set. */
    const char *text;
    wk_action *action;
    /* Hears each event before the widget does, and returns true to take it. */
    bool (*on_event)(wk_widget *widget, const wk_event *event);
    /* Its place in its parent, which it fills if all is zero. A row heeds only the size. */
    wk_rect rect;
    uint32_t stretch; /* its share of the spare room in a row or a column */
    wk_cursor_shape cursor;
    bool disabled, focusable;

    /* Yours to read. */
    const wk_widget_kind *kind;
    wk_form *form;
    wk_widget *parent, *first, *last, *next; /* its children run from the back to the front */
    wk_rect area;
    wk_rect visible; /* the part of `area` that its parents do not cut off */
    int32_t natural_width, natural_height;
    uint16_t element; /* its value in the stencil */

    /* The toolkit's own. */
    wk_share share;
    void *memory; /* for its own copy of a text, or its rows or cells; it is freed with it */
};

/* Puts a zeroed widget in front of a parent's other children. The calls below each wrap this. */
void wk_add_widget(wk_widget *parent, wk_widget *widget, const wk_widget_kind *kind);
/* Takes it and its children out of its form. Zero them before you add them again. */
void wk_remove_widget(wk_widget *widget);
/* Copies the text of a label, button, checkbox, icon or field. If memory is refused, it returns
 * false and the old text stays. */
bool wk_set_text(wk_widget *widget, const char *text);
/* A disabled widget, and all that is in it, takes neither input nor the focus. */
void wk_set_enabled(wk_widget *widget, bool enabled);
/* Gives it the keys: now if its window is the active one, else when that next is. */
void wk_focus(wk_widget *widget);

/* For a kind of your own: */
uint32_t wk_widget_state(const wk_widget *widget); /* a sum of WK_IS_HOVERED and the like */
bool wk_has_mouse(const wk_widget *widget);        /* from a press on it until the release */
void wk_redraw(wk_widget *widget);
void wk_redraw_part(wk_widget *widget, wk_rect area);
/* Has its form measured and arranged again, since its natural size has changed. */
void wk_size_changed(wk_widget *widget);
void wk_place_widget(wk_widget *child, wk_rect area);

/* ---- Drawing (ui_draw.c) ---- */

/* Draws one of the theme's boxes, and returns the colour of the text to put on it. */
uint32_t wk_draw_box(const wk_widget *widget, const wk_pen *pen, wk_rect area, wk_box_kind kind,
                     uint32_t state);
void wk_draw_look(const wk_pen *pen, wk_rect area, const wk_box_look *look);
/* Takes input in an area without drawing on it. */
void wk_claim(const wk_pen *pen, wk_rect area);

/* ---- Forms (ui_form.c) ---- */

struct wk_form {
    /* Yours to set, but for its functions. Use `content` as the parent of what you add. */
    wk_window window;
    wk_widget content;
    wk_action *on_close_request; /* what the close button does, if not closing it */

    /* Yours to read. */
    wk_desktop *desktop; /* it stays when the window is closed */
    wk_widget *focus;

    /* The toolkit's own. */
    bool shows_focus, unmeasured, unarranged;
    uint16_t last_element;
    uint32_t launched;
};

/* Zeroed memory for a struct that starts with a wk_form, or NULL. */
void *wk_new_form(wk_desktop *desktop, size_t bytes);
/* Returns its window, or frees it and returns NULL. Once the window is closed, the next wk_update
 * frees it, so keep no pointer to it: ask wk_find_window. In a form whose role is WK_MODAL, Escape
 * does what the close button does, and Enter presses the primary button. */
wk_window *wk_open_form(wk_form *form, wk_rect area);
/* The form that a window is, or NULL. */
wk_form *wk_form_of(wk_window *window);
/* Brings each widget's `area` up to date now, and not just before the next frame. */
void wk_lay_out(wk_form *form);

/* Actions that act on the widget's own window. */
wk_action wk_close_action, wk_minimize_action, wk_maximize_action;

/* ---- Rows and columns (ui_group.c) ---- */

/* Each child is as thick as the group, and as long as it wants or as its `stretch` makes it. */
typedef struct wk_group {
    wk_widget widget;
    bool is_column;
    int32_t gap, padding;
} wk_group;

void wk_add_row(wk_widget *parent, wk_group *row, int32_t gap, int32_t padding);
void wk_add_column(wk_widget *parent, wk_group *column, int32_t gap, int32_t padding);

/* ---- Labels (ui_label.c) ---- */

typedef struct wk_label {
    wk_widget widget;
    const wk_font *font;
    uint32_t color;
    wk_align align;
    bool wraps; /* whether a long text takes more lines, in place of an ellipsis */
} wk_label;

void wk_add_label(wk_widget *parent, wk_label *label, const char *text);

/* ---- Buttons and checkboxes (ui_button.c) ---- */

typedef struct wk_button {
    wk_widget widget;
    const wk_font *font;
    bool primary;
    bool closes; /* whether it closes its window before it calls its action */
} wk_button;

typedef struct wk_checkbox {
    wk_widget widget;
    bool checked;
} wk_checkbox;

void wk_add_button(wk_widget *parent, wk_button *button, const char *text, wk_action *action);
void wk_add_checkbox(wk_widget *parent, wk_checkbox *checkbox, const char *text,
                     wk_action *on_change);
/* Like the other calls that set a value, it does not call the widget's action. */
void wk_set_checked(wk_checkbox *checkbox, bool checked);
/* For a `handle` of your own: calls `press` on a left click, or on Space or Enter if focused. */
bool wk_handle_press(wk_widget *widget, const wk_event *event, wk_action *press);

/* ---- Sliders (ui_slider.c) ---- */

enum { WK_SLIDER_END = 20 << 24 };

typedef struct wk_slider {
    wk_widget widget;
    int32_t minimum, maximum;
    int32_t position; /* of the knob, from 0 to WK_SLIDER_END, which is finer than a value */
} wk_slider;

void wk_add_slider(wk_widget *parent, wk_slider *slider, int32_t minimum, int32_t maximum,
                   wk_action *on_change);
int32_t wk_slider_value(const wk_slider *slider);
void wk_set_slider_value(wk_slider *slider, int32_t value);

/* ---- Text fields (ui_field.c) ---- */

/* What it holds is `widget.text`. A key that needs memory, which is refused, does nothing. */
typedef struct wk_field {
    wk_widget widget;
    const char *placeholder;
    wk_action *on_submit; /* called on Enter */
    wk_editor editor;
} wk_field;

void wk_add_field(wk_widget *parent, wk_field *field, const char *text, wk_action *on_change);

/* ---- Scrolling (ui_scroll.c). Axis 0 is across, and axis 1 is down. ---- */

typedef struct wk_scroll_bar {
    wk_widget widget, thumb;
    int32_t held_at;
} wk_scroll_bar;

/* The start of any widget that shows a part of something larger. */
typedef struct wk_scroller {
    wk_widget widget;
    int32_t line_height; /* a notch of the wheel scrolls three of these */
    wk_rect viewport;    /* what the bars leave */
    int64_t extent[2], offset[2];
    wk_scroll_bar bars[2];
    void (*scrolled)(wk_widget *widget, int64_t y); /* if set, it hears of each wk_scroll_to */
} wk_scroller;

/* It scrolls the one widget that you add to `inside`. */
typedef struct wk_scroll_view {
    wk_scroller scroller;
    wk_widget inside;
} wk_scroll_view;

void wk_add_scroll_view(wk_widget *parent, wk_scroll_view *view);
/* Goes to the nearest offset that there is, and returns whether that is another. */
bool wk_scroll_to(wk_scroller *scroller, int64_t x, int64_t y);

/* For a kind of your own, as ui_list.c shows: to add it, and for its `measure`, `arrange` and
 * `handle`. `margin` is room for a border, and the last two numbers are its extent. */
void wk_add_scroller(wk_widget *parent, wk_scroller *scroller, const wk_widget_kind *kind);
void wk_measure_scroller(wk_widget *widget);
void wk_arrange_scroller(wk_scroller *scroller, int32_t margin, int64_t across, int64_t down);
bool wk_handle_wheel(wk_widget *widget, const wk_event *event);

/* ---- Lists (ui_list.c) ---- */

typedef struct wk_list wk_list;

/* Only the rows in view are drawn, so it may hold millions. */
struct wk_list {
    wk_scroller scroller;
    wk_action *on_activate; /* called on a double click or Enter */
    /* If set, it gives the text of each row, in place of `items`. */
    const char *(*text_of)(wk_list *list, int32_t row);

    /* Yours to read. */
    const char *const *items;
    int32_t count;
    int32_t selected; /* -1 for none */
};

void wk_add_list(wk_widget *parent, wk_list *list, wk_action *on_select);
/* It copies nothing, and clears the selection. */
void wk_set_items(wk_list *list, const char *const *items, int32_t count);
/* These two also clear the selection. They make the list a copy of all its rows, so for a long list
 * that often changes use `text_of`. False if there is no such row, or memory was refused. */
bool wk_insert_row(wk_list *list, int32_t row, const char *text);
bool wk_remove_row(wk_list *list, int32_t row);
/* Selects a row and scrolls to it. A row that the list lacks selects none. */
void wk_select_row(wk_list *list, int32_t row);

/* ---- Pictures and icons (ui_picture.c) ---- */

typedef struct wk_picture {
    wk_widget widget;
    const wk_surface *picture; /* WK_ARGB, blended */
    uint32_t color;            /* of an icon's text */
} wk_picture;

/* An element that only Python can draw, as it looked. With an action, it is pressed as a button. */
typedef struct wk_drawing {
    wk_widget widget;
    const wk_box_look *look; /* NULL for one that only holds others */
} wk_drawing;

void wk_add_picture(wk_widget *parent, wk_picture *picture, const wk_surface *pixels);
/* A picture with a text under it. It calls `action` on a double click, or on Enter. */
void wk_add_icon(wk_widget *parent, wk_picture *icon, const char *text, const wk_surface *pixels,
                 wk_action *action);
void wk_add_drawing(wk_widget *parent, wk_drawing *drawing, const wk_box_look *look,
                    int32_t natural_width, int32_t natural_height);

/* ---- Menus (ui_menu.c) ---- */

/* Opens a window with its top left corner at a point. It returns NULL if it could not. */
typedef wk_window *wk_opener(wk_desktop *desktop, int32_t x, int32_t y);

/* A list of these ends with one whose text is NULL, and must stay in memory. An item that has only
 * a text is disabled, and a text of nothing but dashes is a dividing line. */
typedef struct wk_menu_item {
    const char *text;
    wk_action *action;
    const struct wk_menu_item *submenu;
    wk_opener *open;
} wk_menu_item;

/* Opens a menu below a point of the screen, or above it if it must. NULL if memory was refused. */
wk_window *wk_open_menu(wk_desktop *desktop, int32_t x, int32_t y, const wk_menu_item *items);
/* The same at a point that counts from a widget's corner. The menu closes with that window. One
 * that starts under the widget is that button's: a second press on the widget only closes it. */
wk_window *wk_open_menu_at(wk_widget *widget, int32_t x, int32_t y, const wk_menu_item *items);

/* ---- Dialogs (ui_dialog.c) ---- */

/* Opens a modal window with a text, which is copied, and a button for each item. Each button closes
 * it and then calls its action, if it has one. The last is the primary one. */
wk_window *wk_open_dialog(wk_desktop *desktop, const char *title, const char *text,
                          const wk_menu_item *buttons);

/* ---- The taskbar (ui_taskbar.c) ---- */

typedef struct wk_taskbar_plan {
    const wk_menu_item *items; /* the launcher's menu */
    const char *label;         /* on the launcher */
    const wk_menu_item *first; /* where Down first stops, if not on the top item */
    wk_edge edge;
    /* The seconds since midnight, or NULL for no clock. Each wk_update asks for them. */
    uint32_t (*clock)(void);
} wk_taskbar_plan;

/* Opens a panel with a launcher, a button for each window, and a clock. The plan must stay. */
wk_window *wk_open_taskbar(wk_desktop *desktop, const wk_taskbar_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
