/* The tutorial's scene on the kernel: three windows to raise and drag, and a cursor. */
#include "fake_os.h"
#include "wk.h"

#define MAX_WIDTH 3840 /* the largest mode that `memory` has room for */
#define MAX_HEIGHT 2160
#define WINDOWS 3
#define LAYERS (WINDOWS + 1)
#define BACKGROUND 0xFF3399FF

static const struct {
    wk_rect area;
    uint32_t color;
} scene[WINDOWS] = {
    {{10, 10, 300, 200}, 0xFF7B6239},
    {{100, 150, 400, 400}, 0xFF667D84},
    {{200, 100, 200, 600}, 0xFFC1083F},
};

static uint8_t memory[WK_SCREEN_BYTES(MAX_WIDTH, MAX_HEIGHT, LAYERS)];
static wk_screen *screen;
static uint16_t cursor;

typedef struct point {
    int32_t x, y;
} point;

static point corners[LAYERS + 1]; /* of each window, by layer number */

static struct {
    uint16_t window; /* 0 while nothing is dragged */
    point offset;    /* from its corner to the pointer */
} grab;

static void add_window(wk_rect area, uint32_t color)
{
    wk_look look = {.area = area, .color = color, .input = {0, 0, area.width, area.height}};
    corners[wk_add(screen, &look)] = (point){area.x, area.y};
}

/* With no input rectangle it is seen but never hit, and its level keeps it above the windows. */
static uint16_t add_cursor(int32_t x, int32_t y)
{
    wk_look look = {.area = {x, y, 10, 10}, .color = 0xFF000000, .level = 1};
    return wk_add(screen, &look);
}

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons)
{
    static uint8_t held;
    if (buttons && !held) {
        grab.window = WK_HIT_LAYER(wk_hit(screen, x, y));
        grab.offset = (point){x - corners[grab.window].x, y - corners[grab.window].y};
        wk_raise(screen, grab.window);
    }
    if (!buttons) grab.window = 0;
    held = buttons;

    if (grab.window) {
        point corner = corners[grab.window] = (point){x - grab.offset.x, y - grab.offset.y};
        wk_move(screen, grab.window, corner.x, corner.y);
    }
    wk_move(screen, cursor, x, y);
    wk_compose(screen);
}

int main(void)
{
    fake_os_mode mode;
    void *pixels = fake_os_getVideoMode(&mode);
    wk_surface framebuffer = {pixels, mode.width, mode.height, (int32_t)mode.pitch,
                              wk_format_of(mode.depth, mode.red.shift, mode.green.bits)};
    screen = wk_screen_init(memory, sizeof memory, &framebuffer, LAYERS, BACKGROUND);
    if (!screen) return 1;

    for (int i = 0; i < WINDOWS; i++) add_window(scene[i].area, scene[i].color);
    cursor = add_cursor(mode.width / 2, mode.height / 2);
    wk_compose(screen);

    fake_os_installMouseCallback(on_mouse);
    return 0;
}
