/* The window manager on the machine of fake_os.h: its screen, its memory and its input. */
#include "../wm.h"
#include "fake_os.h"

static uint8_t memory[48 << 20]; /* for the screen and all the windows */

enum { GET_ID = 0xF2, SET_RATE = 0xF3, START = 0xF4, STOP = 0xF5, ACKNOWLEDGE = 0xFA };

/* The mouse's next byte, or -1 if none comes in time. */
static int await_answer(void)
{
    int byte = fake_os_readMouseByte(false);
    for (int waited = 0; byte < 0 && waited < 50; waited++) {
        fake_os_sleep(1);
        byte = fake_os_readMouseByte(false);
    }
    return byte;
}

static void command(uint8_t byte)
{
    fake_os_writeMouseByte(byte);
    int answer;
    do
        answer = await_answer();
    while (answer >= 0 && answer != ACKNOWLEDGE);
}

/* A mouse hides its wheel and its side buttons until it is given these sample rates in a row. */
static void start_mouse(wk_ps2 *mouse)
{
    static const uint8_t rates[] = {200, 100, 80, 200, 200, 80, 100};
    command(STOP);
    for (size_t i = 0; i < sizeof rates; i++) {
        command(SET_RATE);
        command(rates[i]);
    }
    command(GET_ID);
    int id = await_answer();
    wk_ps2_init(mouse, id == 3 || id == 4 ? (uint8_t)id : 0);
    command(START);
}

static bool start_desktop(wk_desktop *desktop)
{
    fake_os_mode mode;
    void *pixels = fake_os_getVideoMode(&mode);
    wk_surface framebuffer = {pixels, mode.width, mode.height, (int32_t)mode.pitch,
                              wk_format_of(mode.depth, mode.red.shift, mode.green.bits)};
    const wk_allocator *heap = wk_heap(memory, sizeof memory);
    return wk_start_desktop(desktop, &framebuffer, &wk_exported_theme, &wk_us_keymap, heap);
}

static _Noreturn void run_desktop(wk_desktop *desktop)
{
    wk_ps2 mouse;
    start_mouse(&mouse);
    for (;;) {
        /* One frame shows all the input that has come, so a slow machine never falls behind. */
        wk_update(desktop);
        fake_os_waitForInput();
        int byte;
        while ((byte = fake_os_readScancode(false)) >= 0)
            wk_take_scancode(desktop, (uint8_t)byte);
        while ((byte = fake_os_readMouseByte(false)) >= 0) {
            uint32_t now = fake_os_getMilliseconds();
            if (!wk_ps2_push(&mouse, (uint8_t)byte, now))
                continue;
            wk_take_packet(desktop, &mouse, now);
            if (mouse.flags & WK_PS2_RECONNECT)
                start_mouse(&mouse);
        }
    }
}
