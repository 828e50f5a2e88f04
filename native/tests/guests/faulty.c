/* Draws dots, and at the third packet makes the mistake that WRONG names. */
#include <stdio.h>
#include <stdlib.h>

#include "paint.h"

static canvas screen;
static volatile int far = 60000, four = 4, largest = 0x7FFFFFFF;
static void (*volatile nowhere)(void);

#define PIXEL(x, y) ((volatile uint32_t *)screen.pixels)[(y) * screen.width + (x)]

void writes_before(void) { PIXEL(5, -1) = 0; }
void writes_past(void) { PIXEL(2, screen.height) = 0; }
void writes_far(void) { PIXEL(7, far) = 0; }
void reads_past(void) { four = PIXEL(2, screen.height); }
void follows_null(void) { *(volatile int *)nowhere = 1; }
void calls_null(void) { nowhere(); }
void recurses(void) { far ? recurses() : abort(); }
void aborts(void) { abort(); }
void spins(void) { for (;;) continue; }
void overruns_heap(void) { ((volatile char *)malloc(four))[four] = 0; }
void overflows_int(void) { largest += four; }

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons)
{
    static int packets;
    dot(&screen, x, y, buttons);
    printf("packet %d;", ++packets);
    if (packets == 3) WRONG();
}

int main(void)
{
    screen = open_canvas();
    fake_os_installMouseCallback(on_mouse);
    return 0;
}
