/* A plug-in for QEMU that counts what an OS runs, and what it does to video memory.
 *
 * QEMU translates the OS's code a block at a time, and lets a plug-in attach callbacks to the
 * result. One callback for each block counts its instructions, and one for each access to memory
 * counts the bytes of video memory. Others follow calls and returns, to tell who has asked for it.
 * All counts go into tally.h's struct. This file is best read from its last part, "Translation".
 *
 * With -icount, all processors take turns in one thread, so nothing here needs a lock. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "qemu_plugin.h"
#include "tally.h"

/* The callbacks run millions of times a second. What they seldom need is kept out of them. */
#define SELDOM __attribute__((noinline))
#define ALWAYS inline __attribute__((always_inline))

enum { MOST_PROCESSORS = 256, DEEPEST = 128, LONGEST_INSTRUCTION = 15, PAGE_BYTES = 4096 };
static const uint32_t SCATTER = 2654435761; /* A product with it has well mixed high bits. */
enum { LEGACY_WINDOW = 0xA0000, LEGACY_WINDOW_SIZE = 0x20000 };

typedef enum { PLAIN, CALL, RETURN, INTERRUPT_RETURN, CHANGES_PAGING, ENDS_BLOCK } instruction_kind;

typedef struct instruction {
    uint64_t address;
    instruction_kind kind;
    uint32_t size;
    uint32_t parent; /* Its latest parent and site spare a search while the parent is the same. */
    tally_site *site;
} instruction;

typedef struct block {
    bool is_handler;
    size_t count;
    instruction instructions[];
} block;

/* Where a processor is in the chain of calls. */
typedef struct place {
    uint32_t parent;          /* of the code that it runs */
    instruction_kind leaving; /* CALL or RETURN, until the next block shows where that has led */
} place;

typedef struct processor {
    place now, interrupted;
    bool is_entering_handler; /* whether `interrupted` has yet to be noted */
    uint64_t latest_load;
} processor;

static tally *shared;
static processor processors[MOST_PROCESSORS], *cpu;
static block *running;

/* ---- Sites ---- */

static SELDOM uint32_t find_site(uint32_t parent, uint64_t address)
{
    enum { BITS = 21 };
    _Static_assert(1 << BITS > TALLY_SITES, "a search must meet an empty slot");
    static uint32_t table[1 << BITS];

    /* Neighbouring instructions get neighbouring slots, so that little of the table is touched. */
    uint32_t slot = (parent * SCATTER >> (32 - BITS)) + address;
    for (; table[slot %= 1 << BITS]; slot++) {
        const tally_site *site = &shared->sites[table[slot]];
        if (site->parent == parent && site->address == address) return table[slot];
    }
    if (shared->site_count == TALLY_SITES) return TALLY_ROOT;
    uint32_t depth = shared->sites[parent].depth + 1;
    shared->sites[shared->site_count] = (tally_site){address, parent, .depth = depth};
    return table[slot] = shared->site_count++;
}

static ALWAYS tally_site *site_of(instruction *it)
{
    if (it->parent != cpu->now.parent) {
        it->parent = cpu->now.parent;
        it->site = &shared->sites[find_site(it->parent, it->address)];
    }
    return it->site;
}

/* ---- Calls ----
 *
 * A return mostly leads back to the latest call. After a switch of tasks or a longjmp it does not.
 * Then the best guess is the chain by which the call before that address was last reached. */

enum { CALL_NOTES = 1 << 16 };
static struct call_note {
    uint64_t return_address;
    uint32_t parent;
} call_notes[CALL_NOTES];

static void begin_call(instruction *it)
{
    uint64_t return_address = it->address + it->size;
    call_notes[return_address % CALL_NOTES] = (struct call_note){return_address, cpu->now.parent};
    uint32_t call = site_of(it) - shared->sites;
    if (call != TALLY_ROOT && it->site->depth < DEEPEST) cpu->now = (place){call, CALL};
}

static uint32_t parent_after_return(uint64_t address)
{
    const tally_site *call = &shared->sites[shared->sites[cpu->now.parent].parent];
    if (address - call->address <= LONGEST_INSTRUCTION) return call->parent;
    const struct call_note *note = &call_notes[address % CALL_NOTES];
    return note->return_address == address ? note->parent : TALLY_ROOT;
}

