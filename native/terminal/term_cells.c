/* The cells, and what can be done to them: writing, erasing, shifting, and wrapping them anew.
 *
 * A flood of text is quick because no cell is ever moved or wiped for it. A line feed turns the
 * ring of rows by one, and empties the new row by setting its `used` to 0. */
#include "term_private.h"

static const wk_cell blank = {' ', 0, 0, 0, 0};

/* ---- Rows ---- */

static void empty(wk_term_row *row)
{
    row->used = row->stale_from = row->stale_to = 0;
    row->wraps = false;
}

/* If an edge runs through a wide character, both of its halves become spaces. */
WK_INLINE void cut_at(wk_term_row *row, int32_t x)
{
    if (x > 0 && x < row->used && !row->cells[x].code) {
        row->cells[x - 1].code = row->cells[x].code = ' ';
        row->cells[x - 1].mark = 0;
        wk_mark_cells(row, x - 1, x + 1);
    }
}

/* Returns some cells of a row, all of which the caller must write. */
static wk_cell *claim(wk_term_row *row, int32_t from, int32_t to)
{
    cut_at(row, from);
    cut_at(row, to);
    for (int32_t x = row->used; x < from; x++)
        wk_set_cell(&row->cells[x], ' ', &blank);
    row->used = (uint16_t)wk_max(row->used, to);
    wk_mark_cells(row, from, to);
    return &row->cells[from];
}

/* What is erased takes the brush's paper, as in xterm. */
static void wipe(wk_cell *cells, int32_t count, uint32_t paper)
{
    for (int32_t x = 0; x < count; x++) {
        wk_set_cell(&cells[x], ' ', &blank);
        cells[x].paper = paper;
    }
}

void wk_term_erase(wk_term *term, int32_t y, int32_t from, int32_t to)
{
    wk_term_row *row = wk_term_row_at(term, y);
    to = wk_min(to, term->columns);
    if (from >= to)
        return;
    if (to == term->columns)
        row->wraps = false;
    if (term->caret.brush.paper || to < row->used) {
        wipe(claim(row, from, to), to - from, term->caret.brush.paper);
    } else if (from < row->used) {
        cut_at(row, from);
        wk_mark_cells(row, from, row->used);
        row->used = (uint16_t)from;
    }
}

void wk_term_erase_rows(wk_term *term, int32_t from, int32_t to)
{
    for (int32_t y = from; y < to; y++)
        wk_term_erase(term, y, 0, term->columns);
}

/* Moves the cells from the caret on to the right, or to the left over it. */
void wk_term_shift_cells(wk_term *term, int32_t right)
{
    wk_term_row *row = wk_term_row_at(term, term->caret.y);
    int32_t x = wk_min(term->caret.x, term->columns - 1);
    int32_t count = wk_min(right < 0 ? -right : right, term->columns - x);
    int32_t staying = term->columns - x - count, used = row->used;
    cut_at(row, x);
    cut_at(row, right > 0 ? x + staying : x + count);
    claim(row, term->columns, term->columns);
    wk_mark_cells(row, x, term->columns);
    wk_cell *cells = &row->cells[x];
    if (right > 0) {
        for (int32_t i = staying - 1; i >= 0; i--)
            wk_set_cell(&cells[i + count], cells[i].code, &cells[i]);
    } else {
        for (int32_t i = 0; i < staying; i++)
            wk_set_cell(&cells[i], cells[i + count].code, &cells[i + count]);
    }
    wipe(right > 0 ? cells : cells + staying, count, term->caret.brush.paper);
    if (!term->caret.brush.paper)
        row->used = (uint16_t)wk_min(right > 0 ? used + count : used, term->columns);
}

static void swap_rows(wk_term_row *a, wk_term_row *b)
{
    wk_cell *cells = a->cells;
    uint16_t used = a->used;
    bool wraps = a->wraps;
    a->cells = b->cells;
    a->used = b->used;
    a->wraps = b->wraps;
    b->cells = cells;
    b->used = used;
    b->wraps = wraps;
}

