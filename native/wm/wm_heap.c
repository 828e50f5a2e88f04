/* A small allocator, for an OS that has none. No other file needs it.
 *
 * The pieces that are in use form a list in the order of their addresses. All that lies between
 * them is free, so free pieces need no list of their own and never have to be joined. */
#include "wm.h"

enum { ALIGNMENT = 64 }; /* which also leaves room for a header before each piece */

typedef struct piece {
    struct piece *next;
    size_t bytes; /* with this header */
} piece;

typedef struct heap {
    piece first; /* the heap's own */
    uint8_t *end;
    wk_allocator allocator;
} heap;

_Static_assert(sizeof(heap) <= ALIGNMENT, "the heap fits in its first piece");

static void *take(void *context, size_t bytes)
{
    heap *all = context;
    if (bytes > SIZE_MAX - 2 * ALIGNMENT)
        return NULL;
    size_t needed = ALIGNMENT + (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    for (piece *before = &all->first; before; before = before->next) {
        uint8_t *gap = (uint8_t *)before + before->bytes;
        uint8_t *gap_end = before->next ? (uint8_t *)before->next : all->end;
        if ((size_t)(gap_end - gap) >= needed) {
            piece *taken = (piece *)gap;
            taken->bytes = needed;
            taken->next = before->next;
            before->next = taken;
            return gap + ALIGNMENT;
        }
    }
    return NULL;
}

static void give_back(void *context, void *memory)
{
    heap *all = context;
    for (piece *before = &all->first; before->next; before = before->next) {
        if ((uint8_t *)before->next + ALIGNMENT == memory) {
            before->next = before->next->next;
            return;
        }
    }
}

const wk_allocator *wk_heap(void *memory, size_t bytes)
{
    if (!memory || bytes < 2 * ALIGNMENT)
        return NULL;
    heap *all = (heap *)((uint8_t *)memory + (-(uintptr_t)memory & (ALIGNMENT - 1)));
    all->first.next = NULL;
    all->first.bytes = ALIGNMENT;
    all->end = (uint8_t *)memory + bytes;
    all->allocator.take = take;
    all->allocator.give_back = give_back;
    all->allocator.context = all;
    return &all->allocator;
}
