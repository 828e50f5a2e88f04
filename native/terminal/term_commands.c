/* What each control character and escape sequence does. The names in capitals are the VT100's and
 * xterm's. Any other sequence does nothing, and that includes each one that asks for an answer. */
#include "term_private.h"

enum { SHIFT_OUT = 0x0E, SHIFT_IN = 0x0F };

/* ---- The caret ---- */

static void move_to(wk_term *term, int32_t x, int32_t y)
{
    bool confined = term->caret.from_margin;
    term->caret.x = wk_clamp(x, 0, term->columns - 1);
    term->caret.y =
        wk_clamp(y, confined ? term->top : 0, (confined ? term->bottom : term->rows) - 1);
}

static int32_t home_row(const wk_term *term)
{
    return term->caret.from_margin ? term->top : 0;
}

/* The caret stops at an edge of the scroll region, unless it is beyond that already. */
static void move_down(wk_term *term, int32_t x, int32_t rows)
{
    int32_t y = term->caret.y;
    int32_t top = y >= term->top ? term->top : 0;
    int32_t bottom = y < term->bottom ? term->bottom : term->rows;
    move_to(term, x, wk_clamp(y + rows, top, bottom - 1));
}

static void tab(wk_term *term, int32_t count, int32_t step)
{
    int32_t x = term->caret.x;
    while (count && x + step >= 0 && x + step < term->columns) {
        x += step;
        count -= term->tab_stops[x / 8] >> x % 8 & 1;
    }
    move_to(term, x, term->caret.y);
}

static void set_tab_stop(wk_term *term, bool stops)
{
    int32_t x = wk_min(term->caret.x, term->columns - 1);
    uint8_t bit = (uint8_t)(1 << x % 8);
    if (stops)
        term->tab_stops[x / 8] |= bit;
    else
        term->tab_stops[x / 8] &= (uint8_t)~bit;
}

static void line_feed(wk_term *term, bool returns)
{
    term->caret.x = returns ? 0 : wk_min(term->caret.x, term->columns - 1);
    wk_term_feed(term);
}

static void save_caret(wk_term *term)
{
    wk_move_bytes(&term->saved[term->on_alternate], &term->caret, sizeof(wk_caret));
}

static void restore_caret(wk_term *term)
{
    wk_move_bytes(&term->caret, &term->saved[term->on_alternate], sizeof(wk_caret));
}

/* ---- Colours and styles: SGR ---- */

/* Reads `5;N` or `2;R;G;B` after the number at `at`, and returns the place of the last one read.
 * With colons, a colour space may come before the red. */
static int extended_color(const wk_parser *parser, int at, uint32_t *color)
{
    const uint16_t *numbers = &parser->numbers[at + 1];
    int left = parser->count - at - 1;
    if (left >= 2 && numbers[0] == 5) {
        if (numbers[1] < 256)
            *color = WK_PALETTE + numbers[1];
        return at + 2;
    }
    if (left >= 4 && numbers[0] == 2) {
        int space = left >= 5 && parser->after_colon >> (at + 5) & 1;
        *color = WK_RGB(numbers[space + 1], numbers[space + 2], numbers[space + 3]);
        return at + 4 + space;
    }
    return parser->count;
}

/* A number's tens say what it does, and its units with which style or colour:
 *
 *     0          resets all          30, 40     the ink and the paper, from the first 8 colours
 *     1 to 9     set a style         90, 100    the same from the 8 bright ones
 *     22 to 29   clear it            38, 48     any colour follows; 58's, for underlines, is unused
 *                                    39, 49     the usual colour */
static void set_brush(wk_cell *brush, const wk_parser *parser)
{
    static const uint8_t styles[10] = {
        0, WK_BOLD, WK_FAINT, WK_ITALIC, WK_UNDERLINED, 0, 0, WK_REVERSED, WK_CONCEALED, WK_STRUCK};
    for (int at = 0; at < parser->count; at++) {
        if (parser->after_colon >> at & 1) { /* Such as 4:3, a kind of underline; 4:0 is none. */
            if (parser->numbers[at - 1] == 4 && !parser->numbers[at])
                brush->style &= (uint16_t)~WK_UNDERLINED;
            continue;
        }
        uint32_t tens = parser->numbers[at] / 10u, units = parser->numbers[at] % 10u, ignored;
        uint32_t *color = tens == 3 || tens == 9    ? &brush->ink
                          : tens == 4 || tens == 10 ? &brush->paper
                                                    : &ignored;
        if (tens == 0 && units == 0)
            brush->ink = brush->paper = brush->style = 0;
        else if (tens == 0)
            brush->style |= styles[units];
        else if (tens == 2 && units >= 2)
            brush->style &= (uint16_t) ~(units == 2 ? WK_BOLD | WK_FAINT : styles[units]);
        else if (units < 8)
            *color = WK_PALETTE + units + (tens >= 9 ? 8 : 0);
        else if (tens >= 3 && tens <= 5 && units == 8)
            at = extended_color(parser, at, color);
        else if (tens < 5)
            *color = 0;
    }
}