/* Moves the rows from `top` to the end of the scroll region down, or up. */
void wk_term_shift_rows(wk_term *term, int32_t top, int32_t down)
{
    int32_t bottom = term->bottom;
    int32_t count = wk_min(down < 0 ? -down : down, bottom - top);
    for (int32_t i = 0; i < bottom - top - count; i++) {
        int32_t y = down > 0 ? bottom - 1 - count - i : top + i;
        swap_rows(wk_term_row_at(term, y), wk_term_row_at(term, y + count));
    }
    int32_t uncovered = down > 0 ? top : bottom - count;
    wk_term_erase_rows(term, uncovered, uncovered + count);
    for (int32_t y = top; y < bottom; y++)
        wk_mark_cells(wk_term_row_at(term, y), 0, term->columns);
}

/* The top row of the screen joins the scrollback, whose oldest row may become the last one. */
static void turn(wk_grid *grid, int32_t rows)
{
    grid->top = grid->top + 1 == grid->capacity ? 0 : grid->top + 1;
    grid->kept = wk_min(grid->kept + 1, grid->capacity - rows);
    empty(wk_grid_row(grid, rows - 1));
}

void wk_term_feed(wk_term *term)
{
    wk_caret *caret = &term->caret;
    if (caret->y != term->bottom - 1) {
        caret->y = wk_min(caret->y + 1, term->rows - 1);
    } else if (term->top > 0) {
        wk_term_shift_rows(term, term->top, -1);
    } else {
        wk_grid *grid = &term->grids[term->on_alternate];
        turn(grid, term->rows);
        /* The rows below the scroll region have turned too, so they go back. */
        for (int32_t y = term->rows - 1; y >= term->bottom; y--)
            swap_rows(wk_grid_row(grid, y), wk_grid_row(grid, y - 1));
        if (caret->brush.paper)
            wk_term_erase_rows(term, caret->y, caret->y + 1);
        if (term->scrolled_back) /* The text that is being read stays where it is. */
            term->scrolled_back = wk_min(term->scrolled_back + 1, grid->kept);
        term->scrolled = wk_min(term->scrolled + 1, term->rows);
        /* Pixels can follow a scroll only if they all have the same way to go. */
        term->all_stale |= term->scrolled_back || term->bottom < term->rows || term->rows_moved;
    }
}

/* ---- Writing ---- */

/* Brings the caret to where so many cells fit. */
static void find_room(wk_term *term, int32_t cells)
{
    if (term->caret.x + cells <= term->columns)
        return;
    if (term->no_wrap) {
        term->caret.x = term->columns - cells;
        return;
    }
    wk_term_row_at(term, term->caret.y)->wraps = true;
    term->caret.x = 0;
    wk_term_feed(term);
}

/* Fonts hold the letters of Latin-1 with their accents on, so those become one character. For each
 * of U+00C0 to U+00FF, the two tables have its letter and its accent. Returns 0 if none fits. */
static uint32_t composed(uint32_t letter, uint32_t mark)
{
    static const char letters[] =
        "AAAAAA CEEEEIIII NOOOOO  UUUUY  aaaaaa ceeeeiiii nooooo  uuuuy y";
    static const char accents[] = "@ABCHJ g@ABH@ABH C@ABCH  @ABHA H"; /* U+0300 is @ */
    for (uint32_t i = 0; i < 64 && letter != ' '; i++) {
        if ((uint32_t)letters[i] == letter && 0x300u + (uint32_t)(accents[i % 32] - '@') == mark)
            return 0xC0 + i;
    }
    return 0;
}

static void put_mark(wk_term *term, uint32_t mark)
{
    wk_term_row *row = wk_term_row_at(term, term->caret.y);
    int32_t x = term->caret.x - 1;
    if (x < 0 || x >= row->used || mark < 0x300 || mark > 0xFFFF)
        return;
    wk_cell *cell = &row->cells[row->cells[x].code ? x : x - 1];
    if (cell->mark)
        return;
    uint32_t both = composed(cell->code, mark);
    if (both)
        cell->code = both;
    else
        cell->mark = (uint16_t)mark;
    wk_mark_cells(row, x, x + 1);
}

void wk_term_put(wk_term *term, uint32_t code)
{
    wk_caret *caret = &term->caret;
    int32_t count = wk_cells_of(code);
    if (!count) {
        put_mark(term, code);
        return;
    }
    find_room(term, count);
    if (term->inserts)
        wk_term_shift_cells(term, count);
    wk_cell *cells = claim(wk_term_row_at(term, caret->y), caret->x, caret->x + count);
    for (int32_t i = 0; i < count; i++)
        wk_set_cell(&cells[i], i ? 0 : code, &caret->brush);
    caret->x += count;
    term->last_code = code;
}

