/* Compiled only: no Limine is at hand to boot it. */
#include "calls.inc"

struct limine_framebuffer {
    void *address;
    uint64_t width, height, pitch;
    uint16_t bpp;
    uint8_t memory_model, red_mask_size, red_mask_shift, green_mask_size;
};

bool start(struct limine_framebuffer *fb)
{
#include "limine.inc"
}
