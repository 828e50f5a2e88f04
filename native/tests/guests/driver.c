/* A mouse driver of its own, which prints every byte that it reads. It sends the bytes of SETUP
 * first, and again after a hot plug. With SPIN it never blocks, with REST it waits for any input,
 * and with REMOTE it asks for packets. */
#include <stdio.h>

#include "paint.h"

#ifndef SETUP
#define SETUP 0xF4
#endif

static int read_byte(void)
{
    int byte;
#ifdef SPIN
    while ((byte = fake_os_readMouseByte(false)) < 0) continue;
#elif defined REST
    while ((byte = fake_os_readMouseByte(false)) < 0) fake_os_waitForInput();
#else
    byte = fake_os_readMouseByte(true);
#endif
    printf("%02x ", byte);
    return byte;
}

/* Returns the size of a packet. */
static int set_up(void)
{
    static const uint8_t setup[] = {SETUP};
    int size = 3;
    for (int spins = 0; spins < 10000; spins++) fake_os_readMouseByte(false);
    for (unsigned i = 0; i < sizeof setup; i++) {
        fake_os_writeMouseByte(setup[i]);
        read_byte();
        if (setup[i] == 0xFF) read_byte(), read_byte();
        if (setup[i] == 0xF2 && read_byte()) size = 4;
    }
    return size;
}

static int within(int value, int end) { return value < 0 ? 0 : value < end ? value : end - 1; }

int main(void)
{
    canvas screen = open_canvas();
    int x = screen.width / 2, y = screen.height / 2, size = set_up();
    for (;;) {
#ifdef REMOTE
        fake_os_writeMouseByte(0xEB);
        read_byte();
#endif
        int first = read_byte(), dx = read_byte();
        if (first == 0xAA && dx == 0) {
            size = set_up();
            continue;
        }
        int dy = read_byte();
        if (size == 4) read_byte();
        x = within(x + dx - (first << 4 & 256), screen.width);
        y = within(y - dy + (first << 3 & 256), screen.height);
        dot(&screen, x, y, first & 7);
    }
}