/* The same for the printable ASCII at the start of a text, of which there must be some, as far as
 * it fits one row. Returns how much that was. */
size_t wk_term_put_ascii(wk_term *term, const uint8_t *text, size_t size)
{
    wk_caret *caret = &term->caret;
    find_room(term, 1);
    int32_t room = term->columns - caret->x, count = 1;
    if (size < (size_t)room)
        room = (int32_t)size;
    while (count < room && text[count] >= ' ' && text[count] < WK_DEL)
        count++;
    wk_cell *cells = claim(wk_term_row_at(term, caret->y), caret->x, caret->x + count);
    wk_cell brush; /* A copy stays in registers, as no store can alias it. */
    wk_set_cell(&brush, 0, &caret->brush);
    for (int32_t i = 0; i < count; i++)
        wk_set_cell(&cells[i], text[i], &brush);
    caret->x += count;
    term->last_code = text[count - 1];
    return (size_t)count;
}

/* ---- Reading ---- */

int32_t wk_term_first_row(const wk_term *term)
{
    return -term->grids[term->on_alternate].kept;
}

const wk_cell *wk_term_cell(const wk_term *term, int32_t x, int32_t y)
{
    if (y < wk_term_first_row(term) || y >= term->rows)
        return &blank;
    const wk_term_row *row = wk_term_row_at(term, y);
    return x >= 0 && x < row->used ? &row->cells[x] : &blank;
}

size_t wk_term_text(const wk_term *term, int32_t y, char *text)
{
    char *end = text;
    for (int32_t x = 0; x < term->columns; x++) {
        const wk_cell *cell = wk_term_cell(term, x, y);
        if (cell->code)
            end = wk_append_utf8(end, cell->code);
        if (cell->mark)
            end = wk_append_utf8(end, cell->mark);
    }
    while (end > text && end[-1] == ' ')
        end--;
    return (size_t)(end - text);
}

bool wk_term_scroll(wk_term *term, int32_t rows)
{
    int32_t before = term->scrolled_back;
    term->scrolled_back = wk_clamp((int64_t)before + rows, 0, -wk_term_first_row(term));
    term->all_stale |= term->scrolled_back != before;
    return term->scrolled_back != before;
}

/* ---- Starting, and changing size ---- */

/* Resets the modes and the brush. The cells stay, and so does the caret's place. */
void wk_term_reset(wk_term *term)
{
    int32_t x = term->caret.x, y = term->caret.y;
    wk_zero(&term->caret, sizeof(wk_caret));
    wk_zero(&term->saved[term->on_alternate], sizeof(wk_caret));
    term->caret.x = x;
    term->caret.y = y;
    term->top = 0;
    term->bottom = term->rows;
    term->no_wrap = term->inserts = term->application_keys = term->caret_hidden = false;
    term->all_stale = true;
    /* A stop is a bit, so this sets every eighth. */
    wk_fill_bytes(term->tab_stops, 1, sizeof term->tab_stops);
}

size_t wk_term_bytes(int32_t columns, int32_t rows, int32_t history)
{
    bool is_valid = columns >= 2 && columns <= WK_TERM_MAX_SIDE && rows >= 1 &&
                    rows <= WK_TERM_MAX_SIDE && history >= 0 && history <= WK_TERM_MAX_HISTORY;
    return is_valid ? WK_TERM_BYTES((size_t)columns, (size_t)rows, (size_t)history) : 0;
}

/* The rows of both grids come first, and then all their cells. */
static bool lay_out(wk_grid *grids, void *memory, size_t bytes, int32_t columns, int32_t rows,
                    int32_t history)
{
    size_t needed = wk_term_bytes(columns, rows, history);
    if (!memory || !needed || bytes < needed)
        return false;
    wk_term_row *row = (void *)((uint8_t *)memory + -(uintptr_t)memory % 8);
    wk_cell *cells = (void *)(row + 2 * rows + history);
    for (int i = 0; i < 2; i++) {
        grids[i].rows = row;
        grids[i].capacity = i ? rows : rows + history;
        grids[i].top = grids[i].kept = 0;
        for (int32_t y = 0; y < grids[i].capacity; y++, row++, cells += columns) {
            row->cells = cells;
            empty(row);
        }
    }
    return true;
}

