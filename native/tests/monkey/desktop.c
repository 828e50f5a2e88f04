/* A small desktop for the monkey to break. It is healthy, but for the faults that its command line
 * names. It has a window that can be dragged, a button that opens a menu, and a line of text. */
#include "../os/pc.h"

enum { DATA = 0x60, STATUS = 0x64, HAS_BYTE = 0x01, FROM_MOUSE = 0x20 };
enum { WIDTH = 320, HEIGHT = 240, CURSOR = 6, ENTER = 0x1C, RELEASE = 0x80, LINE_SIZE = 256 };
enum { INVALID_OPCODE = 6 };

typedef struct { int x, y, width, height; } box;
static const box SCREEN = {0, 0, WIDTH, HEIGHT}, BUTTON = {4, 220, 40, 16};
static const box MENU = {4, 150, 70, 66}, ITEM = {8, 156, 62, 14};
static box title = {120, 60, 100, 12};

static const char *words;
static volatile uint32_t *pixels;
static volatile int x = WIDTH / 2, y = HEIGHT / 2, buttons, typed, entered;
static bool is_menu_open, is_cursor_hidden;

static bool has(const char *word)
{
    for (const char *at = words; *at; at++) {
        int same = 0;
        while (*at == ' ' && word[same] && at[1 + same] == word[same]) same++;
        if (!word[same] && at[1 + same] <= ' ') return true;
    }
    return false;
}

static bool is_in(box area, int column, int row)
{
    column -= area.x, row -= area.y;
    return column >= 0 && column < area.width && row >= 0 && row < area.height;
}

static void draw(box area)
{
    for (int row = area.y; row < area.y + area.height; row++)
        for (int column = area.x; column < area.x + area.width; column++) {
            uint32_t color = is_in(title, column, row) ? 0x802020 : 0x306080;
            if (is_in(BUTTON, column, row)) color = 0x909090;
            if (is_menu_open && is_in(MENU, column, row)) color = 0xC8C8C8;
            if (is_menu_open && is_in(ITEM, column, row)) color = 0x00A000;
            if (!is_cursor_hidden && is_in((box){x, y, CURSOR, CURSOR}, column, row)) color = 0xFFFFFF;
            if (is_in(SCREEN, column, row)) pixels[row * WIDTH + column] = color;
        }
}

/* Each fault has a function of its own, which the monkey must name. */
#define FAULT __attribute__((noinline)) void
FAULT on_long_line(void) { __asm__ volatile("nop; ud2"); }
FAULT on_lost_window(void) { __asm__ volatile("nop; nop; ud2"); }
FAULT on_menu_item(void) { __asm__ volatile("ud2"); }
FAULT wait_for_ever(void) { __asm__ volatile("cli"); for (;;) __asm__ volatile("nop; nop; nop; nop"); }

static void choose_the_item(void)
{
    if (has("item-faults")) on_menu_item();
    if (has("item-hangs")) wait_for_ever();
    if (has("item-powers-off")) out16(0x604, 0x2000);
    if (has("item-hides-cursor")) is_cursor_hidden = true;
    if (has("item-is-slow")) {
        is_cursor_hidden = true;
        for (uint32_t start = ticks; ticks - start < 200;) __asm__ volatile("hlt");
        is_cursor_hidden = false;
    }
}

void on_exception(void)
{
    if (has("handler-prints"))
        for (int i = 0; i < 20; i++) print("invalid opcode\n");
    if (has("handler-halts")) __asm__ volatile("cli; hlt");
    if (has("handler-idles"))
        for (is_cursor_hidden = true;;) __asm__ volatile("sti; hlt");
}

__asm__("exception_entry: pusha; call on_exception; popa; iret\n"
        "quick_entry: iret\n");
void exception_entry(void), quick_entry(void);

static void handle_invalid_opcodes(void)
{
    struct __attribute__((packed)) {
        uint16_t limit;
        uint32_t (*gates)[2];
    } table;
    __asm__ volatile("sidt %0" : "=m"(table));
    uint32_t entry = (uint32_t)(has("handler-returns") ? quick_entry : exception_entry);
    table.gates[INVALID_OPCODE][0] = 8 << 16 | (entry & 0xFFFF);
    table.gates[INVALID_OPCODE][1] = (entry & 0xFFFF0000) | 0x8E00;
}

static int within(int value, int size) { return value < 0 ? 0 : value < size ? value : size - 1; }

/* The cursor moves in the interrupt, as in many tutorials, so it outlives the main loop. */
void on_controller_interrupt(void)
{
    static uint8_t packet[3];
    static int have, speed;
    uint8_t status = in8(STATUS);
    if (!(status & HAS_BYTE)) return;
    uint8_t byte = in8(DATA);
    if (!(status & FROM_MOUSE)) {
        if (byte == ENTER) entered = typed, typed = 0;
        else if (!(byte & RELEASE)) typed++;
        return;
    }
    packet[have++] = byte;
    if (have < 3) return;
    have = 0;
    if (!speed) speed = has("fast") ? 3 : 1;
    box old = {x, y, CURSOR, CURSOR};
    x = within(x + speed * (packet[1] - (packet[0] << 4 & 256)), WIDTH);
    y = within(y - speed * (packet[2] - (packet[0] << 3 & 256)), HEIGHT);
    buttons = packet[0] & 1;
    draw(old), draw((box){x, y, CURSOR, CURSOR});
}

static void follow_the_mouse(void)
{
    static int old_x, old_y, old_buttons;
    static bool is_dragging;
    if (is_dragging && (x != old_x || y != old_y)) {
        box old = title;
        title.x += x - old_x, title.y += y - old_y;
        if (title.y < 0 && has("drag-past-top")) on_lost_window();
        draw(old), draw(title);
    }
    if (buttons && !old_buttons) {
        if (is_menu_open && is_in(ITEM, x, y)) choose_the_item();
        is_dragging = is_in(title, x, y);
        is_menu_open = is_in(BUTTON, x, y);
        draw(MENU);
    }
    is_dragging &= buttons;
    old_x = x, old_y = y, old_buttons = buttons;
}

void os_main(const char *command_line)
{
    words = command_line;
    pixels = set_video_mode(WIDTH, HEIGHT, 32);
    draw(SCREEN);
    while (in8(STATUS) & HAS_BYTE) in8(DATA);
    out8(STATUS, 0x60), out8(DATA, 0x47);
    if (!has("no-mouse")) out8(STATUS, 0xD4), out8(DATA, 0xF4), in8(DATA);
    start_interrupts(!has("no-keys"), true);
    handle_invalid_opcodes();
    for (;;) {
        __asm__ volatile("hlt");
        if (entered >= LINE_SIZE && has("long-line")) on_long_line();
        follow_the_mouse();
    }
}
