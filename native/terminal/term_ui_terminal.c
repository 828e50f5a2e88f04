/* A terminal as a widget. */
#include "term_ui.h"
#include "ui_private.h"

static const wk_font *font_of(const wk_terminal *it)
{
    return wk_theme_of(&it->widget)->console_font;
}

static void show_changes(wk_terminal *it)
{
    for (wk_rect area; wk_term_take_stale(&it->term, font_of(it), &area);) {
        area.x += it->widget.area.x;
        area.y += it->widget.area.y;
        wk_redraw_part(&it->widget, area);
    }
}

/* If memory is refused, it keeps the size that it has. Returns whether that has changed. */
static bool resize(wk_terminal *it, int32_t columns, int32_t rows)
{
    const wk_desktop *desktop = it->widget.form->desktop;
    size_t bytes = wk_term_bytes(columns, rows, it->history);
    bool is_new = columns != it->term.columns || rows != it->term.rows;
    void *memory = is_new && bytes ? wk_take(desktop, bytes) : NULL;
    if (!memory)
        return false;
    if (it->widget.memory)
        wk_term_resize(&it->term, memory, bytes, columns, rows);
    else
        wk_term_init(&it->term, memory, bytes, columns, rows, it->history);
    wk_give_back(desktop, it->widget.memory);
    it->widget.memory = memory;
    return true;
}

void wk_write_terminal(wk_terminal *terminal, const void *bytes, size_t size)
{
    if (terminal->widget.form->window.desktop)
        wk_lay_out(terminal->widget.form);
    if (!terminal->widget.memory)
        return;
    wk_term_write(&terminal->term, bytes, size);
    show_changes(terminal);
}

static bool handle(wk_widget *widget, const wk_event *event)
{
    wk_terminal *it = (wk_terminal *)widget;
    const wk_keyboard *keyboard = event->keyboard;
    if (widget->memory && event->kind == WK_KEY_PRESS && wk_is_focused(widget))
        it->input_size = wk_term_key(&it->term, widget->form->desktop->keymap, keyboard->key,
                                     keyboard->modifiers, keyboard->text, it->input);
    else if (widget->memory && event->kind == WK_WHEEL)
        it->input_size = wk_term_wheel(&it->term, event->wheel, it->input);
    else
        return event->kind == WK_MOUSE_DOWN || event->kind == WK_KEY_PRESS;
    show_changes(it);
    if (it->input_size)
        wk_act(widget->action, widget);
    return true;
}

static void measure(wk_widget *widget)
{
    const wk_terminal *it = (wk_terminal *)widget;
    widget->natural_width = wk_term_width(font_of(it), it->asked_columns);
    widget->natural_height = wk_term_height(font_of(it), it->asked_rows);
}

static void arrange(wk_widget *widget)
{
    wk_terminal *it = (wk_terminal *)widget;
    int32_t width = widget->area.width, height = widget->area.height;
    if (width > 0 && height > 0 &&
        resize(it, wk_term_columns_in(font_of(it), width), wk_term_rows_in(font_of(it), height))) {
        wk_redraw(widget);
        wk_act(it->on_resize, widget);
    }
}

static void paint(wk_widget *widget, const wk_pen *pen)
{
    const wk_terminal *it = (wk_terminal *)widget;
    const wk_colors *colors = &wk_theme_of(widget)->colors;
    wk_term_look look;
    look.font = font_of(it);
    look.ink = wk_is_usable(widget) ? colors->console_text : colors->text_muted;
    look.paper = colors->console;
    look.focused = wk_is_focused(widget);
    wk_term_draw(&it->term, &look, pen, widget->area.x, widget->area.y);
    wk_claim(pen, widget->area);
}

void wk_add_terminal(wk_widget *parent, wk_terminal *terminal, int32_t columns, int32_t rows,
                     int32_t history, wk_action *on_input)
{
    static const wk_widget_kind kind = {
        .paint = paint,
        .handle = handle,
        .measure = measure,
        .arrange = arrange,
        .paint_focus = wk_paint_nothing, /* The caret shows the focus. */
        .set_text = wk_refuse_text,
        .focusable = true,
        .focus_on_press = true,
        .takes_tab = true,
    };
    wk_add_widget(parent, &terminal->widget, &kind);
    terminal->widget.action = on_input;
    terminal->widget.stretch = 1;
    terminal->widget.cursor = WK_CURSOR_TEXT;
    terminal->asked_columns = columns;
    terminal->asked_rows = rows;
    terminal->history = wk_clamp(history, 0, WK_TERM_MAX_HISTORY);
    resize(terminal, columns, rows);
}
