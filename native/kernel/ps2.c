/* The PS/2 mouse decoder.
 *
 * Only bit 3 marks a packet's first byte, and half of all other bytes have it too. So after one
 * lost byte, a decoder that trusts it reads motion as buttons for a long time. This one makes an
 * unlikely press wait, and only after a byte that no mouse starts a packet with does it look for
 * another step. So a healthy stream loses no byte. It never looks ahead; a release never waits. */
#include "wk.h"

enum { PACKETS_IN_DOUBT = 6, JUMP = 127, TREMOR = 3, FAST_WHEEL = 4 };
enum { BUTTONS = 0x07, ALWAYS_SET = 0x08, X_SIGN = 0x10, Y_SIGN = 0x20, OVERFLOWS = 0xC0 };
enum { SELF_TEST_PASSED = 0xAA, ACK = 0xFA };

void wk_ps2_init(wk_ps2 *mouse, uint8_t id)
{
    mouse->dx = mouse->dy = mouse->wheel = mouse->hwheel = 0;
    mouse->buttons = mouse->flags = mouse->have = mouse->doubt = mouse->waiting = 0;
    mouse->skipped = mouse->rivals = mouse->last_ms = 0;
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

/* Fast diagonal motion sets both overflow bits. Far more often, they are a small negative count. */
static bool is_noise(const wk_ps2 *mouse, uint8_t first)
{
    bool changes = (first ^ (mouse->buttons | mouse->waiting)) & BUTTONS;
    bool odd = mouse->doubt || first == ACK || changes;
    return !(first & ALWAYS_SET) || ((first & OVERFLOWS) == OVERFLOWS && odd);
}

/* The later bytes that would do as a first byte: bit 8 * place + the buttons it would claim. */
static uint32_t rival_starts(const wk_ps2 *mouse)
{
    uint32_t rivals = 0;
    for (int i = 1; i < mouse->have; i++)
        if ((mouse->bytes[i] & (OVERFLOWS | ALWAYS_SET)) == ALWAYS_SET)
            rivals |= (uint32_t)1 << (8 * i + (mouse->bytes[i] & BUTTONS));
    return rivals;
}

/* Starts the packet again at a rival that would leave the buttons as they are. */
static bool slide(wk_ps2 *mouse, uint32_t rivals)
{
    for (int start = 1; start < mouse->have; start++) {
        if (!(rivals >> (8 * start + (mouse->buttons & BUTTONS)) & 1)) continue;
        mouse->have -= start, mouse->skipped += start;
        for (int i = 0; i < mouse->have; i++) mouse->bytes[i] = mouse->bytes[i + start];
        return true;
    }
    return false;
}

/* Decides whether the bytes gathered are a packet, and which of its presses wait for the next. */
static bool accept(wk_ps2 *mouse)
{
    uint8_t buttons = unpack(mouse), changed = buttons ^ mouse->buttons;
    uint32_t rivals = rival_starts(mouse);
    bool bad_fourth = mouse->id == 4 && mouse->bytes[3] >> 6 == 3;
    bool jump = moves_over(mouse, JUMP) || beyond(mouse->wheel, FAST_WHEEL) || bad_fourth;
    bool overflow = mouse->flags, strict = mouse->doubt;

    if (strict) mouse->doubt--;
    if (strict && (jump || overflow || changed) && slide(mouse, rivals)) return false;

    /* Fingers seldom move two buttons in one packet. Motion read as buttons does. */
    bool chord = changed & (changed - 1);
    bool suspect = jump || (rivals && (chord || overflow)) ||
                   (strict && (overflow || moves_over(mouse, TREMOR)));
    /* Out of step, the true first byte turns up in the same place in every packet. */
    if (mouse->waiting && (rivals & mouse->rivals)) mouse->waiting = buttons & changed;
    else mouse->waiting = suspect ? buttons & changed & ~mouse->waiting : 0;
    mouse->rivals = rivals;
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
    if (mouse->have == 0 && is_noise(mouse, byte)) {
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
