/* A small OS for the tests of `wsbe boot`. Words on its command line choose how it behaves.
 *
 * Its cursor is a white square of 8 pixels that starts at (160, 100) on a blue screen of 320x200.
 * While the left button is down the screen is red, which takes long to draw. With `menu`, a click
 * in the bottom left corner opens one. */
#include "pc.h"

enum { DATA = 0x60, STATUS = 0x64, COMMAND = 0x64, HAS_BYTE = 0x01, FROM_MOUSE = 0x20 };
enum { WIDTH = 320, HEIGHT = 200, CURSOR = 8, ENTER = 0x1C };
enum { BLUE = 0x0000FF, RED = 0xFF0000, WHITE = 0xFFFFFF };
enum mode { TEXT, PALETTE, DIRECT };

static const char *words;
static volatile uint32_t *pixels;
static enum mode mode;
static int x = WIDTH / 2, y = HEIGHT / 2, packets, packet_size = 3;
static uint32_t background = BLUE;
static volatile uint16_t queue[256];
static volatile uint8_t written, read;
static bool logged_in, menu_is_open;

/* A word counts only after a plus sign, since the line also holds the kernel's path. */
static bool has(const char *word)
{
    for (const char *at = words; *at; at++) {
        int same = 0;
        while (*at == '+' && word[same] && at[1 + same] == word[same]) same++;
        if (!word[same] && at[1 + same] <= ' ') return true;
    }
    return false;
}

static void sleep_for(uint32_t count)
{
    for (uint32_t start = ticks; ticks - start < count;) __asm__ volatile("hlt");
}

/* The screen. */

static void fill(int left, int top, int width, int height, uint32_t color)
{
    for (int row = top; row < top + height; row++)
        for (int column = left; column < left + width; column++) {
            if (mode == DIRECT)
                pixels[row * WIDTH + column] = color;
            else if (mode == PALETTE)
                ((volatile uint8_t *)pixels)[row * 2 * WIDTH + column] = color == WHITE;
            else
                ((volatile uint16_t *)0xB8000)[row / 8 * 80 + column / 4] =
                    color == WHITE ? 0x7020 : 0x1020;
        }
}

static void draw(void)
{
    static int shown_x, shown_y;
    static uint32_t shown_background;
    static enum mode shown_mode;
    if (background != shown_background || mode != shown_mode || has("loop")) {
        int coats = background == RED ? 10 : 1;
        while (coats--) fill(0, 0, WIDTH, HEIGHT, coats & 1 ? 0 : background);
    }
    fill(shown_x, shown_y, CURSOR, CURSOR, background);
    if (menu_is_open) fill(0, 40, 120, 140, RED);
    shown_x = x + has("one-off"), shown_y = y;
    shown_background = background, shown_mode = mode;
    fill(shown_x, shown_y, CURSOR, CURSOR, WHITE);
}

static void set_color(uint8_t index, uint8_t red, uint8_t green, uint8_t blue)
{
    out8(0x3C8, index);
    out8(0x3C9, red), out8(0x3C9, green), out8(0x3C9, blue);
}

static void next_mode(void)
{
    mode = mode == PALETTE ? DIRECT : PALETTE;
    pixels = mode == DIRECT ? set_video_mode(WIDTH, HEIGHT, 32) : set_video_mode(640, 480, 8);
    set_color(0, 0, 63, 0);
    set_color(1, 63, 63, 63);
}

/* The HPET, as a driver takes it over: it stops the counter, clears it and every timer, and has
 * timer 0 interrupt in place of the PIT. */
static void take_the_hpet(bool start_it)
{
    volatile uint32_t *hpet = (void *)0xFED00000;
    hpet[0x10 / 4] = 0;
    hpet[0xF0 / 4] = hpet[0xF4 / 4] = 0;
    for (uint32_t timer = 0; timer <= (hpet[0] >> 8 & 31); timer++) hpet[0x40 + 8 * timer] = 0;
    if (!start_it) return;
    hpet[0x100 / 4] = 0x14C;
    hpet[0x108 / 4] = 1000000;
    hpet[0x10 / 4] = 3;
}

/* Ways to fail. */

