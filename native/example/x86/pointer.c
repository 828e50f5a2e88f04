/* The mouse driver, on the kernel's decoder. It logs every packet on the serial port once the
 * program has dealt with it, which makes a trace that `wsbe replay` reads. */
#include "pc.h"
#include "wk.h"

enum { START_REPORTING = 0xF4, ACKNOWLEDGE = 0xFA };

static wk_ps2 mouse;
static bool started, awaiting_acknowledge, packet_to_log;
static uint16_t width, height, pointer_x, pointer_y;
static void (*on_update)(uint16_t x, uint16_t y, uint8_t buttons);

static void start_reporting(void)
{
    fake_os_writeMouseByte(START_REPORTING);
    awaiting_acknowledge = true;
}

static void start(void)
{
    fake_os_getActiveVesaBuffer(&width, &height);
    pointer_x = width / 2, pointer_y = height / 2;
    wk_ps2_init(&mouse, 0);
    start_reporting();
    started = true;
}

static void log_packet(void)
{
    for (int i = 0; i < 3; i++) print_hex(mouse.bytes[i]), print(i < 2 ? " " : "\n");
}

static void read_packet(void)
{
    for (;;) {
        uint8_t byte = (uint8_t)fake_os_readMouseByte(true);
        if (awaiting_acknowledge && byte == ACKNOWLEDGE) {
            awaiting_acknowledge = false;
            print("# mouse ready\n");
        } else if (wk_ps2_push(&mouse, byte, 0)) {
            if (!(mouse.flags & WK_PS2_RECONNECT)) return;
            start_reporting();
        }
    }
}

static uint16_t within(int32_t value, uint16_t size)
{
    return (uint16_t)(value < 0 ? 0 : value >= size ? size - 1 : value);
}

void fake_os_installMouseCallback(void (*callback)(uint16_t x, uint16_t y, uint8_t buttons))
{
    if (!started) start();
    on_update = callback;
}

void fake_os_waitForMouseUpdate(uint16_t *x, uint16_t *y, uint8_t *buttons)
{
    static bool in_callback;
    if (!started) start();
    if (packet_to_log) log_packet();
    read_packet();
    packet_to_log = true;

    *x = pointer_x = within(pointer_x + mouse.dx, width);
    *y = pointer_y = within(pointer_y + mouse.dy, height);
    *buttons = mouse.buttons;
    if (!on_update || in_callback) return;
    in_callback = true;
    on_update(*x, *y, *buttons);
    in_callback = false;
}
