/* A kernel's main does not return: it halts, or spins in a loop with nothing in it, and lets
 * interrupts do the work. Both end a frame at the same point however fast the guest runs. */
#define _GNU_SOURCE
#include <signal.h>
#include <string.h>
#include <sys/time.h>

#include "hosted.h"

#if defined IS_A_PC
enum { NOP = 0x90, JUMP = 0xE9, SHORT_JUMP = 0xEB, REP = 0xF3, HLT = 0xF4, STI = 0xFB };

static const uint8_t *pc_of(const ucontext_t *it) { return (void *)it->uc_mcontext.gregs[REG_PC]; }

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

/* The instruction that the processor refused, or NULL if the fault is of another kind. */
static const uint8_t *refused_instruction(const siginfo_t *fault, const ucontext_t *context)
{
    const uint8_t *pc = pc_of(context);
    bool is_readable = (uint64_t)(uintptr_t)pc >> 47 == 0;
    return fault->si_signo == SIGSEGV && fault->si_code == SI_KERNEL && is_readable ? pc : NULL;
}

bool emulate_halt(const siginfo_t *fault, ucontext_t *context)
{
    const uint8_t *pc = refused_instruction(fault, context);
    if (!pc || (*pc != HLT && *pc != STI)) return false;
    if (*pc == HLT) wait_for_interrupt();
    context->uc_mcontext.gregs[REG_PC]++;
    return true;
}

/* PORT_IO, PRIVILEGED for what else only a kernel may do, or NO_FAULT. */
uint32_t hardware_access(const siginfo_t *fault, const ucontext_t *context)
{
    enum { TWO_BYTES = 0x0F, WORD_SIZED = 0x66, INT = 0xCD, CLI = 0xFA };
    const uint8_t *pc = refused_instruction(fault, context);
    if (!pc) return NO_FAULT;
    while (*pc == WORD_SIZED || *pc == REP) pc++;
    /* The forms of in and out are E4 to E7, EC to EF, and for strings 6C to 6F. */
    if ((*pc & 0xF4) == 0xE4 || (*pc & 0xFC) == 0x6C) return PORT_IO;
    if (*pc == CLI || *pc == INT) return PRIVILEGED;
    /* These reach the descriptor tables, the control registers and the model's own registers. */
    static const uint8_t seconds[] = {0x00, 0x01, 0x20, 0x22, 0x30, 0x32};
    return *pc == TWO_BYTES && memchr(seconds, pc[1], sizeof seconds) ? PRIVILEGED : NO_FAULT;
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

#ifndef IS_A_PC
bool emulate_halt(const siginfo_t *fault, ucontext_t *context)
{
    (void)fault, (void)context;
    return false;
}

uint32_t hardware_access(const siginfo_t *fault, const ucontext_t *context)
{
    (void)fault, (void)context;
    return NO_FAULT;
}
#endif

/* Such a loop changes nothing and has no way out, so it does not matter when it is noticed. It is
 * a hang only if the program wants input that can no longer reach it. */
SIGNAL_HANDLER on_tick(int number, siginfo_t *info, void *context)
{
    enum { LONGEST_LOOP = 8 };
    (void)number, (void)info;
    const uint8_t *start = pc_of(context), *pc = start;
    for (int i = 0; i < LONGEST_LOOP && pc && (pc = after_idling(pc)); i++)
        while (pc == start && (is_interrupt_driven() || !status->reads_input)) end_frame(NEVER);
}

void watch_for_empty_loop(void)
{
    struct sigaction action = {.sa_sigaction = on_tick,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigaction(SIGVTALRM, &action, NULL);
    const struct timeval tick = {.tv_usec = 10 * 1000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){tick, tick}, NULL);
}
