/* Which trial a seed or a fuzzer's script stands for. */
#include "trial.h"

uint32_t digest;

void note(uint32_t value)
{
    digest = (digest ^ value) * 16777619 + (digest >> 24);
}

static void try_small_screen(int32_t widest, int32_t tallest)
{
    int32_t width = between(1, widest);
    int32_t height = between(1, tallest);
    uint16_t max_layers = (uint16_t)below(one_in(4) ? 100 : 12);
    try_screen(width, height, max_layers, 60);
}

static void try_something_quick(void)
{
    switch (below(15)) {
    case 0:
        try_small_screen(140, 80);
        break; /* several tiles of the index */
    case 1:
        try_small_screen(1100, 12);
        break; /* wider than the kernel's scratch rows */
    case 2:
        try_small_screen(24, 24);
        break;
    case 3:
        try_decoder();
        break;
    case 4:
    case 5:
        try_triangles();
        break;
    case 6:
        try_scrolling();
        break;
    case 7:
        try_stretching();
        break;
    case 8:
    case 9:
    case 10:
        try_shapes();
        break;
    case 11:
    case 12:
        try_text();
        break;
    default:
        for (int i = 0; i < 16; i++)
            try_drawing(), free_all();
    }
}

void run_seed(uint32_t seed)
{
    start_choosing(seed, NULL, 0);
    switch (seed % 500) {
    case 0:
        try_formats();
        break;
    case 1:
        try_screen(650, 420, 300, 8);
        break; /* crowded enough to be composed in bands */
    case 2:
        try_screen(9, 7, UINT16_MAX, 12);
        break;
    case 3:
        try_screen(WK_MAX_SIZE, 2, 5, 20);
        break;
    case 4:
        try_screen(2, WK_MAX_SIZE, 5, 20);
        break;
    default:
        try_something_quick();
    }
    free_all();
}

void run_script(const uint8_t *script, size_t size)
{
    start_choosing(0, script, size);
    try_something_quick();
    free_all();
}
