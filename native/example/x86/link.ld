ENTRY(_start)

SECTIONS
{
    . = 1M;
    .text : { KEEP(*(.multiboot)) *(.text .text.*) *(.rodata .rodata.*) }
    .data : ALIGN(4K) { *(.data .data.*) }
    .bss : { *(COMMON) *(.bss .bss.*) }
    /DISCARD/ : { *(.note .note.*) *(.eh_frame) }
}
