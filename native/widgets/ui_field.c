/* A field for one line of text. ui_editor.c holds the line, and edits it. */
#include "ui_private.h"

enum { PADDING = 8 };

static const wk_font *font_of(const wk_field *field)
{
    return wk_theme_of(&field->widget)->font;
}

static int32_t room_of(const wk_field *field)
{
    return field->widget.area.width - 2 * PADDING;
}

/* The x at which the text starts. */
static int32_t left_of(const wk_field *field)
{
    int32_t shift = wk_editor_shift(&field->editor, font_of(field), room_of(field));
    return field->widget.area.x + PADDING - shift;
}

/* From the start of the text to a place in it, in pixels. */
static int32_t width_to(const wk_field *field, size_t place)
{
    return wk_text_width(font_of(field), field->editor.text, place, NULL);
}

static bool set_text(wk_widget *widget, const char *text)
{
    wk_field *field = (wk_field *)widget;
    if (!wk_replace_line(widget, &field->editor, text))
        return false;
    if (wk_is_focused(widget))
        wk_editor_show_caret(&field->editor, font_of(field), room_of(field));
    wk_redraw(widget);
    return true;
}

/* ---- Repainting only what an edit has changed ---- */

/* What was shown before an edit. */
typedef struct shown {
    int32_t left;
    size_t start;  /* of the selection */
    int32_t width; /* of the text */
} shown;

static void note_shown(const wk_field *field, shown *before)
{
    before->left = left_of(field);
    before->start = wk_selection_start(&field->editor);
    before->width = width_to(field, field->editor.length);
}

/* Unless the line has scrolled, or its placeholder comes or goes, all that lies to the left of both
 * the old selection and the new one is as it was. */
static void show_edit(wk_field *field, const shown *before)
{
    wk_editor *editor = &field->editor;
    const wk_rect *area = &field->widget.area;
    wk_editor_show_caret(editor, font_of(field), room_of(field));
    int32_t left = left_of(field), width = width_to(field, editor->length);
    if (left != before->left || width == 0 || before->width == 0) {
        wk_redraw(&field->widget);
        return;
    }
    size_t start = wk_selection_start(editor);
    int32_t overhang = font_of(field)->height / 2; /* of a glyph, past its place */
    int32_t from = width_to(field, start < before->start ? start : before->start) - overhang;
    int32_t to = wk_max(width, before->width) + overhang;
    wk_redraw_part(&field->widget, (wk_rect){left + from, area->y, to - from, area->height});
}

/* ---- Events ---- */

/* Keys that it merely gets for being hovered give it the focus. */
static bool handle_key(wk_field *field, const wk_keyboard *keyboard)
{
    if (wk_is_enter(keyboard) && field->on_submit) {
        field->on_submit(&field->widget);
        return true;
    }
    shown before;
    note_shown(field, &before);
    wk_edit edit = wk_editor_key(&field->editor, keyboard);
    if (edit == WK_EDIT_IGNORED)
        return false;
    bool has_changed = wk_finish_edit(&field->widget, &field->editor, edit, keyboard->text);
    wk_focus(&field->widget);
    show_edit(field, &before);
    if (has_changed)
        wk_act(field->widget.action, &field->widget);
    return true;
}

static void follow_mouse(wk_field *field, const wk_event *event)
{
    wk_editor *editor = &field->editor;
    shown before;
    note_shown(field, &before);
    if (event->kind == WK_DOUBLE_CLICK) {
        wk_editor_select_word(editor);
    } else {
        int32_t x = event->x - field->widget.area.x - PADDING;
        bool selects = event->kind == WK_MOUSE_MOVE || event->keyboard->modifiers & WK_SHIFT;
        wk_editor_move(editor, wk_editor_caret_at(editor, font_of(field), room_of(field), x),
                       selects);
    }
    show_edit(field, &before);
}

static bool handle(wk_widget *widget, const wk_event *event)
{
    wk_field *field = (wk_field *)widget;
    switch (event->kind) {
    case WK_KEY_PRESS:
        return handle_key(field, event->keyboard);
    case WK_MOUSE_DOWN:
    case WK_DOUBLE_CLICK:
        if (event->button == WK_LEFT)
            follow_mouse(field, event);
        return true;
    case WK_MOUSE_MOVE:
        if (wk_has_mouse(widget) && widget->form->desktop->buttons & WK_LEFT)
            follow_mouse(field, event);
        return true;
    default:
        return false;
    }
}

/* ---- Its look ---- */

static void measure(wk_widget *widget)
{
    widget->natural_width = 80;
    widget->natural_height = wk_theme_of(widget)->control_height;
}

static void paint(wk_widget *widget, const wk_pen *box_pen)
{
    const wk_field *field = (wk_field *)widget;
    const wk_editor *editor = &field->editor;
    const wk_colors *colors = &wk_theme_of(widget)->colors;
    const wk_font *font = font_of(field);
    const wk_rect *area = &widget->area;
    uint32_t state = wk_widget_state(widget) & (WK_IS_FOCUSED | WK_IS_DISABLED);
    uint32_t ink = wk_draw_box(widget, box_pen, *area, WK_BOX_FIELD, state);

    wk_pen pen;
    wk_copy_pen(&pen, box_pen, wk_inset(area, PADDING - 1, 2), false);
    if (editor->length == 0 && field->placeholder) {
        wk_draw_label(&pen, font, wk_inset(area, PADDING, 0), WK_ALIGN_LEFT, field->placeholder,
                      colors->text_muted);
    }
    int32_t left = left_of(field), top = area->y + ((area->height - font->height) >> 1);
    if (state & WK_IS_FOCUSED) {
        int32_t caret = left + width_to(field, editor->caret);
        int32_t anchor =
            editor->anchor == editor->caret ? caret : left + width_to(field, editor->anchor);
        wk_rect selection = {wk_min(caret, anchor), top, (int32_t)wk_abs(caret - anchor),
                             font->height};
        wk_fill(pen.picture, wk_clip(selection, pen.clip), colors->selection);
        wk_fill(pen.picture, wk_clip((wk_rect){caret, top, 1, font->height}, pen.clip), ink);
    }
    int32_t baseline = area->y + ((area->height + font->cap_height) >> 1);
    wk_text(&pen, font, left, baseline - font->ascent, editor->text, editor->length, ink);
}

void wk_add_field(wk_widget *parent, wk_field *field, const char *text, wk_action *on_change)
{
    static const wk_widget_kind kind = {
        .paint = paint,
        .handle = handle,
        .measure = measure,
        .paint_focus = wk_paint_nothing, /* Its border always shows the focus. */
        .set_text = set_text,
        .focusable = true,
        .focus_on_press = true,
    };
    wk_add_widget(parent, &field->widget, &kind);
    field->widget.text = field->editor.text = (char *)text;
    field->widget.action = on_change;
    field->widget.cursor = WK_CURSOR_TEXT;
    field->editor.length = field->editor.caret = field->editor.anchor = wk_length(text);
}
