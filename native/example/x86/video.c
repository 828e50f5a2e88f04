/* The framebuffer: the loader's if it gives one, and otherwise that of QEMU's or Bochs's card. */
#include "pc.h"

enum { HAS_COMMAND_LINE = 1 << 2, HAS_FRAMEBUFFER = 1 << 12, DIRECT_COLOR = 1 };
enum { PCI_ADDRESS = 0xCF8, PCI_DATA = 0xCFC, PCI_BAR_0 = 0x10, BOCHS_CARD = 0x11111234 };
enum { VBE_INDEX = 0x1CE, VBE_DATA = 0x1CF, VBE_ON = 0x01, VBE_LINEAR = 0x40 };
enum { VBE_WIDTH = 1, VBE_HEIGHT, VBE_DEPTH, VBE_ENABLE, VBE_BANK, VBE_VIRTUAL_WIDTH };

static fake_os_mode mode;
static void *pixels;

static void take_from_loader(const boot_info *info)
{
    pixels = (void *)info->address;
    mode = (fake_os_mode){(uint16_t)info->width,
                          (uint16_t)info->height,
                          info->pitch,
                          info->green_bits == 5 ? 15 : info->depth,
                          {info->red_bits, info->red_shift},
                          {info->green_bits, info->green_shift},
                          {info->blue_bits, info->blue_shift}};
}

static uint32_t read_pci(uint32_t slot, uint32_t offset)
{
    out32(PCI_ADDRESS, 0x80000000 | slot << 11 | offset);
    return in32(PCI_DATA);
}

static void *find_bochs_card(void)
{
    for (uint32_t slot = 0; slot < 32; slot++)
        if (read_pci(slot, 0) == BOCHS_CARD) return (void *)(read_pci(slot, PCI_BAR_0) & ~15u);
    halt("the loader gave no framebuffer, and there is no Bochs VBE card");
}

static void write_vbe(uint16_t index, uint32_t value)
{
    out16(VBE_INDEX, index);
    out16(VBE_DATA, (uint16_t)value);
}

static uint16_t read_vbe(uint16_t index)
{
    out16(VBE_INDEX, index);
    return in16(VBE_DATA);
}

static void set_bochs_mode(uint32_t width, uint32_t height, uint32_t depth, uint32_t pitch)
{
    if (depth != 15 && depth != 16 && depth != 24 && depth != 32)
        halt("the depth must be 15, 16, 24 or 32");
    uint32_t pixel_bytes = (depth + 7) / 8;
    pixels = find_bochs_card();
    write_vbe(VBE_ENABLE, 0);
    write_vbe(VBE_WIDTH, width);
    write_vbe(VBE_HEIGHT, height);
    write_vbe(VBE_DEPTH, depth);
    write_vbe(VBE_ENABLE, VBE_ON | VBE_LINEAR);
    if (pitch) write_vbe(VBE_VIRTUAL_WIDTH, pitch / pixel_bytes); /* Enabling has reset it. */

    /* The card rounds widths down to a multiple of 8, so believe only what it reads back. */
    uint8_t outer = pixel_bytes == 2 ? 5 : 8, green = depth == 16 ? 6 : outer;
    mode = (fake_os_mode){read_vbe(VBE_WIDTH),
                          read_vbe(VBE_HEIGHT),
                          read_vbe(VBE_VIRTUAL_WIDTH) * pixel_bytes,
                          (uint8_t)depth,
                          {outer, outer + green},
                          {green, outer},
                          {outer, 0}};
    if (mode.height != height) halt("the mode does not fit the card's memory");
}

/* Reads up to `count` numbers that follow `key` in the line, as in "mode=800x600x16". */
static void read_option(const char *line, const char *key, uint32_t *numbers, int count)
{
    for (int matched = 0; key[matched]; line++) {
        if (!*line) return;
        matched = *line == key[matched] ? matched + 1 : *line == key[0];
    }
    for (; count-- && *line >= '0' && *line <= '9'; numbers++, line += *line == 'x' || *line == 'X')
        for (*numbers = 0; *line >= '0' && *line <= '9'; line++)
            *numbers = 10 * *numbers + (uint32_t)(*line - '0');
}

static void log_mode(const char *source)
{
    print("# "), print_number(mode.width, "x"), print_number(mode.height, "x");
    print_number(mode.depth, ", pitch "), print_number(mode.pitch, ", from "), print(source);
}

void start_video(const boot_info *info)
{
    const char *line = info->flags & HAS_COMMAND_LINE ? info->command_line : "";
    uint32_t wanted[3] = {0, 768, 32}, pitch = 0;
    read_option(line, "mode=", wanted, 3);
    read_option(line, "pitch=", &pitch, 1);
    bool is_given = wanted[0] || pitch; /* The command line overrules the loader. */
    bool is_usable = info->type == DIRECT_COLOR && !info->address_high;
    if (!is_given && (info->flags & HAS_FRAMEBUFFER) && is_usable) {
        take_from_loader(info);
        log_mode("the loader\n");
        return;
    }
    if (!wanted[0]) wanted[0] = 1024;
    set_bochs_mode(wanted[0], wanted[1], wanted[2], pitch);
    log_mode("the Bochs registers\n");
}

void *fake_os_getVideoMode(fake_os_mode *described)
{
    *described = mode;
    return pixels;
}

uint32_t *fake_os_getActiveVesaBuffer(uint16_t *width, uint16_t *height)
{
    *width = mode.width, *height = mode.height;
    return pixels;
}
