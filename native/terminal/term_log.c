/* What a console holds: lines of plain text, and the rows that they wrap into.
 *
 * Unlike a terminal, it keeps whole lines, and nothing can change one that is finished. They lie
 * one after another, each ended by a line feed, and the line that is being written comes last. */
#include "term_private.h"

enum { TAB = 8, SLACK = 2 * WK_LOG_HELD }; /* one character can add that much */

static size_t line_length(const wk_log *log, size_t start)
{
    size_t end = start;
    while (log->text[end] != '\n')
        end++;
    return end - start;
}

static int32_t rows_of(const wk_log *log, size_t length)
{
    return length ? (int32_t)((length - 1) / (size_t)log->columns) + 1 : 1;
}

static void rewind_search(wk_log *log)
{
    log->found = log->first;
    log->found_row = 0;
}

void wk_log_forget_line(wk_log *log)
{
    if (!log->lines)
        return;
    size_t length = line_length(log, log->first);
    int32_t rows = rows_of(log, length);
    log->first += length + 1;
    log->lines--;
    log->rows -= rows;
    log->rows_forgotten = wk_min(log->rows_forgotten, INT32_MAX - rows) + rows;
    log->found_row -= rows;
    if (log->found < log->first)
        rewind_search(log);
}

/* ---- Writing ---- */

static void finish_line(wk_log *log)
{
    log->rows += rows_of(log, log->end - log->open);
    log->text[log->end++] = '\n';
    log->open = log->end;
    log->column = 0;
    if (++log->lines > log->max_lines)
        wk_log_forget_line(log);
}

static void put(wk_log *log, uint32_t code)
{
    if (log->column == WK_LOG_LINE)
        finish_line(log);
    size_t at = log->open + (size_t)log->column++;
    log->text[at] = code;
    log->end += at == log->end;
}

static void put_tab(wk_log *log)
{
    do
        put(log, ' ');
    while (log->column % TAB);
}

/* Whether a character is part of a colour code, or another sequence that starts with ESC [. One
 * that turns out to be none is written after all, less its ESC. */
static bool holds_back(wk_log *log, uint32_t code)
{
    uint8_t last = log->held_count ? log->held[log->held_count - 1] : 0;
    bool is_open = log->held_count > 1;
    if (is_open && code >= '@' && code < WK_DEL) {
        log->held_count = 0;
        return true;
    }
    bool goes_on = is_open ? code >= ' ' && code < (last < '0' ? '0' : '@') : last && code == '[';
    if (!goes_on) {
        for (int i = 1; i < log->held_count; i++)
            put(log, log->held[i]);
        log->held_count = 0;
    }
    if (!goes_on && code != WK_ESC)
        return false;
    if (log->held_count < WK_LOG_HELD)
        log->held_count++;
    log->held[log->held_count - 1] = (uint8_t)code;
    return true;
}

size_t wk_log_write(wk_log *log, const uint32_t *codes, size_t count)
{
    size_t done = 0;
    for (; done < count && log->capacity - log->end >= SLACK; done++) {
        uint32_t code = codes[done];
        if (holds_back(log, code))
            continue;
        if (code >= ' ')
            put(log, code);
        else if (code == '\n')
            finish_line(log);
        else if (code == '\r')
            log->column = 0;
        else if (code == '\b')
            log->column = wk_max(log->column - 1, 0);
        else if (code == '\t')
            put_tab(log);
    }
    return done;
}

/* ---- Memory ---- */

size_t wk_log_wanted(const wk_log *log)
{
    return 2 * (log->end - log->first) + 8 * SLACK;
}

bool wk_log_move(wk_log *log, uint32_t *memory, size_t capacity)
{
    size_t size = log->end - log->first;
    if (capacity < size + SLACK)
        return false;
    for (size_t i = 0; i < size; i++)
        memory[i] = log->text[log->first + i];
    log->open -= log->first;
    log->found -= log->first;
    log->first = 0;
    log->end = size;
    log->text = memory;
    log->capacity = capacity;
    return true;
}

/* ---- Rows ---- */

void wk_log_clear(wk_log *log)
{
    log->first = log->open = log->end = 0;
    log->lines = log->rows = log->rows_forgotten = log->column = log->held_count = 0;
    log->columns = log->columns ? log->columns : 80;
    rewind_search(log);
}

void wk_log_wrap(wk_log *log, int32_t columns)
{
    if (wk_max(columns, 1) == log->columns)
        return;
    log->columns = wk_max(columns, 1);
    log->rows = 0;
    for (size_t at = log->first, length; at < log->open; at += length + 1) {
        length = line_length(log, at);
        log->rows += rows_of(log, length);
    }
    rewind_search(log);
}

/* The search starts at the line that was last found, as the next row is mostly near it. */
const uint32_t *wk_log_row(wk_log *log, int32_t row, size_t *length)
{
    *length = 0;
    if (row < 0 || row >= log->rows)
        return log->text;
    while (row < log->found_row) {
        size_t end = --log->found;
        while (log->found > log->first && log->text[log->found - 1] != '\n')
            log->found--;
        log->found_row -= rows_of(log, end - log->found);
    }
    size_t line = line_length(log, log->found);
    while (row >= log->found_row + rows_of(log, line)) {
        log->found_row += rows_of(log, line);
        log->found += line + 1;
        line = line_length(log, log->found);
    }
    size_t skipped = (size_t)(row - log->found_row) * (size_t)log->columns;
    *length = (size_t)wk_min((int32_t)(line - skipped), log->columns);
    return log->text + log->found + skipped;
}
