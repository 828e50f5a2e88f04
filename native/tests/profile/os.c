/* An OS that counts its own use of video memory, for `wsbe profile` to be held to. For each packet
 * and key it draws, and prints: instructions, bytes written, bytes read, pixels changed and pixels
 * that flickered. Words on its command line choose how it draws and how it waits. */
#include <stddef.h>

#include "../os/pc.h"

#define SEPARATE __attribute__((noinline))
enum { WIDTH = 320, HEIGHT = 200, PIXELS = WIDTH * HEIGHT, PAGE = 4096, FRAME = 4 * PIXELS };

static const char *command_line;
static uint8_t *video;
static uint32_t pixel_size = 4, shown; /* the offset of the page that is on the screen */
static volatile uint32_t events;

static bool has(const char *word)
{
    for (const char *at = command_line; *at; at++) {
        int length = 0;
        while (word[length] && word[length] == at[1 + length]) length++;
        if (*at == ' ' && !word[length] && at[1 + length] <= ' ') return true;
    }
    return false;
}

/* ---- The books, which are kept on a copy in RAM ---- */

static uint8_t copy[2 * FRAME];
static uint32_t before[PIXELS], written, read;
static bool has_differed[PIXELS];

static uint32_t pixel(uint32_t index)
{
    const uint8_t *at = copy + shown + index * pixel_size;
    return at[0] | at[1] << 8 | (pixel_size > 2 ? at[2] << 16 : 0);
}

static void note_store(uint32_t offset, uint64_t value, uint32_t size)
{
    written += size;
    for (uint32_t i = 0; i < size; i++, value >>= 8) copy[offset + i] = (uint8_t)value;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t index = (offset + i - shown) / pixel_size;
        if (index < PIXELS) has_differed[index] |= pixel(index) != before[index];
    }
}

static void close_books(uint32_t instructions)
{
    uint32_t counts[5] = {instructions, written, read};
    for (uint32_t index = 0; index < PIXELS; index++) {
        uint32_t now = pixel(index), has_changed = now != before[index];
        counts[3] += has_changed;
        counts[4] += has_differed[index] & !has_changed;
        before[index] = now, has_differed[index] = false;
    }
    for (int i = 0; i < 5; i++) print_hex(counts[i], 8), print(i < 4 ? " " : "\n");
    written = read = 0;
}

/* ---- Ways to draw ---- */

static uint32_t random(uint32_t limit)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

static void store(uint8_t *to, uint32_t offset, uint64_t value, uint32_t size)
{
    if (size == 1) *(volatile uint8_t *)to = (uint8_t)value;
    if (size == 2) *(volatile uint16_t *)to = (uint16_t)value;
    if (size == 4) *(volatile uint32_t *)to = (uint32_t)value;
    if (size == 8)
        __asm__ volatile("movq %1, %%mm0; movq %%mm0, (%0)" : : "r"(to), "m"(value) : "memory");
    note_store(offset, value, size);
}

/* Accesses of every size and alignment, round the end of a page of memory. There are only two
 * colours, so that many pixels come back to theirs. */
static SEPARATE void scribble(uint32_t page)
{
    for (uint32_t turns = 200 + random(200); turns; turns--) {
        uint32_t offset = page + PAGE - 200 + random(400);
        uint32_t size = 1u << random(4), count = random(9);
        uint8_t *at = video + offset;
        uint64_t color = random(2) ? ~0ull : 0;
        switch (random(5)) {
        case 0:
            (void)*(volatile uint32_t *)at, read += 4;
            break;
        case 1: /* It reads and writes. */
            __asm__ volatile("notb (%0)" : : "r"(at) : "memory");
            read++, note_store(offset, (uint8_t)~copy[offset], 1);
            break;
        case 2:
            for (uint32_t i = 0; i < count; i++) note_store(offset + 4 * i, color, 4);
            __asm__ volatile("rep stosl" : "+D"(at), "+c"(count) : "a"((uint32_t)color) : "memory");
            break;
        case 3: /* QEMU leaves a block of code at an access to a device, here the APIC's version. */
            __asm__ volatile("mov 0xFEE00030, %%eax; nop; nop" : : : "eax");
            break;
        default:
            store(at, offset, color, size);
        }
    }
}

/* One virtual page stands for RAM and for video memory in turn. */
static _Alignas(PAGE) uint32_t directory[1024], table[1024];
enum { WINDOW = 0x40000000, PRESENT_AND_WRITABLE = 3, LARGE = 0x80 };

static void start_paging(void)
{
    for (uint32_t i = 0; i < 1024; i++) directory[i] = i << 22 | LARGE | PRESENT_AND_WRITABLE;
    directory[WINDOW >> 22] = (uint32_t)table | PRESENT_AND_WRITABLE;
    __asm__ volatile("mov %0, %%cr3; mov %1, %%cr4; mov %%cr0, %0; bts $31, %0; mov %0, %%cr0"
                     : : "a"(directory), "d"(0x10) : "memory");
}

