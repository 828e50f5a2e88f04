/* The PS/2 mouse decoder.
 *
 * A packet has three bytes, or four if the mouse has a wheel. Only bit 3 marks the first of them,
 * and half of all other bytes have that bit too. So when a byte is lost, a driver that trusts bit 3
 * is "out of step": it reads motion as buttons, and clicks on things for a long time.
 *
 * This decoder takes every packet as it is, until it meets a byte that cannot start one. For the
 * next few packets it is then "recovering": it looks for the true first byte inside a packet that
 * makes no sense, and it holds a press back until the next packet repeats it. It never looks ahead,
 * and it never holds a release back. */
#include "wk.h"

/* The bits of a packet's first byte. */
enum { BUTTONS = 0x07, ALWAYS_SET = 0x08, X_SIGN = 0x10, Y_SIGN = 0x20, OVERFLOWS = 0xC0 };

/* What the top two bits of ID 4's fourth byte say about the other six. */
enum { WHEEL_AND_BUTTONS, SIDEWAYS_WHEEL, WHEEL_ALONE, UNDEFINED };

enum { SELF_TEST_PASSED = 0xAA, ACKNOWLEDGE = 0xFA };
enum { RECOVERY = 6, SHORT_TRIAL = 4, LONG_TRIAL = 64 }; /* in packets */

/* Counts in one packet: a hand that clicks moves less than TREMOR, and few hands exceed JUMP. */
enum { TREMOR = 3, JUMP = 127, FAST_WHEEL = 4 };

static void clear_packet(wk_ps2 *mouse)
{
    mouse->dx = 0;
    mouse->dy = 0;
    mouse->wheel = 0;
    mouse->hwheel = 0;
    mouse->flags = 0;
}

/* Forgets all that the mouse has sent. */
static void start_afresh(wk_ps2 *mouse, uint8_t id)
{
    clear_packet(mouse);
    mouse->id = id;
    mouse->buttons = 0;
    mouse->have = 0;
    mouse->recovering = 0;
    mouse->unconfirmed = 0;
    mouse->skipping = false;
}

void wk_ps2_init(wk_ps2 *mouse, uint8_t id)
{
    start_afresh(mouse, id);
    mouse->old_id = 0;
    mouse->trial = SHORT_TRIAL;
    mouse->skipped = 0;
    mouse->last_ms = 0;
}

/* ---- Reading a packet. A driver for a mouse that never loses a byte needs only this. ---- */

/* The signed number in the lowest `bits` of a byte. */
static int32_t sign_extend(uint8_t byte, int bits)
{
    int32_t range = 1 << bits;
    int32_t value = byte & (range - 1);
    return value < range / 2 ? value : value - range;
}

/* Fills in the wheels, and returns buttons 4 and 5. A byte with no room for them leaves them be. */
static uint8_t unpack_id_4(wk_ps2 *mouse, uint8_t fourth)
{
    if (fourth >> 6 == SIDEWAYS_WHEEL) {
        mouse->hwheel = -sign_extend(fourth, 6);
    } else if (fourth >> 6 == WHEEL_ALONE) {
        mouse->wheel = sign_extend(fourth, 6);
    } else {
        mouse->wheel = sign_extend(fourth, 4);
        return (fourth & 0x30) >> 1;
    }
    return mouse->buttons & (WK_BUTTON_4 | WK_BUTTON_5);
}

/* Fills in the motion, and returns the buttons that the packet claims. */
static uint8_t unpack(wk_ps2 *mouse)
{
    uint8_t first = mouse->bytes[0];
    uint8_t buttons = first & BUTTONS;
    clear_packet(mouse);
    if (first & OVERFLOWS) {
        mouse->flags = WK_PS2_OVERFLOW;
    } else {
        /* Each count has nine bits, with its sign in the first byte. The mouse counts y upward. */
        mouse->dx = mouse->bytes[1] - (first & X_SIGN ? 256 : 0);
        mouse->dy = (first & Y_SIGN ? 256 : 0) - mouse->bytes[2];
    }
    if (mouse->id == 3) mouse->wheel = sign_extend(mouse->bytes[3], 8);
    if (mouse->id == 4) buttons |= unpack_id_4(mouse, mouse->bytes[3]);
    return buttons;
}

/* ---- Hot plugs. ----
 *
 * A mouse that is plugged in sends AA 00, and has ID 0. But a wheel mouse that is out of step can
 * send those bytes as motion. So the new ID is on trial: until some packets in a row have fitted,
 * each loss of step makes the decoder try the other one. */

static void plug_in(wk_ps2 *mouse)
{
    if (mouse->id != 0 || !mouse->trial) mouse->old_id = mouse->id;
    start_afresh(mouse, 0);
    mouse->trial = SHORT_TRIAL;
    mouse->flags = WK_PS2_RECONNECT;
}

