/* Prints what the raw calls of fake_os.h give: answers to commands, then a packet and a key. */
#include "x86/pc.h"

static void print_next(int (*read)(bool wait), int count)
{
    while (count--) print_hex((uint8_t)read(true));
    print(read(false) == -1 ? "\n" : " and more\n");
}

int main(void)
{
    fake_os_writeMouseByte(0xF2);
    print_next(fake_os_readMouseByte, 2);
    fake_os_writeMouseByte(0xF4);
    print_next(fake_os_readMouseByte, 1);
    print_next(fake_os_readMouseByte, 3);
    print_next(fake_os_readScancode, 6);
    return 1;
}
