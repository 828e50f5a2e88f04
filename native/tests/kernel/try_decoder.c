/* The decoder on any bytes at any pace: scanning is pushing, and packets stay in range. */
#include "trial.h"

static void check_packet(const wk_ps2 *pushed, const wk_ps2 *scanned)
{
    CHECK(pushed->dx == scanned->dx && pushed->dy == scanned->dy);
    CHECK(pushed->wheel == scanned->wheel && pushed->hwheel == scanned->hwheel);
    CHECK(pushed->buttons == scanned->buttons && pushed->flags == scanned->flags);
    CHECK(pushed->dx >= -256 && pushed->dx <= 255 && pushed->dy >= -255 && pushed->dy <= 256);
    CHECK(pushed->buttons < (pushed->id == 4 ? 32 : 8));
    note(pushed->dx), note(pushed->dy), note(pushed->wheel), note(pushed->buttons);
}

void try_decoder(void)
{
    static const uint8_t ids[] = {0, 3, 4}, telling[] = {0x00, 0x08, 0x09, 0xAA, 0xFA, 0xFF};
    uint8_t id = ids[below(sizeof ids)];
    wk_ps2 *pushed = (wk_ps2 *)any_bytes(sizeof *pushed);
    wk_ps2 *scanned = (wk_ps2 *)any_bytes(sizeof *scanned);
    wk_ps2_init(pushed, id);
    wk_ps2_init(scanned, id);

    uint32_t now = one_in(2) ? 0 : UINT32_MAX - 1000;
    for (int burst = 0; burst < 8; burst++, now += below(800)) {
        size_t size = below(40), from = 0;
        uint8_t *bytes = any_bytes(size);
        for (size_t i = 0; i < size; i++)
            bytes[i] = one_in(3) ? telling[below(sizeof telling)] : (uint8_t)below(256);
        for (size_t i = 0; i < size; i++) {
            if (!wk_ps2_push(pushed, bytes[i], now)) continue;
            from = wk_ps2_scan(scanned, bytes, from, size, now);
            CHECK(from == i + 1);
            check_packet(pushed, scanned);
        }
        CHECK(wk_ps2_scan(scanned, bytes, from, size, now) == 0);
        CHECK(pushed->skipped == scanned->skipped);
    }
}
