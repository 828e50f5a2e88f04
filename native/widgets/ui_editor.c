/* What a field and a console share: the memory of the line that is edited, and the clipboard.
 * ui_rules_editing.c has what the keys do to the line.
 *
 * The line is the widget's `text`, and lies in its `memory`. Until the first edit needs that copy,
 * it is the text that the widget was given. */
#include "ui_private.h"

static bool make_room(wk_widget *widget, wk_editor *editor, size_t more)
{
    size_t needed = editor->length + (more < 4 * WK_MAX_LINE ? more : 4 * WK_MAX_LINE);
    if (widget->memory && needed <= editor->capacity)
        return true;
    size_t capacity = needed + needed / 2 + 32;
    char *copy = wk_take(widget->form->desktop, capacity + 1);
    if (!copy)
        return false;
    wk_move_bytes(copy, editor->text, editor->length + 1);
    wk_give_back(widget->form->desktop, widget->memory);
    widget->text = widget->memory = editor->text = copy;
    editor->capacity = capacity;
    return true;
}

/* False if memory was refused. */
bool wk_replace_line(wk_widget *widget, wk_editor *editor, const char *text)
{
    /* The new text may be a part of the old, so we keep that memory until it has been read. */
    char *old = widget->memory;
    size_t length = wk_length(text);
    widget->memory = NULL;
    if (!make_room(widget, editor, length)) {
        widget->memory = old;
        return false;
    }
    wk_editor_set_text(editor, text, length);
    wk_give_back(widget->form->desktop, old);
    return true;
}

/* Returns whether the line has changed. */
bool wk_replace_selection(wk_widget *widget, wk_editor *editor, const char *text)
{
    size_t length = wk_length(text);
    return make_room(widget, editor, length) && wk_editor_insert(editor, text, length);
}

static bool copy_selection(wk_desktop *desktop, const wk_editor *editor)
{
    size_t start = wk_selection_start(editor), length = wk_selection_end(editor) - start;
    return length && wk_set_clipboard(desktop, editor->text + start, length);
}

/* Does what wk_editor_key has left to do, and returns whether the line has changed. */
bool wk_finish_edit(wk_widget *widget, wk_editor *editor, wk_edit edit, const char *typed)
{
    wk_desktop *desktop = widget->form->desktop;
    switch (edit) {
    case WK_EDIT_TYPE:
        return wk_replace_selection(widget, editor, typed);
    case WK_EDIT_ERASE:
        return wk_replace_selection(widget, editor, "");
    case WK_EDIT_COPY:
        copy_selection(desktop, editor);
        return false;
    case WK_EDIT_CUT:
        return copy_selection(desktop, editor) && wk_replace_selection(widget, editor, "");
    case WK_EDIT_PASTE:
        return wk_replace_selection(widget, editor, desktop->clipboard ? desktop->clipboard : "");
    default:
        return false;
    }
}
