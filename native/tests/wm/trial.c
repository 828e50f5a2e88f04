/* Runs a desktop whose allocator often refuses, and checks its frames and its memory. This takes
 * the place of the kernel's trial.c, in the same programs. */
#include "desktop_trial.h"

#if __STDC_HOSTED__
#include <stdlib.h>
#endif

enum { HEAP_BYTES = 24 << 20, LARGEST_PIECE = 2 << 20, STEPS_A_CHECK = 26 };

wk_desktop desktop;
uint32_t digest, now, refusing;
uint8_t held;
int nesting;
static int pieces_out;

void note(uint32_t value)
{
    digest = (digest ^ value) * 16777619 + (digest >> 24);
}

/* ---- Memory: malloc's where AddressSanitizer can watch it, and otherwise wk_heap's ---- */

static void *take(void *context, size_t bytes)
{
    if (one_in(refusing) || bytes > LARGEST_PIECE)
        return NULL;
#if __STDC_HOSTED__
    (void)context;
    void *memory = malloc(bytes);
#else
    const wk_allocator *heap = context;
    void *memory = heap->take(heap->context, bytes);
#endif
    CHECK(memory);
    pieces_out++;
    return memory;
}

static void give_back(void *context, void *memory)
{
    CHECK(memory);
    pieces_out--;
#if __STDC_HOSTED__
    (void)context;
    free(memory);
#else
    const wk_allocator *heap = context;
    heap->give_back(heap->context, memory);
#endif
}

/* ---- A run ---- */

/* A frame that was painted piece by piece equals one that is painted from nothing. */
static void check_frame(const wk_surface *framebuffer, const wk_surface *expected)
{
    uint32_t before = refusing;
    refusing = NEVER;
    nesting += 3;
    wk_update(&desktop);
    for (size_t i = 0, size = surface_bytes(framebuffer); i < size; i++)
        ((uint8_t *)expected->pixels)[i] = ((uint8_t *)framebuffer->pixels)[i];
    for (wk_window *window = desktop.top; window; window = window->below) {
        wk_invalidate(window, (wk_rect){0, 0, window->width, window->height});
        wk_set_title(window, window->title);
    }
    wk_damage(desktop.screen, whole(framebuffer));
    wk_update(&desktop);
    CHECK(same(framebuffer, expected));
    CHECK(!desktop.active || (desktop.active->desktop && !desktop.active->minimized));
    nesting -= 3;
    refusing = before;
}

void use_desktop(const wk_surface *framebuffer, void (*begin)(void), void (*step)(void), int steps)
{
    wk_surface expected = copy_of(framebuffer);
    wk_allocator allocator = {take, give_back, NULL};
    allocator.context = (void *)wk_heap(allocate(HEAP_BYTES, true), HEAP_BYTES);
    held = 0;
    now = UINT32_MAX - 2000; /* The clock soon wraps round. */
    if (wk_start_desktop(&desktop, framebuffer, &wk_exported_theme, &wk_us_keymap, &allocator)) {
        begin();
        for (int done = 1; done <= steps; done++) {
            step();
            if (one_in(2))
                wk_update(&desktop);
            if (done % STEPS_A_CHECK == 0)
                check_frame(framebuffer, &expected);
        }
        wk_stop_desktop(&desktop);
    }
    CHECK(pieces_out == 0);
}

void run_seed(uint32_t seed)
{
    start_choosing(seed, NULL, 0);
    (seed % 4 ? try_windows : try_widgets)();
    free_all();
}

void run_script(const uint8_t *script, size_t size)
{
    start_choosing(0, script, size);
    (below(4) ? try_windows : try_widgets)();
    free_all();
}
