/* Text, from a made-up font that is given to the kernel baked or as a PSF; and from damaged PSFs.
 */
#include "trial.h"

#define LETTERS 8
#define MAX_TEXT 24

/* In order. A font has some of them, and the text may use them all. */
static const uint32_t codes[LETTERS] = {'?', '@', 'A', 'H', 0xE9, 0x20AC, 0xFFFD, 0x1F600};
enum { QUESTION_MARK = 0, REPLACEMENT = 6 };

typedef struct letter {
    bool present;
    wk_glyph glyph;
    wk_surface coverage;
} letter;

static letter letters[LETTERS];

static size_t put_utf8(uint8_t *to, uint32_t code)
{
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--) {
        to[i] = (uint8_t)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    to[0] = (uint8_t)(size == 1 ? code : 0xFF00 >> size | code);
    return size;
}

static size_t put_number(uint8_t *to, uint32_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = (uint8_t)(number >> 8 * i);
    return size;
}

/* A copy that ends at a guard page. */
static uint8_t *exactly(const void *bytes, size_t size)
{
    uint8_t *copy = allocate(size, true);
    for (size_t i = 0; i < size; i++)
        copy[i] = ((const uint8_t *)bytes)[i];
    return copy;
}

static void make_baked(wk_font *font)
{
    static uint8_t coverage[LETTERS * 20 * 12];
    wk_glyph glyphs[LETTERS];
    uint32_t count = 0;
    uint32_t size = 0;
    for (int i = 0; i < LETTERS; i++) {
        letters[i].present = !one_in(4);
        if (!letters[i].present)
            continue;
        wk_glyph glyph = {.code = codes[i], .offset = size};
        glyph.advance = one_in(2) ? 32 * between(0, 24) : between(0, 12 * 64);
        glyph.left = (int16_t)between(-3, 3);
        glyph.top = (int16_t)between(-3, 6);
        glyph.width = (uint16_t)between(0, 20);
        glyph.height = (uint16_t)between(0, 12);
        int32_t pitch = WK_GLYPH_PITCH(glyph.width);
        letters[i].coverage =
            (wk_surface){coverage + size, glyph.width, glyph.height, pitch, WK_MASK};
        for (int32_t at = 0; at < pitch * glyph.height; at++)
            coverage[size++] = at % pitch < glyph.width ? (uint8_t)noise() : 0;
        glyphs[count++] = letters[i].glyph = glyph;
    }
    *font = (wk_font){.glyph_count = count, .coverage = exactly(coverage, size)};
    font->glyphs = (const wk_glyph *)exactly(glyphs, count * sizeof *glyphs);
}

static uint8_t file[512 * 60 + 4096];

/* Writes a PSF into `file`, and returns its size. */
static size_t make_psf(void)
{
    static uint8_t coverage[LETTERS][20][20];
    bool first_version = one_in(2);
    bool has_table = !one_in(4);
    uint32_t width = first_version ? 8 : (uint32_t)between(1, 20);
    uint32_t height = (uint32_t)between(1, 20);
    uint32_t count = first_version ? 256u << below(2) : (uint32_t)between(LETTERS, 300);
    uint32_t pitch = (width + 7) / 8;
    uint32_t header = first_version ? 4 : 32 + below(5);
    if (first_version) {
        put_number(file, 0x0436 | (count / 512 | has_table << between(1, 2)) << 16 | height << 24,
                   4);
    } else {
        uint32_t fields[] = {0x864AB572,     0,      header, has_table, count,
                             pitch * height, height, width};
        for (int i = 0; i < 8; i++)
            put_number(file + 4 * i, fields[i], 4);
    }
    size_t size = header;
    while (size < header + count * pitch * height)
        file[size++] = (uint8_t)noise();

    /* With a table, the letters are the last glyphs, in reverse. */
    for (uint32_t i = 0; i < LETTERS; i++) {
        uint32_t number = has_table ? count - 1 - i : codes[i];
        letters[i].present =
            number < count && !(has_table && one_in(4)) && !(first_version && codes[i] > 0xFFFF);
        letters[i].glyph = (wk_glyph){.advance = 64 * (int32_t)width};
        letters[i].coverage =
            (wk_surface){coverage[i], (int32_t)width, (int32_t)height, 20, WK_MASK};
        if (letters[i].present)
            EACH_PIXEL(&letters[i].coverage, x, y) {
                uint8_t bits = file[header + (number * height + y) * pitch + x / 8];
                coverage[i][y][x] = bits & 0x80 >> x % 8 ? 255 : 0;
            }
    }
    for (uint32_t i = count; has_table && i-- > 0;) {
        size_t mark = first_version ? 2 : 1;
        if (i < LETTERS) {
            /* The sequence holds an A, which must not make this the glyph of A. */
            size += put_number(file + size, 'z', mark);
            if (letters[i].present)
                size += first_version ? put_number(file + size, codes[i], 2)
                                      : put_utf8(file + size, codes[i]);
            size += put_number(file + size, 0xFFFE, mark);
            size += put_number(file + size, 'A', mark);
        }
        size += put_number(file + size, 0xFFFF, mark);
    }
    return size;
}

