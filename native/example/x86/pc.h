/* What the files of the PC port share. */
#ifndef PC_H
#define PC_H

#include "fake_os.h"

/* The start of Multiboot 1's information, as GRUB lays it out. */
typedef struct boot_info {
    uint32_t flags, unused[3];
    const char *command_line;
    uint32_t also_unused[17];
    uint32_t address, address_high, pitch, width, height;
    uint8_t depth, type, padding[2];
    uint8_t red_shift, red_bits, green_shift, green_bits, blue_shift, blue_bits;
} boot_info;

void start_video(const boot_info *info);
void start_controller(void);
void start_interrupts(void);
void start_timer(void);
void on_controller_irq(void);
void on_timer_irq(void);

/* Like fake_os_readMouseByte(false), and also gives the time at which the byte arrived. */
int take_mouse_byte(uint32_t *time);
/* Runs the program's callback on the packets that have come, unless main waits for them itself. */
void run_due_callbacks(void);

/* A byte that comes just before this is seen at the timer's next interrupt. */
static inline void wait_for_interrupt(void) { __asm__ volatile("hlt" : : : "memory"); }

void print(const char *text); /* on the first serial port */
void print_hex(uint8_t byte);
void print_number(uint32_t number, const char *after);
_Noreturn void halt(const char *reason);

#define PORT_ACCESS(bits)                                                                          \
    static inline uint##bits##_t in##bits(uint16_t port)                                           \
    {                                                                                              \
        uint##bits##_t value;                                                                      \
        __asm__ volatile("in %1, %0" : "=a"(value) : "d"(port));                                   \
        return value;                                                                              \
    }                                                                                              \
    static inline void out##bits(uint16_t port, uint##bits##_t value)                              \
    {                                                                                              \
        __asm__ volatile("out %0, %1" : : "a"(value), "d"(port));                                  \
    }
PORT_ACCESS(8)
PORT_ACCESS(16)
PORT_ACCESS(32)

#endif
