/* The mouse driver, with its faults. */
#include "os.h"

enum { DATA = 0x60, STATUS = 0x64, HAS_BYTE = 0x01, FROM_MOUSE = 0x20 };
enum { ALWAYS_SET = 0x08, X_SIGN = 0x10, Y_SIGN = 0x20, OVERFLOWS = 0xC0, ACK = 0xFA };

volatile int pointer_x, pointer_y, notches;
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
    if (ON("remote")) command(0xF0);
    else if (!ON("enabled")) command(0xF4);
}

void start_mouse(void)
{
    while (in8(STATUS) & HAS_BYTE) in8(DATA);
    out8(STATUS, 0x60);
    out8(DATA, 0x47); /* both devices and their interrupts on, and keys in set 1 */
    set_up_mouse();
    if (ON("unread-ack")) packet[have++] = ACK;
}

static int clamp(int value, int limit) { return value < 0 ? 0 : value < limit ? value : limit - 1; }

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
    pointer_x = ON("edges") ? x : clamp(x, width);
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
    if ((packet[0] & OVERFLOWS) && !ON("overflow")) return;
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

    if (have == 0 && !can_start_packet(byte)) return;
    packet[have++] = byte;
    if (have == 2 && packet[0] == 0xAA && byte == 0 && !ON("hot-plug") && !ON("no-checks")) {
        have = 0;
        set_up_mouse();
    } else if (have == size) {
        have = 0;
        take_packet();
    }
}

void serve_controller(void)
{
    uint8_t status;
    while ((status = in8(STATUS)) & HAS_BYTE) {
        uint8_t byte = in8(DATA);
        if (!(status & FROM_MOUSE) && !ON("keys")) continue;
        take_byte(byte);
        while (ON("pacing") && have) take_byte(in8(DATA));
    }
}
