/* The clock: the 8254 timer interrupts once a millisecond, and we count. */
#include "pc.h"

enum { CHANNEL_0 = 0x40, MODE = 0x43, REPEATING = 0x34 };
enum { TICKS_PER_MILLISECOND = 1193 }; /* it runs at 1,193,182 Hz */

static volatile uint32_t milliseconds;

void start_timer(void)
{
    out8(MODE, REPEATING);
    out8(CHANNEL_0, TICKS_PER_MILLISECOND & 0xFF);
    out8(CHANNEL_0, TICKS_PER_MILLISECOND >> 8);
}

void on_timer_irq(void) { milliseconds++; }

uint32_t fake_os_getMilliseconds(void) { return milliseconds; }

void fake_os_sleep(uint32_t length)
{
    uint32_t start = milliseconds;
    do {
        run_due_callbacks();
        wait_for_interrupt();
    } while (milliseconds - start < length);
}
