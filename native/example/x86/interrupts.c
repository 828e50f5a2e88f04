/* The interrupt table and the two 8259s. Only the timer, the keyboard and the mouse may interrupt. */
#include "pc.h"

enum { MASTER = 0x20, SLAVE = 0xA0, END_OF_INTERRUPT = 0x20 };
enum { TIMER_IRQ = 0, KEYBOARD_IRQ = 1, CASCADE_IRQ = 2, MOUSE_IRQ = 12 };
enum { FIRST_IRQ = 32, VECTORS = FIRST_IRQ + 16, CODE_SEGMENT = 8, INTERRUPT_GATE = 0x8E00 };

/* In boot.S: these save the registers, and call on_timer and on_irq. */
void timer_entry(void);
void irq_entry(void);

void on_timer(void)
{
    on_timer_irq();
    out8(MASTER, END_OF_INTERRUPT);
}

void on_irq(void)
{
    on_controller_irq();
    out8(SLAVE, END_OF_INTERRUPT);
    out8(MASTER, END_OF_INTERRUPT);
}

static void on_exception(void) { halt("processor exception"); }

static void start_8259(uint16_t port, uint8_t first_vector, uint8_t wiring, uint8_t enabled)
{
    out8(port, 0x11); /* initialise: three more bytes follow */
    out8(port + 1, first_vector);
    out8(port + 1, wiring);
    out8(port + 1, 0x01); /* 8086 mode */
    out8(port + 1, (uint8_t)~enabled);
}

void start_interrupts(void)
{
    static struct gate {
        uint16_t low, segment, type, high;
    } gates[VECTORS];
    for (int vector = 0; vector < VECTORS; vector++) {
        uint32_t entry = (uint32_t)(vector < FIRST_IRQ ? on_exception : irq_entry);
        if (vector == FIRST_IRQ + TIMER_IRQ) entry = (uint32_t)timer_entry;
        gates[vector] = (struct gate){(uint16_t)entry, CODE_SEGMENT, INTERRUPT_GATE, entry >> 16};
    }
    struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } table = {sizeof gates - 1, gates};

    uint8_t enabled = 1 << TIMER_IRQ | 1 << KEYBOARD_IRQ | 1 << CASCADE_IRQ;
    start_8259(MASTER, FIRST_IRQ, 1 << CASCADE_IRQ, enabled);
    start_8259(SLAVE, FIRST_IRQ + 8, CASCADE_IRQ, 1 << (MOUSE_IRQ - 8));
    __asm__ volatile("lidt %0" : : "m"(table) : "memory");
    on_controller_irq(); /* A byte that is waiting already would raise no interrupt. */
    __asm__ volatile("sti" : : : "memory");
}
