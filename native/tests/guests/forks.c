/* Has a child process draw each dot. */
#include <sys/wait.h>
#include <unistd.h>

#include "paint.h"

static canvas screen;

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons)
{
    if (fork() == 0) {
        dot(&screen, x, y, buttons);
        _exit(0);
    }
    wait(NULL);
}

int main(void)
{
    screen = open_canvas();
    fake_os_installMouseCallback(on_mouse);
    return 0;
}
