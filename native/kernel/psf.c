/* PSF, the format of Linux's console fonts. A file is used where it lies, and may be damaged.
 *
 * After a header come the glyphs, all of one size: a bit for each pixel, the leftmost in the top
 * bit, and each row padded to whole bytes. A Unicode table may follow. For each glyph in turn it
 * lists the characters that it shows, then any sequences of characters, and then an end mark.
 *
 *                       version 1     version 2
 *     a character       16 bits       UTF-8
 *     start a sequence  FFFE          FE
 *     end a glyph       FFFF          FF                                                        */
#include "wk_pen.h"

enum { PSF1_MAGIC = 0x0436, PSF1_HEADER = 4, PSF1_HAS_512 = 1, PSF1_HAS_TABLE = 2 | 4 };
enum { PSF2_HEADER = 32, PSF2_HAS_TABLE = 1 };
#define PSF2_MAGIC 0x864AB572
enum { START_SEQUENCE = 0xFFFE, END_GLYPH = 0xFFFF };

#define MAX_SIDE 1024
#define MAX_GLYPHS 65535 /* numbers fit `ascii`, with one to spare for "none" */
#define ROWS 16          /* of a glyph are turned into coverage at a time */

/* Both versions' marks come out as those of version 1. */
static uint32_t read_entry(const wk_psf *psf, size_t *at)
{
    if (psf->version == 1) {
        *at += 2;
        return WK_AT(uint16_t, psf->table + *at - 2);
    }
    if (psf->table[*at] >= 0xFE)
        return 0xFF00 | psf->table[(*at)++];
    return wk_read_utf8(psf->table, psf->table_bytes, at);
}

static uint32_t search(const wk_psf *psf, uint32_t code)
{
    if (!psf->table)
        return code < psf->count ? code : WK_NO_GLYPH;
    uint32_t glyph = 0;
    bool in_sequences = false;
    for (size_t at = 0; at < psf->table_bytes && glyph < psf->count;) {
        uint32_t entry = read_entry(psf, &at);
        if (entry == END_GLYPH) {
            glyph++;
            in_sequences = false;
        } else if (entry == START_SEQUENCE) {
            in_sequences = true;
        } else if (entry == code && !in_sequences) {
            return glyph;
        }
    }
    return WK_NO_GLYPH;
}

uint32_t wk_find_in_psf(const wk_psf *psf, uint32_t code)
{
    if (code >= 128)
        return search(psf, code);
    return psf->ascii[code] == MAX_GLYPHS ? WK_NO_GLYPH : psf->ascii[code];
}

WK_INLINE uint32_t row_bytes(uint32_t width)
{
    return (width + 7) / 8;
}

/* A PSF does not say where its baseline is, but the letter H stands on it. */
static void measure_capital(wk_font *font)
{
    const wk_psf *psf = &font->psf;
    uint32_t glyph = wk_find_in_psf(psf, 'H');
    uint32_t pitch = row_bytes(psf->cell.width);
    int32_t top = font->height;
    font->ascent = font->height;
    for (uint32_t at = 0; glyph != WK_NO_GLYPH && at < pitch * psf->cell.height; at++) {
        if (psf->bitmaps[(size_t)glyph * psf->glyph_bytes + at]) {
            top = wk_min(top, (int32_t)(at / pitch));
            font->ascent = (int32_t)(at / pitch) + 1;
        }
    }
    font->cap_height = top < font->height ? font->ascent - top : font->height;
}

bool wk_load_psf(wk_font *font, const void *file, size_t size)
{
    /* Until the file has been checked, this is a font without glyphs. */
    wk_fill_rows((wk_rows){(uint8_t *)font, 0}, WK_MASK, sizeof *font, 1, 0);
    wk_psf *psf = &font->psf;
    const uint8_t *bytes = file;
    uint32_t header, width, height;
    bool has_table;
    if (size >= PSF1_HEADER && WK_AT(uint16_t, bytes) == PSF1_MAGIC) {
        psf->version = 1;
        header = PSF1_HEADER;
        has_table = bytes[2] & PSF1_HAS_TABLE;
        psf->count = bytes[2] & PSF1_HAS_512 ? 512 : 256;
        psf->glyph_bytes = height = bytes[3];
        width = 8;
    } else if (size >= PSF2_HEADER && WK_AT(uint32_t, bytes) == PSF2_MAGIC) {
        psf->version = 2;
        header = WK_AT(uint32_t, bytes + 8);
        has_table = bytes[12] & PSF2_HAS_TABLE;
        psf->count = WK_AT(uint32_t, bytes + 16);
        psf->glyph_bytes = WK_AT(uint32_t, bytes + 20);
        height = WK_AT(uint32_t, bytes + 24);
        width = WK_AT(uint32_t, bytes + 28);
    } else {
        return false;
    }
    uint64_t end = header + (uint64_t)psf->count * psf->glyph_bytes;
    if (width < 1 || width > MAX_SIDE || height < 1 || height > MAX_SIDE || psf->count < 1 ||
        psf->count > MAX_GLYPHS || psf->glyph_bytes < row_bytes(width) * height || end > size)
        return false;

    if (has_table && size - end < psf->count)
        return false; /* It has no room for each glyph's end mark. */

    psf->bitmaps = bytes + header;
    psf->cell.width = (uint16_t)width;
    psf->cell.height = (uint16_t)height;
    psf->cell.advance = 64 * (int32_t)width;
    if (has_table) {
        psf->table = bytes + end;
        psf->table_bytes = size - (size_t)end;
        if (psf->version == 1)
            psf->table_bytes -= psf->table_bytes % 2;
    }
    for (uint32_t code = 0; code < 128; code++)
        psf->ascii[code] = (uint16_t)search(psf, code);
    font->height = (int32_t)height;
    measure_capital(font);
    return true;
}

/* Four bits as four bytes of coverage, the top bit first. The multiplication puts copies of the
 * bits 9 places apart, so that each byte has another of them in the same place. */
WK_INLINE uint32_t spread(uint32_t bits)
{
    return ((bits & 15) * 0x08040201 >> 3 & 0x01010101) * 255;
}

void wk_ink_psf_glyph(const wk_ink *ink, const wk_box *box, const wk_psf *psf, uint32_t glyph,
                      int32_t x, int32_t y)
{
    const uint8_t *bitmap = psf->bitmaps + (size_t)glyph * psf->glyph_bytes;
    int32_t pitch = (int32_t)row_bytes(psf->cell.width);
    uint32_t coverage[ROWS][2];
    wk_box part;
    for (part.top = box->top; part.top < box->bottom; part.top = part.bottom) {
        part.bottom = wk_min(part.top + ROWS, box->bottom);
        /* Each part is a column of the bitmap's bytes. */
        for (part.left = box->left; part.left < box->right; part.left = part.right) {
            int32_t skipped = (part.left - x) % 8;
            part.right = wk_min(part.left - skipped + 8, box->right);
            WK_PLAIN_LOOP
            for (int32_t row = 0; row < part.bottom - part.top; row++) {
                uint32_t bits = bitmap[(part.top - y + row) * pitch + (part.left - x) / 8];
                coverage[row][0] = spread(bits >> 4);
                coverage[row][1] = spread(bits);
            }
            wk_ink_box(ink, &part, (uint8_t *)coverage + skipped, 8);
        }
    }
}
