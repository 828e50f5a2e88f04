/* The memory that the plug-in shares with wsbe, which looks at it only while the machine stands
 * still. native/build.py makes these definitions known to Python. */
#ifndef TALLY_H
#define TALLY_H

#include <stdbool.h>
#include <stdint.h>

#define TALLY_SITES 1048576
#define TALLY_PIXELS 16777216
#define TALLY_HANDLERS 256
#define TALLY_WORDS 4096

/* The first sites stand for no instruction. One is the root of all code whose callers are not
 * known, and the other calls every interrupt handler. */
#define TALLY_ROOT 0
#define TALLY_INTERRUPT 1

/* A site is an instruction, as reached by one chain of calls. Its parent stands for the entry to
 * its function, and the parent of that is the call. */
typedef struct tally_site {
    uint64_t address;
    uint32_t parent, depth;
    int64_t instructions, bytes_written, bytes_read;
    int64_t pixels_flickered; /* those that this site was the first to change */
} tally_site;

typedef struct tally_pixel {
    uint32_t value;
    uint32_t period; /* in which it was last touched; the other fields are of that period */
    uint32_t first_value;
    uint32_t changer; /* the site that first changed it, or 0 */
    uint32_t bytes_written, bytes_read;
} tally_pixel;

typedef struct tally {
    /* ---- From wsbe ---- */
    bool is_on;        /* whether code that is translated from now on is watched */
    bool was_restored; /* whether the machine has gone back to a snapshot */
    bool has_new_page; /* whether it has, or shows another page; the plug-in clears both */
    uint32_t period;   /* a number for the stretch of time that is being measured, from 1 */
    uint64_t handlers[TALLY_HANDLERS]; /* where each interrupt's handler starts */

    uint64_t video_bus_address; /* where the card has its memory */
    uint64_t video_ram_address; /* what QEMU calls the same place when it is plain memory */
    uint64_t video_size;
    uintptr_t video_pointer; /* where it lies in QEMU's process */

    uint32_t page_start;  /* the offset in video memory of the page that is on the screen */
    uint32_t page_pixels; /* with any padding of its rows; 0 if the mode has no plain pixels */
    uint32_t pixel_size;

    /* ---- From the plug-in ---- */
    bool wrote_hidden_page;
    bool wrote_through_card; /* in banks or planes, so that the pixels below are out of date */
    int64_t pixels_changed;
    bool touched[TALLY_WORDS]; /* which words of RAM were used, by their low address bits */
    uint32_t site_count;
    tally_site sites[TALLY_SITES];
    tally_pixel pixels[TALLY_PIXELS];
} tally;

#endif