bool wk_term_init(wk_term *term, void *memory, size_t bytes, int32_t columns, int32_t rows,
                  int32_t history)
{
    wk_zero(term, sizeof *term);
    if (!lay_out(term->grids, memory, bytes, columns, rows, history))
        return false;
    term->columns = columns;
    term->rows = rows;
    term->history = history;
    wk_term_reset(term);
    return true;
}

/* The place in a new grid at which the old text is being written out. */
typedef struct pouring {
    wk_grid *grid;
    int32_t columns, rows, x, y;
    int32_t caret_x, caret_y; /* where the caret has come to lie; y is -1 until it has */
} pouring;

/* False if the caret would leave the screen, which is where the text is cut off. */
static bool next_row(pouring *to, bool wraps)
{
    if (to->y == to->rows - 1 && to->caret_y == 0)
        return false;
    wk_grid_row(to->grid, to->y)->wraps = wraps;
    to->x = 0;
    if (to->y < to->rows - 1) {
        to->y++;
    } else {
        turn(to->grid, to->rows);
        to->caret_y -= to->caret_y > 0;
    }
    return true;
}

/* Spaces at the end of a line would otherwise wrap into empty rows. */
static int32_t length_of(const wk_term_row *row)
{
    int32_t length = row->used;
    while (!row->wraps && length && row->cells[length - 1].code == ' ' &&
           !row->cells[length - 1].mark)
        length--;
    return length;
}

/* `caret_x` is -1 unless the caret is in this row. */
static bool pour_row(pouring *to, const wk_term_row *row, int32_t caret_x)
{
    int32_t length = wk_max(length_of(row), caret_x);
    for (int32_t x = 0; x <= length; x++) {
        bool is_wide = x + 1 < row->used && !row->cells[x + 1].code;
        if (x < length && to->x + 1 + is_wide > to->columns && !next_row(to, true))
            return false;
        if (x == caret_x) {
            to->caret_x = to->x;
            to->caret_y = to->y;
        }
        if (x < length) {
            const wk_cell *cell = x < row->used ? &row->cells[x] : &blank;
            wk_term_row *into = wk_grid_row(to->grid, to->y);
            wk_set_cell(&into->cells[to->x++], cell->code, cell);
            into->used = (uint16_t)to->x;
        }
    }
    return true;
}

static void rewrap(const wk_term *term, pouring *to, wk_caret *caret)
{
    const wk_grid *old = &term->grids[0];
    int32_t last = term->rows - 1;
    while (last > caret->y && !length_of(wk_grid_row(old, last)))
        last--;
    for (int32_t y = -old->kept; y <= last; y++) {
        const wk_term_row *row = wk_grid_row(old, y);
        if (!pour_row(to, row, y == caret->y ? caret->x : -1) ||
            (y < last && !row->wraps && !next_row(to, false)))
            break;
    }
    caret->x = to->caret_x;
    caret->y = to->caret_y;
}

/* The program on the alternate screen draws it again, so that is only cut to size. */
static void crop(const wk_term *term, wk_grid *to, int32_t columns, int32_t rows)
{
    for (int32_t y = 0; y < wk_min(rows, term->rows); y++) {
        wk_term_row *from = wk_grid_row(&term->grids[1], y), *into = wk_grid_row(to, y);
        cut_at(from, columns);
        into->used = (uint16_t)wk_min(from->used, columns);
        for (int32_t x = 0; x < into->used; x++)
            wk_set_cell(&into->cells[x], from->cells[x].code, &from->cells[x]);
    }
}

bool wk_term_resize(wk_term *term, void *memory, size_t bytes, int32_t columns, int32_t rows)
{
    wk_grid grids[2];
    if (!lay_out(grids, memory, bytes, columns, rows, term->history))
        return false;
    pouring to;
    to.grid = &grids[0];
    to.columns = columns;
    to.rows = rows;
    to.x = to.y = to.caret_x = 0;
    to.caret_y = -1;
    rewrap(term, &to, term->on_alternate ? &term->saved[0] : &term->caret);
    crop(term, &grids[1], columns, rows);
    wk_move_bytes(term->grids, grids, sizeof grids);
    for (int i = 0; i < 3; i++) {
        wk_caret *caret = i < 2 ? &term->saved[i] : &term->caret;
        caret->x = wk_min(caret->x, columns);
        caret->y = wk_min(caret->y, rows - 1);
    }
    term->columns = columns;
    term->rows = term->bottom = rows;
    term->top = term->scrolled_back = 0;
    term->all_stale = true;
    return true;
}
