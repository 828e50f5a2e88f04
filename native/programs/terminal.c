/* A terminal in a window of its own, with the OS's shell in it. */
#include "os.h"
#include "term.h"

enum { COLUMNS = 80, ROWS = 24, SCROLLBACK = 500 };
enum { READS_A_FRAME = 16 }; /* A flood of output must leave time for the keys. */

static wk_remote window;
static wk_term term;
static wk_term_look look;
static void *cells;

static void draw_all(void)
{
    /* The terminal must learn that nothing is left to draw, or it would scroll these pixels. */
    for (wk_rect stale; wk_term_take_stale(&term, look.font, &stale);)
        continue;
    wk_rect area = {0, 0, window.picture.width, window.picture.height};
    wk_pen pen = {&window.picture, area, NULL, 0};
    wk_term_draw(&term, &look, &pen, 0, 0);
    wk_present(&window, area);
}

/* Presents all the rows that have changed at once, so that no frame shows half a scroll. Returns
 * whether there were any. */
static bool draw_changes(void)
{
    int32_t top = INT32_MAX, right = 0, bottom = 0;
    for (wk_rect area; wk_term_update(&term, &look, &window.picture, &area);) {
        if (area.y < top)
            top = area.y;
        if (area.x + area.width > right)
            right = area.x + area.width;
        if (area.y + area.height > bottom)
            bottom = area.y + area.height;
    }
    return bottom > top && wk_present(&window, (wk_rect){0, top, right, bottom - top});
}

/* If there is no memory for the new size, the terminal keeps the one that it has. */
static void fit_to_window(const wk_allocator *allocator)
{
    int32_t columns = wk_term_columns_in(look.font, window.picture.width);
    int32_t rows = wk_term_rows_in(look.font, window.picture.height);
    size_t bytes = wk_term_bytes(columns, rows, SCROLLBACK);
    void *memory = allocator->take(allocator->context, bytes);
    if (!memory)
        return;
    if (cells) {
        wk_term_resize(&term, memory, bytes, columns, rows);
        allocator->give_back(allocator->context, cells);
    } else {
        wk_term_init(&term, memory, bytes, columns, rows, SCROLLBACK);
    }
    cells = memory;
    os_resize_shell(columns, rows);
}

static void handle(const wk_message *event)
{
    char input[WK_TERM_KEY_BYTES];
    size_t size = 0;
    if (event->type == WK_MSG_KEY && event->key.down)
        size = wk_term_key(&term, &wk_us_keymap, wk_key_named(event->texts[0]),
                           (uint8_t)event->key.modifiers, event->texts[1], input);
    if (event->type == WK_MSG_MOUSE && event->mouse.action == WK_ACTION_WHEEL)
        size = wk_term_wheel(&term, event->mouse.notches, input);
    if (size)
        os_write_shell(input, size);
    if (event->type == WK_MSG_FOCUS)
        look.focused = event->set.value;
    if (event->type == WK_MSG_RESIZE)
        fit_to_window(window.connection->allocator);
    if (event->type == WK_MSG_FOCUS || event->type == WK_MSG_RESIZE)
        draw_all();
}

/* False once the shell has left. */
static bool read_output(void)
{
    static char output[4096];
    int32_t size = 0;
    for (int i = 0; i < READS_A_FRAME && (size = os_read_shell(output, sizeof output)) > 0; i++)
        wk_term_write(&term, output, (size_t)size);
    return size >= 0;
}

static void run(wk_connection *connection)
{
    while (!connection->closed && read_output()) {
        wk_message event;
        while (wk_next_event(connection, &event, false)) {
            if (event.type == WK_MSG_CLOSE)
                return;
            handle(&event);
        }
        /* Events may come while a frame is shown, and os_wait would not see those. */
        if (!draw_changes())
            os_wait();
    }
}

void program(wk_connection *connection)
{
    look.font = wk_exported_theme.console_font;
    look.ink = wk_exported_theme.colors.console_text;
    look.paper = wk_exported_theme.colors.console;
    wk_rect area = {24, 40, wk_term_width(look.font, COLUMNS), wk_term_height(look.font, ROWS)};
    if (!wk_open_remote(connection, &window, area, "Terminal") || !os_start_shell())
        return;
    wk_set_remote_cursor(&window, WK_CURSOR_TEXT);
    fit_to_window(connection->allocator);
    if (!cells)
        return;
    draw_all();
    run(connection);
    connection->allocator->give_back(connection->allocator->context, cells);
}
