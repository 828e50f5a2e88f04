/* The callbacks of tests/data/scenes/consoles.py. */
#include "scene.h"

void on_enter(wk_widget *widget)
{
    wk_console *console = (wk_console *)widget;
    for (int i = 0; i < 3; i++) {
        wk_write_console(console, "\33[1mYou said\t", WK_UNTIL_NUL);
        wk_write_console(console, console->line, WK_UNTIL_NUL);
        wk_write_console(console, "\n", 1);
    }
}

void on_echo(wk_widget *widget)
{
    wk_terminal *terminal = (wk_terminal *)widget;
    for (size_t i = 0; i < terminal->input_size; i++) {
        wk_write_terminal(terminal, &terminal->input[i], 1);
        if (terminal->input[i] == '\r')
            wk_write_terminal(terminal, "\n", 1);
    }
}
