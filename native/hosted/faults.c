/* Notes in the status page where a guest crashed or hung, and then lets it die. */
#define _GNU_SOURCE
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include "hosted.h"

/* wsbe sends SIGXCPU to a guest that hangs. */
static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGXCPU};

static uintptr_t load_address, guest_end;

#if defined IS_A_PC
static bool was_write(const mcontext_t *cpu) { return cpu->gregs[REG_ERR] & 2; }

static void undo_wild_call(mcontext_t *cpu, uintptr_t address)
{
    if ((uintptr_t)cpu->gregs[REG_PC] != address) return;
    cpu->gregs[REG_PC] = *(greg_t *)cpu->gregs[REG_SP] - 1;
    cpu->gregs[REG_SP] += sizeof(greg_t);
}
#elif defined __aarch64__
/* Linux lists records after the registers. One holds the syndrome, whose bit 6 is "write". */
static bool was_write(const mcontext_t *cpu)
{
    const struct _aarch64_ctx *record = (const void *)cpu->__reserved;
    while (record->magic && record->magic != ESR_MAGIC)
        record = (const void *)((const char *)record + record->size);
    return !record->magic || ((const struct esr_context *)record)->esr & 1 << 6;
}

static void undo_wild_call(mcontext_t *cpu, uintptr_t address)
{
    if (cpu->pc == address) cpu->pc = cpu->regs[30] - 4;
}
#else
#define was_write(cpu) true
#define undo_wild_call(cpu, address) ((void)(cpu))
#endif

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *counter)
{
    int *count = counter, interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    if (!interrupted) address--; /* from the return address back into the call */
    if (load_address < address && address < guest_end)
        status->frames[(*count)++] = address - load_address;
    return *count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

SIGNAL_HANDLER on_fatal_signal(int number, siginfo_t *info, void *context)
{
    if (emulate_halt(info, context)) return;
    signal(number, SIG_DFL);
    mcontext_t *cpu = &((ucontext_t *)context)->uc_mcontext;
    int64_t offset;
    if (number == SIGSEGV && is_in_guard(info->si_addr, &offset)) {
        status->fault = was_write(cpu) ? STRAY_WRITE : STRAY_READ;
        status->detail = offset;
    } else {
        uint32_t access = hardware_access(info, context);
        status->fault = access ? access : CRASH;
        status->detail = (int64_t)(uintptr_t)info->si_addr;
    }
    /* No stack can be walked from an address with no code, so start at the call that went there. */
    if (number == SIGSEGV || number == SIGBUS) undo_wild_call(cpu, (uintptr_t)info->si_addr);
    int count = 0;
    _Unwind_Backtrace(note_frame, &count);
    raise(number);
}

/* The program comes first, before its libraries. */
static int find_guest(struct dl_phdr_info *file, size_t size, void *unused)
{
    (void)size, (void)unused;
    load_address = file->dlpi_addr;
    const ElfW(Phdr) *parts = file->dlpi_phdr;
    for (const ElfW(Phdr) *part = parts; part < parts + file->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD) guest_end = load_address + part->p_vaddr + part->p_memsz;
    return 1;
}

void catch_faults(void)
{
    /* The guest's stack may have overflowed. The callbacks of one that idles run on this too. */
    char *spare = mmap(NULL, MOST_STACK / 2, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    mprotect(spare, STACK_GUARD, PROT_NONE);
    /* With room below it: once an overflow has left it, Linux starts a handler at its top. */
    size_t below = 2 * STACK_GUARD;
    sigaltstack(&(stack_t){.ss_sp = spare + below, .ss_size = MOST_STACK / 2 - below}, NULL);
    dl_iterate_phdr(find_guest, NULL);
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) sigaction(fatal[i], &action, NULL);
}

void fail(uint32_t fault, int64_t detail)
{
    status->fault = fault;
    status->detail = detail;
    fflush(stdout);
    _exit(EXIT_FAILURE);
}
