/* A console as a widget. term_log.c holds its text, and ui_editor.c its command line.
 *
 * Under the rows of the finished lines lies the *tail*: the unfinished line, the prompt, the
 * command line and a space for the caret, which wrap as one. */
#include "term_private.h"
#include "term_ui.h"
#include "ui_private.h"
#include "wk_pen.h"

enum { PADDING = 4 };

/* A line that was entered, for Up and Down to bring back. */
typedef struct wk_entered {
    struct wk_entered *earlier, *later;
    char text[];
} wk_entered;

static wk_widget *widget_of(wk_console *it)
{
    return &it->scroller.widget;
}

static const wk_desktop *desktop_of(const wk_console *it)
{
    return it->scroller.widget.form->desktop;
}

static void show_changes(wk_console *it)
{
    widget_of(it)->form->unarranged = true;
    wk_redraw(widget_of(it));
}

/* ---- Writing ---- */

static bool make_room(wk_console *it)
{
    wk_log *log = &it->log;
    size_t wanted = wk_log_wanted(log);
    uint32_t *old = log->text;
    uint32_t *memory = wanted > log->capacity ? wk_take(desktop_of(it), 4 * wanted) : NULL;
    if (memory) {
        wk_log_move(log, memory, wanted);
        wk_give_back(desktop_of(it), old);
        return true;
    }
    while (log->lines && wk_log_wanted(log) > log->capacity)
        wk_log_forget_line(log);
    return wk_log_move(log, old, log->capacity);
}

void wk_write_console(wk_console *console, const char *text, size_t length)
{
    if (!wk_is_in_form(widget_of(console)))
        return;
    size_t size = length == WK_UNTIL_NUL ? wk_length(text) : length, at = 0;
    for (uint32_t code;
         wk_next_character(&console->parser, (const uint8_t *)text, size, &at, &code);) {
        if (!wk_log_write(&console->log, &code, 1) && make_room(console))
            wk_log_write(&console->log, &code, 1);
    }
    show_changes(console);
}

void wk_clear_console(wk_console *console)
{
    wk_log_clear(&console->log);
    console->follows_end = true;
    show_changes(console);
}

/* ---- The command line ---- */

/* With NULL, it empties the line. */
static void recall(wk_console *it, wk_entered *recalled)
{
    it->recalled = recalled;
    it->editor.anchor = 0;
    it->editor.caret = it->editor.length;
    wk_replace_selection(widget_of(it), &it->editor, recalled ? recalled->text : "");
}

static void submit(wk_console *it)
{
    size_t length = it->editor.length;
    it->line = "";
    if (length) {
        wk_entered *entered = wk_take(desktop_of(it), sizeof *entered + length + 1);
        if (!entered)
            return;
        wk_move_bytes(entered->text, it->editor.text, length + 1);
        entered->earlier = it->latest;
        entered->later = NULL;
        if (it->latest)
            it->latest->later = entered;
        it->latest = entered;
        it->line = entered->text;
    }
    recall(it, NULL);
    wk_write_console(it, it->prompt, WK_UNTIL_NUL);
    wk_write_console(it, it->line, WK_UNTIL_NUL);
    wk_write_console(it, "\n", 1);
    wk_act(widget_of(it)->action, widget_of(it));
}

/* False if the key means nothing in a line. */
static bool edit(wk_console *it, const wk_keyboard *keyboard)
{
    wk_edit edit = wk_editor_key(&it->editor, keyboard);
    wk_finish_edit(widget_of(it), &it->editor, edit, keyboard->text);
    return edit != WK_EDIT_IGNORED;
}