static SEPARATE void draw_through_window(void)
{
    static _Alignas(PAGE) uint8_t ram[PAGE];
    table[0] = (uint32_t)ram | PRESENT_AND_WRITABLE;
    __asm__ volatile("mov %%cr3, %%eax; mov %%eax, %%cr3" : : : "eax", "memory");
    *(volatile uint32_t *)WINDOW = 0;
    table[0] = (uint32_t)video | PRESENT_AND_WRITABLE;
    __asm__ volatile("invlpg %c0" : : "i"(WINDOW) : "memory");
    store((uint8_t *)WINDOW, 0, random(1 << 24), 4);
    table[0] = (uint32_t)ram | PRESENT_AND_WRITABLE;
    __asm__ volatile("invlpg %c0" : : "i"(WINDOW) : "memory");
    *(volatile uint32_t *)WINDOW = 0;
}

static void flip(void)
{
    enum { INDEX = 0x1CE, DATA = 0x1CF, Y_OFFSET = 9 };
    uint32_t hidden = shown ? 0 : PIXELS * pixel_size;
    scribble(hidden);
    out16(INDEX, Y_OFFSET), out16(DATA, hidden ? HEIGHT : 0);
    shown = hidden;
}

SEPARATE void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size / 4; i++)
        ((volatile uint32_t *)to)[i] = ((const uint32_t *)from)[i];
    return to;
}

/* It ends with a jump, and so is on no stack while it draws. */
SEPARATE void *present(void *to, const void *from, size_t size) { return memcpy(to, from, size); }

/* This keeps no books. */
static SEPARATE void repaint(void)
{
    static uint32_t back_buffer[PIXELS];
    back_buffer[events] = 0xFFFFFF;
    present(video, back_buffer, FRAME);
    __asm__ volatile("nop");
}

/* ---- A second task, to which every other tick of the timer switches ---- */

__asm__("switching_entry: pusha; xchg %esp, other_stack\n"
        "mov $0x20, %al; out %al, $0x20; popa; iret");
void switching_entry(void);
uint32_t *other_stack;

static SEPARATE void count(void) { static volatile uint32_t counter; counter++; }
static void other_task(void) { for (;;) count(); }

static void start_other_task(void)
{
    static uint32_t stack[1024] = {[1020] = (uint32_t)other_task, 8, 0x202};
    other_stack = &stack[1020 - 8];
    struct __attribute__((packed)) { uint16_t limit, (*gates)[4]; } idt;
    __asm__ volatile("cli; sidt %0" : "=m"(idt));
    uint32_t entry = (uint32_t)switching_entry;
    idt.gates[32][0] = (uint16_t)entry, idt.gates[32][3] = entry >> 16;
    out8(0x43, 0x34), out8(0x40, 0), out8(0x40, 2); /* It ticks every 0.4 ms. */
}

/* ---- Input ---- */

void on_controller_interrupt(void)
{
    static uint32_t mouse_bytes;
    uint8_t status = in8(0x64);
    if (!(status & 1)) return;
    uint8_t byte = in8(0x60);
    events += status & 0x20 ? ++mouse_bytes % 3 == 0 : byte != 0xE0;
}

static void start_mouse(void)
{
    out8(0x64, 0xA8);
    out8(0x64, 0x60), out8(0x60, 0x47);
    out8(0x64, 0xD4), out8(0x60, 0xF4);
    while (in8(0x64) & 1) in8(0x60);
}

static SEPARATE void wait_for_event(uint32_t handled, bool polls, bool is_restless)
{
    while (events == handled) {
        if (is_restless) repaint();
        if (!polls && !is_restless) __asm__ volatile("sti; hlt; cli");
    }
}

/* Under wsbe an instruction takes 8 ns, and the time stamp counter counts those. */
static uint32_t instructions(void) { return (uint32_t)__builtin_ia32_rdtsc() / 8; }

void os_main(const char *words)
{
    command_line = words;
    pixel_size = has("16-bit") ? 2 : has("24-bit") ? 3 : 4;
    bool is_text = has("text"), has_tasks = has("tasks"), polls = has("polls") || has_tasks;
    bool is_restless = has("restless"), repaints = has("repaints"), flips = has("flips");
    bool crashes = has("crashes"), has_second_loop = has("second-loop");
    video = is_text ? (uint8_t *)0xB8000 : set_video_mode(WIDTH, HEIGHT, 8 * pixel_size);
    start_paging();
    start_mouse();
    start_interrupts(true, true);
    if (has_tasks) start_other_task();
    if (has("no-timer")) out8(0x21, 0xF9);
    __asm__ volatile("cli");
    if (polls || is_restless) __asm__ volatile("sti");
    print("ready\n");

    for (uint32_t handled = 0;; handled++) {
        while (has_second_loop && handled >= 2 && events == handled) {}
        wait_for_event(handled, polls, is_restless);
        if (crashes && handled == 3) __asm__ volatile("ud2");
        if (repaints) repaint();
        if (repaints || is_restless) continue;
        uint32_t start = instructions();
        if (is_text)
            video[2 * handled] = '#', written++;
        else if (flips)
            flip();
        else
            scribble(0), draw_through_window();
        close_books(instructions() - start);
    }
}
