/* Looks at the keyboard without blocking, and draws a dot for each scancode on a row of its own. */
#include "paint.h"

int main(void)
{
    canvas screen = open_canvas();
    for (int row = 0;;) {
        int code = fake_os_readScancode(false);
        if (code >= 0) dot(&screen, code, row++, 0);
    }
}