/* ---- Interrupts ----
 *
 * A handler may return to another task than it has interrupted, and the stack tells which. Its
 * first store saves a register there, and its last load takes one back from near that place. */

enum { INTERRUPT_NOTES = 64, SAVED_REGISTERS_SIZE = 256 };
static struct interrupt_note {
    uint64_t stack;
    place interrupted;
} interrupt_notes[INTERRUPT_NOTES];

static void note_interrupt(uint64_t stack)
{
    memmove(interrupt_notes + 1, interrupt_notes, sizeof interrupt_notes - sizeof *interrupt_notes);
    interrupt_notes[0] = (struct interrupt_note){stack, cpu->interrupted};
    cpu->is_entering_handler = false;
}

static SELDOM place place_after_interrupt(void)
{
    if (cpu->is_entering_handler) return cpu->interrupted;
    for (int i = 0; i < INTERRUPT_NOTES; i++) {
        struct interrupt_note note = interrupt_notes[i];
        if (llabs((int64_t)(note.stack - cpu->latest_load)) > SAVED_REGISTERS_SIZE) continue;
        size_t older = INTERRUPT_NOTES - 1 - i;
        memmove(interrupt_notes + i, interrupt_notes + i + 1, older * sizeof note);
        interrupt_notes[INTERRUPT_NOTES - 1].stack = 0;
        return note.interrupted;
    }
    return (place){TALLY_ROOT, PLAIN};
}

static void forget_calls(void)
{
    memset(processors, 0, sizeof processors);
    memset(call_notes, 0, sizeof call_notes);
    memset(interrupt_notes, 0, sizeof interrupt_notes);
    shared->was_restored = false;
}

/* ---- Pixels ---- */

static ALWAYS uint32_t pixel_value(uint32_t index, uint32_t pixel_size)
{
    const uint8_t *at = (uint8_t *)shared->video_pointer + shared->page_start + index * pixel_size;
    return at[0] | at[1] << 8 | (pixel_size > 2 ? at[2] << 16 : 0); /* A fourth is unseen. */
}

/* A callback comes after the store, so what a pixel was before must be known already. */
static void copy_page(void)
{
    for (uint32_t index = 0; index < shared->page_pixels; index++)
        shared->pixels[index] = (tally_pixel){.value = pixel_value(index, shared->pixel_size)};
    shared->has_new_page = shared->wrote_through_card = false;
}

/* A pixel has flickered if it has changed, and yet has the value with which the period began. */
static ALWAYS void note_value(uint32_t index, uint32_t pixel_size, const tally_site *site)
{
    tally_pixel *pixel = &shared->pixels[index];
    uint32_t value = pixel_value(index, pixel_size);
    if (value == pixel->value) return;
    /* This is 1 if it comes back to that value, and -1 if it leaves it. */
    int comes_back = (value == pixel->first_value) - (pixel->value == pixel->first_value);
    shared->pixels_changed -= comes_back;
    if (pixel->changer)
        shared->sites[pixel->changer].pixels_flickered += comes_back;
    else
        pixel->changer = site - shared->sites;
    pixel->value = value;
}

static ALWAYS void count_pixel(uint32_t index, bool is_store, uint32_t bytes)
{
    tally_pixel *pixel = &shared->pixels[index];
    if (pixel->period != shared->period)
        *pixel = (tally_pixel){pixel->value, shared->period, .first_value = pixel->value};
    *(is_store ? &pixel->bytes_written : &pixel->bytes_read) += bytes;
}

/* An access may cover several pixels, or part of one. */
static void count_pixels(tally_site *site, bool is_store, uint32_t offset, uint32_t size)
{
    const uint32_t pixel_size = shared->pixel_size, page_size = shared->page_pixels * pixel_size;
    while (size) {
        uint32_t in_page = offset - shared->page_start;
        bool is_shown = in_page < page_size;
        if (!is_shown) { /* Other pages count as if they lay under the one that is shown. */
            in_page = (offset + page_size - shared->page_start % page_size) % page_size;
            shared->wrote_hidden_page |= is_store;
        }
        uint32_t index = in_page / pixel_size, part = pixel_size - in_page % pixel_size;
        if (part > size) part = size;
        count_pixel(index, is_store, part);
        if (is_store && is_shown) note_value(index, pixel_size, site);
        offset += part;
        size -= part;
    }
}

