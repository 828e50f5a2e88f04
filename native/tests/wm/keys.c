/* Reads scancodes from standard input, and prints a line for each press and release. */
#include <stdio.h>

#include "wm.h"

int main(void)
{
    wk_keyboard it = {0};
    for (int byte; (byte = getchar()) != EOF;) {
        if (wk_keyboard_push(&it, &wk_us_keymap, (uint8_t)byte))
            printf("%d %d %d [%s]\n", it.down, it.repeat, it.modifiers, it.text);
    }
}
