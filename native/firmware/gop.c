/* A UEFI driver that wraps the Graphics Output Protocol of the video card. See firmware.h. */
#include <stdint.h>

#include "firmware.h"

/* What is needed of the UEFI specification. */
typedef uint64_t status;
enum { SUCCESS = 0, NOTIFY_SIGNAL = 0x200, CALLBACK_LEVEL = 8, BY_REGISTER_NOTIFY = 1 };
enum { RED_FIRST, BLUE_FIRST };
enum { FILL, SCREEN_TO_BUFFER, BUFFER_TO_SCREEN, SCREEN_TO_SCREEN };
static const uint32_t gop_guid[] = {0x9042A9DE, 0x4A3823DC, 0xDE7AFB96, 0x6A5180D0};
static const uint32_t device_path_guid[] = {0x09576E91, 0x11D26D3F, 0xA000398E, 0x3B7269C9};

typedef struct mode_info {
    uint32_t version, width, height, format, masks[4], row_pixels;
} mode_info;

typedef struct gop {
    status (*query_mode)(struct gop *, uint32_t number, uint64_t *size, mode_info **);
    status (*set_mode)(struct gop *, uint32_t number);
    void *blt;
    struct {
        uint32_t count, number;
        mode_info *info;
        uint64_t info_size, framebuffer, framebuffer_size;
    } *mode;
} gop;

typedef struct boot_services {
    void *unused[10];
    status (*create_event)(uint32_t type, uint64_t level, void (*)(void), void *, void **event);
    void *unused_2[8];
    status (*handle_protocol)(void *handle, const void *guid, void *found);
    void *unused_3;
    status (*register_protocol_notify)(const void *guid, void *event, void **key);
    status (*locate_handle)(int how, const void *guid, void *key, uint64_t *size, void **handle);
} boot_services;

typedef struct system_table {
    void *unused[12];
    boot_services *boot;
} system_table;

enum { PCI_ADDRESS = 0xCF8, PCI_DATA = 0xCFC, PCI_SLOTS = 32, PCI_FIRST_RANGE = 0x10 };
enum { RANGE_FLAGS = 15, DISTANCE = 256 << 20 }; /* UEFI puts all devices well below that. */

static const volatile char settings_text[] = SETTINGS_FOLLOW;
#define SETTINGS settings_text[sizeof SETTINGS_FOLLOW - 1]

static boot_services *boot;
static void *notify_key;
static gop real; /* the card's own functions */
static uint64_t framebuffer;

static void out16(uint16_t port, uint16_t value) { __asm__("outw %0, %1" : : "a"(value), "d"(port)); }
static void out32(uint16_t port, uint32_t value) { __asm__("outl %0, %1" : : "a"(value), "d"(port)); }

static uint32_t in32(uint16_t port)
{
    uint32_t value;
    __asm__ volatile("inl %1, %0" : "=a"(value) : "d"(port));
    return value;
}

static void write_register(uint16_t index, uint16_t value)
{
    out16(VBE_INDEX, index);
    out16(VBE_DATA, value);
}

static void move_framebuffer(void)
{
    for (uint32_t slot = 0; slot < PCI_SLOTS; slot++) {
        out32(PCI_ADDRESS, 1u << 31 | slot << 11 | PCI_FIRST_RANGE);
        if ((in32(PCI_DATA) & ~RANGE_FLAGS) == framebuffer) {
            framebuffer += DISTANCE;
            out32(PCI_DATA, framebuffer);
            return;
        }
    }
}

static void change_description(mode_info *info)
{
    if (SETTINGS & PADS_ROWS) info->row_pixels = info->width + PADDING;
    if (SETTINGS & SWAPS_COLORS) info->format = RED_FIRST;
}

