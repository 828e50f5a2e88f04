/* The whole porting interface: a framebuffer, a clock, a PS/2 mouse and a keyboard.
 *
 * A program starts at `int main(void)`, with the video mode set. It has one thread, and none of its
 * code runs in an interrupt handler. Input is queued in order until the program asks for it.
 * The three calls of the tutorial "Windowing Systems by Example" keep their names and types.
 */
#ifndef FAKE_OS_H
#define FAKE_OS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Video. Neither call waits, the mode never changes, and what is written is shown. ---- */

/* A channel's mask as VBE gives it: ((1 << bits) - 1) << shift. */
typedef struct fake_os_channel {
    uint8_t bits, shift;
} fake_os_channel;

typedef struct fake_os_mode {
    uint16_t width, height;
    uint32_t pitch; /* bytes from one row to the next */
    uint8_t depth;  /* 15, 16, 24 or 32; a pixel takes (depth + 7) / 8 bytes, lowest first */
    fake_os_channel red, green, blue;
} fake_os_mode;

/* Describes the mode, and returns the framebuffer: pitch * height bytes. */
void *fake_os_getVideoMode(fake_os_mode *mode);

/* The same framebuffer, whatever its mode. Indexing it as [y * width + x] is right only at 32 bits
 * and a tight pitch. */
uint32_t *fake_os_getActiveVesaBuffer(uint16_t *width, uint16_t *height);

/* ---- Time. Under `wsbe guest` it is the machine's own, so a replay always sees the same. ---- */

/* Milliseconds since the machine started. The count wraps round after 49 days. */
uint32_t fake_os_getMilliseconds(void);

/* Returns when that many milliseconds have passed. Input is queued meanwhile. */
void fake_os_sleep(uint32_t milliseconds);

/* ---- The mouse as a pointer. The first of these calls starts the system's mouse driver. ----
 *
 * Every packet makes one update, even if it changes nothing. The pointer starts at (width / 2,
 * height / 2), moves one pixel a count and stays on the screen. `buttons` are those held after the
 * motion: 1 left, 2 right, 4 middle. A mouse that is plugged in while a button is held also makes
 * an update, which releases it. */

/* Returns at once. The callback replaces any earlier one; NULL removes it. It runs once an update,
 * and never within itself. If main calls fake_os_waitForMouseUpdate, it runs there. Otherwise it
 * runs while main is in fake_os_sleep or fake_os_readScancode, and after main has returned 0. Then
 * it runs on another stack, so that main's local variables stay as they were. */
void fake_os_installMouseCallback(void (*callback)(uint16_t x, uint16_t y, uint8_t buttons));

/* Waits for the next update, runs the callback on it if there is one, and returns it. */
void fake_os_waitForMouseUpdate(uint16_t *x, uint16_t *y, uint8_t *buttons);

/* ---- The mouse as bytes, for a program with a driver of its own. ----
 *
 * Use these or the two calls above, not both: each byte goes to one reader only. The mouse starts
 * as after a reset, with its self-test bytes already read: ID 0, silent until it gets 0xF4. */

/* The next byte from the mouse, answers to commands included. If none is queued, waits for one
 * when `wait` is true, and otherwise returns -1. An answer may take a moment to arrive. */
int fake_os_readMouseByte(bool wait);

/* Sends the mouse a command or an argument, and does not wait for its answer. */
void fake_os_writeMouseByte(uint8_t byte);

/* ---- The keyboard, which is on from the start and has a queue of its own. ---- */

/* The next byte of scancode set 1, as a PC's controller delivers it: a release has bit 7 set, and
 * an 0xE0 prefix is a byte of its own. `wait` is as for fake_os_readMouseByte. */
int fake_os_readScancode(bool wait);

/* For a loop that reads both queues with `wait` false. It returns at once if either has a byte, and
 * otherwise rests until one may have. */
void fake_os_waitForInput(void);

#ifdef __cplusplus
}
#endif

#endif