static void try_other_id(wk_ps2 *mouse)
{
    if (!mouse->trial || mouse->old_id == 0) return;
    mouse->id = mouse->id == 0 ? mouse->old_id : 0;
    /* Short packets can pass for long ones for a whole stroke of the hand, but not the reverse. */
    mouse->trial = mouse->id == 0 ? SHORT_TRIAL : LONG_TRIAL;
}

/* ---- Getting back in step. ---- */

static bool can_start_packet(const wk_ps2 *mouse, uint8_t byte)
{
    if (!(byte & ALWAYS_SET)) return false;
    if ((byte & OVERFLOWS) != OVERFLOWS) return true;
    /* Very fast diagonal motion sets both overflow bits, but so does any small negative count. */
    bool changes_buttons = (byte ^ (mouse->buttons | mouse->unconfirmed)) & BUTTONS;
    return !mouse->recovering && !changes_buttons && byte != ACKNOWLEDGE;
}

static void skip(wk_ps2 *mouse, uint8_t byte)
{
    mouse->skipped++;
    /* A driver sends commands to a new mouse, so an answer is no sign of a lost byte. */
    bool is_answer = mouse->trial && byte == ACKNOWLEDGE;
    if (!is_answer) {
        if (!mouse->skipping) try_other_id(mouse);
        if (!mouse->recovering) mouse->recovering = RECOVERY;
    }
    mouse->skipping = true;
}

static bool exceeds(int32_t value, int32_t limit) { return value > limit || value < -limit; }

static bool moves_more_than(const wk_ps2 *mouse, int32_t limit)
{
    if (mouse->flags & WK_PS2_OVERFLOW) return true;
    return exceeds(mouse->dx, limit) || exceeds(mouse->dy, limit);
}

static bool is_wild(const wk_ps2 *mouse)
{
    if (mouse->id == 4 && mouse->bytes[3] >> 6 == UNDEFINED) return true;
    return moves_more_than(mouse, JUMP) || exceeds(mouse->wheel, FAST_WHEEL);
}

/* The place of a later byte that would do as a first byte, with the buttons unchanged; or 0. */
static uint8_t find_other_start(const wk_ps2 *mouse)
{
    uint8_t wanted = ALWAYS_SET | (mouse->buttons & BUTTONS);
    for (uint8_t place = 1; place < mouse->have; place++)
        if ((mouse->bytes[place] & ~(X_SIGN | Y_SIGN)) == wanted) return place;
    return 0;
}

static void restart_packet_at(wk_ps2 *mouse, uint8_t start)
{
    mouse->have -= start;
    mouse->skipped += start;
    for (int i = 0; i < mouse->have; i++) mouse->bytes[i] = mouse->bytes[start + i];
}

/* Returns false if the bytes gathered turn out to be no packet. */
static bool finish_packet(wk_ps2 *mouse)
{
    uint8_t buttons = unpack(mouse);
    uint8_t held_back = 0;
    mouse->skipping = false;
    if (mouse->recovering) {
        mouse->recovering--;
        uint8_t start = find_other_start(mouse);
        if (start && (buttons != mouse->buttons || is_wild(mouse))) {
            if (start == 3) try_other_id(mouse); /* It was a whole packet of ID 0. */
            restart_packet_at(mouse, start);
            return false;
        }
        if (moves_more_than(mouse, TREMOR) || is_wild(mouse))
            held_back = buttons & ~mouse->buttons & ~mouse->unconfirmed;
    }
    mouse->unconfirmed = held_back;
    mouse->buttons = buttons & ~held_back;
    mouse->have = 0;
    if (mouse->trial) mouse->trial--;
    return true;
}

bool wk_ps2_push(wk_ps2 *mouse, uint8_t byte, uint32_t now_ms)
{
    /* The bytes of a packet come together, so the byte after a silence starts one. */
    if (now_ms - mouse->last_ms > WK_PS2_SILENCE_MS) {
        mouse->skipped += mouse->have;
        mouse->have = 0;
        mouse->recovering = 0;
    }
    mouse->last_ms = now_ms;

    if (mouse->have == 0 && !can_start_packet(mouse, byte)) {
        skip(mouse, byte);
        return false;
    }
    mouse->bytes[mouse->have++] = byte;
    if (mouse->have == 2 && mouse->bytes[0] == SELF_TEST_PASSED && byte == 0) {
        plug_in(mouse);
        return true;
    }
    int size = mouse->id == 0 ? 3 : 4;
    return mouse->have >= size && finish_packet(mouse);
}

size_t wk_ps2_scan(wk_ps2 *mouse, const uint8_t *bytes, size_t from, size_t end, uint32_t now_ms)
{
    while (from < end)
        if (wk_ps2_push(mouse, bytes[from++], now_ms)) return from;
    return 0;
}
