/* What boot.S calls before and after main, and the serial port on which both report. */
#include "pc.h"

enum { COM1 = 0x3F8, DIVISOR_HIGH = COM1 + 1, LINE_CONTROL = COM1 + 3, LINE_STATUS = COM1 + 5 };
enum { SET_DIVISOR = 0x80, EIGHT_BITS = 0x03, CAN_SEND = 0x20 };

void print(const char *text)
{
    for (; *text; text++) {
        while (!(in8(LINE_STATUS) & CAN_SEND)) continue; /* A missing port reads as all ones. */
        out8(COM1, (uint8_t)*text);
    }
}

void print_hex(uint8_t byte)
{
    static const char digits[] = "0123456789ABCDEF";
    print((char[]){digits[byte >> 4], digits[byte & 15], 0});
}

void print_number(uint32_t number, const char *after)
{
    if (number >= 10) print_number(number / 10, "");
    print((char[]){(char)('0' + number % 10), 0});
    print(after);
}

void halt(const char *reason)
{
    print("# halted: ");
    print(reason);
    print("\n");
    for (;;) __asm__ volatile("cli; hlt");
}

void start_machine(const boot_info *info)
{
    out8(LINE_CONTROL, SET_DIVISOR);
    out8(COM1, 1); /* 115200 baud */
    out8(DIVISOR_HIGH, 0);
    out8(LINE_CONTROL, EIGHT_BITS);

    start_video(info);
    start_controller();
    start_timer();
    start_interrupts();
}

void after_main(int status)
{
    if (status) halt("main returned an error");
    uint16_t x, y;
    uint8_t buttons;
    for (;;) fake_os_waitForMouseUpdate(&x, &y, &buttons);
}
