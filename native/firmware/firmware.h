/* wsbe's firmware makes QEMU's video card look like that of a real PC: vbe.S for a BIOS, and gop.c
 * for UEFI. Each wraps the real video driver, and changes the modes that it offers and sets.
 *
 * What to change is told by a byte of these bits, which wsbe puts after the text SETTINGS_FOLLOW. */
#define SETTINGS_FOLLOW "wsbe settings:"
#define PADS_ROWS 0x01
#define PACKS_24_BITS 0x02
#define SWAPS_COLORS 0x04
#define MOVES_FRAMEBUFFER 0x08

#define PADDING 32 /* pixels after each row */

/* The card's registers, known as Bochs VBE. */
#define VBE_INDEX 0x1CE
#define VBE_DATA 0x1CF
#define VBE_WIDTH 1
#define VBE_DEPTH 3
#define VBE_ENABLE 4
#define VBE_VIRTUAL_WIDTH 6

/* The high byte of VBE_ENABLE means nothing to the card, so the firmware leaves its settings there.
 * That tells wsbe's monitor to swap the colours. An OS that sets a mode by itself wipes them out. */
#define MARK_SHIFT 8
