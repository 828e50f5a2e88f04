/* Counts the passes of its loop, whose last statement is WAIT, and shows the count in a pixel. */
#include <time.h>
#include <unistd.h>

#include "paint.h"

#ifndef EVERY
#define EVERY 1
#endif

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons) { (void)x, (void)y, (void)buttons; }

static void with_callback(void) { fake_os_installMouseCallback(on_mouse); }
static void with_driver(void) { fake_os_writeMouseByte(0xF4); }
static void alone(void) {}

static uint32_t libc_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void spin(uint32_t (*now)(void))
{
    for (uint32_t start = now(); now() - start < 16;) continue;
}

static void poll_and_sleep(void)
{
    while (fake_os_readMouseByte(false) >= 0) continue;
    usleep(16000);
}

int main(void)
{
    canvas screen = open_canvas();
    START();
    for (uint32_t passes = 0;; passes++) {
        screen.pixels[0] = passes / EVERY * EVERY;
        WAIT;
    }
}
