/* The video mode: the loader's if it has set one, with its faults, and else one of our own. */
#include "../os/card.h"
#include "os.h"

enum { FRAMEBUFFER = 88, DIRECT_COLOR = 1 }; /* in the loader's information */

static struct __attribute__((packed)) mode {
    uint32_t address, address_high, pitch, width, height;
    uint8_t depth, type, padding[2], red_shift, red_bits, green_shift, green_bits, blue_shift;
} mode;

static void set_own_mode(void)
{
    width = ON("small") ? 320 : 640;
    height = ON("small") ? 200 : 480;
    const uint16_t registers[] = {0, width, height, 32, 0x41};
    for (int i = 1; i < 5; i++) {
        out16(0x1CE, i);
        out16(0x1CF, registers[i]);
    }
    mode.address = (uint32_t)find_framebuffer();
}

uint32_t *open_screen(const void *multiboot)
{
    mode = *(const struct mode *)((const char *)multiboot + FRAMEBUFFER);
    if (mode.type == DIRECT_COLOR) width = mode.width, height = mode.height;
    else set_own_mode();

    if (ON("declines") && mode.depth != 32) {
        for (const char *at = "needs 32 bits\n"; *at; at++) out8(0x3F8, *at);
        __asm__ volatile("cli; hlt");
    }
    if (ON("24-bit")) mode.depth = 32;
    if (ON("pitch")) mode.pitch = width * mode.depth / 8;
    if (ON("swapped-colors")) mode.red_shift = 16, mode.blue_shift = 0;
    if (ON("address")) mode.address = 0xFD000000;
    return (uint32_t *)mode.address;
}

void put_pixel(int index, uint32_t color)
{
    uint8_t *at = (uint8_t *)mode.address;
    if (mode.type != DIRECT_COLOR) {
        ((uint32_t *)at)[index] = color;
        return;
    }
    at += index / width * mode.pitch + index % width * mode.depth / 8;
    at[mode.red_shift / 8] = color >> 16;
    at[mode.green_shift / 8] = color >> 8;
    at[mode.blue_shift / 8] = color;
}