/* ---- Memory ----
 *
 * To ask QEMU for a physical address is slow. So the answers are kept for as long as a processor's
 * TLB may keep them. */

typedef enum { UNKNOWN, RAM, VIDEO_RAM, DEVICE, VIDEO_DEVICE } memory_kind;

typedef struct mapping {
    uint64_t page, physical;
    memory_kind kind; /* VIDEO_DEVICE is video memory that the card lays out in its own way */
} mapping;

enum { MAPPINGS = 256 };
static mapping mappings[MAPPINGS];

static SELDOM void forget_mappings(void) { memset(mappings, 0, sizeof mappings); }

static mapping ask_for_mapping(qemu_plugin_meminfo_t access, uint64_t address)
{
    const struct qemu_plugin_hwaddr *answer = qemu_plugin_get_hwaddr(access, address);
    if (!answer) return (mapping){.kind = DEVICE}; /* The access itself has unmapped it. */
    uint64_t physical = qemu_plugin_hwaddr_phys_addr(answer) - address % PAGE_BYTES;
    memory_kind kind = physical - shared->video_ram_address < shared->video_size ? VIDEO_RAM : RAM;
    if (qemu_plugin_hwaddr_is_io(answer)) {
        bool is_video = physical - LEGACY_WINDOW < LEGACY_WINDOW_SIZE ||
                        physical - shared->video_bus_address < shared->video_size;
        kind = is_video ? VIDEO_DEVICE : DEVICE;
    }
    return (mapping){address / PAGE_BYTES, physical, kind};
}

static ALWAYS const mapping *mapping_of(qemu_plugin_meminfo_t access, uint64_t address)
{
    mapping *kept = &mappings[address / PAGE_BYTES % MAPPINGS];
    if (kept->kind == UNKNOWN || kept->page != address / PAGE_BYTES)
        *kept = ask_for_mapping(access, address);
    return kept;
}

/* QEMU leaves a block at an access to a device, so the rest of it was counted too early. */
static void uncount_after(uint64_t address)
{
    for (size_t i = 0; running && i < running->count; i++)
        if (running->instructions[i].address > address)
            running->instructions[i].site->instructions--;
    running = NULL;
}

static ALWAYS void count_video(instruction *it, bool is_store, const mapping *where,
                               uint32_t in_page, uint32_t size)
{
    if (where->kind != VIDEO_RAM && where->kind != VIDEO_DEVICE) return;
    tally_site *site = site_of(it);
    *(is_store ? &site->bytes_written : &site->bytes_read) += size;
    if (where->kind == VIDEO_DEVICE)
        shared->wrote_through_card |= is_store;
    else if (shared->page_pixels)
        count_pixels(site, is_store, where->physical + in_page - shared->video_ram_address, size);
}

/* ---- Running ---- */

/* What QEMU has said of a kind of access, which is otherwise only a number. */
typedef struct shape {
    qemu_plugin_meminfo_t access;
    bool is_store;
    uint8_t size;
} shape;
static shape shapes[256];

static ALWAYS shape *shape_of(qemu_plugin_meminfo_t access)
{
    return &shapes[access * SCATTER >> 24];
}

static ALWAYS void note_address(uint64_t address, bool is_store)
{
    if (!is_store) cpu->latest_load = address;
    shared->touched[address / 4 % TALLY_WORDS] = true;
}

static SELDOM void count_any_access(instruction *it, qemu_plugin_meminfo_t access, uint64_t address)
{
    shape *how = shape_of(access);
    if (how->access != access)
        *how = (shape){access, qemu_plugin_mem_is_store(access),
                       1 << qemu_plugin_mem_size_shift(access)};
    note_address(address, how->is_store);
    if (how->is_store && cpu->is_entering_handler) note_interrupt(address);

    const mapping *where = mapping_of(access, address);
    if (where->kind == DEVICE || where->kind == VIDEO_DEVICE) uncount_after(it->address);
    uint32_t in_page = address % PAGE_BYTES, room = PAGE_BYTES - in_page;
    count_video(it, how->is_store, where, in_page, how->size < room ? how->size : room);
    if (how->size > room)
        count_video(it, how->is_store, mapping_of(access, address + room), 0, how->size - room);
}

