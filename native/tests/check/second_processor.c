/* Starts a second processor, which wakes in real mode at a page below 1 MiB. */
#include "os.h"

enum { PAGE = 8 };

__asm__(".code16\n"
        "waking: cli; lgdtl %cs:table - waking; mov $1, %eax; mov %eax, %cr0; ljmpl $8, $awake\n"
        "table: .word 23; .long segments\n"
        "waking_end:\n"
        ".code32\n"
        "segments: .quad 0, 0x00CF9B000000FFFF, 0x00CF93000000FFFF\n"
        "awake: mov $16, %eax; mov %eax, %ds; mov %eax, %es; mov %eax, %ss\n"
        "mov $0x70000, %esp; call *second_entry\n");
extern const char waking[], waking_end[];
void (*second_entry)(void);

void start_second_processor(void (*entry)(void))
{
    volatile uint32_t *command = (void *)0xFEE00300; /* the local APIC's, to all other processors */
    second_entry = entry;
    for (int i = 0; i < waking_end - waking; i++) ((volatile char *)(PAGE << 12))[i] = waking[i];
    *command = 0xC4500;        /* INIT */
    *command = 0xC4600 | PAGE; /* start up */
}
