/* The framebuffer, in memory shared with wsbe:
 *
 *     guard | slack | pitch * height bytes | slack | guard
 *
 * A guard faults at once. The slack, which fills up the first and last page, holds canaries. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hosted.h"

/* Twice as far as a 32-bit index of 32-bit pixels can reach. It takes addresses, and no memory. */
#define WIDEST_GUARD ((size_t)1 << (sizeof(void *) == 8 ? 35 : 28))

volatile status_page *status;

static uint8_t *pages, *pages_end, *pixels, *pixels_end, *canaries;
static size_t guard;

static void *mapped(void *address)
{
    if (address != MAP_FAILED) return address;
    perror("wsbe: cannot map the framebuffer");
    _exit(EXIT_FAILURE);
}

static uint8_t *reserve_with_guards(size_t size, size_t page)
{
    void *area = MAP_FAILED;
    for (size_t wanted = WIDEST_GUARD; area == MAP_FAILED && wanted >= page; wanted /= 16) {
        guard = wanted;
        area = mmap(NULL, size + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    return (uint8_t *)mapped(area) + guard;
}

static void note_fork(void) { status->has_forked = true; }

void map_memory(int file)
{
    size_t page = sysconf(_SC_PAGESIZE), size = lseek(file, 0, SEEK_END) - page;
    int access = PROT_READ | PROT_WRITE;
    status = mapped(mmap(NULL, page, access, MAP_SHARED, file, 0));
    pages = reserve_with_guards(size, page);
    mapped(mmap(pages, size, access, MAP_SHARED | MAP_FIXED, file, page));
    pages_end = pages + size;
    pixels = pages + status->slack;
    pixels_end = pixels + (size_t)status->mode.pitch * status->mode.height;
    close(file);
    pthread_atfork(note_fork, NULL, NULL);

    /* No two neighbours are alike, and none is 0x00 or 0xFF, so no fill goes unseen. */
    int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;
    canaries = mapped(mmap(NULL, page, access, anonymous, -1, 0));
    for (size_t i = 0; i < page; i++) canaries[i] = 0x91 + i * 7 % 47;
    mprotect(canaries, page, PROT_READ);
    memcpy(pages, canaries, pixels - pages);
    memcpy(pixels_end, canaries, pages_end - pixels_end);
}

static void check_slack(const uint8_t *from, const uint8_t *end)
{
    if (memcmp(from, canaries, end - from) == 0) return;
    size_t i = 0;
    while (from[i] == canaries[i]) i++;
    fail(DEAD_CANARY, from + i - pixels);
}

void check_canaries(void)
{
    check_slack(pages, pixels);
    check_slack(pixels_end, pages_end);
}

void unmap_pages_if_asked(void)
{
    if (!status->unmap_pages) return;
    status->unmap_pages = false;
    madvise(pages, pages_end - pages, MADV_DONTNEED);
}

uint64_t picture_checksum(void)
{
    /* Four sums side by side are quicker than one. Whole pages hold a multiple of four words. */
    enum { LANES = 4 };
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t sums[LANES] = {0};
    for (const uint64_t *word = (void *)pages; word < (uint64_t *)pages_end; word += LANES)
        for (int i = 0; i < LANES; i++) sums[i] = (sums[i] ^ sums[i] >> 32 ^ word[i]) * odd;
    return sums[0] + 3 * sums[1] + 5 * sums[2] + 7 * sums[3];
}

bool is_in_guard(const void *address, int64_t *offset)
{
    const uint8_t *byte = address;
    *offset = byte - pixels;
    /* An access to the outer half of a guard has more likely strayed from whatever lies beyond. */
    return pages - guard / 2 <= byte && byte < pages_end + guard / 2;
}

void *fake_os_getVideoMode(fake_os_mode *mode)
{
    *mode = status->mode;
    return pixels;
}

uint32_t *fake_os_getActiveVesaBuffer(uint16_t *width, uint16_t *height)
{
    *width = status->mode.width;
    *height = status->mode.height;
    return (uint32_t *)pixels;
}
