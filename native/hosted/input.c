/* The mouse and keyboard. The guest gets one packet or key each time it waits, and never sooner,
 * so what it draws does not depend on how fast it runs. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "hosted.h"

enum { QUEUE_LENGTH = 1 << 16 };
enum { READ_DATA = 0xEB, ENABLE_REPORTING = 0xF4, RESET = 0xFF };

/* How many polls of an empty queue, with nothing read between them, count as waiting. */
enum {
    MAIN_LOOP = 2,         /* it has come round, so it has drawn */
    BESIDE_POINTER = 1000, /* the pointer's calls do the waiting; these polls are only a look */
    SILENT_MOUSE = 1 << 20 /* a driver that is setting up spins until its own timeout */
};

typedef struct queue {
    uint32_t added, taken, empty_polls;
    event events[QUEUE_LENGTH];
} queue;

static queue updates, mouse_bytes, scancodes;
static uint32_t mouse_patience = SILENT_MOUSE;
static void (*callback)(uint16_t x, uint16_t y, uint8_t buttons);
static bool in_callback, main_takes_updates;
static int host;

uint64_t machine_time;
uint32_t inputs_taken;

void connect_input(int socket)
{
    host = socket;
    fcntl(host, F_SETFD, FD_CLOEXEC);
}

static bool is_empty(const queue *q) { return q->added == q->taken; }

static void add(queue *q, event e)
{
    if (q->added - q->taken < QUEUE_LENGTH) q->events[q->added++ % QUEUE_LENGTH] = e;
}

static void forget_polls(void) { mouse_bytes.empty_polls = scancodes.empty_polls = 0; }

/* Whether the guest has found a queue empty that input could fill, since this was last asked. */
bool has_polled_in_vain(void)
{
    bool polled = scancodes.empty_polls || (mouse_bytes.empty_polls && mouse_patience == MAIN_LOOP);
    forget_polls();
    return polled;
}

static void tell_host(uint16_t message)
{
    while (send(host, &message, sizeof message, MSG_NOSIGNAL) < 0 && errno == EINTR) continue;
}

/* Queues what wsbe sends, and returns the event that lets the guest run again. That is one of kind
 * TIME if the clock reaches `wake_at` first; any later event then stays in the batch. */
static event receive(bool asked, uint64_t wake_at)
{
    static event batch[BATCH];
    static size_t count, next;
    while (machine_time < wake_at) {
        if (next == count) {
            if (!asked) tell_host(WANT_INPUT);
            ssize_t size;
            do size = recv(host, batch, sizeof batch, 0);
            while (size < 0 && errno == EINTR);
            if (size <= 0) exit(EXIT_SUCCESS); /* the machine was switched off */
            unmap_pages_if_asked();
            count = size / sizeof *batch;
            next = 0;
            asked = false;
        }
        event e = batch[next];
        if (e.time > machine_time) machine_time = e.time;
        if (e.kind != TIME && machine_time >= wake_at) break;
        next++;
        if (e.kind >= PACKET) return e;
        if (e.kind == BREAK) wait_for_debugger(e.packet);
        if (e.kind == SCANCODE) add(&scancodes, e);
        if (e.kind == MOUSE_BYTE) add(&mouse_bytes, e);
    }
    return (event){.kind = TIME};
}

/* With a callback and no loop that asks for updates, any wait of main's lets the callback run. */
bool is_interrupt_driven(void) { return callback && !in_callback && !main_takes_updates; }

static event next_update(void);

/* A mouse that is plugged in holds no button, so that ends a drag. */
static void queue_update(event e)
{
    static uint16_t held;
    if (e.kind == PACKET || (e.kind == HOT_PLUG && held)) {
        add(&updates, e);
        held = e.value;
    }
}

/* The guest waits for input or for a time, so its frame is done. True if the time came first. */
bool end_frame(uint64_t wake_at)
{
    check_canaries();
    status->wake_at = wake_at == NEVER ? 0 : wake_at;
    event e = receive(false, wake_at);
    status->wake_at = 0;
    status->turns++;
    forget_polls();
    if (e.kind == TIME) {
        if (wake_at > guest_time) guest_time = wake_at;
        status->latest.kind = TIME;
    } else {
        guest_time = machine_time;
        note_input();
        if (e.kind != HURRY) status->latest = e;
    }
    if (status->mouse_use == USES_POINTER) queue_update(e);
    if (e.kind == HOT_PLUG) mouse_patience = SILENT_MOUSE;
    while (is_interrupt_driven() && !is_empty(&updates)) next_update();
    return e.kind == TIME;
}

static event take(queue *q)
{
    while (is_empty(q)) {
        has_read_clock(); /* Only reads in a row count as spinning. */
        end_frame(NEVER);
    }
    forget_polls();
    inputs_taken++;
    return q->events[q->taken++ % QUEUE_LENGTH];
}

static int read_byte(queue *q, bool wait, uint32_t patience)
{
    if (!wait && is_empty(q) && ++q->empty_polls >= patience) wait_for_interrupt();
    return wait || !is_empty(q) ? take(q).value : -1;
}

static event next_update(void)
{
    status->mouse_use = USES_POINTER;
    event update = take(&updates);
    if (callback && !in_callback) {
        in_callback = true;
        callback(update.x, update.y, (uint8_t)update.value);
        in_callback = false;
    }
    return update;
}

void run_callbacks(void)
{
    main_takes_updates = true;
    while (callback) next_update();
}

void fake_os_installMouseCallback(void (*new_callback)(uint16_t x, uint16_t y, uint8_t buttons))
{
    status->mouse_use = USES_POINTER;
    callback = new_callback;
}

void fake_os_waitForMouseUpdate(uint16_t *x, uint16_t *y, uint8_t *buttons)
{
    main_takes_updates |= !in_callback;
    event update = next_update();
    *x = update.x;
    *y = update.y;
    *buttons = (uint8_t)update.value;
}

int fake_os_readMouseByte(bool wait)
{
    if (status->mouse_use == USES_NO_MOUSE) status->mouse_use = USES_BYTES;
    if (mouse_bytes.empty_polls + 1 == SILENT_MOUSE) mouse_patience = MAIN_LOOP;
    return read_byte(&mouse_bytes, wait, mouse_patience);
}

void fake_os_writeMouseByte(uint8_t byte)
{
    if (status->mouse_use == USES_POINTER) return; /* the system's driver has the mouse */
    status->mouse_use = USES_BYTES;
    if (byte == READ_DATA) wait_for_interrupt(); /* in remote mode, this is how a driver waits */
    if (byte == ENABLE_REPORTING) mouse_patience = MAIN_LOOP;
    if (byte == RESET) {
        mouse_patience = SILENT_MOUSE;
        mouse_bytes.taken = mouse_bytes.added;
    }
    tell_host(byte);
    receive(true, NEVER);
}

int fake_os_readScancode(bool wait)
{
    bool only_looks = status->mouse_use == USES_POINTER && !is_interrupt_driven();
    return read_byte(&scancodes, wait, only_looks ? BESIDE_POINTER : MAIN_LOOP);
}

void fake_os_waitForInput(void)
{
    if (is_empty(&mouse_bytes) && is_empty(&scancodes)) wait_for_interrupt();
    forget_polls();
}
