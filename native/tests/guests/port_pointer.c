/* Runs the PC port's mouse driver on the host. The arguments are a time and a byte, again and
 * again, and each update is printed. */
#include <stdio.h>
#include <stdlib.h>

/* These take the place of pc.h, whose port access only a PC can compile. */
#define PC_H
#include "fake_os.h"
static char **input;
static void print(const char *text) { (void)text; }
static void print_hex(uint8_t byte) { (void)byte; }
static void wait_for_interrupt(void) { exit(0); }

static int take_mouse_byte(uint32_t *time)
{
    if (!*input) return -1;
    *time = atoi(*input++);
    return strtol(*input++, NULL, 16);
}

void fake_os_writeMouseByte(uint8_t byte) { printf("sent %02x\n", byte); }

uint32_t *fake_os_getActiveVesaBuffer(uint16_t *width, uint16_t *height)
{
    *width = *height = 200;
    return NULL;
}

#include "x86/pointer.c"

int main(int argc, char **argv)
{
    (void)argc;
    input = argv + 1;
    for (;;) {
        uint16_t x, y;
        uint8_t buttons;
        fake_os_waitForMouseUpdate(&x, &y, &buttons);
        printf("%d %d %d\n", x, y, buttons);
    }
}
