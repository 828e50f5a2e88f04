/* The mouse driver, with its faults. */
#include "os.h"

enum { DATA = 0x60, STATUS = 0x64, HAS_BYTE = 0x01, FROM_MOUSE = 0x20 };
enum { ALWAYS_SET = 0x08, X_SIGN = 0x10, Y_SIGN = 0x20, OVERFLOWS = 0xC0, ACK = 0xFA };

volatile int packets, pointer_x, pointer_y, notches, buttons;
static uint8_t packet[4];
static int have, size;

static void command(uint8_t byte)
{
    out8(STATUS, 0xD4);
    out8(DATA, byte);
    in8(DATA);
}

static void set_up_mouse(void)
{
    size = ON("four-bytes") ? 4 : 3;
    if (ON("wheel") || ON("with-wheel")) {
        const uint8_t knock[] = {0xF3, 200, 0xF3, 100, 0xF3, 80};
        for (int i = 0; i < 6; i++) command(knock[i]);
        size = ON("wheel") ? 3 : 4;
    }
    if (ON("false-knock")) { /* The first rate spoils the knock, so packets stay at three bytes. */
        const uint8_t rates[] = {0xF3, 200, 0xF3, 200, 0xF3, 100, 0xF3, 80};
        for (int i = 0; i < 8; i++) command(rates[i]);
    }
    if (ON("remote")) command(0xF0);
    else if (!ON("enabled")) command(0xF4);
}

static void configure(uint8_t configuration)
{
    out8(STATUS, 0x60);
    out8(DATA, configuration);
}

void start_mouse(void)
{
    while (ON("no-controller") && (in8(STATUS) & 0x02)) {}
    /* A healthy wait, which gives up after half a second. Its counter is in no register. */
    volatile int polls = ON("long-wait") ? 12000000 : 0;
    while (polls && (in8(STATUS) & 0x02)) __asm__("decl %0" : "+m"(polls));
    if (ON("early-input")) { /* It asks for the configuration while a key may be waiting. */
        out8(STATUS, 0x20);
        configure(in8(DATA) | 0x03);
        set_up_mouse();
        return;
    }
    for (int i = 0; i < 32 && (in8(STATUS) & HAS_BYTE); i++) in8(DATA);
    configure(0x47); /* both devices and their interrupts on, and keys in set 1 */
    if (ON("reply-stolen")) {
        __asm__ volatile("sti");
        out8(STATUS, 0x20);
        while (!(in8(STATUS) & HAS_BYTE)) {}
        configure(in8(DATA) | 0x03);
    }
    set_up_mouse();
    if (ON("unread-ack")) packet[have++] = ACK;

    if (ON("irq-off")) configure(0x45);
    if (ON("mouse-bit")) configure(0x67);
    if (ON("keyboard-bit")) configure(0x57);
    if (ON("mouse-a7")) out8(STATUS, 0xA7);
    if (ON("keyboard-ad")) out8(STATUS, 0xAD);
    if (ON("mouse-f5")) command(0xF5);
    if (ON("keyboard-f5")) out8(DATA, 0xF5), in8(DATA);
}

/* A healthy habit of some systems, which a hot plug has nothing to do with. */
void keep_mouse_on(void)
{
    static uint32_t last_time;
    if (uptime_ms - last_time < 1500) return;
    last_time = uptime_ms;
    __asm__ volatile("cli");
    command(0xF4);
    __asm__ volatile("sti");
}

/* The faster the mouse, by the time since its last packet, the further a count goes. */
static int accelerated(int counts, uint32_t elapsed)
{
    int speed = (counts < 0 ? -counts : counts) * 10 / (int)(elapsed + 1);
    return speed > 40 ? 3 * counts : speed > 8 ? 2 * counts : counts;
}

