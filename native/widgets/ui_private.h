/* What the files of the widgets share. */
#ifndef UI_PRIVATE_H
#define UI_PRIVATE_H

#include "ui.h"
#include "wm_private.h"

/* No key or packet makes these events. A form sends them to its widgets. */
#define WK_REVEAL_FOCUS ((wk_event_kind)(WK_CLOSE_REQUEST + 1)) /* Tab has stopped within it */
#define WK_PRESS_PRIMARY ((wk_event_kind)(WK_CLOSE_REQUEST + 2)) /* Enter, in a dialog */

/* The tree (ui_tree.c). */
wk_widget *wk_next_within(const wk_widget *top, const wk_widget *widget);
wk_widget *wk_widget_with(wk_form *form, uint16_t element);
bool wk_is_in_form(const wk_widget *widget);
bool wk_is_usable(const wk_widget *widget);
bool wk_is_focused(const wk_widget *widget);
void wk_move_focus(wk_form *form, wk_widget *widget, bool shown);
void wk_release_widgets(wk_widget *top);
void wk_paint_widgets(wk_form *form, const wk_pen *pen);
void wk_paint_nothing(wk_widget *widget, const wk_pen *pen);
bool wk_refuse_text(wk_widget *widget, const char *text);

/* Forms (ui_form.c). */
void wk_prepare_form(wk_window *window);
void wk_step_focus(wk_form *form, bool backward);

/* For the kinds that are a row or a column and more (ui_group.c). */
void wk_measure_group(wk_widget *widget);
void wk_arrange_group(wk_widget *widget);

/* For the kinds that edit a line (ui_editor.c). */
bool wk_replace_line(wk_widget *widget, wk_editor *editor, const char *text);
bool wk_replace_selection(wk_widget *widget, wk_editor *editor, const char *text);
bool wk_finish_edit(wk_widget *widget, wk_editor *editor, wk_edit edit, const char *typed);

/* Drawing (ui_draw.c). */
void wk_copy_pen(wk_pen *to, const wk_pen *from, wk_rect within, bool takes_input);
void wk_draw_background(const wk_widget *widget, const wk_pen *pen, wk_box_kind kind,
                        uint32_t state);
void wk_draw_focus_ring(const wk_widget *widget, const wk_pen *pen, uint32_t color);

/* For the taskbar (ui_menu.c). */
wk_window *wk_popup_of(const wk_window *parent);
wk_window *wk_open_launcher_menu(wk_form *taskbar, const wk_taskbar_plan *plan);

WK_INLINE const wk_theme *wk_theme_of(const wk_widget *widget)
{
    return widget->form->desktop->theme;
}

WK_INLINE const wk_widget_theme *wk_look_of(const wk_widget *widget)
{
    return widget->form->desktop->widget_theme;
}

WK_INLINE int32_t wk_wanted_width(const wk_widget *widget)
{
    return widget->rect.width ? widget->rect.width : widget->natural_width;
}

WK_INLINE int32_t wk_wanted_height(const wk_widget *widget)
{
    return widget->rect.height ? widget->rect.height : widget->natural_height;
}

WK_INLINE int32_t wk_width_of(const wk_font *font, const char *text)
{
    return wk_text_width(font, text, WK_UNTIL_NUL, NULL);
}

WK_INLINE wk_rect wk_inset(const wk_rect *area, int32_t dx, int32_t dy)
{
    return (wk_rect){area->x + dx, area->y + dy, wk_max(area->width - 2 * dx, 0),
                     wk_max(area->height - 2 * dy, 0)};
}

WK_INLINE bool wk_is_enter(const wk_keyboard *keyboard)
{
    return keyboard->key == WK_KEY_ENTER || keyboard->key == WK_KEY_PAD_ENTER;
}

WK_INLINE void wk_act(wk_action *action, wk_widget *widget)
{
    if (action)
        action(widget);
}

#endif
