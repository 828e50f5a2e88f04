/* A desktop on the window manager: a note, two buttons and a console.
 * The scene `portable` is the same desktop in Python, pixel for pixel. */
#include "../wm.h"
#include "run_desktop.h"

static wk_desktop desktop;
static const wk_theme *const theme = &wk_exported_theme;

/* Opens a window with content of a size, so many percent of the way across and down the screen. */
static bool open_window(wk_window *window, int32_t width, int32_t height, int across, int down)
{
    wk_rect area;
    area.width = width + theme->border.left + theme->border.right;
    area.height = height + theme->border.top + theme->border.bottom;
    int32_t spare_width = desktop.work_area.width - area.width;
    int32_t spare_height = desktop.work_area.height - area.height;
    area.x = spare_width > 0 ? spare_width * across / 100 : 0;
    area.y = spare_height > 0 ? spare_height * down / 100 : 0;
    window->min_width = 160;
    window->min_height = 100;
    return wk_open(&desktop, window, area);
}

/* ---- A note, which only paints ---- */

static void paint_note(wk_window *window, const wk_pen *pen)
{
    static const char *const lines[] = {
        "Drag a title bar to move a window.",
        "Drop it at an edge of the screen to snap it.",
        "Drag an edge or a corner to resize it.",
        "Alt+Tab switches windows, and restores them.",
    };
    for (int i = 0; i < 4; i++) {
        wk_rect area = {16, 12 + 26 * i, window->width - 32, 26};
        wk_draw_label(pen, theme->font, area, WK_ALIGN_LEFT, lines[i], theme->colors.text);
    }
}

static wk_window note = {.title = "Welcome", .paint = paint_note};

/* ---- A console, which echoes keys and scrolls with the wheel ---- */

enum { COLUMNS = 52, KEPT_LINES = 200, LINES_A_NOTCH = 3, PADDING = 6 };

static char lines[KEPT_LINES][3 * COLUMNS + 1]; /* a ring; a typed character takes up to 3 bytes */
static int32_t line_count = 1;                  /* since the start, with the one being written */
static int32_t lines_back;                      /* how far the view is scrolled from the end */

static char *line(int32_t number)
{
    return lines[number % KEPT_LINES];
}

static int32_t rows_of(const wk_window *window)
{
    int32_t rows = (window->height - 2 * PADDING) / theme->console_font->height;
    return rows < 1 ? 1 : rows;
}

/* The line in the first row, if the view were scrolled back by so many. */
static int32_t top_line(const wk_window *window, int32_t back)
{
    int32_t oldest = line_count > KEPT_LINES ? line_count - KEPT_LINES : 0;
    int32_t top = line_count - rows_of(window) - back;
    return top < oldest ? oldest : top;
}

static wk_rect rows_area(const wk_window *window, int32_t first, int32_t count)
{
    int32_t step = theme->console_font->height;
    return (wk_rect){PADDING, PADDING + first * step, window->width - 2 * PADDING, count * step};
}

static void paint_console(wk_window *window, const wk_pen *pen)
{
    const wk_font *font = theme->console_font;
    int32_t top = top_line(window, lines_back);
    for (int32_t row = 0; row < rows_of(window) && top + row < line_count; row++) {
        /* Each line is kept inside its row, so that rows can be scrolled as pixels. */
        wk_rect area = rows_area(window, row, 1);
        wk_pen in_row = {pen->picture, wk_clip(area, pen->clip), NULL, 0};
        if (in_row.clip.height == 0)
            continue;
        const char *text = line(top + row);
        area.width = wk_text_width(font, text, WK_UNTIL_NUL, NULL);
        wk_draw_label(&in_row, font, area, WK_ALIGN_LEFT, text, theme->colors.console_text);
        if (top + row == line_count - 1 && desktop.active == window) {
            wk_rect caret = {area.x + area.width, area.y, 2, area.height};
            wk_fill(pen->picture, wk_clip(caret, in_row.clip), theme->colors.console_text);
        }
    }
}

/* Moves the rows that are in view, given the line that was at the top, and repaints the rest. */
static void follow_view(wk_window *window, int32_t old_top)
{
    int32_t dy = (old_top - top_line(window, lines_back)) * theme->console_font->height;
    wk_scroll_window(window, rows_area(window, 0, rows_of(window)), dy);
}

