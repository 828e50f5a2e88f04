/* The picture: a scene in memory, and a cursor that is drawn over it on the screen. */
#include "os.h"

enum { MOST_PIXELS = 640 * 480, CURSOR = 12, DESKTOP = 0x336699, WHITE = 0xFFFFFF, BLACK = 0 };
enum { UNCLAIMED = 32 << 20 };

typedef struct box {
    int x, y, width, height;
} box;

int width, height;
static uint32_t scene[MOST_PIXELS], back_buffer[MOST_PIXELS], *screen;
static volatile uint16_t *const cells = (uint16_t *)0xB8000;
static box window, button;
static int drawn_x, drawn_y;
static bool is_drawn;

static bool holds(box area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

static void copy(uint32_t *to, const uint32_t *from, int count)
{
    __asm__ volatile("rep movsl" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

static void fill(box area, uint32_t color)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            put_pixel(y * width + x, scene[y * width + x] = color);
}

/* Each digit is a block with a bar for each of its bits. */
static void draw_number(int x, int y, uint32_t number)
{
    for (int place = 3; place >= 0; place--, number /= 10)
        for (int bit = 0; bit < 4; bit++)
            fill((box){x + 9 * place, y + 3 * bit, 8, 3}, number % 10 >> bit & 1 ? WHITE : BLACK);
}

/* An arrow, or over the window a bar that is centred on the pointer. */
static void draw_cursor(uint32_t *target, int at_x, int at_y, bool erase)
{
    bool is_bar = ON("shapes") && holds(window, at_x, at_y);
    for (int row = 0; row < CURSOR; row++) {
        int length = is_bar ? 3 : ON("square") ? CURSOR : row + 1;
        for (int column = 0; column < length; column++) {
            int x = at_x + column - is_bar, y = at_y + row - (is_bar ? CURSOR / 2 : 0);
            if (ON("wrap-left")) x -= CURSOR / 2;
            int index = y * width + x;
            if (ON("no-clip") && y >= height) __asm__ volatile("ud2");
            if ((x < 0 && !ON("wrap-left")) || index < 0 || index >= width * height) continue;
            if (x >= width && !(ON("wrap") && at_x < width)) continue;
            bool is_rim = column == 0 || column == length - 1 || row == CURSOR - 1;
            uint32_t color = is_rim || ON("square") ? BLACK : WHITE;
            if (erase && ON("plain-erase") && !holds(window, x, y)) color = DESKTOP;
            else if (erase) color = ON("smear") && row == 0 ? BLACK : scene[index];
            else if (ON("xor")) color = scene[index] ^ WHITE;
            if (target == screen) put_pixel(index, color);
            else target[index] = color;
        }
    }
}

static void invert_cell(int x, int y)
{
    if (holds((box){0, 0, width, height}, x, y)) cells[y * width + x] ^= 0x7700;
}

static void start_text(void)
{
    width = 80;
    height = 25;
    for (int i = 0; i < width * height; i++) cells[i] = 0x0700 | (i % 7 < 4 ? 'a' + i % 26 : ' ');
}

static void draw_desktop(void)
{
    fill((box){0, 0, width, height}, DESKTOP);
    fill((box){width / 8, height / 8, width / 4, height / 3}, 0x996633);
    fill(window, WHITE);
    if (ON("dirty-ram")) fill((box){20, height - 40, 40, 20}, *(uint32_t *)UNCLAIMED & WHITE);
    if (ON("camouflage")) fill((box){width / 2 - 90, height / 2 - 90, 200, 200}, BLACK);
}

static void start_graphics(const void *multiboot)
{
    screen = open_screen(multiboot);
    window = (box){width / 2 + 10, height / 4, width / 4, height / 2};
    button = (box){width / 2 - 20, height / 2 - 6, 60, 24};
    if (!ON("late-desktop")) draw_desktop();
}

void start_screen(const void *multiboot)
{
    if (ON("text")) start_text();
    else start_graphics(multiboot);
    pointer_x = ON("corner") ? 0 : width / 2;
    pointer_y = ON("corner") ? 0 : height / 2;
}

/* With "movable", the left button drags the window. Returns whether that has moved. */
static bool follow_the_buttons(int x, int y)
{
    static int was_held;
    static bool is_dragging;
    int held = buttons, pressed = held & ~was_held;
    was_held = held;
    if (ON("clicks") && pressed & RIGHT_BUTTON && !holds(window, x, y)) __asm__ volatile("ud2");
    if (ON("shuts-down") && pressed && holds(window, x, y)) __asm__ volatile("cli; hlt");
    if (pressed & LEFT_BUTTON) is_dragging = ON("movable") && holds(window, x, y);
    if (!(held & LEFT_BUTTON) && !ON("stuck-drag")) is_dragging = false;
    if (!is_dragging || (x == drawn_x && y == drawn_y)) return false;

    fill(window, DESKTOP);
    window.x += x - drawn_x, window.y += y - drawn_y;
    if (ON("drags") && window.x < 0) __asm__ volatile("ud2");
    window.x = clamp(window.x, width - window.width);
    window.y = clamp(window.y, height - window.height);
    fill(window, WHITE);
    return true;
}

/* Returns whether it has drawn, perhaps over the cursor. */
static bool update_scene(int x, int y, bool has_moved)
{
    static uint32_t shown_tick = -1;
    static int shown_notches;
    uint32_t tick = uptime_ms / 100;
    bool has_ticked = ON("clock") && tick != shown_tick, has_scrolled = notches != shown_notches;
    shown_tick = tick;
    shown_notches = notches;
    if (has_ticked) {
        draw_number(width - 50, 4, tick);
        fill((box){window.x + 40, height / 2 - 30, 2, 14}, tick / 3 % 2 ? BLACK : WHITE);
    }
    static bool has_desktop;
    if (ON("late-desktop") && !has_desktop && uptime_ms > 1200) {
        draw_desktop();
        has_desktop = has_ticked = true;
    }
    static uint32_t intro_tick;
    if (ON("intro") && tick != intro_tick && tick < 35) fill(window, 0x10101 * (intro_tick = tick));
    if (ON("spinner")) fill((box){4, 4, 8, 8}, uptime_ms / 3 % 2 ? WHITE : BLACK);
    if (has_scrolled) fill(window, 0xDDEEDD + 8 * shown_notches);
    if (has_moved && ON("hover")) fill(button, holds(button, x, y) ? 0xFFCC00 : 0xAAAAAA);
    if (has_moved && ON("readout")) {
        draw_number(2, height / 2, x);
        draw_number(60, height / 2, y);
    }
    return follow_the_buttons(x, y) || has_ticked || has_scrolled;
}

void update_screen(void)
{
    int x = pointer_x, y = pointer_y;
    bool has_moved = !is_drawn || x != drawn_x || y != drawn_y;
    if (ON("no-cursor")) return;
    if (ON("late-cursor") && !is_drawn && x == width / 2 && y == height / 2) return;
    if (ON("five-a-second") && uptime_ms % 200) return;
    if (ON("clear-on-move") && has_moved) {
        copy(screen, back_buffer, width * height); /* which is still black */
        copy(screen, scene, width * height);
    }
    /* The old cursor goes at once, and the new one comes a fifth of a second later. */
    if (ON("slow-frame") && has_moved && is_drawn) {
        draw_cursor(screen, drawn_x, drawn_y, true);
        for (volatile int work = 0; work < 4000000; work++) {}
    }
    if (ON("text")) {
        if (has_moved && is_drawn && !ON("trails")) invert_cell(drawn_x, drawn_y);
        if (has_moved) invert_cell(x, y);
    } else if (ON("loop")) {
        copy(back_buffer, scene, width * height);
        draw_cursor(back_buffer, x, y, false);
        copy(screen, back_buffer, width * height);
    } else if (ON("flicker")) {
        update_scene(x, y, has_moved);
        copy(screen, scene, width * height);
        draw_cursor(screen, x, y, false);
    } else if (ON("blinking") && uptime_ms % 4 == 0) {
        draw_cursor(screen, drawn_x, drawn_y, true);
    } else if (update_scene(x, y, has_moved) || has_moved || ON("blinking")) {
        if (is_drawn && !ON("trails")) draw_cursor(screen, drawn_x, drawn_y, true);
        draw_cursor(screen, x, y, false);
    }
    drawn_x = x;
    drawn_y = y;
    is_drawn = true;
}
