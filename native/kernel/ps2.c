/* The PS/2 mouse decoder. */
#include "wk.h"

#define SILENCE_MS 500

enum { ALWAYS_SET = 0x08, X_SIGN = 0x10, Y_SIGN = 0x20, OVERFLOWS = 0xC0, SELF_TEST_PASSED = 0xAA };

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

static void unpack(wk_ps2 *mouse)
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
    mouse->buttons = (first & 7) | extra;
}

bool wk_ps2_push(wk_ps2 *mouse, uint8_t byte, uint32_t now_ms)
{
    if (now_ms - mouse->last_ms > SILENCE_MS) mouse->skipped += mouse->have, mouse->have = 0;
    mouse->last_ms = now_ms;
    if (mouse->have == 0 && (!(byte & ALWAYS_SET) || (byte & OVERFLOWS) == OVERFLOWS)) {
        mouse->skipped++;
        return false;
    }
    mouse->bytes[mouse->have++] = byte;
    if (mouse->have == 2 && mouse->bytes[0] == SELF_TEST_PASSED && byte == 0) {
        mouse->dx = mouse->dy = mouse->wheel = mouse->hwheel = 0;
        mouse->id = mouse->have = mouse->buttons = 0;
        mouse->flags = WK_PS2_RECONNECT;
        return true;
    }
    if (mouse->have < (mouse->id ? 4 : 3)) return false;
    mouse->have = 0;
    unpack(mouse);
    return true;
}

size_t wk_ps2_scan(wk_ps2 *mouse, const uint8_t *bytes, size_t from, size_t end, uint32_t now_ms)
{
    while (from < end)
        if (wk_ps2_push(mouse, bytes[from++], now_ms)) return from;
    return 0;
}
