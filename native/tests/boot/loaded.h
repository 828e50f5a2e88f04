/* What the programs that try the guide's snippets share. A test cuts the .inc files out of it. */
#include "calls.inc"

static void report(bool started)
{
    if (started) gui_mouse(50, 60, true);
    for (const char *text = started ? "\n# drawn\n" : "\n# halted\n"; *text; text++)
        __asm__ volatile("outb %0, %1" : : "a"(*text), "d"((uint16_t)0x3F8));
    for (;;) __asm__ volatile("cli; hlt");
}

#ifdef __i386__
_Alignas(16) uint8_t stack[4096];
__asm__(".text; .globl _start; _start: mov $stack + 4084, %esp; push %ebx; call enter");
#define HEADER __attribute__((section(".multiboot"), aligned(8))) const uint32_t header[]
#endif