/* ---- Modes ---- */

static void switch_screen(wk_term *term, bool alternate)
{
    if (alternate == term->on_alternate)
        return;
    if (alternate)
        save_caret(term);
    term->on_alternate = alternate;
    term->scrolled_back = 0;
    term->all_stale = true;
    if (alternate)
        wk_term_erase_rows(term, 0, term->rows);
}

static void set_private_mode(wk_term *term, int32_t mode, bool on)
{
    bool was_alternate = term->on_alternate;
    switch (mode) {
    case 1: /* DECCKM */
        term->application_keys = on;
        break;
    case 6: /* DECOM */
        term->caret.from_margin = on;
        move_to(term, 0, 0);
        break;
    case 7: /* DECAWM */
        term->no_wrap = !on;
        break;
    case 25: /* DECTCEM */
        term->caret_hidden = !on;
        break;
    case 47:
    case 1047:
    case 1049:
        switch_screen(term, on);
        if (mode == 1049 && was_alternate && !on)
            restore_caret(term);
        break;
    case 1048:
        if (on)
            save_caret(term);
        else
            restore_caret(term);
        break;
    }
}

static void set_modes(wk_term *term, bool on)
{
    const wk_parser *parser = &term->parser;
    for (int i = 0; i < parser->count; i++) {
        if (parser->prefix == '?')
            set_private_mode(term, parser->numbers[i], on);
        else if (!parser->prefix && parser->numbers[i] == 4) /* IRM */
            term->inserts = on;
        else if (!parser->prefix && parser->numbers[i] == 20) /* LNM */
            term->feed_returns = on;
    }
}

/* ---- Erasing: 0 is from the caret on, 1 is up to it, and 2 is all ---- */

static void erase_in_line(wk_term *term, int32_t part)
{
    int32_t x = term->caret.x;
    if (part <= 2)
        wk_term_erase(term, term->caret.y, part ? 0 : x, part == 1 ? x + 1 : term->columns);
}

static void erase_in_screen(wk_term *term, int32_t part)
{
    erase_in_line(term, part);
    if (part == 0 || part == 2)
        wk_term_erase_rows(term, term->caret.y + 1, term->rows);
    if (part == 1 || part == 2)
        wk_term_erase_rows(term, 0, term->caret.y);
    if (part == 3) {
        wk_term_scroll(term, -term->scrolled_back);
        term->grids[0].kept = 0;
    }
}

/* ---- The commands ---- */

static void shift_rows_at_caret(wk_term *term, int32_t down)
{
    if (term->caret.y >= term->top && term->caret.y < term->bottom) {
        wk_term_shift_rows(term, term->caret.y, down);
        term->caret.x = 0;
    }
}

static void set_scroll_region(wk_term *term, int32_t first, int32_t last)
{
    int32_t bottom = last ? wk_min(last, term->rows) : term->rows;
    if (first < bottom) {
        term->top = first - 1;
        term->bottom = bottom;
        move_to(term, 0, 0);
    }
}

