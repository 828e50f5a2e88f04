/* A kernel's main does not return: it idles, and lets interrupts do the work. These are the ways of
 * idling that end a frame at the same point however fast the guest runs. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "hosted.h"

/* ---- Sleeping, in place of libc's calls. ---- */

int nanosleep(const struct timespec *length, struct timespec *left)
{
    if (is_interrupt_driven()) return end_frame(), 0;
    int error = clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
    return error ? errno = error, -1 : 0;
}

int usleep(useconds_t length)
{
    return nanosleep(&(struct timespec){length / 1000000, length % 1000000 * 1000}, NULL);
}

unsigned sleep(unsigned seconds)
{
    struct timespec left = {.tv_sec = seconds};
    return nanosleep(&left, &left) ? left.tv_sec : 0;
}

int pause(void) { return nanosleep(&(struct timespec){.tv_sec = INT32_MAX}, NULL); }

/* ---- Halting, and spinning in a loop with nothing in it. ---- */

#if defined __x86_64__
enum { NOP = 0x90, JUMP = 0xE9, SHORT_JUMP = 0xEB, REP = 0xF3, HLT = 0xF4, STI = 0xFB };

static const uint8_t *pc_of(const ucontext_t *it) { return (void *)it->uc_mcontext.gregs[REG_RIP]; }

/* The instruction that follows one that does nothing, or NULL if it does something. */
static const uint8_t *after_idling(const uint8_t *pc)
{
    int32_t distance;
    if (*pc == NOP || *pc == REP) return pc + 1; /* `pause` is the two together */
    if (*pc == SHORT_JUMP) return pc + 2 + (int8_t)pc[1];
    if (*pc != JUMP) return NULL;
    memcpy(&distance, pc + 1, sizeof distance);
    return pc + 5 + distance;
}

bool emulate_halt(const siginfo_t *fault, ucontext_t *context)
{
    const uint8_t *pc = pc_of(context);
    if (fault->si_signo != SIGSEGV || fault->si_code != SI_KERNEL) return false;
    if (context->uc_mcontext.gregs[REG_RIP] >> 47 || (*pc != HLT && *pc != STI)) return false;
    if (*pc == HLT) end_frame();
    context->uc_mcontext.gregs[REG_RIP]++;
    return true;
}
#elif defined __aarch64__
static const uint8_t *pc_of(const ucontext_t *it) { return (void *)it->uc_mcontext.pc; }

static const uint8_t *after_idling(const uint8_t *pc)
{
    uint32_t code = *(const uint32_t *)pc;
    if ((code & ~0x60u) == 0xD503201F) return pc + 4;              /* nop, yield, wfe, wfi */
    return code >> 26 == 5 ? pc + ((int32_t)(code << 6) >> 4) : NULL; /* b */
}
#else
#define pc_of(context) ((void)(context), NULL)
#define after_idling(pc) NULL
#endif

#ifndef __x86_64__
bool emulate_halt(const siginfo_t *fault, ucontext_t *cpu) { return (void)fault, (void)cpu, false; }
#endif

/* Such a loop changes nothing and has no way out, so it does not matter when it is noticed. */
static void on_tick(int number, siginfo_t *info, void *context)
{
    enum { LONGEST_LOOP = 8 };
    (void)number, (void)info;
    const uint8_t *start = pc_of(context), *pc = start;
    for (int i = 0; i < LONGEST_LOOP && pc && (pc = after_idling(pc)); i++)
        while (pc == start && is_interrupt_driven()) end_frame();
}

void watch_for_empty_loop(void)
{
    struct sigaction action = {.sa_sigaction = on_tick,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigaction(SIGVTALRM, &action, NULL);
    const struct timeval tick = {.tv_usec = 10 * 1000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){tick, tick}, NULL);
}
