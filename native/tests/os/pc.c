#include "card.h"
#include "pc.h"

__asm__(".section .multiboot, \"a\"\n"
        ".long 0x1BADB002, 0, -0x1BADB002, 0, 0, 0, 0, 0\n"
        ".data\n"
        "gdt: .quad 0, 0x00CF9A000000FFFF, 0x00CF92000000FFFF\n"
        "gdt_pointer: .word 23; .long gdt\n"
        ".lcomm stack, 16384\n"
        ".text\n"
        ".globl _start\n"
        "_start: lgdt gdt_pointer; ljmp $8, $1f\n"
        "1: mov $16, %eax; mov %eax, %ds; mov %eax, %es; mov %eax, %ss\n"
        "mov $stack + 16384, %esp; push 16(%ebx); call os_main\n"
        "timer_entry: pusha; call on_timer; popa; iret\n"
        "controller_entry: pusha; call on_controller; popa; iret\n");

void timer_entry(void), controller_entry(void);

enum { COM1 = 0x3F8, MASTER = 0x20, SLAVE = 0xA0, END_OF_INTERRUPT = 0x20 };

volatile uint32_t ticks;

void print(const char *text)
{
    for (; *text; text++) out8(COM1, (uint8_t)*text);
}

void print_hex(uint32_t value, int digits)
{
    while (digits--) out8(COM1, (uint8_t) "0123456789abcdef"[value >> 4 * digits & 15]);
}

/* Under wsbe the time stamp counter counts nanoseconds. */
uint32_t microseconds(void)
{
    uint32_t low, high;
    __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
    __asm__("divl %2" : "+a"(low), "+d"(high) : "r"(1000));
    return low;
}

void on_timer(void)
{
    ticks++;
    out8(MASTER, END_OF_INTERRUPT);
}

void on_controller(void)
{
    on_controller_interrupt();
    out8(SLAVE, END_OF_INTERRUPT);
    out8(MASTER, END_OF_INTERRUPT);
}

static void start_8259(uint16_t port, uint8_t first_vector, uint8_t wiring, uint8_t enabled)
{
    out8(port, 0x11);
    out8(port + 1, first_vector);
    out8(port + 1, wiring);
    out8(port + 1, 1);
    out8(port + 1, (uint8_t)~enabled);
}

/* No exception has a handler, so any of them ends in a triple fault. */
void start_interrupts(bool with_keyboard, bool with_mouse)
{
    static uint32_t gates[48][2];
    for (int vector = 32; vector < 48; vector++) {
        uint32_t entry = (uint32_t)(vector == 32 ? timer_entry : controller_entry);
        gates[vector][0] = 8 << 16 | (entry & 0xFFFF);
        gates[vector][1] = (entry & 0xFFFF0000) | 0x8E00;
    }
    struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } table = {sizeof gates - 1, gates};
    __asm__ volatile("lidt %0" : : "m"(table) : "memory");

    start_8259(MASTER, 32, 4, with_keyboard ? 7 : 5);
    start_8259(SLAVE, 40, 2, with_mouse ? 16 : 0);
    out8(0x43, 0x34);
    out8(0x40, 11932 & 255);
    out8(0x40, 11932 >> 8);
    __asm__ volatile("sti");
}

static void write_vbe(uint16_t index, uint16_t value)
{
    out16(0x1CE, index);
    out16(0x1CF, value);
}

/* Returns the framebuffer. */
void *set_video_mode(uint16_t width, uint16_t height, uint16_t depth)
{
    write_vbe(4, 0);
    write_vbe(1, width);
    write_vbe(2, height);
    write_vbe(3, depth);
    write_vbe(4, 0x41);
    return find_framebuffer();
}
