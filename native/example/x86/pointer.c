/* The mouse driver, on the kernel's decoder. It logs every packet on the serial port once the
 * program has dealt with it, which makes a trace that `wsbe replay` reads. */
#include "pc.h"
#include "wk.h"

enum { START_REPORTING = 0xF4, ACKNOWLEDGE = 0xFA };

static wk_ps2 mouse;
static bool started, awaiting_acknowledge, packet_to_log, in_callback, main_takes_updates;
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
    pointer_x = width / 2;
    pointer_y = height / 2;
    wk_ps2_init(&mouse, 0);
    start_reporting();
    started = true;
}

static void log_packet(void)
{
    if (!packet_to_log) return;
    packet_to_log = false;
    for (int i = 0; i < 3; i++) {
        print_hex(mouse.bytes[i]);
        print(i < 2 ? " " : "\n");
    }
}

/* Decodes the bytes that have come, up to the end of a packet. False if they hold no whole one. */
static bool read_packet(void)
{
    uint32_t time;
    int byte;
    while ((byte = take_mouse_byte(&time)) >= 0) {
        if (awaiting_acknowledge && byte == ACKNOWLEDGE) {
            awaiting_acknowledge = false;
            print("# mouse ready\n");
        } else if (wk_ps2_push(&mouse, (uint8_t)byte, time)) {
            return true;
        }
    }
    return false;
}

static uint16_t within(int32_t value, uint16_t size)
{
    return (uint16_t)(value < 0 ? 0 : value >= size ? size - 1 : value);
}

/* Moves the pointer by the next packet and runs the callback. False if no packet has come. */
static bool update(void)
{
    log_packet();
    for (;;) {
        uint8_t held = mouse.buttons;
        if (!read_packet()) return false;
        if (!(mouse.flags & WK_PS2_RECONNECT)) {
            packet_to_log = true;
            break;
        }
        /* A new mouse is silent and holds no button, so a drag must end here. */
        print("AA 00\n");
        start_reporting();
        if (held) break;
    }
    pointer_x = within(pointer_x + mouse.dx, width);
    pointer_y = within(pointer_y + mouse.dy, height);
    if (on_update && !in_callback) {
        in_callback = true;
        on_update(pointer_x, pointer_y, mouse.buttons);
        in_callback = false;
    }
    return true;
}

void fake_os_installMouseCallback(void (*callback)(uint16_t x, uint16_t y, uint8_t buttons))
{
    if (!started) start();
    on_update = callback;
}

void fake_os_waitForMouseUpdate(uint16_t *x, uint16_t *y, uint8_t *buttons)
{
    if (!started) start();
    if (!in_callback) main_takes_updates = true;
    while (!update()) wait_for_interrupt();
    *x = pointer_x;
    *y = pointer_y;
    *buttons = mouse.buttons;
}

void run_due_callbacks(void)
{
    while (on_update && !in_callback && !main_takes_updates && update()) continue;
}
