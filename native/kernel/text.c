/* A line of text: reading UTF-8, finding each character's glyph, and placing it.
 *
 *     (x, y) +---------------------------  -
 *            |   +-----+  <- glyph.top     | ascent
 *            |   | ink |                   |
 *            +---+-----+--+--- baseline    -
 *            |left        |
 *            |-- advance -|  The next glyph starts here.
 *
 * Advances count 64ths of a pixel, and only their sum is rounded, so errors do not add up. */
#include "wk_pen.h"
#include "wk_vector.h"

uint32_t wk_read_utf8(const uint8_t *text, size_t length, size_t *at)
{
    uint32_t first = text[(*at)++];
    if (first < 0x80)
        return first;
    if (first < 0xC2 || first > 0xF4)
        return WK_REPLACEMENT;
    int more = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
    uint32_t least = 2u << 5 * more; /* anything less would have fitted fewer bytes */
    uint32_t code = first & 0x3Fu >> more;
    for (; more > 0; more--) {
        if (*at == length || (text[*at] & 0xC0) != 0x80)
            return WK_REPLACEMENT;
        code = code << 6 | (text[(*at)++] & 0x3F);
    }
    return code < least ? WK_REPLACEMENT : code;
}

/* ---- Finding glyphs ---- */

static uint32_t find(const wk_font *font, uint32_t code)
{
    if (font->psf.bitmaps)
        return wk_find_in_psf(&font->psf, code);
    uint32_t low = 0;
    uint32_t high = font->glyph_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (font->glyphs[middle].code < code)
            low = middle + 1;
        else
            high = middle;
    }
    return low < font->glyph_count && font->glyphs[low].code == code ? low : WK_NO_GLYPH;
}

bool wk_has_glyph(const wk_font *font, uint32_t code)
{
    return find(font, code) != WK_NO_GLYPH;
}

static uint32_t find_or_replace(const wk_font *font, uint32_t code)
{
    uint32_t glyph = find(font, code);
    if (glyph == WK_NO_GLYPH)
        glyph = find(font, WK_REPLACEMENT);
    return glyph == WK_NO_GLYPH ? find(font, '?') : glyph;
}

/* ---- Walking along a line ---- */

typedef struct walk {
    const wk_font *font;
    const uint8_t *text;
    size_t length, at;
    int64_t advance; /* of all the characters so far */
} walk;

WK_HOT void start(walk *w, const wk_font *font, const char *text, size_t length)
{
    if (length == WK_UNTIL_NUL) {
        length = 0;
        while (text[length])
            length++;
    }
    w->font = font;
    w->text = (const uint8_t *)text;
    w->length = length;
    w->at = 0;
    w->advance = 0;
}

/* The pixels walked so far. A half goes to the even pixel, as it does in Python. */
WK_HOT int32_t position(const walk *w)
{
    return wk_clamp((w->advance + 31 + (w->advance >> 6 & 1)) >> 6, 0, INT32_MAX);
}

/* Moves past a character, and returns its glyph or WK_NO_GLYPH. */
WK_HOT uint32_t step(walk *w)
{
    const wk_font *font = w->font;
    /* A baked font mostly starts with all of ASCII, in which a glyph needs no search. */
    uint32_t code = w->text[w->at];
    uint32_t glyph = font->glyph_count ? code - font->glyphs[0].code : 0;
    if (code < 0x80 && glyph < font->glyph_count && font->glyphs[glyph].code == code)
        w->at++;
    else
        glyph = find_or_replace(font, wk_read_utf8(w->text, w->length, &w->at));

    if (font->psf.bitmaps)
        w->advance += font->psf.cell.advance;
    else if (glyph != WK_NO_GLYPH)
        w->advance += font->glyphs[glyph].advance;
    return glyph;
}

