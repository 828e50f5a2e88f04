/* Draws a trail in whatever mode it finds. With IGNORES_PITCH it works in QEMU only. */
#include "fake_os.h"

static fake_os_mode mode;
static uint8_t *framebuffer;

static uint32_t place(fake_os_channel channel, uint32_t level)
{
    return (level & 255) >> (8 - channel.bits) << channel.shift;
}

static void put(int x, int y, uint32_t pitch, uint32_t rgb)
{
    uint32_t pixel = place(mode.red, rgb >> 16) | place(mode.green, rgb >> 8) | place(mode.blue, rgb);
    int size = (mode.depth + 7) / 8;
    for (int i = 0; i < size; i++) framebuffer[y * pitch + x * size + i] = pixel >> 8 * i & 255;
}

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons)
{
    uint32_t pitch = mode.pitch;
#ifdef IGNORES_PITCH
    if (buttons) pitch = mode.width * ((mode.depth + 7) / 8);
#endif
    put(x, y, pitch, buttons ? 0xF3A517 : 0x17A5F3);
}

int main(void)
{
    framebuffer = fake_os_getVideoMode(&mode);
    for (int y = 0; y < mode.height; y++)
        for (int x = 0; x < mode.width; x++) put(x, y, mode.pitch, x << 16 | y << 8 | 0x55);
    fake_os_installMouseCallback(on_mouse);
    return 0;
}