static bool handle_key(wk_console *it, const wk_keyboard *keyboard)
{
    wk_scroller *scroller = &it->scroller;
    if (keyboard->key == WK_KEY_PAGE_UP || keyboard->key == WK_KEY_PAGE_DOWN) {
        int32_t page =
            wk_max(scroller->line_height, scroller->viewport.height - scroller->line_height);
        wk_scroll_to(scroller, 0,
                     scroller->offset[1] + (keyboard->key == WK_KEY_PAGE_UP ? -page : page));
        return true;
    }
    wk_entered *earlier = it->recalled ? it->recalled->earlier : it->latest;
    bool recalls = keyboard->key == WK_KEY_UP || keyboard->key == WK_KEY_DOWN;
    if (!scroller->widget.action || !(wk_is_enter(keyboard) || recalls || edit(it, keyboard)))
        return false;
    it->follows_end = true;
    show_changes(it);
    if (keyboard->key == WK_KEY_UP && earlier)
        recall(it, earlier);
    else if (keyboard->key == WK_KEY_DOWN && it->recalled)
        recall(it, it->recalled->later);
    else if (wk_is_enter(keyboard))
        submit(it);
    return true;
}

static bool handle(wk_widget *widget, const wk_event *event)
{
    if (event->kind == WK_KEY_PRESS)
        return handle_key((wk_console *)widget, event->keyboard);
    return event->kind == WK_MOUSE_DOWN || wk_handle_wheel(widget, event);
}

/* ---- Rows ---- */

/* Lays characters out in rows. Without a pen it only counts them. */
typedef struct typesetter {
    const wk_pen *pen;
    const wk_font *font;
    uint32_t ink;
    bool draws_text; /* else it draws the caret and the selection */
    int32_t columns, column, row, left, x, y;
    size_t size;
    char text[128]; /* of this row, from `x` on, and yet to be drawn */
} typesetter;

static void flush(typesetter *it)
{
    int32_t top = it->y + (it->font->height + it->font->cap_height) / 2 - it->font->ascent;
    if (it->pen && it->draws_text)
        wk_text(it->pen, it->font, it->x, top, it->text, it->size, it->ink);
    if (it->pen)
        it->x += wk_text_width(it->font, it->text, it->size, NULL);
    it->size = 0;
}

static void new_row(typesetter *it)
{
    flush(it);
    it->x = it->left;
    it->y = wk_narrow((int64_t)it->y + it->font->height);
    it->column = 0;
    it->row++;
}

/* `opacity` is that of the ink over the character's cell. */
static void set(typesetter *it, uint32_t code, uint8_t opacity)
{
    if (it->column == it->columns)
        new_row(it);
    if (it->size + 4 > sizeof it->text)
        flush(it);
    if (opacity && it->pen && !it->draws_text) {
        wk_rect cell = {it->x + wk_text_width(it->font, it->text, it->size, NULL), it->y,
                        wk_width_of(it->font, "M"), it->font->height};
        wk_blend_color(it->pen->picture, wk_clip(cell, it->pen->clip), wk_color(it->ink, opacity));
    }
    bool is_control = code >= WK_DEL && code < 0xA0;
    it->size = (size_t)(wk_append_utf8(it->text + it->size, is_control ? ' ' : code) - it->text);
    it->column++;
}

/* With an editor, the text is its line. */
static void set_text(typesetter *it, const char *text, const wk_editor *editor)
{
    enum { CARET = 153, SELECTED = 76 };
    size_t length = wk_length(text);
    for (size_t at = 0; at < length;) {
        bool selected = editor && at >= wk_selection_start(editor) && at < wk_selection_end(editor);
        uint8_t opacity = editor && at == editor->caret ? CARET : selected ? SELECTED : 0;
        set(it, wk_read_utf8((const uint8_t *)text, length, &at), opacity);
    }
    if (editor)
        set(it, ' ', editor->caret == length ? CARET : 0);
}

static void begin(typesetter *it, wk_console *console, const wk_pen *pen, int32_t row)
{
    const wk_widget *widget = widget_of(console);
    const wk_theme *theme = wk_theme_of(widget);
    it->pen = pen;
    it->font = theme->console_font;
    it->ink = wk_is_usable(widget) ? theme->colors.console_text : theme->colors.text_muted;
    it->draws_text = true;
    it->columns = console->log.columns;
    it->column = it->size = 0;
    it->row = row;
    it->x = it->left = widget->area.x + PADDING;
    it->y = wk_narrow(widget->area.y + PADDING + (int64_t)row * it->font->height -
                      console->scroller.offset[1]);
}