int32_t wk_text_width(const wk_font *font, const char *text, size_t length, int32_t *stops)
{
    walk w;
    start(&w, font, text, length);
    for (;;) {
        if (stops)
            *stops++ = position(&w);
        if (w.at == w.length)
            return position(&w);
        step(&w);
    }
}

size_t wk_text_fit(const wk_font *font, const char *text, size_t length, int32_t width)
{
    walk w;
    start(&w, font, text, length);
    while (w.at < w.length) {
        size_t before = w.at;
        step(&w);
        if (position(&w) > width)
            return before;
    }
    return w.length;
}

/* ---- Drawing ---- */

#if WK_LANES > 1
/* Blends a small glyph whose rows are whole vectors. In so few pixels, looking out for clear ones
 * would cost more than the blending does. Going down the columns makes for longer loops, whose ends
 * the processor mistakes less often. It is not inlined, to save stack. */
__attribute__((noinline)) static void blend_small(wk_rows to, const uint8_t *coverage,
                                                  int32_t pitch, int32_t height, uint32_t solid)
{
    wk_vector color = wk_splat(solid);
    WK_PLAIN_LOOP
    for (int32_t x = 0; x < pitch; x += WK_LANES) {
        uint8_t *pixels = to.first + 4 * x;
        const uint8_t *levels = coverage + x;
#pragma GCC unroll 2
        for (int32_t y = 0; y < height; y++) {
            wk_vector factors = mask_factors(WK_AT(mask_word, levels));
            WK_AT(wk_vector, pixels) = over_solid(color, factors, WK_AT(wk_vector, pixels));
            __builtin_prefetch((void *)((uintptr_t)pixels + 64), 1); /* for the next glyphs */
            levels += pitch;
            pixels += to.pitch;
        }
    }
}
#endif

/* (x, y) is the corner of the glyph's ink, and `box` the part of it that is visible. */
WK_INLINE void ink_baked(const wk_ink *ink, const wk_box *box, const uint8_t *coverage,
                         const wk_glyph *glyph, int32_t x, int32_t y)
{
    int32_t pitch = WK_GLYPH_PITCH(glyph->width);
    coverage += glyph->offset + (size_t)(box->top - y) * (size_t)pitch;
#if WK_LANES > 1
    if (pitch <= 16 && pitch % WK_LANES == 0 && x == box->left && x + pitch <= ink->clip.right &&
        ink->picture->format == WK_ARGB && ink->color >= WK_SOLID(0)) {
        wk_rows to = wk_sized_rows_at(ink->picture, x, box->top, 4);
        blend_small(to, coverage, pitch, box->bottom - box->top, ink->color);
        return;
    }
#endif
    wk_ink_box(ink, box, coverage + (box->left - x), pitch);
}

void wk_text(const wk_pen *pen, const wk_font *font, int32_t x, int32_t y, const char *text,
             size_t length, uint32_t color)
{
    /* No glyph reaches further than this from its place, so only sums within it matter. */
    enum { REACH = 1 << 17 };
    wk_ink ink;
    if (y < -REACH || y > REACH || !wk_dip(&ink, pen, color))
        return;
    ink.stencil = NULL;

    walk w;
    start(&w, font, text, length);
    while (w.at < w.length) {
        int32_t left = wk_clamp((int64_t)x + position(&w), -REACH, REACH);
        uint32_t number = step(&w);
        if (number == WK_NO_GLYPH)
            continue;
        const wk_glyph *glyph = font->psf.bitmaps ? &font->psf.cell : &font->glyphs[number];
        left += glyph->left;
        int32_t top = y + glyph->top;
        wk_box box =
            wk_intersect((wk_box){left, top, left + glyph->width, top + glyph->height}, ink.clip);
        if (wk_empty(box))
            continue;
        if (font->psf.bitmaps)
            wk_ink_psf_glyph(&ink, &box, &font->psf, number, left, top);
        else
            ink_baked(&ink, &box, font->coverage, glyph, left, top);
    }
}
