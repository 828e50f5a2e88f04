/* Finds what has changed in a framebuffer, and keeps the CRC-32 of the screen's RGB bytes up to
 * date. The work grows with the change, not with the screen. */
#ifndef SCANNER_H
#define SCANNER_H

#include <stddef.h>

#include "fake_os.h"

#define SCANNER_BAND 16     /* rows that share one span of damage */
#define SCANNER_BLOCK 48    /* bytes that are compared at a time: whole pixels of any size */
#define SCANNER_POWERS 8192 /* its square is the most pixels that a screen has */

typedef struct scanner_span {
    uint32_t left, right; /* in pixels; empty if `right` is 0 */
} scanner_span;

typedef struct scanner {
    /* Set by the caller. `copy` and `damage` start as zeros. */
    fake_os_mode mode;
    const uint8_t *memory;
    uint8_t *copy;        /* of the memory, as it was at the last scan */
    scanner_span *damage; /* one a band; scans only widen them */
    uint8_t kept_bits;    /* of each of red, green and blue */
    uint32_t page_size, first_page_offset;
    uint32_t crc; /* at first that of a black screen */

    /* The scanner's own. */
    uint32_t byte_table[256];                  /* the usual table of CRC-32 */
    uint32_t block_tables[SCANNER_BLOCK][256]; /* what each byte of a block adds to a CRC */
    uint32_t past_block[4][256];               /* what each byte of a CRC is, a block later */
    uint32_t small_gaps[SCANNER_POWERS], large_gaps[SCANNER_POWERS]; /* factors, by pixels */
} scanner;

void scanner_init(scanner *it);

/* `pages` has an entry of Linux's pagemap for each page of the memory, and only pages that are
 * mapped are read; NULL reads all. */
void scanner_scan(scanner *it, const uint64_t *pages);
/* Reads only some rows, for a system that says what it has changed. */
void scanner_scan_rows(scanner *it, uint32_t top, uint32_t bottom);

#endif
