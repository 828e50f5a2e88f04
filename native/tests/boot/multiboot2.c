#include "loaded.h"

/* Its length is 48. Then a framebuffer tag (type 5, padded), and the end tag. */
HEADER = {0xE85250D6, 0, 48, -(0xE85250D6u + 48), 5, 20, 640, 480, 32, 0, 0, 8};

struct multiboot_tag_framebuffer {
    struct multiboot_tag_framebuffer_common {
        uint32_t type, size;
        uint64_t framebuffer_addr;
        uint32_t framebuffer_pitch, framebuffer_width, framebuffer_height;
        uint8_t framebuffer_bpp, framebuffer_type;
    } common;
    uint8_t framebuffer_red_field_position, unused[2], framebuffer_green_mask_size;
};

static bool start(struct multiboot_tag_framebuffer *tag)
{
#include "multiboot2.inc"
}

void enter(uint32_t *info)
{
    uint32_t *tag = info + 2;
    while (tag[0] && tag[0] != 8) tag += (tag[1] + 7) / 8 * 2;
    report(tag[0] && start((struct multiboot_tag_framebuffer *)tag));
}
