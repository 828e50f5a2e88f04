/* The 8042 controller. Its interrupt handler only queues bytes, for the program to read later. */
#include "pc.h"

enum { DATA = 0x60, STATUS = 0x64, COMMAND = 0x64 };
enum { HAS_BYTE = 0x01, BUSY = 0x02, FROM_MOUSE = 0x20, NO_CONTROLLER = 0xFF };
enum { SET_OPTIONS = 0x60, MOUSE_ON = 0xA8, TO_MOUSE = 0xD4 };
enum { KEYBOARD_OFF = 0xAD, KEYBOARD_ON = 0xAE };
enum { BOTH_IRQS = 0x03, SYSTEM_FLAG = 0x04, TRANSLATE_TO_SET_1 = 0x40 };
enum { RESET = 0xFF, SELF_TEST_PASSED = 0xAA };
enum { PATIENCE = 1000000 }; /* reads of the status: about a second, and a self-test takes half */
enum { QUEUE_BYTES = 4096 };

typedef volatile struct queue {
    uint32_t written, read;
    uint8_t bytes[QUEUE_BYTES];
    uint32_t times[QUEUE_BYTES]; /* a slow program must not look like a silent mouse */
} queue;

static queue mouse, keyboard;

void on_controller_irq(void)
{
    uint8_t status = in8(STATUS);
    if (!(status & HAS_BYTE) || status == NO_CONTROLLER) return;
    uint8_t byte = in8(DATA);
    /* Keys arrive in the middle of mouse packets, so ask who sent each byte. */
    queue *to = status & FROM_MOUSE ? &mouse : &keyboard;
    if (to->written - to->read == QUEUE_BYTES) return;
    to->bytes[to->written % QUEUE_BYTES] = byte;
    to->times[to->written % QUEUE_BYTES] = fake_os_getMilliseconds();
    to->written++;
}

/* The handler changes only `written`, and this only `read`, so interrupts can stay on. */
static int take(queue *from, uint32_t *time)
{
    if (from->read == from->written) return -1;
    uint8_t byte = from->bytes[from->read % QUEUE_BYTES];
    *time = from->times[from->read % QUEUE_BYTES];
    from->read++;
    return byte;
}

int take_mouse_byte(uint32_t *time) { return take(&mouse, time); }

int fake_os_readMouseByte(bool wait)
{
    uint32_t time;
    while (wait && mouse.read == mouse.written) wait_for_interrupt();
    return take(&mouse, &time);
}

int fake_os_readScancode(bool wait)
{
    uint32_t time;
    run_due_callbacks();
    while (wait && keyboard.read == keyboard.written) {
        wait_for_interrupt();
        run_due_callbacks();
    }
    return take(&keyboard, &time);
}

void fake_os_waitForInput(void)
{
    if (mouse.read == mouse.written && keyboard.read == keyboard.written) wait_for_interrupt();
    run_due_callbacks();
}

static bool await_status(uint8_t bit, bool set)
{
    for (int tries = 0; tries < PATIENCE; tries++)
        if (!!(in8(STATUS) & bit) == set) return true;
    return false;
}

static void send(uint16_t port, uint8_t byte)
{
    if (await_status(BUSY, false)) out8(port, byte);
}

void fake_os_writeMouseByte(uint8_t byte)
{
    send(COMMAND, TO_MOUSE);
    send(DATA, byte);
}

void start_controller(void)
{
    if (in8(STATUS) == NO_CONTROLLER) {
        print("# no PS/2 controller\n");
        return;
    }
    send(COMMAND, KEYBOARD_OFF);
    send(COMMAND, MOUSE_ON);
    while (in8(STATUS) & HAS_BYTE) in8(DATA);

    fake_os_writeMouseByte(RESET);
    while (await_status(HAS_BYTE, true) && in8(DATA) != SELF_TEST_PASSED) continue;
    if (await_status(HAS_BYTE, true)) in8(DATA); /* its ID */

    send(COMMAND, SET_OPTIONS);
    send(DATA, BOTH_IRQS | SYSTEM_FLAG | TRANSLATE_TO_SET_1);
    send(COMMAND, KEYBOARD_ON);
}