static void move(int dx, int dy)
{
    static uint32_t last_move;
    static bool has_moved;
    if (ON("first-move") && !has_moved) pointer_x = pointer_y = 0;
    has_moved = true;
    if (ON("acceleration")) {
        dx = accelerated(dx, uptime_ms - last_move);
        dy = accelerated(dy, uptime_ms - last_move);
        last_move = uptime_ms;
    }
    if (ON("half-speed")) {
        dx /= 2;
        dy /= 2;
    }
    if (ON("speed-limit")) {
        dx = clamp(dx + 20, 41) - 20;
        dy = clamp(dy + 20, 41) - 20;
    }
    int x = pointer_x + dx, y = pointer_y + dy;
    if (ON("crash-at-edge") && y >= height) __asm__ volatile("ud2");
    if (ON("dropped-move") && x != clamp(x, width)) x = pointer_x;
    if (ON("unsigned-x") && x < 0) x = width;
    int limit = ON("narrow") ? height : ON("wide") ? 1024 : width;
    pointer_x = ON("edges") ? x : clamp(x, limit);
    pointer_y = ON("edges") ? y : clamp(y, height);
}

static int counts(uint8_t low, bool is_negative)
{
    if (ON("unsigned")) return low;
    if (ON("sign")) return (int8_t)low;
    return is_negative ? low - 256 : low;
}

static void take_packet(void)
{
    if (ON("panic-at-ack") && packet[0] == ACK) __asm__ volatile("ud2");
    if ((packet[0] & OVERFLOWS) && !ON("overflow")) return;
    packets++;
    buttons = packet[0] & 7;
    if (ON("soak") && packets > 60) return;
    if (ON("crash-later") && packets > 60) __asm__ volatile("ud2");
    int right = counts(packet[1], packet[0] & X_SIGN), up = counts(packet[2], packet[0] & Y_SIGN);
    if (size == 4) notches += (int8_t)packet[3];
    if (ON("late-y")) {
        static int last_up;
        int earlier = last_up;
        last_up = up;
        up = earlier;
    }
    if (ON("swapped")) move(up, -right);
    else move(right, ON("direction") ? up : -up);
}

static bool can_start_packet(uint8_t byte)
{
    if (ON("no-checks")) return true;
    if (byte == ACK) return ON("stray-ack");
    if (ON("out-of-step")) return true;
    if (ON("lost-byte")) return byte != 0;
    return byte & ALWAYS_SET;
}

static void take_byte(uint8_t byte)
{
    static uint32_t last_byte;
    /* Without the check of bit 3, only a short timeout gets it over a lost byte. */
    uint32_t timeout = ON("out-of-step") ? 5 : 500;
    if (uptime_ms - last_byte > timeout && !ON("half-packet") && !ON("no-checks")) have = 0;
    last_byte = uptime_ms;

    static bool is_packet_due;
    if (is_packet_due) take_packet();
    is_packet_due = false;

    if (have == 0 && !can_start_packet(byte)) return;
    packet[have++] = byte;
    if (have == 2 && packet[0] == 0xAA && byte == 0 && !ON("hot-plug") && !ON("no-checks")) {
        have = 0;
        set_up_mouse();
    } else if (have == size) {
        have = 0;
        if (ON("lag")) is_packet_due = true;
        else take_packet();
    }
}

/* Returns whether a byte has come within so many polls. */
static bool wait_for_byte(int polls)
{
    while (polls-- && !(in8(STATUS) & HAS_BYTE)) {}
    return polls >= 0;
}

static void take_key(uint8_t byte)
{
    enum { RIGHT_ARROW = 0x4D, PAGE_DOWN = 0x51, CAPS_LOCK = 0x3A };
    if (ON("arrow-key") && byte == RIGHT_ARROW) move(10, 0);
    if (ON("extended-keys") && byte == PAGE_DOWN) __asm__ volatile("ud2");
    while (ON("lock-keys") && byte == CAPS_LOCK) __asm__ volatile("cli");
}

void serve_controller(void)
{
    uint8_t status;
    while ((status = in8(STATUS)) & HAS_BYTE && status != 0xFF) {
        uint8_t byte = in8(DATA);
        if (!(status & FROM_MOUSE)) take_key(byte);
        if (!(status & FROM_MOUSE) && !ON("keys")) continue;
        take_byte(byte);
        while (ON("pacing") && have) take_byte(in8(DATA));
        while (ON("short-wait") && have && wait_for_byte(5000)) take_byte(in8(DATA));
        if (ON("short-wait")) have = 0;
    }
}