/* Two cases are so common that they have a short cut: RAM, and a store to whole 32-bit pixels. */
static void on_access(unsigned number, qemu_plugin_meminfo_t access, uint64_t address, void *data)
{
    instruction *it = data;
    const shape how = *shape_of(access);
    const mapping *where = &mappings[address / PAGE_BYTES % MAPPINGS];
    bool is_known = how.access == access && where->page == address / PAGE_BYTES;
    if (is_known && where->kind == RAM && !cpu->is_entering_handler) {
        note_address(address, how.is_store);
        return;
    }
    uint32_t offset = where->physical + address % PAGE_BYTES - shared->video_ram_address;
    uint32_t first = (offset - shared->page_start) / 4, end = first + how.size / 4;
    bool is_drawn = is_known && where->kind == VIDEO_RAM && how.is_store;
    bool is_whole = shared->pixel_size == 4 && how.size >= 4 && !(offset & (how.size - 1));
    if (!is_drawn || !is_whole || end > shared->page_pixels || it->parent != cpu->now.parent) {
        count_any_access(it, access, address);
        return;
    }
    it->site->bytes_written += how.size;
    for (uint32_t index = first; index < end; index++) {
        count_pixel(index, true, 4);
        note_value(index, 4, it->site);
    }
}

/* Works out where in the chain of calls a block runs, and finds the sites of its instructions. */
static SELDOM void enter(block *next, processor *on)
{
    if (cpu != on || shared->has_new_page) forget_mappings();
    cpu = on;
    if (shared->was_restored) forget_calls();
    if (shared->has_new_page) copy_page();
    if (next->is_handler) {
        cpu->interrupted = cpu->now;
        cpu->is_entering_handler = true;
        cpu->now = (place){TALLY_INTERRUPT, CALL};
    }
    uint64_t address = next->instructions[0].address;
    if (cpu->now.leaving == CALL) cpu->now = (place){find_site(cpu->now.parent, address), PLAIN};
    if (cpu->now.leaving == RETURN) cpu->now = (place){parent_after_return(address), PLAIN};
    if (next->instructions[0].parent != cpu->now.parent)
        for (size_t i = 0; i < next->count; i++) site_of(&next->instructions[i]);
}

static void on_block(unsigned number, void *data)
{
    block *next = running = data;
    processor *on = &processors[number % MOST_PROCESSORS];
    instruction *it = next->instructions, *end = it + next->count;
    bool has_sites = on->now.leaving == PLAIN && it->parent == on->now.parent && !next->is_handler;
    if (!has_sites || cpu != on || shared->has_new_page) enter(next, on);
    for (; it < end; it++) it->site->instructions++;
}

static void before_instruction(unsigned number, void *data)
{
    instruction *it = data;
    if (it->kind == CALL) begin_call(it);
    if (it->kind == RETURN) cpu->now.leaving = RETURN;
    if (it->kind == INTERRUPT_RETURN) {
        cpu->now = place_after_interrupt();
        cpu->is_entering_handler = false;
    }
    /* To return from an interrupt may be to switch tasks, and their page tables. */
    if (it->kind == CHANGES_PAGING || it->kind == INTERRUPT_RETURN) forget_mappings();
}

/* ---- Translation ---- */

#define ONE_OF(byte, list) memchr(list, byte, sizeof list - 1)

