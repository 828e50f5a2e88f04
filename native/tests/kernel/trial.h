/* Random trials of the kernel's API against a reference that works one pixel at a time.
 *
 * The trials need no libc, so the same ones run under the sanitizers (seeded.c), under libFuzzer
 * (fuzz.c) and on every target (bare.c). Make one choice a statement: C leaves the order of
 * arguments to the compiler, and every build must make the same calls. */
#ifndef TRIAL_H
#define TRIAL_H

#include "wk.h"

/* ---- What each program supplies (guarded.c or bare.c) ---- */

uint8_t *allocate(size_t bytes, bool guard_the_end);
void free_all(void);
_Noreturn void fail(const char *check);

#define TEXT(token) #token
#define LINE_TEXT(line) TEXT(line)
#define CHECK(claim) ((claim) ? (void)0 : fail(__FILE__ ":" LINE_TEXT(__LINE__) ": " #claim "\n"))

/* ---- Trials (trial.c) ---- */

extern uint32_t digest; /* of all that the kernel has produced */
void note(uint32_t value);

void run_seed(uint32_t seed);
void run_script(const uint8_t *script, size_t size);

void try_formats(void);
void try_drawing(void);
void try_scrolling(void);
void try_stretching(void);
void try_shapes(void);
void try_text(void);
void try_triangles(void);
void try_decoder(void);
void try_screen(int32_t width, int32_t height, uint16_t max_layers, int steps);

/* ---- Choices (choose.c): from a fuzzer's script while it lasts, and otherwise from a seed ---- */

void start_choosing(uint32_t seed, const uint8_t *script, size_t size);
uint32_t noise(void); /* always from the seed: pixels would use a script up */
uint32_t below(uint32_t limit);
int32_t between(int32_t low, int32_t high);
bool one_in(uint32_t chances);
int32_t any_coordinate(int32_t size);
wk_rect any_rect(int32_t width, int32_t height);
uint32_t any_color(void);
wk_format any_color_format(void);
wk_format any_format(void);
uint8_t *any_bytes(size_t count);
/* Of any pitch and alignment, full of noise, and with no byte to spare after the last pixel. */
wk_surface any_surface(wk_format format, int32_t width, int32_t height);
void scribble(const wk_surface *surface, wk_rect area);

/* ---- The reference (reference.c) ---- */

int32_t pixel_bytes(wk_format format);
size_t surface_bytes(const wk_surface *surface);
bool inside(wk_rect area, int64_t x, int64_t y);
wk_rect whole(const wk_surface *surface);
uint32_t get(const wk_surface *surface, int64_t x, int64_t y);
void set(const wk_surface *surface, int32_t x, int32_t y, uint32_t stored);
uint32_t stored_as(wk_format format, uint32_t value);
uint32_t faded(uint32_t color, uint32_t opacity);
uint32_t over(uint32_t top, uint32_t under);
/* Whether a pen draws in a colour on a format, and what it then does to one pixel. */
bool inks(wk_format format, uint32_t color);
void ink_pixel(const wk_surface *to, int32_t x, int32_t y, uint32_t color, uint32_t coverage);
wk_surface copy_of(const wk_surface *surface);
/* Compares the padding too, and adds the bytes to the digest. */
bool same(const wk_surface *drawn, const wk_surface *expected);

#define EACH_PIXEL(surface, x, y)                                                                  \
    for (int32_t y = 0; y < (surface)->height; y++)                                                \
        for (int32_t x = 0; x < (surface)->width; x++)

#endif
