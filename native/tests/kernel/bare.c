/* Runs seeds up to SEEDS and prints the digest, on Linux with no libc, so any target will do. */
#include "trial.h"

#if defined(__i386__)
enum { WRITE = 4, EXIT = 1 };
#elif defined(__x86_64__)
enum { WRITE = 1, EXIT = 60 };
#else
enum { WRITE = 64, EXIT = 93 };
#endif

static void system_call(long number, long a, const void *b, long c)
{
#if defined(__i386__)
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(a), "c"(b), "d"(c) : "memory");
#elif defined(__x86_64__)
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = (long)b, x2 __asm__("x2") = c;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
#else
    register long a7 __asm__("a7") = number, a0 __asm__("a0") = a;
    register long a1 __asm__("a1") = (long)b, a2 __asm__("a2") = c;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
#endif
}

static _Noreturn void finish(int status, const char *message)
{
    long length = 0;
    while (message[length])
        length++;
    system_call(WRITE, status ? 2 : 1, message, length);
    for (;;)
        system_call(EXIT, status, NULL, 0);
}

void fail(const char *check)
{
    finish(1, check);
}

static _Alignas(64) uint8_t arena[32 << 20];
static size_t used;

/* Buffers are aligned as they are against a guard page. */
uint8_t *allocate(size_t bytes, bool guard_the_end)
{
    size_t room = (bytes + 63) / 64 * 64;
    used += room;
    CHECK(used <= sizeof arena);
    return arena + used - (guard_the_end ? bytes : room);
}

void free_all(void)
{
    used = 0;
}

/* The trials copy structures, though the kernel does not. */
void *memcpy(void *to, const void *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}

void *memset(void *to, int value, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((volatile uint8_t *)to)[i] = (uint8_t)value;
    return to;
}

#if defined(__i386__) || defined(__x86_64__)
__attribute__((force_align_arg_pointer))
#endif
void _start(void)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++)
        run_seed(seed);
    static char text[] = "00000000\n";
    for (int i = 0; i < 8; i++)
        text[i] = "0123456789abcdef"[digest >> (28 - 4 * i) & 15];
    finish(0, text);
}