static instruction_kind kind_of(const uint8_t *code)
{
    /* These prefixes choose a segment, a size, a repeat, or the registers of 64-bit code. */
    while (ONE_OF(*code, "\x26\x2E\x36\x3E\x64\x65\x66\x67\xF2\xF3") || *code >> 4 == 4) code++;
    int first = code[0], second = code[1];

    if (first == 0x0F) {
        bool is_invlpg = second == 0x01 && code[2] < 0xC0 && (code[2] >> 3 & 7) == 7;
        if (is_invlpg || second == 0x22 /* to a control register */) return CHANGES_PAGING;
        bool is_system = second < 0x0C || (second >= 0x20 && second < 0x24) ||
                         (second >= 0x30 && second < 0x38) || ONE_OF(second, "\xA1\xA9\xAE\xB2");
        return is_system || second >> 4 == 8 /* a jump */ ? ENDS_BLOCK : PLAIN;
    }
    int variant = second >> 3 & 7;
    if (first == 0xE8 || (first == 0xFF && variant == 2)) return CALL;
    if (first == 0xC2 || first == 0xC3) return RETURN;
    if (first == 0xCF) return INTERRUPT_RETURN;
    bool jumps_or_uses_port = first >> 4 == 7 || first >> 4 == 0xE;
    bool goes_far = ONE_OF(first, "\x9A\xCA\xCB") || (first == 0xFF && variant > 2 && variant < 6);
    bool sets_segment_or_flags = ONE_OF(first, "\x07\x17\x1F\x8E\x9D\xFA\xFB");
    return jumps_or_uses_port || goes_far || sets_segment_or_flags ? ENDS_BLOCK : PLAIN;
}

static void watch_instruction(struct qemu_plugin_insn *insn, instruction *it)
{
    uint8_t code[LONGEST_INSTRUCTION + 3] = {0};
    size_t size = qemu_plugin_insn_size(insn);
    if (size > LONGEST_INSTRUCTION) size = LONGEST_INSTRUCTION;
#if INTERFACE >= 3
    qemu_plugin_insn_data(insn, code, size);
#else
    memcpy(code, qemu_plugin_insn_data(insn), size);
#endif
    *it = (instruction){qemu_plugin_insn_vaddr(insn), kind_of(code), size, .parent = UINT32_MAX};

    /* Only a plain instruction draws. The others must not even be watched for it: QEMU 7.2 keeps
     * the memory callback of an instruction that ends a block, and may call it once it is freed. */
    const enum qemu_plugin_cb_flags flags = QEMU_PLUGIN_CB_NO_REGS;
    if (it->kind == PLAIN)
        qemu_plugin_register_vcpu_mem_cb(insn, on_access, flags, QEMU_PLUGIN_MEM_RW, it);
    else if (it->kind != ENDS_BLOCK)
        qemu_plugin_register_vcpu_insn_exec_cb(insn, before_instruction, flags, it);
}

/* A block is never freed, as QEMU says nothing when it drops a single translation. */
static void watch_block(struct qemu_plugin_tb *tb)
{
    size_t count = qemu_plugin_tb_n_insns(tb);
    block *new = calloc(1, sizeof(block) + count * sizeof(instruction));
    if (!new) abort();
    new->count = count;
    for (size_t i = 0; i < count; i++)
        watch_instruction(qemu_plugin_tb_get_insn(tb, i), &new->instructions[i]);
    for (int vector = 0; vector < TALLY_HANDLERS; vector++)
        new->is_handler |= shared->handlers[vector] == new->instructions[0].address;
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_block, QEMU_PLUGIN_CB_NO_REGS, new);
}

static qemu_plugin_id_t plugin;
static void register_translation(CALLBACK_ARGUMENT);

/* Code from the boot must be translated again. Up to 10.0, QEMU does that whenever it restores a
 * snapshot. 11.1 does not while the machine is paused, but it does if the plug-in starts over. */
static void on_unwatched_block(unsigned number, void *data)
{
    if (shared->is_on) qemu_plugin_reset(plugin, register_translation WITH_NO_DATA);
}

static void on_translation(TRANSLATION_ARGUMENTS)
{
    if (shared->is_on)
        watch_block(tb);
    else if (INTERFACE >= 3)
        qemu_plugin_register_vcpu_tb_exec_cb(tb, on_unwatched_block, QEMU_PLUGIN_CB_NO_REGS, NULL);
}

static void register_translation(CALLBACK_ARGUMENT)
{
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation WITH_NO_DATA);
}

int qemu_plugin_version = INTERFACE;

/* Its one argument is "tally=FILE". */
int qemu_plugin_install(qemu_plugin_id_t id, const struct qemu_info_t *info, int argc, char **argv)
{
    int file = argc == 1 ? open(strchr(argv[0], '=') + 1, O_RDWR) : -1;
    if (file < 0) return -1;
    shared = mmap(NULL, sizeof(tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (shared == MAP_FAILED) return -1;
    shared->site_count = TALLY_INTERRUPT + 1;
    plugin = id;
    register_translation(0);
    return 0;
}
