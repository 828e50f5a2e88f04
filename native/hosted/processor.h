/* What differs between processors in the registers that a signal handler is given. */
#ifndef PROCESSOR_H
#define PROCESSOR_H

#if defined __x86_64__
#define IS_A_PC
#define REG_PC REG_RIP
#define REG_SP REG_RSP
#elif defined __i386__
#define IS_A_PC
#define REG_PC REG_EIP
#define REG_SP REG_ESP
#endif

#ifdef IS_A_PC
/* QEMU's user mode enters a handler with a stack that is not aligned as the ABI says. */
#define SIGNAL_HANDLER __attribute__((force_align_arg_pointer)) static void
#else
#define SIGNAL_HANDLER static void
#endif

#endif