static void run_csi(wk_term *term, uint32_t last)
{
    const wk_parser *parser = &term->parser;
    int32_t first = parser->numbers[0], second = parser->count > 1 ? parser->numbers[1] : 0;
    int32_t count = first ? first : 1;
    int32_t x = term->caret.x, y = term->caret.y;
    if (parser->intermediate == '!' && last == 'p') /* DECSTR */
        wk_term_reset(term);
    if (parser->intermediate || (parser->prefix && last != 'h' && last != 'l'))
        return;
    switch (last) {
    case 'A':           move_down(term, x, -count); break;                             /* CUU */
    case 'B': case 'e': move_down(term, x, count); break;                              /* CUD */
    case 'C': case 'a': move_to(term, x + count, y); break;                            /* CUF */
    case 'D':           move_to(term, wk_min(x, term->columns - 1) - count, y); break; /* CUB */
    case 'E':           move_down(term, 0, count); break;                              /* CNL */
    case 'F':           move_down(term, 0, -count); break;                             /* CPL */
    case 'G': case '`': move_to(term, count - 1, y); break;                            /* CHA */
    case 'H': case 'f': move_to(term, second - 1, home_row(term) + count - 1); break;  /* CUP */
    case 'd':           move_to(term, x, home_row(term) + count - 1); break;           /* VPA */
    case 'I':           tab(term, count, 1); break;                                    /* CHT */
    case 'Z':           tab(term, count, -1); break;                                   /* CBT */
    case 'J':           erase_in_screen(term, first); break;                           /* ED  */
    case 'K':           erase_in_line(term, first); break;                             /* EL  */
    case 'X':           wk_term_erase(term, y, x, x + count); break;                   /* ECH */
    case '@':           wk_term_shift_cells(term, count); break;                       /* ICH */
    case 'P':           wk_term_shift_cells(term, -count); break;                      /* DCH */
    case 'L':           shift_rows_at_caret(term, count); break;                       /* IL  */
    case 'M':           shift_rows_at_caret(term, -count); break;                      /* DL  */
    case 'S':           wk_term_shift_rows(term, term->top, -count); break;            /* SU  */
    case 'T':           wk_term_shift_rows(term, term->top, count); break;             /* SD  */
    case 'h': case 'l': set_modes(term, last == 'h'); break;                           /* SM, RM */
    case 'm':           set_brush(&term->caret.brush, parser); break;                  /* SGR */
    case 'r':           set_scroll_region(term, count, second); break;                 /* DECSTBM */
    case 's':           save_caret(term); break;
    case 'u':           restore_caret(term); break;
    case 'b': /* REP. Programs use it within a row, and more would let a few bytes take long. */
        for (count = wk_min(count, term->columns); count && term->last_code; count--)
            wk_term_put(term, term->last_code);
        break;
    case 'g': /* TBC */
        if (first == 0)
            set_tab_stop(term, false);
        if (first == 3)
            wk_zero(term->tab_stops, sizeof term->tab_stops);
        break;
    }
}

static void run_escape(wk_term *term, uint32_t last)
{
    uint8_t intermediate = term->parser.intermediate;
    if (intermediate == '(' || intermediate == ')') /* SCS */
        term->caret.draws_lines[intermediate == ')'] = last == '0';
    if (intermediate)
        return;
    switch (last) {
    case '7': /* DECSC */
        save_caret(term);
        break;
    case '8': /* DECRC */
        restore_caret(term);
        break;
    case 'D': /* IND */
    case 'E': /* NEL */
        line_feed(term, last == 'E');
        break;
    case 'H': /* HTS */
        set_tab_stop(term, true);
        break;
    case 'M': /* RI */
        if (term->caret.y == term->top)
            wk_term_shift_rows(term, term->top, 1);
        move_down(term, term->caret.x, -1);
        break;
    case 'c': /* RIS */
        switch_screen(term, false);
        wk_term_reset(term);
        wk_term_erase_rows(term, 0, term->rows);
        move_to(term, 0, 0);
        break;
    }
}

static void run_control(wk_term *term, uint32_t code)
{
    switch (code) {
    case '\b':
        move_to(term, wk_min(term->caret.x, term->columns - 1) - 1, term->caret.y);
        break;
    case '\t':
        tab(term, 1, 1);
        break;
    case '\n':
    case '\v':
    case '\f':
        line_feed(term, term->feed_returns);
        break;
    case '\r':
        term->caret.x = 0;
        break;
    case SHIFT_OUT:
    case SHIFT_IN:
        term->caret.set = code == SHIFT_OUT;
        break;
    }
}

/* In the VT100's second character set, the characters from ` to ~ are lines and signs. */
static uint32_t in_current_set(const wk_caret *caret, uint32_t code)
{
    static const uint16_t graphics[] = u"◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";
    bool is_graphic = caret->draws_lines[caret->set] && code >= '`' && code <= '~';
    return is_graphic ? graphics[code - '`'] : code;
}

void wk_term_write(wk_term *term, const void *bytes, size_t size)
{
    const uint8_t *text = bytes;
    wk_parser *parser = &term->parser;
    for (size_t at = 0; at < size;) {
        uint32_t code = text[at];
        if (code >= ' ' && code < WK_DEL && parser->state == WK_IN_TEXT && !parser->missing &&
            !term->inserts && !term->caret.draws_lines[term->caret.set]) {
            at += wk_term_put_ascii(term, text + at, size - at);
            continue;
        }
        if (!wk_next_character(parser, text, size, &at, &code))
            return;
        switch (wk_parse(parser, code)) {
        case WK_TOKEN_CHARACTER:
            wk_term_put(term, in_current_set(&term->caret, code));
            break;
        case WK_TOKEN_CONTROL:
            run_control(term, code);
            break;
        case WK_TOKEN_ESCAPE:
            run_escape(term, code);
            break;
        case WK_TOKEN_CSI:
            run_csi(term, code);
            break;
        case WK_NO_TOKEN:
            break;
        }
    }
}
