#include "loaded.h"

HEADER = {0x1BADB002, 4, -(0x1BADB002u + 4), 0, 0, 0, 0, 0, 0, 640, 480, 32};

struct multiboot_info {
    uint32_t flags, unused[21];
    uint64_t framebuffer_addr;
    uint32_t framebuffer_pitch, framebuffer_width, framebuffer_height;
    uint8_t framebuffer_bpp, framebuffer_type;
    _Alignas(4) uint8_t framebuffer_red_field_position;
    uint8_t unused_too[2], framebuffer_green_mask_size;
};

static bool start(struct multiboot_info *info)
{
#include "multiboot1.inc"
}

void enter(struct multiboot_info *info) { report(start(info)); }