static void repaint_from(wk_window *window, int32_t first)
{
    int32_t row = first - top_line(window, lines_back);
    wk_invalidate(window, rows_area(window, row, line_count - first));
}

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

static void put_byte(char byte)
{
    char *start = line(line_count - 1);
    char *end = start;
    int columns = 0;
    for (; *end; end++)
        columns += starts_character(*end);
    if (byte == '\b') {
        while (end > start && !starts_character(*--end))
            continue;
        *end = 0;
        return;
    }
    if (byte == '\n' || (columns == COLUMNS && starts_character(byte)))
        end = line(line_count++);
    if (byte != '\n')
        *end++ = byte;
    *end = 0;
}

static void write_console(wk_window *window, const char *text)
{
    int32_t old_top = top_line(window, lines_back);
    int32_t first = line_count - 1;
    for (; *text; text++)
        put_byte(*text);
    lines_back = 0;
    follow_view(window, old_top);
    repaint_from(window, first);
}

static void scroll_console(wk_window *window, int32_t notches)
{
    int32_t old_top = top_line(window, lines_back);
    int32_t last_top = top_line(window, 0);
    int32_t back = last_top - old_top - LINES_A_NOTCH * notches;
    lines_back = back < 0 ? 0 : last_top - top_line(window, back);
    follow_view(window, old_top);
}

static bool handle_console(wk_window *window, const wk_event *event)
{
    const wk_keyboard *keyboard = event->keyboard;
    if (event->kind == WK_WHEEL)
        scroll_console(window, event->wheel);
    if (event->kind == WK_ACTIVATED || event->kind == WK_DEACTIVATED)
        repaint_from(window, line_count - 1); /* the caret */
    if (event->kind != WK_KEY_PRESS)
        return false;
    if (keyboard->key == WK_KEY_ENTER || keyboard->key == WK_KEY_PAD_ENTER)
        write_console(window, "\n");
    else if (keyboard->key == WK_KEY_BACKSPACE)
        write_console(window, "\b");
    else if (keyboard->text[0])
        write_console(window, keyboard->text);
    return false;
}

static wk_window console = {
    .title = "Console", .paint = paint_console, .handle = handle_console, .cursor = WK_CURSOR_TEXT};

static void show_console(void)
{
    console.background = theme->colors.console;
    if (console.desktop)
        wk_raise_window(&console);
    else
        open_window(&console, 440, 250, 80, 78);
}

/* ---- Two buttons, which are told apart by their values in the stencil ---- */

enum { GREET = 1, SHOW_CONSOLE };

static wk_rect button_area(const wk_window *window, uint16_t element)
{
    int32_t y = 16 + (element - GREET) * (theme->control_height + theme->gap);
    return (wk_rect){16, y, window->width - 32, theme->control_height};
}

static void paint_buttons(wk_window *window, const wk_pen *pen)
{
    wk_draw_button(pen, &theme->primary_button[wk_state_of(window, GREET)], theme->font,
                   button_area(window, GREET), "Say hello", GREET);
    wk_draw_button(pen, &theme->button[wk_state_of(window, SHOW_CONSOLE)], theme->font,
                   button_area(window, SHOW_CONSOLE), "Show the console", SHOW_CONSOLE);
}

static bool handle_buttons(wk_window *window, const wk_event *event)
{
    /* Only this window can bring the console back, so it steps aside instead of closing. */
    if (event->kind == WK_CLOSE_REQUEST) {
        wk_minimize(window);
        return true;
    }
    if (event->element && event->kind != WK_MOUSE_MOVE)
        wk_invalidate(window, button_area(window, event->element));
    if (event->kind == WK_CLICK && event->button == WK_LEFT) {
        if (event->element == GREET) {
            write_console(&console, "Hello from a button.\n");
            wk_set_title(window, "Hello!");
        }
        if (event->element == SHOW_CONSOLE)
            show_console();
    }
    return false;
}

static wk_window buttons = {.title = "Buttons", .paint = paint_buttons, .handle = handle_buttons};

static void open_windows(void)
{
    open_window(&note, 400, 128, 15, 14);
    open_window(&buttons, 220, 32 + 2 * theme->control_height + theme->gap, 20, 62);
    show_console();
    write_console(&console, "Type here, and turn the wheel to scroll.\n");
}

int main(void)
{
    if (!start_desktop(&desktop))
        return 1;
    open_windows();
    run_desktop(&desktop);
}
