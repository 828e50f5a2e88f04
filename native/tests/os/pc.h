/* What the test OS needs of a 32-bit PC: ports, interrupts, a serial line and a video card. */
#include <stdbool.h>
#include <stdint.h>

static inline uint8_t in8(uint16_t port)
{
    uint8_t value;
    __asm__ volatile("inb %1, %0" : "=a"(value) : "Nd"(port));
    return value;
}

static inline void out8(uint16_t port, uint8_t value)
{
    __asm__ volatile("outb %0, %1" : : "a"(value), "Nd"(port));
}

static inline void out16(uint16_t port, uint16_t value)
{
    __asm__ volatile("outw %0, %1" : : "a"(value), "Nd"(port));
}

extern volatile uint32_t ticks; /* 100 a second */

void print(const char *text);
void print_hex(uint32_t value, int digits);
uint32_t microseconds(void);
void start_interrupts(bool with_keyboard, bool with_mouse);
void *set_video_mode(uint16_t width, uint16_t height, uint16_t depth);

/* The OS provides these. */
void os_main(const char *command_line);
void on_controller_interrupt(void);
