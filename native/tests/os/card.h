/* Finds the video card for the test systems. Its PCI slot differs from machine to machine. */
#include <stdint.h>

static inline uint32_t read_pci(uint32_t slot, uint32_t offset)
{
    uint32_t value;
    __asm__ volatile("outl %0, %1" : : "a"(1u << 31 | slot << 11 | offset), "d"((uint16_t)0xCF8));
    __asm__ volatile("inl %1, %0" : "=a"(value) : "d"((uint16_t)0xCFC));
    return value;
}

/* The framebuffer is the first address range of the first device of VGA's class. */
static inline void *find_framebuffer(void)
{
    enum { CLASS = 0x08, FIRST_RANGE = 0x10, VGA = 0x0300, LAST_SLOT = 31 };
    uint32_t slot = 0;
    while (slot < LAST_SLOT && read_pci(slot, CLASS) >> 16 != VGA) slot++;
    return (void *)(read_pci(slot, FIRST_RANGE) & ~15u);
}
