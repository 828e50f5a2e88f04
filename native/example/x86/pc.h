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
void on_controller_irq(void);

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
