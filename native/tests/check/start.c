/* The Multiboot entry, the interrupts and the main loop. */
#include "os.h"

#ifdef ASKS_FOR_A_MODE
#define FLAGS "4"
#else
#define FLAGS "0"
#endif

__asm__(".section .multiboot, \"a\"\n"
        ".long 0x1BADB002, " FLAGS ", -0x1BADB002 - " FLAGS ", 0, 0, 0, 0, 0, 0, 640, 480, 32\n"
        ".text\n"
        ".globl _start\n"
        "_start: mov $stack + 16384, %esp; push %ebx; call start\n"
        "timer_entry: pusha; call on_timer; popa; iret\n"
        "controller_entry: pusha; call on_controller; popa; iret\n"
        ".lcomm stack, 16384\n");
void timer_entry(void), controller_entry(void);
void start_second_processor(void (*entry)(void));

enum { INVALID_OPCODE = 6, FIRST_IRQ = 32, TIMER = 0, KEYBOARD = 1, MOUSE = 12, END_OF_INTERRUPT = 0x20 };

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

/* The handler of an exception, if the OS has one. */
void panic(void)
{
    while (ON("panic-idles")) __asm__ volatile("sti; hlt");
    __asm__ volatile("cli; hlt");
}

void on_timer(void)
{
    uptime_ms++;
    /* More instructions than the usual machine runs between two ticks. */
    for (volatile int work = 0; ON("slow-timer") && work < 30000; work++) {}
    if (ON("slow-timer")) update_screen();
    out8(0x20, END_OF_INTERRUPT);
}

static void write_io_apic(uint32_t index, uint32_t value)
{
    volatile uint32_t *io_apic = (void *)0xFEC00000;
    io_apic[0] = index;
    io_apic[4] = value;
}

void on_controller(void)
{
    serve_controller();
    if (ON("io-apic")) {
        *(volatile uint32_t *)0xFEE000B0 = 0; /* the local APIC's end of interrupt */
        return;
    }
    if (!ON("no-eoi")) out8(0xA0, END_OF_INTERRUPT);
    out8(0x20, END_OF_INTERRUPT);
}

static void set_gate(int vector, void (*entry)(void))
{
    uint32_t address = (uint32_t)entry, code_segment = 0;
    __asm__("mov %%cs, %w0" : "+r"(code_segment));
    uint64_t high = (address & 0xFFFF0000) | 0x8E00;
    gates[vector] = high << 32 | code_segment << 16 | (address & 0xFFFF);
}

static void set_up_interrupts(void)
{
    set_gate(FIRST_IRQ + TIMER, timer_entry);
    set_gate(FIRST_IRQ + KEYBOARD, controller_entry);
    set_gate(FIRST_IRQ + MOUSE, controller_entry);
    if (ON("panics") || ON("panic-idles")) set_gate(INVALID_OPCODE, panic);
    struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } table = {sizeof gates - 1, gates};
    __asm__ volatile("lidt %0" : : "m"(table));

    uint16_t wanted = 1 << TIMER | 1 << 2;
    bool uses_pic = !ON("polling") && !ON("io-apic");
    if (uses_pic && !ON("irq-masked")) wanted |= 1 << MOUSE;
    if (uses_pic && !ON("keys-read")) wanted |= 1 << KEYBOARD;
    if (ON("cascade-masked")) wanted &= ~(1 << 2);
    if (ON("io-apic")) write_io_apic(0x10 + 2 * KEYBOARD, FIRST_IRQ + KEYBOARD);
    if (ON("io-apic") && !ON("irq-masked")) write_io_apic(0x10 + 2 * MOUSE, FIRST_IRQ + MOUSE);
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
}

static void poll_and_draw(void)
{
    for (;;) serve_controller(), update_screen();
}

void start(const uint32_t *multiboot)
{
    command_line = (const char *)multiboot[4];
    start_screen(multiboot);
    if (ON("reply-stolen")) set_up_interrupts();
    start_mouse();
    if (ON("second-processor")) {
        start_second_processor(poll_and_draw);
        __asm__ volatile("cli; hlt");
    }
    set_up_interrupts();
    __asm__ volatile("sti");
    for (;;) {
        if (ON("crash-in-time") && uptime_ms > 1500) __asm__ volatile("ud2");
        while (ON("hang-in-time") && uptime_ms > 700) __asm__ volatile("cli");
        if (ON("repeats-f4")) keep_mouse_on();
        if (ON("polling")) serve_controller();
        update_screen();
        if (!ON("loop") && !ON("flicker")) __asm__ volatile("hlt");
    }
}
