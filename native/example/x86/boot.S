/* The Multiboot entry, and what else C cannot say. */

#define MAGIC 0x1BADB002
#define WANT_VIDEO 4
#define STACK_BYTES 65536

    .section .multiboot, "a"
    .balign 4
    .long MAGIC, WANT_VIDEO, -(MAGIC + WANT_VIDEO)
    .long 0, 0, 0, 0, 0    /* the ELF header says where to load */
    .long 0, 1024, 768, 32 /* a linear framebuffer, in this mode if the loader can */

    .text
    .globl _start
_start:
    lgdt gdt_pointer /* The loader's table may be gone, and an interrupt reloads %cs. */
    ljmp $8, $1f
1:  mov $16, %eax
    mov %eax, %ds
    mov %eax, %es
    mov %eax, %ss
    cld
    mov $main_stack - 12, %esp
    push %ebx
    call start_machine
    call main
    mov $callback_stack - 12, %esp /* The callback may still use main's local variables. */
    push %eax
    call after_main

.macro interrupt_entry name, handler
    .globl \name
\name:
    pusha
    cld
    call \handler
    popa
    iret
.endm

    interrupt_entry timer_entry, on_timer
    interrupt_entry irq_entry, on_irq

    .data
    .balign 8
gdt:
    .quad 0, 0x00CF9A000000FFFF, 0x00CF92000000FFFF /* none, flat code, flat data */
gdt_pointer:
    .word gdt_pointer - gdt - 1
    .long gdt

    .bss
    .balign 16
    .skip STACK_BYTES
main_stack:
    .skip STACK_BYTES
callback_stack:

    .section .note.GNU-stack, "", @progbits
