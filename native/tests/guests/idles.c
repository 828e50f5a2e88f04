/* Installs a callback and never returns, as a kernel does. IDLE is the body of its last loop. */
#include <time.h>
#include <unistd.h>

#include "paint.h"

static canvas screen;
static volatile int pending, last_x, last_y, last_buttons;

static void draw(void)
{
    if (pending) dot(&screen, last_x, last_y, last_buttons);
    pending = 0;
}

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons)
{
    last_x = x, last_y = y, last_buttons = buttons, pending = 1;
    usleep(1); /* no wait for input, in here */
#ifndef MAIN_DRAWS
    draw();
#endif
}

int main(void)
{
    screen = open_canvas();
    fake_os_installMouseCallback(on_mouse);
    for (;;) {
        IDLE;
#ifdef MAIN_DRAWS
        draw();
#endif
    }
}
