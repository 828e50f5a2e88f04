/* Sleeping on the machine's clock, for fake_os.h and in place of libc's calls.
 *
 * Programs call libc's sleeps for two reasons. An animation wants the time to pass. Others only
 * want to spare the processor until there is input, or to give a device a moment, and their frame
 * for a packet should show that packet. So input cuts such sleeps short, until the program shows
 * that it is an animation: its picture changes between two sleeps with no input between them. */
#define _GNU_SOURCE
#include <poll.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "hosted.h"

enum { MOST_SKIPPED = 1000 }; /* sleeps for one input; a guest that wants more ignores input */
#define LOOK_EVERY (100 * MILLISECOND) /* a checksum of the picture is too slow for every input */

static bool is_animation;
static bool in_a_hurry; /* input has come, and the guest has not yet finished with it */
static uint32_t skipped, changes, inputs_seen;
static uint64_t input_time, next_look;

/* When the latest sleep would have ended, had no sleep been cut short since the latest input. */
static uint64_t due;

/* The guest as it was at an earlier sleep. */
static struct {
    bool is_valid, was_idle;
    uint32_t inputs_taken;
    uint64_t checksum;
} earlier;

void note_input(void)
{
    in_a_hurry = true;
    skipped = 0;
    changes = 0;
    input_time = guest_time;
    due = 0;
    earlier.is_valid = false;
    if (next_look > guest_time + LOOK_EVERY) next_look = guest_time;
}

/* Notes the picture, and holds it against the earlier one. False if that one cannot be compared. */
static bool look_for_animation(bool is_idle)
{
    uint64_t checksum = picture_checksum();
    bool compares = earlier.is_valid && earlier.was_idle == is_idle &&
                    earlier.inputs_taken == inputs_taken;
    if (compares && checksum != earlier.checksum) {
        /* A busy guest may well draw once between two delays. */
        if (is_idle || ++changes == 2) is_animation = true;
    }
    earlier.is_valid = true;
    earlier.was_idle = is_idle;
    earlier.inputs_taken = inputs_taken;
    earlier.checksum = checksum;
    return compares;
}

/* An idle guest has nothing left to do until more input comes. Now and then it is sent round its
 * loop once more at once, to see whether it draws by itself. */
static bool skips_idle_sleep(void)
{
    if (guest_time >= next_look) {
        if (!look_for_animation(true)) return in_a_hurry;
        /* The longer nothing happens, the less often we look. */
        next_look = guest_time + LOOK_EVERY + (guest_time - input_time) / 2;
    }
    if (!is_animation) due = 0;
    return false;
}

static bool skips_busy_sleep(void)
{
    if (!in_a_hurry) return false;
    look_for_animation(false);
    if (!is_animation && ++skipped > MOST_SKIPPED) {
        is_animation = true;
        due = 0;
    }
    return !is_animation;
}

/* Returns false if input came first and `yields` is true. */
static bool sleep_until(uint64_t time, bool yields)
{
    do {
        if (!end_frame(time) && yields) return false;
    } while (guest_time < time);
    return true;
}

/* The machine has one thread. Any other, or a child process, sleeps in real time. */
static bool sleeps_elsewhere(uint64_t length)
{
    if (syscall(SYS_gettid) == main_thread) return false;
    uint64_t milliseconds = length / MILLISECOND;
    poll(NULL, 0, milliseconds < INT32_MAX ? (int)milliseconds : -1);
    return true;
}

void sleep_exactly(uint64_t length)
{
    if (sleeps_elsewhere(length)) return;
    has_read_clock();
    sleep_until(guest_time + length, false);
}

static void sleep_for(uint64_t length)
{
    if (length < MILLISECOND) length = MILLISECOND;
    if (sleeps_elsewhere(length)) return;
    bool took_input = inputs_taken != inputs_seen;
    inputs_seen = inputs_taken;
    bool is_idle = (has_polled_in_vain() && !took_input) || is_interrupt_driven();
    /* A busy guest that watches the clock is waiting for a certain time, which no hurry brings. */
    bool watches_clock = has_read_clock() && !is_idle;
    bool yields = status->reads_input && !is_animation && !watches_clock;
    bool skips = yields && (is_idle ? skips_idle_sleep() : skips_busy_sleep());

    /* An animation makes up for the sleeps that were cut short before it was known for one. */
    uint64_t end = (due > guest_time ? due : guest_time) + length;
    due = end;
    if (skips) return;
    in_a_hurry = false;
    yields = yields && !is_animation;
    status->can_hurry = yields && !is_idle;
    sleep_until(end, yields);
    status->can_hurry = false;
    due = end;
    /* A sleep that input cut short is the first to be compared with, if the guest was busy. */
    if (in_a_hurry && yields && !is_idle) look_for_animation(false);
}

void fake_os_sleep(uint32_t milliseconds)
{
    sleep_exactly((milliseconds ? milliseconds : 1) * MILLISECOND);
}

static uint64_t microseconds(const struct timespec *time)
{
    uint64_t seconds = time->tv_sec < INT32_MAX ? time->tv_sec : INT32_MAX;
    return time->tv_sec < 0 ? 0 : seconds * SECOND + (time->tv_nsec + 999) / 1000;
}

int nanosleep(const struct timespec *length, struct timespec *left)
{
    (void)left;
    sleep_for(microseconds(length));
    return 0;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left)
{
    if (!(flags & TIMER_ABSTIME)) return nanosleep(time, left);
    struct timespec now;
    clock_gettime(clock, &now);
    if (microseconds(time) > microseconds(&now))
        sleep_exactly(microseconds(time) - microseconds(&now));
    return 0;
}

int usleep(useconds_t length)
{
    sleep_for(length);
    return 0;
}

unsigned sleep(unsigned seconds)
{
    sleep_for(seconds * SECOND);
    return 0;
}

int pause(void)
{
    if (!sleeps_elsewhere(NEVER)) end_frame(NEVER);
    return 0;
}
