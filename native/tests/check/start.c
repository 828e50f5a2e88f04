/* The Multiboot entry, the interrupts and the main loop. */
#include "os.h"

__asm__(".section .multiboot, \"a\"\n"
        ".long 0x1BADB002, 0, -0x1BADB002\n"
        ".text\n"
        ".globl _start\n"
        "_start: mov $stack + 16384, %esp; push %ebx; call start\n"
        "timer_entry: pusha; call on_timer; popa; iret\n"
        "controller_entry: pusha; call on_controller; popa; iret\n"
        ".lcomm stack, 16384\n");
void timer_entry(void), controller_entry(void);

enum { FIRST_IRQ = 32, TIMER = 0, KEYBOARD = 1, MOUSE = 12, END_OF_INTERRUPT = 0x20 };

volatile uint32_t uptime_ms;
static const char *command_line;
static uint64_t gates[FIRST_IRQ + 16];

bool has(const char *word)
{
    for (const char *at = command_line; *at; at++) {
        if (*at != ' ') continue;
        int length = 0;
        while (word[length] && word[length] == at[1 + length]) length++;
        if (!word[length] && at[1 + length] <= ' ') return true;
    }
    return false;
}

void on_timer(void)
{
    uptime_ms++;
    out8(0x20, END_OF_INTERRUPT);
}

void on_controller(void)
{
    serve_controller();
    out8(0xA0, END_OF_INTERRUPT);
    out8(0x20, END_OF_INTERRUPT);
}

static void set_gate(int irq, void (*entry)(void))
{
    uint32_t address = (uint32_t)entry, code_segment = 0;
    __asm__("mov %%cs, %w0" : "+r"(code_segment));
    uint64_t high = (address & 0xFFFF0000) | 0x8E00;
    gates[FIRST_IRQ + irq] = high << 32 | code_segment << 16 | (address & 0xFFFF);
}

static void set_up_interrupts(void)
{
    set_gate(TIMER, timer_entry);
    set_gate(KEYBOARD, controller_entry);
    set_gate(MOUSE, controller_entry);
    struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } table = {sizeof gates - 1, gates};
    __asm__ volatile("lidt %0" : : "m"(table));

    uint16_t wanted = 1 << TIMER | 1 << 2;
    if (!ON("polling")) wanted |= 1 << MOUSE;
    if (!ON("polling") && !ON("no-keyboard")) wanted |= 1 << KEYBOARD;
    const uint8_t first[] = {FIRST_IRQ, 4, 1, ~wanted};
    const uint8_t second[] = {FIRST_IRQ + 8, 2, 1, ~wanted >> 8};
    out8(0x20, 0x11);
    out8(0xA0, 0x11);
    for (int i = 0; i < 4; i++) {
        out8(0x21, first[i]);
        out8(0xA1, second[i]);
    }

    enum { MILLISECOND = 1193 };
    out8(0x43, 0x34);
    out8(0x40, MILLISECOND & 0xFF);
    out8(0x40, MILLISECOND >> 8);
    __asm__ volatile("sti");
}

void start(const uint32_t *multiboot)
{
    command_line = (const char *)multiboot[4];
    start_screen();
    start_mouse();
    set_up_interrupts();
    for (;;) {
        if (ON("polling")) serve_controller();
        update_screen();
        if (!ON("loop") && !ON("flicker")) __asm__ volatile("hlt");
    }
}