static int32_t nearest_even(int32_t advance)
{
    bool up = advance % 64 > 32 || (advance % 64 == 32 && advance / 64 % 2);
    return advance / 64 + up;
}

static void check_line(const wk_font *font, const wk_surface *picture, const wk_surface *expected)
{
    /* Each of these is one malformed character: no lead byte, a cut, and too long a form. */
    static const char *const malformed[] = {"\xFF", "\xE2\x82", "\xE0\x81\x81", "\xF0\x80\x81\x81"};
    wk_pen pen = {.picture = picture, .clip = any_rect(picture->width, picture->height)};
    int32_t left = any_coordinate(picture->width / 2);
    int32_t top = any_coordinate(picture->height / 2);
    int32_t room = any_coordinate(60);
    uint32_t color = any_color();

    uint8_t text[4 * MAX_TEXT + 1];
    int32_t stops[MAX_TEXT + 1] = {0};
    size_t length = 0;
    size_t fitting = 0;
    int32_t advance = 0;
    uint32_t count = below(MAX_TEXT);
    for (uint32_t n = 0; n < count; n++) {
        const letter *shown = &letters[REPLACEMENT];
        if (one_in(8)) {
            for (const char *at = malformed[below(4)]; *at; at++)
                text[length++] = (uint8_t)*at;
        } else {
            uint32_t i = below(LETTERS);
            length += put_utf8(text + length, codes[i]);
            CHECK(wk_has_glyph(font, codes[i]) == letters[i].present);
            if (letters[i].present)
                shown = &letters[i];
        }
        if (!shown->present)
            shown = &letters[QUESTION_MARK];
        if (shown->present && inks(picture->format, color))
            EACH_PIXEL(&shown->coverage, u, v) {
                int64_t x = (int64_t)left + stops[n] + shown->glyph.left + u;
                int64_t y = (int64_t)top + shown->glyph.top + v;
                if (inside(pen.clip, x, y) && inside(whole(picture), x, y))
                    ink_pixel(expected, (int32_t)x, (int32_t)y, color, get(&shown->coverage, u, v));
            }
        advance += shown->present || font->psf.bitmaps ? shown->glyph.advance : 0;
        stops[n + 1] = nearest_even(advance);
        if (stops[n + 1] <= room)
            fitting = length;
    }

    bool terminated = one_in(2);
    text[length] = 0;
    const char *given = (const char *)exactly(text, length + terminated);
    length = terminated ? WK_UNTIL_NUL : length;
    wk_text(&pen, font, left, top, given, length, color);
    CHECK(same(picture, expected));
    int32_t found[MAX_TEXT + 1];
    CHECK(wk_text_width(font, given, length, found) == stops[count]);
    for (uint32_t n = 0; n <= count; n++)
        CHECK(found[n] == stops[n]);
    CHECK(wk_text_fit(font, given, length, room) == fitting);
}

/* Whether or not it loads, the font must be safe to use on any bytes. */
static void check_damaged_psf(const wk_surface *picture)
{
    size_t size = make_psf();
    for (uint32_t changes = below(4); changes > 0; changes--) {
        size_t at = one_in(2) ? below(32) : size - 1 - below(32);
        put_number(file + at, (uint32_t)any_coordinate(300), one_in(2) ? 1 : 4);
    }
    if (one_in(2))
        size = one_in(2) ? below((uint32_t)size) : size - below(32);
    wk_font font;
    note(wk_load_psf(&font, exactly(file, size), size));

    uint8_t text[MAX_TEXT];
    for (int i = 0; i < MAX_TEXT; i++)
        text[i] = (uint8_t)below(256);
    const char *given = (const char *)exactly(text, MAX_TEXT);
    wk_pen pen = {.picture = picture, .clip = whole(picture)};
    int32_t x = -wk_text_width(&font, given, below(MAX_TEXT), NULL);
    wk_text(&pen, &font, x, between(-font.height, 0), given, MAX_TEXT, 0xFFFFFFFF);
    EACH_PIXEL(picture, x, y)
        note(get(picture, x, y));
}

void try_text(void)
{
    int32_t width = between(0, 120);
    int32_t height = between(0, 30);
    wk_surface picture = any_surface(one_in(3) ? any_format() : WK_ARGB, width, height);
    wk_surface expected = copy_of(&picture);
    wk_font font;
    if (one_in(2)) {
        make_baked(&font);
    } else {
        size_t size = make_psf();
        CHECK(wk_load_psf(&font, exactly(file, size), size));
    }
    for (int round = 0; round < 10; round++)
        check_line(&font, &picture, &expected);
    for (int round = 0; round < 4; round++)
        check_damaged_psf(&picture);
}
