/* As the tutorial's programs do, a callback uses a local variable of main after it has returned. */
#include "x86/pc.h"

static char *volatile message;

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons)
{
    (void)x, (void)y, (void)buttons;
    print(message);
}

int main(void)
{
    volatile char local[] = "# still on main's stack\n";
    message = (char *)local;
    fake_os_installMouseCallback(on_mouse);
    return 0;
}
