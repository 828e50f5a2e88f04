/* The machine's clock, for fake_os.h and in place of libc's calls. It stands still while the guest
 * runs, so what the guest draws does not depend on how fast the host is. */
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "hosted.h"

enum { SPINNING = 10000 }; /* reads of a clock that stands still, which count as a wait */
#define TIMER_TICK (10 * MILLISECOND)
#define YEAR_2000 946684800 /* the date at power-on, in seconds since 1970 */

uint64_t guest_time;
static uint32_t reads; /* since the guest last waited */

static uint64_t read_clock(void)
{
    if (++reads == SPINNING) {
        sleep_exactly(MILLISECOND);
        reads = 1;
    }
    return guest_time;
}

/* Whether it has done so since this was last asked. */
bool has_read_clock(void)
{
    bool has_read = reads > 0;
    reads = 0;
    return has_read;
}

/* A loop that halts or polls goes round again on input. If it watches the clock, it also does so
 * at each tick of the timer. */
void wait_for_interrupt(void)
{
    end_frame(has_read_clock() ? guest_time + TIMER_TICK - guest_time % TIMER_TICK : NEVER);
}

uint32_t fake_os_getMilliseconds(void) { return (uint32_t)(read_clock() / MILLISECOND); }

int clock_gettime(clockid_t clock, struct timespec *result)
{
    /* Processor time stays real, so that a guest can still measure its own speed. */
    if (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)
        return syscall(SYS_clock_gettime, clock, result);
    uint64_t now = read_clock();
    bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    result->tv_sec = now / SECOND + (is_date ? YEAR_2000 : 0);
    result->tv_nsec = now % SECOND * 1000;
    return 0;
}

int gettimeofday(struct timeval *result, void *zone)
{
    (void)zone;
    uint64_t now = read_clock();
    result->tv_sec = YEAR_2000 + now / SECOND;
    result->tv_usec = now % SECOND;
    return 0;
}

time_t time(time_t *result)
{
    time_t seconds = YEAR_2000 + read_clock() / SECOND;
    if (result) *result = seconds;
    return seconds;
}
