/* Draws the cells, and says which pixels have to be drawn again.
 *
 * A row's papers are all filled before any of its glyphs is drawn. A glyph may therefore reach into
 * the cell beside it, as bold ones do, and so an area that is stale takes in its neighbours. */
#include "term_private.h"

enum { PADDING = WK_TERM_PADDING };

static int32_t cell_width(const wk_font *font)
{
    return wk_clamp(wk_text_width(font, "M", 1, NULL), 1, WK_MAX_SIZE);
}

static int32_t cell_height(const wk_font *font)
{
    return wk_clamp(font->height, 1, WK_MAX_SIZE);
}

int32_t wk_term_columns_in(const wk_font *font, int32_t width)
{
    return wk_clamp((wk_max(width, 0) - 2 * PADDING) / cell_width(font), 2, WK_TERM_MAX_SIDE);
}

int32_t wk_term_rows_in(const wk_font *font, int32_t height)
{
    return wk_clamp((wk_max(height, 0) - 2 * PADDING) / cell_height(font), 1, WK_TERM_MAX_SIDE);
}

int32_t wk_term_width(const wk_font *font, int32_t columns)
{
    return wk_clamp(columns, 0, WK_TERM_MAX_SIDE) * cell_width(font) + 2 * PADDING;
}

int32_t wk_term_height(const wk_font *font, int32_t rows)
{
    return wk_clamp(rows, 0, WK_TERM_MAX_SIDE) * cell_height(font) + 2 * PADDING;
}

/* ---- What is stale ---- */

/* The caret's column, which is that of the left half of a wide character; or -1. */
static int32_t caret_column(const wk_term *term)
{
    if (term->caret_hidden)
        return -1;
    int32_t x = wk_min(term->caret.x, term->columns - 1);
    return wk_term_cell(term, x, term->caret.y)->code ? x : x - 1;
}

static void mark_caret(wk_term *term)
{
    if (term->drawn_x >= 0 && term->drawn_y >= 0 && term->drawn_y < term->rows)
        wk_mark_cells(wk_term_row_at(term, term->drawn_y), term->drawn_x, term->drawn_x + 1);
}

/* A caret that has moved makes two cells stale. */
static void follow_caret(wk_term *term)
{
    if (term->drawn_x == caret_column(term) && term->drawn_y == term->caret.y)
        return;
    mark_caret(term);
    term->drawn_x = caret_column(term);
    term->drawn_y = term->caret.y;
    mark_caret(term);
}

/* Notes that a row is being drawn. It counts as one column at least, so that an empty row does not
 * cut a stale area in two. */
static void note_drawn(wk_term *term, int32_t y)
{
    wk_term_row *row = wk_term_row_at(term, y);
    int32_t least = y == term->caret.y ? wk_min(term->caret.x + 1, term->columns) : 1;
    term->drawn_columns[y] = (uint16_t)wk_max(row->used, least);
    row->stale_to = 0;
}

/* A scroll changes a row as far as its old text went, or the text that takes its place. */
static int32_t scrolled_columns(const wk_term *term, int32_t y)
{
    int32_t from = y + term->scrolled;
    return wk_max(term->drawn_columns[y], from < term->rows ? term->drawn_columns[from] : 0);
}

static void find_area(const wk_term *term, const wk_font *font, const wk_box *cells, wk_rect *area)
{
    int32_t width = cell_width(font), height = cell_height(font);
    area->x = wk_max(PADDING + (cells->left - 1) * width, 0);
    area->width = wk_min(PADDING + (cells->right + 1) * width, wk_term_width(font, term->columns));
    area->width -= area->x;
    area->y = PADDING + (cells->top + term->scrolled_back) * height;
    area->height = (cells->bottom - cells->top) * height;
}

bool wk_term_take_stale(wk_term *term, const wk_font *font, wk_rect *area)
{
    if (term->scrolled) {
        for (int32_t y = 0; y < term->rows; y++)
            wk_mark_cells(wk_term_row_at(term, y), 0, scrolled_columns(term, y));
        term->scrolled = term->rows_moved = 0;
    }
    follow_caret(term);

    /* Stale rows that follow one another make one area. */
    wk_box cells = {term->columns, 0, 0, 0};
    for (int32_t y = 0; y < term->rows; y++) {
        const wk_term_row *row = wk_term_row_at(term, y);
        if (row->stale_to || term->all_stale) {
            cells.top = cells.bottom ? cells.top : y;
            cells.left = wk_min(cells.left, row->stale_from);
            cells.right = wk_max(cells.right, row->stale_to);
            cells.bottom = y + 1;
            note_drawn(term, y);
        } else if (cells.bottom) {
            break;
        }
    }
    if (term->all_stale) {
        cells.left = 0;
        cells.right = term->columns;
        cells.top = -term->scrolled_back;
        cells.bottom = cells.top + term->rows;
        term->all_stale = false;
    }
    find_area(term, font, &cells, area);
    return area->height > 0;
}

