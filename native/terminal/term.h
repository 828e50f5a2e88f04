/* A terminal: a program's output goes in, and cells come out. Keys go in, and a shell's input comes
 * out. It understands what programs send to TERM=xterm-256color.
 *
 * It needs no libc, and the caller hands in its memory. It answers no query, so nothing that is
 * written to it can ever reach the shell as input.
 */
#ifndef TERM_H
#define TERM_H

#include "wm.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WK_TERM_MAX_SIDE 1024      /* columns or rows */
#define WK_TERM_MAX_HISTORY 100000 /* rows of scrollback */
#define WK_TERM_PADDING 4          /* pixels around the cells */

/* ---- The parser (term_parser.c), which cuts bytes into characters and escape sequences. ---- */

typedef enum wk_token {
    WK_NO_TOKEN,
    WK_TOKEN_CHARACTER,
    WK_TOKEN_CONTROL, /* a code below the space */
    WK_TOKEN_ESCAPE,  /* ESC, perhaps an intermediate, and a last byte */
    WK_TOKEN_CSI      /* ESC [, perhaps a prefix, numbers and an intermediate, and a last byte */
} wk_token;

typedef enum wk_parser_state {
    WK_IN_TEXT,
    WK_IN_ESCAPE,
    WK_IN_CSI,
    WK_IN_STRING /* a title or another string, which is skipped */
} wk_parser_state;

#define WK_MAX_NUMBERS 32

/* It starts zeroed. */
typedef struct wk_parser {
    wk_parser_state state;
    uint8_t prefix, intermediate;     /* 0 if there is none */
    uint8_t count;                    /* of the numbers */
    uint16_t numbers[WK_MAX_NUMBERS]; /* 0 where one was left out */
    uint32_t after_colon;             /* a bit for each number that is part of the one before */
    uint32_t partial, least;          /* a character of which some bytes are still to come */
    uint8_t missing;
} wk_parser;

/* Reads a character of UTF-8 from bytes[*at..size), which may be cut anywhere. False if they ran
 * out first. What is malformed becomes U+FFFD. */
bool wk_next_character(wk_parser *parser, const uint8_t *bytes, size_t size, size_t *at,
                       uint32_t *code);
/* Takes a character, and says what it ends. */
wk_token wk_parse(wk_parser *parser, uint32_t code);

/* ---- Cells (term_cells.c, term_commands.c and term_widths.c) ---- */

enum {
    WK_BOLD = 1,
    WK_FAINT = 2,
    WK_ITALIC = 4,
    WK_UNDERLINED = 8,
    WK_REVERSED = 16,
    WK_CONCEALED = 32,
    WK_STRUCK = 64
};

/* A colour is 0 for the usual one, this plus a number below 256, or WK_SOLID(0xRRGGBB). */
#define WK_PALETTE 256

typedef struct wk_cell {
    uint32_t code;  /* the character; 0 in the right half of a wide one */
    uint16_t mark;  /* a combining character on it, or 0 */
    uint16_t style;
    uint32_t ink, paper;
} wk_cell;

typedef struct wk_term_row {
    wk_cell *cells;
    uint16_t used;                 /* the cells from here on are blank, whatever they hold */
    uint16_t stale_from, stale_to; /* the cells that have changed since they were last drawn */
    bool wraps;                    /* its line goes on in the next row */
} wk_term_row;

/* A ring of rows: the scrollback, and then the screen. Scrolling turns the ring. */
typedef struct wk_grid {
    wk_term_row *rows;
    int32_t capacity;
    int32_t top;  /* where in the ring the screen starts */
    int32_t kept; /* rows of scrollback */
} wk_grid;

typedef struct wk_caret {
    int32_t x, y;        /* x is `columns` after the last one was written, until the line wraps */
    wk_cell brush;       /* the style and colours of what is written next */
    bool from_margin;    /* whether rows are counted from the top of the scroll region */
    bool draws_lines[2]; /* for each of the two character sets */
    uint8_t set;
} wk_caret;

typedef struct wk_term {
    /* Yours to read. */
    int32_t columns, rows, history;
    int32_t scrolled_back; /* how many rows of scrollback are in view */
    wk_caret caret;
    bool caret_hidden, on_alternate;

    /* Set this if no tty turns "\n" into "\r\n" for you. */
    bool feed_returns;

    /* The terminal's own. */
    wk_parser parser;
    wk_grid grids[2]; /* the main screen, and the alternate one */
    wk_caret saved[2];
    int32_t top, bottom; /* the scroll region, less its last edge */
    bool no_wrap, inserts, application_keys, all_stale;
    uint32_t last_code;
    uint8_t tab_stops[WK_TERM_MAX_SIDE / 8];

    /* The screen as it was last drawn. */
    int32_t drawn_x, drawn_y;                 /* the caret */
    uint16_t drawn_columns[WK_TERM_MAX_SIDE]; /* of each row; to the right of these, it was blank */
    int32_t scrolled;                         /* by how many rows all the text has moved up since */
    int32_t rows_moved;                       /* how many of them wk_term_update has caught up on */
} wk_term;

/* The memory that a terminal needs, as a constant expression; and as a function, which returns 0
 * for a size that is out of range. The least is 2 columns and 1 row. */
