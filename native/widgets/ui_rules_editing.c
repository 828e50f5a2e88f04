/* A line of text with a caret and a selection, and what the editing keys do to it. */
#include "ui_rules.h"
#include "wk_pen.h"
#include "wm_private.h"

/* ---- Characters and words ---- */

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

static size_t count_characters(const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += starts_character(text[i]);
    return count;
}

/* The place one character on or back, or the same place at an end of the line. */
static size_t step(const wk_editor *editor, size_t at, bool forward)
{
    if (at == (forward ? editor->length : 0))
        return at;
    do
        at = forward ? at + 1 : at - 1;
    while (at > 0 && at < editor->length && !starts_character(editor->text[at]));
    return at;
}

/* Letters, digits and the underscore. Past Latin-1, all but the usual blocks of signs count. */
static bool guess_is_word(uint32_t code)
{
    static const uint16_t ranges[][2] = {
        {'0', '9'},   {'A', 'Z'},     {'_', '_'},     {'a', 'z'},      {0xAA, 0xAA},
        {0xB2, 0xB3}, {0xB5, 0xB5},   {0xB9, 0xBA},   {0xBC, 0xBE},    {0xC0, 0xD6},
        {0xD8, 0xF6}, {0xF8, 0x2D1},  {0x370, 0x1FFF}, {0x3040, 0xD7FF},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    }
    return false;
}

/* Goes on or back for as long as the characters that it passes are, or are not, part of a word. */
static size_t skip(const wk_editor *editor, size_t at, bool forward, bool words)
{
    for (size_t next; (next = step(editor, at, forward)) != at; at = next) {
        size_t start = forward ? at : next;
        uint32_t code = wk_read_utf8((const uint8_t *)editor->text, editor->length, &start);
        if ((editor->is_word ? editor->is_word(code) : guess_is_word(code)) != words)
            break;
    }
    return at;
}

static size_t next_stop(const wk_editor *editor, bool forward, bool by_word)
{
    if (!by_word)
        return step(editor, editor->caret, forward);
    return skip(editor, skip(editor, editor->caret, forward, false), forward, true);
}

/* ---- The caret and the selection ---- */

size_t wk_selection_start(const wk_editor *editor)
{
    return editor->anchor < editor->caret ? editor->anchor : editor->caret;
}

size_t wk_selection_end(const wk_editor *editor)
{
    return editor->anchor < editor->caret ? editor->caret : editor->anchor;
}

void wk_editor_move(wk_editor *editor, size_t to, bool select)
{
    editor->caret = to < editor->length ? to : editor->length;
    if (!select)
        editor->anchor = editor->caret;
}

void wk_editor_select_word(wk_editor *editor)
{
    size_t start = skip(editor, editor->caret, false, true);
    size_t end = skip(editor, editor->caret, true, true);
    if (start < end) {
        editor->anchor = start;
        editor->caret = end;
    }
}

static wk_edit shortcut(wk_editor *editor, uint16_t letter)
{
    switch (letter) {
    case 'a':
        editor->anchor = 0;
        editor->caret = editor->length;
        return WK_EDIT_MOVED;
    case 'c':
        return WK_EDIT_COPY;
    case 'x':
        return WK_EDIT_CUT;
    case 'v':
        return WK_EDIT_PASTE;
    default:
        return WK_EDIT_IGNORED;
    }
}

wk_edit wk_editor_key(wk_editor *editor, const wk_keyboard *keyboard)
{
    bool shift = keyboard->modifiers & WK_SHIFT, ctrl = keyboard->modifiers & WK_CTRL;
    bool has_selection = editor->anchor != editor->caret;
    uint8_t key = keyboard->key;
    bool forward = key == WK_KEY_RIGHT || key == WK_KEY_END || key == WK_KEY_DELETE;
    if (keyboard->text[0])
        return WK_EDIT_TYPE;
    switch (key) {
    case WK_KEY_LEFT:
    case WK_KEY_RIGHT:
        if (has_selection && !shift && !ctrl)
            wk_editor_move(editor, forward ? wk_selection_end(editor) : wk_selection_start(editor),
                           false);
        else
            wk_editor_move(editor, next_stop(editor, forward, ctrl), shift);
        return WK_EDIT_MOVED;
    case WK_KEY_HOME:
    case WK_KEY_END:
        wk_editor_move(editor, forward ? editor->length : 0, shift);
        return WK_EDIT_MOVED;
    case WK_KEY_BACKSPACE:
    case WK_KEY_DELETE:
        if (!has_selection)
            wk_editor_move(editor, next_stop(editor, forward, ctrl), true);
        return WK_EDIT_ERASE;
    default:
        return ctrl ? shortcut(editor, keyboard->symbol) : WK_EDIT_IGNORED;
    }
}

/* ---- Changing the text ---- */

/* How many bytes of a text are whole characters within both limits. */
static size_t fitting(const char *text, size_t length, size_t bytes, size_t characters)
{
    size_t fits = 0;
    for (size_t end = 1; end <= length && end <= bytes && characters > 0; end++) {
        if (end == length || starts_character(text[end])) {
            fits = end;
            characters--;
        }
    }
    return fits;
}

bool wk_editor_insert(wk_editor *editor, const char *text, size_t length)
{
    char *line = editor->text;
    size_t start = wk_selection_start(editor), end = wk_selection_end(editor);
    size_t after = editor->length - end;
    size_t kept = count_characters(line, start) + count_characters(line + end, after);
    length = fitting(text, length, editor->capacity - start - after, WK_MAX_LINE - kept);

    bool differs = length != end - start;
    for (size_t i = 0; i < length && !differs; i++)
        differs = line[start + i] != text[i];
    wk_move_bytes(line + start + length, line + end, after + 1);
    wk_move_bytes(line + start, text, length);
    editor->length = start + length + after;
    editor->caret = editor->anchor = start + length;
    return differs;
}

void wk_editor_set_text(wk_editor *editor, const char *text, size_t length)
{
    size_t after_caret = count_characters(editor->text + editor->caret,
                                          editor->length - editor->caret);
    editor->anchor = 0;
    editor->caret = editor->length;
    wk_editor_insert(editor, text, length);
    while (after_caret--)
        wk_editor_move(editor, step(editor, editor->caret, false), false);
}

/* ---- A line that is too long for its room ---- */

int32_t wk_editor_shift(const wk_editor *editor, const wk_font *font, int32_t room)
{
    if (editor->scrolled <= 0)
        return 0;
    int32_t width = wk_text_width(font, editor->text, editor->length, NULL);
    return wk_clamp((int64_t)width - room, 0, editor->scrolled);
}

size_t wk_editor_caret_at(const wk_editor *editor, const wk_font *font, int32_t room, int32_t x)
{
    x = wk_narrow((int64_t)x + wk_editor_shift(editor, font, room));
    size_t before = wk_text_fit(font, editor->text, editor->length, x);
    size_t after = step(editor, before, true);
    int64_t to_before = (int64_t)x - wk_text_width(font, editor->text, before, NULL);
    int64_t to_after = (int64_t)wk_text_width(font, editor->text, after, NULL) - x;
    return to_after < to_before ? after : before;
}

void wk_editor_show_caret(wk_editor *editor, const wk_font *font, int32_t room)
{
    int32_t x = wk_text_width(font, editor->text, editor->caret, NULL);
    int32_t least = wk_narrow((int64_t)x - room);
    editor->scrolled = wk_min(wk_max(wk_editor_shift(editor, font, room), least), x);
}