/* ---- Colours ---- */

/* The 16 named colours, then a cube of 6 levels a channel, and then 24 greys. */
static uint32_t from_palette(uint32_t number)
{
    static const uint32_t named[16] = {
        0x000000, 0xE5534B, 0x46B860, 0xD4A72C, 0x4C8DF6, 0xC068D8, 0x39B5C2, 0xC9D1D9,
        0x6E7681, 0xFF7B72, 0x6BDD83, 0xF2CC60, 0x79B0FF, 0xDD9AF0, 0x66D9E4, 0xFFFFFF};
    static const uint8_t levels[6] = {0, 95, 135, 175, 215, 255};
    if (number < 16)
        return WK_SOLID(named[number]);
    if (number >= 232)
        return WK_SOLID(0x010101 * (8 + 10 * (number - 232)));
    number -= 16;
    return WK_RGB(levels[number / 36], levels[number / 6 % 6], levels[number % 6]);
}

WK_INLINE uint32_t resolved(uint32_t color, uint32_t usual)
{
    if (!color)
        return WK_SOLID(usual);
    return color >= WK_SOLID(0) ? color : from_palette(color & 255);
}

/* Reversing swaps a cell's ink and paper, and so does the caret. */
WK_INLINE uint32_t ink_of(const wk_cell *cell, const wk_term_look *look, bool in_caret)
{
    bool reversed = cell->style & WK_REVERSED;
    if (reversed == in_caret)
        return resolved(cell->ink, look->ink);
    return resolved(cell->paper, look->paper);
}

WK_INLINE uint32_t paper_of(const wk_cell *cell, const wk_term_look *look, bool in_caret)
{
    return ink_of(cell, look, !in_caret);
}

/* ---- Drawing ---- */

/* A row on its way into the picture. */
typedef struct strip {
    const wk_term_look *look;
    wk_pen pen; /* clipped to the row */
    int32_t x, y, width, height;
} strip;

static void fill(const strip *it, int32_t x, int32_t y, int32_t width, int32_t height,
                 uint32_t color)
{
    wk_fill(it->pen.picture, wk_clip((wk_rect){x, it->y + y, width, height}, it->pen.clip), color);
}

/* The lines of boxes are drawn here, so that they join, and in any font. */
static bool draw_box_lines(const strip *it, int32_t x, uint32_t code, uint32_t ink)
{
    enum { LEFT = 1, RIGHT = 2, UP = 4, DOWN = 8 };
    static const uint16_t by_arms[16] = u" ╴╶─╵┘└┴╷┐┌┬│┤├┼";
    int32_t across = it->width / 2, down = it->height / 2;
    for (int arms = 1; arms < 16; arms++) {
        if (by_arms[arms] != code)
            continue;
        int32_t left = arms & LEFT ? 0 : across, right = arms & RIGHT ? it->width : across + 1;
        int32_t top = arms & UP ? 0 : down, bottom = arms & DOWN ? it->height : down + 1;
        fill(it, x + left, down, right - left, 1, ink);
        fill(it, x + across, top, 1, bottom - top, ink);
        return true;
    }
    return false;
}

static void draw_cell(const strip *it, int32_t x, const wk_cell *cell, bool in_caret)
{
    const wk_font *font = it->look->font;
    uint32_t ink = ink_of(cell, it->look, in_caret);
    if (cell->style & WK_FAINT) /* This is halfway to the paper. */
        ink = WK_SOLID((ink >> 1 & 0x7F7F7F) + (paper_of(cell, it->look, in_caret) >> 1 & 0x7F7F7F));
    if (cell->code > ' ' && !(cell->code >> 8 == 0x25 && draw_box_lines(it, x, cell->code, ink))) {
        char text[4];
        size_t size = (size_t)(wk_append_utf8(text, cell->code) - text);
        wk_text(&it->pen, font, x, it->y, text, size, ink);
        if (cell->style & WK_BOLD)
            wk_text(&it->pen, font, x + 1, it->y, text, size, ink);
    }
    if (cell->style & WK_UNDERLINED)
        fill(it, x, wk_min(font->ascent + 1, it->height - 1), it->width, 1, ink);
    if (cell->style & WK_STRUCK)
        fill(it, x, it->height / 2, it->width, 1, ink);
}

