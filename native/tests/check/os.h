/* A small OS with a mouse cursor, for `wsbe check` to judge. Words on its command line switch on
 * faults, which are named as the probes are, and styles, which are healthy. */
#ifndef OS_H
#define OS_H

#include <stdbool.h>

#include "x86/pc.h" /* for the ports */

bool has(const char *word);

extern volatile uint32_t uptime_ms;
extern int width, height; /* of the screen, in pixels or in the cells of text mode */
extern volatile int packets, pointer_x, pointer_y, notches, buttons;
enum { LEFT_BUTTON = 1, RIGHT_BUTTON = 2 };

static inline int clamp(int value, int limit)
{
    return value < 0 ? 0 : value < limit ? value : limit - 1;
}

void start_mouse(void);
void keep_mouse_on(void);
void serve_controller(void);
uint32_t *open_screen(const void *multiboot);
void put_pixel(int index, uint32_t color);
void start_screen(const void *multiboot);
void update_screen(void);

/* Whether a word is on the command line. It is looked up once at each place that asks. */
#define ON(word)                                                                                   \
    ({                                                                                             \
        static int8_t known = -1;                                                                  \
        if (known < 0) known = has(word);                                                          \
        known;                                                                                     \
    })

#endif