static void change_present_mode(gop *card)
{
    enum { LINEAR_ON = 0x41 };
    mode_info *info = card->mode->info;
    change_description(info);
    card->mode->framebuffer = framebuffer;
    card->mode->framebuffer_size = 4 * info->row_pixels * info->height;
    write_register(VBE_VIRTUAL_WIDTH, info->row_pixels);
    write_register(VBE_ENABLE, SETTINGS << MARK_SHIFT | LINEAR_ON);
}

static status query_mode(gop *card, uint32_t number, uint64_t *size, mode_info **info)
{
    status result = real.query_mode(card, number, size, info);
    if (result == SUCCESS) change_description(*info);
    return result;
}

static status set_mode(gop *card, uint32_t number)
{
    status result = real.set_mode(card, number);
    if (result == SUCCESS) change_present_mode(card);
    return result;
}

/* A caller's pixels always have blue first. */
static uint32_t converted(uint32_t pixel)
{
    if (!(SETTINGS & SWAPS_COLORS)) return pixel;
    return (pixel & 0xFF00FF00) | (pixel & 0xFF) << 16 | (pixel >> 16 & 0xFF);
}

/* The card's own routine for copying and filling knows nothing of these changes. */
static status blt(gop *card, uint32_t *buffer, int operation, uint64_t from_x, uint64_t from_y,
                  uint64_t to_x, uint64_t to_y, uint64_t width, uint64_t height, uint64_t row_bytes)
{
    const status INVALID_PARAMETER = 1ull << 63 | 2;
    const mode_info *info = card->mode->info;
    uint64_t x = operation == SCREEN_TO_BUFFER ? from_x : to_x;
    uint64_t y = operation == SCREEN_TO_BUFFER ? from_y : to_y;
    if (!width || !height || x + width > info->width || y + height > info->height)
        return INVALID_PARAMETER;

    uint32_t *screen = (uint32_t *)framebuffer;
    uint64_t screen_row = info->row_pixels, buffer_row = row_bytes ? row_bytes / 4 : width;
    /* An area that moves down or right over itself must be copied from its end. */
    int backward = operation == SCREEN_TO_SCREEN && (to_y != from_y ? to_y > from_y : to_x > from_x);
    for (uint64_t rows_done = 0; rows_done < height; rows_done++) {
        uint64_t row = backward ? height - 1 - rows_done : rows_done;
        uint32_t *from = screen + (from_y + row) * screen_row + from_x;
        uint32_t *to = screen + (to_y + row) * screen_row + to_x;
        if (operation == BUFFER_TO_SCREEN) from = buffer + (from_y + row) * buffer_row + from_x;
        if (operation == SCREEN_TO_BUFFER) to = buffer + (to_y + row) * buffer_row + to_x;
        for (uint64_t done = 0; done < width; done++) {
            uint64_t at = backward ? width - 1 - done : done;
            if (operation == SCREEN_TO_SCREEN) to[at] = from[at];
            else to[at] = converted(operation == FILL ? *buffer : from[at]);
        }
    }
    return SUCCESS;
}

static void on_new_gop(void)
{
    void *handle, *path;
    uint64_t size = sizeof handle;
    while (boot->locate_handle(BY_REGISTER_NOTIFY, 0, notify_key, &size, &handle) == SUCCESS) {
        /* The console has a protocol too, which is on no device and only passes calls on. */
        if (real.mode || boot->handle_protocol(handle, device_path_guid, &path) != SUCCESS) continue;
        gop *card;
        boot->handle_protocol(handle, gop_guid, &card);
        real = *card;
        *card = (gop){query_mode, set_mode, blt, real.mode};
        framebuffer = card->mode->framebuffer;
        if (SETTINGS & MOVES_FRAMEBUFFER) move_framebuffer();
        change_present_mode(card);
    }
}

status start(void *image, system_table *system)
{
    (void)image;
    void *event;
    boot = system->boot;
    boot->create_event(NOTIFY_SIGNAL, CALLBACK_LEVEL, on_new_gop, 0, &event);
    return boot->register_protocol_notify(gop_guid, event, &notify_key);
}
