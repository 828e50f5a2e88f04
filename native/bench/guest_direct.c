/* A fake_os with no process boundary: calls a guest's callback in a plain loop.
 *
 * Link with -Wl,--wrap=main. Takes 3-byte packets on stdin. Writes the last frame to stdout, and the
 * seconds that the loop took to stderr. */
#include <stdio.h>
#include <time.h>

#include "fake_os.h"
#include "wk.h"

enum { WIDTH = 1024, HEIGHT = 768 };

static _Alignas(4096) uint32_t pixels[WIDTH * HEIGHT];
static uint8_t trace[1 << 20];
static void (*callback)(uint16_t x, uint16_t y, uint8_t buttons);

void *fake_os_getVideoMode(fake_os_mode *mode)
{
    *mode = (fake_os_mode){WIDTH, HEIGHT, 4 * WIDTH, 32, {8, 0}, {8, 8}, {8, 16}};
    return pixels;
}

uint32_t *fake_os_getActiveVesaBuffer(uint16_t *width, uint16_t *height)
{
    *width = WIDTH, *height = HEIGHT;
    return pixels;
}

void fake_os_installMouseCallback(void (*new_callback)(uint16_t x, uint16_t y, uint8_t buttons))
{
    callback = new_callback;
}

static int32_t within(int32_t value, int32_t end)
{
    return value < 0 ? 0 : value < end ? value : end - 1;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int __real_main(void);

int __wrap_main(void)
{
    size_t size = fread(trace, 1, sizeof trace, stdin);
    if (__real_main() != 0) return 1;
    wk_ps2 mouse;
    wk_ps2_init(&mouse, 0);
    int32_t x = WIDTH / 2, y = HEIGHT / 2;
    double start = now();
    for (size_t at = 0; (at = wk_ps2_scan(&mouse, trace, at, size, 0));) {
        x = within(x + mouse.dx, WIDTH), y = within(y + mouse.dy, HEIGHT);
        callback((uint16_t)x, (uint16_t)y, mouse.buttons);
    }
    fprintf(stderr, "%.9f\n", now() - start);
    return fwrite(pixels, sizeof pixels, 1, stdout) != 1;
}