static void set_tail(typesetter *it, wk_console *console)
{
    for (size_t at = console->log.open; at < console->log.end; at++)
        set(it, console->log.text[at], 0);
    if (widget_of(console)->action) {
        set_text(it, console->prompt, NULL);
        set_text(it, console->editor.text, &console->editor);
    }
    new_row(it);
}

/* ---- Its look ---- */

/* It follows new text while its end is in view, and else stays on the same text while old lines are
 * forgotten above it. Lines wrap as if the bar were always there, so they do not jump when it
 * comes. */
static void arrange(wk_widget *widget)
{
    wk_console *it = (wk_console *)widget;
    wk_scroller *scroller = &it->scroller;
    int64_t *offset = &scroller->offset[1];
    int32_t room = widget->area.width - wk_look_of(widget)->scroll_bar - 2 * PADDING;
    wk_log_wrap(&it->log, room / wk_max(wk_width_of(wk_theme_of(widget)->console_font, "M"), 1));
    typesetter counting;
    begin(&counting, it, NULL, it->log.rows);
    set_tail(&counting, it);
    int64_t extent = (int64_t)counting.row * scroller->line_height + 2 * PADDING;
    *offset = it->follows_end ? extent
                              : *offset - (int64_t)it->log.rows_forgotten * scroller->line_height;
    it->log.rows_forgotten = 0;
    wk_arrange_scroller(scroller, 0, 0, extent);
}

/* As in Python, it is arranged first, so the step that leaves the end only stops the following. */
static void scrolled(wk_widget *widget, int64_t y)
{
    wk_console *it = (wk_console *)widget;
    wk_lay_out(widget->form);
    it->follows_end =
        y >= wk_nearest_offset(INT32_MAX, it->scroller.extent[1], it->scroller.viewport.height);
}

static void paint(wk_widget *widget, const wk_pen *box_pen)
{
    wk_console *it = (wk_console *)widget;
    wk_fill(box_pen->picture, box_pen->clip, wk_theme_of(widget)->colors.console);
    wk_claim(box_pen, widget->area);
    wk_pen pen;
    wk_copy_pen(&pen, box_pen, it->scroller.viewport, false);
    int64_t above = it->scroller.offset[1] - PADDING;
    int64_t first = above < 0 ? 0 : wk_row_at(above, it->scroller.line_height, it->log.rows);
    typesetter rows;
    begin(&rows, it, &pen, first < 0 ? it->log.rows : (int32_t)first);
    while (rows.row < it->log.rows && rows.y < pen.clip.y + pen.clip.height) {
        size_t length;
        const uint32_t *codes = wk_log_row(&it->log, rows.row, &length);
        for (size_t at = 0; at < length; at++)
            set(&rows, codes[at], 0);
        new_row(&rows);
    }
    begin(&rows, it, &pen, it->log.rows);
    set_tail(&rows, it);
    if (wk_is_focused(widget)) { /* A second pass puts the caret and the selection over the text. */
        begin(&rows, it, &pen, it->log.rows);
        rows.draws_text = false;
        set_tail(&rows, it);
    }
}

static void release(wk_widget *widget)
{
    wk_console *it = (wk_console *)widget;
    wk_give_back(desktop_of(it), it->log.text);
    while (it->latest) {
        wk_entered *entered = it->latest;
        it->latest = entered->earlier;
        wk_give_back(desktop_of(it), entered);
    }
}

void wk_add_console(wk_widget *parent, wk_console *console, int32_t max_lines, wk_action *on_submit)
{
    static const wk_widget_kind kind = {
        .paint = paint,
        .handle = handle,
        .measure = wk_measure_scroller,
        .arrange = arrange,
        .paint_focus = wk_paint_nothing, /* The caret shows the focus. */
        .set_text = wk_refuse_text,
        .release = release,
        .focusable = true,
        .focus_on_press = true,
    };
    wk_add_scroller(parent, &console->scroller, &kind);
    console->scroller.widget.action = on_submit;
    console->scroller.line_height = wk_theme_of(parent)->console_font->height;
    console->scroller.scrolled = scrolled;
    console->prompt = "> ";
    console->editor.text = (char *)"";
    console->log.max_lines = wk_max(max_lines, 1);
    wk_clear_console(console);
}
