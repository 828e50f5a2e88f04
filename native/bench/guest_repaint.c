/* A first GUI, which paints the whole screen for every packet. */
#include "fake_os.h"

static uint32_t *pixels;
static uint16_t width, height;

static void fill(int left, int top, int right, int bottom, uint32_t color)
{
    for (int y = top; y < bottom && y < height; y++)
        for (int x = left; x < right && x < width; x++) pixels[y * width + x] = color;
}

static void paint(uint16_t x, uint16_t y, uint8_t buttons)
{
    fill(0, 0, width, height, 0xFF806040);
    fill(x, y, x + 10, y + 10, buttons ? 0xFFFFFFFF : 0xFF000000);
}

int main(void)
{
    pixels = fake_os_getActiveVesaBuffer(&width, &height);
    paint(width / 2, height / 2, 0);
    fake_os_installMouseCallback(paint);
    return 0;
}
