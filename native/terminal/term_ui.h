/* The terminal and the console as widgets for ui.h. Both look and behave as Python's do. */
#ifndef TERM_UI_H
#define TERM_UI_H

#include "term.h"
#include "ui.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A terminal (term_ui_terminal.c) ---- */

typedef struct wk_terminal {
    wk_widget widget;
    wk_action *on_resize; /* tell the shell of `term.columns` and `term.rows` here */

    /* Yours to read. */
    wk_term term;                  /* it has no columns for as long as memory is refused */
    char input[WK_TERM_KEY_BYTES]; /* what `on_input` is to send to the shell */
    size_t input_size;

    /* The widget's own. */
    int32_t asked_columns, asked_rows, history;
} wk_terminal;

/* It asks for the room of so many cells, and then has as many as fit the room that it gets. */
void wk_add_terminal(wk_widget *parent, wk_terminal *terminal, int32_t columns, int32_t rows,
                     int32_t history, wk_action *on_input);
/* Takes the shell's output. It is drawn at the next wk_update, so a flood is drawn only once. */
void wk_write_terminal(wk_terminal *terminal, const void *bytes, size_t size);

/* ---- A console: a log that scrolls, with a command line if it has an action
 * (term_ui_console.c) ---- */

typedef struct wk_console {
    wk_scroller scroller;
    const char *prompt;

    /* Yours to read. */
    const char *line; /* while `on_submit` runs: what was entered */
    wk_log log;

    /* The widget's own. */
    wk_parser parser;
    wk_editor editor;
    struct wk_entered *latest, *recalled;
    bool follows_end;
} wk_console;

void wk_add_console(wk_widget *parent, wk_console *console, int32_t max_lines,
                    wk_action *on_submit);
/* Takes `length` bytes of UTF-8, or WK_UNTIL_NUL. If memory is refused, old lines make room. */
void wk_write_console(wk_console *console, const char *text, size_t length);
void wk_clear_console(wk_console *console);

#ifdef __cplusplus
}
#endif

#endif
