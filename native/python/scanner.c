/* A CRC is linear: if a picture changes, its CRC changes by the CRC of the difference (old XOR
 * new). The difference is nearly all zeros, and a run of zeros only multiplies a CRC by a constant.
 * So a scan reads the blocks that changed, and jumps over each gap with one multiplication.
 *
 * Turning a pixel of any format into RGB only moves bits, which is linear too. So tables take the
 * framebuffer's own bytes straight to the CRC, and no pixel is ever converted. */
#include "scanner.h"

#include <string.h>

#define POLYNOMIAL 0xEDB88320u
#define ONE 0x80000000u /* CRC-32 writes polynomials from the top bit down */

enum { BLOCK = SCANNER_BLOCK };

/* The CRC of the difference, from the first pixel up to `end`. */
typedef struct difference {
    uint32_t crc;
    size_t end;
} difference;

static size_t pixel_size(const scanner *it)
{
    return it->mode.depth == 32 ? 4 : it->mode.depth == 24 ? 3 : 2;
}

static uint32_t times_x(uint32_t value) { return value >> 1 ^ (-(value & 1) & POLYNOMIAL); }

/* Multiplies two polynomials, four bits at a time, and reduces the product a byte at a time. */
static uint32_t multiply(const scanner *it, uint32_t a, uint32_t b)
{
    uint64_t multiples[16] = {0, (uint64_t)b << 1};
    for (int i = 2; i < 16; i += 2) {
        multiples[i] = multiples[i / 2] << 1;
        multiples[i + 1] = multiples[i] ^ multiples[1];
    }
    uint64_t product = 0;
    for (int shift = 0; shift < 32; shift += 4) product ^= multiples[a >> shift & 15] << shift;
    for (int i = 0; i < 4; i++) product = product >> 8 ^ it->byte_table[product & 0xFF];
    return (uint32_t)product;
}

/* The CRC as it would be after so many more black pixels. */
static uint32_t skip_pixels(const scanner *it, uint32_t crc, size_t count)
{
    crc = multiply(it, crc, it->small_gaps[count % SCANNER_POWERS]);
    return count < SCANNER_POWERS ? crc : multiply(it, crc, it->large_gaps[count / SCANNER_POWERS]);
}

/* ---- Making the tables ---- */

static uint32_t add_channel(const scanner *it, uint32_t crc, uint32_t pixel,
                            fake_os_channel channel)
{
    /* Repeating a channel's top bits keeps white white. */
    uint32_t level = pixel >> channel.shift & ((1u << channel.bits) - 1);
    uint32_t wide = level << (8 - channel.bits) | level >> (2 * channel.bits - 8);
    return crc >> 8 ^ it->byte_table[(crc ^ (wide & it->kept_bits)) & 0xFF];
}

static uint32_t add_pixel(const scanner *it, uint32_t crc, uint32_t pixel)
{
    crc = add_channel(it, crc, pixel, it->mode.red);
    crc = add_channel(it, crc, pixel, it->mode.green);
    return add_channel(it, crc, pixel, it->mode.blue);
}

void scanner_init(scanner *it)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = times_x(crc);
        it->byte_table[byte] = crc;
    }

    uint32_t power = ONE;
    for (int i = 0; i < SCANNER_POWERS; i++) {
        it->small_gaps[i] = power;
        power = add_pixel(it, power, 0);
    }
    it->large_gaps[0] = ONE;
    for (int i = 1; i < SCANNER_POWERS; i++)
        it->large_gaps[i] = multiply(it, it->large_gaps[i - 1], power);

    size_t size = pixel_size(it), pixels = BLOCK / size;
    for (uint32_t byte = 0; byte < 256; byte++) {
        for (size_t at = 0; at < BLOCK; at++) {
            uint32_t alone = add_pixel(it, 0, byte << 8 * (at % size));
            it->block_tables[at][byte] = skip_pixels(it, alone, (BLOCK - 1 - at) / size);
        }
        for (int at = 0; at < 4; at++)
            it->past_block[at][byte] = skip_pixels(it, byte << 8 * at, pixels);
    }
}

/* ---- Scanning ---- */

