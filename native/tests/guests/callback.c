/* Installs a callback, returns, and goes on using a struct on main's stack. */
#include <stdio.h>

#include "paint.h"

static const canvas *screen;

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons)
{
    volatile char would_cover_main[4096];
    for (unsigned i = 0; i < sizeof would_cover_main; i++) would_cover_main[i] = 0;
    dot(screen, x, y, buttons);
}

int main(void)
{
    canvas on_the_stack = open_canvas();
    screen = &on_the_stack;
    puts("ready");
    fake_os_installMouseCallback(on_mouse);
    return 0;
}
