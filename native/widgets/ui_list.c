/* A list of lines, of which the user picks one. */
#include "ui_private.h"

enum { PADDING = 6, MARGIN = 2 }; /* around a row's text; and around the rows, for the border */

static wk_rect row_area(const wk_list *list, int64_t row)
{
    const wk_scroller *scroller = &list->scroller;
    const wk_rect *view = &scroller->viewport;
    int32_t y = wk_narrow(view->y + row * scroller->line_height - scroller->offset[1]);
    return (wk_rect){view->x, y, view->width, scroller->line_height};
}

/* The row at a y of the window, or -1. */
static int32_t row_at(const wk_list *list, int32_t y)
{
    const wk_scroller *scroller = &list->scroller;
    int64_t down = scroller->offset[1] + y - scroller->viewport.y;
    return (int32_t)wk_row_at(down, scroller->line_height, list->count);
}

void wk_set_items(wk_list *list, const char *const *items, int32_t count)
{
    list->items = items;
    list->count = wk_max(count, 0);
    list->selected = -1;
    list->scroller.widget.form->unarranged = true;
    wk_redraw(&list->scroller.widget);
}

/* ---- Rows of its own, in one piece of memory: first the pointers, and then the texts ---- */

/* The text that a row has once `text` is inserted at `place`, or with NULL that row is removed. */
static const char *text_after_change(const wk_list *list, int32_t row, int32_t place,
                                     const char *text)
{
    if (row < place)
        return list->items[row];
    if (!text)
        return list->items[row + 1];
    return row == place ? text : list->items[row - 1];
}

static bool change_rows(wk_list *list, int32_t place, const char *text)
{
    wk_widget *widget = &list->scroller.widget;
    int32_t count = list->count + (text ? 1 : -1);
    if (!wk_is_in_form(widget) || list->text_of || place < 0 || place >= wk_max(count, list->count))
        return false;
    size_t bytes = ((size_t)count + 1) * sizeof(char *);
    for (int32_t row = 0; row < count; row++)
        bytes += wk_length(text_after_change(list, row, place, text)) + 1;
    const char **items = wk_take(widget->form->desktop, bytes);
    if (!items)
        return false;

    char *end = (char *)&items[count];
    for (int32_t row = 0; row < count; row++) {
        const char *line = text_after_change(list, row, place, text);
        size_t line_bytes = wk_length(line) + 1;
        wk_move_bytes(end, line, line_bytes);
        items[row] = end;
        end += line_bytes;
    }
    wk_give_back(widget->form->desktop, widget->memory);
    widget->memory = items;
    wk_set_items(list, items, count);
    return true;
}

bool wk_insert_row(wk_list *list, int32_t row, const char *text)
{
    return text && change_rows(list, row, text);
}

bool wk_remove_row(wk_list *list, int32_t row)
{
    return change_rows(list, row, NULL);
}

/* ---- The selection, and events ---- */

void wk_select_row(wk_list *list, int32_t row)
{
    wk_scroller *scroller = &list->scroller;
    wk_lay_out(scroller->widget.form);
    wk_redraw_part(&scroller->widget, wk_clip(row_area(list, list->selected), scroller->viewport));
    list->selected = row >= 0 && row < list->count ? row : -1;
    if (list->selected < 0)
        return;
    int64_t top = (int64_t)row * scroller->line_height;
    wk_scroll_to(scroller, 0, wk_offset_showing(scroller->offset[1], scroller->viewport.height, top,
                                                top + scroller->line_height));
    wk_redraw_part(&scroller->widget, wk_clip(row_area(list, row), scroller->viewport));
}

static void pick(wk_list *list, int32_t row)
{
    int32_t before = list->selected;
    wk_select_row(list, row);
    if (row != before)
        wk_act(list->scroller.widget.action, &list->scroller.widget);
}

static bool handle_key(wk_list *list, const wk_keyboard *keyboard)
{
    wk_scroller *scroller = &list->scroller;
    int64_t row = wk_row_after_key(keyboard->key, list->selected, list->count,
                                   scroller->line_height, scroller->viewport.height);
    if (row >= 0)
        pick(list, (int32_t)row);
    else if (wk_is_enter(keyboard) && list->selected >= 0 && list->on_activate)
        list->on_activate(&scroller->widget);
    else
        return false;
    return true;
}

static bool handle(wk_widget *widget, const wk_event *event)
{
    wk_list *list = (wk_list *)widget;
    switch (event->kind) {
    case WK_MOUSE_DOWN:
        if (row_at(list, event->y) >= 0)
            pick(list, row_at(list, event->y));
        return event->button == WK_LEFT; /* The other buttons go on, say to open a menu. */
    case WK_DOUBLE_CLICK:
        if (event->button == WK_LEFT && row_at(list, event->y) >= 0)
            wk_act(list->on_activate, widget);
        return true;
    case WK_KEY_PRESS:
        return wk_is_focused(widget) && handle_key(list, event->keyboard);
    default:
        return wk_handle_wheel(widget, event);
    }
}

/* ---- Its look ---- */

/* A row that is too long is shortened, so it never scrolls sideways. */
static void arrange(wk_widget *widget)
{
    wk_list *list = (wk_list *)widget;
    wk_arrange_scroller(&list->scroller, MARGIN, 0,
                        (int64_t)list->count * list->scroller.line_height);
}

static void paint(wk_widget *widget, const wk_pen *box_pen)
{
    wk_list *list = (wk_list *)widget;
    uint32_t state = wk_widget_state(widget) & (WK_IS_FOCUSED | WK_IS_DISABLED);
    wk_claim(box_pen, widget->area);
    wk_draw_background(widget, box_pen, WK_BOX_FIELD, state);

    wk_pen pen;
    wk_copy_pen(&pen, box_pen, list->scroller.viewport, false);
    int32_t first = pen.clip.height > 0 ? row_at(list, pen.clip.y) : -1;
    for (int32_t row = first; row >= 0 && row < list->count; row++) {
        wk_rect area = row_area(list, row);
        if (area.y >= pen.clip.y + pen.clip.height)
            break;
        uint32_t row_state =
            (state & WK_IS_DISABLED) | (row == list->selected ? WK_IS_SELECTED : 0);
        uint32_t ink = wk_draw_box(widget, &pen, area, WK_BOX_ROW, row_state);
        const char *text = list->text_of ? list->text_of(list, row) : list->items[row];
        wk_draw_label(&pen, wk_theme_of(widget)->font, wk_inset(&area, PADDING, 0), WK_ALIGN_LEFT,
                      text, ink);
    }
}

void wk_add_list(wk_widget *parent, wk_list *list, wk_action *on_select)
{
    static const wk_widget_kind kind = {
        .paint = paint,
        .handle = handle,
        .measure = wk_measure_scroller,
        .arrange = arrange,
        .paint_focus = wk_paint_nothing, /* Its border and its selection show the focus. */
        .set_text = wk_refuse_text,
        .focusable = true,
        .focus_on_press = true,
    };
    wk_add_scroller(parent, &list->scroller, &kind);
    list->scroller.widget.action = on_select;
    list->scroller.line_height += PADDING;
    list->selected = -1;
}
