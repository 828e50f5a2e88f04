/* Memory for hosted trials. Each buffer lies between two pages that fault, and touches one. */
#define _DEFAULT_SOURCE
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "trial.h"

#define MAX_BUFFERS 32

static struct {
    uint8_t *start;
    size_t bytes;
} mappings[MAX_BUFFERS];
static int count;

/* Nothing here calls malloc, and on some hosts the search for leaks takes seconds. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

uint8_t *allocate(size_t bytes, bool guard_the_end)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (bytes + page - 1) / page * page;
    uint8_t *start = mmap(NULL, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && count < MAX_BUFFERS);
    CHECK(mprotect(start + page, room, PROT_READ | PROT_WRITE) == 0);
    mappings[count].start = start, mappings[count++].bytes = room + 2 * page;

    /* AddressSanitizer watches the side that no page guards. */
    ASAN_POISON_MEMORY_REGION(start + page + (guard_the_end ? 0 : bytes), room - bytes);
    return start + page + (guard_the_end ? room - bytes : 0);
}

void free_all(void)
{
    while (count) {
        count--;
        ASAN_UNPOISON_MEMORY_REGION(mappings[count].start, mappings[count].bytes);
        munmap(mappings[count].start, mappings[count].bytes);
    }
}

void fail(const char *check)
{
    fputs(check, stderr);
    abort();
}
