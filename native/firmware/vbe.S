/* An option ROM that hooks the video BIOS's interrupt, 10h. See firmware.h. */
#include "firmware.h"

#define VIDEO_VECTOR (4 * 0x10)
#define DESCRIBE_MODE 0x4F01
#define SET_MODE 0x4F02
#define SUCCESS 0x004F
#define FEWEST_BITS 15 /* Modes with fewer have a palette, and stay as they are. */

/* Fields of the block that describes a mode. VBE 3 repeats some for the linear framebuffer. */
#define PITCH 16
#define WIDTH 18
#define DEPTH 25
#define RED_SHIFT 32
#define BLUE_SHIFT 36
#define SPARE_BITS 37
#define LINEAR_PITCH 50
#define LINEAR_COLORS 23 /* from a colour's field to its repeat */

.macro read_register index /* into %ax */
    mov $VBE_INDEX, %dx
    mov $\index, %ax
    out %ax, %dx
    mov $VBE_DATA, %dx
    in %dx, %ax
.endm

.macro write_register index /* from %bx */
    mov $VBE_INDEX, %dx
    mov $\index, %ax
    out %ax, %dx
    mov $VBE_DATA, %dx
    mov %bx, %ax
    out %ax, %dx
.endm

.macro unless setting, label
    testb $\setting, %cs:settings
    jz \label
.endm

.macro call_the_bios
    pushf
    lcall *%cs:bios_handler
.endm

    .code16
    .byte 0x55, 0xAA, 1 /* a ROM of one block, which the BIOS starts at the next byte */
    jmp install
    .org 0x1C /* The fields up to here are for PCI and Plug and Play, and stay zero. */
    .ascii SETTINGS_FOLLOW
settings:
    .byte 0
bios_handler:
    .long 0

install:
    push %ds
    pushl %eax
    xor %ax, %ax
    mov %ax, %ds
    mov VIDEO_VECTOR, %eax
    mov %eax, %cs:bios_handler /* The ROM is a copy in RAM until the BIOS boots. */
    movw $handler, VIDEO_VECTOR
    mov %cs, VIDEO_VECTOR + 2
    popl %eax
    pop %ds
    lret

handler:
    cmp $DESCRIBE_MODE, %ax
    je describe_mode
    cmp $SET_MODE, %ax
    je set_mode
    ljmp *%cs:bios_handler

describe_mode: /* The block is at %es:%di. */
    call_the_bios
    pusha
    cmp $SUCCESS, %ax
    jne done
    cmpb $FEWEST_BITS, %es:DEPTH(%di)
    jb done

    unless PACKS_24_BITS, 1f
    cmpb $32, %es:DEPTH(%di)
    jne 1f
    movb $24, %es:DEPTH(%di)
    movw $0, %es:SPARE_BITS(%di)
    movw $0, %es:SPARE_BITS + LINEAR_COLORS(%di)

1:  unless SWAPS_COLORS, 2f
    mov %es:RED_SHIFT(%di), %al
    mov %es:BLUE_SHIFT(%di), %ah
    mov %ah, %es:RED_SHIFT(%di)
    mov %al, %es:BLUE_SHIFT(%di)
    mov %ah, %es:RED_SHIFT + LINEAR_COLORS(%di)
    mov %al, %es:BLUE_SHIFT + LINEAR_COLORS(%di)

2:  mov %es:WIDTH(%di), %ax
    unless PADS_ROWS, 3f
    add $PADDING, %ax
3:  movzbw %es:DEPTH(%di), %bx
    add $7, %bx
    shr $3, %bx /* the bytes of a pixel */
    mul %bx
    mov %ax, %es:PITCH(%di)
    mov %ax, %es:LINEAR_PITCH(%di)
    jmp done

set_mode:
    call_the_bios
    pusha
    cmp $SUCCESS, %ax
    jne done
    read_register VBE_ENABLE
    mov %ax, %si
    test $1, %al /* VGA's own modes leave these registers off. */
    jz done
    read_register VBE_DEPTH
    cmp $FEWEST_BITS, %ax
    jb done

    unless PACKS_24_BITS, 1f
    cmp $32, %ax
    jne 1f
    mov $24, %bx
    write_register VBE_DEPTH

1:  unless PADS_ROWS, 2f
    read_register VBE_WIDTH
    mov %ax, %bx
    add $PADDING, %bx
    write_register VBE_VIRTUAL_WIDTH

2:  mov %si, %bx
    mov %cs:settings, %bh
    write_register VBE_ENABLE

done:
    popa
    iret

    .org 512 /* wsbe sets the last byte so that all add up to zero. */
