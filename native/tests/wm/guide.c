/* The porting guide's glue, on the machine of `wsbe guest`. Its bytes come while it waits. */
#include "fake_os.h"

void gui_byte(uint8_t byte, bool from_mouse);

#define milliseconds fake_os_getMilliseconds

static void wait_for_interrupt(void)
{
    fake_os_waitForInput();
    int byte;
    while ((byte = fake_os_readScancode(false)) >= 0)
        gui_byte((uint8_t)byte, false);
    while ((byte = fake_os_readMouseByte(false)) >= 0)
        gui_byte((uint8_t)byte, true);
}

#include "glue.inc"

int main(void)
{
    static uint8_t memory[7 << 20]; /* what the guide gives for 640x480 */
    fake_os_mode mode;
    void *pixels = fake_os_getVideoMode(&mode);
    fake_os_writeMouseByte(0xF4);
    fake_os_readMouseByte(true);
    gui_run((wk_surface){pixels, mode.width, mode.height, (int32_t)mode.pitch,
                         wk_format_of(mode.depth, mode.red.shift, mode.green.bits)},
            memory, sizeof memory, 0);
    return 1;
}