/* Brings a block of the copy up to date, and gives the bits that changed. False if none did. */
static inline bool take_block(uint8_t *copy, const uint8_t *now, uint64_t *changes)
{
    uint64_t any = 0;
#pragma GCC unroll 6
    for (int i = 0; i < BLOCK / 8; i++) {
        uint64_t old_word, new_word;
        memcpy(&old_word, copy + 8 * i, 8);
        memcpy(&new_word, now + 8 * i, 8);
        changes[i] = old_word ^ new_word;
        any |= changes[i];
    }
    if (any) memcpy(copy, now, BLOCK);
    return any;
}

/* The same for the rest of a row, which counts as the end of a block. */
static bool take_rest(uint8_t *copy, const uint8_t *now, size_t count, uint64_t *changes)
{
    if (memcmp(copy, now, count) == 0) return false;
    uint8_t *bytes = memset(changes, 0, BLOCK);
    for (size_t i = 0; i < count; i++) bytes[BLOCK - count + i] = copy[i] ^ now[i];
    memcpy(copy, now, count);
    return true;
}

static uint32_t crc_of_block(const scanner *it, const uint64_t *changes)
{
    uint32_t crc = 0;
    for (int word = 0; word < BLOCK / 8; word++) {
        if (!changes[word]) continue;
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            crc ^= it->block_tables[8 * word + i][changes[word] >> 8 * i & 0xFF];
    }
    return crc;
}

static uint32_t skip_block(const scanner *it, uint32_t crc)
{
    return it->past_block[0][crc & 0xFF] ^ it->past_block[1][crc >> 8 & 0xFF] ^
           it->past_block[2][crc >> 16 & 0xFF] ^ it->past_block[3][crc >> 24];
}

static void scan_row(scanner *it, difference *so_far, size_t y)
{
    size_t size = pixel_size(it), width = it->mode.width, step = BLOCK / size;
    const uint8_t *row = it->memory + y * it->mode.pitch;
    uint8_t *copy = it->copy + y * it->mode.pitch;
    if (memcmp(row, copy, width * size) == 0) return;

    scanner_span span = it->damage[y / SCANNER_BAND];
    uint32_t crc = so_far->crc;
    size_t end = so_far->end;
    for (size_t x = 0; x < width; x += step, row += BLOCK, copy += BLOCK) {
        uint64_t changes[BLOCK / 8];
        size_t right = x + step;
        if (right <= width) {
            if (!take_block(copy, row, changes)) continue;
        } else {
            right = width;
            if (!take_rest(copy, row, (width - x) * size, changes)) continue;
        }
        size_t gap = y * width + right - end;
        crc = gap == step ? skip_block(it, crc) : skip_pixels(it, crc, gap);
        crc ^= crc_of_block(it, changes);
        end += gap;
        if (span.right == 0 || x < span.left) span.left = x;
        if (right > span.right) span.right = right;
    }
    it->damage[y / SCANNER_BAND] = span;
    *so_far = (difference){crc, end};
}

static void add_to_crc(scanner *it, difference found)
{
    size_t pixels = (size_t)it->mode.width * it->mode.height;
    if (found.crc) it->crc ^= skip_pixels(it, found.crc, pixels - found.end);
}

/* The top two bits say that a page is in memory, or is being moved. */
static bool is_mapped(uint64_t page) { return page >> 62; }

void scanner_scan(scanner *it, const uint64_t *pages)
{
    difference so_far = {0};
    size_t pitch = it->mode.pitch, height = it->mode.height, y = 0;
    /* Each page in turn, with the rows that begin before its end. */
    for (size_t page = 0; y < height; page++) {
        size_t start = page * it->page_size, end = start + it->page_size;
        if (start >= it->first_page_offset + pitch * height) break;
        if (pages && !is_mapped(pages[page])) continue;
        if (start > it->first_page_offset && y < (start - it->first_page_offset) / pitch)
            y = (start - it->first_page_offset) / pitch;
        for (; y < height && it->first_page_offset + y * pitch < end; y++) scan_row(it, &so_far, y);
    }
    add_to_crc(it, so_far);
}

void scanner_scan_rows(scanner *it, uint32_t top, uint32_t bottom)
{
    difference so_far = {0};
    for (size_t y = top; y < bottom && y < it->mode.height; y++) scan_row(it, &so_far, y);
    add_to_crc(it, so_far);
}
