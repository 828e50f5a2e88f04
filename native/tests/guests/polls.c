/* Waits for the mouse in an endless loop, with no libc, and with names of its own that libc has. */
#include "paint.h"

int recv(void) { return *(volatile int *)0; }
void *malloc(__SIZE_TYPE__ size) { return (void *)(size + recv()); }

int main(void)
{
    canvas screen = open_canvas();
    for (;;) {
        uint16_t x, y;
        uint8_t buttons;
        fake_os_waitForMouseUpdate(&x, &y, &buttons);
        dot(&screen, x, y, buttons);
    }
}
