/* What the test guests draw with. Like the tutorial, it takes pixels to be bytes R, G, B, A. */
#ifndef PAINT_H
#define PAINT_H

#include "../../example/fake_os.h"

#ifndef INK
#define INK 0xFF0000FF
#endif

typedef struct canvas {
    uint32_t *pixels;
    uint16_t width, height;
} canvas;

static inline canvas open_canvas(void)
{
    canvas c;
    c.pixels = fake_os_getActiveVesaBuffer(&c.width, &c.height);
    for (int i = 0; i < c.width * c.height; i++) c.pixels[i] = 0xFF302010;
    return c;
}

/* A dot whose green is the buttons. */
static inline void dot(const canvas *c, int x, int y, int buttons)
{
    c->pixels[y * c->width + x] = INK | (uint32_t)buttons << 8;
}

#endif