__attribute__((noinline)) void fault_here(void) { __asm__ volatile("ud2"); }

__attribute__((noinline)) void panic(void)
{
    print("panic: \033[31mout of luck\n");
    for (;;) __asm__ volatile("cli; hlt");
}

static void fail(void)
{
    if (has("fault")) fault_here();
    if (has("panic")) panic();
    if (has("wild")) ((void (*)(void))0xE0000000)();
    if (has("reset")) out8(COMMAND, 0xFE);
    if (has("power-off")) out16(0x604, 0x2000);
    while (has("hang")) __asm__ volatile("cli");
}

/* Input. */

void on_controller_interrupt(void)
{
    uint8_t status = in8(STATUS);
    if (status & HAS_BYTE) queue[written++] = (uint16_t)((status & FROM_MOUSE) << 8 | in8(DATA));
}

static void tell_mouse(uint8_t byte)
{
    out8(COMMAND, 0xD4);
    out8(DATA, byte);
    in8(DATA);
}

static void start_mouse(void)
{
    static const uint8_t knock[] = {0xF3, 200, 0xF3, 100, 0xF3, 80};
    __asm__ volatile("cli");
    for (int i = 0; i < 6 && has("wheel"); i++) tell_mouse(knock[i]);
    packet_size = has("wheel") ? 4 : 3;
    if (has("remote")) tell_mouse(0xF0);
    if (!has("no-mouse")) tell_mouse(0xF4);
    __asm__ volatile("sti");
}

static int within(int value, int size) { return value < 0 ? 0 : value > size ? size : value; }

static void take_mouse_byte(uint8_t byte)
{
    static uint8_t packet[4];
    static int have;
    packet[have++] = byte;
    if (have == 2 && packet[0] == 0xAA && packet[1] == 0 && has("hot-plug")) {
        have = 0;
        start_mouse();
    }
    if (have < packet_size) return;
    have = 0;
    if (++packets == 5) fail();
    if (has("hpet-always")) take_the_hpet(false);
    if (has("blind")) return;
    x = within(x + packet[1] - (packet[0] << 4 & 256), WIDTH - CURSOR - 1);
    y = within(y - packet[2] + (packet[0] << 3 & 256), HEIGHT - CURSOR);
    background = packet[0] & 1 ? RED : BLUE;
    if (packet[0] & 1 && x < CURSOR && y == HEIGHT - CURSOR && has("menu")) menu_is_open = true;
    if (has("timer")) sleep_for(5 - ticks % 5);
    draw();
}

static void take(uint16_t entry)
{
    if (has("log")) {
        print(entry >> 8 ? "m " : "k "), print_hex(entry & 255, 2);
        print(" "), print_hex(microseconds(), 8), print("\n");
    }
    if (entry >> 8) {
        take_mouse_byte((uint8_t)entry);
    } else if (entry == ENTER && !logged_in) {
        logged_in = true;
        start_mouse();
        draw();
    } else if (entry == ENTER) {
        next_mode();
        draw();
    }
}

void os_main(const char *command_line)
{
    words = command_line;
    bool polls = has("poll"), loops = has("loop"), halts = !(polls || loops || has("spin"));
    bool has_clock = has("clock");
    print("booting\n");
    if (has("early")) fail();
    while (in8(STATUS) & HAS_BYTE) in8(DATA);
    out8(COMMAND, 0x60);
    out8(DATA, has("set-2") ? 0x07 : 0x47);
    start_interrupts(!polls && !has("no-keys"), !polls);
    if (has("hpet") || has("hpet-off")) take_the_hpet(has("hpet"));
    if (!has("text")) next_mode(), next_mode();

    logged_in = !has("login");
    if (logged_in) start_mouse();
    if (has("slow")) sleep_for(700), read = written;
    if (logged_in) draw();
    print("desktop\n");

    for (;;) {
        if (polls) on_controller_interrupt();
        while (read != written) take(queue[read++]);
        if (has_clock) fill(300, 0, 20, 10, ticks / 3 * 0x111111);
        if (loops) draw();
        if (!halts) continue;
        __asm__ volatile("cli");
        if (read == written) __asm__ volatile("sti; hlt");
        __asm__ volatile("sti");
    }
}