#define WK_TERM_BYTES(columns, rows, history)                                                      \
    (((size_t)2 * (rows) + (history)) * (sizeof(wk_term_row) + sizeof(wk_cell) * (columns)) + 8)
size_t wk_term_bytes(int32_t columns, int32_t rows, int32_t history);

/* `memory` need be neither zeroed nor aligned. False if it is too small, or the size is wrong. */
bool wk_term_init(wk_term *term, void *memory, size_t bytes, int32_t columns, int32_t rows,
                  int32_t history);
/* Moves to other memory, and wraps the main screen's lines anew. The old memory is then free.
 * False, with nothing changed, for the same reasons. */
bool wk_term_resize(wk_term *term, void *memory, size_t bytes, int32_t columns, int32_t rows);
/* Takes a program's output, which may be cut anywhere. */
void wk_term_write(wk_term *term, const void *bytes, size_t size);

/* Rows count from the top of the screen, so those of the scrollback are negative. */
int32_t wk_term_first_row(const wk_term *term);
/* Any place that holds nothing gives a blank. */
const wk_cell *wk_term_cell(const wk_term *term, int32_t x, int32_t y);
/* Writes a row as UTF-8, less the blanks at its end, and returns the size. */
#define WK_TERM_CELL_BYTES 7 /* `text` needs so many for each column */
size_t wk_term_text(const wk_term *term, int32_t y, char *text);
/* Brings so many more rows of scrollback into view, or fewer. False if it was at the end. */
bool wk_term_scroll(wk_term *term, int32_t rows);
/* How many cells a character takes: 0, 1 or 2. */
int32_t wk_cells_of(uint32_t code);

/* ---- Keys (term_keys.c) ---- */

#define WK_TERM_KEY_BYTES 16

/* Writes what a press sends to the shell, and returns the size. `key`, `modifiers` and `text` are
 * those of a wk_keyboard. Shift with Page Up or Page Down scrolls instead, and any key that sends
 * something brings the screen back into view. */
size_t wk_term_key(wk_term *term, const wk_keymap *keymap, uint8_t key, uint8_t modifiers,
                   const char *text, char *bytes);
/* The same for notches of the wheel toward the user. It scrolls; but the alternate screen has no
 * scrollback, so there it sends arrow keys. */
size_t wk_term_wheel(wk_term *term, int32_t notches, char *bytes);

/* ---- Drawing (term_draw.c). In pixels, from the corner of the padding. ---- */

typedef struct wk_term_look {
    const wk_font *font; /* each cell is as wide as its M */
    uint32_t ink, paper; /* the usual colours */
    bool focused;        /* the caret is a block, and else an outline */
} wk_term_look;

/* How many cells fit in so many pixels, within the limits. */
int32_t wk_term_columns_in(const wk_font *font, int32_t width);
int32_t wk_term_rows_in(const wk_font *font, int32_t height);
/* How many pixels so many cells take. */
int32_t wk_term_width(const wk_font *font, int32_t columns);
int32_t wk_term_height(const wk_font *font, int32_t rows);

/* Gives an area that has to be drawn again, and forgets it. Call it until it returns false. Do
 * that too before you draw all of a picture that wk_term_update keeps. */
bool wk_term_take_stale(wk_term *term, const wk_font *font, wk_rect *area);
/* Draws all of the pen's clip, with the terminal's corner at (x, y). */
void wk_term_draw(const wk_term *term, const wk_term_look *look, const wk_pen *pen, int32_t x,
                  int32_t y);
/* Does both, in a picture whose corner is the terminal's and which keeps its pixels between calls.
 * `area` is what has changed. Text that has scrolled is moved, one row in each call, and not drawn
 * again. Call it until it returns false. */
bool wk_term_update(wk_term *term, const wk_term_look *look, const wk_surface *picture,
                    wk_rect *area);

/* ---- A console's text (term_log.c, which needs no other file). ---- */

#define WK_LOG_LINE 4096 /* characters; a longer line goes on as a new one */
#define WK_LOG_HELD 72

/* Zero it, set `max_lines`, and call wk_log_clear. Places count characters in `text`. */
typedef struct wk_log {
    int32_t max_lines; /* the oldest finished lines are forgotten past this */

    /* Yours to read. */
    uint32_t *text;
    size_t first, open, end; /* the finished lines lie before `open`, and the last one after it */
    int32_t columns, rows;   /* that the finished lines wrap into */
    int32_t rows_forgotten;  /* since you last set this to 0 */

    /* The log's own. */
    size_t capacity, found;
    int32_t lines, column, found_row, held_count;
    uint8_t held[WK_LOG_HELD];
} wk_log;

void wk_log_clear(wk_log *log);
/* Follows line feeds, returns, tabs and backspaces, and skips colour codes. Returns how many
 * characters it took. If that is not all, it needs memory: best, for wk_log_wanted characters. */
size_t wk_log_write(wk_log *log, const uint32_t *codes, size_t count);
size_t wk_log_wanted(const wk_log *log);
/* Moves to the start of some memory, which may be its own. False if it is too small. */
bool wk_log_move(wk_log *log, uint32_t *memory, size_t capacity);
void wk_log_forget_line(wk_log *log);
void wk_log_wrap(wk_log *log, int32_t columns);
/* The characters of one of the `rows`. */
const uint32_t *wk_log_row(wk_log *log, int32_t row, size_t *length);

#ifdef __cplusplus
}
#endif

#endif
