/* The PS/2 mouse decoder.
 *
 * Only bit 3 marks a packet's first byte, and half of all other bytes have it too. So after one
 * lost byte, a decoder that trusts it reads motion as buttons for a long time. This one trusts it
 * until it meets something that a healthy mouse does not send. It is then in doubt for a few
 * packets, and strict. It never looks ahead, and a release never waits. */
#include "wk.h"

enum { PACKETS_IN_DOUBT = 6, JUMP = 127, TREMOR = 3, FAST_WHEEL = 4 };
enum { BUTTONS = 0x07, ALWAYS_SET = 0x08, X_SIGN = 0x10, Y_SIGN = 0x20, OVERFLOWS = 0xC0 };
enum { SELF_TEST_PASSED = 0xAA };

void wk_ps2_init(wk_ps2 *mouse, uint8_t id)
{
    mouse->dx = mouse->dy = mouse->wheel = mouse->hwheel = 0;
    mouse->buttons = mouse->flags = mouse->have = mouse->doubt = mouse->waiting = 0;
    mouse->skipped = mouse->last_ms = 0;
    mouse->id = id;
}

static int32_t sign_extend(uint32_t value, int bits)
{
    int32_t sign = 1 << (bits - 1);
    return (int32_t)((value & (2u * sign - 1)) ^ sign) - sign;
}

static bool beyond(int32_t value, int32_t limit) { return value > limit || value < -limit; }

static bool moves_over(const wk_ps2 *mouse, int32_t limit)
{
    return beyond(mouse->dx, limit) || beyond(mouse->dy, limit);
}

/* Fills in the motion, and returns the buttons that the packet claims. */
static uint8_t unpack(wk_ps2 *mouse)
{
    uint8_t first = mouse->bytes[0], fourth = mouse->bytes[3];
    bool overflow = first & OVERFLOWS;
    mouse->flags = overflow ? WK_PS2_OVERFLOW : 0;
    mouse->dx = overflow ? 0 : mouse->bytes[1] - (first & X_SIGN ? 256 : 0);
    mouse->dy = overflow ? 0 : (first & Y_SIGN ? 256 : 0) - mouse->bytes[2];
    mouse->wheel = mouse->hwheel = 0;
    uint8_t extra = 0;
    if (mouse->id == 3) mouse->wheel = sign_extend(fourth, 8);
    if (mouse->id == 4) {
        extra = mouse->buttons & (WK_BUTTON_4 | WK_BUTTON_5);
        if (fourth >> 6 == 1) mouse->hwheel = -sign_extend(fourth, 6);
        else if (fourth >> 6 == 2) mouse->wheel = sign_extend(fourth, 6);
        else mouse->wheel = sign_extend(fourth, 4), extra = (fourth & 0x30) >> 1;
    }
    return (first & BUTTONS) | extra;
}

/* The first byte after bytes[0] that, under a mask, could start a packet; or 0. */
static int other_start(const wk_ps2 *mouse, uint8_t mask, uint8_t buttons)
{
    for (int i = 1; i < mouse->have; i++)
        if ((mouse->bytes[i] & mask) == (ALWAYS_SET | (buttons & BUTTONS))) return i;
    return 0;
}

/* Starts the packet again at a later byte that would leave the buttons as they are. */
static bool slide(wk_ps2 *mouse)
{
    int start = other_start(mouse, OVERFLOWS | ALWAYS_SET | BUTTONS, mouse->buttons);
    mouse->have -= start, mouse->skipped += start;
    for (int i = 0; i < mouse->have; i++) mouse->bytes[i] = mouse->bytes[i + start];
    return start;
}

/* Decides whether the bytes gathered are a packet, and which of its presses wait for the next. */
static bool accept(wk_ps2 *mouse)
{
    uint8_t buttons = unpack(mouse), changed = buttons ^ mouse->buttons;
    uint8_t pressed = buttons & changed & ~mouse->waiting;
    bool bad_fourth = mouse->id == 4 && mouse->bytes[3] >> 6 == 3;
    bool jump = moves_over(mouse, JUMP) || beyond(mouse->wheel, FAST_WHEEL) || bad_fourth;
    bool wild = jump || mouse->flags, strict = mouse->doubt;

    if (strict) mouse->doubt--;
    else if ((pressed && jump) || (changed && mouse->flags)) mouse->doubt = PACKETS_IN_DOUBT;
    if ((strict || mouse->doubt) && (wild || changed) && slide(mouse)) return false;

    /* Fingers seldom move two buttons in one packet. Motion read as buttons does. */
    bool chord = (changed & (changed - 1)) && other_start(mouse, OVERFLOWS | ALWAYS_SET, 0);
    bool suspect = jump || chord || (strict && (wild || moves_over(mouse, TREMOR)));
    mouse->waiting = suspect ? pressed : 0;
    mouse->buttons = buttons & ~mouse->waiting;
    mouse->have = 0;
    return true;
}

bool wk_ps2_push(wk_ps2 *mouse, uint8_t byte, uint32_t now_ms)
{
    if (now_ms - mouse->last_ms > WK_PS2_SILENCE_MS) {
        mouse->skipped += mouse->have;
        mouse->have = mouse->doubt = 0;
    }
    mouse->last_ms = now_ms;
    if (mouse->have == 0 && (!(byte & ALWAYS_SET) || (byte & OVERFLOWS) == OVERFLOWS)) {
        mouse->skipped++;
        if (!mouse->doubt) mouse->doubt = PACKETS_IN_DOUBT;
        return false;
    }
    mouse->bytes[mouse->have++] = byte;
    if (mouse->have == 2 && mouse->bytes[0] == SELF_TEST_PASSED && byte == 0) {
        mouse->dx = mouse->dy = mouse->wheel = mouse->hwheel = 0;
        mouse->id = mouse->have = mouse->buttons = mouse->doubt = mouse->waiting = 0;
        mouse->flags = WK_PS2_RECONNECT;
        return true;
    }
    return mouse->have == (mouse->id ? 4 : 3) && accept(mouse);
}

size_t wk_ps2_scan(wk_ps2 *mouse, const uint8_t *bytes, size_t from, size_t end, uint32_t now_ms)
{
    while (from < end)
        if (wk_ps2_push(mouse, bytes[from++], now_ms)) return from;
    return 0;
}