static void draw_row(const wk_term *term, const strip *it, int32_t y)
{
    const wk_term_look *look = it->look;
    const wk_term_row *row = wk_term_row_at(term, y);
    const wk_rect *clip = &it->pen.clip;
    int32_t from = wk_max((clip->x - it->x) / it->width - 2, 0);
    int32_t to = wk_min((clip->x + clip->width - it->x) / it->width + 2, row->used);
    for (int32_t x = from; x < to; x++) {
        const wk_cell *cell = &row->cells[x];
        if (cell->paper || cell->style & WK_REVERSED)
            fill(it, it->x + x * it->width, 0, it->width, it->height, paper_of(cell, look, false));
    }

    int32_t caret = y == term->caret.y ? caret_column(term) : -1;
    if (caret >= 0) {
        const wk_cell *cell = wk_term_cell(term, caret, y);
        int32_t left = it->x + caret * it->width;
        int32_t width = wk_term_cell(term, caret + 1, y)->code ? it->width : 2 * it->width;
        fill(it, left, 0, width, it->height, paper_of(cell, look, true));
        if (!look->focused)
            fill(it, left + 1, 1, width - 2, it->height - 2, paper_of(cell, look, false));
    }

    for (int32_t x = from; x < to; x++) {
        const wk_cell *cell = &row->cells[x];
        if ((cell->code > ' ' || cell->style) && !(cell->style & WK_CONCEALED))
            draw_cell(it, it->x + x * it->width, cell, x == caret && look->focused);
    }
}

void wk_term_draw(const wk_term *term, const wk_term_look *look, const wk_pen *pen, int32_t x,
                  int32_t y)
{
    enum { FARTHEST = 1 << 26 }; /* no cell reaches a picture from further off */
    wk_box clip = wk_part(pen->picture, &pen->clip);
    wk_fill(pen->picture, pen->clip, WK_SOLID(look->paper));
    strip it;
    it.look = look;
    it.width = cell_width(look->font);
    it.height = cell_height(look->font);
    it.x = wk_clamp(x, -FARTHEST, FARTHEST) + PADDING;
    clip.right = wk_min(clip.right, it.x + term->columns * it.width + PADDING);
    wk_set_pen(&it.pen, pen->picture, wk_rect_of(clip));
    if (it.pen.clip.width <= 0)
        return;
    int32_t top = wk_clamp(y, -FARTHEST, FARTHEST) + PADDING;
    for (int32_t row = wk_max((clip.top - top) / it.height, 0); row < term->rows; row++) {
        it.y = top + row * it.height;
        it.pen.clip.y = wk_max(it.y, clip.top);
        it.pen.clip.height = wk_min(it.y + it.height, clip.bottom) - it.pen.clip.y;
        if (it.pen.clip.height <= 0)
            break;
        draw_row(term, &it, row - term->scrolled_back);
    }
}

/* ---- Keeping a picture up to date ---- */

static void draw_area(const wk_term *term, const wk_term_look *look, const wk_surface *picture,
                      const wk_rect *area)
{
    wk_pen pen;
    wk_set_pen(&pen, picture, *area);
    wk_term_draw(term, look, &pen, 0, 0);
}

/* Brings the next row up to date after a scroll. Lines are mostly short, so going row by row moves
 * far fewer pixels than one rectangle around them all would. */
static void move_next_row(wk_term *term, const wk_term_look *look, const wk_surface *picture,
                          wk_rect *area)
{
    int32_t y = term->rows_moved++;
    if (y == 0) {
        term->drawn_y -= term->scrolled; /* The old caret's pixels move with the text. */
        follow_caret(term);
    }
    wk_term_row *row = wk_term_row_at(term, y);
    int32_t columns = scrolled_columns(term, y);
    if (y + term->scrolled < term->rows) {
        /* The picture may be its own source, since the two rows share no pixel. */
        find_area(term, look->font, &(wk_box){0, y, columns, y + 1}, area);
        wk_copy(picture, *area, picture, 0, -term->scrolled * cell_height(look->font));
    } else {
        wk_mark_cells(row, 0, columns); /* This row is new on the screen. */
    }
    if (row->stale_to) {
        find_area(term, look->font, &(wk_box){row->stale_from, y, row->stale_to, y + 1}, area);
        draw_area(term, look, picture, area);
    }
    find_area(term, look->font, &(wk_box){0, y, wk_max(columns, row->stale_to), y + 1}, area);
    note_drawn(term, y);
    if (term->rows_moved == term->rows)
        term->scrolled = term->rows_moved = 0;
}

bool wk_term_update(wk_term *term, const wk_term_look *look, const wk_surface *picture,
                    wk_rect *area)
{
    bool holds_all_rows = picture->height >= wk_term_height(look->font, term->rows) - PADDING;
    if (term->scrolled && !term->all_stale && holds_all_rows && picture->format == WK_ARGB) {
        move_next_row(term, look, picture, area);
        return true;
    }
    if (!wk_term_take_stale(term, look->font, area))
        return false;
    draw_area(term, look, picture, area);
    return true;
}
